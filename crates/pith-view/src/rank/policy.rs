//! What each class of line is worth, and how much of it a view shows.
//!
//! The budget is only a ceiling. Allowances keep a view well under it: lines draw on them in reading order, and
//! once one is spent, further lines that need it are folded.

use strum::{EnumCount, IntoEnumIterator};

use super::classify::Class;
use super::facts::{LineFacts, PageFacts, PageKind};
use super::{FOLDED, Score};
use crate::outline::{Cost, Zone};

/// A page that costs no more than this is shown whole, since a second call would cost more than its folds save.
const SMALL_PAGE: Cost = 2400;
/// A page that costs no more than this shows even its footer.
const TINY_PAGE: Cost = 600;
/// What a heading costs beyond its text: the fold that stands for its section (`release-notes-en`).
const SECTION_FOLD: Cost = 30;
/// The score of a line that is shown only when all others are.
const LAST: Score = 1;

/// The score of a class, and the allowance that it draws on. Only the order of the scores matters.
fn rule(class: Class) -> (Score, Allowance) {
    match class {
        // What went wrong decides the next step: `record-form-en`.
        Class::Message => (950, Allowance::Unlimited),
        // What is open must be dealt with first: `modal-opens-en`, `menu-open-en`.
        Class::Layer => (900, Allowance::Layers),
        Class::Focus => (800, Allowance::Unlimited),
        Class::Title => (760, Allowance::Unlimited),
        // It tells whether the article is the right one: `manual-en`.
        Class::Lead => (750, Allowance::Lead),
        // Filters and actions come before the rows that they act on: `admin-list-en`.
        Class::Form => (620, Allowance::Forms),
        Class::Button => (605, Allowance::Buttons),
        Class::InViewport | Class::ScrolledTo => (600, Allowance::Viewport),
        // A search box is the shortest way to most records, so it comes before the links around it.
        Class::SideForm => (590, Allowance::Forms),
        // Headings say what the folds hold, and higher levels say more: `release-notes-en`.
        Class::Heading(level) => (500 - level, Allowance::Headings),
        Class::Paragraph => (450, Allowance::Paragraphs),
        Class::Aside => (430, Allowance::Asides),
        Class::Chrome => (420, Allowance::Chrome),
        Class::Other => (400, Allowance::Other),
        // Some forms keep their Save button in the footer.
        Class::FooterButton => (LAST, Allowance::Unlimited),
    }
}

/// An amount that some classes of lines share.
#[derive(Clone, Copy, Debug, strum::EnumCount, strum::EnumIter)]
enum Allowance {
    Unlimited,
    Layers,
    Lead,
    Forms,
    Buttons,
    Viewport,
    Headings,
    Paragraphs,
    Asides,
    Chrome,
    Other,
}

impl Allowance {
    /// A long article gets little, since its reader will read or search it and not work from the view.
    fn amount(self, page: PageKind) -> Cost {
        let (application, long_article) = match self {
            Self::Unlimited => (Cost::MAX, Cost::MAX),
            // A dialog may hold a whole form. Over an article, a layer is mostly a promotion.
            Self::Layers => (5000, 700),
            // A paragraph or two.
            Self::Lead => (700, 700),
            // All fields of a long record. An article needs its search box and little more.
            Self::Forms => (5000, 450),
            // A few toolbars. Further buttons are ranked by where they stand.
            Self::Buttons => (1000, 200),
            // A full screen of a dense application, or what stands around the top of an article.
            Self::Viewport => (3500, 900),
            // A table of contents of some two dozen headings.
            Self::Headings => (1300, 1300),
            // A record's description and its first comments.
            Self::Paragraphs => (1200, 0),
            // The panel of properties beside a record. Beside an article stand links to other articles.
            Self::Asides => (900, 0),
            // A header and a side menu, or the header alone.
            Self::Chrome => (1100, 520),
            // What lies below the viewport, such as the pagination under a list.
            Self::Other => (2000, 0),
        };
        match page {
            PageKind::Application => application,
            PageKind::LongArticle => long_article,
        }
    }
}

/// What is left of each allowance.
pub(super) struct Allowances([Cost; Allowance::COUNT]);

impl Allowances {
    pub fn new(page: PageKind) -> Self {
        let mut left = [0; Allowance::COUNT];
        for allowance in Allowance::iter() {
            left[allowance as usize] = allowance.amount(page);
        }
        Self(left)
    }

    /// Charges the line to the first of its classes whose allowance is not spent, and gives that class's score.
    pub fn admit(&mut self, line: &LineFacts, classes: &[Class]) -> Option<Score> {
        if classes.contains(&Class::ScrolledTo) {
            // The reader scrolled here to see it, so such a line gets three quarters of its cost back.
            self.0[Allowance::Viewport as usize] += line.cost * 3 / 4;
        }
        for &class in classes {
            let (score, allowance) = rule(class);
            let left = &mut self.0[allowance as usize];
            if *left > 0 {
                *left = left.saturating_sub(charge(class, line));
                return Some(score);
            }
        }
        None
    }
}

/// What a line takes from the allowance of this class.
fn charge(class: Class, line: &LineFacts) -> Cost {
    match class {
        // Links count for less, so that a lead full of them is not cut short.
        Class::Lead => line.prose.max(line.cost / 2),
        Class::Heading(_) => line.cost + SECTION_FOLD,
        _ => line.cost,
    }
}

/// The score of a line that has no class, or whose allowances are spent.
pub(super) fn leftover_score(line: &LineFacts, page: &PageFacts) -> Score {
    let largest_page = if line.zone == Zone::Footer { TINY_PAGE } else { SMALL_PAGE };
    if page.cost <= largest_page { LAST } else { FOLDED }
}
