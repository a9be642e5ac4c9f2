//! Locators and assertions for writing tests. An assertion waits for a while, as Playwright's do.

use pith_browser::tab::Expected;
use pith_session::action::Assertion;
use pith_session::{Action, Target};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{About, Effect, Plan, Planned, Tool, about};
use crate::settings::Group;

const fn testing(name: &'static str, description: &'static str) -> About {
    about(name, Group::Testing, Effect::Reads, description)
}

#[derive(Deserialize, JsonSchema)]
pub struct GenerateLocator {
    target: String,
}

impl Tool for GenerateLocator {
    const ABOUT: About =
        testing("browser_generate_locator", "The most stable Playwright locator that matches only this element.");

    fn plan(self) -> Planned {
        Plan::act(Action::SuggestLocator(Target::Text(self.target)))
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ElementVisible {
    role: String,
    accessible_name: String,
}

impl Tool for ElementVisible {
    const ABOUT: About =
        testing("browser_verify_element_visible", "Assert that an element with this role and name is visible.");

    fn plan(self) -> Planned {
        if self.role.trim().is_empty() {
            return Err("give a `role`, such as button".into());
        }
        Plan::act(Action::Assert(Assertion::ElementVisible { role: self.role, name: self.accessible_name }))
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct TextVisible {
    text: String,
}

impl Tool for TextVisible {
    const ABOUT: About = testing("browser_verify_text_visible", "Assert that a text is visible.");

    fn plan(self) -> Planned {
        Plan::act(Action::Assert(Assertion::TextVisible(self.text)))
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct ListVisible {
    target: String,
    items: Vec<String>,
}

impl Tool for ListVisible {
    const ABOUT: About = testing("browser_verify_list_visible", "Assert that a list shows each of these items.");

    fn plan(self) -> Planned {
        if self.items.is_empty() {
            return Err("`items` is empty".into());
        }
        Plan::act(Action::Assert(Assertion::ListShows { target: Target::Text(self.target), items: self.items }))
    }
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Kind {
    Textbox,
    Checkbox,
    Radio,
    Combobox,
    Slider,
}

#[derive(Deserialize, JsonSchema)]
pub struct HasValue {
    #[serde(rename = "type")]
    kind: Kind,
    target: String,
    /// "true" or "false" for a checkbox or radio
    value: String,
}

impl Tool for HasValue {
    const ABOUT: About = testing("browser_verify_value", "Assert a field's value, or whether it is ticked.");

    fn plan(self) -> Planned {
        let expected = match self.kind {
            Kind::Textbox | Kind::Combobox | Kind::Slider => Expected::Text(self.value),
            Kind::Checkbox | Kind::Radio => match self.value.trim().to_lowercase().parse() {
                Ok(ticked) => Expected::Ticked(ticked),
                Err(_) => return Err(r#"for a checkbox or radio, `value` is "true" or "false""#.into()),
            },
        };
        Plan::act(Action::Assert(Assertion::Holds { target: Target::Text(self.target), expected }))
    }
}
