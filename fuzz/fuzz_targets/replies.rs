//! Replies of Playwright MCP, separated by NUL, as the results of one kind of call after another.
#![no_main]

use pith_mcp::filter::{Filter, Options, Step};
use serde_json::json;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut options = Options::default();
    (options.budget, options.max_snapshot_size) = (Some(100), 500);
    let (mut filter, mut replies) = (Filter::new(options), text.split('\0').cycle());
    for (tool, arguments) in [
        ("browser_navigate", json!({"url": "a.test"})),
        ("browser_click", json!({})),
        ("browser_snapshot", json!({"target": "p1"})),
        ("browser_snapshot", json!({"target": "e2", "maxChars": 200})),
    ] {
        let mut step = filter.begin(tool, serde_json::from_value(arguments).unwrap());
        let result = loop {
            match step {
                Step::Call(call) => step = filter.resume(call, json!({"content": [{"text": replies.next()}]})),
                Step::Done(result) => break result,
            }
        };
        assert!(result["content"][0]["text"].as_str().expect("a text").len() < 600);
    }
});
