//! Reading one element: its text, or what it is and how best to find it again.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::answer::answer;
use super::search::{Given, Search};
use crate::session::{Call, Outcome};
use crate::settings::Group;
use crate::tools::{About, Effect, Tool, about};

const USUAL_CHARS: usize = 4000;
/// So much more is fetched than is shown, so that a secret at the cut is still recognised.
const MARGIN: usize = 2000;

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

    async fn run(self, call: &mut Call<'_>) -> Outcome {
        let search = Search::new(call, self.locator, self.timeout_ms)?;
        let most = self.max_chars.filter(|&most| most > 0).unwrap_or(USUAL_CHARS).min(1 << 28);
        answer(call, async move |call| {
            // A character is one or two of JavaScript's units.
            let probe = search.some(call, json!({"text": (most + MARGIN) * 2}), |_| true).await?;
            let whole = call.session.shared.secrets.hide(probe.found.as_str().unwrap_or_default()).into_owned();
            let text: String = whole.chars().take(most).collect();
            let truncated = text.len() < whole.len();
            if truncated {
                call.session.notices.push(format!("the text goes on past {most} characters; raise maxChars"));
            }
            let (count, (url, title)) = (probe.count, probe.place.unzip());
            Ok(json!({"locator": search.echo, "text": text, "truncated": truncated, "count": count, "url": url, "title": title}))
        })
        .await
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

    async fn run(self, call: &mut Call<'_>) -> Outcome {
        // That nothing matches is an answer, and is waited out only on request.
        let waits = self.timeout_ms.is_some();
        let search = Search::new(call, self.locator, self.timeout_ms)?;
        answer(call, async move |call| {
            let mut probe = search.until(call, json!({"facts": true}), |probe| probe.count > 0 || !waits).await?;
            let mut fields = json!({"locator": search.echo, "count": probe.count});
            for (name, value) in probe.found.as_object_mut().map(std::mem::take).unwrap_or_default() {
                fields[&name] = if name == "suggested" { search.suggestion(value) } else { value };
            }
            Ok(fields)
        })
        .await
    }
}
