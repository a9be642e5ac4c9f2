//! The words for flows: what was saved, what there is, and how a run stands.

mod export;
mod problems;
mod results;

use pith_session::{Described, Drift, Element, Session};
use pith_view::text::counted;
use pith_view::{Safe, safe};

pub use self::export::{is_exported_test, playwright_test, string_literal};
pub use self::results::{Outcome, RowResult, Standing};
use super::errors::Explanation;
use super::{Report, Voice};
use crate::flow::{Aim, Flow, MOST_RECORDED, Problem, Recording, Shelf, Step, Verb};

/// In characters: enough of a name, a value or an address to know it again.
const LONGEST_TEXT: usize = 80;
/// In characters, of a target with its row and titles.
const LONGEST_TARGET: usize = 200;
/// On arriving at a site, so many of its flows are named.
const MOST_MENTIONED: usize = 5;

impl Voice<'_> {
    pub(super) fn drifted(self, element: &Element, described: &Described, drift: &Drift) -> Explanation {
        let expected = self.inline(&described.to_string(), LONGEST_TARGET);
        let cause = match drift {
            Drift::Itself => {
                let record = element.record.as_ref().map(|record| safe!(" in {}", record)).unwrap_or_default();
                safe!("expected {}, and this is {}{}", expected, element.label, record)
            }
            Drift::Titles(titles) if titles.is_empty() => safe!("expected {}, and it is under no title", expected),
            Drift::Titles(titles) => {
                let titles = Safe::join(titles.iter().map(|title| self.quoted(title, LONGEST_TEXT)), ", ");
                safe!("expected {}, and {} is under {}", expected, element.label, titles)
            }
            Drift::LeadsTo(route) => {
                let wanted = self.inline(described.leads_to.as_deref().unwrap_or_default(), LONGEST_TEXT);
                safe!("{} should lead to {}, and leads to {}", element.label, wanted, self.inline(route, LONGEST_TEXT))
            }
        };
        Explanation::new(cause, "")
    }

    fn names(self, names: impl IntoIterator<Item = impl AsRef<str>>) -> Safe {
        Safe::join(names.into_iter().map(|name| self.inline(name.as_ref(), LONGEST_TEXT)), ", ")
    }

    /// `raise(person, salary)`.
    fn signature(self, name: &str, flow: &Flow) -> Safe {
        safe!("{}({})", self.inline(name, LONGEST_TEXT), self.names(flow.params.iter().map(|(name, _)| name)))
    }

    fn aim(self, aim: &Aim) -> Safe {
        match &aim.selector {
            Some(selector) => self.inline(selector, LONGEST_TARGET),
            None => self.inline(&aim.description().to_string(), LONGEST_TARGET),
        }
    }

    /// A step on one line.
    fn step(self, step: &Step) -> Safe {
        let mut parts = vec![Safe::block(&step.verb.word())];
        parts.extend(step.url.iter().chain(&step.key).chain(&step.code).map(|text| self.inline(text, LONGEST_TEXT)));
        parts.extend(step.target.iter().map(|aim| self.aim(aim)));
        parts.extend(step.onto.iter().map(|aim| safe!("onto {}", self.aim(aim))));
        parts.extend(step.words.iter().map(|words| self.quoted(words, LONGEST_TEXT)));
        let texts = step.text.iter().chain(&step.options).chain(&step.files);
        parts.extend(texts.map(|text| safe!("= {}", self.quoted(text, LONGEST_TEXT))));
        let marks = [
            (step.accept == Some(true), "OK"),
            (step.accept == Some(false), "Cancel"),
            (step.double, "twice"),
            (step.button.is_some(), "with another button"),
            (!step.modifiers.is_empty(), "with keys held"),
            (step.submit, "and Enter"),
            (step.gone, "to go"),
            (step.optional, "(if there)"),
            (step.commits && step.verb != Verb::Script, "(taken to store)"),
        ];
        parts.extend(marks.into_iter().filter(|(holds, _)| *holds).map(|(_, words)| words.into()));
        let effects = step.expect.write.clone().map(String::from).into_iter().chain(step.expect.address.clone());
        parts.extend(effects.map(|effect| safe!("→ {}", self.inline(&effect, LONGEST_TEXT))));
        Safe::join(parts, " ")
    }
}

impl Report {
    pub fn refuse_flow(&mut self, session: &Session, problem: &Problem) {
        self.refuse(self.voice(session).flow_problem(problem));
    }

    pub fn add_saved_flow(&mut self, session: &Session, name: &str, flow: &Flow, has_split_script: bool) {
        let voice = self.voice(session);
        let mut lines = vec![safe!("saved {} as {}", voice.signature(name, flow), voice.path(&Shelf::shown(name)))];
        lines.extend((1_usize..).zip(&flow.steps).map(|(number, step)| safe!("{} {}", number, voice.step(step))));
        let own = flow.sign_in_steps();
        if !own.is_empty() {
            lines.push(safe!(
                "steps {}-{} sign in, and are passed over when that is not needed",
                own.start + 1,
                own.end
            ));
        }
        if flow.steps.len() > 1 {
            lines.push("to leave out detours, save again with skip:[numbers] and overwrite:true".into());
        }
        self.give(Safe::join(lines, "\n"));
        for secret in flow.secrets().iter().filter(|secret| session.secret_name(secret).is_none()) {
            let name = voice.inline(secret, LONGEST_TEXT);
            self.asides.push(safe!("the password is not saved; a run needs {} in --secrets or in params", name));
        }
        let is_by_position = |step: &Step| {
            let selector = step.target.as_ref().and_then(|aim| aim.selector.as_deref());
            step.verb != Verb::Wait
                && selector.is_some_and(|selector| selector.contains(":nth-") || selector.contains(".nth("))
        };
        for (number, _) in (1_usize..).zip(&flow.steps).filter(|(_, step)| is_by_position(step)) {
            self.asides.push(safe!(
                "no words tell the target of step {} from others, so a new order would mislead it",
                number
            ));
        }
        for (number, param) in flow.fixed_addresses() {
            let cause =
                safe!("the address of step {} has {} in another spelling", number, voice.inline(param, LONGEST_TEXT));
            self.asides
                .push(safe!("{}, and will not change with it; reach that page by a link, or add a parameter", cause));
        }
        if has_split_script {
            self.asides.push(
                "a script was saved as its actions, without its result and its checks; whole:true keeps it as it is"
                    .into(),
            );
        }
    }

    pub fn note_unseen_script(&mut self) {
        let cause = "this script was not seen to run, so a password in it is saved as it is written";
        self.asides.push(safe!("{}; run it, then save it again with overwrite:true", cause));
    }

    /// Says what a session has done that is not in the flow.
    pub fn note_unrecorded(&mut self, recording: &Recording) {
        if recording.is_cut {
            self.asides.push(safe!("only the last {} actions were kept, so the first are missing", MOST_RECORDED));
        }
        if recording.has_setup {
            self.asides.push("changes to cookies, storage, routes or the window are not part of a flow".into());
        }
    }

    pub fn add_flow_list(&mut self, session: &Session, flows: &[(Result<Flow, Problem>, String)]) {
        let voice = self.voice(session);
        let line = |(flow, name): &(Result<Flow, Problem>, String)| match flow {
            Ok(flow) => {
                let mut line = safe!("{}: {}", voice.signature(name, flow), counted(flow.steps.len(), "step"));
                for (words, names) in [(" at ", flow.origins()), ("; secrets: ", flow.secrets())] {
                    if !names.is_empty() {
                        line.push(safe!("{}{}", words, voice.names(names)));
                    }
                }
                line
            }
            Err(problem) => safe!("{}: {}", voice.inline(name, LONGEST_TEXT), voice.flow_problem(problem)),
        };
        if flows.is_empty() {
            return self.give("there are no flows in pith-flows; do a task, then save it");
        }
        self.give(Safe::join(flows.iter().map(line), "\n"));
    }

    /// Says that the site has these flows.
    pub fn note_flows(&mut self, session: &Session, flows: &[(Flow, String)]) {
        let voice = self.voice(session);
        let named = flows.iter().take(MOST_MENTIONED).map(|(flow, name)| voice.signature(name, flow));
        let more = if flows.len() > MOST_MENTIONED {
            safe!(" and {} more", flows.len() - MOST_MENTIONED)
        } else {
            Safe::default()
        };
        if !flows.is_empty() {
            self.asides.push(safe!("browser_flow can run these for this site: {}{}", Safe::join(named, ", "), more));
        }
    }

    /// `kept` is the copy of the test that the file held before.
    pub fn add_exported(&mut self, session: &Session, file: &str, flow: &Flow, kept: Option<&str>) {
        let voice = self.voice(session);
        self.asides
            .extend(kept.map(|copy| safe!("the test that it replaces is kept as {}", voice.path(copy.as_ref()))));
        let mut words = safe!("saved {}; npx playwright test runs it", voice.path(file.as_ref()));
        if !flow.secrets().is_empty() {
            words.push(safe!(", with {} in the environment", voice.names(flow.secrets())));
        }
        self.give(words);
    }
}
