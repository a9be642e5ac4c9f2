//! Runs a script written for Playwright in an embedded engine that has no modules, files, process or network.
//!
//! All that a script can do is to send a request, as JSON, and wait for the answer. The host decides what comes of it.
//! The modules in `api/` turn `page`, its locators, `expect` and `pith` into those requests.
//!
//! This crate is internal to pith, and may change in any release.

mod engine;
mod history;
mod natives;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use serde::Deserialize;
use serde_json::Value;

pub use crate::engine::{LONGEST_COMPUTATION, MOST_MEMORY};
pub use crate::history::History;

/// What a script has to say to its host.
pub enum Message {
    /// It waits for [`Script::answer`]. There is one request at a time.
    Request(Value),
    /// It printed a line.
    Printed(String),
    /// It has ended.
    Ended(Box<Ending>),
}

/// How a script ended.
pub enum Ending {
    /// It returned.
    Returned(Returned),
    /// It threw. With a history, it can go on from the operation that failed.
    Threw(Thrown, Option<History>),
    /// It cannot be read, so nothing was done.
    Malformed(Thrown),
    /// It computed for longer than [`LONGEST_COMPUTATION`] without waiting for anything.
    ComputedTooLong,
    /// It needed more than [`MOST_MEMORY`].
    OutOfMemory,
    /// It waits for a promise that nothing will settle.
    Stalled,
    /// The engine could not be set up, for this reason.
    Broken(String),
}

/// A script's result.
#[derive(Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Returned {
    /// `undefined`.
    Nothing,
    /// A string.
    Text(String),
    /// Any other value, as JSON.
    Json(String),
}

/// An error that a script did not catch.
#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Thrown {
    /// Its name and message.
    pub message: String,
    /// The script's line, from 1.
    pub line: Option<u32>,
    /// The method of ours that failed, such as `click`.
    pub method: Option<String>,
    /// The host's number for the error, if it came in an answer.
    pub host_error: Option<u64>,
    /// The number of the operation that failed, if the script can go on from there.
    operation: Option<u64>,
}

/// A running script. Dropping it stops it at once.
pub struct Script {
    answers: std::sync::mpsc::Sender<String>,
    messages: tokio::sync::mpsc::UnboundedReceiver<Message>,
    is_dropped: Arc<AtomicBool>,
}

impl Script {
    /// Starts a function that takes the page, or the body of one. `state` is what the first answer would say of the tabs.
    pub fn start(source: String, state: &Value) -> Self {
        Self::run(History::new(source, state.to_string()))
    }

    /// Goes on with a script that threw: the operation that failed is tried again, on `target` if one is given. The
    /// script is run from its start with the answers that it had before, so the host is asked nothing twice.
    pub fn resume(mut history: History, target: Option<String>) -> Self {
        history.retry(target);
        Self::run(history)
    }

    fn run(history: History) -> Self {
        let (answers, inbox) = std::sync::mpsc::channel();
        let (outbox, messages) = tokio::sync::mpsc::unbounded_channel();
        let is_dropped = Arc::new(AtomicBool::new(false));
        engine::spawn(history, engine::Link { inbox, outbox, is_dropped: is_dropped.clone() });
        Self { answers, messages, is_dropped }
    }

    /// Waits for its next message. Nothing is lost if the future is dropped.
    pub async fn next(&mut self) -> Message {
        let lost = || Message::Ended(Box::new(Ending::Broken("its thread has ended".into())));
        self.messages.recv().await.unwrap_or_else(lost)
    }

    /// Answers its request.
    pub fn answer(&self, answer: &Value) {
        // A script that has ended meanwhile has left its last message.
        let _ = self.answers.send(answer.to_string());
    }
}

impl Drop for Script {
    fn drop(&mut self) {
        self.is_dropped.store(true, Ordering::Relaxed);
    }
}
