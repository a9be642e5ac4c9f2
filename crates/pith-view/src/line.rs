//! The wording of one line of a view.

use std::fmt::Write;

use crate::Role;
use crate::handles::Mark;
use crate::text::{clip, counted, defuse, inline, loose, quote, squash};
use crate::tree::{Detail, Flags, Holds, Node, Tree};

/// Names and values are cut here, with a fold for the rest.
pub(crate) const LONGEST_NAME: usize = 160;

/// A value of several lines is there to be edited, and so is shown further.
const LONGEST_TEXT: usize = 600;

/// A piece of a line.
#[derive(Clone, Copy)]
pub(crate) enum Atom<'a> {
    Text(&'a str),
    /// A control or an image.
    Node(&'a Node),
    /// The text of a merged cell, again.
    Echo(&'a Node),
    /// Notation of ours.
    Sign(&'static str),
    /// A few words of ours about a cell.
    Note(&'a Detail),
    /// The edge of a block that shares its line.
    Break,
    /// The edge of a cell.
    Bar,
}

/// Whether the control holds things that need to be shown themselves.
pub(crate) fn is_host(node: &Node) -> bool {
    node.holds(Holds::CONTROL | Holds::STRUCTURE)
        || !node.role.is_control() && !node.is(Flags::NATIVE) && node.sums.size as usize > LONGEST_NAME
}

/// Adds a node and all below it to a line.
pub(crate) fn gather<'a>(node: &'a Node, out: &mut Vec<Atom<'a>>) {
    gather_within(node, None, out);
}

/// As [`gather`], for a child of `parent`.
pub(crate) fn gather_child<'a>(parent: &'a Node, node: &'a Node, out: &mut Vec<Atom<'a>>) {
    gather_within(node, naming(parent), out);
}

/// The node, if its name may already say some of its content.
fn naming(node: &Node) -> Option<&Node> {
    (node.is(Flags::LABEL) || node.is_control() && !node.name.is_empty()).then_some(node)
}

fn gather_within<'a>(node: &'a Node, around: Option<&'a Node>, out: &mut Vec<Atom<'a>>) {
    let labelling = around
        .is_some_and(|around| around.is(Flags::LABEL) || node.name.len() > 1 && around.name.contains(node.name.trim()));
    if node.role == Role::Text {
        return out.push(Atom::Text(if labelling { " " } else { &node.name }));
    }
    let edge = match node.role {
        Role::Deletion => Some(Atom::Sign("~~")),
        _ => (!node.is(Flags::INLINE) && !node.role.is_cell()).then_some(Atom::Break),
    };
    out.extend(edge);
    let whole = node.is_control() && !is_host(node);
    if node.is_control() || node.children.is_empty() && !labelling && is_worth_naming(node) {
        out.push(Atom::Node(node));
    }
    if !whole {
        node.children.iter().for_each(|child| gather_within(child, naming(node).or(around), out));
    }
    out.extend(edge);
}

fn is_worth_naming(node: &Node) -> bool {
    !node.name.is_empty()
        || matches!(node.role, Role::Progressbar | Role::Meter | Role::Canvas | Role::Video | Role::Audio)
}

/// Whether a line of these atoms would show anything.
pub(crate) fn shows(atoms: &[Atom]) -> bool {
    atoms.iter().any(|atom| match atom {
        Atom::Text(text) => text.chars().any(|c| !c.is_whitespace() && !matches!(c, '|' | '·' | '•' | '›' | '»')),
        Atom::Node(_) => true,
        _ => false,
    })
}

/// The atoms' text with no notation, as a person would read it.
pub(crate) fn plain(atoms: &[Atom]) -> String {
    let mut out = String::new();
    for atom in atoms {
        match atom {
            Atom::Text(text) => out.push_str(text),
            Atom::Node(node) if node.role == Role::Link => out.push_str(&node.content(usize::MAX)),
            Atom::Node(node) if is_host(node) => out.extend([" ", &node.name, " "]),
            Atom::Node(node) | Atom::Echo(node) => {
                let shown = node.content(usize::MAX);
                out.extend([" ", if shown == *node.name { "" } else { &node.name }, " ", &shown, " "]);
            }
            Atom::Sign(_) | Atom::Note(_) => {}
            Atom::Break | Atom::Bar => out.push(' '),
        }
    }
    squash(&out)
}

/// Page text at the start of a line, marked as text if it could pass for a line of ours.
pub(crate) fn guard(line: &str) -> String {
    let start = line.trim_start_matches(|c: char| c.is_whitespace() || ('\u{200c}'..='\u{200f}').contains(&c));
    let word = start.split([' ', ':', ',']).next().unwrap_or("");
    let after = &start[word.len()..];
    let heading = word.len() == 2 && word.starts_with('h') && word.ends_with(|c: char| c.is_ascii_digit());
    let ours = Role::parse(word).is_some()
        || matches!(word, "page" | "clickable" | "overlay" | "consent" | "area" | "columns");
    let shaped = after.is_empty() || after.starts_with([':', ',']) || after.starts_with(" \"");
    let signed = matches!(word, "!" | "+" | "-" | "~") && !after.is_empty()
        || start.starts_with("### ")
        || start.starts_with("now at <")
        || start.starts_with("```");
    if heading || signed || ours && shaped { format!("text: {start}") } else { line.to_owned() }
}

/// Writes lines about one tree.
#[derive(Clone, Copy)]
pub(crate) struct Pen<'a> {
    pub tree: &'a Tree,
    /// Refs are another server's.
    pub foreign: bool,
    /// Links whose name or address matches this show their address.
    pub addresses: Option<&'a regex::Regex>,
}

impl Pen<'_> {
    /// The atoms as one line. With `first`, nothing of ours stands before them.
    pub fn atoms(&self, atoms: &[Atom], first: bool) -> String {
        let mut out = String::new();
        let mut run = String::new();
        let (mut broken, mut after_text, mut leading_text) = (false, false, None);
        let barred = atoms.iter().any(|atom| matches!(atom, Atom::Bar));
        let flush = |out: &mut String, run: &mut String| {
            out.push_str(&defuse(&if barred { run.replace('|', "\\|") } else { run.clone() }));
            run.clear();
        };
        for atom in atoms {
            let visible = shows(&[*atom]) || matches!(atom, Atom::Echo(_));
            if visible && std::mem::take(&mut broken) {
                flush(&mut out, &mut run);
                // A control's role and ref already set it apart.
                let parts = after_text && !matches!(atom, Atom::Node(_)) && !out.ends_with("| ");
                out.push_str(if !parts {
                    " "
                } else if barred {
                    "; "
                } else {
                    " | "
                });
            }
            if visible {
                after_text = !matches!(atom, Atom::Node(_));
                leading_text.get_or_insert(after_text);
            }
            match atom {
                Atom::Text(text) if visible || !broken => run.push_str(text),
                Atom::Text(_) => {}
                Atom::Echo(node) => run.push_str(&clip(&node.content(200), 40)),
                Atom::Sign(sign) => run.push_str(sign),
                Atom::Note(note) => run.push_str(&format!(" ({note})")),
                Atom::Break => broken = true,
                Atom::Bar => {
                    flush(&mut out, &mut run);
                    out.push_str(" | ");
                    broken = false;
                }
                Atom::Node(node) => {
                    flush(&mut out, &mut run);
                    let gap = if out.ends_with(['(', '[']) { "" } else { " " };
                    let written = self.node(node);
                    // In a row, what can be clicked reads like a link.
                    let plain = written.strip_prefix("clickable ").filter(|rest| barred && rest.starts_with('"'));
                    let _ = write!(out, "{gap}{} ", plain.unwrap_or(&written));
                }
            }
        }
        flush(&mut out, &mut run);
        let mut line = squash(&out).replace(" ; ", "; ");
        for (loose, tight) in [("\u{2} ,", "\u{2},"), ("\u{2} . ", "\u{2}. "), ("\u{2} )", "\u{2})")] {
            line = line.replace(loose, tight);
        }
        line.truncate(if barred { line.len() } else { line.trim_end_matches([' ', '|']).len() });
        if first && leading_text == Some(true) { guard(&line) } else { line }
    }

    /// A control, an image or the head of a container: `role "name" [ref] =value states`.
    pub fn node(&self, node: &Node) -> String {
        let own = node.is_control() && !is_host(node);
        let name = if own { node.label() } else { (&*node.name).into() };
        let mut parts: Vec<String> = Vec::new();
        let mut cut = false;
        let mut short = |text: &str| {
            let clipped = clip(text, if text.contains('\n') { LONGEST_TEXT } else { LONGEST_NAME });
            cut |= clipped != text;
            quote(&clipped).into_string()
        };
        if node.role != Role::Link || name.is_empty() {
            parts.push(word(node).to_owned());
        }
        if !name.is_empty() {
            parts.push(short(&name));
        }
        parts.extend(self.handle(node));
        let extra = node.extra();
        if own && !node.name.is_empty() && !node.children.is_empty() && !node.is_field() {
            let shown = node.content(usize::MAX);
            if !loose(&name).contains(&loose(&shown)) {
                parts.push(format!("({})", short(&shown)));
            }
        }
        if !extra.value.is_empty() {
            parts.push(format!("={}", short(&extra.value)));
        } else if !extra.placeholder.is_empty() && loose(&extra.placeholder) != loose(&name) {
            parts.push(format!("hint {}", short(&extra.placeholder)));
        }
        parts.extend(self.states(node));
        let sought = |pattern: &regex::Regex| pattern.is_match(&name) || pattern.is_match(&extra.href);
        if !extra.href.is_empty() && (name.is_empty() || self.addresses.is_some_and(sought)) {
            parts.push(format!("<{}>", inline(relative(&extra.href, &self.tree.url), 200)));
        }
        if node.is(Flags::NATIVE) {
            let few = has_few_options(node);
            let names = || node.children.iter().map(|option| defuse(&option.name)).collect::<Vec<_>>().join("/");
            parts.push(if few {
                format!("({})", names())
            } else {
                counted(node.children.len(), "option").into_string()
            });
            cut |= !few;
        }
        if cut {
            parts.push(Mark::Detail(node.key).to_string());
        }
        parts.join(" ")
    }

    /// The node's ref, if it is something to act on.
    fn handle(&self, node: &Node) -> Option<String> {
        let useful = node.is_control()
            || node.is_table() && node.size() > 200
            || node.is(Flags::SCROLLS | Flags::VIRTUAL)
            || node.role == Role::Canvas;
        self.any_handle(node).filter(|_| useful)
    }

    pub fn any_handle(&self, node: &Node) -> Option<String> {
        if self.foreign {
            return Some(&node.extra().foreign).filter(|id| !id.is_empty()).map(|id| format!("[{id}]"));
        }
        (node.key.id != 0).then(|| Mark::Ref(node.key).to_string())
    }

    fn states(&self, node: &Node) -> Vec<String> {
        let mut words: Vec<String> = states(node).map(str::to_owned).collect();
        if node.extra().detail != Detail::None && !node.is(Flags::PRE) {
            words.insert(0, inline(&node.extra().detail.to_string(), 60).into_string());
        }
        if self.tree.covered.contains(&node.key) {
            words.push("covered".into());
        }
        if let Some([x, y, width, height]) = self.tree.boxes.get(&node.key) {
            words.push(format!("box={x},{y},{width},{height}"));
        }
        words
    }
}

/// Whether a `<select>` has few enough options for its line to list them.
pub(crate) fn has_few_options(node: &Node) -> bool {
    node.children.len() <= 8 && node.children.iter().map(|option| option.name.len()).sum::<usize>() <= 100
}

/// The words for a node's states.
pub(crate) fn states(node: &Node) -> impl Iterator<Item = &'static str> {
    const WORDS: [(Flags, &str); 14] = [
        (Flags::CHECKED, "checked"),
        (Flags::MIXED, "mixed"),
        (Flags::SELECTED, "selected"),
        (Flags::PRESSED, "pressed"),
        (Flags::CURRENT, "current"),
        (Flags::EXPANDED, "expanded"),
        (Flags::COLLAPSED, "collapsed"),
        (Flags::DISABLED, "disabled"),
        (Flags::READONLY, "readonly"),
        (Flags::REQUIRED, "required"),
        (Flags::INVALID, "invalid"),
        (Flags::BUSY, "busy"),
        (Flags::SCROLLS, "scrolls"),
        (Flags::PARTIAL, "incomplete"),
    ];
    let implied = if node.role == Role::Combobox { Flags::COLLAPSED } else { Flags::empty() };
    let flags = node.flags - implied;
    WORDS.into_iter().filter(move |(flag, _)| flags.contains(*flag)).map(|(_, word)| word)
}

/// What a view calls the node.
pub(crate) fn word(node: &Node) -> &'static str {
    match node.role {
        _ if node.is(Flags::CONSENT) => "consent",
        Role::Img | Role::Row => node.role.as_str(),
        role if node.is(Flags::CLICKABLE) && !role.is_control() => "clickable",
        Role::Generic if node.is(Flags::FLOATING) => "overlay",
        Role::Generic => "area",
        Role::Contentinfo => "footer",
        Role::Complementary => "aside",
        role => role.as_str(),
    }
}

/// An address without the origin that it shares with the page.
pub(crate) fn relative<'a>(address: &'a str, page: &str) -> &'a str {
    let page = page.split('#').next().unwrap_or(page);
    let within = address.strip_prefix(page).filter(|rest| rest.starts_with('#'));
    within.or_else(|| address.strip_prefix(origin(page)).filter(|rest| rest.starts_with('/'))).unwrap_or(address)
}

/// The scheme, host and port of an address.
pub(crate) fn origin(address: &str) -> &str {
    address.match_indices('/').nth(2).map_or(address, |(at, _)| &address[..at])
}
