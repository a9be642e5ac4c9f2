//! The Model Context Protocol, over stdio and Streamable HTTP. It knows nothing of browsers.

mod lines;
mod service;
pub(crate) mod wire;

pub use service::{Image, Progress, Service, ToolCall, ToolResult, Worker};
