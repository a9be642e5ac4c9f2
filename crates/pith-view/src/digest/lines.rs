//! The lines of two captures, and which of them differ.

use std::collections::{HashMap, HashSet};

use super::entries::Entry;
use crate::handles::unmarked;
use crate::line::LineWriter;
use crate::outline::{Item, Kind, Outline, Zone};
use crate::tree::{Flags, Key, Node, Tree};
use crate::{Role, rank};

/// What a line is worth in a digest, least first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Weight {
    /// It is only counted.
    Folded,
    /// It went.
    Gone,
    /// One more member of a long list.
    Tail,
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
    /// The item's index.
    pub at: usize,
    /// With every name, so that it does not depend on the lines around it.
    pub text: String,
    /// As a view has it, if that is shorter.
    short_text: Option<String>,
    /// Without refs, so that an element made anew is no change.
    pub bare: String,
    /// The elements that it is about.
    pub keys: Vec<Key>,
    weight: Weight,
    /// It is among the later members of a long list.
    pub is_tail: bool,
}

impl<'a> Line<'a> {
    /// `screen` tells which members of a list are on the screen.
    pub fn all_of(outline: &'a Outline<'a>, line_writer: LineWriter, screen: &Tree) -> Vec<Self> {
        let later_members = rank::repetitive_lines(outline, screen);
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
            let text = item.write_in_full(line_writer);
            let short_text = (!item.unnamed.is_empty()).then(|| item.write(line_writer));
            lines.push(Self {
                item,
                at,
                short_text,
                bare: unmarked(&text),
                text,
                keys,
                weight,
                is_tail: later_members[at],
            });
        }
        lines
    }

    pub fn entry(&self, sign: char, has_long_tail: bool) -> Entry<'a> {
        let is_in_tree = self.item.node.role == Role::Treeitem || self.item.node.extra().tree_level > 0;
        let indent = " ".repeat(if is_in_tree { self.item.indent.saturating_sub(1) } else { 0 });
        let text = self.short_text.as_ref().unwrap_or(&self.text);
        Entry {
            weight: if self.is_tail && has_long_tail { self.weight.min(Weight::Tail) } else { self.weight },
            text: format!("{sign} {indent}{}", text.replace('\n', "\n  ")),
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
