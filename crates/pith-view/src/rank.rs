//! What a first look shows: a score for every line. A line that scores 0 folds even if there is room for it.

use crate::Role;
use crate::outline::{Item, Kind, Outline, Zone};
use crate::tree::{Flags, Node, Tree};

const LAYER: u32 = 900;
const MESSAGE: u32 = 950;
const FOCUSED: u32 = 800;
const OPENING: u32 = 750;
const IN_VIEW: u32 = 600;
const FIELD: u32 = 620;
const OUTLINE: u32 = 500;
const CHROME: u32 = 420;
const REST: u32 = 400;

/// A page that costs no more than this (see [`Item::cost`]) is shown whole.
const SMALL_PAGE: usize = 2400;
/// A page whose article is longer than this is for reading, and shows little else.
pub(crate) const LONG_ARTICLE: usize = 1800;

/// What each kind of line may spend. The budget is a ceiling: these keep a view well under it.
struct Purse {
    opening: usize,
    prose: usize,
    in_view: usize,
    rest: usize,
    fields: usize,
    buttons: usize,
    aside: usize,
    chrome: usize,
    layer: usize,
}

const READING: Purse = Purse {
    opening: 700,
    prose: 0,
    in_view: 900,
    rest: 0,
    fields: 450,
    buttons: 200,
    aside: 0,
    chrome: 520,
    layer: 700,
};
const WORKING: Purse = Purse {
    opening: 700,
    prose: 1200,
    in_view: 3500,
    rest: 2000,
    fields: 5000,
    buttons: 1000,
    aside: 900,
    chrome: 1100,
    layer: 5000,
};

/// Takes `cost` from a purse that is not yet empty, for this score.
fn pay(purse: &mut usize, cost: usize, score: u32) -> Option<u32> {
    (*purse > 0).then(|| {
        *purse = purse.saturating_sub(cost);
        score
    })
}

/// Scores each line. `known` marks those that the reader saw on the page before.
pub(crate) fn scores(outline: &Outline, tree: &Tree, known: &[bool]) -> Vec<u32> {
    let items = &outline.items;
    let mut folded = tails(outline, tree, 1500);
    fold_toolbars(outline, &mut folded);
    let modal = tree.modal().and_then(|modal| items.iter().position(|item| item.node.key == modal.key));
    for (at, item) in items.iter().enumerate() {
        let behind = modal.is_some_and(|modal| !(modal..items[modal].end).contains(&at));
        folded[at] |= known.get(at) == Some(&true) || behind && item.zone != Zone::Message && !is_popup(outline, at);
        if item.kind == Kind::Head && item.node.is(Flags::CONSENT) {
            folded[at + 1..item.end].fill(true);
        }
    }
    let open = || items.iter().zip(&folded).filter(|(_, folded)| !**folded).map(|(item, _)| item);
    let total: usize = open().map(Item::cost).sum();
    let reading = outline.article > LONG_ARTICLE && modal.is_none();
    let mut purse = if reading { READING } else { WORKING };
    let title = title(outline);
    let opening = opening(outline, &folded);
    let focused = focused(outline, tree);
    let deepest = outline_depth(outline, &folded);
    let mut headings = 1300;

    let mut score = |at: usize, item: &Item| -> Option<u32> {
        let cost = item.cost();
        let seen = is_in_view(item, tree);
        let has = |test: fn(&Node) -> bool| item.controls().any(test);
        let icons = has(|_| true) && item.prose() < 4 && !has(|node| !node.is(Flags::ICON) || node.role != Role::Link);
        let sends = has(|node| node.role == Role::Button)
            && items[at.saturating_sub(3)..at].iter().any(|item| item.controls().any(Node::is_field));
        let field = sends || has(|node| node.is_field() || node.role.is_toggle());
        match (item.zone, item.kind) {
            _ if has(|node| node.is(Flags::INVALID)) => return Some(MESSAGE),
            (Zone::Message, _) if cost < 600 => return Some(MESSAGE),
            (Zone::Layer, _) if modal.is_some() || seen && !icons => return pay(&mut purse.layer, cost, LAYER),
            _ if icons && reading => return None,
            _ if Some(at) == title => return Some(OPENING + 10),
            _ if focused.contains(&at) && !reading => return Some(FOCUSED),
            (Zone::Chrome | Zone::Footer | Zone::Aside, Kind::Head) if item.atoms.is_empty() => return None,
            (Zone::Chrome, Kind::Heading(_)) if !has(|_| true) || reading => return None,
            (Zone::Chrome, _) if has(|node| node.is_field()) => return pay(&mut purse.fields, cost, IN_VIEW - 10),
            (Zone::Chrome, _) if item.prose() > 80 && reading => return None,
            (Zone::Chrome, _) => return pay(&mut purse.chrome, cost, CHROME),
            (Zone::Aside, _) if field && !reading => return pay(&mut purse.fields, cost, IN_VIEW - 10),
            (Zone::Aside | Zone::Layer, _) => return pay(&mut purse.aside, cost, CHROME + 10),
            (Zone::Footer, _) => {
                return has(|node| node.role == Role::Button && !node.name.is_empty())
                    .then_some(1)
                    .filter(|_| !reading);
            }
            _ => {}
        }
        let mut best = None;
        if opening.is_some_and(|first| at >= first) && item.zone == Zone::Article && tree.scrolled == 0 {
            best = pay(&mut purse.opening, item.prose().max(cost / 2), OPENING);
        }
        if let Kind::Heading(level) = item.kind {
            best =
                best.or_else(|| (level <= deepest).then(|| pay(&mut headings, cost + 30, OUTLINE - level)).flatten());
        }
        best = best.or_else(|| field.then(|| pay(&mut purse.fields, cost, FIELD)).flatten());
        let button = has(|node| node.role != Role::Link) && (!reading || has(|node| node.role == Role::Button));
        best = best.or_else(|| button.then(|| pay(&mut purse.buttons, cost, IN_VIEW + 5)).flatten());
        if seen && tree.scrolled > 0 {
            purse.in_view += cost * 3 / 4;
        } else if item.prose() > 140 && item.kind != Kind::Row {
            return best.or_else(|| pay(&mut purse.prose, cost, REST + 50));
        }
        best = best.or_else(|| seen.then(|| pay(&mut purse.in_view, cost, IN_VIEW)).flatten());
        best.or_else(|| pay(&mut purse.rest, cost, REST))
    };
    let each = items.iter().enumerate().map(|(at, item)| match item.kind {
        _ if folded[at] => 0,
        Kind::Group => 0,
        _ => score(at, item).unwrap_or(u32::from(if item.zone == Zone::Footer {
            total <= SMALL_PAGE / 4
        } else {
            total <= SMALL_PAGE
        })),
    });
    each.collect()
}

/// Folds the long rows of icons that stand over a text editor.
fn fold_toolbars(outline: &Outline, folded: &mut [bool]) {
    let (mut first, mut icons) = (0, 0);
    for (at, item) in outline.items.iter().enumerate().filter(|(_, item)| item.kind != Kind::Group) {
        let count = item.controls().count();
        if count > 0 && item.prose() < 4 && item.controls().all(|node| node.is(Flags::ICON) && node.role != Role::Link)
        {
            icons += count;
            continue;
        }
        if icons >= 8 && item.controls().any(|node| node.role == Role::Textbox) {
            folded[first..at].fill(true);
        }
        (first, icons) = (at + 1, 0);
    }
}

fn is_popup(outline: &Outline, at: usize) -> bool {
    let popup = |at: usize| {
        let node = outline.items[at].node;
        matches!(node.role, Role::Menu | Role::Listbox | Role::Tooltip) && node.is(Flags::FLOATING)
    };
    outline.items[at].zone == Zone::Layer && (popup(at) || outline.ancestors(at).any(popup))
}

fn is_in_view(item: &Item, tree: &Tree) -> bool {
    tree.in_view.is_empty() || tree.in_view.contains(&item.node.key)
}

/// The line that says what the page is: the last top heading before its article, else the first in its content.
fn title(outline: &Outline) -> Option<usize> {
    let items = &outline.items;
    let top = |item: &Item| item.kind == Kind::Heading(1);
    let start = items.iter().position(|item| item.zone == Zone::Article && item.prose() > 80);
    let before_article = start.and_then(|start| items[..start].iter().rposition(top));
    before_article.or_else(|| items.iter().position(|item| top(item) && item.zone == Zone::Main))
}

/// Where the article's prose starts.
fn opening(outline: &Outline, folded: &[bool]) -> Option<usize> {
    let prose = |paragraph: bool| {
        outline.items.iter().enumerate().position(|(at, item)| {
            let running =
                item.kind == Kind::Pre || item.kind == Kind::Flow && (!paragraph || item.node.role == Role::Paragraph);
            running && item.zone == Zone::Article && item.prose() > 70 && !folded[at]
        })
    };
    let (any, paragraph) = (prose(false)?, prose(true));
    paragraph.filter(|&at| outline.items[any..at].iter().map(Item::prose).sum::<usize>() < 1500).or(Some(any))
}

/// The lines around the field that has the keyboard.
fn focused(outline: &Outline, tree: &Tree) -> std::ops::Range<usize> {
    let holds = |item: &Item| item.controls().any(|node| Some(node.key) == tree.focus && node.is_field());
    outline.items.iter().position(holds).map_or(0..0, |at| at.saturating_sub(1)..at + 4)
}

/// The deepest level of headings that still makes a short outline.
fn outline_depth(outline: &Outline, folded: &[bool]) -> u32 {
    let mut counts = [0; 7];
    for (item, _) in outline.items.iter().zip(folded).filter(|(_, folded)| !**folded) {
        if let (Kind::Heading(level), Zone::Main | Zone::Article) = (item.kind, item.zone) {
            counts[level as usize] += 1;
        }
    }
    let upto = |level: u32| counts[..=level as usize].iter().sum::<usize>();
    (1..6).find(|&level| upto(level) >= 3 && upto(level + 1) > 24).unwrap_or(6)
}

/// Marks the members of long lists and tables past the first few, but for those that matter now.
/// A list that costs no more than `longest` is not long.
pub(crate) fn tails(outline: &Outline, tree: &Tree, longest: usize) -> Vec<bool> {
    let items = &outline.items;
    let mut folded = vec![false; items.len()];
    let costs: Vec<usize> = items.iter().map(Item::cost).collect();
    for (at, list) in items.iter().enumerate().filter(|(_, item)| !item.each.is_empty()) {
        let members: Vec<usize> = outline.siblings(at + 1, list.end).collect();
        let cost = |member: usize| costs[member..items[member].end].iter().sum::<usize>();
        let total: usize = costs[at + 1..list.end].iter().sum();
        let form = members.len() <= 30 && items[at..list.end].iter().any(|item| item.controls().any(|c| c.is_field()));
        let sections = list.zone == Zone::Article && total > outline.article / 2;
        let whole = if list.zone == Zone::Article { 500 } else { longest };
        if folded[at] || members.len() <= 4 || total <= whole || form || sections && total > members.len() * 300 {
            continue;
        }
        let scrolled = tree.scrolled > 0 || !is_in_view(&items[members[0]], tree) && is_in_view(list, tree);
        let (mut spent, mut on_screen) = (0, 0);
        for (place, &member) in members.iter().enumerate() {
            let item = &items[member];
            let active = |node: &Node| {
                node.is(Flags::CURRENT | Flags::SELECTED | Flags::INVALID) || Some(node.key) == tree.focus
            };
            spent += cost(member);
            let shown = scrolled && tree.in_view.contains(&item.node.key) && on_screen < 2500;
            let early = place < 3 || spent <= whole / 2;
            if shown || on_screen < 2500 && item.controls().any(active) {
                on_screen += cost(member);
            } else if !early {
                folded[member..item.end].fill(true);
            }
        }
    }
    folded
}
