//! Everything that a script has been told. Its course depends on nothing else, so the same inputs repeat it exactly.

use std::time::{Instant, SystemTime, UNIX_EPOCH};

use serde_json::json;

/// In bytes. A script that has been told more than this is not kept for resuming.
const MOST_KEPT: usize = 32 << 20;

/// One reason for which a script woke up.
#[derive(Clone)]
pub(crate) struct Input {
    /// Milliseconds since the script began.
    pub at: f64,
    /// The answer to its request; `None` if a timer was due.
    pub answer: Option<String>,
}

/// What is needed to bring a script back to where it failed.
pub struct History {
    pub(crate) source: String,
    state: String,
    began: Instant,
    /// Milliseconds since 1970 when it began, which also seeds its random numbers.
    epoch: u128,
    inputs: Vec<Input>,
    bytes: usize,
    /// The operations that are tried again when they fail, each with a target in place of its own.
    retries: Vec<(u64, Option<String>)>,
    /// The operation that failed last.
    pub(crate) failed: u64,
}

impl History {
    pub(crate) fn new(source: String, state: String) -> Self {
        let epoch = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_millis();
        Self {
            source,
            state,
            began: Instant::now(),
            epoch,
            inputs: Vec::new(),
            bytes: 0,
            retries: Vec::new(),
            failed: 0,
        }
    }

    pub(crate) fn retry(&mut self, target: Option<String>) {
        self.retries.push((self.failed, target));
    }

    /// What `start` in `api/main.js` takes.
    pub(crate) fn setup(&self) -> String {
        json!({"epoch": self.epoch, "retries": self.retries, "state": self.state}).to_string()
    }

    /// The input at this place, if the script has been here before.
    pub(crate) fn input(&self, index: usize) -> Option<Input> {
        self.inputs.get(index).cloned()
    }

    /// Notes an input that has come now.
    pub(crate) fn record(&mut self, answer: Option<String>) -> Input {
        let input = Input { at: self.began.elapsed().as_secs_f64() * 1000.0, answer };
        self.bytes += size_of::<Input>() + input.answer.as_ref().map_or(0, String::len);
        if self.is_whole() {
            self.inputs.push(input.clone());
        } else {
            self.inputs = Vec::new();
        }
        input
    }

    pub(crate) fn is_whole(&self) -> bool {
        self.bytes <= MOST_KEPT
    }

    /// Forgets what came after so many inputs.
    pub(crate) fn truncate(&mut self, inputs: usize) {
        self.inputs.truncate(inputs);
    }
}
