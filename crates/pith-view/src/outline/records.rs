//! Telling the records of a page by their shape, so that each gets a line and no line has two.

use crate::Role;
use crate::line::is_host;
use crate::tree::{Flags, Holds, Node};

/// Two records may have so many nodes between them that show nothing, such as a rule and the space around it.
const MAX_SPACERS: usize = 3;

/// The children that show something.
pub(crate) fn parts(node: &Node) -> impl Iterator<Item = &Node> {
    node.children.iter().map(|child| &**child).filter(|child| shows_something(child))
}

fn shows_something(node: &Node) -> bool {
    if node.role == Role::Text { !node.name.trim().is_empty() } else { node.size() > 0 || node.sums.controls > 0 }
}

/// Whether the node is a block of several parts, and not plain prose or a single control.
pub(crate) fn is_compound(node: &Node) -> bool {
    let is_text_block = matches!(node.role, Role::Heading | Role::Term | Role::Definition | Role::Blockquote)
        || node.role == Role::Paragraph && !node.holds(Holds::CONTROL);
    let is_single_control = node.is_control() && node.role != Role::Generic && !is_host(node);
    !node.is(Flags::INLINE | Flags::LABEL) && !is_text_block && !is_single_control && parts(node).nth(1).is_some()
}

/// Whether the child at this index is a compound block with a neighbour of the same make.
pub(crate) fn has_twin(parent: &Node, at: usize) -> bool {
    let child = &parent.children[at];
    if !is_compound(child) {
        return false;
    }
    let before = parent.children[..at].iter().rev().take(MAX_SPACERS + 1).find(|other| shows_something(other));
    let after = parent.children[at + 1..].iter().take(MAX_SPACERS + 1).find(|other| shows_something(other));
    before.into_iter().chain(after).any(|other| has_same_make(child, other))
}

fn has_same_make(one: &Node, other: &Node) -> bool {
    let make = |part: &Node| (part.role, part.sums.controls > 0);
    one.role == other.role && !other.is(Flags::INLINE) && parts(one).map(make).eq(parts(other).map(make))
}

/// Whether the node's children are items of a tree.
pub(crate) fn has_tree_items(node: &Node) -> bool {
    node.children.iter().any(|child| child.role == Role::Treeitem)
}

/// Whether the node is a button and what that has opened below it, as an open `<details>` is (`folders-en`).
pub(crate) fn is_open_disclosure(node: &Node) -> bool {
    let mut parts = parts(node);
    let Some((opener, content)) = parts.next().zip(parts.next()) else { return false };
    let opens = opener.role == Role::Button && opener.is(Flags::EXPANDED) && !opener.is(Flags::INLINE | Flags::ICON);
    // A further button or a title stands beside it in a bar.
    let is_beside = content.role == Role::Heading || content.is_control() && !content.is(Flags::INLINE);
    matches!(node.role, Role::Generic | Role::Group) && opens && !is_beside && !content.is(Flags::FLOATING)
}

fn is_branch(node: &Node) -> bool {
    has_tree_items(node) || is_open_disclosure(node)
}

/// Whether a card holds records of its own, or a branch of a tree. Its figures, each with a label, are not records.
pub(crate) fn holds_records(node: &Node) -> bool {
    if !node.holds(Holds::CONTROL) {
        return false;
    }
    let is_record = |at: usize| has_twin(node, at) && has_words_and_command(&node.children[at]);
    is_branch(node) || (0..node.children.len()).any(is_record) || parts(node).any(holds_records)
}

/// Whether one line would hide what belongs together in a node that is not known to be a single record.
pub(crate) fn needs_several_lines(node: &Node) -> bool {
    let has_twins = (0..node.children.len()).any(|at| has_twin(node, at));
    let is_nested_list = node.role == Role::List && node.holds(Holds::LIST);
    has_twins || is_nested_list || is_branch(node) || has_two_owners(node) || parts(node).any(needs_several_lines)
}

/// Whether one block has words and a command for them, and another has words that the command is not for.
fn has_two_owners(node: &Node) -> bool {
    let worded_blocks = || parts(node).filter(|part| !part.is(Flags::INLINE) && has_words(part));
    worded_blocks().nth(1).is_some() && worded_blocks().any(|block| is_compound(block) && has_words_and_command(block))
}

fn has_words_and_command(node: &Node) -> bool {
    node.holds(Holds::CONTROL) && !node.holds(Holds::FIELD) && has_words(node)
}

/// Whether it has letters that are not the name of a control. A count beside an icon has none.
fn has_words(node: &Node) -> bool {
    if node.role == Role::Text {
        return node.name.contains(char::is_alphabetic);
    }
    !node.role.is_control() && !node.is(Flags::LABEL) && node.children.iter().any(|child| has_words(child))
}

/// Whether the lists in a card are only a detail of it, such as its tags, and not the branch below a title.
pub(crate) fn has_only_minor_lists(node: &Node) -> bool {
    if !node.holds(Holds::LIST) {
        return true;
    }
    let lists = node.select(&|inner| inner.role == Role::List);
    let listed: usize = lists.iter().map(|list| list.length()).sum();
    let is_title_and_branch = parts(node).nth(2).is_none() && parts(node).any(|part| part.role == Role::List);
    !is_title_and_branch && listed * 2 < node.length() && !lists.iter().any(|list| list.holds(Holds::LIST))
}
