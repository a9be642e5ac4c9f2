//! What is true of a page and of each of its lines. Nothing here says what is worth showing.

use std::ops::Range;

use crate::Role;
use crate::article::LONG_ARTICLE;
use crate::length::Length;
use crate::outline::{Cost, DEEPEST_HEADING, Item, Kind, Outline, Zone};
use crate::tree::{Flags, Node, Tree};

/// A line of icons may have this much text, such as a separator or a count on a badge.
const MAX_TEXT_AMONG_ICONS: Length = 3;
/// A button at most this many items after a field is taken to send it, as under a comment box (`issue-en`).
const MAX_ITEMS_FROM_FIELD_TO_BUTTON: usize = 3;
/// Items before the focused field that belong to it: its label.
const ITEMS_BEFORE_FOCUS: usize = 1;
/// Items after the focused field that belong to it: its hint, its error and its button.
const ITEMS_AFTER_FOCUS: usize = 3;
/// A top heading titles the article if it comes before the first line with more prose than this. Shorter lines are
/// the date and the author, which a news page may put above its headline.
const MAX_TEXT_ABOVE_TITLE: Length = 80;
/// The lead starts at a line with more prose than this, so that a byline is not taken for it (`cookie-banner-de`).
const MAX_TEXT_ABOVE_LEAD: Length = 70;
/// The lead starts at the first true paragraph if less prose than this stands before it, as the notices and captions
/// of an encyclopedia do. With more, the article is not written in paragraphs.
const MAX_TEXT_BEFORE_FIRST_PARAGRAPH: Length = 1500;
/// With fewer headings than this, a table of contents says too little and takes in the next level.
const MIN_CONTENTS_HEADINGS: usize = 3;
/// A level is left out of the table of contents if it would make more headings than this, as in an API reference.
const MAX_CONTENTS_HEADINGS: usize = 24;

/// What a page is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum PageKind {
    /// It is there to be used: a list, a form, a dashboard, or any page with a modal dialog.
    Application,
    /// It is there to be read.
    LongArticle,
}

pub(super) struct PageFacts {
    pub kind: PageKind,
    pub has_modal: bool,
    pub is_scrolled: bool,
    /// The cost of all lines but those that are always folded.
    pub cost: Cost,
    /// The deepest level of heading in the table of contents.
    pub contents_depth: u32,
    title: Option<usize>,
    lead: Option<usize>,
    around_focus: Range<usize>,
}

impl PageFacts {
    pub fn new(outline: &Outline, tree: &Tree, has_modal: bool, folded: &[bool]) -> Self {
        let is_long_article = outline.article_length > LONG_ARTICLE && !has_modal;
        Self {
            kind: if is_long_article { PageKind::LongArticle } else { PageKind::Application },
            has_modal,
            is_scrolled: tree.scrolled > 0,
            cost: not_folded(outline, folded).map(|(_, item)| item.cost()).sum(),
            contents_depth: contents_depth(outline, folded),
            title: title(outline),
            lead: lead(outline, folded),
            around_focus: around_focus(outline, tree),
        }
    }
}

pub(super) struct LineFacts {
    pub kind: Kind,
    pub zone: Zone,
    pub cost: Cost,
    /// The length of its text outside controls.
    pub prose: Length,
    pub is_in_viewport: bool,
    pub is_title: bool,
    pub is_near_focus: bool,
    /// It is in the article, at or after the first line of prose.
    pub is_article_text: bool,
    /// It only names a container, whose content is on other lines.
    pub is_container_name: bool,
    /// It is a row of links that show no text, such as those to social networks.
    pub is_icon_links: bool,
    /// It has a field, a toggle, or a button that follows a field.
    pub is_part_of_form: bool,
    pub has_control: bool,
    pub has_field: bool,
    pub has_invalid_control: bool,
    pub has_button: bool,
    pub has_named_button: bool,
    pub has_control_other_than_link: bool,
}

impl LineFacts {
    pub fn new(outline: &Outline, tree: &Tree, page: &PageFacts, at: usize) -> Self {
        let item = &outline.items[at];
        let has = |test: fn(&Node) -> bool| item.controls().any(test);
        let has_button = has(|node| node.role == Role::Button);
        let has_field = item.has_field();
        let just_before = &outline.items[at.saturating_sub(MAX_ITEMS_FROM_FIELD_TO_BUTTON)..at];
        let sends_field = has_button && just_before.iter().any(Item::has_field);
        Self {
            kind: item.kind,
            zone: item.zone,
            cost: item.cost(),
            prose: item.prose(),
            is_in_viewport: is_in_viewport(item, tree),
            is_title: page.title == Some(at),
            is_near_focus: page.around_focus.contains(&at),
            is_article_text: item.zone == Zone::Article && page.lead.is_some_and(|lead| at >= lead),
            is_container_name: item.kind == Kind::Head && item.pieces.is_empty(),
            is_icon_links: is_only_icons(item) && item.controls().all(|node| node.role == Role::Link),
            is_part_of_form: has_field || sends_field || has(|node| node.role.is_toggle()),
            has_control: item.has_control(),
            has_field,
            has_invalid_control: has(|node| node.is(Flags::INVALID)),
            has_button,
            has_named_button: has(|node| node.role == Role::Button && !node.name.is_empty()),
            has_control_other_than_link: has(|node| node.role != Role::Link),
        }
    }
}

/// The items of the dialog that blocks the page.
pub(super) fn modal_items(outline: &Outline, tree: &Tree) -> Option<Range<usize>> {
    let modal = tree.modal()?;
    let first = outline.items.iter().position(|item| item.node.key == modal.key)?;
    Some(first..outline.items[first].end)
}

/// Where the viewport is not known, as in another server's tree, every line counts as in it.
pub(super) fn is_in_viewport(item: &Item, tree: &Tree) -> bool {
    tree.in_view.is_empty() || tree.in_view.contains(&item.node.key)
}

/// Whether the line has controls, all of them icons, and next to no text.
pub(super) fn is_only_icons(item: &Item) -> bool {
    item.has_control() && item.prose() <= MAX_TEXT_AMONG_ICONS && item.controls().all(|node| node.is(Flags::ICON))
}

fn not_folded<'a>(outline: &'a Outline, folded: &'a [bool]) -> impl Iterator<Item = (usize, &'a Item<'a>)> {
    outline.items.iter().enumerate().filter(|(at, _)| !folded[*at])
}

/// The line that says what the page is: the last top heading before its article, else the first in its content.
fn title(outline: &Outline) -> Option<usize> {
    let items = &outline.items;
    let is_top_heading = |item: &Item| item.kind == Kind::Heading(1);
    let is_article_prose = |item: &Item| item.zone == Zone::Article && item.prose() > MAX_TEXT_ABOVE_TITLE;
    if let Some(first_prose) = items.iter().position(is_article_prose)
        && let Some(heading) = items[..first_prose].iter().rposition(is_top_heading)
    {
        return Some(heading);
    }
    items.iter().position(|item| is_top_heading(item) && item.zone == Zone::Main)
}

/// Where the article's prose starts.
fn lead(outline: &Outline, folded: &[bool]) -> Option<usize> {
    let is_prose = |item: &Item| {
        matches!(item.kind, Kind::Pre | Kind::Flow) && item.zone == Zone::Article && item.prose() > MAX_TEXT_ABOVE_LEAD
    };
    let is_paragraph = |item: &Item| is_prose(item) && (item.kind == Kind::Pre || item.node.role == Role::Paragraph);
    let (first_prose, _) = not_folded(outline, folded).find(|(_, item)| is_prose(item))?;
    if let Some((first_paragraph, _)) = not_folded(outline, folded).find(|(_, item)| is_paragraph(item)) {
        let skipped: Length = outline.items[first_prose..first_paragraph].iter().map(Item::prose).sum();
        if skipped < MAX_TEXT_BEFORE_FIRST_PARAGRAPH {
            return Some(first_paragraph);
        }
    }
    Some(first_prose)
}

/// The lines around the field that has the keyboard.
fn around_focus(outline: &Outline, tree: &Tree) -> Range<usize> {
    let is_focused_field = |node: &Node| Some(node.key) == tree.focus && node.is_field();
    match outline.items.iter().position(|item| item.controls().any(is_focused_field)) {
        Some(at) => at.saturating_sub(ITEMS_BEFORE_FOCUS)..at + 1 + ITEMS_AFTER_FOCUS,
        None => 0..0,
    }
}

/// The deepest level of heading that still makes a short table of contents.
fn contents_depth(outline: &Outline, folded: &[bool]) -> u32 {
    let mut count_by_level = [0; DEEPEST_HEADING as usize + 1];
    for (_, item) in not_folded(outline, folded) {
        if let (Kind::Heading(level), Zone::Main | Zone::Article) = (item.kind, item.zone) {
            count_by_level[level as usize] += 1;
        }
    }
    let mut headings = 0;
    for level in 1..DEEPEST_HEADING {
        headings += count_by_level[level as usize];
        let with_next_level = headings + count_by_level[level as usize + 1];
        if headings >= MIN_CONTENTS_HEADINGS && with_next_level > MAX_CONTENTS_HEADINGS {
            return level;
        }
    }
    DEEPEST_HEADING
}
