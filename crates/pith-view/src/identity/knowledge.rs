//! What a reader knows of a page beyond the lines that gave it its refs: what it has entered, and been told since.

use std::collections::{HashMap, HashSet, VecDeque};
use std::sync::Arc;

use super::facts::{Fact, Kind, bounded, facts_of, hash_of};
use super::subject::PageMark;
use crate::line::Piece;
use crate::outline::{self, Item};
use crate::tree::{Flags, Key, Node, Tree};

/// At least so many reported texts are kept, and at most twice as many: those of a hundred digests or so.
const KEPT_REPORTS: usize = 4000;
/// So many of the fields that the reader has set are kept: several long forms.
const KEPT_FIELDS: usize = 500;
/// The addresses of so many captures are kept: more than one call takes and then shows.
const KEPT_ADDRESSES: usize = 64;
/// So many worked elements outlast a call that ends in a dialog: its fields, and the control that opened it.
const KEPT_WORKED: usize = 50;

/// One text of one element, as a digest's line shows it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Report(u64);

impl Report {
    fn new(element: Key, text: &str) -> Self {
        Self(hash_of((element, text)))
    }

    /// All that a line shows.
    pub fn all_of(item: &Item) -> Vec<Self> {
        let node = item.node;
        let mut facts = vec![Fact::new(Kind::Text, &node.name, node.key)];
        if matches!(item.kind, outline::Kind::Heading(_)) {
            facts.push(Fact::new(Kind::Text, &node.content(usize::MAX), node.key));
        }
        // A long paragraph is several lines, and any of them says that it has changed.
        if item.kind == outline::Kind::Row || node.children.iter().all(|child| child.is(Flags::INLINE)) {
            facts.extend(facts_of([node], node.key));
        }
        for piece in &item.pieces {
            match piece {
                Piece::Text(text) => facts.push(Fact::new(Kind::Text, text, node.key)),
                Piece::Node(shown) => facts.extend(facts_of([*shown], node.key)),
                _ => {}
            }
        }
        facts.iter().map(|fact| Self::new(fact.owner, &fact.text)).collect()
    }
}

#[derive(Default)]
pub(crate) struct Knowledge {
    /// What digests have shown: the newer set, and the one before it.
    reports: [HashSet<Report>; 2],
    /// The page that a digest last said the reader had come to.
    arrival: Option<PageMark>,
    /// The fields that the reader has set, and a hash of each one's value once that has been seen.
    fields: HashMap<Key, Option<u64>>,
    field_order: VecDeque<Key>,
    /// The elements that this call has worked, and the page as it was before the first.
    pub(super) worked: Vec<Key>,
    pub(super) page_before_work: Option<Arc<Tree>>,
    /// The hashes of the latest captures, and their addresses.
    addresses: VecDeque<(u64, String)>,
}

impl Knowledge {
    pub fn note_reports(&mut self, reports: &[Report]) {
        if self.reports[0].len() > KEPT_REPORTS {
            self.reports = [HashSet::new(), std::mem::take(&mut self.reports[0])];
        }
        self.reports[0].extend(reports);
    }

    /// Whether a digest has shown this text in a line of this element.
    pub(super) fn was_shown_in(&self, fact: &Fact, element: Key) -> bool {
        let report = Report::new(element, &fact.text);
        self.reports.iter().any(|reports| reports.contains(&report))
    }

    pub fn note_arrival(&mut self, tree: &Tree) {
        self.arrival = Some(PageMark::of(&tree.root, Some(&bounded(&tree.url))));
    }

    pub(super) fn has_arrived_at(&self, page: &PageMark) -> bool {
        self.arrival.is_some_and(|arrival| !arrival.has_other_address(page) && arrival.title == page.title)
    }

    pub fn note_field(&mut self, field: Key) {
        if self.fields.insert(field, None).is_none() {
            self.field_order.push_back(field);
        }
        if self.field_order.len() > KEPT_FIELDS
            && let Some(oldest) = self.field_order.pop_front()
        {
            self.fields.remove(&oldest);
        }
    }

    /// Takes what the fields that were just set hold in this tree for what the reader entered.
    pub fn settle_fields(&mut self, root: &Node) {
        for (key, value) in self.fields.iter_mut().filter(|(_, value)| value.is_none()) {
            *value = Some(hash_of(bounded(root.get(*key).map_or("", |field| &field.extra().value))));
        }
    }

    pub(super) fn is_own(&self, fact: &Fact) -> bool {
        let entered = self.fields.get(&fact.owner).filter(|_| fact.kind == Kind::Value);
        entered.is_some_and(|value| value.is_none_or(|value| value == hash_of(&fact.text)))
    }

    pub fn note_work(&mut self, tree: &Arc<Tree>, element: Key) {
        self.page_before_work.get_or_insert_with(|| tree.clone());
        self.worked.push(element);
    }

    /// What the next call does in a dialog that is left open belongs to the work that opened it.
    pub fn end_call(&mut self, is_in_dialog: bool) {
        self.page_before_work = None;
        let kept = if is_in_dialog { KEPT_WORKED } else { 0 };
        self.worked.drain(..self.worked.len().saturating_sub(kept));
    }

    pub fn note_address(&mut self, tree: &Tree) {
        self.addresses.retain(|(capture, _)| *capture != tree.root.sums.hash);
        self.addresses.truncate(KEPT_ADDRESSES - 1);
        self.addresses.push_front((tree.root.sums.hash, bounded(&tree.url).into()));
    }

    pub(super) fn address_of(&self, root: &Node) -> Option<&str> {
        self.addresses.iter().find(|(capture, _)| *capture == root.sums.hash).map(|(_, address)| address.as_str())
    }
}
