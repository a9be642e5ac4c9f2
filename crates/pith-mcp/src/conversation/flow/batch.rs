//! Running a flow for each of its rows: the journal, refusals, pauses and repairs that have held.

use std::time::Duration;

use pith_view::Safe;
use pith_view::spreadsheet::write_records;
use serde_json::{Map, Value};

use super::play::{Halt, Row};
use crate::conversation::{Conversation, Stopped};
use crate::flow::template::{Values, value_of};
use crate::flow::{Flow, Journal, Mishap, Problem, Rows, Shelf, State, Step, origin_of};
use crate::mcp::Progress;
use crate::render::{Outcome, Reader, Report, RowResult, Standing, Voice};
use crate::settings::Caller;
use crate::tools::FlowCall;

/// So many rows in a row that do not pass are no fault of the rows.
pub const MOST_REFUSED_IN_A_ROW: usize = 3;

/// A flow that is being run, and how far it has got.
pub(in crate::conversation) struct Replay {
    name: String,
    shelf: Shelf,
    /// With the repairs that have been made, and as its file has it.
    pub(super) flow: Flow,
    saved: Flow,
    rows: Rows,
    is_batch: bool,
    pub(super) is_dry: bool,
    skip: Vec<usize>,
    results_file: Option<String>,
    journal: Option<Journal>,
    /// One for each row that is over, and how many of them a reply has told of.
    results: Vec<RowResult>,
    told: usize,
    refused_in_a_row: usize,
    /// The row under way.
    pub(super) row: Row,
    /// Where signing in has led, from which later rows start.
    pub(super) landing: Option<String>,
    /// The route and the title of the page on which the first row chose its record.
    pub(super) list: Option<(String, String)>,
    /// Patterns of the alerts that the site showed before anything was done.
    pub(super) standing_alerts: Option<Vec<String>>,
    /// How many tabs the first row began with, and which was current.
    pub(super) tabs: Option<(usize, usize)>,
    pub(super) slowest_step: Duration,
    /// The target that the client has given for the step that stopped.
    pub(super) correction: Option<String>,
    has_stopped_at_target: bool,
}

impl Replay {
    /// Takes a target for the step that stopped. False if it did not stop for want of one.
    pub fn correct(&mut self, target: String) -> bool {
        self.correction = self.has_stopped_at_target.then_some(target);
        self.has_stopped_at_target
    }

    pub(super) fn has_last_row_passed(&self) -> bool {
        let last = self.results.iter().rfind(|result| !result.is_earlier && result.outcome != Outcome::Skipped);
        self.list.is_some() && last.is_some_and(|last| last.outcome == Outcome::Done)
    }

    /// The values of the row under way.
    pub(super) fn values(&self) -> Values {
        self.rows.values(self.results.len())
    }

    pub(super) fn shelf(&self) -> &Shelf {
        &self.shelf
    }

    /// Writes in the journal how the row under way stands.
    pub(super) fn note(&mut self, state: State, text: &str) -> Result<(), Problem> {
        match &mut self.journal {
            Some(journal) if !self.is_dry => journal.note(self.results.len(), state, text),
            _ => Ok(()),
        }
    }

    /// What the next row is called: its first value.
    fn label(&self) -> String {
        let values = self.values();
        self.flow.params.first().and_then(|(name, _)| value_of(&values, name)).unwrap_or_default().to_owned()
    }

    fn result(&self, outcome: Outcome, text: Safe) -> RowResult {
        RowResult { label: self.label(), outcome, is_earlier: false, is_held: false, text, remarks: Safe::default() }
    }

    /// The result of the next row, if it is not to be run.
    fn result_without_running(&self) -> Option<RowResult> {
        if self.skip.contains(&(self.results.len() + 1)) {
            return Some(self.result(Outcome::Skipped, Safe::default()));
        }
        let noted = self.journal.as_ref()?.earlier(self.results.len())?;
        let outcome = match noted.state {
            State::Done => Outcome::Done,
            State::Refused => Outcome::Refused,
            State::Open | State::Sending | State::Unknown => Outcome::Unknown,
        };
        Some(RowResult { is_earlier: true, is_held: true, ..self.result(outcome, Safe::block(&noted.text)) })
    }

    fn standing(&self) -> Standing<'_> {
        let (is_batch, is_dry, total) = (self.is_batch, self.is_dry, self.rows.count());
        let label = if self.results.len() < total { self.label() } else { String::new() };
        Standing {
            name: &self.name,
            flow: &self.flow,
            results: &self.results,
            told: self.told,
            total,
            is_batch,
            is_dry,
            label,
        }
    }
}

impl Conversation {
    pub(super) fn begin_replay(&mut self, call: &FlowCall) -> Result<Replay, Problem> {
        let (name, flow, rows) = self.flow_with_rows(call)?;
        self.check_secrets(&flow, &rows)?;
        if let Some(&number) = call.skip.iter().find(|number| !(1..=rows.count()).contains(number)) {
            return Err(Problem::NothingToSkip { number, count: rows.count() });
        }
        let shelf = self.shelf();
        let source = self.rows_file(call, call.filename.as_deref())?;
        if call.dry_run && flow.steps.iter().any(Step::is_input) && !flow.steps.iter().any(Step::may_store) {
            return Err(Problem::NoStoringStep(Shelf::shown(&name)));
        }
        // A run that was stopped has the journal.
        self.stopped = None;
        let mut journal = None;
        if let Some(source) = source.filter(|_| flow.steps.iter().any(Step::may_store)) {
            let opened =
                journal.insert(Journal::open(&self.session, &shelf, &name, &source, &flow, &rows, call.restart)?);
            if call.restart && !call.dry_run {
                opened.clear()?;
            }
        }
        Ok(Replay {
            name,
            shelf,
            saved: flow.clone(),
            flow,
            rows,
            is_batch: call.rows.is_some(),
            is_dry: call.dry_run,
            skip: call.skip.clone(),
            results_file: call.filename.clone(),
            journal,
            results: Vec::new(),
            told: 0,
            refused_in_a_row: 0,
            row: Row::default(),
            landing: None,
            list: None,
            standing_alerts: None,
            tabs: None,
            slowest_step: Duration::ZERO,
            correction: None,
            has_stopped_at_target: false,
        })
    }

    /// Runs rows until none is left, the call's time is up, or something stops it.
    pub(in crate::conversation) async fn replay(
        &mut self,
        mut replay: Box<Replay>,
        progress: Option<&Progress>,
        report: &mut Report,
    ) {
        self.recording.pause();
        let halt = self.run_rows(&mut replay, progress, report).await.err();
        self.sites_told.extend(origin_of(&crate::flow::Watch::begin(&self.session).address));
        if let Some(file) = &replay.results_file {
            let saved = self.session.save_text(file, &results_text(&replay, file));
            report.add_results_file(&self.session, saved);
        }
        let (standing, step) = (replay.standing(), replay.row.step);
        let goes_on = matches!(halt, Some(Halt::OutOfTime | Halt::Stopped(_) | Halt::ScriptFailed(_)));
        let has_target = replay.flow.steps.get(step).is_some_and(|step| step.target.is_some());
        let stopped_at_target =
            matches!(halt, Some(Halt::Stopped(_))) && has_target || matches!(halt, Some(Halt::ScriptFailed(_)));
        match halt {
            None => report.end_flow(&self.session, &standing),
            Some(Halt::OutOfTime) => report.pause_flow(&self.session, &standing),
            Some(Halt::Stopped(error)) => report.stop_flow(&self.session, &standing, step, *error),
            Some(Halt::ScriptFailed(own)) => report.stop_flow_in_script(&self.session, &standing, step, *own),
            Some(Halt::Mishap(_)) => {
                report.give_up_flow(&self.session, &standing, MOST_REFUSED_IN_A_ROW.min(replay.refused_in_a_row))
            }
            Some(Halt::Problem(problem)) => report.break_flow(&self.session, &standing, &problem),
        }
        if goes_on {
            (replay.told, replay.has_stopped_at_target) = (replay.results.len(), stopped_at_target);
            self.stopped = Some(Stopped::Flow(replay));
        }
    }

    /// [`Halt::Mishap`] is that of the row after which it gives up.
    async fn run_rows(
        &mut self,
        replay: &mut Replay,
        progress: Option<&Progress>,
        report: &mut Report,
    ) -> Result<(), Halt> {
        while replay.results.len() < replay.rows.count() {
            if let Some(result) = replay.result_without_running() {
                if result.outcome == Outcome::Done {
                    replay.refused_in_a_row = 0;
                }
                replay.results.push(result);
                continue;
            }
            let values = replay.values();
            let step_progress = progress.filter(|_| !replay.is_batch);
            let mishap = match self.play_row(replay, &values, step_progress, report).await {
                Ok(()) => None,
                Err(Halt::Mishap(mishap)) => Some(mishap),
                Err(halt) => return Err(halt),
            };
            // Trying a wrong password for every row would lock the account.
            let is_in_sign_in = replay.flow.sign_in_steps().contains(&replay.row.step);
            self.end_row(replay, mishap.as_deref(), report)?;
            if let Some(progress) = progress.filter(|_| replay.is_batch) {
                progress(&Voice::new(Reader::BrowserTools, &self.session).row_progress(&replay.standing()));
            }
            replay.refused_in_a_row = if mishap.is_some() { replay.refused_in_a_row + 1 } else { 0 };
            let gives_up = is_in_sign_in || replay.refused_in_a_row >= MOST_REFUSED_IN_A_ROW;
            if let Some(mishap) = mishap.filter(|_| gives_up && replay.results.len() < replay.rows.count()) {
                return Err(Halt::Mishap(mishap));
            }
        }
        Ok(())
    }

    fn end_row(&mut self, replay: &mut Replay, mishap: Option<&Mishap>, report: &mut Report) -> Result<(), Problem> {
        let row = std::mem::take(&mut replay.row);
        self.session.abandon_entries();
        let voice = Voice::new(Reader::BrowserTools, &self.session);
        let (outcome, state, text) = match mishap {
            None if row.step < replay.flow.steps.len() => (Outcome::Ready, State::Open, voice.dry_stop(row.step)),
            None => (Outcome::Done, State::Done, Safe::join(row.read, "\n")),
            Some(mishap) => {
                let may_be_stored = row.has_stored || mishap.may_be_stored;
                let (outcome, state) = match (mishap.is_unknown, may_be_stored) {
                    _ if row.step < replay.flow.sign_in_length() => (Outcome::Refused, State::Open),
                    (true, _) => (Outcome::Unknown, State::Unknown),
                    (false, true) => (Outcome::Refused, State::Refused),
                    (false, false) => (Outcome::Refused, State::Open),
                };
                (outcome, state, voice.mishap(mishap, row.step.min(replay.flow.steps.len() - 1)))
            }
        };
        let text = self.session.secrets().hide_in(&text);
        let noted = replay.note(state, &text);
        let is_held = state != State::Open && replay.journal.is_some();
        let remarks = self.session.secrets().hide_in(&voice.remarks(&row.remarks));
        if outcome == Outcome::Ready && row.step < replay.flow.sign_in_length() {
            report.note_dry_sign_in(row.step);
        }
        let result = RowResult { is_held, remarks, ..replay.result(outcome, text) };
        replay.results.push(result);
        if outcome == Outcome::Done && replay.flow != replay.saved {
            let mended = replay.shelf.mend(&self.session, &replay.name, &replay.saved, &replay.flow);
            report.note_repair(&self.session, &replay.name, mended.err());
            replay.saved = replay.flow.clone();
        }
        noted
    }

    /// Whether the caller waits for the end however long it takes.
    pub(super) fn is_unhurried(&self) -> bool {
        self.settings.caller != Caller::Client
    }
}

/// The results as a CSV or JSON file: each row's values, what became of it, and why or what was read.
fn results_text(replay: &Replay, file: &str) -> String {
    let record = |(index, result): (usize, &RowResult)| {
        let values: Values = replay.rows.values(index);
        let mut record = Map::from_iter([("row".to_owned(), Value::from(index + 1))]);
        record.extend(result.fields().map(|(key, text)| (key.to_owned(), text.into())));
        for (name, _) in &replay.flow.params {
            let key = if record.contains_key(name) { format!("param {name}") } else { name.clone() };
            record.insert(key, value_of(&values, name).into());
        }
        Value::Object(record)
    };
    let records: Vec<Value> = replay.results.iter().enumerate().map(record).collect();
    if file.to_lowercase().ends_with(".csv") {
        write_records(&records)
    } else {
        format!("{:#}\n", Value::from(records))
    }
}
