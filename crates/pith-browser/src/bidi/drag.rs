//! Drags with the real pointer. A drag and drop that the page starts would be run by the operating system, so page
//! scripts catch it and play it out.

use serde_json::{Value, json};

use super::page::BidiPage;
use crate::driver::{Button, Input, Point};
use crate::error::Result;
use crate::stand_in::{self, ask};

/// A drag that is under way.
#[derive(Clone)]
pub struct Drag {
    /// The frame in which it began.
    source: String,
    at: Point,
    /// What it carries, once the page has started a drag and drop.
    data: Value,
}

impl BidiPage {
    pub async fn press_to_drag(&self, at: Point) -> Result<()> {
        let source = stand_in::under(self, at).await?.frame;
        ask(self, &source, "catchDrag", Value::Null).await?;
        *self.drag.lock() = Some(Drag { source, at, data: Value::Null });
        self.send_input(&[Input::Move(at), Input::Down(Button::Left, 1)]).await
    }

    pub async fn move_held(&self, at: Point) -> Result<bool> {
        let Some(Drag { source, mut data, .. }) = self.drag.lock().clone() else { return Ok(false) };
        if data.is_null() {
            self.send_input(&[Input::Move(at)]).await?;
            data = ask(self, &source, "startDrag", Value::Null).await?;
        }
        let is_drag_and_drop = !data.is_null();
        *self.drag.lock() = Some(Drag { source, at, data });
        Ok(is_drag_and_drop)
    }

    pub async fn let_go(&self, drops: bool) -> Result<bool> {
        let Some(Drag { source, at, data }) = self.drag.lock().take() else { return Ok(false) };
        let mut is_taken = Ok(false);
        if !data.is_null() {
            // Letting go over the element where the drag began would click it.
            self.send_input(&[Input::Move(at)]).await?;
            if drops {
                is_taken = stand_in::drop_carried(self, at, json!([]), data).await;
            }
        }
        // The drop may have replaced the document.
        let _ = ask(self, &source, "endDrag", Value::Null).await;
        self.send_input(&[Input::Up(Button::Left, 1)]).await.and(is_taken)
    }
}
