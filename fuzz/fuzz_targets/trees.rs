//! Playwright's snapshots and Stagehand's trees: compacted, capped, folded and opened.
#![no_main]

use pith_view::foreign::{TreeOptions, compact_tree, filter};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut options = TreeOptions::default();
    options.max_name = 9;
    if compact_tree(text, &options).is_none() {
        return;
    }
    options.max_tokens = Some(60);
    let _ = filter(text, &options, &["p1".into(), "p2".into()]);
    options.max_chars = Some(100);
    assert!(compact_tree(text, &options).expect("still a tree").chars().count() <= 100);
});
