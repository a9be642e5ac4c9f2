//! The six tools that act on the one element that a locator matches.

use pith_browser::tab::{self, Choice};
use pith_session::Action;
use pith_session::action::Operation;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::given::{Given, in_json};
use crate::settings::Group;
use crate::tools::{About, Effect, Planned, Tool, about};

const fn action(name: &'static str, description: &'static str) -> About {
    about(name, Group::LocatorActions, Effect::Changes, description)
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Click {
    locator: Given,
    /// Even if covered or disabled
    #[serde(default)]
    force: bool,
    timeout_ms: Option<u64>,
}

impl Tool for Click {
    const ABOUT: About = action(
        "locatorClick",
        "Click, and wait for the page's answer. A single popup becomes the current page. Every action fails if several \
         elements match, and lists a unique locator for each: use one of those, or exact or hasText. Never settle an \
         ambiguity with nth.",
    );
    const EXAMPLE: &str = r#"{"locator":{"kind":"role","role":"button","name":"Save"}}"#;

    fn plan(self) -> Planned {
        let click = tab::Click { force: self.force, ..Default::default() };
        operate("click", Operation::Click(click), self.locator, self.timeout_ms)
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Fill {
    locator: Given,
    value: String,
    timeout_ms: Option<u64>,
}

impl Tool for Fill {
    const ABOUT: About = action("locatorFill", "Replace a field's value.");
    const EXAMPLE: &str = r#"{"locator":{"kind":"label","value":"City"},"value":"Lima"}"#;

    fn plan(self) -> Planned {
        let operation = Operation::Enter { value: self.value, slowly: false, submit: false };
        operate("fill", operation, self.locator, self.timeout_ms)
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Type {
    locator: Given,
    text: String,
    /// Between keys
    delay_ms: Option<u32>,
    timeout_ms: Option<u64>,
}

impl Tool for Type {
    const ABOUT: About = action("locatorType", "Type key by key after what a field holds, for masks and autosuggest.");
    const EXAMPLE: &str = r#"{"locator":{"kind":"label","value":"City"},"text":"Lim"}"#;

    fn plan(self) -> Planned {
        let operation = Operation::TypeKeys { text: self.text, delay_ms: self.delay_ms.unwrap_or(0) };
        operate("type", operation, self.locator, self.timeout_ms)
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct SelectOption {
    locator: Given,
    value: Option<String>,
    label: Option<String>,
    /// From 0
    index: Option<usize>,
    timeout_ms: Option<u64>,
}

impl Tool for SelectOption {
    const ABOUT: About =
        action("locatorSelectOption", "Choose in a drop-down by exactly one of value, label and index.");
    const EXAMPLE: &str = r#"{"locator":{"kind":"label","value":"Size"},"label":"Large"}"#;

    fn plan(self) -> Planned {
        // The empty text is an option's value only when nothing else is given.
        let choice = match (self.value.as_deref(), self.label, self.index) {
            (Some(value), None, None) => Choice::Value(value.into()),
            (None | Some(""), Some(label), None) => Choice::Label(label),
            (None | Some(""), None, Some(index)) => Choice::Index(index),
            _ => return Err("give exactly one of `value`, `label` and `index`".into()),
        };
        operate("selectOption", Operation::Choose(vec![choice]), self.locator, self.timeout_ms)
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Press {
    locator: Given,
    key: String,
    timeout_ms: Option<u64>,
}

impl Tool for Press {
    const ABOUT: About = action(
        "locatorPress",
        "Press a key, such as Enter or ControlOrMeta+A, on an element. Enter or Escape also answers an open alert or confirm.",
    );
    const EXAMPLE: &str = r#"{"locator":{"kind":"placeholder","value":"Search"},"key":"Enter"}"#;

    fn plan(self) -> Planned {
        pith_browser::keys::chord(&self.key)?;
        operate("press", Operation::Press(self.key), self.locator, self.timeout_ms)
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Check {
    locator: Given,
    /// Default true
    checked: Option<bool>,
    timeout_ms: Option<u64>,
}

impl Tool for Check {
    const ABOUT: About = action("locatorCheck", "Tick or untick a checkbox, radio button or switch.");
    const EXAMPLE: &str = r#"{"locator":{"kind":"label","value":"Gift wrap"},"checked":true}"#;

    fn plan(self) -> Planned {
        let ticked = self.checked.unwrap_or(true);
        operate(if ticked { "check" } else { "uncheck" }, Operation::Tick(ticked), self.locator, self.timeout_ms)
    }
}

/// `name` is what the result calls the operation.
fn operate(name: &str, operation: Operation, locator: Given, timeout_ms: Option<u64>) -> Planned {
    let echo = json!({"action": name, "locator": locator.echo()});
    in_json(Action::On { target: locator.target(timeout_ms), operation }, echo)
}
