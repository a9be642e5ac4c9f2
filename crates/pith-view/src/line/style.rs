//! The words for what a line would otherwise lose with the page's style.

use crate::Role;
use crate::text::{loose, squash};
use crate::tree::{Flags, Look, Node};

/// Symbols that a control shows to tell its state. Any other only pictures what the control's name says.
const STATE_SYMBOLS: [char; 14] = ['★', '☆', '♥', '♡', '❤', '🤍', '✓', '✔', '☐', '☑', '☒', '●', '○', '◉'];

/// Whether a node that is no control is chosen, or is drawn unlike its siblings.
pub(crate) fn stands_out(node: &Node) -> bool {
    !node.is_control() && (node.is(Flags::SELECTED | Flags::CURRENT) || !node.extra().looks.is_empty())
}

/// The words for how a node is drawn.
pub(super) fn looks(node: &Node) -> impl Iterator<Item = &'static str> {
    node.extra().looks.iter().map(|look| look.word())
}

/// The words for the dots and spinners in a control, whose content has no place on its line.
pub(super) fn signs_in(control: &Node) -> impl Iterator<Item = &'static str> {
    let is_dot = |node: &Node| node.key != control.key && node.extra().looks.contains(&Look::Dot);
    let spins = !control.is(Flags::BUSY) && !control.select(&|node| node.is(Flags::BUSY)).is_empty();
    control.select(&is_dot).into_iter().flat_map(looks).chain(spins.then_some("busy"))
}

/// The text in a control that is struck through.
pub(super) enum Struck {
    Nothing,
    Part(String),
    All,
}

pub(super) fn struck_in(control: &Node) -> Struck {
    let parts = control.select(&|node| node.role == Role::Deletion);
    if parts.is_empty() {
        return Struck::Nothing;
    }
    let texts: Vec<String> = parts.iter().map(|part| part.content(usize::MAX)).collect();
    let text = squash(&texts.join(" "));
    if text == control.content(usize::MAX) { Struck::All } else { Struck::Part(text) }
}

/// Whether the text that a control shows says anything that its name does not.
pub(super) fn adds_to_name(shown: &str, name: &str) -> bool {
    let letters = |text: &str| loose(text).replace(' ', "");
    let says_something = shown.contains(char::is_alphanumeric) || shown.contains(STATE_SYMBOLS);
    says_something && !letters(name).contains(&letters(shown))
}
