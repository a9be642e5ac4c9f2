//! Printing chosen lines of an outline, with a fold in place of each run of the others.

mod summary;

use std::cell::RefCell;
use std::collections::HashMap;
use std::ops::Range;

use self::summary::Summaries;
use crate::handles::Mark;
use crate::line::{self, LineWriter, Piece};
use crate::outline::{Cost, Kind, Outline};
use crate::text::inline;
use crate::tree::Flags;

/// A run that costs no more than this is shown, since its fold would cost as much.
const CHEAPER_THAN_A_FOLD: Cost = 48;
/// The end of a list or container shares the fold of what follows it, unless it costs more than this.
const WORTH_ITS_OWN_FOLD: Cost = 400;
/// In spaces: more than the folders of a tree need. A long thread of replies may nest without end.
const DEEPEST_INDENT: usize = 24;
/// In characters: the names of a wide table's columns, when they are repeated above the rows of a fold.
const MAX_COLUMN_NAMES: usize = 400;
/// A cost is an estimate, and a line is taken to print at least one byte for so much of it.
const MAX_COST_PER_BYTE: Cost = 3;

/// Prints one outline, as often as it takes to find what fits the budget.
pub(crate) struct Printer<'a> {
    outline: &'a Outline<'a>,
    writer: LineWriter<'a>,
    summaries: Summaries<'a>,
    /// The text of each item that has been printed before.
    written: RefCell<HashMap<usize, String>>,
}

impl<'a> Printer<'a> {
    /// `repeated` marks the items that the reader saw on the page before.
    pub fn new(outline: &'a Outline<'a>, writer: LineWriter<'a>, repeated: &[bool]) -> Self {
        Self { outline, writer, summaries: Summaries::new(outline, repeated), written: RefCell::default() }
    }

    /// How many of these items could possibly fit in so many bytes.
    pub fn most_that_could_fit(&self, items: impl Iterator<Item = usize>, bytes: usize) -> usize {
        let mut count = 0;
        let mut cost = 0;
        for at in items {
            if cost / MAX_COST_PER_BYTE > bytes {
                break;
            }
            cost += self.summaries.cost(at..at + 1);
            count += 1;
        }
        count
    }

    /// The chosen items and all that they stand in, with folds between them.
    pub fn with_context(&self, chosen: &[usize]) -> String {
        let mut shown = chosen.to_vec();
        for &at in chosen {
            shown.extend(self.outline.ancestors(at));
        }
        shown.retain(|&at| self.outline.items[at].kind != Kind::Group);
        shown.sort_unstable();
        shown.dedup();

        let mut out = String::new();
        let mut next = 0;
        for at in shown {
            self.print_folds(next..at, &mut out);
            self.print_item(at, 0, &mut out);
            next = at + 1;
        }
        self.print_folds(next..self.outline.items.len(), &mut out);
        out
    }

    /// The chosen items by themselves, and one fold for the whole page.
    pub fn without_context(&self, chosen: &[usize]) -> String {
        let mut out = String::new();
        for &at in chosen {
            self.print_item(at, self.outline.items[at].indent, &mut out);
        }
        if !self.outline.items.is_empty() {
            start_line(&mut out, 0);
            out += &format!("the page {}", Mark::Range(0, self.outline.items.len()));
        }
        out
    }

    /// The first `count` items of a range in order, and one fold for the others.
    pub fn in_order(&self, range: Range<usize>, count: usize) -> String {
        let shown = range.start..range.start + count;
        let folded = shown.end..range.end;
        let mut out = String::new();
        if count > 1 {
            self.print_columns_above(range.start, &mut out);
        }
        let outdent = self.outline.items[shown.clone()].iter().map(|item| item.indent).min().unwrap_or(0);
        for at in shown {
            self.print_item(at, outdent, &mut out);
        }
        if !folded.is_empty() {
            start_line(&mut out, 0);
            out += &self.fold_text(folded);
        }
        out
    }

    /// If the item is a row, names the columns of its table.
    fn print_columns_above(&self, at: usize, out: &mut String) {
        let Some(parent) = self.outline.items[at].parent else { return };
        let table = &self.outline.items[parent];
        if table.kind == Kind::Table && !table.pieces.is_empty() {
            let names = inline(&columns(&table.pieces), MAX_COLUMN_NAMES);
            *out += &format!("columns: {}", line::guard(&names));
        }
    }

    fn print_item(&self, at: usize, outdent: usize, out: &mut String) {
        let item = &self.outline.items[at];
        let mut written = self.written.borrow_mut();
        let text = written.entry(at).or_insert_with(|| item.write(self.writer));
        for line in text.lines() {
            start_line(out, item.indent - outdent);
            out.push_str(line);
        }
    }

    /// Prints one or more folds for a range that is not shown.
    fn print_folds(&self, range: Range<usize>, out: &mut String) {
        let mut start = range.start;
        while start < range.end {
            let end = self.end_of_fold(start, range.end);
            self.print_fold(start..end, out);
            start = end;
        }
    }

    /// A fold stops with its list, so that it can be counted in rows. It also keeps what is repeated from the page
    /// before apart from what is new.
    fn end_of_fold(&self, start: usize, limit: usize) -> usize {
        let items = &self.outline.items;
        let ends_fold = |&at: &usize| {
            let is_list_or_container = items[at].member_noun.is_some() || items[at].kind == Kind::Head;
            let is_large = self.summaries.cost(start..items[at].end) > WORTH_ITS_OWN_FOLD;
            items[at].kind == Kind::Table || (is_list_or_container && is_large)
        };
        let end = match self.outline.ancestors(start).find(ends_fold) {
            Some(container) => items[container].end.min(limit),
            None => limit,
        };
        let is_repeated = |at: usize| self.summaries.is_repeated(at..items[at].end);
        self.outline.siblings(start, end).find(|&at| is_repeated(at) != is_repeated(start)).unwrap_or(end)
    }

    fn print_fold(&self, range: Range<usize>, out: &mut String) {
        if self.summaries.cost(range.clone()) <= CHEAPER_THAN_A_FOLD {
            for at in range {
                self.print_item(at, 0, out);
            }
            return;
        }
        if self.directly_follows_its_parent(&range) {
            out.push_str(" … ");
        } else {
            start_line(out, self.outline.items[range.start].indent);
        }
        out.push_str(&self.fold_text(range));
    }

    /// Whether the line before the range is that of a heading or container which holds all of it.
    fn directly_follows_its_parent(&self, range: &Range<usize>) -> bool {
        let Some(at) = self.outline.items[range.start].parent else { return false };
        let parent = &self.outline.items[at];
        at + 1 == range.start && parent.kind != Kind::Group && parent.end >= range.end
    }

    fn fold_text(&self, range: Range<usize>) -> String {
        format!("{} {}", self.summaries.of(range.clone()), Mark::Range(range.start, range.end))
    }
}

/// The names of a header's columns, without its icons and its box to select all.
pub(crate) fn columns(header: &[Piece]) -> String {
    let is_part_of_name = |piece: &Piece| match piece {
        Piece::Node(node) => !node.is(Flags::ICON) && !node.role.is_toggle(),
        _ => true,
    };
    let mut names = Vec::new();
    for cell in header.split(|piece| matches!(piece, Piece::Bar)) {
        let name: Vec<Piece> = cell.iter().copied().filter(is_part_of_name).collect();
        names.push(line::plain(&name));
    }
    names.join(" | ")
}

fn start_line(out: &mut String, indent: usize) {
    if !out.is_empty() {
        out.push('\n');
    }
    out.extend(std::iter::repeat_n(' ', indent.min(DEEPEST_INDENT)));
}
