//! Elements that a page has drawn anew just as they were, and the old ones that they stand for.

use std::collections::{HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use crate::Role;
use crate::tree::{Holds, Key, Node};

/// Pairs of an element that has left its place, and the new one there. This goes by place and content alone: whether
/// the new one still means what the reader was told is for [`super::Identifier::is_redrawn`] to say.
pub(crate) fn counterparts(old: &Node, new: &Node) -> Vec<(Key, Key)> {
    let mut pairs = Vec::new();
    pair_within(old, new, &mut pairs);
    pairs
}

fn pair_within(old: &Node, new: &Node, pairs: &mut Vec<(Key, Key)>) {
    let has_frame = new.role == Role::Iframe || new.holds(Holds::FRAME);
    if old.same(new) || new.sums.newest <= old.sums.newest && !has_frame {
        return;
    }
    let mut unmatched: HashMap<Key, &Node> = elements(old).map(|child| (child.key, child)).collect();
    let mut came = Vec::new();
    for child in elements(new) {
        match unmatched.remove(&child.key) {
            Some(earlier) => pair_within(earlier, child, pairs),
            None => came.push(child),
        }
    }
    if unmatched.is_empty() || came.is_empty() {
        return;
    }
    let gone = elements(old).filter(|child| unmatched.contains_key(&child.key));
    pair_replaced(with_contents(gone), with_contents(came.into_iter()), pairs);
}

/// Siblings that are all as they were pair in their order. Otherwise, of two that are equal, neither is known.
fn pair_replaced(gone: Vec<(u64, &Node)>, came: Vec<(u64, &Node)>, pairs: &mut Vec<(Key, Key)>) {
    if gone.iter().map(|(content, _)| content).eq(came.iter().map(|(content, _)| content)) {
        for ((_, old), (_, new)) in gone.iter().zip(&came) {
            pair_all(old, new, pairs);
        }
        return;
    }
    let (were, are) = (lone(&gone), lone(&came));
    let mut paired = HashSet::new();
    for (content, old) in &were {
        if let Some((old, new)) = old.zip(are.get(content).copied().flatten()) {
            pair_all(old, new, pairs);
            paired.insert(*content);
        }
    }
    let (mut gone, mut came) = (gone, came);
    gone.retain(|(content, _)| !paired.contains(content));
    came.retain(|(content, _)| !paired.contains(content));
    // The one that has changed may still hold much that has not, as a list with one more row does.
    if let ([(_, old)], [(_, new)]) = (&gone[..], &came[..])
        && old.role == new.role
    {
        pairs.push((old.key, new.key));
        pair_within(old, new, pairs);
    }
}

/// The nodes by their content; none for a content that several have.
fn lone<'a>(nodes: &[(u64, &'a Node)]) -> HashMap<u64, Option<&'a Node>> {
    let mut by_content = HashMap::new();
    for &(content, node) in nodes {
        by_content.entry(content).and_modify(|node| *node = None).or_insert(Some(node));
    }
    by_content
}

fn pair_all(old: &Node, new: &Node, pairs: &mut Vec<(Key, Key)>) {
    if old.key != new.key {
        pairs.push((old.key, new.key));
    }
    for (old, new) in old.children.iter().zip(&new.children) {
        pair_all(old, new, pairs);
    }
}

/// Each node with a hash of all that it is, but for its keys.
fn with_contents<'a>(nodes: impl Iterator<Item = &'a Node>) -> Vec<(u64, &'a Node)> {
    fn add(node: &Node, hasher: &mut DefaultHasher) {
        (node.role, &node.name, node.flags, &node.extra, node.children.len()).hash(hasher);
        for child in &node.children {
            add(child, hasher);
        }
    }
    let content = |node: &Node| {
        let mut hasher = DefaultHasher::new();
        add(node, &mut hasher);
        hasher.finish()
    };
    nodes.map(|node| (content(node), node)).collect()
}

fn elements(node: &Node) -> impl Iterator<Item = &Node> {
    node.children.iter().map(|child| &**child).filter(|child| child.key.id != 0)
}
