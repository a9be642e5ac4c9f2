//! A tree in its own syntax, without the lines that tell an agent nothing.

use std::borrow::Cow;

use super::entries::{Entry, ForeignTree, Syntax};
use super::{aria, stagehand};
use crate::Role;
use crate::text::{clip, head};

/// How many named ancestors are searched for a text: a cell, its row and a link around it are enough. With
/// `NAME_BYTES`, it keeps the work linear on a deep tree.
const ANCESTORS: usize = 4;
/// How much of an ancestor's name is searched. A table's row can be named by pages of text.
const NAME_BYTES: usize = 1024;
/// How many lines away a label may stand from its field: a wrapper or an asterisk may lie between them.
const NEIGHBOURS: usize = 2;
/// How much of a field's name is searched for its label, which is a few words at its start.
const LABEL_BYTES: usize = 100;

/// What to leave out.
#[derive(Clone, Copy, Debug)]
pub(super) struct Rules {
    pub max_name: usize,
    pub min_text: usize,
}

/// How many of a line's children must stay for it to stay.
type Needs = u8;
const ALWAYS: Needs = 0;
const ONE_CHILD: Needs = 1;
const TWO_CHILDREN: Needs = 2;
const NEVER: Needs = Needs::MAX;

/// What a role needs when it has no name, text or state.
fn needs_when_nameless(role: &str) -> Needs {
    match role {
        "link" | "button" | "textbox" | "searchbox" | "combobox" | "listbox" | "checkbox" | "radio" | "switch"
        | "slider" | "spinbutton" | "option" | "tab" | "menuitem" | "menuitemcheckbox" | "menuitemradio"
        | "treeitem" | "heading" | "cell" | "gridcell" | "columnheader" | "rowheader" | "row" | "table" | "grid"
        | "treegrid" | "progressbar" | "meter" | "scrollbar" | "dialog" | "alertdialog" | "alert" | "main"
        | "navigation" | "banner" | "contentinfo" | "complementary" | "search" | "form" | "region" | "article"
        | "menu" | "menubar" | "toolbar" | "tablist" | "tabpanel" | "tree" | "radiogroup" | "application"
        | "iframe" | "Iframe" | "RootWebArea" | "select" | "input" | "textarea" | "a" | "summary" | "canvas"
        | "Canvas" | "video" | "Video" | "audio" | "Audio" | "DisclosureTriangle" | "ColorWell" | "Date"
        | "DateTime" | "InputTime" | "PopUpButton" | "ToggleButton" => ALWAYS,
        "list" | "status" | "log" | "tooltip" | "feed" | "code" | "blockquote" | "deletion" | "insertion" | "term"
        | "definition" | "caption" | "note" | "superscript" | "subscript" | "math" => ONE_CHILD,
        "listitem" | "li" | "paragraph" | "group" | "figure" | "LayoutTableRow" => TWO_CHILDREN,
        _ if role.starts_with("scrollable") || role.starts_with("input, ") => ALWAYS,
        _ => NEVER,
    }
}

/// Whether a line is a bullet or a break.
pub(super) fn is_marker(entry: &Entry) -> bool {
    matches!(entry.role, "ListMarker" | "LineBreak")
}

/// Whether a line has changed, or has an attribute that says more than where it is.
fn has_state(entry: &Entry) -> bool {
    entry.changed || entry.attributes().any(|(key, _)| !matches!(key, "ref" | "active" | "box" | "aria-hidden"))
}

/// Whether a line is a run of text, or a plain element around one.
fn is_only_text(entry: &Entry) -> bool {
    entry.is_text() || (entry.role == "generic" && entry.name.is_empty() && !has_state(entry))
}

/// A title is not made of the page's text, and a field's name is not made of its value.
fn may_be_named_by_content(entry: &Entry) -> bool {
    entry.role != "RootWebArea" && !Role::or_generic(entry.role).is_field()
}

/// Whether `part` stands in `whole` as whole words, so that 5 is not found in 15 or in 5.20.
fn repeats(whole: &str, part: &str) -> bool {
    fn joins(edge: Option<char>, mut beyond: impl Iterator<Item = char>) -> bool {
        let (edge, next) = (edge.unwrap_or(' '), beyond.next().unwrap_or(' '));
        let continues_word = edge.is_alphanumeric() && next.is_alphanumeric();
        let continues_number =
            edge.is_numeric() && matches!(next, '.' | ',') && beyond.next().is_some_and(char::is_numeric);
        continues_word || continues_number
    }
    let apart = |(at, _)| {
        !joins(part.chars().next(), whole[..at].chars().rev())
            && !joins(part.chars().next_back(), whole[at + part.len()..].chars())
    };
    whole == part || whole.len() > part.len() && whole.match_indices(part).any(apart)
}

/// Whether a text only labels the field beside it. The same words further away are about something else.
pub(super) fn is_label(foreign: &ForeignTree, index: usize, text: &str) -> bool {
    let words = text.trim_end_matches([':', '*', ' ']);
    let near = &foreign.entries[index.saturating_sub(NEIGHBOURS)..foreign.entries.len().min(index + NEIGHBOURS + 1)];
    let mut fields =
        near.iter().filter(|other| Role::or_generic(other.role).is_field() || Role::or_generic(other.role).is_toggle());
    fields.any(|field| words.contains(char::is_alphabetic) && repeats(head(&foreign.name(field), LABEL_BYTES), words))
}

impl Rules {
    /// The name to print, if it is not the one written.
    fn shortened(&self, foreign: &ForeignTree, entry: &Entry) -> Option<String> {
        let continued = foreign.syntax == Syntax::Stagehand && !entry.text.is_empty();
        match self.max_name {
            0 => continued.then(|| foreign.name(entry).into_owned()),
            max if continued => Some(format!("{}…", clip(entry.name, max).trim_end_matches('…'))),
            max if entry.name.len() <= max => None,
            max => match clip(&foreign.name(entry), max) {
                Cow::Owned(name) => Some(name),
                Cow::Borrowed(_) => None,
            },
        }
    }

    /// As much of a name as is both printed and searched.
    fn shown<'a>(&self, foreign: &ForeignTree<'a>, entry: &Entry<'a>) -> Cow<'a, str> {
        match self.shortened(foreign, entry).map_or_else(|| foreign.name(entry), Cow::Owned) {
            name if name.len() > NAME_BYTES => head(&name, NAME_BYTES).to_owned().into(),
            name => name,
        }
    }

    /// What each line needs in order to stay.
    fn needs(&self, foreign: &ForeignTree, parents: &[Option<usize>]) -> Vec<Needs> {
        // The indentation and name of each named ancestor, outermost first.
        let mut names: Vec<(usize, Cow<str>)> = Vec::new();
        let mut needs = Vec::with_capacity(foreign.entries.len());
        for (index, entry) in foreign.entries.iter().enumerate() {
            while names.pop_if(|(indent, _)| *indent >= entry.indent).is_some() {}
            let parent = parents[index].map(|parent| &foreign.entries[parent]);
            let is_in_a_name = |text: &str| names.iter().rev().take(ANCESTORS).any(|(_, name)| repeats(name, text));
            let text = foreign.text(entry);
            let adds_nothing_to_name = text.is_empty() && !has_state(entry);
            let need = if is_marker(entry) {
                NEVER
            } else if entry.role == "/url" {
                let link_has_name = parent.is_some_and(|link| !link.name.is_empty());
                if link_has_name { NEVER } else { ALWAYS }
            } else if is_only_text(entry) {
                let is_value = parent.is_some_and(|parent| Role::or_generic(parent.role).is_field());
                let is_short = text.chars().take(self.min_text).count() < self.min_text;
                let is_repeated = || is_in_a_name(&text) || (is_short && is_label(foreign, index, &text));
                if text.is_empty() || (!is_value && is_repeated()) { NEVER } else { ALWAYS }
            } else if entry.name.is_empty() {
                if adds_nothing_to_name { needs_when_nameless(entry.role) } else { ALWAYS }
            } else if matches!(entry.role, "img" | "image")
                && adds_nothing_to_name
                && is_in_a_name(&foreign.name(entry))
            {
                NEVER
            } else {
                if may_be_named_by_content(entry) {
                    names.push((entry.indent, self.shown(foreign, entry)));
                }
                ALWAYS
            };
            needs.push(need);
        }
        needs
    }

    /// Appends the lines that stay, each with its ending.
    pub fn write(&self, foreign: &ForeignTree, out: &mut String) {
        let parents = foreign.parents();
        let needs = self.needs(foreign, &parents);
        let mut children: Vec<Needs> = vec![0; needs.len()];
        for (index, parent) in parents.iter().enumerate().rev() {
            if let Some(parent) = *parent {
                let lines = if children[index] >= needs[index] { 1 } else { children[index] };
                children[parent] = (children[parent] + lines).min(TWO_CHILDREN);
            }
        }
        let mut kept: Vec<usize> = Vec::new();
        for (index, entry) in foreign.entries.iter().enumerate() {
            while kept.pop_if(|indent| *indent >= entry.indent).is_some() {}
            if children[index] < needs[index] {
                continue;
            }
            out.extend(std::iter::repeat_n("  ", kept.len()));
            let name = self.shortened(foreign, entry);
            match foreign.syntax {
                Syntax::Playwright => aria::write(out, entry, name.as_deref(), children[index] > 0),
                Syntax::Stagehand => stagehand::write(out, entry, name.as_deref()),
            }
            out.push('\n');
            kept.push(entry.indent);
        }
    }
}
