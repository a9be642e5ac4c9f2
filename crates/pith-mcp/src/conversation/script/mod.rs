//! Running a script: its requests become actions, and its end becomes the reply.

mod files;
mod helpers;
mod obstacles;
mod requests;
mod state;

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use pith_script::{Ending, History, Message, Returned, Script};
use pith_session::ActionError;
use pith_view::Safe;
use pith_view::tree::Tree;
use serde_json::{Value, json};

use super::{Conversation, Stopped, TIME_FOR_AN_ACTION};
use crate::mcp::Progress;
use crate::render::{Reader, Report};
use crate::tools::ScriptSource;

/// A script is paused before a navigation, typing or the reading of a list when less than this is left of the call.
const TIME_FOR_A_LONG_ACTION: Duration = Duration::from_secs(8);
/// So many errors are kept, in case the script lets one of them through. It is nearly always the last.
const ERRORS_KEPT: usize = 8;
/// So many results of our tools are kept, in case the script returns one of them.
const TEXTS_KEPT: usize = 8;

/// A script that is under way, and what the host knows of it.
pub(super) struct RunningScript {
    script: Script,
    /// The request that it was paused at.
    pending: Option<Value>,
    tally: Tally,
}

/// A script that threw, and can go on.
pub(super) struct FailedScript {
    history: History,
    tally: Tally,
}

/// What has been done for a script, and given to it.
#[derive(Default)]
struct Tally {
    /// How many actions have worked the page.
    steps: usize,
    /// The last errors by their numbers, newest first.
    errors: VecDeque<(u64, ActionError)>,
    /// The last texts of our own, whose refs need no defusing; newest first.
    texts: VecDeque<Safe>,
    /// A click has found its row on a later page, so the next will not wait long for its own.
    has_turned_pages: bool,
    /// Time ran out before the last request had found its target. It is served again on resuming.
    is_postponed: bool,
    /// The last action that worked the page led to another address.
    has_just_arrived: bool,
    /// The page as it was before that action.
    page_left: Option<Arc<Tree>>,
    /// A dialog has been closed to go on. A second one is no greeting, but a part of the work.
    has_closed_greeting: bool,
}

impl Tally {
    /// Gives the error's number.
    fn keep_error(&mut self, error: ActionError) -> u64 {
        let number = self.errors.front().map_or(1, |(last, _)| last + 1);
        self.errors.truncate(ERRORS_KEPT - 1);
        self.errors.push_front((number, error));
        number
    }

    fn take_error(&mut self, number: u64) -> Option<ActionError> {
        let index = self.errors.iter().position(|(own, _)| *own == number)?;
        self.errors.remove(index).map(|(_, error)| error)
    }

    fn keep_text(&mut self, text: Safe) {
        self.texts.truncate(TEXTS_KEPT - 1);
        self.texts.push_front(text);
    }
}

impl Conversation {
    pub(super) async fn start_script(
        &mut self,
        source: ScriptSource,
        progress: Option<&Progress>,
        report: &mut Report,
    ) {
        let source = match source {
            ScriptSource::Text(source) => source,
            ScriptSource::File(name) => match self.read_file(&name) {
                Ok(source) => source,
                Err(fault) => return report.refuse(fault.words(&self.session, Reader::with(&self.settings.tools))),
            },
        };
        self.stopped = None;
        self.recording.begin_script(&source, &self.session);
        let script = Script::start(source, &self.script_state(&[], false));
        self.run_script(Box::new(RunningScript { script, pending: None, tally: Tally::default() }), progress, report)
            .await;
    }

    pub(super) async fn resume_script(
        &mut self,
        failed: FailedScript,
        target: Option<String>,
        progress: Option<&Progress>,
        report: &mut Report,
    ) {
        if target.is_some() {
            self.recording.spoil_script();
        }
        let running =
            RunningScript { script: Script::resume(failed.history, target), pending: None, tally: failed.tally };
        self.run_script(Box::new(running), progress, report).await;
    }

    /// Serves the script's requests until it ends or the call's time is up. If the call is cancelled, it is dropped.
    pub(super) async fn run_script(
        &mut self,
        mut running: Box<RunningScript>,
        progress: Option<&Progress>,
        report: &mut Report,
    ) {
        self.recording.is_in_script = true;
        let mut printed = Vec::new();
        let ending = loop {
            let is_long = running.pending.as_ref().is_some_and(requests::may_take_long);
            if self.is_time_to_pause() || is_long && self.session.time_left() < TIME_FOR_A_LONG_ACTION {
                break None;
            }
            if let Some(request) = running.pending.take() {
                let (steps_before, address_before) = (running.tally.steps, self.address());
                let repeatable = request["ask"]["tool"].is_object().then(|| request.clone());
                let answer = self.serve(request, &mut running.tally, report).await;
                if running.tally.steps > steps_before {
                    running.tally.has_just_arrived = self.address() != address_before;
                    running.tally.page_left = self.session.page_of_last_target();
                }
                if std::mem::take(&mut running.tally.is_postponed) {
                    running.pending = repeatable;
                    break None;
                }
                if self.session.awaits_person() && answer.get("error").is_none() {
                    // It gets its answer when it is resumed, with the tabs as the person has left them.
                    running.pending = Some(json!({"ask": {"watch": {}}}));
                    break None;
                }
                running.script.answer(&answer);
                if let Some(progress) = progress.filter(|_| running.tally.steps > steps_before) {
                    progress(&format!("step {}", running.tally.steps));
                }
                continue;
            }
            let until_pause = self.session.time_left().saturating_sub(TIME_FOR_AN_ACTION);
            match tokio::time::timeout(until_pause, running.script.next()).await {
                Ok(Message::Request(request)) => running.pending = Some(request),
                Ok(Message::Printed(line)) => printed.push(line),
                Ok(Message::Ended(ending)) => break Some(*ending),
                Err(_) => break None,
            }
        };
        report.add_printed(&self.session, &printed);
        match ending {
            Some(ending) => self.end_script(ending, running.tally, report).await,
            None => {
                self.pause(running.tally.steps, report).await;
                self.stopped = Some(Stopped::PausedScript(running));
            }
        }
    }

    fn address(&self) -> Option<String> {
        self.session.current_tab().map(|tab| tab.state().read(|state| state.url.clone()))
    }

    async fn end_script(&mut self, ending: Ending, mut tally: Tally, report: &mut Report) {
        let has_page = self.session.current_tab().is_some();
        match ending {
            Ending::Returned(value) => {
                if value == Returned::Nothing {
                    self.session.await_unfinished_page().await;
                }
                self.recording.end_script(value != Returned::Nothing);
                report.add_returned(&self.session, &value, tally.texts.make_contiguous(), has_page);
                self.confirm(report).await;
            }
            Ending::Threw(thrown, history) => {
                let error = thrown.host_error.and_then(|number| tally.take_error(number));
                report.fail_script(&self.session, &thrown, error, tally.steps, has_page);
                if let Some(history) = history {
                    report.offer_resuming();
                    self.stopped = Some(Stopped::FailedScript(Box::new(FailedScript { history, tally })));
                }
            }
            stopped => report.stop_script(&self.session, &stopped, tally.steps),
        }
    }
}
