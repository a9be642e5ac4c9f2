//! Putting text and ticks into fields, and reading them back.

use std::time::Duration;

use pith_view::tree::Key;
use serde::Deserialize;
use serde_json::json;

use super::pointer::Aiming;
use super::{Click, Gesture, Routine, Tab};
use crate::driver::{Input, Point};
use crate::error::{Error, Held, Result, Takes, Unusable};
use crate::keys;

/// The page reads back so many characters of a field, which is more than any reply quotes.
const LONGEST_READ_BACK: usize = 2000;
/// Editors learn of a new selection from an event that comes up to two frames later.
const SELECTION_HEARD: Duration = Duration::from_millis(30);
/// In bytes. A masked field, which may answer to keys alone, holds a code, a number or a date, and nothing longer.
const LONGEST_MASKED_TEXT: usize = 64;
/// In pixels. The search box of a drop-down is narrower than this until it is typed in, and lies under its placeholder.
const NARROWEST_FIELD: f64 = 30.0;

/// How a field takes its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum FieldKind {
    /// An input or a text area.
    Text,
    /// A date, time, colour or range.
    Picker,
    /// A code editor.
    Editor,
    /// Editable content.
    Rich,
    /// A `<select>`.
    Select,
    /// A tick box, radio button or switch.
    Toggle,
    /// A file input.
    File,
    /// A scripted slider, or a spin button that takes no text.
    Slider,
    /// Radio buttons or tick boxes that belong together.
    Group,
    /// Anything else.
    Other,
}

/// The field that a target stands for.
#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Field {
    id: u32,
    /// How it takes its value.
    pub kind: FieldKind,
    /// It cannot be edited.
    pub readonly: bool,
    /// It offers options as one types, of which one is to be picked.
    pub suggests: bool,
    /// It opens a list of options, and takes no text.
    pub only_chooses: bool,
    /// It shows the options that it holds as tags.
    pub has_tags: bool,
    /// It is a `<select>` at another option than its first, which may be only a prompt.
    pub has_choice: bool,
    /// It is an input that is hidden, and worked through what is drawn for it.
    pub is_restyled: bool,
    /// It cannot be used.
    pub disabled: bool,
    /// `None` if it is partly ticked.
    pub checked: Option<bool>,
    /// It holds a password.
    pub secret: bool,
    /// What it holds; never a password.
    pub value: String,
}

impl Field {
    /// Its identity, given its document.
    pub fn key(&self, doc: u32) -> Key {
        Key { doc, id: self.id }
    }
}

/// What a field made of its text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Filled {
    /// It holds exactly that.
    Exactly,
    /// It holds the same letters and digits, laid out like this.
    Formatted(String),
}

/// How what a field holds compares with a text.
#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Verdict {
    Same,
    /// The same letters and digits, laid out in another way.
    Formatted,
    Different,
}

#[derive(Deserialize)]
struct ReadBack {
    verdict: Verdict,
    value: Held,
}

/// What has become of the row or card around a field since it was worked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum RecordState {
    /// It still shows all that it showed.
    Same,
    /// Some of that has changed, so it may be another.
    Changed,
    /// A list has given the field's element to another row.
    Other,
}

impl Tab {
    /// What has become of the record around a field that was worked.
    pub async fn record_state(&self, key: Key) -> Result<RecordState> {
        self.ask_in(key.doc, "recordState", key.id.into()).await
    }

    /// The field that an element is, labels or holds.
    pub async fn field(&self, key: Key) -> Result<Field> {
        self.ask_in(key.doc, "inspectField", key.id.into()).await
    }

    /// A field that was worked, as it is now, also if the page has drawn it anew since.
    pub async fn field_now(&self, key: Key) -> Result<Field> {
        match self.field(key).await {
            Err(Error::Gone) => self.field(self.successor(key).await?).await,
            field => field,
        }
    }

    async fn successor(&self, key: Key) -> Result<Key> {
        match self.ask_in(key.doc, "successor", key.id.into()).await? {
            0 => Err(Error::Gone),
            id => Ok(Key { id, ..key }),
        }
    }

    /// Takes the keyboard from the focused element of a document.
    pub async fn blur(&self, doc: u32) -> Result<()> {
        self.ask_in::<serde_json::Value>(doc, "blur", serde_json::Value::Null).await?;
        self.note_gesture(Gesture::Blur);
        Ok(())
    }

    /// Gives an element the keyboard.
    pub async fn focus(&self, key: Key, select: bool) -> Result<()> {
        let how = json!({"id": key.id, "select": select});
        let element = self.locator_for_record(key).await;
        if !self.ask_in::<bool>(key.doc, "focusField", how.clone()).await? {
            self.click(key, &Click::default()).await?;
            if !self.ask_in::<bool>(key.doc, "focusField", how).await? {
                return Err(Unusable::LosesFocus.into());
            }
        }
        self.note_gesture(Gesture::Focus { element, selected: select });
        Ok(())
    }

    /// The routine by which a widget takes this text, if typing it into one field would not do.
    pub async fn routine_for(&self, key: Key, text: &str) -> Result<Option<Routine>> {
        self.ask_in(key.doc, "routineFor", json!({"id": key.id, "text": text})).await
    }

    /// What a field says that it takes, if this text is something else.
    pub async fn takes_instead(&self, key: Key, text: &str) -> Option<Takes> {
        self.ask_in(key.doc, "takesInstead", json!({"id": key.id, "text": text})).await.ok().flatten()
    }

    /// Gives a widget a value by its routine.
    pub async fn fill_by(&self, routine: Routine, key: Key, text: &str) -> Result<Filled> {
        let shown = self.set_by_routine(routine, key, text.into()).await?;
        Ok(shown.into_iter().find(|shown| shown != text).map_or(Filled::Exactly, Filled::Formatted))
    }

    /// Replaces a field's content, at once or with `keys` between keystrokes, and checks that it took. A text field that
    /// refuses the text is put back as it was.
    pub async fn fill(&self, target: Key, text: &str, keys: Option<Duration>) -> Result<Filled> {
        let field = self.field(target).await?;
        let key = field.key(target.doc);
        match field.kind {
            _ if field.disabled => return Err(Unusable::Disabled.into()),
            _ if field.readonly => return Err(Unusable::ReadOnly.into()),
            FieldKind::Text | FieldKind::Picker | FieldKind::Editor | FieldKind::Rich => {}
            _ => return Err(Unusable::NotATextField.into()),
        }
        let what = json!({"id": key.id, "text": text});
        if let Some(takes) = self.ask_in(key.doc, "approachField", what.clone()).await? {
            return Err(Unusable::WrongFormat { takes }.into());
        }
        self.reach(key).await?;
        if field.kind == FieldKind::Picker {
            let takes: Option<Takes> = self.ask_in(key.doc, "setPicker", what).await?;
            return takes.map_or(Ok(Filled::Exactly), |takes| Err(Unusable::WrongFormat { takes }.into()));
        }

        let mut held = self.replace_text(key, &field, text, keys).await;
        // Masks often answer keys alone.
        if held.as_ref().is_ok_and(|held| held.verdict == Verdict::Different)
            && keys.is_none()
            && field.kind == FieldKind::Text
            && text.len() <= LONGEST_MASKED_TEXT
            && !text.contains(char::is_control)
        {
            held = self.replace_text(key, &field, text, Some(Duration::ZERO)).await;
        }
        match held {
            Ok(ReadBack { verdict: Verdict::Different, value }) => Err(self.refuse(key, &field, text, value).await),
            Ok(ReadBack { verdict: Verdict::Formatted, value: Held::Text(shown) }) => Ok(Filled::Formatted(shown)),
            // A field that opens a dialog as soon as it is filled has taken its text.
            Ok(_) | Err(Error::Dialog | Error::Closed) => Ok(Filled::Exactly),
            Err(error) => Err(error),
        }
    }

    /// Puts back a field that has made something else of a text, and gives the error that says so. A password and an
    /// editor's formatting are not known, so they cannot be put back.
    pub async fn refuse(&self, key: Key, before: &Field, text: &str, holds: Held) -> Error {
        let takes = self.takes_instead(key, text).await;
        let is_known = before.kind == FieldKind::Text && (!before.secret || before.value.is_empty());
        let is_as_it_was = holds == Held::Text(before.value.clone())
            || is_known
                && self
                    .replace_text(key, before, &before.value, None)
                    .await
                    .is_ok_and(|held| held.verdict != Verdict::Different);
        Unusable::RefusedText { holds, takes, is_as_it_was }.into()
    }

    async fn replace_text(&self, key: Key, field: &Field, text: &str, keys: Option<Duration>) -> Result<ReadBack> {
        self.focus(key, true).await?;
        if field.kind != FieldKind::Text {
            self.press("ControlOrMeta+a").await?;
            tokio::time::sleep(SELECTION_HEARD).await;
        }
        let pastes = field.kind == FieldKind::Editor || field.kind == FieldKind::Rich && text.contains('\n');
        match keys.filter(|_| field.kind != FieldKind::Editor) {
            _ if text.is_empty() => self.press("Delete").await?,
            Some(pause) => self.type_keys(text, pause).await?,
            None if pastes && self.ask_in(key.doc, "paste", text.into()).await? => {}
            None => self.insert(text).await?,
        }
        let is_editor = field.kind == FieldKind::Editor;
        let read = async || {
            let held = self.ask_in(key.doc, "readBack", json!({"id": key.id, "text": text, "copy": is_editor}));
            match if is_editor { self.with_all_selected(held).await } else { held.await } {
                // A field that goes as soon as it is filled has taken its text.
                Err(Error::Gone) => Ok(ReadBack { verdict: Verdict::Same, value: Held::Text(text.into()) }),
                held => held,
            }
        };
        let held: ReadBack = read().await?;
        if held.verdict != Verdict::Different {
            return Ok(held);
        }
        self.pause().await?;
        read().await
    }

    /// Enters a text at once, inside one stroke of a key.
    async fn insert(&self, text: &str) -> Result<()> {
        match self.input(&keys::composed(text)).await {
            // A prompt of the browser keeps only the key from the page.
            Err(Error::InputBlocked) => self.input(&[Input::Text(text.into())]).await,
            sent => sent,
        }
    }

    /// The same as a gesture in a widget.
    pub(super) async fn type_at_once(&self, text: &str) -> Result<()> {
        self.insert(text).await?;
        self.note_gesture(Gesture::Keys(text.to_owned()));
        Ok(())
    }

    /// What a field holds in place of a text. `None` if it holds that text, or can no longer be read.
    pub async fn holds_instead(&self, key: Key, text: &str) -> Option<Held> {
        let read = async |key: Key| {
            self.ask_in::<ReadBack>(key.doc, "readBack", json!({"id": key.id, "text": text, "copy": false})).await
        };
        let held = match read(key).await {
            Err(Error::Gone) => read(self.successor(key).await.ok()?).await.ok()?,
            held => held.ok()?,
        };
        (held.verdict == Verdict::Different).then_some(held.value)
    }

    /// Presses a key or a chord on an element.
    pub async fn press_on(&self, key: Key, chord: &str) -> Result<()> {
        if !self.ask_in::<bool>(key.doc, "focusField", json!({"id": key.id, "select": false})).await? {
            return Err(Unusable::TakesNoKeys.into());
        }
        self.press(chord).await
    }

    /// All of a code editor's text, of which it draws only a part.
    pub async fn editor_text(&self, key: Key) -> Result<String> {
        self.focus(key, true).await?;
        self.with_all_selected(self.ask_in(key.doc, "editorText", key.id.into())).await
    }

    /// Reads from the focused editor, and leaves the caret at its end: the next key would replace a selection.
    async fn with_all_selected<T>(&self, read: impl Future<Output = Result<T>>) -> Result<T> {
        self.press("ControlOrMeta+a").await?;
        let held = read.await?;
        self.press("ArrowRight").await.map(|()| held)
    }

    /// What the page's password fields hold, to be kept out of what a script or a request gives.
    pub async fn passwords(&self) -> Vec<String> {
        let mut passwords = Vec::new();
        for doc in self.documents() {
            passwords.extend(
                self.ask_in::<Vec<String>>(doc, "passwords", serde_json::Value::Null).await.unwrap_or_default(),
            );
        }
        passwords
    }

    /// Scrolls to a field, and fails if a person could not get at it.
    pub(super) async fn reach(&self, key: Key) -> Result<()> {
        let focused: u32 = self.ask_in(key.doc, "focusedField", serde_json::Value::Null).await?;
        let tiny = focused == key.id
            && self.ask_in::<serde_json::Value>(key.doc, "box", key.id.into()).await?["width"].as_f64()
                < Some(NARROWEST_FIELD);
        if !tiny {
            self.aim(key, Aiming { clears: true, ..Aiming::default() }).await?;
        }
        // What the field opens would answer to a pointer that was left lying there.
        match self.ask_in::<Option<Point>>(key.doc, "placeForPointer", key.id.into()).await? {
            Some(point) => self.point_at(key.doc, point).await,
            None => Ok(()),
        }
    }

    /// Types with real keys after what a field holds, and fails if it takes none of them.
    pub async fn type_into(&self, target: Key, text: &str, pause: Duration) -> Result<()> {
        let field = self.field(target).await?;
        let key = field.key(target.doc);
        if field.disabled || field.readonly {
            return Err(if field.disabled { Unusable::Disabled } else { Unusable::ReadOnly }.into());
        }
        self.reach(key).await?;
        if !self.ask_in::<bool>(key.doc, "focusField", json!({"id": key.id, "select": false})).await? {
            return Err(Unusable::TakesNoKeys.into());
        }
        if field.kind == FieldKind::Rich {
            self.press("ControlOrMeta+End").await?;
        }
        let held = async || {
            let what = json!({"id": key.id, "text": "", "copy": false});
            self.ask_in::<ReadBack>(key.doc, "readBack", what).await.ok().map(|held| held.value)
        };
        // Enter may send the text off, and only the start of a long value is read back.
        let is_whole = |held: &Held| !matches!(held, Held::Text(start) if start.len() >= LONGEST_READ_BACK);
        let before = held().await.filter(|before| is_whole(before) && !text.is_empty() && !text.contains('\n'));
        self.type_keys(text, pause).await?;
        let unchanged = async || field.kind == FieldKind::Text && before.is_some() && held().await == before;
        let is_ignored = unchanged().await && self.pause().await.is_ok() && unchanged().await;
        // A field of tags is empty again once it has made them.
        if is_ignored && (before != Some(Held::Text(String::new())) || self.holds_instead(key, text).await.is_some()) {
            return Err(Unusable::IgnoredKeys.into());
        }
        Ok(())
    }

    /// Types with real keys wherever the keyboard is.
    pub async fn type_keys(&self, text: &str, pause: Duration) -> Result<()> {
        for c in text.replace("\r\n", "\n").chars() {
            self.input(&keys::stroke(c)).await?;
            tokio::time::sleep(pause).await;
        }
        self.note_gesture(Gesture::Keys(text.to_owned()));
        Ok(())
    }

    /// Ticks or unticks, and checks that it took.
    pub async fn check(&self, target: Key, wanted: bool) -> Result<()> {
        let mut field = self.field(target).await?;
        let key = field.key(target.doc);
        if field.kind != FieldKind::Toggle {
            return Err(Unusable::NotAToggle.into());
        }
        // From partly ticked, a click may go either way.
        if field.checked.is_none() {
            self.click(key, &Click::default()).await?;
            self.pause().await?;
            field = self.field(key).await?;
        }
        if field.checked == Some(wanted) {
            return Ok(());
        }
        self.click(key, &Click::default()).await?;
        let took = async || self.field(key).await.map_or(true, |field| field.checked == Some(wanted));
        if took().await || self.pause().await.is_err() || took().await {
            return Ok(());
        }
        Err(Unusable::RefusedTick { wanted }.into())
    }
}
