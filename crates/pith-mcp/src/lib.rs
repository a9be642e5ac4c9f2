//! A browser for LLM agents over MCP, on a tenth of the tokens.

mod cli;
mod log;
mod mcp;
mod platform;
mod server;
mod settings;

#[doc(hidden)]
pub use cli::main;
