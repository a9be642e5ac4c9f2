//! Reading what the page script `capture.js` writes: one record a line.
//!
//! | Record | Means |
//! | --- | --- |
//! | `<id⇥role⇥flags⇥name⇥…` | An element opens. Further fields are a letter and a value. |
//! | `>` | It closes. |
//! | `"text` | A run of text. |
//! | `=id` | That element and all below it, unchanged since the last capture. |
//!
//! In any text, U+0001 stands for a line break and U+0002 for a tab. Invisible characters are dropped here, and
//! counted with the text that the page script left out as unseen.

use std::cell::Cell;
use std::collections::HashMap;
use std::sync::Arc;

use crate::Role;
use crate::secrets::Secrets;
use crate::text::without_invisible;
use crate::tree::{Detail, Flags, Key, Node};

/// The page script flattens anything deeper than this, so that recursion over a tree is safe.
const DEEPEST: usize = 128;

/// A capture that cannot be read, or that refers to a part we do not have.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {0} of the page's capture cannot be read")]
pub struct Malformed(usize);

/// The tree of document `doc`, which shares its unchanged parts with `last`.
pub fn parse(text: &str, doc: u32, last: Option<&Arc<Node>>, secrets: &Secrets) -> Result<Arc<Node>, Malformed> {
    let wanted = text.split('\n').filter_map(|record| record.strip_prefix('=')?.parse().ok());
    let mut unchanged: HashMap<u32, Option<Arc<Node>>> = wanted.map(|id| (id, None)).collect();
    if let Some(last) = last.filter(|_| !unchanged.is_empty()) {
        collect(last, &mut unchanged);
    }
    // The invisible characters that were dropped from the record being read.
    let dropped = Cell::new(0);
    let decode = |text: &str| {
        let (shown, count) = without_invisible(text);
        dropped.set(dropped.get() + count);
        if shown.contains(['\u{1}', '\u{2}']) {
            return secrets.hide(&with_white_space(&shown)).into_owned();
        }
        secrets.hide(&shown).into_owned()
    };
    let mut open = vec![Node::default()];
    for (at, record) in text.split('\n').enumerate().filter(|(_, record)| !record.is_empty()) {
        let done = match record.split_at_checked(1) {
            Some(("<", fields)) if open.len() <= DEEPEST => {
                let mut node = element(fields, doc, &decode).ok_or(Malformed(at + 1))?;
                if let Some(name) = secrets.name_for_field(&node.extra().value) {
                    node.extra_mut().value = name.to_owned();
                    node.extra_mut().formatted.clear();
                }
                add_unseen(&mut node, dropped.take());
                open.push(node);
                continue;
            }
            Some((">", "")) if open.len() > 1 => open.pop().map(Node::seal),
            Some(("\"", text)) => Some(Node::text(&decode(text))),
            Some(("=", id)) => id.parse().ok().and_then(|id| unchanged.remove(&id).flatten()),
            _ => None,
        };
        let (done, parent) = done.zip(open.last_mut()).ok_or(Malformed(at + 1))?;
        add_unseen(parent, dropped.take());
        parent.children.push(done);
    }
    match &open[..] {
        [top] if top.children.len() == 1 => Ok(top.children[0].clone()),
        _ => Err(Malformed(text.split('\n').count())),
    }
}

fn with_white_space(text: &str) -> String {
    text.replace('\u{1}', "\n").replace('\u{2}', "\t")
}

fn add_unseen(node: &mut Node, characters: usize) {
    if characters > 0 {
        let unseen = &mut node.extra_mut().unseen;
        *unseen = unseen.saturating_add(u32::try_from(characters).unwrap_or(u32::MAX));
    }
}

fn collect(node: &Arc<Node>, wanted: &mut HashMap<u32, Option<Arc<Node>>>) {
    match wanted.get_mut(&node.key.id) {
        Some(place) => *place = Some(node.clone()),
        None => node.children.iter().for_each(|child| collect(child, wanted)),
    }
}

fn element(record: &str, doc: u32, decode: &impl Fn(&str) -> String) -> Option<Node> {
    let mut fields = record.split('\t');
    let (key, role) = (Key { doc, id: fields.next()?.parse().ok()? }, Role::or_generic(fields.next()?));
    let flags = Flags::from_bits_truncate(fields.next()?.parse().ok()?);
    let mut node = Node { flags, name: decode(fields.next().unwrap_or("")).into(), ..Node::new(key, role, "") };
    let mut is_value_altered = false;
    for field in fields {
        let (letter, value) = field.split_at_checked(1)?;
        let (extra, number) = (node.extra_mut(), || value.parse().unwrap_or(0));
        match letter {
            "v" => {
                extra.value = decode(value);
                is_value_altered = extra.value != with_white_space(value);
            }
            // Marks of formatting could split a secret, so that it is not recognised.
            "f" if is_value_altered => {}
            "f" => extra.formatted = decode(value),
            "s" => extra.looks = value.split(' ').map(|word| word.parse().ok()).collect::<Option<_>>()?,
            "t" => extra.datetime = decode(value),
            "h" => extra.href = decode(value),
            "p" => extra.placeholder = decode(value),
            "d" => extra.detail = Detail::parse(value, role, flags, decode),
            "l" if role == Role::Heading => extra.heading_level = number(),
            "l" if matches!(role, Role::Treeitem | Role::Row) => extra.tree_level = number(),
            // A list's number is sent plus one, since a field that is 0 is left out.
            "l" => extra.list_number = u32::checked_sub(number(), 1),
            "i" => extra.index = number(),
            "r" => extra.rows = number(),
            "c" => extra.columns = number(),
            "u" => extra.unseen = number(),
            _ => return None,
        }
    }
    Some(node)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_unchanged_part_is_shared_and_an_unknown_one_is_refused() {
        let none = Secrets::default();
        let first = parse("<1\tgeneric\t0\n<2\ttextbox\t0\tNote\tva\u{1}b\n>\n\"old\n>", 7, None, &none).unwrap();
        let second = parse("<1\tgeneric\t0\n=2\n\"new\n>", 7, Some(&first), &none).unwrap();
        assert!(Arc::ptr_eq(&first.children[0], &second.children[0]));
        assert_eq!(second.children[0].extra().value, "a\nb");
        assert_eq!(parse("<1\tgeneric\t0\n=9\n>", 7, Some(&first), &none).unwrap_err(), Malformed(2));
        assert!(parse(&"<1\tgeneric\t0\n".repeat(100_000), 7, None, &none).is_err());
    }
}
