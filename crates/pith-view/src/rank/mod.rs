//! Ranking: which lines of a page a view shows, and which it gives up first when the budget is small.
//!
//! 1. [`folded`] marks the lines that are folded whatever room there is.
//! 2. [`facts`] says what is true of the page and of each other line, and [`repetition`] finds the members of long
//!    lists that only add more of the same.
//! 3. [`classify`] turns the facts into the classes that a line belongs to.
//! 4. [`policy`] is the table that gives each class a score and an allowance, in the tokens that [`price`] counts.
//!
//! The names in backticks beside a rule are pages in `tests/golden/pages` that show it at work. The values were
//! chosen by hand; a comment says what each is for, not that it is the best.

mod classify;
mod facts;
mod folded;
mod policy;
mod price;
mod repetition;

use std::collections::HashSet;

use self::classify::classify;
use self::facts::{LineFacts, PageFacts, PageKind};
use self::policy::Allowances;
use self::price::Prices;
use self::repetition::LaterMember;
use crate::line::LineWriter;
use crate::outline::{Cost, Kind, Outline};
use crate::tree::Tree;

/// A line with a higher score is shown before one with a lower score.
pub(crate) type Score = u32;

/// The score of a line that is folded even if there is room for it.
pub(crate) const FOLDED: Score = 0;

/// Scores each item of the outline. `repeated` marks those that the reader saw on the page before.
pub(crate) fn scores(outline: &Outline, writer: LineWriter, repeated: &[bool]) -> Vec<Score> {
    let tree = writer.tree;
    let modal = facts::modal_items(outline, tree);
    let kind = facts::page_kind(outline, tree, modal.is_some());
    let later = repetition::later_members(outline, tree, kind);
    let folded = folded::always_folded(outline, tree, modal.as_ref(), repeated, &later);
    let is_line = |at: &usize| !folded[*at] && outline.items[*at].kind != Kind::Group;
    let prices = Prices::new(outline, writer);
    let is_small = is_small(outline, &prices, (0..folded.len()).filter(is_line));

    let mut is_set_aside = repetition::lines_of(&later, outline);
    for (is_set_aside, &is_folded) in is_set_aside.iter_mut().zip(&folded) {
        *is_set_aside |= is_folded;
    }
    let page = PageFacts::new(outline, tree, kind, modal.is_some(), &is_set_aside);
    let mut allowances = Allowances::new(kind);
    let mut scores = vec![FOLDED; outline.items.len()];
    for at in (0..scores.len()).filter(|at| is_line(at) && !is_set_aside[*at]) {
        let line = LineFacts::new(outline, tree, &page, at);
        let score = allowances.admit(&line, &classify(&line, &page), || prices.of(at));
        scores[at] = score.unwrap_or(if is_small { policy::LAST } else { FOLDED });
    }

    let mut room = allowances.left_for_repetition();
    let mut ended_lists = HashSet::new();
    for member in in_turn(&later) {
        let lines = || member.items.clone().filter(is_line);
        if !is_small {
            if !member.is_on_screen || ended_lists.contains(&member.list) {
                continue;
            }
            let Some(price) = prices.within(lines(), room) else {
                ended_lists.insert(member.list);
                continue;
            };
            room -= price;
        }
        for at in lines() {
            scores[at] = policy::repetition_score(member);
        }
    }
    scores
}

/// Whether these lines are few enough for the screen to be shown whole.
fn is_small(outline: &Outline, prices: &Prices, lines: impl Iterator<Item = usize> + Clone) -> bool {
    let length: Cost = lines.clone().map(|at| outline.items[at].cost()).sum();
    let most =
        if length <= policy::WHOLE_SCREEN_LENGTH { policy::WHOLE_TRANSLATED_SCREEN } else { policy::WHOLE_SCREEN };
    prices.within(lines, most).is_some()
}

/// Lists take turns, so that each column of a board gets its share. Menus come after all others.
fn in_turn(later: &[LaterMember]) -> Vec<&LaterMember> {
    let mut members: Vec<&LaterMember> = later.iter().collect();
    members.sort_by_key(|member| (member.is_in_menu, member.turn));
    members
}

/// Marks the lines of an application's screen that only add more of the same to a long list.
pub(crate) fn repetitive_lines(outline: &Outline, tree: &Tree) -> Vec<bool> {
    repetition::lines_of(&repetition::later_members(outline, tree, PageKind::Application), outline)
}
