//! The whole tree, in the syntax of Playwright's aria snapshots.

use std::fmt::Write;

use crate::handles::{Mark, Meaning};
use crate::line;
use crate::text::{defuse, quote, squash};
use crate::tree::{Flags, Key, Node, Tree};
use crate::viewer::Viewer;
use crate::{Role, Safe};

impl Viewer {
    /// Every node at or below `target`, down to `depth`, with marks for [`Viewer::fit`] to number.
    /// Without `refs` there are none.
    pub fn whole(&self, tree: &Tree, target: Option<Key>, depth: Option<usize>, refs: bool) -> Safe {
        let mut writer = Writer { viewer: self, tree, out: String::new(), depth: depth.unwrap_or(usize::MAX), refs };
        writer.node(target.and_then(|key| tree.root.get(key)).unwrap_or(&tree.root), 0);
        Safe::vouched(writer.out.trim_end())
    }
}

struct Writer<'a> {
    viewer: &'a Viewer,
    tree: &'a Tree,
    out: String,
    depth: usize,
    refs: bool,
}

impl Writer<'_> {
    fn node(&mut self, node: &Node, depth: usize) {
        let indent = "  ".repeat(depth);
        if node.role == Role::Text {
            if !node.name.trim().is_empty() {
                let _ = writeln!(self.out, "{indent}- text: {}", scalar(&node.name));
            }
            return;
        }
        let given = self.viewer.handles.number_of(Meaning::Element(node.key)).is_some();
        let needed = given || node.is_control() || node.is(Flags::SCROLLS | Flags::PARTIAL) || !node.name.is_empty();
        if node.role == Role::Generic && !needed {
            return node.children.iter().for_each(|child| self.node(child, depth));
        }
        let text = match &node.children[..] {
            [only] if only.role == Role::Text => Some(&*only.name),
            _ => None,
        };
        let by_content = node.name.is_empty() && (node.role == Role::Heading || node.role.is_cell());
        let name = if by_content { text.map(squash).unwrap_or_default() } else { node.name.to_string() };
        let _ = write!(self.out, "{indent}- {}", node.role);
        if !name.is_empty() {
            let _ = write!(self.out, " {}", quote(&name));
        }
        self.attributes(node, needed);
        let extra = node.extra();
        let inline = Some(&*extra.value).filter(|value| !value.is_empty()).or(text.filter(|_| !by_content));
        let properties = [("url", &extra.href), ("placeholder", &extra.placeholder)];
        let nested =
            text.is_none() && !node.children.is_empty() || properties.iter().any(|(_, value)| !value.is_empty());
        if !nested {
            let _ = writeln!(self.out, "{}", inline.map(|text| format!(": {}", scalar(text))).unwrap_or_default());
            return;
        }
        if depth + 1 >= self.depth {
            return self.out.push_str(": …\n");
        }
        self.out.push_str(":\n");
        for (property, value) in properties.into_iter().filter(|(_, value)| !value.is_empty()) {
            let _ = writeln!(self.out, "{indent}  - /{property}: {}", scalar(line::relative(value, &self.tree.url)));
        }
        if let Some(inline) = inline.filter(|_| !node.is(Flags::NATIVE)) {
            let _ = writeln!(self.out, "{indent}  - text: {}", scalar(inline));
        }
        node.children.iter().filter(|_| text.is_none()).for_each(|child| self.node(child, depth + 1));
    }

    fn attributes(&mut self, node: &Node, needed: bool) {
        for state in line::states(node).filter(|state| !matches!(*state, "collapsed" | "required" | "current")) {
            let _ = write!(self.out, " [{}]", if state == "mixed" { "checked=mixed" } else { state });
        }
        if self.refs && self.tree.focus == Some(node.key) {
            self.out.push_str(" [active]");
        }
        if node.role == Role::Heading {
            let _ = write!(self.out, " [level={}]", node.extra().heading_level);
        }
        let part = matches!(node.role, Role::Paragraph | Role::Listitem | Role::Row | Role::Rowgroup | Role::Code)
            || node.role.is_cell();
        if self.refs && node.key.id != 0 && (needed || !part) {
            let _ = write!(self.out, " {}", Mark::LongRef(node.key));
        }
        if self.refs && node.is(Flags::CLICKABLE) {
            self.out.push_str(" [cursor=pointer]");
        }
        if let Some([x, y, width, height]) = self.tree.boxes.get(&node.key) {
            let _ = write!(self.out, " [box={x},{y},{width},{height}]");
        }
    }
}

/// Text as a YAML value, quoted if it could be read as anything else.
fn scalar(text: &str) -> String {
    let text = text.trim();
    let odd = text.contains(['\n', '\t', '\r', '"', '\\'])
        || text.contains(": ")
        || text.contains(" #")
        || text.ends_with(':');
    if odd || text.starts_with(|c: char| c.is_ascii_punctuation() && c != '/') {
        quote(text).into_string()
    } else {
        defuse(text).into_owned()
    }
}
