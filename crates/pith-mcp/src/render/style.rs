//! How a client wants a result to be given. An action says what to do; a style says only how to show it.

use pith_view::Query;
use schemars::JsonSchema;
use serde::Deserialize;

use super::json::JsonForm;
use crate::settings::Level;

/// How the result of one action is given.
#[derive(Default)]
pub struct Style {
    pub form: Form,
    /// The result is saved under this name, and the reply only says so.
    pub file: Option<String>,
    /// It is added to that file, and does not replace it.
    pub append: bool,
}

/// What a file's name says that it holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Csv,
    Json,
    Text,
}

/// What of a result is shown.
#[derive(Default)]
pub enum Form {
    /// All that the result's kind needs, with nothing to choose.
    #[default]
    Plain,
    /// A page, to this depth; with `whole`, unranked and unfolded.
    View { depth: Option<usize>, whole: bool },
    /// Up to `most` matches for what was `sought`.
    Matches { sought: String, most: Option<usize> },
    /// Console messages down to a level; with `all`, those of earlier pages too.
    Console { level: Option<Level>, all: bool },
    /// The requests whose addresses match; with `all`, those of earlier pages too.
    Requests { filter: Option<Query>, with_static: bool, all: bool },
    /// One part of a request.
    Request(RequestPart),
    /// The JSON of a locator tool.
    Json(JsonForm),
}

#[derive(Clone, Copy, Deserialize, JsonSchema, PartialEq, Eq)]
#[serde(rename_all = "kebab-case")]
pub enum RequestPart {
    RequestHeaders,
    RequestBody,
    ResponseHeaders,
    ResponseBody,
}

impl Style {
    pub fn new(form: Form, file: Option<String>) -> Self {
        Self { form, file, append: false }
    }

    /// The ending of the file's name, in lower case.
    pub fn file_ending(&self) -> Option<String> {
        Some(self.file.as_deref()?.rsplit_once('.')?.1.to_lowercase())
    }

    /// The format of the file, which is text if there is none.
    pub fn format(&self) -> Format {
        match self.file_ending().as_deref() {
            Some("csv") => Format::Csv,
            Some("json") => Format::Json,
            _ => Format::Text,
        }
    }

    /// Whether the file is one for rows and columns.
    pub fn saves_rows(&self) -> bool {
        self.format() != Format::Text
    }
}
