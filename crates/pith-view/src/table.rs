//! Rows and columns. This file lines up merged cells and pinned columns; its modules gather tables and lists as data.

mod cell;
mod collector;
mod export;
mod screen;
mod sheet;
mod skim;

use std::collections::BTreeMap;

pub(crate) use self::cell::cell_text;
pub use self::collector::Collector;
pub use self::export::{Addition, Mismatch};
pub use self::screen::{Doubt, DrawnRow, Frontier, Placeholders, RowPlace};
pub use self::sheet::Sheet;
pub use self::skim::{SkimmedRow, Skimmer};
use crate::Role;
use crate::tree::{Flags, Holds, Node};

/// Spans across are cut to this, so that a hostile `colspan` cannot make a row enormous.
const MOST_SPANNED: u32 = 100;
/// A merged cell with more bytes of text than this says it once, and not in each place.
const MOST_REPEATED: usize = 500;
/// Rows times columns. Past this, merged cells take one place each and short rows are not filled up.
const MOST_PLACES: usize = 4_000_000;
/// A stated column is cut to this, so that counting on from it cannot overflow.
const LAST_COLUMN: u32 = 1 << 20;
/// In bytes. A table with no header whose rows hold more text than this on average lays out a page.
const LONGEST_DATA_ROW: usize = 500;

/// One place in a row.
#[derive(Clone, Copy)]
pub(crate) struct Cell<'a> {
    /// From 0.
    pub column: u32,
    pub node: &'a Node,
    pub part: Part,
}

/// Which part of a merged cell a place is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Part {
    Own,
    Below,
    Beside,
}

/// A row, which pinned columns may have spread over several elements.
pub(crate) struct Row<'a> {
    pub node: &'a Node,
    pub header: bool,
    pub cells: Vec<Cell<'a>>,
}

/// A table's rows in order, and what else stands in it.
#[derive(Default)]
pub(crate) struct Layout<'a> {
    pub rows: Vec<Row<'a>>,
    pub others: Vec<&'a Node>,
}

impl<'a> Layout<'a> {
    pub fn of(table: &'a Node) -> Self {
        let mut layout = Self::default();
        let mut parts = Vec::new();
        layout.sort_out(table, &mut parts);
        if parts.iter().all(|row| row.extra().index > 0) {
            parts.sort_by_key(|row| row.extra().index);
        }
        let (mut hanging, mut room) = (BTreeMap::new(), MOST_PLACES);
        for parts in parts.chunk_by(|a, b| a.extra().index > 0 && a.extra().index == b.extra().index) {
            let cells = parts.iter().flat_map(|part| &part.children).flat_map(|child| {
                let cells = child.select(&|node| node.role.is_cell());
                if cells.is_empty() && !is_spacing(child) { vec![&**child] } else { cells }
            });
            let cells = place(cells, &mut hanging, &mut room);
            let mut filled = cells.iter().filter(|cell| cell.node.sums.size > 0).peekable();
            let header = parts[0].is(Flags::HEADER)
                || filled.peek().is_some() && filled.all(|cell| cell.node.role == Role::Columnheader)
                || !cells.is_empty() && cells.iter().all(|cell| cell.node.role == Role::Columnheader);
            // One cell below the names of the columns is the title of a group of rows.
            let is_title = |above: &Row| !parts[0].is(Flags::HEADER) && is_one_cell(&cells) && is_wide(&above.cells);
            let header = header && layout.rows.last().is_none_or(|above| above.header && !is_title(above));
            layout.rows.push(Row { node: parts[0], header, cells });
        }
        layout.take_filters_as_header();
        layout
    }

    /// Below its header a grid may have a row of boxes to filter by, which its rows of data lack.
    fn take_filters_as_header(&mut self) {
        let at = self.rows.len() - self.body().len();
        let has_boxes =
            |row: &Row| row.cells.iter().any(|cell| !cell.node.select(&|node| node.role.is_text_box()).is_empty());
        if let [first, second, ..] = &mut self.rows[at..]
            && at > 0
            && first.cells.iter().all(|cell| !cell::has_words(cell.node))
        {
            first.header = has_boxes(first) && !has_boxes(second);
        }
    }

    fn sort_out(&mut self, node: &'a Node, rows: &mut Vec<&'a Node>) {
        for child in &node.children {
            if child.role == Role::Row {
                rows.push(child);
            } else if child.is_table() || child.select(&|node| node.role == Role::Row).is_empty() {
                self.others.push(child);
            } else {
                self.sort_out(child, rows);
            }
        }
    }

    pub fn body(&self) -> &[Row<'a>] {
        &self.rows[self.rows.iter().take_while(|row| row.header).count()..]
    }

    /// How many rows of data there are, drawn or not.
    pub fn total(&self, table: &Node) -> usize {
        let headers = self.rows.len() - self.body().len();
        (table.extra().rows as usize).saturating_sub(headers).max(self.body().len()).max(table.sums.whole_rows as usize)
    }

    /// Whether the table holds data, and is not just a way to lay out a page.
    pub fn is_data(&self, table: &Node) -> bool {
        let wide = |row: &Row| is_wide(&row.cells);
        let headed = self.rows.first().is_some_and(|row| row.header && wide(row));
        let plain = !table.holds(Holds::TABLE | Holds::HEADING)
            && table.sums.size as usize <= self.rows.len() * LONGEST_DATA_ROW;
        table.role != Role::Table
            || table.sums.whole_rows > 0
            || headed
            || plain && self.rows.iter().filter(|row| wide(row)).count() > 1
    }
}

fn is_wide(cells: &[Cell]) -> bool {
    cells.iter().filter(|cell| cell.part == Part::Own).count() > 1
}

/// Whether one cell takes all the places of a row, of which there are several.
fn is_one_cell(cells: &[Cell]) -> bool {
    cells.len() > 1 && cells[1..].iter().all(|cell| cell.part == Part::Beside)
}

/// Gives each cell its column. `hanging` holds the cells that reach down from earlier rows, and for how many more;
/// `room` is how many places the table has left.
fn place<'a>(
    nodes: impl Iterator<Item = &'a Node>,
    hanging: &mut BTreeMap<u32, (Cell<'a>, u32)>,
    room: &mut usize,
) -> Vec<Cell<'a>> {
    let mut cells: Vec<Cell> = hanging.values().map(|(cell, _)| *cell).collect();
    let taken = cells.len();
    *room = room.saturating_sub(taken);
    hanging.retain(|_, (_, left)| {
        *left -= 1;
        *left > 0 && *room > 0
    });
    let mut column = 0u32;
    for node in nodes {
        let extra = node.extra();
        while cells[..taken].binary_search_by_key(&column, |cell| cell.column).is_ok() {
            column += 1;
        }
        column = extra.index.checked_sub(1).unwrap_or(column).min(LAST_COLUMN);
        for across in 0..extra.columns.clamp(1, if *room > 0 { MOST_SPANNED } else { 1 }) {
            let here = if across == 0 { Part::Own } else { Part::Beside };
            let below = if across == 0 && node.size() <= MOST_REPEATED { Part::Below } else { Part::Beside };
            *room = room.saturating_sub(1);
            cells.push(Cell { column, node, part: here });
            if extra.rows > 1 && hanging.len() < MOST_SPANNED as usize {
                hanging.insert(column, (Cell { column, node, part: below }, extra.rows - 1));
            }
            column += 1;
        }
    }
    cells.sort_by_key(|cell| cell.column);
    cells.dedup_by_key(|cell| cell.column);
    cells
}

/// Whether a node only sets its neighbours apart: the white space between two tags, or a line break.
fn is_spacing(node: &Node) -> bool {
    matches!(node.role, Role::Text | Role::Generic)
        && node.children.is_empty()
        && node.name.trim().is_empty()
        && !node.is_control()
}

/// The table that a node is, or that is most of it, as in a box that scrolls one.
pub fn table_in(node: &Node) -> Option<&Node> {
    node.select(&Node::is_table).into_iter().find(|table| table.size() * 2 >= node.size())
}

/// The items of anything but a table: those that are marked as such, or else its children.
pub(crate) fn items_of(list: &Node) -> Vec<&Node> {
    let is_item = |node: &Node| {
        node.key != list.key
            && matches!(node.role, Role::Row | Role::Listitem | Role::Option | Role::Treeitem | Role::Article)
    };
    let marked = list.select(&is_item);
    // With less of the text, they are lists inside its cards.
    if marked.iter().map(|item| item.size()).sum::<usize>() * 2 > list.size() {
        return marked;
    }
    parts_of(list)
}

/// A node's children, or those of its only child.
fn parts_of(mut node: &Node) -> Vec<&Node> {
    loop {
        let parts: Vec<&Node> = node.children.iter().map(|child| &**child).filter(|child| !is_spacing(child)).collect();
        match parts[..] {
            [only] if !only.children.is_empty() => node = only,
            _ => return parts,
        }
    }
}
