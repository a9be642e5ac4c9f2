//! Budgeted views of another server's trees, and the folds in them.

use super::entries::ForeignTree;
use super::{aria, nodes};
use crate::text::inline;
use crate::tree::Tree;
use crate::{Budget, Look, Safe, Viewer, page_line};

/// In characters: the most of an unknown target that an error repeats. A true ref is far shorter.
const MAX_ECHOED_TARGET: usize = 40;

/// A ref or a fold that the page does not have.
#[derive(Debug, thiserror::Error)]
#[error("{0} is not a ref or a fold of this page")]
pub struct Unknown(Safe);

/// Whether a target has the form of our folds, which no ref of another server has.
pub fn is_fold(target: &str) -> bool {
    target.strip_prefix('p').is_some_and(aria::is_number)
}

/// The last tree that one reader was shown, and the folds that it was given.
pub struct Views {
    viewer: Viewer,
    tree: Option<Tree>,
    page: u32,
}

impl Default for Views {
    fn default() -> Self {
        Self { viewer: Viewer::foreign(), tree: None, page: 1 }
    }
}

impl Views {
    /// A view of a Playwright snapshot, or of the ref or fold `target` in it.
    pub fn show(&mut self, snapshot: &str, target: Option<&str>, budget: Budget) -> Result<String, Unknown> {
        match aria::parse(snapshot) {
            Some(foreign) => self.show_tree(&foreign, target, budget),
            None => Ok(self.viewer.fit(None, &Safe::block(snapshot), budget).into_string()),
        }
    }

    pub(super) fn show_tree(
        &mut self,
        foreign: &ForeignTree,
        target: Option<&str>,
        budget: Budget,
    ) -> Result<String, Unknown> {
        let tree = self.tree.insert(nodes::tree(foreign, self.page));
        let target = match target {
            Some(fold) if is_fold(fold) => return self.open(fold, budget),
            Some(id) => {
                Some(tree.root.select(&|node| node.extra().foreign == id).first().ok_or_else(|| unknown(id))?.key)
            }
            None => None,
        };
        let view = self.viewer.view(tree, Look { target, ..Look::default() }, budget);
        self.viewer.forget_old(&[self.page], None);
        // No tree has the address, and a reply of Playwright's has the title in a section of its own.
        let head = page_line(tree, budget);
        Ok(match view.strip_prefix(&*head) {
            Some(body) if tree.title.is_empty() => body.trim_start_matches('\n').into(),
            Some(body) => format!("{}{body}", head.trim_end_matches(" <>")),
            None => view.into_string(),
        })
    }

    /// What a fold holds in the last tree.
    pub fn open(&mut self, fold: &str, budget: Budget) -> Result<String, Unknown> {
        self.viewer.open(self.tree.as_ref(), fold, budget).map(Safe::into_string).map_err(|_| unknown(fold))
    }

    /// Notes that the next tree is another page, in which the folds given so far mean nothing.
    pub fn forget(&mut self) {
        self.tree = None;
        self.page = self.page.wrapping_add(1);
    }
}

fn unknown(target: &str) -> Unknown {
    Unknown(inline(target, MAX_ECHOED_TARGET))
}
