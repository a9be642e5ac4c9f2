//! A table or a list as data.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::hash::{DefaultHasher, Hash, Hasher};

use super::cell::{CellText, cell_text};
use super::{Layout, MOST_PLACES, MOST_REPEATED, Part, Row, is_one_cell, items_of, parts_of, table_in};
use crate::tree::{Flags, Node};
use crate::words::occurrence;

/// A row's cells, by column.
pub(super) type Cells = BTreeMap<u32, CellText>;

/// The text of a table or a list, in rows and columns.
#[derive(Clone, Debug, Default)]
pub struct Sheet {
    headers: BTreeMap<u32, Cells>,
    /// By any number that gives their order.
    pub(super) rows: BTreeMap<i64, Cells>,
    /// How many rows and columns the table says it has.
    total: usize,
    width: usize,
    /// Its columns are only the parts of a list's items.
    pub(super) is_list: bool,
}

impl Sheet {
    /// Whether the node is a table or grid that holds data, and is not just a way to lay out a page.
    pub fn is_data(node: &Node) -> bool {
        node.is_table() && Layout::of(node).is_data(node)
    }

    /// How many rows of data a table draws, and how many it says it has.
    pub fn count_rows(table: &Node) -> (usize, usize) {
        let layout = Layout::of(table);
        (layout.body().len(), layout.total(table))
    }

    /// What a table draws now. Anything else gives a row for each of its items.
    pub fn of(node: &Node) -> Self {
        let Some(table) = table_in(node) else { return Self::of_items(&items_of(node)) };
        let mut sheet = Self::default();
        sheet.add_with(table, &cell_text);
        sheet
    }

    /// A row for each item. Where all have the same number of parts, those are columns.
    pub fn of_items(items: &[&Node]) -> Self {
        let rows = (0..).zip(items.iter().map(|item| cells_of_item(item))).collect();
        let mut sheet = Self { rows, is_list: true, ..Self::default() };
        sheet.stack_uneven_parts();
        sheet
    }

    /// Adds a table's rows, with `text_of` for each cell's text.
    pub(crate) fn add_with(&mut self, table: &Node, text_of: &dyn Fn(&Node) -> String) {
        let layout = Layout::of(table);
        self.add_head(table, &layout, text_of);
        for row in layout.body() {
            self.push(cells_of_row(row, text_of));
        }
    }

    /// Takes in a table's headers and its stated size.
    pub(super) fn add_head(&mut self, table: &Node, layout: &Layout, text_of: &dyn Fn(&Node) -> String) {
        self.total = self.total.max(layout.total(table));
        self.width = self.width.max(table.extra().columns as usize);
        for (at, row) in (0..).zip(layout.rows.iter().take_while(|row| row.header)) {
            let number = if row.node.extra().index == 0 { at } else { row.node.extra().index };
            merge(self.headers.entry(number).or_default(), cells_of_row(row, text_of));
        }
    }

    fn push(&mut self, cells: Cells) {
        let next = self.rows.last_key_value().map_or(0, |(last, _)| last + 1);
        self.rows.insert(next, cells);
    }

    /// Makes each item one cell, unless all have as many parts: a part that is missing would shift the others.
    pub(super) fn stack_uneven_parts(&mut self) {
        let width = self.rows.values().next().map(Cells::len);
        if self.is_list && self.rows.values().any(|cells| Some(cells.len()) != width) {
            for cells in self.rows.values_mut().filter(|cells| cells.len() > 1) {
                *cells = Cells::from([(0, CellText::stacked(cells.values()))]);
            }
        }
    }

    /// Takes the names of its columns from a table that holds nothing else, as grids with a fixed header have them.
    pub fn take_header_from(&mut self, head: &Self) {
        let has_names = self.headers.values().flatten().any(|(_, text)| !text.is_wordless);
        if !has_names && !head.headers.is_empty() && head.rows.is_empty() && head.used().len() >= self.used().len() {
            self.headers = head.headers.clone();
        }
    }

    /// Adds the rows of a further page.
    pub fn extend(&mut self, page: Self) {
        if self.rows.is_empty() && self.headers.is_empty() {
            *self = page;
            return;
        }
        self.total = self.total.max(page.total);
        for cells in page.rows.into_values() {
            self.push(cells);
        }
        self.stack_uneven_parts();
    }

    /// Leaves out the last row, which holds a pager.
    pub fn drop_last_row(&mut self) {
        if self.total == self.rows.len() {
            self.total = self.total.saturating_sub(1);
        }
        self.rows.pop_last();
    }

    /// Whether it is another sheet with more rows added. Half of that one's rows may have changed meanwhile.
    pub fn continues(&self, earlier: &Self) -> bool {
        let text = |cells: &Cells| CellText::stacked(cells.values()).line;
        let same = self.rows.values().zip(earlier.rows.values()).filter(|(now, then)| text(now) == text(then)).count();
        self.rows.len() > earlier.rows.len() && same * 2 >= earlier.rows.len()
    }

    /// The text of its last row, if that ends another sheet too, as a total on each page does.
    pub fn ends_like(&self, other: &Self) -> Option<String> {
        let last = |sheet: &Self| Some(CellText::stacked(sheet.rows.values().next_back()?.values()).line);
        last(self).filter(|text| !text.is_empty() && last(other).as_ref() == Some(text)).map(String::from)
    }

    /// The texts of the rows that are one cell across all columns, such as a group's title or "No data".
    pub fn notes_in(node: &Node) -> Vec<String> {
        let Some(layout) = table_in(node).map(Layout::of) else { return Vec::new() };
        let notes = layout.body().iter().filter(|row| is_one_cell(&row.cells));
        notes.map(|row| cell_text(row.cells[0].node)).collect()
    }

    /// A number that is the same for sheets with the same rows.
    pub fn signature(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        for cells in self.rows.values() {
            cells.hash(&mut hasher);
        }
        hasher.finish()
    }

    /// How many rows have been gathered, and how many the table says it has.
    pub fn progress(&self) -> (usize, usize) {
        (self.rows.len(), self.total.max(self.rows.len()))
    }

    /// Whether every column that the table states has been gathered.
    pub fn has_all_columns(&self) -> bool {
        self.used().len() >= self.width
    }

    /// A copy with what `change` makes of each cell's text.
    pub fn with_texts(&self, mut change: impl FnMut(&str) -> String) -> Self {
        let mut copy = self.clone();
        for cell in copy.headers.values_mut().chain(copy.rows.values_mut()).flat_map(Cells::values_mut) {
            cell.change(&mut change);
        }
        copy
    }

    /// Keeps the rows whose cells pass the test.
    pub fn keep(&mut self, test: impl Fn(&[&str]) -> bool) {
        self.rows.retain(|_, cells| test(&lines_of(cells)));
    }

    pub(super) fn used(&self) -> Vec<u32> {
        let all = self.headers.values().chain(self.rows.values()).flat_map(|row| row.keys().copied());
        all.collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// The columns' names, with those of stacked headers joined. Empty if there is no header.
    pub fn columns(&self) -> Vec<String> {
        let mut stacks: HashMap<u32, Vec<&CellText>> = HashMap::new();
        for (&column, text) in self.headers.values().flatten().filter(|(_, text)| !text.line.is_empty()) {
            stacks.entry(column).or_default().push(text);
        }
        let name = |column: u32| {
            let stack = stacks.remove(&column).unwrap_or_default();
            // A filter, or a handle for the column's width, is no part of its name.
            let has_words = stack.iter().any(|text| !text.is_wordless);
            let mut parts: Vec<&str> =
                stack.iter().filter(|text| !has_words || !text.is_wordless).map(|text| &*text.line).collect();
            parts.dedup();
            parts.join(" ")
        };
        if self.headers.is_empty() { Vec::new() } else { self.used().into_iter().map(name).collect() }
    }

    /// Whether the table is small enough for its cells to be kept under their columns.
    pub fn lines_up(&self) -> bool {
        self.aligned().is_some()
    }

    /// The columns in use, if the table lines up.
    fn aligned(&self) -> Option<Vec<u32>> {
        Some(self.used()).filter(|used| self.rows.len().saturating_mul(used.len()) < MOST_PLACES)
    }

    /// The rows, with each cell on one line: all of one length if the table [lines up](Self::lines_up), else each
    /// with the cells that it has.
    pub fn rows(&self) -> impl Iterator<Item = Vec<&str>> {
        self.rows_as(|cell| &*cell.line)
    }

    pub(super) fn rows_as<'a, T: Default>(&'a self, form: fn(&'a CellText) -> T) -> impl Iterator<Item = Vec<T>> {
        let used = self.aligned();
        self.rows.values().map(move |row| match &used {
            Some(used) => used.iter().map(|column| row.get(column).map(form).unwrap_or_default()).collect(),
            None => row.values().map(form).collect(),
        })
    }

    /// Keeps the rows that hold the most of these words, and says how many of the words that is. If some have `Ann`
    /// as a whole word, those with `Joanna` go.
    pub fn keep_matching(&mut self, words: &str) -> usize {
        let words: Vec<String> =
            words.split_whitespace().map(|word| word.trim_matches([',', '?', '"']).to_lowercase()).collect();
        let score = |cells: &Cells| {
            let text = lines_of(cells).join(" ").to_lowercase();
            // In code, as in `find("Ann")`, these signs part words as a space does.
            let spaced = text.replace(['(', ')', '[', ']', '{', '}', '"', '='], " ");
            let is_whole = |word: &&String| occurrence(&text, word).or_else(|| occurrence(&spaced, word)).is_some();
            let whole = words.iter().filter(is_whole).count();
            (words.iter().filter(|word| text.contains(&**word)).count(), whole)
        };
        let best = self.rows.values().map(score).max().unwrap_or_default();
        self.rows.retain(|_, row| best.0 > 0 && score(row) == best);
        best.0
    }
}

/// Each cell on one line.
pub(super) fn lines_of(cells: &Cells) -> Vec<&str> {
    cells.values().map(|cell| &*cell.line).collect()
}

/// Adds cells to a row. An empty one does not replace text, since a grid empties the cells that leave the screen.
pub(super) fn merge(row: &mut Cells, cells: Cells) {
    for (column, text) in cells {
        if !text.line.is_empty() || !row.contains_key(&column) {
            row.insert(column, text);
        }
    }
}

pub(super) fn cells_of_row(row: &Row, text_of: &dyn Fn(&Node) -> String) -> Cells {
    let mut cells = Cells::new();
    for cell in &row.cells {
        let says = cell.part != Part::Beside || row.header && cell.node.size() <= MOST_REPEATED;
        let text = if says { CellText::new(cell.node, text_of(cell.node)) } else { CellText::default() };
        cells.insert(cell.column, text);
    }
    cells
}

/// A cell for each block of an item, or one for all of it if it has running text.
pub(super) fn cells_of_item(item: &Node) -> Cells {
    let mut parts = parts_of(item);
    if parts.len() < 2 || item.is_field() || parts.iter().any(|part| part.is(Flags::INLINE) && !part.role.is_cell()) {
        parts = vec![item];
    }
    (0..).zip(parts.into_iter().map(|part| CellText::new(part, cell_text(part)))).collect()
}
