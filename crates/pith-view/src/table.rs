//! Rows and columns: lining up merged cells and pinned columns, and gathering a table as data.

use std::collections::{BTreeMap, HashMap, HashSet};

use crate::Role;
use crate::tree::{Flags, Holds, Node};

/// Spans across are cut to this, so that a hostile `colspan` cannot make a row enormous.
const MOST_SPANNED: u32 = 100;
/// A merged cell with more bytes of text than this says it once, and not in each place.
const MOST_REPEATED: usize = 500;
/// Rows times columns. Past this, merged cells take one place each and short rows are not filled up.
const MOST_PLACES: usize = 4_000_000;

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
                if cells.is_empty() { vec![&**child] } else { cells }
            });
            let cells = place(cells, &mut hanging, &mut room);
            let mut filled = cells.iter().filter(|cell| cell.node.sums.size > 0).peekable();
            let header = parts[0].is(Flags::HEADER)
                || filled.peek().is_some() && filled.all(|cell| cell.node.role == Role::Columnheader)
                || !cells.is_empty() && cells.iter().all(|cell| cell.node.role == Role::Columnheader);
            let header = header && layout.rows.last().is_none_or(|row| row.header);
            layout.rows.push(Row { node: parts[0], header, cells });
        }
        layout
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
        let wide = |row: &Row| row.cells.iter().filter(|cell| cell.part == Part::Own).count() > 1;
        let headed = self.rows.first().is_some_and(|row| row.header && wide(row));
        let plain = !table.holds(Holds::TABLE | Holds::HEADING) && table.sums.size as usize <= self.rows.len() * 500;
        table.role != Role::Table
            || table.sums.whole_rows > 0
            || headed
            || plain && self.rows.iter().filter(|row| wide(row)).count() > 1
    }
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
        column = extra.index.checked_sub(1).unwrap_or(column).min(1 << 20);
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

/// A table's text, gathered from one look at it or from many as it scrolls.
#[derive(Clone, Debug, Default)]
pub struct Sheet {
    headers: BTreeMap<u32, BTreeMap<u32, Box<str>>>,
    rows: BTreeMap<u32, BTreeMap<u32, Box<str>>>,
    /// Numbers for rows that state none, by element and text, so that one seen twice counts once.
    numbered: HashMap<(u32, String), u32>,
    total: usize,
    width: usize,
}

impl Sheet {
    /// Whether the node is a table or grid that holds data, and is not just a way to lay out a page.
    pub fn is_data(node: &Node) -> bool {
        node.is_table() && Layout::of(node).is_data(node)
    }

    /// What the table draws now.
    pub fn of(table: &Node) -> Self {
        let mut sheet = Self::default();
        sheet.add(table);
        sheet
    }

    /// Adds what the table draws now. Anything but a table gives a row for each of its items.
    pub fn add(&mut self, table: &Node) {
        self.add_with(table, &cell_text);
    }

    pub(crate) fn add_with(&mut self, table: &Node, text_of: &dyn Fn(&Node) -> String) {
        let layout = if table.is_table() { Layout::of(table) } else { items_as_rows(table) };
        self.total = self.total.max(layout.total(table));
        self.width = self.width.max(table.extra().columns as usize);
        let mut repeats: HashMap<String, u32> = HashMap::new();
        for (at, row) in layout.rows.iter().enumerate() {
            let number = match row.node.extra().index {
                0 if row.header => at as u32,
                0 => {
                    let text = row.node.content(usize::MAX);
                    let repeat = *repeats.entry(text.clone()).and_modify(|seen| *seen += 1).or_default();
                    let next = self.numbered.len() as u32;
                    *self.numbered.entry((repeat, text)).or_insert(next)
                }
                stated => stated,
            };
            let cells = if row.header { &mut self.headers } else { &mut self.rows }.entry(number).or_default();
            for cell in &row.cells {
                let says = cell.part != Part::Beside || row.header && cell.node.size() <= MOST_REPEATED;
                let text = if says { text_of(cell.node) } else { String::new() };
                if !text.is_empty() || !cells.contains_key(&cell.column) {
                    cells.insert(cell.column, text.into());
                }
            }
        }
    }

    /// How many rows have been gathered, and how many the table says it has.
    pub fn progress(&self) -> (usize, usize) {
        (self.rows.len(), self.total.max(self.rows.len()))
    }

    /// Whether every column that the table states has been gathered.
    pub fn has_all_columns(&self) -> bool {
        self.used().len() >= self.width
    }

    /// The number that the first row has in its grid.
    pub fn first_row(&self) -> Option<u32> {
        self.rows.keys().next().copied()
    }

    /// Keeps the rows whose cells pass the test.
    pub fn keep(&mut self, test: impl Fn(&[&str]) -> bool) {
        self.rows.retain(|_, row| test(&row.values().map(|cell| &**cell).collect::<Vec<_>>()));
    }

    fn used(&self) -> Vec<u32> {
        let all = self.headers.values().chain(self.rows.values()).flat_map(|row| row.keys().copied());
        all.collect::<std::collections::BTreeSet<_>>().into_iter().collect()
    }

    /// The columns' names, with those of stacked headers joined. Empty if there is no header.
    pub fn columns(&self) -> Vec<String> {
        let mut stacks: HashMap<u32, Vec<&str>> = HashMap::new();
        for (&column, text) in self.headers.values().flatten().filter(|(_, text)| !text.is_empty()) {
            stacks.entry(column).or_default().push(text);
        }
        let name = |column: u32| {
            let mut parts = stacks.remove(&column).unwrap_or_default();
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

    /// The rows: all of one length if the table [lines up](Self::lines_up), else each with the cells that it has.
    pub fn rows(&self) -> impl Iterator<Item = Vec<&str>> {
        let used = self.aligned();
        self.rows.values().map(move |row| match &used {
            Some(used) => used.iter().map(|column| row.get(column).map_or("", |text| text)).collect(),
            None => row.values().map(|text| &**text).collect(),
        })
    }

    /// Keeps the rows that hold the most of these words, and says how many of the words that is.
    pub fn keep_matching(&mut self, words: &str) -> usize {
        let words: Vec<String> =
            words.split_whitespace().map(|word| word.trim_matches([',', '?', '"']).to_lowercase()).collect();
        let score = |row: &BTreeMap<u32, Box<str>>| {
            let text = row.values().map(|cell| cell.to_lowercase()).collect::<Vec<_>>().join(" ");
            words.iter().filter(|word| text.contains(&**word)).count()
        };
        let best = self.rows.values().map(score).max().unwrap_or(0);
        self.rows.retain(|_, row| best > 0 && score(row) == best);
        best
    }

    /// As CSV. A cell that a spreadsheet would run as a formula gets a leading `'`.
    pub fn to_csv(&self) -> String {
        let line = |cells: Vec<&str>| cells.into_iter().map(csv_cell).collect::<Vec<_>>().join(",") + "\n";
        let columns = self.columns();
        let header = (!columns.is_empty()).then(|| columns.iter().map(String::as_str).collect());
        header.into_iter().chain(self.rows()).map(line).collect()
    }

    /// As a Markdown table.
    pub fn to_markdown(&self) -> String {
        let line = |cells: Vec<&str>| {
            format!("| {} |", cells.iter().map(|cell| cell.replace('|', "\\|")).collect::<Vec<_>>().join(" | "))
        };
        let (mut columns, width) = (self.columns(), self.used().len());
        columns.resize(width, String::new());
        let head = [line(columns.iter().map(String::as_str).collect()), format!("|{}", "-|".repeat(width))];
        head.into_iter().filter(|_| width > 0).chain(self.rows().map(line)).collect::<Vec<_>>().join("\n")
    }

    /// As JSON: an object for each row, or an array for each if the table has no header.
    pub fn to_json(&self) -> String {
        let (mut names, mut taken) = (Vec::new(), HashSet::new());
        for (at, name) in self.columns().into_iter().enumerate() {
            let stem = if name.is_empty() { "column" } else { &name };
            let name = if name.is_empty() || taken.contains(&name) { format!("{stem} {}", at + 1) } else { name };
            taken.insert(name.clone());
            names.push(name);
        }
        let record = |cells: Vec<&str>| -> String {
            let pairs = names.iter().cloned().zip(cells.iter().map(|&cell| serde_json::Value::from(cell)));
            if names.is_empty() { serde_json::Value::from(cells) } else { pairs.collect() }.to_string()
        };
        format!("[\n{}\n]\n", self.rows().map(record).collect::<Vec<_>>().join(",\n"))
    }
}

fn items_as_rows(list: &Node) -> Layout<'_> {
    let items = list.select(&|node| {
        matches!(node.role, Role::Row | Role::Listitem | Role::Option | Role::Treeitem | Role::Article)
    });
    let mut holder = list;
    while let [only] = &holder.children[..] {
        holder = only;
    }
    let items = if items.is_empty() { holder.children.iter().map(|child| &**child).collect() } else { items };
    let row = |node| Row { node, header: false, cells: vec![Cell { column: 0, node, part: Part::Own }] };
    Layout { rows: items.into_iter().map(row).collect(), others: Vec::new() }
}

/// A cell's text. One that holds only a tick box says whether it is ticked.
pub(crate) fn cell_text(cell: &Node) -> String {
    match &cell.select(&|node| node.role.is_toggle())[..] {
        [toggle] if toggle.sums.size == cell.sums.size => if toggle.is(Flags::CHECKED) { "true" } else { "" }.into(),
        _ => cell.content(usize::MAX),
    }
}

fn csv_cell(text: &str) -> String {
    let number = text.chars().skip(1).all(|c| c.is_ascii_digit() || matches!(c, '.' | ',' | '%'));
    let formula = text.starts_with(['=', '@', '＝', '＠']) || text.starts_with(['+', '-', '＋', '－']) && !number;
    let text = if formula { format!("'{text}") } else { text.to_owned() };
    if text.contains([',', '"', ';']) { format!("\"{}\"", text.replace('"', "\"\"")) } else { text }
}
