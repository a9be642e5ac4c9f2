//! What came of an action.

use std::time::Duration;

use pith_browser::debugging::TraceSummary;
use pith_browser::driver::Point;
use pith_browser::locator::Locator;
use pith_browser::options::Media;
use pith_browser::tab::{Carried, Click, Comparison, EditedPart, Expected, Gesture, Scrolled, TextPart};
use pith_view::tree::Key;
use url::Url;

use crate::action::{Direction, Keyboard, Mouse};
use crate::files::Saved;
use crate::{ActionError, Data, Element, Event};

/// What an action did, read and met. A reply and a line of code are both made from this.
#[derive(Default)]
pub struct Done {
    /// What was really done, in order. It includes what was not asked for, such as opening a section.
    pub performed: Vec<Performed>,
    /// What was read.
    pub data: Option<Data>,
    /// What happened beside the action, and since the last one.
    pub events: Vec<Event>,
    /// The page was worked or waited for, so it may have changed.
    pub touched_page: bool,
}

/// An action that did not reach its end.
pub struct Failed {
    /// Why.
    pub error: ActionError,
    /// What it had done and met until then.
    pub partial: Done,
}

/// One thing that was done. A text in it is as the action gave it, so a secret is there by its name.
#[derive(Clone, Debug)]
#[allow(missing_docs, reason = "the fields are what their variants describe")]
pub enum Performed {
    /// Went to an address.
    Navigated(Url),
    /// Went back or forward.
    Traversed(Direction),
    /// Loaded the page again.
    Reloaded,
    /// Clicked.
    Clicked { element: Element, click: Click },
    /// Clicked to open the collapsed section that hid a field.
    OpenedSection(Element),
    /// Clicked the button of a consent banner that declines.
    DeclinedConsent(Element),
    /// Moved the pointer onto an element.
    Hovered(Element),
    /// Dragged one element onto another.
    Dragged { from: Element, to: Element, carried: Carried },
    /// Dragged an element by so many pixels across and down.
    DraggedBy { element: Element, by: Point, carried: Carried },
    /// Dropped files and data.
    Dropped { element: Element, paths: Vec<String>, data: Vec<(String, String)> },
    /// Scrolled an element or the page.
    Scrolled { element: Option<Element>, screens: Option<f64>, sideways: bool, reached: Scrolled },
    /// Replaced a field's text. `field` is the input itself, and `shown` what a view now shows in it. `gestures` are
    /// given where setting its value at once would not do.
    Filled {
        element: Element,
        text: String,
        slowly: bool,
        is_password: bool,
        field: Key,
        shown: String,
        gestures: Vec<Gesture>,
    },
    /// The field that was just filled held this text before.
    Overwrote { element: Element, was: String },
    /// Selected or replaced some words of a field, or added at its caret.
    EditedPart { element: Element, part: TextPart, edited: EditedPart, is_password: bool },
    /// Typed after what a field held.
    TypedKeys { element: Element, text: String, delay: Duration, is_password: bool },
    /// Chose options, by their texts. `gestures` are given for a scripted list.
    Chose { element: Element, options: Vec<String>, is_native: bool, gestures: Vec<Gesture> },
    /// Ticked or unticked. A restyled input is hidden, and was pressed through what is drawn for it.
    Ticked { element: Element, ticked: bool, is_restyled: bool },
    /// Pressed a key or a chord, on an element or wherever the keyboard was.
    Pressed { element: Option<Element>, chord: String },
    /// Typed, or held a key, wherever the keyboard was.
    Keyboard { keyboard: Keyboard, is_password: bool },
    /// Used the mouse by coordinates.
    Mouse(Mouse),
    /// Gave files to a file input, or else to the open chooser.
    Uploaded { input: Option<Element>, paths: Vec<String> },
    /// Answered a dialog.
    AnsweredDialog { accepted: bool, text: Option<String> },
    /// Let time pass.
    Paused(Duration),
    /// Waited until a text was there, or gone.
    AwaitedText { text: String, present: bool },
    /// Ran a script in the page.
    Evaluated { element: Option<Element>, source: String },
    /// Called a function that changed the page, on a locator's one match or on all of them.
    Called { source: String, argument: serde_json::Value, locator: Option<Locator>, of_all: bool },
    /// Saw an element with this role and name.
    SawElement { role: String, name: String, locator: Option<Locator> },
    /// Saw a text.
    SawText(String),
    /// Saw these items in a list.
    SawItems { list: Element, items: Vec<String> },
    /// Saw that a field holds what was expected.
    SawValue { field: Element, expected: Expected, comparison: Comparison },
    /// Outlined an element.
    Highlighted(Element),
    /// Removed outlines.
    RemovedHighlight,
    /// Opened a tab, which became current.
    OpenedTab(usize),
    /// Made a tab current.
    SelectedTab(usize),
    /// Closed a tab.
    ClosedTab(usize),
    /// Changed the size of the viewport.
    Resized { width: u32, height: u32 },
    /// Changed the emulated media, which are now these.
    EmulatedMedia(Media),
    /// Gave the browser back, if one was open.
    ClosedBrowser { was_open: bool },
    /// Set the cookie of this name.
    SetCookie(String),
    /// Removed so many cookies.
    RemovedCookies(usize),
    /// Set a key of web storage.
    SetKey,
    /// Removed a key of web storage, if it was there.
    RemovedKey { was_there: bool },
    /// Emptied a store.
    ClearedStorage,
    /// Saved cookies and local storage.
    SavedState { file: Saved, cookies: usize, origins: usize },
    /// Replaced cookies and local storage.
    RestoredState { cookies: usize, origins: usize },
    /// Added a route.
    AddedRoute,
    /// Removed so many routes.
    RemovedRoutes(usize),
    /// Switched the network off or on.
    SetOffline(bool),
    /// Started a trace.
    StartedTrace,
    /// Ended the trace and saved it.
    SavedTrace { file: Saved, summary: TraceSummary },
    /// Saved the page as a PDF.
    SavedPdf(Saved),
}
