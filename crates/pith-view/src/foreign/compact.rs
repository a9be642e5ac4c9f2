//! A tree in its own syntax, without the lines that tell an agent nothing.

use std::borrow::Cow;

use super::outline::{Entry, Outline, Syntax};
use super::{aria, stagehand};
use crate::Role;
use crate::text::{clip, head};

/// How many named ancestors, and how many bytes of each name, are searched for a text. They keep the work linear.
const ANCESTORS: usize = 4;
const NAME_BYTES: usize = 1024;
/// How many lines away a label may stand from its control.
const NEIGHBOURS: usize = 2;
/// How much of a field's name is searched for its label.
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
const HOLDS: Needs = 1;
const GROUPS: Needs = 2;
const NEVER: Needs = Needs::MAX;

/// What a role needs when it has no name, text or state.
fn nameless(role: &str) -> Needs {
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
        | "definition" | "caption" | "note" | "superscript" | "subscript" | "math" => HOLDS,
        "listitem" | "li" | "paragraph" | "group" | "figure" | "LayoutTableRow" => GROUPS,
        _ if role.starts_with("scrollable") || role.starts_with("input, ") => ALWAYS,
        _ => NEVER,
    }
}

/// Whether a line is a bullet or a break.
pub(super) fn is_marker(entry: &Entry) -> bool {
    matches!(entry.role, "ListMarker" | "LineBreak")
}

/// Whether `part` stands in `whole` as whole words, so that 5 is not found in 15 or in 5.20.
fn repeats(whole: &str, part: &str) -> bool {
    fn joins(edge: Option<char>, mut beyond: impl Iterator<Item = char>) -> bool {
        let (edge, next) = (edge.unwrap_or(' '), beyond.next().unwrap_or(' '));
        next.is_alphanumeric() && edge.is_alphanumeric()
            || edge.is_numeric() && matches!(next, '.' | ',') && beyond.next().is_some_and(char::is_numeric)
    }
    let apart = |(at, _)| {
        !joins(part.chars().next(), whole[..at].chars().rev())
            && !joins(part.chars().next_back(), whole[at + part.len()..].chars())
    };
    whole == part || whole.len() > part.len() && whole.match_indices(part).any(apart)
}

/// Whether a text only labels the field beside it. The same words further away are about something else.
pub(super) fn is_label(outline: &Outline, index: usize, text: &str) -> bool {
    let words = text.trim_end_matches([':', '*', ' ']);
    let near = &outline.entries[index.saturating_sub(NEIGHBOURS)..outline.entries.len().min(index + NEIGHBOURS + 1)];
    let mut fields =
        near.iter().filter(|other| Role::or_generic(other.role).is_field() || Role::or_generic(other.role).is_toggle());
    fields.any(|field| words.contains(char::is_alphabetic) && repeats(head(&outline.name(field), LABEL_BYTES), words))
}

impl Rules {
    /// The name to print, if it is not the one written.
    fn shortened(&self, outline: &Outline, entry: &Entry) -> Option<String> {
        let continued = outline.syntax == Syntax::Stagehand && !entry.text.is_empty();
        match self.max_name {
            0 => continued.then(|| outline.name(entry).into_owned()),
            max if continued => Some(format!("{}…", clip(entry.name, max).trim_end_matches('…'))),
            max if entry.name.len() <= max => None,
            max => match clip(&outline.name(entry), max) {
                Cow::Owned(name) => Some(name),
                Cow::Borrowed(_) => None,
            },
        }
    }

    /// As much of a name as is both printed and searched.
    fn shown<'a>(&self, outline: &Outline<'a>, entry: &Entry<'a>) -> Cow<'a, str> {
        match self.shortened(outline, entry).map_or_else(|| outline.name(entry), Cow::Owned) {
            name if name.len() > NAME_BYTES => head(&name, NAME_BYTES).to_owned().into(),
            name => name,
        }
    }

    /// What each line needs in order to stay.
    fn needs(&self, outline: &Outline, parents: &[Option<usize>]) -> Vec<Needs> {
        let mut names: Vec<(usize, Cow<str>)> = Vec::new();
        let judge = |index: usize| {
            let entry = &outline.entries[index];
            while names.pop_if(|(indent, _)| *indent >= entry.indent).is_some() {}
            let parent = parents[index].map(|parent| &outline.entries[parent]);
            let said = |text: &str| names.iter().rev().take(ANCESTORS).any(|(_, name)| repeats(name, text));
            let stateful = || {
                entry.changed
                    || entry.attributes().any(|(key, _)| !matches!(key, "ref" | "active" | "box" | "aria-hidden"))
            };
            let text = outline.text(entry);
            let stays = match entry.role {
                _ if is_marker(entry) => false,
                "/url" => parent.is_none_or(|link| link.name.is_empty()),
                _ if entry.is_text() || entry.role == "generic" && entry.name.is_empty() && !stateful() => {
                    let value = parent.is_some_and(|parent| Role::or_generic(parent.role).is_field());
                    let short = || text.chars().take(self.min_text).count() < self.min_text;
                    !text.is_empty() && (value || !(said(&text) || short() && is_label(outline, index, &text)))
                }
                _ if entry.name.is_empty() => {
                    return if !text.is_empty() || stateful() { ALWAYS } else { nameless(entry.role) };
                }
                "img" | "image" if !stateful() && text.is_empty() && said(&outline.name(entry)) => false,
                // A title is not made of the page's text, and a field's name is not made of its value.
                role if role == "RootWebArea" || Role::or_generic(role).is_field() => true,
                _ => {
                    names.push((entry.indent, self.shown(outline, entry)));
                    true
                }
            };
            if stays { ALWAYS } else { NEVER }
        };
        (0..outline.entries.len()).map(judge).collect()
    }

    /// Appends the lines that stay, each with its ending.
    pub fn write(&self, outline: &Outline, out: &mut String) {
        let parents = outline.parents();
        let needs = self.needs(outline, &parents);
        let mut children: Vec<Needs> = vec![0; needs.len()];
        for (index, parent) in parents.iter().enumerate().rev() {
            if let Some(parent) = *parent {
                let lines = if children[index] >= needs[index] { 1 } else { children[index] };
                children[parent] = (children[parent] + lines).min(GROUPS);
            }
        }
        let mut kept: Vec<usize> = Vec::new();
        for (index, entry) in outline.entries.iter().enumerate() {
            while kept.pop_if(|indent| *indent >= entry.indent).is_some() {}
            if children[index] < needs[index] {
                continue;
            }
            out.extend(std::iter::repeat_n("  ", kept.len()));
            let name = self.shortened(outline, entry);
            match outline.syntax {
                Syntax::Playwright => aria::write(out, entry, name.as_deref(), children[index] > 0),
                Syntax::Stagehand => stagehand::write(out, entry, name.as_deref()),
            }
            out.push('\n');
            kept.push(entry.indent);
        }
    }
}
