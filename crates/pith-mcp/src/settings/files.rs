//! Reading the files that a user hands us.

use std::borrow::Cow;
use std::fmt;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use jsonc_parser::errors::ParseError;
use jsonc_parser::{CollectOptions, ParseOptions, ast};
use regex::{Captures, Regex};
use serde_json::Value;

/// The largest file that is read, in bytes.
pub const MAX_FILE: u64 = 64 << 20;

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

/// Bytes as text.
pub struct Decoded<'a> {
    /// Without the byte order mark, and with U+FFFD in place of each malformed sequence.
    pub text: Cow<'a, str>,
    /// Whether there was such a sequence.
    pub malformed: bool,
}

/// Turns bytes into text: UTF-8, unless a byte order mark says UTF-16. All that a user hands us passes through here.
pub fn decode(bytes: &[u8]) -> Decoded<'_> {
    let (text, _, malformed) = UTF_8.decode(bytes);
    Decoded { text, malformed }
}

/// The text of a file, with `\n` for every line ending.
pub fn read_text(path: &Path) -> Result<String, FileError> {
    TextFile::read(path).map(|file| file.text)
}

/// A file's text, and what it takes to write it back the way it was saved.
#[derive(Default)]
pub struct TextFile {
    /// With `\n` for every line ending.
    pub text: String,
    /// The encoding that its byte order mark names, if it has one.
    marked_as: Option<&'static Encoding>,
    crlf: bool,
}

impl TextFile {
    /// Reads a file.
    pub fn read(path: &Path) -> Result<Self, FileError> {
        let file = File::open(path).map_err(|error| unreadable(path, &error))?;
        Self::read_from(path, file)
    }

    /// Reads a stream to its end. Errors call it `path`.
    ///
    /// Malformed text is refused: replacing a byte would change a password, or damage a config that we write back.
    pub fn read_from(path: &Path, input: impl Read) -> Result<Self, FileError> {
        let mut bytes = Vec::new();
        input.take(MAX_FILE + 1).read_to_end(&mut bytes).map_err(|error| unreadable(path, &error))?;
        if bytes.len() as u64 > MAX_FILE {
            return Err(FileError::new(path, None, format!("is over the limit of {} MB", MAX_FILE >> 20)));
        }
        let decoded = decode(&bytes);
        let text = decoded.text.replace("\r\n", "\n").replace('\r', "\n");
        if decoded.malformed {
            let line = text.find(char::REPLACEMENT_CHARACTER).map(|offset| line_at(text.as_bytes(), offset));
            return Err(FileError::new(path, line, "is not Unicode text; save it as UTF-8"));
        }
        let marked_as = Encoding::for_bom(&bytes).map(|(encoding, _)| encoding);
        Ok(Self { text, marked_as, crlf: decoded.text.contains("\r\n") })
    }

    /// The bytes of another text, with this file's encoding, byte order mark and line endings.
    pub fn encode(&self, text: &str) -> Vec<u8> {
        let mut text = if self.crlf { text.replace('\n', "\r\n") } else { text.to_owned() };
        if self.marked_as.is_some() {
            text.insert(0, '\u{feff}');
        }
        // encoding_rs reads UTF-16 but does not write it.
        if self.marked_as == Some(UTF_16LE) {
            text.encode_utf16().flat_map(u16::to_le_bytes).collect()
        } else if self.marked_as == Some(UTF_16BE) {
            text.encode_utf16().flat_map(u16::to_be_bytes).collect()
        } else {
            text.into_bytes()
        }
    }
}

fn unreadable(path: &Path, error: &std::io::Error) -> FileError {
    FileError::new(path, None, format!("cannot be read: {error}"))
}

/// The line of a byte offset, from 1.
pub fn line_at(text: &[u8], offset: usize) -> usize {
    1 + text.iter().take(offset).filter(|&&byte| byte == b'\n').count()
}

/// Parses the text of the file `path`, keeping where each value stands.
pub fn parse_tree<'a>(path: &Path, text: &'a str) -> Result<ast::Value<'a>, FileError> {
    let parsed = jsonc_parser::parse_to_ast(text, &CollectOptions::default(), &JSON_WITH_COMMENTS);
    let value = parsed.map_err(|error| FileError::syntax(path, &error))?.value;
    value.ok_or_else(|| FileError::new(path, None, "is empty; it should hold JSON"))
}

/// Parses the text of the file `path` as JSON that may have comments and trailing commas.
pub fn parse_json(path: &Path, text: &str) -> Result<Value, FileError> {
    parse_tree(path, &without_lone_surrogates(text)).map(Value::from)
}

/// JSON with `\ufffd` for each escape of half a surrogate pair, which no Rust string can hold.
///
/// Playwright writes one into a storage state when a page has stored a text that was cut inside an emoji.
fn without_lone_surrogates(json: &str) -> Cow<'_, str> {
    static ESCAPE: LazyLock<Regex> = LazyLock::new(|| {
        let pair = r"\\u[dD][89abAB][[:xdigit:]]{2}\\u[dD][c-fC-F][[:xdigit:]]{2}";
        let lone = r"\\u[dD][89a-fA-F][[:xdigit:]]{2}";
        Regex::new(&format!(r"\\\\|{pair}|(?<lone>{lone})")).expect("a valid pattern")
    });
    ESCAPE.replace_all(json, |escape: &Captures| match escape.name("lone") {
        Some(_) => r"\ufffd".to_owned(),
        None => escape[0].to_owned(),
    })
}
