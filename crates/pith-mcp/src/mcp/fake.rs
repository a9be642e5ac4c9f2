//! A service without a browser, for testing the transports.

use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use parking_lot::{Condvar, Mutex};
use serde_json::{Value, json};

use super::{Service, ToolCall, ToolResult, Worker};

/// Its one tool, `work`, sleeps `ms`, and answers with the number of calls that its worker has finished.
///
/// `pad` adds that many spaces to the answer. With `block`, it first holds its thread until [`Fake::unblock`].
#[derive(Clone, Default)]
pub struct Fake(Arc<Mutex<Vec<String>>>, Arc<Condvar>);

impl Fake {
    /// What the workers have done.
    pub fn events(&self) -> Vec<String> {
        self.0.lock().clone()
    }

    /// Lets the calls with `block` go on.
    pub fn unblock(&self) {
        self.0.lock().push("unblocked".into());
        self.1.notify_all();
    }

    /// Gives up in the end, so that a test fails rather than hangs.
    fn block(&self) {
        let is_blocked = |events: &mut Vec<String>| !events.iter().any(|event| event == "unblocked");
        let waited = self.1.wait_while_for(&mut self.0.lock(), is_blocked, Duration::from_secs(60));
        assert!(!waited.timed_out(), "never unblocked");
    }
}

impl Service for Fake {
    fn instructions(&self) -> String {
        "Work hard.".into()
    }

    fn tools(&self) -> Vec<Value> {
        vec![json!({"name": "work", "inputSchema": {"type": "object"}})]
    }

    fn answers(&self, tool: &str) -> bool {
        tool == "work"
    }

    fn worker(&self) -> Box<dyn Worker> {
        Box::new(Counter(self.clone(), 0))
    }
}

struct Counter(Fake, usize);

impl Counter {
    fn note(&self, event: &str) {
        self.0.0.lock().push(event.into());
    }
}

struct Unfinished<'a>(&'a Counter);

impl Drop for Unfinished<'_> {
    fn drop(&mut self) {
        self.0.note("dropped");
    }
}

#[async_trait]
impl Worker for Counter {
    async fn call(&mut self, call: ToolCall) -> ToolResult {
        let arguments = Value::from(call.arguments);
        assert!(arguments["panic"].is_null(), "asked to panic");
        assert!(arguments["session"].is_null(), "the handle reached the worker");
        self.note("started");
        if let Some(progress) = &call.progress {
            progress("one");
            progress("two");
        }
        if arguments["block"] == true {
            self.0.block();
        }
        let unfinished = Unfinished(self);
        tokio::time::sleep(Duration::from_millis(arguments["ms"].as_u64().unwrap_or(0))).await;
        std::mem::forget(unfinished);
        self.1 += 1;
        let roots: String = call.roots.iter().map(|root| format!(" {}", root.display())).collect();
        let padding = " ".repeat(arguments["pad"].as_u64().unwrap_or(0) as usize);
        ToolResult { text: format!("{}{roots}{padding}", self.1), ..ToolResult::default() }
    }

    async fn release_browser(&mut self) {
        self.note("rested");
    }

    async fn close(&mut self) {
        self.note("closed");
    }
}
