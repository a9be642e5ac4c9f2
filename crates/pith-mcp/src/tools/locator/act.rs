//! The six tools that act on the one element that a locator matches.

use std::time::{Duration, Instant};

use pith_browser::Error;
use pith_browser::tab::{self, Choice};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::answer::{answer, has_dialog, reply};
use super::search::{Given, Search};
use crate::session::{Call, Outcome, Target};
use crate::settings::Group;
use crate::tools::form::{Entry, enter};
use crate::tools::{About, Effect, Tool, about};

const fn action(name: &'static str, description: &'static str) -> About {
    about(name, Group::LocatorActions, Effect::Changes, description)
}

enum Action {
    Click { force: bool },
    Fill(String),
    Type(String, Duration),
    Select(Choice),
    Press(String),
    Check(bool),
}

impl Action {
    fn name(&self) -> &'static str {
        match self {
            Self::Click { .. } => "click",
            Self::Fill(_) => "fill",
            Self::Type(..) => "type",
            Self::Select(_) => "selectOption",
            Self::Press(_) => "press",
            Self::Check(true) => "check",
            Self::Check(false) => "uncheck",
        }
    }

    async fn on(&self, call: &mut Call<'_>, target: &Target) -> Outcome {
        let key = target.key;
        match self {
            &Self::Click { force } => {
                call.act_on(target, async |tab| tab.click(key, &tab::Click { force, ..Default::default() }).await).await
            }
            Self::Fill(value) => enter(call, target, value, Entry { slowly: false, picks: false }).await.map(drop),
            Self::Type(text, pause) => call.act_on(target, async |tab| tab.type_into(key, text, *pause).await).await,
            Self::Select(choice) => {
                call.act_on(target, async |tab| tab.choose(key, std::slice::from_ref(choice)).await).await.map(drop)
            }
            Self::Press(chord) => call.act_on(target, async |tab| tab.press_on(key, chord).await).await,
            Self::Check(wanted) => call.act_on(target, async |tab| tab.check(key, *wanted).await).await,
        }
    }

    async fn run(self, call: &mut Call<'_>, locator: Given, timeout_ms: Option<u64>) -> Outcome {
        let search = Search::new(call, locator, timeout_ms)?;
        let fields = json!({"action": self.name(), "locator": search.echo});
        answer(call, async move |call| {
            let force = matches!(self, Self::Click { force: true });
            let target = search.only(call, force).await?;
            if let Err(failure) = self.on(call, &target).await {
                // The page may draw it anew between the look and the action.
                if failure.to_string() != call.explain(&target, Error::Gone).await.to_string() {
                    return Err(failure);
                }
                let target = search.only(call, force).await?;
                self.on(call, &target).await?;
            }
            Ok(fields)
        })
        .await
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Click {
    locator: Given,
    /// Even if covered or disabled
    #[serde(default)]
    force: bool,
    timeout_ms: Option<u64>,
}

impl Tool for Click {
    const ABOUT: About = action(
        "locatorClick",
        "Click, and wait for the page's answer. A single popup becomes the current page. Every action fails if several \
         elements match, and lists a unique locator for each: use one of those, or exact or hasText. Never settle an \
         ambiguity with nth.",
    );
    const EXAMPLE: &str = r#"{"locator":{"kind":"role","role":"button","name":"Save"}}"#;

    async fn run(self, call: &mut Call<'_>) -> Outcome {
        Action::Click { force: self.force }.run(call, self.locator, self.timeout_ms).await
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Fill {
    locator: Given,
    value: String,
    timeout_ms: Option<u64>,
}

impl Tool for Fill {
    const ABOUT: About = action("locatorFill", "Replace a field's value.");
    const EXAMPLE: &str = r#"{"locator":{"kind":"label","value":"City"},"value":"Lima"}"#;

    async fn run(self, call: &mut Call<'_>) -> Outcome {
        Action::Fill(self.value).run(call, self.locator, self.timeout_ms).await
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Type {
    locator: Given,
    text: String,
    /// Between keys
    delay_ms: Option<u32>,
    timeout_ms: Option<u64>,
}

impl Tool for Type {
    const ABOUT: About = action("locatorType", "Type key by key after what a field holds, for masks and autosuggest.");
    const EXAMPLE: &str = r#"{"locator":{"kind":"label","value":"City"},"text":"Lim"}"#;

    async fn run(self, call: &mut Call<'_>) -> Outcome {
        let (text, pause) = (call.reveal(&self.text), Duration::from_millis(self.delay_ms.unwrap_or(0).into()));
        let keys = u32::try_from(text.chars().count()).unwrap_or(u32::MAX);
        if (pause + Duration::from_millis(2)).saturating_mul(keys)
            > call.last_moment().saturating_duration_since(Instant::now())
        {
            return Err("typing this would take longer than a call may; lower delayMs, or use locatorFill".into());
        }
        Action::Type(text, pause).run(call, self.locator, self.timeout_ms).await
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct SelectOption {
    locator: Given,
    value: Option<String>,
    label: Option<String>,
    /// From 0
    index: Option<usize>,
    timeout_ms: Option<u64>,
}

impl SelectOption {
    fn choice(&self) -> Outcome<Choice> {
        // The empty text is an option's value only when nothing else is given.
        match (self.value.as_deref(), &self.label, self.index) {
            (Some(value), None, None) => Ok(Choice::Value(value.into())),
            (None | Some(""), Some(label), None) => Ok(Choice::Label(label.clone())),
            (None | Some(""), None, Some(index)) => Ok(Choice::Index(index)),
            _ => Err("give exactly one of `value`, `label` and `index`".into()),
        }
    }
}

impl Tool for SelectOption {
    const ABOUT: About =
        action("locatorSelectOption", "Choose in a drop-down by exactly one of value, label and index.");
    const EXAMPLE: &str = r#"{"locator":{"kind":"label","value":"Size"},"label":"Large"}"#;

    fn check(&self) -> Outcome {
        self.choice().map(drop)
    }

    async fn run(self, call: &mut Call<'_>) -> Outcome {
        Action::Select(self.choice()?).run(call, self.locator, self.timeout_ms).await
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Press {
    locator: Given,
    key: String,
    timeout_ms: Option<u64>,
}

impl Tool for Press {
    const ABOUT: About = action(
        "locatorPress",
        "Press a key, such as Enter or Control+A, on an element. Enter or Escape also answers an open alert or confirm.",
    );
    const EXAMPLE: &str = r#"{"locator":{"kind":"placeholder","value":"Search"},"key":"Enter"}"#;

    fn check(&self) -> Outcome {
        Ok(pith_browser::keys::chord(&self.key).map(drop)?)
    }

    async fn run(self, call: &mut Call<'_>) -> Outcome {
        let accepts = self.key.eq_ignore_ascii_case("Enter");
        if !has_dialog(call) || !(accepts || self.key.eq_ignore_ascii_case("Escape")) {
            return Action::Press(self.key).run(call, self.locator, self.timeout_ms).await;
        }
        let fields = json!({"action": "press", "locator": Search::new(call, self.locator, None)?.echo});
        let tab = call.tab().await?;
        tab.answer_dialog(accepts, None).await?;
        call.settle(&tab).await?;
        call.session.notices.push(format!("the key {} the dialog", if accepts { "accepted" } else { "dismissed" }));
        reply(call, Ok(fields)).await
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Check {
    locator: Given,
    /// Default true
    checked: Option<bool>,
    timeout_ms: Option<u64>,
}

impl Tool for Check {
    const ABOUT: About = action("locatorCheck", "Tick or untick a checkbox, radio button or switch.");
    const EXAMPLE: &str = r#"{"locator":{"kind":"label","value":"Gift wrap"},"checked":true}"#;

    async fn run(self, call: &mut Call<'_>) -> Outcome {
        Action::Check(self.checked.unwrap_or(true)).run(call, self.locator, self.timeout_ms).await
    }
}
