//! Reading the small pieces that selectors and locator source share: words, strings and regular expressions.

use pith_view::text::{clip, quote};

use super::Parsed;
use super::step::Pattern;

/// A piece of the caller's text, fit to stand in an error.
pub fn shown(text: &str) -> String {
    quote(&clip(text, 40)).into_string()
}

/// The text that is still to be read.
pub struct Cursor<'a>(pub &'a str);

impl<'a> Cursor<'a> {
    /// The next character after white space.
    pub fn peek(&mut self) -> Option<char> {
        self.0 = self.0.trim_start();
        self.0.chars().next()
    }

    /// Takes the token if it comes next.
    pub fn eat(&mut self, token: &str) -> bool {
        self.0.trim_start().strip_prefix(token).map(|rest| self.0 = rest).is_some()
    }

    pub fn expect(&mut self, token: &str) -> Parsed<()> {
        if self.eat(token) { Ok(()) } else { Err(self.wanted(token)) }
    }

    pub fn end(&mut self) -> Parsed<()> {
        if self.peek().is_none() { Ok(()) } else { Err(self.wanted("its end")) }
    }

    /// The complaint that something else should have come here.
    pub fn wanted(&mut self, what: &str) -> String {
        match self.peek() {
            Some(_) => format!("expected {what} at {}", shown(self.0)),
            None => format!("expected {what} at its end"),
        }
    }

    /// Takes letters, digits and hyphens, if any.
    pub fn word(&mut self) -> &'a str {
        self.peek();
        self.take_while(|c| c.is_alphanumeric() || c == '-' || c == '_')
    }

    pub fn take_while(&mut self, keep: impl Fn(char) -> bool) -> &'a str {
        let (taken, rest) = self.0.split_at(self.0.find(|c| !keep(c)).unwrap_or(self.0.len()));
        self.0 = rest;
        taken
    }

    pub fn at_string(&mut self) -> bool {
        matches!(self.peek(), Some('"' | '\'' | '`'))
    }

    /// Takes a quoted string, and gives its inside with the escapes still in it.
    fn raw_string(&mut self) -> Parsed<&'a str> {
        if !self.at_string() {
            return Err(self.wanted("text in quotes"));
        }
        let mut chars = self.0.char_indices();
        let opening = chars.next().map(|(_, quote)| quote);
        while let Some((at, c)) = chars.next() {
            if c == '\\' {
                chars.next();
            } else if Some(c) == opening {
                let inside = &self.0[1..at];
                self.0 = &self.0[at + 1..];
                return Ok(inside);
            }
        }
        Err(format!("the quote at {} is not closed", shown(self.0)))
    }

    /// Takes a string in which a backslash stands for the character after it.
    pub fn plain_string(&mut self) -> Parsed<String> {
        let mut chars = self.raw_string()?.chars();
        Ok(std::iter::from_fn(|| chars.next().and_then(|c| if c == '\\' { chars.next() } else { Some(c) })).collect())
    }

    /// Takes a string with JavaScript's escapes.
    pub fn script_string(&mut self) -> Parsed<String> {
        let mut rest = self.raw_string()?;
        // Escapes may spell a character as two halves.
        let mut units = Vec::new();
        while let Some((before, escape)) = rest.split_once('\\') {
            units.extend(before.encode_utf16());
            let (code, length) = escaped(escape).ok_or_else(|| format!("the escape at {} is broken", shown(escape)))?;
            match char::from_u32(code) {
                Some(c) => units.extend_from_slice(c.encode_utf16(&mut [0; 2])),
                None => units.push(u16::try_from(code).unwrap_or(0xFFFD)),
            }
            rest = &escape[length..];
        }
        units.extend(rest.encode_utf16());
        Ok(String::from_utf16_lossy(&units))
    }

    /// Takes `/source/flags`.
    pub fn regex(&mut self) -> Parsed<Pattern> {
        self.expect("/")?;
        let mut chars = self.0.char_indices();
        let mut in_class = false;
        while let Some((at, c)) = chars.next() {
            match c {
                '\\' => drop(chars.next()),
                '[' | ']' => in_class = c == '[',
                '/' if !in_class => {
                    let regex = self.0[..at].to_owned();
                    self.0 = &self.0[at + 1..];
                    return Ok(Pattern::Regex { regex, flags: self.take_while(|c| c.is_ascii_lowercase()).into() });
                }
                _ => {}
            }
        }
        Err("a regular expression has no closing /".into())
    }
}

/// The code that the text after a backslash stands for, and how many of its bytes say so.
fn escaped(text: &str) -> Option<(u32, usize)> {
    let hex = |from: usize, to: usize| u32::from_str_radix(text.get(from..to)?, 16).ok();
    Some(match text.chars().next()? {
        'u' if text.starts_with("u{") => text.find('}').and_then(|end| Some((hex(2, end)?, end + 1)))?,
        'u' => (hex(1, 5)?, 5),
        'x' => (hex(1, 3)?, 3),
        'b' => (0x08, 1),
        't' => (0x09, 1),
        'n' => (0x0A, 1),
        'v' => (0x0B, 1),
        'f' => (0x0C, 1),
        'r' => (0x0D, 1),
        other => (other.into(), other.len_utf8()),
    })
}
