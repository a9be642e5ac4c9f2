//! Console messages and uncaught errors.

use pith_view::text::head;
use serde_json::Value;

use crate::connection::text;
use crate::console_format;
use crate::debugging::stack;
use crate::state::{Level, PageState};

pub fn logged(state: &mut PageState, entry: &Value) {
    let at = &entry["stackTrace"]["callFrames"][0];
    let source = match text(&at["url"]) {
        "" => String::new(),
        url => format!("{}:{}", head(url, 200), at["lineNumber"].as_u64().map_or(0, |line| line + 1)),
    };
    let level = match (text(&entry["level"]), text(&entry["method"])) {
        ("error", _) => Level::Error,
        ("warn", _) => Level::Warning,
        ("debug", _) | (_, "clear" | "group" | "groupCollapsed" | "groupEnd") => Level::Debug,
        _ => Level::Info,
    };
    // Only the entry's own text has an error's message.
    let args = entry["args"].as_array().filter(|args| args.iter().all(|arg| arg["type"] != "error"));
    let shown = args.map(|args| {
        console_format::message(&Vec::from_iter(args.iter().map(shown)), entry["args"][0]["type"] == "string")
    });
    let uncaught = entry["type"] == "javascript" && is_exception(text(&entry["text"]));
    state.log(level, shown.as_deref().unwrap_or(text(&entry["text"])), source, uncaught);
    state.trace_last(stack::frames_of(&entry["stackTrace"], ""), false);
}

/// Firefox reports its own complaints, such as a policy's refusals, in the same way as exceptions. An exception starts
/// with its name.
fn is_exception(said: &str) -> bool {
    let name = said.split(':').next().unwrap_or_default();
    name.to_lowercase().starts_with("uncaught") || name.chars().all(char::is_alphanumeric)
}

/// A remote value as a console shows it.
fn shown(remote: &Value) -> String {
    let joined = |items: &[Value], each: fn(&Value) -> String| {
        let more = (items.len() > 100).then(|| "…".to_owned());
        items.iter().take(100).map(each).chain(more).collect::<Vec<_>>().join(", ")
    };
    match (text(&remote["type"]), &remote["value"]) {
        ("array" | "set", Value::Array(items)) => format!("[{}]", joined(items, shown)),
        ("object" | "map", Value::Array(fields)) => {
            format!("{{{}}}", joined(fields, |field| format!("{}: {}", text(&field[0]), shown(&field[1]))))
        }
        (_, Value::String(text)) => text.clone(),
        (_, plain @ (Value::Number(_) | Value::Bool(_))) => plain.to_string(),
        (kind, _) => kind.into(),
    }
}
