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

/// A page with this many lines of fields on the screen, or this many within its prose, is there to be worked however
/// much it has to read: a form with long explanations, or a notebook. An article's form for comments comes after it.
const MIN_FIELDS_ON_SCREEN: usize = 3;
const MIN_FIELDS_IN_PROSE: usize = 5;
/// This many icon buttons just above a text box are the formatting toolbar of an editor.
const MIN_TOOLBAR_ICONS: usize = 8;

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
    /// The window has scrolled, or a panel of the content has.
    pub is_scrolled: bool,
    /// The deepest level of heading in the table of contents.
    pub contents_depth: u32,
    title: Option<usize>,
    lead: Option<usize>,
    around_focus: Range<usize>,
    /// The last line of the content or of a dialog that has a button with a text.
    last_button: Option<usize>,
    editor_toolbars: Vec<Range<usize>>,
}

impl PageFacts {
    pub fn new(outline: &Outline, tree: &Tree, kind: PageKind, has_modal: bool, folded: &[bool]) -> Self {
        Self {
            kind,
            has_modal,
            is_scrolled: tree.scrolled > 0 || has_scrolled_panel(outline, tree),
            contents_depth: contents_depth(outline, folded),
            title: title(outline),
            lead: lead(outline, folded),
            around_focus: around_focus(outline, tree),
            last_button: last_button(outline, folded),
            editor_toolbars: editor_toolbars(outline),
        }
    }
}

pub(super) struct LineFacts {
    pub kind: Kind,
    pub zone: Zone,
    pub cost: Cost,
    /// The length of its text outside controls.
    pub prose: Length,
    /// Where the screen is not known, as in another server's tree, every line counts as on it.
    pub is_on_screen: bool,
    pub is_title: bool,
    pub is_near_focus: bool,
    /// It is in the article, at or after the first line of prose.
    pub is_article_text: bool,
    /// It only names a container, whose content is on other lines.
    pub is_container_name: bool,
    /// It is a row of links that show no text, such as those to social networks.
    pub is_icon_links: bool,
    /// It is a part of the row of icons that format the text of an editor.
    pub is_editor_toolbar: bool,
    /// It has no field, and a button that follows one or that is the last of all.
    pub may_submit: bool,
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
            is_on_screen: tree.in_view.is_empty() || is_on_screen(item, tree),
            is_title: page.title == Some(at),
            is_near_focus: page.around_focus.contains(&at),
            is_article_text: item.zone == Zone::Article && page.lead.is_some_and(|lead| at >= lead),
            is_container_name: item.kind == Kind::Head && item.pieces.is_empty(),
            is_icon_links: is_only_icons(item) && item.controls().all(|node| node.role == Role::Link),
            is_editor_toolbar: page.editor_toolbars.iter().any(|toolbar| toolbar.contains(&at)),
            may_submit: !has_field
                && has(is_text_button)
                && item.kind != Kind::Row
                && (sends_field || page.last_button == Some(at)),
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
    let modal = tree.covering_modal()?;
    let first = outline.items.iter().position(|item| item.node.key == modal.key)?;
    Some(first..outline.items[first].end)
}

pub(super) fn page_kind(outline: &Outline, tree: &Tree, has_modal: bool) -> PageKind {
    if has_modal || outline.article_length <= LONG_ARTICLE {
        return PageKind::Application;
    }
    let takes_input = |node: &Node| (node.is_field() || node.role.is_toggle()) && !node.is(Flags::DISABLED);
    let (mut fields_on_screen, mut fields_in_prose, mut in_records) = (0, 0, 0);
    for item in outline.items.iter().filter(|item| matches!(item.zone, Zone::Main | Zone::Article)) {
        let has_input = item.controls().any(takes_input);
        fields_on_screen += usize::from(has_input && is_on_screen(item, tree));
        if item.zone == Zone::Article {
            fields_in_prose += usize::from(has_input);
            if item.kind == Kind::Row || item.controls().any(|node| node.role != Role::Link) {
                in_records += item.node.length().min(item.cost());
            }
        }
    }
    // The previews in a mailbox and the remarks in a table read like prose.
    let is_mostly_records = in_records * 2 > outline.article_length;
    if fields_on_screen >= MIN_FIELDS_ON_SCREEN || fields_in_prose >= MIN_FIELDS_IN_PROSE || is_mostly_records {
        PageKind::Application
    } else {
        PageKind::LongArticle
    }
}

/// Whether the line is known to be on the screen, and not scrolled out of the window or of its panel.
pub(super) fn is_on_screen(item: &Item, tree: &Tree) -> bool {
    tree.in_view.contains(&item.node.key)
}

fn has_scrolled_panel(outline: &Outline, tree: &Tree) -> bool {
    let is_scrolled = |(at, panel): (usize, &Item)| {
        let is_content = matches!(panel.zone, Zone::Main | Zone::Article | Zone::Layer);
        if panel.kind != Kind::Head || !panel.node.is(Flags::SCROLLS) || !is_content || !is_on_screen(panel, tree) {
            return false;
        }
        let first_line = outline.items[at + 1..panel.end].iter().find(|item| item.kind != Kind::Group);
        first_line.is_some_and(|line| !is_on_screen(line, tree))
    };
    outline.items.iter().enumerate().any(is_scrolled)
}

fn is_text_button(node: &Node) -> bool {
    node.role == Role::Button && !node.is(Flags::ICON) && !node.name.is_empty()
}

fn last_button(outline: &Outline, folded: &[bool]) -> Option<usize> {
    let has_button = |item: &Item| {
        matches!(item.zone, Zone::Main | Zone::Article | Zone::Layer) && item.controls().any(is_text_button)
    };
    let mut lines = (0..folded.len()).rev().filter(|&at| !folded[at] && has_button(&outline.items[at]));
    let name = |at: usize| outline.items[at].controls().find(|node| is_text_button(node)).map(|node| &node.name);
    let last = lines.next()?;
    // The same button on the line before is one that each row has.
    lines.next().is_none_or(|before| name(before) != name(last)).then_some(last)
}

fn editor_toolbars(outline: &Outline) -> Vec<Range<usize>> {
    let mut toolbars = Vec::new();
    let mut start = 0;
    let mut icons = 0;
    for (at, item) in outline.items.iter().enumerate().filter(|(_, item)| item.kind != Kind::Group) {
        if is_only_icons(item) && item.controls().all(|node| node.role != Role::Link) {
            icons += item.controls().count();
            continue;
        }
        if icons >= MIN_TOOLBAR_ICONS && item.controls().any(|node| node.role == Role::Textbox) {
            toolbars.push(start..at);
        }
        start = at + 1;
        icons = 0;
    }
    toolbars
}

/// Whether the line has controls, all of them icons, and next to no text.
fn is_only_icons(item: &Item) -> bool {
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
