//! What was done, in few words.

use pith_browser::options::Media;
use pith_browser::tab::{Scrolled, TextPart};
use pith_session::action::Mouse;
use pith_session::{Element, Performed};
use pith_view::text::counted;
use pith_view::{Safe, safe};
use serde_json::{Map, Value};

use super::voice::Voice;

/// In characters: more than the name of any key or role.
const LONGEST_NAME: usize = 40;
/// In characters: enough to know a text again that the client gave.
const LONGEST_TEXT: usize = 80;
/// In characters, of a value that is given as evidence.
const LONGEST_VALUE: usize = 200;
/// A text of more words is somebody's writing, and even a run says that it was replaced.
const MOST_WORDS_OF_A_VALUE: usize = 4;

/// The words for something that was done, by where they go.
pub(super) enum Said {
    /// It needs none: the page, or what was read, shows it.
    Nothing,
    /// The page was worked, so these words are followed by what changed. A run leaves them out.
    Input(Safe),
    /// A confirmation that stands alone. A run leaves it out.
    Confirmation(Safe),
    /// A result, which a run gives too.
    Result(Safe),
    /// Something that was not asked for.
    Aside(Safe),
}

impl Voice<'_> {
    pub(super) fn performed(self, performed: &Performed) -> Said {
        use Performed as P;
        use Said::{Aside, Confirmation, Input, Nothing, Result};
        match performed {
            P::Navigated(_) | P::Traversed(_) | P::Paused(_) | P::AwaitedText { .. } | P::Evaluated { .. } => Nothing,
            P::Reloaded | P::Keyboard { .. } | P::Called { .. } => Nothing,
            P::OpenedSection(opener) => Confirmation(safe!("opened {}", opener.label)),
            P::DeclinedConsent(button) => Aside(safe!("declined cookies with {}", button.label)),

            P::Clicked { element, .. } => Input(safe!("clicked {}", placed(element))),
            P::Hovered(element) => Input(safe!("hovering over {}", placed(element))),
            P::Dragged { from, to, .. } => Input(safe!("dragged {} to {}", placed(from), to.label)),
            P::DraggedBy { element, by, .. } => Input(safe!("dragged {} by {},{} px", placed(element), by.x, by.y)),
            P::Dropped { element, .. } => Input(safe!("dropped on {}", placed(element))),
            P::Scrolled { reached: Scrolled::Stuck, .. } => Input("it scrolls no further that way".into()),
            P::Scrolled { reached: Scrolled::Answered, .. } => {
                Input("turned the wheel; the page scrolls this itself, so there may be more".into())
            }
            P::Scrolled { reached: Scrolled::Jumped(share), .. } => Aside(safe!(
                "scrolled to {}%, jumping over the last of a long way, where content may not have loaded",
                share
            )),
            P::Scrolled { sideways: true, .. } => Input("scrolled".into()),
            P::Scrolled { reached: Scrolled::Reached(share), .. } => Input(safe!("scrolled to {}%", share)),
            P::Filled { element, .. } => Input(safe!("filled {}", placed(element))),
            P::Overwrote { element, was } if was.split_whitespace().nth(MOST_WORDS_OF_A_VALUE).is_some() => {
                let (size, start) = (counted(was.chars().count(), "character"), self.quoted(was, LONGEST_NAME));
                Aside(safe!("that replaced all {} of {}: {}", size, element.label, start))
            }
            P::Overwrote { was, .. } => Input(safe!("replaced {}", self.quoted(was, LONGEST_TEXT))),
            P::EditedPart { element, part, edited, .. } => {
                let found = self.quoted(&edited.found, LONGEST_TEXT);
                Input(match part {
                    TextPart::Select(_) => safe!("selected {} in {}", found, placed(element)),
                    TextPart::Replace { .. } => safe!("replaced {} in {}", found, placed(element)),
                    TextPart::Insert(_) => safe!("added to {}", placed(element)),
                })
            }
            P::TypedKeys { element, .. } => Input(safe!("typed into {}", placed(element))),
            P::Chose { element, options, .. } if options.is_empty() => {
                Input(safe!("chose nothing in {}", placed(element)))
            }
            P::Chose { element, options, .. } => {
                let options = Safe::join(options.iter().map(|option| self.quoted(option, LONGEST_TEXT)), ", ");
                Input(safe!("chose {} in {}", options, placed(element)))
            }
            P::Ticked { element, ticked, .. } => {
                Input(safe!("{} {}", if *ticked { "ticked" } else { "unticked" }, placed(element)))
            }
            P::Pressed { element: Some(element @ Element { record: Some(_), .. }), chord }
                if !element.role.is_field() =>
            {
                Input(safe!("pressed {} on {}", self.inline(chord, LONGEST_NAME), placed(element)))
            }
            P::Pressed { chord, .. } => Input(safe!("pressed {}", self.inline(chord, LONGEST_NAME))),
            P::Mouse(mouse) => Input(mouse_words(mouse)),
            P::Uploaded { paths, .. } if paths.is_empty() => Input("chose no file".into()),
            P::Uploaded { paths, .. } => Input(safe!("gave {}", counted(paths.len(), "file"))),
            P::AnsweredDialog { accepted, .. } => Input(if *accepted { "accepted" } else { "dismissed" }.into()),
            P::Resized { width, height } => Input(safe!("resized to {}x{}", width, height)),
            P::EmulatedMedia(media) => Input(safe!("emulating {}", Safe::block(&media_object(media).to_string()))),

            P::SawElement { role, name, .. } => Confirmation(safe!(
                "{} {} is visible",
                self.inline(role, LONGEST_NAME),
                self.quoted(name, LONGEST_TEXT)
            )),
            P::SawText(text) => Confirmation(safe!("{} is visible", self.quoted(text, LONGEST_TEXT))),
            P::SawItems { list, items } => {
                Confirmation(safe!("{} shows {}", list.label, counted(items.len(), "given item")))
            }
            P::SawValue { field, comparison, .. } => {
                let shown =
                    comparison.shown.as_ref().map_or("as given".into(), |shown| self.quoted(shown, LONGEST_VALUE));
                Confirmation(safe!("{} is {}", field.label, shown))
            }
            P::OpenedTab(index) => Confirmation(safe!("opened tab {}", index)),
            P::SelectedTab(index) => Confirmation(safe!("tab {} is current", index)),

            P::ClosedTab(index) => Result(safe!("closed tab {}", index)),
            P::Highlighted(element) => Result(safe!("highlighted {}", element.label)),
            P::RemovedHighlight => Result("removed".into()),
            P::ClosedBrowser { was_open } => Result(if *was_open { "closed" } else { "no browser was open" }.into()),
            P::SetCookie(name) => Result(safe!("set {}", self.inline(name, LONGEST_TEXT))),
            P::RemovedCookies(count) => Result(safe!("removed {}", counted(*count, "cookie"))),
            P::SetKey => Result("set".into()),
            P::RemovedKey { was_there } => Result(if *was_there { "deleted" } else { "there was no such key" }.into()),
            P::ClearedStorage => Result("emptied".into()),
            P::SavedState { file, cookies, origins } => {
                Result(safe!("{}: {}", self.saved(file), state_size(*cookies, *origins)))
            }
            P::RestoredState { cookies, origins } => {
                Result(safe!("restored {}; navigate for the page to see them", state_size(*cookies, *origins)))
            }
            P::AddedRoute => Result("routed".into()),
            P::RemovedRoutes(count) => Result(safe!("removed {}", counted(*count, "route"))),
            P::SetOffline(offline) => Result(if *offline { "offline" } else { "online" }.into()),
            P::StartedTrace => Result("tracing; browser_stop_tracing saves it".into()),
            P::SavedTrace { file, summary } => Result(safe!(
                "{}; open it in the Performance panel of Chrome DevTools, or in Perfetto\n{}",
                self.saved(file),
                self.trace_summary(summary)
            )),
            P::SavedPdf(file) => Result(self.saved(file)),
        }
    }
}

/// An element, and its row or card if it is one of several alike.
fn placed(element: &Element) -> Safe {
    match &element.record {
        Some(record) => safe!("{} in {}", element.label, record),
        None => element.label.clone(),
    }
}

fn mouse_words(mouse: &Mouse) -> Safe {
    match mouse {
        Mouse::Move(_) => "moved".into(),
        Mouse::Click { at, .. } => safe!("clicked at {},{}", at.x, at.y),
        Mouse::Drag { .. } => "dragged".into(),
        Mouse::Down(_) => "pressed".into(),
        Mouse::Up(_) => "released".into(),
        Mouse::Wheel { .. } => "turned the wheel".into(),
    }
}

fn state_size(cookies: usize, origins: usize) -> Safe {
    safe!("{}, {}", counted(cookies, "cookie"), counted(origins, "origin"))
}

/// Every media feature by Playwright's name for it, with its value if it is emulated.
pub(super) fn media_features(media: &Media) -> [(&'static str, Option<&str>); 5] {
    [
        ("colorScheme", media.color_scheme.as_deref()),
        ("reducedMotion", media.reduced_motion.as_deref()),
        ("forcedColors", media.forced_colors.as_deref()),
        ("contrast", media.contrast.as_deref()),
        ("media", media.media.as_deref()),
    ]
}

fn media_object(media: &Media) -> Value {
    let emulated = media_features(media).into_iter().filter_map(|(name, value)| Some((name.into(), value?.into())));
    emulated.collect::<Map<_, _>>().into()
}
