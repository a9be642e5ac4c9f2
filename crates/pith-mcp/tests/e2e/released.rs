//! What docs/stability.md promises: nothing that `released.json` lists may go.
//!
//! That file holds what the released versions offer. Add to it at each release, and never take from it.

use std::collections::BTreeMap;

use regex::Regex;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use crate::client::Client;
use crate::terminal::{Terminal, ran};

#[derive(Deserialize)]
struct Released {
    /// The names of the listed tools, by the flags that list them.
    tool_lists: BTreeMap<String, Vec<String>>,
    /// Each tool's schema, without descriptions.
    tools: Map<String, Value>,
    /// By the word that follows `pith`, which is empty for the server.
    commands: BTreeMap<String, Command>,
    variables: Vec<String>,
    config_keys: Vec<String>,
}

#[derive(Deserialize)]
struct Command {
    /// The arguments that it takes without a flag, in order.
    #[serde(default)]
    words: Vec<String>,
    flags: Vec<String>,
}

fn released() -> Released {
    serde_json::from_str(include_str!("released.json")).unwrap()
}

fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

/// What the schema `was` takes and the schema `now` does not.
fn narrowings(place: &str, was: &Value, now: &Value) -> Vec<String> {
    if was["type"] != now["type"] {
        return vec![format!("{place} is gone, or is no longer of type {}", was["type"])];
    }
    let mut lost = Vec::new();
    for name in items(&now["required"]) {
        if !items(&was["required"]).contains(name) {
            lost.push(format!("{place} now requires {name}"));
        }
    }
    if now["enum"].is_array() {
        let keeps_every_word = items(&was["enum"]).iter().all(|word| items(&now["enum"]).contains(word));
        if was["enum"].is_null() || !keeps_every_word {
            lost.push(format!("{place} now takes only {}", now["enum"]));
        }
    }
    for (name, member) in was["properties"].as_object().into_iter().flatten() {
        lost.extend(narrowings(&format!("{place}.{name}"), member, &now["properties"][name]));
    }
    if was["items"].is_object() {
        lost.extend(narrowings(&format!("{place}[]"), &was["items"], &now["items"]));
    }
    lost
}

#[test]
fn every_tool_is_listed_and_takes_its_arguments() {
    let (released, terminal) = (released(), Terminal::new());
    for (flags, names) in &released.tool_lists {
        let arguments: Vec<_> = flags.split_whitespace().collect();
        let list = Client::start(&mut terminal.command(&arguments)).request("tools/list", json!({}));
        for name in names {
            let tool = items(&list["tools"]).iter().find(|tool| tool["name"] == *name);
            let tool = tool.unwrap_or_else(|| panic!("pith {flags} no longer lists {name}"));
            assert_eq!(narrowings(name, &released.tools[name], &tool["inputSchema"]), [""; 0]);
        }
    }
}

#[test]
fn each_way_of_narrowing_a_schema_is_noticed() {
    let was = &released().tools["browser_click"];
    let changes = [
        ("/properties/target", Value::Null),
        ("/properties/doubleClick/type", json!("string")),
        ("/properties/button/enum", json!(["left"])),
        ("/properties/modifiers/items/type", json!("integer")),
        ("/required", json!(["target", "button"])),
    ];
    for (pointer, value) in changes {
        let mut now = was.clone();
        *now.pointer_mut(pointer).unwrap() = value;
        assert_eq!(narrowings("click", was, &now).len(), 1, "{pointer}");
    }
}

#[test]
fn every_command_takes_its_words_and_flags() {
    let terminal = Terminal::new();
    // A flag's own line in the help, as opposed to a mention in another's description.
    let declared = Regex::new(r"(?m)^ {2,6}(?:-\w, )?(--[\w-]+)").unwrap();
    let placeholder = Regex::new("[A-Z][A-Z_]*").unwrap();
    for (name, command) in released().commands {
        let help = terminal.ok(&name.split_whitespace().chain(["--help"]).collect::<Vec<_>>());
        let usage = help.lines().find_map(|line| line.strip_prefix("Usage: ")).unwrap();
        let words = placeholder.find_iter(usage).map(|word| word.as_str().to_owned());
        let words: Vec<_> = words.filter(|word| word != "OPTIONS").collect();
        assert!(words.starts_with(&command.words), "{usage} once took {:?}", command.words);
        let flags: Vec<_> = declared.captures_iter(&help).map(|found| found[1].to_owned()).collect();
        for flag in &command.flags {
            assert!(flags.contains(flag), "pith {name} no longer takes {flag}");
        }
    }
}

#[test]
fn every_variable_is_known() {
    let terminal = Terminal::new();
    let mut command = terminal.command(&[]);
    // Unknown names are reported before any value is read. The missing config file then stops the start.
    for name in released().variables.iter().map(String::as_str).chain(["PLAYWRIGHT_MCP_NEVER_RELEASED"]) {
        command.env(name, "missing");
    }
    let errors = ran(&mut command).err;
    let unknown: Vec<_> = errors.lines().filter(|line| line.contains("is not a setting")).collect();
    assert!(unknown.len() == 1 && unknown[0].contains("NEVER_RELEASED"), "{errors}");

    // Two variables are not settings.
    assert!(ran(terminal.command(&["--help"]).env("PLAYWRIGHT_MCP_PROXY", "1")).out.contains("pith --proxy [OPTIONS]"));
    assert!(ran(terminal.command(&["close"]).env("PITH_SESSION", "no spaces")).err.contains("PITH_SESSION"));
}

#[test]
fn every_config_key_is_known() {
    let terminal = Terminal::new();
    // The first unknown key stops the start, so the one that is named must be the last.
    let keys = released().config_keys.into_iter().chain(["neverReleased".to_owned()]);
    terminal.write("config.json", Value::from_iter(keys.map(|key| (key, true))).to_string());
    let errors = terminal.run(&["--config", "config.json"]).err;
    assert!(errors.contains("has no setting neverReleased"), "{errors}");
}
