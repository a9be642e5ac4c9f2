//! Whether a name that a page lacks is likely to be that of a row on another page of its list.

use super::{List, Next, lists};
use crate::tree::{Flags, Node, Tree};

/// A name of one part, such as `Save`, has the shape of too many other things.
const FEWEST_PARTS: usize = 2;

/// Whether most rows of a list with other pages have a name of the same shape, and its page can be turned.
pub fn may_be_on_other_page(tree: &Tree, name: &str) -> bool {
    let within = tree.modal().unwrap_or(&tree.root);
    turnable_list(tree).is_some_and(|(list, control)| within.get(control.key).is_some() && list.has_names_like(name))
}

/// The list whose pages could be turned if a dialog did not cover it.
pub fn list_behind_dialog(tree: &Tree) -> Option<List<'_>> {
    let (modal, (list, control)) = (tree.modal()?, turnable_list(tree)?);
    modal.get(control.key).is_none().then_some(list)
}

/// The largest list with a pager and a control of that, unless turning its page would lose a tick.
fn turnable_list(tree: &Tree) -> Option<(List<'_>, &Node)> {
    let list = lists(tree).into_iter().find(|list| list.pager.is_some())?;
    let pager = list.pager?;
    let ((Next::Control(control), _) | (Next::End, Next::Control(control))) = (pager.next, pager.back()) else {
        return None;
    };
    list.node.select(&|node| node.is(Flags::CHECKED)).is_empty().then_some((list, control))
}

impl List<'_> {
    /// Whether most of its rows have a name of the same shape.
    pub fn has_names_like(&self, name: &str) -> bool {
        let shape = shape_of(name);
        let is_alike = |node: &Node| !node.name.is_empty() && shape_of(&node.name) == shape;
        name.split(|c: char| !c.is_alphanumeric()).filter(|part| !part.is_empty()).count() >= FEWEST_PARTS
            && self.items.iter().filter(|item| !item.select(&is_alike).is_empty()).count() * 2 > self.items.len()
    }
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
