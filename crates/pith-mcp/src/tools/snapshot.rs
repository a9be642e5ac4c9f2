//! Looking at the page, a part of it or a fold.

use pith_session::{Action, Target};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{About, Effect, Plan, Planned, Tool, about};
use crate::render::{Form, Style};
use crate::settings::Group;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Snapshot {
    target: Option<String>,
    depth: Option<usize>,
    /// false: whole tree, unfolded
    compact: Option<bool>,
    #[allow(dead_code, reason = "listed here, and read with the arguments of every tool")]
    max_tokens: Option<usize>,
    #[allow(dead_code, reason = "listed here, and read with the arguments of every tool")]
    max_chars: Option<usize>,
    #[serde(default)]
    boxes: bool,
    filename: Option<String>,
}

impl Tool for Snapshot {
    const ABOUT: About =
        about("browser_snapshot", Group::Minimal, Effect::Reads, "View the page, an element or a fold.");

    fn plan(self) -> Planned {
        let form = Form::View { depth: self.depth, whole: self.compact == Some(false) };
        Plan::styled(
            Action::Look { target: self.target.map(Target::Text), boxes: self.boxes },
            Style::new(form, self.filename),
        )
    }
}
