//! Text that only repeats the name of the control beside it.

use super::Piece;
use crate::text::loose;
use crate::tree::{Flags, Node};

/// Whether the text at this place is the words by which the control before or after it is named.
pub(super) fn is_caption(pieces: &[Piece], at: usize, text: &str) -> bool {
    let stands_between = |piece: &&Piece| match piece {
        Piece::Text(text) => text.trim().is_empty(),
        other => matches!(other, Piece::Break),
    };
    let before = pieces[..at].iter().rev().find(|piece| !stands_between(piece));
    let after = pieces[at + 1..].iter().find(|piece| !stands_between(piece));
    [before, after].into_iter().any(
        |piece| matches!(piece, Some(Piece::Node(node)) if takes_caption(node) && loose(&node.name) == loose(text)),
    )
}

fn takes_caption(node: &Node) -> bool {
    let is_painted_box = node.is(Flags::CLICKABLE) && node.children.is_empty();
    !node.name.is_empty() && (node.is_field() || node.role.is_toggle() || is_painted_box)
}
