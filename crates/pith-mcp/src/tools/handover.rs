//! Letting a person step in.

use pith_session::Action;
use pith_view::safe;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{About, Effect, Plan, Planned, Tool, about};
use crate::settings::Group;

/// In characters. The reason is a heading above the page, and a few sentences fill that.
const LONGEST_REASON: usize = 500;

#[derive(Deserialize, JsonSchema)]
pub struct Handover {
    reason: String,
}

impl Tool for Handover {
    const ABOUT: About = about(
        "browser_handover",
        Group::Default,
        Effect::Steers,
        "Let the user work the tab, for a sign-in, code or CAPTCHA. Gives a link for them.",
    );
    const EXAMPLE: &str = r#"{"reason": "Enter the code from your phone"}"#;

    fn plan(self) -> Planned {
        match self.reason.trim() {
            "" => Err("`reason` is empty; say what the person should do".into()),
            reason if reason.chars().count() > LONGEST_REASON => {
                Err(safe!("`reason` is over {} characters; a sentence or two will do", LONGEST_REASON).into())
            }
            reason => Plan::act(Action::Handover { reason: reason.to_owned() }),
        }
    }
}
