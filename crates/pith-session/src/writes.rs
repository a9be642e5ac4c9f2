//! The writes that a call has started. Leaving a page cuts its requests off, so the call waits for their answers first.

use std::sync::Arc;
use std::time::{Duration, Instant};

use pith_browser::state::{PageState, Request};
use pith_browser::tab::Tab;

use crate::{ActionError, Outcome, Session};

/// How long a write is waited for after its action has settled. Gateways give up on most by then, and the call keeps
/// the time to say so.
const LONGEST_WRITE: Duration = Duration::from_secs(15);

/// A request that may change something on a server.
pub(crate) struct Write {
    tab: Arc<Tab>,
    number: usize,
    method: String,
    url: String,
}

/// The body of an answer may stream for a long time after its status.
fn is_answered(request: &Request) -> bool {
    request.ended.is_some() || request.status.is_some()
}

impl Session {
    /// Notes the writes without an answer that this document has started since an input began.
    pub(crate) fn note_writes(&mut self, tab: &Arc<Tab>, since: Instant, document: u64) {
        tab.state().read(|state| {
            let recent = state.requests.iter().rev().take_while(|request| request.began >= Some(since));
            for request in recent.filter(|request| request.document == document && !request.main) {
                if request.is_write() && request.matters() && !is_answered(request) {
                    let (method, url) = (request.method.clone(), request.url.clone());
                    self.call.writes.push(Write { tab: tab.clone(), number: request.number, method, url });
                }
            }
        });
    }

    /// Waits until every noted write has its answer, and then for the page to show it.
    pub(crate) async fn await_writes(&mut self) -> Outcome {
        let writes = std::mem::take(&mut self.call.writes);
        if writes.is_empty() {
            return Ok(());
        }
        let tab = self.begin_input().await?;
        let (began, limit) = (Instant::now(), LONGEST_WRITE.min(self.call.time_left()));
        for write in writes {
            let is_over = |state: &PageState| {
                let request = state.requests.iter().rfind(|request| request.number == write.number);
                state.end.is_some() || request.is_none_or(is_answered)
            };
            if !write.tab.state().holds_within(limit.saturating_sub(began.elapsed()), is_over).await {
                return Err(ActionError::WriteUnanswered { method: write.method, url: write.url, waited: limit });
            }
        }
        self.settle(&tab).await
    }
}
