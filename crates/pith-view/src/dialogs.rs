//! Whether a dialog hides the page, and whether it has opened or has only been drawn anew.

use std::collections::HashSet;

use crate::tree::{Flags, Node, Tree};

impl Tree {
    /// The modal dialog, unless it covers nothing while the page has controls on the screen, as a banner that only
    /// calls itself modal does (`banner-pl`).
    pub(crate) fn covering_modal(&self) -> Option<&Node> {
        let modal = self.modal()?;
        let is_usable = |node: &Node| node.is_control() && self.in_view.contains(&node.key);
        let has_usable_page = || self.root.select(&|node| node.key == modal.key || is_usable(node)).len() > 1;
        (!self.covered.is_empty() || !has_usable_page()).then_some(modal)
    }

    /// Whether it has a dialog, modal or not, that the earlier capture lacks. A consent banner does not count.
    pub fn has_dialog_since(&self, before: Option<&Self>) -> bool {
        let dialogs = self.layers().into_iter().filter(|layer| layer.role.is_dialog() && !layer.is(Flags::CONSENT));
        let mut dialogs = dialogs.chain(self.modal());
        dialogs.any(|dialog| before.is_none_or(|before| before.root.get(dialog.key).is_none()))
    }
}

/// Whether a modal dialog blocks the page now that did not before (`dialog-redrawn-en`).
pub(crate) fn is_newly_modal(before: &Tree, after: &Tree) -> bool {
    let Some(modal) = after.modal().filter(|modal| before.root.get(modal.key).is_none()) else { return false };
    let replaced = before.modal().filter(|earlier| after.root.get(earlier.key).is_none());
    !replaced.is_some_and(|earlier| is_same_dialog(earlier, modal))
}

/// Whether two dialogs have the same name and opening words, and most of their texts in common.
fn is_same_dialog(old: &Node, new: &Node) -> bool {
    let (were, are) = (texts(old), texts(new));
    let known: HashSet<&str> = were.iter().copied().collect();
    let shared = are.iter().filter(|text| known.contains(**text)).count();
    old.name == new.name && were.first() == are.first() && shared * 2 > were.len().max(are.len())
}

fn texts(dialog: &Node) -> Vec<&str> {
    let leaves = dialog.select(&|node| node.children.is_empty() && !node.name.trim().is_empty());
    leaves.into_iter().map(|leaf| &*leaf.name).collect()
}
