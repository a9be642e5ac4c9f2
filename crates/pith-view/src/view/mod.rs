//! Views: a page or a part of it, within a budget.

mod chrome;
mod element;
mod folds;

use std::cmp::Reverse;
use std::ops::Range;

use self::folds::span;
use crate::Safe;
use crate::budget::{Budget, largest};
use crate::draw::Printer;
use crate::handles::{Mark, replace_marks};
use crate::line;
use crate::outline::{Kind, Outline, Zone};
use crate::rank::{self, Score};
use crate::text::inline;
use crate::tree::{Key, Node, Tree};
use crate::viewer::Viewer;

/// In characters: the most of a title that is shown. An address gets twice as many, for its query.
const MAX_TITLE: usize = 120;
/// In characters: enough of a `data:` address to show its type. What follows is the page itself.
const MAX_DATA_ADDRESS: usize = 40;
/// The title and address take at most one part in so many of a small budget.
const PAGE_LINE_DIVISOR: usize = 3;

const NOTHING_TO_SEE: &str = "(nothing to see)";

/// How to look at a page.
#[derive(Clone, Copy, Debug, Default)]
pub struct Look {
    /// Only this element, in reading order.
    pub target: Option<Key>,
    /// Fold what is nested deeper than this.
    pub depth: Option<usize>,
    /// Use the whole budget, where ranking would stop at what matters.
    pub fill: bool,
    /// Only alerts, and one fold for the page.
    pub glance: bool,
    /// The reader comes from the document with this number, whose chrome need not be shown again.
    pub from: Option<u32>,
}

impl Look {
    /// Whether the item is shown if the budget has room for it.
    fn wants(&self, outline: &Outline, at: usize, score: Score) -> bool {
        let item = &outline.items[at];
        if item.kind == Kind::Group || (self.glance && item.zone != Zone::Message) {
            return false;
        }
        match self.depth {
            Some(depth) => outline.ancestors(at).count() < depth.max(1),
            None => self.fill || score != rank::FOLDED,
        }
    }
}

/// The line that says which page this is.
pub fn page_line(tree: &Tree, budget: Budget) -> Safe {
    let line = |title_chars: usize| {
        let is_data = tree.url.starts_with("data:");
        let address = inline(&tree.url, if is_data { title_chars.min(MAX_DATA_ADDRESS) } else { title_chars * 2 });
        let scrolled = if tree.scrolled > 0 { format!(" scrolled {}%", tree.scrolled) } else { String::new() };
        format!("page: {} <{address}>{scrolled}", inline(&tree.title, title_chars)).replace("  <", " <")
    };
    let share = Budget { tokens: budget.tokens / PAGE_LINE_DIVISOR, bytes: budget.bytes / PAGE_LINE_DIVISOR };
    Safe::vouched(line(largest(MAX_TITLE, |title_chars| share.fits(&line(title_chars)))))
}

impl Viewer {
    /// A view of the page.
    pub fn view(&mut self, tree: &Tree, look: Look, budget: Budget) -> Safe {
        self.note_capture(tree);
        let budget = budget.usable();
        let target = look.target.and_then(|key| tree.root.get(key));
        match target {
            Some(node) if look.depth.is_none() => self.view_element(tree, node, budget),
            _ => self.view_ranked(tree, target, look, budget),
        }
    }

    fn view_element(&mut self, tree: &Tree, node: &Node, budget: Budget) -> Safe {
        if node.is_control() && !line::is_host(node) {
            return self.view_control(tree, node, budget);
        }
        let outline = Outline::of(node);
        self.view_in_order(tree, &outline, Some(node.key), 0..outline.items.len(), budget)
    }

    /// The lines of the page, or of `target`, that rank highest and fit.
    fn view_ranked(&mut self, tree: &Tree, target: Option<&Node>, look: Look, budget: Budget) -> Safe {
        let outline = match target {
            Some(node) => Outline::of(node),
            None => Outline::of_page(&tree.root),
        };
        let is_whole_page = target.is_none() && !look.glance;
        let repeated = if is_whole_page { self.repeated_chrome(tree, &outline, look.from) } else { Vec::new() };
        let scores = rank::scores(&outline, self.line_writer(tree), &repeated);
        let mut wanted: Vec<usize> = (0..scores.len()).filter(|&at| look.wants(&outline, at, scores[at])).collect();
        wanted.sort_by_key(|&at| Reverse(scores[at]));

        let printer = Printer::new(&outline, self.line_writer(tree), &repeated);
        let anchors = outline.anchors();
        let spans = |start, end| span(tree, target.map(|node| node.key), &anchors, start..end);
        let first_line = page_line(tree, budget);
        let print = |count: usize| {
            let chosen = &wanted[..count];
            let body = if look.glance { printer.without_context(chosen) } else { printer.with_context(chosen) };
            format!("{first_line}\n{}", if body.is_empty() { NOTHING_TO_SEE } else { &body })
        };
        let most = printer.most_that_could_fit(wanted.iter().copied(), budget.reach());
        let count = largest(most, |count| budget.fits(&self.trial(&print(count), &spans)));

        // Chrome that had no room, or that a dialog hid, has not been seen and is not "as before" on the next page.
        let shows_chrome = wanted[..count].iter().any(|&at| outline.items[at].zone == Zone::Chrome);
        let has_seen_chrome = shows_chrome || repeated.contains(&true);
        let lacked_room = !has_seen_chrome && count < wanted.len();
        if is_whole_page && (lacked_room || tree.modal().is_some()) {
            self.forget_new_chrome(tree, &outline, &repeated);
        }

        let mut text = print(count);
        if !budget.fits(&self.trial(&text, &spans)) {
            // Even the folds alone are too much, so a single one stands for everything.
            text = printer.in_order(0..outline.items.len(), 0);
        }
        self.deliver(Some(&tree.root), &text, &spans)
    }

    /// The first lines of a range that fit. `scope` is the element that the outline is of, unless that is the page.
    fn view_in_order(
        &mut self,
        tree: &Tree,
        outline: &Outline,
        scope: Option<Key>,
        range: Range<usize>,
        budget: Budget,
    ) -> Safe {
        let Some(leading_groups) = range.clone().position(|at| outline.items[at].kind != Kind::Group) else {
            return NOTHING_TO_SEE.into();
        };
        let printer = Printer::new(outline, self.line_writer(tree), &[]);
        let anchors = outline.anchors();
        let spans = |start, end| span(tree, scope, &anchors, start..end);
        let most = printer.most_that_could_fit(range.clone(), budget.reach());
        let count = largest(most, |count| budget.fits(&self.trial(&printer.in_order(range.clone(), count), &spans)));
        if count > leading_groups {
            return self.deliver(Some(&tree.root), &printer.in_order(range, count), &spans);
        }
        // Even one line is too much: it goes on as text, and ends with the fold for the lines after it.
        let text = replace_marks(&printer.in_order(range, leading_groups + 1), |mark| match mark {
            Mark::Range(..) => self.deliver(None, &mark.to_string(), &spans).into_string(),
            other => other.to_string(),
        });
        self.fit(Some(tree), &Safe::vouched(text), budget)
    }
}
