//! What changed between two captures of a page.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use crate::budget::{Budget, largest};
use crate::handles::{Mark, unmarked};
use crate::line::Pen;
use crate::outline::{Kind, Outline, Zone};
use crate::rank;
use crate::text::{clip, counted, squash};
use crate::tree::{Flags, Key, Node, Tree};
use crate::viewer::Viewer;
use crate::{Role, Safe};

/// Below this size a node is compared whole, since its parts may share a line.
const SMALL: u32 = 1500;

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

struct Line {
    text: String,
    /// Without refs, so that an element made anew is no change.
    bare: String,
    /// The elements that it is about.
    keys: Vec<Key>,
    weight: u8,
}

impl Viewer {
    /// The change from one capture to the next, within the budget. The reader is taken to know the text that
    /// it has `entered` in fields.
    pub fn digest(&mut self, before: &Tree, after: &Tree, entered: &[(Key, String)], budget: Budget) -> Change {
        let newly_modal = after.modal().is_some_and(|modal| before.root.get(modal.key).is_none());
        if before.root.key.doc != after.root.key.doc || newly_modal {
            return Change::Page;
        }
        let known =
            if entered.is_empty() { before.root.clone() } else { with_values(&before.root, &after.root, entered) };
        if known.same(&after.root) {
            return Change::Nothing;
        }
        let (old, new) = differing(&known, &after.root);
        let plain = Tree { url: after.url.clone(), focus: after.focus, ..Tree::default() };
        let (old, new) = (lines(&old, self.pen(&plain)), lines(&new, self.pen(&plain)));
        let (mut gone, mut came) = compare(&old, &new);
        let mut report = Vec::new();
        if gone.is_empty() && came.is_empty() {
            let moved: Vec<&Line> =
                new.iter().zip(&old).filter(|(new, old)| new.bare != old.bare).map(|(new, _)| new).collect();
            if moved.is_empty() {
                return Change::Nothing;
            }
            report.push((3, "new order:".to_owned()));
            (gone, came) = (Vec::new(), moved);
        }
        let size = |lines: &[&Line]| lines.iter().map(|line| line.bare.len()).sum::<usize>();
        let replaced = size(&came).min(size(&gone) * 4) * 2 > after.root.sums.size as usize;
        if size(&came) > 1200 && (replaced || path(&before.url) != path(&after.url)) {
            return Change::Page;
        }
        let keys = |lines: &[&Line]| lines.iter().flat_map(|line| &line.keys).copied().collect::<HashSet<Key>>();
        let (were, are) = (keys(&gone), keys(&came));
        let reordered = !report.is_empty();
        // A line that has only been broken off a longer one says nothing new.
        let broken_off = |line: &&Line| {
            gone.len() <= 20
                && gone.iter().any(|old| {
                    old.bare.contains(&line.bare)
                        && old.keys.len() > line.keys.len()
                        && old.keys.iter().all(|key| are.contains(key))
                        && (line.keys.iter().all(|key| old.keys.contains(key))
                            || old.bare.starts_with(&format!("{} ", line.bare)))
                })
        };
        if !came.iter().all(broken_off) {
            came.retain(|line| !broken_off(line));
        }
        for line in &came {
            let sign = if reordered || line.keys.iter().any(|key| were.contains(key)) { '~' } else { '+' };
            report.push((line.weight, format!("{sign} {}", line.text.replace('\n', "\n  "))));
        }
        gone.retain(|line| !line.keys.iter().any(|key| are.contains(key)));
        let named = if gone.len() > 3 { 1 } else { 3 };
        for (at, line) in gone.iter().enumerate() {
            let text = line.bare.replace('\n', " ");
            report.push(if at < named { (2, format!("- {}", clip(&text, 70))) } else { (0, format!("- {text}")) });
        }
        Change::Lines(Safe::vouched(self.shortened(after, &report, budget)))
    }

    /// The weightiest lines that fit, in their order, and a fold for the others.
    fn shortened(&mut self, tree: &Tree, report: &[(u8, String)], budget: Budget) -> String {
        let mut order: Vec<usize> = (0..report.len()).filter(|&at| report[at].0 > 0).collect();
        order.sort_by_key(|&at| Reverse(report[at].0));
        order.truncate(budget.reach() / 4);
        let split = |count: usize| {
            let chosen: HashSet<usize> = order[..count].iter().copied().collect();
            let pick = |shown: bool| {
                (0..report.len()).filter(|at| chosen.contains(at) == shown).map(|at| &*report[at].1).collect::<Vec<_>>()
            };
            (pick(true), pick(false))
        };
        let text = |shown: &[&str], rest: &[&str], id: u32| {
            let went = rest.iter().filter(|line| line.starts_with('-')).count();
            let counts = [(rest.len() - went, "new"), (went, "gone")].into_iter().filter(|(count, _)| *count > 0);
            let counts: Vec<String> =
                counts.map(|(count, how)| format!("{} {how}", counted(count, "more line"))).collect();
            let fold = (!rest.is_empty()).then(|| format!("{} {}", counts.join(", "), Mark::Text(id, 0)));
            shown.iter().copied().chain(fold.as_deref()).collect::<Vec<_>>().join("\n")
        };
        let fits = |count: usize| {
            let (shown, rest) = split(count);
            budget.fits(&self.trial(&text(&shown, &rest, 0), &|_, _| None))
        };
        let (shown, rest) = split(largest(order.len(), fits));
        let id = if rest.is_empty() { 0 } else { self.keep(Some(&tree.root), &rest.join("\n")) };
        let text = text(&shown, &rest, id);
        self.reported.truncate(7);
        self.reported.push_front(text.clone());
        text
    }
}

/// The old tree, with these fields holding what was entered in them.
fn with_values(old: &Arc<Node>, new: &Node, entered: &[(Key, String)]) -> Arc<Node> {
    let mut copy = Node::clone(old);
    if let Some((_, text)) = entered.iter().find(|(key, _)| *key == old.key) {
        // An editor draws only some of its text, and rich text has its own white space.
        let agrees = |now: &&Node| now.is_editor() || squash(&now.extra().value) == squash(text);
        copy.extra_mut().value = new.get(old.key).filter(agrees).map_or(text, |now| &now.extra().value).clone();
    }
    for child in copy.children.iter_mut().filter(|child| entered.iter().any(|(key, _)| child.get(*key).is_some())) {
        *child = with_values(child, new, entered);
    }
    copy.seal()
}

fn path(address: &str) -> &str {
    address.split('?').next().unwrap_or(address)
}

fn lines(root: &Node, pen: Pen) -> Vec<Line> {
    let outline = Outline::of(root);
    let mut tails = rank::tails(&outline, pen.tree, 900);
    let mut lines = Vec::new();
    for (at, item) in outline.items.iter().enumerate().filter(|(_, item)| item.kind != Kind::Group) {
        if item.kind == Kind::Head && item.node.is(Flags::CONSENT) {
            tails[at + 1..item.end].fill(true);
        }
        let text = item.write(pen);
        let mut keys: Vec<Key> = item.controls().map(|node| node.key).collect();
        if keys.is_empty() || item.kind == Kind::Row {
            keys.push(item.node.key);
        }
        let weight = match item.zone {
            _ if tails[at] => 0,
            Zone::Message => 5,
            Zone::Layer => 4,
            Zone::Chrome | Zone::Footer => 1,
            _ if item.kind == Kind::Rest => 1,
            _ if item.controls().any(|node| node.role != Role::Link) => 3,
            _ => 2,
        };
        lines.push(Line { bare: unmarked(&text), text, keys, weight });
    }
    lines
}

/// The lines that went and those that came. A line is paired with the same element first, then with any equal.
fn compare<'a>(old: &'a [Line], new: &'a [Line]) -> (Vec<&'a Line>, Vec<&'a Line>) {
    fn unpaired<'a>(lines: &[&'a Line], others: &[&'a Line], key: fn(&Line) -> &str) -> Vec<&'a Line> {
        let mut counts: HashMap<&str, usize> = HashMap::new();
        others.iter().for_each(|line| *counts.entry(key(line)).or_default() += 1);
        let mut paired = |line: &'a Line| counts.get_mut(key(line)).filter(|n| **n > 0).map(|n| *n -= 1).is_some();
        lines.iter().copied().filter(|line| !paired(line)).collect()
    }
    let keys: [fn(&Line) -> &str; 2] = [|line| &line.text, |line| &line.bare];
    let all = (old.iter().collect::<Vec<_>>(), new.iter().collect::<Vec<_>>());
    keys.into_iter().fold(all, |(old, new), key| (unpaired(&old, &new, key), unpaired(&new, &old, key)))
}

/// Both nodes without the large parts that they share, so that a small change costs little on any page.
fn differing(old: &Arc<Node>, new: &Arc<Node>) -> (Arc<Node>, Arc<Node>) {
    if old.sums.size.min(new.sums.size) <= SMALL || new.role == Role::Row || new.is_control() || new.is(Flags::VIRTUAL)
    {
        return (old.clone(), new.clone());
    }
    let shared = |ours: &Node, theirs: &Node| -> Vec<u64> {
        let theirs: HashSet<u64> = theirs.children.iter().map(|child| child.sums.hash).collect();
        let removable = |child: &&Arc<Node>| !child.is(Flags::INLINE) && theirs.contains(&child.sums.hash);
        ours.children.iter().filter(removable).map(|child| child.sums.hash).collect()
    };
    let common = shared(old, new);
    let common: HashSet<u64> = if common == shared(new, old) { common.into_iter().collect() } else { HashSet::new() };
    let rest = |node: &Node| {
        let mut kept: Vec<Arc<Node>> = Vec::new();
        for child in &node.children {
            if !common.contains(&child.sums.hash) {
                kept.push(child.clone());
            } else if kept.last().is_some_and(|last| last.is(Flags::INLINE)) {
                kept.push(Node::new(Key::default(), Role::Generic, "").seal());
            }
        }
        kept
    };
    let (mut ours, mut theirs) = (rest(old), rest(new));
    let places: HashMap<Key, usize> = ours.iter().enumerate().map(|(at, child)| (child.key, at)).collect();
    for child in theirs.iter_mut().filter(|child| child.key.id != 0) {
        if let Some(&at) = places.get(&child.key) {
            (ours[at], *child) = differing(&ours[at], child);
        }
    }
    let with = |node: &Node, children| {
        let mut part = Node {
            children,
            flags: node.flags,
            extra: node.extra.clone(),
            ..Node::new(node.key, node.role, &node.name)
        };
        if node.is_table() {
            // What is left of a table still says how many rows the whole has.
            part.sums.whole_rows = count_rows(node).max(1);
        }
        part.seal()
    };
    (with(old, ours), with(new, theirs))
}

fn count_rows(table: &Node) -> u32 {
    let heads = |row: &Node| row.is(Flags::HEADER) || row.children.iter().all(|cell| cell.role == Role::Columnheader);
    table.select(&|node| node.role == Role::Row).into_iter().skip_while(|row| heads(row)).count() as u32
}
