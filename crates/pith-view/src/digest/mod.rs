//! What changed between two captures of a page.

mod differing;
mod entries;
mod lines;
mod order;

use std::cmp::Reverse;
use std::collections::HashSet;

use url::Url;

use self::differing::{differing, with_values};
use self::entries::{Difference, Entry};
use self::lines::{Line, Weight, changed_lines};
use crate::Safe;
use crate::budget::{Budget, largest};
use crate::dialogs;
use crate::handles::{Mark, Meaning};
use crate::identity::Report;
use crate::outline::{Kind, Outline, Zone};
use crate::text::counted;
use crate::tree::{Key, Tree};
use crate::viewer::Viewer;

/// In characters. Less new text than this fits in a digest, and is never reason for a view.
const LONGEST_CHANGE: usize = 1200;
/// New text replaces the page only as far as old text went for it, up to this ratio. Beyond it, the page has grown.
const NEW_FOR_OLD: usize = 4;
/// This many new lines with a field are a form, of which no part is folded for the sake of a short digest.
const MIN_FORM_LINES: usize = 2;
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

/// How large a digest may be.
#[derive(Clone, Copy, Debug)]
pub struct Room {
    /// For most changes.
    pub usual: Budget,
    /// For what the reader must see whole in order to go on: a form, a popup, a short list, or most of the page.
    pub most: Budget,
}

impl From<Budget> for Room {
    fn from(budget: Budget) -> Self {
        Self { usual: budget, most: budget }
    }
}

impl Viewer {
    /// The change from one capture to the next, within the room. The reader is taken to know the text that
    /// it has `entered` in fields.
    pub fn digest(&mut self, before: &Tree, after: &Tree, entered: &[(Key, String)], room: impl Into<Room>) -> Change {
        self.knowledge.settle_fields(&after.root);
        self.follow_redraw(before, after);
        let is_newly_modal = dialogs::is_newly_modal(before, after);
        let change = if before.root.key.doc != after.root.key.doc || is_newly_modal || self.uncovers(before, after) {
            Change::Page
        } else {
            self.change_within_page(before, after, entered, room.into())
        };
        if before.url != after.url || change == Change::Page && !is_newly_modal {
            self.knowledge.note_arrival(after);
        }
        change
    }

    /// Whether a modal dialog has closed over a page that the reader has seen little of: the site's menu, or nothing.
    fn uncovers(&self, before: &Tree, after: &Tree) -> bool {
        let has_ref = |key: &Key| self.handles.number_of(Meaning::Element(*key)).is_some();
        let has_closed = before.modal().is_some() && after.modal().is_none();
        has_closed && before.covered.iter().filter(|key| has_ref(key)).count() * 2 < before.covered.len()
    }

    fn change_within_page(&mut self, before: &Tree, after: &Tree, entered: &[(Key, String)], room: Room) -> Change {
        let known =
            if entered.is_empty() { before.root.clone() } else { with_values(&before.root, &after.root, entered) };
        if known.same(&after.root) {
            return Change::Nothing;
        }
        let plain = Tree { url: after.url.clone(), focus: after.focus, ..Tree::default() };
        let (old_part, new_part) = differing(&known, &after.root);
        let (old_outline, new_outline) = (Outline::of(&old_part), Outline::of(&new_part));
        let writer = self.line_writer(&plain);
        let (old, new) = (Line::all_of(&old_outline, writer, before), Line::all_of(&new_outline, writer, after));
        let (gone, came) = changed_lines((&old_part, &old), (&new_part, &new));

        let characters: usize = came.iter().map(|line| line.bare.chars().count()).sum();
        let bytes = |lines: &[&Line]| lines.iter().map(|line| line.bare.len()).sum::<usize>();
        let is_replaced = bytes(&came).min(bytes(&gone) * NEW_FOR_OLD) > after.root.size() / 2;
        if characters > LONGEST_CHANGE && (is_replaced || without_query(&before.url) != without_query(&after.url)) {
            return Change::Page;
        }
        let is_most_of_page = bytes(&came) > after.root.size() / 2;
        let room = if is_most_of_page || must_be_whole(&came, &new_outline) { room } else { room.usual.into() };

        let is_only_order = gone.is_empty() && came.is_empty();
        let may_have_moved = if is_only_order {
            order::of_elements(&known) != order::of_elements(&after.root) || !order::is_same(&old, &new)
        } else {
            order::may_have_moved((&old_part, &old), (&new_part, &new))
        };
        let difference = Difference { gone, came, new: &new };
        if !may_have_moved {
            return self.shortened(after, &entries::all(difference, None), room);
        }
        // Only the whole page shows where something has moved to, but it costs time to write.
        let (old_page, new_page) = (Outline::of(&known), Outline::of(&after.root));
        let (were, are) = (Line::all_of(&old_page, writer, before), Line::all_of(&new_page, writer, after));
        let moved = order::find(&were, &are, is_only_order).map(|order| (order, &are[..]));
        self.shortened(after, &entries::all(difference, moved), room)
    }

    /// The weightiest entries that fit, in their order, and a fold for the others.
    fn shortened(&mut self, tree: &Tree, entries: &[Entry], room: Room) -> Change {
        if entries.is_empty() {
            return Change::Nothing;
        }
        let mut order: Vec<usize> = (0..entries.len()).filter(|&at| entries[at].weight > Weight::Folded).collect();
        order.sort_by_key(|&at| Reverse(entries[at].weight));
        order.truncate(room.most.reach() / SHORTEST_ENTRY);
        let split = |count: usize| {
            let chosen: HashSet<usize> = order[..count].iter().copied().collect();
            let (mut shown, mut folded) = (Vec::new(), Vec::new());
            for (at, entry) in entries.iter().enumerate() {
                if chosen.contains(&at) { shown.push(&*entry.text) } else { folded.push(&*entry.text) }
            }
            (shown, folded)
        };
        let fits = |count: usize, budget: Budget| {
            let (shown, folded) = split(count);
            budget.fits(&self.trial(&with_fold(&shown, &folded, 0), &|_, _| None))
        };
        let mut count = largest(order.len().min(room.usual.reach() / SHORTEST_ENTRY), |count| fits(count, room.usual));
        let needed = order.partition_point(|&at| entries[at].weight > Weight::Tail);
        if count < needed && room.most != room.usual {
            count = largest(needed, |count| fits(count, room.most)).max(count);
        }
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
    let signed = |lines: &[&str], sign: char| lines.iter().filter(|line| line.starts_with(sign)).count();
    let (new, gone) = (signed(folded, '+'), signed(folded, '-'));
    let mut counts = Vec::new();
    for (count, sign, how) in [(new, '+', "new"), (folded.len() - new - gone, '~', "changed"), (gone, '-', "gone")] {
        if count > 0 {
            let noun = if signed(shown, sign) > 0 { "more line" } else { "line" };
            counts.push(format!("{} {how}", counted(count, noun)));
        }
    }
    let fold = (!folded.is_empty()).then(|| format!("{} {}", counts.join(", "), Mark::Text(id, 0)));
    shown.iter().copied().chain(fold.as_deref()).collect::<Vec<_>>().join("\n")
}

/// Whether the lines are a form, a short list, or something that has opened over the page (`inline-form-en`).
fn must_be_whole(came: &[&Line], outline: &Outline) -> bool {
    let is_in_list = |line: &&&Line| outline.ancestors(line.at).any(|at| outline.items[at].member_noun.is_some());
    if came.iter().all(|line| !line.is_tail) && came.iter().filter(is_in_list).count() * 2 > came.len() {
        return true;
    }
    let form_lines = came.iter().filter(|line| line.item.kind != Kind::Row && line.item.has_field()).count();
    form_lines >= MIN_FORM_LINES || came.iter().any(|line| line.item.zone == Zone::Layer)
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
