//! Telling a page's main content from what surrounds it.

use crate::Role;
use crate::tree::{Flags, Holds, Node};

/// With less prose than this, a page is an application and not an article.
const LEAST_PROSE: i64 = 400;

/// The path down to the part of the page that holds its prose, if it has enough.
pub(crate) fn find(root: &Node) -> Option<Vec<&Node>> {
    let mut search = Search { total: root.sums.size, best: (LEAST_PROSE, Vec::new()), path: Vec::new() };
    search.weigh(root, 1.0);
    Some(search.best.1).filter(|path| !path.is_empty())
}

/// Whether the node is the site's, or stands beside the content, in a page with `total` bytes of text.
/// A class name can mislead (`has-sidebar`), so it is not believed of most of a page's prose.
/// Comments and their like are beside an `article`; where there is none they are the content.
pub(crate) fn is_beside(node: &Node, total: u32, article: bool) -> bool {
    let most_of_page = node.sums.size - node.sums.linked.min(node.sums.size) > total / 2;
    let hinted = node.is(Flags::CHROME | Flags::CONSENT) || article && node.is(Flags::ASIDE);
    !most_of_page && (node.role.is_chrome() || hinted)
}

/// Whether the node is a box of links to elsewhere, which an article does not need.
pub(crate) fn is_link_box(node: &Node) -> bool {
    let mostly_links = u64::from(node.sums.linked) * 10 > u64::from(node.sums.size) * 7;
    node.role == Role::Generic
        && !node.is(Flags::INLINE)
        && node.sums.controls >= 3
        && mostly_links
        && !node.holds(Holds::TABLE)
}

/// Whether the node is a short form, such as one to subscribe.
pub(crate) fn is_form(node: &Node) -> bool {
    node.holds(Holds::FIELD) && node.sums.size < 400 && !node.is(Flags::INLINE)
}

struct Search<'a> {
    total: u32,
    best: (i64, Vec<&'a Node>),
    path: Vec<&'a Node>,
}

impl<'a> Search<'a> {
    /// Prose counts for a node and links count against it, so the best node is the one with the article and no more.
    fn weigh(&mut self, node: &'a Node, mut trust: f64) -> i64 {
        let size = i64::from(node.sums.size);
        if node.is_control() && !node.is(Flags::CLICKABLE) || node.children.is_empty() {
            return if node.role == Role::Img { 0 } else { -size / 2 };
        }
        let beside = is_beside(node, self.total, true) || matches!(node.role, Role::Dialog | Role::Iframe);
        if beside {
            trust *= 0.3;
        }
        self.path.push(node);
        let (mut text, mut linked, mut weight) = (0, 0, 0);
        for child in &node.children {
            if child.is(Flags::INLINE) {
                text += i64::from(child.sums.size.saturating_sub(child.sums.linked));
                linked += i64::from(child.sums.linked);
            } else {
                weight += self.weigh(child, trust);
            }
        }
        weight += match node.role {
            Role::Heading => 0,
            _ if node.is(Flags::PRE) => text,
            _ if text >= 50 && text * 2 > linked => text + linked / 2 - 20,
            _ => -linked / 2 - text.min(5),
        };
        let marked = node.is(Flags::BODY) || node.role == Role::Article;
        let score = (weight as f64 * trust * if marked { 1.15 } else { 1.0 }) as i64;
        if score > self.best.0 {
            self.best = (score, self.path.clone());
        }
        self.path.pop();
        match () {
            () if beside => -size / 8,
            // A table or a list of links does not end the article that it stands in.
            () if weight < 0 && (node.is_table() || node.role == Role::List || node.holds(Holds::TABLE)) => weight / 4,
            () => weight,
        }
    }
}
