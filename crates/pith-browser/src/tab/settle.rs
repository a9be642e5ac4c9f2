//! Waiting until the page has answered an action: its navigation, requests, timers and animations, then quiet.

use std::convert::Infallible;
use std::time::{Duration, Instant};

use futures_util::FutureExt;
use futures_util::future::join_all;
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::time::timeout;
use url::Url;

use super::{CaptureOptions, PageMessage, Tab};
use crate::error::{Error, Result};
use crate::state::{PageState, Request, Resource, Stage};

/// The longest that a document is waited for to be parsed. A page of several megabytes on a slow line needs it.
const PARSING: Duration = Duration::from_secs(12);
/// And then for its pictures and frames, which seldom change what it says.
const LOADING: Duration = Duration::from_secs(1);
/// The longest timer that is waited for after an action. Searches as you type are debounced by up to a second.
const ACTION_TIMER: Duration = Duration::from_secs(1);
/// The same on a page that has just loaded, whose longer timers are for banners and statistics.
const LOAD_TIMER: Duration = Duration::from_millis(300);
/// A page that goes on from one document to another is followed so many times. A single sign-on takes three or four.
const MOST_HOPS: usize = 6;
/// A frame that takes longer than this to answer is someone else's busy advertisement, and is not waited for.
const FRAME_ANSWERS: Duration = Duration::from_millis(100);
/// The page gets at least this long to show that it is quiet: twice the time that it must go without a change.
const SHORTEST_WAIT: Duration = Duration::from_millis(60);
/// A response is drawn within one frame.
const DRAWING: Duration = Duration::from_millis(15);
/// The pause before a page that is between two documents is asked again.
const BETWEEN_DOCUMENTS: Duration = Duration::from_millis(5);

/// The longest that an application is waited for to draw its first screen, while it goes on fetching its parts.
const STARTING: Duration = Duration::from_secs(15);

/// What `settle` in `page/act/settle.js` answers.
#[derive(Deserialize)]
struct FrameAnswer {
    end: WaitEnd,
    owed: Option<Pending>,
    messages: Vec<PageMessage>,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum WaitEnd {
    Quiet,
    Changing,
    /// It has a message to tell of, and is to be asked again.
    Interrupted,
}

/// The state of one wait.
struct Wait {
    deadline: Instant,
    longest_timer: Duration,
    /// When the page was last given something to answer: input, a new document or a response.
    prompted_at: Instant,
}

/// The first request that the action set off and that has no answer.
fn unanswered(state: &PageState) -> Option<Settled> {
    let request = state.prompted().find(|request| request.ended.is_none())?;
    Some(Settled::Waiting { method: request.method.clone(), url: request.url.clone() })
}

fn last_answer(state: &PageState) -> Option<Instant> {
    state.prompted().filter_map(|request| request.ended).max()
}

fn last_write(state: &PageState) -> Option<Instant> {
    state.prompted().filter(|request| request.is_write()).filter_map(|request| request.ended).max()
}

/// What a page is still waiting for, or working on, other than the answer to a request.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Pending {
    /// An answer over a WebSocket.
    Socket,
    /// An answer over an event stream.
    Events,
    /// A worker's answer.
    Worker,
    /// The rest of a response.
    Body,
    /// Work that it does in slices.
    Work,
    /// Something for which it shows a spinner, or a word such as "Saving…".
    Spinner,
    /// Its first screen.
    Start,
}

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
    /// This has not come yet.
    Pending(Pending),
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
        let frames = self.inner_frames();
        let inner =
            frames.iter().map(|frame| timeout(FRAME_ANSWERS, self.call::<u32>(frame, 0, "begin", &Value::Bool(false))));
        match tokio::join!(self.ask::<u32>("begin", false.into()), join_all(inner)).0 {
            Ok(_) | Err(Error::Navigated) => Ok(()),
            Err(error) => Err(error),
        }
    }

    fn inner_frames(&self) -> Vec<String> {
        let memory = self.memory.lock();
        memory
            .documents
            .values()
            .filter(|document| document.owner.is_some())
            .map(|document| document.frame.clone())
            .collect()
    }

    pub(super) fn mark_beginning(&self) {
        let now = Instant::now();
        let documents = self.state().update(|state| {
            (state.acting, state.is_in_call) = (Some(now), true);
            state.closed_popups.clear();
            state.documents
        });
        let mut memory = self.memory.lock();
        (memory.settled, memory.arrived, memory.began) = (documents, None, Some(now));
        memory.messages.close(false);
    }

    /// Waits for the document that is on its way, if one is.
    pub async fn arrive(&self) -> Result<Settled> {
        self.wait_for_state(self.options.timeouts.navigation, |state| !state.navigating).await?;
        match self.wait_for_state(PARSING, |state| state.navigating || state.stage >= Stage::Parsed).await {
            Err(Error::Stuck) => return Ok(Settled::Parsing),
            parsed => parsed?,
        }
        match self.wait_for_state(LOADING, |state| state.navigating || state.stage >= Stage::Loaded).await {
            Ok(()) | Err(Error::Stuck) => Ok(Settled::Quiet),
            Err(error) => Err(error),
        }
    }

    async fn wait_for_state(&self, limit: Duration, test: impl Fn(&PageState) -> bool) -> Result<()> {
        let reached = async {
            self.state().until(|state| test(state).then_some(())).await;
            Ok(())
        };
        self.within(limit, reached).await
    }

    /// Waits until the page has answered what was done since [`Tab::begin`].
    pub async fn settle(&self) -> Result<Settled> {
        let settled = match self.wait_until_started().await {
            Err(Error::Dialog | Error::Closed) => return Ok(Settled::Quiet),
            other => other,
        };
        if settled.is_ok() {
            self.end();
        }
        settled
    }

    /// Stops watching. What the page does from now on is its own routine again.
    pub fn end(&self) {
        if self.state().update(|state| state.acting.take().is_some() && !state.navigating) {
            // It is sent, and its answer not waited for.
            self.ask::<Value>("end", Value::Null).now_or_never();
        }
    }

    /// Waits again and again while an application is starting: it is blank and fetching, or fetches its own scripts.
    async fn wait_until_started(&self) -> Result<Settled> {
        let began = Instant::now();
        loop {
            let round = Instant::now();
            let settled = Box::pin(self.wait_until_settled()).await?;
            if settled == Settled::Quiet {
                return Ok(settled);
            }
            let is_blank = self.ask::<bool>("isBlank", Value::Null).await == Ok(true);
            let is_starting = self.state().read(|state| {
                let is_new = |request: &Request| request.began >= Some(round);
                let is_own_script = |request: &Request| {
                    let origin = |address| Url::parse(address).map(|url| url.origin()).ok();
                    request.kind == Resource::Script && origin(&request.url) == origin(&state.url)
                };
                state.prompted().any(|request| {
                    let is_open = request.ended.is_none();
                    if is_blank {
                        is_open || is_new(request)
                    } else {
                        is_open && is_new(request) && is_own_script(request)
                    }
                })
            });
            if !is_starting || began.elapsed() >= STARTING {
                return Ok(if is_blank && settled == Settled::Changing {
                    Settled::Pending(Pending::Start)
                } else {
                    settled
                });
            }
        }
    }

    async fn wait_until_settled(&self) -> Result<Settled> {
        let now = Instant::now();
        let mut wait =
            Wait { deadline: now + self.options.timeouts.settle, longest_timer: ACTION_TIMER, prompted_at: now };
        let mut hops = 0;
        loop {
            let document = self.memory.lock().settled;
            let is_leaving = move |state: &PageState| state.navigating || state.documents != document;
            if self.state().read(is_leaving) {
                hops += 1;
                let arrival =
                    if hops > MOST_HOPS { Settled::Changing } else { self.follow(document, &mut wait).await? };
                if arrival != Settled::Quiet {
                    return Ok(arrival);
                }
                continue;
            }

            let time_left = wait.deadline.saturating_duration_since(Instant::now());
            match self.wait_for_state(time_left, |state| is_leaving(state) || unanswered(state).is_none()).await {
                Err(Error::Stuck | Error::Loading) => {
                    return Ok(self.state().read(unanswered).unwrap_or(Settled::Changing));
                }
                answered => answered?,
            }
            wait.prompted_at = wait.prompted_at.max(self.state().read(last_answer).unwrap_or(wait.prompted_at));

            let end = tokio::select! {
                biased;
                () = self.state().until(|state| is_leaving(state).then_some(())) => continue,
                end = self.wait_in_page(&wait) => end,
            };
            let is_all_drawn = |state: &PageState| {
                let is_drawn = |at: Instant| at <= wait.prompted_at || at.elapsed() >= DRAWING;
                !is_leaving(state) && unanswered(state).is_none() && last_answer(state).is_none_or(is_drawn)
            };
            match end {
                Ok((WaitEnd::Changing, owed)) => {
                    let request = self.state().read(unanswered);
                    return Ok(request.or(owed.map(Settled::Pending)).unwrap_or(Settled::Changing));
                }
                Ok((WaitEnd::Quiet, owed)) if self.state().read(is_all_drawn) => {
                    return Ok(owed.map_or(Settled::Quiet, Settled::Pending));
                }
                Ok(_) | Err(Error::Navigated) if Instant::now() >= wait.deadline => return Ok(Settled::Changing),
                Ok(_) => {}
                Err(Error::Navigated) => tokio::time::sleep(BETWEEN_DOCUMENTS).await,
                Err(error) => return Err(error),
            }
        }
    }

    /// Waits for a navigation away from this document, and starts the wait anew if it has led to another.
    async fn follow(&self, document: u64, wait: &mut Wait) -> Result<Settled> {
        let arrival = tokio::select! {
            biased;
            arrival = self.arrive() => arrival?,
            never = self.install_early() => match never {},
        };
        let arrived_at = self.state().read(|state| state.documents);
        if arrival == Settled::Quiet && arrived_at != document {
            self.memory.lock().settled = arrived_at;
            self.memory.lock().messages.close(true);
            (wait.longest_timer, wait.prompted_at) = (LOAD_TIMER, Instant::now());
            self.first_look().await?;
            // Parsing and loading have had some of its time already.
            wait.deadline = Instant::now() + self.options.timeouts.settle * 2 / 3;
        }
        Ok(arrival)
    }

    /// Has the scripts set up in a document while it is still loading.
    async fn install_early(&self) -> Infallible {
        self.state().until(|state| (!state.navigating).then_some(())).await;
        let _ = self.call::<Value>(self.page.main_frame(), 0, "ping", &Value::Null).await;
        std::future::pending().await
    }

    /// Captures a new document while it is given time to settle, so that the capture after that is cheap.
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

    /// Has every frame wait until it is quiet, and notes their messages. Only the main frame must answer.
    async fn wait_in_page(&self, wait: &Wait) -> Result<(WaitEnd, Option<Pending>)> {
        let limit = wait.deadline.saturating_duration_since(Instant::now()).max(SHORTEST_WAIT);
        let ms = |time: Duration| time.as_millis() as u64;
        let how = json!({
            "longestTimer": ms(wait.longest_timer),
            "idleFor": ms(wait.prompted_at.elapsed()),
            "sinceWrite": self.state().read(last_write).map(|at| ms(at.elapsed())),
        });
        let wait_in = async |frame: &str, limit: Duration| {
            let mut how = how.clone();
            how["limit"] = ms(limit).into();
            let answer: FrameAnswer = self.call(frame, 0, "settle", &how).await?;
            self.memory.lock().messages.set(frame, answer.messages);
            Ok((answer.end, answer.owed))
        };
        let (frames, patience) = (self.inner_frames(), limit.min(wait.longest_timer + FRAME_ANSWERS));
        let inner = join_all(frames.iter().map(|frame| timeout(patience + FRAME_ANSWERS, wait_in(frame, patience))));
        let main = self.before(self.patience_ends(limit + self.patience() / 2), wait_in(self.page.main_frame(), limit));
        let (main, inner) = tokio::join!(main, inner);
        let (end, owed) = main?;
        let inner: Vec<_> = inner.into_iter().flatten().flatten().collect();
        let is_interrupted = end == WaitEnd::Quiet && inner.iter().any(|(end, _)| *end == WaitEnd::Interrupted);
        // A frame that stays blank or keeps working is most often an advertisement.
        let is_answer = |owed: &Pending| !matches!(owed, Pending::Start | Pending::Work);
        let owed = owed.or(inner.iter().filter_map(|(_, owed)| *owed).find(is_answer));
        Ok((if is_interrupted { WaitEnd::Interrupted } else { end }, owed))
    }

    /// Waits for the page to answer one step of a longer action, and goes on watching.
    pub async fn pause(&self) -> Result<()> {
        Box::pin(self.wait_until_settled()).await.map(drop)
    }
}
