//! One element: in full, on its line, or by name.

use crate::budget::Budget;
use crate::line::{self, Piece};
use crate::outline::{MAX_CARD, MAX_CARD_CONTROLS};
use crate::text::{clip, defuse, quote};
use crate::tree::{Flags, Key, Node, Tree};
use crate::viewer::Viewer;
use crate::{Role, Safe, safe};

/// In characters: the name on the first line of a control in full. A longer one follows whole.
const MAX_SHORT_NAME: usize = 100;
/// How many elements up a control's row or card is looked for. Further out is the layout of the page.
const MAX_LEVELS_TO_ROW: usize = 8;

impl Viewer {
    /// All there is to say of one control, with nothing cut.
    pub(super) fn view_control(&mut self, tree: &Tree, node: &Node, budget: Budget) -> Safe {
        let mut short = Node { name: clip(&node.label(), MAX_SHORT_NAME).into(), children: Vec::new(), ..node.clone() };
        short.flags.remove(Flags::NATIVE);
        let extra = std::mem::take(short.extra_mut());
        short.extra_mut().foreign = extra.foreign;
        short.extra_mut().detail = extra.detail;

        let mut lines = vec![self.line_writer(tree).node(&short)];
        let mut add = |label: &str, text: &str| {
            if !text.is_empty() {
                lines.push(format!(" {label}: {}", quote(text)));
            }
        };
        if node.name != short.name {
            add("name", &node.name);
        }
        if !node.is_field() {
            let text = node.content(usize::MAX);
            if *text != *node.name && *text != *short.name {
                add("text", &text);
            }
        }
        add("value", &extra.value);
        add("formatted", &extra.formatted);
        add("hint", &extra.placeholder);
        if !extra.href.is_empty() {
            lines.push(format!(" address: {}", defuse(&extra.href)));
        }
        if node.is(Flags::NATIVE) {
            lines.extend(node.children.iter().map(|option| option_line(option)));
        }
        self.fit(Some(tree), &Safe::vouched(lines.join("\n")), budget)
    }

    /// The line of a view that holds an element, with marks.
    pub fn in_context(&self, tree: &Tree, key: Key) -> Safe {
        let Some(path) = tree.root.path_to(key) else { return Safe::default() };
        let node = path[path.len() - 1];
        if node.is_control()
            && let Some(around) = row_or_card(&path)
        {
            let pieces = one_line(around);
            if pieces.iter().any(|piece| matches!(piece, Piece::Node(control) if control.key == key)) {
                return Safe::vouched(self.line_writer(tree).pieces(&pieces, true));
            }
        }
        self.mention(tree, node)
    }

    /// As [`Viewer::in_context`] for an element of a row or card. Any other is named without its neighbours.
    pub fn in_record(&self, tree: &Tree, key: Key) -> Safe {
        let path = tree.root.path_to(key).unwrap_or_default();
        let has_record =
            path.iter().any(|outer| outer.role == Role::Row) || crate::identity::record_name(&path).is_some();
        match path.last() {
            Some(node) if !has_record => self.mention(tree, node),
            _ => self.in_context(tree, key),
        }
    }

    /// An element's role, name and ref, as a mark.
    pub fn mention(&self, tree: &Tree, node: &Node) -> Safe {
        let described = crate::named::describe(node);
        match self.line_writer(tree).any_handle(node) {
            Some(handle) => safe!("{} {}", described, Safe::vouched(handle)),
            None => described,
        }
    }
}

fn option_line(option: &Node) -> String {
    let mut text = format!(" {}", quote(&option.name));
    for state in line::states(option) {
        text += &format!(" {state}");
    }
    text
}

/// The row around the last node of a path, or else the nearest element with more text, if it fits on a line.
fn row_or_card<'a>(path: &[&'a Node]) -> Option<&'a Node> {
    let node = path.last()?;
    let nearest_first = || path.iter().copied().rev().take(MAX_LEVELS_TO_ROW);
    let row = nearest_first().find(|outer| outer.role == Role::Row);
    let around = row.or_else(|| nearest_first().find(|outer| outer.length() > node.length()))?;
    let fits_one_line = around.length() < MAX_CARD && around.sums.controls <= MAX_CARD_CONTROLS;
    fits_one_line.then_some(around)
}

fn one_line(node: &Node) -> Vec<Piece<'_>> {
    let mut pieces = Vec::new();
    if node.role != Role::Row {
        line::gather(node, &mut pieces);
        return pieces;
    }
    for cell in &node.children {
        if !pieces.is_empty() {
            pieces.push(Piece::Bar);
        }
        line::gather(cell, &mut pieces);
    }
    pieces
}
