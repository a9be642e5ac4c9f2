//! A sheet as CSV, JSON or Markdown, alone or after what a file holds.

use std::collections::HashSet;

use serde::de::IgnoredAny;
use serde_json::Value;

use super::Sheet;
use super::cell::CellText;
use crate::spreadsheet::{self, DELIMITERS, write_csv};

/// How to add a sheet's rows to a file.
#[derive(Debug, PartialEq, Eq)]
pub struct Addition {
    /// How many bytes of the file's text stay.
    pub kept: usize,
    /// What follows them.
    pub text: String,
    /// How many rows the file had.
    pub earlier_rows: usize,
}

/// Why a sheet's rows do not belong in a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Mismatch {
    /// The file has other columns.
    Columns {
        /// The file's first row.
        theirs: Vec<String>,
        /// The sheet's header, or its first row if it has none.
        ours: Vec<String>,
    },
    /// The file is not one JSON array.
    NotAnArray,
}

impl Sheet {
    /// As CSV. A cell that a spreadsheet would run as a formula gets a leading `'`.
    pub fn to_csv(&self) -> String {
        let columns = self.columns();
        let header = (!columns.is_empty()).then(|| columns.iter().map(String::as_str).collect());
        write_csv(header.into_iter().chain(self.rows_as(CellText::lines)), DELIMITERS[0])
    }

    /// Its rows for the end of a CSV file, which must have the same columns.
    pub fn add_to_csv(&self, file: &str) -> Result<Addition, Mismatch> {
        if file.trim().is_empty() {
            return Ok(Addition { kept: 0, text: self.to_csv(), earlier_rows: 0 });
        }
        let (columns, width) = (self.columns(), self.used().len());
        let reader = |delimiter: u8| spreadsheet::reader(file, delimiter);
        let first_row = |delimiter: u8| -> Vec<String> {
            let record = reader(delimiter).into_records().next().and_then(Result::ok).unwrap_or_default();
            record.iter().map(str::to_owned).collect()
        };
        let fits = |delimiter: &u8| {
            let theirs = first_row(*delimiter);
            // A spreadsheet may keep or drop the guard against formulas.
            let is_same = |(a, b): (&String, &String)| a.trim().trim_start_matches('\'') == b.trim_start_matches('\'');
            width == 0 || theirs.len() == width && theirs.iter().zip(&columns).all(is_same)
        };
        // Any line is one cell under a delimiter that it lacks, so one column is not looked for under the others.
        let delimiters = if width == 1 { &DELIMITERS[..1] } else { &DELIMITERS[..] };
        let Some(delimiter) = delimiters.iter().copied().find(fits) else {
            let first = || self.rows().next().unwrap_or_default().into_iter().map(str::to_owned).collect();
            let ours = if columns.is_empty() { first() } else { columns };
            return Err(Mismatch::Columns { theirs: first_row(DELIMITERS[0]), ours });
        };
        let line_end = if file.ends_with('\n') { "" } else { "\n" };
        Ok(Addition {
            kept: file.len(),
            text: line_end.to_owned() + &write_csv(self.rows_as(CellText::lines), delimiter),
            earlier_rows: reader(delimiter).into_records().count().saturating_sub(usize::from(!columns.is_empty())),
        })
    }

    /// As a Markdown table.
    pub fn to_markdown(&self) -> String {
        let line = |cells: Vec<String>| format!("| {} |", cells.join(" | "));
        let width = self.used().len();
        let mut columns: Vec<String> = self.columns().iter().map(|name| name.replace('|', "\\|")).collect();
        columns.resize(width, String::new());
        let mut lines = if width == 0 { Vec::new() } else { vec![line(columns), format!("|{}", "-|".repeat(width))] };
        lines.extend(self.rows_as(CellText::to_markdown).map(line));
        lines.join("\n")
    }

    /// As JSON: an object for each row, or an array for each if the table has no header.
    pub fn to_json(&self) -> String {
        format!("[\n{}\n]\n", self.json_records().join(",\n"))
    }

    /// Its rows for the end of the array in a JSON file.
    pub fn add_to_json(&self, file: &str) -> Result<Addition, Mismatch> {
        if file.trim().is_empty() {
            return Ok(Addition { kept: 0, text: self.to_json(), earlier_rows: 0 });
        }
        let earlier: Vec<IgnoredAny> = serde_json::from_str(file).map_err(|_| Mismatch::NotAnArray)?;
        let open = file.trim_end().strip_suffix(']').ok_or(Mismatch::NotAnArray)?.trim_end();
        let records = self.json_records();
        let comma = if earlier.is_empty() || records.is_empty() { "" } else { "," };
        let text = format!("{comma}\n{}\n]\n", records.join(",\n"));
        Ok(Addition { kept: open.len(), text, earlier_rows: earlier.len() })
    }

    fn json_records(&self) -> Vec<String> {
        let (mut names, mut taken) = (Vec::new(), HashSet::new());
        for (at, name) in self.columns().into_iter().enumerate() {
            let stem = if name.is_empty() { "column" } else { &name };
            let name = if name.is_empty() || taken.contains(&name) { format!("{stem} {}", at + 1) } else { name };
            taken.insert(name.clone());
            names.push(name);
        }
        let record = |cells: Vec<&str>| -> String {
            let pairs = names.iter().cloned().zip(cells.iter().map(|&cell| Value::from(cell)));
            if names.is_empty() { Value::from(cells) } else { pairs.collect() }.to_string()
        };
        self.rows_as(CellText::lines).map(record).collect()
    }
}
