//! For a person who watches or debugs: highlights, traces and the settings in force.

use pith_session::{Action, Target};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{About, Effect, Plan, Planned, Tool, about};
use crate::settings::Group;

#[derive(Deserialize, JsonSchema)]
pub struct Highlight {
    target: String,
    /// CSS declarations
    style: Option<String>,
}

impl Tool for Highlight {
    const ABOUT: About = about("browser_highlight", Group::Devtools, Effect::Reads, "Outline an element.");

    fn plan(self) -> Planned {
        Plan::act(Action::Highlight { target: Target::Text(self.target), style: self.style.unwrap_or_default() })
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct HideHighlight {
    target: Option<String>,
}

impl Tool for HideHighlight {
    const ABOUT: About = about("browser_hide_highlight", Group::Devtools, Effect::Reads, "Remove an outline, or all.");

    fn plan(self) -> Planned {
        Plan::act(Action::RemoveHighlight(self.target.map(Target::Text)))
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct StartTracing {}

impl Tool for StartTracing {
    const ABOUT: About = about("browser_start_tracing", Group::Devtools, Effect::Steers, "Start a performance trace.");

    fn plan(self) -> Planned {
        Plan::act(Action::StartTrace)
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct StopTracing {}

impl Tool for StopTracing {
    const ABOUT: About = about("browser_stop_tracing", Group::Devtools, Effect::Steers, "Save the trace.");

    fn plan(self) -> Planned {
        Plan::act(Action::StopTrace)
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct GetConfig {}

impl Tool for GetConfig {
    const ABOUT: About = about("browser_get_config", Group::Config, Effect::Reads, "The settings in force.");

    fn plan(self) -> Planned {
        Ok(Plan::ShowSettings)
    }
}
