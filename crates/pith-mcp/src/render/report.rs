//! Gathering what a call's actions did and read, until the reply is put together.

use std::path::PathBuf;
use std::sync::Arc;

use pith_browser::Error;
use pith_session::{Action, ActionError, Done, Event, PageStatus, Performed, Session};
use pith_view::text::{counted, inline};
use pith_view::tree::{Key, Tree};
use pith_view::{Budget, Found, Look, Safe, safe};

use super::performed::Said;
use super::{Reader, Style, Voice, code};
use crate::mcp::Image;
use crate::settings::Settings;

/// What a reply says of the page, least first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Show {
    #[default]
    Nothing,
    /// What changed, if anything did.
    Change,
    /// What changed, or that nothing did.
    Digest,
    /// A view of a page just arrived at.
    Arrival,
    /// A view that assumes no memory.
    View,
}

/// Something that was read, to be fitted into its share of the budget.
pub(super) enum Output {
    /// Text whose marks are about this tree. What does not fit is folded.
    Text(Safe, Option<Arc<Tree>>),
    /// Text that is held to so many tokens unless more are asked for.
    Brief(Safe, usize),
    /// What an inspection found, whose marks are about this tree. It is held to its own size in the same way.
    Findings(Safe, Arc<Tree>),
    View(Arc<Tree>, Look),
    Fold(String, Option<Arc<Tree>>),
    /// Matches, and how many to show.
    Found(Arc<Tree>, Found, Option<usize>),
}

/// Where in a run a step stands.
#[derive(Clone, Copy)]
pub struct StepPlace {
    /// From 1.
    pub number: usize,
    /// The name of its tool.
    pub tool: &'static str,
}

/// Why a call ended early.
pub(super) enum Failure {
    /// Its arguments were refused, with these words.
    Refused(Safe),
    /// An action failed. `progress` says how far the call had got.
    Action { error: ActionError, progress: Safe },
}

/// All that one call has to say.
pub struct Report {
    pub(super) settings: Arc<Settings>,
    pub(super) reader: Reader,
    /// A budget that the call asked for.
    pub(super) budget: Option<Budget>,
    /// What was done.
    pub(super) lines: Vec<Safe>,
    /// Lines for after `!`, beside those of events.
    pub(super) asides: Vec<Safe>,
    pub(super) code: Vec<String>,
    pub(super) outputs: Vec<Output>,
    pub(super) image: Option<Image>,
    pub(super) show: Show,
    pub(super) failure: Option<Failure>,
    /// The fields that were typed into, and what a view would show in them.
    pub(super) entered: Vec<(Key, String)>,
    /// The last action gave the answer to a question, so a new page needs only a glance.
    pub(super) has_read: bool,
    /// The reply ends in a view, unless the client has had one of this large page and needs only what changed.
    pub(super) tells_where_it_stands: bool,
    /// The page has been given input.
    pub(super) has_acted: bool,
    /// Another tab has become current.
    pub(super) has_switched: bool,
    /// The page before and after each search that scrolled it. What that changed is not news.
    pub(super) scrolled: Vec<(Arc<Tree>, Arc<Tree>)>,
    /// The last view that a script was given. If it returns that, the client has seen the page.
    pub(super) script_view: Option<(Safe, Output)>,
    /// The files that a script has saved, each with the words for it.
    pub(super) script_files: Vec<(PathBuf, Safe)>,
    /// Which of the asides says that a script's click has turned pages.
    pub(super) pages_turned_aside: Option<usize>,
}

impl Report {
    pub fn new(settings: Arc<Settings>, budget: Option<Budget>) -> Self {
        Self {
            reader: Reader::with(&settings.tools),
            settings,
            budget,
            lines: Vec::new(),
            asides: Vec::new(),
            code: Vec::new(),
            outputs: Vec::new(),
            image: None,
            show: Show::Nothing,
            failure: None,
            entered: Vec::new(),
            has_read: false,
            tells_where_it_stands: false,
            has_acted: false,
            has_switched: false,
            scrolled: Vec::new(),
            script_view: None,
            script_files: Vec::new(),
            pages_turned_aside: None,
        }
    }

    pub(super) fn voice<'a>(&self, session: &'a Session) -> Voice<'a> {
        Voice::new(self.reader, session)
    }

    /// The same report, for a tool that a script uses.
    pub fn in_script(self) -> Self {
        Self { reader: Reader::Script, ..self }
    }

    /// Whether the reply says something of the page as it is at the end.
    pub fn shows_page(&self) -> bool {
        self.show != Show::Nothing
    }

    /// Has the reply end in a whole view, unless the call has failed.
    pub fn end_in_view(&mut self) {
        if self.failure.is_none() {
            self.show = Show::View;
        }
    }

    pub fn note_unknown_arguments(&mut self, tool: &'static str, names: &[String]) {
        if !names.is_empty() {
            self.asides.push(safe!("{} has no argument {}", tool, inline(&names.join(", "), 100)));
        }
    }

    /// Gives the settings in force as the result.
    pub fn add_settings(&mut self, session: &Session) {
        self.give(Safe::block(&self.settings.to_json_for(session).to_string()));
    }

    pub(super) fn give(&mut self, text: impl Into<Safe>) {
        self.outputs.push(Output::Text(text.into(), None));
    }

    /// Before each step of a run: only the last decides what is said of the page.
    pub fn begin_step(&mut self) {
        self.lines.clear();
        self.show = self.show.min(Show::Change);
        self.has_read = false;
    }

    /// After the last step of a run.
    pub fn end_run(&mut self, steps: usize) {
        self.lines = vec![if steps == 1 { "done".into() } else { safe!("all {} steps done", steps) }];
    }

    /// Adds what an action did and read. `before` is how the page stood before it. Saving what was read may fail.
    pub fn add(
        &mut self,
        session: &mut Session,
        action: &Action,
        style: &Style,
        before: &PageStatus,
        done: Done,
    ) -> Result<(), ActionError> {
        self.add_effects(session, before, &done);
        self.add_entered(&done);
        let mut inputs = Vec::new();
        for performed in &done.performed {
            match self.voice(session).performed(performed) {
                Said::Nothing | Said::Aside(_) => {}
                Said::Input(words) => inputs.push(words),
                Said::Confirmation(words) => self.lines.push(words),
                Said::Result(words) => self.give(words),
            }
            if matches!(performed, Performed::Navigated(_) | Performed::Traversed(_) | Performed::Reloaded) {
                self.show = Show::Arrival;
            }
        }
        if let Action::FillForm(fields) = action {
            inputs = vec![safe!("filled {}", counted(fields.len(), "field"))];
        }
        // A search or a reading says itself how many pages it has turned.
        if !inputs.is_empty() && !matches!(action, Action::Find { .. } | Action::Read(_)) {
            self.confirm(Safe::join(inputs, " and "));
        }
        match done.data {
            Some(data) => self.add_data(session, style, data),
            None => Ok(()),
        }
    }

    /// Says what was done to the page, and has the reply say what that changed.
    pub(super) fn confirm(&mut self, words: Safe) {
        self.lines.push(words);
        self.show = self.show.max(Show::Digest);
    }

    /// Adds what follows from an action whether or not it reached its end. It confirms nothing.
    pub fn add_effects(&mut self, session: &Session, before: &PageStatus, done: &Done) {
        let has_selected = done.performed.iter().any(|performed| matches!(performed, Performed::SelectedTab(_)));
        self.has_acted |= done.touched_page;
        if done.touched_page || has_selected {
            self.show = self.show.max(Show::Change);
        }
        self.has_switched |=
            has_selected || done.events.iter().any(|event| matches!(event, Event::PopupFollowed { .. }));
        for performed in &done.performed {
            if let Said::Aside(words) = self.voice(session).performed(performed) {
                self.asides.push(words);
            }
        }
        if self.settings.replies.codegen {
            self.code.extend(code::lines(session, before, done));
        }
    }

    pub(super) fn add_entered(&mut self, done: &Done) {
        for performed in &done.performed {
            if let Performed::Filled { field, shown, .. } = performed {
                self.entered.retain(|(earlier, _)| earlier != field);
                self.entered.push((*field, shown.clone()));
            }
        }
    }

    /// Ends the call because its arguments were refused.
    pub fn refuse(&mut self, words: Safe) {
        self.failure = Some(Failure::Refused(words));
    }

    /// Ends the call because an action failed, at this step if it is a run.
    pub fn fail(&mut self, error: ActionError, step: Option<StepPlace>) {
        let progress = step.map_or_else(Safe::default, |StepPlace { number, tool }| {
            let done = match number - 1 {
                0 => "no step done".into(),
                1 => "step 1 done".into(),
                last => safe!("steps 1-{} done", last),
            };
            safe!("{}; step {} ({}) failed: ", done, number, tool.trim_start_matches("browser_"))
        });
        self.end_in_failure(error, progress);
    }

    /// Ends a call whose every action was done, because the page did not keep what they had entered or sent.
    pub fn fail_at_end(&mut self, error: ActionError) {
        self.end_in_failure(error, "every action was done, but ".into());
    }

    /// The same where the call's time is up before its run has ended.
    pub fn fail_at_pause(&mut self, error: ActionError, steps_done: usize) {
        self.end_in_failure(error, safe!("not finished: {} done, but ", counted(steps_done, "step")));
        self.offer_resuming();
    }

    fn end_in_failure(&mut self, error: ActionError, progress: Safe) {
        self.lines.clear();
        self.has_read = false;
        self.show = self.show.min(Show::Change);
        self.failure = Some(Failure::Action { error, progress });
    }
}

impl Failure {
    /// Its words, and the page that their marks are about. With `is_explained`, the lines after it name what is open.
    pub(super) fn words(&self, voice: Voice, is_explained: bool) -> (Safe, Option<Arc<Tree>>) {
        let (error, progress) = match self {
            Self::Refused(words) => return (words.clone(), None),
            Self::Action { error, progress } => (error, progress),
        };
        match error {
            ActionError::Browser(Error::Dialog) if is_explained => {
                (safe!("{}not done: a dialog is open", progress), None)
            }
            ActionError::Browser(Error::Closed) if is_explained => (safe!("{}not done", progress), None),
            _ => {
                let explanation = voice.explain(error);
                (safe!("{}{}", progress, explanation.text()), explanation.tree)
            }
        }
    }
}
