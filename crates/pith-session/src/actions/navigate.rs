//! Going to an address, back and forward.

use std::sync::Arc;
use std::time::Duration;

use pith_browser::state::{DialogKind, PageState, Stage};
use pith_browser::tab::Tab;
use pith_browser::{Error, NetworkError};
use url::Url;

use crate::action::{Direction, LoadStage};
use crate::{ActionError, Data, Outcome, Performed, Session, address};

/// The network is idle after this long without a request under way, as in Playwright.
const IDLE: Duration = Duration::from_millis(500);

impl Session {
    pub(crate) async fn navigate(&mut self, url: &str, allows_trackers: bool) -> Outcome {
        let url = address(url, self.config().folders.unrestricted)?;
        let tab = self.tab_to_navigate().await?;
        tab.state().update(|state| state.allow_trackers = allows_trackers);
        self.go(&tab, url).await?;
        self.settle_after_arrival(&tab).await
    }

    /// Goes to an address, as far as the arrival of its first bytes.
    async fn go(&mut self, tab: &Tab, url: Url) -> Outcome {
        match tab.navigate(url.as_str()).await {
            Ok(()) | Err(Error::Dialog) => self.call.performed.push(Performed::Navigated(url)),
            Err(Error::Unreachable(error)) => {
                let cursor = &mut self.tabs[self.current].cursor;
                tab.state().read(|state| cursor.skip_requests(state));
                return Err(ActionError::Unreachable { url: url.into(), error });
            }
            Err(error) => return Err(error.into()),
        }
        Ok(())
    }

    /// What a page sends as it loads is its own business, and no write of the call's.
    async fn settle_after_arrival(&mut self, tab: &Arc<Tab>) -> Outcome {
        self.call.unanswered = None;
        self.settle(tab).await?;
        self.call.writes.clear();
        self.skip_hot_updates();
        Ok(())
    }

    pub(crate) async fn reload(&mut self) -> Outcome {
        // Going to the same address would not load a page whose address has a fragment.
        let tab = self.begin_input().await?;
        let before = tab.state().read(|state| state.documents);
        match tab.evaluate("location.reload()", None).await {
            Ok(_) | Err(Error::Navigated | Error::Dialog) => self.call.performed.push(Performed::Reloaded),
            Err(error) => return Err(error.into()),
        }
        let has_begun = |state: &PageState| state.navigating || state.documents != before || state.dialog.is_some();
        tab.state().holds_within(self.action_patience().limit, has_begun).await;
        self.settle_after_arrival(&tab).await
    }

    pub(crate) async fn load(&mut self, url: &str, until: LoadStage, timeout_ms: Option<u64>) -> Outcome<Data> {
        let url = address(url, self.config().folders.unrestricted)?;
        let tab = self.tab_to_navigate().await?;
        let patience = self.locator_patience(timeout_ms);
        let Ok(going) = tokio::time::timeout(patience.limit, self.go(&tab, url.clone())).await else {
            return Err(ActionError::Unreachable { url: url.into(), error: NetworkError::no_answer(patience.limit) });
        };
        going?;
        match tab.within(patience.limit.saturating_sub(patience.elapsed()), reach(&tab, until)).await {
            Ok(()) | Err(Error::Dialog) => {}
            Err(Error::Stuck | Error::Loading) => return Err(ActionError::NotLoaded { until, waited: patience.limit }),
            Err(error) => return Err(error.into()),
        }
        Ok(Data::Loaded { status: tab.state().read(|state| state.document_request()?.status.clone()) })
    }

    pub(crate) async fn traverse(&mut self, direction: Direction) -> Outcome {
        let tab = self.tab().await?;
        let dialog = || tab.state().read(|state| state.dialog.as_ref().map(|dialog| dialog.kind));
        if dialog().is_none() {
            tab.release().await;
        }
        match tab.traverse(if direction == Direction::Back { -1 } else { 1 }).await {
            Ok(true) => {}
            Ok(false) => return Err(ActionError::NoHistory(direction)),
            Err(Error::Dialog) if dialog() == Some(DialogKind::BeforeUnload) => {}
            Err(error) => return Err(error.into()),
        }
        self.call.performed.push(Performed::Traversed(direction));
        self.settle_after_arrival(&tab).await
    }
}

/// Waits until the page has loaded so far.
async fn reach(tab: &Tab, until: LoadStage) -> pith_browser::Result<()> {
    let stage = match until {
        LoadStage::Commit => return Ok(()),
        LoadStage::DomContentLoaded => Stage::Parsed,
        LoadStage::Load | LoadStage::NetworkIdle => Stage::Loaded,
    };
    tab.state().until(|state| (!state.navigating && state.stage >= stage).then_some(())).await;
    if until != LoadStage::NetworkIdle {
        return Ok(());
    }
    let is_busy = |state: &PageState| {
        state.requests.iter().any(|request| request.document == state.documents && request.ended.is_none())
    };
    loop {
        let made = tab.state().until(|state| (!is_busy(state)).then_some(state.requests_made)).await;
        if !tab.state().holds_within(IDLE, |state| state.requests_made != made).await {
            return Ok(());
        }
    }
}
