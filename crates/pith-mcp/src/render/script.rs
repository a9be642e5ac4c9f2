//! What a script printed and returned, why it stopped, and how a run can go on.

use pith_script::{Ending, LONGEST_COMPUTATION, MOST_MEMORY, Returned, Thrown};
use pith_session::action::{PictureDestination, Screenshot};
use pith_session::data::Paging;
use pith_session::files::Saved;
use pith_session::{Action, ActionError, Data, Done, Outcome, PageStatus, Session};
use pith_view::text::{counted, quote};
use pith_view::tree::Node;
use pith_view::{Safe, safe};

use super::performed::Said;
use super::report::{Failure, Show};
use super::{Form, Reader, Report, Style};

pub const NOTHING_TO_RESUME: &str = "there is no stopped run to resume; start a new one";
pub const NO_TARGET_TO_CORRECT: &str = "the run did not stop at a target; resume it without one";

/// In characters: an error's message, with the start of a value in it.
const LONGEST_THROWN: usize = 600;
/// In characters: a title and a sentence, which is enough to tell an advertisement from a warning.
const LONGEST_DIALOG_TEXT: usize = 160;

impl Report {
    /// Ends a run whose call has no more time.
    pub fn pause(&mut self, steps_done: usize) {
        let done = counted(steps_done, "step");
        self.lines =
            vec![safe!("not finished: paused after {} as the call's time is up; {{resume:true}} goes on", done)];
        self.has_read = true;
    }

    /// Ends a run that cannot go on while a person has the tab.
    pub fn pause_for_person(&mut self) {
        self.lines = vec!["not finished: paused for the person; {resume:true} waits for them and goes on".into()];
        self.has_read = true;
    }

    /// Ends a run that was to go on after a person, who has not done their part.
    pub fn pause_without_person(&mut self) {
        self.lines = vec!["not finished: the run is still paused; {resume:true} goes on all the same".into()];
    }

    /// Notes that a script was given the rows of only some pages.
    pub fn note_paging(&mut self, session: &Session, paging: Paging) {
        self.asides.push(safe!("pith.rows gave {}", self.voice(session).paging(paging)));
    }

    /// Notes that a click has turned a list's pages to look for its target.
    pub fn note_pages_turned(&mut self, session: &Session, name: &str, paging: Paging) {
        let voice = self.voice(session);
        let (name, paging) = (voice.quoted(name, 60), voice.paging(paging));
        // A loop over rows would say it for each.
        match self.pages_turned_aside.and_then(|at| self.asides.get_mut(at)) {
            Some(earlier) => *earlier = safe!("turned pages for several rows, lastly {}: {}", name, paging),
            None => {
                self.pages_turned_aside = Some(self.asides.len());
                self.asides.push(safe!("turned pages to look for {}: {}", name, paging));
            }
        }
    }

    /// Notes that a dialog was closed to get at what it covered.
    pub fn note_dialog_closed(&mut self, session: &Session, dialog: &Node) {
        let words = self.voice(session).quoted(&dialog.content(LONGEST_DIALOG_TEXT * 4), LONGEST_DIALOG_TEXT);
        self.asides.push(safe!("pressed Escape to close a dialog that came with the page: {}", words));
    }

    pub fn offer_resuming(&mut self) {
        self.asides.push("{resume:true, target?} goes on from there".into());
    }

    /// Adds what follows from one of a script's actions. Only what it saved is said.
    pub fn add_script_step(&mut self, session: &Session, before: &PageStatus, done: &Done) {
        self.add_effects(session, before, done);
        self.add_entered(done);
        for performed in &done.performed {
            if let (pith_session::Performed::SavedPdf(_), Said::Result(words)) =
                (performed, self.voice(session).performed(performed))
            {
                self.give(words);
            }
        }
    }

    pub fn add_script_picture(&mut self, session: &mut Session, action: &Action, picture: Data) -> Outcome {
        let file = match action {
            Action::Screenshot(Screenshot { destination: PictureDestination::File(name), .. }) => Some(name.clone()),
            _ => None,
        };
        self.add_data(session, &Style::new(Form::Plain, file), picture)
    }

    /// Says that a script saved a file, with so many rows if it is a table. A file that it saves again is named once.
    pub fn add_script_file(&mut self, session: &Session, file: &Saved, rows: Option<usize>) {
        let saved = self.voice(session).saved(file);
        let words = rows.map_or_else(|| saved.clone(), |rows| safe!("{}: {}", saved, counted(rows, "row")));
        self.script_files.retain(|(earlier, _)| *earlier != file.shown);
        self.script_files.push((file.shown.clone(), words));
    }

    /// Takes over what a tool in a script has to say, except what it read, which it gives. That it saved is said too.
    pub fn absorb(&mut self, session: &mut Session, mut tool: Self, has_saved: bool) -> Option<Safe> {
        self.asides.append(&mut tool.asides);
        self.code.append(&mut tool.code);
        self.scrolled.append(&mut tool.scrolled);
        self.entered.retain(|(field, _)| !tool.entered.iter().any(|(again, _)| again == field));
        self.entered.append(&mut tool.entered);
        self.show = self.show.max(tool.show.min(Show::Change));
        self.has_switched |= tool.has_switched;
        self.has_acted |= tool.has_acted;
        self.image = tool.image.take().or(self.image.take());
        let text = tool.outputs_as_text(session)?;
        self.script_view = tool.script_view.or(self.script_view.take());
        if has_saved {
            self.give(text.clone());
        }
        Some(text)
    }

    pub fn add_printed(&mut self, session: &Session, lines: &[String]) {
        for (_, words) in std::mem::take(&mut self.script_files) {
            self.give(words);
        }
        if !lines.is_empty() {
            let text = script_text(session, &lines.join("\n"));
            self.give(safe!("printed:{}{}", if text.contains('\n') { "\n" } else { " " }, text));
        }
    }

    /// `ours` are the texts that our tools gave the script. One of them is given as it is, so that its refs stand out.
    pub fn add_returned(&mut self, session: &Session, value: &Returned, ours: &[Safe], has_page: bool) {
        self.has_read = *value != Returned::Nothing;
        match value {
            Returned::Nothing if has_page => {
                self.lines = vec!["done".into()];
                self.show_where_it_stands();
            }
            Returned::Nothing => {}
            Returned::Json(json) => {
                let (json, texts) = set_apart(json, ours, |text| serde_json::Value::from(text).to_string());
                self.give(Safe::block(&session.secrets().hide(&json)));
                self.give_apart(texts);
            }
            Returned::Text(text) => match ours.iter().find(|ours| ***ours == *text) {
                Some(ours) => self.give_ours(ours),
                None => {
                    let (text, texts) = set_apart(text, ours, str::to_owned);
                    self.give(script_text(session, &text));
                    self.give_apart(texts);
                }
            },
        }
    }

    fn give_apart(&mut self, texts: Vec<&Safe>) {
        for (number, text) in (1_usize..).zip(texts) {
            self.give(safe!("text {}:", number));
            self.give_ours(text);
        }
    }

    fn give_ours(&mut self, text: &Safe) {
        match self.script_view.take_if(|(view, _)| view == text) {
            Some((_, view)) => self.outputs.push(view),
            None => self.give(text.clone()),
        }
    }

    /// `error` is the action's, if the script threw that.
    pub fn fail_script(
        &mut self,
        session: &Session,
        thrown: &Thrown,
        error: Option<ActionError>,
        steps_done: usize,
        has_page: bool,
    ) {
        self.reader = Reader::Script;
        let voice = self.voice(session);
        let line = thrown.line.map(|line| safe!(" at line {}", line)).unwrap_or_default();
        let what = thrown.method.as_ref().map_or("the script".into(), |method| voice.inline(method, 40));
        let progress = safe!("{} done; {} failed{}: ", counted(steps_done, "step"), what, line);
        self.failure = Some(match error {
            Some(error) => Failure::Action { error, progress },
            None => Failure::Refused(safe!("{}{}", progress, voice.inline(&thrown.message, LONGEST_THROWN))),
        });
        self.has_read = false;
        // A slip in the script itself needs no look at the page.
        if has_page && thrown.method.is_some() {
            self.show_where_it_stands();
        }
    }

    /// A script that the engine refused or stopped.
    pub fn stop_script(&mut self, session: &Session, ending: &Ending, steps_done: usize) {
        let voice = self.voice(session);
        let cause = match ending {
            Ending::Malformed(Thrown { message, line, .. }) => {
                let line = line.map(|line| safe!(" at line {}", line)).unwrap_or_default();
                return self.refuse(safe!("nothing was done: {}{}", voice.inline(message, LONGEST_THROWN), line));
            }
            Ending::ComputedTooLong => {
                safe!("it computed for {} s without waiting; look for an endless loop", LONGEST_COMPUTATION.as_secs())
            }
            Ending::OutOfMemory => {
                safe!("it needs over {} MB of memory; keep less, or use pith.save as you go", MOST_MEMORY >> 20)
            }
            Ending::Stalled => "it awaits a promise that nothing will settle".into(),
            Ending::Broken(fault) => safe!("its engine failed ({})", voice.inline(fault, LONGEST_THROWN)),
            Ending::Returned(_) | Ending::Threw(..) => return,
        };
        self.refuse(safe!("{} done; the script was stopped: {}", counted(steps_done, "step"), cause));
    }

    fn show_where_it_stands(&mut self) {
        self.show = Show::Change;
        self.tells_where_it_stands = true;
    }
}

/// A script's text may be the page's, so it is set apart from our lines.
fn script_text(session: &Session, text: &str) -> Safe {
    let text = session.secrets().hide(text);
    if text.contains(['\n', '"']) { Safe::fenced(&text) } else { quote(&text) }
}

/// Takes our own texts of several lines out of a returned value, where they stand as `written`, to follow it. Within
/// it they would be escaped, and their refs would not stand out.
fn set_apart<'a>(value: &str, ours: &'a [Safe], written: impl Fn(&str) -> String) -> (String, Vec<&'a Safe>) {
    let (mut value, mut texts) = (value.to_owned(), Vec::new());
    for text in ours.iter().rev().filter(|text| text.contains('\n')) {
        let within = written(text);
        if value.contains(&within) {
            texts.push(text);
            value = value.replace(&within, &written(&format!("(text {}, below)", texts.len())));
        }
    }
    (value, texts)
}
