//! Everything that a session can be asked to do. Each can be stored and read back as JSON.
//!
//! A text that is typed, stored or sent may be the name of a secret, and then stands for its value.

use std::sync::LazyLock;

use pith_browser::driver::{Button, Point};
use pith_browser::tab::{Choice, Click, Expected, Property, StorageArea, TextPart};
use regex::Regex;
use serde::{Deserialize, Serialize};

use crate::Target;

/// One thing to do or to read.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs, reason = "the fields are the arguments that their variants describe")]
pub enum Action {
    /// Go to an address and wait until the page has settled. With `trackers`, the default block list is lifted.
    Navigate { url: String, trackers: bool },
    /// Go to an address and wait only for one stage of its loading.
    Load { url: String, until: LoadStage, timeout_ms: Option<u64> },
    /// Go one page back or forward.
    History(Direction),
    /// Load the page again.
    Reload,
    /// Work one element.
    On { target: Target, operation: Operation },
    /// Give several fields their values, in order.
    FillForm(Vec<FormField>),
    /// Press a key or a chord wherever the keyboard is.
    Press(String),
    /// Type, or hold a key, wherever the keyboard is.
    Keyboard(Keyboard),
    /// Scroll the page by so many screens; without a number, to its end.
    Scroll { screens: Option<f64>, sideways: bool },
    /// Use the mouse by coordinates.
    Mouse(Mouse),
    /// Give files to the open chooser. No file empties its input.
    Upload { paths: Vec<String> },
    /// Answer the alert, confirm or prompt that is open.
    AnswerDialog { accept: bool, text: Option<String> },
    /// Wait for text to come and to go, for up to `seconds`; with no text, for that long.
    Wait { text: Option<String>, text_gone: Option<String>, seconds: Option<f64> },
    /// Let a person work the current tab in a live view. A wait then lasts until they are done.
    Handover { reason: String },
    /// Run a function or an expression in the page's own world.
    Evaluate { source: String, target: Option<Target> },
    /// Call a function in the page's own world with an argument, and wait for the page only if that changed it.
    Call(Call),
    /// Get the outcome of that function, if a dialog held it up and has been answered.
    FinishCall,
    /// Read a property of what a target matches now, without waiting and without a capture.
    Query { target: Target, property: Property, matches: Quantity },
    /// Capture the page, to view it, one element of it or a fold.
    Look { target: Option<Target>, boxes: bool },
    /// Search the page, and scroll long lists until `rows` of their rows have matched. With more than one of
    /// `pages`, go on through a list's pages until so many have been seen.
    Find {
        sought: Sought,
        rows: usize,
        #[serde(default)]
        pages: usize,
    },
    /// Read the content of the page, of one element or of a fold.
    Read(Read),
    /// Ask about what a locator matches.
    Probe { target: Target, question: ProbeQuestion },
    /// Take down the part of the page that a locator matches.
    Outline { target: Target, controls: Option<ControlsWanted> },
    /// Find the most stable locator for an element.
    SuggestLocator(Target),
    /// Wait until something is true of the page, or fail.
    Assert(Assertion),
    /// Outline an element, with further CSS declarations.
    Highlight { target: Target, style: String },
    /// Remove an element's outline, or all.
    RemoveHighlight(Option<Target>),
    /// Find what is wrong with the page, or how one element is laid out; at each of `widths`, if any are given.
    Inspect { target: Option<Target>, widths: Vec<u32> },
    /// Take a picture.
    Screenshot(Screenshot),
    /// Save the page as a PDF.
    SavePdf { filename: Option<String> },
    /// List, open, select or close tabs.
    Tabs(Tabs),
    /// Change the size of the viewport.
    Resize { width: u32, height: u32 },
    /// Change the emulated CSS media.
    EmulateMedia(MediaChanges),
    /// Give the browser back.
    CloseBrowser,
    /// Read the console.
    Console,
    /// Read what has come in the console since it was last read.
    NewConsole,
    /// List the requests.
    Requests,
    /// Read one request, and with `response_body` its answer. A binary answer is saved.
    Request { number: usize, response_body: bool, filename: Option<String> },
    /// Read or change cookies and web storage.
    Storage(Storage),
    /// Answer or change requests, or switch the network.
    Network(Network),
    /// Start a performance trace.
    StartTrace,
    /// End it and save it.
    StopTrace,
}

/// What can be done to one element.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs, reason = "the fields are the arguments that their variants describe")]
pub enum Operation {
    /// Click it.
    Click(Click),
    /// Move the pointer onto it.
    Hover,
    /// Bring it into view, and make sure that a press would reach it.
    Reach(pith_browser::tab::Reach),
    /// Drag it onto another.
    DragTo(Target),
    /// Drag it by so many pixels across and down.
    DragBy(Point),
    /// Drop files, and texts by media type, on it.
    Drop { paths: Vec<String>, data: Vec<(String, String)> },
    /// Scroll its content by so many screens; without a number, to its end.
    Scroll { screens: Option<f64>, sideways: bool },
    /// Give it a value by typing, choosing or ticking, as it needs. `submit` then presses Enter.
    Enter { value: String, slowly: bool, submit: bool },
    /// Replace its text and no more: a list that it then suggests is left to the next action.
    Fill(String),
    /// Select or replace some of its words, or add at its caret. `submit` then presses Enter.
    EditPart { part: TextPart, submit: bool },
    /// Type with real keys after what it holds.
    TypeKeys { text: String, delay_ms: u32 },
    /// Choose exactly these options.
    Choose(Vec<Choice>),
    /// Tick or untick it.
    Tick(bool),
    /// Press a key or a chord on it.
    Press(String),
    /// Give files to it, or to the chooser that it opens.
    Upload { paths: Vec<String> },
}

/// One field of [`Action::FillForm`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FormField {
    /// The field.
    pub target: Target,
    /// Its value.
    pub value: String,
    /// The value is one of its options, even where it could be typed.
    pub is_choice: bool,
}

/// A way through a tab's history.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs)]
pub enum Direction {
    Back,
    Forward,
}

/// How far a page has loaded, by Playwright's names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs)]
pub enum LoadStage {
    Commit,
    DomContentLoaded,
    Load,
    NetworkIdle,
}

/// The mouse, in CSS pixels of the viewport.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs)]
pub enum Mouse {
    Move(Point),
    Click { at: Point, button: Button, count: u32, hold_ms: f64 },
    Drag { from: Point, to: Point },
    Down(Button),
    Up(Button),
    Wheel { across: f64, down: f64 },
}

/// The keyboard. A key is named as in a chord.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs)]
pub enum Keyboard {
    Type {
        text: String,
        delay_ms: u32,
    },
    /// Enter text at once, with no key events.
    Insert(String),
    Down(String),
    Up(String),
}

/// A function to call in the page.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Call {
    /// The function, or an expression.
    pub source: String,
    /// Its last argument, which may be `null`.
    #[serde(default, deserialize_with = "given", skip_serializing_if = "Option::is_none")]
    pub argument: Option<serde_json::Value>,
    /// Its first: one element, or a list of all that match.
    pub elements: Option<(Target, Quantity)>,
}

impl Call {
    /// Whether its source shows that it works its one element, as a click or a key would, and does not only read it.
    pub fn works_element(&self) -> bool {
        static WORKS: LazyLock<Regex> = LazyLock::new(|| {
            let calls = r"\.(click|focus|blur|select|submit|requestSubmit|dispatchEvent)\(";
            Regex::new(&format!(r"{calls}|\.(value|checked)\s*=[^=]")).expect("a valid pattern")
        });
        matches!(self.elements, Some((_, Quantity::One))) && WORKS.is_match(&self.source)
    }
}

/// Reads `null` as a value, so that only a field that is left out is `None`.
fn given<'de, D: serde::Deserializer<'de>>(from: D) -> Result<Option<serde_json::Value>, D::Error> {
    serde_json::Value::deserialize(from).map(Some)
}

/// How many elements a target must match, and which of them are read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Quantity {
    /// Any number; they are counted.
    Any,
    /// Any number; each is read.
    All,
    /// Several are an error.
    AtMostOne,
    /// Several, or none, are an error.
    One,
}

/// What a search is for.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs)]
pub enum Sought {
    Text(String),
    Regex(String),
}

/// What to read.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Read {
    /// An element or a fold; else the page's main content.
    pub target: Option<Target>,
    /// Only the passages or rows with these words.
    pub question: Option<String>,
    /// Links keep their addresses.
    pub links: bool,
    /// How much is wanted.
    pub extent: Extent,
    /// The most pages of a list to read, this one included. With 0 or 1, no page is turned.
    #[serde(default)]
    pub pages: usize,
}

/// How much of its subject a reading takes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Extent {
    /// What is drawn; a long list is scrolled through only if a target or a question points at it.
    #[default]
    Drawn,
    /// A long list that is most of the subject is scrolled through.
    Whole,
    /// The largest table or list, as rows and columns.
    Table,
}

/// What to ask about a locator's matches.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ProbeQuestion {
    /// Whether the first reaches this state in time.
    Reaches(ElementState),
    /// The value or text of the first, up to so many characters.
    Text(usize),
    /// The facts of the first, if there is one.
    Facts,
}

/// A state that a locator can be waited for to reach.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs)]
pub enum ElementState {
    Visible,
    Hidden,
    Attached,
    Detached,
}

/// Which controls an outline lists.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ControlsWanted {
    /// So many at most.
    pub most: usize,
    /// Icon buttons are hovered for their tooltips.
    pub tooltips: bool,
}

/// Something that should be true of the page.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs)]
pub enum Assertion {
    ElementVisible { role: String, name: String },
    TextVisible(String),
    ListShows { target: Target, items: Vec<String> },
    Holds { target: Target, expected: Expected },
}

/// A picture to take.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Screenshot {
    /// One element; else the viewport or the whole page.
    pub target: Option<Target>,
    /// The whole page.
    pub full_page: bool,
    /// Its format.
    pub format: ImageFormat,
    /// In the device's pixels, not CSS pixels.
    pub device_pixels: bool,
    /// Where it goes.
    pub destination: PictureDestination,
    /// The refs of its controls are drawn on it.
    #[serde(default)]
    pub draws_refs: bool,
    /// It is compared with this one.
    #[serde(default)]
    pub compared_with: Option<EarlierPicture>,
}

/// A picture that was taken before.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum EarlierPicture {
    /// The tab's last.
    Last,
    /// The one in this file.
    File(String),
}

/// A format of pictures.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs)]
pub enum ImageFormat {
    Png,
    Jpeg,
    Webp,
}

/// Where a picture goes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs, reason = "the fields are the arguments that their variants describe")]
pub enum PictureDestination {
    /// To a model, so it is made small enough; a copy is kept in the output folder.
    Model,
    /// To the file that the client names, at full size.
    File(String),
    /// To a new file like `name` in the data folder, at full size.
    DataFolder { name: String, timeout_ms: Option<u64> },
}

/// Something to do with tabs. An index that is left out is the current tab's.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs)]
pub enum Tabs {
    List,
    /// Open one, with `context` in a set of that name that shares no cookies with the others.
    New {
        url: Option<String>,
        context: Option<String>,
    },
    Select(usize),
    Close(Option<usize>),
}

/// Changes to the emulated media. A feature that is left out stays as it is.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct MediaChanges {
    pub color_scheme: Option<MediaValue>,
    pub reduced_motion: Option<MediaValue>,
    pub forced_colors: Option<MediaValue>,
    pub contrast: Option<MediaValue>,
    pub media: Option<MediaValue>,
}

/// What a media feature becomes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum MediaValue {
    /// What the browser has by itself.
    Default,
    /// This CSS keyword.
    Keyword(String),
}

/// Something to do with cookies or web storage.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs)]
pub enum Storage {
    ListCookies(CookieFilter),
    SetCookie(NewCookie),
    RemoveCookies(CookieFilter),
    List { area: StorageArea, key: Option<String> },
    Set { area: StorageArea, key: String, value: String },
    Remove { area: StorageArea, key: String },
    Clear(StorageArea),
    SaveState { filename: Option<String> },
    RestoreState { filename: String },
}

/// Which cookies. What is left out matches all.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct CookieFilter {
    /// Exactly this name.
    pub name: Option<String>,
    /// This domain or one below it.
    pub domain: Option<String>,
    /// Exactly this path.
    pub path: Option<String>,
    /// A path that starts with this.
    pub below_path: Option<String>,
}

/// A cookie to set. Without a domain it is for the page's host, and without an expiry it ends with the browser.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct NewCookie {
    pub name: String,
    pub value: String,
    pub domain: Option<String>,
    pub path: Option<String>,
    pub expires: Option<f64>,
    pub http_only: bool,
    pub secure: bool,
    pub same_site: Option<String>,
}

/// Something to do with the network of the current tab's context.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs)]
pub enum Network {
    AddRoute(NewRoute),
    ListRoutes,
    /// Remove the routes with this pattern, or all.
    RemoveRoutes(Option<String>),
    SetOffline(bool),
}

/// A rule for the requests that match a glob. With a status or a body it answers them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct NewRoute {
    pub pattern: String,
    pub status: Option<u16>,
    pub body: Option<String>,
    pub content_type: Option<String>,
    pub headers: Vec<(String, String)>,
    pub removed_headers: Vec<String>,
}

impl Action {
    /// Whether it only looks at the page. Such an action captures with full care, and while a dialog holds the page
    /// it makes do with the last capture.
    pub fn only_looks(&self) -> bool {
        matches!(self, Self::Look { .. } | Self::Find { .. } | Self::Read(_))
    }

    /// Whether it works the page or the tabs in a way that a person cannot go on beside.
    pub(crate) fn takes_over(&self) -> bool {
        match self {
            // Scripts mostly read, and a person cannot give a file through a live view.
            Self::Evaluate { .. } | Self::Call(_) | Self::Upload { .. } | Self::Handover { .. } => false,
            // That ends the handover in its own way.
            Self::CloseBrowser => false,
            Self::On { .. } | Self::FillForm(_) | Self::AnswerDialog { .. } => true,
            _ => self.may_commit(),
        }
    }

    /// The element that it is about, if it is about one.
    pub fn target_mut(&mut self) -> Option<&mut Target> {
        match self {
            Self::On { target, .. }
            | Self::Query { target, .. }
            | Self::Highlight { target, .. }
            | Self::SuggestLocator(target) => Some(target),
            Self::Assert(Assertion::ListShows { target, .. } | Assertion::Holds { target, .. }) => Some(target),
            Self::Evaluate { target, .. } | Self::Look { target, .. } | Self::Inspect { target, .. } => target.as_mut(),
            Self::Read(read) => read.target.as_mut(),
            Self::Screenshot(screenshot) => screenshot.target.as_mut(),
            Self::Call(call) => call.elements.as_mut().map(|(target, _)| target),
            Self::FillForm(fields) => fields.first_mut().map(|field| &mut field.target),
            _ => None,
        }
    }

    /// Whether it may send a form or leave the page. Before such an action, the fields that the call has entered must
    /// still hold their values, and its writes must have their answers.
    pub(crate) fn may_commit(&self) -> bool {
        match self {
            Self::On { operation, .. } => operation.may_commit(),
            Self::Navigate { .. } | Self::Load { .. } | Self::History(_) | Self::Reload | Self::CloseBrowser => true,
            Self::Press(_) | Self::Mouse(_) | Self::Upload { .. } | Self::Evaluate { .. } => true,
            Self::Keyboard(_) | Self::Call(_) | Self::Handover { .. } => true,
            Self::Tabs(tabs) => *tabs != Tabs::List,
            _ => false,
        }
    }
}

impl Operation {
    fn may_commit(&self) -> bool {
        match self {
            Self::Click(_) | Self::DragTo(_) | Self::Drop { .. } | Self::Press(_) | Self::Upload { .. } => true,
            Self::TypeKeys { .. } | Self::DragBy(_) => true,
            // What an earlier step has entered is checked before it is changed.
            Self::EditPart { .. } => true,
            // Entering a value checks for itself before it presses Enter.
            Self::Enter { .. }
            | Self::Fill(_)
            | Self::Choose(_)
            | Self::Tick(_)
            | Self::Hover
            | Self::Reach(_)
            | Self::Scroll { .. } => false,
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn an_action_is_stored_as_plain_json_and_read_back() {
        let operation = Operation::Enter { value: "Ann".into(), slowly: false, submit: true };
        let action = Action::On { target: Target::Text("Name".into()), operation };
        let stored = json!({"on": {"target": "Name", "operation": {"enter": {"value": "Ann", "slowly": false, "submit": true}}}});
        assert_eq!(serde_json::to_value(&action).unwrap(), stored);
        assert_eq!(serde_json::from_value::<Action>(stored).unwrap(), action);

        let target = Target::Locator { locator: json!({"kind": "label", "value": "Size"}), timeout_ms: None };
        let action = Action::On { target, operation: Operation::Choose(vec![Choice::Index(2)]) };
        assert_eq!(serde_json::from_value::<Action>(serde_json::to_value(&action).unwrap()).unwrap(), action);
    }
}
