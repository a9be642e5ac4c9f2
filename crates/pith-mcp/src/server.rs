//! The browser tools as a service.

use async_trait::async_trait;
use serde_json::Value;

use crate::mcp::{Service, ToolCall, ToolResult, Worker};
use crate::settings::Settings;

/// A service that lists no tools yet.
pub struct Server;

impl Server {
    /// A server with these settings.
    pub fn new(_settings: Settings) -> Self {
        Self
    }

    /// Closes the browser.
    pub async fn shutdown(&self) {}
}

impl Service for Server {
    fn instructions(&self) -> String {
        String::new()
    }

    fn tools(&self) -> Vec<Value> {
        Vec::new()
    }

    fn answers(&self, _tool: &str) -> bool {
        false
    }

    fn worker(&self) -> Box<dyn Worker> {
        Box::new(Self)
    }
}

#[async_trait]
impl Worker for Server {
    async fn call(&mut self, call: ToolCall) -> ToolResult {
        crate::mcp::queue::failure(format!("Unknown tool: {}", call.name))
    }

    async fn rest(&mut self) {}

    async fn close(&mut self) {}
}
