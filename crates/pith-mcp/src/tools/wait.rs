//! Waiting for text to come or go, for time to pass, or for the page to stop changing.

use pith_session::Action;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{About, Effect, Plan, Planned, Tool, about};
use crate::settings::Group;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct WaitFor {
    text: Option<String>,
    text_gone: Option<String>,
    /// Seconds
    time: Option<f64>,
}

impl Tool for WaitFor {
    const ABOUT: About = about(
        "browser_wait_for",
        Group::Default,
        Effect::Waits,
        "Wait for text, time, or with neither until the page stops changing. Rarely needed.",
    );

    fn plan(self) -> Planned {
        match self.time {
            Some(time) if time < 0.0 => Err("`time` cannot be negative".into()),
            seconds => Plan::act(Action::Wait { text: self.text, text_gone: self.text_gone, seconds }),
        }
    }
}
