//! One client's calls: from a tool's name and arguments, through the session's actions, to the reply.

use std::sync::Arc;

use async_trait::async_trait;
use pith_browser::Error;
use pith_session::action::Operation;
use pith_session::{Action, ActionError, Done, Event, Failed, PageStatus, Reporter, Session};
use serde_json::Value;

use crate::mcp::{Progress, ToolCall, ToolResult, Worker};
use crate::render::json::JsonForm;
use crate::render::{self, Form, Notice, Reader, Report, StepPlace, Voice, transcript};
use crate::settings::Settings;
use crate::tools::{self, Request, Step, Task};

/// In bytes. Leaving a page with this much text frees memory that is worth handing back to the system.
const LARGE_PAGE: usize = 30_000;

/// The state of one client.
pub struct Conversation {
    pub session: Session,
    settings: Arc<Settings>,
    /// What no reply has said yet. A cancelled call leaves its own here for the next.
    notices: Vec<Notice>,
    /// The step of the run under way that last worked the page. What comes late is put down to it.
    last_input: Option<usize>,
}

impl Conversation {
    pub fn new(session: Session, settings: Arc<Settings>) -> Self {
        Self { session, settings, notices: Vec::new(), last_input: None }
    }

    async fn answer(&mut self, call: ToolCall) -> ToolResult {
        let request = match tools::prepare(&self.settings.tools, &call.name, call.arguments) {
            Ok(request) => request,
            Err(refusal) => {
                let mut report = Report::new(self.settings.clone(), None);
                report.refuse(refusal.words(Voice::new(Reader::with(&self.settings.tools), &self.session)));
                return self.reply(report).await;
            }
        };
        let mut report = Report::new(self.settings.clone(), request.budget);
        for (tool, names) in &request.unknown {
            report.note_unknown_arguments(tool, names);
        }
        if let [Step { task: Task::Act(action), style, .. }] = &request.steps[..]
            && let Form::Json(form) = &style.form
        {
            return self.answer_in_json(action, form, report).await;
        }
        self.carry_out(&request, call.progress.as_ref(), &mut report).await;
        self.reply(report).await
    }

    /// Does the steps in order, until one fails.
    async fn carry_out(&mut self, request: &Request, progress: Option<&Progress>, report: &mut Report) {
        let total = request.steps.len();
        self.last_input = None;
        for (index, step) in request.steps.iter().enumerate() {
            let place = request.is_run.then_some(StepPlace { number: index + 1, tool: step.tool });
            if let (Some(progress), Some(place)) = (progress, place) {
                progress(&format!("step {} of {total}", place.number));
            }
            report.begin_step();
            // A step's number tells nothing in a run of one.
            let number = (total > 1).then_some(index + 1);
            if let Err(error) = self.do_step(step, number, report).await {
                return report.fail(error, place);
            }
        }
        let before = self.session.page_status();
        let confirmed = self.session.confirm_call().await;
        if let Err(error) = self.add_late_effects(confirmed, &before, report) {
            return report.fail_at_end(error);
        }
        if request.is_run {
            report.end_run(total);
        }
        if request.view.unwrap_or(self.settings.replies.default_return_snapshot) {
            report.end_in_view();
        }
    }

    async fn do_step(&mut self, step: &Step, number: Option<usize>, report: &mut Report) -> Result<(), ActionError> {
        let Task::Act(action) = &step.task else {
            report.add_settings();
            return Ok(());
        };
        if let Some(name) = &step.style.file {
            self.session.allowed_path(name)?;
        }
        let before = self.session.page_status();
        // Going elsewhere would cancel a dialog that an earlier step opened, and that the agent has not heard of.
        if number > Some(1) && before.dialog.is_some() && !matches!(**action, Action::AnswerDialog { .. }) {
            return Err(Error::Dialog.into());
        }
        let prepared = self.session.prepare_for(action).await;
        self.add_late_effects(prepared, &before, report)?;
        let (done, error) = split(self.session.execute(action).await);
        self.keep_events(&done, number);
        match error {
            None => report.add(&mut self.session, action, &step.style, &before, done),
            Some(error) => {
                report.add_effects(&self.session, &before, &done);
                Err(error)
            }
        }
    }

    /// Adds what came of finishing the earlier steps.
    fn add_late_effects(
        &mut self,
        outcome: Result<Done, Box<Failed>>,
        before: &PageStatus,
        report: &mut Report,
    ) -> Result<(), ActionError> {
        let (done, error) = split(outcome);
        report.add_effects(&self.session, before, &done);
        self.keep_events(&done, self.last_input);
        error.map_or(Ok(()), Err)
    }

    fn keep_events(&mut self, done: &Done, step: Option<usize>) {
        if done.touched_page {
            self.last_input = step;
            // The page as it is at the end can no longer be relied on to show an earlier action's messages.
            for notice in &mut self.notices {
                if let Event::Message(message) = &mut notice.event {
                    message.is_gone = true;
                }
            }
        }
        self.notices.extend(done.events.iter().map(|event| Notice { step, event: event.clone() }));
    }

    /// Everything that has not been said. Nothing may wait between this and the reply.
    fn take_notices(&mut self) -> Vec<Notice> {
        self.notices.extend(self.session.take_events().into_iter().map(|event| Notice { step: None, event }));
        std::mem::take(&mut self.notices)
    }

    async fn reply(&mut self, report: Report) -> ToolResult {
        let page = self.session.conclude(report.shows_page()).await;
        let notices = self.take_notices();
        report.into_reply(&mut self.session, &notices, page)
    }

    async fn answer_in_json(&mut self, action: &Action, form: &JsonForm, mut report: Report) -> ToolResult {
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
        let (done, error) = split(self.session.execute(action).await);
        self.keep_events(&done, None);
        error.map_or(Ok(done), Err)
    }
}

/// What an action did, and why it stopped if it failed.
fn split(outcome: Result<Done, Box<Failed>>) -> (Done, Option<ActionError>) {
    match outcome {
        Ok(done) => (done, None),
        Err(failed) => (failed.partial, Some(failed.error)),
    }
}

#[async_trait]
impl Worker for Conversation {
    async fn call(&mut self, mut call: ToolCall) -> ToolResult {
        let reporter = call
            .progress
            .clone()
            .map(|notify| Arc::new(move |progress| notify(&render::progress(progress))) as Reporter);
        self.session.begin_call(std::mem::take(&mut call.roots), reporter);
        // The steps of a cancelled run are not this call's.
        for notice in &mut self.notices {
            notice.step = None;
        }
        let logged = self.settings.folders.save_session.then(|| (call.name.clone(), call.arguments.clone()));
        let text_held = self.session.text_held();

        let result = self.answer(call).await;

        if let Some((tool, arguments)) = logged
            && let Err(error) =
                self.session.append_to_log(&transcript::file_name(), &transcript::entry(&tool, arguments, &result.text))
        {
            crate::log::line(&Voice::new(Reader::Person, &self.session).plainly(&error.into()));
        }
        self.session.end_call();
        if text_held > self.session.text_held() + LARGE_PAGE {
            crate::platform::give_back_memory();
        }
        result
    }

    fn is_awake(&self) -> bool {
        self.session.has_browser()
    }

    async fn rest(&mut self) {
        self.session.leave_while_idle().await;
    }

    async fn close(&mut self) {
        self.session.leave().await;
    }
}
