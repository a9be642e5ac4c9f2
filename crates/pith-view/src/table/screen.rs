//! The rows that a long list draws at one moment: which of them have loaded, and how far they join those seen before.

use std::collections::{HashMap, HashSet};

use serde::Deserialize;

use crate::Role;
use crate::tree::{Flags, Node};

/// In pixels. Places that differ by less are the same, but for rounding.
const ROUNDING: f64 = 1.5;
/// The widest gap between two rows that is not a missing row: so many rows' heights, or so many pixels. The heading
/// of a group fits in it.
const WIDEST_GAP_ROWS: f64 = 2.5;
const WIDEST_GAP_PIXELS: f64 = 100.0;
/// So many rows are seen again on the next screen, which shows whether the list has shifted meanwhile.
const OVERLAP_ROWS: usize = 3;
/// In screens: the most that those rows may take of it.
const MOST_OVERLAP: f64 = 0.2;
/// In characters. "Loading…" is shorter than this in any language.
const LONGEST_PLACEHOLDER: usize = 40;
/// So many alike rows in succession may be placeholders; at the end of a screen, two equal ones may.
const SUSPECT_RUN: usize = 3;
/// After so many runs that differ only in numbers have proved to be data, further such runs are taken to be.
const MOST_NUMBERED_DOUBTS: usize = 6;

/// Where the page script `drawn-rows.js` found a row. Lengths are in pixels, from the start of what scrolls.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct RowPlace {
    /// 0 if the capture has no node for it.
    id: u32,
    top: f64,
    height: f64,
    is_blank: bool,
}

/// A row of a long list on one screen.
#[derive(Clone, Debug, Default)]
pub struct DrawnRow {
    /// Its nodes: several if it has pinned columns.
    pub(super) ids: Vec<u32>,
    /// The number that it states, from 1; else 0.
    pub(super) index: u32,
    /// In pixels, from the start of what scrolls.
    pub top: f64,
    /// In pixels.
    pub height: f64,
    /// What it says.
    pub text: String,
    is_blank: bool,
    /// It stands for a row that has not loaded.
    pub is_placeholder: bool,
}

impl DrawnRow {
    /// The rows of a list at these places, from the top.
    pub fn all(list: &Node, places: &[RowPlace]) -> Vec<Self> {
        let nodes = nodes_by_id(list, places.iter().map(|place| place.id));
        let mut rows: Vec<Self> = Vec::new();
        for place in places {
            if rows.last().is_none_or(|last| (last.top - place.top).abs() >= ROUNDING) {
                rows.push(Self { top: place.top, height: place.height, is_blank: true, ..Self::default() });
            }
            let last = rows.len() - 1;
            let row = &mut rows[last];
            row.is_blank &= place.is_blank;
            if let Some(node) = nodes.get(&place.id) {
                row.ids.push(place.id);
                row.index = if node.role == Role::Row { node.extra().index } else { 0 };
                row.text += &node.content(usize::MAX);
                row.is_placeholder |= says_it_is_loading(node);
            }
        }
        rows
    }

    pub(super) fn numbered(index: u32, top: f64, height: f64, text: String) -> Self {
        Self { index, top, height, text, ..Self::default() }
    }

    fn bottom(&self) -> f64 {
        self.top + self.height
    }

    /// Its text without its numbers, which is the same for "Loading row 7" and "Loading row 8".
    fn shape(&self) -> String {
        self.text.replace(char::is_numeric, "")
    }
}

pub(super) fn nodes_by_id(list: &Node, ids: impl Iterator<Item = u32>) -> HashMap<u32, &Node> {
    let ids: HashSet<u32> = ids.filter(|&id| id != 0).collect();
    let nodes = list.select(&|node| node.key.doc == list.key.doc && ids.contains(&node.key.id));
    nodes.into_iter().map(|node| (node.key.id, node)).collect()
}

fn says_it_is_loading(row: &Node) -> bool {
    let is_spinner = |node: &Node| node.role == Role::Progressbar && node.extra().value.is_empty();
    let signs = row.select(&|node| node.is(Flags::BUSY) || is_spinner(node));
    !signs.is_empty() && signs.iter().map(|sign| sign.size()).sum::<usize>() >= row.size()
}

/// A run of alike rows, which may be data or placeholders. Only waiting tells.
#[derive(Clone, Debug)]
pub struct Doubt {
    shape: String,
    /// The rows go on to the end of the screen, and are equal or unlike those above them.
    pub is_strong: bool,
    /// They have the very same text.
    pub is_equal: bool,
}

impl Doubt {
    /// Whether the rows in doubt have been replaced.
    pub fn is_gone_from(&self, rows: &[DrawnRow]) -> bool {
        !rows.is_empty() && rows.iter().all(|row| row.shape() != self.shape)
    }
}

/// What has been learnt of how one list shows the rows that have not loaded.
#[derive(Default)]
pub struct Placeholders {
    placeholder_shapes: HashSet<String>,
    data_shapes: HashSet<String>,
}

impl Placeholders {
    /// Marks the rows that are known to be placeholders.
    pub fn mark(&mut self, rows: &mut [DrawnRow]) {
        let count = rows.len();
        for at in 1..count {
            let (before, row) = (&rows[at - 1], &rows[at]);
            let shape = row.shape();
            let trails_off = (shape.trim_end().ends_with('…') || shape.trim_end().ends_with("..."))
                && shape.chars().count() <= LONGEST_PLACEHOLDER;
            if trails_off && row.text == before.text {
                self.placeholder_shapes.insert(shape);
            }
            // One blank row may be meant.
            if row.is_blank && before.is_blank {
                rows[at - 1].is_placeholder = true;
                rows[at].is_placeholder = true;
            }
        }
        if !self.placeholder_shapes.is_empty() {
            for row in rows {
                row.is_placeholder |= self.placeholder_shapes.contains(&row.shape());
            }
        }
    }

    /// The first run of alike rows that has not been judged.
    pub fn doubt(&self, rows: &[DrawnRow]) -> Option<Doubt> {
        let shaped: Vec<(String, &DrawnRow)> = rows.iter().map(|row| (row.shape(), row)).collect();
        let mut passed = 0;
        for run in shaped.chunk_by(|a, b| a.0 == b.0) {
            passed += run.len();
            let ((shape, first), is_last) = (&run[0], passed == rows.len());
            let is_equal = run.iter().all(|(_, row)| row.text == first.text);
            let is_long = run.len() >= SUSPECT_RUN || is_last && is_equal && run.len() > 1;
            if !is_long || first.is_placeholder || first.text.is_empty() || self.data_shapes.contains(shape) {
                continue;
            }
            if is_equal || self.data_shapes.len() < MOST_NUMBERED_DOUBTS {
                let is_strong = is_last && (is_equal || run.len() < rows.len());
                return Some(Doubt { shape: shape.clone(), is_strong, is_equal });
            }
        }
        None
    }

    /// Notes what the rows in doubt have proved to be.
    pub fn judge(&mut self, doubt: Doubt, are_placeholders: bool) {
        let shapes = if are_placeholders { &mut self.placeholder_shapes } else { &mut self.data_shapes };
        shapes.insert(doubt.shape);
    }
}

/// How far down a list every row has been seen.
#[derive(Clone, Copy, Debug)]
pub struct Frontier {
    /// In pixels, as are the next two.
    pub bottom: f64,
    /// Where the next screen should start.
    pub resume_at: f64,
    /// The height of the last row; 0 before the first.
    pub row_height: f64,
    index: u32,
}

impl Frontier {
    /// For a list that starts, or goes on after a gap, at this place.
    pub fn at(start: f64) -> Self {
        Self { bottom: start, resume_at: start, row_height: 0.0, index: 0 }
    }

    /// Moves over the loaded rows that join it, and says whether there were any. `screen` is a screen's height.
    pub fn advance(&mut self, rows: &[DrawnRow], screen: f64) -> bool {
        let mut has_moved = false;
        for (at, row) in rows.iter().enumerate() {
            if self.has_passed(row) {
                continue;
            }
            let is_spacer = row.is_blank && at + 1 == rows.len();
            if row.is_placeholder || is_spacer || !self.joins(row, at.checked_sub(1).map(|at| &rows[at]), screen) {
                break;
            }
            let resume_at = rows[(at + 1).saturating_sub(OVERLAP_ROWS)].top.max(row.top - screen * MOST_OVERLAP);
            *self = Self { bottom: row.bottom(), resume_at, row_height: row.height, index: row.index };
            has_moved = true;
        }
        has_moved
    }

    /// Whether a row lies behind it.
    pub fn has_passed(&self, row: &DrawnRow) -> bool {
        if self.index > 0 && row.index > 0 { row.index <= self.index } else { row.bottom() <= self.bottom + ROUNDING }
    }

    fn joins(&self, row: &DrawnRow, above: Option<&DrawnRow>, screen: f64) -> bool {
        if self.row_height == 0.0 {
            // A header may stand before the first row.
            return row.top <= self.bottom + screen;
        }
        if self.index > 0 && row.index == self.index + 1 || row.top <= self.bottom + ROUNDING {
            return true;
        }
        let is_numbered = self.index > 0 && row.index > 0;
        let widest = if is_numbered { row.height / 2.0 } else { WIDEST_GAP_PIXELS.max(row.height * WIDEST_GAP_ROWS) };
        above.is_some_and(|above| row.top - above.bottom() <= widest)
    }
}
