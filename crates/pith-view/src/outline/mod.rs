//! A tree as the lines of a view, before any is chosen: the units that are shown, folded, found and compared.

mod build;
mod chunks;
mod echoes;
pub(crate) mod records;
mod shape;
mod table;
mod zones;

use std::collections::HashMap;

pub(crate) use self::shape::{MAX_CARD, MAX_CARD_CONTROLS, is_flat, is_list};
use crate::article;
use crate::length::{Length, length};
use crate::line::{self, LineWriter, Piece};
use crate::text::defuse;
use crate::tree::{Key, Node};

/// An estimate of what a line takes of the budget, in the unit of [`Length`]: its text, and so much for notation.
pub(crate) type Cost = usize;

/// The notation on a container's line: its role, and the quotes around its name.
const CONTAINER_NOTATION: Cost = 12;
/// The notation around a control: its role, quotes, and a ref, which takes more tokens than its length suggests.
const CONTROL_NOTATION: Cost = 20;
/// A separator between cells or blocks.
const SEPARATOR: Cost = 2;

/// The deepest level of heading that HTML has.
pub(crate) const DEEPEST_HEADING: u32 = 6;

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
    Continuation,
    /// A few lines of preformatted text.
    Pre,
    /// A table's summary and columns.
    Table,
    /// A row of a table.
    Row,
}

/// The part of the page that a line is in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Zone {
    /// The page's own content, outside its article.
    #[default]
    Main,
    /// The part of the content that holds its prose.
    Article,
    /// Navigation and side matter within the main content.
    Aside,
    /// What the site has on every page: its header and navigation.
    Chrome,
    /// The site's footer.
    Footer,
    /// A dialog, menu or overlay.
    Layer,
    /// An alert, a status or an error.
    Message,
}

/// One line, or a group of lines.
pub(crate) struct Item<'a> {
    pub kind: Kind,
    pub zone: Zone,
    /// The container, or else the nearest element around the line.
    pub node: &'a Node,
    pub pieces: Vec<Piece<'a>>,
    /// Our words about a container.
    pub summary: String,
    /// What its children are called, if they are a list.
    pub member_noun: Option<&'static str>,
    pub parent: Option<usize>,
    /// The index after its last descendant.
    pub end: usize,
    pub indent: usize,
    /// The controls whose names it is written without, since they would say nothing new.
    pub unnamed: Vec<Key>,
}

impl<'a> Item<'a> {
    /// The controls and images among its pieces.
    pub fn nodes(&self) -> impl Iterator<Item = &'a Node> {
        self.pieces.iter().filter_map(|piece| match piece {
            Piece::Node(node) => Some(*node),
            _ => None,
        })
    }

    /// The controls on its line.
    pub fn controls(&self) -> impl Iterator<Item = &'a Node> {
        let container = (self.kind == Kind::Head).then_some(self.node);
        container.into_iter().chain(self.nodes()).filter(|node| node.is_control())
    }

    pub fn has_control(&self) -> bool {
        self.controls().next().is_some()
    }

    pub fn has_field(&self) -> bool {
        self.controls().any(Node::is_field)
    }

    /// The length of its text outside controls.
    pub fn prose(&self) -> Length {
        let mut prose = 0;
        for piece in &self.pieces {
            if let Piece::Text(text) = piece {
                prose += length(text);
            }
        }
        prose
    }

    /// The cost of its own line, without those below it.
    pub fn cost(&self) -> Cost {
        match self.kind {
            Kind::Head | Kind::Table => CONTAINER_NOTATION + length(&self.node.name) + line_cost(&self.pieces),
            _ => line_cost(&self.pieces),
        }
    }

    /// The line, not indented. Empty for a group.
    pub fn write(&self, writer: LineWriter) -> String {
        self.write_without_names(writer, &self.unnamed)
    }

    /// The line with every name, which does not depend on the lines around it.
    pub fn write_in_full(&self, writer: LineWriter) -> String {
        self.write_without_names(writer, &[])
    }

    /// A copy of a node with less to say, if the line is to say less of it. A row's cells follow it on its line.
    fn shortened(&self, node: &Node, unnamed: &[Key]) -> Option<Node> {
        let is_own_row = self.kind == Kind::Row && self.pieces.len() > 1 && std::ptr::eq(node, self.node);
        let is_unnamed = unnamed.contains(&node.key);
        (is_own_row || is_unnamed).then(|| Node {
            name: if is_unnamed { Box::default() } else { node.name.clone() },
            children: if is_own_row { Vec::new() } else { node.children.clone() },
            ..node.clone()
        })
    }

    fn write_without_names(&self, writer: LineWriter, unnamed: &[Key]) -> String {
        match self.kind {
            Kind::Group => String::new(),
            Kind::Flow | Kind::Continuation | Kind::Row => {
                let copies: Vec<Node> = self.nodes().filter_map(|node| self.shortened(node, unnamed)).collect();
                let mut pieces: Vec<Piece> = self.pieces.clone();
                for piece in &mut pieces {
                    if let Piece::Node(node) = *piece
                        && let Some(copy) = copies.iter().find(|copy| (copy.key, copy.role) == (node.key, node.role))
                    {
                        *piece = Piece::Node(copy);
                    }
                }
                writer.pieces(&pieces, true)
            }
            Kind::Heading(level) => format!("h{level} {}", writer.pieces(&self.pieces, false)),
            Kind::Pre => match self.pieces[..] {
                [Piece::Text(text)] => defuse(text).lines().map(line::guard).collect::<Vec<_>>().join("\n"),
                _ => String::new(),
            },
            Kind::Head | Kind::Table => {
                let mut line = writer.node(self.node);
                if !self.summary.is_empty() {
                    line += &format!(" {}", self.summary);
                }
                let content = writer.pieces(&self.pieces, false);
                if !content.is_empty() {
                    line += &format!(": {content}");
                }
                line
            }
        }
    }
}

fn line_cost(pieces: &[Piece]) -> Cost {
    pieces.iter().map(piece_cost).sum()
}

fn piece_cost(piece: &Piece) -> Cost {
    match piece {
        Piece::Text(text) => length(text),
        Piece::Node(node) => {
            let name = node.length().min(line::LONGEST_NAME);
            let value = length(&node.extra().value).min(line::LONGEST_NAME);
            CONTROL_NOTATION + name + value
        }
        _ => SEPARATOR,
    }
}

/// Names a line so that it can be found again in a later outline.
pub(crate) type Anchor = (Key, u32);

/// Every line of a page, in reading order.
pub(crate) struct Outline<'a> {
    pub items: Vec<Item<'a>>,
    /// The length of the page's article, or 0.
    pub article_length: Length,
}

impl<'a> Outline<'a> {
    /// The lines of a whole page, with its article found.
    pub fn of_page(root: &'a Node) -> Self {
        Self::build(root, article::find(root).unwrap_or_default(), root.length())
    }

    /// The lines of a part of a page.
    pub fn of(node: &'a Node) -> Self {
        Self::build(node, Vec::new(), Length::MAX)
    }

    /// For each item, its node's key and how many earlier items have the same node.
    pub fn anchors(&self) -> Vec<Anchor> {
        let mut earlier: HashMap<Key, u32> = HashMap::new();
        let mut anchors = Vec::with_capacity(self.items.len());
        for item in &self.items {
            let count = earlier.entry(item.node.key).or_default();
            anchors.push((item.node.key, *count));
            *count += 1;
        }
        anchors
    }

    /// The items side by side from `start` up to `end`.
    pub fn siblings(&self, start: usize, end: usize) -> impl Iterator<Item = usize> {
        let within = move |at: usize| (at < end).then_some(at);
        std::iter::successors(within(start), move |&at| within(self.items[at].end))
    }

    /// The items that hold this one, innermost first.
    pub fn ancestors(&self, at: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.items[at].parent, |&at| self.items[at].parent)
    }
}
