//! The course of a locator tool's call: its dialog, its JSON result with `url`, `title` and `note`, and its failure.

use std::sync::LazyLock;

use pith_browser::Error;
use pith_view::text::{clip, quote};
use regex::{Captures, Regex};
use serde_json::{Value, json};

use super::fit::fit;
use crate::session::{Call, Failure, Outcome, Show};
use crate::settings::Group;

const ANSWER_BY_KEY: &str = "locatorPress with the key Enter accepts it; Escape, or any other call, dismisses it";

/// Runs a tool's work and makes the reply of its fields.
pub async fn answer(call: &mut Call<'_>, work: impl AsyncFnOnce(&mut Call<'_>) -> Outcome<Value>) -> Outcome {
    let outcome = match dismiss_dialog(call).await {
        Ok(()) => work(call).await,
        Err(failure) => Err(failure),
    };
    reply(call, outcome).await
}

/// Makes the reply of a tool's fields, or of its failure.
pub async fn reply(call: &mut Call<'_>, outcome: Outcome<Value>) -> Outcome {
    let mut notes = call.take_notes().await;
    call.reply.show = Show::Nothing;
    call.reply.code.clear();
    let alone = is_alone(call);
    let worded = |text: String| if alone { for_locator_tools(&text) } else { text };
    let mut fields = match outcome {
        Ok(fields) => fields,
        Err(failure) => {
            let cause = if matches!(failure, Failure::Browser(Error::Dialog)) {
                "not done: a dialog is open".into()
            } else {
                failure.to_string()
            };
            notes.insert(0, cause);
            return Err(worded(notes.join("\n! ")).into());
        }
    };
    if fields["url"].is_null() {
        let (url, title) = place(call).await;
        (fields["url"], fields["title"]) = (url.into(), title.into());
    }
    if !notes.is_empty() {
        fields["note"] = pith_view::unmarked(&worded(notes.join(". "))).into();
    }
    tidy(&mut fields, &call.session.shared.secrets);
    call.reply.verbatim = Some(fit(fields, call.settings().replies.max_size));
    Ok(())
}

/// Whether the client has none of the `browser_*` tools.
fn is_alone(call: &Call<'_>) -> bool {
    !call.settings().tools.has(Group::Minimal)
}

/// Whether a script dialog holds the current tab.
pub fn has_dialog(call: &Call<'_>) -> bool {
    call.session
        .tabs
        .get(call.session.current)
        .is_some_and(|open| open.tab.state().read(|state| state.dialog.is_some()))
}

/// These tools have none for dialogs, so one that was reported and then passed over is dismissed, as Playwright would.
async fn dismiss_dialog(call: &mut Call<'_>) -> Outcome {
    if is_alone(call) && has_dialog(call) {
        let tab = call.tab().await?;
        let message = tab.state().read(|state| state.dialog.clone()).map(|dialog| dialog.message).unwrap_or_default();
        tab.answer_dialog(false, None).await?;
        call.settle(&tab).await?;
        let message = quote(&clip(&call.session.shared.secrets.hide(&message), 80));
        call.session.notices.push(format!("the dialog {message} was dismissed first"));
    }
    Ok(())
}

/// The address and title of the current tab.
async fn place(call: &mut Call<'_>) -> (String, String) {
    let Some(open) = call.session.tabs.get(call.session.current) else { return Default::default() };
    let answers = call.reply.unanswered.is_none();
    let asked = if answers { open.tab.ask::<(String, String)>("place", json!(null)).await.ok() } else { None };
    asked
        .filter(|(url, _)| !url.starts_with("chrome-error:"))
        .unwrap_or_else(|| open.tab.state().read(|state| (state.url.clone(), state.title.clone())))
}

/// Leaves out unset fields and secrets.
fn tidy(value: &mut Value, secrets: &pith_view::Secrets) {
    match value {
        Value::String(text) => *text = secrets.hide(text).into_owned(),
        Value::Array(items) => items.iter_mut().for_each(|item| tidy(item, secrets)),
        Value::Object(fields) => {
            fields.retain(|_, field| !field.is_null());
            fields.values_mut().for_each(|field| tidy(field, secrets));
        }
        _ => {}
    }
}

/// The session's words for a client without the `browser_*` tools: no refs, and no advice that it cannot take.
fn for_locator_tools(text: &str) -> String {
    static ADVICE: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = r"answer (it )?with browser_handle_dialog|browser_navigate with trackers:true|(; (see|use) | \(|; | or )?\bbrowser_[a-z_]+(\)| lists them)?";
        Regex::new(pattern).expect("a valid pattern")
    });
    const TWINS: [(&str, &str); 4] = [
        ("browser_navigate", "pageNavigate"),
        ("browser_wait_for", "pageWaitForLocator"),
        ("browser_click", "locatorClick"),
        ("browser_select_option", "locatorSelectOption"),
    ];
    let reword = |found: &Captures| match &found[0] {
        advice if advice.starts_with("answer") => ANSWER_BY_KEY.into(),
        advice if advice.ends_with("trackers:true") => "--no-block-trackers".into(),
        advice => TWINS
            .iter()
            .find(|(name, _)| advice.ends_with(name))
            .map(|(name, twin)| advice.replace(name, twin))
            .unwrap_or_default(),
    };
    ADVICE.replace_all(&pith_view::unmarked(text), reword).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn advice_names_only_tools_that_the_client_has() {
        for (said, reworded) in [
            (
                Error::Loading.to_string(),
                "the server has not answered yet; wait with pageWaitForLocator, or leave with pageNavigate",
            ),
            ("2 new tabs opened; browser_tabs lists them".into(), "2 new tabs opened"),
            ("script error: x, and 2 more (browser_console_messages)".into(), "script error: x, and 2 more"),
        ] {
            assert_eq!(for_locator_tools(&said), reworded);
        }
    }
}
