//! Turning what a tab has logged into events, each once for each session.

use std::collections::BTreeSet;

use pith_browser::NetworkErrorKind;
use pith_browser::state::{PageState, Request, Resource};

use crate::{Event, Session};

/// How far a session has read a tab's logs. Sessions that share a tab each have their own.
#[derive(Default)]
pub(crate) struct Cursor {
    /// The numbers of the failed requests that were seen. Requests fail in any order.
    failures: BTreeSet<usize>,
    messages_logged: u64,
    trackers_blocked: usize,
    requests_blocked: usize,
}

impl Cursor {
    /// The events since the last reading.
    fn read(&mut self, state: &PageState) -> Vec<Event> {
        let mut events = Vec::new();
        let oldest = state.requests.front().map_or(0, |request| request.number);
        self.failures = self.failures.split_off(&oldest);
        for request in &state.requests {
            // What a page that was left had asked for no longer matters, unless it was to change something.
            let matters =
                request.document == state.documents || request.is_write() && request.document < state.documents;
            if matters
                && !self.failures.contains(&request.number)
                && let Some(event) = failure_of(request).or_else(|| cut_off(request, state))
            {
                self.failures.insert(request.number);
                events.push(event);
            }
        }
        for message in state.console.iter().filter(|message| message.serial > self.messages_logged) {
            if message.uncaught {
                events.push(Event::ScriptError { message: message.text.clone(), origin: message.origin.clone() });
            }
        }
        if state.trackers_blocked > self.trackers_blocked {
            events.push(Event::TrackersBlocked(state.trackers_blocked - self.trackers_blocked));
        }
        if state.requests_blocked > self.requests_blocked {
            events.push(Event::RequestsBlocked(state.requests_blocked - self.requests_blocked));
        }
        self.skip_console(state);
        (self.trackers_blocked, self.requests_blocked) = (state.trackers_blocked, state.requests_blocked);
        events
    }

    /// Passes over the console so far, which the client is given in another way.
    pub fn skip_console(&mut self, state: &PageState) {
        self.messages_logged = state.messages_logged;
    }

    /// Passes over the requests so far, whose failure is the action's own error.
    pub fn skip_requests(&mut self, state: &PageState) {
        self.failures.extend(state.requests.iter().map(|request| request.number));
        (self.trackers_blocked, self.requests_blocked) = (state.trackers_blocked, state.requests_blocked);
    }
}

/// The event for a request, if it failed and is one that a page depends on.
fn failure_of(request: &Request) -> Option<Event> {
    let failure = match (&request.status, &request.failure) {
        (Some((status @ 400.., words)), _) => Ok((*status, words.clone())),
        (_, Some(error)) if error.kind == NetworkErrorKind::Aborted => return None,
        // Those are counted.
        (_, Some(error)) if error.kind == NetworkErrorKind::Blocked && !request.main => return None,
        (_, Some(error)) => Err(error.clone()),
        (_, None) => return None,
    };
    let is_needed = matches!(request.kind, Resource::Document | Resource::Xhr | Resource::Fetch | Resource::Script);
    // A page may save what was typed some seconds later.
    let is_refused_write = request.is_write() && request.matters() && failure.is_ok();
    if !request.main && (request.unprompted && !is_refused_write || !is_needed) {
        return None;
    }
    Some(Event::RequestFailed {
        method: request.method.clone(),
        url: request.url.clone(),
        is_page: request.main,
        failure,
        number: request.number,
        answer: request.answer.clone().unwrap_or_default(),
    })
}

/// The event for a write that an action has started, and whose page was left before it had an answer. Beside a form
/// that was posted, it is not what saves: such writes keep a draft or say who is editing.
fn cut_off(request: &Request, state: &PageState) -> Option<Event> {
    let is_aborted = request.failure.as_ref().is_none_or(|error| error.kind == NetworkErrorKind::Aborted);
    let is_unanswered = request.status.is_none() && is_aborted && request.document < state.documents;
    let is_posted_form = |next: &Request| next.main && next.document == request.document + 1 && next.is_write();
    let is_own_write = request.is_write() && request.matters() && !request.main && !request.unprompted;
    (is_own_write && is_unanswered && !state.requests.iter().any(is_posted_form))
        .then(|| Event::WriteCutOff { method: request.method.clone(), url: request.url.clone() })
}

impl Session {
    /// Adds the news in the current tab's logs to the events.
    pub(crate) fn read_logs(&mut self) {
        if let Some(open) = self.tabs.get_mut(self.current) {
            self.events.extend(open.tab.state().read(|state| open.cursor.read(state)));
        }
    }

    /// The events that no action has handed out. Whoever takes them must report them.
    pub fn take_events(&mut self) -> Vec<Event> {
        self.read_logs();
        std::mem::take(&mut self.events)
    }
}
