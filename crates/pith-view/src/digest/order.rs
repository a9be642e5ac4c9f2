//! A page whose lines are all as they were, but in another order.

use std::collections::{HashMap, VecDeque};

use super::Entry;
use super::lines::{Line, Weight};
use crate::outline::Kind;
use crate::text::clip;
use crate::tree::{Key, Node};

/// A card that is moved has up to so many lines. More than that, or in more than one place, is a sort.
const MOST_MOVED_LINES: usize = 6;
/// In characters: enough to know a line again that the reader has seen.
const LONGEST_NEIGHBOUR: usize = 40;

/// The elements of a page in reading order.
pub(super) fn of_elements(root: &Node) -> Vec<Key> {
    let mut keys = Vec::new();
    root.visit(&mut |path| keys.extend(path.last().map(|node| node.key)));
    keys
}

pub(super) fn is_same(old: &[Line], new: &[Line]) -> bool {
    old.iter().map(|line| &line.bare).eq(new.iter().map(|line| &line.bare))
}

/// What has moved, and to where; or, after a sort, every line that is in another place.
pub(super) fn entries<'a>(old: &[Line], new: &[Line<'a>]) -> Vec<Entry<'a>> {
    if is_same(old, new) {
        return Vec::new();
    }
    let moved = moved(old, new);
    let (Some(&first), Some(&last)) = (moved.first(), moved.last()) else { return Vec::new() };
    let head = |text: String| Entry { weight: Weight::Control, text, item: None };
    if moved.len() > MOST_MOVED_LINES || last - first >= moved.len() {
        let displaced = new.iter().zip(old).filter(|(new, old)| new.bare != old.bare);
        return [head("new order:".into())]
            .into_iter()
            .chain(displaced.map(|(line, _)| line.entry('~', true)))
            .collect();
    }
    let brief = |line: &Line| clip(&line.bare.replace('\n', " "), LONGEST_NEIGHBOUR).into_owned();
    let level = |line: &Line| if let Kind::Heading(level) = line.item.kind { Some(level) } else { None };
    // A card's own heading is like those of the cards before it, and the column's outranks them.
    let own_level = new[first..=last].iter().filter_map(level).min().unwrap_or(u32::MAX);
    let heading = new[..first].iter().rposition(|line| level(line).is_some_and(|level| level < own_level));
    let mut text = String::from("new order");
    if let Some(heading) = heading {
        text += &format!(" under {}", brief(&new[heading]));
    }
    match first.checked_sub(1).filter(|&previous| Some(previous) != heading) {
        Some(previous) => text += &format!(", after {}:", brief(&new[previous])),
        None => text += ", first:",
    }
    [head(text)].into_iter().chain(new[first..=last].iter().map(|line| line.entry('~', false))).collect()
}

/// The places of the fewest new lines without which the others are in their old order.
fn moved(old: &[Line], new: &[Line]) -> Vec<usize> {
    let by_text: HashMap<&str, usize> = old.iter().enumerate().map(|(at, line)| (&*line.text, at)).collect();
    let mut by_words: HashMap<&str, VecDeque<usize>> = HashMap::new();
    for (at, line) in old.iter().enumerate() {
        by_words.entry(&line.bare).or_default().push_back(at);
    }
    // For each length, the new and the old place of the line that ends the best run of that length.
    let mut ends: Vec<(usize, usize)> = Vec::new();
    let mut previous: Vec<Option<usize>> = vec![None; new.len()];
    let mut has_moved = vec![false; new.len()];
    for (at, line) in new.iter().enumerate() {
        let equal = by_words.get_mut(&*line.bare).and_then(VecDeque::pop_front);
        let same = by_text.get(&*line.text).copied().filter(|_| line.text != line.bare);
        let Some(was_at) = same.or(equal) else { continue };
        has_moved[at] = true;
        let length = ends.partition_point(|&(_, end)| end < was_at);
        previous[at] = length.checked_sub(1).map(|shorter| ends[shorter].0);
        match ends.get_mut(length) {
            Some(end) => *end = (at, was_at),
            None => ends.push((at, was_at)),
        }
    }
    for at in std::iter::successors(ends.last().map(|&(at, _)| at), |&at| previous[at]) {
        has_moved[at] = false;
    }
    (0..new.len()).filter(|&at| has_moved[at]).collect()
}
