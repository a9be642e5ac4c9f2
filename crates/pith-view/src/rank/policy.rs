//! What each class of line is worth, and how much of it a view shows.
//!
//! The budget is only a ceiling. Lines draw on the allowance of their class in reading order, and once that is spent,
//! further lines that need it are folded.

use std::collections::HashMap;
use std::mem::{Discriminant, discriminant};

use super::Score;
use super::classify::Class;
use super::facts::{LineFacts, PageKind};
use super::price::Tokens;
use super::repetition::LaterMember;
use crate::outline::Cost;

/// A screen that costs no more than this is shown whole, since a second call would cost more than its folds save
/// (`mail-en`).
pub(super) const WHOLE_SCREEN: Tokens = 1250;
/// Other languages take up to half as many tokens again for the same screen. So one that is no longer than such an
/// English screen is shown whole up to the second figure (`admin-list-en`, `admin-list-ja`, `admin-list-ru`).
pub(super) const WHOLE_SCREEN_LENGTH: Cost = 4000;
pub(super) const WHOLE_TRANSLATED_SCREEN: Tokens = 1750;
/// On a larger screen, further rows are shown while the view costs less than this (`long-table-en`).
const FILLED_WITH_ROWS: Tokens = 830;
/// More than the usual budget has room for.
const ALL: Tokens = 2500;
/// What a heading costs beyond its text: the fold that stands for its section (`release-notes-en`).
const SECTION_FOLD: Tokens = 8;
/// The score of a line that is shown only when all others are.
pub(super) const LAST: Score = 1;
/// The score of the first later member of a list, and of a menu. Each further one has one less, down to the next.
const LATER_ROW: Score = 300;
const LATER_MENU_ITEM: Score = 100;

/// The score of a class, of which only the order matters, and its allowance in an application and beside a long
/// article. An article gets little, since its reader will read or search it and not work from the view.
fn rule(class: Class) -> (Score, Tokens, Tokens) {
    match class {
        // What went wrong decides the next step: `record-form-en`.
        Class::Message => (950, ALL, ALL),
        // A dialog that is too long for the budget can still be sent or closed.
        Class::LayerSubmit => (910, 150, 0),
        // What is open must be dealt with first: `modal-opens-en`, `menu-open-en`. Over an article it is mostly a
        // promotion.
        Class::Layer => (900, ALL, 200),
        Class::Focus => (800, ALL, ALL),
        Class::Title => (760, ALL, ALL),
        // A paragraph or two tell whether the article is the right one: `manual-en`.
        Class::Lead => (750, 180, 180),
        // What the reader scrolled here to see, in the window or in a panel: `panels-en`.
        Class::ScrolledTo => (640, ALL, 900),
        // A form is no use without its Save button, however many fields stand before that: `long-form-en`.
        Class::Submit => (630, 150, 0),
        // Filters and actions come before the rows that they act on: `admin-list-en`. An article needs little more
        // than its search box.
        Class::Form => (620, ALL, 80),
        // A few toolbars. Further buttons are ranked by where they stand.
        Class::Button => (605, 400, 50),
        // All that an application shows at once, or what stands around the top of an article.
        Class::OnScreen => (600, ALL, 230),
        // A search box is the shortest way to most records, so it comes before the links around it.
        Class::SideForm => (590, 500, 60),
        // The files or the properties beside an editor are worked as much as the editor is: `panels-en`.
        Class::Panel => (560, 600, 0),
        // The buttons of the sections further down, which say what can be done there.
        Class::FarButton => (550, 300, 30),
        // Some two dozen headings say what the folds hold, and higher levels say more: `release-notes-en`.
        Class::Heading(level) => (500 - level, 350, 350),
        // A record's description and its first comments.
        Class::Paragraph => (450, 400, 0),
        // The properties beside a record. Beside an article stand links to other articles.
        Class::Aside => (430, 250, 0),
        // A header and a side menu, or the header alone.
        Class::Chrome => (420, 300, 140),
        // What lies below the screen, such as the pager under a list.
        Class::OffScreen => (400, 700, 0),
        // Some forms keep their Save button in the footer.
        Class::FooterButton => (LAST, 100, 0),
    }
}

/// Later members come after all else that has a class, in their turn.
pub(super) fn repetition_score(member: &LaterMember) -> Score {
    let (first, last) = if member.is_in_menu { (LATER_MENU_ITEM, LAST) } else { (LATER_ROW, LATER_MENU_ITEM) };
    first.saturating_sub(Score::try_from(member.turn).unwrap_or(first)).max(last)
}

/// What the lines of each class have cost so far.
pub(super) struct Allowances {
    page: PageKind,
    spent: HashMap<Discriminant<Class>, Tokens>,
}

impl Allowances {
    pub fn new(page: PageKind) -> Self {
        Self { page, spent: HashMap::new() }
    }

    /// Charges the line to the first of its classes whose allowance is not spent, and gives that class's score.
    pub fn admit(&mut self, line: &LineFacts, classes: &[Class], price: impl Fn() -> Tokens) -> Option<Score> {
        for &class in classes {
            let (score, in_application, beside_article) = rule(class);
            let allowance = if self.page == PageKind::Application { in_application } else { beside_article };
            let spent = self.spent.entry(discriminant(&class)).or_default();
            if *spent < allowance {
                *spent += charge(class, line, price());
                return Some(score);
            }
        }
        None
    }

    /// What the later members of lists may cost, once all other lines have been admitted.
    pub fn left_for_repetition(&self) -> Tokens {
        match self.page {
            PageKind::Application => FILLED_WITH_ROWS.saturating_sub(self.spent.values().sum()),
            PageKind::LongArticle => 0,
        }
    }
}

/// What a line of this price takes from the allowance of this class.
fn charge(class: Class, line: &LineFacts, price: Tokens) -> Tokens {
    match class {
        // Links count for less, so that a lead full of them is not cut short.
        Class::Lead => (price * line.prose / line.cost.max(1)).max(price / 2),
        Class::Heading(_) => price + SECTION_FOLD,
        _ => price,
    }
}
