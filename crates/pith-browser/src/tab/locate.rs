//! Running a locator in the page, and making one for an element.

use pith_view::tree::Key;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::Tab;
use crate::error::{Error, Result, Unusable};
use crate::locator::Locator;

/// One element that a locator matched.
#[derive(Clone, Copy, Debug)]
pub struct Located {
    /// The element, to act on.
    pub key: Key,
    /// The node of the last capture that it is, or is part of.
    pub node: Key,
    /// Whether it has a box, or is a restyled control.
    pub visible: bool,
}

/// What a locator matched.
#[derive(Clone, Debug, Default)]
pub struct Matches {
    /// How many.
    pub count: usize,
    /// The first 50.
    pub first: Vec<Located>,
}

#[derive(Deserialize)]
struct Answer {
    count: usize,
    first: Vec<Each>,
}

#[derive(Deserialize)]
struct Each {
    id: u32,
    node: u32,
    visible: bool,
}

impl Tab {
    /// The options that the locator engine in the page takes.
    pub(super) fn locate_options(&self) -> Value {
        self.options.pages.test_id_attribute.as_ref().map_or(json!({}), |name| json!({"testIdAttribute": name}))
    }

    /// The elements that a locator matches, starting from a document of the last capture.
    pub async fn locate(&self, doc: u32, locator: &Locator) -> Result<Matches> {
        let mut hops = locator.hops();
        let steps = hops.pop().unwrap_or_default();
        match self.enter_frames(doc, hops).await? {
            Some(doc) => self.run_steps(doc, steps).await,
            None => Ok(Matches::default()),
        }
    }

    /// Calls a method of the page scripts with a locator's `steps`, the `options` and `want`, in the document that the
    /// locator searches. `None` if its frame is not there. Only a locator that enters a frame costs a capture.
    pub(super) async fn ask_about<T: DeserializeOwned>(
        &self,
        locator: &Locator,
        method: &str,
        want: &Value,
    ) -> Result<Option<T>> {
        let mut hops = locator.hops();
        let argument = json!({"steps": hops.pop(), "options": self.locate_options(), "want": want});
        if hops.is_empty() {
            return self.ask(method, argument).await;
        }
        match self.enter_frames(self.capture().await?.root.key.doc, hops).await? {
            Some(doc) => self.ask_in(doc, method, argument).await,
            None => Ok(None),
        }
    }

    async fn run_steps(&self, doc: u32, steps: Value) -> Result<Matches> {
        let answer: Answer =
            self.ask_in(doc, "locate", json!({"steps": steps, "options": self.locate_options()})).await?;
        let key = |id| Key { doc, id };
        let each = |each: &Each| Located { key: key(each.id), node: key(each.node), visible: each.visible };
        Ok(Matches { count: answer.count, first: answer.first.iter().map(each).collect() })
    }

    /// The document that these hops lead to, each through one iframe.
    async fn enter_frames(&self, mut doc: u32, hops: Vec<Value>) -> Result<Option<u32>> {
        for steps in hops {
            let Matches { count, first } = self.run_steps(doc, steps).await?;
            if count > 1 {
                return Err(Error::AmbiguousFrame(count));
            }
            let holds = |inner: &super::Document| first.first().is_some_and(|frame| inner.owner == Some(frame.key));
            match self.memory.lock().documents.iter().find(|(_, inner)| holds(inner)) {
                Some((&inner, _)) => doc = inner,
                None => return Ok(None),
            }
        }
        Ok(Some(doc))
    }

    /// The address that a button, or Enter in a field, sends its form to; empty if none is named.
    pub async fn form_destination(&self, key: Key) -> Result<String> {
        self.ask_in(key.doc, "formDestination", key.id.into()).await
    }

    /// The most stable locator that matches the element alone.
    pub async fn suggest(&self, key: Key) -> Result<Locator> {
        let (mut hops, mut next) = (Vec::new(), Some(key));
        while let Some(key) = next {
            hops.insert(
                0,
                self.ask_in(key.doc, "suggest", json!({"id": key.id, "options": self.locate_options()})).await?,
            );
            next = self.memory.lock().documents.get(&key.doc).and_then(|document| document.owner);
        }
        Locator::from_hops(hops).ok_or(Unusable::NoLocator.into())
    }
}
