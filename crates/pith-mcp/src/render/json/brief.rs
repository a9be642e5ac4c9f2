//! The tree behind a collapsed snapshot: each data table on one line, long lists of options cut, no addresses.

use std::sync::Arc;

use pith_view::text::{clip, counted};
use pith_view::tree::{Flags, Node};
use pith_view::{Role, Sheet};

pub const MOST_COLUMNS: usize = 30;
const MOST_OPTIONS: usize = 20;

/// The outermost tables and grids that hold data, as opposed to laying out the page.
pub fn data_tables(root: &Node) -> Vec<&Node> {
    root.select(&Sheet::is_data)
}

/// What is left of a tree, and what was left out of it.
#[derive(Default)]
pub struct Brief {
    /// Keep no text but that of headings, controls and messages.
    pub without_prose: bool,
    pub cut_options: bool,
}

impl Brief {
    pub fn of(&mut self, node: &Node) -> Arc<Node> {
        self.copy(node, false).unwrap_or_default()
    }

    fn copy(&mut self, node: &Node, in_message: bool) -> Option<Arc<Node>> {
        let mut copy = Node::new(node.key, node.role, &node.name);
        (copy.flags, copy.extra) = (node.flags, node.extra.clone());
        copy.extra.iter_mut().for_each(|extra| extra.href.clear());
        if Sheet::is_data(node) {
            copy.children = vec![Node::text(&summary(&Sheet::of(node)))];
            return Some(copy.seal());
        }
        let speaks = in_message
            || node.is_control()
            || node.is(Flags::MESSAGE)
            || matches!(node.role, Role::Heading | Role::Alert | Role::Status)
            || node.role.is_dialog();
        let options = if node.is(Flags::NATIVE) { MOST_OPTIONS } else { usize::MAX };
        copy.children = node.children.iter().take(options).filter_map(|child| self.copy(child, speaks)).collect();
        if node.children.len() > options {
            self.cut_options = true;
            copy.children.push(Node::text(&counted(node.children.len() - options, "more option")));
        }
        if !self.without_prose || speaks || node.role.is_region() {
            return Some(copy.seal());
        }
        let groups =
            !node.name.is_empty() || matches!(node.role, Role::Form | Role::Search | Role::Tablist | Role::Toolbar);
        if !groups {
            // The renderer prints what a generic node holds in its place.
            (copy.role, copy.key, copy.flags) = (Role::Generic, Default::default(), Flags::empty());
        }
        (!copy.children.is_empty()).then(|| copy.seal())
    }
}

fn summary(sheet: &Sheet) -> String {
    let (columns, (_, rows)) = (sheet.columns(), sheet.progress());
    let mut named: Vec<_> = columns.iter().take(MOST_COLUMNS).map(|column| clip(column, 40)).collect();
    named.extend((columns.len() > MOST_COLUMNS).then(|| "…".into()));
    let named = if named.is_empty() { String::new() } else { format!(" of {}", named.join(" | ")) };
    format!("{}{named}", counted(rows, "row"))
}
