//! Typing and pressing keys.

use pith_session::Action;
use pith_session::action::Operation;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{About, Effect, Plan, Planned, Tool, about};
use crate::settings::Group;

#[derive(Deserialize, JsonSchema)]
pub struct Type {
    target: String,
    text: String,
    /// Then press Enter
    #[serde(default)]
    submit: bool,
    #[serde(default)]
    slowly: bool,
}

impl Tool for Type {
    const ABOUT: About = about(
        "browser_type",
        Group::Default,
        Effect::Acts,
        "Replace a field's or editor's text, pick an option, or tick (\"true\").",
    );

    fn plan(self) -> Planned {
        Plan::on(self.target, Operation::Enter { value: self.text, slowly: self.slowly, submit: self.submit })
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct PressKey {
    key: String,
    target: Option<String>,
}

impl Tool for PressKey {
    const ABOUT: About =
        about("browser_press_key", Group::Default, Effect::Acts, "Press a key, such as Enter or Control+A.");

    fn plan(self) -> Planned {
        pith_browser::keys::chord(&self.key)?;
        match self.target {
            Some(target) => Plan::on(target, Operation::Press(self.key)),
            None => Plan::act(Action::Press(self.key)),
        }
    }
}
