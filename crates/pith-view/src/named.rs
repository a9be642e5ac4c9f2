//! Finding a control by the words that a view would use for it.

use std::collections::HashSet;

use crate::text::{clip, loose, quote};
use crate::tree::{Flags, Holds, Key, Node, Tree};
use crate::{Role, Safe, line, safe, words};

/// In bytes of text. Anything larger around a control is a part of the page, whose words say nothing of that control.
const LARGEST_ROW: usize = 3000;
const LARGEST_CARD: usize = 1000;
/// In bytes: as much of a control's text as [`Node::label`] takes for its name.
const LONGEST_TEXT_AS_NAME: usize = 400;
/// In bytes. No reply cuts a name shorter, so a shorter text that ends in `…` is a whole name.
const SHORTEST_CUT_NAME: usize = 40;
/// Among more matches than this, wrappers are not sought: that takes time by the square, and several would remain.
const MOST_UNWRAPPED: usize = 20;
/// In bytes. Words that start alike for so long are taken for forms of one word, when suggesting names.
const STEM: usize = 5;
/// A reply suggests no more names than this.
const MOST_SUGGESTED: usize = 6;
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
    /// Best first: a later test counts only if no node passes an earlier one.
    fn tests(self) -> &'static [fn(&Node) -> bool] {
        fn text(node: &Node) -> bool {
            node.is_field() && !node.is(Flags::NATIVE)
        }
        fn choice(node: &Node) -> bool {
            matches!(node.role, Role::Combobox | Role::Listbox | Role::Radiogroup)
        }
        fn field(node: &Node) -> bool {
            node.is_field() || choice(node) || node.role.is_toggle()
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

    /// The nodes that the words name. Behind a modal dialog nothing is a match if something in it is, and links to
    /// one address are one link.
    pub fn matches<'a>(&self, tree: &'a Tree, want: Want) -> Vec<&'a Node> {
        let stated: &[fn(&Node) -> bool] = &[|_| true];
        let tests = if self.role.is_some() { stated } else { want.tests() };
        let mut named: [Vec<&Node>; 2] = Default::default();
        tree.root.visit(&mut |path| {
            let node = path[path.len() - 1];
            if node.key.id == 0 || !self.has_role(node) || !tests.iter().any(|test| test(node)) {
                return;
            }
            if self.is_name(&node.label()) {
                named[0].push(node);
            } else if self.is_name(&node.extra().placeholder)
                || node.is_field() && node.name.split(" or ").any(|half| self.is_name(half))
                || (!node.is_field() || node.role == Role::Combobox)
                    && self.is_name(&node.content(LONGEST_TEXT_AS_NAME))
            {
                named[1].push(node);
            }
        });
        let tiers = tests
            .iter()
            .flat_map(|test| named.iter().map(move |nodes| nodes.iter().copied().filter(|node| test(node)).collect()));
        let mut found: Vec<&Node> = tiers.into_iter().find(|nodes: &Vec<&Node>| !nodes.is_empty()).unwrap_or_default();
        if found.len() > 1 {
            if let Some(modal) = tree.modal() {
                let inside = modal.keys();
                prefer(&mut found, |node| inside.contains(&node.key));
            }
            // A clickable wrapper yields to the control inside it.
            let all = found.clone();
            prefer(&mut found, |node| {
                all.len() > MOST_UNWRAPPED
                    || !all.iter().any(|inner| inner.key != node.key && node.get(inner.key).is_some())
            });
            let first = found[0];
            if found.iter().all(|node| crate::identity::is_plain_link(node) && node.extra().href == first.extra().href)
            {
                found.truncate(1);
            }
        }
        found
    }

    /// Controls whose names come close, closest first; with none close, the first that the tool could act on.
    pub fn near<'a>(&self, tree: &'a Tree, want: Want) -> Vec<&'a Node> {
        let words: Vec<&str> = self.name.split(|c: char| !c.is_alphanumeric()).filter(|word| word.len() > 1).collect();
        let mut scored = Vec::new();
        tree.modal().unwrap_or(&tree.root).visit(&mut |path| {
            let node = path[path.len() - 1];
            if node.key.id != 0 && node.is_control() {
                let name = loose(&node.label());
                let shared = words.iter().filter(|word| name.contains(crate::text::head(word, STEM))).count();
                let fits = want.tests()[0](node);
                let score = shared * 2 + usize::from(name.contains(&self.name)) * 4 + usize::from(fits && shared > 0);
                if score > 0 || fits && node.role != Role::Link {
                    scored.push((std::cmp::Reverse(score), if score > 0 { name.len() } else { 0 }, node));
                }
            }
        });
        scored.sort_by_key(|&(score, length, _)| (score, length));
        let close = scored.first().is_some_and(|best| best.0.0 > 0);
        scored
            .into_iter()
            .filter(|(score, ..)| !close || score.0 > 0)
            .map(|(.., node)| node)
            .take(MOST_SUGGESTED)
            .collect()
    }
}

/// Of several nodes, those whose own row or card shows the text as whole words.
pub fn nearest<'a>(tree: &'a Tree, nodes: &[&'a Node], text: &str) -> Vec<&'a Node> {
    let text = loose(text);
    let keys: HashSet<Key> = nodes.iter().map(|node| node.key).collect();
    let mut placed = Vec::new();
    tree.root.visit(&mut |path| {
        let node = path[path.len() - 1];
        if node.key.id == 0 || !node.is_control() || !keys.contains(&node.key) {
            return;
        }
        let has_no_other = |outer: &&&Node| {
            outer.size() < LARGEST_ROW
                && outer.select(&|inner| inner.key != node.key && keys.contains(&inner.key)).is_empty()
        };
        let around: Vec<&&Node> = path.iter().rev().take_while(has_no_other).collect();
        let row = around.iter().find(|outer| outer.role == Role::Row);
        let card = around.iter().rfind(|outer| outer.size() < LARGEST_CARD && !outer.holds(Holds::STRUCTURE));
        if let Some(record) = row.or(card)
            && let Some(occurrence) = words::occurrence(&record.content(LARGEST_ROW).to_lowercase(), &text)
        {
            placed.push((occurrence, node));
        }
    });
    let best = placed.iter().map(|(occurrence, _)| *occurrence).max();
    placed.into_iter().filter(|(occurrence, _)| Some(*occurrence) == best).map(|(_, node)| node).collect()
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
