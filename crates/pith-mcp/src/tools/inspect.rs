//! What is wrong with the page, or why one element looks as it does.

use std::ops::RangeInclusive;

use pith_session::{Action, Target};
use pith_view::safe;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{About, Effect, Plan, Planned, Refusal, Tool, about};
use crate::settings::Group;

/// A site has a few breakpoints, and each width lays the whole page out again.
const MOST_WIDTHS: usize = 8;
/// In CSS pixels: from a watch to a wall of screens.
const WIDTHS: RangeInclusive<f64> = 100.0..=10_000.0;

#[derive(Deserialize, JsonSchema)]
pub struct Inspect {
    target: Option<String>,
    #[serde(default)]
    widths: Vec<f64>,
}

impl Tool for Inspect {
    const ABOUT: About = about(
        "browser_inspect",
        Group::Default,
        Effect::Reads,
        "List the page's layout, contrast, script and request problems with source lines; call again to see what is \
         fixed. With target: its box, why hidden, CSS rules.",
    );
    const EXAMPLE: &str = r#"{"widths":[375,1280]}"#;

    fn plan(self) -> Planned {
        Plan::act(Action::Inspect { target: self.target.map(Target::Text), widths: checked_widths(&self.widths)? })
    }
}

/// The widths in whole pixels, each once.
pub fn checked_widths(given: &[f64]) -> Result<Vec<u32>, Refusal> {
    if given.len() > MOST_WIDTHS || !given.iter().all(|width| WIDTHS.contains(width)) {
        return Err(
            safe!("give at most {} widths, each {} to {} pixels", MOST_WIDTHS, *WIDTHS.start(), *WIDTHS.end()).into()
        );
    }
    let mut widths = Vec::new();
    for width in given.iter().map(|width| width.round() as u32) {
        if !widths.contains(&width) {
            widths.push(width);
        }
    }
    Ok(widths)
}
