//! The entries of the session log, which `--save-session` keeps: each call and its reply, without what was typed.

use pith_session::edits_text;
use serde_json::{Map, Value, json};

/// The arguments that may hold a password, under every name that coercion accepts for them.
const TYPED: [&str; 6] = ["text", "value", "promptText", "code", "script", "params"];
/// The argument that names a key, by which a password may be typed too.
const KEY: &str = "key";
/// The tools in which those names mean something that is sought, without `browser_`. Any other tool may type them.
const SEEKERS: [&str; 5] = ["find", "read", "wait", "wait_for", "verify_text_visible"];
/// Arguments that hold others, and that some clients send as a string of JSON.
const NESTED: [&str; 4] = ["steps", "fields", "args", "arguments"];

/// The name of this process's log.
pub fn file_name() -> String {
    format!("session-{}.jsonl", std::process::id())
}

/// One line of the log. A reply names the keys that were pressed, so it is left out where they are.
pub fn entry(tool: &str, mut arguments: Map<String, Value>, reply: &str) -> String {
    let mut has_keys = false;
    blank_object(tool, &mut arguments, &mut has_keys);
    let reply = if has_keys { "…" } else { reply };
    json!({"tool": tool, "arguments": arguments, "reply": reply}).to_string()
}

fn blank_object(outer_tool: &str, arguments: &mut Map<String, Value>, has_keys: &mut bool) {
    let tool = arguments.get("tool").and_then(Value::as_str).unwrap_or(outer_tool).to_owned();
    let may_type = !SEEKERS.contains(&tool.trim_start_matches("browser_"));
    let presses = tool.to_lowercase().contains("press") || tool == "key";
    for (name, value) in arguments {
        if may_type && TYPED.contains(&name.as_str()) {
            *value = "…".into();
        } else if presses && name == KEY && value.as_str().is_none_or(edits_text) {
            (*value, *has_keys) = ("…".into(), true);
        } else if NESTED.contains(&name.as_str()) {
            blank_nested(&tool, value, has_keys);
        }
    }
}

fn blank_nested(tool: &str, value: &mut Value, has_keys: &mut bool) {
    if let Value::String(text) = value {
        *value = serde_json::from_str(text).ok().filter(|inner: &Value| !inner.is_string()).unwrap_or("…".into());
    }
    match value {
        Value::Object(arguments) => blank_object(tool, arguments, has_keys),
        Value::Array(items) => {
            for item in items {
                blank_nested(tool, item, has_keys);
            }
        }
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn typed_text_is_left_out_however_it_was_sent() {
        let arguments = json!({"steps": [
            {"tool": "fill_form", "fields": r#"[{"name": "PIN", "value": 4711}]"#},
            {"tool": "type", "args": {"target": "e1", "text": "hunter2"}},
            {"tool": "find", "text": "Total"},
        ]});
        let logged: Value =
            serde_json::from_str(&entry("browser_run", arguments.as_object().unwrap().clone(), "")).unwrap();
        let wanted = json!([
            {"tool": "fill_form", "fields": [{"name": "PIN", "value": "…"}]},
            {"tool": "type", "args": {"target": "e1", "text": "…"}},
            {"tool": "find", "text": "Total"},
        ]);
        assert_eq!(logged["arguments"]["steps"], wanted);
    }

    #[test]
    fn keys_that_type_are_left_out_with_their_reply() {
        let logged = |key: &str| entry("browser_press_key", json!({"key": key}).as_object().unwrap().clone(), key);
        assert!(!logged("Shift+Q").contains('Q'));
        assert_eq!(logged("Enter").matches("Enter").count(), 2);
    }
}
