//! What it takes for a person to see and work a tab from elsewhere. None of it needs a capture.

use std::time::Duration;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Subject, Tab};
use crate::driver::{Frames, Input, Point, ScreenFrame};
use crate::error::Result;
use crate::stand_in;

/// A screencast that has sent nothing in this time is of a tab that is not drawn, such as one behind another.
const FIRST_FRAME: Duration = Duration::from_secs(1);
/// The pause between two screenshots. With the time to take one, a key then shows in about a tenth of a second.
const BETWEEN_SCREENSHOTS: Duration = Duration::from_millis(40);
/// After so many equal screenshots in a row, which is some seconds, the page is at rest and the pause is longer.
const EQUAL_AT_REST: usize = 50;
const BETWEEN_SCREENSHOTS_AT_REST: Duration = Duration::from_millis(250);
/// A question about the page holds the person's input back no longer than this.
const QUESTION: Duration = Duration::from_secs(2);

/// The pictures of a tab, one after another.
pub struct Film<'a> {
    tab: &'a Tab,
    frames: Option<Frames>,
    /// The screencast has been seen to work.
    is_cast: bool,
    last: Option<ScreenFrame>,
}

/// The options of a `<select>`. The browser draws them in a window of its own, which no picture of the tab has.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct DropDown {
    /// Each option's text, and whether it can be chosen.
    pub options: Vec<(String, bool)>,
    /// The index of the one that is chosen.
    pub selected: i64,
    #[serde(skip_serializing)]
    id: u32,
    #[serde(skip)]
    frame: String,
}

impl Film<'_> {
    /// The next picture that differs from the last. Screenshots stand in where there is no screencast.
    pub async fn next(&mut self) -> ScreenFrame {
        let mut equal = 0;
        loop {
            let pause = if equal < EQUAL_AT_REST { BETWEEN_SCREENSHOTS } else { BETWEEN_SCREENSHOTS_AT_REST };
            let frame = self.take(pause).await;
            equal += 1;
            if let Some(frame) = frame.filter(|frame| self.last.as_ref() != Some(frame)) {
                self.last = Some(frame.clone());
                return frame;
            }
        }
    }

    async fn take(&mut self, pause: Duration) -> Option<ScreenFrame> {
        if let Some(frames) = &mut self.frames {
            let limit = if self.is_cast { Duration::MAX } else { FIRST_FRAME };
            if let Ok(Ok(())) = tokio::time::timeout(limit, frames.changed()).await {
                self.is_cast = true;
                return frames.borrow_and_update().clone();
            }
        }
        tokio::time::sleep(pause).await;
        let picture = self.tab.screenshot(Subject::Screen, "jpeg", true, false).await.ok()?;
        Some(ScreenFrame { jpeg: picture.base64.into(), width: picture.area[2], height: picture.area[3] })
    }
}

impl Tab {
    /// Starts to take pictures, until the result is dropped.
    pub fn film(&self) -> Film<'_> {
        Film { tab: self, frames: self.page.screencast(), is_cast: false, last: None }
    }

    async fn ask_frame<T: DeserializeOwned>(&self, frame: &str, method: &str, argument: Value) -> Result<T> {
        self.within(QUESTION, self.call(frame, 0, method, &argument)).await
    }

    async fn ask_focused<T: DeserializeOwned>(&self, method: &str, argument: Value) -> Result<T> {
        let spot = self.within(QUESTION, stand_in::focused(&*self.page)).await?;
        self.ask_frame(&spot.frame, method, argument).await
    }

    /// What the field with the keyboard holds, if it is one for a password. If no field has it, the page's password
    /// fields are noted, and count as such even when they are revealed.
    pub async fn focused_password(&self) -> Option<String> {
        self.ask_focused("focusedPassword", Value::Null).await.ok().flatten()
    }

    /// To be asked before a press. Gives the list that it would open, if that is a `<select>`'s.
    pub async fn drop_down_at(&self, at: Point) -> Option<DropDown> {
        let spot = self.within(QUESTION, stand_in::under(&*self.page, at)).await.ok()?;
        let found: Option<DropDown> = self.ask_frame(&spot.frame, "dropDownAt", json!(spot.inside(at))).await.ok()?;
        Some(DropDown { frame: spot.frame, ..found? })
    }

    /// Chooses one of its options.
    pub async fn pick(&self, list: &DropDown, index: usize) -> Result<()> {
        self.ask_frame::<Value>(&list.frame, "pickOption", json!({"id": list.id, "index": index})).await.map(drop)
    }

    /// Pastes a text, and leaves the browser's own clipboard alone. A page may take it, to spread a code over boxes.
    pub async fn paste_text(&self, text: &str) -> Result<()> {
        if self.ask_focused("offerPaste", text.into()).await.unwrap_or(false) {
            return Ok(());
        }
        self.input(&[Input::Text(text.into())]).await
    }
}
