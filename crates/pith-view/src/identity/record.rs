//! Finding the record that a control belongs to: its row, its card, or its stretch of a flat list.

use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

use super::facts::{Fact, facts_of, hash_of};
use crate::Role;
use crate::tree::{Holds, Key, Node};

/// A record is sought so many nodes above its control; component libraries wrap a button in a few.
const DEEPEST_CONTROL: usize = 12;
/// In bytes of text. What is larger, and has no role that makes it a record, is a part of the page.
const LARGEST_CARD: usize = 4000;
/// The same for what is like its siblings only in shape, as the columns of a layout may be too.
const LARGEST_SHAPED_CARD: usize = 1000;
/// So many children are enough to tell whether they repeat.
const SAMPLED_CHILDREN: usize = 50;
/// A flat list spends no more nodes than this on one record.
const LONGEST_STRETCH: usize = 16;

/// Where a record is: one ancestor of the control, and in a flat list some siblings of that.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Place {
    /// That ancestor, or the control itself.
    pub member: Key,
    pub before: usize,
    pub after: usize,
}

impl Place {
    fn of(member: &Node) -> Self {
        Self { member: member.key, before: 0, after: 0 }
    }

    /// The index of its member in a path.
    pub fn depth_in(&self, path: &[&Node]) -> Option<usize> {
        path.iter().rposition(|node| node.key == self.member).filter(|&depth| depth > 0)
    }
}

/// For each control of the first children of a node, the places of the children that hold one like it.
type Census = HashMap<u64, Vec<usize>>;

/// Finds records in one tree, and keeps what it has worked out so that many controls cost no more than a walk.
#[derive(Default)]
pub(super) struct Records {
    censuses: HashMap<Key, Rc<Census>>,
    positions: HashMap<Key, HashMap<Key, usize>>,
    facts: HashMap<(Key, usize, usize), Arc<[Fact]>>,
}

fn likeness(control: &Node) -> u64 {
    hash_of((control.role, control.label()))
}

pub(super) fn is_record_role(role: Role) -> bool {
    matches!(role, Role::Row | Role::Listitem | Role::Article)
}

/// Whether a control has no name but its content, which is too much for one: a row or a card that can be clicked.
pub(super) fn is_named_by_content(node: &Node) -> bool {
    node.is_control()
        && node.name.is_empty()
        && !node.is_field()
        && (node.children.len() > 1 || is_record_role(node.role))
}

impl Records {
    /// The record of the element at the end of a path.
    pub fn find(&mut self, path: &[&Node]) -> Option<Place> {
        let node = *path.last()?;
        let outward = || path.windows(2).rev().take(DEEPEST_CONTROL).map(|pair| (pair[0], pair[1]));
        let says_more = |member: &Node| member.size() > node.size() || member.holds(Holds::FIELD) && !node.is_field();
        let row = outward().map(|(_, member)| member).find(|member| member.role == Role::Row);
        for (parent, member) in outward() {
            // A list of commands in a cell is no record, but a list of cards in a layout table is.
            let is_bare = member.sums.size == member.sums.linked;
            if member.role == Role::Row || row.is_some_and(|row| is_bare && row.size() <= LARGEST_CARD) {
                return row.map(Place::of);
            }
            let is_lone_page =
                member.size() > LARGEST_CARD && member.role == Role::Article && !has_like_role(parent, member);
            if is_record_role(member.role) && says_more(member) && !is_lone_page {
                return Some(Place::of(member));
            }
            let alike = self.alike_in(parent, member, node);
            if let Some(place) = self.stretch(parent, member, &alike) {
                return Some(place);
            }
            if !alike.is_empty() && says_more(member) && !member.holds(Holds::TABLE) {
                return Some(Place::of(member));
            }
        }
        if is_named_by_content(node) {
            return Some(Place::of(node));
        }
        let is_card = |(parent, card): &(&Node, &Node)| {
            let shape = |node: &Node| (node.role, node.sums.controls);
            let siblings = parent.children.iter().take(SAMPLED_CHILDREN);
            let is_shaped =
                card.role == Role::Generic && siblings.filter(|other| shape(other) == shape(card)).count() > 1;
            let is_question = card.role.is_dialog() && !card.holds(Holds::FIELD);
            (is_shaped || is_question)
                && card.size() < LARGEST_SHAPED_CARD
                && says_more(card)
                && !card.holds(Holds::TABLE)
        };
        // The rows of a form have one shape too, and their hints and errors come and go.
        outward().filter(|_| !node.is_field()).find(is_card).map(|(_, card)| Place::of(card))
    }

    /// Whether some ancestor of the control has a sibling with a control of the same role and name.
    pub fn has_alike(&mut self, path: &[&Node]) -> bool {
        let Some(node) = path.last() else { return false };
        path.windows(2).rev().take(DEEPEST_CONTROL).any(|pair| !self.alike_in(pair[0], pair[1], node).is_empty())
    }

    /// The places of the first children that hold a control like this one, if a child other than `member` does.
    fn alike_in(&mut self, parent: &Node, member: &Node, control: &Node) -> Vec<usize> {
        if !control.is_control() || member.size() > LARGEST_CARD || parent.sums.controls == member.sums.controls {
            return Vec::new();
        }
        let census = self.censuses.entry(parent.key).or_insert_with(|| Rc::new(census(parent)));
        let places = census.get(&likeness(control)).map_or(&[][..], Vec::as_slice);
        // A Save above a form and a Save below it are in parts of another make.
        let is_like = |at: &usize| parent.children.get(*at).is_some_and(|child| child.role == member.role);
        let places: Vec<usize> = places.iter().copied().filter(is_like).collect();
        if places.iter().any(|&at| parent.children[at].key != member.key) { places } else { Vec::new() }
    }

    /// The record in a list that has no element for one, such as `Ann [Edit] Bob [Edit]`: its controls come at even
    /// steps, with text between them.
    fn stretch(&mut self, parent: &Node, member: &Node, alike: &[usize]) -> Option<Place> {
        let [first, second, ..] = *alike else { return None };
        let step = second - first;
        let is_even = alike.windows(2).all(|pair| pair[1] - pair[0] == step);
        let between = &parent.children[first + 1..second];
        let has_text = between.iter().any(|node| node.size() > 1);
        // Among cards, what comes between two with this control is a card without it.
        let is_card = member.sums.size > member.sums.linked && between.iter().all(|node| node.role == member.role);
        let is_form = between.iter().filter(|node| node.is_field() || node.holds(Holds::FIELD)).count() > 1;
        if !is_even || !has_text || step > LONGEST_STRETCH || is_card && member.size() > 0 || is_form {
            return None;
        }
        // The first record shows how many of its nodes come before the control. A line break follows each.
        let ends_line = usize::from(between.first().is_some_and(|node| node.size() == 0));
        let before = first.min(step - 1 - ends_line);
        Some(Place { member: member.key, before, after: step - 1 - before })
    }

    /// The facts of the record at a place on this path.
    pub fn facts(&mut self, path: &[&Node], place: Place) -> Arc<[Fact]> {
        let Some(depth) = place.depth_in(path) else { return Arc::default() };
        let (parent, member) = (path[depth - 1], path[depth]);
        let facts = self.facts.entry((place.member, place.before, place.after)).or_insert_with(|| {
            if place.before + place.after == 0 {
                return facts_of([member], parent.key).into();
            }
            let positions = self
                .positions
                .entry(parent.key)
                .or_insert_with(|| parent.children.iter().enumerate().map(|(at, child)| (child.key, at)).collect());
            let at = positions.get(&member.key).copied().unwrap_or_default();
            let nodes = parent.children.iter().take(at + place.after + 1).skip(at.saturating_sub(place.before));
            facts_of(nodes.map(|node| &**node), parent.key).into()
        });
        facts.clone()
    }
}

fn has_like_role(parent: &Node, member: &Node) -> bool {
    parent.children.iter().take(SAMPLED_CHILDREN).any(|other| other.role == member.role && other.key != member.key)
}

fn census(parent: &Node) -> Census {
    let mut census = Census::new();
    for (at, child) in parent.children.iter().enumerate().take(SAMPLED_CHILDREN) {
        if child.sums.controls == 0 || child.size() > LARGEST_CARD {
            continue;
        }
        child.visit(&mut |path| {
            if let Some(control) = path.last().filter(|node| node.is_control() && node.key.id != 0) {
                let places = census.entry(likeness(control)).or_default();
                if places.last() != Some(&at) {
                    places.push(at);
                }
            }
        });
    }
    census
}

/// The node that holds a record and the others of its kind.
pub(super) fn series_of<'a>(path: &[&'a Node], place: Place) -> Option<&'a Node> {
    let depth = place.depth_in(path)?;
    let has_more = |outer: &&&Node| outer.children.len() > 1 || outer.is_table() || outer.role == Role::List;
    path[..depth].iter().rfind(has_more).copied()
}

/// The facts of all the records in a series.
pub(super) fn all_facts(series: &Node) -> Vec<Fact> {
    let mut facts = Vec::new();
    for child in &series.children {
        if child.role == Role::Rowgroup {
            facts.extend(all_facts(child));
        } else {
            facts.extend(facts_of([&**child], series.key));
        }
    }
    facts
}
