//! Telling a pager from the other controls that stand beside a list.

use std::borrow::Cow;

use super::address::Difference;
use super::counter::{Counter, counter};
use super::lists::{Piece, Run};
use super::words::{Direction, arrow_direction, asks_for_more, worded_direction};
use super::{Next, Pager};
use crate::Role;
use crate::tree::{Flags, Holds, Node};

/// In bytes. "Go to page 12" is shorter than this in any language.
const LONGEST_NUMBER_LABEL: usize = 60;
/// So many numbers in succession are the days of a month.
const DAYS_OF_MONTH: usize = 28;
/// What loads more rows is among the first so many controls below them.
const MORE_IS_WITHIN: usize = 2;

/// The controls and texts on one side of a list.
pub(super) struct Beside<'a, 'b> {
    pub pieces: &'b [Piece<'a>],
    pub run: &'b Run<'a>,
    pub is_main: bool,
    pub url: &'b str,
}

/// A piece that stands for a page by its number.
struct PageNumber<'a> {
    number: usize,
    piece: Piece<'a>,
    is_bare: bool,
}

impl<'a> Piece<'a> {
    fn label(&self) -> Cow<'a, str> {
        self.node.label()
    }

    /// Whether it is pressed to go somewhere, as fields, ticks and tabs are not.
    fn is_pressed_to_go(&self) -> bool {
        let role = self.node.role;
        self.node.is_control()
            && !self.node.is_field()
            && (matches!(role, Role::Link | Role::Button | Role::Menuitem) || !role.is_control())
            && !self.node.is(Flags::COLLAPSED | Flags::EXPANDED)
    }

    fn page_number(&self) -> Option<PageNumber<'a>> {
        let label = self.label();
        let is_text = self.node.role == Role::Text;
        let is_in_calendar = self.table.is_some_and(|table| table.role == Role::Grid && table.extra().rows == 0);
        // The dots of a carousel and the stars of a rating have numbers only in their names.
        let shows_number = is_text || self.is_pressed_to_go() && !self.node.is(Flags::ICON);
        if !shows_number || is_in_calendar || label.len() > LONGEST_NUMBER_LABEL {
            return None;
        }
        let mut numbers = label.split(|c: char| !c.is_ascii_digit()).filter(|digits| !digits.is_empty());
        let (number, is_bare) = (numbers.next()?.parse().ok()?, !label.contains(char::is_alphabetic));
        (numbers.next().is_none() && (is_bare || !is_text)).then_some(PageNumber { number, piece: *self, is_bare })
    }
}

impl<'a> Beside<'a, '_> {
    /// A pager that cannot be anything else, wherever it stands.
    pub fn sure_pager(&self) -> Option<Pager<'a>> {
        if let Some(pager) = self.by_numbers(false) {
            return Some(pager);
        }
        let counter = self.counter()?;
        let pager = self.by_direction().or_else(|| self.by_pair(Some(counter)));
        let alone = counter.fits_rows.then_some(Pager::leading(Next::Unknown));
        pager.or(alone).and_then(|pager| corrected(pager, counter))
    }

    /// A pager below the rows, where less is enough to know one.
    pub fn pager_below(&self) -> Option<Pager<'a>> {
        let counter = self.counter();
        if let Some(pager) = self.by_numbers(true) {
            return Some(pager);
        }
        // "Next" also leads through a manual, where a list is a small part, and through a form.
        let is_of_records = self.run.node.is_table() || self.run.node.is(Flags::VIRTUAL) || self.is_main;
        if counter.is_none() && !is_of_records {
            return None;
        }
        if counter.is_none() && self.is_in_form() {
            // A form goes on by a button. Rows with boxes to tick have links such as "next 50".
            let is_link_to_rows = |link: &Node| {
                link.role == Role::Link && (link.is(Flags::NEXT) || link.label().contains(|c: char| c.is_ascii_digit()))
            };
            return self.by_direction().filter(|pager| match pager.next {
                Next::Control(next) => is_link_to_rows(next),
                _ => pager.previous.is_some_and(is_link_to_rows),
            });
        }
        let pager = self
            .by_direction()
            .or_else(|| self.by_more())
            .or_else(|| self.by_address())
            .or_else(|| self.by_pair(counter))
            .or_else(|| self.by_spinner());
        let Some(counter) = counter else { return pager };
        let alone = counter.fits_rows.then_some(Pager::leading(Next::Unknown));
        pager.or(alone).and_then(|pager| corrected(pager, counter))
    }

    fn controls(&self) -> impl Iterator<Item = &Piece<'a>> {
        self.pieces.iter().filter(|piece| piece.is_pressed_to_go())
    }

    fn is_in_form(&self) -> bool {
        let has_fields = !self.run.node.is_table() && self.run.items.iter().any(|item| item.holds(Holds::FIELD));
        let mut before_controls = self.pieces.iter().take_while(|piece| !piece.is_pressed_to_go());
        let is_choice = |item: &&Node| !item.select(&|node| node.role == Role::Radio).is_empty();
        has_fields
            || self.run.items.first().is_some_and(is_choice)
            || before_controls.any(|piece| piece.node.role.is_text_box() || piece.node.role == Role::Checkbox)
    }

    fn is_usable(&self, piece: &Piece) -> bool {
        let href = &piece.node.extra().href;
        !piece.flags.contains(Flags::DISABLED) && (href.is_empty() || href != self.url)
    }

    fn leading_on(&self, piece: &Piece<'a>) -> Next<'a> {
        if self.is_usable(piece) { Next::Control(piece.node) } else { Next::End }
    }

    fn counter(&self) -> Option<Counter> {
        let is_text = |piece: &Piece| !piece.node.is_control() || piece.node.role.is_text_box();
        let mut counters = Vec::new();
        for run in self.pieces.chunk_by(|a, b| is_text(a) && is_text(b)).filter(|run| is_text(&run[0])) {
            let texts: Vec<String> = run.iter().map(|piece| piece.node.content(usize::MAX)).collect();
            counters.extend(counter(&texts.join(" "), self.run.items.len()));
        }
        counters.iter().find(|counter| counter.fits_rows).or(counters.first()).copied()
    }

    /// A run of page numbers. With `takes_unmarked`, also one that does not show which page is open.
    fn by_numbers(&self, takes_unmarked: bool) -> Option<Pager<'a>> {
        let mut runs: Vec<Vec<PageNumber>> = vec![Vec::new()];
        for piece in self.pieces {
            let (number, last) = (piece.page_number(), runs.len() - 1);
            let is_gap = !piece.label().contains(char::is_alphanumeric) || piece.node.is(Flags::ICON);
            match number {
                Some(page) if runs[last].last().is_none_or(|before| before.number < page.number) => {
                    runs[last].push(page);
                }
                Some(page) => runs.push(vec![page]),
                None if is_gap => {}
                None => runs.push(Vec::new()),
            }
        }
        let is_pager = |pages: &&Vec<PageNumber>| {
            pages.windows(2).any(|pair| pair[0].number + 1 == pair[1].number)
                && pages.iter().filter(|page| !page.piece.node.is_control()).count() <= 1
                && pages.len() < DAYS_OF_MONTH
        };
        let pages = runs.iter().find(is_pager)?;
        let is_marked = |page: &&PageNumber| {
            page.piece.flags.intersects(Flags::CURRENT | Flags::SELECTED | Flags::PRESSED)
                || !page.piece.node.is_control()
                || !self.is_usable(&page.piece)
        };
        let directed = self.by_direction();
        let Some(current) = pages.iter().find(is_marked) else {
            let are_bare = pages[0].number == 1 && pages.iter().all(|page| page.is_bare);
            let unknown = Pager::leading(Next::Unknown);
            // Footnotes are numbered links too, to places on the page itself.
            let is_footnote = pages[0].piece.node.extra().href.split_once('#').is_some_and(|(_, place)| {
                !place.is_empty() && !place.contains(['/', '=']) && !place.starts_with("page")
            });
            return directed
                .filter(|_| takes_unmarked || are_bare)
                .or_else(|| self.by_address().filter(|_| are_bare))
                .or((takes_unmarked && are_bare && !is_footnote).then_some(unknown));
        };
        // "Step 2" and "Chapter 2" stand in runs too.
        if !current.is_bare && directed.is_none() && !current.piece.in_navigation {
            return None;
        }
        let following = pages.iter().find(|page| page.number == current.number + 1);
        // One with a count may jump over pages.
        let says_next = |arrow: &Node| {
            arrow_direction(&arrow.label()).is_none() && !arrow.label().contains(|c: char| c.is_ascii_digit())
        };
        // On the last page, "Next" may lead round to the first.
        let is_last = self.counter().is_some_and(|counter| counter.fits_rows && !counter.has_later);
        let next = match (following, directed.map(|pager| pager.next)) {
            (Some(_), Some(Next::Control(arrow))) if says_next(arrow) => Next::Control(arrow),
            (Some(page), _) => Next::Control(page.piece.node),
            (None, _) if is_last => Next::End,
            // A pager that shows ten numbers at a time goes on by a link to another address.
            (None, Some(Next::Control(arrow))) if !arrow.extra().href.ends_with('#') => Next::Control(arrow),
            (None, _) if pages.last().is_some_and(|last| last.number > current.number) => Next::Unknown,
            (None, _) => Next::End,
        };
        let preceding = pages.iter().find(|page| page.number + 1 == current.number).map(|page| page.piece.node);
        let previous = preceding.or(directed.and_then(|pager| pager.previous));
        Some(Pager { next, has_earlier: current.number > 1, previous })
    }

    /// Controls that say which way they lead: by `rel`, in words or as arrows.
    fn by_direction(&self) -> Option<Pager<'a>> {
        let leading = |way: Direction, read: fn(&str) -> Option<Direction>| -> Vec<&Piece<'a>> {
            self.controls().filter(|piece| read(&piece.label()) == Some(way)).collect()
        };
        let (mut back, mut forward) =
            (leading(Direction::Back, worded_direction), leading(Direction::Forward, worded_direction));
        if forward.is_empty() && back.is_empty() {
            (back, forward) = (leading(Direction::Back, arrow_direction), leading(Direction::Forward, arrow_direction));
            // Where text runs from right to left, the first arrow points right and leads back.
            if let (Some(&first_back), Some(&first_forward)) = (back.first(), forward.first())
                && std::ptr::from_ref(first_forward) < std::ptr::from_ref(first_back)
            {
                std::mem::swap(&mut back, &mut forward);
            }
        }
        // "Next 5 pages" stands before "Next page".
        let has_count = |piece: &Piece| piece.label().contains(|c: char| c.is_ascii_digit());
        let by_one_page = forward.iter().find(|piece| !has_count(piece));
        let stated = self.controls().find(|piece| piece.node.is(Flags::NEXT));
        // "First" stands before "Previous".
        let mut usable = back.iter().rev().filter(|piece| self.is_usable(piece));
        let has_earlier = usable.clone().next().is_some();
        // Where the way on has no count, one that has a count jumps over pages.
        let previous = usable.find(|piece| by_one_page.is_none() || !has_count(piece)).map(|piece| piece.node);
        let is_in_list = |piece: &&Piece| {
            Difference::between(self.url, &piece.node.extra().href).is_some()
                || piece.node.role == Role::Link && has_count(piece)
        };
        let next = match stated.or(by_one_page.or(forward.first()).copied()) {
            Some(piece) => self.leading_on(piece),
            // A lone "Back" leaves the list, unless it counts rows or leads to the list's address with another number.
            None if back.iter().any(is_in_list) => self.by_address().map_or(Next::End, |pager| pager.next),
            None => return None,
        };
        (has_earlier || !matches!(next, Next::End)).then_some(Pager { next, has_earlier, previous })
    }

    /// A button below the rows that asks for more.
    fn by_more(&self) -> Option<Pager<'a>> {
        let stays_on_list = |piece: &Piece| {
            let page = |address: &str| address.split(['?', '#']).next().unwrap_or("").to_owned();
            let href = &piece.node.extra().href;
            !href.starts_with("http") || page(href) == page(self.url) || Difference::between(self.url, href).is_some()
        };
        let mut nearest = self.controls().take(MORE_IS_WITHIN);
        let more = nearest.find(|piece| asks_for_more(&piece.label()) && !piece.node.is(Flags::ICON))?;
        (self.is_usable(more) && stays_on_list(more)).then_some(Pager::leading(Next::Control(more.node)))
    }

    /// A link to the page's own address, one page on.
    fn by_address(&self) -> Option<Pager<'a>> {
        let differ = |piece: &Piece<'a>| Some((piece.node, Difference::between(self.url, &piece.node.extra().href)?));
        let links: Vec<(&Node, Difference)> = self.controls().filter_map(differ).collect();
        let (link, step) = links.iter().find(|(_, step)| step.is_one_page_on(self.run.items.len()))?;
        // Filters differ in one number too: `?kind=1`, `?kind=2`. The first page has no link back.
        let is_worded = |node: &Node| node.label().contains(char::is_alphabetic);
        let is_earlier =
            |(node, other): &(&Node, Difference)| other.name == step.name && other.to < step.to && is_worded(node);
        if step.from.is_none() && links.iter().any(is_earlier) {
            return None;
        }
        let has_earlier = step.from.is_some_and(|from| from > 1);
        Some(Pager { next: Next::Control(link), has_earlier, previous: None })
    }

    /// Two controls for back and on, or four with first and last, whose names say nothing that we know.
    fn by_pair(&self, counter: Option<Counter>) -> Option<Pager<'a>> {
        let controls: Vec<&Piece> = self.controls().collect();
        if controls.len() != 2 && controls.len() != 4 {
            return None;
        }
        let (back, on) = controls.split_at(controls.len() / 2);
        let is_off = |half: &[&Piece]| half.iter().all(|piece| !self.is_usable(piece));
        let is_wordless = |piece: &&Piece| !piece.label().contains(char::is_alphanumeric);
        // A disabled "Delete" beside "Add" is a pair too, so something else must say that these turn pages.
        let are_arrows = controls.iter().all(is_wordless) || controls.iter().all(|piece| piece.in_navigation);
        let is_pager = match counter {
            Some(counter) => is_off(back) != counter.has_earlier && is_off(on) != counter.has_later,
            None => are_arrows && is_off(back) != is_off(on),
        };
        let previous = back.iter().rfind(|piece| self.is_usable(piece)).map(|piece| piece.node);
        is_pager.then(|| Pager { next: self.leading_on(on[0]), has_earlier: previous.is_some(), previous })
    }

    /// A feed, or a list below which something shows that it is loading.
    fn by_spinner(&self) -> Option<Pager<'a>> {
        let is_spinner = |piece: &Piece| {
            piece.node.role == Role::Progressbar && piece.node.extra().value.is_empty()
                || piece.flags.contains(Flags::BUSY)
        };
        (self.run.node.role == Role::Feed || self.pieces.first().is_some_and(is_spinner))
            .then_some(Pager::leading(Next::Scroll))
    }
}

/// A pager as the count beside it has it, which knows the last page even where "Next" only looks disabled.
fn corrected(pager: Pager<'_>, counter: Counter) -> Option<Pager<'_>> {
    let next = if counter.has_later { pager.next } else { Next::End };
    (counter.has_earlier || counter.has_later).then_some(Pager { next, has_earlier: counter.has_earlier, ..pager })
}
