//! Waiting, for longer than an action does, until a page has stopped changing.

use std::time::{Duration, Instant};

use serde::Deserialize;
use serde_json::Value;

use super::{Pending, Settled, Tab};
use crate::error::{Error, Result};
use crate::state::{PageState, Request};

/// A page that has not changed for so long has finished. Progress is seldom reported less often.
const STILL: Duration = Duration::from_millis(1500);
/// The pause between two looks.
const BETWEEN_LOOKS: Duration = Duration::from_millis(100);

/// What `stillness` in `page/act/settle.js` answers.
#[derive(Deserialize)]
struct Stillness {
    /// In milliseconds.
    still: f64,
    owed: Option<Pending>,
}

impl Tab {
    /// Waits until the page has all that it asked for since the last action began, and stands still.
    pub async fn wait_until_still(&self, limit: Duration) -> Result<Settled> {
        let began = Instant::now();
        loop {
            let (settled, still) = match self.ask::<Stillness>("stillness", Value::Null).await {
                Ok(answer) => (answer.owed.map(Settled::Pending), Duration::from_secs_f64(answer.still.max(0.0) / 1e3)),
                Err(Error::Navigated | Error::Loading | Error::Stuck) => (None, Duration::ZERO),
                Err(Error::Dialog | Error::Closed) => return Ok(Settled::Quiet),
                Err(error) => return Err(error),
            };
            let since = self.memory.lock().began;
            let settled = self.state().read(|state| unanswered_since(state, since)).or(settled);
            // The page may have been still only because its next change was not yet due.
            if settled.is_none() && still.min(began.elapsed()) >= STILL {
                return Ok(Settled::Quiet);
            }
            if began.elapsed() >= limit {
                return Ok(settled.unwrap_or(Settled::Changing));
            }
            tokio::time::sleep(BETWEEN_LOOKS).await;
        }
    }
}

fn unanswered_since(state: &PageState, since: Option<Instant>) -> Option<Settled> {
    let is_awaited = |request: &&Request| request.began >= since && request.matters() && request.ended.is_none();
    let request = state.requests.iter().rfind(is_awaited)?;
    Some(Settled::Waiting { method: request.method.clone(), url: request.url.clone() })
}
