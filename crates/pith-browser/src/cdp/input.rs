//! The mouse and the keyboard.

use std::sync::atomic::Ordering;

use futures_util::future::try_join_all;
use serde_json::{Value, json};

use super::page::CdpPage;
use crate::driver::{Button, Input, Page, Point};
use crate::error::{Error, Result};
use crate::keymap::{Keymap, SHIFT};
use crate::keys::Key;
use crate::stand_in;

/// Where the pointer is, and what is held down.
#[derive(Default)]
pub struct Hands {
    pub at: Point,
    pub buttons: u32,
    modifiers: u32,
}

const BUTTONS: [(Button, &str, u32); 3] =
    [(Button::Left, "left", 1), (Button::Right, "right", 2), (Button::Middle, "middle", 4)];

impl Hands {
    /// The command for an event.
    pub fn command(&mut self, event: &Input, keymap: Keymap) -> (&'static str, Value) {
        let (kind, mut params) = match event {
            Input::Text(text) => return ("Input.insertText", json!({"text": text})),
            Input::KeyDown(key) | Input::KeyUp(key) => {
                return ("Input.dispatchKeyEvent", self.key(key, matches!(event, Input::KeyDown(_)), keymap));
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

    fn key(&mut self, key: &Key, down: bool, keymap: Keymap) -> Value {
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
        let commands = Vec::from_iter(keymap.command(self.modifiers, &key.code).filter(|_| down));
        let (is_keypad, is_right) = (key.code.starts_with("Numpad"), key.code.ends_with("Right"));
        let side = if bit == 0 { 0 } else { 1 + u32::from(is_right) };
        json!({"type": kind, "key": key.key, "code": key.code, "windowsVirtualKeyCode": key.number, "text": text,
            "unmodifiedText": text, "modifiers": self.modifiers, "location": side, "isKeypad": is_keypad, "commands": commands})
    }
}

impl CdpPage {
    pub fn suspect_prompt(&self) {
        self.may_have_prompt.store(true, Ordering::Relaxed);
    }

    /// Whether the page hears the pointer move to where it is. Chromium acknowledges input that a prompt keeps from it.
    pub async fn hears_pointer(&self) -> Result<bool> {
        let at = self.hands.lock().at;
        let frame = stand_in::under(self, at).await?.frame;
        stand_in::ask(self, &frame, "listenForMove", Value::Null).await?;
        self.dispatch(&[Input::Move(at)]).await?;
        let is_heard = stand_in::ask(self, &frame, "heardMove", Value::Null).await? == true;
        if !is_heard {
            self.suspect_prompt();
        }
        Ok(is_heard)
    }

    pub async fn send_input(&self, events: &[Input]) -> Result<()> {
        let is_text = matches!(events, [Input::Text(_)]);
        let is_in_doubt = self.may_have_prompt.load(Ordering::Relaxed) && !is_text && self.hands.lock().buttons == 0;
        if is_in_doubt && self.hears_pointer().await == Ok(false) {
            return Err(Error::InputBlocked);
        }
        self.dispatch(events).await
    }

    /// All are sent before any is awaited: a move alone would wait for the next frame, and a call that is cancelled
    /// leaves no key down.
    async fn dispatch(&self, events: &[Input]) -> Result<()> {
        let keymap = self.keymap();
        let send = |event| {
            let (method, params) = self.hands.lock().command(event, keymap);
            self.session.send(method, params)
        };
        try_join_all(events.iter().map(send).collect::<Vec<_>>()).await.map(drop)
    }
}
