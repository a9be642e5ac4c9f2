//! Walking a tree to decide what shares a line and what stands under what.

use std::mem::take;

use super::zones::Zones;
use super::{DEEPEST_HEADING, Item, Kind, Outline, Zone, chunks, records, shape};
use crate::Role;
use crate::length::Length;
use crate::line::{self, Piece, gather, gather_child};
use crate::text::counted;
use crate::tree::{Flags, Holds, Node};

/// A member of a list that is shorter than this has its later lines indented, to show where the next one starts.
/// A longer one is a section, which its heading sets apart, or else a branch of a tree.
const MAX_INDENTED_MEMBER: Length = 1440;
/// A wrapper with no more items and text than this holds just a heading and its like, such as an "edit" link. The
/// heading's section goes on after the wrapper.
const MAX_HEADING_WRAPPER_ITEMS: usize = 3;
const MAX_HEADING_WRAPPER: Length = 200;
/// The most controls on a consent banner's line: enough to accept, refuse and choose, but not a list of vendors.
const MAX_CONSENT_CONTROLS: usize = 6;
/// A stated level in a tree is cut to this, so that a hostile one cannot make a line enormous.
const DEEPEST_TREE_LEVEL: u32 = 32;

impl<'a> Outline<'a> {
    pub(super) fn build(root: &'a Node, article_path: Vec<&'a Node>, page_length: Length) -> Self {
        let zones = Zones::new(root, article_path, page_length);
        let mut builder =
            Builder { items: Vec::new(), open: Vec::new(), indent: 0, tree_depth: 0, zone: zones.outermost(), zones };
        builder.add_block(root, false);
        builder.close_from(0);
        let mut outline = Self { items: builder.items, article_length: builder.zones.article_length() };
        outline.drop_echoes();
        outline
    }
}

pub(super) struct Builder<'a> {
    pub items: Vec<Item<'a>>,
    /// The containers and headings that new lines go under.
    open: Vec<usize>,
    indent: usize,
    /// How many levels of a tree the indent already stands for.
    tree_depth: usize,
    /// The zone of new lines.
    zone: Zone,
    zones: Zones<'a>,
}

impl<'a> Builder<'a> {
    /// Adds an item and returns its index.
    pub fn push(&mut self, kind: Kind, node: &'a Node, pieces: Vec<Piece<'a>>) -> usize {
        let at = self.items.len();
        self.items.push(Item {
            kind,
            zone: self.zone,
            node,
            pieces,
            summary: String::new(),
            member_noun: None,
            parent: self.open.last().copied(),
            end: at + 1,
            indent: self.indent + self.levels_not_indented(node),
            unnamed: Vec::new(),
        });
        at
    }

    /// A tree may be a flat list whose items state their levels.
    fn levels_not_indented(&self, node: &Node) -> usize {
        (node.extra().tree_level.min(DEEPEST_TREE_LEVEL) as usize).saturating_sub(self.tree_depth + 1)
    }

    /// Ends every open item from this index on.
    fn close_from(&mut self, first: usize) {
        while let Some(at) = self.open.pop_if(|at| *at >= first) {
            self.items[at].end = self.items.len();
        }
    }

    /// Runs `fill` with the item open. A container that stays empty and says nothing itself is dropped.
    pub fn within(&mut self, at: usize, fill: impl FnOnce(&mut Self)) {
        let item = &self.items[at];
        let matters_when_empty = item.node.is_control() || item.node.is(Flags::PARTIAL) || item.kind == Kind::Table;
        let outer_indent = self.indent;
        // Most of a page is in its main landmark, where an indent would cost much and say nothing.
        if item.kind != Kind::Group && item.node.role != Role::Main {
            self.indent += 1;
        }
        self.open.push(at);
        fill(self);
        self.close_from(at);
        self.indent = outer_indent;
        if self.items.len() == at + 1 && !matters_when_empty {
            self.items.pop();
        }
    }

    /// Adds a node that stands on lines of its own.
    pub fn add_block(&mut self, node: &'a Node, is_list_member: bool) {
        let outer_zone = self.zone;
        self.zone = self.zones.of(node, outer_zone);
        let starts_zone = self.zone != outer_zone;
        if node.is(Flags::CONSENT) {
            self.add_consent_banner(node);
        } else if node.is_table() {
            self.add_table(node);
        } else if shape::is_heading(node) {
            self.add_heading(node);
        } else if shape::is_preformatted(node) {
            self.add_preformatted(node);
        } else if shape::is_container(node, starts_zone && self.zone == Zone::Layer) {
            self.add_container(node);
        } else if shape::is_one_line(node, is_list_member) {
            let mut pieces = Vec::new();
            gather(node, &mut pieces);
            self.add_running_text(node, pieces);
        } else if line::stands_out(node) || node.role == Role::Canvas {
            self.add_container(node);
        } else if records::is_open_disclosure(node) {
            self.add_group(node, true);
        } else if is_list_member || starts_zone || shape::is_list(node) {
            self.add_group(node, is_list_member);
        } else {
            self.add_wrapper(node);
        }
        self.zone = outer_zone;
    }

    pub fn add_children(&mut self, node: &'a Node) {
        let is_list = shape::is_list(node);
        let mut pieces = Vec::new();
        for (at, child) in node.children.iter().enumerate() {
            if shape::is_term_with_value(node, at) {
                self.add_running_text(node, take(&mut pieces));
                gather(child, &mut pieces);
                continue;
            }
            if at > 0 && shape::is_term_with_value(node, at - 1) {
                gather(child, &mut pieces);
                self.add_running_text(node, take(&mut pieces));
                continue;
            }
            if shape::flows_with_text(child) {
                gather_child(node, child, &mut pieces);
                continue;
            }
            self.add_running_text(node, take(&mut pieces));
            if child.role == Role::Group && records::has_tree_items(child) {
                self.add_branch(child, is_list && node.role != Role::Treeitem);
            } else if !is_in_name(node, child) {
                let first = self.items.len();
                self.add_block(child, is_list || shape::is_card_among_few(node, at));
                // The members after a heading are its section, which is then the list.
                if is_list && self.open.last() == Some(&first) {
                    self.items[first].member_noun = Some("item");
                }
            }
        }
        self.add_running_text(node, pieces);
    }

    /// Adds the items below an item of a tree. If they stand beside it in the document, nothing has indented them yet.
    fn add_branch(&mut self, branch: &'a Node, stands_beside: bool) {
        let outer = (self.indent, self.tree_depth);
        self.indent += usize::from(stands_beside);
        self.tree_depth += 1;
        self.add_block(branch, false);
        (self.indent, self.tree_depth) = outer;
    }

    /// Adds a node's children below its item, as members if it is a list.
    fn add_children_below(&mut self, at: usize, node: &'a Node) {
        if shape::is_list(node) {
            self.items[at].member_noun = Some("item");
        }
        self.within(at, |builder| builder.add_children(node));
    }

    /// Adds a node that has no line, but folds as one thing.
    fn add_group(&mut self, node: &'a Node, is_list_member: bool) {
        let at = self.push(Kind::Group, node, Vec::new());
        self.add_children_below(at, node);
        if is_list_member && (node.length() < MAX_INDENTED_MEMBER || has_list_below_title(node)) {
            let lines = self.items[at..].iter_mut().filter(|item| item.kind != Kind::Group);
            for line in lines.skip(1) {
                line.indent += 1;
            }
        }
    }

    /// Adds a node that is there only for layout. The sections that start in it end with it.
    fn add_wrapper(&mut self, node: &'a Node) {
        let first = self.items.len();
        self.add_children(node);
        let added = self.items.len() - first;
        if added > MAX_HEADING_WRAPPER_ITEMS || node.length() > MAX_HEADING_WRAPPER {
            self.close_from(first);
        }
    }

    fn add_container(&mut self, node: &'a Node) {
        let at = self.push(Kind::Head, node, Vec::new());
        if node.is(Flags::VIRTUAL) {
            let total = node.extra().rows as usize;
            let size = if total > 0 { counted(total, "item").into_string() } else { "a long list".into() };
            self.items[at].summary = format!("{size}, drawn in part; find and read reach all");
        }
        if shape::is_brief_container(node) {
            let mut pieces = Vec::new();
            for child in &node.children {
                gather_child(node, child, &mut pieces);
            }
            if line::shows(&pieces) {
                self.items[at].pieces = pieces;
                return;
            }
        }
        self.add_children_below(at, node);
    }

    /// A consent banner's line has its buttons, or else its links. Its wording is below, to be folded.
    fn add_consent_banner(&mut self, node: &'a Node) {
        let mut controls =
            node.select(&|inner| inner.key != node.key && inner.is_control() && inner.role != Role::Link);
        if controls.is_empty() {
            controls = node.select(&|inner| inner.role == Role::Link);
        }
        controls.truncate(MAX_CONSENT_CONTROLS);
        let at = self.push(Kind::Head, node, controls.into_iter().map(Piece::Node).collect());
        self.within(at, |builder| builder.add_children(node));
    }

    /// Ends the open sections of the same or a deeper level, and starts a new one.
    fn add_heading(&mut self, node: &'a Node) {
        let mut pieces = Vec::new();
        gather(node, &mut pieces);
        if !line::shows(&pieces) {
            return;
        }
        let level = node.extra().heading_level.clamp(1, DEEPEST_HEADING);
        while let Some(&at) = self.open.last()
            && let Kind::Heading(open_level) = self.items[at].kind
            && open_level >= level
        {
            self.close_from(at);
        }
        let at = self.push(Kind::Heading(level), node, pieces);
        self.open.push(at);
    }

    fn add_preformatted(&mut self, node: &'a Node) {
        if node.children.iter().any(|child| child.role != Role::Text) {
            self.add_children(node);
            return;
        }
        for child in &node.children {
            for chunk in chunks::of_preformatted(&child.name) {
                self.push(Kind::Pre, node, vec![Piece::Text(chunk)]);
            }
        }
    }

    fn add_running_text(&mut self, node: &'a Node, pieces: Vec<Piece<'a>>) {
        if pieces.is_empty() {
            return;
        }
        let mut kind = Kind::Flow;
        for chunk in chunks::of_running_text(pieces) {
            if line::shows(&chunk) {
                self.push(kind, node, chunk);
                kind = Kind::Continuation;
            }
        }
    }
}

/// Whether a block only shows the name of the control that holds it, which that control's own line has.
fn is_in_name(control: &Node, block: &Node) -> bool {
    let may_be = control.is_control() && block.sums.controls == 0 && (1..=control.name.len()).contains(&block.size());
    may_be && shape::is_flat(block) && *control.name == block.content(usize::MAX)
}

/// Whether a member of a list is a branch of a tree, and not a section.
fn has_list_below_title(member: &Node) -> bool {
    !member.holds(Holds::HEADING) && member.children.iter().any(|child| matches!(child.role, Role::List | Role::Group))
}
