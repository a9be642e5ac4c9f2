//! Whether what followed a step is what followed it when it was recorded, and what it means for the row if not.

use pith_browser::state::{Dialog, DialogKind};
use pith_browser::tab::PageMessage;
use pith_session::{ActionError, Element, Event};
use pith_view::Safe;
use pith_view::glob::{has_route, route};
use pith_view::text::loose;

use super::template::glob;
use super::{Expect, Sent, Step, Verb, Write};

/// The server is too busy to take a request, and has done nothing with it.
const UNAVAILABLE: u16 = 503;
/// In bytes. Two messages may share a shorter word, such as "the", and have nothing to do with each other.
const SHORTEST_TELLING_WORD: usize = 4;

/// What has followed a step.
pub struct Observed<'a> {
    /// Its own writes, and those of the row's earlier steps that were not expected there.
    pub writes: &'a [Sent],
    /// How many of those came from earlier steps.
    pub earlier: usize,
    pub events: &'a [Event],
    pub address: &'a str,
    pub dialog: Option<&'a Dialog>,
    /// Patterns of the alerts that are no answer to this step: a neighbour's, or those that the site always shows.
    pub known_alerts: &'a [String],
    /// The page marks one of its fields as invalid.
    pub has_invalid_field: bool,
}

/// Why a row did not pass.
#[derive(Debug)]
pub enum Cause {
    /// The page said something that it had not.
    Said,
    /// A request had this status, or no answer.
    Answered {
        method: String,
        url: String,
        status: Option<u16>,
    },
    NotSent(Write),
    /// The page is at this route, and not the wanted one.
    Elsewhere {
        route: String,
        wanted: String,
    },
    /// No dialog opened with these words.
    NoDialog(String),
    NoTab,
    /// This field holds only the text, where the recording picked one of its options.
    NoOption(Box<Element>),
    /// The action itself failed.
    Failed(Box<ActionError>),
    /// A script ended with these words.
    Threw(Safe),
    /// This parameter chooses a record and is empty, or has a value that would not stay text.
    UnfitValue(String),
}

/// A row that did not pass.
#[derive(Debug)]
pub struct Mishap {
    pub cause: Cause,
    /// The page's own words.
    pub said: Vec<String>,
    /// The step's write may or may not have been stored.
    pub is_unknown: bool,
    /// It was taken, or it cannot be ruled out that it was.
    pub may_be_stored: bool,
}

impl Mishap {
    /// One that has stored nothing.
    pub fn harmless(cause: Cause) -> Self {
        Self { cause, said: Vec::new(), is_unknown: false, may_be_stored: false }
    }

    pub fn unknown(cause: Cause) -> Self {
        Self { cause, said: Vec::new(), is_unknown: true, may_be_stored: true }
    }
}

fn fits_any(patterns: &[String], text: &str) -> bool {
    patterns.iter().any(|pattern| glob(pattern).matches(text))
}

impl Observed<'_> {
    /// The index of the write that a step expects. One of its own comes before one that came early.
    pub fn write_for(&self, expect: &Expect) -> Option<usize> {
        let wanted = expect.write.as_ref()?;
        (self.earlier..self.writes.len()).chain(0..self.earlier).find(|&index| wanted.is_kind_of(&self.writes[index]))
    }

    fn messages(&self) -> impl Iterator<Item = &PageMessage> {
        self.events.iter().filter_map(|event| if let Event::Message(message) = event { Some(message) } else { None })
    }

    /// The messages that did not come when the step was recorded.
    fn news(&self, expect: &Expect) -> Vec<&PageMessage> {
        let is_known = |text: &str| {
            [&expect.says[..], &expect.alerts, self.known_alerts].iter().any(|known| fits_any(known, text))
        };
        self.messages().filter(|message| !is_known(&message.text)).collect()
    }

    /// Whether the page has said no, so that there is no use in waiting for more.
    pub fn has_refusal(&self, expect: &Expect) -> bool {
        let has_other_status = self.write_for(expect).is_some_and(|index| !has_status(&self.writes[index], expect));
        has_other_status || self.dialog.is_some() || self.news(expect).iter().any(|message| message.is_error)
    }

    /// Whether a new alert means that a step stored nothing, though its write was answered as ever. It may as well say
    /// "Saved, but the mail failed". So a field must be blamed, or all that showed success in the recording be missing.
    fn shows_nothing_stored(&self, step: &Step) -> bool {
        let says = &step.expect.says;
        if self.messages().any(|message| fits_any(says, &message.text)) {
            return false;
        }
        let said = self.messages().map(|message| message.text.to_lowercase()).collect::<Vec<_>>().join(" ");
        let recorded = says.join(" ").to_lowercase();
        let mut words = recorded.split(|c: char| !c.is_alphanumeric());
        let echoes_success = words.any(|word| word.len() >= SHORTEST_TELLING_WORD && said.contains(word));
        self.has_invalid_field || if says.is_empty() { self.lack(step).is_some() } else { !echoes_success }
    }

    /// What the step expects and has not come, if anything.
    pub fn lack(&self, step: &Step) -> Option<Cause> {
        let expect = &step.expect;
        // A field that has its value already may send nothing.
        let must_write = !step.verb.enters() || step.submit;
        if let Some(write) = expect.write.as_ref().filter(|_| must_write && self.write_for(expect).is_none()) {
            return Some(Cause::NotSent(write.clone()));
        }
        if let Some(words) = expect.dialog.as_ref().filter(|_| self.dialog.is_none()) {
            return Some(Cause::NoDialog(words.clone()));
        }
        if expect.new_tab && !self.events.iter().any(|event| matches!(event, Event::PopupFollowed { .. })) {
            return Some(Cause::NoTab);
        }
        let wanted = expect.address.as_ref().filter(|wanted| !has_route(self.address, wanted))?;
        Some(Cause::Elsewhere { route: route(self.address), wanted: wanted.clone() })
    }
}

/// Whether a write that is over was answered as the recorded one: both with a result, or both with a redirection.
fn has_status(sent: &Sent, expect: &Expect) -> bool {
    match (sent.status, expect.write.as_ref().and_then(|write| write.status)) {
        (Some(status), Some(wanted)) => status / 100 == wanted / 100,
        (Some(status), None) => status < 400,
        (None, wanted) => wanted.is_none() || !sent.is_over,
    }
}

/// What is wrong with what followed a filled step, if anything is.
pub fn judge(step: &Step, observed: &Observed) -> Option<Mishap> {
    let expect = &step.expect;
    let news = observed.news(expect);
    let mut said: Vec<String> = Vec::new();
    let other_dialog = observed.dialog.filter(|dialog| !fits_any(expect.dialog.as_slice(), &dialog.message));
    for text in news.iter().map(|message| &message.text).chain(other_dialog.map(|dialog| &dialog.message)) {
        if said.iter().all(|known| loose(known) != loose(text)) {
            said.push(text.clone());
        }
    }
    let own = observed.write_for(expect).map(|index| &observed.writes[index]);
    let is_taken = |sent: &Sent| sent.is_prompted && sent.status.is_none_or(|status| status < 400);
    let has_written = own.is_some() || step.commits || observed.writes[observed.earlier..].iter().any(is_taken);
    let mishap =
        |cause, is_unknown, may_be_stored| Some(Mishap { cause, said: said.clone(), is_unknown, may_be_stored });
    let answered =
        |sent: &Sent| Cause::Answered { method: sent.method.clone(), url: sent.url.clone(), status: sent.status };
    let is_rejection = |status: u16| (400..500).contains(&status) || status == UNAVAILABLE;

    if let Some(sent) = own.filter(|sent| !sent.is_over || !has_status(sent, expect)) {
        // A form that comes back with a message, where it had led on, was not taken.
        let has_come_back = |status: u16| status < 300 && sent.is_page && !said.is_empty();
        let is_refused = sent.status.is_some_and(|status| is_rejection(status) || has_come_back(status));
        return mishap(answered(sent), !is_refused, !is_refused);
    }
    for event in observed.events {
        // A whole script has no recorded write to compare with.
        if let (Verb::Script, Event::WriteCutOff { method, url }) = (&step.verb, event) {
            return mishap(Cause::Answered { method: method.clone(), url: url.clone(), status: None }, true, true);
        }
        let Event::RequestFailed { method, url, is_page, failure, .. } = event else { continue };
        let status = failure.as_ref().ok().map(|(status, _)| *status);
        let is_own_write = match step.verb {
            Verb::Script => method != "GET",
            _ => {
                own.is_some()
                    && observed.writes[observed.earlier..].iter().any(|sent| sent.is_prompted && sent.url == *url)
            }
        };
        let was_recorded_so = own.is_some_and(|sent| sent.url == *url && sent.status == status);
        if (*is_page || is_own_write) && !was_recorded_so {
            let is_unknown = has_written && (own.is_some() || !status.is_some_and(is_rejection));
            return mishap(
                Cause::Answered { method: method.clone(), url: url.clone(), status },
                is_unknown,
                has_written,
            );
        }
    }

    let is_alerted = |dialog: &Dialog| dialog.kind == DialogKind::Alert;
    let has_alert = news.iter().any(|message| message.is_error) || other_dialog.is_some_and(is_alerted);
    let recorded = [&expect.says[..], &expect.alerts].concat();
    let says_other = !news.is_empty()
        && !recorded.is_empty()
        && !observed.messages().any(|message| fits_any(&recorded, &message.text));
    if has_alert || own.is_some() && says_other {
        // A page that reports success by an alert too may only have worded it in another way.
        let is_plain_no = has_alert && expect.alerts.is_empty() && expect.dialog.is_none() && step.verb != Verb::Script;
        let is_unstored = own.is_none() && !step.commits || observed.shows_nothing_stored(step);
        return mishap(Cause::Said, false, has_written && !(is_plain_no && is_unstored));
    }
    if other_dialog.is_some() {
        return mishap(Cause::Said, false, own.is_some());
    }
    let cause = observed.lack(step)?;
    mishap(cause, has_written && said.is_empty(), has_written)
}
