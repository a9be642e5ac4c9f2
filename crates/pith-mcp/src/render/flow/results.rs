//! What became of the rows of a flow, and how a run that has stopped can go on.

use pith_session::files::{FileError, Saved};
use pith_session::{ActionError, Drift, Event, Session};
use pith_view::text::counted;
use pith_view::{Budget, Safe, safe};

use super::LONGEST_TEXT;
use crate::flow::template::params_in;
use crate::flow::{Cause, Flow, Mishap, Problem, Shelf, Verb};
use crate::render::report::{Failure, Show};
use crate::render::{Report, Voice};
use crate::settings::Caller;

/// In characters, of all that a page said to one step.
const LONGEST_REASON: usize = 300;

/// What became of a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Done,
    /// A dry run has come to its first write.
    Ready,
    Refused,
    /// Its write may or may not have been stored.
    Unknown,
    Skipped,
}

pub struct RowResult {
    /// Its first value.
    pub label: String,
    pub outcome: Outcome,
    /// That is the journal's word, from an earlier run.
    pub is_earlier: bool,
    /// Another run of the same file will not send it.
    pub is_held: bool,
    /// What was read for it, or why it did not pass.
    pub text: Safe,
    /// What its fields have made of its values.
    pub remarks: Safe,
}

/// How a run stands.
pub struct Standing<'a> {
    pub name: &'a str,
    pub flow: &'a Flow,
    /// Of the rows that are over. An earlier reply has given what the first `told` of them read.
    pub results: &'a [RowResult],
    pub told: usize,
    pub total: usize,
    pub is_batch: bool,
    pub is_dry: bool,
    /// The first value of the row under way.
    pub label: String,
}

impl RowResult {
    fn has_passed(&self) -> bool {
        !matches!(self.outcome, Outcome::Refused | Outcome::Unknown)
    }

    /// Its word in a file of results.
    fn word(&self) -> &'static str {
        match self.outcome {
            Outcome::Done => "done",
            Outcome::Ready => "ready",
            Outcome::Refused => "refused",
            Outcome::Unknown => "unknown",
            Outcome::Skipped => "skipped",
        }
    }

    fn words(&self) -> Safe {
        let word = if self.outcome == Outcome::Unknown { "of unknown outcome" } else { self.word() };
        safe!("{}{}", word, if self.is_earlier { " in an earlier run" } else { "" })
    }

    /// Why it did not pass, and its remarks.
    fn reason(&self) -> Safe {
        let cause = match &self.text {
            _ if self.has_passed() => Safe::default(),
            text if text.is_empty() => "the run ended while it was being sent".into(),
            text => text.clone(),
        };
        Safe::join([cause, self.remarks.clone()].into_iter().filter(|part| !part.is_empty()), "; ")
    }

    /// Its columns in a file of results.
    pub fn fields(&self) -> [(&'static str, String); 3] {
        let read = if self.outcome == Outcome::Done { self.text.to_string() } else { String::new() };
        [("result", self.word().into()), ("reason", self.reason().into_string()), ("read", read)]
    }
}

/// `1-3, 7`.
fn ranges(numbers: &[usize]) -> Safe {
    let range = |run: &[usize]| match run {
        [first, .., last] => safe!("{}-{}", first, last),
        one => safe!("{}", one[0]),
    };
    Safe::join(numbers.chunk_by(|number, next| number + 1 == *next).map(range), ", ")
}

impl Voice<'_> {
    /// Why a row did not pass at the step with this index.
    pub fn mishap(self, mishap: &Mishap, step: usize) -> Safe {
        let name = |text: &str| self.inline(text, LONGEST_TEXT);
        let cause = match &mishap.cause {
            Cause::Said => None,
            Cause::Answered { method, url, status: Some(status) } => {
                Some(safe!("HTTP {} for {}", status, self.request_name(method, url)))
            }
            Cause::Answered { method, url, status: None } => {
                Some(safe!("no answer to {}", self.request_name(method, url)))
            }
            Cause::NotSent(write) => Some(safe!("no {} {} was sent", name(&write.method), name(&write.route))),
            Cause::Elsewhere { route, wanted } => Some(safe!("it led to {}, not to {}", name(route), name(wanted))),
            Cause::NoDialog(words) => Some(safe!("no dialog asked {}", self.quoted(words, LONGEST_TEXT))),
            Cause::NoOption(field) => {
                Some(safe!("no option of {} matched, where the recording picked one", field.label).unmarked())
            }
            Cause::NoTab => Some("no new tab opened".into()),
            Cause::Failed(error) => Some(self.explain(error).text().unmarked()),
            Cause::Threw(words) => Some(words.clone()),
            Cause::UnfitValue(param) => {
                return safe!(
                    "the value of {} is empty, names a secret, leaves its folder, or would not stay as it is where it is put",
                    name(param)
                );
            }
        };
        let said = (!mishap.said.is_empty())
            .then(|| safe!("the page said {}", self.quoted(&mishap.said.join(" | "), LONGEST_REASON)));
        safe!("at step {}, {}", step + 1, Safe::join(cause.into_iter().chain(said), "; "))
    }

    pub fn remarks(self, events: &[Event]) -> Safe {
        Safe::join(events.iter().map(|event| self.event(event).unmarked()), "; ")
    }

    pub fn dry_stop(self, step: usize) -> Safe {
        safe!("stopped before step {}, the first that stores", step + 1)
    }

    fn row(self, number: usize, label: &str) -> Safe {
        safe!("row {} ({})", number, self.quoted(label, LONGEST_TEXT / 2))
    }

    /// The result of the last row that is over.
    pub fn row_progress(self, standing: &Standing) -> Safe {
        let Some(last) = standing.results.last() else { return Safe::default() };
        let reason = if last.reason().is_empty() { Safe::default() } else { safe!(": {}", last.reason()) };
        let label = self.quoted(&last.label, LONGEST_TEXT / 2);
        safe!("row {} of {} ({}) {}{}", standing.results.len(), standing.total, label, last.words(), reason)
    }

    /// `raise: of 3 rows, 2 done (1, 3), 1 refused (2)`.
    fn tally(self, standing: &Standing) -> Safe {
        let mut groups: Vec<(Safe, Vec<usize>)> = Vec::new();
        for (number, result) in (1..).zip(standing.results) {
            let words = result.words();
            match groups.iter_mut().find(|(own, _)| *own == words) {
                Some((_, numbers)) => numbers.push(number),
                None => groups.push((words, vec![number])),
            }
        }
        let left: Vec<usize> = (standing.results.len() + 1..=standing.total).collect();
        groups.extend((!left.is_empty()).then(|| ("to do".into(), left)));
        let group = |(words, numbers): &(Safe, Vec<usize>)| match groups.len() {
            1 => safe!("all {}", words),
            _ => safe!("{} {} ({})", numbers.len(), words, ranges(numbers)),
        };
        let dry = if standing.is_dry { " (dry run)" } else { "" };
        let name = self.inline(standing.name, LONGEST_TEXT);
        safe!("{}{}: {}, {}", name, dry, counted(standing.total, "row"), Safe::join(groups.iter().map(group), ", "))
    }
}

impl Report {
    pub fn has_failed(&self) -> bool {
        self.failure.is_some()
    }

    /// Why the call has failed, with no refs.
    pub fn failure_text(&self, session: &Session) -> Safe {
        self.failure.as_ref().map(|failure| failure.words(self.voice(session), false).0.unmarked()).unwrap_or_default()
    }

    /// What a step of a flow has read. What that reading left out is said in this report.
    pub fn take_reading(&mut self, session: &mut Session, mut own: Self) -> Option<Safe> {
        own.asides.retain(|aside| !self.asides.contains(aside));
        self.asides.append(&mut own.asides);
        own.outputs_as_text(session)
    }

    pub fn add_results_file(&mut self, session: &Session, saved: Result<Saved, FileError>) {
        let voice = self.voice(session);
        match saved {
            Ok(file) => self.give(voice.saved(&file)),
            Err(error) => self.asides.push(safe!("the results were not saved: {}", voice.file_error(&error).text())),
        }
    }

    /// A dry run has stopped before the step with this index, which is one of those that sign in.
    pub fn note_dry_sign_in(&mut self, step: usize) {
        let aside = safe!(
            "the dry run stopped at step {}, which writes before signing in is over, and tried no later step; sign in first",
            step + 1
        );
        if !self.asides.contains(&aside) {
            self.asides.push(aside);
        }
    }

    pub fn note_repair(&mut self, session: &Session, name: &str, problem: Option<Problem>) {
        let voice = self.voice(session);
        self.asides.push(match problem {
            None => safe!("the repair is saved in {}", voice.path(&Shelf::shown(name))),
            Some(problem) => safe!("the repair was not saved: {}", voice.flow_problem(&problem)),
        });
    }

    /// The rows that did not pass or have remarks, and then what the others have read since the last reply.
    fn add_rows(&mut self, session: &Session, standing: &Standing) {
        let voice = self.voice(session);
        let numbered = || (1_usize..).zip(standing.results);
        let is_new = |number: usize, result: &RowResult| number > standing.told && !result.remarks.is_empty();
        let notable = numbered().filter(|(number, result)| !result.has_passed() || is_new(*number, result));
        let mut lines: Vec<Safe> = notable
            .map(|(number, result)| {
                safe!("{} {}: {}", voice.row(number, &result.label), result.words(), result.reason())
            })
            .collect();
        let held: Vec<usize> =
            numbered().filter(|(_, result)| result.is_held && !result.has_passed()).map(|(number, _)| number).collect();
        if !held.is_empty() {
            let advice = "see what the application has, and run what it lacks with params";
            lines.push(safe!("never sent again from this file, as they may be stored: {}; {}", ranges(&held), advice));
        }
        if standing.results.len() == standing.total && standing.results.iter().all(|result| result.is_earlier) {
            lines.push("nothing was sent; restart:true forgets the earlier runs".into());
        }
        let read = numbered()
            .skip(standing.told)
            .filter(|(_, result)| result.outcome == Outcome::Done && !result.text.is_empty());
        lines.extend(read.map(|(number, result)| safe!("{}: {}", voice.row(number, &result.label), result.text)));
        if !lines.is_empty() {
            self.give(Safe::join(lines, "\n"));
        }
        // A command ends with its reply, so it could open no fold.
        if self.settings.caller != Caller::Client {
            self.budget.get_or_insert(Budget::NONE);
        }
    }

    /// After the last row.
    pub fn end_flow(&mut self, session: &Session, standing: &Standing) {
        let voice = self.voice(session);
        let words = match standing.results {
            [only] if !standing.is_batch => {
                let words = safe!("{}: {}", voice.inline(standing.name, LONGEST_TEXT), only.words());
                (self.show, self.has_switched, self.has_read) = (Show::Change, true, only.outcome == Outcome::Done);
                if only.outcome == Outcome::Ready {
                    Safe::join(
                        [safe!("{}: {}", words, only.text), only.reason()].into_iter().filter(|part| !part.is_empty()),
                        "; ",
                    )
                } else if only.outcome != Outcome::Done {
                    safe!("{}: {}", words, only.reason())
                } else {
                    if !only.text.is_empty() {
                        self.give(only.text.clone());
                    }
                    if only.remarks.is_empty() { words } else { safe!("{}; {}", words, only.remarks) }
                }
            }
            _ => {
                self.add_rows(session, standing);
                voice.tally(standing)
            }
        };
        if standing.results.iter().all(RowResult::has_passed) { self.lines = vec![words] } else { self.refuse(words) }
    }

    pub fn pause_flow(&mut self, session: &Session, standing: &Standing) {
        self.add_rows(session, standing);
        self.lines = vec!["not finished: paused as the call's time is up; browser_run {resume:true} goes on".into()];
        self.lines.extend(standing.is_batch.then(|| self.voice(session).tally(standing)));
    }

    /// After so many rows in a row that did not pass; fewer than usual if signing in failed.
    pub fn give_up_flow(&mut self, session: &Session, standing: &Standing, refused: usize) {
        self.add_rows(session, standing);
        let why =
            if refused > 1 { safe!("{} rows in a row did not pass", refused) } else { "signing in failed".into() };
        let advice = "mend the cause and run it again, or pass over rows with skip:[numbers]";
        self.refuse(safe!("{}\nstopped, as {}; {}", self.voice(session).tally(standing), why, advice));
    }

    /// Its journal cannot be written.
    pub fn break_flow(&mut self, session: &Session, standing: &Standing, problem: &Problem) {
        self.add_rows(session, standing);
        let voice = self.voice(session);
        self.refuse(safe!("{}\nstopped: {}", voice.tally(standing), voice.flow_problem(problem)));
    }

    /// Before the step with this index.
    pub fn stop_flow(&mut self, session: &Session, standing: &Standing, step: usize, error: ActionError) {
        let titles = standing.flow.steps.get(step).and_then(|step| step.target.as_ref()).map(|aim| aim.under.concat());
        let is_other_meaning = match &error {
            ActionError::Drifted { drift: Drift::Titles(_), .. } => !params_in(&titles.unwrap_or_default()).is_empty(),
            other => matches!(other, ActionError::Drifted { .. }),
        };
        let progress = self.stop_at(session, standing, step, !is_other_meaning);
        self.failure = Some(Failure::Action { error, progress });
    }

    /// In the script of the step with this index, whose own report says why.
    pub fn stop_flow_in_script(&mut self, session: &Session, standing: &Standing, step: usize, own: Self) {
        let place = self.stop_at(session, standing, step, true);
        self.failure = own.failure.map(|failure| match failure {
            Failure::Action { error, progress } => Failure::Action { error, progress: safe!("{}{}", place, progress) },
            Failure::Refused(words) => Failure::Refused(safe!("{}{}", place, words)),
        });
    }

    /// Says how to go on, and gives the words for where the run has stopped.
    fn stop_at(&mut self, session: &Session, standing: &Standing, index: usize, may_repair: bool) -> Safe {
        self.add_rows(session, standing);
        (self.show, self.has_switched) = (Show::Change, true);
        let (voice, number) = (self.voice(session), standing.results.len() + 1);
        let step = &standing.flow.steps[index.min(standing.flow.steps.len() - 1)];
        let file = voice.path(&Shelf::shown(standing.name));
        let mut advice = match (self.settings.caller, step.verb) {
            (Caller::Command, _) => {
                safe!("edit {}, or run the flow after pith open to repair it with pith run --resume --target", file)
            }
            (_, Verb::Script) => {
                safe!("browser_run {{resume:true, target?}} goes on; to mend the script for good, edit {}", file)
            }
            _ if !may_repair => {
                safe!("a repair keeps the record and the destination; if these are right, edit {}", file)
            }
            _ if step.target.is_some() => "browser_run {resume:true, target} repairs the step and goes on".into(),
            _ => "browser_run {resume:true} tries the step again".into(),
        };
        let mut place = safe!("{} stopped", voice.inline(standing.name, LONGEST_TEXT));
        if standing.is_batch {
            advice.push(safe!("; to pass over the row, run the flow with skip:[{}]", number));
            place = safe!("{}\n{} stopped", voice.tally(standing), voice.row(number, &standing.label));
        }
        self.asides.push(advice);
        let when = if step.verb == Verb::Script { "in" } else { "before" };
        safe!("{} {} step {} ({}): ", place, when, index + 1, Safe::block(&step.verb.word()))
    }
}
