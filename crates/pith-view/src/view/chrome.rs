//! Recognising the chrome that a site repeats from page to page, so that it is shown once.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::mem::replace;

use crate::Role;
use crate::line::{self, origin};
use crate::outline::{Item, Kind, Outline, Zone};
use crate::tree::{Node, Tree};
use crate::viewer::Viewer;

impl Viewer {
    /// Marks the lines of chrome that the document `from` had too, and remembers this page's.
    pub(super) fn repeated_chrome(&mut self, tree: &Tree, outline: &Outline, from: Option<u32>) -> Vec<bool> {
        let site = origin(&tree.url);
        let signatures: Vec<Option<u64>> = outline.items.iter().map(|item| signature(item, tree)).collect();
        let this_page = (site.to_owned(), signatures.iter().flatten().copied().collect());
        let (last_site, last_signatures) = replace(&mut self.chrome, this_page);
        let Some(from) = from else { return Vec::new() };
        if last_site != site {
            return Vec::new();
        }

        let mut repeated = vec![false; outline.items.len()];
        let mut controls = Vec::new();
        for (at, item) in outline.items.iter().enumerate() {
            let was_on_last_page = signatures[at].is_some_and(|signature| last_signatures.contains(&signature));
            if was_on_last_page && !needs_new_refs(item) {
                repeated[at] = true;
                controls.extend(item.controls());
            }
        }
        self.carry_over(tree.root.key.doc, from, controls.into_iter());
        repeated
    }

    /// Makes the next page show the chrome that was new on this one.
    pub(super) fn forget_new_chrome(&mut self, tree: &Tree, outline: &Outline, repeated: &[bool]) {
        let seen = outline.items.iter().zip(repeated).filter(|(_, is_repeated)| **is_repeated);
        self.chrome.1 = seen.filter_map(|(item, _)| signature(item, tree)).collect();
    }
}

/// Fields and buttons within the content get new refs on each page, so they are shown again.
fn needs_new_refs(item: &Item) -> bool {
    item.zone == Zone::Aside && item.controls().any(|node| node.role != Role::Link)
}

/// A hash that is the same for the same line on another page. Content has none.
fn signature(item: &Item, tree: &Tree) -> Option<u64> {
    if !matches!(item.zone, Zone::Chrome | Zone::Footer | Zone::Aside) {
        return None;
    }
    let mut hasher = DefaultHasher::new();
    let container_name = if item.kind == Kind::Head { &*item.node.name } else { "" };
    (line::plain(&item.pieces), container_name).hash(&mut hasher);
    for control in item.controls() {
        (address(control, tree), &control.extra().value).hash(&mut hasher);
    }
    Some(hasher.finish())
}

/// A link's address, without the parts that only repeat where the reader is.
fn address<'a>(node: &'a Node, tree: &Tree) -> &'a str {
    line::relative(&node.extra().href, &tree.url).split('?').next().unwrap_or("")
}
