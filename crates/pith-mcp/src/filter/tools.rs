//! Upstream's tools: which act, which show the page, and the arguments that we add to them.

use pith_view::foreign::{is_fold, is_ref};
use serde_json::{Map, Value, json};

use crate::coerce::{self, WrongType};

/// What a tool of Playwright MCP does with the page.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ToolKind {
    /// It acts, and shows the page only when `return_snapshot` asks.
    Action,
    /// It always shows the page.
    Snapshot,
    /// Its reply is relayed.
    Other,
}

pub(super) const SNAPSHOT: &str = "browser_snapshot";

impl ToolKind {
    /// The kind of the tool with this name.
    pub fn of(tool: &str) -> Self {
        match tool.strip_prefix("browser_").unwrap_or_default() {
            "click" | "drag" | "drop" | "hover" | "select_option" | "press_key" | "type" | "fill_form" | "wait_for"
            | "evaluate" | "handle_dialog" | "file_upload" => Self::Action,
            mouse if mouse.starts_with("mouse_") => Self::Action,
            "navigate" | "navigate_back" | "navigate_forward" | "snapshot" => Self::Snapshot,
            _ => Self::Other,
        }
    }
}

/// Whether a tool of kind `Other` may end its reply with the page. The rest can end theirs with a page's own words.
pub(super) fn may_show_page(tool: &str) -> bool {
    let name = tool.strip_prefix("browser_").unwrap_or_default();
    matches!(name, "tabs" | "resize" | "reload" | "run_code" | "run_code_unsafe" | "emulate_media")
}

/// Adds our arguments to an entry of `tools/list`.
pub(super) fn extend(tool: &mut Value, default_return_snapshot: bool) {
    let Some(tool) = tool.as_object_mut() else { return };
    // It would oblige us to send `structuredContent`, which clients show in place of the shortened text.
    tool.shift_remove("outputSchema");
    let name = tool.get("name").and_then(Value::as_str).unwrap_or_default();
    let added = match ToolKind::of(name) {
        ToolKind::Action => {
            let description = format!("Also return the page (default {default_return_snapshot})");
            vec![("return_snapshot", json!({"type": "boolean", "description": description}))]
        }
        _ if name == SNAPSHOT => vec![
            ("target", json!({"type": "string", "description": "A fold such as p3 from [+p3], to open it, or a ref"})),
            ("compact", json!({"type": "boolean", "description": "false gives the whole tree, unfolded"})),
            ("maxChars", json!({"type": "integer", "description": "Size limit, in place of the default budget"})),
        ],
        _ => return,
    };
    let schema = tool.entry("inputSchema").or_insert_with(|| json!({"type": "object"})).as_object_mut();
    if let Some(Value::Object(properties)) = schema.map(|schema| schema.entry("properties").or_insert(json!({}))) {
        properties.extend(added.into_iter().map(|(name, schema)| (name.into(), schema)));
    }
}

/// Removes an argument of ours, and gives its value as the JSON type `kind`.
fn take(arguments: &mut Map<String, Value>, name: &str, kind: &str) -> Result<Value, WrongType> {
    let mut taken = coerce::take(arguments, &json!({"properties": {name: {"type": kind}}}))?;
    Ok(taken.shift_remove(name).unwrap_or_default())
}

/// A ref or a fold without the brackets that it was printed in. Anything else is a selector, and stays.
fn unwrapped(target: &str) -> &str {
    let bare = target.trim_matches(['[', ']']).trim_start_matches("ref=").trim_start_matches('+');
    if is_ref(bare) || is_fold(bare) { bare } else { target }
}

/// Removes `return_snapshot`.
pub(super) fn take_return_snapshot(arguments: &mut Map<String, Value>) -> Result<Option<bool>, WrongType> {
    Ok(take(arguments, "return_snapshot", "boolean")?.as_bool())
}

/// Our arguments of `browser_snapshot`.
#[derive(Debug, Default)]
pub(super) struct Look {
    pub whole: bool,
    pub max_chars: Option<usize>,
    pub target: Option<String>,
}

impl Look {
    /// Removes them.
    pub fn take(arguments: &mut Map<String, Value>) -> Result<Self, WrongType> {
        let whole = take(arguments, "compact", "boolean")? == false;
        let max_chars = take(arguments, "maxChars", "number")?;
        if max_chars.as_f64().is_some_and(|count| count < 1.0) {
            return Err(WrongType { name: "maxChars".into(), wanted: "a number above 0".into(), given: max_chars });
        }
        let target = take(arguments, "target", "string")?;
        let target = target.as_str().map(str::trim).filter(|target| !target.is_empty());
        Ok(Self {
            whole,
            max_chars: max_chars.as_f64().map(|count| count as usize),
            target: target.map(|target| unwrapped(target).to_owned()),
        })
    }
}
