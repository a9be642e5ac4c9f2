//! Names that would only say again what a line, or the line above it, has said.

use std::collections::HashMap;

use super::{Item, Kind, Outline};
use crate::Role;
use crate::length::{Length, length};
use crate::line::Piece;
use crate::tree::{Flags, Node};

/// A name that every row repeats is an instruction from this length on. A shorter one, such as `Delete`, is what the
/// reader calls the control by.
const MIN_HINT: Length = 24;
/// With fewer rows than this, there is too little to save.
const MIN_ROWS_WITH_HINT: usize = 3;

impl Outline<'_> {
    /// Notes the names that lines are written without (`hinted-rows-en`).
    pub(super) fn drop_echoes(&mut self) {
        for at in 0..self.items.len() {
            if self.items[at].member_noun.is_some() {
                self.drop_repeated_hints(at);
            }
            let item = &mut self.items[at];
            if item.kind == Kind::Row && is_named_after_its_cells(item.node) {
                item.unnamed.push(item.node.key);
            }
            drop_captioned_images(item);
        }
    }

    /// Leaves a hint that most members of a list have on the first of them.
    fn drop_repeated_hints(&mut self, list: usize) {
        let mut members = 0;
        let mut hinted: HashMap<(Role, &str), Vec<(usize, &Node)>> = HashMap::new();
        for member in self.siblings(list + 1, self.items[list].end) {
            members += 1;
            let nodes = || self.items[member].nodes().filter(|node| may_be_hint(node));
            // Two controls of one role could not be told apart without their names.
            for node in nodes().filter(|node| nodes().filter(|other| other.role == node.role).count() == 1) {
                hinted.entry((node.role, &node.name)).or_default().push((member, node));
            }
        }
        for rows in hinted.into_values().filter(|rows| rows.len() >= MIN_ROWS_WITH_HINT && rows.len() * 2 > members) {
            for (member, node) in &rows[1..] {
                self.items[*member].unnamed.push(node.key);
            }
        }
    }
}

/// Whether the node has a long name that is not the text which it shows.
fn may_be_hint(node: &Node) -> bool {
    let is_name_unseen = node.role.is_toggle() || node.is(Flags::ICON) || !node.children.is_empty();
    is_name_unseen && node.role != Role::Link && node.key.id != 0 && length(&node.name) >= MIN_HINT
}

fn is_named_after_its_cells(row: &Node) -> bool {
    if row.name.is_empty() {
        return false;
    }
    let cells = row.content(usize::MAX);
    row.name.split(|c: char| !c.is_alphanumeric()).all(|word| cells.contains(word))
}

/// A product's picture is mostly named by the title beside it.
fn drop_captioned_images(item: &mut Item) {
    let is_image = |node: &Node| node.role == Role::Img && !node.is_control();
    // In a row, an image may be all that its cell holds.
    if item.kind == Kind::Row || !item.nodes().any(is_image) {
        return;
    }
    let pieces = item.pieces.clone();
    let is_said = |name: &str| {
        pieces.iter().any(|piece| match piece {
            Piece::Text(text) => text.trim() == name,
            Piece::Node(node) => node.role == Role::Link && *node.name == *name,
            _ => false,
        })
    };
    item.pieces.retain(|piece| !matches!(piece, Piece::Node(node) if is_image(node) && is_said(&node.name)));
}
