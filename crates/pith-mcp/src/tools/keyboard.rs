//! Typing and pressing keys.

use pith_browser::tab::TextPart;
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
    /// Only these words
    replace: Option<String>,
    /// Select text, or add it at the caret
    mode: Option<Mode>,
    /// Then press Enter
    #[serde(default)]
    submit: bool,
    #[serde(default)]
    slowly: bool,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Mode {
    Select,
    Insert,
}

impl Tool for Type {
    const ABOUT: About = about(
        "browser_type",
        Group::Default,
        Effect::Acts,
        "Replace a field's or editor's text, pick an option, or tick (\"true\").",
    );

    fn plan(self) -> Planned {
        let Self { target, text, replace, mode, submit, slowly } = self;
        let part = match (replace, mode) {
            (None, None) => return Plan::on(target, Operation::Enter { value: text, slowly, submit }),
            (Some(words), None) => TextPart::Replace { words, text },
            (Some(_), Some(_)) => return Err("give `replace` or `mode`, not both".into()),
            (None, Some(_)) if text.is_empty() => return Err("`text` is empty; give the words to select or add".into()),
            (None, Some(Mode::Select)) if submit => {
                return Err("Enter would replace the selection; leave `submit` out".into());
            }
            (None, Some(Mode::Select)) => TextPart::Select(text),
            (None, Some(Mode::Insert)) => TextPart::Insert(text),
        };
        Plan::on(target, Operation::EditPart { part, submit })
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct PressKey {
    key: String,
    target: Option<String>,
}

impl Tool for PressKey {
    const ABOUT: About =
        about("browser_press_key", Group::Default, Effect::Acts, "Press a key, such as Enter or ControlOrMeta+A.");

    fn plan(self) -> Planned {
        pith_browser::keys::chord(&self.key)?;
        match self.target {
            Some(target) => Plan::on(target, Operation::Press(self.key)),
            None => Plan::act(Action::Press(self.key)),
        }
    }
}
