//! What a tab has sent, and where it has gone, since a step began.

use std::sync::Arc;
use std::time::Instant;

use pith_browser::state::{PageState, Request};
use pith_browser::tab::Tab;
use pith_session::Session;
use pith_view::glob::route;

/// A request that may change something on a server.
#[derive(Clone, Debug)]
pub struct Sent {
    pub number: usize,
    pub method: String,
    pub url: String,
    pub status: Option<u16>,
    /// It has its answer, or will get none.
    pub is_over: bool,
    /// It is a form, and its answer is the next page.
    pub is_page: bool,
    /// The step set it off, as far as can be told: the page does not send its like by itself.
    pub is_prompted: bool,
    pub began: Option<Instant>,
}

/// How the current tab stood before a step.
#[derive(Clone)]
pub struct Watch {
    tab: Option<Arc<Tab>>,
    requests_made: usize,
    document: u64,
    moves: u64,
    /// Its index among the tabs.
    pub index: usize,
    pub address: String,
}

impl Watch {
    pub fn begin(session: &Session) -> Self {
        let tab = session.current_tab().cloned();
        let index = session.open_tabs().position(|open| tab.as_ref().is_some_and(|tab| Arc::ptr_eq(tab, open)));
        let facts = |state: &PageState| (state.requests_made, state.documents, state.moves, state.url.clone());
        let (requests_made, document, moves, address) =
            tab.as_ref().map(|tab| tab.state().read(facts)).unwrap_or_default();
        Self { tab, requests_made, document, moves, index: index.unwrap_or(0), address }
    }

    /// The writes since then, oldest first, without those that a new page sends as it loads.
    pub fn writes(&self) -> Vec<Sent> {
        self.writes_that(|request| request.main || request.document == self.document)
    }

    /// Whether any page of the tab has sent a write since then.
    pub fn has_written(&self) -> bool {
        !self.writes_that(|_| true).is_empty()
    }

    fn writes_that(&self, test: impl Fn(&Request) -> bool) -> Vec<Sent> {
        let collect = |state: &PageState| {
            let sent = |request: &Request| {
                let is_habit = |other: &Request| {
                    other.unprompted && other.method == request.method && route(&other.url) == route(&request.url)
                };
                Sent {
                    number: request.number,
                    method: request.method.clone(),
                    url: request.url.clone(),
                    status: request.status.as_ref().map(|(status, _)| *status),
                    is_over: request.status.is_some() || request.ended.is_some() || state.end.is_some(),
                    is_page: request.main,
                    is_prompted: request.main || request.matters() && !state.requests.iter().any(is_habit),
                    began: request.began,
                }
            };
            let later = state.requests.iter().filter(|request| request.number > self.requests_made);
            later.filter(|request| request.is_write() && test(request)).map(sent).collect()
        };
        self.tab.as_ref().map(|tab| tab.state().read(collect)).unwrap_or_default()
    }

    /// Whether the session is at another address, or has come to the same one anew.
    pub fn has_moved(&self, session: &Session) -> bool {
        let now = Self::begin(session);
        now.address != self.address || now.document != self.document
    }

    /// Whether the address has changed with no new document, as when only its fragment does.
    pub fn has_kept_document(&self, session: &Session) -> bool {
        let now = Self::begin(session);
        self.tab.is_some() && (now.index, now.document) == (self.index, self.document) && now.moves != self.moves
    }
}
