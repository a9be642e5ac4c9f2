//! Telling the controls of one row apart by the names of their columns.

use super::Wording;
use crate::table::{Layout, Part};
use crate::text::{clip, quote, squash};
use crate::tree::{Key, Node, Tree};
use crate::{Safe, safe};

/// In bytes and in characters: as much of a column's name as is read, and as is said.
const LONGEST_READ: usize = 400;
const LONGEST_SAID: usize = 60;

/// The names above a control's cell, from the top. There are several where columns come in groups.
fn headers_of(tree: &Tree, control: Key) -> Option<Vec<String>> {
    let path = tree.root.path_to(control)?;
    let table = path.iter().rfind(|outer| outer.is_table())?;
    let layout = Layout::of(table);
    let mut cells = layout.body().iter().flat_map(|row| &row.cells);
    let own = cells.find(|cell| cell.part == Part::Own && path.iter().any(|outer| std::ptr::eq(*outer, cell.node)))?;
    let above = layout.rows.iter().take_while(|row| row.header).flat_map(|row| &row.cells);
    let names = above.filter(|cell| cell.column == own.column).map(|cell| squash(&cell.node.content(LONGEST_READ)));
    Some(names.filter(|name| !name.is_empty()).collect())
}

/// Of some controls, those in a column of this name.
pub(super) fn under<'a>(tree: &Tree, controls: &[&'a Node], name: &Wording) -> Vec<&'a Node> {
    let is_named = |header: &String| name.is_name(header) || name.is_decorated_as(header);
    let is_under = |control: &&Node| headers_of(tree, control.key).is_some_and(|headers| headers.iter().any(is_named));
    controls.iter().copied().filter(is_under).collect()
}

/// The column of each control, as in `under "Tags"`, if they are not all in the same.
pub fn describe_columns(tree: &Tree, controls: &[Key]) -> Option<Vec<Safe>> {
    let names: Vec<String> = controls.iter().map(|&key| headers_of(tree, key)?.pop()).collect::<Option<_>>()?;
    let described = names.iter().map(|name| safe!("under {}", quote(&clip(name, LONGEST_SAID))));
    names.iter().any(|name| *name != names[0]).then(|| described.collect())
}
