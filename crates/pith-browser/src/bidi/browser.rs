//! The browser as a whole: which tab each event is for, and tabs that come and go.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Weak};

use async_trait::async_trait;
use futures_util::future::try_join_all;
use parking_lot::Mutex;
use serde_json::{Value, json};

use super::context::BidiContext;
use super::page::BidiPage;
use super::{events, network, prefs};
use crate::connection::{Connection, Session, text};
use crate::driver::{Browser, Context, Page};
use crate::error::{Error, Result};
use crate::keymap::Keymap;
use crate::link::Link;
use crate::options::Options;
use crate::process::{self, Process};
use crate::profile::{Held, Scratch};
use crate::script;
use crate::state::End;

/// The id of the browser's own user context.
pub const DEFAULT: &str = "default";
/// Larger bodies are not kept for `response_body`.
const LARGEST_BODY: usize = 10 << 20;

/// How a browser says that the document which a command was for is no more: codes, then words.
const REPLACED: &[&str] = &[
    "no such frame",
    "DiscardedBrowsingContextError",
    "destroyed before query",
    "Cannot find context",
    "context was destroyed",
    "target navigated or closed",
];

pub struct Bidi {
    this: Weak<Self>,
    pub root: Session,
    pub options: Arc<Options>,
    /// The tab of each frame, its top one included.
    frames: Mutex<HashMap<String, Arc<BidiPage>>>,
    pub contexts: Mutex<HashMap<String, Arc<BidiContext>>>,
    pub keymap: Mutex<Keymap>,
    process: Mutex<Option<(Process, Held)>>,
    /// `None` if the browser may be on another machine.
    scratch: Mutex<Option<Scratch>>,
}

fn outcome(mut message: Value) -> Result<Value> {
    let Some(code) = message["error"].as_str() else { return Ok(message["result"].take()) };
    let words = format!("{code}: {}", text(&message["message"]));
    Err(match code {
        "no such node" | "no such element" => Error::Gone,
        _ if REPLACED.iter().any(|sign| words.contains(sign)) => Error::Navigated,
        _ => Error::Protocol(words),
    })
}

impl Bidi {
    pub fn new(options: Arc<Options>, link: Link, scratch: Option<Scratch>) -> Arc<Self> {
        let browser = Arc::new_cyclic(|this| Self {
            this: this.clone(),
            root: Connection::open(link.outgoing),
            options,
            frames: Mutex::default(),
            contexts: Mutex::default(),
            keymap: Mutex::new(Keymap::OURS),
            process: Mutex::default(),
            scratch: Mutex::new(scratch),
        });
        let (listener, mut incoming) = (Arc::downgrade(&browser), link.incoming);
        tokio::spawn(async move {
            while let Some(message) = incoming.recv().await
                && let Some(browser) = listener.upgrade()
            {
                match message["id"].as_u64() {
                    Some(id) => browser.root.connection.answer(id, outcome(message)),
                    None => browser.hear(text(&message["method"]), &message["params"]),
                }
            }
            listener.upgrade().into_iter().for_each(|browser| browser.ended());
        });
        browser
    }

    /// What holds for every tab. The first tab is there before any context, so no one sees it, and it keeps the
    /// browser open.
    pub async fn set_up(&self) -> Result<()> {
        let (root, pages) = (&self.root, &self.options.pages);
        let events = ["browsingContext", "network", "log", "input"];
        let mut all = vec![
            root.send("session.subscribe", json!({"events": events})),
            // Patterns cannot name a host's subdomains, so every request is held.
            root.send("network.addIntercept", json!({"phases": ["beforeRequestSent", "authRequired"]})),
        ];
        let bodies = json!({"dataTypes": ["request", "response"], "maxEncodedDataSize": LARGEST_BODY});
        root.tell("network.addDataCollector", bodies);
        let no_workers = pages.block_service_workers.then(|| script::NO_SERVICE_WORKERS.to_owned());
        for source in [script::hook()].iter().chain(&no_workers).chain(&pages.init_scripts) {
            let function = format!("() => {{\n{source}\n}}");
            all.push(root.send("script.addPreloadScript", json!({"functionDeclaration": function})));
        }
        try_join_all(all).await?;
        if self.options.launch.remote.is_some()
            && let Some(platform) = self.platform().await
        {
            *self.keymap.lock() = Keymap::of(&platform);
        }
        Ok(())
    }

    /// Its `navigator.platform`.
    async fn platform(&self) -> Option<String> {
        let tabs = self.root.send("browsingContext.getTree", json!({"maxDepth": 0})).await.ok()?;
        let target = json!({"context": tabs["contexts"][0]["context"]});
        let asked = json!({"expression": "navigator.platform", "target": target, "awaitPromise": false});
        Some(self.root.send("script.evaluate", asked).await.ok()?["result"]["value"].as_str()?.to_owned())
    }

    pub fn owning(self: Arc<Self>, process: Process, profile: Held) -> Arc<Self> {
        *self.process.lock() = Some((process, profile));
        self
    }

    /// Where downloads arrive, if the browser is on this machine.
    pub fn downloads(&self) -> Option<PathBuf> {
        self.scratch.lock().as_ref().map(|scratch| scratch.folder("downloads"))
    }

    fn page_with(&self, frame: &Value) -> Option<Arc<BidiPage>> {
        self.frames.lock().get(text(frame)).cloned()
    }

    fn hear(&self, method: &str, params: &Value) {
        let page = self.page_with(&params["context"]).or_else(|| self.page_with(&params["source"]["context"]));
        match (method, page) {
            ("browsingContext.contextCreated", _) if params["parent"].is_null() => self.tab_opened(params),
            ("browsingContext.contextCreated", _) => {
                let page = self.page_with(&params["parent"]);
                self.frames.lock().extend(page.map(|page| (text(&params["context"]).into(), page)));
            }
            ("browsingContext.contextDestroyed", Some(page)) if params["context"] == page.main_frame() => {
                self.frames.lock().retain(|_, other| !Arc::ptr_eq(other, &page));
                page.ended(End::Closed);
            }
            ("browsingContext.contextDestroyed", _) => self.forget(params),
            ("browsingContext.downloadEnd", _) => {
                for context in self.contexts.lock().values() {
                    context.state().update(|state| events::download_ended(state, params));
                }
            }
            (_, page) if method.starts_with("network.") => network::hear(self, page, method, params),
            (_, Some(page)) => events::hear(&page, method, params),
            _ => {}
        }
    }

    /// Forgets a frame and those inside it.
    fn forget(&self, frame: &Value) {
        self.frames.lock().remove(text(&frame["context"]));
        frame["children"].as_array().into_iter().flatten().for_each(|child| self.forget(child));
    }

    fn tab_opened(&self, info: &Value) {
        let Some(context) = self.contexts.lock().get(text(&info["userContext"])).cloned() else { return };
        let (id, opener) = (text(&info["context"]), self.page_with(&info["originalOpener"]));
        let family = opener.as_ref().map_or(id.into(), |opener| opener.state().read(|state| state.family.clone()));
        if opener.is_some() && !context.state().update(|state| state.admits_popup(&family)) {
            return self.root.tell("browsingContext.close", json!({"context": id}));
        }
        let page = BidiPage::new(self, id, &context);
        page.state().update(|state| {
            state.family = family;
            (state.url, state.opener) = (text(&info["url"]).into(), opener.map(|opener| opener.main_frame().into()));
        });
        self.frames.lock().insert(id.into(), page.clone());
        context.state().update(|state| state.pages.push(page));
    }

    fn ended(&self) {
        let frames = std::mem::take(&mut *self.frames.lock());
        frames.values().for_each(|page| page.ended(End::BrowserEnded));
        self.root.connection.end();
    }
}

#[async_trait]
impl Browser for Bidi {
    async fn context(&self, private: bool) -> Result<Arc<dyn Context>> {
        let mut id = DEFAULT.to_owned();
        if private {
            let insecure = json!({"acceptInsecureCerts": self.options.pages.ignore_https_errors});
            id = text(&self.root.send("browser.createUserContext", insecure).await?["userContext"]).into();
        }
        let fresh = || BidiContext::new(self.this.clone(), id.clone());
        let context = self.contexts.lock().entry(id.clone()).or_insert_with(fresh).clone();
        context.set_up(self).await?;
        let in_use = self.process.lock().as_mut().and_then(|(_, profile)| profile.notice.take());
        let unmet =
            prefs::unmet(&self.options).into_iter().map(|what| format!("this browser cannot give pages {what}"));
        let notices = unmet.chain(in_use).map(|words| (None, crate::state::Notice::Setting(words)));
        context.state().update(|state| state.notices.extend(notices));
        Ok(context)
    }

    fn is_alive(&self) -> bool {
        self.root.connection.is_open()
    }

    fn lasting_profile(&self) -> Option<std::path::PathBuf> {
        self.process.lock().as_ref()?.1.lasting_path()
    }

    async fn close(&self) {
        process::close(&self.process, || self.root.tell("browser.close", json!({}))).await;
        self.ended();
        self.scratch.lock().take();
    }
}

impl Drop for Bidi {
    fn drop(&mut self) {
        self.ended();
    }
}
