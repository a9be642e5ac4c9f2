//! Replies of Playwright MCP, separated by NUL, as the results of one kind of call after another.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| pith_mcp::fuzzing::replies(text));
