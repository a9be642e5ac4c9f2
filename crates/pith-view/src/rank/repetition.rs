//! True repetition: the members of a long list that only add more of the same.

use std::ops::Range;

use super::facts::{PageKind, is_on_screen};
use crate::Role;
use crate::outline::{Cost, Item, Kind, Outline, Zone};
use crate::tree::{Flags, Node, Tree};

/// An application's list of no more members than this is never cut: a page of ten results, or the months of a year.
const MAX_UNCUT_MEMBERS: usize = 12;
/// The same beside a long article, where a list is one detail among many.
const MAX_UNCUT_MEMBERS_IN_ARTICLE: usize = 4;
/// Nor is a list cut that costs no more than this, such as a side menu of short links (`dashboard-en`).
const MAX_UNCUT_COST: Cost = 1500;
const MAX_UNCUT_COST_IN_ARTICLE: Cost = 500;
/// A list that is cut keeps this many members, to show what they look like.
const KEPT_MEMBERS: usize = 5;
const KEPT_MEMBERS_IN_ARTICLE: usize = 3;
/// So many members are kept for being selected, or for being on the screen in a list that the reader has opened or
/// scrolled. It bounds a table with every row selected.
const MAX_MEMBERS_IN_USE: usize = 25;
/// A list with fields and no more members than this is a form, all of which must be filled in. A longer one may be a
/// table with a field in each row.
const MAX_FORM_MEMBERS: usize = 30;
/// With fewer controls than this, a member is a record that can be opened and starred, and not a question.
const MIN_ANSWERS: usize = 3;
/// Members that cost more than this on average can be the sections of an article, and not entries in a list.
const MAX_ENTRY: Cost = 300;
/// So many members at a list's end may be something else: a total, a Save button, or one that loads more.
const CLOSING_MEMBERS: usize = 2;

/// A member that a view does without, unless it has room to spare.
pub(super) struct LaterMember {
    pub items: Range<usize>,
    /// The item of its list.
    pub list: usize,
    /// How many such members of its list come before it.
    pub turn: usize,
    pub is_on_screen: bool,
    /// Its list only leads to other pages, from outside the content.
    pub is_in_menu: bool,
}

/// The members of long lists and tables past the first few, but for those in use (`long-table-en`).
pub(super) fn later_members(outline: &Outline, tree: &Tree, page: PageKind) -> Vec<LaterMember> {
    let costs: Vec<Cost> = outline.items.iter().map(Item::cost).collect();
    let mut is_later = vec![false; outline.items.len()];
    let mut later = Vec::new();
    for (at, item) in outline.items.iter().enumerate() {
        if item.member_noun.is_none() || is_later[at] {
            continue;
        }
        let list = List {
            outline,
            at,
            members: outline.siblings(at + 1, item.end).collect(),
            cost: costs[at + 1..item.end].iter().sum(),
            is_for_reading: page == PageKind::LongArticle && item.zone != Zone::Layer,
        };
        if list.is_long() && !list.is_form() && !list.is_article_sections() {
            for member in list.later_members(tree) {
                is_later[member.items.clone()].fill(true);
                later.push(member);
            }
        }
    }
    later
}

/// Marks the items of these members.
pub(super) fn lines_of(members: &[LaterMember], outline: &Outline) -> Vec<bool> {
    let mut marks = vec![false; outline.items.len()];
    for member in members {
        marks[member.items.clone()].fill(true);
    }
    marks
}

/// A list or a table.
struct List<'a> {
    outline: &'a Outline<'a>,
    /// The index of its own item.
    at: usize,
    members: Vec<usize>,
    /// The cost of all its members.
    cost: Cost,
    is_for_reading: bool,
}

impl<'a> List<'a> {
    fn item(&self) -> &Item<'a> {
        &self.outline.items[self.at]
    }

    /// The controls at and below an item.
    fn controls_in(&self, at: usize) -> impl Iterator<Item = &'a Node> {
        let items = &self.outline.items;
        items[at..items[at].end].iter().flat_map(Item::controls)
    }

    fn is_long(&self) -> bool {
        if !self.is_for_reading {
            return self.members.len() > MAX_UNCUT_MEMBERS && self.cost > MAX_UNCUT_COST;
        }
        let max_cost = if self.item().zone == Zone::Article { MAX_UNCUT_COST_IN_ARTICLE } else { MAX_UNCUT_COST };
        self.members.len() > MAX_UNCUT_MEMBERS_IN_ARTICLE && self.cost > max_cost
    }

    /// The members of a form are alike in shape, but each asks something else (`long-form-en`).
    fn is_form(&self) -> bool {
        let is_table = self.item().kind == Kind::Table;
        let takes_answer =
            |node: &&Node| node.is_field() || !is_table && matches!(node.role, Role::Radio | Role::Switch);
        if self.members.len() <= MAX_FORM_MEMBERS {
            return self.controls_in(self.at).any(|node| takes_answer(&node)) || !is_table && self.offers_choices();
        }
        let question = |position: usize| {
            let field = self.controls_in(self.members[position]).find(takes_answer)?;
            Some(field.name.replace(char::is_numeric, ""))
        };
        let middle = self.members.len() / 2;
        !is_table && question(middle).zip(question(middle + 1)).is_some_and(|(one, next)| one != next)
    }

    /// Whether a usual member is a box to tick, or a question with a row of answers, where a record has commands.
    fn offers_choices(&self) -> bool {
        let controls: Vec<&Node> = self.controls_in(self.members[self.members.len() / 2]).collect();
        let Some(role) = controls.first().map(|node| node.role) else { return false };
        if role == Role::Link || controls.iter().any(|node| node.role != role) {
            return false;
        }
        let is_chosen = |node: &Node| node.is(Flags::PRESSED | Flags::SELECTED);
        let are_answers = role != Role::Button || self.controls_in(self.at).any(is_chosen);
        let have_text = controls.iter().all(|node| !node.is(Flags::ICON));
        role == Role::Checkbox || controls.len() >= MIN_ANSWERS && have_text && are_answers
    }

    fn is_article_sections(&self) -> bool {
        let is_most_of_article = self.item().zone == Zone::Article && self.cost > self.outline.article_length / 2;
        self.is_for_reading && is_most_of_article && self.cost > self.members.len() * MAX_ENTRY
    }

    /// Whether the member is at the list's end, and has a kind of control that a usual member lacks.
    fn is_closing(&self, position: usize) -> bool {
        let usual = self.members[self.members.len() / 2];
        let is_unusual = |node: &Node| self.controls_in(usual).all(|other| other.role != node.role);
        position + CLOSING_MEMBERS >= self.members.len() && self.controls_in(self.members[position]).any(is_unusual)
    }

    fn later_members(&self, tree: &Tree) -> Vec<LaterMember> {
        let items = &self.outline.items;
        let zone = self.item().zone;
        let on_screen: Vec<bool> = self.members.iter().map(|&member| is_on_screen(&items[member], tree)).collect();
        // Whether the window has scrolled or a panel, the list's start has left the screen.
        let is_scrolled = !on_screen[0] && on_screen.contains(&true);
        let shows_screenful = is_scrolled || zone == Zone::Layer || tree.scrolled > 0;
        let kept = match (is_scrolled, self.is_for_reading) {
            (true, _) => 0,
            (false, true) => KEPT_MEMBERS_IN_ARTICLE,
            (false, false) => KEPT_MEMBERS,
        };
        let is_active =
            |node: &Node| node.is(Flags::CURRENT | Flags::SELECTED | Flags::INVALID) || Some(node.key) == tree.focus;
        let is_in_menu = matches!(zone, Zone::Chrome | Zone::Aside | Zone::Footer)
            && self.controls_in(self.at).all(|node| node.role == Role::Link);

        let mut in_use = 0;
        let mut later = Vec::new();
        for (position, &member) in self.members.iter().enumerate().skip(kept) {
            let is_in_use = shows_screenful && on_screen[position] || items[member].controls().any(is_active);
            if is_in_use && in_use < MAX_MEMBERS_IN_USE {
                in_use += 1;
            } else if !self.is_closing(position) {
                later.push(LaterMember {
                    items: member..items[member].end,
                    list: self.at,
                    turn: later.len(),
                    is_on_screen: on_screen[position],
                    is_in_menu,
                });
            }
        }
        later
    }
}
