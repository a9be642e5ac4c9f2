//! Whether a ref still means what the reader was told: the same control, for the same record.

use std::sync::LazyLock;

use regex::Regex;

use crate::role;
use crate::text::head;
use crate::tree::{Flags, Holds, Node};

/// An element as the reader knows it.
#[derive(Clone, Debug)]
pub(crate) struct Told {
    pub role: &'static str,
    pub name: Box<str>,
    pub href: Box<str>,
    /// The first texts of its row or card.
    record: Vec<Box<str>>,
    /// The newest element of its document at the time.
    newest: u32,
    /// A link of the site's chrome, which means the same on the next page.
    pub chrome: bool,
    /// The page that it was on.
    pub page: u32,
}

impl Told {
    /// The element at the end of a path from the root.
    pub fn of(path: &[&Node]) -> Option<Self> {
        let node = *path.last()?;
        let document = path.iter().find(|outer| outer.key.doc == node.key.doc)?;
        let in_chrome = path.iter().any(|outer| role::is_chrome(outer.role) || outer.is(Flags::CHROME));
        let mut record = Vec::new();
        if let Some(card) = record_around(path) {
            collect(card, node, &mut record);
        }
        Some(Self {
            role: node.role,
            name: name_of(node),
            href: node.extra().href.as_str().into(),
            record,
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
        self.role == now.role && self.name == now.name && (!replaced || updated)
    }

    /// The one element that is identical, in an identical record, and made since.
    pub fn twin<'a>(&self, root: &'a Node, doc: u32) -> Option<&'a Node> {
        let mut twins = Vec::new();
        root.visit(&mut |path| {
            let node = path[path.len() - 1];
            let alike = node.role == self.role && node.key.doc == doc && *node.extra().href == *self.href;
            if alike && name_of(node) == self.name && Self::of(path).is_some_and(|now| now.record == self.record) {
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
    node.role == "link" && href.starts_with("http") && !href.ends_with('#')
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
        let unnamed = card.role == "generic" && card.sums.size < 1000 && !node.is_field() && !card.holds(Holds::TABLE);
        card.sums.size > node.sums.size && (matches!(card.role, "row" | "listitem" | "article") || unnamed && alike())
    };
    let row = path.iter().rev().take(6).find(|outer| outer.role == "row").copied();
    row.or_else(|| path.windows(2).rev().take(8).find(is_record).map(|pair| pair[1]))
}

fn collect(node: &Node, except: &Node, texts: &mut Vec<Box<str>>) {
    static TICKING: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = r"(?i-u)\bago\b|\bnow\b|\d:\d\d|^\d+ ?(%|s|m|h|(sec|min|hour)[a-z]*)$";
        Regex::new(pattern).expect("a valid pattern")
    });
    if texts.len() >= 12 || node.key == except.key && node.role != "row" || node.is_field() || node.is(Flags::MESSAGE) {
        return;
    }
    let text = node.name.trim();
    let says = node.children.is_empty() && (node.role != "button" || text.contains(|c: char| c.is_ascii_digit()));
    if says && !text.is_empty() && !TICKING.is_match(text) {
        texts.push(head(text, 60).into());
    }
    node.children.iter().take(40).for_each(|child| collect(child, except, texts));
}
