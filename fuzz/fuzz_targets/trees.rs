//! Playwright's snapshots and Stagehand's trees: compacted, capped, folded and opened.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| pith_mcp::fuzzing::trees(text));
