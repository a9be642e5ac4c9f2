//! A flow as a TOML file.

use serde_json::{Map, Value};
use toml_edit::{Array, ArrayOfTables, Document, DocumentMut, InlineTable, Item, Table};

use super::template::{self, Values};
use super::{Flow, Step, Verb};
use crate::settings::line_at;

/// The version of the format.
pub const VERSION: i64 = 1;
/// The keys that any step may have.
const COMMON_KEYS: [&str; 6] = ["do", "sign_in", "optional", "commits", "expect", "playwright"];
/// The keys whose `false` says something.
const STATED_KEYS: [&str; 1] = ["accept"];

/// What is wrong in a flow's file.
#[derive(Debug, PartialEq)]
pub enum Flaw {
    /// A parser's own words.
    Syntax(String),
    NoVersion,
    /// It is of this version, which is not ours.
    Version(i64),
    NoSteps,
    /// It, or a step with this verb, has a key that it may not.
    UnknownKey(String, Option<Verb>),
    MissingKey(&'static str),
    /// A parameter has a name or a value that it may not.
    BadParam(String),
    /// A step uses a parameter that is not declared.
    Undeclared(String),
    /// A target has neither a role nor a selector.
    EmptyTarget,
}

/// A flaw, and its line.
type Flawed = (usize, Flaw);

pub fn read(text: &str) -> Result<Flow, Flawed> {
    let line_of = |span: Option<std::ops::Range<usize>>| line_at(text.as_bytes(), span.map_or(0, |span| span.start));
    let document =
        Document::parse(text).map_err(|error| (line_of(error.span()), Flaw::Syntax(error.message().into())))?;
    let line_of_key = |table: &Table, key: &str| line_of(table.key(key).and_then(|key| key.span()).or(table.span()));
    match document.get("version").and_then(Item::as_integer) {
        Some(VERSION) => {}
        version => return Err((line_of_key(&document, "version"), version.map_or(Flaw::NoVersion, Flaw::Version))),
    }
    if let Some((key, _)) = document.iter().find(|(key, _)| !["version", "params", "step"].contains(key)) {
        return Err((line_of_key(&document, key), Flaw::UnknownKey(key.into(), None)));
    }
    let mut flow = Flow::default();
    for (name, example) in
        document.get("params").and_then(Item::as_table_like).into_iter().flat_map(|params| params.iter())
    {
        let flawed = || (line_of(example.span()), Flaw::BadParam(name.into()));
        let example = scalar_text(&json(example)).filter(|_| template::is_name(name)).ok_or_else(flawed)?;
        flow.params.push((name.into(), example));
    }
    for table in document.get("step").and_then(Item::as_array_of_tables).into_iter().flatten() {
        flow.steps.push(read_step(table, &flow.params).map_err(|(key, flaw)| (line_of_key(table, &key), flaw))?);
    }
    if flow.steps.is_empty() { Err((line_of_key(&document, "step"), Flaw::NoSteps)) } else { Ok(flow) }
}

/// A step, or a flaw with the key that has it.
fn read_step(table: &Table, params: &Values) -> Result<Step, (String, Flaw)> {
    let mut fields: Map<String, Value> = table.iter().map(|(key, item)| (key.to_owned(), json(item))).collect();
    // Someone who edits a file writes 12 for "12".
    if let Some(text) = fields.get("text").and_then(scalar_text) {
        fields.insert("text".into(), text.into());
    }
    let parse = |fields: Map<String, Value>| serde_json::from_value::<Step>(fields.into());
    let alone = |key: &str| {
        let own = fields.get(key).map(|value| (key.to_owned(), value.clone()));
        parse(own.into_iter().collect()).map_err(|error| (key.to_owned(), Flaw::Syntax(error.to_string())))
    };
    let verb = alone("do")?.verb;
    let (needed, allowed) = verb.keys();
    if let Some(missing) = ["do"].iter().chain(needed).find(|key| !fields.contains_key(**key)) {
        return Err(("do".into(), Flaw::MissingKey(missing)));
    }
    for key in fields.keys() {
        let flawed = |flaw| Err((key.clone(), flaw));
        if !COMMON_KEYS.iter().chain(needed).chain(allowed).any(|known| known == key) {
            return flawed(Flaw::UnknownKey(key.clone(), Some(verb)));
        }
        let part = alone(key)?;
        if let Some(name) = part.params().into_iter().find(|name| template::value_of(params, name).is_none()) {
            return flawed(Flaw::Undeclared(name));
        }
        let filled = part.filled(params);
        for aim in filled.target.iter().chain(&filled.onto) {
            match aim.described() {
                Err(error) => return flawed(Flaw::Syntax(error.to_string())),
                Ok(_) if aim.role.is_none() && aim.selector.is_none() => return flawed(Flaw::EmptyTarget),
                Ok(_) => {}
            }
        }
    }
    parse(fields.clone()).map_err(|error| ("do".into(), Flaw::Syntax(error.to_string())))
}

/// The text of a string, a number or a truth value.
pub fn scalar_text(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        _ => None,
    }
}

fn json(item: &Item) -> Value {
    use toml_edit::Value as Toml;
    fn of_value(value: &Toml) -> Value {
        match value {
            Toml::String(text) => text.value().as_str().into(),
            Toml::Integer(number) => (*number.value()).into(),
            Toml::Float(number) => (*number.value()).into(),
            Toml::Boolean(truth) => (*truth.value()).into(),
            Toml::Datetime(time) => time.value().to_string().into(),
            Toml::Array(items) => items.iter().map(of_value).collect(),
            Toml::InlineTable(fields) => fields.iter().map(|(key, field)| (key, of_value(field))).collect(),
        }
    }
    item.clone().into_value().map_or(Value::Null, |value| of_value(&value))
}

/// A value as a file has it, or `None` if it says nothing. A list of one is that one.
fn toml(value: &Value) -> Option<toml_edit::Value> {
    match value {
        Value::Null | Value::Bool(false) => None,
        Value::Bool(true) => Some(true.into()),
        Value::Number(number) => number.as_i64().map(Into::into).or(number.as_f64().map(Into::into)),
        Value::String(text) => Some(text.into()),
        Value::Array(items) if items.len() <= 1 => toml(items.first()?),
        Value::Array(items) => Some(items.iter().filter_map(toml).collect::<Array>().into()),
        Value::Object(fields) => {
            let table: InlineTable = fields.iter().filter_map(|(key, field)| Some((key, toml(field)?))).collect();
            (!table.is_empty()).then(|| table.into())
        }
    }
}

fn table_of(step: &Step) -> Table {
    let mut table = Table::new();
    for (key, field) in serde_json::json!(step).as_object().into_iter().flatten() {
        let stated = field.as_bool().filter(|_| STATED_KEYS.contains(&key.as_str())).map(Into::into);
        let Some(mut value) = stated.or_else(|| toml(field)) else { continue };
        if let Some(lines) = value.as_array_mut().filter(|_| key == "playwright") {
            lines.iter_mut().for_each(|line| line.decor_mut().set_prefix("\n  "));
            lines.set_trailing_comma(true);
            lines.set_trailing("\n");
        }
        table.insert(key, value.into());
    }
    table
}

pub fn write(flow: &Flow) -> String {
    let mut document = DocumentMut::new();
    document.insert("version", VERSION.into());
    if !flow.params.is_empty() {
        document.insert("params", Item::Table(flow.params.iter().map(|(name, example)| (name, example)).collect()));
    }
    document.insert("step", Item::ArrayOfTables(flow.steps.iter().map(table_of).collect::<ArrayOfTables>()));
    document.to_string()
}

/// A file's text with the keys in which `new` differs from `old`, and its comments. `None` if it no longer holds `old`.
pub fn mend(text: &str, old: &Flow, new: &Flow) -> Option<String> {
    read(text).ok().filter(|saved| saved == old)?;
    let mut document: DocumentMut = text.parse().ok()?;
    let tables = document.get_mut("step")?.as_array_of_tables_mut()?;
    for (saved, (old, new)) in tables.iter_mut().zip(old.steps.iter().zip(&new.steps)) {
        let old = table_of(old);
        for (key, item) in table_of(new).iter().filter(|(key, item)| old.get(key).map(json) != Some(json(item))) {
            let mut item = item.clone();
            if let (Some(value), Some(earlier)) = (item.as_value_mut(), saved.get(key).and_then(Item::as_value)) {
                *value.decor_mut() = earlier.decor().clone();
            }
            saved[key] = item;
        }
    }
    Some(document.to_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    const SAMPLE: &str = include_str!("../../tests/stored/flow-1.toml");

    #[test]
    fn a_flow_of_version_1_opens_whole() {
        let flow = read(SAMPLE).unwrap();
        assert_eq!(
            (flow.steps.len(), flow.sign_in_length(), flow.secrets()),
            (6, 2, vec!["PAYROLL_PASSWORD".to_owned()])
        );
        let edit = flow.steps[2].filled(&flow.params).target.unwrap();
        assert_eq!(edit.description().to_string(), r#"link "Edit" in row "Ann Lee""#);
        assert_eq!(String::from(flow.steps[4].expect.write.clone().unwrap()), "POST /save 303");
        assert_eq!(read(&write(&flow)), Ok(flow));
    }

    #[test]
    fn a_flaw_is_named_with_its_line() {
        let line_of = |words: &str| 1 + SAMPLE.lines().position(|line| line.contains(words)).unwrap();
        for (right, wrong, flaw) in [
            ("version = 1", "version = 2", Flaw::Version(2)),
            ("submit = true", "sumbit = true", Flaw::UnknownKey("sumbit".into(), Some(Verb::Type))),
            ("\"{{salary}}\"", "\"{{pay}}\"", Flaw::Undeclared("pay".into())),
            ("role = \"button\", ", "", Flaw::EmptyTarget),
        ] {
            assert_eq!(read(&SAMPLE.replace(right, wrong)), Err((line_of(right), flaw)));
        }
        for (right, wrong) in [("submit = true", "submit = \"true"), ("POST /save 303", "saves")] {
            assert!(
                matches!(read(&SAMPLE.replace(right, wrong)), Err((line, Flaw::Syntax(_))) if line == line_of(right))
            );
        }
    }

    #[test]
    fn a_repair_keeps_the_rest_of_the_file() {
        let old = read(SAMPLE).unwrap();
        let mut new = old.clone();
        new.steps[4].target.as_mut().unwrap().name = Some("Apply".into());
        assert_eq!(mend(SAMPLE, &old, &new), Some(SAMPLE.replace("name = \"Save\"", "name = \"Apply\"")));
        assert_eq!(mend(SAMPLE, &new, &old), None);
    }
}
