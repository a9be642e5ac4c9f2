//! The sections of a manual. One of them may outweigh the whole, when the others are tables, links or a line each.

use std::collections::HashSet;

use crate::outline::records::parts;
use crate::tree::{Flags, Key, Node};
use crate::{Role, article};

/// A section's heading is among its first so many parts. Before it may stand a number or an anchor.
const PARTS_UP_TO_HEADING: usize = 2;
/// What is marked as an article's body is a section only beside this many others. One may be its comments.
const MIN_SIBLINGS_OF_MARKED: usize = 2;
/// This many sections side by side are a manual's.
const MIN_MANUAL_SECTIONS: usize = 3;

/// The last node of the path or, if that is in one of several sections, the node that holds them all (`reference-en`).
pub(super) fn with_other_sections<'a>(path: &[&'a Node]) -> Option<&'a Node> {
    let mut content = *path.last()?;
    let mut is_marked = false;
    for pair in path.windows(2).rev() {
        let (parent, node) = (pair[0], pair[1]);
        if node.role == Role::Main {
            break;
        }
        is_marked |= node.is(Flags::BODY) || node.role == Role::Article;
        if other_sections(parent, node, path[0]) >= if is_marked { MIN_SIBLINGS_OF_MARKED } else { 1 } {
            content = parent;
        } else if node.role == Role::Article {
            break;
        }
    }
    Some(content)
}

/// How many sections of the same level stand beside the one that this child is, or that it follows the heading of.
fn other_sections(parent: &Node, child: &Node, root: &Node) -> usize {
    let siblings = || parts(parent).filter(|other| other.key != child.key);
    if let Some(level) = opening_level(child) {
        let is_section = |other: &&Node| other.role == child.role && opening_level(other) == Some(level);
        return siblings().filter(is_section).filter(|other| !article::is_beside(other, root.length(), true)).count();
    }
    let before = parts(parent).take_while(|other| other.key != child.key);
    let Some(level) = before.filter_map(heading_level).last() else { return 0 };
    siblings().filter(|other| heading_level(other) == Some(level)).count() - 1
}

fn heading_level(node: &Node) -> Option<u32> {
    (node.role == Role::Heading).then(|| node.extra().heading_level)
}

/// The level of the heading that a node starts with.
fn opening_level(node: &Node) -> Option<u32> {
    let own = parts(node).take(PARTS_UP_TO_HEADING).find_map(heading_level);
    own.or_else(|| opening_level(parts(node).next()?))
}

/// The sections of a manual, which are all read: one may be called `navigation` or `comments`, or hold only links.
pub(super) fn of_manual(content: &Node) -> HashSet<Key> {
    let is_plain = |part: &&Node| matches!(part.role, Role::Generic | Role::Region) && !part.is(Flags::CONSENT);
    let is_content = |part: &&Node| !part.is(Flags::CHROME | Flags::ASIDE) && !article::is_link_box(part);
    let Some(level) = parts(content).filter(is_content).filter_map(opening_level).last() else { return HashSet::new() };
    let sections: Vec<&Node> =
        parts(content).filter(is_plain).filter(|part| opening_level(part) == Some(level)).collect();
    let is_manual = sections.len() >= MIN_MANUAL_SECTIONS
        && sections.iter().copied().filter(is_content).count() * 2 >= sections.len();
    let with_their_parts = sections.into_iter().filter(|_| is_manual).flat_map(|section| {
        parts(section)
            .filter(|part| article::is_link_box(part) && !part.is(Flags::CHROME | Flags::ASIDE))
            .chain([section])
    });
    with_their_parts.map(|node| node.key).collect()
}
