//! What an element's role, size and children say about how to lay it out.

use super::records;
use crate::Role;
use crate::length::Length;
use crate::line::is_host;
use crate::tree::{Flags, Holds, Node};

/// A longer "heading" is a whole teaser or section in a heading's tag.
const MAX_HEADING: Length = 720;
/// A container's content goes on the container's own line up to this length and this many controls, as a short
/// navigation bar or a status does (`dashboard-en`).
const MAX_BRIEF_CONTAINER: Length = 200;
const MAX_BRIEF_CONTAINER_CONTROLS: u32 = 6;
/// A member of a list is one line up to this length and this many controls, as a product's card is (`shop-en`). So
/// is a control that holds others, such as a row of a mailbox (`mail-en`).
pub(crate) const MAX_CARD: Length = 400;
pub(crate) const MAX_CARD_CONTROLS: u32 = 12;
/// Any other element is one line up to this length and this many controls: a figure with its caption, or a row of
/// buttons.
const MAX_SMALL_BLOCK: Length = 100;
const MAX_SMALL_BLOCK_CONTROLS: u32 = 4;
/// The same if it has a field: room for the field and its button, but not for a form.
const MAX_SMALL_FORM_CONTROLS: u32 = 2;
/// A card's own heading is of this level or deeper. A higher one starts a section of the page.
const CARD_HEADING_LEVEL: u32 = 3;
/// An element with no list role is a list if it has this many children, and this percentage of them are alike. The
/// others may be a header, a divider or an advertisement.
const MIN_LIST_MEMBERS: usize = 5;
const MIN_ALIKE_PERCENT: usize = 70;
/// An element with a single child and more text than this is a paragraph, whatever its tag.
const MAX_PLAIN_MEMBER: Length = 120;

/// Whether nothing in the node needs lines of its own.
pub(crate) fn is_flat(node: &Node) -> bool {
    !node.holds(Holds::STRUCTURE | Holds::LAYER)
}

pub(super) fn is_heading(node: &Node) -> bool {
    node.role == Role::Heading && is_flat(node) && node.length() <= MAX_HEADING
}

pub(super) fn is_preformatted(node: &Node) -> bool {
    node.is(Flags::PRE) && !node.holds(Holds::CONTROL) && !node.is_control()
}

/// Whether the node gets a line that names it, with its content below. `starts_layer` says that it is the outermost
/// element of something drawn over the page.
pub(super) fn is_container(node: &Node, starts_layer: bool) -> bool {
    let is_region = node.role.is_region() && !node.is(Flags::NATIVE);
    if is_region || matches!(node.role, Role::Alert | Role::Status | Role::Tooltip | Role::Tablist | Role::Radiogroup) {
        return true;
    }
    if node.is_control() {
        let fits_one_line = is_flat(node) && node.length() <= MAX_CARD && !records::holds_records(node);
        return is_host(node) && !fits_one_line;
    }
    let is_named_group = !node.name.is_empty() && !node.children.is_empty() && !node.role.is_cell();
    is_named_group || starts_layer || node.is(Flags::SCROLLS | Flags::PARTIAL)
}

/// Whether a container's content fits on the line that names it.
pub(super) fn is_brief_container(node: &Node) -> bool {
    let is_small = node.length() <= MAX_BRIEF_CONTAINER && node.sums.controls <= MAX_BRIEF_CONTAINER_CONTROLS;
    let is_page_body = matches!(node.role, Role::Main | Role::Iframe);
    is_small
        && is_flat(node)
        && !is_page_body
        && !node.holds(Holds::HEADING | Holds::FIELD)
        && !records::needs_several_lines(node)
}

/// Whether the node and all in it share one line.
pub(super) fn is_one_line(node: &Node, is_list_member: bool) -> bool {
    if node.is_control() || node.children.is_empty() {
        return true;
    }
    is_flat(node) && if is_list_member { is_card(node) } else { is_small_block(node) }
}

fn is_card(node: &Node) -> bool {
    let is_small = node.length() <= MAX_CARD && node.sums.controls <= MAX_CARD_CONTROLS;
    is_small && records::has_only_minor_lists(node) && !records::holds_records(node)
}

/// Whether a child is one of a few cards side by side, too few to be a list (`entries-en`).
pub(super) fn is_card_among_few(parent: &Node, at: usize) -> bool {
    let node = &parent.children[at];
    if !is_flat(node) || !records::has_twin(parent, at) || !is_card(node) || spans_zones(node) {
        return false;
    }
    let is_part_of_form = node.holds(Holds::FIELD) && node.sums.controls > MAX_SMALL_FORM_CONTROLS;
    let starts_section =
        |heading: &&Node| heading.extra().heading_level < CARD_HEADING_LEVEL || node.sums.controls == 0;
    !is_part_of_form && !node.select(&|inner| inner.role == Role::Heading).iter().any(starts_section)
}

/// Whether a child is a short term, and the next one its short value, as on the page of a record (`entries-en`).
pub(super) fn is_term_with_value(parent: &Node, at: usize) -> bool {
    let [term, value, ..] = &parent.children[at..] else { return false };
    let is_short = |node: &Node| is_flat(node) && !node.is(Flags::MESSAGE) && is_small_block(node);
    term.role == Role::Term && value.role == Role::Definition && is_short(term) && is_short(value)
}

fn spans_zones(node: &Node) -> bool {
    node.children.iter().any(|child| child.is(Flags::MESSAGE | Flags::CHROME))
}

fn is_small_block(node: &Node) -> bool {
    let max_controls = if node.holds(Holds::FIELD) { MAX_SMALL_FORM_CONTROLS } else { MAX_SMALL_BLOCK_CONTROLS };
    let is_small = node.length() <= MAX_SMALL_BLOCK && node.sums.controls <= max_controls;
    let has_several_terms = node.children.iter().filter(|child| child.role == Role::Term).nth(1).is_some();
    is_small
        && !has_several_terms
        && !spans_zones(node)
        && !node.holds(Holds::HEADING)
        && !records::needs_several_lines(node)
}

/// Whether the node continues the line of the text around it.
pub(super) fn flows_with_text(node: &Node) -> bool {
    node.is(Flags::INLINE)
        && !node.is(Flags::MESSAGE | Flags::FLOATING | Flags::PARTIAL)
        && !node.holds(Holds::STRUCTURE | Holds::LIST | Holds::HEADING | Holds::LAYER)
}

/// Whether the node's children are a series of like things, by its role or by their shape.
pub(crate) fn is_list(node: &Node) -> bool {
    match node.role {
        Role::List | Role::Listbox | Role::Menu | Role::Menubar | Role::Tree | Role::Feed | Role::Rowgroup => true,
        Role::Group if records::has_tree_items(node) => true,
        _ => has_like_children(node),
    }
}

fn has_like_children(node: &Node) -> bool {
    if node.children.len() < MIN_LIST_MEMBERS {
        return false;
    }
    // The first and the last child are the likeliest to differ.
    let sample = &node.children[node.children.len() / 2];
    if is_prose(sample) {
        return false;
    }
    let alike = node.children.iter().filter(|child| is_alike(child, sample)).count();
    alike * 100 >= node.children.len() * MIN_ALIKE_PERCENT
}

fn is_prose(node: &Node) -> bool {
    let is_long_text = node.children.len() == 1 && node.length() > MAX_PLAIN_MEMBER;
    matches!(node.role, Role::Paragraph | Role::Term | Role::Definition) || node.is(Flags::INLINE) || is_long_text
}

fn is_alike(one: &Node, other: &Node) -> bool {
    let none_one_or_many = |node: &Node| node.children.len().min(2);
    one.role == other.role
        && none_one_or_many(one) == none_one_or_many(other)
        && one.holds(Holds::CONTROL) == other.holds(Holds::CONTROL)
        && one.holds(Holds::FIELD) == other.holds(Holds::FIELD)
}
