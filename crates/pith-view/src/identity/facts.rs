//! What a part of a page says, as a list of facts that two captures can be compared by.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use super::is_plain_link;
use crate::Role;
use crate::text::head;
use crate::tree::{Flags, Holds, Key, Node};

/// In bytes. A longer text is kept as its start and a hash of the whole.
const LONGEST_FACT: usize = 1000;
/// So many facts, of so many bytes together, are taken from a record: more than the cells of a wide row.
const MOST_FACTS: usize = 100;
const MOST_BYTES: usize = 4000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Text,
    /// What a field holds.
    Value,
    /// Where a link leads.
    Address,
    /// What mostly says how a record stands, not which it is: a message, or the label of another button.
    State,
}

#[derive(Clone, Debug)]
pub(super) struct Fact {
    pub kind: Kind,
    pub text: Box<str>,
    /// The moment that the text stands for, if the page states one.
    pub moment: Option<Box<str>>,
    /// The nearest element that holds it.
    pub owner: Key,
}

impl Fact {
    pub fn new(kind: Kind, text: &str, owner: Key) -> Self {
        Self { kind, text: bounded(text), moment: None, owner }
    }

    /// What it is compared by.
    pub fn id(&self) -> &str {
        self.moment.as_deref().unwrap_or(&self.text)
    }

    /// Whether a person would know a record by it. A number of one or two digits may be a row's place.
    pub fn can_name(&self) -> bool {
        matches!(self.kind, Kind::Text | Kind::Value)
            && (self.text.len() > 2 || self.text.contains(char::is_alphabetic))
    }
}

pub(super) fn hash_of(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

pub(super) fn bounded(text: &str) -> Box<str> {
    let text = text.trim();
    if text.len() <= LONGEST_FACT {
        text.into()
    } else {
        format!("{}…{:x}", head(text, LONGEST_FACT), hash_of(text)).into()
    }
}

/// The first facts of some nodes, in reading order. `owner` is the element that holds them.
pub(super) fn facts_of<'a>(nodes: impl IntoIterator<Item = &'a Node>, owner: Key) -> Vec<Fact> {
    let mut collector = Collector::default();
    for node in nodes {
        collector.add(node, owner, Kind::Text);
    }
    collector.facts
}

#[derive(Default)]
struct Collector {
    facts: Vec<Fact>,
    bytes: usize,
}

impl Collector {
    fn is_full(&self) -> bool {
        self.facts.len() >= MOST_FACTS || self.bytes >= MOST_BYTES
    }

    fn push(&mut self, fact: Fact) {
        self.bytes += fact.text.len();
        self.facts.push(fact);
    }

    fn add(&mut self, node: &Node, owner: Key, kind: Kind) {
        if self.is_full() {
            return;
        }
        let (owner, extra) = (if node.key.id == 0 { owner } else { node.key }, node.extra());
        if node.is_field() {
            return self.push(Fact::new(Kind::Value, &extra.value, owner));
        }
        if !extra.datetime.is_empty() {
            let moment = Some(bounded(&extra.datetime));
            return self.push(Fact { moment, ..Fact::new(kind, &node.content(LONGEST_FACT), owner) });
        }
        let kind = if node.is(Flags::MESSAGE) || self.is_command(node) { Kind::State } else { kind };
        if node.children.is_empty() && !node.name.trim().is_empty() {
            self.push(Fact::new(kind, &node.name, owner));
        }
        // An address with a fragment may be the page's own, and then changes with that.
        if is_plain_link(node) && !extra.href.contains('#') {
            self.push(Fact::new(Kind::Address, &extra.href, owner));
        }
        for child in &node.children {
            if self.is_full() {
                break;
            }
            // Replies under a comment are records of their own.
            let is_series = matches!(child.role, Role::List | Role::Feed) || child.is_table();
            if !(is_series && child.holds(Holds::CONTROL) && !self.facts.is_empty()) {
                self.add(child, owner, kind);
            }
        }
    }

    /// A button that comes before all text, or has a number, may be the record's name.
    fn is_command(&self, node: &Node) -> bool {
        node.role == Role::Button
            && !node.name.contains(char::is_numeric)
            && (node.is(Flags::ICON) || self.facts.iter().any(Fact::can_name))
    }
}

/// The facts of the first list that the second lacks, counting repeats.
pub(super) fn lacking<'a>(facts: &'a [Fact], others: &[Fact]) -> Vec<&'a Fact> {
    let mut counts: HashMap<&str, usize> = HashMap::new();
    for other in others {
        *counts.entry(other.id()).or_default() += 1;
    }
    let mut lacking = Vec::new();
    for fact in facts {
        match counts.get_mut(fact.id()) {
            Some(count) if *count > 0 => *count -= 1,
            _ => lacking.push(fact),
        }
    }
    lacking
}

pub(super) fn are_equal(facts: &[Fact], others: &[Fact]) -> bool {
    facts.iter().map(Fact::id).eq(others.iter().map(Fact::id))
}
