//! What happens beside an action, and how the page stands after it.

use std::time::Duration;

use pith_browser::debugging::Origin;
use pith_browser::state::{Dialog, Notice};
use pith_browser::tab::{PageMessage, Settled, Wall};
use pith_browser::{Error, NetworkError};

use crate::data::Gap;
use crate::files::{FileError, Saved};
use crate::inspection::HotUpdate;
use crate::live::Ending;
use crate::pdf::PdfError;
use crate::{Element, TabSummary};

/// Something that the client did not ask for and should know of. Each is reported once.
#[derive(Clone, Debug)]
#[allow(missing_docs, reason = "the fields are what their variants describe")]
pub enum Event {
    /// A request was answered with an error, or not at all. `is_page` if it was for the page itself.
    RequestFailed {
        method: String,
        url: String,
        is_page: bool,
        failure: Result<(u16, String), NetworkError>,
        number: usize,
        answer: String,
    },
    /// A script threw, and nothing caught it.
    ScriptError { message: String, origin: Option<Origin> },
    /// A development server has changed the page.
    HotUpdate(HotUpdate),
    /// The page answered an action with an alert, a toast or a field's error.
    Message(PageMessage),
    /// The default list refused so many requests.
    TrackersBlocked(usize),
    /// The user's lists refused so many requests.
    RequestsBlocked(usize),
    /// Nothing has the very name, and this element was taken for it.
    TakenFor { element: Element, name: String },
    /// A field shows the text that it was given in another form.
    Reformatted { field: Element, shown: String },
    /// The page emptied or reset a field when a later one was set, so it was set again.
    EnteredAgain(Element),
    /// None of a field's options matched its text, which it keeps without one.
    NoOptionPicked(Element),
    /// A form's field shows options for its text, and none is picked yet.
    NotYetPicked(Element),
    /// An option was picked that was not asked for by its own text: the one for a text that was typed or cut short.
    Picked { field: Element, option: String },
    /// The page was left before this write had its answer.
    WriteCutOff { method: String, url: String },
    /// A prompt of the browser keeps real input from the page, so a script made the click.
    ClickedByScript,
    /// The pointer's shape over this element said that clicking it is not allowed.
    ClickedBarred(Element),
    /// A reading of content did not reach everything.
    Unreached(Gap),
    /// A dialog holds the page, so the last capture before it stands in for a new one.
    OldCapture,
    /// Leaving the page cancelled its open dialog.
    DialogAbandoned,
    /// The page opened one tab, which became current.
    PopupFollowed { index: usize, opener: usize },
    /// The page opened so many tabs, and none became current.
    PopupsOpened(usize),
    /// A tab opened at this address, and closed again before the action was over.
    PopupClosed { id: String, url: String },
    /// The browser is someone else's, who has so many tabs open in it.
    UsersTabs(usize),
    /// The current tab closed, and this one took its place.
    TabClosed { current: Option<TabSummary> },
    /// The current tab had crashed or was stuck, and a new one took its place.
    TabReplaced,
    /// The browser had ended, and was started again.
    BrowserRestarted,
    /// The browser was closed because the client was idle.
    ClosedWhileIdle,
    /// A download ended. `file` is `None` in someone else's browser, which keeps it in its own folder.
    Downloaded { name: String, file: Option<Result<Saved, FileError>> },
    /// A private context's download ended in a browser that does not see our temporary folder.
    DownloadOutOfReach(String),
    /// The tab shows a PDF, which was saved.
    PdfShown(Result<Saved, FileError>),
    /// The tab shows a PDF whose text cannot be had.
    PdfUnread(PdfError),
    /// A download failed.
    DownloadFailed(String),
    /// So many downloads are still under way.
    DownloadsUnderWay(usize),
    /// A file of ours was removed to keep the output folder within its limit.
    OldFileRemoved(String),
    /// A wait was cut to the longest that one action may ask for.
    WaitCut(Duration),
    /// A timeout was cut to what is left of the call.
    TimeoutCut(Duration),
    /// The page asks for a person.
    Wall(Wall),
    /// A person can work the tab in the live view at this address.
    HandedOver { address: String },
    /// A wait has ended before the person has: with `has_texts`, because its texts are as wanted.
    PersonNotDone { address: String, has_texts: bool },
    /// The handover is over.
    HandoverEnded(Ending),
    /// The engine's own.
    Engine(Notice),
}

/// How the current tab stands now. Unlike an event, it is reported for as long as it lasts.
#[derive(Clone, Debug, Default)]
pub struct PageStatus {
    /// The dialog that holds it.
    pub dialog: Option<Dialog>,
    /// A file chooser is open.
    pub has_chooser: bool,
    /// How the call's last wait ended.
    pub settled: Settled,
    /// Why it cannot be looked at.
    pub unanswered: Option<Error>,
}
