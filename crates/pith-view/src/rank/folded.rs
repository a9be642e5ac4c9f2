//! The lines that a view folds whatever room it has.

use std::collections::HashSet;
use std::ops::Range;

use super::repetition::LaterMember;
use crate::Role;
use crate::outline::{Kind, Outline, Zone};
use crate::tree::{Flags, Key, Node, Tree};

/// Marks each item that is folded. `repeated` marks those that the reader saw on the page before.
pub(super) fn always_folded(
    outline: &Outline,
    tree: &Tree,
    modal: Option<&Range<usize>>,
    repeated: &[bool],
    later: &[LaterMember],
) -> Vec<bool> {
    let mut folded = vec![false; outline.items.len()];
    let above_modal = above_modal(tree);
    for (at, item) in outline.items.iter().enumerate() {
        let is_above = item.zone == Zone::Message || above_modal.contains(&item.node.key);
        let is_behind = modal.is_some_and(|modal| !modal.contains(&at) && !is_above);
        if is_behind || repeated.get(at) == Some(&true) {
            folded[at] = true;
        }
        // The banner's own line has its buttons, and its wording is not needed: `cookie-banner-de`.
        if item.kind == Kind::Head && item.node.is(Flags::CONSENT) {
            folded[at + 1..item.end].fill(true);
        }
    }
    // A list that is drawn in part cannot be shown whole, and its rows beyond the screen are a chance few.
    for member in later.iter().filter(|member| !member.is_on_screen && !tree.in_view.is_empty()) {
        if outline.items[member.list].node.is(Flags::VIRTUAL) {
            folded[member.items.clone()].fill(true);
        }
    }
    folded
}

/// The elements of the popups that are drawn above a modal dialog, though they stand outside it in the document
/// (`dialog-suggestions-en`).
fn above_modal(tree: &Tree) -> HashSet<Key> {
    let Some(modal) = tree.modal() else { return HashSet::new() };
    let is_above = |layer: &&Node| {
        if matches!(layer.role, Role::Menu | Role::Listbox | Role::Tooltip) {
            return true;
        }
        let on_screen = layer.select(&|node| node.is_control() && tree.in_view.contains(&node.key));
        if on_screen.is_empty() {
            // It can only be known by having come later, as a note that nothing matches does.
            return layer.key.id > modal.key.id && tree.in_view.contains(&layer.key);
        }
        on_screen.iter().all(|control| !tree.covered.contains(&control.key))
    };
    let apart = tree.layers().into_iter().filter(|layer| layer.get(modal.key).is_none());
    apart.filter(is_above).flat_map(Node::keys).filter(|key| key.id != 0).collect()
}
