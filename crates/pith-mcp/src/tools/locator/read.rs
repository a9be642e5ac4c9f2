//! Reading one element: its text, or what it is and how best to find it again.

use pith_session::Action;
use pith_session::action::ProbeQuestion;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::given::{Given, in_json};
use crate::settings::Group;
use crate::tools::{About, Effect, Planned, Tool, about};

/// The default that the tool publishes.
const USUAL_CHARS: usize = 4000;
/// No string in a browser is much longer than this.
const MOST_CHARS: usize = 1 << 28;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Text {
    locator: Given,
    /// Default 4000
    max_chars: Option<usize>,
    timeout_ms: Option<u64>,
}

impl Tool for Text {
    const ABOUT: About = about(
        "locatorText",
        Group::LocatorActions,
        Effect::Reads,
        "Read the first match: a field's value, a select's chosen label, or an element's text. To read one value, use \
         this, not a snapshot.",
    );
    const EXAMPLE: &str = r#"{"locator":{"kind":"testId","value":"total"}}"#;

    fn plan(self) -> Planned {
        let most = self.max_chars.filter(|&most| most > 0).unwrap_or(USUAL_CHARS).min(MOST_CHARS);
        probe(self.locator, self.timeout_ms, ProbeQuestion::Text(most))
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Inspect {
    locator: Given,
    timeout_ms: Option<u64>,
}

impl Tool for Inspect {
    const ABOUT: About = about(
        "locatorInspect",
        Group::LocatorActions,
        Effect::Reads,
        "Count a locator's matches and describe the first. `suggested` is the most stable locator that is unique. \
         Inspect a locator before saving it in a test.",
    );
    const EXAMPLE: &str = r#"{"locator":{"kind":"label","value":"E-mail"}}"#;

    fn plan(self) -> Planned {
        probe(self.locator, self.timeout_ms, ProbeQuestion::Facts)
    }
}

fn probe(locator: Given, timeout_ms: Option<u64>, question: ProbeQuestion) -> Planned {
    let echo = json!({"locator": locator.echo()});
    in_json(Action::Probe { target: locator.target(timeout_ms), question }, echo)
}
