//! Questions about elements that change nothing: for the locator tools, assertions and highlights.

use pith_view::tree::Key;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::{Value, json};

use super::{Located, Tab};
use crate::error::Result;
use crate::locator::Locator;

/// What to learn about a locator's first match, besides its state.
#[derive(Clone, Copy, Debug)]
pub enum Question {
    /// Nothing more.
    State,
    /// Its value or text, up to so many UTF-16 units.
    Text(usize),
    /// Its attributes and states, and a stable locator for it.
    Facts,
}

/// What a locator matches now, and the state of its first match.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Probe {
    /// How many elements match.
    pub count: usize,
    /// The first is drawn.
    pub visible: bool,
    /// It can be seen, if only through its label, and is enabled.
    pub usable: bool,
    /// The answer to the [`Question`]: a string or an object.
    pub found: Value,
    /// The page's address and title, if the match is in its main frame.
    pub place: Option<(String, String)>,
}

/// The forms and controls below an element.
#[derive(Debug, Deserialize)]
pub struct Controls {
    /// As the locator tools publish them.
    pub report: Value,
    /// The place in the list, and the id, of each button that shows only an icon.
    pub icons: Vec<(usize, u32)>,
}

/// What a field is expected to hold.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, Deserialize)]
#[serde(untagged)]
pub enum Expected {
    /// Ticked or not.
    Ticked(bool),
    /// This text.
    Text(String),
}

/// How a field compares with what was expected.
#[derive(Clone, Debug, Deserialize)]
pub struct Comparison {
    /// It holds that.
    pub same: bool,
    /// What the field shows; nothing for a password.
    pub shown: Option<String>,
    /// What Playwright's `toHaveValue` would read, if the field is a native one.
    pub native: Option<String>,
}

impl Tab {
    /// The main document's own address and title.
    pub async fn place(&self) -> Result<(String, String)> {
        let (url, title): (String, String) = self.ask("place", Value::Null).await?;
        // Chromium's error page has an address of its own, where a person sees the one that failed.
        if url.starts_with("chrome-error:") {
            return Ok(self.state().read(|state| (state.url.clone(), state.title.clone())));
        }
        Ok((url, title))
    }

    /// Looks for a locator without a capture, unless it enters a frame. A frame that is not there matches nothing.
    pub async fn probe(&self, locator: &Locator, question: Question) -> Result<Probe> {
        let want = match question {
            Question::State => Value::Null,
            Question::Text(units) => json!({"text": units}),
            Question::Facts => json!({"facts": true}),
        };
        Ok(self.ask_about(locator, "probe", &want).await?.unwrap_or_default())
    }

    /// Lists up to `most` controls below an element, and with `icons` says which of them show only an icon.
    pub async fn controls(&self, root: Key, most: usize, icons: bool) -> Result<Controls> {
        self.ask_in(root.doc, "controls", json!({"id": root.id, "max": most, "tooltips": icons})).await
    }

    /// The texts of the tooltips that are showing and may be this element's.
    pub async fn tooltips(&self, element: Key) -> Result<Vec<String>> {
        self.ask_in(element.doc, "tooltips", element.id.into()).await
    }

    /// The tooltip that the browser itself draws for an element.
    pub async fn title_of(&self, element: Key) -> Result<Option<String>> {
        self.ask_in(element.doc, "titleOf", element.id.into()).await
    }

    /// Compares a field with what is expected. `None` if the element is no field of that kind.
    pub async fn compare_value(&self, field: Key, expected: &Expected) -> Result<Option<Comparison>> {
        self.ask_in(field.doc, "compareValue", json!({"id": field.id, "wanted": expected})).await
    }

    /// The control that opens the collapsed section or tab in which a field of this name is hidden.
    pub async fn opener_of(&self, doc: u32, name: &str) -> Result<Option<Key>> {
        let id: u32 = self.ask_in(doc, "openerOf", name.into()).await?;
        Ok((id != 0).then_some(Key { doc, id }))
    }

    /// The widget of several parts, such as radio buttons or the segments of a date, that has a name as its caption.
    pub async fn widget_captioned(&self, doc: u32, name: &str) -> Result<Option<Located>> {
        let found: Option<(u32, u32)> = self.ask_in(doc, "widgetCaptioned", name.into()).await?;
        Ok(found.map(|(id, node)| Located { key: Key { doc, id }, node: Key { doc, id: node }, visible: true }))
    }

    /// The control that opens the one closed menu that has an entry of this name or, if a pattern's source and flags are
    /// given, one that matches it.
    pub async fn menu_opener_of(&self, doc: u32, name: &str, pattern: Option<(&str, &str)>) -> Result<Option<Key>> {
        let id: u32 = self.ask_in(doc, "menuOpenerOf", json!({"name": name, "pattern": pattern})).await?;
        Ok((id != 0).then_some(Key { doc, id }))
    }

    /// Outlines an element, with further CSS declarations.
    pub async fn highlight(&self, element: Key, style: &str) -> Result<()> {
        self.ask_in::<IgnoredAny>(element.doc, "highlight", json!({"id": element.id, "style": style})).await.map(drop)
    }

    /// Removes an element's outline, or with an id of 0 every outline in its document.
    pub async fn remove_highlight(&self, element: Key) -> Result<()> {
        self.ask_in::<IgnoredAny>(element.doc, "highlight", json!({"id": element.id, "style": null})).await.map(drop)
    }
}
