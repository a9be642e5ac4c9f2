//! Passing over the screens of a grid that cannot hold what a search is after, by the words in their markup alone.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;

use super::DrawnRow;
use crate::text::loose;

/// A row as `skimRows` in the page script `drawn-rows.js` gives it. Its words may be unseen, so none is ever shown.
#[derive(Deserialize)]
pub struct SkimmedRow {
    index: u32,
    top: f64,
    height: f64,
    cells: Vec<String>,
    labels: Vec<String>,
}

/// What one search has skimmed of one grid.
pub struct Skimmer {
    /// The letters and digits of the text that is sought. Markup and a capture may differ in all else.
    sought: String,
    /// The text of each row of the last screen, by its number.
    last_screen: BTreeMap<u32, String>,
    /// The numbers of the rows that were passed over, and of those that were captured.
    passed: BTreeSet<u32>,
    captured: BTreeSet<u32>,
    /// A capture has shown that the markup has all the words that a person sees, and no row has changed since.
    is_trusted: Option<bool>,
}

fn letters(text: &str) -> String {
    loose(text).chars().filter(|c| c.is_alphanumeric()).collect()
}

impl SkimmedRow {
    fn letters(&self) -> String {
        letters(&[self.cells.concat(), self.labels.concat()].concat())
    }
}

impl Skimmer {
    /// For a search for this text.
    pub fn new(sought: &str) -> Self {
        let (passed, captured) = Default::default();
        Self { sought: letters(sought), last_screen: BTreeMap::new(), passed, captured, is_trusted: None }
    }

    /// Whether skimming may still be of use.
    pub fn is_useful(&self) -> bool {
        self.is_trusted != Some(false)
    }

    /// Notes a screen that was captured, and holds its markup against what the capture says.
    pub fn note_captured(&mut self, captured: &[DrawnRow], skimmed: &[SkimmedRow]) {
        self.captured.extend(captured.iter().map(|row| row.index));
        let markup: BTreeMap<u32, String> = skimmed.iter().map(|row| (row.index, row.letters())).collect();
        let agrees = |row: &DrawnRow| {
            let mut words = row.text.split_whitespace().map(letters);
            markup.get(&row.index).is_some_and(|markup| words.all(|word| markup.contains(&word)))
        };
        if self.is_trusted.is_none() && !captured.is_empty() {
            self.is_trusted = Some(captured.iter().all(agrees));
        }
    }

    /// The rows of a screen that can be passed over. `None` if it has to be captured.
    pub fn rows_to_pass(&mut self, skimmed: &[SkimmedRow]) -> Option<Vec<DrawnRow>> {
        let screen: BTreeMap<u32, String> =
            skimmed.iter().map(|row| (row.index, letters(&row.cells.concat()))).collect();
        let last = std::mem::replace(&mut self.last_screen, screen);
        let has_changed = |(index, now): (&u32, &String)| last.get(index).is_some_and(|then| !now.contains(then));
        if self.last_screen.iter().any(has_changed) {
            self.is_trusted = Some(false);
        }
        let must_be_seen =
            |row: &SkimmedRow| self.last_screen[&row.index].is_empty() || row.letters().contains(&self.sought);
        if self.is_trusted != Some(true) || skimmed.is_empty() || skimmed.iter().any(must_be_seen) {
            return None;
        }
        let drawn = |row: &SkimmedRow| DrawnRow::numbered(row.index, row.top, row.height, row.cells.join(" "));
        Some(skimmed.iter().map(drawn).collect())
    }

    /// Notes rows that have been passed over.
    pub fn note_passed<'a>(&mut self, rows: impl Iterator<Item = &'a DrawnRow>) {
        self.passed.extend(rows.map(|row| row.index));
    }

    /// How many rows were passed over and never captured.
    pub fn rows_passed(&self) -> usize {
        self.passed.difference(&self.captured).count()
    }
}
