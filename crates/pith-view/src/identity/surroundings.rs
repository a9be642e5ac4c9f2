//! The texts around an element by which a person tells it from others of its name: its row, its titles, its label.

use std::collections::HashMap;

use super::facts::Kind;
use super::record::{Records, is_record_role};
use crate::Role;
use crate::text::squash;
use crate::tree::{Flags, Holds, Key, Node, Tree};

/// In bytes. A longer text is prose, which names nothing.
const LONGEST_TEXT: usize = 200;
/// So many texts are taken from a record: more than the cells of a wide row that could name it.
const MOST_TEXTS: usize = 40;
/// A dialog with no more text than this, in bytes, and no fields is a question, and its sentences are its titles.
const LONGEST_QUESTION: usize = 400;

/// One element, and what a reader has passed on the way to it.
pub(super) struct Standing<'a> {
    /// From the root down to the element.
    pub path: Vec<&'a Node>,
    /// The headings that it stands under, outermost first.
    headings: Vec<&'a Node>,
    /// The page's first heading.
    first_heading: Option<Key>,
    /// The last text before it.
    before: Option<&'a Node>,
}

/// A text of a record, and the header of its column if it is in one.
pub(super) type Cell = (String, Option<String>);

struct Walk<'a, 'w> {
    is_wanted: &'w dyn Fn(&Node) -> bool,
    path: Vec<&'a Node>,
    headings: Vec<&'a Node>,
    first_heading: Option<Key>,
    before: Option<&'a Node>,
    found: Vec<Standing<'a>>,
}

/// The elements that pass a test, in reading order. Behind a modal dialog none counts if one in it does.
pub(super) fn standings<'a>(tree: &'a Tree, is_wanted: &dyn Fn(&Node) -> bool) -> Vec<Standing<'a>> {
    let mut walk = Walk {
        is_wanted,
        path: Vec::new(),
        headings: Vec::new(),
        first_heading: None,
        before: None,
        found: Vec::new(),
    };
    walk.descend(&tree.root);
    if let Some(modal) = tree.modal() {
        let is_inside = |standing: &Standing| standing.path.iter().any(|outer| outer.key == modal.key);
        if walk.found.iter().any(is_inside) {
            walk.found.retain(is_inside);
        }
    }
    walk.found
}

impl<'a> Walk<'a, '_> {
    fn descend(&mut self, node: &'a Node) {
        self.path.push(node);
        if node.key.id != 0 && (self.is_wanted)(node) {
            self.found.push(Standing {
                path: self.path.clone(),
                headings: self.headings.clone(),
                first_heading: self.first_heading,
                before: self.before,
            });
        }
        if node.role == Role::Heading {
            self.headings.retain(|outer| outer.extra().heading_level < node.extra().heading_level);
            self.headings.push(node);
            self.first_heading.get_or_insert(node.key);
        } else if node.children.is_empty() && !node.is_field() && node.name.contains(char::is_alphabetic) {
            self.before = Some(node);
        }
        // The headings of a sidebar, a card or a dialog say nothing of what follows it.
        let is_apart = node.role.is_region() && !matches!(node.role, Role::Main | Role::Banner)
            || is_record_role(node.role)
            || node.is(Flags::FLOATING);
        let outer = (is_apart && node.holds(Holds::HEADING)).then(|| self.headings.clone());
        for child in &node.children {
            self.descend(child);
        }
        if let Some(outer) = outer {
            self.headings = outer;
        }
        self.path.pop();
    }
}

impl<'a> Standing<'a> {
    pub fn node(&self) -> &'a Node {
        self.path[self.path.len() - 1]
    }

    pub fn dialog(&self) -> Option<&'a Node> {
        self.path.iter().rfind(|outer| outer.role.is_dialog() || outer.is(Flags::MODAL)).copied()
    }

    /// What its dialog asks, or else what its page is about. Unlike a section's heading, no new order changes that.
    pub fn subject(&self) -> Vec<String> {
        let Some(dialog) = self.dialog() else {
            let is_title =
                |heading: &&&Node| heading.extra().heading_level == 1 || Some(heading.key) == self.first_heading;
            return distinct(self.headings.first().filter(is_title).map(|heading| heading.content(LONGEST_TEXT)));
        };
        let own = self.headings.iter().filter(|heading| dialog.get(heading.key).is_some());
        let mut titles = vec![dialog.name.to_string()];
        titles.extend(own.take(1).map(|heading| heading.content(LONGEST_TEXT)));
        if !dialog.holds(Holds::FIELD) && dialog.size() <= LONGEST_QUESTION {
            gather_texts(dialog, &|node| node.key != dialog.key && node.is_control(), &mut titles);
        }
        distinct(titles)
    }

    /// All that it stands under.
    pub fn titles(&self) -> Vec<String> {
        let mut titles = self.subject();
        // A menu or a dialog is drawn at the end of the page, and is no part of the last section there.
        let layer = self.path.iter().rfind(|outer| outer.is(Flags::FLOATING) || outer.role == Role::Menu).copied();
        let is_over_it = |heading: &&&Node| {
            heading.extra().heading_level == 1
                || self.dialog().or(layer).is_none_or(|layer| layer.get(heading.key).is_some())
        };
        titles.extend(self.headings.iter().filter(is_over_it).map(|heading| heading.content(LONGEST_TEXT)));
        let is_titled = |outer: &&&Node| {
            matches!(outer.role, Role::Group | Role::Radiogroup | Role::Region | Role::Form | Role::Tabpanel)
                || outer.is_table()
        };
        titles.extend(self.path[..self.path.len() - 1].iter().filter(is_titled).map(|outer| outer.name.to_string()));
        distinct(titles)
    }

    /// The text that comes last before it.
    pub fn text_before(&self) -> Option<String> {
        self.before.map(|node| squash(&node.name)).filter(|text| text.len() <= LONGEST_TEXT)
    }
}

/// Those of some texts that could be titles, each once.
fn distinct(texts: impl IntoIterator<Item = String>) -> Vec<String> {
    let mut kept: Vec<String> = Vec::new();
    for text in texts {
        if (1..=LONGEST_TEXT).contains(&text.len()) && !kept.contains(&text) {
            kept.push(text);
        }
    }
    kept
}

/// Reads the records of the elements of one tree.
#[derive(Default)]
pub(super) struct RecordReader {
    records: Records,
    /// The headers of each table, with their positions from 1.
    headers: HashMap<Key, Vec<(u32, String)>>,
}

impl RecordReader {
    /// The row or card that an element is in, or that it is.
    pub fn record<'a>(&mut self, path: &[&'a Node]) -> Option<&'a Node> {
        let node = *path.last()?;
        if is_record_role(node.role) {
            return Some(node);
        }
        let member = path[self.records.find(path)?.depth_in(path)?];
        Some(member).filter(|member| !member.role.is_dialog())
    }

    /// The texts of that record. Those of the element itself count only `with_own`.
    pub fn cells(&mut self, path: &[&Node], with_own: bool) -> Vec<Cell> {
        let (Some(node), Some(member)) = (path.last(), self.record(path)) else { return Vec::new() };
        let is_left_out = |inner: &Node| inner.key == node.key && !with_own;
        let texts_of = |part: &Node| {
            let mut texts = Vec::new();
            gather_texts(part, &is_left_out, &mut texts);
            texts
        };
        let stretch =
            self.records.find(path).filter(|place| place.before + place.after > 0 && member.role != Role::Row);
        let parts = if member.role == Role::Row { member.select(&|inner| inner.role.is_cell()) } else { Vec::new() };
        let mut cells: Vec<Cell> = Vec::new();
        if let Some(place) = stretch {
            let facts = self.records.facts(path, place);
            let said = facts.iter().filter(|fact| fact.kind == Kind::Text && fact.owner != node.key);
            cells.extend(said.map(|fact| (squash(&fact.text), None)));
        } else if parts.is_empty() {
            cells.extend(texts_of(member).into_iter().map(|text| (text, None)));
        }
        let headers = self.headers_around(path);
        for (position, part) in positioned(&parts) {
            let is_lined_up = part.extra().index > 0 || parts.len() == headers.len();
            let header = headers.iter().find(|(own, text)| is_lined_up && *own == position && !text.is_empty());
            cells.extend(texts_of(part).into_iter().map(|text| (text, header.map(|(_, text)| text.clone()))));
        }
        cells.retain(|(text, _)| (1..=LONGEST_TEXT).contains(&text.len()));
        cells.truncate(MOST_TEXTS);
        cells
    }

    /// The headers of the table that a path leads into.
    pub fn headers_around(&mut self, path: &[&Node]) -> &[(u32, String)] {
        let Some(table) = path.iter().rfind(|outer| outer.is_table()) else { return &[] };
        self.headers.entry(table.key).or_insert_with(|| {
            let rows = table.select(&|node| node.role == Role::Row);
            let cells = rows.first().map(|row| row.select(&|node| node.role.is_cell())).unwrap_or_default();
            if !cells.iter().any(|cell| cell.role == Role::Columnheader) {
                return Vec::new();
            }
            positioned(&cells).map(|(position, cell)| (position, words_of(&cell.content(LONGEST_TEXT)))).collect()
        })
    }
}

/// A header without the arrow that says how its column is sorted.
fn words_of(header: &str) -> String {
    header.trim_matches(|c: char| !c.is_alphanumeric()).to_owned()
}

/// The cells of a row with their positions from 1. A grid that draws only some of its columns states them.
fn positioned<'a>(cells: &[&'a Node]) -> impl Iterator<Item = (u32, &'a Node)> {
    (1..).zip(cells).map(|(counted, &cell)| (if cell.extra().index > 0 { cell.extra().index } else { counted }, cell))
}

/// The separate texts in a node. Text that flows together is one, so a highlighted part of a word is not a text.
fn gather_texts(node: &Node, is_left_out: &dyn Fn(&Node) -> bool, texts: &mut Vec<String>) {
    let says_nothing_lasting = node.is(Flags::MESSAGE | Flags::ICON) || !node.extra().datetime.is_empty();
    if is_left_out(node) || says_nothing_lasting || texts.len() >= MOST_TEXTS {
        return;
    }
    if node.is_field() || node.children.is_empty() {
        texts.extend(Some(node.content(LONGEST_TEXT)).filter(|text| !text.is_empty()));
        return;
    }
    let flows = |child: &Node| child.role == Role::Text && !child.is(Flags::ICON);
    for run in node.children.chunk_by(|one, next| flows(one) && flows(next)) {
        if flows(&run[0]) {
            let text = squash(&run.iter().map(|child| &*child.name).collect::<String>());
            texts.extend(Some(text).filter(|text| !text.is_empty()));
        } else {
            gather_texts(&run[0], is_left_out, texts);
        }
    }
}
