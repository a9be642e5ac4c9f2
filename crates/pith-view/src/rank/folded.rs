//! The lines that a view folds whatever room it has.

use std::ops::Range;

use super::facts::{is_in_viewport, is_only_icons};
use crate::Role;
use crate::outline::{Cost, Item, Kind, Outline, Zone};
use crate::tree::{Flags, Node, Tree};

/// A view shows a list whole up to this cost, which holds a side menu or a short table (`dashboard-en`).
const MAX_WHOLE_LIST: Cost = 1500;
/// The same within an article, where a list is one detail among many.
const MAX_WHOLE_LIST_IN_ARTICLE: Cost = 500;
/// A list of no more members than this is never cut, since its fold would stand for a single one.
const MAX_UNCUT_MEMBERS: usize = 4;
/// A list that is cut keeps at least this many members, to show what they look like.
const MIN_KEPT_MEMBERS: usize = 3;
/// A list with fields and no more members than this is a form, all of which must be filled in. A longer one is a
/// table with a field in each row.
const MAX_FORM_MEMBERS: usize = 30;
/// Members that cost more than this on average can be the sections of an article, and not entries in a list.
const MAX_ENTRY: Cost = 300;
/// How much of a list is kept for being in the viewport or selected. It bounds a table with every row selected.
const MAX_KEPT_IN_USE: Cost = 2500;
/// This many icon buttons just above a text box are the formatting toolbar of an editor.
const MIN_TOOLBAR_ICONS: usize = 8;

/// Marks each item that is folded. `repeated` marks those that the reader saw on the page before.
pub(super) fn always_folded(
    outline: &Outline,
    tree: &Tree,
    modal: Option<&Range<usize>>,
    repeated: &[bool],
) -> Vec<bool> {
    let mut folded = later_members(outline, tree, MAX_WHOLE_LIST);
    fold_editor_toolbars(outline, &mut folded);
    for (at, item) in outline.items.iter().enumerate() {
        let is_repeated = repeated.get(at) == Some(&true);
        if is_repeated || modal.is_some_and(|modal| is_behind(modal, outline, at)) {
            folded[at] = true;
        }
        // The banner's own line has its buttons, and its wording is not needed: `cookie-banner-de`.
        if item.kind == Kind::Head && item.node.is(Flags::CONSENT) {
            folded[at + 1..item.end].fill(true);
        }
    }
    folded
}

/// Messages and popups are drawn above a modal dialog, though they often stand outside it in the document.
fn is_behind(modal: &Range<usize>, outline: &Outline, at: usize) -> bool {
    !modal.contains(&at) && outline.items[at].zone != Zone::Message && !is_in_popup(outline, at)
}

fn is_in_popup(outline: &Outline, at: usize) -> bool {
    let is_popup = |at: usize| {
        let node = outline.items[at].node;
        matches!(node.role, Role::Menu | Role::Listbox | Role::Tooltip) && node.is(Flags::FLOATING)
    };
    outline.items[at].zone == Zone::Layer && (is_popup(at) || outline.ancestors(at).any(is_popup))
}

fn fold_editor_toolbars(outline: &Outline, folded: &mut [bool]) {
    let mut toolbar_start = 0;
    let mut icons = 0;
    for (at, item) in outline.items.iter().enumerate() {
        if item.kind == Kind::Group {
            continue;
        }
        if is_only_icons(item) && item.controls().all(|node| node.role != Role::Link) {
            icons += item.controls().count();
            continue;
        }
        if icons >= MIN_TOOLBAR_ICONS && item.controls().any(|node| node.role == Role::Textbox) {
            folded[toolbar_start..at].fill(true);
        }
        toolbar_start = at + 1;
        icons = 0;
    }
}

/// Marks the members of long lists and tables past the first few, but for those in use (`admin-list-en`, `mail-en`).
/// A list that costs no more than `max_whole` is not long.
pub(crate) fn later_members(outline: &Outline, tree: &Tree, max_whole: Cost) -> Vec<bool> {
    let costs: Vec<Cost> = outline.items.iter().map(Item::cost).collect();
    let mut folded = vec![false; outline.items.len()];
    for (at, item) in outline.items.iter().enumerate() {
        if item.member_noun.is_none() || folded[at] {
            continue;
        }
        let list = List {
            outline,
            costs: &costs,
            at,
            members: outline.siblings(at + 1, item.end).collect(),
            cost: costs[at + 1..item.end].iter().sum(),
            max_whole: if item.zone == Zone::Article { MAX_WHOLE_LIST_IN_ARTICLE } else { max_whole },
        };
        if list.is_long() && !list.is_form() && !list.is_article_sections() {
            list.fold_later_members(tree, &mut folded);
        }
    }
    folded
}

/// A list or a table.
struct List<'a> {
    outline: &'a Outline<'a>,
    /// The cost of each item of the outline.
    costs: &'a [Cost],
    /// The index of its own item.
    at: usize,
    members: Vec<usize>,
    /// The cost of all its members.
    cost: Cost,
    max_whole: Cost,
}

impl List<'_> {
    fn item(&self) -> &Item<'_> {
        &self.outline.items[self.at]
    }

    fn is_long(&self) -> bool {
        self.members.len() > MAX_UNCUT_MEMBERS && self.cost > self.max_whole
    }

    fn is_form(&self) -> bool {
        let items = &self.outline.items[self.at..self.item().end];
        self.members.len() <= MAX_FORM_MEMBERS && items.iter().any(Item::has_field)
    }

    fn is_article_sections(&self) -> bool {
        let is_most_of_article = self.item().zone == Zone::Article && self.cost > self.outline.article_length / 2;
        is_most_of_article && self.cost > self.members.len() * MAX_ENTRY
    }

    /// Whether the page is scrolled, or the list within its own box.
    fn is_scrolled(&self, tree: &Tree) -> bool {
        let first = &self.outline.items[self.members[0]];
        tree.scrolled > 0 || (is_in_viewport(self.item(), tree) && !is_in_viewport(first, tree))
    }

    /// Keeps the members that fit in half of what a whole list may cost, and those in use.
    fn fold_later_members(&self, tree: &Tree, folded: &mut [bool]) {
        let is_scrolled = self.is_scrolled(tree);
        let is_active =
            |node: &Node| node.is(Flags::CURRENT | Flags::SELECTED | Flags::INVALID) || Some(node.key) == tree.focus;
        let mut cost_so_far = 0;
        let mut kept_in_use = 0;
        for (position, &member) in self.members.iter().enumerate() {
            let item = &self.outline.items[member];
            let cost: Cost = self.costs[member..item.end].iter().sum();
            cost_so_far += cost;
            let is_early = position < MIN_KEPT_MEMBERS || cost_so_far <= self.max_whole / 2;
            let is_scrolled_to = is_scrolled && tree.in_view.contains(&item.node.key);
            let is_in_use = is_scrolled_to || item.controls().any(is_active);
            if is_in_use && kept_in_use < MAX_KEPT_IN_USE {
                kept_in_use += cost;
            } else if !is_early {
                folded[member..item.end].fill(true);
            }
        }
    }
}
