//! Another server's tree as a flat list of lines that borrow from its text.

use std::borrow::Cow;

use super::{aria, stagehand};

/// How a tree is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Syntax {
    /// `- button "Go" [ref=e3]`
    Playwright,
    /// `[0-3] button: Go`
    Stagehand,
}

/// One line. Its fields are as written, quotes and escapes included.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Entry<'a> {
    /// The spaces before it.
    pub indent: usize,
    /// Empty if it has none.
    pub id: &'a str,
    pub role: &'a str,
    pub name: &'a str,
    /// Each is ` [key]` or ` [key=value]`.
    pub attributes: &'a str,
    /// Playwright's text after the colon, or the further lines of a Stagehand name.
    pub text: &'a str,
    /// Everything before the colon stands in single quotes.
    pub quoted: bool,
    /// It heads a part of an incremental snapshot.
    pub changed: bool,
}

impl<'a> Entry<'a> {
    /// Each attribute's key and value; the value of a bare key is empty.
    pub fn attributes(&self) -> impl Iterator<Item = (&'a str, &'a str)> + use<'a> {
        let each = self.attributes.split(']').filter_map(|part| part.strip_prefix(" ["));
        each.map(|attribute| attribute.split_once('=').unwrap_or((attribute, "")))
    }

    /// Whether it is a run of text, with no element of its own.
    pub fn is_text(&self) -> bool {
        matches!(self.role, "text" | "StaticText" | "InlineTextBox")
    }
}

/// Splits the attributes that `known` accepts off the end of a line.
pub(super) fn split_attributes(line: &str, known: impl Fn(&str) -> bool) -> (&str, &str) {
    let mut remainder = line;
    while let Some((before, attribute)) = remainder.strip_suffix(']').and_then(|open| open.rsplit_once('[')) {
        match before.strip_suffix(' ') {
            Some(before) if known(attribute) => remainder = before,
            _ => break,
        }
    }
    line.split_at(remainder.len())
}

/// A line's indentation and the remainder of it.
pub(super) fn split_indent(line: &str) -> (usize, &str) {
    let indent = line.len() - line.trim_start_matches([' ', '\t', '\u{a0}']).len();
    (indent, line[indent..].trim_ascii_end())
}

/// A parsed tree.
pub(super) struct ForeignTree<'a> {
    pub syntax: Syntax,
    pub entries: Vec<Entry<'a>>,
}

impl<'a> ForeignTree<'a> {
    /// An entry's name as a person would read it.
    pub fn name(&self, entry: &Entry<'a>) -> Cow<'a, str> {
        match self.syntax {
            Syntax::Playwright => aria::name(entry),
            Syntax::Stagehand => stagehand::name(entry),
        }
    }

    /// The text that an entry holds, apart from its name.
    pub fn text(&self, entry: &Entry<'a>) -> Cow<'a, str> {
        match self.syntax {
            Syntax::Playwright => aria::unquote(entry.text),
            Syntax::Stagehand if entry.is_text() => stagehand::name(entry),
            Syntax::Stagehand => "".into(),
        }
    }

    /// The index of each entry's parent.
    pub fn parents(&self) -> Vec<Option<usize>> {
        let mut open: Vec<usize> = Vec::new();
        let mut parents = Vec::with_capacity(self.entries.len());
        for (index, entry) in self.entries.iter().enumerate() {
            while open.pop_if(|last| self.entries[*last].indent >= entry.indent).is_some() {}
            parents.push(open.last().copied());
            open.push(index);
        }
        parents
    }
}
