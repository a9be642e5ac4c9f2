//! Waiting until the page has answered an action: its navigation, requests, timers and animations, then quiet.

use std::convert::Infallible;
use std::time::{Duration, Instant};

use futures_util::FutureExt;
use serde_json::{Value, json};

use super::{CaptureOptions, Tab};
use crate::error::{Error, Result};
use crate::state::{PageState, Stage};

/// The longest that a document is waited for to be parsed, and then for its pictures and frames.
const PARSING: Duration = Duration::from_secs(12);
const LOADING: Duration = Duration::from_secs(1);
/// The longest timer that is waited for, in ms: after an action, and on a page that has just loaded.
const ACTION_TIMER: u32 = 1000;
const LOAD_TIMER: u32 = 300;
/// A page that goes on from one document to another is followed so many times.
const MOST_HOPS: usize = 6;

/// How a wait ended.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Settled {
    /// The page has answered, or is held by a dialog.
    #[default]
    Quiet,
    /// This request has no answer yet.
    Waiting {
        /// `GET` and so on.
        method: String,
        /// Its address.
        url: String,
    },
    /// The page keeps changing.
    Changing,
    /// Its document has not all arrived.
    Parsing,
}

impl Tab {
    /// Starts to watch for what an action sets off. What the page does before this is its own routine.
    pub async fn begin(&self) -> Result<()> {
        // Even a sleep of no length lasts until the timer's next tick.
        if !self.options.timeouts.slow_mo.is_zero() {
            tokio::time::sleep(self.options.timeouts.slow_mo).await;
        }
        self.mark_beginning();
        let frames: Vec<String> =
            self.memory.lock().documents.values().filter(|it| it.owner.is_some()).map(|it| it.frame.clone()).collect();
        let inner = frames.iter().map(|frame| {
            tokio::time::timeout(Duration::from_millis(100), self.call::<u32>(frame, 0, "begin", &Value::Bool(false)))
        });
        let (begun, _) = tokio::join!(self.ask::<u32>("begin", false.into()), futures_util::future::join_all(inner));
        begun.map(drop).or_else(|error| if error == Error::Navigated { Ok(()) } else { Err(error) })
    }

    pub(super) fn mark_beginning(&self) {
        let documents = self.state().update(|state| {
            state.acting = Some(Instant::now());
            state.documents
        });
        let mut memory = self.memory.lock();
        (memory.settled, memory.arrived) = (documents, None);
    }

    /// Waits for the document that is on its way, if one is.
    pub async fn arrive(&self) -> Result<Settled> {
        let reach = |test: fn(&PageState) -> bool| async move {
            self.state().until(|state| test(state).then_some(())).await;
            Ok(())
        };
        self.within(self.options.timeouts.navigation, reach(|state| !state.navigating)).await?;
        for (limit, test, late) in [
            (
                PARSING,
                (|state| state.navigating || state.stage >= Stage::Parsed) as fn(&PageState) -> bool,
                Settled::Parsing,
            ),
            (LOADING, |state| state.navigating || state.stage >= Stage::Loaded, Settled::Quiet),
        ] {
            match self.within(limit, reach(test)).await {
                Err(Error::Stuck) => return Ok(late),
                other => other?,
            }
        }
        Ok(Settled::Quiet)
    }

    /// Waits until the page has answered what was done since [`Tab::begin`].
    pub async fn settle(&self) -> Result<Settled> {
        let settled = match self.wait_until_settled().await {
            Err(Error::Dialog | Error::Closed) => return Ok(Settled::Quiet),
            other => other,
        };
        if settled.is_ok() && self.state().update(|state| state.acting.take().is_some() && !state.navigating) {
            // It is sent, and its answer not waited for.
            self.ask::<Value>("end", Value::Null).now_or_never();
        }
        settled
    }

    async fn wait_until_settled(&self) -> Result<Settled> {
        let (mut deadline, mut stirred) = (Instant::now() + self.options.timeouts.settle, Instant::now());
        let (mut longest, mut hops) = (ACTION_TIMER, 0);
        loop {
            let settled = self.memory.lock().settled;
            let left = move |state: &PageState| state.navigating || state.documents != settled;
            if self.state().read(left) {
                hops += 1;
                if hops > MOST_HOPS {
                    return Ok(Settled::Changing);
                }
                let arrival = tokio::select! {
                    biased;
                    arrival = self.arrive() => arrival?,
                    never = self.install_early() => match never {},
                };
                let documents = self.state().read(|state| state.documents);
                if arrival != Settled::Quiet {
                    return Ok(arrival);
                }
                if documents != settled {
                    self.memory.lock().settled = documents;
                    (longest, stirred) = (LOAD_TIMER, Instant::now());
                    self.first_look().await?;
                    deadline = Instant::now() + self.options.timeouts.settle * 2 / 3;
                }
                continue;
            }
            let pending = |state: &PageState| {
                let request = state.prompted().find(|request| request.ended.is_none())?;
                Some(Settled::Waiting { method: request.method.clone(), url: request.url.clone() })
            };
            let answered = async {
                self.state().until(|state| (left(state) || pending(state).is_none()).then_some(())).await;
                Ok(())
            };
            match self.within(deadline.saturating_duration_since(Instant::now()), answered).await {
                Err(Error::Stuck | Error::Loading) => {
                    return Ok(self.state().read(pending).unwrap_or(Settled::Changing));
                }
                other => other?,
            }
            let last_answer = |state: &PageState| state.prompted().filter_map(|request| request.ended).max();
            stirred = stirred.max(self.state().read(last_answer).unwrap_or(stirred));
            let quiet = tokio::select! {
                biased;
                () = self.state().until(|state| left(state).then_some(())) => continue,
                quiet = self.quiet(deadline, longest, stirred) => quiet,
            };
            match quiet {
                Ok(false) => return Ok(Settled::Changing),
                // An answer that came in the last moments may not have been drawn yet.
                Ok(true)
                    if self.state().read(|state| {
                        !left(state)
                            && pending(state).is_none()
                            && last_answer(state).is_none_or(|at| at <= stirred || at.elapsed().as_millis() >= 15)
                    }) =>
                {
                    return Ok(Settled::Quiet);
                }
                Ok(true) | Err(Error::Navigated) if Instant::now() >= deadline => return Ok(Settled::Changing),
                Ok(true) => {}
                Err(Error::Navigated) => tokio::time::sleep(Duration::from_millis(5)).await,
                Err(error) => return Err(error),
            }
        }
    }

    /// Has the scripts set up in a document while it is still loading.
    async fn install_early(&self) -> Infallible {
        self.state().until(|state| (!state.navigating).then_some(())).await;
        let _ = self.call::<Value>(self.page.main_frame(), 0, "ping", &Value::Null).await;
        std::future::pending().await
    }

    /// Captures a new document while it is given time to come to rest, so that the capture after that is cheap.
    async fn first_look(&self) -> Result<()> {
        self.memory.lock().documents.clear();
        // Laying out a very large page holds its first answer back.
        let begun = self.within(PARSING, self.call(self.page.main_frame(), 0, "begin", &Value::Bool(true))).await;
        match begun {
            Ok(elements) => self.note_size(elements),
            Err(Error::Navigated) => return Ok(()),
            Err(error) => return Err(error),
        }
        // There is nothing to sweep yet, so this misses nothing.
        self.capture_with(CaptureOptions { quick: true, ..CaptureOptions::default() }).await?;
        self.memory.lock().arrived = Some(Instant::now());
        Ok(())
    }

    /// Whether every frame came to rest by the deadline. A frame that does not answer is not waited for.
    async fn quiet(&self, deadline: Instant, longest: u32, stirred: Instant) -> Result<bool> {
        let limit = deadline.saturating_duration_since(Instant::now()).max(Duration::from_millis(60));
        let how = json!({"limit": limit.as_millis() as u64, "longest": longest, "rest": stirred.elapsed().as_millis() as u64});
        let frames: Vec<String> =
            self.memory.lock().documents.values().filter(|it| it.owner.is_some()).map(|it| it.frame.clone()).collect();
        let patience = limit.min(Duration::from_millis(u64::from(longest) + 200));
        let inner =
            frames.iter().map(|frame| tokio::time::timeout(patience, self.call::<bool>(frame, 0, "settle", &how)));
        let main = self.within(limit + self.patience() / 2, self.call(self.page.main_frame(), 0, "settle", &how));
        tokio::join!(main, futures_util::future::join_all(inner)).0
    }

    /// Waits for the page to answer one step of a longer action, and goes on watching.
    pub async fn pause(&self) -> Result<()> {
        self.wait_until_settled().await.map(drop)
    }
}
