//! What actions read.

use std::sync::Arc;
use std::time::Duration;

use pith_browser::locator::Locator;
use pith_browser::options::{Cookie, StorageEntry};
use pith_browser::route::Route;
use pith_browser::state::{Message, Request};
use pith_browser::tab::Picture;
use pith_view::tree::{Key, Node, Tree};
use pith_view::{Found, Reading, Safe, Sheet};
use serde_json::Value;

use crate::TabSummary;
use crate::files::{FileError, Saved};
use crate::inspection::{Annotations, ElementAtWidth, Inspection};

/// The result of an action that reads.
#[allow(missing_docs, reason = "the fields are what their variants describe")]
pub enum Data {
    /// The page, and the node that was asked for.
    Page { tree: Arc<Tree>, target: Option<Key> },
    /// A fold that can be opened, with the page if it is a part of that.
    Fold { handle: String, tree: Option<Arc<Tree>> },
    /// What a search found.
    Matches(Matches),
    /// Content, in blocks.
    Content(Reading),
    /// The passages that bear on a question, best first.
    Passages { question: String, passages: Vec<Safe> },
    /// Rows and columns.
    Table(Table),
    /// All that a code editor holds.
    EditorText(String),
    /// What a script gave.
    Evaluated(Evaluated),
    /// How long a wait took.
    Waited(Duration),
    /// The same for one that ended while a person still has the tab.
    WaitedForPerson(Duration),
    /// The HTTP status of the page that was loaded, if it came over HTTP.
    Loaded { status: Option<(u16, String)> },
    /// How many elements a locator matches, and whether the first reached the state.
    Reached { count: usize, reached: bool },
    /// The text of a locator's first match, and the page's address and title if they came with it.
    Text { count: usize, text: String, is_cut: bool, place: Option<(String, String)> },
    /// The facts of a locator's first match, as the locator tools publish them, and a stable locator for it.
    Facts { count: usize, facts: serde_json::Map<String, Value>, suggested: Option<Locator> },
    /// The part of the page that a locator matches.
    Outline(Outline),
    /// The most stable locator for an element.
    Locator(Locator),
    /// A picture, and its file or why it has none.
    Picture { picture: Picture, bytes: usize, file: Result<Saved, FileError>, annotations: Annotations },
    /// What is wrong with the page.
    Inspection(Box<Inspection>),
    /// How an element of this page is laid out.
    Element { tree: Arc<Tree>, at_widths: Vec<ElementAtWidth> },
    /// The open tabs.
    Tabs(Vec<TabSummary>),
    /// A tab's console.
    Console(Log<Message>),
    /// A tab's requests.
    Requests(Log<Request>),
    /// One request.
    Request(Box<Request>),
    /// The body of a response, which is text.
    ResponseText(String),
    /// The body of a response, which is not text and was saved.
    ResponseFile { file: Saved, bytes: usize },
    /// Cookies.
    Cookies(Vec<Cookie>),
    /// Keys and values of web storage.
    StorageEntries(Vec<StorageEntry>),
    /// The routes, oldest first.
    Routes(Vec<Route>),
}

/// What a search found.
pub struct Matches {
    /// The page, as the search left it.
    pub tree: Arc<Tree>,
    /// The page before the search scrolled a list in it. What scrolling changed is not news.
    pub scrolled_from: Option<Arc<Tree>>,
    /// The lines of that page that match.
    pub lines: Found,
    /// For each long list, the matching rows with all their columns, where the page's own lines cannot give them.
    pub rows: Vec<Sheet>,
    /// What the search did not reach.
    pub gaps: Vec<Gap>,
    /// How far it went, if it was to follow a list's pages.
    pub paging: Option<Paging>,
}

impl Matches {
    /// Whether nothing matched.
    pub fn is_empty(&self) -> bool {
        self.lines.total == 0 && self.rows.is_empty()
    }
}

/// A table or a list that was read.
pub struct Table {
    /// Its rows; with a question, those that match.
    pub sheet: Sheet,
    /// How many rows were read.
    pub rows_read: usize,
    /// With a question: how many of its words the rows have, and how many it has.
    pub words: Option<(usize, usize)>,
    /// What the reading did not reach.
    pub gaps: Vec<Gap>,
    /// How far it went, if it was to follow the list's pages.
    pub paging: Option<Paging>,
}

/// How far a list's pages were followed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Paging {
    /// How many pages were seen, the first included.
    pub pages: usize,
    /// How many rows they had.
    pub rows: usize,
    /// Why it went no further.
    pub end: PagesEnd,
}

/// Why no further page of a list was seen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PagesEnd {
    /// There is none.
    LastPage,
    /// A search from the last page backwards has come to the first.
    FirstPage,
    /// The search had its rows.
    Matched,
    /// As many were seen as were asked for, or no control is known to lead on.
    Unfinished,
    /// Too little of the call's time was left.
    TimedOut,
    /// The control that leads on could not be pressed, or brought no new rows.
    Stalled,
}

/// What rows were wanted for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// To search them.
    Search,
    /// To read or save them.
    Read,
}

/// How a list's further rows are reached.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum WayOn {
    /// By this control, named with its ref.
    Control(Safe),
    /// By scrolling to its end.
    Scroll,
    /// That is not known.
    Unknown,
}

/// Something that a search or a reading did not reach.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the fields are what their variants describe")]
pub enum Gap {
    /// So many characters, which no person can see, were left out.
    Unseen(usize),
    /// A long list was searched only as far as it is drawn.
    SearchedAsDrawn,
    /// A long list was read only as far as it is drawn. It is named with its ref.
    ReadAsDrawn(Safe),
    /// One table was read, and so many others were not. The first are named with their refs, and their rows counted.
    OtherTables { count: usize, first: Vec<(Safe, usize)> },
    /// Some rows are one cell across all columns, the first with this text.
    NoteAmongRows(String),
    /// A table has this text in place of rows.
    NoteForRows(String),
    /// A row with this text ends page after page.
    RepeatedRow(String),
    /// The search of a long list stopped once it had enough rows.
    StoppedAtMatch,
    /// Time ran out after this share of a long list was searched, in percent.
    SearchTimedOut { share: u32 },
    /// Time ran out after this share of a table was read, in percent.
    ReadTimedOut { share: u32, rows: usize, total: usize },
    /// A list has further pages.
    FurtherPages { purpose: Purpose, way: WayOn },
    /// A list has pages before the first that was seen.
    EarlierPages(Purpose),
    /// A long list drew no more rows after this share of it, in percent.
    StoppedDrawing { share: u32 },
    /// Some rows of a long list stayed blank, or stayed placeholders.
    UnloadedRows,
    /// Rows of a long list came, went or changed their order while it was scrolled through.
    RowsChanged,
    /// Frames, or other parts of the page, are past a limit of the capture or did not answer.
    Uncaptured { frames: usize, has_other_parts: bool },
    /// A table states more rows than were reached.
    MissingRows { rows: usize, total: usize },
    /// A list seems to have more items than were told apart.
    MergedItems { rows: usize, total: usize },
    /// Cells may not be under their columns.
    Misaligned,
    /// A table states more columns than scrolling reached.
    MissingColumns,
}

/// What a script gave.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Evaluated {
    /// Its result, as JSON.
    Json(String),
    /// Nothing, since it left the page.
    LeftPage,
    /// Nothing yet, since it opened a dialog.
    OpenedDialog,
}

/// The part of the page that a locator matches.
pub struct Outline {
    /// What the first match shows.
    pub part: Arc<Node>,
    /// The page's address.
    pub url: String,
    /// How many elements match.
    pub count: usize,
    /// Its controls, if they were asked for.
    pub controls: Option<ControlList>,
}

/// The forms and controls of an outline.
pub struct ControlList {
    /// As the locator tools publish them.
    pub report: Value,
    /// How many controls are past the limit.
    pub unlisted: usize,
    /// How many icon buttons there was no time to hover.
    pub unhovered: usize,
}

/// The console or the requests of a tab.
pub struct Log<T> {
    /// Oldest first.
    pub entries: Vec<T>,
    /// The number of the tab's current document, which each entry states too.
    pub document: u64,
    /// How many older entries are no longer kept.
    pub dropped: usize,
    /// How many entries are left out because they have been read.
    pub already_read: usize,
}
