//! A browser for LLM agents over MCP, on a tenth of the tokens.

mod mcp;
mod settings;
