//! Answering what holds a page up: a dialog, or a file chooser.

use pith_session::Action;
use pith_session::action::Operation;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{About, Effect, Plan, Planned, Tool, about};
use crate::settings::Group;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct HandleDialog {
    accept: bool,
    prompt_text: Option<String>,
}

impl Tool for HandleDialog {
    const ABOUT: About =
        about("browser_handle_dialog", Group::Default, Effect::Acts, "Answer an alert, confirm or prompt.");

    fn plan(self) -> Planned {
        Plan::act(Action::AnswerDialog { accept: self.accept, text: self.prompt_text })
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct FileUpload {
    #[serde(default)]
    paths: Vec<String>,
    target: Option<String>,
}

impl Tool for FileUpload {
    const ABOUT: About =
        about("browser_file_upload", Group::Default, Effect::Acts, "Upload to the open file chooser, or a target.");

    fn plan(self) -> Planned {
        match self.target {
            Some(target) => Plan::on(target, Operation::Upload { paths: self.paths }),
            None => Plan::act(Action::Upload { paths: self.paths }),
        }
    }
}
