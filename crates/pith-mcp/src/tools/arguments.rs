//! Arguments as models really send them, made into what the schema declares. Free text is never reinterpreted.

use pith_view::Budget;
use pith_view::text::inline;
use serde_json::{Map, Value, json};

use super::schema::is_required;
use crate::session::Outcome;

/// Other names for an argument, used when the tool has no argument of that name itself.
const ALIASES: &[(&str, &str)] = &[
    ("ref", "target"),
    ("selector", "target"),
    ("startRef", "startTarget"),
    ("endRef", "endTarget"),
    ("value", "text"),
    ("value", "values"),
    ("text", "values"),
    ("text", "value"),
    ("text", "query"),
    ("text", "key"),
    ("query", "text"),
    ("path", "paths"),
];
/// Accepted for the sake of prompts written for Playwright MCP, where they describe a target to a person.
const IGNORED: &[&str] = &["element", "startElement", "endElement", "_meta"];
/// Arguments for which the empty text, or the word null, is a value.
const FREE_TEXT: &[&str] = &["value", "promptText", "body"];

/// Takes out `return_snapshot`, `maxTokens` and `maxChars`, which every `browser_*` tool accepts.
pub fn take_common(arguments: &mut Map<String, Value>, schema: &Value) -> Outcome<(Option<bool>, Option<Budget>)> {
    if schema["properties"]["locator"].is_object() {
        return Ok((None, None));
    }
    let common = json!({"properties": {"return_snapshot": {"type": "boolean"}, "maxTokens": {"type": "integer"}, "maxChars": {"type": "integer"}}});
    let names = ["return_snapshot", "maxTokens", "maxChars"].into_iter();
    let mut taken: Map<String, Value> = names.filter_map(|name| arguments.shift_remove_entry(name)).collect();
    coerce(&mut taken, &common)?;
    let limit = |name: &str, least: usize, budget: fn(usize) -> Budget| match taken.get(name).map(Value::as_u64) {
        None | Some(Some(0)) => Ok(None),
        Some(Some(most)) if most >= least as u64 => Ok(Some(budget(most as usize))),
        Some(_) => Err(format!("`{name}` must be at least {least}")),
    };
    let limits = [
        limit("maxTokens", Budget::LEAST.tokens, Budget::tokens)?,
        limit("maxChars", Budget::LEAST.bytes, Budget::bytes)?,
    ];
    Ok((taken.get("return_snapshot").and_then(Value::as_bool), limits.into_iter().flatten().reduce(Budget::and)))
}

/// Makes each argument its declared type and drops those that stand for "unset". Gives the names that are unknown.
pub fn coerce(arguments: &mut Map<String, Value>, schema: &Value) -> Outcome<Vec<String>> {
    let declared = |name: &str| schema["properties"].get(name);
    // The steps of a run are checked against their own tools.
    if declared("tool").is_some() {
        return Ok(Vec::new());
    }
    for (alias, name) in ALIASES.iter().filter(|(alias, name)| declared(alias).is_none() && declared(name).is_some()) {
        if arguments.get(*name).is_none_or(|value| value.is_null() || value == "")
            && let Some(value) = arguments.shift_remove(*alias).filter(|value| !value.is_null())
        {
            arguments.insert((*name).into(), value);
        }
    }
    let mut unknown = Vec::new();
    for (name, value) in std::mem::take(arguments) {
        let unset = value.is_null() || value == "" || value == "null" || value == json!(["null"]) || value == json!([]);
        let Some(property) = declared(&name) else {
            unknown.extend((!unset && value != false && !IGNORED.contains(&&*name)).then_some(name));
            continue;
        };
        let free = property["type"] == "string" && property.get("enum").is_none();
        let meant = value.is_string()
            && free
            && (is_required(schema, &name) || FREE_TEXT.contains(&&*name) || value == "null" && name == "text");
        if unset && !meant && !(is_required(schema, &name) && value.is_array()) {
            // Where null clears a setting, the enum has a word for that.
            let clears =
                property["enum"].as_array().is_some_and(|words| words.contains(&json!("default"))) && value != "";
            arguments.extend(clears.then(|| (name, json!("default"))));
            continue;
        }
        let value = convert(value, property, &name, &mut unknown)?;
        arguments.insert(name, value);
    }
    Ok(unknown)
}

fn convert(value: Value, schema: &Value, name: &str, unknown: &mut Vec<String>) -> Outcome<Value> {
    let kind = schema["type"].as_str().unwrap_or("");
    let wrong =
        |wanted: &str, value: &Value| format!("`{name}` must be {wanted}, not {}", inline(&value.to_string(), 60));
    let parsed = || value.as_str().and_then(|text| serde_json::from_str::<Value>(text.trim()).ok());
    if let Some(words) = schema["enum"].as_array() {
        let words: Vec<&str> = words.iter().filter_map(Value::as_str).collect();
        let word = words.iter().find(|word| value.as_str().is_some_and(|text| text.trim().eq_ignore_ascii_case(word)));
        return Ok(word.copied().ok_or_else(|| wrong(&format!("one of {}", words.join(", ")), &value))?.into());
    }
    Ok(match kind {
        "string" if value.is_number() || value.is_boolean() => value.to_string().into(),
        "string" if !value.is_string() => return Err(wrong("text", &value).into()),
        "boolean" => match &*value.as_str().map_or_else(|| value.to_string(), |text| text.trim().to_lowercase()) {
            "true" | "1" | "yes" => true.into(),
            "false" | "0" | "no" => false.into(),
            _ => return Err(wrong("true or false", &value).into()),
        },
        "number" => value.as_f64().or_else(|| parsed()?.as_f64()).ok_or_else(|| wrong("a number", &value))?.into(),
        "integer" => {
            let whole =
                value.as_f64().or_else(|| parsed()?.as_f64()).filter(|number| number.fract() == 0.0 && *number >= 0.0);
            (whole.ok_or_else(|| wrong("a whole number from 0", &value))? as u64).into()
        }
        "array" => {
            let items = match parsed().filter(|inner| inner.is_array() || inner.is_object()).unwrap_or(value) {
                Value::Array(items) => items,
                one => vec![one],
            };
            items.into_iter().map(|item| convert(item, &schema["items"], name, unknown)).collect::<Outcome<_>>()?
        }
        "object" => match parsed().unwrap_or(value) {
            Value::Object(mut fields) => {
                if schema.get("properties").is_some() {
                    unknown.extend(coerce(&mut fields, schema)?);
                }
                fields.into()
            }
            other => return Err(wrong("an object", &other).into()),
        },
        _ => value,
    })
}
