//! From a tool's schema to flags, and from a command line back to its arguments.

use std::path::Path;

use clap::builder::PossibleValuesParser;
use clap::{Arg, ArgAction, ArgMatches};
use serde_json::{Map, Value};

use crate::cli::catalog::{Parameter, Tool};
use crate::coerce::coerce_value;
use crate::settings::{TextFile, parse_json, read_text};

/// The id of the words that follow no flag.
const WORDS: &str = "words";

/// Keeps an argument apart from a setting of the same name.
fn id(parameter: &Parameter) -> String {
    format!("tool.{}", parameter.name)
}

/// A flag for every argument, and room for those that need none.
pub fn declare(tool: &Tool) -> Vec<Arg> {
    let flag = |parameter: &Parameter| {
        let json = if parameter.is_structured() { " (JSON, a file of it, or - for stdin)" } else { "" };
        let kind = match parameter.item().kind() {
            "number" | "integer" => "N",
            "string" => "TEXT",
            _ => "JSON",
        };
        let mut flag = Arg::new(id(parameter)).long(parameter.flag()).action(ArgAction::Append);
        flag = flag.help(format!("{}{json}", parameter.about()).trim().to_owned()).value_name(kind);
        if parameter.name != parameter.flag() {
            flag = flag.alias(parameter.name.to_owned());
        }
        match parameter.choices() {
            _ if parameter.kind() == "boolean" => {
                flag.num_args(0..=1).require_equals(true).default_missing_value("true").value_name("false")
            }
            choices if choices.is_empty() => flag.allow_hyphen_values(true),
            choices => {
                flag.value_parser(PossibleValuesParser::new(choices.into_iter().map(String::from))).ignore_case(true)
            }
        }
    };
    let words = Arg::new(WORDS).action(ArgAction::Append).allow_negative_numbers(true).hide(true);
    tool.parameters().iter().map(flag).chain([words]).collect()
}

/// The arguments of the call. File names become absolute, as the session may have started in another folder.
pub fn read(tool: &Tool, matches: &ArgMatches, folder: &Path) -> Result<Map<String, Value>, String> {
    let given = |id: &str| matches.get_many::<String>(id).into_iter().flatten().map(String::as_str).collect::<Vec<_>>();
    let (mut words, mut arguments) = (given(WORDS).into_iter(), Map::new());
    let positionals = tool.positionals();
    for parameter in tool.parameters() {
        let mut texts = given(&id(&parameter));
        if texts.is_empty() && positionals.iter().any(|positional| positional.name == parameter.name) {
            texts.extend(words.by_ref().take(if parameter.takes_several() { usize::MAX } else { 1 }));
        }
        let value = match texts.last() {
            // `pith run` takes a script's file where it takes one of steps.
            Some(file) if parameter.name == "steps" && is_script(file) => {
                let code = read_text(&folder.join(file)).map_err(|error| error.to_string())?;
                arguments.insert("code".into(), code.into());
                continue;
            }
            None if parameter.required => {
                return Err(format!("{} is missing: {}", parameter.placeholder(), tool.usage()));
            }
            None => continue,
            Some(_) if parameter.takes_several() => texts.iter().map(|text| scalar(&parameter.item(), text)).collect(),
            Some(text) if parameter.is_structured() => structured(&parameter, text),
            Some(text) => scalar(&parameter, text),
        };
        let explained = |why| format!("{why}. See pith {} --help", tool.command());
        arguments.insert(parameter.name.into(), value.map_err(explained)?);
    }
    if !words.as_slice().is_empty() {
        let next = format!("Quote text that has spaces; pith {} --help lists the flags", tool.command());
        return Err(format!("too many arguments for {}. {next}", tool.usage()));
    }
    anchor(&mut arguments, folder);
    Ok(arguments)
}

fn is_script(file: &str) -> bool {
    Path::new(file)
        .extension()
        .is_some_and(|ending| ["js", "mjs", "cjs"].iter().any(|own| ending.eq_ignore_ascii_case(own)))
}

fn scalar(parameter: &Parameter, text: &str) -> Result<Value, String> {
    coerce_value(parameter.name, text.into(), parameter.schema)
        .map_err(|wrong| format!("{} must be {}, not {text:?}", parameter.placeholder(), wrong.wanted))
}

fn structured(parameter: &Parameter, text: &str) -> Result<Value, String> {
    let parsed = if text == "-" {
        let name = Path::new("stdin");
        TextFile::read_from(name, std::io::stdin()).and_then(|piped| parse_json(name, &piped.text))
    } else if text.trim_start().starts_with(['[', '{']) {
        parse_json(Path::new(&parameter.placeholder()), text)
    } else {
        read_text(Path::new(text)).and_then(|read| parse_json(Path::new(text), &read))
    };
    let mut value = parsed.map_err(|error| error.to_string())?;
    // A file may hold the call's arguments as MCP sends them: {"steps": [...]}.
    match value.as_object().filter(|object| object.contains_key(parameter.name) && parameter.kind() == "array") {
        Some(object) if object.len() > 1 => {
            Err(format!("the JSON may hold only \"{}\"; give the rest as flags", parameter.name))
        }
        Some(_) => Ok(value[parameter.name].take()),
        None => Ok(value),
    }
}

fn anchor(arguments: &mut Map<String, Value>, folder: &Path) {
    for (name, value) in arguments {
        let values = match value {
            Value::Array(items) => &mut items[..],
            value => std::slice::from_mut(value),
        };
        for value in values {
            match (name.as_str(), value) {
                ("filename" | "paths" | "rows", Value::String(path)) if !path.is_empty() => {
                    *path = folder.join(&*path).to_string_lossy().into_owned();
                }
                // Any other word is no file's name, but says which picture is meant.
                ("compare", Value::String(path)) if path.contains('.') => {
                    *path = folder.join(&*path).to_string_lossy().into_owned();
                }
                ("steps", Value::Object(step)) => anchor(step, folder),
                _ => {}
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn parse(required: &[&str], line: &[&str]) -> Result<Value, String> {
        let properties = json!({
            "target": {"type": "string"}, "values": {"type": "array", "items": {"type": "string"}},
            "maxTokens": {"type": "integer"}, "compact": {"type": "boolean"}, "filename": {"type": "string"},
            "steps": {"type": "array", "items": {"type": "object"}},
        });
        let tool = Tool::declared(
            json!({"name": "browser_x", "inputSchema": {"properties": properties, "required": required}}),
        );
        let matches =
            clap::Command::new("x").no_binary_name(true).args(declare(&tool)).try_get_matches_from(line).unwrap();
        read(&tool, &matches, Path::new("/here")).map(Value::from)
    }

    #[test]
    fn words_fill_the_required_arguments_or_else_the_first() {
        let both = ["target", "values"];
        assert_eq!(
            parse(&both, &["e3", "-5", "--compact", "true"]),
            Ok(json!({"target": "e3", "values": ["-5", "true"], "compact": true}))
        );
        assert_eq!(parse(&both, &["--target", "e3", "a"]), Ok(json!({"target": "e3", "values": ["a"]})));
        let line = ["7", "--max-tokens", "9", "--compact=false", "--filename", "a.md"];
        assert_eq!(
            parse(&[], &line),
            Ok(json!({"target": "7", "maxTokens": 9, "compact": false, "filename": Path::new("/here").join("a.md")}))
        );
        assert_eq!(parse(&both, &["e3"]).unwrap_err(), "VALUES is missing: pith x TARGET VALUES...");
        assert!(parse(&[], &["Sign", "in"]).unwrap_err().contains("Quote text"));
        assert_eq!(
            parse(&[], &["--maxTokens", "many"]).unwrap_err(),
            "MAX_TOKENS must be a whole number from 0, not \"many\". See pith x --help"
        );
    }

    #[test]
    fn objects_come_as_json_or_from_a_file() {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, "\u{feff}// mine\r\n{\"steps\": [{\"filename\": \"a\"},]}").unwrap();
        for given in [file.path().to_str().unwrap(), "[{filename: 'a'}]"] {
            assert_eq!(parse(&["steps"], &[given]), Ok(json!({"steps": [{"filename": Path::new("/here").join("a")}]})));
        }
        assert!(parse(&["steps"], &["[\n{"]).unwrap_err().starts_with("STEPS, line 2: not valid JSON"));
    }
}
