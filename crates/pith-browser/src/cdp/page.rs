//! A tab.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Weak};

use async_trait::async_trait;
use base64::prelude::{BASE64_STANDARD, Engine};
use futures_util::future::join_all;
use parking_lot::Mutex;
use serde_json::{Value, json};

use super::context::CdpContext;
use super::input::Hands;
use super::version::Version;
use super::worlds::Worlds;
use super::{intercept, setup};
use crate::claim::Claim;
use crate::connection::{Session, present, text};
use crate::debugging::Rule;
use crate::driver::{Context, Frames, Input, Page, Point, ScreenFrame, Shot};
use crate::error::{Error, Result};
use crate::keymap::Keymap;
use crate::options::{Media, Options, Viewport};
use crate::policy::Blocking;
use crate::state::{End, PageState, Request, Resource, Watched};
use crate::{script, stand_in};

/// A short body has come within this long of its headers.
const BODY_FOLLOWS: std::time::Duration = std::time::Duration::from_millis(60);

pub struct CdpPage {
    pub session: Session,
    target: String,
    pub context: Weak<CdpContext>,
    pub options: Arc<Options>,
    /// The browser is someone else's.
    guest: bool,
    state: Watched<PageState>,
    ready: AtomicBool,
    /// What shows other agents that it is ours.
    pub claim: Mutex<Option<Claim>>,
    /// When one of its links last asked for a new tab.
    pub asked_for_tab: Mutex<Option<std::time::Instant>>,
    pub offline: AtomicBool,
    pub worlds: Mutex<Worlds>,
    pub hands: Mutex<Hands>,
    /// The input whose file chooser is open.
    pub chooser: Mutex<Option<(Session, Value)>>,
    /// What a drag that the page has started carries.
    pub dragged: Watched<Option<Value>>,
    /// A prompt of the browser's own may be open, which no event reports.
    pub may_have_prompt: AtomicBool,
    /// The last request for a password.
    pub challenged: Mutex<String>,
    /// The headers of its stylesheets by their ids, as of the last time that rules were asked for.
    pub sheets: Mutex<HashMap<String, Value>>,
    /// Its screencast is for someone who watches.
    pub is_watched: AtomicBool,
    /// See [`Page::keep_drawn`].
    pub is_kept_drawn: AtomicBool,
    /// The latest frame of its screencast, for those who watch.
    pub frames: tokio::sync::watch::Sender<Option<ScreenFrame>>,
}

/// The bytes of a text that may be in base64.
pub fn bytes_of(data: &Value, encoded: &Value) -> Vec<u8> {
    if *encoded == true { BASE64_STANDARD.decode(text(data)).unwrap_or_default() } else { text(data).into() }
}

fn has_finished(state: &PageState, number: usize) -> bool {
    state.requests.iter().any(|request| request.number == number && request.finished.is_some())
}

impl CdpPage {
    pub fn new(
        session: Session,
        target: &str,
        context: &Arc<CdpContext>,
        options: Arc<Options>,
        guest: bool,
    ) -> Arc<Self> {
        let mut worlds = Worlds::default();
        worlds.place(target, &session);
        Arc::new(Self {
            session,
            target: target.into(),
            context: Arc::downgrade(context),
            options,
            guest,
            state: Watched::default(),
            ready: AtomicBool::new(false),
            is_watched: AtomicBool::new(false),
            is_kept_drawn: AtomicBool::new(false),
            claim: Mutex::default(),
            asked_for_tab: Mutex::default(),
            offline: AtomicBool::new(false),
            worlds: Mutex::new(worlds),
            hands: Mutex::default(),
            chooser: Mutex::default(),
            dragged: Watched::default(),
            may_have_prompt: AtomicBool::new(false),
            challenged: Mutex::default(),
            sheets: Mutex::default(),
            frames: Default::default(),
        })
    }

    /// Starts to follow the tab. One of someone else's is left alone until it is chosen.
    pub fn set_up(&self) {
        if !self.ready.swap(true, Ordering::Relaxed) {
            setup::target(&self.session, &self.options);
            setup::tab(&self.session, &self.options);
            // A page that is already there gets the hook too.
            if self.state.read(|state| state.foreign) {
                self.session.tell("Runtime.evaluate", json!({"expression": script::hook()}));
            }
            drop(intercept::apply(self, &self.session));
        }
    }

    /// A tab that a link has opened with no opener does not wait for us, and may have its document before we listen.
    pub async fn catch_up(self: Arc<Self>) {
        let Ok(tree) = self.session.send("Page.getFrameTree", json!({})).await else { return };
        let frame = &tree["frameTree"]["frame"];
        let url = text(&frame["url"]).to_owned() + text(&frame["urlFragment"]);
        self.state.update(|state| {
            if state.documents == 0 && !matches!(&*url, "" | ":" | "about:blank") {
                state.moved(&url);
                state.documents = 1;
            }
        });
    }

    pub fn is_set_up(&self) -> bool {
        self.ready.load(Ordering::Relaxed)
    }

    /// Whether blocking is done by this tab's own sessions. In a borrowed tab that is for the user's lists alone.
    pub fn blocks(&self) -> bool {
        let is_held_to_lists = self.is_set_up() && self.options.blocking.has_user_lists();
        self.guest && (is_held_to_lists || !self.state.read(|state| state.foreign))
    }

    /// The user's lists of origins, if there are any and they hold for this tab.
    pub fn lists(&self) -> Option<&Blocking> {
        Some(&self.options.blocking).filter(|lists| lists.has_user_lists() && (!self.guest || self.blocks()))
    }

    pub fn version(&self) -> Version {
        self.context.upgrade().map(|context| context.version()).unwrap_or_default()
    }

    /// A frame has got a process, and so a session, of its own.
    pub fn frame_attached(&self, frame: &str, session: Session) {
        self.worlds.lock().place(frame, &session);
        setup::target(&session, &self.options);
        drop(intercept::apply(self, &session));
        session.tell("Runtime.runIfWaitingForDebugger", json!({}));
    }

    pub fn has_frame(&self, frame: &str) -> bool {
        self.target == frame || self.worlds.lock().0.contains_key(frame)
    }

    pub fn sessions(&self) -> Vec<Session> {
        let mut sessions: Vec<Session> = self.worlds.lock().0.values().map(|frame| frame.session.clone()).collect();
        sessions.sort_by(|a, b| a.id.cmp(&b.id));
        sessions.dedup_by(|a, b| a.id == b.id);
        sessions
    }

    pub fn ended(&self, how: End) {
        self.claim.lock().take();
        crate::state::ended(self, self.context.upgrade().as_deref().map(Context::state), how);
    }
}

#[async_trait]
impl Page for CdpPage {
    fn state(&self) -> &Watched<PageState> {
        &self.state
    }

    fn main_frame(&self) -> &str {
        &self.target
    }

    async fn borrow_from_user(&self) -> Result<bool> {
        self.take_from_user().await
    }

    fn keymap(&self) -> Keymap {
        self.version().keymap()
    }

    async fn activate(&self) -> Result<()> {
        // Every tab that is set up believes that it has the focus, also behind another.
        if self.is_beside_user() {
            return Ok(());
        }
        self.set_up();
        self.session.of("").send("Target.activateTarget", json!({"targetId": self.target})).await.map(drop)
    }

    async fn apply_network(&self) -> Result<()> {
        let sessions = self.sessions().into_iter().filter(|_| self.is_set_up());
        join_all(sessions.map(|session| intercept::apply(self, &session)).collect::<Vec<_>>()).await;
        Ok(())
    }

    async fn navigate(&self, url: &str) -> Result<bool> {
        let answer = self.session.send("Page.navigate", json!({"url": url})).await?;
        match answer["errorText"].as_str().map(|reason| reason.trim_start_matches("net::")) {
            _ if answer["isDownload"] == true => Ok(false),
            // An error status with no body: the browser shows a page of its own, and the status is reported.
            None | Some("ERR_HTTP_RESPONSE_CODE_FAILURE") => Ok(answer["loaderId"].is_string()),
            Some(reason) => Err(Error::Unreachable(super::events::network_error(reason))),
        }
    }

    async fn traverse(&self, step: i64) -> Result<bool> {
        let history = self.session.send("Page.getNavigationHistory", json!({})).await?;
        let at = usize::try_from(history["currentIndex"].as_i64().unwrap_or(0) + step).ok();
        let entry =
            at.and_then(|at| history["entries"].get(at).filter(|entry| at > 0 || entry["url"] != "about:blank"));
        let Some(entry) = entry else { return Ok(false) };
        self.session.send("Page.navigateToHistoryEntry", json!({"entryId": entry["id"]})).await.map(|_| true)
    }

    fn stop(&self) {
        self.session.tell("Page.stopLoading", json!({}));
    }

    fn interrupt(&self) {
        self.session.tell("Runtime.terminateExecution", json!({}));
    }

    async fn script(&self, frame: &str, expression: &str) -> Result<Value> {
        let (_, mut result) = self.in_isolated(frame, expression, true).await?;
        if script::needs_inspection(&result["value"]) {
            (_, result) = self.in_isolated(frame, &script::with_inspection(expression), true).await?;
        }
        Ok(result["value"].take())
    }

    async fn child_frame(&self, frame: &str, element: u32) -> Result<Option<String>> {
        let (session, node) = self.describe(frame, element).await?;
        let child = node["frameId"].as_str().map(str::to_owned);
        if let Some(child) = child.as_ref().filter(|child| !self.has_frame(child)) {
            self.worlds.lock().place(child, &session);
        }
        Ok(child)
    }

    async fn open_closed_root(&self, frame: &str, element: u32) -> Result<bool> {
        let (_, node) = self.describe(frame, element).await?;
        let closed =
            node["shadowRoots"].as_array().into_iter().flatten().find(|root| root["shadowRootType"] == "closed");
        let Some(root) = closed else { return Ok(false) };
        self.call_with(frame, true, &script::adoption(), Some(root)).await.map(|_| true)
    }

    async fn evaluate(&self, frame: &str, function: &str, element: Option<u32>) -> Result<String> {
        let node = match element {
            Some(element) => Some(self.describe(frame, element).await?.1),
            None => None,
        };
        Ok(text(&self.call_with(frame, false, function, node.as_ref()).await?).to_owned())
    }

    async fn input(&self, events: &[Input]) -> Result<()> {
        self.send_input(events).await
    }

    async fn takes_input(&self) -> Result<bool> {
        self.hears_pointer().await
    }

    async fn start_drag(&self, at: Point) -> Result<()> {
        self.press_to_drag(at).await
    }

    async fn drag_to(&self, at: Point) -> Result<bool> {
        self.move_held(at).await
    }

    async fn end_drag(&self, drops: bool) -> Result<bool> {
        self.let_go(drops).await
    }

    async fn drop_at(&self, at: Point, files: &[PathBuf], data: &[(String, String)]) -> Result<bool> {
        if !self.can_read(files).await {
            return stand_in::drop_at(self, at, files, data).await;
        }
        self.drop_from_outside(at, files, data).await
    }

    async fn set_files(&self, input: Option<(&str, u32)>, files: &[PathBuf]) -> Result<()> {
        let (session, node) = match input {
            Some((frame, element)) => {
                self.describe(frame, element).await.map(|(session, node)| (session, node["backendNodeId"].clone()))?
            }
            None => self.chooser.lock().take().ok_or(Error::Gone)?,
        };
        // Chromium leaves an input as it is when it is given no files.
        if files.is_empty() || !self.can_read(files).await {
            let input =
                session.send("DOM.resolveNode", json!({"backendNodeId": node})).await?["object"]["objectId"].take();
            let call = json!({"functionDeclaration": stand_in::giving(files)?, "objectId": input, "arguments": [{"objectId": input}]});
            return session.send("Runtime.callFunctionOn", call).await.and_then(super::worlds::outcome).map(drop);
        }
        session.send("DOM.setFileInputFiles", json!({"files": files, "backendNodeId": node})).await.map(drop)
    }

    async fn answer_dialog(&self, accept: bool, text: Option<&str>) -> Result<()> {
        self.session
            .send("Page.handleJavaScriptDialog", present(json!({"accept": accept, "promptText": text})))
            .await
            .map(drop)
    }

    async fn screenshot(&self, shot: &Shot) -> Result<String> {
        let [x, y, width, height] = shot.area;
        let clip = json!({"x": x, "y": y, "width": width, "height": height, "scale": shot.scale});
        let quality = (shot.format != "png").then_some(80);
        let params =
            json!({"format": shot.format, "quality": quality, "clip": clip, "captureBeyondViewport": shot.beyond});
        Ok(text(&self.session.send("Page.captureScreenshot", present(params)).await?["data"]).to_owned())
    }

    fn keep_drawn(&self) {
        if !self.is_kept_drawn.swap(true, Ordering::Relaxed) && !self.is_watched.load(Ordering::Relaxed) {
            self.film_unseen();
        }
    }

    fn screencast(&self) -> Option<Frames> {
        Some(self.start_screencast())
    }

    async fn pdf(&self) -> Result<String> {
        Ok(text(&self.session.send("Page.printToPDF", json!({"printBackground": true})).await?["data"]).to_owned())
    }

    async fn set_viewport(&self, viewport: Viewport) -> Result<()> {
        self.session.send("Emulation.setDeviceMetricsOverride", setup::metrics(viewport)).await.map(drop)
    }

    async fn clear_viewport(&self) -> Result<()> {
        self.session.send("Emulation.clearDeviceMetricsOverride", json!({})).await.map(drop)
    }

    async fn set_media(&self, media: &Media) -> Result<()> {
        self.sessions().iter().for_each(|session| session.tell("Emulation.setEmulatedMedia", setup::media(media)));
        self.session.send("Emulation.setEmulatedMedia", setup::media(media)).await.map(drop)
    }

    async fn response_body(&self, request: &Request) -> Result<Vec<u8>> {
        let (session, id) = (self.session.of(&request.holder), json!({"requestId": request.id}));
        let time_left = BODY_FOLLOWS.saturating_sub(request.ended.map(|at| at.elapsed()).unwrap_or_default());
        // A fetch whose body nothing reads never finishes, and then only what has come so far can be had.
        if request.kind == Resource::Fetch
            && request.finished.is_none()
            && !self.state.holds_within(time_left, |state| has_finished(state, request.number)).await
            && let Ok(streamed) = session.send("Network.streamResourceContent", id.clone()).await
        {
            return Ok(bytes_of(&streamed["bufferedData"], &true.into()));
        }
        let answer = session.send("Network.getResponseBody", id).await?;
        Ok(bytes_of(&answer["body"], &answer["base64Encoded"]))
    }

    async fn script_source(&self, session: &str, script: &str) -> Result<String> {
        self.source_of(session, script).await
    }

    async fn matching_rules(&self, frame: &str, elements: &[u32]) -> Result<Vec<Vec<Rule>>> {
        self.rules_matching(frame, elements).await
    }

    async fn close(&self) {
        if self.state.read(|state| state.foreign) {
            return self.give_back().await;
        }
        self.session.of("").tell("Target.closeTarget", json!({"targetId": self.target}));
        if !self.state.closes().await {
            self.ended(End::Closed);
        }
    }
}
