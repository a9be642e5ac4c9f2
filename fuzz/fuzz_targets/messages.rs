//! Lines of JSON-RPC, from a client and from the server behind the proxy.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| pith_mcp::fuzzing::messages(bytes));
