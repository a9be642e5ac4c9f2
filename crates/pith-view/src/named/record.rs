//! Telling controls of one name apart by the text of their rows and cards.

use std::collections::HashSet;

use crate::Role;
use crate::tree::{Holds, Key, Node, Tree};
use crate::words::{self, Occurrence};

/// In bytes of text. Anything larger around a control is a part of the page, whose words say nothing of that control.
const LARGEST_ROW: usize = 3000;
const LARGEST_CARD: usize = 1000;

fn is_record(node: &Node) -> bool {
    matches!(node.role, Role::Row | Role::Listitem | Role::Article) && node.size() < LARGEST_ROW
}

fn is_card(node: &Node) -> bool {
    node.size() < LARGEST_CARD && !node.holds(Holds::STRUCTURE)
}

fn text_of(record: &Node) -> String {
    record.content(LARGEST_ROW).to_lowercase()
}

/// Visits the paths to those controls that have one of the keys.
fn visit_controls<'a>(tree: &'a Tree, keys: &HashSet<Key>, mut visitor: impl FnMut(&'a Node, &[&'a Node])) {
    tree.root.visit(&mut |path| {
        let node = path[path.len() - 1];
        if node.key.id != 0 && node.is_control() && keys.contains(&node.key) {
            visitor(node, path);
        }
    });
}

/// The row or card around the last node of a path that holds no other of the controls.
fn own_record<'a>(path: &[&'a Node], keys: &HashSet<Key>) -> Option<&'a Node> {
    let own = path.last()?.key;
    let has_no_other = |outer: &&Node| {
        outer.size() < LARGEST_ROW && outer.select(&|inner| inner.key != own && keys.contains(&inner.key)).is_empty()
    };
    let around: Vec<&Node> = path.iter().copied().rev().take_while(has_no_other).collect();
    let row = around.iter().find(|outer| outer.role == Role::Row);
    row.or(around.iter().rfind(|outer| is_card(outer))).copied()
}

/// The row or card around the last node of a path that shows the text, though it may hold several of the controls.
fn shared_record(path: &[&Node], keys: &HashSet<Key>, text: &str) -> Option<Occurrence> {
    if let Some(record) = path.iter().rfind(|outer| is_record(outer)) {
        return words::occurrence(&text_of(record), text);
    }
    // Without roles, a card is told from a list of cards by having the text as a title, apart from any control.
    let has_title = |card: &&Node| {
        let titles = card.children.iter().filter(|child| child.sums.controls == 0 || child.role == Role::Heading);
        let occurrence = titles.filter_map(|title| words::occurrence(&text_of(title), text)).max();
        occurrence.filter(|_| card.select(&|inner| keys.contains(&inner.key)).len() > 1)
    };
    path.iter().rev().take_while(|outer| is_card(outer)).find_map(has_title)
}

/// Of some controls, those whose row or card shows the text as whole words.
pub(super) fn beside<'a>(tree: &'a Tree, keys: &HashSet<Key>, text: &str) -> Vec<&'a Node> {
    let placed_by = |occurrence: &dyn Fn(&[&Node]) -> Option<Occurrence>| {
        let mut placed = Vec::new();
        visit_controls(tree, keys, |node, path| placed.extend(occurrence(path).map(|occurrence| (occurrence, node))));
        let best = placed.iter().map(|(occurrence, _)| *occurrence).max();
        placed.into_iter().filter(|(occurrence, _)| Some(*occurrence) == best).map(|(_, node)| node).collect::<Vec<_>>()
    };
    let alone = placed_by(&|path| words::occurrence(&text_of(own_record(path, keys)?), text));
    if !alone.is_empty() {
        return alone;
    }
    let together = placed_by(&|path| shared_record(path, keys, text));
    if together.len() > 1 { together } else { Vec::new() }
}

/// Of some controls, those whose row or card has the text only as a part of a word.
pub(super) fn nearly_beside<'a>(tree: &'a Tree, keys: &HashSet<Key>, text: &str) -> Vec<&'a Node> {
    let mut found = Vec::new();
    visit_controls(tree, keys, |node, path| {
        if own_record(path, keys).is_some_and(|record| text_of(record).contains(text)) {
            found.push(node);
        }
    });
    found
}

/// The rows and cards that show the text as whole words; for a text in neither, what holds it.
pub(super) fn showing<'a>(tree: &'a Tree, text: &str) -> Vec<&'a Node> {
    let mut records: Vec<&Node> = Vec::new();
    tree.root.visit(&mut |path| {
        let node = path[path.len() - 1];
        let is_line = node.children.iter().all(|child| child.children.is_empty()) || node.role == Role::Row;
        let may_show = node.role == Role::Text || node.size() < LARGEST_ROW && is_line;
        if !may_show || words::occurrence(&text_of(node), text).is_none() {
            return;
        }
        let card = path.iter().rfind(|outer| is_card(outer) && outer.holds(Holds::CONTROL));
        let record = path.iter().rfind(|outer| is_record(outer)).or(card).unwrap_or(&node);
        if records.last().is_none_or(|last| last.key != record.key) {
            records.push(record);
        }
    });
    records
}
