//! The text of one cell.

use crate::Role;
use crate::text::squash;
use crate::tree::{Flags, Node};

/// What a cell says.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct CellText {
    /// On one line.
    pub line: Box<str>,
    /// With its line breaks, if it has any. Each block inside the cell is a line.
    lines: Option<Box<str>>,
    /// A break is the author's own, and not just the edge of a box that may stand beside the next.
    has_written_break: bool,
    /// No words are written in it: its text is the names of icons, or a field's value.
    pub is_wordless: bool,
}

impl CellText {
    /// `line` is the cell's text on one line. If it holds more than that text, such as addresses, it is all there is.
    pub fn new(cell: &Node, line: String) -> Self {
        let mut text = Self { line: line.into(), is_wordless: !has_words(cell), ..Self::default() };
        if !text.line.contains(' ') {
            return text;
        }
        let mut writer = LineWriter::default();
        writer.node(cell);
        let lines = writer.out.trim();
        if lines.contains('\n') && letters(lines).eq(letters(&text.line)) {
            let tidy: Vec<&str> = lines.lines().map(str::trim).collect();
            text.lines = Some(tidy.join("\n").into());
            text.has_written_break = writer.has_written_break;
        }
        text
    }

    /// Several cells as the lines of one.
    pub fn stacked<'a>(cells: impl Iterator<Item = &'a Self>) -> Self {
        let parts: Vec<&str> = cells.map(Self::lines).filter(|part| !part.is_empty()).collect();
        let lines = parts.join("\n");
        Self { line: squash(&lines).into(), lines: Some(lines.into()), ..Self::default() }
    }

    /// Replaces its text by what `change` makes of it.
    pub fn change(&mut self, change: &mut impl FnMut(&str) -> String) {
        self.line = change(&self.line).into();
        self.lines = self.lines.as_deref().map(|lines| change(lines).into());
    }

    /// With its line breaks.
    pub fn lines(&self) -> &str {
        self.lines.as_deref().unwrap_or(&self.line)
    }

    /// As a cell of a Markdown table.
    pub fn to_markdown(&self) -> String {
        let text = if self.has_written_break { self.lines() } else { &self.line };
        text.replace('|', "\\|").replace('\n', "<br>")
    }
}

/// Whether words are written in a node, beside its icons and its fields.
pub(super) fn has_words(node: &Node) -> bool {
    if node.is_field() || node.is(Flags::ICON) || node.role == Role::Img {
        false
    } else if node.children.is_empty() {
        !node.name.trim().is_empty()
    } else {
        node.children.iter().any(|child| has_words(child))
    }
}

fn letters(text: &str) -> impl Iterator<Item = char> {
    text.chars().filter(|c| !c.is_whitespace())
}

#[derive(Default)]
struct LineWriter {
    out: String,
    /// A break stands before whatever text comes next; `true` if it is a written one.
    pending_break: Option<bool>,
    has_written_break: bool,
}

impl LineWriter {
    fn node(&mut self, node: &Node) {
        self.edge(node);
        if node.is_field() {
            self.text(&node.extra().value);
        } else if node.children.is_empty() && !node.is(Flags::ICON) {
            self.text(&node.name);
        } else {
            for child in &node.children {
                self.node(child);
            }
        }
        self.edge(node);
    }

    fn edge(&mut self, node: &Node) {
        if node.is(Flags::INLINE) || node.is(Flags::ICON) {
            let is_words =
                matches!(node.role, Role::Text | Role::Link | Role::Code) || !node.extra().datetime.is_empty();
            if !is_words || !node.is(Flags::INLINE) {
                self.text(" ");
            }
            return;
        }
        let is_line_break = node.role == Role::Generic && node.key.id == 0;
        let is_written = is_line_break || matches!(node.role, Role::Paragraph | Role::Listitem | Role::Heading);
        self.pending_break = Some(is_written || self.pending_break == Some(true));
    }

    fn text(&mut self, text: &str) {
        if text.trim().is_empty() {
            if !text.is_empty() && !self.out.ends_with(' ') {
                self.out.push(' ');
            }
            return;
        }
        if let Some(is_written) = self.pending_break.take()
            && !self.out.trim_start().is_empty()
        {
            self.out.push('\n');
            self.has_written_break |= is_written;
        }
        self.has_written_break |= text.trim().contains('\n');
        self.out.push_str(if self.out.ends_with(' ') { text.trim_start_matches(' ') } else { text });
    }
}

/// A cell's text on one line. One that holds only a tick box says whether it is ticked, and one that holds only
/// several names those that are.
pub(crate) fn cell_text(cell: &Node) -> String {
    match &cell.select(&|node| node.role.is_toggle())[..] {
        [toggle] if toggle.sums.size == cell.sums.size => if toggle.is(Flags::CHECKED) { "true" } else { "" }.into(),
        toggles @ [_, _, ..] if toggles.iter().map(|toggle| toggle.size()).sum::<usize>() == cell.size() => {
            let ticked = toggles.iter().filter(|toggle| toggle.is(Flags::CHECKED));
            ticked.map(|toggle| toggle.label()).collect::<Vec<_>>().join(", ")
        }
        _ => cell.content(usize::MAX),
    }
}
