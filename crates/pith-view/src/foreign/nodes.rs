//! Another server's tree as one of ours, for the renderer.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use super::compact::{is_label, is_marker};
use super::entries::{Entry, ForeignTree};
use crate::Role;
use crate::tree::{Flags, Key, Node, Tree};

/// In levels. What is nested deeper is flattened, since the renderer recurses.
const DEEPEST: usize = 100;

/// A node whose children are still coming.
struct Open {
    indent: usize,
    node: Node,
    /// It has text of its own, which its other children flow with.
    prose: bool,
    /// It lies in the list of a page's own tools, whose lines are not elements.
    listing: bool,
}

/// Builds the tree of the page with this number.
pub(super) fn tree(foreign: &ForeignTree, page: u32) -> Tree {
    let mut prose = vec![false; foreign.entries.len()];
    for (entry, parent) in foreign.entries.iter().zip(foreign.parents()) {
        if let Some(parent) = parent
            && entry.is_text()
        {
            prose[parent] = true;
        }
    }
    let mut tree = Tree::default();
    let mut root =
        Open { indent: 0, node: Node::new(Key { doc: page, id: 1 }, Role::Generic, ""), prose: false, listing: false };
    let mut open: Vec<Open> = Vec::new();
    for (index, entry) in foreign.entries.iter().enumerate() {
        close_to(&mut open, &mut root, entry.indent);
        let parent = open.last_mut().unwrap_or(&mut root);
        let text = foreign.text(entry);
        let listing = parent.listing || entry.role == "webmcp";
        match entry.role {
            _ if is_marker(entry) => {}
            "/url" => parent.node.extra_mut().href = text.into(),
            "/placeholder" => parent.node.extra_mut().placeholder = text.into(),
            _ if entry.is_text() && !parent.node.is_field() && is_label(foreign, index, &text) => {}
            _ if entry.is_text() => parent.node.children.push(spaced(&text)),
            _ => {
                let key = key_of(entry, &parent.node, page);
                let mut node = Node::new(key, our_role(entry.role), &foreign.name(entry));
                if listing {
                    node = Node::new(key, Role::Generic, "");
                    node.children.push(spaced(&format!("{} {}{}:", entry.role, entry.name, entry.attributes)));
                } else if entry.role == "RootWebArea" && index == 0 {
                    tree.title = std::mem::take(&mut node.name).into();
                }
                if !text.is_empty() {
                    node.children.push(spaced(&text));
                }
                node.flags.set(Flags::INLINE, !listing && flows(entry.role, parent.prose));
                describe(&mut node, entry, &mut tree);
                open.push(Open {
                    indent: entry.indent,
                    node,
                    prose: prose[index] || entry.role == "paragraph",
                    listing,
                });
            }
        }
    }
    close_to(&mut open, &mut root, 0);
    Tree { root: root.node.seal(), ..tree }
}

/// Finishes the nodes that cannot hold a line with this indentation.
fn close_to(open: &mut Vec<Open>, root: &mut Open, indent: usize) {
    loop {
        let too_deep = open.len() > DEEPEST;
        let Some(last) = open.pop_if(|last| last.indent >= indent || too_deep) else { return };
        open.last_mut().unwrap_or(root).node.children.push(finish(last.node));
    }
}

/// Both servers trim their texts.
fn spaced(text: &str) -> Arc<Node> {
    Node::text(&format!(" {text} "))
}

/// The same in each snapshot of a page, so that a fold is found again after an action.
fn key_of(entry: &Entry, parent: &Node, page: u32) -> Key {
    let mut hasher = DefaultHasher::new();
    match entry.id {
        "" => (parent.key, parent.children.len()).hash(&mut hasher),
        id => (page, id).hash(&mut hasher),
    }
    let hash = hasher.finish();
    // An id of 0 would mean text, so the lowest bit is set.
    Key { doc: (hash >> 32) as u32, id: hash as u32 | 1 }
}

/// The ARIA role for one of Chromium's own or a tag, as Stagehand prints them.
fn our_role(role: &str) -> Role {
    match role.strip_prefix("scrollable, ").unwrap_or(role) {
        "image" => Role::Img,
        "a" => Role::Link,
        "li" => Role::Listitem,
        "Iframe" => Role::Iframe,
        "select" | "PopUpButton" => Role::Combobox,
        "summary" | "DisclosureTriangle" | "ToggleButton" | "ColorWell" | "input, file" => Role::Button,
        "input" | "textarea" | "Date" | "DateTime" | "InputTime" => Role::Textbox,
        role if role.starts_with("input, ") => Role::Textbox,
        role => Role::or_generic(role),
    }
}

fn flows(role: &str, in_prose: bool) -> bool {
    match role {
        "link" | "strong" | "emphasis" | "code" | "superscript" | "subscript" | "time" | "mark" | "deletion"
        | "insertion" => true,
        "generic" | "span" | "img" | "image" | "button" => in_prose,
        _ => false,
    }
}

/// Copies the id and the attributes.
fn describe(node: &mut Node, entry: &Entry, tree: &mut Tree) {
    if !entry.id.is_empty() {
        node.extra_mut().foreign = entry.id.into();
    }
    for attribute in entry.attributes() {
        match attribute {
            ("checked" | "pressed", "mixed") => node.flags |= Flags::MIXED,
            ("expanded", "false") => node.flags |= Flags::COLLAPSED,
            (_, "false") => {}
            ("checked", _) => node.flags |= Flags::CHECKED,
            ("pressed", _) => node.flags |= Flags::PRESSED,
            ("selected", _) => node.flags |= Flags::SELECTED,
            ("expanded", _) => node.flags |= Flags::EXPANDED,
            ("disabled", _) => node.flags |= Flags::DISABLED,
            ("invalid", _) => node.flags |= Flags::INVALID,
            ("cursor", _) if !node.is_control() => node.flags |= Flags::CLICKABLE,
            ("level", level) => node.extra_mut().heading_level = level.parse().unwrap_or_default(),
            ("active", _) => tree.focus = Some(node.key),
            ("box", sides) => {
                let sides: Vec<i32> = sides.split(',').filter_map(|side| side.parse().ok()).collect();
                if let Ok(sides) = sides.try_into() {
                    tree.boxes.insert(node.key, sides);
                }
            }
            _ => {}
        }
    }
}

/// The options of a `<select>` have no refs of their own.
fn is_native_select(node: &Node) -> bool {
    let is_native_option = |child: &Arc<Node>| child.role == Role::Option && child.extra().foreign.is_empty();
    matches!(node.role, Role::Combobox | Role::Listbox)
        && !node.children.is_empty()
        && node.children.iter().all(is_native_option)
}

/// Moves text to where our trees hold it: a container's into its children, and a field's into its value.
fn finish(mut node: Node) -> Arc<Node> {
    let named_by_content =
        node.role.is_cell() || matches!(node.role, Role::Heading | Role::Row | Role::Tooltip | Role::Term);
    if named_by_content {
        let name = std::mem::take(&mut node.name);
        if !name.is_empty() && node.children.iter().all(|child| child.sums.size == 0) {
            node.children.insert(0, spaced(&name));
        }
    } else if is_native_select(&node) {
        let chosen = node.children.iter().filter(|option| option.is(Flags::SELECTED));
        node.extra_mut().value = chosen.map(|option| &*option.name).collect::<Vec<_>>().join(", ");
        node.flags |= Flags::NATIVE;
    } else if node.is_field() && node.children.iter().all(|child| child.sums.controls == 0) {
        let content = Node { children: std::mem::take(&mut node.children), ..Node::default() };
        node.extra_mut().value = content.content(usize::MAX);
    }
    node.seal()
}
