//! Deciding what shares a line, what stands under what, and which part of the page each line is in.

use super::{Item, Kind, Outline, Zone, atom_cost};
use crate::Role;
use crate::article;
use crate::line::{self, Atom, gather, gather_child, is_host};
use crate::table::{Layout, Part, Row};
use crate::text::{counted, head};
use crate::tree::{Detail, Flags, Holds, Node};

/// Running text is split into lines of about this many bytes, so that it can fold part way.
const CHUNK: usize = 360;

impl<'a> Outline<'a> {
    pub(super) fn build(root: &'a Node, article: Vec<&'a Node>, total: u32) -> Self {
        let main = root.select(&|node| node.role == Role::Main || node.role == Role::Iframe).into_iter();
        let main = main.filter(|node| node.role == Role::Main).max_by_key(|node| node.sums.size);
        let main = main.and_then(|main| root.path_to(main.key)).unwrap_or_default();
        let zone = if main.is_empty() { Zone::Main } else { Zone::Chrome };
        let size = article.last().map_or(0, |node| node.sums.size as usize);
        let mut builder = Builder {
            items: Vec::new(),
            open: Vec::new(),
            indent: 0,
            zone,
            article,
            main,
            total,
            reading: size > crate::rank::LONG_ARTICLE,
        };
        builder.block(root, false);
        builder.close_from(0);
        Self { items: builder.items, article: size }
    }
}

struct Builder<'a> {
    items: Vec<Item<'a>>,
    /// The containers and headings that new lines go under.
    open: Vec<usize>,
    indent: usize,
    zone: Zone,
    article: Vec<&'a Node>,
    main: Vec<&'a Node>,
    total: u32,
    /// The page has a long article.
    reading: bool,
}

impl<'a> Builder<'a> {
    fn push(&mut self, kind: Kind, node: &'a Node, atoms: Vec<Atom<'a>>) -> usize {
        let at = self.items.len();
        let (parent, zone, indent) = (self.open.last().copied(), self.zone, self.indent);
        self.items.push(Item {
            kind,
            zone,
            node,
            atoms,
            summary: String::new(),
            each: "",
            parent,
            end: at + 1,
            indent,
        });
        at
    }

    /// Ends every open item from this index on.
    fn close_from(&mut self, first: usize) {
        while let Some(at) = self.open.pop_if(|at| *at >= first) {
            self.items[at].end = self.items.len();
        }
    }

    /// Runs `fill` with the item open. A container that stays empty and says nothing itself is dropped.
    fn within(&mut self, at: usize, fill: impl FnOnce(&mut Self)) {
        let item = &self.items[at];
        let step = usize::from(item.kind != Kind::Group && item.node.role != Role::Main);
        let telling = item.node.is_control() || item.node.is(Flags::PARTIAL) || item.kind == Kind::Table;
        self.open.push(at);
        self.indent += step;
        fill(self);
        self.indent -= step;
        self.close_from(at);
        if self.items.len() == at + 1 && !telling {
            self.items.pop();
        }
    }

    fn zone_of(&self, node: &Node) -> Zone {
        let is = |other: &&Node| std::ptr::eq(*other, node);
        let floats = node.is(Flags::FLOATING) && !node.role.is_chrome() && !node.is(Flags::CHROME);
        match (self.zone, node.role) {
            (_, Role::Alert | Role::Status) => Zone::Message,
            _ if node.is(Flags::MESSAGE) => Zone::Message,
            (_, Role::Dialog | Role::Alertdialog | Role::Tooltip) => Zone::Layer,
            (_, Role::Menu | Role::Listbox) if node.is(Flags::FLOATING) => Zone::Layer,
            (Zone::Layer | Zone::Message, _) => self.zone,
            _ if self.article.last().is_some_and(is) => Zone::Article,
            _ if self.main.last().is_some_and(is) && self.zone != Zone::Article => Zone::Main,
            _ if self.article.iter().any(is) || self.main.iter().any(is) => self.zone,
            _ if node.is(Flags::CONSENT) || floats => Zone::Layer,
            (Zone::Footer, _) | (_, Role::Contentinfo) => Zone::Footer,
            (Zone::Chrome, _) => Zone::Chrome,
            _ if !article::is_beside(node, self.total, self.reading) => self.zone,
            (Zone::Main, _) if self.main.is_empty() && !node.is(Flags::ASIDE) => Zone::Chrome,
            _ => Zone::Aside,
        }
    }

    /// Adds a node that stands on lines of its own. `listed` says that it is one of many alike.
    fn block(&mut self, node: &'a Node, listed: bool) {
        let zone = self.zone_of(node);
        let outer = std::mem::replace(&mut self.zone, zone);
        let size = node.sums.size as usize;
        let simple = !node.holds(Holds::STRUCTURE | Holds::LAYER);
        let headed = node.role.is_region() && !node.is(Flags::NATIVE)
            || matches!(node.role, Role::Alert | Role::Status | Role::Tooltip | Role::Tablist | Role::Radiogroup)
            || !node.is_control() && node.is(Flags::SCROLLS | Flags::PARTIAL)
            || !node.is_control() && !node.name.is_empty() && !node.children.is_empty() && !node.role.is_cell()
            || zone == Zone::Layer && outer != zone && !node.is_control();
        if node.is(Flags::CONSENT) {
            self.consent(node);
        } else if node.is_table() {
            self.table(node);
        } else if node.role == Role::Heading && simple && size <= 2 * CHUNK {
            self.heading(node);
        } else if node.is(Flags::PRE) && !node.holds(Holds::CONTROL) && !node.is_control() {
            self.pre(node);
        } else if headed || node.is_control() && is_host(node) && !(simple && size <= 240) {
            self.container(node);
        } else if node.is_control() || node.children.is_empty() || simple && is_one_line(node, listed) {
            let mut atoms = Vec::new();
            gather(node, &mut atoms);
            self.flow(node, atoms);
        } else if listed || outer != zone || is_list(node) {
            let at = self.push(Kind::Group, node, Vec::new());
            self.items[at].each = if is_list(node) { "item" } else { "" };
            self.within(at, |builder| builder.children(node));
            let hanging = self.items.iter_mut().skip(at).filter(|item| item.kind != Kind::Group).skip(1);
            hanging.filter(|_| listed && size < 4 * CHUNK).for_each(|item| item.indent += 1);
        } else {
            let first = self.items.len();
            self.children(node);
            // A wrapper around a heading alone leaves its section open.
            if self.items.len() > first + 3 || size > 200 {
                self.close_from(first);
            }
        }
        self.zone = outer;
    }

    fn children(&mut self, node: &'a Node) {
        let listed = is_list(node);
        let mut atoms = Vec::new();
        for child in &node.children {
            let flows = child.is(Flags::INLINE) && !child.is(Flags::MESSAGE | Flags::FLOATING | Flags::PARTIAL);
            if flows && !child.holds(Holds::STRUCTURE | Holds::LIST | Holds::HEADING | Holds::LAYER) {
                gather_child(node, child, &mut atoms);
            } else {
                self.flow(node, std::mem::take(&mut atoms));
                self.block(child, listed);
            }
        }
        self.flow(node, atoms);
    }

    fn container(&mut self, node: &'a Node) {
        let at = self.push(Kind::Head, node, Vec::new());
        if node.is(Flags::VIRTUAL) {
            let total = node.extra().rows as usize;
            let size = if total > 0 { counted(total, "item").into_string() } else { "a long list".into() };
            self.items[at].summary = format!("{size}, drawn in part; find and read reach all");
        }
        let brief = !node.holds(Holds::STRUCTURE | Holds::LAYER) && node.sums.size <= 200 && node.sums.controls <= 6;
        if brief && !matches!(node.role, Role::Main | Role::Iframe) && !node.holds(Holds::HEADING | Holds::FIELD) {
            let mut atoms = Vec::new();
            node.children.iter().for_each(|child| gather_child(node, child, &mut atoms));
            if line::shows(&atoms) {
                return self.items[at].atoms = atoms;
            }
        }
        self.items[at].each = if is_list(node) { "item" } else { "" };
        self.within(at, |builder| builder.children(node));
    }

    /// A consent banner's line has its buttons; its wording is below, to be folded.
    fn consent(&mut self, node: &'a Node) {
        let buttons = node.select(&|inner| inner.key != node.key && inner.is_control() && inner.role != Role::Link);
        let buttons = if buttons.is_empty() { node.select(&|inner| inner.role == Role::Link) } else { buttons };
        let at = self.push(Kind::Head, node, buttons.into_iter().take(6).map(Atom::Node).collect());
        self.within(at, |builder| builder.children(node));
    }

    fn heading(&mut self, node: &'a Node) {
        let mut atoms = Vec::new();
        gather(node, &mut atoms);
        if !line::shows(&atoms) {
            return;
        }
        let level = node.extra().heading_level.clamp(1, 6);
        while let Some(&at) =
            self.open.last().filter(|&&at| matches!(self.items[at].kind, Kind::Heading(l) if l >= level))
        {
            self.close_from(at);
        }
        let at = self.push(Kind::Heading(level), node, atoms);
        self.open.push(at);
    }

    fn pre(&mut self, node: &'a Node) {
        if node.children.iter().any(|child| child.role != Role::Text) {
            return self.children(node);
        }
        for child in &node.children {
            let mut rest = child.name.trim_matches('\n');
            while !rest.trim().is_empty() {
                let cut = cut_at(rest, CHUNK, &["\n", " "]);
                self.push(Kind::Pre, node, vec![Atom::Text(rest[..cut].trim_end())]);
                rest = &rest[cut..];
            }
        }
    }

    /// Adds running text, in chunks if it is long.
    fn flow(&mut self, node: &'a Node, atoms: Vec<Atom<'a>>) {
        if atoms.iter().map(atom_cost).sum::<usize>() <= CHUNK * 3 / 2 {
            if line::shows(&atoms) {
                self.push(Kind::Flow, node, atoms);
            }
            return;
        }
        let mut chunks = vec![Vec::new()];
        let mut filled = 0;
        for mut atom in atoms {
            while let Atom::Text(text) = atom
                && filled + text.len() > CHUNK
                && text.len() > 40
            {
                let cut = cut_at(text, (CHUNK * 3 / 2).saturating_sub(filled).max(40), &[". ", "。", ", ", " "]);
                if cut == text.len() {
                    break;
                }
                chunks.last_mut().into_iter().for_each(|chunk| chunk.push(Atom::Text(&text[..cut])));
                chunks.push(Vec::new());
                (atom, filled) = (Atom::Text(&text[cut..]), 0);
            }
            if filled > CHUNK * 3 / 2 {
                chunks.push(Vec::new());
                filled = 0;
            }
            filled += atom_cost(&atom);
            chunks.last_mut().into_iter().for_each(|chunk| chunk.push(atom));
        }
        for (at, chunk) in chunks.into_iter().filter(|chunk| line::shows(chunk)).enumerate() {
            self.push(if at == 0 { Kind::Flow } else { Kind::Rest }, node, chunk);
        }
    }

    fn table(&mut self, node: &'a Node) {
        let layout = Layout::of(node);
        if !layout.is_data(node) {
            return self.children(node);
        }
        layout.others.iter().filter(|other| other.role == Role::Caption).for_each(|caption| self.block(caption, false));
        let columns = layout.rows.first().filter(|row| row.header).and_then(row_atoms);
        let skipped = usize::from(columns.is_some());
        let at = self.push(Kind::Table, node, columns.unwrap_or_default());
        (self.items[at].summary, self.items[at].each) = (table_summary(node, &layout), "row");
        self.within(at, |builder| {
            for row in &layout.rows[skipped..] {
                match row_atoms(row) {
                    Some(atoms) if line::shows(&atoms) => drop(builder.push(Kind::Row, row.node, atoms)),
                    Some(_) => {}
                    None => {
                        let at = builder.push(Kind::Group, row.node, Vec::new());
                        let own = row.cells.iter().filter(|cell| cell.part == Part::Own);
                        builder.within(at, |builder| own.for_each(|cell| builder.block(cell.node, false)));
                    }
                }
            }
        });
        layout.others.iter().filter(|other| other.role != Role::Caption).for_each(|other| self.block(other, false));
    }
}

fn table_summary(node: &Node, layout: &Layout) -> String {
    let (total, width) = (layout.total(node), node.extra().columns as usize);
    let drawn = layout.rows.iter().map(|row| row.cells.len()).max().unwrap_or(0);
    let mut summary = counted(total, "row").into_string();
    if width > drawn {
        summary += &format!(", {width} columns ({} out of sight)", width - drawn);
    }
    if node.is(Flags::VIRTUAL) {
        summary += &format!(", {} drawn; find and read reach all", counted(layout.body().len(), "row"));
    }
    summary
}

/// A row as one line, unless it is too much for one.
fn row_atoms<'a>(row: &Row<'a>) -> Option<Vec<Atom<'a>>> {
    let mut atoms = Vec::with_capacity(row.cells.len() * 2);
    if row.node.is_control() || row.node.is(Flags::SELECTED | Flags::EXPANDED | Flags::COLLAPSED) {
        atoms.push(Atom::Node(row.node));
    }
    let last = row.cells.iter().rposition(|cell| cell.part != Part::Beside).map_or(0, |at| at + 1);
    for (at, cell) in row.cells[..last].iter().enumerate() {
        if cell.node.holds(Holds::TABLE | Holds::FRAME | Holds::LAYER) {
            return None;
        }
        atoms.extend((at > 0).then_some(Atom::Bar));
        match cell.part {
            Part::Own => gather(cell.node, &mut atoms),
            Part::Below => atoms.push(Atom::Echo(cell.node)),
            Part::Beside => {}
        }
        if cell.part == Part::Own && !cell.node.is_control() && cell.node.extra().detail != Detail::None {
            atoms.push(Atom::Note(&cell.node.extra().detail));
        }
    }
    (atoms.iter().map(atom_cost).sum::<usize>() <= 4 * CHUNK).then_some(atoms)
}

/// Whether a container is small enough to share one line: a card of a list, or a caption with its figure.
fn is_one_line(node: &Node, listed: bool) -> bool {
    if listed {
        return node.sums.size <= 300 && node.sums.controls <= 12 && !node.holds(Holds::LIST);
    }
    let marked = |child: &std::sync::Arc<Node>| child.is(Flags::MESSAGE | Flags::CHROME);
    let few = node.sums.controls <= if node.holds(Holds::FIELD) { 2 } else { 4 };
    node.sums.size <= 100 && few && !node.holds(Holds::HEADING) && !node.children.iter().any(marked)
}

/// Whether the node's children are a series of like things, by its role or by their shape.
fn is_list(node: &Node) -> bool {
    if matches!(
        node.role,
        Role::List | Role::Listbox | Role::Menu | Role::Menubar | Role::Tree | Role::Feed | Role::Rowgroup
    ) {
        return true;
    }
    let Some(sample) = node.children.get(node.children.len() / 2).filter(|_| node.children.len() >= 5) else {
        return false;
    };
    let shape =
        |node: &Node| (node.role, node.children.len().min(2), node.holds(Holds::CONTROL), node.holds(Holds::FIELD));
    let prose = matches!(sample.role, Role::Paragraph | Role::Term | Role::Definition) || sample.is(Flags::INLINE);
    let long_text = sample.children.len() == 1 && sample.sums.size > 120;
    let alike = || node.children.iter().filter(|child| shape(child) == shape(sample)).count();
    !prose && !long_text && alike() * 10 >= node.children.len() * 7
}

/// Where to end a chunk of at most `most` bytes: after the first kind of mark that keeps half of it.
fn cut_at(text: &str, most: usize, marks: &[&str]) -> usize {
    let start = head(text, most);
    let after = |mark: &&str| start.rfind(*mark).map(|at| at + mark.len()).filter(|&end| end * 2 >= start.len());
    if start.len() == text.len() { text.len() } else { marks.iter().find_map(after).unwrap_or(start.len()) }
}
