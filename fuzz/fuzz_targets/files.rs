//! A config, secrets or storage-state file.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| pith_mcp::fuzzing::files(bytes));
