//! Capturing a page: each frame by itself, joined into one tree.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use futures_util::FutureExt;
use futures_util::future::{BoxFuture, join_all};
use pith_view::capture;
use pith_view::tree::{Key, Tree};
use serde::Deserialize;
use serde_json::json;

use super::{Document, Tab};
use crate::error::{Error, Result};

/// Frames past these limits, or slower than this, are marked as incomplete.
const DEEPEST_FRAME: usize = 6;
const MOST_FRAMES: usize = 40;
const FRAME_PATIENCE: Duration = Duration::from_secs(2);
/// A frame is given up this much sooner than the one around it, which can then still be shown.
const FRAME_MARGIN: Duration = Duration::from_millis(200);
/// A new document that came to rest this soon after its first capture needs no more than a quick second one.
const JUST_CAPTURED: Duration = Duration::from_millis(50);

/// A page that navigates during so many captures in a row is in a loop of redirects.
const MOST_ATTEMPTS: usize = 5;
/// Each capture may reveal closed shadow roots inside the last ones. Components are nested no deeper than this.
const MOST_ROUNDS: usize = 8;

/// How much a capture does.
#[derive(Clone, Copy, Debug, Default)]
pub struct CaptureOptions {
    /// Give the box of every control.
    pub boxes: bool,
    /// On a large page, do not look for things off the screen that a style alone has made invisible without
    /// moving anything. This keeps an action as quick there as on a small page.
    pub quick: bool,
}

/// What `capture/methods.js` answers to `capture`.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Captured {
    doc: u32,
    title: String,
    url: String,
    records: String,
    serial: i64,
    focus: u32,
    suspects: Vec<u32>,
    in_view: Vec<u32>,
    covered: Vec<u32>,
    boxes: Vec<(u32, i32, i32, i32, i32)>,
    scrolled: u32,
}

impl Tab {
    /// The page as it is now.
    pub async fn capture(&self) -> Result<Tree> {
        self.capture_with(CaptureOptions::default()).await
    }

    /// The page as it is now, captured with these options.
    pub async fn capture_with(&self, mut options: CaptureOptions) -> Result<Tree> {
        options.quick |= self.memory.lock().arrived.take().is_some_and(|at| at.elapsed() < JUST_CAPTURED);
        let mut attempts = 0;
        loop {
            attempts += 1;
            let captured = async {
                // The size of the page says how long its capture may take before the page counts as stuck.
                let documents = self.state().read(|state| state.documents);
                if !options.quick || self.memory.lock().counted != Some(documents) {
                    self.note_size(self.ask("countElements", json!(null)).await?);
                }
                self.guarded(self.capture_frame(self.page.main_frame().to_owned(), None, 0, options)).await
            };
            match captured.await {
                Ok((mut tree, documents)) => {
                    self.memory.lock().documents.retain(|doc, _| documents.contains(doc));
                    if !tree.url.starts_with("http") {
                        tree.url = self.secrets().hide(&self.state().read(|state| state.url.clone())).into();
                    }
                    self.state().update(|state| state.title.clone_from(&tree.title));
                    self.memory.lock().last = Some((self.state().read(|state| state.documents), tree.clone()));
                    return Ok(tree);
                }
                Err(Error::Navigated) if attempts < MOST_ATTEMPTS => drop(self.arrive().await?),
                Err(error) => return Err(error),
            }
        }
    }

    pub(super) fn note_size(&self, elements: u32) {
        let (documents, mut memory) = (self.state().read(|state| state.documents), self.memory.lock());
        (memory.elements, memory.counted) = (elements, Some(documents));
    }

    /// The last capture, if it is of the current document: all that can be known while a dialog holds the page.
    pub fn last_capture(&self) -> Option<Tree> {
        let documents = self.state().read(|state| state.documents);
        self.memory.lock().last.as_ref().filter(|(then, _)| *then == documents).map(|(_, tree)| tree.clone())
    }

    /// Whether a person can see these words in an element, or in a whole document if its id is 0. Call it after a
    /// capture. `None` if no text there has them, as when they are a field's value.
    pub async fn sees_text(&self, within: Key, words: &str) -> Result<Option<bool>> {
        self.ask_in(within.doc, "textSight", json!({"id": within.id, "words": words})).await
    }

    /// Forgets the last capture, so that the next walks the whole page.
    pub fn forget(&self) {
        self.memory.lock().documents.values_mut().for_each(|document| document.serial = -1);
    }

    /// One document, without its frames.
    async fn capture_document(
        &self,
        frame: &str,
        owner: Option<Key>,
        options: CaptureOptions,
    ) -> Result<(Captured, Document)> {
        for round in 0.. {
            let last = self
                .memory
                .lock()
                .documents
                .iter()
                .find(|(_, last)| last.frame == frame)
                .map(|(&doc, last)| (doc, last.clone()));
            let (held, since) = last.as_ref().map_or((0, -1), |(doc, last)| (*doc, last.serial));
            let mut captured: Captured = self
                .call(
                    frame,
                    0,
                    "capture",
                    &json!({"held": held, "since": since, "boxes": options.boxes, "quick": options.quick}),
                )
                .await?;
            let records = std::mem::take(&mut captured.records);
            let parsed =
                capture::parse(&records, captured.doc, last.as_ref().map(|(_, last)| &last.root), &self.secrets());
            self.memory.lock().documents.remove(&held);
            let document = match parsed {
                Ok(root) => Document { frame: frame.to_owned(), owner, root, serial: captured.serial },
                Err(_) if since >= 0 => continue,
                Err(malformed) => return Err(Error::Protocol(malformed.to_string())),
            };
            self.memory.lock().documents.insert(captured.doc, document.clone());
            let opened = join_all(captured.suspects.iter().map(|&id| self.page.open_closed_root(frame, id))).await;
            if round >= MOST_ROUNDS || !opened.contains(&Ok(true)) {
                return Ok((captured, document));
            }
        }
        Err(Error::Navigated)
    }

    /// A document with its frames, and the numbers of all their documents. `held` is the `<iframe>` around it, and when
    /// that gives it up.
    fn capture_frame(
        &self,
        frame: String,
        held: Option<(Key, Instant)>,
        depth: usize,
        options: CaptureOptions,
    ) -> BoxFuture<'_, Result<(Tree, Vec<u32>)>> {
        let whole = async move {
            let (captured, document) = self.capture_document(&frame, held.map(|(owner, _)| owner), options).await?;
            let key = |id: u32| Key { doc: captured.doc, id };
            let mut tree = Tree {
                root: document.root,
                title: self.secrets().hide(&captured.title).into(),
                url: self.secrets().hide(&captured.url).into(),
                focus: (captured.focus != 0).then(|| key(captured.focus)),
                in_view: captured.in_view.iter().map(|&id| key(id)).collect(),
                covered: captured.covered.iter().map(|&id| key(id)).collect(),
                scrolled: captured.scrolled,
                boxes: captured
                    .boxes
                    .iter()
                    .map(|&(id, x, y, width, height)| (key(id), [x, y, width, height]))
                    .collect(),
            };
            let deadline = held.map_or(Instant::now() + FRAME_PATIENCE, |(_, deadline)| deadline - FRAME_MARGIN);
            let inner = async |holder: Key| {
                let captured = async {
                    self.capture_frame(self.frame_in(holder).await?, Some((holder, deadline)), depth + 1, options).await
                };
                Some((holder, tokio::time::timeout_at(deadline.into(), captured).await.ok()?.ok()?))
            };
            let holders =
                tree.root.frames().into_iter().take(if depth < DEEPEST_FRAME { MOST_FRAMES >> depth } else { 0 });
            let (mut roots, mut documents) = (HashMap::new(), vec![captured.doc]);
            for (holder, (part, inside)) in join_all(holders.map(&inner)).await.into_iter().flatten() {
                if tree.in_view.contains(&holder) {
                    tree.in_view.extend(part.in_view);
                }
                tree.focus = if tree.focus == Some(holder) { part.focus } else { tree.focus };
                tree.covered.extend(part.covered);
                tree.boxes.extend(part.boxes);
                roots.insert(holder, part.root);
                documents.extend(inside);
            }
            tree.root = tree.root.grafted(&roots);
            Ok((tree, documents))
        };
        whole.boxed()
    }

    /// The frame that an `<iframe>` holds.
    pub(super) async fn frame_in(&self, holder: Key) -> Result<String> {
        let known = self
            .memory
            .lock()
            .documents
            .values()
            .find(|inner| inner.owner == Some(holder))
            .map(|inner| inner.frame.clone());
        match known {
            Some(frame) => Ok(frame),
            None => self.page.child_frame(&self.frame_of(holder.doc)?, holder.id).await?.ok_or(Error::Gone),
        }
    }
}
