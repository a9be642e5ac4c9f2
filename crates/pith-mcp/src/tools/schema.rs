//! Schemas in the plain form that every model provider accepts.

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde_json::{Map, Value};

use crate::coerce::is_required;

/// The schema of a tool's arguments, with only `type`, `properties`, `required`, `items`, `enum` and `description`.
pub fn of<T: JsonSchema>() -> Value {
    let generator = SchemaSettings::default().with(|settings| settings.inline_subschemas = true).into_generator();
    let mut schema = plain(generator.into_root_schema_for::<T>().as_value());
    if let Some(fields) = schema.as_object_mut() {
        fields.shift_remove("description");
        fields.entry("properties").or_insert_with(|| Map::new().into());
    }
    schema
}

fn plain(schema: &Value) -> Value {
    let is_null = |choice: &&Value| choice["type"] == "null";
    let choice = schema["anyOf"].as_array().and_then(|choices| choices.iter().find(|choice| !is_null(choice)));
    let mut out = choice.map(plain).and_then(|inner| inner.as_object().cloned()).unwrap_or_default();
    let kind =
        schema["type"].as_array().and_then(|kinds| kinds.iter().find(|kind| *kind != "null")).or(schema.get("type"));
    out.extend(kind.map(|kind| ("type".into(), kind.clone())));
    if let Some(values) = schema["enum"].as_array() {
        out.insert("enum".into(), values.iter().filter(|value| value.is_string()).cloned().collect());
    }
    if let Some(properties) = schema["properties"].as_object() {
        out.insert("properties".into(), properties.iter().map(|(name, inner)| (name.clone(), plain(inner))).collect());
    }
    out.extend(schema.get("items").map(|items| ("items".into(), plain(items))));
    out.extend(["required", "description"].into_iter().filter_map(|key| Some((key.into(), schema.get(key)?.clone()))));
    out.into()
}

/// The arguments in a line, those that may be left out with a `?`.
pub fn usage(schema: &Value) -> String {
    let one = |(name, inner): (&String, &Value)| {
        let parts = if inner["items"]["properties"].is_object() {
            format!(": [{}]", usage(&inner["items"]))
        } else {
            String::new()
        };
        format!("{name}{}{parts}", if is_required(schema, name) { "" } else { "?" })
    };
    format!("{{{}}}", schema["properties"].as_object().into_iter().flatten().map(one).collect::<Vec<_>>().join(", "))
}
