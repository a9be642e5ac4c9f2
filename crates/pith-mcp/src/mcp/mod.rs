//! The Model Context Protocol, over stdio and Streamable HTTP. It knows nothing of browsers.

mod service;

pub use service::{Image, Progress, Service, ToolCall, ToolResult, Worker};
