//! One client's calls: from a tool's name and arguments, through the session's actions, to the reply.

mod flow;
mod json;
mod person;
mod script;
mod steps;

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use pith_session::action::Operation;
use pith_session::{Action, ActionError, Done, Event, Failed, PageStatus, Performed, Reporter, Session};

use self::flow::Replay;
use self::script::{FailedScript, RunningScript};
use self::steps::Run;
use crate::flow::Recording;
use crate::live::watch::Watchable;
use crate::mcp::{Progress, ToolCall, ToolResult, Worker};
use crate::render::{self, Form, Notice, Reader, Report, Voice, playwright_lines, transcript};
use crate::settings::Settings;
use crate::tools::{self, Step, Task, Work};

/// A run pauses when less than this is left of the call: the usual wait for a target. The page then has the time
/// that every call keeps for its end.
const TIME_FOR_AN_ACTION: Duration = Duration::from_secs(5);
/// In bytes. Leaving a page with this much text frees memory that is worth handing back to the system.
const LARGE_PAGE: usize = 30_000;

/// A run that can go on.
enum Stopped {
    Steps(Run),
    PausedScript(Box<RunningScript>),
    FailedScript(Box<FailedScript>),
    Flow(Box<Replay>),
}

/// The state of one client.
pub struct Conversation {
    pub session: Session,
    settings: Arc<Settings>,
    /// What no reply has said yet. A cancelled call leaves its own here for the next.
    notices: Vec<Notice>,
    /// The step of the run under way that last worked the page. What comes late is put down to it.
    last_input: Option<usize>,
    /// The last run, if it failed or was paused.
    stopped: Option<Stopped>,
    /// What it has done, for a flow.
    recording: Recording,
    /// The sites whose flows it knows of.
    sites_told: HashSet<String>,
    /// Where `pith watch` finds it, once it has a browser.
    watchable: Option<Arc<Watchable>>,
}

impl Conversation {
    pub fn new(session: Session, settings: Arc<Settings>, watchable: Option<Arc<Watchable>>) -> Self {
        let (recording, sites_told) = Default::default();
        Self {
            session,
            settings,
            notices: Vec::new(),
            last_input: None,
            stopped: None,
            recording,
            sites_told,
            watchable,
        }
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
        if let Work::Tool(Step { task: Task::Act(action), style, .. }) = &request.work
            && let Form::Json(form) = &style.form
        {
            return self.answer_in_json(action, form, report).await;
        }
        self.last_input = None;
        let progress = call.progress.as_ref();
        if !matches!(request.work, Work::Tool(_)) {
            self.session.allow_for_run();
        }
        match request.work {
            Work::Tool(step) => self.use_tool(&step, &mut report).await,
            Work::Steps(steps) => self.run_steps(Run::new(steps), progress, &mut report).await,
            Work::Script(source) => self.start_script(source, progress, &mut report).await,
            Work::Resume(target) => self.resume(target, progress, &mut report).await,
            Work::Flow(call) => Box::pin(self.use_flow(&call, progress, &mut report)).await,
        }
        self.mention_flows(&mut report);
        if request.view.unwrap_or(self.settings.replies.default_return_snapshot) {
            report.end_in_view();
        }
        self.reply(report).await
    }

    async fn resume(&mut self, target: Option<String>, progress: Option<&Progress>, report: &mut Report) {
        if !self.await_person(report).await {
            return;
        }
        match (self.stopped.take(), target) {
            (None, _) => report.refuse(render::NOTHING_TO_RESUME.into()),
            (Some(Stopped::FailedScript(script)), target) => {
                self.resume_script(*script, target, progress, report).await
            }
            (Some(Stopped::PausedScript(script)), None) => self.run_script(script, progress, report).await,
            (Some(Stopped::Steps(run)), None) => self.run_steps(run, progress, report).await,
            (Some(Stopped::Steps(mut run)), Some(target)) => {
                if run.correct(target) {
                    return self.run_steps(run, progress, report).await;
                }
                self.stopped = Some(Stopped::Steps(run));
                report.refuse(render::NO_TARGET_TO_CORRECT.into());
            }
            (Some(Stopped::Flow(mut replay)), target) => {
                if target.is_none_or(|target| replay.correct(target)) {
                    return Box::pin(self.replay(replay, progress, report)).await;
                }
                self.stopped = Some(Stopped::Flow(replay));
                report.refuse(render::NO_TARGET_TO_CORRECT.into());
            }
            (stopped, Some(_)) => {
                self.stopped = stopped;
                report.refuse(render::NO_TARGET_TO_CORRECT.into());
            }
        }
    }

    /// Whether a run must pause rather than start another action.
    fn is_time_to_pause(&self) -> bool {
        self.session.time_left() < TIME_FOR_AN_ACTION
    }

    /// Does an action, once the earlier ones have been finished. `step` is its number in a run.
    async fn act(
        &mut self,
        action: &Action,
        step: Option<usize>,
        report: &mut Report,
    ) -> (PageStatus, Done, Option<ActionError>) {
        let before = self.session.page_status();
        let prepared = self.session.prepare_for(action).await;
        if let Err(error) = self.add_late_effects(prepared, &before, report) {
            return (before, Done::default(), Some(error));
        }
        let (done, error) = self.execute_recorded(action).await;
        self.keep_events(&done, step);
        (before, done, error)
    }

    /// Has the session do an action, and adds it to the recording.
    async fn execute_recorded(&mut self, action: &Action) -> (Done, Option<ActionError>) {
        let watch = self.recording.prepare(action, &mut self.session);
        let (done, error) = split(self.session.execute(action).await);
        self.offer_for_watching();
        if let Some(watch) = watch {
            let is_done = error.as_ref().is_none_or(|error| was_delivered(action, &done, error));
            self.recording.take_down(action, &done, is_done, watch, &mut self.session, playwright_lines);
        }
        (done, error)
    }

    fn offer_for_watching(&mut self) {
        if let Some(watchable) = self.watchable.take_if(|_| self.session.has_browser()) {
            watchable.add(self.session.live());
        }
    }

    /// Ends a call whose run goes on in the next. That one knows nothing of this one's fields and writes.
    async fn pause(&mut self, steps_done: usize, report: &mut Report) {
        let before = self.session.page_status();
        let finished = self.session.finish_earlier().await;
        match self.add_late_effects(finished, &before, report) {
            Ok(()) if self.session.awaits_person() => report.pause_for_person(),
            Ok(()) => report.pause(steps_done),
            Err(error) => report.fail_at_pause(error, steps_done),
        }
    }

    /// After a call's last action. Says whether all that the call has entered and sent has held.
    async fn confirm(&mut self, report: &mut Report) -> bool {
        let before = self.session.page_status();
        let confirmed = self.session.confirm_call().await;
        let Err(error) = self.add_late_effects(confirmed, &before, report) else { return true };
        report.fail_at_end(error);
        false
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
        self.recording.hear(&done.events);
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
        self.session.notice_wall().await;
        let notices = self.take_notices();
        report.into_reply(&mut self.session, &notices, page)
    }
}

/// What an action did, and why it stopped if it failed.
fn split(outcome: Result<Done, Box<Failed>>) -> (Done, Option<ActionError>) {
    match outcome {
        Ok(done) => (done, None),
        Err(failed) => (failed.partial, Some(failed.error)),
    }
}

/// Whether an action that failed got as far as input that must not be sent twice.
fn was_delivered(action: &Action, partial: &Done, error: &ActionError) -> bool {
    use Performed as P;
    let is_input = |performed: &Performed| match (action, performed) {
        // These click only on the way: to turn a page, or to open a chooser.
        (Action::Read(_) | Action::Find { .. }, _) => false,
        (Action::On { operation: Operation::Upload { .. }, .. }, P::Clicked { .. }) => false,
        (_, P::Clicked { .. } | P::Pressed { .. } | P::Keyboard { .. } | P::Mouse(_) | P::TypedKeys { .. }) => true,
        (_, P::Dragged { .. } | P::Dropped { .. } | P::Uploaded { .. } | P::AnsweredDialog { .. }) => true,
        (_, P::Evaluated { .. } | P::Called { .. } | P::DraggedBy { .. } | P::EditedPart { .. }) => true,
        _ => false,
    };
    // A drag that the page put back has done nothing.
    !matches!(error, ActionError::Unusable { .. }) && partial.performed.iter().any(is_input)
}

#[async_trait]
impl Worker for Conversation {
    async fn call(&mut self, mut call: ToolCall) -> ToolResult {
        let reporter = call
            .progress
            .clone()
            .map(|notify| Arc::new(move |progress| notify(&render::progress(progress))) as Reporter);
        self.session.begin_call(std::mem::take(&mut call.roots), reporter);
        self.recording.begin_call();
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
        self.offer_for_watching();
        self.session.end_call();
        if text_held > self.session.text_held() + LARGE_PAGE {
            crate::platform::give_back_memory();
        }
        result
    }

    fn is_awake(&self) -> bool {
        self.session.has_browser()
    }

    async fn release_browser(&mut self) {
        self.session.leave_while_idle().await;
    }

    async fn close(&mut self) {
        self.session.leave().await;
    }
}
