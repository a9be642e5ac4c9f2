//! Captures of a page, separated by NUL, and all that is written from them.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| pith_mcp::fuzzing::captures(text));
