//! Finding a control by the words that a view would use for it.

mod column;
mod decoration;
mod miss;
mod phrase;
mod record;

use std::collections::HashSet;

pub use self::column::describe_columns;
use self::decoration::{barer_forms, unmarked};
pub use self::miss::Miss;
pub use self::phrase::Phrase;
use crate::detail::{Detail, FieldKind};
use crate::find::Query;
use crate::text::{clip, loose, quote};
use crate::tree::{Flags, Key, Node, Tree};
use crate::{Role, Safe, line, safe, words};

/// In bytes: as much of a control's text as [`Node::label`] takes for its name.
const LONGEST_TEXT_AS_NAME: usize = 400;
/// In bytes of text. Anything larger is a part of the page, and no card or row.
const LARGEST_WITH_PARTS: usize = 1000;
/// In bytes. No reply cuts a name shorter, so a shorter text that ends in `…` is a whole name.
const SHORTEST_CUT_NAME: usize = 40;
/// Among more matches than this, wrappers are not sought: that takes time by the square, and several would remain.
const MOST_UNWRAPPED: usize = 20;
/// In characters: enough of a name to know it again.
const LONGEST_DESCRIBED: usize = 60;
/// In bytes. What has more text, and is no control, is not named by its text.
const LARGEST_NAMED_BY_TEXT: usize = 100;

/// What a tool can act on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Want {
    /// Any control; failing that, anything with a name.
    Any,
    /// Any control.
    Control,
    /// What takes text.
    Text,
    /// What offers options.
    Choice,
    /// What a form is filled in with.
    Field,
}

impl Want {
    /// Whether the tool gives its target a value, rather than pressing or reading it.
    pub fn sets_value(self) -> bool {
        !matches!(self, Self::Any | Self::Control)
    }

    /// Best first: a later test counts only if no node passes an earlier one.
    fn tests(self) -> &'static [fn(&Node) -> bool] {
        fn text(node: &Node) -> bool {
            node.is_field() && !node.is(Flags::NATIVE)
        }
        fn opener(node: &Node) -> bool {
            node.is_control() && (node.role != Role::Link || node.is(Flags::COLLAPSED))
        }
        match self {
            Self::Any => &[
                Node::is_control,
                |node| !node.name.is_empty(),
                |node| node.role == Role::Heading || node.role.is_cell(),
            ],
            Self::Control => &[Node::is_control, |node| node.role == Role::Gridcell],
            Self::Text => &[text, field],
            Self::Choice => &[choice, opener, |node| node.role == Role::Group],
            Self::Field => &[field, opener, |node| node.role == Role::Group],
        }
    }
}

fn choice(node: &Node) -> bool {
    matches!(node.role, Role::Combobox | Role::Listbox | Role::Radiogroup)
}

fn field(node: &Node) -> bool {
    node.is_field() || choice(node) || node.role.is_toggle()
}

/// A name, and the role before it if one was given.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Wording {
    /// The word for its role.
    pub role: Option<String>,
    /// Its name, as names are compared.
    pub name: String,
    /// A ref that followed the name.
    pub handle: Option<String>,
}

impl Wording {
    /// Reads `button "Save" [e3] disabled`, `- link "Home" [ref=e1]` or `"Home"`.
    pub fn of_line(text: &str) -> Option<Self> {
        let text = text.trim().trim_start_matches(['-', '+', '~']).trim_start();
        let (word, rest) = text.split_once('"')?;
        let word = word.trim_end();
        let ours = word.is_empty() || crate::line::is_element_word(word);
        let (mut name, mut chars) = (String::new(), rest.chars());
        loop {
            match chars.next()? {
                '"' => break,
                '\\' => name.extend(chars.next().map(|c| if matches!(c, 'n' | 't') { ' ' } else { c })),
                c => name.push(c),
            }
        }
        let after = chars.as_str().trim_start();
        let handle = after.strip_prefix('[').and_then(|rest| rest.split_once(']')).map(|(handle, _)| handle.to_owned());
        let role = (!word.is_empty()).then(|| word.to_owned());
        (ours && !after.starts_with(">>")).then(|| Self { role, name: loose(&name), handle })
    }

    /// A bare name.
    pub fn of_name(text: &str) -> Self {
        Self { role: None, name: loose(text), handle: None }
    }

    /// A line of a view, or else a bare name.
    fn of(text: &str) -> Self {
        Self::of_line(text).unwrap_or_else(|| Self::of_name(text))
    }

    fn is_name(&self, name: &str) -> bool {
        let name = loose(name);
        let cut = self.name.strip_suffix('…').filter(|start| start.len() >= SHORTEST_CUT_NAME);
        let plain = |name: &str| name.trim_end_matches("...").trim_end_matches('…').trim_end().to_owned();
        let dotted = name.ends_with(['.', '…']) && !plain(&name).is_empty() && plain(&name) == plain(&self.name);
        !name.is_empty() && (name == self.name || dotted || cut.is_some_and(|start| name.starts_with(start)))
    }

    fn has_role(&self, node: &Node) -> bool {
        let Some(word) = self.role.as_deref() else { return true };
        let alike = |role: Role| role == node.role || role.is_text_box() && node.role.is_text_box();
        word == line::word(node) || Role::parse(word).is_some_and(alike)
    }

    /// Whether the words are all the text of a node, or of one run of it.
    fn is_text_of(&self, node: &Node) -> bool {
        node.children.iter().any(|child| child.role == Role::Text && self.is_name(&child.name))
    }

    /// The nodes that the words name, with or without the marks of a label.
    pub fn matches<'a>(&self, tree: &'a Tree, want: Want) -> Vec<&'a Node> {
        let plain = unmarked(&self.name);
        self.best(tree, want, |node| {
            let label = node.label();
            if self.is_name(&label) {
                return Some(0);
            }
            if !plain.is_empty() && unmarked(&loose(&label)) == plain {
                return Some(1);
            }
            let has_other_name = self.is_name(&node.extra().placeholder)
                || node.is_field() && node.name.split(" or ").any(|half| self.is_name(half))
                || (!node.is_field() || node.role == Role::Combobox)
                    && self.is_name(&node.content(LONGEST_TEXT_AS_NAME));
            has_other_name.then_some(2)
        })
    }

    /// Whether a text is these words once one of the two has lost its decoration. Were both to lose it, `Zoom +` would
    /// be `Zoom -`; and a number in the words always counts, since `Order 35` is not `Order`.
    pub fn is_decorated_as(&self, text: &str) -> bool {
        let text = loose(text);
        let (plain_text, plain_words) = (unmarked(&text), unmarked(&self.name));
        if plain_text.is_empty() || plain_words.is_empty() {
            false
        } else if plain_text.contains(&plain_words) {
            plain_text == plain_words || barer_forms(&text, true).iter().any(|form| unmarked(form) == plain_words)
        } else {
            plain_words.contains(&plain_text)
                && barer_forms(&self.name, false).iter().any(|form| unmarked(form) == plain_text)
        }
    }

    /// The nodes that the words name but for a count, a shortcut or a symbol.
    pub fn decorated<'a>(&self, tree: &'a Tree, want: Want) -> Vec<&'a Node> {
        self.best(tree, want, |node| {
            (self.is_decorated_as(&node.label()) || self.is_decorated_as(&node.extra().placeholder)).then_some(0)
        })
    }

    /// The controls that have the words somewhere in their text, and so perhaps as one of their parts.
    pub fn holders<'a>(&self, tree: &'a Tree, want: Want) -> Vec<&'a Node> {
        let plain = unmarked(&self.name);
        let has_words = |text: &str| unmarked(&text.to_lowercase()).contains(&plain);
        let mut holders = Vec::new();
        tree.root.visit(&mut |path| {
            let node = path[path.len() - 1];
            let is_wanted = node.is_control() && !node.is_field() && want.tests().iter().any(|test| test(node));
            if node.key.id != 0
                && is_wanted
                && self.has_role(node)
                && (has_words(&node.name) || has_words(&node.content(LARGEST_WITH_PARTS)))
            {
                holders.push(node);
            }
        });
        holders
    }

    /// The fields that have the words, whole, in their label. A tool that would press it gets none.
    pub fn labelled_with<'a>(&self, tree: &'a Tree, want: Want) -> Vec<&'a Node> {
        if !want.sets_value() {
            return Vec::new();
        }
        let has_words = |node: &Node| words::occurrence(&loose(&node.name).replace(['/', '*'], " "), &self.name);
        self.best(tree, want, |node| (field(node) && has_words(node).is_some()).then_some(0))
    }

    /// The fields that a person would call so by what else a view shows of them: a password field that has no name, and
    /// what takes a value in a row that the words head.
    pub fn known_as<'a>(&self, tree: &'a Tree, want: Want) -> Vec<&'a Node> {
        if !want.sets_value() {
            return Vec::new();
        }
        let plain = unmarked(&self.name);
        let is_header = |cell: &Node| cell.role == Role::Rowheader && unmarked(&loose(&cell.label())) == plain;
        let rows = tree.root.select(&|row| row.children.first().is_some_and(|first| is_header(first)));
        let in_rows: HashSet<Key> = rows.iter().flat_map(|row| row.keys()).collect();
        let is_bare_password = |node: &Node| {
            node.name.is_empty() && matches!(node.extra().detail, Detail::Field { kind: Some(FieldKind::Password), .. })
        };
        let is_meant = |node: &Node| {
            in_rows.contains(&node.key) && !node.role.is_toggle() || plain == "password" && is_bare_password(node)
        };
        self.best(tree, want, |node| (!plain.is_empty() && field(node) && is_meant(node)).then_some(0))
    }

    /// The nameless field of a small dialog that has no other, and that has the words in its text.
    pub fn asked_for<'a>(&self, tree: &'a Tree, want: Want) -> Option<&'a Node> {
        let dialog = tree.modal().filter(|dialog| dialog.size() <= LARGEST_WITH_PARTS)?;
        let [only] = dialog.select(&field)[..] else { return None };
        let takes_value = want.sets_value() && self.has_role(only) && !only.role.is_toggle();
        let has_words =
            || words::occurrence(&loose(&dialog.content(LARGEST_WITH_PARTS)), &unmarked(&self.name)).is_some();
        (takes_value && only.name.is_empty() && has_words()).then_some(only)
    }

    /// The controls whose names match a pattern.
    pub fn matching<'a>(pattern: &Query, tree: &'a Tree, want: Want) -> Vec<&'a Node> {
        let is_match = |node: &Node| node.is_control() && pattern.matches(&node.label());
        Self::of_name("").best(tree, want, |node| is_match(node).then_some(0))
    }

    /// What has the words as its text, for a tool that can work on anything.
    pub fn texts<'a>(&self, tree: &'a Tree, want: Want) -> Vec<&'a Node> {
        if want != Want::Any || self.role.is_some() {
            return Vec::new();
        }
        narrowed(tree, tree.root.select(&|node| node.key.id != 0 && self.is_text_of(node)))
    }

    /// The nodes that the tool likes best among those with a rank, and of them those with the lowest.
    fn best<'a>(&self, tree: &'a Tree, want: Want, rank: impl Fn(&Node) -> Option<u8>) -> Vec<&'a Node> {
        let stated: &[fn(&Node) -> bool] = &[|_| true];
        let tests = if self.role.is_some() { stated } else { want.tests() };
        let mut ranked = Vec::new();
        tree.root.visit(&mut |path| {
            let node = path[path.len() - 1];
            if node.key.id != 0
                && self.has_role(node)
                && let Some(liking) = tests.iter().position(|test| test(node))
                && let Some(rank) = rank(node)
            {
                ranked.push(((liking, rank), node));
            }
        });
        let best = ranked.iter().map(|(order, _)| *order).min();
        narrowed(tree, ranked.into_iter().filter(|(order, _)| Some(*order) == best).map(|(_, node)| node).collect())
    }
}

/// Behind a modal dialog nothing is a match if something in it is, a clickable wrapper yields to the control inside
/// it, a column's header yields to a link or a tab, and links to one address are one link.
pub fn narrowed<'a>(tree: &Tree, mut found: Vec<&'a Node>) -> Vec<&'a Node> {
    if found.len() < 2 {
        return found;
    }
    if let Some(modal) = tree.modal() {
        let inside = modal.keys();
        prefer(&mut found, |node| inside.contains(&node.key));
        // A title may listen for a drag of its dialog, and have the same word as the button that confirms.
        prefer(&mut found, |node| node.role.is_control() || !modal.name.starts_with(&*node.label()));
    }
    let all = found.clone();
    prefer(&mut found, |node| !is_wrapper(node, &all));
    if found.len() <= MOST_UNWRAPPED && found.iter().any(|node| matches!(node.role, Role::Link | Role::Tab)) {
        let is_header = |node: &Node| {
            tree.root.path_to(node.key).is_some_and(|path| path.iter().any(|outer| outer.role == Role::Columnheader))
        };
        prefer(&mut found, |node| !is_header(node));
    }
    if found.iter().all(|node| leads_alike(node, found[0])) {
        found.truncate(1);
    }
    found
}

/// Whether one of some matches has another of them inside it.
pub(crate) fn is_wrapper(node: &Node, matches: &[&Node]) -> bool {
    matches.len() <= MOST_UNWRAPPED
        && matches.iter().any(|inner| inner.key != node.key && node.get(inner.key).is_some())
}

/// Whether a link does no more than lead where another does.
pub(crate) fn leads_alike(link: &Node, other: &Node) -> bool {
    crate::identity::is_plain_link(link) && link.extra().href == other.extra().href
}

/// Keeps the nodes that pass, unless none does.
fn prefer(nodes: &mut Vec<&Node>, test: impl Fn(&Node) -> bool) {
    if nodes.iter().any(|node| test(node)) {
        nodes.retain(|node| test(node));
    }
}

/// The row or card of a control that is one of several alike, in a few words: `row "Ann Lee | Oslo"`.
pub fn describe_record(tree: &Tree, control: Key) -> Option<Safe> {
    crate::identity::record_name(&tree.root.path_to(control)?)
}

/// The mark for an element's ref.
pub fn reference(key: Key) -> Safe {
    Safe::vouched(crate::handles::Mark::Ref(key).to_string())
}

/// An element in a few words: `button "Save"`.
pub fn describe(node: &Node) -> Safe {
    let container = !node.is_control() && node.size() > LARGEST_NAMED_BY_TEXT;
    match &*if container { (&*node.name).into() } else { node.label() } {
        "" if node.role == Role::Combobox && !node.extra().value.is_empty() => {
            safe!("combobox ={}", quote(&clip(&node.extra().value, LONGEST_DESCRIBED)))
        }
        "" => line::word(node).into(),
        name => safe!("{} {}", line::word(node), quote(&clip(name, LONGEST_DESCRIBED))),
    }
}
