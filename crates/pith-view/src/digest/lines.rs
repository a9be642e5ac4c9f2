//! The lines of two captures, and which of them differ.

use std::collections::{HashMap, HashSet};

use super::Entry;
use crate::handles::unmarked;
use crate::line::LineWriter;
use crate::outline::{Cost, Item, Kind, Outline, Zone};
use crate::tree::{Flags, Key, Node};
use crate::{Role, rank};

/// A list that costs more than this would fill most of a digest, so its later members are its tail.
const LONGEST_WHOLE_LIST: Cost = 900;

/// What a line is worth in a digest, least first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Weight {
    /// It is only counted.
    Folded,
    /// The site's chrome, or the later part of a paragraph.
    Minor,
    Text,
    Control,
    /// In a dialog or a menu.
    Layer,
    Message,
}

pub(super) struct Line<'a> {
    pub item: &'a Item<'a>,
    pub text: String,
    /// Without refs, so that an element made anew is no change.
    pub bare: String,
    /// The elements that it is about.
    pub keys: Vec<Key>,
    weight: Weight,
    /// It is among the later members of a long list.
    pub is_tail: bool,
}

impl<'a> Line<'a> {
    pub fn all_of(outline: &'a Outline<'a>, line_writer: LineWriter) -> Vec<Self> {
        let later_members = rank::later_members(outline, line_writer.tree, LONGEST_WHOLE_LIST);
        let (mut lines, mut end_of_consent) = (Vec::new(), 0);
        for (at, item) in outline.items.iter().enumerate().filter(|(_, item)| item.kind != Kind::Group) {
            let mut keys: Vec<Key> = item.controls().map(|node| node.key).collect();
            if keys.is_empty() || item.kind == Kind::Row {
                keys.push(item.node.key);
            }
            let weight = match item.zone {
                _ if at < end_of_consent => Weight::Folded,
                Zone::Message => Weight::Message,
                Zone::Layer => Weight::Layer,
                Zone::Chrome | Zone::Footer => Weight::Minor,
                _ if item.kind == Kind::Continuation => Weight::Minor,
                _ if item.controls().any(|node| node.role != Role::Link) => Weight::Control,
                _ => Weight::Text,
            };
            if item.kind == Kind::Head && item.node.is(Flags::CONSENT) {
                end_of_consent = end_of_consent.max(item.end);
            }
            let text = item.write(line_writer);
            lines.push(Self { item, bare: unmarked(&text), text, keys, weight, is_tail: later_members[at] });
        }
        lines
    }

    pub fn entry(&self, sign: char, folds_tails: bool) -> Entry<'a> {
        Entry {
            weight: if self.is_tail && folds_tails { Weight::Folded } else { self.weight },
            text: format!("{sign} {}", self.text.replace('\n', "\n  ")),
            item: Some(self.item),
        }
    }
}

type Lines<'l, 'a> = Vec<&'l Line<'a>>;

/// The lines that went and those that came. A line is paired with the same element first, then with any equal.
pub(super) fn changed_lines<'l, 'a>(
    (old_root, old): (&Node, &'l [Line<'a>]),
    (new_root, new): (&Node, &'l [Line<'a>]),
) -> (Lines<'l, 'a>, Lines<'l, 'a>) {
    let (old, new): (Lines, Lines) = (old.iter().collect(), new.iter().collect());
    let (old, new) = (unpaired(&old, &new, |line| &line.text), unpaired(&new, &old, |line| &line.text));
    let (mut gone, mut came) = (unpaired(&old, &new, |line| &line.bare), unpaired(&new, &old, |line| &line.bare));
    // When a list gains a member, its others may be laid out on more lines or fewer. That is no change of theirs.
    if !gone.is_empty() && !came.is_empty() {
        let (were, are) = (states_in(old_root), states_in(new_root));
        let is_in = |states: &HashSet<u64>, line: &Line| {
            line.item.node.key.id != 0 && states.contains(&line.item.node.sums.hash)
        };
        gone.retain(|line| !is_in(&are, line));
        came.retain(|line| !is_in(&were, line));
    }
    (gone, came)
}

/// The hash of each element, which is the same only for the same element in the same state.
fn states_in(root: &Node) -> HashSet<u64> {
    let mut states = HashSet::new();
    root.visit(&mut |path| states.extend(path.last().map(|node| node.sums.hash)));
    states
}

fn unpaired<'l, 'a>(
    lines: &[&'l Line<'a>],
    others: &[&'l Line<'a>],
    key: fn(&'l Line<'a>) -> &'l str,
) -> Lines<'l, 'a> {
    let mut counts: HashMap<&str, usize> = HashMap::new();
    for &other in others {
        *counts.entry(key(other)).or_default() += 1;
    }
    let mut unpaired = Vec::new();
    for &line in lines {
        match counts.get_mut(key(line)) {
            Some(count) if *count > 0 => *count -= 1,
            _ => unpaired.push(line),
        }
    }
    unpaired
}
