//! What changed between two captures of a page.

mod differing;
mod lines;
mod order;

use std::cmp::Reverse;
use std::collections::HashSet;

use url::Url;

use self::differing::{differing, with_values};
use self::lines::{Line, Weight, changed_lines};
use crate::Safe;
use crate::budget::{Budget, largest};
use crate::handles::{Mark, Meaning};
use crate::identity::Report;
use crate::outline::{Item, Outline};
use crate::text::{clip, counted};
use crate::tree::{Key, Node, Tree};
use crate::viewer::Viewer;

/// In characters. Less new text than this fits in a digest, and is never reason for a view.
const LONGEST_CHANGE: usize = 1200;
/// New text replaces the page only as far as old text went for it, up to this ratio. Beyond it, the page has grown.
const NEW_FOR_OLD: usize = 4;
/// Up to so many lines that went are each named. Of more, the first stands for all.
const MOST_GONE_NAMED: usize = 3;
/// In characters: enough to know a line again that the reader has seen.
const LONGEST_GONE: usize = 70;
/// So many changed lines at the ends of long lists are shown: a new comment or two, but not a page of results.
const MOST_TAIL_LINES: usize = 4;
/// Lines that were only broken in two are sought among at most so many that went, since that takes time by the square.
const MOST_BROKEN: usize = 20;
/// In bytes: the least that a line of a digest takes, with its sign and its end.
const SHORTEST_ENTRY: usize = 4;

/// How a page has changed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Change {
    /// Nothing that a person could see.
    Nothing,
    /// Another page, a modal dialog, or so much that a view says it better.
    Page,
    /// Lines that appeared (`+`), changed (`~`) or went (`-`), with marks for [`Viewer::fit`] to number.
    Lines(Safe),
}

/// A line of a digest.
struct Entry<'a> {
    weight: Weight,
    text: String,
    /// The line of the page that it shows, unless that went.
    item: Option<&'a Item<'a>>,
}

impl Viewer {
    /// The change from one capture to the next, within the budget. The reader is taken to know the text that
    /// it has `entered` in fields.
    pub fn digest(&mut self, before: &Tree, after: &Tree, entered: &[(Key, String)], budget: Budget) -> Change {
        self.knowledge.settle_fields(&after.root);
        let is_newly_modal = after.modal().is_some_and(|modal| before.root.get(modal.key).is_none());
        let change = if before.root.key.doc != after.root.key.doc || is_newly_modal || self.uncovers(before, after) {
            Change::Page
        } else {
            self.change_within_page(before, after, entered, budget)
        };
        if before.url != after.url || change == Change::Page && !is_newly_modal {
            self.knowledge.note_arrival(after);
        }
        change
    }

    /// Whether a modal dialog has closed over a page that the reader has seen nothing of.
    fn uncovers(&self, before: &Tree, after: &Tree) -> bool {
        let has_ref = |key: &Key| self.handles.number_of(Meaning::Element(*key)).is_some();
        let has_closed = before.modal().is_some() && after.modal().is_none();
        has_closed && !before.covered.is_empty() && !before.covered.iter().any(has_ref)
    }

    fn change_within_page(&mut self, before: &Tree, after: &Tree, entered: &[(Key, String)], budget: Budget) -> Change {
        let known =
            if entered.is_empty() { before.root.clone() } else { with_values(&before.root, &after.root, entered) };
        if known.same(&after.root) {
            return Change::Nothing;
        }
        let plain = Tree { url: after.url.clone(), focus: after.focus, ..Tree::default() };
        let (old_part, new_part) = differing(&known, &after.root);
        let (old_outline, new_outline) = (Outline::of(&old_part), Outline::of(&new_part));
        let (old, new) = (
            Line::all_of(&old_outline, self.line_writer(&plain)),
            Line::all_of(&new_outline, self.line_writer(&plain)),
        );
        let (gone, came) = changed_lines((&old_part, &old), (&new_part, &new));
        if gone.is_empty() && came.is_empty() {
            // Only the whole page shows where something has moved to, but it costs time to write.
            if order::of_elements(&known) == order::of_elements(&after.root) && order::is_same(&old, &new) {
                return Change::Nothing;
            }
            return self.new_order(&known, after, &plain, budget);
        }
        let characters: usize = came.iter().map(|line| line.bare.chars().count()).sum();
        let bytes = |lines: &[&Line]| lines.iter().map(|line| line.bare.len()).sum::<usize>();
        let is_replaced = bytes(&came).min(bytes(&gone) * NEW_FOR_OLD) > after.root.size() / 2;
        if characters > LONGEST_CHANGE && (is_replaced || without_query(&before.url) != without_query(&after.url)) {
            return Change::Page;
        }
        self.shortened(after, &entries(gone, came), budget)
    }

    fn new_order(&mut self, known: &Node, after: &Tree, plain: &Tree, budget: Budget) -> Change {
        let (old_outline, new_outline) = (Outline::of(known), Outline::of(&after.root));
        let (old, new) =
            (Line::all_of(&old_outline, self.line_writer(plain)), Line::all_of(&new_outline, self.line_writer(plain)));
        let entries = order::entries(&old, &new);
        if entries.is_empty() { Change::Nothing } else { self.shortened(after, &entries, budget) }
    }

    /// The weightiest entries that fit, in their order, and a fold for the others.
    fn shortened(&mut self, tree: &Tree, entries: &[Entry], budget: Budget) -> Change {
        let mut order: Vec<usize> = (0..entries.len()).filter(|&at| entries[at].weight > Weight::Folded).collect();
        order.sort_by_key(|&at| Reverse(entries[at].weight));
        order.truncate(budget.reach() / SHORTEST_ENTRY);
        let split = |count: usize| {
            let chosen: HashSet<usize> = order[..count].iter().copied().collect();
            let (mut shown, mut folded) = (Vec::new(), Vec::new());
            for (at, entry) in entries.iter().enumerate() {
                if chosen.contains(&at) { shown.push(&*entry.text) } else { folded.push(&*entry.text) }
            }
            (shown, folded)
        };
        let fits = |count: usize| {
            let (shown, folded) = split(count);
            budget.fits(&self.trial(&with_fold(&shown, &folded, 0), &|_, _| None))
        };
        let count = largest(order.len(), fits);
        for item in order[..count].iter().filter_map(|&at| entries[at].item) {
            self.knowledge.note_reports(&Report::all_of(item));
        }
        let (shown, folded) = split(count);
        let id = if folded.is_empty() { 0 } else { self.keep(Some(&tree.root), &folded.join("\n")) };
        Change::Lines(Safe::vouched(with_fold(&shown, &folded, id)))
    }
}

/// The lines that are shown, and one that counts those in the kept text with this id.
fn with_fold(shown: &[&str], folded: &[&str], id: u32) -> String {
    let went = folded.iter().filter(|line| line.starts_with('-')).count();
    let counts = [(folded.len() - went, "new"), (went, "gone")].into_iter().filter(|(count, _)| *count > 0);
    let counts: Vec<String> = counts.map(|(count, how)| format!("{} {how}", counted(count, "more line"))).collect();
    let fold = (!folded.is_empty()).then(|| format!("{} {}", counts.join(", "), Mark::Text(id, 0)));
    shown.iter().copied().chain(fold.as_deref()).collect::<Vec<_>>().join("\n")
}

fn entries<'a>(mut gone: Vec<&Line<'a>>, mut came: Vec<&Line<'a>>) -> Vec<Entry<'a>> {
    let keys = |lines: &[&Line]| lines.iter().flat_map(|line| &line.keys).copied().collect::<HashSet<Key>>();
    let (were, are) = (keys(&gone), keys(&came));
    // A line that has only been broken off a longer one says nothing new.
    let is_broken_off = |line: &&Line| {
        let is_part_of = |old: &&Line| {
            let has_no_new_element = line.keys.iter().all(|key| old.keys.contains(key));
            old.bare.contains(&line.bare)
                && old.keys.len() > line.keys.len()
                && old.keys.iter().all(|key| are.contains(key))
                && (has_no_new_element || old.bare.starts_with(&format!("{} ", line.bare)))
        };
        gone.len() <= MOST_BROKEN && gone.iter().any(is_part_of)
    };
    if !came.iter().all(is_broken_off) {
        came.retain(|line| !is_broken_off(line));
    }
    let folds_tails = came.iter().filter(|line| line.is_tail).count() > MOST_TAIL_LINES;
    let mut entries = Vec::new();
    for line in &came {
        let sign = if line.keys.iter().any(|key| were.contains(key)) { '~' } else { '+' };
        entries.push(line.entry(sign, folds_tails));
    }
    gone.retain(|line| !line.keys.iter().any(|key| are.contains(key)));
    let named = if gone.len() > MOST_GONE_NAMED { 1 } else { MOST_GONE_NAMED };
    for (at, line) in gone.iter().enumerate() {
        let text = line.bare.replace('\n', " ");
        entries.push(if at < named {
            Entry { weight: Weight::Text, text: format!("- {}", clip(&text, LONGEST_GONE)), item: None }
        } else {
            Entry { weight: Weight::Folded, text: format!("- {text}"), item: None }
        });
    }
    entries
}

/// An address without its query, which mostly filters a page and does not lead to another.
fn without_query(address: &str) -> Option<Url> {
    let mut url = Url::parse(address).ok()?;
    url.set_query(None);
    // An application that routes by the fragment has its query there.
    let route = url.fragment().and_then(|fragment| fragment.split_once('?')).map(|(route, _)| route.to_owned());
    if let Some(route) = route {
        url.set_fragment(Some(&route));
    }
    Some(url)
}
