//! What a session has done since its start or its last save, as far as it could become a flow.

use std::collections::VecDeque;
use std::sync::LazyLock;

use percent_encoding::percent_decode_str;
use pith_browser::tab::PageMessage;
use pith_session::{Action, Element, Event, Session, Sighted};
use pith_view::spreadsheet::column_key;
use regex::Regex;

use super::{Problem, Sent, Step, Verb, Watch, source};

/// So many actions are kept, each in a few kilobytes. A longer task is a loop, which a script holds in a few lines.
pub const MOST_RECORDED: usize = 1000;
/// In bytes, of the texts and scripts of all actions together.
const MOST_RECORDED_BYTES: usize = 16 << 20;
/// So many messages are kept of one action.
const MOST_MESSAGES: usize = 8;

/// What is done in a browser and cannot be a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unkept {
    /// The mouse was used by coordinates.
    Position,
    /// Nothing would find its element again.
    NoTarget,
    /// The tab was handed to a person.
    Person,
    /// A function worked many elements at once, or data was dropped.
    Other,
}

/// The element of an action.
#[derive(Clone)]
pub enum Seen {
    Sighted(Box<Sighted>),
    /// Only the source of the locator that a script gave is known.
    Selector(String),
}

/// One action, with its texts as they were.
#[derive(Clone, Default)]
pub struct Entry {
    /// All of its step but the targets and what is expected.
    pub(super) step: Step,
    pub(super) target: Option<Seen>,
    pub(super) onto: Option<Seen>,
    /// What finds its element in Playwright, where its role and name do not.
    pub(super) locator: Option<String>,
    /// Its text is a password.
    pub(super) is_password: bool,
    pub(super) unkept: Option<Unkept>,
    /// The address at which it began.
    pub(super) began_at: String,
    /// What followed it.
    pub(super) arrived_at: Option<String>,
    pub(super) write: Option<Sent>,
    pub(super) dialog: Option<String>,
    pub(super) has_opened_tab: bool,
    pub(super) has_bare_text: bool,
    pub(super) messages: Vec<PageMessage>,
    /// The number of the script that did it.
    script: Option<usize>,
}

impl Entry {
    pub(super) fn of(step: Step) -> Self {
        Self { step, ..Self::default() }
    }

    /// A script that has not been seen to run.
    pub fn of_script(code: String) -> Self {
        Self::of(Step { code: Some(code), commits: true, ..Step::new(Verb::Script) })
    }

    fn opening(address: &str) -> Self {
        Self::of(Step { url: Some(address.to_owned()), ..Step::new(Verb::Open) })
    }

    fn bytes(&self) -> usize {
        [&self.step.text, &self.step.code, &self.step.url].into_iter().flatten().map(String::len).sum()
    }

    fn enters_into(&self, field: &Element) -> bool {
        self.step.verb.enters() && matches!(&self.target, Some(Seen::Sighted(own)) if own.element.node == field.node)
    }

    fn is_input(&self) -> bool {
        !self.step.verb.reads() && !matches!(self.step.verb, Verb::Open | Verb::Wait | Verb::Scroll)
    }
}

/// A script that the session has run. Its own entry stands before those of its actions.
#[derive(Clone, Copy, Default)]
struct Run {
    number: usize,
    /// It ran to its end as it is written, and no tool was used meanwhile.
    is_complete: bool,
    is_spoilt: bool,
    has_returned: bool,
}

/// The entries that a save is to use.
pub struct Selection {
    pub entries: Vec<Entry>,
    /// The passwords that were typed, also in entries that are left out.
    pub passwords: Vec<String>,
    /// A script's result, or its checks, are lost, since only its actions are kept.
    pub has_split_script: bool,
}

/// The actions of one session.
#[derive(Default)]
pub struct Recording {
    entries: VecDeque<Entry>,
    bytes: usize,
    runs: Vec<Run>,
    /// Older entries were dropped to stay within the limits.
    pub is_cut: bool,
    /// Cookies, routes or the like were changed, which a flow does not do.
    pub has_setup: bool,
    /// The entries have been saved. They are kept for another save, until the next action.
    is_saved: bool,
    /// A flow has run since the last entry, so the page is not where that left it.
    has_gap: bool,
    /// The write of the last entry had no answer yet.
    pub(super) unanswered: Option<Watch>,
    /// The actions that come now are a replay's, or a script's.
    pub is_off: bool,
    pub is_in_script: bool,
}

impl Recording {
    pub fn begin_call(&mut self) {
        (self.is_off, self.is_in_script) = (false, false);
    }

    /// Leaves out the actions of the rest of this call, which are a replay's.
    pub fn pause(&mut self) {
        (self.is_off, self.has_gap) = (true, true);
    }

    pub(super) fn last_mut(&mut self) -> Option<&mut Entry> {
        self.entries.back_mut().filter(|_| !self.is_saved)
    }

    pub(super) fn drop_last(&mut self) {
        self.bytes -= self.entries.pop_back().map_or(0, |entry| entry.bytes());
    }

    pub(super) fn push(&mut self, mut entry: Entry) {
        if self.is_saved {
            *self = Self { is_in_script: self.is_in_script, ..Self::default() };
        }
        if std::mem::take(&mut self.has_gap) && entry.step.verb != Verb::Open && !self.entries.is_empty() {
            self.entries.push_back(Entry::opening(&entry.began_at));
            self.bytes += entry.began_at.len();
        }
        match self.runs.last_mut() {
            Some(run) if self.is_in_script => entry.script = Some(run.number),
            Some(run) => run.is_spoilt |= !run.is_complete,
            None => {}
        }
        self.bytes += entry.bytes();
        self.entries.push_back(entry);
        while self.entries.len() > MOST_RECORDED || self.bytes > MOST_RECORDED_BYTES {
            self.make_room();
        }
    }

    /// A long script gives up its actions, and can then be kept only whole. Otherwise the oldest entry goes.
    fn make_room(&mut self) {
        let running = self.entries.back().and_then(|last| last.script);
        let first = self.entries.iter().position(|entry| running.is_some() && entry.script == running);
        let dropped = match first.filter(|first| self.entries.len() - first > MOST_RECORDED / 2) {
            Some(first) => {
                self.entries[first].unkept = Some(Unkept::Other);
                self.entries.remove(self.entries.len() - 2)
            }
            None => {
                self.is_cut = true;
                self.entries.pop_front()
            }
        };
        self.bytes -= dropped.map_or(0, |entry| entry.bytes());
        let oldest = self.entries.iter().find_map(|entry| entry.script);
        self.runs.retain(|run| oldest.is_some_and(|oldest| run.number >= oldest));
    }

    /// Adds the page's messages to the last action, and notes a field that was left without one of its options.
    pub fn hear(&mut self, events: &[Event]) {
        let is_off = self.is_off || self.has_gap;
        for event in events.iter().filter(|_| !is_off) {
            if let Event::NoOptionPicked(field) = event
                && let Some(entry) = self.entries.iter_mut().rfind(|entry| entry.enters_into(field))
            {
                entry.has_bare_text = true;
            }
        }
        let Some(last) = self.last_mut().filter(|_| !is_off) else { return };
        for event in events {
            if let Event::Message(message) = event
                && last.messages.len() < MOST_MESSAGES
                && last.messages.iter().all(|known| known.text != message.text)
            {
                last.messages.push(message.clone());
            }
        }
    }

    /// Notes the answer that the last action's write has had since, and where that led.
    pub fn catch_up(&mut self, session: &Session) {
        if let Some(watch) = self.unanswered.take()
            && let Some(last) = self.last_mut()
        {
            let number = last.write.as_ref().map(|write| write.number);
            last.write = watch.writes().into_iter().find(|write| Some(write.number) == number).or(last.write.take());
            last.arrived_at = watch.has_moved(session).then(|| Watch::begin(session).address);
        }
    }

    /// Has the last action, which read something, save that as it was asked to.
    pub fn note_file(&mut self, action: &Action, file: Option<String>, append: bool) {
        let is_kept = !self.is_off && matches!(action, Action::Read(_) | Action::Find { .. } | Action::Evaluate { .. });
        if let Some(last) = self.last_mut().filter(|last| is_kept && last.step.verb.reads()) {
            (last.step.file, last.step.append) = (file, append);
        }
    }

    pub fn begin_script(&mut self, code: &str, session: &Session) {
        if self.is_off {
            return;
        }
        self.catch_up(session);
        self.push(Entry { began_at: Watch::begin(session).address, ..Entry::of_script(code.to_owned()) });
        let number = self.runs.last().map_or(0, |run| run.number + 1);
        if let Some(entry) = self.entries.back_mut() {
            entry.script = Some(number);
            self.runs.push(Run { number, is_spoilt: has_refs(code), ..Run::default() });
        }
    }

    /// The last script goes on with another target than its source has.
    pub fn spoil_script(&mut self) {
        if let Some(run) = self.runs.last_mut().filter(|_| !self.is_off) {
            run.is_spoilt = true;
        }
    }

    pub fn end_script(&mut self, has_returned: bool) {
        if let Some(run) = self.runs.last_mut().filter(|_| !self.is_off) {
            (run.is_complete, run.has_returned) = (true, has_returned);
        }
    }

    /// The passwords that were typed.
    pub fn passwords(&self) -> Vec<String> {
        self.entries.iter().filter(|entry| entry.is_password).filter_map(|entry| entry.step.text.clone()).collect()
    }

    /// Whether this script has been seen to run to its end, so that the passwords in it are known.
    pub fn has_run(&self, code: &str) -> bool {
        let is_complete =
            |entry: &Entry| self.runs.iter().any(|run| Some(run.number) == entry.script && run.is_complete);
        let is_it = |entry: &&Entry| entry.step.code.as_deref().map(str::trim) == Some(code.trim());
        self.entries.iter().filter(is_it).any(is_complete)
    }

    /// The entries for a flow, without those of these numbers. `whole` says whether scripts are kept whole; if it does
    /// not, those are that loop, check, compute what they enter, or only read.
    pub fn select(&self, whole: Option<bool>, skip: &[usize]) -> Result<Selection, Problem> {
        let mut selection = Selection { entries: Vec::new(), passwords: self.passwords(), has_split_script: false };
        let mut kept_whole = None;
        for entry in &self.entries {
            if entry.step.verb != Verb::Script || entry.script.is_none() {
                selection.entries.extend((entry.script.is_none() || entry.script != kept_whole).then(|| entry.clone()));
                continue;
            }
            let run = self.runs.iter().find(|run| Some(run.number) == entry.script).copied().unwrap_or_default();
            let actions: Vec<&Entry> =
                self.entries.iter().filter(|other| other.script == entry.script).skip(1).collect();
            let code = entry.step.code.as_deref().unwrap_or_default();
            let only_reads = !actions.iter().any(|action| action.is_input() || action.write.is_some());
            let needs_whole = entry.unkept.is_some() || actions.iter().any(|action| action.unkept.is_some());
            let is_better_whole = needs_whole
                || loops(code)
                || checks(code, &actions)
                || computes(code, &actions)
                || only_reads && run.has_returned;
            if run.is_complete && !run.is_spoilt && whole.unwrap_or(is_better_whole) {
                kept_whole = entry.script;
                selection.entries.push(as_whole(entry, &actions, only_reads));
            } else if entry.unkept.is_some() {
                selection.entries.push(entry.clone());
            } else {
                selection.has_split_script |= run.has_returned || checks(code, &actions);
            }
        }
        if whole == Some(true) && selection.entries.iter().all(|entry| entry.step.verb != Verb::Script) {
            return Err(Problem::NoWholeScript);
        }
        begin_with_opening(&mut selection.entries);
        let count = selection.entries.len();
        if let Some(&number) = skip.iter().find(|number| !(1..=count).contains(number)).filter(|_| count > 0) {
            return Err(Problem::NothingToSkip { number, count });
        }
        let numbered = (1..).zip(selection.entries).filter(|(number, _)| !skip.contains(number));
        let numbered: Vec<(usize, Entry)> = numbered.collect();
        if let Some((number, why)) = numbered.iter().find_map(|(number, entry)| Some((*number, entry.unkept?))) {
            return Err(Problem::Unrepeatable { number, why });
        }
        selection.entries = numbered.into_iter().map(|(_, entry)| entry).collect();
        begin_with_opening(&mut selection.entries);
        if selection.entries.is_empty() { Err(Problem::NothingRecorded) } else { Ok(selection) }
    }

    /// After a save. If steps were skipped, the next save counts those that are left, as the client was told them.
    pub fn mark_saved(&mut self, left: Option<Vec<Entry>>) {
        if let Some(left) = left {
            self.entries = left.into_iter().map(|entry| Entry { script: None, ..entry }).collect();
        }
        self.is_saved = true;
    }
}

/// A script's entry, with what followed its actions.
fn as_whole(script: &Entry, actions: &[&Entry], only_reads: bool) -> Entry {
    let alerts = actions.iter().flat_map(|action| &action.messages).filter(|message| message.is_error);
    let dialogs = actions.iter().filter_map(|action| action.dialog.clone());
    let messages = alerts.cloned().chain(dialogs.map(|text| PageMessage { text, is_error: true, is_gone: true }));
    let mut entry = Entry { unkept: None, messages: messages.collect(), ..script.clone() };
    entry.step.commits = !only_reads;
    // One that opens its own page needs none opened for it.
    if actions.first().is_some_and(|first| first.step.verb == Verb::Open) {
        entry.began_at.clear();
    }
    entry
}

/// A flow must not depend on where the browser happens to be.
fn begin_with_opening(entries: &mut Vec<Entry>) {
    let needs_page = |first: &&Entry| first.step.url.is_none() && !matches!(&*first.began_at, "" | "about:blank");
    if let Some(first) = entries.first().filter(needs_page) {
        entries.insert(0, Entry::opening(&first.began_at));
    }
}

/// Whether a script has typed a text, or opened an address, that is not in its source. It will be another next time.
fn computes(code: &str, actions: &[&Entry]) -> bool {
    let written = column_key(&code.replace(r"\n", ""));
    let is_written = |text: &str| written.contains(&column_key(text)) || code.contains(text);
    actions.iter().any(|action| match (&action.step.url, &action.step.text) {
        (Some(address), _) => {
            let last_part = address.trim_end_matches('/').rsplit(['/', ':']).next().unwrap_or_default();
            !is_written(last_part) && !is_written(&percent_decode_str(last_part).decode_utf8_lossy())
        }
        (None, Some(text)) => action.step.verb.enters() && action.step.verb != Verb::Tick && !is_written(text),
        (None, None) => false,
    })
}

/// Whether a script decides or asserts something that no step holds, or waits for a request that none of them made.
fn checks(code: &str, actions: &[&Entry]) -> bool {
    static CHECK: LazyLock<Regex> = LazyLock::new(|| {
        let assertions = r"\.to(Have(Text|Value|Count|Attribute|Class|Title|Length)|Contain\w*|Match|Equal|Be(Checked|Truthy|Falsy)?)\(";
        Regex::new(&format!(r"\b(if|throw|waitForFunction)\b|{assertions}")).expect("a valid pattern")
    });
    let code = source::code_of(code);
    let awaited = code.matches("waitForResponse").count() + code.matches("waitForRequest").count();
    CHECK.is_match(&code) || awaited > actions.iter().filter(|action| action.write.is_some()).count()
}

fn loops(code: &str) -> bool {
    static LOOP: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\b(for|for await|while|forEach)\s*\(").expect("a valid pattern"));
    LOOP.is_match(&source::code_of(code))
}

/// Whether a script names an element by a ref, which means nothing in another session.
fn has_refs(code: &str) -> bool {
    static REF: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"^\s*(aria-ref=|ref=)?\[?(f\d+)?e\d+\]?\s*(>>|$)").expect("a valid pattern"));
    source::literals(code).into_iter().any(|literal| REF.is_match(&code[literal.content]))
}
