//! Telling a page's article from what surrounds it.
//!
//! Each element has a weight, in the unit of [`Length`]: prose counts for it and links count against it. The
//! heaviest element therefore holds the article and no more.

use crate::Role;
use crate::length::Length;
use crate::tree::{Flags, Holds, Node};

/// A page whose article is longer than this is there to be read, and its view shows little else
/// (`release-notes-en`). A shorter article may be the description on a record.
pub(crate) const LONG_ARTICLE: Length = 1800;

/// With no more weight than this, about a paragraph or two, a page has no article.
const MIN_ARTICLE_WEIGHT: i64 = 400;
/// Shorter text is a label, a date or a cell, and not prose.
const MIN_PARAGRAPH: i64 = 50;
/// Taken from each paragraph, so that a few long ones outweigh many short teasers.
const PARAGRAPH_PENALTY: i64 = 20;
/// The most that a label counts against the element around it, so that captions do not end an article.
const MAX_LABEL_PENALTY: i64 = 5;
/// The share of its weight that counts for an element in a sidebar, a dialog or a frame. A long comment there must
/// not win over a short article.
const BESIDE_FACTOR: f64 = 0.3;
/// The advantage of an element that is marked as an article, so that it wins over a wrapper that adds a little.
const MARKED_FACTOR: f64 = 1.15;
/// Of the text in a sidebar, one part in so many counts against the element around it.
const BESIDE_PENALTY_DIVISOR: i64 = 8;
/// Of a table's or list's negative weight, one part in so many counts: they do not end the article that has them.
const LIST_PENALTY_DIVISOR: i64 = 4;

/// A box of related links has at least this many. Fewer may be an article's sources.
const MIN_LINK_BOX_CONTROLS: u32 = 3;
/// More than this percentage of its text is in links.
const LINK_BOX_PERCENT: u64 = 70;
/// A form to subscribe or search is shorter than this. A longer element with a field may be part of the article.
const MAX_SHORT_FORM: Length = 400;

/// The path down to the part of the page that holds its prose, if it has enough.
pub(crate) fn find(root: &Node) -> Option<Vec<&Node>> {
    let mut search =
        Search { page_length: root.length(), path: Vec::new(), best: None, best_weight: MIN_ARTICLE_WEIGHT };
    search.weigh(root, 1.0);
    search.best
}

/// Whether the node is chrome, or stands beside the content, in a page with this much text.
pub(crate) fn is_beside(node: &Node, page_length: Length, has_article: bool) -> bool {
    // A class name can mislead (`has-sidebar`), so it is not believed of most of a page's prose.
    if node.prose_length() > page_length / 2 {
        return false;
    }
    // Comments and their like are beside an article; where there is none they are the content.
    let is_beside_article = has_article && node.is(Flags::ASIDE);
    node.role.is_chrome() || node.is(Flags::CHROME | Flags::CONSENT) || is_beside_article
}

/// Whether the node is a box of links to elsewhere, which an article does not need.
pub(crate) fn is_link_box(node: &Node) -> bool {
    let is_plain_block = node.role == Role::Generic && !node.is(Flags::INLINE) && !node.holds(Holds::TABLE);
    let is_mostly_links = node.linked_length() as u64 * 100 > node.length() as u64 * LINK_BOX_PERCENT;
    is_plain_block && node.sums.controls >= MIN_LINK_BOX_CONTROLS && is_mostly_links
}

/// Whether the node is a short form, such as one to subscribe.
pub(crate) fn is_short_form(node: &Node) -> bool {
    node.holds(Holds::FIELD) && node.length() < MAX_SHORT_FORM && !node.is(Flags::INLINE)
}

struct Search<'a> {
    page_length: Length,
    /// From the root down to the node being weighed.
    path: Vec<&'a Node>,
    /// The path to the heaviest node so far.
    best: Option<Vec<&'a Node>>,
    best_weight: i64,
}

impl<'a> Search<'a> {
    /// Considers the node and all below it, and returns what it adds to its parent's weight. `factor` is the share
    /// of a weight that counts in this part of the page.
    fn weigh(&mut self, node: &'a Node, mut factor: f64) -> i64 {
        let length = node.length() as i64;
        // A clickable card may hold prose, which a link or a button does not.
        let is_widget = node.is_control() && !node.is(Flags::CLICKABLE);
        if is_widget || node.children.is_empty() {
            return if node.role == Role::Img { 0 } else { -length / 2 };
        }
        let is_beside = is_beside(node, self.page_length, true) || matches!(node.role, Role::Dialog | Role::Iframe);
        if is_beside {
            factor *= BESIDE_FACTOR;
        }

        self.path.push(node);
        let mut weight = own_weight(node);
        for child in node.children.iter().filter(|child| !child.is(Flags::INLINE)) {
            weight += self.weigh(child, factor);
        }
        let is_marked = node.is(Flags::BODY) || node.role == Role::Article;
        let advantage = if is_marked { MARKED_FACTOR } else { 1.0 };
        let adjusted = (weight as f64 * factor * advantage) as i64;
        if adjusted > self.best_weight {
            self.best_weight = adjusted;
            self.best = Some(self.path.clone());
        }
        self.path.pop();

        let is_list_or_table = node.role == Role::List || node.is_table() || node.holds(Holds::TABLE);
        if is_beside {
            -length / BESIDE_PENALTY_DIVISOR
        } else if weight < 0 && is_list_or_table {
            weight / LIST_PENALTY_DIVISOR
        } else {
            weight
        }
    }
}

/// The weight of the text that stands directly in a node. Links count half: for a paragraph, against anything else.
fn own_weight(node: &Node) -> i64 {
    let mut prose = 0;
    let mut linked = 0;
    for child in node.children.iter().filter(|child| child.is(Flags::INLINE)) {
        prose += child.prose_length() as i64;
        linked += child.linked_length() as i64;
    }
    let is_paragraph = prose >= MIN_PARAGRAPH && prose * 2 > linked;
    if node.role == Role::Heading {
        0
    } else if node.is(Flags::PRE) {
        prose
    } else if is_paragraph {
        prose + linked / 2 - PARAGRAPH_PENALTY
    } else {
        -linked / 2 - prose.min(MAX_LABEL_PENALTY)
    }
}
