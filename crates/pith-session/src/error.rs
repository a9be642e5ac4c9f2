//! Why an action failed.

use std::sync::Arc;
use std::time::Duration;

use pith_browser::locator::{Locator, LocatorError};
use pith_browser::policy::Pattern;
use pith_browser::tab::Expected;
use pith_browser::{Error, Held, NetworkError, Unusable};
use pith_view::named::{Miss, Want};
use pith_view::tree::{Key, Tree};
use pith_view::{BadPattern, Stale};
use serde_json::Value;

use crate::action::{Direction, LoadStage};
use crate::files::FileError;
use crate::{BadAddress, Described, Drift, Element, TabSummary, Target};

/// The result of a part of an action.
pub type Outcome<T = ()> = Result<T, ActionError>;

/// Why an action failed, with all that is needed to say so and to go on.
#[derive(Debug)]
#[allow(missing_docs, reason = "the fields are what their variants describe")]
pub enum ActionError {
    /// The engine's, about no one element.
    Browser(Error),
    /// The call's time, which was this long, ran out.
    TimedOut(Duration),
    /// A file could not be read or written.
    File(FileError),

    /// The target is the empty text.
    EmptyTarget,
    /// The target is longer than any name or selector need be.
    TargetTooLong,
    /// A ref or a fold cannot be used.
    Stale(Stale),
    /// The ref is of an element in another tab.
    InOtherTab { handle: String, tab: usize },
    /// Nothing has the name. `miss` is what `tree` has in its place.
    NoMatch { name: String, want: Want, tree: Arc<Tree>, miss: Miss },
    /// `count` elements have the name, and `first` are the first of them.
    Ambiguous { name: String, count: usize, tree: Arc<Tree>, first: Vec<Key> },
    /// The element is not what an earlier visit described.
    Drifted { element: Box<Element>, described: Box<Described>, drift: Drift },
    /// A selector or a locator cannot be read.
    BadLocator(LocatorError),
    /// The page could not run a locator.
    LocatorThrew { locator: Box<Value>, fault: String },
    /// The action needs a locator, and was given a name or a ref.
    NeedsLocator,
    /// Nothing matched a locator for this long.
    NoLocatorMatch { locator: Box<Value>, waited: Duration },
    /// `count` elements match a locator, and `first` are the first of them.
    AmbiguousLocator { locator: Box<Value>, count: usize, tree: Arc<Tree>, first: Vec<Candidate> },

    /// The element left the page before anything was done to it.
    Detached(Box<Element>),
    /// The node `by` of `tree`, which starts with `text`, is drawn over the element.
    Covered { element: Box<Element>, tree: Option<Arc<Tree>>, by: Key, text: String },
    /// The element cannot be used this way.
    Unusable { element: Box<Element>, why: Unusable },
    /// The element is ticked or not, and the value says neither.
    NeedsTrueOrFalse(Box<Element>),
    /// An option was clicked, and the list shows what it showed before.
    ChoiceRefused { element: Box<Element>, shows: String },
    /// The field took its text, and by the end of the call the page had changed that.
    TextUndone { element: Box<Element>, holds: Held },
    /// The box took its state, and by the end of the call the page had changed that.
    TickUndone { element: Box<Element>, wanted: bool },
    /// One field of a form failed; `index` fields before it were filled.
    InField { index: usize, target: Box<Target>, cause: Box<ActionError> },
    /// The secret is bound to `sites`, and would have gone to `origin`, or to a place whose origin is not known.
    SecretElsewhere { name: String, sites: Vec<Pattern>, origin: Option<String> },
    /// Typing so slowly would outlast the call.
    TypingTooSlow,
    /// A write that the call started had no answer for this long, and the action might have cut it off.
    WriteUnanswered { method: String, url: String, waited: Duration },

    /// The text is no address, or one that may not be opened.
    BadAddress(BadAddress),
    /// The address could not be loaded.
    Unreachable { url: String, error: NetworkError },
    /// The page is open, and did not load this far in this time.
    NotLoaded { until: LoadStage, waited: Duration },
    /// The tab's history ends here.
    NoHistory(Direction),
    /// There is no tab with this index.
    NoSuchTab { index: usize, tabs: Vec<TabSummary> },
    /// The tab is the user's own.
    ForeignTab(usize),
    /// Another agent has taken this tab of the user's.
    TabTaken(usize),
    /// This tab of the user's does not answer.
    TabAsleep(TabSummary),
    /// This tab of the user's has closed since it was listed.
    TabGone(usize),
    /// No more tabs may be opened.
    TooManyTabs,
    /// No more contexts may be opened.
    TooManyContexts,

    /// No dialog is open.
    NoDialog,
    /// No file chooser is open.
    NoChooser,
    /// The chooser takes one file.
    OneFileOnly,
    /// The script threw this.
    ScriptThrew(String),
    /// A text or a pattern cannot be searched for.
    BadPattern(BadPattern),
    /// The text did not come, or did not go, in this time.
    TextNotAwaited { text: String, present: bool, waited: Duration },
    /// The live view could not be opened, for this reason of the system's.
    NoLiveView(String),
    /// An assertion did not come true in time.
    Unmet(Box<Unmet>),
    /// Rows were asked for, and the page has no table.
    NoTable,

    /// The tab has no request with this number.
    NoSuchRequest(usize),
    /// The request has no body that was kept.
    NoRequestBody,
    /// The browser no longer has the response's body.
    BodyGone,
    /// The browser sent a picture or a document that cannot be decoded.
    BrokenFile,
    /// The text of a PDF cannot be had.
    Pdf(crate::pdf::PdfError),
    /// A cookie needs a domain, and no site is open.
    NoSite,
    /// The browser did not keep the cookie.
    CookieRefused,
    /// The page may not use web storage, for this reason.
    NoWebStorage(String),
    /// The file of cookies and storage is wrong in this way.
    BadStorageState(String),
    /// There are this many routes, which is the limit.
    TooManyRoutes(usize),
    /// No trace is running.
    NoTrace,
    /// The tab has had no screenshot to compare with.
    NoEarlierPicture,
    /// The file to compare with is no picture.
    NotAPicture,
}

/// One of several elements that a locator matches.
#[derive(Debug)]
pub struct Candidate {
    /// Its node, or the nearest around it.
    pub node: Key,
    /// Whether it is drawn.
    pub visible: bool,
    /// A locator for it alone.
    pub locator: Option<Locator>,
}

/// How the page differs from an assertion.
#[derive(Debug)]
#[allow(missing_docs, reason = "the fields are what their variants describe")]
pub enum Unmet {
    /// No element with this role and name is visible.
    Element { role: String, name: String },
    /// The text is not visible.
    Text(String),
    /// The list lacks these items, and starts with this text.
    Items { list: Element, missing: Vec<String>, shows: String },
    /// The element is no field of the kind that could hold what was expected.
    WrongKind { field: Element, expected: Expected },
    /// The field shows something else; nothing, if it is a password.
    Value { field: Element, expected: Expected, shown: Option<String> },
}

impl From<Error> for ActionError {
    fn from(error: Error) -> Self {
        Self::Browser(error)
    }
}

impl From<Stale> for ActionError {
    fn from(stale: Stale) -> Self {
        Self::Stale(stale)
    }
}

impl From<FileError> for ActionError {
    fn from(error: FileError) -> Self {
        Self::File(error)
    }
}

impl From<BadAddress> for ActionError {
    fn from(error: BadAddress) -> Self {
        Self::BadAddress(error)
    }
}

impl From<BadPattern> for ActionError {
    fn from(error: BadPattern) -> Self {
        Self::BadPattern(error)
    }
}

impl From<LocatorError> for ActionError {
    fn from(error: LocatorError) -> Self {
        Self::BadLocator(error)
    }
}

impl From<Unmet> for ActionError {
    fn from(unmet: Unmet) -> Self {
        Self::Unmet(Box::new(unmet))
    }
}
