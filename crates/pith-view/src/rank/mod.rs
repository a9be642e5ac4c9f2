//! Ranking: which lines of a page a view shows, and which it gives up first when the budget is small.
//!
//! 1. [`folded`] marks the lines that are folded whatever room there is.
//! 2. [`facts`] says what is true of the page and of each other line.
//! 3. [`classify`] turns the facts into the classes that a line belongs to.
//! 4. [`policy`] is the table that gives each class a score and an allowance.
//!
//! The names in backticks beside a rule are pages in `tests/golden/pages` that show it at work. The values were
//! chosen by hand; a comment says what each is for, not that it is the best.

mod classify;
mod facts;
mod folded;
mod policy;

use self::classify::classify;
use self::facts::{LineFacts, PageFacts};
pub(crate) use self::folded::later_members;
use self::policy::Allowances;
use crate::outline::{Kind, Outline};
use crate::tree::Tree;

/// A line with a higher score is shown before one with a lower score.
pub(crate) type Score = u32;

/// The score of a line that is folded even if there is room for it.
pub(crate) const FOLDED: Score = 0;

/// Scores each item of the outline. `repeated` marks those that the reader saw on the page before.
pub(crate) fn scores(outline: &Outline, tree: &Tree, repeated: &[bool]) -> Vec<Score> {
    let modal = facts::modal_items(outline, tree);
    let folded = folded::always_folded(outline, tree, modal.as_ref(), repeated);
    let page = PageFacts::new(outline, tree, modal.is_some(), &folded);
    let mut allowances = Allowances::new(page.kind);

    let mut scores = vec![FOLDED; outline.items.len()];
    for (at, item) in outline.items.iter().enumerate() {
        if folded[at] || item.kind == Kind::Group {
            continue;
        }
        let line = LineFacts::new(outline, tree, &page, at);
        let score = allowances.admit(&line, &classify(&line, &page));
        scores[at] = score.unwrap_or_else(|| policy::leftover_score(&line, &page));
    }
    scores
}
