//! Running a script in the page.

use pith_session::{Action, Target};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{About, Effect, Plan, Planned, Tool, about};
use crate::render::{Form, Style};
use crate::settings::Group;

#[derive(Deserialize, JsonSchema)]
pub struct Evaluate {
    /// () => … or (element) => …
    function: String,
    target: Option<String>,
    filename: Option<String>,
}

impl Tool for Evaluate {
    const ABOUT: About = about("browser_evaluate", Group::Default, Effect::Acts, "Run JavaScript in the page.");

    fn plan(self) -> Planned {
        let action = Action::Evaluate { source: self.function, target: self.target.map(Target::Text) };
        Plan::styled(action, Style::new(Form::Plain, self.filename))
    }
}
