//! The wording of one line of a view.

mod captions;
mod guard;
mod style;

use std::fmt::Write;

use url::{Position, Url};

pub(crate) use self::guard::{guard, is_element_word, passes_for_ours};
use self::style::Struck;
pub(crate) use self::style::stands_out;
use crate::Role;
use crate::handles::Mark;
use crate::text::{clip, counted, defuse, head, inline, loose, quote, squash};
use crate::tree::{Detail, Flags, Holds, Node, Tree};

/// Names and values are cut here, with a fold for the rest.
pub(crate) const LONGEST_NAME: usize = 160;

/// A value of several lines is there to be edited, and so is shown further.
const LONGEST_TEXT: usize = 600;

/// In bytes. A larger table has a ref, by which it can be read or saved alone.
const SMALL_TABLE: usize = 200;

/// A `<select>` lists its options on its line if they are no more than these, in no more bytes.
const FEW_OPTIONS: usize = 8;
const FEW_OPTIONS_BYTES: usize = 100;

/// In characters: enough of a merged cell to know it again, of an address to tell where it leads, and of a field's
/// message to know what was refused.
const LONGEST_ECHO: usize = 40;
const LONGEST_ADDRESS: usize = 200;
const LONGEST_DETAIL: usize = 60;

/// In bytes. An origin ends within these, and a `data:` address may go on for megabytes.
const LONGEST_ORIGIN: usize = 1000;

/// A piece of a line.
#[derive(Clone, Copy)]
pub(crate) enum Piece<'a> {
    Text(&'a str),
    /// A control or an image.
    Node(&'a Node),
    /// The text of a merged cell, again.
    Echo(&'a Node),
    /// Notation of ours.
    Sign(&'static str),
    /// A few words of ours about a cell.
    Note(&'a Detail),
    /// The states of something that is no control, after its text.
    States(&'a Node),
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
pub(crate) fn gather<'a>(node: &'a Node, out: &mut Vec<Piece<'a>>) {
    gather_within(node, None, out);
}

/// As [`gather`], for a child of `parent`.
pub(crate) fn gather_child<'a>(parent: &'a Node, node: &'a Node, out: &mut Vec<Piece<'a>>) {
    gather_within(node, naming(parent), out);
}

/// The node, if its name may already say some of its content.
fn naming(node: &Node) -> Option<&Node> {
    (node.is(Flags::LABEL) || node.is_control() && !node.name.is_empty()).then_some(node)
}

fn gather_within<'a>(node: &'a Node, around: Option<&'a Node>, out: &mut Vec<Piece<'a>>) {
    let labelling = around
        .is_some_and(|around| around.is(Flags::LABEL) || node.name.len() > 1 && around.name.contains(node.name.trim()));
    if node.role == Role::Text {
        return out.push(Piece::Text(if labelling { " " } else { &node.name }));
    }
    let edge = match node.role {
        Role::Deletion if is_said(node, around) => None,
        Role::Deletion => Some(Piece::Sign("~~")),
        _ => (!node.is(Flags::INLINE) && !node.role.is_cell()).then_some(Piece::Break),
    };
    out.extend(edge);
    let whole = node.is_control() && !is_host(node);
    let is_named = node.is_control() || node.children.is_empty() && !labelling && is_worth_naming(node);
    if is_named {
        out.push(Piece::Node(node));
    }
    if !whole {
        node.children.iter().for_each(|child| gather_within(child, naming(node).or(around), out));
    }
    if !is_named && stands_out(node) {
        out.push(Piece::States(node));
    }
    out.extend(edge);
}

/// Whether a node's text is left out because the control or label around it says it.
fn is_said(node: &Node, around: Option<&Node>) -> bool {
    around.is_some_and(|around| around.is(Flags::LABEL) || around.name.contains(&node.content(LONGEST_NAME)))
}

fn is_worth_naming(node: &Node) -> bool {
    !node.name.is_empty()
        || matches!(node.role, Role::Progressbar | Role::Meter | Role::Canvas | Role::Video | Role::Audio)
}

/// Whether a line of these pieces would show anything.
pub(crate) fn shows(pieces: &[Piece]) -> bool {
    pieces.iter().any(|piece| match piece {
        Piece::Text(text) => text.chars().any(|c| !c.is_whitespace() && !matches!(c, '|' | '·' | '•' | '›' | '»')),
        Piece::Node(_) => true,
        Piece::States(node) => !node.extra().looks.is_empty(),
        _ => false,
    })
}

/// The pieces' text with no notation, as a person would read it.
pub(crate) fn plain(pieces: &[Piece]) -> String {
    let mut out = String::new();
    for piece in pieces {
        match piece {
            Piece::Text(text) => out.push_str(text),
            Piece::Node(node) if node.role == Role::Link => out.push_str(&node.content(usize::MAX)),
            Piece::Node(node) if is_host(node) => out.extend([" ", &node.name, " "]),
            Piece::Node(node) | Piece::Echo(node) => {
                let shown = node.content(usize::MAX);
                out.extend([" ", if shown == *node.name { "" } else { &node.name }, " ", &shown, " "]);
            }
            Piece::Sign(_) | Piece::Note(_) | Piece::States(_) => {}
            Piece::Break | Piece::Bar => out.push(' '),
        }
    }
    squash(&out)
}

/// Writes lines about one tree.
#[derive(Clone, Copy)]
pub(crate) struct LineWriter<'a> {
    pub tree: &'a Tree,
    /// Refs are another server's.
    pub foreign: bool,
    /// Links whose name or address matches this show their address.
    pub addresses: Option<&'a crate::find::Pattern>,
}

impl LineWriter<'_> {
    /// The pieces as one line. With `first`, nothing of ours stands before them.
    pub fn pieces(&self, pieces: &[Piece], first: bool) -> String {
        let mut out = String::new();
        let mut run = String::new();
        let (mut broken, mut after_text, mut leading_text) = (false, false, None);
        let mut is_between_signs = false;
        let barred = pieces.iter().any(|piece| matches!(piece, Piece::Bar));
        let flush = |out: &mut String, run: &mut String| {
            out.push_str(&defuse(&if barred { run.replace('|', "\\|") } else { run.clone() }));
            run.clear();
        };
        for (at, piece) in pieces.iter().enumerate() {
            if matches!(piece, Piece::Text(text) if shows(&[*piece]) && captions::is_caption(pieces, at, text)) {
                continue;
            }
            // The states of a text stay with it, even past the end of its block. A dot stands by itself.
            let visible = match piece {
                Piece::Echo(_) => true,
                Piece::States(node) => node.children.is_empty(),
                // Signs come in pairs, and the first belongs to the text after it.
                Piece::Sign(_) => {
                    is_between_signs = !is_between_signs;
                    is_between_signs
                }
                _ => shows(&[*piece]),
            };
            if visible && std::mem::take(&mut broken) {
                flush(&mut out, &mut run);
                // A control's role and ref already set it apart.
                let parts = after_text && !matches!(piece, Piece::Node(_)) && !out.ends_with("| ");
                out.push_str(if !parts {
                    " "
                } else if barred {
                    "; "
                } else {
                    " | "
                });
            }
            if visible {
                after_text = !matches!(piece, Piece::Node(_));
                leading_text.get_or_insert(after_text);
            }
            match piece {
                Piece::Text(text) if visible || !broken => run.push_str(text),
                Piece::Text(_) => {}
                Piece::Echo(node) => run.push_str(&clip(&node.content(LONGEST_NAME), LONGEST_ECHO)),
                Piece::States(node) => run.push_str(&format!(" ({}) ", self.states(node).join(" "))),
                Piece::Sign(sign) => run.push_str(sign),
                Piece::Note(note) => run.push_str(&format!(" ({note})")),
                Piece::Break => broken = true,
                Piece::Bar => {
                    flush(&mut out, &mut run);
                    out.push_str(" | ");
                    broken = false;
                }
                Piece::Node(node) => {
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
            if style::adds_to_name(&shown, &name) {
                parts.push(format!("({})", short(&shown)));
            }
        }
        if !extra.formatted.is_empty() {
            parts.push(format!("={} formatted", short(&extra.formatted)));
        } else if !extra.value.is_empty() {
            parts.push(format!("={}", short(&extra.value)));
        } else if !extra.placeholder.is_empty() && loose(&extra.placeholder) != loose(&name) {
            parts.push(format!("hint {}", short(&extra.placeholder)));
        }
        parts.extend(self.states(node));
        if own && !node.children.is_empty() {
            parts.extend(style::signs_in(node).map(str::to_owned));
            match style::struck_in(node) {
                Struck::Nothing => {}
                Struck::Part(text) => parts.push(format!("struck {}", short(&text))),
                Struck::All => parts.push("struck".into()),
            }
        }
        let sought = |pattern: &crate::find::Pattern| pattern.is_match(&name) || pattern.is_match(&extra.href);
        if !extra.href.is_empty() && (name.is_empty() || self.addresses.is_some_and(sought)) {
            parts.push(format!("<{}>", inline(relative(&extra.href, &self.tree.url), LONGEST_ADDRESS)));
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
            || node.is_table() && node.size() > SMALL_TABLE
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
        let mut words: Vec<String> = states(node).chain(style::looks(node)).map(str::to_owned).collect();
        if node.extra().detail != Detail::None && !node.is(Flags::PRE) {
            words.insert(0, inline(&node.extra().detail.to_string(), LONGEST_DETAIL).into_string());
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
    node.children.len() <= FEW_OPTIONS
        && node.children.iter().map(|option| option.name.len()).sum::<usize>() <= FEW_OPTIONS_BYTES
}

/// The word for each state, in the order that a line gives them.
const STATE_WORDS: [(Flags, &str); 14] = [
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

/// The words for a node's states.
pub(crate) fn states(node: &Node) -> impl Iterator<Item = &'static str> {
    let implied = if node.role == Role::Combobox { Flags::COLLAPSED } else { Flags::empty() };
    let flags = node.flags - implied;
    STATE_WORDS.into_iter().filter(move |(flag, _)| flags.contains(*flag)).map(|(_, word)| word)
}

/// What a view calls the node.
pub(crate) fn word(node: &Node) -> &'static str {
    match node.role {
        _ if node.is(Flags::CONSENT) => guard::CONSENT,
        Role::Img | Role::Row => node.role.as_str(),
        role if node.is(Flags::CLICKABLE) && !role.is_control() => guard::CLICKABLE,
        Role::Generic if node.is(Flags::FLOATING) => guard::OVERLAY,
        Role::Generic => guard::AREA,
        Role::Contentinfo => guard::FOOTER,
        Role::Complementary => guard::ASIDE,
        role => role.as_str(),
    }
}

/// An address without the start that it shares with the page: all but its fragment, or else its origin.
pub(crate) fn relative<'a>(address: &'a str, page: &str) -> &'a str {
    let Ok(url) = Url::parse(address) else { return address };
    let document = &url[..Position::AfterQuery];
    let is_this_document = page.strip_prefix(document).is_some_and(|rest| rest.is_empty() || rest.starts_with('#'));
    let shared = if is_this_document && url.fragment().is_some() {
        document
    } else if url[..Position::BeforePath] == *origin(page) && !url.path().starts_with("//") {
        &url[..Position::BeforePath]
    } else {
        ""
    };
    address.strip_prefix(shared).filter(|rest| !rest.is_empty()).unwrap_or(address)
}

/// The scheme, host and port of an address; all of it if it has none.
pub(crate) fn origin(address: &str) -> &str {
    match Url::parse(head(address, LONGEST_ORIGIN)) {
        Ok(url) if !url.cannot_be_a_base() && address.starts_with(&url[..Position::BeforePath]) => {
            &address[..url[..Position::BeforePath].len()]
        }
        _ => address,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_loses_only_what_the_page_supplies() {
        let page = "https://a.test/orders?next=/x#top";
        for (address, short) in [
            ("https://a.test/orders?next=/x#end", "#end"),
            ("https://a.test/orders#end", "/orders#end"),
            ("https://a.test//b.test/", "https://a.test//b.test/"),
            ("https://a.test:8443/x", "https://a.test:8443/x"),
            ("https://a.test.b.test/x", "https://a.test.b.test/x"),
            ("mailto:ann@a.test", "mailto:ann@a.test"),
        ] {
            assert_eq!(relative(address, page), short);
        }
        assert_eq!(origin("https://a.test?next=/x"), "https://a.test");
    }
}
