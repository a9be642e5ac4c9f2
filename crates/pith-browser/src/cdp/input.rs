//! The mouse and the keyboard.

use std::path::PathBuf;
use std::time::Duration;

use futures_util::future::try_join_all;
use serde_json::{Value, json};

use super::page::CdpPage;
use crate::driver::{Button, Input, Page, Point};
use crate::error::Result;
use crate::keys::Key;

/// Where the pointer is, and what is held down.
#[derive(Default)]
pub struct Hands {
    at: Point,
    buttons: u32,
    modifiers: u32,
}

const SHIFT: u32 = 8;
const BUTTONS: [(Button, &str, u32); 3] =
    [(Button::Left, "left", 1), (Button::Right, "right", 2), (Button::Middle, "middle", 4)];

impl Hands {
    /// The command for an event.
    pub fn command(&mut self, event: &Input) -> (&'static str, Value) {
        let (kind, mut params) = match event {
            Input::Text(text) => return ("Input.insertText", json!({"text": text})),
            Input::KeyDown(key) | Input::KeyUp(key) => {
                return ("Input.dispatchKeyEvent", self.key(key, matches!(event, Input::KeyDown(_))));
            }
            Input::Wheel(across, down) => ("mouseWheel", json!({"deltaX": across, "deltaY": down})),
            Input::Move(to) => {
                self.at = *to;
                let held = BUTTONS.iter().find(|(.., bit)| self.buttons & bit != 0);
                ("mouseMoved", json!({"button": held.map_or("none", |(_, name, _)| name)}))
            }
            Input::Down(button, count) | Input::Up(button, count) => {
                let (_, name, bit) = BUTTONS.into_iter().find(|(each, ..)| each == button).unwrap_or(BUTTONS[0]);
                let down = matches!(event, Input::Down(..));
                self.buttons = if down { self.buttons | bit } else { self.buttons & !bit };
                (if down { "mousePressed" } else { "mouseReleased" }, json!({"button": name, "clickCount": count}))
            }
        };
        let force = if self.buttons == 0 { 0.0 } else { 0.5 };
        let common = json!({"type": kind, "x": self.at.x, "y": self.at.y, "buttons": self.buttons, "modifiers": self.modifiers, "force": force});
        common.as_object().into_iter().flatten().for_each(|(name, value)| params[name] = value.clone());
        ("Input.dispatchMouseEvent", params)
    }

    fn key(&mut self, key: &Key, down: bool) -> Value {
        let bit = ["Alt", "Control", "Meta", "Shift"].iter().position(|name| *name == key.key).map_or(0, |at| 1 << at);
        self.modifiers = if down { self.modifiers | bit } else { self.modifiers & !bit };
        let text = if down && self.modifiers & !SHIFT == 0 { key.text() } else { "" };
        let kind = if !down {
            "keyUp"
        } else if text.is_empty() {
            "rawKeyDown"
        } else {
            "keyDown"
        };
        let edits = [("KeyA", "selectAll"), ("KeyC", "copy"), ("KeyV", "paste"), ("KeyX", "cut"), ("KeyZ", "undo")];
        let shortcut = crate::platform::NEEDS_EDIT_COMMANDS && down && self.modifiers == 4;
        let commands: Vec<&str> =
            edits.into_iter().filter(|(code, _)| shortcut && *code == key.code).map(|(_, edit)| edit).collect();
        json!({"type": kind, "key": key.key, "code": key.code, "windowsVirtualKeyCode": key.number, "text": text,
            "unmodifiedText": text, "modifiers": self.modifiers, "location": u32::from(bit != 0), "commands": commands})
    }
}

impl CdpPage {
    /// A drag that the page starts would be run by the operating system, so it is caught and played out here.
    pub async fn drag_between(&self, from: Point, to: Point) -> Result<()> {
        self.dragged.update(Option::take);
        self.session.tell("Input.setInterceptDrags", json!({"enabled": true}));
        self.input(&[Input::Move(from), Input::Down(Button::Left, 1)]).await?;
        for at in from.steps_to(to) {
            self.input(&[Input::Move(at)]).await?;
            if self.dragged.holds_within(Duration::from_millis(25), Option::is_some).await {
                break;
            }
        }
        self.session.tell("Input.setInterceptDrags", json!({"enabled": false}));
        match self.dragged.update(Option::take) {
            Some(data) => {
                *self.hands.lock() = Hands { at: to, ..Hands::default() };
                self.drop_data(to, data).await
            }
            None => self.input(&[Input::Up(Button::Left, 1)]).await,
        }
    }

    pub async fn drop_from_outside(&self, at: Point, files: &[PathBuf], data: &[(String, String)]) -> Result<()> {
        let items: Vec<Value> = data.iter().map(|(kind, data)| json!({"mimeType": kind, "data": data})).collect();
        self.drop_data(at, json!({"items": items, "files": files, "dragOperationsMask": 1})).await
    }

    async fn drop_data(&self, at: Point, data: Value) -> Result<()> {
        for kind in ["dragEnter", "dragOver", "dragOver", "drop"] {
            self.session
                .send("Input.dispatchDragEvent", json!({"type": kind, "x": at.x, "y": at.y, "data": data}))
                .await?;
        }
        Ok(())
    }

    /// All are sent before any is awaited: a move alone would wait for the next frame, and a call that is cancelled
    /// leaves no key down.
    pub async fn send_input(&self, events: &[Input]) -> Result<()> {
        let send = |event| {
            let (method, params) = self.hands.lock().command(event);
            self.session.send(method, params)
        };
        try_join_all(events.iter().map(send).collect::<Vec<_>>()).await.map(drop)
    }
}
