//! Keeping typed text on certain sites, even if the keyboard moves to another frame or page on the way.

use std::sync::Arc;

use serde_json::Value;
use url::Url;

use super::Tab;
use crate::driver::Input;
use crate::error::{Error, Result};
use crate::policy::Pattern;
use crate::stand_in;

/// While this lasts, the tab sends text only to the sites that it was made for.
#[must_use]
pub struct Fence {
    tab: Arc<Tab>,
    /// How many lists belong to the fences around this one.
    outer_lists: usize,
}

impl Drop for Fence {
    fn drop(&mut self) {
        self.tab.memory.lock().fence.truncate(self.outer_lists);
    }
}

fn parsed(origin: Option<String>) -> Option<Url> {
    Url::parse(&origin?).ok()
}

fn enters_text(event: &Input) -> bool {
    match event {
        Input::Text(_) => true,
        Input::KeyDown(key) => key.key.chars().count() == 1,
        _ => false,
    }
}

impl Tab {
    /// Lets text go only to a site that is on each of these lists.
    pub fn fence_text(self: &Arc<Self>, lists: Vec<Vec<Pattern>>) -> Fence {
        let mut memory = self.memory.lock();
        let outer_lists = memory.fence.len();
        memory.fence.extend(lists);
        Fence { tab: self.clone(), outer_lists }
    }

    /// The origin of a document; `None` if it has none of its own, as in a sandbox.
    pub async fn document_origin(&self, doc: u32) -> Result<Option<Url>> {
        self.ask_in(doc, "origin", Value::Null).await.map(parsed)
    }

    /// The same for the tab's own document.
    pub async fn origin(&self) -> Result<Option<Url>> {
        self.ask("origin", Value::Null).await.map(parsed)
    }

    /// The same for the document that has the keyboard.
    pub async fn focused_origin(&self) -> Result<Option<Url>> {
        let frame = self.guarded(stand_in::focused(&*self.page)).await?.frame;
        self.guarded(self.call(&frame, 0, "keyboardOrigin", &Value::Null)).await.map(parsed)
    }

    /// Fails if these events would take text past the fence.
    pub(super) async fn check_fence(&self, events: &[Input]) -> Result<()> {
        let lists = self.memory.lock().fence.clone();
        if lists.is_empty() || !events.iter().any(enters_text) {
            return Ok(());
        }
        let origin = Box::pin(self.focused_origin()).await?;
        let is_inside = |origin: &Url| lists.iter().all(|sites| sites.iter().any(|site| site.matches(origin)));
        if origin.as_ref().is_some_and(is_inside) { Ok(()) } else { Err(Error::KeyboardStrayed) }
    }
}
