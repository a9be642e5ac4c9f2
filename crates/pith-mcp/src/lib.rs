//! A browser for LLM agents over MCP, on a tenth of the tokens.

mod cli;
pub mod filter;
mod ledger;
mod log;
mod mcp;
mod platform;
mod proxy;
mod server;
mod settings;

#[doc(hidden)]
pub use cli::main;
