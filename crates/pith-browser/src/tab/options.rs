//! The options of a scripted list in a tree, and which of them a text names.

use std::collections::HashSet;

use pith_view::Role;
use pith_view::text::loose;
use pith_view::tree::{Flags, Key, Node, Tree};

use super::Choice;
use crate::error::{Error, Unusable};

/// An option's own text has no more commas than this, as in `Portland, Oregon, USA`.
const MOST_COMMAS: usize = 3;

pub(super) fn is_option(node: &Node) -> bool {
    matches!(node.role, Role::Option | Role::Treeitem | Role::Radio) || node.role.is_menu_item()
}

pub(super) fn is_marked(option: &Node) -> bool {
    option.is(Flags::CHECKED) || option.is(Flags::SELECTED)
}

/// What can be chosen: the options inside the widget, and those that have appeared since it was `known`.
pub(super) fn options<'a>(tree: &'a Tree, widget: Key, known: &HashSet<Key>) -> Vec<&'a Node> {
    let new = |node: &Node| node.key.id != 0 && !known.contains(&node.key);
    let inside = tree
        .root
        .get(widget)
        .map(|node| node.select(&|node| is_option(node) && node.key.id != 0 && node.key != widget))
        .unwrap_or_default();
    let expanded = tree.root.get(widget).is_some_and(|node| node.is(Flags::EXPANDED));
    let tiers: [&dyn Fn(&Node) -> bool; 4] = [
        &|node| new(node) && is_option(node),
        &|node| expanded && node.key.id != 0 && node.role == Role::Option,
        &|node| new(node) && node.is_control() && !node.is_field() && node.key != widget && !is_wrapper(node),
        &|node| {
            new(node)
                && matches!(node.role, Role::Listitem | Role::Generic)
                && node.children.iter().all(|child| child.is(Flags::INLINE))
        },
    ];
    let appeared = || tiers.iter().map(|tier| tree.root.select(tier)).find(|found| !found.is_empty());
    if inside.is_empty() { appeared().unwrap_or_default() } else { inside }
}

/// Whether something that answers clicks is a whole list, which listens for its options.
fn is_wrapper(node: &Node) -> bool {
    let is_item = |inner: &Node| {
        inner.key != node.key && inner.role == Role::Generic && inner.is_control() && !inner.is(Flags::ICON)
    };
    node.select(&is_item).len() > 1
}

/// The option with exactly that text, or the only one that has it as one of its parts; unless `exact`, the only one that
/// has it before a remark.
pub(super) fn pick<'a>(options: &'a [Node], choice: &Choice, exact: bool) -> Option<&'a Node> {
    if let Choice::Index(index) = choice {
        return options.get(*index);
    }
    let wanted = loose(&choice.words());
    if exact {
        let part = |option: &&Node| {
            !option.select(&|inner| inner.children.is_empty() && loose(&inner.name) == wanted).is_empty()
        };
        let mut having = options.iter().filter(part);
        let only = || having.next().filter(|_| having.next().is_none());
        return options.iter().find(|option| loose(&option.label()) == wanted).or_else(only);
    }
    let remark =
        |rest: &str| [" (", " [", " —", " –", " |", " -", ": ", ", "].iter().any(|sign| rest.starts_with(sign));
    let mut remarked = options.iter().filter(|option| loose(&option.label()).strip_prefix(&wanted).is_some_and(remark));
    remarked.next().filter(|_| remarked.next().is_none())
}

/// The only option that starts with a phrase, if it has just one more word, in lower case.
pub(super) fn completion<'a>(options: &'a [Node], choice: &Choice) -> Option<&'a Node> {
    let wanted = loose(&choice.words());
    let mut longer = options.iter().filter(|option| loose(&option.label()).starts_with(&wanted));
    longer.next().filter(|option| longer.next().is_none() && completes(&option.label(), &wanted))
}

/// Whether a label is a phrase and one more word. A capital or a digit there names another thing: `New York Mills`.
fn completes(label: &str, phrase: &str) -> bool {
    let Some((start, last)) = label.trim().rsplit_once(' ') else { return false };
    phrase.contains(' ') && loose(start) == phrase && last.chars().all(char::is_lowercase)
}

pub(super) fn no_option(choice: &Choice, mut options: Vec<String>) -> Error {
    let wanted = loose(&choice.words());
    let mut seen = HashSet::new();
    options.retain(|option| seen.insert(option.clone()));
    options
        .sort_by_key(|option| std::cmp::Reverse(wanted.split(' ').filter(|word| loose(option).contains(word)).count()));
    Unusable::NoOption { wanted: choice.clone(), offered: options }.into()
}

/// The options that a text lists with commas. Parts that together are one of the `known` options stay together.
pub(super) fn listed(text: &str, known: &[String]) -> Vec<String> {
    let known: HashSet<String> = known.iter().map(|name| loose(name)).collect();
    let mut parts: &[&str] = &text.split(',').collect::<Vec<_>>();
    let mut items = Vec::new();
    while !parts.is_empty() {
        let mut lengths = (1..=parts.len().min(MOST_COMMAS + 1)).rev();
        let length = lengths.find(|&length| known.contains(&loose(&parts[..length].join(",")))).unwrap_or(1);
        items.push(parts[..length].join(",").trim().to_owned());
        parts = &parts[length..];
    }
    items.retain(|item| !item.is_empty());
    items
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_comma_inside_a_known_option_does_not_part_it() {
        let known = ["Lee, Ann".to_owned(), "Bo".to_owned()];
        assert_eq!(listed("Bo,lee, ann, Cy, ", &known), ["Bo", "lee, ann", "Cy"]);
    }
}
