//! What a driver learns from events, for the rest of the engine to read and wait on.

use std::collections::{BTreeSet, VecDeque};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use pith_view::text::head;
use tokio::sync::watch;

use crate::debugging::{Frame, HotUpdates, Origin, hot};
use crate::driver::Page;
use crate::network_error::NetworkError;
use crate::route::Route;

/// Popups past this many tabs are closed at once.
pub const MOST_TABS: usize = 50;
/// Downloads past this many between two replies are cancelled.
pub const MOST_DOWNLOADS: usize = 20;
/// Console messages and requests that a tab keeps. The oldest go first, so a page that logs or polls in a loop takes
/// bounded memory.
const MOST_MESSAGES: usize = 1000;
const MOST_REQUESTS: usize = 1000;
/// A message is counted with an equal one among so many of the latest, as when a page logs on every frame.
const MESSAGES_COMPARED: usize = 100;
/// In bytes. A page's own address is kept longer than a request's, but a `data:` address can be megabytes.
const LONGEST_PAGE_ADDRESS: usize = 64 << 10;
/// Bounds the origins that are remembered, on a page that keeps adding frames from new ones.
const MOST_ORIGINS: usize = 200;
/// In bytes. Console messages and addresses are cut here, since a page can log a whole response.
const LONGEST_TEXT: usize = 2000;
/// The latest messages that are kept of a WebSocket.
const MOST_SOCKET_MESSAGES: usize = 20;
/// In bytes. A prompt's default is sent back as its answer, so it is kept longer than any reply shows it.
const LONGEST_DIALOG_TEXT: usize = 20_000;

/// A value whose changes can be waited for. Closures given to it must not touch it again.
#[derive(Default)]
pub struct Watched<T>(watch::Sender<T>);

impl<T> Watched<T> {
    /// Looks at it.
    pub fn read<R>(&self, look: impl FnOnce(&T) -> R) -> R {
        look(&self.0.borrow())
    }

    /// Changes it.
    pub fn update<R: Default>(&self, change: impl FnOnce(&mut T) -> R) -> R {
        let mut result = R::default();
        self.0.send_modify(|value| result = change(value));
        result
    }

    /// Waits until `look` gives something.
    pub async fn until<R>(&self, mut look: impl FnMut(&T) -> Option<R>) -> R {
        let mut changes = self.0.subscribe();
        loop {
            if let Some(found) = look(&changes.borrow_and_update()) {
                return found;
            }
            let _ = changes.changed().await;
        }
    }

    /// Waits until the test holds, for so long at most, and says whether it did.
    pub async fn holds_within(&self, limit: Duration, test: impl Fn(&T) -> bool) -> bool {
        tokio::time::timeout(limit, self.until(|value| test(value).then_some(()))).await.is_ok()
    }
}

/// What is known of a context.
#[derive(Default)]
pub struct ContextState {
    /// Its open tabs, oldest first.
    pub pages: Vec<Arc<dyn Page>>,
    /// Downloads not yet reported.
    pub downloads: Vec<Download>,
    /// Requests that are answered or changed, oldest first.
    pub routes: Vec<Route>,
    /// Its tabs only look at this origin: see [`crate::route::holding_back`].
    pub confined: Option<url::Origin>,
    /// The method and address of requests held back for that reason, until they are taken.
    pub held_back: Vec<(String, String)>,
    /// The network is switched off.
    pub offline: bool,
    /// Origins that may have local storage.
    pub origins: BTreeSet<String>,
    /// What the agent has yet to be told, each once, with the [`PageState::family`] that it is about, if any.
    pub notices: BTreeSet<(Option<String>, Notice)>,
}

/// Something that the engine did or could not do for a whole context.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Notice {
    /// Popups past [`MOST_TABS`] were closed.
    PopupsClosed,
    /// Downloads past [`MOST_DOWNLOADS`] were cancelled.
    DownloadsCancelled,
    /// The browser was not started as the settings ask. The text says how.
    Setting(String),
}

impl ContextState {
    /// Whether there is room for another popup of this family. If not, the agent is told.
    pub(crate) fn admits_popup(&mut self, family: &str) -> bool {
        let full = self.pages.iter().filter(|page| !page.state().read(|state| state.foreign)).count() >= MOST_TABS;
        if full {
            self.notices.insert((Some(family.into()), Notice::PopupsClosed));
        }
        !full
    }

    /// Adds a download, if there is room for it.
    pub(crate) fn admits_download(&mut self, download: Download) -> bool {
        let room = self.downloads.len() < MOST_DOWNLOADS;
        if room {
            self.downloads.push(download);
        } else if download.path.is_some() {
            self.notices.insert((download.family, Notice::DownloadsCancelled));
        }
        room
    }

    /// Notes that a document was loaded from this address.
    pub fn visited(&mut self, address: &str) {
        if let Ok(url) = url::Url::parse(address)
            && url.scheme().starts_with("http")
            && self.origins.len() < MOST_ORIGINS
        {
            self.origins.insert(url.origin().ascii_serialization());
        }
    }
}

/// A file that a page sent.
#[derive(Clone, Debug)]
pub struct Download {
    /// The protocol's id.
    pub id: String,
    /// The [`PageState::family`] of the tab that it came from, if that is known.
    pub family: Option<String>,
    /// The name that the page suggests; not to be trusted as a path.
    pub name: String,
    /// Where the browser puts it. `None` in someone else's browser, which saves it as it always does.
    pub path: Option<PathBuf>,
    /// The browser has put it at `path` among files of its own, which are not ours.
    pub is_out_of_reach: bool,
    /// Whether it arrived whole; `None` while it goes on.
    pub complete: Option<bool>,
}

/// The dialogs that a page can have the browser show.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum DialogKind {
    Alert,
    Confirm,
    Prompt,
    /// The question before leaving a page.
    BeforeUnload,
}

impl DialogKind {
    /// Its name in both protocols.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Alert => "alert",
            Self::Confirm => "confirm",
            Self::Prompt => "prompt",
            Self::BeforeUnload => "beforeunload",
        }
    }
}

/// A dialog of the browser's that holds a page until it is answered.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Dialog {
    pub kind: DialogKind,
    pub message: String,
    pub default: String,
    /// The address of the frame that opened it, if the browser says.
    pub url: Option<url::Url>,
}

impl Dialog {
    pub(crate) fn new(kind: &str, message: &str, default: &str) -> Self {
        let kinds = [DialogKind::Confirm, DialogKind::Prompt, DialogKind::BeforeUnload];
        let kind = kinds.into_iter().find(|each| each.as_str() == kind).unwrap_or(DialogKind::Alert);
        let [message, default] = [message, default].map(|part| head(part, LONGEST_DIALOG_TEXT).to_owned());
        Self { kind, message, default, url: None }
    }
}

/// How far a document has loaded.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    /// Its first bytes have come.
    Committed,
    /// `DOMContentLoaded`.
    Parsed,
    /// `load`.
    #[default]
    Loaded,
}

/// Why a page is no more.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum End {
    Closed,
    Crashed,
    BrowserEnded,
}

/// Records that a tab is no more, and takes it out of its context.
pub(crate) fn ended(page: &dyn Page, context: Option<&Watched<ContextState>>, how: End) {
    // A tab that only started a download has had no document.
    let (opener, url) =
        page.state().read(|state| (state.opener.clone().filter(|_| state.documents > 0), state.url.clone()));
    let pages = context.map(|context| context.read(|state| state.pages.clone())).unwrap_or_default();
    let is_open = pages.iter().any(|other| other.main_frame() == page.main_frame());
    if let Some(opener) = pages.iter().find(|other| is_open && Some(other.main_frame()) == opener.as_deref()) {
        opener.state().update(|state| state.closed_popups.push((page.main_frame().to_owned(), url)));
    }
    page.state().update(|state| state.end = Some(how));
    context
        .inspect(|context| context.update(|state| state.pages.retain(|other| other.main_frame() != page.main_frame())));
}

impl Watched<PageState> {
    /// Waits a little for a tab that was told to close, and says whether it has.
    pub(crate) async fn closes(&self) -> bool {
        self.holds_within(Duration::from_secs(2), |state| matches!(state.end, Some(End::Closed | End::BrowserEnded)))
            .await
    }
}

/// What is known of a tab.
#[derive(Default)]
pub struct PageState {
    /// Its address.
    pub url: String,
    /// Its title, as last heard.
    pub title: String,
    /// The main frame of the tab that opened it.
    pub opener: Option<String>,
    /// The main frame of the first in its line of openers, or its own. A family of tabs is one agent's.
    pub family: String,
    /// It was open before we came, or its user opened it: we neither close it nor block its requests.
    pub foreign: bool,
    /// How many documents its main frame has had.
    pub documents: u64,
    /// How many times its address has changed, with or without a new document.
    pub moves: u64,
    /// The main frame waits for its next document.
    pub navigating: bool,
    /// How far the current one has loaded.
    pub stage: Stage,
    /// The dialog that holds the page.
    pub dialog: Option<Dialog>,
    /// A file chooser is open; true if it takes several files.
    pub chooser: Option<bool>,
    /// How many windows its scripts have asked for.
    pub popups: u64,
    /// The id and address of each window of its own that has closed since the last action began.
    pub closed_popups: Vec<(String, String)>,
    /// Why it is no more.
    pub end: Option<End>,
    /// How many of its requests the default list of trackers has refused.
    pub trackers_blocked: usize,
    /// How many the user's own lists have refused.
    pub requests_blocked: usize,
    /// The default list is lifted for this page.
    pub allow_trackers: bool,
    /// Every request is answered with an empty page, to reach an origin's storage without its server.
    pub stubbed: bool,
    /// When the action that is being waited for began.
    pub acting: Option<Instant>,
    /// The call that began that action goes on. A dialog or a failure leaves `acting` set past the call's end.
    pub is_in_call: bool,
    /// When a person last pressed something in it through the live view.
    pub pressed_in_view: Option<Instant>,
    /// Its console, oldest first; equal messages are one.
    pub console: VecDeque<Message>,
    /// How many lines its console has had, counting each repeat.
    pub messages_logged: u64,
    /// Messages that no longer fit.
    pub console_dropped: usize,
    /// Its requests, oldest first.
    pub requests: VecDeque<Request>,
    /// How many it has made.
    pub requests_made: usize,
    /// The addresses that we had its document fetch, which are left out of its logs.
    pub own_requests: BTreeSet<String>,
    /// The protocol's id for the socket to its development server.
    pub server_socket: String,
    /// What that server has changed.
    pub hot: HotUpdates,
}

/// How severe a console message is, worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[allow(missing_docs)]
pub enum Level {
    Error,
    Warning,
    Info,
    Debug,
}

/// A line of the console.
#[derive(Clone, Debug)]
pub struct Message {
    /// How severe it is.
    pub level: Level,
    /// What it says.
    pub text: String,
    /// Its script and line.
    pub source: String,
    /// It is an exception that nothing caught.
    pub uncaught: bool,
    /// How often it came.
    pub count: usize,
    /// The value of [`PageState::documents`] when it came.
    pub document: u64,
    /// The value of [`PageState::messages_logged`] when it last came.
    pub serial: u64,
    /// The same when it first came, which tells it from every other.
    pub first: u64,
    /// The calls that led to it when it last came, innermost first.
    pub stack: Vec<Frame>,
    /// Where those were written, once that has been looked up.
    pub origin: Option<Origin>,
    /// It is the browser's own word of a request that failed.
    pub is_about_request: bool,
}

/// What a request is for.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Resource {
    Document,
    Xhr,
    Fetch,
    EventSource,
    WebSocket,
    Script,
    Stylesheet,
    /// Anything that no code of ours tells apart, by the protocol's name for it: `image`, `font` and so on.
    Other(String),
}

impl Default for Resource {
    fn default() -> Self {
        Self::Other("other".into())
    }
}

impl Resource {
    /// The kind with this name, in lower case.
    pub(crate) fn named(name: &str) -> Self {
        let known = [
            Self::Document,
            Self::Xhr,
            Self::Fetch,
            Self::EventSource,
            Self::WebSocket,
            Self::Script,
            Self::Stylesheet,
        ];
        known.into_iter().find(|each| each.as_str() == name).unwrap_or_else(|| Self::Other(name.into()))
    }

    /// Its name, in lower case.
    pub fn as_str(&self) -> &str {
        match self {
            Self::Document => "document",
            Self::Xhr => "xhr",
            Self::Fetch => "fetch",
            Self::EventSource => "eventsource",
            Self::WebSocket => "websocket",
            Self::Script => "script",
            Self::Stylesheet => "stylesheet",
            Self::Other(name) => name,
        }
    }
}

/// A request and what came of it.
#[derive(Clone, Debug, Default)]
pub struct Request {
    /// The protocol's id.
    pub id: String,
    /// Where the protocol keeps its body.
    pub holder: String,
    /// Its number in the tab, from 1.
    pub number: usize,
    /// `GET` and so on.
    pub method: String,
    /// Its address.
    pub url: String,
    /// What it is for.
    pub kind: Resource,
    /// It is for the main frame's document.
    pub main: bool,
    /// The document that it belongs to, as [`PageState::documents`] counts.
    pub document: u64,
    /// Its headers.
    pub headers: Vec<(String, String)>,
    /// Its body, if that is short text.
    pub body: Option<String>,
    /// The response's status and its words.
    pub status: Option<(u16, String)>,
    /// The response's headers.
    pub response_headers: Vec<(String, String)>,
    /// Why it failed.
    pub failure: Option<NetworkError>,
    /// When it began.
    pub began: Option<Instant>,
    /// When there was nothing more to wait for.
    pub ended: Option<Instant>,
    /// The page makes it by itself, over and over.
    pub routine: bool,
    /// It began while no action was being waited for.
    pub unprompted: bool,
    /// When its last byte came, or its socket closed.
    pub finished: Option<Instant>,
    /// How many bytes came over the network for it.
    pub bytes: Option<u64>,
    /// The start of its answer, if it failed and that has been read.
    pub answer: Option<String>,
    /// What has passed over it, if it is a WebSocket whose messages the browser reports.
    pub socket: Option<Socket>,
}

/// The messages of a WebSocket.
#[derive(Clone, Debug, Default)]
pub struct Socket {
    /// How many the page has sent.
    pub sent: usize,
    /// How many it has received.
    pub received: usize,
    /// The latest, oldest first: whether each was sent, and its text unless it is binary.
    pub latest: VecDeque<(bool, Option<String>)>,
}

impl Socket {
    pub(crate) fn add(&mut self, is_sent: bool, text: Option<&str>) {
        *if is_sent { &mut self.sent } else { &mut self.received } += 1;
        if self.latest.len() >= MOST_SOCKET_MESSAGES {
            self.latest.pop_front();
        }
        self.latest.push_back((is_sent, text.map(|text| head(text, LONGEST_TEXT).to_owned())));
    }
}

impl Request {
    /// How long it took until its last byte, or else until its answer began.
    pub fn took(&self) -> Option<Duration> {
        Some(self.finished.or(self.ended)?.saturating_duration_since(self.began?))
    }

    /// How long the page has had to wait for it, so far. A fetch whose body is a stream is not waited for to end.
    pub fn waited(&self) -> Option<Duration> {
        Some(self.ended.unwrap_or_else(Instant::now).saturating_duration_since(self.began?))
    }

    /// Whether it counts as ended with its headers. A fetch whose body nothing reads never finishes; the hook in the
    /// page knows whether the body is being read.
    pub(crate) fn streams(&self, mime_type: &str) -> bool {
        self.kind == Resource::Fetch || mime_type.starts_with("text/event-stream")
    }

    /// Whether the page may change when it is answered.
    pub fn matters(&self) -> bool {
        use Resource::{Document, Fetch, Script, Stylesheet, Xhr};
        !self.routine && matches!(self.kind, Document | Xhr | Fetch | Script | Stylesheet)
    }

    /// Whether it may change something on the server.
    pub fn is_write(&self) -> bool {
        !matches!(&*self.method, "GET" | "HEAD" | "OPTIONS")
    }
}

impl PageState {
    /// The main frame has a new document.
    pub fn committed(&mut self, url: &str) {
        self.moved(url);
        self.documents += 1;
        (self.stage, self.chooser) = (Stage::Committed, None);
        self.own_requests.clear();
        self.hot.disconnect();
        let now = Instant::now();
        // The browser does not always tell of the requests that leaving a page has cut off.
        for request in self.requests.iter_mut().filter(|request| !request.main) {
            request.ended.get_or_insert(now);
        }
    }

    /// The main frame has a new address.
    pub fn moved(&mut self, url: &str) {
        (self.url, self.navigating) = (head(url, LONGEST_PAGE_ADDRESS).to_owned(), false);
        self.moves += 1;
    }

    /// The dialog has been answered. Refusing to leave ends the navigation.
    pub(crate) fn dialog_closed(&mut self, accepted: bool) {
        let stayed = self.dialog.take().is_some_and(|dialog| dialog.kind == DialogKind::BeforeUnload) && !accepted;
        self.navigating &= !stayed;
    }

    /// Adds a line to the console.
    pub fn log(&mut self, level: Level, text: &str, source: String, uncaught: bool) {
        self.messages_logged += 1;
        let serial = self.messages_logged;
        if self.own_requests.iter().any(|own| source == *own || text.contains(own)) {
            return;
        }
        let (text, document) = (head(text, LONGEST_TEXT), self.documents);
        let same =
            |message: &&mut Message| message.level == level && message.document == document && message.text == text;
        if let Some(message) = self.console.iter_mut().rev().take(MESSAGES_COMPARED).find(same) {
            (message.count, message.serial) = (message.count + 1, serial);
            return;
        }
        if self.console.len() >= MOST_MESSAGES {
            self.console_dropped += self.console.pop_front().map_or(0, |message| message.count);
        }
        self.console.push_back(Message {
            level,
            text: text.into(),
            source,
            uncaught,
            count: 1,
            document,
            serial,
            first: serial,
            stack: Vec::new(),
            origin: None,
            is_about_request: false,
        });
    }

    /// Says more of the line that was just added to the console.
    pub(crate) fn trace_last(&mut self, stack: Vec<Frame>, is_about_request: bool) {
        let serial = self.messages_logged;
        if let Some(message) = self.console.iter_mut().rev().take(MESSAGES_COMPARED).find(|it| it.serial == serial) {
            message.is_about_request = is_about_request;
            if message.stack != stack {
                (message.stack, message.origin) = (stack, None);
            }
        }
    }

    /// Adds a request that has begun.
    pub fn requested(&mut self, mut request: Request) {
        if !request.main && self.own_requests.contains(&request.url) {
            return;
        }
        request.url = head(&request.url, LONGEST_TEXT).to_owned();
        hot::request_begins(self, &request);
        let routine = crate::polling::is_routine(self, &request);
        self.requests_made += 1;
        if self.requests.len() >= MOST_REQUESTS {
            self.requests.pop_front();
        }
        self.requests.push_back(Request {
            number: self.requests_made,
            document: self.documents + u64::from(request.main),
            began: Some(Instant::now()),
            routine,
            unprompted: self.acting.is_none(),
            ..request
        });
    }

    /// The latest request with this id.
    pub fn request(&mut self, id: &str) -> Option<&mut Request> {
        self.requests.iter_mut().rev().find(|request| request.id == id)
    }

    /// The request for the current document.
    pub fn document_request(&self) -> Option<&Request> {
        self.requests.iter().rev().find(|request| request.main && request.document == self.documents)
    }

    /// The requests that the current action began and that may change the page.
    pub fn prompted(&self) -> impl Iterator<Item = &Request> {
        let since = self.acting;
        self.requests
            .iter()
            .rev()
            .take_while(move |request| since.is_some() && request.began >= since)
            .filter(|r| r.matters())
    }
}
