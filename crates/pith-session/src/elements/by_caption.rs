//! Finding a widget of several parts by its caption. None of its parts has that name, or all of them have.

use pith_view::named::Want;
use pith_view::text::{loose, quote};
use pith_view::tree::{Node, Tree};
use pith_view::{Role, safe};

use super::Element;
use crate::Session;

/// In bytes. A longer text is no caption.
const LONGEST_CAPTION: usize = 300;

/// The radio buttons, segments or boxes under a caption, unless the nodes that are `named` so are just one field.
pub(super) async fn captioned(
    session: &Session,
    tree: &Tree,
    text: &str,
    want: Want,
    named: &[&Node],
) -> Option<Element> {
    let is_one_field = matches!(named, [node] if node.is_field() || node.role.is_toggle());
    if is_one_field || !matches!(want, Want::Text | Want::Field | Want::Choice) || text.len() > LONGEST_CAPTION {
        return None;
    }
    let tab = session.current_tab()?;
    let mut found = Vec::new();
    for doc in tab.documents() {
        found.extend(tab.widget_captioned(doc, &loose(text)).await.ok().flatten());
    }
    let widget = found.pop().filter(|_| found.is_empty())?;
    let is_in_dialog = |modal: &Node| modal.get(widget.node).is_some();
    if !tree.modal().is_none_or(is_in_dialog) {
        return None;
    }
    if let Some(node) = tree.root.get(widget.key).filter(|node| node.role.is_control()) {
        return Some(Element::of(node));
    }
    let label = safe!("group {}", quote(text));
    Some(Element { role: Role::Group, label, ..Element::located(tree, widget, text) })
}
