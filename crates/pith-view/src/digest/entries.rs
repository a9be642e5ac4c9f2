//! The lines of a digest: what is new or changed, what has moved, and last and least what went.

use std::collections::HashSet;

use super::lines::{Line, Weight};
use super::order::NewOrder;
use crate::line;
use crate::outline::{Item, Kind};
use crate::text::clip;
use crate::tree::Key;

/// Up to so many things that went are each named. Of more, the first stands for all, unless others took their place.
const MOST_GONE_NAMED: usize = 3;
/// In characters: enough to know a line again that the reader has seen.
const LONGEST_GONE: usize = 48;
/// So many changed lines at the ends of long lists count as any other: a new comment or two, but not a page of results.
const MOST_TAIL_LINES: usize = 4;
/// A line is compared with each that went only if at most so many did, since that takes time by the square.
const MOST_COMPARED: usize = 20;

/// A line of a digest.
pub(super) struct Entry<'a> {
    pub weight: Weight,
    pub text: String,
    /// The line of the page that it shows, unless that went.
    pub item: Option<&'a Item<'a>>,
}

/// The lines of the parts of a page that differ.
pub(super) struct Difference<'l, 'a> {
    pub gone: Vec<&'l Line<'a>>,
    pub came: Vec<&'l Line<'a>>,
    /// All the new lines, changed or not.
    pub new: &'l [Line<'a>],
}

/// `moved` is a new order, and the lines of the whole page that its places are among.
pub(super) fn all<'a>(difference: Difference<'_, 'a>, moved: Option<(NewOrder, &[Line<'a>])>) -> Vec<Entry<'a>> {
    let Difference { mut gone, mut came, new } = difference;
    let (were, are) = (keys(&gone), keys(&came));
    if !came.iter().all(|line| is_broken_off(line, &gone, &are)) {
        came.retain(|line| !is_broken_off(line, &gone, &are));
    }
    gone.retain(|line| !line.keys.iter().any(|key| are.contains(key)));

    let mut in_new_order = Vec::new();
    let mut placed = HashSet::new();
    if let Some((order, page)) = moved {
        in_new_order.push(Entry { weight: Weight::Control, text: order.title, item: None });
        for (at, is_known) in order.lines {
            placed.insert(&*page[at].text);
            in_new_order.push(page[at].entry(if is_known { '~' } else { '+' }, true));
        }
    }

    let has_long_tail = came.iter().filter(|line| line.is_tail).count() > MOST_TAIL_LINES;
    let is_few = gone.len().max(came.len()) <= MOST_COMPARED;
    let mut entries = Vec::new();
    for line in &came {
        let mut is_changed = line.keys.iter().any(|key| were.contains(key));
        if !is_changed
            && is_few
            && let Some(at) = gone.iter().position(|old| is_redrawn(old, line, new))
        {
            gone.remove(at);
            is_changed = true;
        }
        if !placed.contains(&*line.text) {
            entries.push(line.entry(if is_changed { '~' } else { '+' }, has_long_tail));
        }
    }
    let is_replaced = entries.iter().any(|entry| entry.text.starts_with('+'));
    entries.extend(in_new_order);
    entries.extend(went(&gone, is_replaced));
    entries
}

fn keys(lines: &[&Line]) -> HashSet<Key> {
    lines.iter().flat_map(|line| &line.keys).copied().collect()
}

/// A line that has only been broken off a longer one says nothing new. `are` are the elements of all that came.
fn is_broken_off(line: &Line, gone: &[&Line], are: &HashSet<Key>) -> bool {
    let is_part_of = |old: &&Line| {
        let has_no_new_element = line.keys.iter().all(|key| old.keys.contains(key));
        old.bare.contains(&line.bare)
            && old.keys.len() > line.keys.len()
            && old.keys.iter().all(|key| are.contains(key))
            && (has_no_new_element || old.bare.starts_with(&format!("{} ", line.bare)))
    };
    gone.len() <= MOST_COMPARED && gone.iter().any(is_part_of)
}

/// Whether a line of new elements is an old one with a change: it starts with the same words, and no other line does.
fn is_redrawn(old: &Line, line: &Line, all: &[Line]) -> bool {
    if old.item.kind != line.item.kind {
        return false;
    }
    let (was, is) = (line::plain(&old.item.pieces), line::plain(&line.item.pieces));
    let words = was.split(' ').count();
    let shared = was.split(' ').zip(is.split(' ')).take_while(|(one, other)| one == other).count();
    let start: Vec<&str> = is.split(' ').take(shared).collect();
    let starts_so = |other: &&Line| line::plain(&other.item.pieces).split(' ').take(shared).eq(start.iter().copied());
    shared * 2 >= words && !was.is_empty() && all.iter().filter(starts_so).nth(1).is_none()
}

/// What went is named by its outermost lines: a dialog, and not all that it held.
fn went<'a>(gone: &[&Line<'a>], is_replaced: bool) -> Vec<Entry<'a>> {
    let mut end_of_container = 0;
    let mut outermost = Vec::new();
    for (index, line) in gone.iter().enumerate() {
        if line.at >= end_of_container {
            outermost.push(index);
            if matches!(line.item.kind, Kind::Head | Kind::Table | Kind::Heading(_)) {
                end_of_container = line.item.end;
            }
        }
    }
    if outermost.len() > MOST_GONE_NAMED {
        outermost.truncate(if is_replaced { 0 } else { 1 });
    }
    let entry = |(index, line): (usize, &&Line)| {
        let text = line.bare.replace('\n', " ");
        if outermost.contains(&index) {
            Entry { weight: Weight::Gone, text: format!("- {}", clip(&text, LONGEST_GONE)), item: None }
        } else {
            Entry { weight: Weight::Folded, text: format!("- {text}"), item: None }
        }
    };
    gone.iter().enumerate().map(entry).collect()
}
