//! Trying again until something is so. Every action that waits for the page to be a certain way waits with this.

use std::time::{Duration, Instant};

use crate::{ActionError, Event, Outcome, Session};

/// The pause between tries grows from the first of these to the second. What comes at once is then seen at once, and
/// a long wait does not keep the page busy.
const SHORTEST_PAUSE: Duration = Duration::from_millis(10);
const LONGEST_PAUSE: Duration = Duration::from_millis(100);
/// How long a locator is waited for if nothing says otherwise, as in Playwright.
const USUAL_LOCATOR_TIMEOUT: Duration = Duration::from_secs(30);

/// The time that something has to come true.
#[derive(Clone, Copy)]
pub(crate) struct Patience {
    began: Instant,
    pub limit: Duration,
}

impl Patience {
    pub fn new(limit: Duration) -> Self {
        Self { began: Instant::now(), limit }
    }

    pub fn elapsed(&self) -> Duration {
        self.began.elapsed()
    }

    pub fn is_over(&self) -> bool {
        self.elapsed() >= self.limit
    }

    /// Pauses before another try.
    pub async fn pause(&self) {
        tokio::time::sleep((self.elapsed() / 4).clamp(SHORTEST_PAUSE, LONGEST_PAUSE)).await;
    }

    /// Pauses before another try, or fails with what is wrong if time is up.
    pub async fn pause_or(&self, wrong: impl Into<ActionError>) -> Outcome {
        if self.is_over() {
            return Err(wrong.into());
        }
        self.pause().await;
        Ok(())
    }
}

impl Session {
    /// The user's timeout for actions.
    pub(crate) fn action_patience(&self) -> Patience {
        Patience::new(self.config().browser.timeouts.action)
    }

    /// A timeout that an action gives, or else the user's for locators, within what is left of the call.
    pub(crate) fn locator_patience(&mut self, timeout_ms: Option<u64>) -> Patience {
        let asked = timeout_ms.filter(|&ms| ms > 0).map(Duration::from_millis);
        let asked = asked.or(self.config().locator_timeout).unwrap_or(USUAL_LOCATOR_TIMEOUT);
        let left = self.call.time_left();
        if asked > left {
            self.events.push(Event::TimeoutCut(left));
        }
        Patience::new(asked.min(left))
    }
}
