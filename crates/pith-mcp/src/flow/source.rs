//! Finding the literals of a script, since only there may a parameter stand.

use std::ops::Range;

/// After one of these a `/` begins a regular expression. After anything else it divides.
const BEFORE_REGEX: &[u8] = b"(,=:[!&|?{;+-*%<>~^";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Between single or double quotes.
    Quoted,
    /// A stretch of text in a template literal.
    Template,
    Regex,
    Comment,
}

/// A part of a script that is not code.
#[derive(Debug, PartialEq, Eq)]
pub struct Literal {
    pub kind: Kind,
    /// What is between its quotes or slashes.
    pub content: Range<usize>,
}

/// The literals and comments of a script, in order.
pub fn literals(source: &str) -> Vec<Literal> {
    let bytes = source.as_bytes();
    let mut literals = Vec::new();
    // For each open brace, whether it began an expression in a template literal.
    let mut braces = Vec::new();
    let (mut at, mut last) = (0, b';');
    while let Some(&byte) = bytes.get(at) {
        let start = at + 1;
        let until = |end: &str| source[start..].find(end).map_or(source.len(), |length| start + length);
        let follows_return = || source[..at].trim_end().ends_with("return");
        let found = match (byte, bytes.get(start)) {
            (b'\'' | b'"', _) => Some((Kind::Quoted, end_of(bytes, start, |rest| rest[0] == byte))),
            (b'/', Some(b'/')) => Some((Kind::Comment, until("\n"))),
            (b'/', Some(b'*')) => Some((Kind::Comment, (until("*/") + 1).min(source.len()))),
            (b'/', _) if BEFORE_REGEX.contains(&last) || follows_return() => {
                Some((Kind::Regex, regex_end(bytes, start)))
            }
            (b'{', _) => {
                braces.push(false);
                None
            }
            (b'`' | b'}', _) if byte == b'`' || braces.pop() == Some(true) => {
                Some((Kind::Template, end_of(bytes, start, |rest| rest[0] == b'`' || rest.starts_with(b"${"))))
            }
            _ => None,
        };
        if !byte.is_ascii_whitespace() && !matches!(found, Some((Kind::Comment, _))) {
            last = byte;
        }
        at = start;
        if let Some((kind, end)) = found {
            literals.push(Literal { kind, content: start..end });
            at = end + 1;
            if kind == Kind::Template && bytes.get(end) == Some(&b'$') {
                braces.push(true);
                (at, last) = (at + 1, b'{');
            }
        }
    }
    literals
}

/// The first place from `at` on that passes the test and is not escaped.
fn end_of(bytes: &[u8], mut at: usize, mut is_end: impl FnMut(&[u8]) -> bool) -> usize {
    while at < bytes.len() && !is_end(&bytes[at..]) {
        at += if bytes[at] == b'\\' { 2 } else { 1 };
    }
    at.min(bytes.len())
}

fn regex_end(bytes: &[u8], start: usize) -> usize {
    let mut is_in_class = false;
    end_of(bytes, start, |rest| {
        is_in_class = rest[0] == b'[' || is_in_class && rest[0] != b']';
        rest[0] == b'/' && !is_in_class
    })
}

/// The script with spaces in place of its literals and comments, so that a search finds only code.
pub fn code_of(source: &str) -> String {
    let (mut code, mut end) = (String::new(), 0);
    for literal in literals(source) {
        code += &source[end..literal.content.start];
        code += &" ".repeat(literal.content.len());
        end = literal.content.end;
    }
    code + &source[end..]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn literals_are_told_from_code_and_comments() {
        let source = r#"a('it\'s', /[/"]x/i, 4 / 2, `b${f({ c: "d" })}e`) // don't"#;
        let found: Vec<&str> = literals(source).into_iter().map(|literal| &source[literal.content]).collect();
        assert_eq!(found, [r"it\'s", r#"[/"]x"#, "b", "d", "e", "/ don't"]);
    }
}
