//! A name with what narrows it down: `Ann >> Edit` is the Edit in Ann's row or card, and `Edit >> nth=1` the second.

use std::collections::HashSet;

use super::{Wording, column, record};
use crate::tree::{Key, Node, Tree};

/// More controls of one name than this are not those of one row. Finding a column takes a pass over the table for each.
const MOST_IN_ROW: usize = 64;

/// A target in words.
#[derive(Clone, Debug)]
pub struct Phrase {
    /// Texts that the element's row or card shows, outermost first, and perhaps the name of its column.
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
        for (at, scope) in self.scopes.iter().enumerate() {
            let (keys, wording): (HashSet<Key>, _) = (nodes.iter().map(|node| node.key).collect(), Wording::of(scope));
            // A column counts only after a row: alone, it would stand in for a record of its name that is not there.
            let in_column =
                if at > 0 && nodes.len() <= MOST_IN_ROW { column::under(tree, &nodes, &wording) } else { Vec::new() };
            nodes = if in_column.is_empty() { record::beside(tree, &keys, &wording.name) } else { in_column };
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
