//! Working a tab, whatever its protocol: looking, going places, acting and waiting.

mod annotate;
mod audit;
mod capture;
mod causes;
mod choose;
mod drag;
mod fence;
mod fill;
mod gestures;
mod hot;
mod inspect;
mod leave;
mod list;
mod live;
mod locate;
mod messages;
mod navigate;
mod options;
mod part;
mod pdf;
mod picture;
mod pointer;
mod query;
mod routine;
mod scroll;
mod scroll_through;
mod settle;
mod stillness;
mod survey;
mod text_part;
mod walls;
mod web_storage;

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use pith_view::Secrets;
use pith_view::tree::{Key, Node};
use serde::de::DeserializeOwned;
use serde_json::Value;

pub use annotate::{Difference, Region};
pub use audit::{
    Audit, Blame, Contrast, Finding, FindingKind, Hidden, Layout, LoadTimes, Loading, Mention, Trial, WhyHidden,
};
pub use capture::CaptureOptions;
pub use choose::Choice;
pub use drag::{Carried, Goal};
pub use fence::Fence;
pub use fill::{Field, FieldKind, Filled, RecordState};
pub use gestures::Gesture;
pub use inspect::{Comparison, Controls, Expected, Probe, Question};
pub use leave::{Reaction, Standing};
pub use list::Offer;
pub use live::{DropDown, Film};
pub use locate::{Located, Matches};
pub use messages::PageMessage;
pub use part::VisiblePart;
pub use pdf::PdfFile;
pub use picture::{Picture, Subject};
pub use pointer::{Click, Delivery, Reach};
pub use query::{Property, Queried};
pub use routine::Routine;
pub use scroll::Scrolled;
pub use scroll_through::{Screen, ScrollEnd, ScrolledThrough};
pub use settle::{Pending, Settled};
pub use survey::{Gist, SignInForm};
pub use text_part::{EditedPart, Selecting, TextPart};
pub use walls::Wall;
pub use web_storage::StorageArea;

use crate::driver::Page;
use crate::error::{Error, Result};
use crate::options::Options;
use crate::script;
use crate::state::{End, PageState, Request, Resource, Watched};

/// A page that takes longer than this to answer, and a little more for each of its elements, is taken to be stuck.
const PATIENCE: Duration = Duration::from_secs(5);
const PATIENCE_PER_ELEMENT: Duration = Duration::from_micros(150);
/// A page that has fetched so many bytes of scripts has this long to start them. A charting library or a notebook can
/// hold a slow machine for over ten seconds.
const MUCH_CODE: u64 = 300_000;
const CODE_STARTS: Duration = Duration::from_secs(20);

/// A tab, and what its last capture found.
pub struct Tab {
    page: Arc<dyn Page>,
    options: Arc<Options>,
    secrets: Mutex<Arc<Secrets>>,
    memory: Mutex<Memory>,
    /// A script's function that has opened a dialog, and goes on when that is answered.
    held_call: Mutex<Option<futures_util::future::BoxFuture<'static, Result<String>>>>,
}

#[derive(Default)]
struct Memory {
    /// The documents of the last capture, by number.
    documents: HashMap<u32, Document>,
    /// The size of the page when last counted.
    elements: u32,
    /// The value of `PageState::documents` then; `None` after a slow answer, since the page may have grown.
    counted: Option<u64>,
    /// When a new document was first captured, until the next capture or action.
    arrived: Option<Instant>,
    /// The value of `PageState::documents` when its document was last waited for.
    settled: u64,
    /// When the last action began.
    began: Option<std::time::Instant>,
    /// The last capture, and the value of `PageState::documents` then.
    last: Option<(u64, pith_view::tree::Tree)>,
    /// What was done with the pointer and the keyboard, while that is being recorded.
    gestures: Option<Vec<Gesture>>,
    /// Text may go only to a site that is on each of these lists.
    fence: Vec<Vec<crate::policy::Pattern>>,
    messages: messages::Messages,
    maps: causes::Maps,
}

#[derive(Clone)]
struct Document {
    frame: String,
    /// The `<iframe>` that holds it.
    owner: Option<Key>,
    /// Its last capture, without its frames' documents, and that capture's serial.
    root: Arc<Node>,
    serial: i64,
}

/// What keeps a page from answering.
fn hindrance(state: &PageState) -> Option<Error> {
    match state.end {
        Some(End::Closed) => Some(Error::Closed),
        Some(End::Crashed) => Some(Error::Crashed),
        Some(End::BrowserEnded) => Some(Error::Ended),
        None => state.dialog.as_ref().map(|_| Error::Dialog),
    }
}

impl Tab {
    /// Takes charge of a page. `secrets` are hidden in all that it captures.
    pub fn new(page: Arc<dyn Page>, options: Arc<Options>, secrets: Arc<Secrets>) -> Self {
        Self { page, options, secrets: Mutex::new(secrets), memory: Mutex::default(), held_call: Mutex::default() }
    }

    /// Hides these secrets from the next capture on, also in the parts of the page that have not changed.
    pub fn set_secrets(&self, secrets: Arc<Secrets>) {
        *self.secrets.lock() = secrets;
        self.forget();
    }

    fn secrets(&self) -> Arc<Secrets> {
        self.secrets.lock().clone()
    }

    /// The driver's page. Calls on it have no deadline; pass them through [`Tab::guarded`].
    pub fn page(&self) -> &Arc<dyn Page> {
        &self.page
    }

    /// What its events have said.
    pub fn state(&self) -> &Watched<PageState> {
        self.page.state()
    }

    /// The numbers of the documents in its last capture.
    pub fn documents(&self) -> Vec<u32> {
        self.memory.lock().documents.keys().copied().collect()
    }

    /// Makes it ready for use, and brings it to the front. A tab that a dialog holds can be selected too.
    pub async fn activate(&self) -> Result<()> {
        tokio::time::timeout(self.options.timeouts.navigation, self.page.activate()).await.map_err(|_| Error::Stuck)?
    }

    fn patience(&self) -> Duration {
        PATIENCE + PATIENCE_PER_ELEMENT * self.memory.lock().elements
    }

    /// Runs a call to the page, giving up when a dialog opens, the page ends or it is stuck.
    pub async fn guarded<T>(&self, call: impl Future<Output = Result<T>>) -> Result<T> {
        self.before(self.patience_ends(self.patience()), call).await
    }

    /// Ends after `usual`, or later while the page may be starting code that it has just fetched.
    async fn patience_ends(&self, usual: Duration) {
        tokio::time::sleep(usual).await;
        while self.has_fetched_much_code(CODE_STARTS) {
            tokio::time::sleep(Duration::from_secs(1)).await;
        }
    }

    /// Whether the page has, so lately, fetched enough scripts to be an application that is starting.
    pub fn has_fetched_much_code(&self, within: Duration) -> bool {
        let is_new = |request: &&Request| request.finished.is_some_and(|at| at.elapsed() < within);
        self.state().read(|state| {
            let scripts = state.requests.iter().filter(|request| request.kind == Resource::Script);
            scripts.filter(is_new).filter_map(|request| request.bytes).sum::<u64>() >= MUCH_CODE
        })
    }

    /// As [`Tab::guarded`], for a call that may take this long.
    pub async fn within<T>(&self, limit: Duration, call: impl Future<Output = Result<T>>) -> Result<T> {
        self.before(tokio::time::sleep(limit), call).await
    }

    async fn before<T>(&self, end: impl Future<Output = ()>, call: impl Future<Output = Result<T>>) -> Result<T> {
        tokio::select! {
            biased;
            error = self.state().until(hindrance) => Err(error),
            result = call => result.map_err(|error| self.state().read(hindrance).unwrap_or(error)),
            () = end => {
                self.memory.lock().counted = None;
                Err(if self.state().read(|state| state.navigating) { Error::Loading } else { Error::Stuck })
            }
        }
    }

    /// Calls a method of the page scripts in the main frame.
    async fn ask<T: DeserializeOwned>(&self, method: &str, argument: Value) -> Result<T> {
        self.guarded(self.call(self.page.main_frame(), 0, method, &argument)).await
    }

    /// Calls a method of the page scripts in a document of the last capture.
    async fn ask_in<T: DeserializeOwned>(&self, doc: u32, method: &str, argument: Value) -> Result<T> {
        let frame = self.frame_of(doc)?;
        let gone = |error| if error == Error::Navigated { Error::Gone } else { error };
        self.guarded(self.call(&frame, doc, method, &argument)).await.map_err(gone)
    }

    async fn call<T: DeserializeOwned>(&self, frame: &str, doc: u32, method: &str, argument: &Value) -> Result<T> {
        let answer = self.page.script(frame, &script::call(method, argument, doc)).await?;
        serde_json::from_value(answer).map_err(|error| Error::Protocol(format!("{method}: {error}")))
    }

    fn frame_of(&self, doc: u32) -> Result<String> {
        self.memory.lock().documents.get(&doc).map(|document| document.frame.clone()).ok_or(Error::Gone)
    }

    /// Evaluates an agent's function or expression in the page's own world, and gives the outcome as JSON.
    pub async fn evaluate(&self, source: &str, element: Option<Key>) -> Result<String> {
        let frame = element.map_or_else(|| Ok(self.page.main_frame().to_owned()), |key| self.frame_of(key.doc))?;
        let run = async |source: &str| {
            let function = script::evaluation(source);
            self.within(
                self.options.timeouts.navigation,
                self.page.evaluate(&frame, &function, element.map(|key| key.id)),
            )
            .await
        };
        match run(source).await {
            // Statements, with or without a `return`, are the body of a function.
            Err(Error::Script(said))
                if ["Unexpected", "expected", "missing"]
                    .iter()
                    .any(|word| said.starts_with(&format!("SyntaxError: {word}")))
                    && !said.contains("JSON")
                    && !source.contains("=>") =>
            {
                run(&format!("async () => {{\n{source}\n}}")).await
            }
            outcome => outcome,
        }
    }

    /// Gives files to the chooser that is open, or else to this file input.
    pub async fn upload(&self, input: Option<Key>, files: &[std::path::PathBuf]) -> Result<()> {
        let frame = input.map(|key| self.frame_of(key.doc)).transpose()?;
        self.state().update(|state| state.chooser = None);
        self.guarded(self.page.set_files(frame.as_deref().zip(input.map(|key| key.id)), files)).await
    }
}
