//! A real browser for LLM agents over MCP, with replies that fit a token budget.

mod cli;
mod coerce;
mod conversation;
mod embed;
mod explore;
pub mod filter;
mod flow;
#[cfg(any(fuzzing, test))]
pub mod fuzzing;
mod ledger;
mod live;
mod log;
mod mcp;
mod pdf_reader;
mod platform;
mod proxy;
mod render;
mod server;
mod settings;
mod tools;

#[doc(hidden)]
pub use cli::main;
pub use embed::{BadFlags, Browser};
pub use mcp::{Image, ToolResult};
