//! The tool list, which a model pays for on every turn.

use pith_view::tokens;
use serde_json::{Value, json};

use crate::client::Client;
use crate::site::Site;
use crate::terminal::Terminal;

fn listed(flags: &[&str]) -> Vec<Value> {
    let mut list = Client::new(&Terminal::new(), &Site::new(&[]), flags).request("tools/list", json!({}));
    serde_json::from_value(list["tools"].take()).unwrap()
}

fn names(tools: &[Value]) -> Vec<&str> {
    tools.iter().map(|tool| tool["name"].as_str().unwrap()).collect()
}

/// Of the parts that clients give to a model.
fn cost(tools: &[Value]) -> usize {
    let shown = |tool: &Value| json!({"name": tool["name"], "description": tool["description"], "input_schema": tool["inputSchema"]});
    tokens::count(&tools.iter().map(shown).collect::<Value>().to_string())
}

#[test]
fn the_lists_stay_small() {
    let (usual, minimal) = (listed(&[]), listed(&["--tools", "minimal"]));
    assert!(cost(&usual) <= 2400, "{}", cost(&usual));
    assert!(cost(&minimal) <= 800, "{}", cost(&minimal));
    let mut client = Client::new(&Terminal::new(), &Site::new(&[]), &["--tools", "run"]);
    let greeting = client.request("initialize", json!({"protocolVersion": "2025-06-18", "capabilities": {}}));
    let alone = cost(&listed(&["--tools", "run"])) + tokens::count(greeting["instructions"].as_str().unwrap());
    assert!(alone <= 350, "{alone}");
    assert_eq!(
        names(&minimal),
        ["browser_navigate", "browser_run", "browser_snapshot", "browser_find", "browser_read"]
    );
}

#[test]
fn a_capability_is_listed_only_when_asked_for() {
    let usual = listed(&[]);
    for (capability, tool) in [
        ("vision", "browser_mouse_click_xy"),
        ("pdf", "browser_pdf_save"),
        ("storage", "browser_cookie_list"),
        ("network", "browser_route"),
        ("testing", "browser_verify_value"),
        ("devtools", "browser_highlight"),
        ("config", "browser_get_config"),
    ] {
        assert!(!names(&usual).contains(&tool) && names(&listed(&["--caps", capability])).contains(&tool), "{tool}");
    }
}

/// Model providers refuse references, unions and much else of JSON Schema.
#[test]
fn schemas_are_plain() {
    fn check(schema: &Value, place: &str) {
        let plain = ["type", "description", "properties", "required", "items", "enum", "additionalProperties"];
        assert!(schema.as_object().unwrap().keys().all(|key| plain.contains(&&**key)), "{place}: {schema}");
        assert!(
            schema["type"].is_string() && (schema["type"] == "array") == schema["items"].is_object(),
            "{place}: {schema}"
        );
        for name in schema["required"].as_array().into_iter().flatten() {
            assert!(schema["properties"].get(name.as_str().unwrap()).is_some(), "{place} requires {name}");
        }
        schema.get("items").inspect(|items| check(items, place));
        for (name, property) in schema["properties"].as_object().into_iter().flatten() {
            check(property, &format!("{place}.{name}"));
        }
    }
    for tool in listed(&["--tools", "browser,locator", "--caps", "vision,pdf,storage,network,testing,devtools,config"])
    {
        assert!(tool["annotations"].is_object() && tool["description"] != "", "{tool}");
        check(&tool["inputSchema"], tool["name"].as_str().unwrap());
    }
}

#[test]
fn waiting_is_marked_as_read_only() {
    let wait = listed(&[]).into_iter().find(|tool| tool["name"] == "browser_wait_for").unwrap();
    assert_eq!(wait["annotations"], json!({"readOnlyHint": true}));
    assert!(wait["inputSchema"]["properties"]["return_snapshot"].is_object());
}
