//! Captures of a page, separated by NUL, and all that is written from them.
#![no_main]

use pith_view::tree::{Node, Tree};
use pith_view::{Budget, Look, Query, Reading, Secrets, Sheet, Viewer, capture};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (mut viewer, mut last, budget) = (Viewer::default(), None::<Tree>, Budget::tokens(100));
    for text in text.split('\0').take(2) {
        let before = last.as_ref().map(|tree| &tree.root);
        let Ok(root) = capture::parse(text, 1, before, &Secrets::default()) else { return };
        let tree = Tree { root, ..Tree::default() };
        if let Some(before) = &last {
            viewer.digest(before, &tree, budget);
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
});
