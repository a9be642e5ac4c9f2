//! The Model Context Protocol, over stdio and Streamable HTTP. It knows nothing of browsers.

pub(crate) mod backlog;
mod client;
#[cfg(test)]
pub(crate) mod fake;
pub(crate) mod http;
mod lines;
pub(crate) mod methods;
pub(crate) mod queue;
mod roots;
mod service;
pub(crate) mod stdio;
mod thread;
pub(crate) mod wire;

pub use service::{Image, Progress, Service, ToolCall, ToolResult, Worker};
