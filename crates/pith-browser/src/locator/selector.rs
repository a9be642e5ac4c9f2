//! Playwright's selectors: parts such as `css=form` or `text=Save`, joined by `>>`.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

use super::cursor::{Cursor, shown};
use super::step::{Pattern, Role, Step};
use super::{Locator, Parsed, deeper};

/// Whether the text has a mark of a selector that nobody puts in the name of a control.
pub fn is_unmistakable(text: &str) -> bool {
    static MARK: LazyLock<Regex> = LazyLock::new(|| {
        let part = r"(?:^|>>) *(?:(?:css|xpath|text|role|id|nth|visible|data-test(?:-?id)?|internal:[a-z-]+)=|\(*\.?//[a-zA-Z*]|\.\./)";
        let css = r"\[[a-zA-Z-]+[~|^$*]?=[^\]]+\]|:(?:has|has-text|text|text-is|text-matches|is|not|nth-[a-z-]+)\(|[^ ]:visible";
        Regex::new(&format!("{part}|{css}")).expect("a valid pattern")
    });
    MARK.is_match(text.trim())
}

/// Reads a selector. It may end by entering a frame.
pub fn parse(text: &str, depth: usize) -> Parsed<Locator> {
    let mut locator = Locator::empty();
    append(&mut locator, text, depth)?;
    Ok(locator)
}

/// Adds a selector's steps to a locator.
pub fn append(locator: &mut Locator, text: &str, depth: usize) -> Parsed<()> {
    for part in parts(text) {
        let (engine, body) = engine_of(part.trim());
        let inner = || locator.inner(parse(&whole(body, Cursor::script_string)?, deeper(depth)?)?);
        let step = match engine {
            _ if body.trim().is_empty() => return Err("a part of it is empty".into()),
            "css" => Step::Css { value: body.trim().into() },
            "xpath" => Step::Xpath { value: body.trim().into() },
            "id" => Step::Id { value: body.into() },
            "data-testid" | "data-test-id" | "data-test" => attribute_css(engine, body),
            "text" => plain_text(body.trim())?,
            "role" | "internal:role" => Step::Role(role(body, engine != "role")?),
            "nth" => Step::Nth { value: body.trim().parse().map_err(|_| "nth= takes a whole number")? },
            "visible" => Step::Visible { value: body.trim().parse().map_err(|_| "visible= takes true or false")? },
            "internal:text" => Step::Text { value: text_pattern(body)? },
            "internal:label" => Step::Label { value: text_pattern(body)? },
            "internal:has-text" => Step::HasText { value: text_pattern(body)? },
            "internal:has-not-text" => Step::HasNotText { value: text_pattern(body)? },
            "internal:attr" | "internal:testid" => named_attribute(body, engine == "internal:testid")?,
            "internal:has" => Step::Has { value: inner()? },
            "internal:has-not" => Step::HasNot { value: inner()? },
            "internal:and" => Step::And { value: inner()? },
            "internal:or" => Step::Or { value: inner()? },
            "internal:chain" => Step::Chain { value: inner()? },
            "internal:element" => element(body).ok_or("internal:element= takes two numbers")?,
            "internal:describe" => continue,
            "internal:control" if body == "enter-frame" => {
                locator.enter_frame()?;
                continue;
            }
            _ => return Err(format!("{} is none of css, xpath, text, role, id, data-testid and nth", shown(engine))),
        };
        locator.push(step)?;
    }
    Ok(())
}

/// Splits at each `>>` outside quotes. In `text=Don't`, the apostrophe opens none.
fn parts(text: &str) -> Vec<&str> {
    let (mut parts, mut start, mut quote) = (Vec::new(), 0, None);
    let mut chars = text.char_indices();
    while let Some((at, c)) = chars.next() {
        match c {
            '\\' => drop(chars.next()),
            _ if quote.is_some() => quote = quote.filter(|&opening| opening != c),
            '"' | '\'' | '`' if text[start..at].trim().strip_prefix("text=").is_none_or(str::is_empty) => {
                quote = Some(c);
            }
            '>' if text[at..].starts_with(">>") => {
                parts.push(&text[start..at]);
                start = at + 2;
                chars.next();
            }
            _ => {}
        }
    }
    parts.push(&text[start..]);
    parts
}

/// The engine that a part names or implies, and the text for it.
fn engine_of(part: &str) -> (&str, &str) {
    let is_name =
        |name: &str| !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || "_-:*".contains(c));
    match part.split_once('=') {
        Some((name, body)) if is_name(name.trim()) => (name.trim(), body),
        _ if is_quoted(part) => ("text", part),
        _ if part.trim_start_matches('(').starts_with("//") || part.starts_with("..") => ("xpath", part),
        // No CSS begins so.
        _ if part.trim_start_matches('(').starts_with("./") || part.starts_with("/html") => ("xpath", part),
        _ => ("css", part),
    }
}

/// Whether the CSS can stand as a selector without `css=` before it.
pub fn implies_css(css: &str) -> bool {
    engine_of(css) == ("css", css)
}

fn is_quoted(text: &str) -> bool {
    text.len() > 1 && ['"', '\''].into_iter().any(|quote| text.starts_with(quote) && text.ends_with(quote))
}

/// Reads one thing that must be the whole text.
fn whole<'a, T>(text: &'a str, read: impl FnOnce(&mut Cursor<'a>) -> Parsed<T>) -> Parsed<T> {
    let mut cursor = Cursor(text);
    let value = read(&mut cursor)?;
    cursor.end().map(|()| value)
}

/// The text in double quotes, as both CSS and `text=` read it.
pub fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}

fn attribute_css(name: &str, value: &str) -> Step {
    Step::Css { value: format!("[{name}={}]", quoted(value)) }
}

fn element(body: &str) -> Option<Step> {
    let (doc, id) = body.split_once(':')?;
    Some(Step::Element { doc: doc.parse().ok()?, id: id.parse().ok()? })
}

/// The step for `text=`.
fn plain_text(body: &str) -> Parsed<Step> {
    if is_quoted(body) {
        return Ok(Step::OwnText { value: whole(body, Cursor::plain_string)? });
    }
    let value = match body.strip_prefix('/').and_then(|rest| rest.rsplit_once('/')) {
        Some((regex, flags)) if flags.chars().all(|c| "dgimsuvy".contains(c)) => {
            Pattern::Regex { regex: regex.into(), flags: flags.into() }
        }
        _ => Pattern::text(body, false),
    };
    Ok(Step::Text { value })
}

/// `"Save"i`, `"Save"s` or `/save/i`.
fn text_pattern(body: &str) -> Parsed<Pattern> {
    whole(body, |cursor| match cursor.peek() {
        Some('/') => cursor.regex(),
        _ if cursor.at_string() => Ok(Pattern::text(cursor.script_string()?, is_case_sensitive(cursor))),
        _ => Ok(Pattern::text(cursor.take_while(|_| true), false)),
    })
}

/// Takes the `i` or `s` after a string.
fn is_case_sensitive(cursor: &mut Cursor) -> bool {
    cursor.eat("s") || cursor.eat("S") || !(cursor.eat("i") || cursor.eat("I"))
}

/// `[name]` or `[name op value]`. A text is `exact` if its case matters.
struct Attribute<'a> {
    name: &'a str,
    operator: &'a str,
    value: Option<Pattern>,
}

fn attribute<'a>(cursor: &mut Cursor<'a>) -> Parsed<Attribute<'a>> {
    cursor.expect("[")?;
    let name = cursor.word();
    let operator = ["=", "*=", "^=", "$="].into_iter().find(|operator| cursor.eat(operator)).unwrap_or("");
    let value = match cursor.peek() {
        _ if operator.is_empty() => None,
        Some('/') => Some(cursor.regex()?),
        _ if cursor.at_string() => Some(Pattern::text(cursor.plain_string()?, is_case_sensitive(cursor))),
        _ => Some(Pattern::text(cursor.take_while(|c| c != ']').trim(), true)),
    };
    cursor.expect("]")?;
    Ok(Attribute { name, operator, value })
}

/// The step for `internal:attr=` or `internal:testid=`.
fn named_attribute(body: &str, is_test_id: bool) -> Parsed<Step> {
    let Attribute { name, value, .. } = whole(body, attribute)?;
    let step = match (name, value) {
        (_, None) => None,
        ("data-testid", Some(value)) if is_test_id => Step::by_text("testId", value),
        (_, Some(Pattern::Text { text, .. })) if is_test_id => Some(attribute_css(name, &text)),
        (_, Some(value)) if is_test_id => Step::by_text("testId", value),
        ("alt", Some(value)) => Step::by_text("altText", value),
        ("placeholder" | "title", Some(value)) => Step::by_text(name, value),
        _ => None,
    };
    step.ok_or_else(|| format!("{} gives no value of placeholder, alt, title or a test id", shown(body)))
}

/// `button[name="Save"][pressed]`.
fn role(body: &str, internal: bool) -> Parsed<Role> {
    let mut cursor = Cursor(body);
    let mut role = Role::new(cursor.word(), None);
    if role.role.is_empty() {
        return Err(cursor.wanted("a role"));
    }
    while cursor.peek().is_some() {
        let Attribute { name, operator, value } = attribute(&mut cursor)?;
        match (name, value) {
            ("name", Some(value)) => role.name = Some(name_pattern(operator, value, internal)),
            ("name", None) => return Err("name takes a text".into()),
            (_, value) => {
                let value = match value {
                    Some(Pattern::Text { text, .. }) => serde_json::from_str(&text).unwrap_or(Value::String(text)),
                    other => Value::Bool(other.is_none()),
                };
                role.require(if name == "include-hidden" { "includeHidden" } else { name }, value)?;
            }
        }
    }
    Ok(role)
}

/// `[name="a"i]` is a part of the name in `internal:role`, but the whole name in `role`.
fn name_pattern(operator: &str, value: Pattern, internal: bool) -> Pattern {
    let Pattern::Text { text, exact } = &value else { return value };
    let (start, end) = match (operator, *exact) {
        ("=", true) | ("*=", false) => return value,
        ("=", false) if internal => return value,
        ("=", _) => ("^", "$"),
        ("^=", _) => ("^", ""),
        ("$=", _) => ("", "$"),
        _ => ("", ""),
    };
    let literal = regex::escape(&pith_view::text::squash(text)).replace('/', "\\/");
    Pattern::Regex { regex: format!("{start}{literal}{end}"), flags: if *exact { "" } else { "i" }.into() }
}
