//! Assertions for writing tests. Each waits for a while, as Playwright's do.

use pith_browser::locator::Locator;
use pith_browser::tab::Expected;
use pith_view::named::Want;
use pith_view::tree::{Flags, Key, Node};
use pith_view::{Query, Role};
use serde_json::json;

use crate::action::Assertion;
use crate::{Data, Outcome, Performed, Session, Target, Unmet};

/// In bytes: enough of a list's text to see what it has instead.
const LIST_START: usize = 200;

/// What one check of an assertion found.
type Checked = Result<Performed, Box<Unmet>>;

/// Whether the node is a field that shows the text: as its value, its placeholder, or an option of an open list.
fn field_shows(node: &Node, query: &Query) -> bool {
    if node.is(Flags::NATIVE) && node.role == Role::Listbox {
        return node.children.iter().any(|option| query.matches(&option.name));
    }
    let extra = node.extra();
    node.is_field() && query.matches(if extra.value.is_empty() { &extra.placeholder } else { &extra.value })
}

/// The node's text, without the names that only a screen reader gives: those of icons, pictures and fields.
fn drawn_words(node: &Node) -> String {
    if node.is_field() {
        return format!(" {} ", node.extra().value);
    }
    if !node.children.is_empty() {
        return node.children.iter().map(|child| drawn_words(child)).collect();
    }
    let is_drawn = node.role == Role::Text || node.is_control() && !node.is(Flags::ICON) && !node.role.is_toggle();
    if is_drawn { node.name.to_string() } else { String::new() }
}

impl Session {
    pub(crate) async fn assert(&mut self, assertion: &Assertion) -> Outcome {
        let patience = self.action_patience();
        loop {
            let checked = match assertion {
                Assertion::ElementVisible { role, name } => self.check_element(role, name).await?,
                Assertion::TextVisible(text) => self.check_text(text).await?,
                Assertion::ListShows { target, items } => self.check_list(target, items).await?,
                Assertion::Holds { target, expected } => self.check_value(target, expected).await?,
            };
            match checked {
                Ok(seen) => {
                    self.call.performed.push(seen);
                    return Ok(());
                }
                Err(unmet) => patience.pause_or(*unmet).await?,
            }
        }
    }

    /// Whether a person can see the text in a part of the page. `places` are its element, or its documents.
    async fn shows(&mut self, part: &Node, places: &[Key], text: &str) -> Outcome<bool> {
        // Captures have the names of secrets in place of their values.
        let query = Query::text(&self.secrets.hide(text))?;
        if !query.is_in(part) {
            return Ok(false);
        }
        let (tab, words) = (self.tab().await?, self.reveal(text));
        let mut is_hidden = false;
        for &place in places {
            match tab.sees_text(place, &words).await {
                Ok(Some(true)) => return Ok(true),
                Ok(Some(false)) => is_hidden = true,
                // A frame may have gone since the capture.
                Ok(None) | Err(pith_browser::Error::Gone) => {}
                Err(error) => return Err(error.into()),
            }
        }
        let is_in_field = !part.select(&|node| field_shows(node, &query)).is_empty();
        // The document's text lacks what a stylesheet adds, and the words on an `<input>` that is a button.
        Ok(is_in_field || !is_hidden && query.matches(&drawn_words(part)))
    }

    async fn check_element(&mut self, role: &str, name: &str) -> Outcome<Checked> {
        let locator = Locator::from_object(&json!({"kind": "role", "role": role, "name": name, "visible": true}))?;
        let (role, name) = (role.to_owned(), name.to_owned());
        self.look().await?;
        let tab = self.tab().await?;
        for doc in tab.documents() {
            if let Some(found) = tab.locate(doc, &locator).await.unwrap_or_default().first.first() {
                let locator = if self.config().suggests_locators { tab.suggest(found.key).await.ok() } else { None };
                return Ok(Ok(Performed::SawElement { role, name, locator }));
            }
        }
        Ok(Err(Box::new(Unmet::Element { role, name })))
    }

    async fn check_text(&mut self, text: &str) -> Outcome<Checked> {
        let tree = self.look().await?;
        let documents: Vec<Key> = self.tab().await?.documents().into_iter().map(|doc| Key { doc, id: 0 }).collect();
        if self.shows(&tree.root, &documents, text).await? {
            return Ok(Ok(Performed::SawText(text.to_owned())));
        }
        Ok(Err(Box::new(Unmet::Text(text.to_owned()))))
    }

    async fn check_list(&mut self, target: &Target, items: &[String]) -> Outcome<Checked> {
        let list = self.resolve(target, Want::Any).await?;
        let tree = self.look().await?;
        let part = self.tab().await?.part(&tree, list.key).await?;
        let mut missing = Vec::new();
        for item in items {
            if !self.shows(&part, &[list.key], item).await? {
                missing.push(item.clone());
            }
        }
        if missing.is_empty() {
            return Ok(Ok(Performed::SawItems { list, items: items.to_vec() }));
        }
        Ok(Err(Box::new(Unmet::Items { list, missing, shows: part.content(LIST_START) })))
    }

    async fn check_value(&mut self, target: &Target, expected: &Expected) -> Outcome<Checked> {
        let field = self.resolve(target, Want::Field).await?;
        let revealed = match expected {
            Expected::Text(text) => Expected::Text(self.reveal(text)),
            ticked => ticked.clone(),
        };
        let expected = expected.clone();
        let Some(comparison) = self.tab().await?.compare_value(field.key, &revealed).await? else {
            return Err(Unmet::WrongKind { field, expected }.into());
        };
        if comparison.same {
            return Ok(Ok(Performed::SawValue { field, expected, comparison }));
        }
        Ok(Err(Box::new(Unmet::Value { field, expected, shown: comparison.shown })))
    }

    pub(crate) async fn suggest_locator(&mut self, target: &Target) -> Outcome<Data> {
        let element = self.resolve(target, Want::Any).await?;
        match self.tab().await?.suggest(element.key).await {
            Ok(locator) => Ok(Data::Locator(locator)),
            Err(error) => Err(self.error_about(element, error).await),
        }
    }
}
