//! Giving fields their values, whatever kind of widget each is.

use pith_browser::tab::Choice;
use pith_session::action::{FormField, Operation};
use pith_session::{Action, Target};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{About, Effect, Plan, Planned, Tool, about};
use crate::settings::Group;

#[derive(Deserialize, JsonSchema)]
pub struct SelectOption {
    target: String,
    values: Vec<String>,
}

impl Tool for SelectOption {
    const ABOUT: About =
        about("browser_select_option", Group::Default, Effect::Acts, "Pick by text in any drop-down or autocomplete.");

    fn plan(self) -> Planned {
        Plan::on(self.target, Operation::Choose(self.values.into_iter().map(Choice::Text).collect()))
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct FillForm {
    fields: Vec<Field>,
}

#[derive(Deserialize, JsonSchema)]
struct Field {
    target: Option<String>,
    value: String,
    name: Option<String>,
    #[serde(rename = "type")]
    kind: Option<String>,
}

impl Tool for FillForm {
    const ABOUT: About =
        about("browser_fill_form", Group::Default, Effect::Acts, "Fill fields, drop-downs and checkboxes.");

    fn plan(self) -> Planned {
        let fields: Option<Vec<FormField>> = self.fields.into_iter().map(Field::with_target).collect();
        let fields = fields.filter(|fields| !fields.is_empty()).ok_or("give `fields`, each with a `target`")?;
        Plan::act(Action::FillForm(fields))
    }
}

impl Field {
    /// Playwright MCP's `name` describes the field to a person, and serves as the target where none is given.
    fn with_target(self) -> Option<FormField> {
        let target = Target::Text(self.target.or(self.name)?);
        Some(FormField { target, value: self.value, is_choice: self.kind.as_deref() == Some("combobox") })
    }
}
