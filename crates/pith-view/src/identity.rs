//! Whether a ref still means what the reader was told: the same control, for the same record.

use std::sync::LazyLock;

use regex::Regex;

use crate::Role;
use crate::text::head;
use crate::tree::{Flags, Holds, Key, Node};

/// An element as the reader knows it.
#[derive(Clone, Debug)]
pub(crate) struct Fingerprint {
    pub role: Role,
    pub name: Box<str>,
    pub href: Box<str>,
    /// The first texts of its row or card.
    record: Vec<Box<str>>,
    /// The first field of a record that has no text, and its value, unless the reader has since set that itself.
    pub field: Option<(Key, Box<str>)>,
    /// The newest element of its document at the time.
    newest: u32,
    /// A link of the site's chrome, which means the same on the next page.
    pub chrome: bool,
    /// The page that it was on.
    pub page: u32,
}

impl Fingerprint {
    /// The element at the end of a path from the root.
    pub fn of(path: &[&Node]) -> Option<Self> {
        let node = *path.last()?;
        let document = path.iter().find(|outer| outer.key.doc == node.key.doc)?;
        let in_chrome = path.iter().any(|outer| outer.role.is_chrome() || outer.is(Flags::CHROME));
        let mut record = Vec::new();
        let card = record_around(path);
        card.into_iter().for_each(|card| collect(card, node, &mut record));
        let field = card
            .filter(|_| record.is_empty())
            .and_then(first_field)
            .filter(|field| field.key != node.key && !field.extra().value.is_empty());
        Some(Self {
            role: node.role,
            name: name_of(node),
            href: node.extra().href.as_str().into(),
            record,
            field: field.map(|field| (field.key, head(&field.extra().value, 60).into())),
            newest: document.sums.newest,
            chrome: in_chrome && is_plain_link(node),
            page: path[0].key.doc,
        })
    }

    /// Whether `now` is the same control for the same record. A record may gain or lose texts. It may also change
    /// some, but not its first, if `reported` says that the reader has been shown the new ones.
    pub fn still(&self, now: &Self, reported: impl Fn(&str) -> bool) -> bool {
        let lost = self.record.iter().filter(|text| !now.record.contains(text)).count();
        let mut gained = now.record.iter().filter(|text| !self.record.contains(text)).peekable();
        let replaced = lost > 0 && gained.peek().is_some();
        let updated = self.record.first() == now.record.first() && gained.all(|text| reported(text));
        self.role == now.role && self.name == now.name && (!replaced || updated) && self.has_value_of(now)
    }

    fn has_value_of(&self, now: &Self) -> bool {
        self.field.as_ref().is_none_or(|(_, value)| now.field.as_ref().is_some_and(|(_, now)| now == value))
    }

    /// The one element that is identical, in an identical record, and made since.
    pub fn twin<'a>(&self, root: &'a Node, doc: u32) -> Option<&'a Node> {
        let mut twins = Vec::new();
        root.visit(&mut |path| {
            let node = path[path.len() - 1];
            let alike = node.role == self.role && node.key.doc == doc && *node.extra().href == *self.href;
            if alike
                && name_of(node) == self.name
                && Self::of(path).is_some_and(|now| now.record == self.record && self.has_value_of(&now))
            {
                twins.push(node);
            }
        });
        match twins[..] {
            [twin] if twin.key.id > self.newest => Some(twin),
            _ => None,
        }
    }
}

/// Whether a link's address alone says what it does.
pub(crate) fn is_plain_link(node: &Node) -> bool {
    let href = &node.extra().href;
    node.role == Role::Link && href.starts_with("http") && !href.ends_with('#')
}

fn first_field(node: &Node) -> Option<&Node> {
    if node.is_field() { Some(node) } else { node.children.iter().take(40).find_map(|child| first_field(child)) }
}

fn name_of(node: &Node) -> Box<str> {
    if node.is_control() { head(&node.label(), 400).into() } else { node.name.clone() }
}

/// The row or card that an element belongs to.
fn record_around<'a>(path: &[&'a Node]) -> Option<&'a Node> {
    let node = path.last()?;
    let is_record = |pair: &&[&Node]| {
        let (parent, card) = (pair[0], pair[1]);
        let shape = |node: &Node| (node.role, node.sums.controls);
        let alike = || parent.children.iter().take(50).filter(|other| shape(other) == shape(card)).count() > 1;
        let unnamed =
            card.role == Role::Generic && card.sums.size < 1000 && !node.is_field() && !card.holds(Holds::TABLE);
        (card.sums.size > node.sums.size || card.holds(Holds::FIELD) && !node.is_field())
            && (matches!(card.role, Role::Row | Role::Listitem | Role::Article) || unnamed && alike())
    };
    let row = path.iter().rev().take(6).find(|outer| outer.role == Role::Row).copied();
    row.or_else(|| path.windows(2).rev().take(8).find(is_record).map(|pair| pair[1]))
}

fn collect(node: &Node, except: &Node, texts: &mut Vec<Box<str>>) {
    static TICKING: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = r"(?i-u)\b(\w+ [a-z]+|\w+) ago\b|\b(just )?now\b|\d+:\d\d:\d\d|^\d+ ?(%|s|sec[a-z]*)$";
        Regex::new(pattern).expect("a valid pattern")
    });
    if texts.len() >= 12
        || node.key == except.key && node.role != Role::Row
        || node.is_field()
        || node.is(Flags::MESSAGE)
    {
        return;
    }
    // What changes by itself, such as an age or a running clock, does not say which record this is.
    let text = TICKING.replace_all(head(node.name.trim(), 200), "");
    let text = text.trim();
    let says = node.children.is_empty() && (node.role != Role::Button || text.contains(|c: char| c.is_ascii_digit()));
    if says && !text.is_empty() {
        texts.push(head(text, 60).into());
    }
    node.children.iter().take(40).for_each(|child| collect(child, except, texts));
}
