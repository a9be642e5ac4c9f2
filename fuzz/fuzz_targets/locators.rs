//! Targets: lines of a view, selectors, the source of locators, and locator objects.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| pith_mcp::fuzzing::locators(text));
