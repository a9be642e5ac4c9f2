//! The dotenv format of `--secrets`. A `$` is never expanded: passwords are full of them.

use std::path::Path;

use super::files::{FileError, line_at, read_text};

/// The names and values in a file, in order.
pub fn read(path: &Path) -> Result<Vec<(String, String)>, FileError> {
    let text = read_text(path)?;
    let (mut rest, mut entries) = (text.trim_start(), Vec::new());
    while !rest.is_empty() {
        if !rest.starts_with('#') {
            let offset = text.len() - rest.len();
            let failed = |cause| FileError::new(path, Some(line_at(text.as_bytes(), offset)), cause);
            entries.push(take_entry(&mut rest).map_err(failed)?);
        }
        rest = rest[first_line(rest).len()..].trim_start();
    }
    Ok(entries)
}

fn first_line(text: &str) -> &str {
    text.split('\n').next().unwrap_or_default()
}

/// Reads one entry, leaving `rest` on its last line.
fn take_entry(rest: &mut &str) -> Result<(String, String), &'static str> {
    const FORM: &str = "expected NAME=value";
    let (name, _) = first_line(rest).split_once(['=', ':']).ok_or(FORM)?;
    *rest = &rest[name.len() + 1..];
    let name = match name.split_whitespace().collect::<Vec<_>>()[..] {
        [name] | ["export", name] if name.chars().all(|c| c.is_alphanumeric() || "_.-".contains(c)) => name,
        _ => return Err(FORM),
    };
    let value = rest.trim_start_matches(|c: char| c != '\n' && c.is_whitespace());
    let Some(quote) = value.chars().next().filter(|c| "\"'`".contains(*c)) else {
        if value.starts_with(['“', '‘']) {
            return Err("the value starts with a curly quote; use straight quotes");
        }
        let line = first_line(rest);
        let end = [" #", "\t#"].iter().filter_map(|comment| line.find(comment)).min().unwrap_or(line.len());
        return Ok((name.into(), line[..end].trim().into()));
    };
    let (mut text, mut chars) = (String::new(), value[1..].chars());
    loop {
        match chars.next().ok_or("the quote is never closed")? {
            c if c == quote => break,
            '\\' if quote == '"' => match chars.next() {
                Some('n') => text.push('\n'),
                Some('r') => text.push('\r'),
                Some(c @ ('"' | '\\')) => text.push(c),
                other => text.extend(['\\'].into_iter().chain(other)),
            },
            c => text.push(c),
        }
    }
    *rest = chars.as_str();
    match first_line(rest).trim_start().chars().next() {
        None | Some('#') => Ok((name.into(), text)),
        Some(_) => Err("text follows the closing quote; put the value in the other kind of quotes"),
    }
}
