//! What is wrong with a page as it is drawn, and why one element looks as it does. `page/inspect/audit/` judges that.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use pith_view::tree::Key;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

use super::{Located, Subject, Tab};
use crate::error::{Error, Result};
use crate::options::Viewport;

/// An element as a finding names it.
#[derive(Clone, Debug, Default, Deserialize)]
pub struct Mention {
    doc: u32,
    /// 0 for one of many alike, which gets no ref.
    id: u32,
    /// Its tag, with its id or its first classes.
    pub selector: String,
    /// The start of its text, or its name.
    pub words: String,
}

impl Mention {
    /// The element, if it can be given a ref.
    pub fn key(&self) -> Option<Key> {
        (self.id != 0).then_some(Key { doc: self.doc, id: self.id })
    }
}

/// What can be wrong with a page as it is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum FindingKind {
    /// A development server shows the error in `detail` over the page.
    Overlay,
    /// The page shows nothing.
    Blank,
    /// The element reaches `amount` pixels past the page's side.
    Overflow,
    /// Clicks on the element go to the `other`, which cannot be seen.
    Blocked,
    /// The element's text is under the `other`.
    Covered,
    /// Its text runs into the `other`'s, or its lines into each other.
    Colliding,
    /// `amount` pixels of its text are cut off, by the `other` if there is one.
    Cut,
    /// Its text reaches `amount` pixels out of its box, or of the `other`.
    Spilling,
    /// Its picture, whose address is the `detail`, did not load.
    Picture,
    /// Its text has the contrast `amount`, which is too low for any text. The `detail` is the two colours.
    Faint,
    /// The same, where the contrast is too low only for small text.
    Weak,
    /// It is a control with no name. The `detail` is its role.
    Unnamed,
    /// The layout shifted by the score `amount`, and the element most.
    Shift,
    /// The element, which is the largest, was painted after `amount` milliseconds.
    SlowPaint,
}

/// The properties of an element whose rule may be the cause of a finding, the likeliest first.
#[derive(Clone, Debug, Deserialize)]
pub struct Blame {
    doc: u32,
    id: u32,
    properties: Vec<String>,
}

impl Blame {
    /// As [`Tab::deciding_rules`] takes it.
    pub fn question(&self) -> (Key, &[String]) {
        (Key { doc: self.doc, id: self.id }, &self.properties)
    }
}

/// One thing that is wrong. Its [`FindingKind`] says what its fields mean.
#[derive(Clone, Debug, Deserialize)]
#[allow(missing_docs)]
pub struct Finding {
    pub kind: FindingKind,
    pub element: Option<Mention>,
    pub other: Option<Mention>,
    #[serde(default)]
    pub amount: f64,
    #[serde(default)]
    pub detail: String,
    /// The same for findings that have one cause.
    pub group: String,
    pub blame: Option<Blame>,
}

/// What was found at one width.
#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Audit {
    /// In the page and its frames.
    pub findings: Vec<Finding>,
    /// How many more there are, past the limit for a kind.
    pub unlisted: usize,
    /// How many texts lie on pictures outside the viewport, so that their contrast is not known.
    pub unjudged: usize,
    /// Some elements or frames were not inspected.
    pub is_partial: bool,
    needs_pixels: usize,
}

/// How a page loaded, as far as the browser measures that.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
pub struct LoadTimes {
    /// Milliseconds until its `load` event had ended.
    pub load: Option<f64>,
    /// Milliseconds until its largest part was painted.
    pub paint: Option<f64>,
    /// The score of its layout shifts.
    pub shift: Option<f64>,
}

/// What was found of a page's loading.
#[derive(Debug, Default, Deserialize)]
#[allow(missing_docs)]
pub struct Loading {
    pub findings: Vec<Finding>,
    pub times: LoadTimes,
}

/// Why an element cannot be seen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum WhyHidden {
    /// `display: none`.
    Display,
    /// The `hidden` attribute.
    Attribute,
    /// `opacity: 0`.
    Opacity,
    /// `visibility: hidden`.
    Visibility,
    /// It is in a closed `<details>`, or under `content-visibility: hidden`.
    Collapsed,
    /// Its parent's shadow root has no slot for it.
    Unslotted,
    /// It is shrunk, clipped to nothing or parked off the page.
    Tucked,
    /// It has no width or no height.
    Empty,
    /// It lies outside a box that cuts off what overflows.
    Clipped,
    /// It lies outside the page.
    OffPage,
}

/// What hides an element.
#[derive(Clone, Debug, Deserialize)]
pub struct Hidden {
    /// In which way.
    pub why: WhyHidden,
    /// The element itself, or one around it.
    pub by: Mention,
    /// The properties of that which may do it.
    pub properties: Vec<String>,
}

/// The contrast of a text.
#[derive(Clone, Debug, Deserialize)]
pub struct Contrast {
    /// From 1 to 21.
    pub ratio: f64,
    /// The text's and the background's, with a space between.
    pub colours: String,
}

/// How one element is laid out.
#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Layout {
    /// The element.
    pub element: Mention,
    /// x, y, width and height in the viewport.
    pub area: [f64; 4],
    /// Some of it is there without scrolling.
    pub is_in_viewport: bool,
    /// Its `pointer-events` are not `none`.
    pub takes_clicks: bool,
    /// What hides it.
    pub hidden: Option<Hidden>,
    /// What lies over its middle.
    pub cover: Option<Mention>,
    /// Computed values that are not the usual ones.
    pub computed: Vec<(String, String)>,
    /// That of its first text.
    pub contrast: Option<Contrast>,
    /// What is wrong in it.
    pub findings: Vec<Finding>,
}

/// Other widths being tried. The viewport and the scroll positions are put back even if the call is cancelled.
pub struct Trial {
    tab: Arc<Tab>,
    /// What the tab is told to emulate; `None` if it has the size of its window.
    emulated: Option<Viewport>,
    viewport: Viewport,
    is_resized: AtomicBool,
}

impl Trial {
    /// The width and height of the viewport before the trial.
    pub fn size(&self) -> (u32, u32) {
        (self.viewport.width, self.viewport.height)
    }

    /// Gives the viewport a width, and waits for the page to follow.
    pub async fn resize(&self, width: u32) -> Result<()> {
        if !self.is_resized.load(Ordering::Relaxed) {
            if width == self.viewport.width {
                return Ok(());
            }
            self.tab.ask::<IgnoredAny>("beginTrial", Value::Null).await?;
            self.is_resized.store(true, Ordering::Relaxed);
        }
        self.tab.begin().await?;
        self.tab.guarded(self.tab.page.set_viewport(Viewport { width, ..self.viewport })).await?;
        self.tab.settle().await.map(drop)
    }

    /// Puts everything back.
    pub async fn end(self) -> Result<()> {
        if self.is_resized.load(Ordering::Relaxed) {
            self.tab.end_trial(self.emulated).await?;
            self.is_resized.store(false, Ordering::Relaxed);
        }
        Ok(())
    }
}

impl Drop for Trial {
    fn drop(&mut self) {
        if self.is_resized.load(Ordering::Relaxed) {
            let (tab, emulated) = (self.tab.clone(), self.emulated);
            tokio::spawn(async move {
                // This is sent even to a page that is stuck or held by a dialog.
                let _ = tab.restore_viewport(emulated).await;
                let _ = tab.ask::<IgnoredAny>("endTrial", Value::Null).await;
            });
        }
    }
}

impl Tab {
    /// Prepares to try other widths. `viewport` is what the tab emulates, if it emulates any.
    pub async fn trial(self: &Arc<Self>, viewport: Viewport) -> Result<Trial> {
        let (width, height): (u32, u32) = self.ask("viewportSize", Value::Null).await?;
        // A phone lays a page out at another size than its screen has.
        let emulated = (viewport.mobile || (width, height) == (viewport.width, viewport.height)).then_some(viewport);
        let viewport = emulated.unwrap_or(Viewport { width, height, ..viewport });
        Ok(Trial { tab: self.clone(), emulated, viewport, is_resized: AtomicBool::new(false) })
    }

    async fn restore_viewport(&self, emulated: Option<Viewport>) -> Result<()> {
        match emulated {
            Some(viewport) => self.page.set_viewport(viewport).await,
            None => self.page.clear_viewport().await,
        }
    }

    async fn end_trial(&self, emulated: Option<Viewport>) -> Result<()> {
        self.begin().await?;
        self.guarded(self.restore_viewport(emulated)).await?;
        self.settle().await?;
        self.ask::<IgnoredAny>("endTrial", Value::Null).await.map(drop)
    }

    /// The frames' documents in the last capture, in the order that they were first seen.
    fn inner_documents(&self) -> Vec<u32> {
        let memory = self.memory.lock();
        let mut inner: Vec<u32> =
            memory.documents.iter().filter(|(_, it)| it.owner.is_some()).map(|(&doc, _)| doc).collect();
        inner.sort_unstable();
        inner
    }

    /// What is wrong with the page and with the frames of its last capture.
    pub async fn audit(&self) -> Result<Audit> {
        let mut audit: Audit = self.ask("audit", Value::Null).await?;
        if audit.needs_pixels > 0 {
            let picture = self.screenshot(Subject::Screen, "png", false, false).await?;
            let sampled: Audit = self.ask("auditPixels", picture.base64.into()).await?;
            audit.findings.extend(sampled.findings);
        }
        for doc in self.inner_documents() {
            match self.ask_in::<Audit>(doc, "audit", Value::Null).await {
                Ok(inner) => {
                    audit.findings.extend(inner.findings);
                    audit.unlisted += inner.unlisted;
                    audit.unjudged += inner.unjudged;
                    audit.is_partial |= inner.is_partial;
                }
                Err(Error::Gone | Error::Stuck) => audit.is_partial = true,
                Err(error) => return Err(error),
            }
        }
        Ok(audit)
    }

    /// How the page loaded.
    pub async fn audit_loading(&self) -> Result<Loading> {
        self.ask("auditLoading", Value::Null).await
    }

    /// How an element is laid out.
    pub async fn layout(&self, element: Key) -> Result<Layout> {
        self.ask_in(element.doc, "explainElement", element.id.into()).await
    }

    /// The first element that has these words or that they select, hidden or not, and how many there are.
    pub async fn find_by_words(&self, page: u32, words: &str) -> Result<Option<(Key, usize)>> {
        for doc in [vec![page], self.inner_documents()].concat() {
            let (id, count): (u32, usize) = self.ask_in(doc, "findByWords", words.into()).await?;
            if count > 0 {
                return Ok(Some((Key { doc, id }, count)));
            }
        }
        Ok(None)
    }

    /// An element that may have no node of its own, if it is still in the page, and its selector.
    pub async fn relocate(&self, key: Key) -> Option<(Located, String)> {
        let (node, visible, selector): (u32, bool, String) =
            self.ask_in(key.doc, "nodeAround", key.id.into()).await.ok()?;
        Some((Located { key, node: Key { id: node, ..key }, visible }, selector))
    }
}
