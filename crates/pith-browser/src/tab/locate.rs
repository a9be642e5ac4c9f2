//! Running a locator in the page, and making one for an element.

use pith_view::tree::Key;
use serde::Deserialize;
use serde_json::{Value, json};

use super::Tab;
use crate::error::{Error, Result};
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
    pub fn locate_options(&self) -> Value {
        self.options.pages.test_id_attribute.as_ref().map_or(json!({}), |name| json!({"testIdAttribute": name}))
    }

    /// The elements that a locator matches, starting from a document of the last capture.
    pub async fn locate(&self, mut doc: u32, locator: &Locator) -> Result<Matches> {
        let hops = locator.hops();
        for (at, steps) in hops.iter().enumerate() {
            let answer: Answer =
                self.ask_in(doc, "locate", json!({"steps": steps, "options": self.locate_options()})).await?;
            let key = |id| Key { doc, id };
            if at + 1 == hops.len() {
                let each = |each: &Each| Located { key: key(each.id), node: key(each.node), visible: each.visible };
                return Ok(Matches { count: answer.count, first: answer.first.iter().map(each).collect() });
            }
            if answer.count > 1 {
                return Err(Error::Invalid(format!(
                    "the frame's selector matches {} elements; narrow it to one iframe",
                    answer.count
                )));
            }
            let holder = answer.first.first().map(|frame| key(frame.id));
            let inner = self
                .memory
                .lock()
                .documents
                .iter()
                .find(|(_, inner)| holder.is_some() && inner.owner == holder)
                .map(|(&doc, _)| doc);
            let Some(inner) = inner else { break };
            doc = inner;
        }
        Ok(Matches::default())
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
        Locator::from_hops(hops)
            .ok_or_else(|| Error::Unusable("out of any locator's reach, as in a closed shadow root".into()))
    }
}
