//! The lines of Stagehand's trees.

use std::borrow::Cow;

use super::entries::{Entry, ForeignTree, Syntax, split_attributes, split_indent};
use crate::text::squash;

/// How many lines of an application's own may stand before the tree, such as a title and an address. With more,
/// the text is taken for something else.
const PREAMBLE: usize = 4;

/// Parses a tree, and returns the text before it too. `None` if the text is something else.
pub(super) fn parse(text: &str) -> Option<(&str, ForeignTree<'_>)> {
    let mut entries: Vec<Entry> = Vec::new();
    let (mut end, mut tree_start, mut entry_end) = (0, 0, 0);
    for (number, whole) in text.split_inclusive('\n').enumerate() {
        let start = end;
        end += whole.len();
        let (indent, line) = split_indent(whole);
        match (entry(line), entries.last_mut()) {
            (Some(entry), last) => {
                if last.is_none() {
                    // `[1] Note: …` is as likely a log or a list of sources.
                    let bare = entry.id.contains('-') && text[..start].trim().is_empty();
                    if !bare && entry.role != "RootWebArea" {
                        return None;
                    }
                    tree_start = start;
                }
                entries.push(Entry { indent, ..entry });
                entry_end = end;
            }
            (None, Some(_)) if line.is_empty() => {}
            (None, Some(last)) => {
                let (remainder, attributes) = split_attributes(line, is_state);
                last.text = &text[entry_end..start + indent + remainder.len()];
                if !attributes.is_empty() {
                    last.attributes = attributes;
                }
            }
            (None, None) if number < PREAMBLE => {}
            (None, None) => return None,
        }
    }
    (!entries.is_empty()).then(|| (&text[..tree_start], ForeignTree { syntax: Syntax::Stagehand, entries }))
}

fn is_state(attribute: &str) -> bool {
    matches!(attribute, "checked" | "selected")
}

fn entry(line: &str) -> Option<Entry<'_>> {
    let (id, remainder) = line.strip_prefix('[')?.split_once(']')?;
    let (remainder, attributes) = split_attributes(remainder.strip_prefix([' ', '\u{a0}'])?, is_state);
    let (role, name) = remainder.split_once(':').unwrap_or((remainder, ""));
    let tag = role.strip_prefix("scrollable, ").or(role.strip_prefix("input, ")).unwrap_or(role);
    let word = |text: &str, fits: fn(&u8) -> bool| !text.is_empty() && text.bytes().all(|b| fits(&b) || b == b'-');
    let valid = word(id, u8::is_ascii_digit) && word(tag, |byte| byte.is_ascii_alphanumeric() || b"#_.".contains(byte));
    valid.then_some(Entry { id, role, name: name.trim_ascii(), attributes, ..Entry::default() })
}

/// An entry's name with its further lines.
pub(super) fn name<'a>(entry: &Entry<'a>) -> Cow<'a, str> {
    if entry.text.is_empty() { entry.name.into() } else { squash(&format!("{} {}", entry.name, entry.text)).into() }
}

/// Writes an entry, under another name if one is given.
pub(super) fn write(out: &mut String, entry: &Entry, name: Option<&str>) {
    let name = name.unwrap_or(entry.name);
    out.extend(["[", entry.id, "] ", entry.role, if name.is_empty() { "" } else { ": " }, name, entry.attributes]);
}
