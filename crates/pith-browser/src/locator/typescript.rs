//! Steps written out as the source of a Playwright locator.

use std::fmt::Write;

use super::selector;
use super::step::{Pattern, Role, Step};

/// The calls for the steps within one frame.
pub fn chain(steps: &[Step]) -> String {
    steps.iter().map(call).collect::<Vec<_>>().join(".")
}

fn call(step: &Step) -> String {
    let locator = |selector: &str| format!("locator({})", string(selector));
    match step {
        Step::Role(role) => get_by_role(role),
        Step::Text { value } => get_by("Text", value),
        Step::Label { value } => get_by("Label", value),
        Step::Placeholder { value } => get_by("Placeholder", value),
        Step::AltText { value } => get_by("AltText", value),
        Step::Title { value } => get_by("Title", value),
        Step::TestId { value } => format!("getByTestId({})", pattern(value)),
        Step::OwnText { value } => locator(&format!("text={}", selector::quoted(value))),
        Step::Id { value } => locator(&id_css(value)),
        Step::Css { value } if selector::implies_css(value) => locator(value),
        Step::Css { value } => locator(&format!("css={value}")),
        Step::Xpath { value } => locator(&format!("xpath={value}")),
        Step::Element { doc, id } => locator(&format!("internal:element={doc}:{id}")),
        Step::Chain { value } => format!("locator(page.{})", chain(value)),
        Step::HasText { value } => format!("filter({{ hasText: {} }})", filter_pattern(value)),
        Step::HasNotText { value } => format!("filter({{ hasNotText: {} }})", filter_pattern(value)),
        Step::Has { value } => format!("filter({{ has: page.{} }})", chain(value)),
        Step::HasNot { value } => format!("filter({{ hasNot: page.{} }})", chain(value)),
        Step::And { value } => format!("and(page.{})", chain(value)),
        Step::Or { value } => format!("or(page.{})", chain(value)),
        Step::Visible { value } => format!("filter({{ visible: {value} }})"),
        Step::Nth { value: 0 } => "first()".into(),
        Step::Nth { value: -1 } => "last()".into(),
        Step::Nth { value } => format!("nth({value})"),
    }
}

/// CSS for the element with this id.
pub fn id_css(id: &str) -> String {
    let plain = |c: char| c.is_ascii_alphanumeric() || c == '-' || c == '_';
    if id.starts_with(|c: char| c.is_ascii_alphabetic()) && id.chars().all(plain) {
        format!("#{id}")
    } else {
        format!("[id={}]", selector::quoted(id).replace('\n', "\\a "))
    }
}

fn is_exact(value: &Pattern) -> bool {
    matches!(value, Pattern::Text { exact: true, .. })
}

fn get_by(kind: &str, value: &Pattern) -> String {
    format!("getBy{kind}({}{})", pattern(value), if is_exact(value) { ", { exact: true }" } else { "" })
}

fn get_by_role(role: &Role) -> String {
    let name = role.name.iter().map(|name| format!("name: {}", pattern(name)));
    let exact = role.name.iter().filter(|name| is_exact(name)).map(|_| "exact: true".to_owned());
    let states = role.states.iter().map(|(state, value)| format!("{state}: {}", value.to_string().replace('"', "'")));
    match name.chain(exact).chain(states).collect::<Vec<_>>().join(", ") {
        options if options.is_empty() => format!("getByRole({})", string(&role.role)),
        options => format!("getByRole({}, {{ {options} }})", string(&role.role)),
    }
}

/// Filters have no `exact`, so a whole text is written as a regular expression.
fn filter_pattern(value: &Pattern) -> String {
    let Pattern::Text { text, exact: true } = value else { return pattern(value) };
    let words: Vec<_> = text.split_whitespace().map(regex::escape).collect();
    pattern(&Pattern::Regex { regex: format!(r"^\s*{}\s*$", words.join(r"\s+")), flags: String::new() })
}

fn pattern(value: &Pattern) -> String {
    let (regex, flags) = match value {
        Pattern::Text { text, .. } => return string(text),
        Pattern::Regex { regex, flags } => (regex, flags),
    };
    // Nothing in the source may end the literal or its line.
    let mut literal = String::new();
    let mut chars = regex.chars();
    while let Some(c) = chars.next() {
        let (escaped, c) = if c == '\\' { (true, chars.next().unwrap_or(c)) } else { (c == '/', c) };
        if escaped && !is_unprintable(c) {
            literal.push('\\');
        }
        push_printable(&mut literal, c);
    }
    format!("/{}/{flags}", if literal.is_empty() { "(?:)" } else { &literal })
}

/// A JavaScript string in single quotes.
fn string(text: &str) -> String {
    let mut literal = String::from("'");
    for c in text.chars() {
        if c == '\'' || c == '\\' {
            literal.push('\\');
        }
        push_printable(&mut literal, c);
    }
    literal + "'"
}

/// Line ends, other control characters, and the glyphs of icon fonts.
fn is_unprintable(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}' | '\u{2029}' | '\u{E000}'..='\u{F8FF}')
}

fn push_printable(literal: &mut String, c: char) {
    if is_unprintable(c) {
        let _ = write!(literal, "\\u{:04x}", u32::from(c));
    } else {
        literal.push(c);
    }
}
