//! Going to an address, back and forward, and getting away from a page that holds on.

use std::time::Duration;

use serde_json::Value;

use super::Tab;
use crate::driver::Page;
use crate::error::{Error, Result};
use crate::network_error::NetworkError;
use crate::state::DialogKind;

/// How long the browser gets to dismiss a dialog that is in the way, and then to report that it has closed.
const TIME_TO_DISMISS: Duration = Duration::from_secs(1);
const TIME_TO_REPORT_DISMISSED: Duration = Duration::from_millis(300);
/// A page that does not answer within one part in so many of the usual limit is taken to be stuck in a script.
const PING_DIVISOR: u32 = 4;
/// How long such a page gets to answer once its script has been interrupted.
const TIME_TO_RECOVER: Duration = Duration::from_secs(2);
/// How often, and how far apart, a navigation is tried again on a page that keeps reloading.
const NAVIGATION_RETRIES: u32 = 50;
const NAVIGATION_RETRY_INTERVAL: Duration = Duration::from_millis(10);
/// How long going back or forward gets to show in the main frame. It never does if only a frame's history moves.
const TIME_TO_START_TRAVERSAL: Duration = Duration::from_millis(500);
/// How long the browser gets to report that an answered dialog has closed. It is short, since a page that opens an
/// equal dialog at once is waited for this long.
const TIME_TO_REPORT_ANSWERED: Duration = Duration::from_millis(100);
/// How long a navigation gets to start after its "leave this page?" was accepted.
const TIME_TO_START_LEAVING: Duration = Duration::from_millis(300);

/// Gives up a navigation if its call is cancelled or times out, since a tab that waits for a server answers nothing.
struct Underway<'a>(Option<&'a dyn Page>);

impl Drop for Underway<'_> {
    fn drop(&mut self) {
        self.0.inspect(|page| page.stop());
    }
}

impl Tab {
    /// Makes the page let go: ends a navigation that hangs, a script that loops and a dialog that it shows.
    /// False if it still does not answer, and the tab is of no more use.
    pub async fn release(&self) -> bool {
        let (navigating, dialog, ended) =
            self.state().read(|state| (state.navigating, state.dialog.clone(), state.end.is_some()));
        if ended {
            return false;
        }
        if let Some(dialog) = dialog {
            if dialog.kind != DialogKind::BeforeUnload {
                self.page.interrupt();
            }
            let _ = tokio::time::timeout(TIME_TO_DISMISS, self.page.answer_dialog(false, None)).await;
            self.state().holds_within(TIME_TO_REPORT_DISMISSED, |state| state.dialog.is_none()).await;
        }
        if navigating {
            self.page.stop();
        }
        let answers = async |limit: Duration| {
            let pong = self.within(limit, self.call::<Value>(self.page.main_frame(), 0, "ping", &Value::Null)).await;
            matches!(pong, Ok(_) | Err(Error::Navigated | Error::Script(_) | Error::Protocol(_)))
        };
        if answers(self.patience() / PING_DIVISOR).await {
            return true;
        }
        self.page.interrupt();
        answers(TIME_TO_RECOVER).await
    }

    /// Goes to an address, as far as the arrival of its first bytes; [`Tab::settle`] waits for the rest.
    pub async fn navigate(&self, url: &str) -> Result<()> {
        self.mark_beginning();
        let before = self.state().read(|state| state.documents);
        self.underway(async {
            let mut going = self.page.navigate(url).await;
            // Between two documents a tab takes no command, and a page that keeps reloading is often there.
            for _ in 0..NAVIGATION_RETRIES {
                if going != Err(Error::Navigated) {
                    break;
                }
                self.page.stop();
                tokio::time::sleep(NAVIGATION_RETRY_INTERVAL).await;
                going = self.page.navigate(url).await;
            }
            if going? {
                self.state().until(|state| (state.documents > before).then_some(())).await;
            }
            Ok(())
        })
        .await
    }

    /// Goes back or forward, as [`Tab::navigate`] does. False if there is nowhere to go.
    pub async fn traverse(&self, step: i64) -> Result<bool> {
        self.begin().await?;
        let before = self.state().read(|state| state.moves);
        self.underway(async {
            let going = self.page.traverse(step).await?;
            let began = |state: &crate::state::PageState| state.navigating || state.moves > before;
            // An entry that only differs in a frame moves nothing in the main one.
            if going {
                self.state().holds_within(TIME_TO_START_TRAVERSAL, began).await;
            }
            Ok(going)
        })
        .await
    }

    async fn underway<T>(&self, going: impl Future<Output = Result<T>>) -> Result<T> {
        let (limit, mut underway) = (self.options.timeouts.navigation, Underway(Some(&*self.page)));
        match self.within(limit, going).await {
            Err(Error::Stuck | Error::Loading) => Err(Error::Unreachable(NetworkError::no_answer(limit))),
            outcome => {
                underway.0 = None;
                outcome
            }
        }
    }

    /// Answers the dialog that is open; [`Tab::settle`] waits for what follows.
    pub async fn answer_dialog(&self, accept: bool, text: Option<&str>) -> Result<()> {
        let asked = self.state().update(|state| {
            state.acting.get_or_insert_with(std::time::Instant::now);
            state.is_in_call = true;
            state.dialog.clone()
        });
        let text = text.or(asked.as_ref().map(|dialog| &*dialog.default));
        tokio::time::timeout(self.patience(), self.page.answer_dialog(accept, text))
            .await
            .map_err(|_| Error::Stuck)??;
        self.state().holds_within(TIME_TO_REPORT_ANSWERED, |state| state.dialog != asked).await;
        if accept && asked.is_some_and(|dialog| dialog.kind == DialogKind::BeforeUnload) {
            let settled = self.memory.lock().settled;
            self.state()
                .holds_within(TIME_TO_START_LEAVING, |state| state.navigating || state.documents != settled)
                .await;
        }
        Ok(())
    }
}
