//! Drags and drops. One that the page starts would be run by the operating system, so it is caught and played out here.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::page::CdpPage;
use crate::driver::{Button, Input, Point};
use crate::error::Result;
use crate::stand_in;

/// How long after a move Chromium may take to say that it has started a drag.
const DRAG_STARTS: Duration = Duration::from_millis(25);
/// How long a page may take to accept a drop. Some draw their drop zone only once something is dragged over them.
const DROP_ACCEPTED: Duration = Duration::from_millis(300);
/// Copy, link and move: a file manager allows them all.
const EVERY_OPERATION: u32 = 1 | 2 | 16;
const OUTSIDE_THE_PAGE: Point = Point { x: -1.0, y: -1.0 };

impl CdpPage {
    pub async fn press_to_drag(&self, at: Point) -> Result<()> {
        self.dragged.update(Option::take);
        self.session.tell("Input.setInterceptDrags", json!({"enabled": true}));
        self.send_input(&[Input::Move(at), Input::Down(Button::Left, 1)]).await
    }

    pub async fn move_held(&self, at: Point) -> Result<bool> {
        if let Some(data) = self.dragged.read(Clone::clone) {
            self.hands.lock().at = at;
            return self.send_drag("dragOver", at, &data).await.map(|()| true);
        }
        self.send_input(&[Input::Move(at)]).await?;
        self.dragged.holds_within(DRAG_STARTS, Option::is_some).await;
        let Some(data) = self.dragged.read(Clone::clone) else { return Ok(false) };
        self.send_drag("dragEnter", at, &data).await.map(|()| true)
    }

    pub async fn let_go(&self, drops: bool) -> Result<bool> {
        self.session.tell("Input.setInterceptDrags", json!({"enabled": false}));
        let Some(data) = self.dragged.update(Option::take) else {
            return self.send_input(&[Input::Up(Button::Left, 1)]).await.map(|()| false);
        };
        let at = {
            let mut hands = self.hands.lock();
            hands.buttons = 0;
            hands.at
        };
        if drops { self.offer(at, &data, false).await } else { self.withdraw(&data).await.map(|()| false) }
    }

    pub async fn drop_from_outside(&self, at: Point, files: &[PathBuf], data: &[(String, String)]) -> Result<bool> {
        let items: Vec<Value> = data.iter().map(|(kind, data)| json!({"mimeType": kind, "data": data})).collect();
        self.offer(at, &json!({"items": items, "files": files, "dragOperationsMask": EVERY_OPERATION}), true).await
    }

    /// Drops data at a point, and says whether the page took it.
    async fn offer(&self, at: Point, data: &Value, is_from_outside: bool) -> Result<bool> {
        let frame = stand_in::under(self, at).await?.frame;
        let has_files = data["files"].as_array().is_some_and(|files| !files.is_empty());
        let what = json!({"hasFiles": has_files, "isFromOutside": is_from_outside});
        stand_in::ask(self, &frame, "watchOffer", what).await?;
        self.send_drag("dragEnter", at, data).await?;
        self.send_drag("dragOver", at, data).await?;
        let began = Instant::now();
        let is_accepted = loop {
            let is_last_try = began.elapsed() > DROP_ACCEPTED;
            self.send_drag("dragOver", at, data).await?;
            let is_accepted = stand_in::ask(self, &frame, "isOfferAccepted", Value::Null).await? == true;
            if is_accepted || is_last_try {
                break is_accepted;
            }
        };
        // The browser would open a file that the page does not want. A page's own drag may go by where it ends.
        if is_accepted || !is_from_outside {
            self.send_drag("drop", at, data).await?;
        } else {
            self.withdraw(data).await?;
        }
        // A page that has left in answer to the drop has taken it.
        Ok(stand_in::ask(self, &frame, "endOffer", Value::Null).await.map_or(is_accepted, |taken| taken == true))
    }

    async fn withdraw(&self, data: &Value) -> Result<()> {
        // Cancelling alone sends no `dragleave`, and the page would go on showing its drop zone.
        let _ = self.send_drag("dragOver", OUTSIDE_THE_PAGE, data).await;
        self.send_drag("dragCancel", OUTSIDE_THE_PAGE, data).await
    }

    async fn send_drag(&self, kind: &str, at: Point, data: &Value) -> Result<()> {
        let event = json!({"type": kind, "x": at.x, "y": at.y, "data": data});
        self.session.send("Input.dispatchDragEvent", event).await.map(drop)
    }
}
