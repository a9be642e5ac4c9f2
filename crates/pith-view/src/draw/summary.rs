//! What a fold says of the lines that it stands for: `15 more rows`, `footer: 4 links`, `as before`.

use std::ops::{Range, Sub};

use crate::length::Length;
use crate::line;
use crate::outline::{Cost, Item, Kind, Outline};
use crate::text::{counted, plural_ending};
use crate::tree::Flags;
use crate::{Role, Safe};

/// An English word and its space. It turns a length into a rough count of words.
const WORD: Length = 6;
/// A count of more words than this is rounded down to tens, since it is only an estimate.
const MAX_UNROUNDED_WORDS: usize = 100;
/// With no more words than this for each link, a fold is a menu, and its words are not counted.
const MAX_WORDS_PER_MENU_LINK: usize = 2;
/// With this many words for each link, a fold is prose, and its links are not counted.
const MIN_WORDS_PER_PROSE_LINK: usize = 10;
/// The most containers that a summary names, and the most counts that it gives. It must stay cheaper than a line.
const MAX_NAMES: usize = 3;
const MAX_COUNTS: usize = 3;
/// A container is named if it is at least this percentage of the fold's cost.
const MIN_NAMED_PERCENT: usize = 20;
/// Only so many items are searched for containers to name, which bounds the work on a page of thousands of lines.
const MAX_SEARCHED_ITEMS: usize = 200;

/// What some lines hold.
#[derive(Clone, Copy, Default)]
struct Totals {
    cost: Cost,
    words: usize,
    links: usize,
    fields: usize,
    buttons: usize,
    headings: usize,
    /// Lines that the reader has not seen on the page before.
    new_lines: usize,
}

impl Totals {
    fn add_item(&mut self, item: &Item, is_repeated: bool) {
        self.cost += item.cost();
        self.words += item.prose().div_ceil(WORD);
        for control in item.controls() {
            if control.role == Role::Link {
                self.links += 1;
            } else if control.is_field() {
                self.fields += 1;
            } else {
                self.buttons += 1;
            }
        }
        if matches!(item.kind, Kind::Heading(_)) {
            self.headings += 1;
        }
        if item.kind != Kind::Group && !is_repeated {
            self.new_lines += 1;
        }
    }

    /// The counts that say most about the lines.
    fn counts(self) -> Vec<Safe> {
        let Self { words, links, .. } = self;
        let rounded_words = if words > MAX_UNROUNDED_WORDS { words / 10 * 10 } else { words };
        let mut counts = vec![(self.headings, "heading")];
        if rounded_words > links * MAX_WORDS_PER_MENU_LINK {
            counts.push((rounded_words, "word"));
        }
        counts.push((self.fields, "field"));
        counts.push((self.buttons, "button"));
        if words < links * MIN_WORDS_PER_PROSE_LINK {
            counts.push((links, "link"));
        }
        counts.retain(|&(count, _)| count > 0);
        counts.into_iter().take(MAX_COUNTS).map(|(count, noun)| counted(count, noun)).collect()
    }
}

impl Sub for Totals {
    type Output = Self;

    fn sub(self, earlier: Self) -> Self {
        Self {
            cost: self.cost - earlier.cost,
            words: self.words - earlier.words,
            links: self.links - earlier.links,
            fields: self.fields - earlier.fields,
            buttons: self.buttons - earlier.buttons,
            headings: self.headings - earlier.headings,
            new_lines: self.new_lines - earlier.new_lines,
        }
    }
}

/// Sums up any range of an outline without walking it.
pub(super) struct Summaries<'a> {
    outline: &'a Outline<'a>,
    /// For each index, the totals of the items before it.
    totals_before: Vec<Totals>,
    /// Each item's position among its siblings.
    positions: Vec<usize>,
    /// How many children each item has.
    child_counts: Vec<usize>,
}

impl<'a> Summaries<'a> {
    pub fn new(outline: &'a Outline<'a>, repeated: &[bool]) -> Self {
        let mut totals = Totals::default();
        let mut totals_before = vec![totals];
        let mut positions = vec![0; outline.items.len()];
        let mut child_counts = vec![0; outline.items.len()];
        for (at, item) in outline.items.iter().enumerate() {
            totals.add_item(item, repeated.get(at) == Some(&true));
            totals_before.push(totals);
            if let Some(parent) = item.parent {
                positions[at] = child_counts[parent];
                child_counts[parent] += 1;
            }
        }
        Self { outline, totals_before, positions, child_counts }
    }

    fn totals(&self, range: Range<usize>) -> Totals {
        self.totals_before[range.end] - self.totals_before[range.start]
    }

    pub fn cost(&self, range: Range<usize>) -> Cost {
        self.totals_before[range.end].cost - self.totals_before[range.start].cost
    }

    /// Whether the reader saw all these lines on the page before.
    pub fn is_repeated(&self, range: Range<usize>) -> bool {
        self.totals_before[range.end].new_lines == self.totals_before[range.start].new_lines
    }

    /// What a range is, and how much.
    pub fn of(&self, range: Range<usize>) -> String {
        let amount = if self.is_repeated(range.clone()) {
            "as before".to_owned()
        } else if let Some(members) = self.as_list_members(range.clone()) {
            return members;
        } else {
            self.as_counts(range.clone()).into_string()
        };
        let names = self.container_names(range);
        if names.is_empty() { amount } else { format!("{}: {amount}", names.join(", ")) }
    }

    fn as_counts(&self, range: Range<usize>) -> Safe {
        let counts = self.totals(range.clone()).counts();
        if counts.is_empty() { counted(range.len(), "line") } else { Safe::join(counts, ", ") }
    }

    /// `15 more rows`, if the range lies within one list.
    fn as_list_members(&self, range: Range<usize>) -> Option<String> {
        let items = &self.outline.items;
        let list = items[range.start].parent?;
        let noun = items[list].member_noun?;
        if range.end > items[list].end {
            return None;
        }
        let first = self.positions[range.start];
        let end = self.position_in(list, range.end).unwrap_or(self.child_counts[list]);
        let count = end.saturating_sub(first).max(1);
        let more = if first > 0 { "more " } else { "" };
        Some(format!("{count} {more}{noun}{}", plural_ending(count)))
    }

    /// The position of the list's member that is or holds this item.
    fn position_in(&self, list: usize, at: usize) -> Option<usize> {
        let items = &self.outline.items;
        if at >= items[list].end {
            return None;
        }
        let member = self.outline.ancestors(at).chain([at]).find(|&outer| items[outer].parent == Some(list))?;
        Some(self.positions[member])
    }

    /// What the large containers in a range are called.
    fn container_names(&self, range: Range<usize>) -> Vec<&'static str> {
        let whole_cost = self.cost(range.clone());
        let mut names = Vec::new();
        for at in self.outline.siblings(range.start, range.end).take(MAX_SEARCHED_ITEMS) {
            let item = &self.outline.items[at];
            let is_container = matches!(item.kind, Kind::Head | Kind::Table) && !item.node.is(Flags::CLICKABLE);
            let is_large = self.cost(at..item.end.min(range.end)) * 100 >= whole_cost * MIN_NAMED_PERCENT;
            let name = line::word(item.node);
            if is_container && is_large && !names.contains(&name) {
                names.push(name);
            }
        }
        names.truncate(MAX_NAMES);
        names
    }
}
