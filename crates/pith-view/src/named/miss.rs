//! What there is in place of a target that matches nothing.

use std::cmp::Reverse;
use std::collections::HashSet;

use super::{Phrase, Want, Wording, record};
use crate::text::loose;
use crate::tree::{Key, Node, Tree};
use crate::words;

/// A reply suggests no more elements than this.
const MOST_SUGGESTED: usize = 6;
/// And no more than this of those that only share a word, which are seldom what was meant.
const MOST_FAR_FETCHED: usize = 3;
/// Texts that are so alike, from 0 to 1, differ by a slip or an ending: one letter in four or five.
const LEAST_LIKENESS: f64 = 0.75;
/// In characters. A shorter word, such as `to` or `the`, says nothing of a name; nor does a shorter start of one.
const SHORTEST_TELLING_WORD: usize = 4;
/// In bytes. A longer name is a text, and comparing it letter by letter takes time by the square.
const LONGEST_COMPARED: usize = 100;

/// Why a target matches nothing.
#[derive(Clone, Debug, Default)]
pub struct Miss {
    /// The elements that may have been meant, the likeliest first.
    pub near: Vec<Key>,
    /// The text of a row or card that the target gave, if the page does not show it.
    pub absent_scope: Option<String>,
}

impl Miss {
    /// For a phrase that matches nothing in the tree.
    pub fn of(phrase: &Phrase, tree: &Tree, want: Want) -> Self {
        let keys = |nodes: Vec<&Node>| nodes.iter().take(MOST_SUGGESTED).map(|node| node.key).collect();
        let named = phrase.wording.matches(tree, want);
        let Some(scope) = phrase.scopes.first() else {
            let within = tree.modal().unwrap_or(&tree.root);
            // There are matches if only the place among them is wrong.
            let near = if named.is_empty() { near(&phrase.wording, &[within], want) } else { named };
            return Self { near: keys(near), absent_scope: None };
        };
        let text = Wording::of(scope).name;
        let records = record::showing(tree, &text);
        if records.is_empty() {
            let named: HashSet<Key> = named.iter().map(|node| node.key).collect();
            return Self { near: keys(record::nearly_beside(tree, &named, &text)), absent_scope: Some(scope.clone()) };
        }
        let mut near = near(&phrase.wording, &records, want);
        if near.is_empty() {
            near = records.iter().flat_map(|record| record.select(&Node::is_control)).collect();
        }
        Self { near: keys(near), absent_scope: None }
    }
}

/// The controls inside some nodes whose names come close, and what has the words as its text; closest first.
fn near<'a>(wording: &Wording, within: &[&'a Node], want: Want) -> Vec<&'a Node> {
    let mut scored = Vec::new();
    for outer in within {
        outer.visit(&mut |path| {
            let node = path[path.len() - 1];
            if node.key.id == 0 {
                return;
            }
            if node.is_control() {
                let name = loose(&node.label());
                let closeness = closeness(&wording.name, &name);
                if closeness > 0 {
                    scored.push((Reverse((closeness, want.tests()[0](node))), name.len(), node));
                }
            } else if wording.is_text_of(node) && !path.iter().any(|outer| outer.is_control()) {
                scored.push((Reverse((1, false)), 0, node));
            }
        });
    }
    scored.sort_by_key(|&(score, length, _)| (score, length));
    // Names that only share a word are no candidates beside one that holds all the words.
    let best = scored.first().map_or(0, |(score, ..)| score.0.0);
    let most = if best == 1 { MOST_FAR_FETCHED } else { MOST_SUGGESTED };
    scored.into_iter().filter(|(score, ..)| score.0.0 > 1 || best == 1).take(most).map(|(.., node)| node).collect()
}

/// 3 if the name holds what is wanted or differs by a slip, 2 if it is a part of that, 1 if it has most of its words.
fn closeness(wanted: &str, name: &str) -> u8 {
    let is_short = wanted.len().max(name.len()) <= LONGEST_COMPARED;
    let is_telling = |word: &str| word.chars().count() >= SHORTEST_TELLING_WORD;
    let is_slip =
        |one: &str, other: &str| is_short && strsim::normalized_damerau_levenshtein(one, other) >= LEAST_LIKENESS;
    let is_form = |one: &str, other: &str| {
        one == other || is_telling(one) && is_telling(other) && (one.starts_with(other) || other.starts_with(one))
    };
    // `Order 41` is another record than `Order 42`, and no slip.
    let numbers = |text: &str| text.chars().filter(char::is_ascii_digit).collect::<String>();
    if words::occurrence(name, wanted).is_some() {
        return 3;
    }
    if name.is_empty() || wanted.contains(|c: char| c.is_ascii_digit()) && numbers(wanted) != numbers(name) {
        return 0;
    }
    if is_slip(wanted, name) || is_telling(wanted) && name.contains(wanted) {
        return 3;
    }
    if words::occurrence(wanted, name).is_some() {
        return 2;
    }
    let has_word = |word: &&str| name.split(|c: char| !c.is_alphanumeric()).any(|own| is_form(word, own));
    let telling: Vec<&str> = wanted.split(|c: char| !c.is_alphanumeric()).filter(|word| is_telling(word)).collect();
    let shared = telling.iter().copied().filter(has_word).count();
    u8::from(shared > 0 && shared * 2 >= telling.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_name_that_may_have_been_meant_is_close() {
        for (wanted, name) in [
            ("delete", "delete account"),
            ("sbumit", "submit"),
            ("save changes", "save"),
            ("remove member", "remove user"),
        ] {
            assert!(closeness(wanted, name) > 0, "{wanted}, {name}");
        }
        for (wanted, name) in [("go to cart", "back to top"), ("order 41", "order 42"), ("ann lee", "channels")] {
            assert_eq!(closeness(wanted, name), 0, "{wanted}, {name}");
        }
    }
}
