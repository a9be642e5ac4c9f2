//! From the facts about a line to the reasons for showing it.

use super::facts::{LineFacts, PageFacts, PageKind};
use crate::length::Length;
use crate::outline::{Cost, Kind, Zone};

/// An alert that costs this much is a part of the page that updates itself, and is ranked as content.
const LIVE_REGION: Cost = 600;
/// Chrome with more prose than this on a line is a promotion or a notice, which an article does without.
const MAX_CHROME_TEXT: Length = 80;
/// A line with more prose than this is a paragraph to read; one with less is a label, a value or a card.
const MAX_LABEL_TEXT: Length = 140;

/// A reason to show a line. `policy::rule` says what each is worth.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Class {
    /// An alert, a status, or a field whose value was refused.
    Message,
    /// The button that sends a dialog.
    LayerSubmit,
    /// Part of a dialog, a menu or an overlay.
    Layer,
    /// The field that has the keyboard, or a line beside it.
    Focus,
    /// The heading that says what the page is.
    Title,
    /// The start of the article's prose.
    Lead,
    /// The button that sends a form in the content.
    Submit,
    /// A field or toggle in the content, or a button just after it.
    Form,
    /// Any other control in the content that is not a link, on the screen.
    Button,
    /// The same off the screen.
    FarButton,
    /// Content on the screen of a page that is at its top.
    OnScreen,
    /// Content on the screen of a page that has been scrolled.
    ScrolledTo,
    /// A field outside the content: the site's search box, or a filter in a side panel.
    SideForm,
    /// What a panel beside the content has on the screen, other than links.
    Panel,
    /// A heading of this level in the table of contents.
    Heading(u32),
    /// A paragraph.
    Paragraph,
    /// What stands beside the content, or a layer that is out of the way.
    Aside,
    /// The site's header and navigation.
    Chrome,
    /// Any other content.
    OffScreen,
    /// A button in the footer.
    FooterButton,
}

/// The classes of a line, in the order in which they are tried. With none, only a small page shows it.
pub(super) fn classify(line: &LineFacts, page: &PageFacts) -> Vec<Class> {
    let is_application = page.kind == PageKind::Application;
    if line.has_invalid_control || (line.zone == Zone::Message && line.cost < LIVE_REGION) {
        return vec![Class::Message];
    }
    if line.is_editor_toolbar {
        return Vec::new();
    }
    if is_layer_in_use(line, page) {
        return if line.may_submit { vec![Class::LayerSubmit, Class::Layer] } else { vec![Class::Layer] };
    }
    if line.is_icon_links && !is_application {
        return Vec::new();
    }
    if line.is_title {
        return vec![Class::Title];
    }
    if line.is_near_focus && is_application {
        return vec![Class::Focus];
    }
    match line.zone {
        Zone::Main | Zone::Article | Zone::Message => classify_content(line, page),
        // A container's name is shown anyway with any line that it holds.
        Zone::Chrome | Zone::Aside | Zone::Footer if line.is_container_name => Vec::new(),
        Zone::Chrome => classify_chrome(line, page),
        Zone::Aside if line.is_part_of_form && is_application => vec![Class::SideForm],
        Zone::Aside if is_in_panel(line) => vec![Class::Panel, Class::Aside],
        // An application may have all its content in a fixed frame.
        Zone::Layer if is_application && line.is_part_of_form => vec![Class::Form],
        Zone::Layer if is_application => vec![Class::OffScreen],
        Zone::Aside | Zone::Layer => vec![Class::Aside],
        Zone::Footer if line.has_named_button && is_application => vec![Class::FooterButton],
        Zone::Footer => Vec::new(),
    }
}

/// A bar of sharing icons floats over the page too, but nobody opened it.
fn is_layer_in_use(line: &LineFacts, page: &PageFacts) -> bool {
    line.zone == Zone::Layer && (page.has_modal || (line.is_on_screen && !line.is_icon_links))
}

fn is_in_panel(line: &LineFacts) -> bool {
    line.is_on_screen && (line.has_control_other_than_link || !line.has_control)
}

fn classify_chrome(line: &LineFacts, page: &PageFacts) -> Vec<Class> {
    let is_long_article = page.kind == PageKind::LongArticle;
    // A heading with no control only titles a group of links.
    if matches!(line.kind, Kind::Heading(_)) && (!line.has_control || is_long_article) {
        return Vec::new();
    }
    if line.has_field {
        return vec![Class::SideForm];
    }
    if line.prose > MAX_CHROME_TEXT && is_long_article {
        return Vec::new();
    }
    if is_in_panel(line) { vec![Class::Panel, Class::Chrome] } else { vec![Class::Chrome] }
}

fn classify_content(line: &LineFacts, page: &PageFacts) -> Vec<Class> {
    if line.is_on_screen && page.is_scrolled {
        return vec![Class::ScrolledTo];
    }
    let mut classes = Vec::new();
    if line.is_article_text && !page.is_scrolled {
        classes.push(Class::Lead);
    }
    if let Kind::Heading(level) = line.kind
        && level <= page.contents_depth
    {
        classes.push(Class::Heading(level));
    }
    if line.may_submit {
        classes.push(Class::Submit);
    }
    if line.is_part_of_form {
        classes.push(Class::Form);
    }
    let counts_as_button = match page.kind {
        PageKind::Application => line.has_control_other_than_link,
        PageKind::LongArticle => line.has_button,
    };
    if counts_as_button {
        classes.push(if line.is_on_screen { Class::Button } else { Class::FarButton });
    }

    let is_paragraph = line.prose > MAX_LABEL_TEXT && line.kind != Kind::Row;
    if line.is_on_screen && (!is_paragraph || page.kind == PageKind::Application) {
        classes.push(Class::OnScreen);
    } else if is_paragraph {
        classes.push(Class::Paragraph);
    } else {
        classes.push(Class::OffScreen);
    }
    classes
}
