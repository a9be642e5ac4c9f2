//! The source text of a Playwright locator, in JavaScript. It is parsed, never run.

use serde_json::Value;

use super::cursor::{Cursor, shown};
use super::step::{Pattern, Role, Step};
use super::{Locator, Parsed, deeper, selector};

/// Whether the text starts as a locator's source does.
pub fn begins(text: &str) -> bool {
    let mut cursor = Cursor(text);
    skip_receiver(&mut cursor);
    let method = cursor.word();
    (method.starts_with("getBy") || method == "locator" || method == "frameLocator") && cursor.0.starts_with('(')
}

pub fn parse(text: &str) -> Parsed<Locator> {
    let mut cursor = Cursor(text);
    let locator = calls(&mut cursor, 0)?;
    cursor.eat(";");
    cursor.end().map(|()| locator)
}

fn skip_receiver(cursor: &mut Cursor) {
    cursor.eat("await ");
    cursor.eat("this.");
    if cursor.eat("page") {
        cursor.eat(".");
    }
}

enum Argument {
    Text(String),
    Regex(Pattern),
    /// A number, `true` or `false`.
    Literal(Value),
    Options(Options),
    Locator(Locator),
}

type Options = Vec<(String, Argument)>;

/// `getByRole('row').filter({ hasText: 'Ada' }).first()`.
fn calls(cursor: &mut Cursor, depth: usize) -> Parsed<Locator> {
    skip_receiver(cursor);
    let mut locator = Locator::empty();
    loop {
        let method = cursor.word();
        cursor.expect("(")?;
        let mut arguments = list(cursor, ")", |cursor| argument(cursor, deeper(depth)?))?;
        let options = match arguments.pop() {
            Some(Argument::Options(options)) => options,
            other => {
                arguments.extend(other);
                Vec::new()
            }
        };
        if arguments.len() > 1 {
            return Err(format!("{} takes its options in braces", shown(method)));
        }
        call(&mut locator, method, arguments.pop(), options, depth)?;
        if !cursor.eat(".") {
            return Ok(locator);
        }
    }
}

/// Items with commas between them, up to and including the closing bracket.
fn list<T>(cursor: &mut Cursor, close: &str, item: impl Fn(&mut Cursor) -> Parsed<T>) -> Parsed<Vec<T>> {
    let mut items = Vec::new();
    while !cursor.eat(close) {
        items.push(item(cursor)?);
        if !cursor.eat(",") {
            cursor.expect(close)?;
            break;
        }
    }
    Ok(items)
}

fn argument(cursor: &mut Cursor, depth: usize) -> Parsed<Argument> {
    if cursor.at_string() {
        cursor.script_string().map(Argument::Text)
    } else if cursor.peek() == Some('/') {
        cursor.regex().map(Argument::Regex)
    } else if cursor.eat("{") {
        let option = |cursor: &mut Cursor| {
            let name = if cursor.at_string() { cursor.script_string()? } else { cursor.word().into() };
            cursor.expect(":")?;
            Ok((name, argument(cursor, deeper(depth)?)?))
        };
        list(cursor, "}", option).map(Argument::Options)
    } else if begins(cursor.0) {
        calls(cursor, depth).map(Argument::Locator)
    } else {
        let mut before = Cursor(cursor.0);
        let literal = serde_json::from_str(cursor.word());
        literal.map(Argument::Literal).map_err(|_| before.wanted("text in quotes, a number, true or false"))
    }
}

fn call(locator: &mut Locator, method: &str, first: Option<Argument>, options: Options, depth: usize) -> Parsed<()> {
    if let Some(kind) = method.strip_prefix("getBy") {
        return locator.push(get_by(kind, first, options)?);
    }
    match (method, first) {
        ("locator", Some(Argument::Text(text))) => selector::append(locator, &text, depth)?,
        ("locator", Some(Argument::Locator(inner))) => locator.push(Step::Chain { value: locator.inner(inner)? })?,
        ("frameLocator", Some(Argument::Text(text))) => {
            selector::append(locator, &text, depth)?;
            locator.enter_frame()?;
        }
        ("contentFrame", None) => locator.enter_frame()?,
        ("owner", None) if locator.hops.len() > 1 && locator.at_frame_start() => drop(locator.hops.pop()),
        ("and", Some(Argument::Locator(inner))) => locator.push(Step::And { value: locator.inner(inner)? })?,
        ("or", Some(Argument::Locator(inner))) => locator.push(Step::Or { value: locator.inner(inner)? })?,
        ("first", None) => locator.push(Step::Nth { value: 0 })?,
        ("last", None) => locator.push(Step::Nth { value: -1 })?,
        ("nth", Some(Argument::Literal(index))) => {
            let value = serde_json::from_value(index).map_err(|_| "nth takes a whole number")?;
            locator.push(Step::Nth { value })?;
        }
        ("visible", None) => locator.push(Step::Visible { value: true })?,
        ("filter", None) | ("describe", Some(_)) => {}
        (
            "locator" | "frameLocator" | "contentFrame" | "owner" | "and" | "or" | "first" | "last" | "nth" | "filter",
            _,
        ) => {
            return Err(format!("{method}() does not take these arguments"));
        }
        _ => return Err(format!("{} is not a method that gives a locator; leave it out", shown(method))),
    }
    options.into_iter().try_for_each(|(name, value)| locator.push(filter(locator, &name, value)?))
}

fn filter(locator: &Locator, name: &str, value: Argument) -> Parsed<Step> {
    Ok(match (name, value) {
        ("hasText", value) => Step::HasText { value: pattern(Some(value), false)? },
        ("hasNotText", value) => Step::HasNotText { value: pattern(Some(value), false)? },
        ("has", Argument::Locator(inner)) => Step::Has { value: locator.inner(inner)? },
        ("hasNot", Argument::Locator(inner)) => Step::HasNot { value: locator.inner(inner)? },
        ("visible", Argument::Literal(Value::Bool(value))) => Step::Visible { value },
        _ => {
            let known = "hasText and hasNotText (a text), has and hasNot (a locator) and visible (true or false)";
            return Err(format!("{} does not fit: the filters are {known}", shown(name)));
        }
    })
}

/// The step for `getByRole`, `getByText` and their like.
fn get_by(kind: &str, first: Option<Argument>, mut options: Options) -> Parsed<Step> {
    let mut take = |name| options.iter().position(|(key, _)| key == name).map(|at| options.remove(at).1);
    let exact = matches!(take("exact"), Some(Argument::Literal(Value::Bool(true))));
    if kind == "Role" {
        let Some(Argument::Text(role)) = first else { return Err("getByRole takes a role in quotes".into()) };
        let mut role = Role::new(&role, take("name").map(|name| pattern(Some(name), exact)).transpose()?);
        for (state, value) in options {
            let value = match value {
                Argument::Literal(value) => value,
                Argument::Text(text) => text.into(),
                _ => Value::Null,
            };
            role.require(&state, value)?;
        }
        return Ok(Step::Role(role));
    }
    if let Some((name, _)) = options.first() {
        return Err(format!("only getByRole has options other than exact, such as {}", shown(name)));
    }
    let mut letters = kind.chars();
    let name: String = letters.next().map(|first| first.to_ascii_lowercase()).into_iter().chain(letters).collect();
    Step::by_text(&name, pattern(first, exact)?).ok_or_else(|| {
        format!("getBy goes with Role, Text, Label, Placeholder, AltText, Title or TestId, not {}", shown(kind))
    })
}

fn pattern(argument: Option<Argument>, exact: bool) -> Parsed<Pattern> {
    match argument {
        Some(Argument::Text(text)) => Ok(Pattern::text(text, exact)),
        Some(Argument::Regex(regex)) => Ok(regex),
        _ => Err("expected text in quotes or a regular expression".into()),
    }
}
