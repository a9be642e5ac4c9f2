//! Reading the files that a user hands us, however they were saved.

use std::fmt;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use jsonc_parser::errors::ParseError;
use jsonc_parser::{CollectOptions, ParseOptions, ast};
use serde_json::Value;

/// The largest file that is read, in bytes.
const MAX_FILE: u64 = 64 << 20;

/// JSON as editors allow it. Whatever could be misread, such as `\U` in a Windows path, stays an error.
pub const JSON_WITH_COMMENTS: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_loose_object_property_names: true,
    allow_single_quoted_strings: true,
    allow_missing_commas: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

/// A file that cannot be used. It never quotes a value, which could be a secret.
#[derive(Debug, thiserror::Error)]
pub struct FileError {
    path: PathBuf,
    line: Option<usize>,
    cause: String,
}

impl FileError {
    pub(crate) fn new(path: &Path, line: Option<usize>, cause: impl ToString) -> Self {
        Self { path: path.into(), line, cause: cause.to_string() }
    }

    pub(crate) fn syntax(path: &Path, error: &ParseError) -> Self {
        let cause = format!("not valid JSON at column {}: {}", error.column_display(), error.kind());
        Self::new(path, Some(error.line_display()), cause)
    }
}

impl fmt::Display for FileError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let line = self.line.map(|line| format!(", line {line}")).unwrap_or_default();
        write!(f, "{}{line}: {}", self.path.display(), self.cause)
    }
}

/// The text of a file in UTF-8 or UTF-16, without a byte order mark and with `\n` for every line ending.
pub fn read_text(path: &Path) -> Result<String, FileError> {
    Saved::read(path).map(|saved| saved.text)
}

/// A file's clean text, and how it was saved.
#[derive(Default)]
pub struct Saved {
    /// As [`read_text`] gives it.
    pub text: String,
    encoding: Encoding,
    marked: bool,
    crlf: bool,
}

#[derive(Clone, Copy, Default)]
enum Encoding {
    #[default]
    Utf8,
    Utf16Le,
    Utf16Be,
}

impl Encoding {
    fn of(bytes: &[u8]) -> Self {
        match bytes {
            [0xFF, 0xFE, ..] | [_, 0, ..] => Self::Utf16Le,
            [0xFE, 0xFF, ..] | [0, _, ..] => Self::Utf16Be,
            _ => Self::Utf8,
        }
    }
}

impl Saved {
    /// Reads a file.
    pub fn read(path: &Path) -> Result<Self, FileError> {
        let mut bytes = Vec::new();
        File::open(path)
            .and_then(|file| file.take(MAX_FILE + 1).read_to_end(&mut bytes))
            .map_err(|error| FileError::new(path, None, format!("cannot be read: {error}")))?;
        if bytes.len() as u64 > MAX_FILE {
            return Err(FileError::new(path, None, format!("is over the limit of {} MB", MAX_FILE >> 20)));
        }
        let encoding = Encoding::of(&bytes);
        let raw = decode(bytes).map_err(|line| FileError::new(path, line, "is not Unicode text; save it as UTF-8"))?;
        let text =
            raw.trim_start_matches('\u{feff}').trim_end_matches('\u{1a}').replace("\r\n", "\n").replace('\r', "\n");
        Ok(Self { text, encoding, marked: raw.starts_with('\u{feff}'), crlf: raw.contains("\r\n") })
    }

    /// Another text, saved the same way.
    pub fn encode(&self, text: &str) -> Vec<u8> {
        let mark = if self.marked { "\u{feff}" } else { "" };
        let text = format!("{mark}{}", text.replace('\n', if self.crlf { "\r\n" } else { "\n" }));
        match self.encoding {
            Encoding::Utf8 => text.into(),
            Encoding::Utf16Le => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            Encoding::Utf16Be => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        }
    }
}

/// UTF-8 or UTF-16 as text. The error is the line of the first bad byte, where that is known.
pub fn decode(bytes: Vec<u8>) -> Result<String, Option<usize>> {
    let unit = match Encoding::of(&bytes) {
        Encoding::Utf16Le => u16::from_le_bytes,
        Encoding::Utf16Be => u16::from_be_bytes,
        Encoding::Utf8 => {
            return String::from_utf8(bytes)
                .map_err(|error| Some(line_at(error.as_bytes(), error.utf8_error().valid_up_to())));
        }
    };
    let (pairs, []) = bytes.as_chunks() else { return Err(None) };
    let text: Option<String> = char::decode_utf16(pairs.iter().copied().map(unit)).map(Result::ok).collect();
    // UTF-32 and binary files read as UTF-16 with zeros between the characters.
    text.filter(|text| !text.contains('\0')).ok_or(None)
}

/// The line of a byte offset, from 1.
pub fn line_at(text: &[u8], offset: usize) -> usize {
    1 + text.iter().take(offset).filter(|&&byte| byte == b'\n').count()
}

/// Parses the text of the file `path`, keeping where each value stands.
pub(super) fn parse_tree<'a>(path: &Path, text: &'a str) -> Result<ast::Value<'a>, FileError> {
    let parsed = jsonc_parser::parse_to_ast(text, &CollectOptions::default(), &JSON_WITH_COMMENTS);
    let value = parsed.map_err(|error| FileError::syntax(path, &error))?.value;
    value.ok_or_else(|| FileError::new(path, None, "is empty; it should hold JSON"))
}

/// Parses the text of the file `path` as JSON that may have comments and trailing commas.
pub fn parse_json(path: &Path, text: &str) -> Result<Value, FileError> {
    pith_view::text::parse_json(text.as_bytes()).or_else(|_| parse_tree(path, text).map(Value::from))
}
