//! Going to an address, back and forward.

use pith_session::action::Direction;
use pith_session::{Action, address};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{About, Effect, Plan, Planned, Tool, about};
use crate::settings::Group;

#[derive(Deserialize, JsonSchema)]
pub struct Navigate {
    url: String,
    /// Don't block trackers
    #[serde(default)]
    trackers: bool,
}

impl Tool for Navigate {
    const ABOUT: About =
        about("browser_navigate", Group::Minimal, Effect::Steers, "Open a URL (or \"reload\") and view the page.");

    fn plan(self) -> Planned {
        if self.url.trim().eq_ignore_ascii_case("reload") {
            return Plan::act(Action::Reload);
        }
        // Whether files may be opened is for the session to say.
        address(&self.url, true)?;
        Plan::act(Action::Navigate { url: self.url, trackers: self.trackers })
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct Back {}

impl Tool for Back {
    const ABOUT: About = about("browser_navigate_back", Group::Default, Effect::Steers, "Go back.");

    fn plan(self) -> Planned {
        Plan::act(Action::History(Direction::Back))
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct Forward {}

impl Tool for Forward {
    const ABOUT: About = about("browser_navigate_forward", Group::Default, Effect::Steers, "Go forward.");

    fn plan(self) -> Planned {
        Plan::act(Action::History(Direction::Forward))
    }
}
