//! Whether a name that a page lacks is likely to be that of a row on a later page of its list.

use super::{List, Next, lists};
use crate::tree::{Flags, Node, Tree};

/// A name of one part, such as `Save`, has the shape of too many other things.
const FEWEST_PARTS: usize = 2;

/// Whether most rows of a list with further pages have a name of the same shape, and turning its page loses nothing.
pub fn may_be_on_later_page(tree: &Tree, name: &str) -> bool {
    let shape = shape_of(name);
    let is_alike = |node: &Node| !node.name.is_empty() && shape_of(&node.name) == shape;
    let has_such_names = |list: &List| {
        list.items.iter().filter(|item| !item.select(&is_alike).is_empty()).count() * 2 > list.items.len()
    };
    let within = tree.modal().unwrap_or(&tree.root);
    let may_turn = |list: &List| {
        list.pager.is_some_and(|pager| matches!(pager.next, Next::Control(next) if within.get(next.key).is_some()))
            && list.node.select(&|node| node.is(Flags::CHECKED)).is_empty()
    };
    name.split(|c: char| !c.is_alphanumeric()).filter(|part| !part.is_empty()).count() >= FEWEST_PARTS
        && lists(tree)
            .iter()
            .find(|list| list.pager.is_some())
            .is_some_and(|list| may_turn(list) && has_such_names(list))
}

/// `Ann Lee` is `Aa Aa`, and `DL-4100` is `A-9`.
fn shape_of(name: &str) -> Vec<char> {
    let kind = |c: char| match c {
        _ if c.is_uppercase() => 'A',
        _ if c.is_numeric() => '9',
        _ if c.is_alphabetic() => 'a',
        other => other,
    };
    let mut shape: Vec<char> = name.trim().chars().map(kind).collect();
    shape.dedup();
    shape
}
