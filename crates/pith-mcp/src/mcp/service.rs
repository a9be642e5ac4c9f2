//! What the protocol needs from whatever it serves.

use std::path::PathBuf;
use std::sync::Arc;

use async_trait::async_trait;
use serde_json::{Map, Value};

/// A set of tools.
pub trait Service: Send + Sync + 'static {
    /// What a model is told once about all the tools.
    fn instructions(&self) -> String;
    /// The entries of `tools/list`, always in one order.
    fn tools(&self) -> Vec<Value>;
    /// Whether a call to this name gets a result; any other is a protocol error.
    fn answers(&self, tool: &str) -> bool;
    /// The state of one client. Cheap: nothing starts before its first call.
    fn worker(&self) -> Box<dyn Worker>;
}

/// One client's state. Its calls come one at a time, in the order they arrived.
#[async_trait]
pub trait Worker: Send {
    /// Runs a tool. Cancelling a call drops this future.
    async fn call(&mut self, call: ToolCall) -> ToolResult;
    /// Whether it holds a part of a browser, and so a place among the clients.
    fn is_awake(&self) -> bool {
        true
    }
    /// Frees the browser after the client has been idle. A later call starts it again.
    async fn release_browser(&mut self);
    /// Frees everything, for good.
    async fn close(&mut self);
}

/// Reports progress in words; the transport numbers the notifications.
pub type Progress = Arc<dyn Fn(&str) + Send + Sync>;

/// One `tools/call`.
#[derive(Clone, Default)]
pub struct ToolCall {
    /// The tool.
    pub name: String,
    /// The arguments as they were sent.
    pub arguments: Map<String, Value>,
    /// The folders that the client has named as its roots.
    pub roots: Vec<PathBuf>,
    /// Present if the client asked for progress.
    pub progress: Option<Progress>,
}

/// The answer to a call.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ToolResult {
    /// What the model reads. Empty only beside an image.
    pub text: String,
    /// A screenshot.
    pub image: Option<Image>,
    /// Whether the call failed.
    pub is_error: bool,
}

/// An image in a result.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Image {
    /// Its media type.
    pub mime: &'static str,
    /// Its bytes, in base64.
    pub base64: String,
}
