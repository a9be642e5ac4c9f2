//! A tree as blocks of Markdown.

use crate::Role;
use crate::line;
use crate::table::{Layout, Sheet};
use crate::text::{defuse, fenced, squash};
use crate::tree::{Detail, Flags, Holds, Node};

/// A defined term titles what follows it, below any heading.
const TERM_LEVEL: u32 = 7;

/// A paragraph, heading, list, table or piece of code.
pub struct Block {
    pub text: String,
    /// Of a heading or a term; else 0.
    pub level: u32,
    /// How many definitions it stands in.
    pub nesting: u32,
}

/// The node's content, without the parts that `skip` names.
pub fn blocks(node: &Node, links: bool, skip: &dyn Fn(&Node) -> bool) -> Vec<Block> {
    let mut writer = Writer { blocks: Vec::new(), links, skip, nesting: 0 };
    writer.block(node);
    writer.blocks
}

struct Writer<'a> {
    blocks: Vec<Block>,
    links: bool,
    skip: &'a dyn Fn(&Node) -> bool,
    nesting: u32,
}

impl Writer<'_> {
    fn push(&mut self, text: String, level: u32) {
        if text.contains(|c: char| !c.is_whitespace() && c != '#') {
            self.blocks.push(Block { text: defuse(&text).into_owned(), level, nesting: self.nesting });
        }
    }

    fn block(&mut self, node: &Node) {
        match node.role {
            _ if (self.skip)(node) => {}
            Role::Heading => {
                let level = node.extra().heading_level.clamp(1, 6);
                let text = self.line(node);
                self.push(format!("{} {}", "#".repeat(level as usize), text.trim_end_matches(['¶', '§', ' '])), level);
            }
            Role::Term => self.push(escape(self.line(node).trim_end_matches(['¶', ' '])), TERM_LEVEL + self.nesting),
            Role::Definition => {
                self.nesting += 1;
                self.children(node);
                self.nesting -= 1;
            }
            Role::List => self.list(node),
            Role::Blockquote => {
                let inner = self.apart(node).join("\n\n");
                self.push(inner.lines().map(|line| format!("> {line}")).collect::<Vec<_>>().join("\n"), 0);
            }
            _ if node.is_table() && Layout::of(node).is_data(node) => self.table(node),
            _ if node.is(Flags::PRE) && !node.holds(Holds::STRUCTURE) => self.code(node),
            _ if node.children.is_empty() || node.is_control() && !line::is_host(node) => {
                self.push(escape(&self.line(node)), 0);
            }
            _ => self.children(node),
        }
    }

    fn children(&mut self, node: &Node) {
        let mut run = String::new();
        for child in &node.children {
            if child.is(Flags::INLINE) && !child.holds(Holds::STRUCTURE | Holds::HEADING | Holds::LIST) {
                self.inline(child, &mut run);
            } else {
                self.push(escape(&squash(&std::mem::take(&mut run))), 0);
                self.block(child);
            }
        }
        self.push(escape(&squash(&run)), 0);
    }

    /// The blocks of a node's children, for the caller to wrap.
    fn apart(&mut self, node: &Node) -> Vec<String> {
        let first = self.blocks.len();
        if node.role != Role::Blockquote && (node.is_control() || node.role != Role::Listitem) {
            self.block(node)
        } else {
            self.children(node)
        }
        self.blocks.drain(first..).map(|block| block.text).collect()
    }

    fn line(&self, node: &Node) -> String {
        let mut out = String::new();
        self.inline(node, &mut out);
        squash(&out)
    }

    fn inline(&self, node: &Node, out: &mut String) {
        let text = || node.content(usize::MAX);
        match node.role {
            Role::Text => out.push_str(&node.name),
            _ if (self.skip)(node) && !node.is_control() => {}
            Role::Link if self.links && !node.extra().href.is_empty() => {
                let label = text().replace('[', "\\[").replace(']', "\\]");
                *out += &format!("[{label}]({})", node.extra().href.replace(')', "%29"));
            }
            _ if node.is(Flags::ICON) && node.role != Role::Link => {}
            Role::Link => out.push_str(&text()),
            Role::Code if !(text().contains('`') || self.links && node.holds(Holds::CONTROL)) => {
                *out += &format!("`{}`", text())
            }
            Role::Deletion => *out += &format!("~~{}~~", text()),
            Role::Img if node.name.len() <= 20 => *out += &format!(" {} ", node.name),
            Role::Img => {}
            _ if node.is_field() && !node.extra().value.is_empty() => *out += &format!(" [{}] ", node.extra().value),
            _ if node.is_field() => {}
            role if role.is_toggle() => {
                out.push_str(if node.is(Flags::CHECKED) { " [x] " } else { " [ ] " });
                node.children.iter().for_each(|child| self.inline(child, out));
            }
            _ if node.children.is_empty() => *out += &format!(" {} ", node.name),
            _ => {
                let gap = if node.is(Flags::INLINE) { "" } else { " " };
                out.push_str(gap);
                node.children.iter().for_each(|child| self.inline(child, out));
                out.push_str(gap);
            }
        }
    }

    fn list(&mut self, node: &Node) {
        let mut lines = Vec::new();
        let stated = |node: &Node| node.extra().list_number;
        let (mut next, step) =
            (stated(node).unwrap_or(1), if node.extra().detail == Detail::Reversed { -1 } else { 1 });
        for item in node.children.iter().filter(|item| !(self.skip)(item)).collect::<Vec<_>>() {
            let number = stated(item).filter(|_| item.role == Role::Listitem).unwrap_or(next);
            let marker = if node.is(Flags::ORDERED) { format!("{number}. ") } else { "- ".into() };
            let inner = self.apart(item).join("\n");
            if !inner.is_empty() {
                next = number.saturating_add_signed(step);
                lines.push(marker.clone() + &inner.replace('\n', &format!("\n{}", " ".repeat(marker.len()))));
            }
        }
        self.push(lines.join("\n"), 0);
    }

    fn code(&mut self, node: &Node) {
        let mut text = String::new();
        node.visit(&mut |path| match path[path.len() - 1] {
            leaf if leaf.children.is_empty() => text.push_str(&leaf.name),
            inner if !inner.is(Flags::INLINE) && !text.is_empty() && !text.ends_with('\n') => text.push('\n'),
            _ => {}
        });
        if !text.trim().is_empty() {
            self.push(fenced(&text, node.extra().detail.language()), 0);
        }
    }

    fn table(&mut self, node: &Node) {
        let layout = Layout::of(node);
        layout.others.iter().for_each(|other| self.block(other));
        let mut sheet = Sheet::default();
        sheet.add_with(node, &|cell| if self.links { self.line(cell) } else { crate::table::cell_text(cell) });
        self.push(sheet.to_markdown(), 0);
    }
}

/// Keeps a paragraph from reading as a heading, a fence or a line of ours.
fn escape(text: &str) -> String {
    // A word alone is no line of a reading, and manuals define such terms as `list` and `option`.
    let is_ours = line::passes_for_ours(text) && !line::is_element_word(text);
    if !is_ours && !text.starts_with("# ") && !text.starts_with("##") {
        return text.to_owned();
    }
    // Markdown escapes only punctuation.
    if text.starts_with(|c: char| c.is_ascii_punctuation()) { format!("\\{text}") } else { line::guard(text) }
}
