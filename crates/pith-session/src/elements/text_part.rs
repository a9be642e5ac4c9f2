//! Working a part of a field's text, and noting what the entering of a whole text has replaced.

use pith_browser::tab::{FieldKind, TextPart};

use super::Element;
use super::confirm::Value;
use crate::{Outcome, Performed, Session};

impl Session {
    pub(super) async fn edit_part(&mut self, element: &Element, part: &TextPart) -> Outcome {
        let field = self.tab().await?.field(element.key).await?;
        let revealed = match part {
            TextPart::Select(words) => TextPart::Select(self.reveal(words)),
            TextPart::Replace { words, text } => {
                TextPart::Replace { words: self.reveal(words), text: self.reveal(text) }
            }
            TextPart::Insert(text) => TextPart::Insert(self.reveal(text)),
        };
        if let Some(text) = revealed.text().filter(|_| field.secret) {
            self.learn_secret("password", text);
        }
        self.viewer.note_own_change(field.key(element.key.doc));
        let tab = self.begin_input().await?;
        let edited = tab.edit_part(element.key, &revealed).await;
        let performed = Performed::EditedPart {
            element: element.clone(),
            part: part.clone(),
            edited: edited.clone().unwrap_or_default(),
            is_password: field.secret,
        };
        self.complete(&tab, edited.map(drop), performed).await?;

        // A changed input commits when it is left. A selection is for the next step, and so is an editor's caret.
        let key = field.key(element.key.doc);
        if revealed.text().is_some()
            && field.kind == FieldKind::Text
            && !field.secret
            && !field.suggests
            && let Ok(now) = tab.field(key).await
        {
            let value = Value::Text { value: now.value, slowly: false };
            self.note_entered(&tab, element.clone(), &field, value, None).await;
            self.note_typing(key);
        }
        Ok(())
    }

    /// What the last look showed in a field.
    pub(super) fn text_in(&self, field: &Element) -> String {
        self.last_look().and_then(|tree| Some(tree.root.get(field.node)?.extra().value.clone())).unwrap_or_default()
    }

    /// Notes that the field which was just filled held this text before, unless it still does.
    pub(super) fn note_replaced(&mut self, was: String) {
        if let Some(Performed::Filled { element, shown, is_password: false, .. }) = self.call.performed.last()
            && was.contains(char::is_alphanumeric)
            && !shown.contains(was.trim())
        {
            self.call.performed.push(Performed::Overwrote { element: element.clone(), was });
        }
    }
}
