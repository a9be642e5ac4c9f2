//! The lines of Playwright's snapshots, a small subset of YAML.

use std::borrow::Cow;

use super::entries::{Entry, ForeignTree, Syntax, split_attributes, split_indent};

const CHANGED: &str = "<changed> ";

/// Parses a snapshot. `None` if a line is not an item of a list.
pub(super) fn parse(text: &str) -> Option<ForeignTree<'_>> {
    let lines = text.lines().map(split_indent).filter(|(_, line)| !line.is_empty());
    let entries = lines.map(|(indent, line)| Some(Entry { indent, ..entry(line.strip_prefix("- ")?) }));
    Some(ForeignTree { syntax: Syntax::Playwright, entries: entries.collect::<Option<_>>()? })
}

/// Whether every line is blank or an item of a list, as in a snapshot.
pub fn is_list(text: &str) -> bool {
    text.lines().all(is_item)
}

pub(super) fn is_item(line: &str) -> bool {
    matches!(line.trim_ascii().as_bytes(), [] | [b'-', b' ', ..])
}

/// Whether a target is one of Playwright's refs, such as `e3` or `f1e3`.
pub fn is_ref(target: &str) -> bool {
    let in_frame = |frame: &str| frame.is_empty() || frame.strip_prefix('f').is_some_and(is_number);
    target.split_once('e').is_some_and(|(frame, element)| in_frame(frame) && is_number(element))
}

pub(super) fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether a list is a snapshot, and not just Markdown.
pub(super) fn is_snapshot(foreign: &ForeignTree) -> bool {
    let plain_role = |entry: &Entry| entry.role.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'/');
    let named = |entry: &Entry| entry.name.starts_with('"') && matches!(entry.role, "heading" | "link" | "button");
    let entries = &foreign.entries;
    entries.iter().any(|entry| !entry.id.is_empty()) || entries.iter().all(plain_role) && entries.iter().any(named)
}

/// Whether a snapshot holds only what changed since the last one.
pub(super) fn is_incremental(text: &str) -> bool {
    text.trim().is_empty()
        || text.lines().filter_map(|line| line.strip_prefix("- ")).any(|item| item.starts_with(CHANGED))
}

fn entry(item: &str) -> Entry<'_> {
    let (item, changed) = item.strip_prefix(CHANGED).map_or((item, false), |item| (item, true));
    let (key, text, quoted) = match item.strip_prefix('\'').and_then(split_quoted) {
        Some((key, remainder)) => (key, remainder.strip_prefix(':').unwrap_or(remainder), true),
        None => {
            let ends_key = |&(at, _): &(usize, &str)| matches!(item.as_bytes().get(at + 1), None | Some(b' '));
            let colon = item.match_indices(':').find(ends_key);
            colon.map_or((item, "", false), |(at, _)| (&item[..at], &item[at + 1..], false))
        }
    };
    let (key, attributes) = split_attributes(key, |attribute| !attribute.contains([' ', '"', ']']));
    let (role, name) = key.split_once(' ').unwrap_or((key, ""));
    let mut entry = Entry { role, name, attributes, text: text.trim_ascii(), quoted, changed, ..Entry::default() };
    entry.id = entry.attributes().find(|(key, _)| *key == "ref").map_or("", |(_, id)| id);
    entry
}

/// Splits at the quote that closes a single-quoted scalar, in which a quote is written twice.
fn split_quoted(text: &str) -> Option<(&str, &str)> {
    let mut from = 0;
    loop {
        let at = from + text[from..].find('\'')?;
        if !text[at + 1..].starts_with('\'') {
            return Some((&text[..at], &text[at + 1..]));
        }
        from = at + 2;
    }
}

/// An entry's name without quotes and escapes.
pub(super) fn name<'a>(entry: &Entry<'a>) -> Cow<'a, str> {
    let name = unquote(entry.name);
    if entry.quoted && name.contains("''") { name.replace("''", "'").into() } else { name }
}

/// Reads a scalar that may stand in double quotes, with the escapes of JSON and YAML's `\x1b`.
pub(super) fn unquote(scalar: &str) -> Cow<'_, str> {
    let Some(mut remainder) = scalar.strip_prefix('"').and_then(|open| open.strip_suffix('"')) else {
        return scalar.into();
    };
    if !remainder.contains('\\') {
        return remainder.into();
    }
    let mut out = String::with_capacity(remainder.len());
    while let Some((before, escape)) = remainder.split_once('\\') {
        out.push_str(before);
        let hex = |end: usize| {
            let code = u32::from_str_radix(escape.get(1..end)?, 16).ok()?;
            Some((char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER), end))
        };
        let (character, length) = match escape.chars().next() {
            Some('n') => ('\n', 1),
            Some('t') => ('\t', 1),
            Some('b' | 'f' | 'r') => (' ', 1),
            Some('x') => hex(3).unwrap_or(('x', 1)),
            Some('u') => hex(5).unwrap_or(('u', 1)),
            Some(other) => (other, other.len_utf8()),
            None => ('\\', 0),
        };
        out.push(character);
        remainder = &escape[length..];
    }
    (out + remainder).into()
}

/// Writes an entry, under another name if one is given.
pub(super) fn write(out: &mut String, entry: &Entry, name: Option<&str>, has_children: bool) {
    let quote = if entry.quoted { "'" } else { "" };
    out.extend(["- ", if entry.changed { CHANGED } else { "" }, quote, entry.role]);
    match name.map(|name| serde_json::Value::from(name).to_string()) {
        Some(name) if entry.quoted => out.extend([" ", &name.replace('\'', "''")]),
        Some(name) => out.extend([" ", &name]),
        None if entry.name.is_empty() => {}
        None => out.extend([" ", entry.name]),
    }
    // That a link or a button can be clicked goes without saying.
    let attributes = match entry.role {
        "link" | "button" => entry.attributes.strip_suffix(" [cursor=pointer]").unwrap_or(entry.attributes),
        _ => entry.attributes,
    };
    out.extend([attributes, quote]);
    if !entry.text.is_empty() {
        out.extend([": ", entry.text]);
    } else if has_children {
        out.push(':');
    }
}
