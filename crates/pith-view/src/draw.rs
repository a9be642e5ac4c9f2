//! Writing chosen lines of an outline, with a fold in place of each run of the others.

use std::cell::RefCell;
use std::collections::HashMap;
use std::ops::Range;

use crate::handles::Mark;
use crate::line::{self, Pen};
use crate::outline::{Kind, Outline};
use crate::text::{counted, plural_ending};
use crate::tree::Flags;
use crate::{Role, Safe};

/// A run that costs no more than this is shown, since its fold would cost as much.
const CHEAPER_THAN_A_FOLD: usize = 48;
/// The rest of a list or container that costs less than this shares the fold of what follows it.
const WORTH_ITS_OWN_FOLD: usize = 400;
const DEEPEST_INDENT: usize = 8;

/// Running totals, so that any range is summed up at once.
#[derive(Clone, Copy, Default)]
struct Tally {
    cost: usize,
    words: usize,
    links: usize,
    fields: usize,
    buttons: usize,
    headings: usize,
    /// Lines that the reader has not seen on the page before.
    fresh: usize,
}

pub(crate) struct Canvas<'a> {
    outline: &'a Outline<'a>,
    pen: Pen<'a>,
    tallies: Vec<Tally>,
    /// Each item's position among its siblings.
    places: Vec<usize>,
    /// How many children each item has.
    sizes: Vec<usize>,
    lines: RefCell<HashMap<usize, String>>,
}

impl<'a> Canvas<'a> {
    pub fn new(outline: &'a Outline<'a>, pen: Pen<'a>, known: &[bool]) -> Self {
        let mut tallies = vec![Tally::default()];
        let (mut sum, mut places, mut sizes) = (Tally::default(), Vec::new(), vec![0; outline.items.len()]);
        for (at, item) in outline.items.iter().enumerate() {
            sum.cost += item.cost();
            sum.words += item.prose().div_ceil(6);
            for control in item.controls() {
                match control.role {
                    Role::Link => sum.links += 1,
                    _ if control.is_field() => sum.fields += 1,
                    _ => sum.buttons += 1,
                }
            }
            sum.headings += usize::from(matches!(item.kind, Kind::Heading(_)));
            sum.fresh += usize::from(item.kind != Kind::Group && known.get(at) != Some(&true));
            tallies.push(sum);
            places.push(item.parent.map_or(0, |parent| sizes[parent]));
            item.parent.into_iter().for_each(|parent| sizes[parent] += 1);
        }
        Self { outline, pen, tallies, places, sizes, lines: RefCell::default() }
    }

    /// How many of these items could possibly fit in so many bytes.
    pub fn within_reach(&self, items: impl Iterator<Item = usize>, bytes: usize) -> usize {
        let mut spent = 0;
        let affordable = |at: &usize| {
            let before = spent;
            spent += self.tallies[at + 1].cost - self.tallies[*at].cost;
            before / 3 <= bytes
        };
        items.take_while(affordable).count()
    }

    /// The chosen items and all that they stand in; the rest as folds.
    pub fn ranked(&self, chosen: &[usize]) -> String {
        let mut shown: Vec<usize> = chosen.iter().flat_map(|&at| self.outline.ancestors(at).chain([at])).collect();
        shown.retain(|&at| self.outline.items[at].kind != Kind::Group);
        shown.sort_unstable();
        shown.dedup();
        let (mut out, mut next) = (String::new(), 0);
        for &at in &shown {
            self.gap(next..at, &mut out);
            self.put(at, 0, &mut out);
            next = at + 1;
        }
        self.gap(next..self.outline.items.len(), &mut out);
        out
    }

    /// The chosen items by themselves, and one fold for the whole page.
    pub fn apart(&self, chosen: &[usize]) -> String {
        let mut out = String::new();
        chosen.iter().for_each(|&at| self.put(at, self.outline.items[at].indent, &mut out));
        if !self.outline.items.is_empty() {
            new_line(&mut out, 0);
            out += &format!("the page {}", Mark::Range(0, self.outline.items.len()));
        }
        out
    }

    /// The first `count` items of a range in order, and one fold for the others.
    pub fn in_order(&self, range: Range<usize>, count: usize) -> String {
        let items = &self.outline.items;
        let (mut out, stop) = (String::new(), range.start + count);
        let base = items[range.start..stop].iter().map(|item| item.indent).min().unwrap_or(0);
        if let Some(table) = self.outline.ancestors(range.start).next().filter(|&at| items[at].kind == Kind::Table)
            && count > 1
        {
            out = format!("columns: {}", line::guard(&crate::text::inline(&columns(&items[table].atoms), 400)));
            out.truncate(if items[table].atoms.is_empty() { 0 } else { out.len() });
        }
        (range.start..stop).for_each(|at| self.put(at, base, &mut out));
        if stop < range.end {
            let gap = if out.is_empty() { "" } else { "\n" };
            out += &format!("{gap}{} {}", self.summary(stop..range.end), Mark::Range(stop, range.end));
        }
        out
    }

    fn put(&self, at: usize, base: usize, out: &mut String) {
        let item = &self.outline.items[at];
        for line in self.lines.borrow_mut().entry(at).or_insert_with(|| item.write(self.pen)).lines() {
            new_line(out, item.indent - base);
            out.push_str(line);
        }
    }

    /// Folds a range that is not shown. The end of a list gets a fold of its own, to be counted in rows.
    fn gap(&self, range: Range<usize>, out: &mut String) {
        let items = &self.outline.items;
        let mut start = range.start;
        while start < range.end {
            let holder = |at: &usize| !items[*at].each.is_empty() || matches!(items[*at].kind, Kind::Head);
            let large = |at: &usize| {
                items[*at].kind == Kind::Table
                    || self.tallies[items[*at].end].cost - self.tallies[start].cost > WORTH_ITS_OWN_FOLD
            };
            let end = self.outline.ancestors(start).filter(holder).find(large).map_or(range.end, |at| items[at].end);
            let mut end = end.min(range.end);
            if let Some(known) = self.outline.siblings(start, end).find(|&at| self.is_known(at) != self.is_known(start))
            {
                end = known;
            }
            self.fold(start..end, out);
            start = end;
        }
    }

    fn is_known(&self, at: usize) -> bool {
        self.tallies[self.outline.items[at].end].fresh == self.tallies[at].fresh
    }

    fn fold(&self, range: Range<usize>, out: &mut String) {
        let first = &self.outline.items[range.start];
        if self.tallies[range.end].cost - self.tallies[range.start].cost <= CHEAPER_THAN_A_FOLD {
            return range.for_each(|at| self.put(at, 0, out));
        }
        let owner = first.parent.filter(|&parent| parent + 1 == range.start).map(|parent| &self.outline.items[parent]);
        match owner {
            Some(owner) if owner.kind != Kind::Group && owner.end >= range.end => out.push_str(" … "),
            _ => new_line(out, first.indent),
        }
        *out += &format!("{} {}", self.summary(range.clone()), Mark::Range(range.start, range.end));
    }

    /// What a range is, and how much.
    fn summary(&self, range: Range<usize>) -> String {
        let items = &self.outline.items;
        let (from, to) = (self.tallies[range.start], self.tallies[range.end]);
        let weight = |at: usize| self.tallies[items[at].end.min(range.end)].cost - self.tallies[at].cost;
        let weighty = |at: &usize| weight(*at) * 5 >= to.cost - from.cost;
        let tops = || self.outline.siblings(range.start, range.end).take(200).filter(weighty).map(|at| &items[at]);
        let mut names: Vec<&str> = Vec::new();
        for item in tops().filter(|item| matches!(item.kind, Kind::Head | Kind::Table)) {
            let word = line::word(item.node);
            names
                .extend((names.len() < 3 && !names.contains(&word) && !item.node.is(Flags::CLICKABLE)).then_some(word));
        }
        let names = if names.is_empty() { String::new() } else { names.join(", ") + ": " };
        if to.fresh == from.fresh {
            return format!("{names}as before");
        }
        if let Some(list) =
            items[range.start].parent.filter(|&at| !items[at].each.is_empty() && items[at].end >= range.end)
        {
            let next = Some(range.end).filter(|&at| at < items[list].end);
            let next =
                next.and_then(|at| self.outline.ancestors(at).chain([at]).find(|&at| items[at].parent == Some(list)));
            let stop = next.map_or(self.sizes[list], |at| self.places[at]);
            let more = if self.places[range.start] > 0 { "more " } else { "" };
            let count = stop.saturating_sub(self.places[range.start]).max(1);
            return format!("{count} {more}{}{}", items[list].each, plural_ending(count));
        }
        let words = to.words - from.words;
        let counts = [
            (to.headings - from.headings, "heading"),
            (if words > 100 { words / 10 * 10 } else { words }, "word"),
            (to.fields - from.fields, "field"),
            (to.buttons - from.buttons, "button"),
            (to.links - from.links, "link"),
        ];
        let telling = |&(count, noun): &(usize, &str)| match noun {
            "word" => count > 2 * (to.links - from.links),
            "link" => count > 0 && count * 10 > words,
            _ => count > 0,
        };
        let parts: Vec<Safe> = counts.into_iter().filter(telling).take(3).map(|(n, noun)| counted(n, noun)).collect();
        names + &if parts.is_empty() { counted(range.len(), "line") } else { Safe::join(parts, ", ") }
    }
}

/// The names of a header's columns.
pub(crate) fn columns(header: &[line::Atom]) -> String {
    let name = |cell: &[line::Atom]| {
        let says = |atom: &line::Atom| !matches!(atom, line::Atom::Node(node) if node.is(Flags::ICON) || node.role.is_toggle());
        line::plain(&cell.iter().copied().filter(says).collect::<Vec<_>>())
    };
    header.split(|atom| matches!(atom, line::Atom::Bar)).map(name).collect::<Vec<_>>().join(" | ")
}

fn new_line(out: &mut String, indent: usize) {
    if !out.is_empty() {
        out.push('\n');
    }
    out.extend(std::iter::repeat_n(' ', indent.min(DEEPEST_INDENT)));
}
