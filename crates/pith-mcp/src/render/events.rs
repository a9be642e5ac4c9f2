//! The lines that start with `!`: what happened beside the actions, and how the page stands.

use pith_browser::state::{self, Dialog, DialogKind, MOST_DOWNLOADS, MOST_TABS};
use pith_browser::tab::{Pending, Settled};
use pith_session::{Event, PageStatus};
use pith_view::text::counted;
use pith_view::{Safe, safe};

use super::errors::ANSWER_BY_KEY;
use super::voice::{Voice, advised};

/// Of failed requests and of script errors, so many are named and the rest counted. A broken page repeats itself.
const MOST_NAMED: usize = 2;
/// The same for a run, where each may stand for another record that was refused.
const MOST_NAMED_IN_RUN: usize = 8;

/// In characters, of an alert or a toast: two sentences.
const LONGEST_MESSAGE: usize = 240;

/// An event that the client has yet to be told of.
pub struct Notice {
    /// The step of a run that it came with, from 1.
    pub step: Option<usize>,
    pub event: Event,
}

/// The events that are counted once there are many.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Family {
    FailedRequests,
    ScriptErrors,
}

/// One line, for all the events that have the same words.
struct Line {
    words: Safe,
    steps: Vec<usize>,
    family: Option<Family>,
    /// The number of the latest request that it is about.
    request: Option<usize>,
}

impl Line {
    fn text(&self) -> Safe {
        if self.steps.is_empty() { self.words.clone() } else { safe!("{}: {}", step_list(&self.steps), self.words) }
    }
}

/// `step 3`, or `steps 3, 7`.
fn step_list(steps: &[usize]) -> Safe {
    let numbers = Safe::join(steps.iter().map(|step| safe!("{}", step)), ", ");
    safe!("{} {}", if steps.len() == 1 { "step" } else { "steps" }, numbers)
}

impl Voice<'_> {
    /// A line for each thing that happened. Blocked trackers are mentioned only `with_trackers`.
    pub(super) fn notices(self, notices: &[Notice], with_trackers: bool) -> Vec<Safe> {
        let mut lines: Vec<Line> = Vec::new();
        let (mut trackers, mut blocked) = (0, 0);
        // Many records may each have brought a word of success. If the lines are folded, the others come first.
        let is_plain_message = |notice: &&Notice| matches!(&notice.event, Event::Message(message) if !message.is_error);
        let (plain_messages, others): (Vec<_>, Vec<_>) = notices.iter().partition(is_plain_message);
        for Notice { step, event } in others.into_iter().chain(plain_messages) {
            let family = match event {
                Event::TrackersBlocked(count) => {
                    trackers += count;
                    continue;
                }
                Event::RequestsBlocked(count) => {
                    blocked += count;
                    continue;
                }
                // What the reply says of the page has it.
                Event::Message(message) if !message.is_gone => continue,
                Event::RequestFailed { is_page: false, .. } => Some(Family::FailedRequests),
                Event::ScriptError { .. } => Some(Family::ScriptErrors),
                _ => None,
            };
            let words = self.event(event);
            let request = match event {
                Event::RequestFailed { is_page: false, number, .. } if self.has_refs() => Some(*number),
                _ => None,
            };
            match lines.iter_mut().find(|line| line.words == words) {
                Some(line) => {
                    line.steps.extend(step.filter(|step| !line.steps.contains(step)));
                    line.request = request;
                }
                None => lines.push(Line { words, steps: Vec::from_iter(*step), family, request }),
            }
        }
        for line in &mut lines {
            line.words.push(line.request.map(|number| safe!(" (request {})", number)).unwrap_or_default());
        }
        self.count_the_rest(&mut lines, Family::FailedRequests);
        self.count_the_rest(&mut lines, Family::ScriptErrors);
        let mut said: Vec<Safe> = lines.iter().map(Line::text).collect();
        if trackers > 0 && with_trackers {
            said.push(self.event(&Event::TrackersBlocked(trackers)));
        }
        if blocked > 0 {
            said.push(self.event(&Event::RequestsBlocked(blocked)));
        }
        said
    }

    /// Where a family has many lines, keeps the first, and adds to the last of those how many others there were.
    fn count_the_rest(self, lines: &mut Vec<Line>, family: Family) {
        let members: Vec<usize> = (0..lines.len()).filter(|&index| lines[index].family == Some(family)).collect();
        let is_run = members.iter().any(|&index| !lines[index].steps.is_empty());
        let most = if is_run { MOST_NAMED_IN_RUN } else { MOST_NAMED };
        if members.len() <= most {
            return;
        }
        let (named, others) = members.split_at(most - 1);
        let mut steps: Vec<usize> = others.iter().rev().flat_map(|&index| lines.remove(index).steps).collect();
        steps.sort_unstable();
        steps.dedup();
        let (noun, tool) = match family {
            Family::FailedRequests => ("more failed request", self.by_tools(" (browser_network_requests)", "")),
            Family::ScriptErrors => ("more script error", self.by_tools(" (browser_console_messages)", "")),
        };
        let when = if steps.is_empty() { Safe::default() } else { safe!(" in {}", step_list(&steps)) };
        lines[named[named.len() - 1]].words.push(safe!(", and {}{}{}", counted(others.len(), noun), when, tool));
    }

    pub(super) fn event(self, event: &Event) -> Safe {
        match event {
            Event::RequestFailed { method, url, is_page, failure, answer, .. } => {
                let failure = match failure {
                    Ok((status, words)) => self.inline(&format!("HTTP {status} {words}"), 50),
                    Err(error) => self.network_error(error),
                };
                if *is_page {
                    safe!("{} for this page; check the address, or go back", failure)
                } else {
                    safe!("{} for {}{}", failure, self.request_name(method, url), self.answer(answer))
                }
            }
            Event::Message(message) => safe!("the page said {}", self.quoted(&message.text, LONGEST_MESSAGE)),
            Event::ScriptError { message, origin } => safe!("script error: {}", self.script_error(message, origin.as_ref())),
            Event::HotUpdate(update) => self.hot_update(update),
            Event::TrackersBlocked(count) => advised(
                safe!("blocked {}", counted(*count, "tracker request")),
                self.by_tools("browser_navigate with trackers:true allows them", "--no-block-trackers allows them"),
            ),
            Event::RequestsBlocked(count) => safe!("{} blocked by the user's settings", counted(*count, "request")),
            Event::TakenFor { element, name } => safe!("took {} for {}", element.label, self.target(name)),
            Event::Reformatted { field, shown } => safe!("{} shows it as {}", field.label, self.quoted(shown, 100)),
            Event::EnteredAgain(field) => {
                safe!("the page reset {} when a later field was set, so it was set again", field.label)
            }
            Event::NoOptionPicked(field) => safe!("no option of {} matched, so it holds only the text", field.label),
            Event::NotYetPicked(field) => {
                safe!("{} holds only the text so far; click one of its options to choose it", field.label)
            }
            Event::Picked { field, option } => safe!("chose {} in {}", self.quoted(option, 100), field.label),
            Event::WriteCutOff { method, url } => {
                safe!("the page was left before {} was answered, so it may be lost", self.request_name(method, url))
            }
            Event::ClickedByScript => {
                "a prompt of the browser holds the page, so a script made this click; keys will not reach it".into()
            }
            Event::ClickedBarred(element) => {
                safe!("the page shows {} as disabled, so the click may have done nothing", element.label)
            }
            Event::Unreached(gap) => self.gap(gap),
            Event::OldCapture => "this is the page as last seen before the dialog; it may have changed".into(),
            Event::DialogAbandoned => "the open dialog was left unanswered, which cancels it".into(),
            Event::PopupFollowed { index, opener } => {
                safe!("a new tab opened and is now current (tab {}; before, tab {})", index, opener)
            }
            Event::PopupClosed { .. } => "a new tab opened and closed again".into(),
            Event::PopupsOpened(count) => {
                advised(safe!("{} opened", counted(*count, "new tab")), self.by_tools("browser_tabs lists them", ""))
            }
            Event::UsersTabs(count) => advised(
                safe!("the user has {} open in this browser, which pith leaves alone", counted(*count, "tab")),
                self.by_tools("browser_tabs lists them, to select one", ""),
            ),
            Event::TabClosed { current: None } if self.is_guest => "the tab closed; pith has no other of its own".into(),
            Event::BrowserRestarted if self.is_guest => "the connection to the browser had ended and was made again; this is a new tab".into(),
            Event::ClosedWhileIdle if self.is_guest => "pith closed its own tabs while idle".into(),
            Event::TabClosed { current: None } => "the tab closed; none is left".into(),
            Event::TabClosed { current: Some(tab) } => {
                safe!("the tab closed; tab {} is now current: {}", tab.index, self.tab(tab))
            }
            Event::TabReplaced => "the last page had crashed or was stuck, so its tab was replaced; its history and what was entered are lost".into(),
            Event::BrowserRestarted => "the browser had ended and was started again; its tabs and what was entered in them are lost".into(),
            Event::ClosedWhileIdle => "the browser was closed while idle, and its tabs with it".into(),
            Event::Downloaded { file: Some(Ok(file)), .. } => advised(safe!("downloaded {}", self.path(&file.shown)), self.download_advice(file)),
            Event::PdfShown(file) => self.pdf_shown(file),
            Event::PdfUnread(error) => {
                let (cause, advice) = self.pdf_error(*error);
                advised(cause, advice)
            }
            Event::Downloaded { name, file: Some(Err(error)) } => {
                safe!("the download {} was not kept: {}", self.quoted(name, 80), self.file_error(error).text())
            }
            Event::Downloaded { name, file: None } => {
                safe!("downloaded {} to the browser's own folder", self.quoted(name, 80))
            }
            Event::DownloadOutOfReach(name) => advised(
                safe!("the download {} was not kept: this browser does not see pith's temporary folder", self.quoted(name, 80)),
                "outside a private context it saves to its own folder",
            ),
            Event::DownloadFailed(name) => safe!("the download {} failed", self.quoted(name, 80)),
            Event::DownloadsUnderWay(count) => {
                safe!("{} under way; a later reply will name the file", counted(*count, "download"))
            }
            Event::OldFileRemoved(name) => safe!("removed {} to stay within --output-max-size", self.inline(name, 80)),
            Event::WaitCut(longest) => safe!("one call waits {} s at most", longest.as_secs()),
            Event::TimeoutCut(left) => {
                safe!("one call waits {} s at most; PLAYWRIGHT_MCP_DEFAULT_TIMEOUT_MS raises that", left.as_secs())
            }
            Event::Wall(wall) => self.wall(*wall),
            Event::HandedOver { address } => self.handed_over(address),
            Event::PersonNotDone { address, has_texts } => self.person_not_done(address, *has_texts),
            Event::HandoverEnded(ending) => super::handover::ended(*ending).into(),
            Event::Engine(state::Notice::PopupsClosed) => advised(
                safe!("popups past {} tabs were closed", MOST_TABS),
                self.by_tools("close some with browser_tabs", ""),
            ),
            Event::Engine(state::Notice::DownloadsCancelled) => {
                safe!("downloads past {} at once were cancelled", MOST_DOWNLOADS)
            }
            Event::Engine(state::Notice::Setting(words)) => Safe::block(words),
        }
    }

    /// What holds the page up, or is still under way. That it does not answer is left to the caller.
    pub(super) fn status(self, status: &PageStatus) -> Vec<Safe> {
        let mut lines = Vec::from_iter(status.dialog.as_ref().map(|dialog| self.dialog(dialog)));
        if status.has_chooser {
            lines.push(advised("a file chooser is open", self.by_tools("use browser_file_upload", "")));
        }
        match &status.settled {
            Settled::Quiet => {}
            Settled::Waiting { method, url } => {
                lines.push(safe!("still busy: no answer yet to {}", self.request_name(method, url)));
            }
            Settled::Pending(pending) => lines.push(safe!("still busy: {}", pending_words(*pending))),
            Settled::Changing => lines.push("still busy: the page keeps changing".into()),
            Settled::Parsing => lines.push("still busy: the page has not all arrived".into()),
        }
        lines
    }

    fn dialog(self, dialog: &Dialog) -> Safe {
        let advice = self.by_tools("answer with browser_handle_dialog", ANSWER_BY_KEY);
        if dialog.kind == DialogKind::BeforeUnload {
            return advised("the page asks whether to leave, as changes may be lost", advice);
        }
        let mut words = safe!("{} dialog {}", dialog.kind.as_str(), self.quoted(&dialog.message, 800));
        if !dialog.default.is_empty() {
            words.push(safe!(" (default {})", self.quoted(&dialog.default, 80)));
        }
        advised(words, advice)
    }
}

fn pending_words(pending: Pending) -> &'static str {
    match pending {
        Pending::Socket => "the page's WebSocket has not finished answering",
        Pending::Events => "the page's event stream has not finished answering",
        Pending::Worker => "the page's worker has not answered",
        Pending::Body => "a response is still arriving",
        Pending::Work => "the page is still computing",
        Pending::Spinner => "the page shows that it is working",
        Pending::Start => "the page has scripts but shows no text or control yet, so it may still be starting",
    }
}

#[cfg(test)]
mod tests {
    use pith_view::{Secrets, Viewer};

    use super::*;
    use crate::render::Reader;

    fn lines(notices: &[Notice]) -> Vec<String> {
        let voice = Voice {
            reader: Reader::BrowserTools,
            secrets: &Secrets::default(),
            viewer: &Viewer::default(),
            is_guest: false,
        };
        voice.notices(notices, true).into_iter().map(Safe::into_string).collect()
    }

    fn refused(step: usize, path: &str) -> Notice {
        let failure = Ok((422, String::new()));
        Notice {
            step: Some(step),
            event: Event::RequestFailed {
                method: "POST".into(),
                url: path.into(),
                is_page: false,
                failure,
                number: step + 10,
                answer: String::new(),
            },
        }
    }

    #[test]
    fn equal_failures_are_one_line_that_names_each_step() {
        assert_eq!(
            lines(&[refused(3, "/a"), refused(3, "/a"), refused(7, "/a?b")]),
            ["steps 3, 7: HTTP 422 for POST /a (request 17)"]
        );
    }

    #[test]
    fn failures_past_the_limit_are_counted_with_their_steps() {
        let notices: Vec<Notice> = (1..=10).map(|step| refused(step, &format!("/{step}"))).collect();
        let last = "step 7: HTTP 422 for POST /7 (request 17), and 3 more failed requests in steps 8, 9, 10 (browser_network_requests)";
        assert_eq!(lines(&notices).last().unwrap(), last);
    }
}
