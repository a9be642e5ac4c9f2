//! Playwright MCP's replies made short, from inside an application. No browser stands behind it.
//!
//! ```
//! use pith_mcp::filter::{Filter, Options};
//! use serde_json::json;
//!
//! let text = "### Result\n42\n### Snapshot\n```yaml\n- button \"Go\" [ref=e2]\n```";
//! let result = json!({"content": [{"type": "text", "text": text}]});
//! let result = Filter::new(Options::default()).result("browser_evaluate", None, result);
//! assert_eq!(result["content"][0]["text"], "### Result\n42");
//! ```

#[cfg(feature = "rmcp")]
mod client;
mod origins;
mod page;
#[cfg(test)]
mod tests;
mod tools;

use std::path::PathBuf;

pub use pith_browser::policy::{BadPattern, Pattern};
use pith_view::foreign::{self, Views};
pub use pith_view::foreign::{TreeOptions, compact_tree};
use pith_view::text::cap;
use serde_json::{Map, Value, json};

#[cfg(feature = "rmcp")]
pub use self::client::Client;
pub(crate) use self::page::linked_snapshot;
use self::page::{Shown, Want};
pub use self::tools::ToolKind;
use self::tools::{Look, SNAPSHOT};
use crate::coerce::WrongType;

/// What a [`Filter`] does. Start from the default and set fields.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// Whether an action shows the page when `return_snapshot` is left out. Default: false.
    pub default_return_snapshot: bool,
    /// The most tokens in a reply that shows the page. Default: 2,000 tokens and 8,000 bytes.
    pub budget: Option<usize>,
    /// The size in bytes at which any text is cut; 0 lifts the cap. Default: 102,400.
    pub max_snapshot_size: usize,
    /// Whether [`Options::blocked_origins`] holds the list of ads and trackers. Default: true.
    pub block_trackers: bool,
    /// More origins to block.
    pub additional_blocked_origins: Vec<Pattern>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            default_return_snapshot: false,
            budget: None,
            max_snapshot_size: 102_400,
            block_trackers: true,
            additional_blocked_origins: Vec::new(),
        }
    }
}

/// What to do next about a tool call.
#[derive(Debug)]
pub enum Step {
    /// Make this call to the server, and hand its result to [`Filter::resume`].
    Call(Call),
    /// Give this result to the model.
    Done(Value),
}

/// A call for the server.
#[derive(Debug)]
pub struct Call {
    tool: String,
    arguments: Map<String, Value>,
    want: Want,
    /// The result of the model's own call, if this one only fetches the page for it.
    first: Option<Value>,
}

impl Call {
    /// The tool's name.
    pub fn tool(&self) -> &str {
        &self.tool
    }

    /// Its arguments, without those that the filter added.
    pub fn arguments(&self) -> &Map<String, Value> {
        &self.arguments
    }
}

/// Stands between one model and one Playwright MCP. Tools and results are the JSON that MCP defines.
pub struct Filter {
    options: Options,
    views: Views,
    /// Whether the server has had no call since the last view.
    current: bool,
    /// Whether the last view was of a part that the server chose.
    part: bool,
    /// The items of the last page section: address, title and the like.
    page: String,
    /// The folder that links to snapshots start from, if it is not the working folder.
    root: Option<PathBuf>,
}

impl Filter {
    /// A filter that has seen no page.
    pub fn new(options: Options) -> Self {
        Self { options, views: Views::default(), current: false, part: false, page: String::new(), root: None }
    }

    /// Adds `return_snapshot`, `compact`, `maxChars` and `target` to the entries of `tools/list` that take them.
    pub fn extend_tools(&self, tools: &mut [Value]) {
        for tool in tools.iter_mut() {
            tools::extend(tool, self.options.default_return_snapshot);
        }
    }

    /// Shortens the result of a call that has already been made.
    ///
    /// A result with only the page's changes keeps them. [`Filter::begin`] would fetch the whole page, and it opens
    /// folds too.
    pub fn result(&mut self, tool: &str, return_snapshot: Option<bool>, mut result: Value) -> Value {
        let want = self.want(tool, return_snapshot);
        self.current = false;
        if let Shown::Lacking = self.shorten(&want, &mut result) {
            let compact = |text: &mut String| compact_tree(text, &TreeOptions::default()).map(|short| *text = short);
            first_text(&mut result).and_then(compact);
        }
        self.finish(result)
    }

    /// Takes the model's call.
    pub fn begin(&mut self, tool: &str, mut arguments: Map<String, Value>) -> Step {
        let want = match self.take_arguments(tool, &mut arguments) {
            Ok(want) => want,
            Err(error) => return Step::Done(failure(&error.to_string())),
        };
        match &want {
            Want::View { target: Some(handle), max_chars } if self.current && foreign::is_fold(handle) => {
                Step::Done(match self.views.open(handle, self.budget(*max_chars)) {
                    Ok(text) => self.finish(json!({"content": [{"type": "text", "text": text}]})),
                    Err(error) => page::unknown(&error),
                })
            }
            _ => {
                self.current = false;
                Step::Call(Call { tool: tool.into(), arguments, want, first: None })
            }
        }
    }

    /// Takes the server's result of `call`.
    pub fn resume(&mut self, call: Call, mut result: Value) -> Step {
        // The server wants more from the client, which then repeats the call.
        if !result["content"].is_array() {
            return Step::Done(call.first.unwrap_or(result));
        }
        if let Some(mut first) = call.first {
            self.append_page(&call.want, &mut first, result);
            return Step::Done(self.finish(first));
        }
        let address = call.arguments.get("url").and_then(Value::as_str);
        if let Some(text) = first_text(&mut result).filter(|text| text.contains("ERR_BLOCKED_BY_CLIENT")) {
            text.extend(self.options.explain_block(text, address).map(|why| format!("\n{why}")));
        }
        match self.shorten(&call.want, &mut result) {
            Shown::Lacking if call.tool != SNAPSHOT => {
                Step::Call(Call { tool: SNAPSHOT.into(), arguments: Map::new(), want: call.want, first: Some(result) })
            }
            _ => Step::Done(self.finish(result)),
        }
    }

    fn want(&self, tool: &str, return_snapshot: Option<bool>) -> Want {
        match ToolKind::of(tool) {
            ToolKind::Action if !return_snapshot.unwrap_or(self.options.default_return_snapshot) => Want::NoPage,
            ToolKind::Action | ToolKind::Snapshot => Want::View { target: None, max_chars: None },
            ToolKind::Other if tools::may_show_page(tool) => Want::ViewIfShown,
            ToolKind::Other => Want::AsItIs,
        }
    }

    /// Removes our arguments, and says what they ask for.
    fn take_arguments(&self, tool: &str, arguments: &mut Map<String, Value>) -> Result<Want, WrongType> {
        if tool != SNAPSHOT {
            let ours = ToolKind::of(tool) != ToolKind::Other;
            return Ok(self.want(tool, if ours { tools::take_return_snapshot(arguments)? } else { None }));
        }
        let Look { whole, max_chars, mut target } = Look::take(arguments)?;
        let saved = arguments.get("filename").and_then(Value::as_str).is_some_and(|name| !name.is_empty());
        if target.as_deref().is_some_and(foreign::is_fold) {
            return Ok(Want::View { target, max_chars });
        }
        // We find a ref in a whole snapshot, since one of a part makes the server forget every ref outside it.
        if let Some(target) = target.take_if(|target| whole || saved || !foreign::is_ref(target)) {
            arguments.insert("target".into(), target.into());
        }
        Ok(match max_chars {
            _ if saved => Want::AsItIs,
            Some(max) if whole => Want::Cut(max),
            None if whole => Want::AsItIs,
            _ if arguments.contains_key("target") => Want::Part { max_chars },
            _ => Want::View { target, max_chars },
        })
    }

    /// Caps every text.
    fn finish(&self, mut result: Value) -> Value {
        let mut has_text = false;
        for part in result.get_mut("content").and_then(Value::as_array_mut).into_iter().flatten() {
            for place in ["/text", "/resource/text"] {
                if let Some(Value::String(text)) = part.pointer_mut(place) {
                    has_text = true;
                    if let std::borrow::Cow::Owned(cut) = cap(text, self.options.max_snapshot_size) {
                        *text = cut;
                    }
                }
            }
        }
        // Clients show it in place of the text.
        if let Some(result) = result.as_object_mut().filter(|_| has_text) {
            result.shift_remove("structuredContent");
        }
        result
    }

    pub(crate) fn set_root(&mut self, root: PathBuf) {
        self.root = Some(root);
    }

    /// Forgets the page, as when the server has ended.
    pub(crate) fn forget(&mut self) {
        self.views.forget();
        self.page.clear();
    }
}

/// The part of a result in which Playwright MCP says everything but its images.
fn first_text(result: &mut Value) -> Option<&mut String> {
    match result.pointer_mut("/content/0/text")? {
        Value::String(text) => Some(text),
        _ => None,
    }
}

/// A failed result, in upstream's form.
pub(crate) fn failure(message: &str) -> Value {
    json!({"content": [{"type": "text", "text": format!("### Error\n{message}")}], "isError": true})
}
