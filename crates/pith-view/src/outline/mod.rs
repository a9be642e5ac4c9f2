//! A tree as the lines of a view, before any is chosen: the units that are shown, folded, found and compared.

mod build;

use std::collections::HashMap;

use crate::article;
use crate::line::{self, Atom, Pen};
use crate::text::defuse;
use crate::tree::{Key, Node};

/// What a line is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    /// A container that has no line, but folds as one thing.
    Group,
    /// A container's own line.
    Head,
    /// A heading, which holds its section.
    Heading(u32),
    /// Text and controls.
    Flow,
    /// More of the paragraph on the line before.
    Rest,
    /// A few lines of preformatted text.
    Pre,
    /// A table's summary and columns.
    Table,
    Row,
}

/// The part of the page that a line is in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Zone {
    #[default]
    Main,
    Article,
    /// Navigation and side matter within the main content.
    Aside,
    Chrome,
    Footer,
    /// A dialog, menu or overlay.
    Layer,
    /// An alert, a status or an error.
    Message,
}

pub(crate) struct Item<'a> {
    pub kind: Kind,
    pub zone: Zone,
    /// The container, or else the nearest element around the line.
    pub node: &'a Node,
    pub atoms: Vec<Atom<'a>>,
    /// Our words about a container.
    pub summary: String,
    /// What its children are called, if they are a list.
    pub each: &'static str,
    pub parent: Option<usize>,
    /// The index after its last descendant.
    pub end: usize,
    pub indent: usize,
}

impl<'a> Item<'a> {
    pub fn controls(&self) -> impl Iterator<Item = &'a Node> {
        let own = (self.kind == Kind::Head).then_some(self.node);
        let held = self.atoms.iter().filter_map(|atom| if let Atom::Node(node) = atom { Some(*node) } else { None });
        own.into_iter().chain(held).filter(|node| node.is_control())
    }

    /// Bytes of text outside controls.
    pub fn prose(&self) -> usize {
        self.atoms.iter().map(|atom| if let Atom::Text(text) = atom { text.len() } else { 0 }).sum()
    }

    /// Roughly the bytes of its line, a ref counting for what it costs in tokens.
    pub fn cost(&self) -> usize {
        let own = if matches!(self.kind, Kind::Head | Kind::Table) { 12 + self.node.name.len() } else { 0 };
        own + self.atoms.iter().map(atom_cost).sum::<usize>()
    }

    /// The line, not indented. Empty for a group.
    pub fn write(&self, pen: Pen) -> String {
        match self.kind {
            Kind::Group => String::new(),
            Kind::Flow | Kind::Rest | Kind::Row => pen.atoms(&self.atoms, true),
            Kind::Heading(level) => format!("h{level} {}", pen.atoms(&self.atoms, false)),
            Kind::Pre => match self.atoms[..] {
                [Atom::Text(text)] => defuse(text).lines().map(line::guard).collect::<Vec<_>>().join("\n"),
                _ => String::new(),
            },
            Kind::Head | Kind::Table => {
                let content = pen.atoms(&self.atoms, false);
                let (gap, colon) =
                    (if self.summary.is_empty() { "" } else { " " }, if content.is_empty() { "" } else { ": " });
                format!("{}{gap}{}{colon}{content}", pen.node(self.node), self.summary)
            }
        }
    }
}

fn atom_cost(atom: &Atom) -> usize {
    match atom {
        Atom::Text(text) => text.len(),
        Atom::Node(node) => {
            20 + (node.sums.size as usize).min(line::LONGEST_NAME) + node.extra().value.len().min(line::LONGEST_NAME)
        }
        _ => 2,
    }
}

/// Names a line so that it can be found again in a later outline.
pub(crate) type Anchor = (Key, u32);

/// Every line of a page, in reading order.
pub(crate) struct Outline<'a> {
    pub items: Vec<Item<'a>>,
    /// Bytes of text in the page's article, if it has one.
    pub article: usize,
}

impl<'a> Outline<'a> {
    /// The lines of a whole page, with its article found.
    pub fn of_page(root: &'a Node) -> Self {
        Self::build(root, article::find(root).unwrap_or_default(), root.sums.size)
    }

    /// The lines of a part of a page.
    pub fn of(node: &'a Node) -> Self {
        Self::build(node, Vec::new(), u32::MAX)
    }

    pub fn anchors(&self) -> Vec<Anchor> {
        let mut seen: HashMap<Key, u32> = HashMap::new();
        let number = |item: &Item| (item.node.key, *seen.entry(item.node.key).and_modify(|n| *n += 1).or_default());
        self.items.iter().map(number).collect()
    }

    /// The items side by side from `start` up to `end`.
    pub fn siblings(&self, start: usize, end: usize) -> impl Iterator<Item = usize> {
        let within = move |at: usize| (at < end).then_some(at);
        std::iter::successors(within(start), move |&at| within(self.items[at].end))
    }

    pub fn ancestors(&self, at: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.items[at].parent, |&at| self.items[at].parent)
    }
}
