//! The course of a locator tool's call, whose result is JSON.

use pith_session::action::Operation;
use pith_session::{Action, ActionError, Done};
use serde_json::Value;

use super::Conversation;
use crate::mcp::ToolResult;
use crate::render::json::JsonForm;
use crate::render::{Reader, Report};

impl Conversation {
    pub(super) async fn answer_in_json(&mut self, action: &Action, form: &JsonForm, mut report: Report) -> ToolResult {
        let outcome = self.execute_past_dialog(action, &mut report).await;
        let outcome = outcome.map(|done| report.json_fields(&self.session, form, done));
        self.session.conclude(false).await;
        let needs_place = outcome.as_ref().is_ok_and(|fields: &Value| fields["url"].is_null());
        let place = if needs_place { self.session.place().await } else { Default::default() };
        let notices = self.take_notices();
        report.into_json_reply(&mut self.session, &notices, outcome, place)
    }

    /// The locator tools have none for dialogs. Enter or Escape answers one. For a client that has no other tools,
    /// one that was reported and then passed over is dismissed, as Playwright would.
    async fn execute_past_dialog(&mut self, action: &Action, report: &mut Report) -> Result<Done, ActionError> {
        if let Some(dialog) = self.session.page_status().dialog {
            if let Action::On { operation: Operation::Press(key), .. } = action
                && ["Enter", "Escape"].iter().any(|answer| key.eq_ignore_ascii_case(answer))
            {
                let accept = key.eq_ignore_ascii_case("Enter");
                let done = self.execute(&Action::AnswerDialog { accept, text: None }).await?;
                report.note_answered_by_key(accept);
                return Ok(done);
            }
            if Reader::with(&self.settings.tools) == Reader::LocatorTools {
                self.execute(&Action::AnswerDialog { accept: false, text: None }).await?;
                report.note_dismissed(&self.session, &dialog);
            }
        }
        self.execute(action).await
    }

    async fn execute(&mut self, action: &Action) -> Result<Done, ActionError> {
        let (done, error) = self.execute_recorded(action).await;
        self.keep_events(&done, None);
        error.map_or(Ok(done), Err)
    }
}
