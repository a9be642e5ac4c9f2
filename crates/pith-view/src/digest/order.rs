//! Lines that stand in another order than they did.

use std::collections::{HashMap, HashSet, VecDeque};
use std::hash::Hash;

use super::lines::Line;
use crate::outline::Kind;
use crate::text::clip;
use crate::tree::{Key, Node};

/// A card that is moved has up to so many lines. More than that, or in more than one place, is a sort.
const MOST_MOVED_LINES: usize = 6;
/// In characters: enough to know a line again that the reader has seen.
const LONGEST_NEIGHBOUR: usize = 40;

/// The place of a line among the new lines, and among the old.
type Pair = (usize, usize);

/// What has moved.
pub(super) struct NewOrder {
    /// Says where the lines now stand.
    pub title: String,
    /// Their places among the new lines, each with whether the page had that line before.
    pub lines: Vec<(usize, bool)>,
}

/// The elements of a page in reading order.
pub(super) fn of_elements(root: &Node) -> Vec<Key> {
    let mut keys = Vec::new();
    root.visit(&mut |path| keys.extend(path.last().map(|node| node.key)));
    keys
}

pub(super) fn is_same(old: &[Line], new: &[Line]) -> bool {
    old.iter().map(|line| &line.bare).eq(new.iter().map(|line| &line.bare))
}

/// Whether anything may have moved, in the parts of a page where some lines have also changed.
pub(super) fn may_have_moved((old_root, old): (&Node, &[Line]), (new_root, new): (&Node, &[Line])) -> bool {
    if !certain_pairs(old, new).is_sorted_by_key(|&(_, was_at)| was_at) {
        return true;
    }
    let (were_in, are_in) = (parents(old_root), parents(new_root));
    // A wrapper comes and goes with its second child, which moves nothing.
    let is_lasting = |key: &Key| were_in.contains_key(key) && are_in.contains_key(key);
    are_in.iter().any(|(key, now)| were_in.get(key).is_some_and(|was| was != now && is_lasting(was) && is_lasting(now)))
}

fn parents(root: &Node) -> HashMap<Key, Key> {
    let mut parents = HashMap::new();
    root.visit(&mut |path| {
        if let [.., parent, node] = path
            && node.key.id != 0
        {
            parents.insert(node.key, parent.key);
        }
    });
    parents
}

/// What has moved, and to where; or, after a sort, the lines that are in other places.
pub(super) fn find(old: &[Line], new: &[Line], is_only_change: bool) -> Option<NewOrder> {
    let pairs = if is_only_change { all_pairs(old, new) } else { certain_pairs(old, new) };
    let moved = moved(&pairs, new);
    let (&first, &last) = moved.first().zip(moved.last())?;
    let is_one_card = moved.len() <= MOST_MOVED_LINES && last - first < moved.len();
    let (title, places) =
        if is_one_card { (where_it_stands(new, first, last), moved) } else { ("new order:".into(), sorted(&pairs)) };
    let known: HashSet<usize> = pairs.iter().map(|&(at, _)| at).collect();
    Some(NewOrder { title, lines: places.into_iter().map(|at| (at, known.contains(&at))).collect() })
}

/// The places of the lines that a sort has displaced. Those between them come too, unless they are the most.
fn sorted(pairs: &[Pair]) -> Vec<usize> {
    let mut old_order: Vec<usize> = pairs.iter().map(|&(_, was_at)| was_at).collect();
    old_order.sort_unstable();
    let displaced = pairs.iter().zip(old_order).filter(|((_, was_at), unmoved)| was_at != unmoved);
    let displaced: Vec<usize> = displaced.map(|(&(at, _), _)| at).collect();
    match displaced[..] {
        [first, .., last] if last - first < displaced.len() * 2 => (first..=last).collect(),
        _ => displaced,
    }
}

fn where_it_stands(new: &[Line], first: usize, last: usize) -> String {
    let brief = |line: &Line| clip(&line.bare.replace('\n', " "), LONGEST_NEIGHBOUR).into_owned();
    // A card's own heading is like those of the cards before it, and the column's outranks them.
    let own_level = new[first..=last].iter().filter_map(level).min().unwrap_or(u32::MAX);
    let heading = new[..first].iter().rposition(|line| level(line).is_some_and(|level| level < own_level));
    let mut text = String::from("new order");
    if let Some(heading) = heading {
        text += &format!(" under {}", brief(&new[heading]));
    }
    match first.checked_sub(1).filter(|&previous| Some(previous) != heading) {
        Some(previous) => text + &format!(", after {}:", brief(&new[previous])),
        None => text + ", first:",
    }
}

fn level(line: &Line) -> Option<u32> {
    if let Kind::Heading(level) = line.item.kind { Some(level) } else { None }
}

/// Pairs the lines of pages that have the same ones: by their elements, or else equal lines in their order.
fn all_pairs(old: &[Line], new: &[Line]) -> Vec<Pair> {
    if is_same(old, new) {
        return Vec::new();
    }
    let by_text: HashMap<&str, usize> = old.iter().enumerate().map(|(at, line)| (&*line.text, at)).collect();
    let mut by_words: HashMap<&str, VecDeque<usize>> = HashMap::new();
    for (at, line) in old.iter().enumerate() {
        by_words.entry(&line.bare).or_default().push_back(at);
    }
    let mut pairs = Vec::new();
    for (at, line) in new.iter().enumerate() {
        let equal = by_words.get_mut(&*line.bare).and_then(VecDeque::pop_front);
        let same = by_text.get(&*line.text).copied().filter(|_| line.text != line.bare);
        pairs.extend(same.or(equal).map(|was_at| (at, was_at)));
    }
    pairs
}

/// Pairs the lines that each page has once: by their words, or else, since those may have changed, by their element.
fn certain_pairs(old: &[Line], new: &[Line]) -> Vec<Pair> {
    let mut pairs = lone_pairs(old, new, |line| &*line.bare);
    let (are_paired, were_paired): (HashSet<usize>, HashSet<usize>) = pairs.iter().copied().unzip();
    let by_element = lone_pairs(old, new, |line| line.keys.first());
    pairs.extend(by_element.into_iter().filter(|(at, was_at)| {
        // An element that is used again for another record has not moved, whatever has become of its words.
        let is_in_its_place = at == was_at;
        !are_paired.contains(at)
            && !were_paired.contains(was_at)
            && (is_in_its_place || is_akin(&old[*was_at], &new[*at]))
    }));
    pairs.sort_unstable();
    pairs
}

/// Whether most words of the old line are in the new.
fn is_akin(old: &Line, new: &Line) -> bool {
    let words: HashSet<&str> = new.bare.split(' ').collect();
    old.bare.split(' ').filter(|word| words.contains(word)).count() * 2 > old.bare.split(' ').count()
}

fn lone_pairs<'l, 'a, T: Eq + Hash>(old: &'l [Line<'a>], new: &'l [Line<'a>], by: fn(&'l Line<'a>) -> T) -> Vec<Pair> {
    let lone_places = |lines: &'l [Line<'a>]| {
        let mut places: HashMap<T, Option<usize>> = HashMap::new();
        for (at, line) in lines.iter().enumerate() {
            places.entry(by(line)).and_modify(|place| *place = None).or_insert(Some(at));
        }
        places
    };
    let were = lone_places(old);
    lone_places(new).into_iter().filter_map(|(name, at)| at.zip(*were.get(&name)?)).collect()
}

/// The places of the fewest new lines without which the others are in their old order.
fn moved(pairs: &[Pair], new: &[Line]) -> Vec<usize> {
    let forwards = outside_longest_run(pairs);
    let mirrored: Vec<Pair> = pairs.iter().rev().map(|&(at, was_at)| (at, usize::MAX - was_at)).collect();
    let mut backwards = outside_longest_run(&mirrored);
    backwards.reverse();
    // When a card has passed a heading, it is the card that has moved.
    let headings = |places: &[usize]| places.iter().filter(|&&at| level(&new[at]).is_some()).count();
    if headings(&backwards) < headings(&forwards) { backwards } else { forwards }
}

/// The new places of the pairs that are not in a longest run of rising old places.
fn outside_longest_run(pairs: &[Pair]) -> Vec<usize> {
    // For each length, the index of the pair that ends the best run of that length.
    let mut ends: Vec<usize> = Vec::new();
    let mut previous: Vec<Option<usize>> = vec![None; pairs.len()];
    for (index, &(_, was_at)) in pairs.iter().enumerate() {
        let length = ends.partition_point(|&end| pairs[end].1 < was_at);
        previous[index] = length.checked_sub(1).map(|shorter| ends[shorter]);
        match ends.get_mut(length) {
            Some(end) => *end = index,
            None => ends.push(index),
        }
    }
    let run: HashSet<usize> = std::iter::successors(ends.last().copied(), |&index| previous[index]).collect();
    (0..pairs.len()).filter(|index| !run.contains(index)).map(|index| pairs[index].0).collect()
}
