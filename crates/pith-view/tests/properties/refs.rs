//! A ref means one record, and what is kept for refs stays bounded.

use std::sync::Arc;

use pith_view::tree::{Key, Node, Tree};
use pith_view::{Budget, Look, Role, Stale, Viewer};

use crate::{REF, all};

fn element(id: u32, role: Role, name: &str, children: Vec<Arc<Node>>) -> Arc<Node> {
    let mut node = Node::new(Key { doc: 1, id }, role, name);
    node.children = children;
    node.seal()
}

/// A table with a Delete in each row, whose cells are parted by `|`. Its elements are numbered from `first_id`.
fn table<T: AsRef<str>>(first_id: u32, rows: &[T]) -> Tree {
    let mut ids = first_id..;
    let mut next = |role, name: &str, children| element(ids.next().unwrap(), role, name, children);
    let mut drawn = Vec::new();
    for row in rows {
        let mut cells: Vec<_> =
            row.as_ref().split('|').map(|text| next(Role::Cell, "", vec![Node::text(text)])).collect();
        let button = next(Role::Button, "Delete", Vec::new());
        cells.push(next(Role::Cell, "", vec![button]));
        drawn.push(next(Role::Row, "", cells));
    }
    let root = element(1, Role::Generic, "", vec![element(2, Role::Table, "", drawn)]);
    Tree { root, url: "http://a.test/".into(), ..Tree::default() }
}

/// Whether the ref of the first row still works once the rows read otherwise, in the same elements or in new ones.
fn first_ref_works(before: &[&str], after: &[&str], first_id: u32) -> bool {
    let mut viewer = Viewer::default();
    let view = viewer.view(&table(10, before), Look::default(), Budget::default());
    let first = &REF.captures(view.split("Delete").nth(1).unwrap()).unwrap()[1];
    viewer.resolve(&table(first_id, after), first).is_ok()
}

#[test]
fn a_ref_is_refused_once_its_row_is_another_record() {
    let long = "x".repeat(1500);
    let (long_a, long_b) = (format!("{long}a"), format!("{long}b"));
    let wide = "same|".repeat(40);
    let (wide_a, wide_b) = (format!("{wide}a"), format!("{wide}b"));
    for (before, after) in [
        (["Backup|09:00:00", "Backup|08:59:59"], ["Backup|09:00:01", "Backup|09:00:00"]),
        (["Dr Lee|11:30", "Dr Kim|12:00"], ["Dr Lee|11:31", "Dr Kim|12:00"]),
        (["Call|30 minutes", "Visit|1 hour"], ["Call|60 minutes", "Visit|1 hour"]),
        (["Backup|2 hours ago", "Backup|5 days ago"], ["Backup|just now", "Backup|2 hours ago"]),
        (["Ann|Bob", "Cy|Di"], ["Bob|Ann", "Cy|Di"]),
        (["Tax|10%", "Tax|20%"], ["Tax|20%", "Tax|10%"]),
        ([&long_a, "c"], [&long_b, "c"]),
        ([&wide_a, "c"], [&wide_b, "c"]),
    ] {
        assert!(!first_ref_works(&before, &after, 10), "{before:?} became {after:?}");
    }
}

#[test]
fn a_ref_outlasts_what_time_changes() {
    for (before, after) in [
        (["Ann|just now", "Bob|1 minute ago"], ["Ann|1 minute ago", "Bob|2 minutes ago"]),
        (["Ann|5 minutes ago", "Bob|1 day ago"], ["Ann|just now", "Bob|1 day ago"]),
        (["田中 3 分前", "佐藤 4 分前"], ["田中 4 分前", "佐藤 5 分前"]),
        (["Ann|2m", "Bob|3m"], ["Ann|3m", "Bob|4m"]),
        (["Ann|2 funud yn ôl", "Bob|ddoe"], ["Ann|3 funud yn ôl", "Bob|ddoe"]),
        (["Build|00:01:10|40%", "Test|waiting|0%"], ["Build|00:01:31|55%", "Test|waiting|0%"]),
    ] {
        assert!(first_ref_works(&before, &after, 10), "{before:?} became {after:?}");
        assert!(first_ref_works(&before, &after, 100), "{before:?} was drawn anew as {after:?}");
    }
}

#[test]
fn the_refs_of_rows_that_have_left_are_forgotten() {
    const ROWS: u32 = 100;
    let (mut viewer, mut most_kept) = (Viewer::default(), 0);
    let kept = |viewer: &Viewer| (1..=40_000).filter(|n| viewer.document_of(&format!("e{n}")).is_some()).count();
    let (mut tree, mut last_view) = (Tree::default(), String::new());
    for round in 0..360 {
        let rows: Vec<String> = (0..ROWS).map(|row| format!("Order {round}-{row}")).collect();
        tree = table(10 + round * ROWS * 4, &rows);
        let whole = viewer.whole(&tree, None, None, true);
        last_view = viewer.fit(Some(&tree), &whole, Budget::NONE).into_string();
        viewer.forget_old(&[1], None);
        if round % 20 == 19 {
            most_kept = most_kept.max(kept(&viewer));
        }
    }
    assert!(most_kept <= 4500, "{most_kept} refs were kept");
    assert!(last_view.contains("[ref=e36001]"));
    assert!(viewer.resolve(&tree, "e36001").is_ok());
    assert!(matches!(viewer.resolve(&tree, "e2"), Err(Stale::Gone { .. })));
    // The table's own ref is the oldest, and its element is still there.
    assert_eq!(viewer.resolve(&tree, "e1").unwrap().role, Role::Table);
}

#[test]
fn every_ref_of_a_very_large_page_keeps_working() {
    let rows: Vec<String> = (0..36_000).map(|row| format!("Order {row}")).collect();
    let (tree, mut viewer) = (table(10, &rows), Viewer::default());
    let whole = viewer.whole(&tree, None, None, true);
    viewer.fit(Some(&tree), &whole, Budget::NONE);
    let view = viewer.view(&tree, Look::default(), Budget::default());
    viewer.forget_old(&[1], None);
    for handle in all(&REF, &view).into_iter().chain(["e9000".into(), "e36001".into()]) {
        assert!(viewer.resolve(&tree, &handle).is_ok(), "{handle}");
    }
    let redrawn = table(1_000_000, &rows);
    assert_eq!(viewer.resolve(&redrawn, "e9000").unwrap().key.id, 1_000_000 + 8998 * 4 + 1);
}
