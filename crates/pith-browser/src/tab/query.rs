//! Reading a locator's matches, and calling a function on them, without a capture.

use futures_util::future::BoxFuture;
use pith_view::tree::Key;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::Tab;
use crate::driver::Point;
use crate::error::{Error, Result};
use crate::locator::Locator;
use crate::script;

/// What to read of an element. Each is what Playwright's method of that name gives.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[allow(missing_docs)]
pub enum Property {
    Nothing,
    InnerText,
    TextContent,
    /// The text that locators and assertions match, with that of shadow roots.
    MatchedText,
    InnerHtml,
    OuterHtml,
    /// Its document's title.
    Title,
    InputValue,
    /// The values of a `<select>`'s chosen options.
    SelectedValues,
    Attribute(String),
    Checked,
    Enabled,
    Editable,
    Focused,
    /// Its box in the viewport.
    Box,
    /// The same without its border, which is what a position in it counts from.
    PaddingBox,
    /// A selector that stays with it: see [`Tab::selector_of`].
    Handle,
    AriaSnapshot,
}

/// What a locator matches now.
#[derive(Debug, Default, Deserialize, Serialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Queried {
    /// How many elements.
    pub count: usize,
    /// The first is drawn.
    pub is_visible: bool,
    /// It can be seen, if only through its label, and is enabled.
    pub is_usable: bool,
    /// The property of each; unless that was asked for all, only of a single match.
    pub values: Vec<Value>,
    #[serde(skip_serializing)]
    doc: u32,
}

impl Tab {
    /// Reads a property of a locator's only match, or with `of_all` of each.
    pub async fn query(&self, locator: &Locator, property: &Property, of_all: bool) -> Result<Queried> {
        let want = json!({"property": property, "ofAll": of_all});
        let mut queried: Queried = self.ask_about(locator, "query", &want).await?.unwrap_or_default();
        if *property == Property::Handle {
            for found in &mut queried.values {
                *found = self.selector_of(Key { doc: queried.doc, id: u32::deserialize(&*found).unwrap_or(0) }).into();
            }
        }
        if matches!(property, Property::Box | Property::PaddingBox) {
            for found in &mut queried.values {
                if let Ok(corner) = Point::deserialize(&*found) {
                    let corner = self.on_screen(queried.doc, corner, false).await?;
                    (found["x"], found["y"]) = (corner.x.into(), corner.y.into());
                }
            }
        }
        Ok(queried)
    }

    /// Evaluates an expression in the page's own world, and gives the outcome as JSON. A function is called with a
    /// locator's first match, or with the flag all its matches, and then the argument, which reaches it as data.
    pub async fn call_function(
        &self,
        source: &str,
        argument: Option<&Value>,
        elements: Option<(&Locator, bool)>,
    ) -> Result<String> {
        let mut how = json!({"channel": null, "ofAll": false});
        let mut frame = self.page.main_frame().to_owned();
        if let Some((locator, of_all)) = elements {
            let channel = uuid::Uuid::new_v4().simple().to_string();
            let offered: Queried =
                self.ask_about(locator, "offer", &json!({"channel": channel})).await?.ok_or(Error::Gone)?;
            frame = self.frame_of(offered.doc).unwrap_or(frame);
            how = json!({"channel": channel, "ofAll": of_all});
        }
        if let Some(argument) = argument {
            how["argument"] = argument.clone();
        }
        let (page, function) = (self.page.clone(), script::function_call(source, &how));
        self.await_call(Box::pin(async move { page.evaluate(&frame, &function, None).await })).await
    }

    /// The outcome of the function that a dialog has held up, or `None` if there is none.
    pub async fn finish_call(&self) -> Option<Result<String>> {
        let held = self.held_call.lock().take()?;
        Some(self.await_call(held).await)
    }

    async fn await_call(&self, mut call: BoxFuture<'static, Result<String>>) -> Result<String> {
        let outcome = self.within(self.options.timeouts.navigation, &mut call).await;
        *self.held_call.lock() = (outcome == Err(Error::Dialog)).then_some(call);
        outcome
    }

    /// Whether the page has changed, or set anything off, since [`Tab::begin`].
    pub async fn is_touched(&self) -> bool {
        self.has_asked() || self.ask("isTouched", Value::Null).await.unwrap_or(true) || self.has_asked()
    }

    /// Whether it has started a request, a navigation or a popup since then.
    pub(super) fn has_asked(&self) -> bool {
        self.state().read(|state| state.navigating || state.popups > 0 || state.prompted().next().is_some())
    }

    /// A selector that matches this element alone, for as long as it is on the page.
    pub fn selector_of(&self, element: Key) -> String {
        let memory = self.memory.lock();
        let owner = |key: &Key| memory.documents.get(&key.doc)?.owner;
        let mut parts: Vec<String> = std::iter::successors(Some(element), owner)
            .map(|key| format!("internal:element={}:{}", key.doc, key.id))
            .collect();
        parts.reverse();
        parts.join(" >> internal:control=enter-frame >> ")
    }
}
