//! A page as a person sees it. Nodes are immutable and shared between captures, so an unchanged part costs nothing.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use crate::Role;
pub use crate::detail::{Detail, FieldKind, Sort};
use crate::length::length;
pub use crate::look::Look;
use crate::text::squash;

/// An element's identity: the document it is in, and its number there.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Key {
    /// Never reused, whatever the tab or site.
    pub doc: u32,
    /// Larger for elements seen later; 0 for what cannot be acted on, such as text.
    pub id: u32,
}

bitflags::bitflags! {
    /// States and traits of a node. The page script `flags.js` has the same bits.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Flags: u32 {
        /// Flows with the text around it.
        const INLINE = 1;
        /// Answers clicks, though its role does not say so.
        const CLICKABLE = 1 << 1;
        /// Cannot be used now.
        const DISABLED = 1 << 2;
        /// Ticked.
        const CHECKED = 1 << 3;
        /// Partly ticked.
        const MIXED = 1 << 4;
        /// Open.
        const EXPANDED = 1 << 5;
        /// Can be opened.
        const COLLAPSED = 1 << 6;
        /// Chosen among its siblings.
        const SELECTED = 1 << 7;
        /// A toggle that is on.
        const PRESSED = 1 << 8;
        /// Must be filled in.
        const REQUIRED = 1 << 9;
        /// Holds a value that was refused.
        const INVALID = 1 << 10;
        /// Cannot be edited.
        const READONLY = 1 << 11;
        /// Stands for the page or step that is open.
        const CURRENT = 1 << 12;
        /// Blocks the rest of the page, or fills the screen as if it did.
        const MODAL = 1 << 13;
        /// Drawn over the page.
        const FLOATING = 1 << 14;
        /// Keeps its line breaks.
        const PRE = 1 << 15;
        /// Its text is already the name of a control.
        const LABEL = 1 << 16;
        /// A `<select>`, whose options have no boxes of their own.
        const NATIVE = 1 << 17;
        /// Has more than it shows, and scrolls.
        const SCROLLS = 1 << 18;
        /// Draws only the part of its content that is in view.
        const VIRTUAL = 1 << 19;
        /// Its class or id says that it is site chrome.
        const CHROME = 1 << 20;
        /// Its class or id says that it stands beside the content: comments, sharing, promotions.
        const ASIDE = 1 << 21;
        /// Its class or id says that it is an article's body.
        const BODY = 1 << 22;
        /// Asks for consent to cookies.
        const CONSENT = 1 << 23;
        /// Its class says that it reports an error or a result.
        const MESSAGE = 1 << 24;
        /// A numbered list.
        const ORDERED = 1 << 25;
        /// A row in a table's head.
        const HEADER = 1 << 26;
        /// Some of its content is past a limit of the capture, or did not answer.
        const PARTIAL = 1 << 27;
        /// Still loading.
        const BUSY = 1 << 28;
        /// Shows no text: its name is a tooltip, or what its icon is called.
        const ICON = 1 << 29;
        /// A link that says it leads to the next page, by its `rel`.
        const NEXT = 1 << 30;
    }
}

bitflags::bitflags! {
    /// What there is somewhere below a node.
    #[derive(Clone, Copy, Debug, Default)]
    pub(crate) struct Holds: u8 {
        const CONTROL = 1;
        const FIELD = 1 << 1;
        const HEADING = 1 << 2;
        const LIST = 1 << 3;
        /// Something that needs lines of its own.
        const STRUCTURE = 1 << 4;
        const FRAME = 1 << 5;
        const TABLE = 1 << 6;
        /// A dialog, or something else drawn over the page.
        const LAYER = 1 << 7;
    }
}

/// What only some nodes have. Empty or zero is unset.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Extra {
    /// A field's value.
    pub value: String,
    /// A rich editor's value as Markdown, if any of it is formatted.
    pub formatted: String,
    /// How it is drawn unlike others of its kind.
    pub looks: Vec<Look>,
    /// A link's address.
    pub href: String,
    /// A field's placeholder.
    pub placeholder: String,
    /// An input's type, a column's sort, a code block's language and the like.
    pub detail: Detail,
    /// The moment that a `<time>` stands for, however its text words it.
    pub datetime: String,
    /// The ref that another server gave the node.
    pub foreign: String,
    /// A heading's level, from 1.
    pub heading_level: u32,
    /// The level that an item or a row states in its tree, from 1.
    pub tree_level: u32,
    /// The number that a list starts at, or that its item states.
    pub list_number: Option<u32>,
    /// A row's or cell's position in its grid, from 1.
    pub index: u32,
    /// The rows that a cell spans, or that a grid or list has in all.
    pub rows: u32,
    /// The columns that a cell spans, or that a grid has in all.
    pub columns: u32,
    /// Characters that were left out of its own text because no person can see them.
    pub unseen: u32,
}

/// An element, or a run of text. Fill in the public fields, then [`Node::seal`] it.
#[derive(Clone, Debug, Default)]
pub struct Node {
    /// Its identity.
    pub key: Key,
    /// What kind of thing it is.
    pub role: Role,
    /// Its accessible name, or the text. Headings, cells and other containers hold their text as children.
    pub name: Box<str>,
    /// Its states.
    pub flags: Flags,
    /// The rest.
    pub extra: Option<Box<Extra>>,
    /// What it holds.
    pub children: Vec<Arc<Node>>,
    pub(crate) sums: Sums,
}

/// Totals over a node and all below it.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Sums {
    pub hash: u64,
    /// Bytes of text.
    pub size: u32,
    /// The same text as a [`crate::length::Length`].
    pub length: u32,
    /// The part of that length which is in controls.
    pub linked: u32,
    pub controls: u32,
    /// Characters that no person can see, which are not in the tree.
    pub unseen: u32,
    /// The smallest and the largest id in the node's own document.
    pub oldest: u32,
    pub newest: u32,
    pub holds: Holds,
    /// For a table that a comparison has cut down, the rows of the whole.
    pub whole_rows: u32,
}

static NO_EXTRA: Extra = Extra {
    value: String::new(),
    formatted: String::new(),
    looks: Vec::new(),
    href: String::new(),
    placeholder: String::new(),
    detail: Detail::None,
    datetime: String::new(),
    foreign: String::new(),
    heading_level: 0,
    tree_level: 0,
    list_number: None,
    index: 0,
    rows: 0,
    columns: 0,
    unseen: 0,
};

impl Node {
    /// A node with no state and no children.
    pub fn new(key: Key, role: Role, name: &str) -> Self {
        Self { key, role, name: name.into(), ..Self::default() }
    }

    /// A run of text. Spaces at its ends separate it from its neighbours.
    pub fn text(text: &str) -> Arc<Self> {
        Self { role: Role::Text, name: text.into(), flags: Flags::INLINE, ..Self::default() }.seal()
    }

    /// Finishes the node.
    pub fn seal(mut self) -> Arc<Self> {
        let mut hasher = DefaultHasher::new();
        (self.key, self.role, &self.name, self.flags, &self.extra).hash(&mut hasher);
        let mut sums = Sums {
            oldest: if self.key.id == 0 { u32::MAX } else { self.key.id },
            newest: self.key.id,
            whole_rows: self.sums.whole_rows,
            unseen: self.extra().unseen,
            ..Sums::default()
        };
        for child in self.children.iter().filter(|_| !self.is(Flags::NATIVE)) {
            sums.size = sums.size.saturating_add(child.sums.size);
            sums.length = sums.length.saturating_add(child.sums.length);
            sums.linked = sums.linked.saturating_add(child.sums.linked);
            sums.unseen = sums.unseen.saturating_add(child.sums.unseen);
            sums.controls = sums.controls.saturating_add(child.sums.controls);
            sums.newest = sums.newest.max(if self.role == Role::Iframe { 0 } else { child.sums.newest });
            sums.oldest = sums.oldest.min(child.sums.oldest);
            sums.holds |= child.sums.holds | child.counts_as();
        }
        self.children.iter().for_each(|child| hasher.write_u64(child.sums.hash));
        sums.size = sums.size.max(self.name.len() as u32);
        sums.length = sums.length.max(length(&self.name) as u32);
        if self.is_control() {
            sums.controls = sums.controls.saturating_add(1);
            sums.linked = if self.role.is_control() { sums.length } else { sums.linked };
        }
        self.sums = Sums { hash: hasher.finish(), ..sums };
        self.children.shrink_to_fit();
        Arc::new(self)
    }

    fn counts_as(&self) -> Holds {
        if self.role == Role::Text {
            return Holds::empty();
        }
        let mut holds = match self.role {
            Role::Heading => Holds::HEADING,
            Role::List => Holds::LIST,
            Role::Iframe => Holds::FRAME | Holds::STRUCTURE,
            Role::Table | Role::Grid | Role::Treegrid => Holds::TABLE | Holds::STRUCTURE,
            Role::Dialog | Role::Alertdialog => Holds::LAYER | Holds::STRUCTURE,
            role if role.is_region() && !self.is(Flags::NATIVE) => Holds::STRUCTURE,
            _ => Holds::empty(),
        };
        holds.set(Holds::CONTROL, self.is_control());
        holds.set(Holds::FIELD, self.is_field());
        if self.is(Flags::PRE | Flags::CONSENT | Flags::SCROLLS | Flags::PARTIAL) && !self.is_control() {
            holds |= Holds::STRUCTURE;
        }
        if self.is(Flags::FLOATING) {
            holds |= Holds::LAYER;
        }
        holds
    }

    /// Whether it has any of the flags.
    pub fn is(&self, flags: Flags) -> bool {
        self.flags.intersects(flags)
    }

    pub(crate) fn holds(&self, holds: Holds) -> bool {
        self.sums.holds.intersects(holds)
    }

    /// Bytes of text at and below it.
    pub fn size(&self) -> usize {
        self.sums.size as usize
    }

    /// How many characters at and below it were left out because no person can see them.
    pub fn unseen(&self) -> usize {
        self.sums.unseen as usize
    }

    /// Whether the two are the same elements in the same state.
    pub fn same(&self, other: &Self) -> bool {
        self.sums.hash == other.sums.hash
    }

    /// A number that is equal for nodes that are [`Node::same`].
    pub fn fingerprint(&self) -> u64 {
        self.sums.hash
    }

    /// The optional parts, all unset if it has none.
    pub fn extra(&self) -> &Extra {
        self.extra.as_deref().unwrap_or(&NO_EXTRA)
    }

    /// The optional parts, to fill in.
    pub fn extra_mut(&mut self) -> &mut Extra {
        self.extra.get_or_insert_default()
    }

    /// Whether a person can act on it.
    pub fn is_control(&self) -> bool {
        self.is(Flags::CLICKABLE | Flags::NATIVE) || self.role.is_control()
    }

    /// Whether it takes a typed or chosen value.
    pub fn is_field(&self) -> bool {
        self.is(Flags::NATIVE) || self.role.is_field()
    }

    /// Whether it is a code editor, which draws only some of its text.
    pub fn is_editor(&self) -> bool {
        matches!(self.extra().detail, Detail::Field { kind: Some(FieldKind::Editor), .. })
    }

    /// Whether it has rows and columns.
    pub fn is_table(&self) -> bool {
        self.role.is_table()
    }

    /// What it is called: its name, or else the start of its text.
    pub fn label(&self) -> Cow<'_, str> {
        if self.name.is_empty() && !self.is_field() { self.content(400).into() } else { Cow::from(&*self.name) }
    }

    /// The text that it shows, on one line, stopping soon after `limit` bytes. A field shows its value. The names
    /// of icons count only where there is nothing else.
    pub fn content(&self, limit: usize) -> String {
        let written = |icons: bool| {
            let mut out = String::new();
            self.write_content(&mut out, limit, icons);
            Some(squash(&out)).filter(|text| !text.is_empty())
        };
        written(false).or_else(|| written(true)).unwrap_or_default()
    }

    fn write_content(&self, out: &mut String, limit: usize, icons: bool) {
        let is_words = matches!(self.role, Role::Text | Role::Link | Role::Code) || !self.extra().datetime.is_empty();
        let gap = if self.is(Flags::INLINE) && is_words { "" } else { " " };
        out.push_str(gap);
        if self.is_field() {
            out.push_str(&self.extra().value);
        } else if self.children.is_empty() {
            out.push_str(if icons || !self.is(Flags::ICON) { &self.name } else { "" });
        } else {
            for child in &self.children {
                if out.len() <= limit {
                    child.write_content(out, limit, icons);
                }
            }
        }
        out.push_str(gap);
    }

    /// Visits it and all below it in reading order, each with the path from here down to itself.
    pub fn visit<'a>(&'a self, visitor: &mut impl FnMut(&[&'a Node])) {
        fn descend<'a>(node: &'a Node, path: &mut Vec<&'a Node>, visitor: &mut impl FnMut(&[&'a Node])) {
            path.push(node);
            visitor(path);
            node.children.iter().for_each(|child| descend(child, path, visitor));
            path.pop();
        }
        descend(self, &mut Vec::new(), visitor);
    }

    /// Its key and those of all below it.
    pub fn keys(&self) -> HashSet<Key> {
        let mut keys = HashSet::new();
        self.visit(&mut |path| keys.extend(path.last().map(|node| node.key)));
        keys
    }

    /// The outermost nodes at or below it that pass the test, in reading order.
    pub fn select<'a>(&'a self, test: &impl Fn(&Node) -> bool) -> Vec<&'a Node> {
        fn descend<'a>(node: &'a Node, test: &impl Fn(&Node) -> bool, found: &mut Vec<&'a Node>) {
            if test(node) {
                found.push(node)
            } else {
                node.children.iter().for_each(|child| descend(child, test, found))
            }
        }
        let mut found = Vec::new();
        descend(self, test, &mut found);
        found
    }

    /// The path from here down to the node with this key.
    pub fn path_to(&self, key: Key) -> Option<Vec<&Node>> {
        fn climb(node: &Node, key: Key) -> Option<Vec<&Node>> {
            let framed = node.role == Role::Iframe || node.holds(Holds::FRAME);
            if key.id != 0 && !framed && !(node.sums.oldest..=node.sums.newest).contains(&key.id) {
                return None;
            }
            let mut path =
                if node.key == key { Vec::new() } else { node.children.iter().find_map(|child| climb(child, key))? };
            path.push(node);
            Some(path)
        }
        climb(self, key).map(|path| path.into_iter().rev().collect())
    }

    /// The node with this key.
    pub fn get(&self, key: Key) -> Option<&Node> {
        self.path_to(key)?.pop()
    }

    /// The frames below it.
    pub fn frames(&self) -> Vec<Key> {
        if self.role == Role::Iframe {
            return vec![self.key];
        }
        self.children.iter().filter(|_| self.holds(Holds::FRAME)).flat_map(|child| child.frames()).collect()
    }

    /// The fields below it that take typed text, and the frames, in reading order.
    pub fn text_fields_and_frames(&self) -> Vec<Key> {
        fn descend(node: &Node, found: &mut Vec<Key>) {
            if matches!(node.role, Role::Textbox | Role::Spinbutton | Role::Iframe) {
                found.push(node.key);
            }
            if node.holds(Holds::FIELD | Holds::FRAME) {
                node.children.iter().for_each(|child| descend(child, found));
            }
        }
        let mut found = Vec::new();
        descend(self, &mut found);
        found
    }

    /// A copy in which each frame holds its document. One that has none is marked as partial.
    pub fn grafted(self: &Arc<Self>, documents: &HashMap<Key, Arc<Node>>) -> Arc<Self> {
        if self.role != Role::Iframe && !self.holds(Holds::FRAME) {
            return self.clone();
        }
        let mut copy = Node::clone(self);
        match documents.get(&self.key) {
            Some(document) => copy.children = vec![document.clone()],
            None if self.role == Role::Iframe => copy.flags |= Flags::PARTIAL,
            None => copy.children = self.children.iter().map(|child| child.grafted(documents)).collect(),
        }
        copy.seal()
    }
}

/// A page at one moment.
#[derive(Clone, Debug, Default)]
pub struct Tree {
    /// The main document, with its frames grafted in.
    pub root: Arc<Node>,
    /// Its title.
    pub title: String,
    /// Its address.
    pub url: String,
    /// What has the keyboard.
    pub focus: Option<Key>,
    /// What is on the screen. Empty if that is not known.
    pub in_view: HashSet<Key>,
    /// Controls that something else is drawn over.
    pub covered: HashSet<Key>,
    /// How far down the page is scrolled, in percent.
    pub scrolled: u32,
    /// Boxes of controls as x, y, width and height, if they were asked for.
    pub boxes: HashMap<Key, [i32; 4]>,
}

impl Tree {
    /// The dialog that blocks the page, unless it only asks for consent.
    pub fn modal(&self) -> Option<&Node> {
        let blocks = |node: &&Node| {
            let usable = |node: &Node| node.is_control() && !self.covered.contains(&node.key);
            let (stated, covers) = (node.is(Flags::MODAL), self.covered.len() > 3);
            // A layer with no role may also be the frame of an application, which holds what is covered.
            let over = || stated && covers && self.covered.iter().all(|&key| node.get(key).is_none());
            (if node.role.is_dialog() { stated || covers } else { over() })
                && !node.is(Flags::CONSENT)
                && !node.select(&usable).is_empty()
        };
        self.layers().into_iter().rfind(blocks)
    }

    /// Dialogs and all else that is drawn over the page, outer before inner.
    pub fn layers(&self) -> Vec<&Node> {
        fn descend<'a>(node: &'a Node, found: &mut Vec<&'a Node>) {
            if node.counts_as().contains(Holds::LAYER) {
                found.push(node);
            }
            node.children.iter().filter(|_| node.holds(Holds::LAYER)).for_each(|child| descend(child, found));
        }
        let mut found = Vec::new();
        descend(&self.root, &mut found);
        found
    }
}
