//! A tab.

use std::path::PathBuf;
use std::sync::{Arc, Weak};

use async_trait::async_trait;
use parking_lot::Mutex;
use serde_json::{Value, json};

use super::browser::Bidi;
use super::context::{BidiContext, metrics};
use super::drag::Drag;
use super::input::Hands;
use super::network;
use crate::connection::{Session, present, text};
use crate::driver::{Context, Input, Page, Point, Shot};
use crate::error::{Error, Result};
use crate::keymap::Keymap;
use crate::options::{Media, Viewport};
use crate::state::{End, PageState, Request, Watched};
use crate::{script, stand_in};

pub struct BidiPage {
    pub root: Session,
    id: String,
    pub context: Weak<BidiContext>,
    /// The browser sees the files of this machine.
    pub local: bool,
    keymap: Keymap,
    state: Watched<PageState>,
    /// The id of the top frame's latest navigation.
    pub navigation: Mutex<Value>,
    /// The frame whose dialog is open.
    pub asking: Mutex<Value>,
    /// The frame and the input whose file chooser is open.
    pub chooser: Mutex<Option<(String, Value)>>,
    /// The last request for a password.
    pub challenged: Mutex<String>,
    pub hands: Mutex<Hands>,
    pub drag: Mutex<Option<Drag>>,
}

impl BidiPage {
    pub fn new(browser: &Bidi, id: &str, context: &Arc<BidiContext>) -> Arc<Self> {
        Arc::new(Self {
            root: browser.root.clone(),
            id: id.into(),
            context: Arc::downgrade(context),
            local: browser.options.launch.remote.is_none(),
            keymap: *browser.keymap.lock(),
            state: Watched::default(),
            navigation: Mutex::default(),
            asking: Mutex::default(),
            chooser: Mutex::default(),
            challenged: Mutex::default(),
            hands: Mutex::default(),
            drag: Mutex::default(),
        })
    }

    /// Sends a command of the `browsingContext` module about this tab.
    fn command(&self, name: &str, mut params: Value) -> impl Future<Output = Result<Value>> + use<> {
        params["context"] = self.id.clone().into();
        self.root.send(&format!("browsingContext.{name}"), params)
    }

    /// A navigation has ended without a document. That may be said late, when the next has begun.
    pub fn came_to_nothing(&self, navigation: &Value) {
        if navigation.is_string() && *self.navigation.lock() == *navigation {
            self.state.update(|state| state.navigating = false);
        }
    }

    /// The body of a `request` or of its `response`.
    pub async fn body(&self, part: &str, request: &str) -> Result<Vec<u8>> {
        let data = self.root.send("network.getData", json!({"dataType": part, "request": request})).await?;
        Ok(network::bytes_of(&data["bytes"]))
    }

    pub fn ended(&self, how: End) {
        crate::state::ended(self, self.context.upgrade().as_deref().map(Context::state), how);
    }
}

#[async_trait]
impl Page for BidiPage {
    fn state(&self) -> &Watched<PageState> {
        &self.state
    }

    fn main_frame(&self) -> &str {
        &self.id
    }

    /// The answer is not waited for, since that waits for the tab that was in front, which may be stuck.
    fn keymap(&self) -> Keymap {
        self.keymap
    }

    async fn activate(&self) -> Result<()> {
        drop(self.command("activate", json!({})));
        Ok(())
    }

    async fn apply_network(&self) -> Result<()> {
        let context = self.context.upgrade().ok_or(Error::Ended)?;
        let conditions = context.state().read(|state| state.offline).then(|| json!({"type": "offline"}));
        let params = json!({"networkConditions": conditions, "userContexts": [context.id]});
        self.root.send("emulation.setNetworkConditions", params).await.map(drop)
    }

    async fn navigate(&self, url: &str) -> Result<bool> {
        let (documents, requests) = self.state.read(|state| (state.documents, state.requests_made));
        match self.command("navigate", json!({"url": url, "wait": "none"})).await {
            Ok(_) => {
                self.state.until(|state| (!state.navigating || state.documents > documents).then_some(())).await;
                Ok(self.state.read(|state| state.documents > documents))
            }
            Err(Error::Protocol(said)) => {
                let own = |request: &&Request| request.main && request.number > requests;
                let last = self.state.read(|state| state.requests.iter().rfind(own).cloned());
                if self.state.update(|state| (state.navigating = false, state.documents > documents).1) {
                    // The error page has come, or the document has already gone on to another.
                    if last.as_ref().is_some_and(|request| request.status.is_some() && request.failure.is_none()) {
                        return Ok(true);
                    }
                }
                let noted = last.and_then(|request| request.failure);
                Err(Error::Unreachable(noted.unwrap_or_else(|| network::failure(&said))))
            }
            Err(error) => Err(error),
        }
    }

    async fn traverse(&self, step: i64) -> Result<bool> {
        match self.command("traverseHistory", json!({"delta": step})).await {
            Err(Error::Protocol(said)) if said.starts_with("no such history entry") => Ok(false),
            // Firefox gives up waiting for a slow page long before we do.
            Ok(_) | Err(Error::Protocol(_)) => Ok(true),
            Err(error) => Err(error),
        }
    }

    fn stop(&self) {
        let target = json!({"context": self.id, "sandbox": *script::CHANNEL});
        self.root.tell("script.evaluate", json!({"expression": "stop()", "target": target, "awaitPromise": false}));
    }

    /// BiDi cannot end a script, so a tab that is stuck is replaced.
    fn interrupt(&self) {}

    async fn script(&self, frame: &str, expression: &str) -> Result<Value> {
        let answer = self.value_of(frame, expression).await?;
        if script::needs_inspection(&answer) {
            return self.value_of(frame, &script::with_inspection(expression)).await;
        }
        Ok(answer)
    }

    async fn child_frame(&self, frame: &str, element: u32) -> Result<Option<String>> {
        let window = self.in_sandbox(frame, &format!("{}.contentWindow", script::element(element))).await?;
        Ok(window["value"]["context"].as_str().map(str::to_owned))
    }

    async fn open_closed_root(&self, frame: &str, element: u32) -> Result<bool> {
        let node = self.describe(frame, element).await?;
        let root = &node["value"]["shadowRoot"];
        if root["value"]["mode"] != "closed" {
            return Ok(false);
        }
        self.call_with(frame, true, &script::adoption(), Some(&root["sharedId"])).await.map(|_| true)
    }

    async fn evaluate(&self, frame: &str, function: &str, element: Option<u32>) -> Result<String> {
        let node = match element {
            Some(element) => Some(self.describe(frame, element).await?["sharedId"].take()),
            None => None,
        };
        Ok(text(&self.call_with(frame, false, function, node.as_ref()).await?).to_owned())
    }

    async fn input(&self, events: &[Input]) -> Result<()> {
        self.send_input(events).await
    }

    /// Input is sent straight to a frame, past any prompt.
    async fn takes_input(&self) -> Result<bool> {
        Ok(true)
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
        stand_in::drop_at(self, at, files, data).await
    }

    async fn set_files(&self, input: Option<(&str, u32)>, files: &[PathBuf]) -> Result<()> {
        let (frame, node) = match input {
            Some((frame, element)) => (frame.into(), self.describe(frame, element).await?["sharedId"].take()),
            None => self.chooser.lock().take().ok_or(Error::Gone)?,
        };
        if !self.local {
            return self.call_with(&frame, false, &stand_in::giving(files)?, Some(&node)).await.map(drop);
        }
        let params = json!({"context": frame, "element": {"sharedId": node}, "files": files});
        self.root.send("input.setFiles", params).await.map(drop)
    }

    async fn answer_dialog(&self, accept: bool, text: Option<&str>) -> Result<()> {
        let prompts = self
            .state
            .read(|state| state.dialog.as_ref().is_some_and(|dialog| dialog.kind == crate::state::DialogKind::Prompt));
        let answer = json!({"context": *self.asking.lock(), "accept": accept, "userText": text.filter(|_| prompts)});
        self.root.send("browsingContext.handleUserPrompt", present(answer)).await.map(drop)
    }

    async fn screenshot(&self, shot: &Shot) -> Result<String> {
        let [x, y, width, height] = shot.area;
        let (kind, scaled) = (format!("image/{}", shot.format), (shot.scale - 1.0).abs() > 0.001);
        let clip = json!({"type": "box", "x": x, "y": y, "width": width, "height": height});
        let format = json!({"type": if scaled { "image/png" } else { &kind }, "quality": 0.8});
        let mut taken =
            self.command("captureScreenshot", json!({"origin": "document", "clip": clip, "format": format})).await?;
        let mut picture = taken["data"].take();
        if scaled {
            let how = json!({"png": picture, "scale": shot.scale, "type": kind});
            picture = self.script(&self.id, &script::call("rescale", &how, 0)).await?;
        }
        Ok(text(&picture).to_owned())
    }

    async fn pdf(&self) -> Result<String> {
        Ok(text(&self.command("print", json!({"background": true})).await?["data"]).to_owned())
    }

    async fn set_viewport(&self, viewport: Viewport) -> Result<()> {
        self.command("setViewport", metrics(viewport)).await.map(drop)
    }

    async fn clear_viewport(&self) -> Result<()> {
        self.command("setViewport", json!({"viewport": null, "devicePixelRatio": null})).await.map(drop)
    }

    async fn set_media(&self, _: &Media) -> Result<()> {
        Err(Error::Unsupported("changing the emulated media"))
    }

    async fn response_body(&self, request: &Request) -> Result<Vec<u8>> {
        self.body("response", &request.id).await
    }

    async fn close(&self) {
        drop(self.command("close", json!({})));
        if !self.state.closes().await {
            self.ended(End::Closed);
        }
    }
}
