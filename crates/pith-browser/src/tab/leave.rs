//! Leaving a field so that it commits, and coming back to it.

use pith_view::tree::Key;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Routine, Tab};
use crate::error::Result;

/// How a field that was typed in stands now.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Standing {
    /// It still has the keyboard.
    pub has_keyboard: bool,
    /// Leaving it would end a search, or cancel an edit in place.
    pub must_stay: bool,
    /// Something to choose from has opened at it.
    pub shows_suggestions: bool,
    /// It is one of a form's fields, and no box for a query.
    pub is_form_field: bool,
}

/// What a page has made of input so far.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Reaction {
    /// Nothing has changed.
    Nothing,
    /// It has changed, and is done.
    Drawn,
    /// It has started a request, a timer or other work that ends later.
    UnderWay,
}

impl Tab {
    /// How a field that was typed in stands now.
    pub async fn standing(&self, key: Key) -> Result<Standing> {
        self.ask_in(key.doc, "fieldStanding", key.id.into()).await
    }

    /// Whether an element is a part of a field's widget, or of what that has opened.
    pub async fn is_part_of(&self, part: Key, field: Key) -> bool {
        let both = json!({"id": field.id, "part": part.id});
        part.doc == field.doc && self.ask_in(field.doc, "isPartOfWidget", both).await.unwrap_or(false)
    }

    /// Takes the keyboard from a field, and closes what the field leaves open.
    pub async fn leave(&self, key: Key) -> Result<()> {
        if self.ask_in(key.doc, "leaveField", key.id.into()).await? {
            self.follow_routine(Routine::ClosePopUp, key, Value::Null).await?;
        }
        Ok(())
    }

    /// Gives the keyboard back to a field that was left, unless something else has taken it.
    pub async fn return_to(&self, key: Key) -> Result<()> {
        self.ask_in::<Value>(key.doc, "returnToField", key.id.into()).await.map(drop)
    }

    /// What the page has made of the input since [`Tab::begin`].
    pub async fn reaction(&self, doc: u32) -> Reaction {
        let reaction = self.ask_in(doc, "reaction", Value::Null).await.unwrap_or(Reaction::UnderWay);
        if self.has_asked() { Reaction::UnderWay } else { reaction }
    }
}
