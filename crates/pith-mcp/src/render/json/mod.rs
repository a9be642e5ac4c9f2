//! The results of the locator tools: JSON with the tool's own fields, then `url`, `title` and `note`.

mod brief;
mod fit;
mod snapshot;

use std::sync::Arc;

use pith_browser::locator::Locator;
use pith_browser::state::Dialog;
use pith_session::{ActionError, Data, Done, Session};
use pith_view::{Safe, Secrets, safe};
use serde_json::{Value, json};

pub use self::brief::data_tables;
pub use self::snapshot::SnapshotForm;
use super::performed::Said;
use super::report::Failure;
use super::{Notice, Report};
use crate::mcp::ToolResult;

/// What a locator tool's result has beside what its action read.
pub struct JsonForm {
    /// The fields that repeat the arguments, such as `action` and `locator`.
    pub echo: Value,
    /// For an outline, how it is written.
    pub snapshot: SnapshotForm,
}

impl JsonForm {
    pub fn echoing(echo: Value) -> Self {
        Self { echo, snapshot: SnapshotForm::default() }
    }
}

impl Report {
    /// Notes that a dialog was dismissed to make way for the call.
    pub fn note_dismissed(&mut self, session: &Session, dialog: &Dialog) {
        self.asides.push(safe!("the dialog {} was dismissed first", self.voice(session).quoted(&dialog.message, 80)));
    }

    /// Notes that the call's key went to a dialog.
    pub fn note_answered_by_key(&mut self, accepted: bool) {
        self.asides.push(safe!("the key {} the dialog", if accepted { "accepted" } else { "dismissed" }));
    }

    /// The fields for what an action read. What they leave out is noted.
    pub fn json_fields(&mut self, session: &Session, form: &JsonForm, done: Done) -> Value {
        for performed in &done.performed {
            if let Said::Aside(words) = self.voice(session).performed(performed) {
                self.asides.push(words);
            }
        }
        let (echo, notes) = (&form.echo, &mut self.asides);
        let locator = &echo["locator"];
        match done.data {
            Some(Data::Loaded { status }) => {
                let (status, words) = status.unzip();
                let ok = status.is_none_or(|status| status < 400);
                json!({"url": null, "title": null, "status": status, "statusText": words, "ok": ok})
            }
            Some(Data::Reached { count, reached }) => {
                json!({"locator": locator, "state": echo["state"], "found": reached, "count": count})
            }
            Some(Data::Text { count, text, is_cut, place }) => {
                if is_cut {
                    notes.push(safe!("the text goes on past {} characters; raise maxChars", text.chars().count()));
                }
                let (url, title) = place.unzip();
                json!({"locator": locator, "text": text, "truncated": is_cut, "count": count, "url": url, "title": title})
            }
            Some(Data::Facts { count, facts, suggested }) => {
                let mut fields = json!({"locator": locator, "count": count});
                for (name, fact) in facts {
                    fields[name] = fact;
                }
                if let Some(mut suggested) = suggested.as_ref().and_then(Locator::to_object) {
                    suggested["frameSelector"] = locator["frameSelector"].clone();
                    fields["suggested"] = suggested;
                }
                fields
            }
            Some(Data::Outline(outline)) => snapshot::fields(locator, &form.snapshot, outline, notes),
            Some(Data::Picture { picture, bytes, file: Ok(file), .. }) => {
                notes.extend(picture.cut_at.map(|height| safe!("the picture stops at {} px", height)));
                let name = file.shown.file_name().unwrap_or_default().to_string_lossy();
                json!({
                    "url": null, "title": null, "path": file.shown.to_string_lossy(),
                    "relativePath": format!("screenshots/{name}"), "fullPage": echo["fullPage"], "sizeBytes": bytes,
                })
            }
            _ => echo.clone(),
        }
    }

    /// The reply with these fields, or for this failure. `place` is the page's address and title.
    pub fn into_json_reply(
        mut self,
        session: &mut Session,
        notices: &[Notice],
        outcome: Result<Value, ActionError>,
        place: (String, String),
    ) -> ToolResult {
        let (voice, status) = (self.voice(session), session.page_status());
        let mut notes = std::mem::take(&mut self.asides);
        notes.extend(voice.notices(notices, true));
        notes.extend(voice.status(&status));
        notes.extend(status.unanswered.map(|error| voice.browser_error(&error).text()));
        let mut fields = match outcome {
            Ok(fields) => fields,
            Err(error) => {
                let (words, tree) =
                    Failure::Action { error, progress: Safe::default() }.words(voice, !notes.is_empty());
                let words = Safe::join([words].into_iter().chain(notes), "\n! ");
                let words = if voice.has_refs() { words } else { words.unmarked() };
                return self.into_json_failure(session, &words, tree);
            }
        };
        if fields["url"].is_null() {
            (fields["url"], fields["title"]) = (place.0.into(), place.1.into());
        }
        if !notes.is_empty() {
            fields["note"] = Safe::join(notes, ". ").unmarked().into_string().into();
        }
        tidy(&mut fields, session.secrets());
        ToolResult { text: fit::fit(fields, self.settings.replies.max_size), ..ToolResult::default() }
    }

    fn into_json_failure(
        self,
        session: &mut Session,
        words: &Safe,
        tree: Option<Arc<pith_view::tree::Tree>>,
    ) -> ToolResult {
        let words = session.secrets().hide_in(words);
        let text = session.viewer.fit(tree.as_deref(), &words, self.whole_budget());
        ToolResult { text: text.into_string(), image: None, is_error: true }
    }
}

/// Leaves out unset fields and secrets.
fn tidy(value: &mut Value, secrets: &Secrets) {
    match value {
        Value::String(text) => *text = secrets.hide(text).into_owned(),
        Value::Array(items) => {
            for item in items {
                tidy(item, secrets);
            }
        }
        Value::Object(fields) => {
            fields.retain(|_, field| !field.is_null());
            for field in fields.values_mut() {
                tidy(field, secrets);
            }
        }
        _ => {}
    }
}
