//! Gathering a long list from its screens, so that each row counts once: also one that equals another, one whose text
//! changes, and one that moves because rows are added above it.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::screen::{DrawnRow, nodes_by_id};
use super::sheet::{Cells, cells_of_item, cells_of_row, lines_of, merge};
use super::{Layout, Sheet, cell_text, items_of, table_in};
use crate::tree::Node;

/// Places are whole numbers: so many to a pixel, and so many to a row that states its number.
const PER_PIXEL: f64 = 10.0;
const PER_NUMBER: i64 = 1000;
/// Rows that have no place come after all that have one, from here.
const UNPLACED: i64 = i64::MAX / 2;

/// A row of the screen that is being added.
struct Incoming {
    /// Its place and its height, if it has them.
    extent: Option<(i64, i64)>,
    /// The number that it states, or 0.
    index: u32,
    text: String,
    cells: Cells,
}

/// The rows of one list, gathered from the top down.
#[derive(Default)]
pub struct Collector {
    sheet: Sheet,
    /// The height and the stated number of each row that has a place.
    placed: BTreeMap<i64, (i64, u32)>,
    /// The rows that have none, by their text and by how many such stood before them on their screen.
    unplaced: HashMap<(String, usize), i64>,
    /// The places and texts of the last screen.
    last_screen: Vec<(i64, String)>,
    /// What to add to a row's place now, for the place that it had when the reading began.
    shift: i64,
    /// Whether rows are placed by the numbers that they state. The first screen decides.
    is_numbered: Option<bool>,
    /// The screen of columns that is being read.
    column_pass: u32,
    stated_total: u32,
    has_changed: bool,
}

impl Collector {
    /// Adds what a list draws now. `column_pass` differs between screens that show other columns.
    /// Gives the rows of this screen, each as a number that stands for it and all its cells so far.
    pub fn add(&mut self, list: &Node, drawn: &[DrawnRow], column_pass: u32) -> Vec<(i64, Vec<&str>)> {
        if column_pass != self.column_pass {
            (self.column_pass, self.shift) = (column_pass, 0);
            self.last_screen.clear();
        }
        let incoming = match table_in(list) {
            Some(table) => self.rows_of_table(table, drawn),
            None => self.rows_of_list(list, drawn),
        };
        let (mut placed, unplaced): (Vec<_>, Vec<_>) = incoming.into_iter().partition(|row| row.extent.is_some());
        placed.sort_by_key(|row| row.extent);
        let mut keys = self.places_for(&placed);
        self.last_screen = keys.iter().copied().zip(placed.iter().map(|row| row.text.clone())).collect();
        for (key, row) in keys.iter().zip(&placed) {
            self.placed.insert(*key, (row.extent.unwrap_or_default().1, row.index));
        }
        let mut repeats: HashMap<&str, usize> = HashMap::new();
        for row in &unplaced {
            let repeat = *repeats.entry(&row.text).and_modify(|seen| *seen += 1).or_default();
            let next = UNPLACED + self.unplaced.len() as i64;
            keys.push(*self.unplaced.entry((row.text.clone(), repeat)).or_insert(next));
        }
        for (key, row) in keys.iter().zip(placed.into_iter().chain(unplaced)) {
            let cells = self.sheet.rows.entry(*key).or_default();
            if self.sheet.is_list {
                cells.clear();
            }
            merge(cells, row.cells);
        }
        keys.into_iter().map(|key| (key, lines_of(&self.sheet.rows[&key]))).collect()
    }

    fn rows_of_table(&mut self, table: &Node, drawn: &[DrawnRow]) -> Vec<Incoming> {
        let layout = Layout::of(table);
        self.sheet.add_head(table, &layout, &cell_text);
        self.has_changed |= (1..self.stated_total).contains(&table.extra().rows);
        self.stated_total = table.extra().rows;
        let body = layout.body();
        if self.is_numbered.is_none() && !body.is_empty() {
            self.is_numbered = Some(body.iter().filter(|row| row.node.extra().index > 0).count() * 2 > body.len());
        }
        let by_id: HashMap<u32, &DrawnRow> =
            drawn.iter().flat_map(|row| row.ids.iter().map(move |&id| (id, row))).collect();
        let mut rows = Vec::new();
        for row in body {
            let (index, drawn) = (row.node.extra().index, by_id.get(&row.node.key.id));
            let cells = cells_of_row(row, &cell_text);
            let text = lines_of(&cells).join(" ");
            let is_spacer = index == 0 && text.trim().is_empty();
            if is_spacer || drawn.is_some_and(|drawn| drawn.is_placeholder) {
                continue;
            }
            let extent = if self.is_numbered == Some(true) {
                (index > 0).then_some((i64::from(index) * PER_NUMBER, PER_NUMBER))
            } else {
                drawn.map(|drawn| extent_of(drawn))
            };
            rows.push(Incoming { extent, index, text, cells });
        }
        rows
    }

    fn rows_of_list(&mut self, list: &Node, drawn: &[DrawnRow]) -> Vec<Incoming> {
        self.sheet.is_list = self.is_numbered.is_none();
        let incoming = |node: &Node, extent| {
            let cells = cells_of_item(node);
            Incoming { extent, index: 0, text: lines_of(&cells).join(" "), cells }
        };
        if drawn.is_empty() {
            return items_of(list).into_iter().map(|item| incoming(item, None)).collect();
        }
        let nodes = nodes_by_id(list, drawn.iter().flat_map(|row| row.ids.iter().copied()));
        let mut rows = Vec::new();
        for row in drawn.iter().filter(|row| !row.is_placeholder && !row.text.is_empty()) {
            for (part, node) in (0..).zip(row.ids.iter().filter_map(|id| nodes.get(id))) {
                let (top, height) = extent_of(row);
                rows.push(incoming(node, Some((top + part, height))));
            }
        }
        rows
    }

    /// The place under which each row is kept. Rows keep their places unless their texts show that they have moved.
    fn places_for(&mut self, rows: &[Incoming]) -> Vec<i64> {
        let by_place = self.known_places(rows, Vec::new());
        let last_texts: HashMap<i64, &str> = self.last_screen.iter().map(|(key, text)| (*key, &**text)).collect();
        let pairs: Vec<(&str, &str)> =
            by_place.iter().zip(rows).filter_map(|(key, row)| Some((*last_texts.get(key)?, &*row.text))).collect();
        if !pairs.is_empty() && pairs.iter().all(|(then, now)| then == now) {
            return by_place;
        }
        let Some(overlap) = self.overlap_by_text(rows) else {
            self.has_changed |= !pairs.is_empty() && !pairs.iter().any(|(then, now)| are_alike(then, now));
            return by_place;
        };
        let again: Vec<i64> =
            self.last_screen[self.last_screen.len() - overlap..].iter().map(|(key, _)| *key).collect();
        let (last_key, (top, height)) = (again[overlap - 1], rows[overlap - 1].extent.unwrap_or_default());
        let shift = last_key + self.placed[&last_key].0 - (top + height);
        let moved = (shift - std::mem::replace(&mut self.shift, shift)).abs();
        // Rows also move when the list corrects its estimates of their heights, though seldom by whole rows.
        let (pixel, pitch) = (PER_PIXEL as i64, (top - rows[overlap - 2].extent.unwrap_or_default().0).max(1));
        let is_by_whole_rows = (moved + pixel) % pitch <= 2 * pixel;
        self.has_changed |= is_by_whole_rows && self.placed.values().all(|(other, _)| (other - height).abs() <= pixel);
        self.known_places(rows, again)
    }

    /// Goes on from the `keys` of the first rows: each other row takes the place of a known one near it, or a new one.
    fn known_places(&self, rows: &[Incoming], mut keys: Vec<i64>) -> Vec<i64> {
        for row in &rows[keys.len()..] {
            let (top, height) = row.extent.unwrap_or_default();
            let free = keys.last().map_or(i64::MIN, |last| last + 1);
            let place = top + self.shift;
            let near = self.placed.range(place - height / 2..=place + height / 2);
            let same = near.filter(|&(&key, &(known_height, _))| key >= free && (key - place).abs() * 2 < known_height);
            keys.push(same.map(|(&key, _)| key).min_by_key(|key| (key - place).abs()).unwrap_or(place.max(free)));
        }
        keys
    }

    /// How many rows at the start of a screen are those at the end of the last. Equal rows alone prove nothing.
    fn overlap_by_text(&self, rows: &[Incoming]) -> Option<usize> {
        let last = &self.last_screen;
        (2..=rows.len().min(last.len())).rev().find(|&count| {
            let again = &last[last.len() - count..];
            again.iter().zip(rows).all(|((_, then), now)| *then == now.text)
                && again.iter().any(|(_, text)| *text != again[0].1)
        })
    }

    /// Whether rows came, went or changed their order while they were gathered.
    pub fn has_changed(&self) -> bool {
        self.has_changed
    }

    /// Whether the rows were told apart by their text alone, so that equal ones may have counted as one.
    pub fn went_by_text(&self) -> bool {
        self.placed.is_empty() && !self.unplaced.is_empty()
    }

    /// The number that a row states in its grid.
    pub fn stated_number(&self, row: i64) -> Option<u32> {
        self.placed.get(&row).map(|&(_, index)| index).filter(|&index| index > 0)
    }

    /// Whether every column that the table states has been gathered.
    pub fn has_all_columns(&self) -> bool {
        self.sheet.has_all_columns()
    }

    /// All that was gathered.
    pub fn into_sheet(mut self) -> Sheet {
        self.sheet.stack_uneven_parts();
        self.sheet
    }
}

fn extent_of(row: &DrawnRow) -> (i64, i64) {
    ((row.top * PER_PIXEL) as i64, ((row.height * PER_PIXEL) as i64).max(1))
}

/// Whether two texts may be one row at two moments: a price or an age changes, and some of its words stay.
fn are_alike(then: &str, now: &str) -> bool {
    let words: HashSet<&str> = then.split_whitespace().collect();
    now.split_whitespace().any(|word| words.contains(word))
}
