//! The files of a script, under the usual rules for files.

use std::path::Path;

use pith_view::spreadsheet::{BadCsv, read_records, write_records};
use pith_view::text::inline;
use pith_view::{Safe, safe};
use serde_json::Value;

use super::requests::{Fault, hide_secrets};
use crate::conversation::Conversation;
use crate::render::Report;
use crate::settings::{parse_json, read_text};

/// In characters: a path, and what is wrong with the file.
const LONGEST_FAULT: usize = 400;

fn has_ending(name: &str, endings: &[&str]) -> bool {
    Path::new(name).extension().is_some_and(|own| endings.iter().any(|ending| own.eq_ignore_ascii_case(ending)))
}

fn unreadable(error: impl ToString) -> Fault {
    Fault::said(inline(&error.to_string(), LONGEST_FAULT))
}

impl Conversation {
    pub(super) fn read_file(&self, name: &str) -> Result<String, Fault> {
        read_text(&self.session.readable_path(name)?).map_err(unreadable)
    }

    pub(super) fn load_data(&self, name: &str) -> Result<Value, Fault> {
        let text = self.read_file(name)?;
        if has_ending(name, &["json"]) {
            return parse_json(Path::new(name), &text).map_err(unreadable);
        }
        if !has_ending(name, &["csv", "tsv"]) {
            return Ok(text.into());
        }
        let fault: Safe = match read_records(&text) {
            Ok(records) => return Ok(records.into()),
            Err(BadCsv::RepeatedColumn(column)) => safe!("has two columns named {}; rename one", inline(&column, 60)),
            Err(BadCsv::OpenQuote(line)) => safe!("has a quote on line {} that is never closed; close it", line),
            Err(BadCsv::LongRow(line)) => {
                safe!("has more cells on line {} than in its header; quote cells that hold commas", line)
            }
        };
        Err(Fault::said(safe!("{} {}", inline(name, LONGEST_FAULT), fault)))
    }

    /// Gives the file's path.
    pub(super) fn save_data(&mut self, name: &str, mut data: Value, report: &mut Report) -> Result<Value, Fault> {
        // Before the values are quoted, after which a secret might not be recognised.
        hide_secrets(&mut data, self.session.secrets());
        let text = match &data {
            Value::Null => return Err(Fault::said("pith.save needs data after the file's name")),
            Value::String(text) => text.clone(),
            Value::Array(records) if has_ending(name, &["csv"]) => write_records(records),
            _ if has_ending(name, &["csv"]) => {
                return Err(Fault::said("a .csv file takes an array of rows; use .json for other data"));
            }
            _ => format!("{data:#}\n"),
        };
        let file = self.session.save_text(name, &text)?;
        report.add_script_file(&self.session, &file, data.as_array().map(Vec::len));
        Ok(file.shown.to_string_lossy().into())
    }

    pub(super) fn copy_file(&mut self, from: &str, to: &str, report: &mut Report) -> Result<Value, Fault> {
        let file = self.session.copy_file(from, to)?;
        report.add_script_file(&self.session, &file, None);
        Ok(file.shown.to_string_lossy().into())
    }
}
