//! Selecting or replacing some words of a field or an editor, or adding at its caret. `text-part.js` decides the steps.

use pith_view::tree::Key;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{FieldKind, Tab};
use crate::driver::Input;
use crate::error::{Error, Result, Unusable};

/// So many presses of a key are sent at once. A slow editor answers them well within the patience for one call.
const PRESSES_AT_ONCE: usize = 20;

/// What to do to a part of a field's text.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TextPart {
    /// Select these words.
    Select(String),
    /// Put a text in place of some words.
    Replace {
        /// The words that go.
        words: String,
        /// What takes their place.
        text: String,
    },
    /// Add this text at the caret or after the selection; in a field that has neither, at its end.
    Insert(String),
}

impl TextPart {
    /// The text that it enters.
    pub fn text(&self) -> Option<&str> {
        match self {
            Self::Select(_) => None,
            Self::Replace { text, .. } | Self::Insert(text) => Some(text),
        }
    }

    fn words(&self) -> Option<&str> {
        match self {
            Self::Select(words) | Self::Replace { words, .. } => Some(words),
            Self::Insert(_) => None,
        }
    }
}

/// One move of the selection.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
#[allow(missing_docs, reason = "the fields are what their variants describe")]
pub enum Selecting {
    /// A chord, pressed so many times.
    Keys { chord: String, times: usize },
    /// A range of a native field's value, in UTF-16 units.
    Offsets { start: usize, end: usize },
    /// The words where they come for this time in editable content, counted from 1.
    Occurrence { words: String, number: usize },
}

/// How a part of a text was worked.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct EditedPart {
    /// The words as the field had them; empty for an insertion.
    pub found: String,
    /// How the selection came to them.
    pub moves: Vec<Selecting>,
}

/// What the page asks for next.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Step {
    /// The field takes the keyboard only when it is clicked.
    Focus,
    Type,
    Settle,
    Done(Option<String>),
    Problem(Unusable),
    #[serde(untagged)]
    Move(Selecting),
}

impl Tab {
    /// Works a part of a field's text, and checks that the field took it.
    pub async fn edit_part(&self, target: Key, part: &TextPart) -> Result<EditedPart> {
        let field = self.field(target).await?;
        let key = field.key(target.doc);
        match field.kind {
            _ if field.disabled => return Err(Unusable::Disabled.into()),
            _ if field.readonly && part.text().is_some() => return Err(Unusable::ReadOnly.into()),
            // Whether it has some words would tell of the password.
            _ if field.secret && part.words().is_some() => return Err(Unusable::HasNoParts.into()),
            FieldKind::Text | FieldKind::Rich | FieldKind::Editor => self.reach(key).await?,
            _ => return Err(Unusable::HasNoParts.into()),
        }
        let (mut edited, mut is_entered) = (EditedPart::default(), false);
        let what = json!({"id": key.id, "words": part.words(), "text": part.text()});
        let mut step = self.ask_in(key.doc, "beginTextPart", what).await;
        loop {
            match step {
                Ok(Step::Focus) => self.focus(key, false).await?,
                Ok(Step::Type) => self.input(&[Input::Text(part.text().unwrap_or_default().into())]).await?,
                Ok(Step::Settle) => {
                    is_entered = true;
                    // What keeps the page from settling also fails the next step.
                    let _ = self.pause().await;
                }
                Ok(Step::Move(selecting)) => {
                    if let Selecting::Keys { chord, times } = &selecting {
                        self.press_often(chord, *times).await?;
                    }
                    if !is_entered {
                        edited.moves.push(selecting);
                    }
                }
                Ok(Step::Done(found)) => return Ok(EditedPart { found: found.unwrap_or_default(), ..edited }),
                Ok(Step::Problem(why)) => return Err(why.into()),
                // A page that leaves, or opens a dialog, in answer to the text has taken it.
                Err(Error::Gone | Error::Dialog | Error::Closed) if is_entered => {
                    return Ok(EditedPart { found: part.words().unwrap_or_default().into(), ..edited });
                }
                Err(error) => return Err(error),
            }
            step = self.ask_in(key.doc, "nextStep", Value::Null).await;
        }
    }

    /// Presses a chord's key so many times while its other keys are held.
    async fn press_often(&self, chord: &str, times: usize) -> Result<()> {
        let events = self.chord(chord)?;
        let (downs, rest) = events.split_at((events.len() / 2).saturating_sub(1));
        let (press, ups) = rest.split_at(rest.len().min(2));
        for done in (0..times).step_by(PRESSES_AT_ONCE) {
            let presses = std::iter::repeat_n(press, PRESSES_AT_ONCE.min(times - done)).flatten();
            self.input(&downs.iter().chain(presses).chain(ups).cloned().collect::<Vec<_>>()).await?;
        }
        Ok(())
    }
}
