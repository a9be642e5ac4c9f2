//! Cutting two trees down to what is worth comparing.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use crate::Role;
use crate::text::squash;
use crate::tree::{Flags, Key, Node};

/// In bytes of text. The parts of a smaller node may share a line, and writing all its lines costs little.
const LARGEST_COMPARED_WHOLE: u32 = 1500;

/// The old tree, with these fields holding what was entered in them.
pub(super) fn with_values(old: &Arc<Node>, new: &Node, entered: &[(Key, String)]) -> Arc<Node> {
    let mut copy = Node::clone(old);
    if let Some((_, text)) = entered.iter().find(|(key, _)| *key == old.key) {
        // An editor draws only some of its text, and rich text has its own white space.
        let agrees = |now: &&Node| now.is_editor() || squash(&now.extra().value) == squash(text);
        copy.extra_mut().value = new.get(old.key).filter(agrees).map_or(text, |now| &now.extra().value).clone();
        copy.extra_mut().formatted.clear();
    }
    for child in copy.children.iter_mut().filter(|child| entered.iter().any(|(key, _)| child.get(*key).is_some())) {
        *child = with_values(child, new, entered);
    }
    copy.seal()
}

/// Both nodes without the large parts that they share, so that a small change costs little on any page.
pub(super) fn differing(old: &Arc<Node>, new: &Arc<Node>) -> (Arc<Node>, Arc<Node>) {
    if old.sums.size.min(new.sums.size) <= LARGEST_COMPARED_WHOLE
        || new.role == Role::Row
        || new.is_control()
        || new.is(Flags::VIRTUAL)
    {
        return (old.clone(), new.clone());
    }
    let shared = |ours: &Node, theirs: &Node| -> Vec<u64> {
        let theirs: HashSet<u64> = theirs.children.iter().map(|child| child.sums.hash).collect();
        let removable = |child: &&Arc<Node>| !child.is(Flags::INLINE) && theirs.contains(&child.sums.hash);
        ours.children.iter().filter(removable).map(|child| child.sums.hash).collect()
    };
    let common = shared(old, new);
    let common: HashSet<u64> = if common == shared(new, old) { common.into_iter().collect() } else { HashSet::new() };
    let rest = |node: &Node| {
        let mut kept: Vec<Arc<Node>> = Vec::new();
        for child in &node.children {
            if !common.contains(&child.sums.hash) {
                kept.push(child.clone());
            } else if kept.last().is_some_and(|last| last.is(Flags::INLINE)) {
                kept.push(Node::new(Key::default(), Role::Generic, "").seal());
            }
        }
        kept
    };
    let (mut ours, mut theirs) = (rest(old), rest(new));
    let places: HashMap<Key, usize> = ours.iter().enumerate().map(|(at, child)| (child.key, at)).collect();
    for child in theirs.iter_mut().filter(|child| child.key.id != 0) {
        if let Some(&at) = places.get(&child.key) {
            (ours[at], *child) = differing(&ours[at], child);
        }
    }
    let with = |node: &Node, children| {
        let mut part = Node {
            children,
            flags: node.flags,
            extra: node.extra.clone(),
            ..Node::new(node.key, node.role, &node.name)
        };
        if node.is_table() {
            // What is left of a table still says how many rows the whole has.
            part.sums.whole_rows = count_rows(node).max(1);
        }
        part.seal()
    };
    (with(old, ours), with(new, theirs))
}

fn count_rows(table: &Node) -> u32 {
    let heads = |row: &Node| row.is(Flags::HEADER) || row.children.iter().all(|cell| cell.role == Role::Columnheader);
    table.select(&|node| node.role == Role::Row).into_iter().skip_while(|row| heads(row)).count() as u32
}
