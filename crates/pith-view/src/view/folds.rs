//! Opening a fold, on a page that may have changed since the fold was given.

use std::ops::Range;

use crate::Safe;
use crate::budget::Budget;
use crate::handles::{Meaning, Span};
use crate::outline::{Anchor, Outline};
use crate::text::inline;
use crate::tree::{Key, Node, Tree};
use crate::viewer::{Stale, Viewer};

/// In characters: the most of a handle that an error repeats. A true one is far shorter.
const MAX_ECHOED_HANDLE: usize = 20;

/// What a fold stands for.
enum Content<'a> {
    /// A long result that was kept, from a byte on.
    Text { id: u32, from: usize },
    /// A control whose name, value or options were cut.
    Control { tree: &'a Tree, node: &'a Node },
    /// Lines of the page, or of the element `scope`.
    Lines { tree: &'a Tree, outline: Outline<'a>, scope: Option<Key>, range: Range<usize> },
}

impl Viewer {
    /// What a fold holds now. Only the remainder of a long result opens without a tree.
    pub fn open(&mut self, tree: Option<&Tree>, handle: &str, budget: Budget) -> Result<Safe, Stale> {
        if let Some(tree) = tree {
            self.note_capture(tree);
        }
        let budget = budget.usable();
        Ok(match self.content_of(tree, handle)? {
            Content::Text { id, from } => self.go_on(id, from, budget).unwrap_or_default(),
            Content::Control { tree, node } => self.view_control(tree, node, budget),
            Content::Lines { tree, outline, scope, range } => self.view_in_order(tree, &outline, scope, range, budget),
        })
    }

    /// Whether a fold can still be opened.
    pub fn check_fold(&self, tree: Option<&Tree>, handle: &str) -> Result<(), Stale> {
        self.content_of(tree, handle).map(drop)
    }

    fn content_of<'a>(&self, tree: Option<&'a Tree>, handle: &str) -> Result<Content<'a>, Stale> {
        let gone = || Stale::Gone { was: inline(handle.trim_matches(['[', ']', '+']), MAX_ECHOED_HANDLE) };
        let (_, meaning) = self.meaning(handle)?;
        match (meaning, tree) {
            (Meaning::Text(id, from), _) if self.has_kept(id) => Ok(Content::Text { id, from }),
            (Meaning::Detail(key) | Meaning::Element(key), Some(tree)) => {
                Ok(Content::Control { tree, node: tree.root.get(key).ok_or_else(gone)? })
            }
            (Meaning::Span(span), Some(tree)) if span.doc == tree.root.key.doc => {
                let outline = match span.scope {
                    Some(key) => Outline::of(tree.root.get(key).ok_or_else(gone)?),
                    None => Outline::of_page(&tree.root),
                };
                let range = locate(&span, &outline.anchors()).ok_or_else(gone)?;
                Ok(Content::Lines { tree, outline, scope: span.scope, range })
            }
            _ => Err(gone()),
        }
    }
}

/// Names a range of an outline so that [`locate`] can find it in a later one.
pub(super) fn span(tree: &Tree, scope: Option<Key>, anchors: &[Anchor], range: Range<usize>) -> Option<Span> {
    Some(Span {
        scope,
        doc: tree.root.key.doc,
        first: *anchors.get(range.start)?,
        last: *anchors.get(range.end.checked_sub(1)?)?,
        before: range.start.checked_sub(1).map(|at| anchors[at]),
        after: anchors.get(range.end).copied(),
    })
}

/// Where a span is now. Its neighbours are tried first, so that lines added at its ends are part of it.
fn locate(span: &Span, anchors: &[Anchor]) -> Option<Range<usize>> {
    let index_of = |anchor: Anchor| anchors.iter().position(|&other| other == anchor);
    let index_after = |anchor: Anchor| index_of(anchor).map(|at| at + 1);
    let start_by_neighbour = span.before.map_or(Some(0), index_after);
    let end_by_neighbour = span.after.map_or(Some(anchors.len()), index_of);
    for end in [end_by_neighbour, index_after(span.last)] {
        for start in [start_by_neighbour, index_of(span.first)] {
            if let (Some(start), Some(end)) = (start, end)
                && start < end
            {
                return Some(start..end);
            }
        }
    }
    None
}
