//! Waiting for a hot update, so that a look after an edit does not show the old page.

use std::time::{Duration, Instant};

use super::Tab;
use crate::debugging::hot::is_under_way;
use crate::error::Result;

/// A development server notices an edit and tells the page within this long.
const TIME_TO_NOTICE: Duration = Duration::from_millis(250);
/// The longest that an update is waited for. A large application is built again in a few seconds.
const LONGEST_UPDATE: Duration = Duration::from_secs(10);
/// An update ends by the passing of time, which no event reports, so its state is looked at this often.
const POLL: Duration = Duration::from_millis(20);

impl Tab {
    /// Gives a development server the time to notice an edit that was made just now.
    pub async fn expect_hot_update(&self) {
        let (has_server, signs) = self.state().read(|state| (state.hot.has_server, state.hot.signs));
        if has_server {
            self.state().holds_within(TIME_TO_NOTICE, |state| state.hot.signs != signs).await;
        }
    }

    /// Waits until the hot update that is under way has been drawn. False if it takes too long.
    pub async fn await_hot_update(&self) -> Result<bool> {
        let deadline = Instant::now() + LONGEST_UPDATE;
        loop {
            while self.state().read(is_under_way) {
                if Instant::now() >= deadline {
                    return Ok(false);
                }
                tokio::time::sleep(POLL).await;
            }
            let signs = self.state().read(|state| state.hot.signs);
            self.arrive().await?;
            self.begin().await?;
            self.settle().await?;
            if self.state().read(|state| state.hot.signs == signs && !is_under_way(state)) {
                return Ok(true);
            }
        }
    }

    /// Whether the page may be in the middle of a hot update. `seen` is the count of its signs at the last wait.
    pub fn may_be_updating(&self, seen: u64) -> bool {
        self.state().read(|state| {
            state.hot.is_building() || state.hot.signs != seen && (state.hot.is_recent() || is_under_way(state))
        })
    }
}
