//! Following a routine of `page/widgets/`. The page decides on each move from what its widget shows, and the engine
//! makes the move with real input.

use std::time::Duration;

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use pith_view::tree::Key;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::options::no_option;
use super::{Choice, Click, Gesture, Tab};
use crate::driver::{Button, Input, Point};
use crate::error::{Error, Result, Unusable};

/// A way to work a widget that takes more than one piece of input.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Routine {
    /// Moves a slider or a spin button to a value.
    Slide,
    /// Types each part of a date or a time into its own segment.
    Segments,
    /// Spreads a code over its boxes.
    Boxes,
    /// Types a date in the field's own format.
    Date,
    /// Clicks a day in the calendar that a field opens.
    Calendar,
    /// Ticks some of a group's radio buttons or tick boxes.
    Group,
    /// Removes one of the tags that a field shows.
    RemoveTag,
    /// Closes what a field has opened.
    ClosePopUp,
    /// Closes what earlier input has opened over an element.
    ClearWay,
}

/// See `Move` in `page/widgets/moves.js`.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Move {
    Reach(u32),
    Focus {
        id: u32,
        select: bool,
    },
    Press {
        key: String,
        times: usize,
    },
    Keys(String),
    Insert(String),
    Click(u32),
    ClickAt(Point),
    PointAt(Point),
    /// The page script is about to tell this element of a press, which only a record of gestures needs to know.
    NotePress(u32),
    Blur,
    Pause,
    Done(Vec<String>),
    Fail(Unusable),
    Missing {
        wanted: String,
        offered: Vec<String>,
    },
}

impl Tab {
    /// Follows a routine on an element to its end, and gives the texts that it ends with.
    pub(super) async fn follow_routine(&self, routine: Routine, key: Key, given: Value) -> Result<Vec<String>> {
        let start = json!({"routine": routine, "id": key.id, "given": given});
        let number: u32 = self.ask_in(key.doc, "startRoutine", start).await?;
        loop {
            match self.ask_in(key.doc, "nextMove", number.into()).await? {
                Move::Reach(id) => self.reach(Key { id, ..key }).await?,
                Move::Focus { id, select } => self.focus(Key { id, ..key }, select).await?,
                Move::Press { key, times } => self.press_times(&key, times).await?,
                Move::Keys(text) => self.type_keys(&text, Duration::ZERO).await?,
                Move::Insert(text) => self.type_at_once(&text).await?,
                Move::Click(id) => self.click(Key { id, ..key }, &Click::default()).await?,
                Move::ClickAt(point) => {
                    let at = self.on_screen(key.doc, point, false).await?;
                    self.input(&[Input::Move(at), Input::Down(Button::Left, 1), Input::Up(Button::Left, 1)]).await?;
                    self.note_gesture(Gesture::ClickAt(at));
                }
                Move::PointAt(point) => self.point_at(key.doc, point).await?,
                Move::NotePress(id) => {
                    self.note_gesture(Gesture::PressEvents(self.locator_for_record(Key { id, ..key }).await))
                }
                Move::Blur => self.blur(key.doc).await?,
                Move::Pause => self.pause().await?,
                Move::Done(texts) => return Ok(texts),
                Move::Fail(why) => return Err(why.into()),
                Move::Missing { wanted, offered } => return Err(no_option(&Choice::Text(wanted), offered)),
            }
        }
    }

    /// The same for a routine that gives a widget its value. One that takes the page away, or opens a dialog, has done so.
    pub(super) async fn set_by_routine(&self, routine: Routine, key: Key, given: Value) -> Result<Vec<String>> {
        let document = self.state().read(|state| state.documents);
        let has_left = || self.state().read(|state| state.navigating || state.documents != document);
        match self.follow_routine(routine, key, given).await {
            Err(Error::Dialog | Error::Closed) => Ok(Vec::new()),
            Err(Error::Gone) if has_left() => Ok(Vec::new()),
            outcome => outcome,
        }
    }

    /// Closes a pop-up that earlier input has opened over an element. Whether that helped is seen by aiming again.
    pub(super) fn clear_way(&self, key: Key) -> BoxFuture<'_, ()> {
        self.follow_routine(Routine::ClearWay, key, Value::Null).map(drop).boxed()
    }

    /// Moves the pointer to a point of a document.
    pub(super) async fn point_at(&self, doc: u32, point: Point) -> Result<()> {
        self.input(&[Input::Move(self.on_screen(doc, point, false).await?)]).await
    }

    async fn press_times(&self, chord: &str, times: usize) -> Result<()> {
        let stroke = self.chord(chord)?;
        let strokes: Vec<Input> = std::iter::repeat_n(stroke, times).flatten().collect();
        self.input(&strokes).await?;
        for _ in 0..times {
            self.note_gesture(Gesture::Press(chord.to_owned()));
        }
        Ok(())
    }
}
