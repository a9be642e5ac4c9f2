//! The browser as a whole: which tab each event is for, tabs that come and go, and downloads.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Weak};

use async_trait::async_trait;
use parking_lot::Mutex;
use serde_json::{Value, json};

use super::context::CdpContext;
use super::page::CdpPage;
use super::version::Version;
use super::{conditions, events, intercept};
use crate::connection::{Connection, Session, present, text};
use crate::driver::{Browser, Context, Page};
use crate::error::{Error, Result};
use crate::link::Link;
use crate::options::Options;
use crate::process::{self, Process};
use crate::profile::{Held, Scratch};
use crate::state::{Download, End, Notice, Watched};

pub struct Chromium {
    this: Weak<Self>,
    pub root: Session,
    pub options: Arc<Options>,
    /// We started it, so every tab in it is ours.
    pub ours: bool,
    asks_its_user: AtomicBool,
    is_resting: AtomicBool,
    /// By session, including those of a tab's cross-site frames.
    pub pages: Mutex<HashMap<String, Arc<CdpPage>>>,
    /// By id. The browser's own context is under the empty id.
    pub contexts: Mutex<HashMap<String, Arc<CdpContext>>>,
    /// The stream of a trace that has ended.
    pub trace: Watched<Option<String>>,
    version: Mutex<Version>,
    process: Mutex<Option<(Process, Held)>>,
    pub scratch: Mutex<Option<Scratch>>,
}

/// A tab that a link asks for has appeared within this long.
const LINK_OPENS: std::time::Duration = std::time::Duration::from_secs(2);

/// How Chromium says that the document which a command was for is no more.
const REPLACED: &[&str] = &[
    "Cannot find context",
    "Cannot find default execution context",
    "context was destroyed",
    "target navigated or closed",
    "No frame for given id",
    "Promise was collected",
    "Session with given id not found",
    "Not attached to an active page",
];

fn outcome(mut message: Value) -> Result<Value> {
    match message["error"]["message"].as_str() {
        None => Ok(message["result"].take()),
        Some(words) if REPLACED.iter().any(|sign| words.contains(sign)) => Err(Error::Navigated),
        Some(words) => Err(Error::Protocol(words.into())),
    }
}

impl Chromium {
    pub async fn start(options: Arc<Options>, link: Link, scratch: Scratch, ours: bool) -> Result<Arc<Self>> {
        let Link { outgoing, mut incoming } = link;
        let root = Connection::open(outgoing);
        let browser = Arc::new_cyclic(|this: &Weak<Self>| Self {
            this: this.clone(),
            root: root.clone(),
            ours,
            asks_its_user: AtomicBool::new(false),
            is_resting: AtomicBool::new(false),
            pages: Mutex::default(),
            contexts: Mutex::new([(String::new(), CdpContext::new(this.clone(), None))].into()),
            trace: Watched::default(),
            version: Mutex::default(),
            process: Mutex::default(),
            scratch: Mutex::new(Some(scratch)),
            options,
        });
        let listener = Arc::downgrade(&browser);
        tokio::spawn(async move {
            while let Some(message) = incoming.recv().await
                && let Some(browser) = listener.upgrade()
            {
                match message["id"].as_u64() {
                    Some(id) => browser.root.connection.answer(id, outcome(message)),
                    None => browser.hear(text(&message["sessionId"]), text(&message["method"]), &message["params"]),
                }
            }
            listener.upgrade().into_iter().for_each(|browser| browser.ended());
        });
        if let Some(patterns) = intercept::patterns(&browser.options.blocking).filter(|_| ours) {
            root.tell("Fetch.enable", json!({"patterns": patterns}));
        }
        let version = root.send("Browser.getVersion", json!({}));
        browser.follow_tabs(true).await?;
        let version = Version::read(&version.await.unwrap_or_default(), ours);
        *browser.version.lock() = version;
        Ok(browser)
    }

    /// Starts or stops hearing of tabs. While we do, every new tab waits for us before it loads.
    async fn follow_tabs(&self, is_on: bool) -> Result<()> {
        // A tab that a link opens with no opener asks for its document before its own session can hold that.
        if !self.ours && self.options.blocking.has_user_lists() {
            match is_on {
                true => self.root.tell("Fetch.enable", json!({"patterns": [{"resourceType": "Document"}]})),
                false => self.root.tell("Fetch.disable", json!({})),
            }
        }
        // These workers may start without a tab, and the user's lists hold for them too.
        let has_lists = self.ours && self.options.blocking.has_user_lists();
        let kinds = ["page"].into_iter().chain(["shared_worker", "service_worker"].into_iter().filter(|_| has_lists));
        let filter = is_on.then(|| kinds.map(|kind| json!({"type": kind})).collect::<Value>());
        let tabs = json!({"autoAttach": is_on, "waitForDebuggerOnStart": is_on, "flatten": true, "filter": filter});
        self.root.send("Target.setAutoAttach", present(tabs)).await?;
        self.is_resting.store(!is_on, Ordering::Relaxed);
        Ok(())
    }

    pub fn owning(self: Arc<Self>, process: Process, mut profile: Held) -> Arc<Self> {
        let notice = profile.notice.take().map(|words| (None, Notice::Setting(words)));
        self.context_of("").state().update(|state| state.notices.extend(notice));
        *self.process.lock() = Some((process, profile));
        self
    }

    pub fn asking_its_user(self: Arc<Self>, asks: bool) -> Arc<Self> {
        self.asks_its_user.store(asks, Ordering::Relaxed);
        self
    }

    pub fn version(&self) -> Version {
        *self.version.lock()
    }

    fn context_of(&self, id: &str) -> Arc<CdpContext> {
        let contexts = self.contexts.lock();
        contexts.get(id).unwrap_or_else(|| &contexts[""]).clone()
    }

    /// The tab that has this frame. A tab's id is that of its main frame.
    pub fn page_with(&self, frame: &str) -> Option<Arc<CdpPage>> {
        self.pages.lock().values().find(|page| page.has_frame(frame)).cloned()
    }

    fn hear(&self, session: &str, method: &str, params: &Value) {
        let page = self.pages.lock().get(session).cloned();
        match (method, page) {
            ("Target.attachedToTarget", None)
                if session.is_empty() && !text(&params["targetInfo"]["type"]).ends_with("worker") =>
            {
                self.tab_opened(params)
            }
            // Without a tab, its parent is the browser or another worker, and those are heard only under the lists.
            ("Target.attachedToTarget", page) if page.is_none() || params["targetInfo"]["type"] != "iframe" => {
                let lists = page.as_ref().map_or(Some(&self.options.blocking), |page| page.lists());
                conditions::start_worker(self.root.of(session), params, self.version(), lists);
            }
            // A service worker that starts again waits for us again.
            ("Inspector.targetReloadedAfterCrash", None) => {
                self.root.of(session).tell("Runtime.runIfWaitingForDebugger", json!({}))
            }
            ("Target.attachedToTarget", Some(page)) => {
                self.pages.lock().insert(text(&params["sessionId"]).into(), page.clone());
                page.frame_attached(text(&params["targetInfo"]["targetId"]), self.root.of(text(&params["sessionId"])));
            }
            ("Target.detachedFromTarget", _) => self.detached(text(&params["sessionId"])),
            ("Fetch.requestPaused", None) if session.is_empty() => match self.page_with(text(&params["frameId"])) {
                page if self.ours || page.as_ref().is_some_and(|page| page.blocks()) => {
                    intercept::judge(&self.root, &self.options, page.as_deref(), params);
                }
                _ => self.root.tell("Fetch.continueRequest", json!({"requestId": params["requestId"]})),
            },
            ("Browser.downloadWillBegin", _) => self.download_began(params),
            ("Browser.downloadProgress", _) if params["state"] != "inProgress" => {
                for context in self.contexts.lock().values() {
                    context.state().update(|state| {
                        let ended = state.downloads.iter_mut().filter(|download| params["guid"] == download.id);
                        for download in ended {
                            download.complete = Some(params["state"] == "completed");
                            download.is_out_of_reach =
                                !self.ours && download.path.as_ref().is_some_and(|path| !path.exists());
                        }
                    });
                }
            }
            ("Tracing.tracingComplete", _) => self.trace.update(|trace| *trace = Some(text(&params["stream"]).into())),
            (_, Some(page)) => events::hear(&page, &self.root.of(session), method, params),
            _ => {}
        }
    }

    fn tab_opened(&self, params: &Value) {
        let (session, info) = (self.root.of(text(&params["sessionId"])), &params["targetInfo"]);
        let context = self.context_of(text(&info["browserContextId"]));
        let id = text(&info["targetId"]);
        let opener = self.page_with(text(&info["openerId"])).or_else(|| self.opener_by_link(&context, info));
        // A tab that comes back after it was given back is no popup, and neither is one that its user opens.
        let is_new = params["waitingForDebugger"] == true;
        let opener = opener.filter(|opener| self.ours || (is_new && opener.opens_for_agent()));
        let is_by_link = opener.is_some() && info["openerId"].is_null();
        let ours = self.ours || context.id.is_some() || opener.is_some();
        let family = opener.as_ref().map_or(id.into(), |opener| opener.state().read(|state| state.family.clone()));
        let page = CdpPage::new(session.clone(), id, &context, self.options.clone(), !self.ours);
        if opener.is_some() && !context.state().update(|state| state.admits_popup(&family)) {
            session.tell("Runtime.runIfWaitingForDebugger", json!({}));
            return self.root.tell("Target.closeTarget", json!({"targetId": info["targetId"]}));
        }
        page.state().update(|state| {
            state.family = family;
            (state.url, state.title) = (text(&info["url"]).into(), text(&info["title"]).into());
            (state.opener, state.foreign) = (opener.map(|opener| opener.main_frame().into()), !ours);
        });
        self.pages.lock().insert(session.id.to_string(), page.clone());
        if ours {
            self.claim(&page);
            page.set_up();
        }
        session.tell("Runtime.runIfWaitingForDebugger", json!({}));
        if is_by_link {
            tokio::spawn(page.clone().catch_up());
        }
        if !text(&info["url"]).starts_with("devtools:") {
            context.state().update(|state| state.pages.push(page));
        }
    }

    /// The tab whose link has just been opened with a key or the middle button, which leaves the new tab no opener.
    fn opener_by_link(&self, context: &Arc<CdpContext>, info: &Value) -> Option<Arc<CdpPage>> {
        let is_beside = |page: &&Arc<CdpPage>| std::ptr::eq(page.context.as_ptr(), Arc::as_ptr(context));
        let has_asked =
            |page: &&Arc<CdpPage>| page.asked_for_tab.lock().take().is_some_and(|at| at.elapsed() < LINK_OPENS);
        // Such a tab has no address yet, unlike one that a client of the browser has made.
        let pages = (info["url"] == "").then(|| self.pages.lock())?;
        pages.values().filter(is_beside).find(has_asked).cloned()
    }

    fn detached(&self, session: &str) {
        let Some(page) = self.pages.lock().remove(session) else { return self.root.connection.abandon(session) };
        if *page.session.id == *session {
            page.ended(End::Closed);
            let mut pages = self.pages.lock();
            for (frame_session, _) in pages.extract_if(|_, other| Arc::ptr_eq(other, &page)) {
                self.root.connection.abandon(&frame_session);
            }
        } else {
            page.worlds.lock().forget_session(session);
        }
        self.root.connection.abandon(session);
    }

    fn download_began(&self, params: &Value) {
        let page = self.page_with(text(&params["frameId"]));
        // The downloads of a browser's user and of other agents are none of our business.
        if !self.ours && !page.as_ref().is_some_and(|page| page.is_set_up()) {
            return;
        }
        let family = page.as_ref().map(|page| page.state().read(|state| state.family.clone()));
        let Some(context) = page.as_ref().map_or(Some(self.context_of("")), |page| page.context.upgrade()) else {
            return;
        };
        page.inspect(|page| page.state().update(|state| state.navigating = false));
        let id = text(&params["guid"]).to_owned();
        let path = context.downloads.get().map(|folder| folder.join(&id));
        let (ours, name) = (path.is_some(), text(&params["suggestedFilename"]).into());
        let download = Download { id: id.clone(), family, name, path, is_out_of_reach: false, complete: None };
        if !context.state().update(|state| state.admits_download(download)) && ours {
            self.root.tell("Browser.cancelDownload", context.scoped(json!({"guid": id})));
        }
    }

    fn ended(&self) {
        let pages = std::mem::take(&mut *self.pages.lock());
        pages.values().for_each(|page| page.ended(End::BrowserEnded));
        self.root.connection.end();
    }
}

#[async_trait]
impl Browser for Chromium {
    async fn context(&self, private: bool) -> Result<Arc<dyn Context>> {
        if self.is_resting.load(Ordering::Relaxed) {
            self.follow_tabs(true).await?;
        }
        let mut context = self.context_of("");
        if private {
            let made = self.root.send("Target.createBrowserContext", json!({"disposeOnDetach": true})).await;
            let made = made.map_err(|error| match error {
                Error::Protocol(said) if !self.ours => Error::Launch(format!(
                    "this browser gives no private context ({said}). Without --isolated and --storage-state, or over \
                     HTTP with --shared-browser-context, pith uses the browser's own"
                )),
                other => other,
            })?;
            let id = text(&made["browserContextId"]).to_owned();
            context = CdpContext::new(self.this.clone(), Some(id.clone()));
            self.contexts.lock().insert(id, context.clone());
        }
        context.set_up(self).await?;
        Ok(context)
    }

    fn is_alive(&self) -> bool {
        self.root.connection.is_open()
    }

    async fn rest(&self) {
        let _ = self.follow_tabs(false).await;
        let sessions: Vec<String> = self.pages.lock().keys().cloned().collect();
        for session in sessions {
            self.root.tell("Target.detachFromTarget", json!({"sessionId": session}));
            self.detached(&session);
        }
        self.contexts.lock().insert(String::new(), CdpContext::new(self.this.clone(), None));
    }

    fn lasting_profile(&self) -> Option<std::path::PathBuf> {
        self.process.lock().as_ref()?.1.lasting_path()
    }

    fn asks_its_user(&self) -> bool {
        self.asks_its_user.load(Ordering::Relaxed)
    }

    async fn close(&self) {
        process::close(&self.process, || self.root.tell("Browser.close", json!({}))).await;
        self.ended();
        self.scratch.lock().take();
    }
}

impl Drop for Chromium {
    fn drop(&mut self) {
        self.ended();
    }
}
