//! A tree as blocks of Markdown.

use crate::Role;
use crate::length::Length;
use crate::line;
use crate::outline::{self, MAX_CARD, records};
use crate::table::{Layout, Sheet};
use crate::text::{defuse, fenced, squash};
use crate::tree::{Detail, Flags, Holds, Node};

/// A defined term titles what follows it, below any heading.
const TERM_LEVEL: u32 = 7;
/// An entry of a log may be this long and still be one line. A card with paragraphs may be as long as in a view.
const MAX_ENTRY: Length = 800;
/// An entry that is a single text is this short. A longer one is a paragraph, whatever its tag.
const MAX_PLAIN_ENTRY: Length = 200;
/// A label and its value share a line up to this length.
const MAX_LABELLED_VALUE: Length = 100;
/// From this many items on, a list of plain lines is data to pick from, and not a part of the prose.
const MIN_PLAIN_ROWS: usize = 12;
/// A card's own heading is of this level or deeper, unless it has something to press.
const CARD_HEADING_LEVEL: u32 = 3;
/// The lines of a Markdown table above its rows.
const TABLE_HEADER_LINES: usize = 2;
/// In spaces, for each level of a flat tree; and the deepest level that is told apart.
const LEVEL_INDENT: usize = 2;
const DEEPEST_LEVEL: u32 = 32;

/// A paragraph, heading, list, table or piece of code.
pub struct Block {
    pub text: String,
    /// Of a heading or a term; else 0.
    pub level: u32,
    /// How many definitions it stands in.
    pub nesting: u32,
    /// If each of its lines is a record, but for so many at its top.
    pub lines_above_rows: Option<usize>,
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
            self.blocks.push(Block {
                text: defuse(&text).into_owned(),
                level,
                nesting: self.nesting,
                lines_above_rows: None,
            });
        }
    }

    fn push_rows(&mut self, text: String, lines_above_rows: Option<usize>) {
        let at = self.blocks.len();
        self.push(text, 0);
        if let Some(block) = self.blocks.get_mut(at) {
            block.lines_above_rows = lines_above_rows;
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
            Role::List | Role::Tree => self.list(node),
            Role::Group if records::has_tree_items(node) => self.list(node),
            Role::Blockquote => {
                let inner = self.apart(node).join("\n\n");
                self.push(inner.lines().map(|line| format!("> {line}")).collect::<Vec<_>>().join("\n"), 0);
            }
            _ if node.is_table() && Layout::of(node).is_data(node) => self.table(node),
            _ if node.is(Flags::PRE) && !node.holds(Holds::STRUCTURE) => self.code(node),
            _ if is_single_piece(node) => self.push(escape(&self.line(node)), 0),
            _ if is_labelled_value(node) => self.push(escape(&self.record(node)), 0),
            _ => self.children(node),
        }
    }

    fn children(&mut self, node: &Node) {
        let is_list = outline::is_list(node);
        let (mut run, mut rows) = (String::new(), Vec::new());
        for (at, child) in node.children.iter().enumerate() {
            if child.is(Flags::INLINE) && !child.holds(Holds::STRUCTURE | Holds::HEADING | Holds::LIST) {
                self.inline(child, &mut run);
                continue;
            }
            if !run.trim().is_empty() {
                self.end_rows(&mut rows);
            }
            self.push(escape(&squash(&std::mem::take(&mut run))), 0);
            if (is_list || records::has_twin(node, at)) && is_record(child) {
                rows.extend(Some(self.record(child)).filter(|row| !row.is_empty()));
            } else if child.size() > 0 || child.sums.controls > 0 {
                self.end_rows(&mut rows);
                self.block(child);
            }
        }
        self.end_rows(&mut rows);
        self.push(escape(&squash(&run)), 0);
    }

    /// Writes the records that have been gathered, as a list.
    fn end_rows(&mut self, rows: &mut Vec<String>) {
        let lines: Vec<String> = rows.drain(..).map(|row| format!("- {}", escape(&row))).collect();
        self.push_rows(lines.join("\n"), Some(0));
    }

    /// A card or an entry on one line, with a bar between its blocks (`log-en`).
    fn record(&self, node: &Node) -> String {
        let mut cells = Vec::new();
        self.gather_cells(node, &mut cells);
        cells.retain(|cell| !cell.is_empty());
        // A picture is mostly named by the title that follows it.
        let is_picture = |inner: &Node| inner.role == Role::Img || inner.is(Flags::ICON);
        cells.dedup_by(|cell, before| {
            cell == before && node.select(&is_picture).iter().any(|picture| *picture.name == **cell)
        });
        cells.join(" | ")
    }

    fn gather_cells(&self, node: &Node, cells: &mut Vec<String>) {
        if (self.skip)(node) {
            return;
        }
        if node.children.is_empty() || node.role.is_control() && !line::is_host(node) || node.role == Role::Deletion {
            cells.push(self.line(node));
            return;
        }
        let mut run = String::new();
        for child in &node.children {
            if child.is(Flags::INLINE) {
                self.inline(child, &mut run);
            } else {
                cells.push(squash(&std::mem::take(&mut run)));
                self.gather_cells(child, cells);
            }
        }
        cells.push(squash(&run));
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
        let (mut lines, mut cards) = (Vec::new(), 0);
        let top_level = records::parts(node).map(|item| item.extra().tree_level).min().unwrap_or(0);
        let stated = |node: &Node| node.extra().list_number;
        let (mut next, step) =
            (stated(node).unwrap_or(1), if node.extra().detail == Detail::Reversed { -1 } else { 1 });
        for item in node.children.iter().filter(|item| !(self.skip)(item)).collect::<Vec<_>>() {
            let number = stated(item).filter(|_| item.role == Role::Listitem).unwrap_or(next);
            let marker = if node.is(Flags::ORDERED) { format!("{number}. ") } else { "- ".into() };
            let is_card = is_record(item) && records::parts(item).any(|part| !part.is(Flags::INLINE));
            cards += usize::from(is_card && records::is_compound(item));
            let inner = if is_card { escape(&self.record(item)) } else { self.apart(item).join("\n") };
            if !inner.is_empty() {
                next = number.saturating_add_signed(step);
                let depth = item.extra().tree_level.min(DEEPEST_LEVEL).saturating_sub(top_level) as usize;
                let marker = " ".repeat(depth * LEVEL_INDENT) + &marker;
                lines.push(marker.clone() + &inner.replace('\n', &format!("\n{}", " ".repeat(marker.len()))));
            }
        }
        let is_data = cards * 2 > lines.len() || lines.len() >= MIN_PLAIN_ROWS;
        let has_rows = is_data && lines.iter().all(|line| !line.contains('\n') && !line.starts_with(' '));
        self.push_rows(lines.join("\n"), has_rows.then_some(0));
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
        self.push_rows(sheet.to_markdown(), Some(TABLE_HEADER_LINES));
    }
}

fn is_single_piece(node: &Node) -> bool {
    node.children.is_empty() || node.is_control() && !line::is_host(node)
}

/// Whether a member of a series is a card or an entry, and not a paragraph, a section or a branch of a tree.
fn is_record(node: &Node) -> bool {
    let is_box =
        matches!(node.role, Role::Generic | Role::Listitem | Role::Article | Role::Group | Role::Link | Role::Option);
    if !is_box || !outline::is_flat(node) || node.is(Flags::PRE | Flags::LABEL) || node.length() > MAX_ENTRY {
        return false;
    }
    let has = |test: &dyn Fn(&Node) -> bool| !node.select(&test).is_empty();
    let longest = if records::parts(node).nth(1).is_none() {
        MAX_PLAIN_ENTRY
    } else if has(&|inner| inner.role == Role::Paragraph) {
        MAX_CARD
    } else {
        MAX_ENTRY
    };
    let starts_section = |inner: &Node| {
        inner.role == Role::Heading && inner.extra().heading_level < CARD_HEADING_LEVEL && node.sums.controls == 0
    };
    let needs_lines = |inner: &Node| starts_section(inner) || matches!(inner.role, Role::Blockquote | Role::Term);
    node.length() <= longest
        && !has(&needs_lines)
        && records::has_only_minor_lists(node)
        && !records::holds_records(node)
}

/// Whether a node is a few short blocks that belong together, such as a figure under its name.
fn is_labelled_value(node: &Node) -> bool {
    let is_plain_block = |part: &Node| part.role == Role::Generic || part.is_control() && part.role != Role::Link;
    node.role == Role::Generic
        && node.length() <= MAX_LABELLED_VALUE
        && is_record(node)
        && records::parts(node).all(is_plain_block)
        && !node.holds(Holds::HEADING | Holds::LIST)
        && !records::needs_several_lines(node)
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
