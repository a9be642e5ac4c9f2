//! The mouse and the keyboard. Input does not find its own way into another site's frame, so it is sent to the
//! frame under the pointer, or the one with the focus.

use serde_json::{Value, json};

use super::page::BidiPage;
use crate::driver::{Button, Input, Page, Point};
use crate::error::{Error, Result};
use crate::keys::Key;
use crate::stand_in::{self, Spot};

/// Where the pointer is, and what is held down.
#[derive(Default)]
pub struct Hands {
    at: Point,
    /// Where a button went down that is still held. That frame keeps the pointer, wherever it goes.
    holding: Option<Spot>,
}

/// WebDriver's characters for the keys that type none.
const KEYS: &[(&str, char)] = &[
    ("Unidentified", '\u{E000}'),
    ("Backspace", '\u{E003}'),
    ("Tab", '\u{E004}'),
    ("Enter", '\u{E006}'),
    ("Shift", '\u{E008}'),
    ("Control", '\u{E009}'),
    ("Alt", '\u{E00A}'),
    ("Pause", '\u{E00B}'),
    ("Escape", '\u{E00C}'),
    ("PageUp", '\u{E00E}'),
    ("PageDown", '\u{E00F}'),
    ("End", '\u{E010}'),
    ("Home", '\u{E011}'),
    ("ArrowLeft", '\u{E012}'),
    ("ArrowUp", '\u{E013}'),
    ("ArrowRight", '\u{E014}'),
    ("ArrowDown", '\u{E015}'),
    ("Insert", '\u{E016}'),
    ("Delete", '\u{E017}'),
    ("Meta", '\u{E03D}'),
];
const F1: u32 = 0xE031;

fn character(key: &Key) -> Result<char> {
    let named = KEYS.iter().find(|(name, _)| *name == key.key).map(|&(_, c)| c);
    let function = || key.number.checked_sub(112).filter(|&n| n < 12).and_then(|n| char::from_u32(F1 + n));
    named.or_else(|| key.key.parse().ok()).or_else(function).ok_or(Error::Unsupported("that key"))
}

/// Actions in order, each from one of three sources while the others pause.
#[derive(Default)]
struct Actions(Vec<(&'static str, Value)>);

impl Actions {
    fn move_to(&mut self, at: Point) {
        self.0.push(("pointer", json!({"type": "pointerMove", "x": at.x, "y": at.y})));
    }

    fn button(&mut self, kind: &str, button: Button) {
        let number = [Button::Left, Button::Middle, Button::Right].iter().position(|each| *each == button);
        self.0.push(("pointer", json!({"type": kind, "button": number})));
    }

    fn sources(&self) -> Vec<Value> {
        let source = |kind: &str| {
            let own =
                |(from, action): &(&str, Value)| if *from == kind { action.clone() } else { json!({"type": "pause"}) };
            json!({"type": kind, "id": kind, "actions": self.0.iter().map(own).collect::<Value>()})
        };
        let used = |kind: &&str| self.0.iter().any(|(from, _)| from == kind);
        ["key", "pointer", "wheel"].into_iter().filter(used).map(source).collect()
    }
}

impl BidiPage {
    pub async fn send_input(&self, events: &[Input]) -> Result<()> {
        let is_text = |event: &Input| matches!(event, Input::Text(_));
        for run in events.chunk_by(|a, b| !is_text(a) && !is_text(b)) {
            match run {
                [Input::Text(text)] => stand_in::insert(self, text).await?,
                _ => self.perform(run).await?,
            }
        }
        Ok(())
    }

    /// Sends them as one command, so that a call that is cancelled leaves no key down.
    async fn perform(&self, events: &[Input]) -> Result<()> {
        let (mut at, holding) = {
            let hands = self.hands.lock();
            (hands.at, hands.holding.clone())
        };
        let moved = events.iter().find_map(|event| if let Input::Move(to) = event { Some(*to) } else { None });
        let mut held = holding.is_some();
        let spot = match holding {
            _ if events.iter().all(|event| matches!(event, Input::KeyDown(_) | Input::KeyUp(_))) => {
                stand_in::focused(self).await?
            }
            Some(spot) => spot,
            None => stand_in::under(self, moved.unwrap_or(at)).await?,
        };
        let (mut actions, mut opens) = (Actions::default(), false);
        for event in events {
            match event {
                Input::Move(to) => {
                    at = *to;
                    actions.move_to(spot.inside(at));
                }
                Input::Down(button, count) => {
                    // The browser counts the presses in a row by itself, and starts again after a move.
                    if *count == 1 {
                        let Point { x, y } = spot.inside(at);
                        actions.move_to(Point { x: (x - 0.01).abs(), y });
                    }
                    actions.button("pointerDown", *button);
                    (held, opens) = (true, spot.opens);
                }
                Input::Up(button, _) => {
                    actions.button("pointerUp", *button);
                    held = false;
                }
                Input::Wheel(across, down) => {
                    let Point { x, y } = spot.inside(at);
                    let turn = json!({"type": "scroll", "x": x as i64, "y": y as i64, "deltaX": *across as i64, "deltaY": *down as i64});
                    actions.0.push(("wheel", turn));
                }
                Input::KeyDown(key) => {
                    opens |= spot.opens && key.key == "Enter";
                    actions.0.push(("key", json!({"type": "keyDown", "value": character(key)?})));
                }
                Input::KeyUp(key) => actions.0.push(("key", json!({"type": "keyUp", "value": character(key)?}))),
                Input::Text(_) => {}
            }
        }
        // No event says that a tab is on its way.
        self.state().update(|state| state.popups += u64::from(opens));
        let performed =
            self.root.send("input.performActions", json!({"context": spot.frame, "actions": actions.sources()}));
        let frame = spot.frame.clone();
        {
            let mut hands = self.hands.lock();
            let holding = hands.holding.take().or(Some(spot)).filter(|_| held);
            *hands = Hands { at, holding };
        }
        let performed = performed.await;
        // A press that replaced the document has cut the rest short, and would stay down.
        if performed.is_err() {
            self.hands.lock().holding = None;
            let _ = self.root.send("input.releaseActions", json!({"context": frame})).await;
        }
        performed.map(drop)
    }
}
