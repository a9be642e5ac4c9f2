//! Arguments as models and people really send them, made into what a schema declares.
//!
//! The tools, the proxy and the shell commands all use this. Free text is never reinterpreted.

use std::fmt;

use serde_json::{Map, Value, json};

/// Other names for an argument, as `(alias, name)`. One applies when the schema declares the name but not the alias.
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
    ("script", "code"),
];
/// Accepted for the sake of prompts written for Playwright MCP, where they describe a target to a person.
const IGNORED: &[&str] = &["element", "startElement", "endElement", "_meta"];
/// Optional arguments for which the empty text, or the word null, is a value.
const FREE_TEXT: &[&str] = &["value", "promptText", "body"];
/// The word of an enum that clears a setting, as null does in Playwright MCP.
const CLEARING_WORD: &str = "default";
/// How many characters of a wrong value an error quotes: enough to recognise it by.
const MAX_QUOTED_CHARS: usize = 60;

/// An argument whose value cannot be read as its declared type.
#[derive(Debug, PartialEq)]
pub struct WrongType {
    /// The argument's name.
    pub name: String,
    /// Words that complete "it must be …".
    pub wanted: String,
    /// The value as it was sent.
    pub given: Value,
}

impl fmt::Display for WrongType {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let given = pith_view::text::inline(&self.given.to_string(), MAX_QUOTED_CHARS);
        write!(formatter, "`{}` must be {}, not {given}", self.name, self.wanted)
    }
}

impl std::error::Error for WrongType {}

/// Makes each argument its declared type, and drops those that stand for "unset".
///
/// Arguments that the schema does not declare are dropped too, and their names are returned.
pub fn coerce(arguments: &mut Map<String, Value>, schema: &Value) -> Result<Vec<String>, WrongType> {
    let properties = &schema["properties"];
    // The steps of a run are checked against their own tools.
    if properties.get("tool").is_some() {
        return Ok(Vec::new());
    }
    resolve_aliases(arguments, properties);
    let mut unknown = Vec::new();
    for (name, value) in std::mem::take(arguments) {
        let Some(property) = properties.get(&name) else {
            if !looks_unset(&value) && value != false && !IGNORED.contains(&name.as_str()) {
                unknown.push(name);
            }
            continue;
        };
        if !looks_unset(&value) || is_meant_literally(&name, &value, schema) {
            let value = convert(&name, value, property, &mut unknown)?;
            arguments.insert(name, value);
        } else if value != "" && choices(property).contains(&CLEARING_WORD) {
            arguments.insert(name, CLEARING_WORD.into());
        }
    }
    Ok(unknown)
}

/// Moves out the arguments that the schema declares, coerced, and leaves every other as it is.
pub fn take(arguments: &mut Map<String, Value>, schema: &Value) -> Result<Map<String, Value>, WrongType> {
    let mut taken = Map::new();
    for name in schema["properties"].as_object().into_iter().flat_map(Map::keys) {
        if let Some(value) = arguments.shift_remove(name) {
            taken.insert(name.clone(), value);
        }
    }
    coerce(&mut taken, schema)?;
    Ok(taken)
}

/// Makes one value, of the argument `name`, the type that `schema` declares.
pub fn coerce_value(name: &str, value: Value, schema: &Value) -> Result<Value, WrongType> {
    convert(name, value, schema, &mut Vec::new())
}

/// Whether the schema of an object requires this member.
pub fn is_required(schema: &Value, name: &str) -> bool {
    schema["required"].as_array().is_some_and(|names| names.iter().any(|required| required == name))
}

fn resolve_aliases(arguments: &mut Map<String, Value>, properties: &Value) {
    for &(alias, name) in ALIASES {
        let applies = properties.get(alias).is_none() && properties.get(name).is_some();
        let is_missing = arguments.get(name).is_none_or(|value| value.is_null() || value == "");
        if applies
            && is_missing
            && let Some(value) = arguments.shift_remove(alias)
            && !value.is_null()
        {
            arguments.insert(name.into(), value);
        }
    }
}

/// Models that must fill in every argument send these for the ones that they do not want.
fn looks_unset(value: &Value) -> bool {
    value.is_null() || value == "" || value == "null" || *value == json!(["null"]) || *value == json!([])
}

/// Whether a value that looks unset is what the caller means, such as the empty text that clears a field.
fn is_meant_literally(name: &str, value: &Value, schema: &Value) -> bool {
    if value.is_array() {
        return is_required(schema, name);
    }
    let property = &schema["properties"][name];
    if !value.is_string() || property["type"] != "string" || property.get("enum").is_some() {
        return false;
    }
    is_required(schema, name) || FREE_TEXT.contains(&name) || (matches!(name, "text" | "replace") && value == "null")
}

fn choices(schema: &Value) -> Vec<&str> {
    schema["enum"].as_array().into_iter().flatten().filter_map(Value::as_str).collect()
}

fn convert(name: &str, value: Value, schema: &Value, unknown: &mut Vec<String>) -> Result<Value, WrongType> {
    let wrong = |wanted: &str, given: Value| WrongType { name: name.into(), wanted: wanted.into(), given };
    if schema["enum"].is_array() {
        let words = choices(schema);
        let word = value.as_str().and_then(|text| words.iter().find(|word| word.eq_ignore_ascii_case(text.trim())));
        return match word {
            Some(&word) => Ok(word.into()),
            None => Err(wrong(&format!("one of {}", words.join(", ")), value)),
        };
    }
    match schema["type"].as_str().unwrap_or_default() {
        "string" if value.is_string() => Ok(value),
        "string" if value.is_number() || value.is_boolean() => Ok(value.to_string().into()),
        "string" => Err(wrong("text", value)),
        "boolean" => boolean(&value).map(Value::from).ok_or_else(|| wrong("true or false", value)),
        "number" => number(&value).map(Value::from).ok_or_else(|| wrong("a number", value)),
        "integer" => match number(&value) {
            Some(number) if number.fract() == 0.0 && number >= 0.0 => Ok((number as u64).into()),
            _ => Err(wrong("a whole number from 0", value)),
        },
        "array" => {
            let items = match embedded_json(&value) {
                Some(inner) if inner.is_array() || inner.is_object() => into_list(inner),
                _ => into_list(value),
            };
            items.into_iter().map(|item| convert(name, item, &schema["items"], unknown)).collect()
        }
        "object" => match embedded_json(&value).unwrap_or(value) {
            Value::Object(mut fields) => {
                if schema.get("properties").is_some() {
                    unknown.extend(coerce(&mut fields, schema)?);
                }
                Ok(fields.into())
            }
            other => Err(wrong("an object", other)),
        },
        _ => Ok(value),
    }
}

/// The JSON that a string holds. Some clients send every argument as a string.
fn embedded_json(value: &Value) -> Option<Value> {
    serde_json::from_str(value.as_str()?.trim()).ok()
}

fn into_list(value: Value) -> Vec<Value> {
    match value {
        Value::Array(items) => items,
        one => vec![one],
    }
}

fn boolean(value: &Value) -> Option<bool> {
    let word = match value {
        Value::String(text) => text.trim().to_lowercase(),
        other => other.to_string(),
    };
    match word.as_str() {
        "true" | "1" | "yes" => Some(true),
        "false" | "0" | "no" => Some(false),
        _ => None,
    }
}

fn number(value: &Value) -> Option<f64> {
    match value {
        Value::String(text) => text.trim().parse().ok().filter(|number: &f64| number.is_finite()),
        other => other.as_f64(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn schema() -> Value {
        let field = json!({"type": "object", "properties": {"name": {"type": "string"}}});
        json!({
            "required": ["text"],
            "properties": {
                "target": {"type": "string"}, "text": {"type": "string"}, "submit": {"type": "boolean"},
                "index": {"type": "integer"}, "time": {"type": "number"},
                "scheme": {"type": "string", "enum": ["dark", "default"]},
                "fields": {"type": "array", "items": field},
            },
        })
    }

    fn coerced(mut arguments: Value) -> Result<(Value, Vec<String>), WrongType> {
        let unknown = coerce(arguments.as_object_mut().unwrap(), &schema())?;
        Ok((arguments, unknown))
    }

    #[test]
    fn values_take_their_declared_types() {
        let sent = json!({
            "ref": "e1", "text": 7, "submit": " Yes", "index": "2.0", "time": "0.5", "scheme": "DARK",
            "fields": "{\"name\": 1, \"nmae\": 2}", "element": "a button", "sumbit": true,
        });
        let wanted = json!({
            "target": "e1", "text": "7", "submit": true, "index": 2, "time": 0.5, "scheme": "dark",
            "fields": [{"name": "1"}],
        });
        assert_eq!(coerced(sent), Ok((wanted, vec!["nmae".into(), "sumbit".into()])));
    }

    #[test]
    fn what_stands_for_unset_goes_unless_it_is_free_text() {
        let sent = json!({"target": "null", "text": "", "index": "", "fields": [], "scheme": null, "other": false});
        assert_eq!(coerced(sent), Ok((json!({"text": "", "scheme": "default"}), Vec::new())));
    }

    #[test]
    fn a_wrong_value_is_named() {
        for (sent, message) in [
            (json!({"index": -1}), "`index` must be a whole number from 0, not -1"),
            (json!({"time": "inf"}), "`time` must be a number, not \"inf\""),
            (json!({"scheme": "dim"}), "`scheme` must be one of dark, default, not \"dim\""),
            (json!({"fields": [3]}), "`fields` must be an object, not 3"),
        ] {
            assert_eq!(coerced(sent).unwrap_err().to_string(), message);
        }
    }

    #[test]
    fn taking_leaves_the_other_arguments_alone() {
        let mut sent = json!({"ref": "e1", "submit": "0", "other": ""});
        let taken = take(sent.as_object_mut().unwrap(), &schema()).unwrap();
        assert_eq!((Value::from(taken), sent), (json!({"submit": false}), json!({"ref": "e1", "other": ""})));
    }
}
