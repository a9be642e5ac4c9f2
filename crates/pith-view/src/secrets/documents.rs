//! Hiding secrets in JSON and CSV value by value, so that the quotes and commas between the values stay.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde::de::IgnoredAny;
use serde_json::Value;

use super::Secrets;

impl Secrets {
    /// The text of a file with this name, without them. JSON and CSV stay well-formed.
    pub fn hide_in_file(&self, name: &str, text: &str) -> String {
        if self.all.is_empty() && self.parameters.is_none() {
            text.to_owned()
        } else if serde_json::from_str::<IgnoredAny>(text).is_ok() {
            self.hide_in_json(text)
        } else if name.to_lowercase().ends_with(".csv") {
            self.hide_in_csv(text)
        } else {
            self.hide(text).into_owned()
        }
    }

    /// JSON, or some whole lines of it, without them. A number that is a secret becomes a string.
    pub fn hide_in_json(&self, json: &str) -> String {
        static SCALAR: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r#""(?:[^"\\]|\\.)*"|-?[0-9][0-9.eE+-]*"#).expect("a valid pattern"));
        if self.all.is_empty() && self.parameters.is_none() {
            return json.to_owned();
        }
        let hide = |scalar: &Captures| {
            let value = match crate::text::parse_json(scalar[0].as_bytes()) {
                Ok(Value::String(text)) => text,
                _ => scalar[0].to_owned(),
            };
            let hidden = self.hide(&value);
            if hidden == value { scalar[0].to_owned() } else { Value::from(hidden).to_string() }
        };
        SCALAR.replace_all(json, hide).into_owned()
    }

    fn hide_in_csv(&self, csv: &str) -> String {
        static CELL: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r#""((?:[^"]|"")*)"|[^,\r\n]+"#).expect("a valid pattern"));
        let hide = |cell: &Captures| {
            let value = cell.get(1).map_or(cell[0].to_owned(), |quoted| quoted.as_str().replace("\"\"", "\""));
            let hidden = self.hide(&value);
            if hidden == value {
                cell[0].to_owned()
            } else if hidden.contains([',', ';', '"', '\r', '\n']) {
                format!("\"{}\"", hidden.replace('"', "\"\""))
            } else {
                hidden.into_owned()
            }
        };
        // A text that is CSV only by its file's name may have a secret across its commas.
        self.hide(&CELL.replace_all(csv, hide)).into_owned()
    }
}
