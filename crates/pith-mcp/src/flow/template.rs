//! The texts of a flow, in which `{{name}}` stands for a parameter. A value stays text wherever it is put.

use std::fmt::Write;
use std::sync::LazyLock;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use pith_view::glob::Glob;
use regex::{Captures, Regex};

/// Names with their values, in order.
pub type Values = Vec<(String, String)>;

/// A parameter or a secret. With a `!` before its name, either is plain text.
static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    let parameter = r"\{\{(?<plain>!*)(?<name>[\p{L}_](?:[\w -]*\w)?)(?:\|(?<filter>url|css|raw))?\}\}";
    Regex::new(&format!(r"{parameter}|<secret>(?<plain_secret>!*)(?<secret>[\w .-]+)</secret>"))
        .expect("a valid pattern")
});
/// All but the characters that mean nothing in any part of an address.
const IN_ADDRESS: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');

/// The kind of text that a value is put into.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot {
    Text,
    Address,
    /// A text to look for, in which `*` stands for anything.
    Pattern,
    /// A regular expression.
    Regex,
    /// JavaScript, inside one of its literals.
    Code,
}

/// What else a value is made fit for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Filter {
    /// A part of an address.
    Url,
    /// A string in a CSS selector.
    Css,
    /// Nothing: it is the start of an address.
    Raw,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Part {
    Text(String),
    Param(String, Option<Filter>),
    Secret(String),
}

pub fn value_of<'a>(values: &'a Values, name: &str) -> Option<&'a str> {
    values.iter().find(|(own, _)| own == name).map(|(_, value)| value.as_str())
}

/// How a parameter is written.
pub fn token(name: &str, filter: Option<Filter>) -> String {
    let filter = match filter {
        None => "",
        Some(Filter::Url) => "|url",
        Some(Filter::Css) => "|css",
        Some(Filter::Raw) => "|raw",
    };
    format!("{{{{{name}{filter}}}}}")
}

pub fn secret_token(name: &str) -> String {
    format!("<secret>{name}</secret>")
}

/// Whether a parameter can be called so.
pub fn is_name(name: &str) -> bool {
    parts(&token(name, None)) == [Part::Param(name.to_owned(), None)]
}

fn is_marked_plain(found: &Captures) -> bool {
    found.name("plain").or(found.name("plain_secret")).is_some_and(|marks| !marks.is_empty())
}

pub fn parts(template: &str) -> Vec<Part> {
    let (mut parts, mut text, mut end) = (Vec::new(), String::new(), 0);
    for found in TOKEN.captures_iter(template) {
        let whole = found.get_match();
        text += &template[end..whole.start()];
        end = whole.end();
        let part = match (found.name("secret"), found.name("filter").map(|filter| filter.as_str())) {
            _ if is_marked_plain(&found) => {
                text += &whole.as_str().replacen('!', "", 1);
                continue;
            }
            (Some(name), _) => Part::Secret(name.as_str().into()),
            (_, None) => Part::Param(found["name"].into(), None),
            (_, Some("url")) => Part::Param(found["name"].into(), Some(Filter::Url)),
            (_, Some("css")) => Part::Param(found["name"].into(), Some(Filter::Css)),
            (_, Some(_)) => Part::Param(found["name"].into(), Some(Filter::Raw)),
        };
        parts.extend((!text.is_empty()).then(|| Part::Text(std::mem::take(&mut text))));
        parts.push(part);
    }
    text += &template[end..];
    parts.extend((!text.is_empty()).then_some(Part::Text(text)));
    parts
}

/// The parameters in a template.
pub fn params_in(template: &str) -> Vec<String> {
    let name = |part| if let Part::Param(name, _) = part { Some(name) } else { None };
    parts(template).into_iter().filter_map(name).collect()
}

/// The template that gives this text: what looks like a parameter gets a `!`. A secret in it stays one.
pub fn plain(text: &str) -> String {
    let marked = |found: &Captures| found[0].replacen("{{", "{{!", 1).replacen("<secret>!", "<secret>!!", 1);
    TOKEN.replace_all(text, marked).into_owned()
}

/// A template in which only the names that pass a test are secrets. A page or a cell may spell any other.
pub fn with_secrets(template: &str, is_secret: impl Fn(&str) -> bool) -> String {
    let marked = |found: &Captures| match found.name("secret") {
        Some(name) if !is_marked_plain(found) && !is_secret(name.as_str()) => {
            secret_token(&format!("!{}", name.as_str()))
        }
        _ => found[0].to_owned(),
    };
    TOKEN.replace_all(template, marked).into_owned()
}

/// The template that gives this text, and has neither parameters nor secrets.
pub fn verbatim(text: &str) -> String {
    with_secrets(&plain(text), |_| false)
}

/// A text in a pattern, where it must not pass for a gap.
pub fn in_pattern(text: &str) -> String {
    text.replace('\\', r"\\").replace('*', r"\*")
}

pub fn in_address(text: &str) -> String {
    utf8_percent_encode(text, IN_ADDRESS).to_string()
}

/// A text as it can stand in any literal of JavaScript: between any quotes, or in a regular expression.
fn in_code(text: &str) -> String {
    let mut code = String::new();
    for c in text.chars() {
        if c.is_ascii() && !c.is_ascii_alphanumeric() && c != ' ' || matches!(c, '\u{2028}' | '\u{2029}') {
            let _ = write!(code, "\\u{:04x}", u32::from(c));
        } else {
            code.push(c);
        }
    }
    code
}

fn in_css(text: &str) -> String {
    text.replace('\\', r"\\").replace('"', "\\\"").replace('\'', r"\'").replace('\n', r"\a ")
}

/// The template with values in place of its parameters. A secret that `values` lacks keeps its name, for the session.
pub fn fill(template: &str, slot: Slot, values: &Values) -> String {
    let mut text = String::new();
    for part in parts(template) {
        let (value, filter) = match &part {
            Part::Text(own) => {
                text += own;
                continue;
            }
            Part::Secret(name) => match value_of(values, name).filter(|_| slot != Slot::Pattern) {
                Some(value) => (value, None),
                None => {
                    text += &secret_token(name);
                    continue;
                }
            },
            Part::Param(name, filter) => (value_of(values, name).unwrap_or_default(), *filter),
        };
        let value = match (filter, slot) {
            (Some(Filter::Url), _) | (None, Slot::Address) => in_address(value),
            (Some(Filter::Css), _) => in_css(value),
            _ => value.to_owned(),
        };
        text += &match slot {
            Slot::Pattern => in_pattern(&value),
            Slot::Regex => regex::escape(&value).replace('/', r"\/"),
            Slot::Code => in_code(&value),
            Slot::Text | Slot::Address => value,
        };
    }
    text
}

/// Reads a pattern, in which `*` is a gap and `\` makes the next character plain.
pub fn glob(pattern: &str) -> Glob {
    let (mut pieces, mut piece, mut chars) = (Vec::new(), String::new(), pattern.chars());
    while let Some(c) = chars.next() {
        match c {
            '*' => pieces.push(std::mem::take(&mut piece)),
            '\\' => piece.push(chars.next().unwrap_or(c)),
            c => piece.push(c),
        }
    }
    pieces.push(piece);
    Glob::new(pieces)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_stays_text_wherever_it_is_put() {
        let values = vec![("who".to_owned(), "a*/b'\"&{{who}}".to_owned())];
        assert_eq!(fill("<{{who}}>", Slot::Text, &values), "<a*/b'\"&{{who}}>");
        assert_eq!(fill("/x?q={{who}}", Slot::Address, &values), "/x?q=a%2A%2Fb%27%22%26%7B%7Bwho%7D%7D");
        let pattern = glob(&fill("{{who}} (*", Slot::Pattern, &values));
        assert!(pattern.matches("a*/b'\"&{{who}} (new)") && !pattern.matches("axx/b'\"&{{who}} (new)"));
        let code = fill("\"{{who}}\"", Slot::Code, &values);
        assert_eq!(serde_json::from_str::<String>(&code).unwrap(), values[0].1);
    }

    #[test]
    fn text_that_looks_like_a_parameter_or_a_secret_stays_as_it_is() {
        for text in ["{{Infobox}}", "{{!x}} {{{y}}}", "{{ not one }}", "<secret>A</secret> <secret>!B</secret>"] {
            assert_eq!(parts(&verbatim(text)), [Part::Text(text.into())]);
        }
    }
}
