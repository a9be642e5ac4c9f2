//! Finding the lists of a page, and the controls and texts that stand beside each.

use std::collections::HashMap;
use std::ops::Range;

use crate::Role;
use crate::table::{Layout, Part, items_of, table_in};
use crate::tree::{Flags, Holds, Node};

/// Only so many of a page's lists are looked at. A dashboard has about this many.
const MOST_LISTS: usize = 8;
/// A pager stands within so many controls and texts of its list, and so many bytes of text. Ten numbers, four arrows,
/// a count, a choice of page size and a bar of bulk actions fit.
const MOST_PIECES_BESIDE: usize = 40;
const MOST_TEXT_BESIDE: usize = 300;
/// In bytes. Paragraphs that are longer on average are prose.
const LONGEST_PARAGRAPH_ITEM: usize = 120;
/// In bytes. Something that answers clicks and has more text is a card or a row.
const LONGEST_CONTROL: usize = 60;
/// In bytes. Items that are shorter on average are the numbers of a pager.
const SHORTEST_ITEM: usize = 5;
/// A list is a main one if the page's content has at most so many times its text.
const MAIN_SHARE: usize = 3;

/// A control, a run of text or a heading.
#[derive(Clone, Copy)]
pub(super) struct Piece<'a> {
    pub node: &'a Node,
    /// Its own states, and those of a wrapper that holds nothing else.
    pub flags: Flags,
    pub in_navigation: bool,
    /// The table that it stands in.
    pub table: Option<&'a Node>,
}

/// The rows of one list.
pub(super) struct Run<'a> {
    pub node: &'a Node,
    pub items: Vec<&'a Node>,
    /// The bytes of text in the rows.
    size: usize,
    /// Its pieces, up to the end of its last row.
    pieces: Range<usize>,
    /// Those of a table's last row, if that is one wide cell.
    wide_last_row: Range<usize>,
}

/// A page as its pieces in reading order, and its largest lists.
#[derive(Default)]
pub(super) struct Survey<'a> {
    pieces: Vec<Piece<'a>>,
    pub runs: Vec<Run<'a>>,
    /// The bytes of text outside the site's chrome.
    content_size: usize,
    /// The pieces of each row of the tables and long lists, by its node's address.
    rows: HashMap<*const Node, Range<usize>>,
}

/// What a node's surroundings mean for it.
#[derive(Clone, Copy, Default)]
struct Around<'a> {
    flags: Flags,
    in_navigation: bool,
    in_chrome: bool,
    /// It is inside a table of data or a long list, where no other list is looked for.
    in_rows: bool,
    table: Option<&'a Node>,
}

impl<'a> Survey<'a> {
    pub fn of(root: &'a Node) -> Self {
        let mut survey = Self::default();
        survey.walk(root, Around::default(), root.size());
        survey.runs.sort_by_key(|run| std::cmp::Reverse(run.size));
        survey.runs.truncate(MOST_LISTS);
        survey
    }

    fn walk(&mut self, node: &'a Node, mut around: Around<'a>, page_size: usize) {
        around.flags |= node.flags;
        around.in_navigation |= node.role == Role::Navigation;
        // A class name is not believed of most of a page.
        // Some grids call their own wrapper an aside.
        let is_grid = node.role == Role::Complementary && node.holds(Holds::TABLE);
        around.in_chrome |= node.role.is_chrome() && !is_grid || node.is(Flags::CHROME) && node.size() * 2 < page_size;
        let is_one_control = node.is_control()
            && !node.holds(Holds::CONTROL)
            && (node.role.is_control() || node.is_field() || node.size() <= LONGEST_CONTROL);
        let is_row = node.role == Role::Row;
        if node.children.is_empty() || is_one_control && !is_row || node.role == Role::Heading {
            self.content_size += if around.in_chrome { 0 } else { node.size() };
            if node.is_control() || node.role == Role::Progressbar || node.size() > 0 && *node.name != *" " {
                let Around { flags, in_navigation, table, .. } = around;
                self.pieces.push(Piece { node, flags, in_navigation, table });
            }
            return;
        }

        let may_be_list = !around.in_rows && !around.in_chrome;
        let layout = (may_be_list && node.is_table()).then(|| Layout::of(node)).filter(|layout| layout.is_data(node));
        let is_long_list = may_be_list && node.is(Flags::VIRTUAL);
        around.in_rows |= layout.is_some() || is_long_list;
        if node.is_table() {
            around.table = Some(node);
        }
        if node.children.len() > 1 {
            around.flags = Flags::empty();
        }
        let start = self.pieces.len();
        let mut ends = Vec::new();
        for child in &node.children {
            self.walk(child, around, page_size);
            if may_be_list {
                ends.push(self.pieces.len());
            }
        }
        if is_row {
            self.rows.insert(node, start..self.pieces.len());
        }

        if let Some(layout) = layout {
            self.add_table(node, &layout, start);
        } else if is_long_list {
            let rows = |table| Layout::of(table).body().iter().map(|row| row.node).collect();
            self.add(node, table_in(node).map_or_else(|| items_of(node), rows), start..self.pieces.len());
        } else if may_be_list && let Some(alike) = alike_children(node) {
            let first = if *alike.start() == 0 { start } else { ends[alike.start() - 1] };
            let pieces = first..ends[*alike.end()];
            let items = node.children[alike].iter().map(|child| &**child);
            self.add(node, items.filter(|item| item.size() > 1 || item.key.id != 0).collect(), pieces);
        }
    }

    fn add_table(&mut self, table: &'a Node, layout: &Layout<'a>, start: usize) {
        let Some(last) = layout.body().last() else { return };
        let pieces_of = |row: &Node| self.rows.get(&(row as *const Node)).cloned().unwrap_or(start..start);
        let end = layout.rows.iter().map(|row| pieces_of(row.node).end).max().unwrap_or(start);
        let is_wide =
            last.cells.iter().filter(|cell| cell.part == Part::Own).count() == 1 && layout.rows[0].cells.len() > 1;
        let wide_last_row = if is_wide { pieces_of(last.node) } else { 0..0 };
        let items = layout.body().iter().map(|row| row.node).collect();
        self.runs.push(Run { node: table, items, size: table.size(), pieces: start..end, wide_last_row });
    }

    fn add(&mut self, node: &'a Node, items: Vec<&'a Node>, pieces: Range<usize>) {
        let size = items.iter().map(|item| item.size()).sum();
        if size >= items.len() * SHORTEST_ITEM || node.is(Flags::VIRTUAL) {
            self.runs.push(Run { node, items, size, pieces, wide_last_row: 0..0 });
        }
    }

    pub fn is_main(&self, run: &Run) -> bool {
        run.size * MAIN_SHARE >= self.content_size
    }

    pub fn in_last_row(&self, run: &Run) -> &[Piece<'a>] {
        let pieces = &self.pieces[run.wide_last_row.clone()];
        &pieces[..pieces.len().min(MOST_PIECES_BESIDE)]
    }

    /// What follows a list, up to the next heading or list.
    pub fn after(&self, run: &Run) -> &[Piece<'a>] {
        let start = run.pieces.end;
        // The last row of a list may hold a small one, whose neighbour the pager is not.
        let is_inside = |other: &Run| other.pieces.start < run.pieces.start && other.pieces.end == start;
        if self.runs.iter().any(|other| is_inside(other) && other.items.len() > run.items.len()) {
            return &[];
        }
        let others = self.rivals(run).map(|other| other.pieces.start).filter(|&other| other >= start);
        let pieces = &self.pieces[start..others.min().unwrap_or(self.pieces.len())];
        &pieces[..count_near(pieces.iter())]
    }

    /// What precedes a list, unless it follows another.
    pub fn before(&self, run: &Run) -> &[Piece<'a>] {
        let end = run.pieces.start;
        let start = end - count_near(self.pieces[..end].iter().rev());
        let follows_another = self.rivals(run).any(|other| (start..=end).contains(&other.pieces.end));
        if follows_another { &[] } else { &self.pieces[start..end] }
    }

    /// The other lists that a pager near this one could belong to. A bar of controls is none.
    fn rivals(&self, run: &Run) -> impl Iterator<Item = &Run<'a>> {
        let (own, size) = (run.node as *const Node, run.size);
        self.runs.iter().filter(move |other| {
            let is_substantial = other.node.is_table() || other.size > MOST_TEXT_BESIDE && other.size * 2 > size;
            !std::ptr::eq(other.node, own) && is_substantial
        })
    }
}

/// How many of these pieces are near the list that they lead away from.
fn count_near<'a>(pieces: impl Iterator<Item = &'a Piece<'a>>) -> usize {
    let (mut count, mut text) = (0, 0);
    for piece in pieces.take(MOST_PIECES_BESIDE) {
        text += if piece.node.is_control() { 0 } else { piece.node.size() };
        if piece.node.role == Role::Heading && !piece.in_navigation || text > MOST_TEXT_BESIDE {
            break;
        }
        count += 1;
    }
    count
}

/// The children from the first to the last of those that are built alike, if they make the node a list.
fn alike_children(node: &Node) -> Option<std::ops::RangeInclusive<usize>> {
    if node.role == Role::List && node.children.len() == 1 {
        // A last page may have one row.
        return Some(0..=0);
    }
    if node.children.len() < 2 || node.is(Flags::INLINE) || matches!(node.role, Role::Row | Role::Paragraph) {
        return None;
    }
    let mut kinds: HashMap<_, Vec<usize>> = HashMap::new();
    for (at, child) in node.children.iter().enumerate() {
        let is_text = child.role == Role::Text || child.is(Flags::INLINE) && child.children.is_empty();
        if is_text || child.size() == 0 || matches!(child.role, Role::Heading | Role::Button) {
            continue;
        }
        let is_marked = matches!(child.role, Role::Listitem | Role::Article | Role::Option | Role::Row);
        let build = (!is_marked).then(|| (child.holds(Holds::HEADING), child.children.first().map(|first| first.role)));
        kinds.entry((child.role, build)).or_default().push(at);
    }
    let size_of = |members: &[usize]| members.iter().map(|&at| node.children[at].size()).sum::<usize>();
    let ((role, build), mut members) = kinds.into_iter().max_by_key(|(_, members)| (size_of(members), members[0]))?;
    // A pager may be built like the rows, or be the last item of their list.
    if members.last().is_some_and(|&last| is_bar_of_controls(&node.children[last], &node.children[members[0]])) {
        members.pop();
    }
    let (count, size) = (members.len(), size_of(&members));
    let largest = members.iter().map(|&at| node.children[at].size()).max()?;
    let is_list = match role {
        Role::Paragraph => count >= 2 && size <= count * LONGEST_PARAGRAPH_ITEM,
        _ if build.is_none() => count >= 2,
        // The header, the content and the footer of a page are three blocks too.
        _ => count >= 3 && largest * 2 <= size && !node.holds(Holds::TABLE),
    };
    is_list.then(|| members[0]..=members[count - 1])
}

fn is_bar_of_controls(node: &Node, row: &Node) -> bool {
    let is_mostly_controls = |node: &Node| node.sums.linked * 3 > node.sums.size;
    node.sums.controls != row.sums.controls && is_mostly_controls(node) && node.size() <= MOST_TEXT_BESIDE
}
