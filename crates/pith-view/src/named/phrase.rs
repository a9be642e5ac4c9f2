//! A name with what narrows it down: `Ann >> Edit` is the Edit in Ann's row or card, and `Edit >> nth=1` the second.

use std::collections::HashSet;

use super::{Wording, record};
use crate::tree::{Key, Node, Tree};

/// A target in words.
#[derive(Clone, Debug)]
pub struct Phrase {
    /// Texts that the element's row or card shows, outermost first.
    pub scopes: Vec<String>,
    /// The element's own name.
    pub wording: Wording,
    /// Its place among the matches, from 0. A negative place counts from the end.
    place: Option<isize>,
}

impl Phrase {
    /// Reads a target.
    pub fn parse(text: &str) -> Self {
        let mut parts: Vec<&str> =
            if Wording::of_line(text).is_some() { vec![text] } else { text.split(">>").map(str::trim).collect() };
        let place = parts.last().and_then(|last| last.strip_prefix("nth=")?.parse().ok()).filter(|_| parts.len() > 1);
        if place.is_some() {
            parts.pop();
        }
        let wording = Wording::of(parts.pop().unwrap_or_default());
        Self { scopes: parts.into_iter().map(str::to_owned).collect(), wording, place }
    }

    /// Those of the nodes that stand where it says.
    pub fn in_scope<'a>(&self, tree: &'a Tree, mut nodes: Vec<&'a Node>) -> Vec<&'a Node> {
        for scope in &self.scopes {
            let keys: HashSet<Key> = nodes.iter().map(|node| node.key).collect();
            nodes = record::beside(tree, &keys, &Wording::of(scope).name);
        }
        nodes
    }

    /// The one of the matches at its place, or all if it states none.
    pub fn at_place<'a>(&self, matches: Vec<&'a Node>) -> Vec<&'a Node> {
        let Some(place) = self.place else { return matches };
        let index = usize::try_from(place).unwrap_or(matches.len().wrapping_add_signed(place));
        matches.get(index).copied().into_iter().collect()
    }
}
