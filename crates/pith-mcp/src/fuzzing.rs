//! What the targets in `fuzz/` do. It stands here to reach private parsers, and so that the tests build it too.

use std::sync::LazyLock;

use futures_util::FutureExt;
use pith_browser::locator::Locator;
use pith_view::foreign::{TreeOptions, compact_tree, filter};
use pith_view::tree::{Node, Tree};
use pith_view::{Budget, Look, Query, Reading, Secrets, Sheet, Viewer, capture};
use serde_json::json;

use crate::filter::{Filter, Options, Step};
use crate::mcp::wire::Lines;
use crate::proxy::relay::Relay;
use crate::{Browser, settings};

/// Reads the bytes as each kind of file that a user hands us.
pub fn files(bytes: &[u8]) {
    static FOLDER: LazyLock<tempfile::TempDir> = LazyLock::new(|| tempfile::tempdir().expect("a folder"));
    let path = FOLDER.path().join("file");
    std::fs::write(&path, bytes).expect("a writable folder");
    let _ = settings::read_storage_state(&path);
    let _ = Browser::new(["--secrets".as_ref(), path.as_os_str()]);
    // A config names further files, which must lie in this folder.
    if !bytes.iter().any(|byte| b"/\\~$".contains(byte)) {
        let _ = Browser::new(["--config".as_ref(), path.as_os_str()]);
    }
}

/// Relays the lines as if the client and the server spoke in turn.
pub fn messages(bytes: &[u8]) {
    let (mut lines, mut relay) = (Lines::new(bytes, 600), Relay::new(Filter::new(Options::default())));
    let mut from_client = false;
    while let Some(Ok(Some(line))) = lines.next().now_or_never() {
        from_client = !from_client;
        let _ = if from_client { relay.client_said(line) } else { relay.upstream_said(line) };
    }
    relay.greet_again();
    relay.fail_all("gone");
    assert!(!relay.is_waiting());
}

/// Captures of a page, separated by NUL, and all that is written from them.
pub fn captures(text: &str) {
    let (mut viewer, mut last, budget) = (Viewer::default(), None::<Tree>, Budget::tokens(100));
    for text in text.split('\0').take(2) {
        let before = last.as_ref().map(|tree| &tree.root);
        let Ok(root) = capture::parse(text, 1, before, &Secrets::default()) else { return };
        let tree = Tree { root, ..Tree::default() };
        if let Some(before) = &last {
            viewer.digest(before, &tree, &[], budget);
            let _ = viewer.resolve(&tree, "e1");
        }
        let view = viewer.view(&tree, Look::default(), budget);
        assert!(budget.fits(&view), "{view}");
        for fold in ["e1", "e2", "e3"] {
            let opened = viewer.open(Some(&tree), fold, budget).unwrap_or_default();
            assert!(budget.fits(&opened), "{opened}");
        }
        let found = viewer.find(&tree, &tree.root, &Query::text("a").unwrap());
        viewer.list(&tree, &found, 5, budget);
        viewer.whole(&tree, None, None, true);
        Reading::main(&tree, true).passages("a");
        for table in tree.root.select(&Node::is_table) {
            Sheet::of(table).to_csv();
        }
        last = Some(tree);
    }
}

/// Targets: lines of a view, selectors, the source of locators, and locator objects.
pub fn locators(text: &str) {
    Locator::is_explicit(text);
    pith_view::named::Wording::of_line(text);
    let object = serde_json::from_str(text).ok().and_then(|object| Locator::from_object(&object).ok());
    for locator in object.into_iter().chain(Locator::parse(text)) {
        locator.to_typescript();
        locator.to_object();
        assert_eq!(Locator::from_hops(locator.hops()), Some(locator));
    }
}

/// Replies of Playwright MCP, separated by NUL, as the results of one kind of call after another.
pub fn replies(text: &str) {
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
}

/// Playwright's snapshots and Stagehand's trees: compacted, capped, folded and opened.
pub fn trees(text: &str) {
    let mut options = TreeOptions::default();
    options.max_name = 9;
    if compact_tree(text, &options).is_none() {
        return;
    }
    options.max_tokens = Some(60);
    let _ = filter(text, &options, &["p1".into(), "p2".into()]);
    options.max_chars = Some(100);
    assert!(compact_tree(text, &options).expect("still a tree").chars().count() <= 100);
}

#[test]
fn every_target_holds_on_its_seeds() {
    let run = |name: &str, target: &dyn Fn(&str)| {
        let folder = format!("{}/../../fuzz/seeds/{name}", env!("CARGO_MANIFEST_DIR"));
        let seeds =
            std::fs::read_dir(folder).unwrap().map(|seed| std::fs::read_to_string(seed.unwrap().path()).unwrap());
        assert!(seeds.inspect(|seed| target(seed)).count() > 0, "{name} has no seeds");
    };
    run("files", &|text| files(text.as_bytes()));
    run("messages", &|text| messages(text.as_bytes()));
    run("captures", &captures);
    run("locators", &locators);
    run("replies", &replies);
    run("trees", &trees);
}
