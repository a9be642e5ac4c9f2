//! Pointing at elements, through any frames, and making sure that a press lands.

use std::time::{Duration, Instant};

use pith_view::tree::Key;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Gesture, Tab};
use crate::driver::{Button, Input, Point};
use crate::error::{Error, Result, Unusable};
use crate::keys;

/// How long an element may stay covered, hidden or disabled before that is an error.
const GRACE: Duration = Duration::from_millis(1000);
/// The pause before aiming again: a few frames, in which the page can move on.
const BETWEEN_TRIES: Duration = Duration::from_millis(70);
/// An element that so many presses have missed does not come to rest.
const MOST_PRESSES: usize = 4;
/// A page that takes longer than this to say where a press landed is busy with it.
const PRESS_REPORTED: Duration = Duration::from_secs(1);

/// How to click.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Click {
    /// Which button.
    pub button: Button,
    /// Twice.
    pub double: bool,
    /// Names of keys to hold.
    pub modifiers: Vec<String>,
    /// Press even if the element is covered or disabled.
    pub force: bool,
    /// How long the button stays down.
    pub hold_ms: u32,
}

impl Click {
    fn is_plain(&self) -> bool {
        self.button == Button::Left && !self.double && self.modifiers.is_empty() && self.hold_ms == 0
    }
}

/// What [`Tab::try_reaching`] makes sure of.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Reach {
    /// A point of the element, from the corner of its padding box.
    pub position: Option<Point>,
    /// A disabled element is refused.
    pub enabled: bool,
    /// Neither a cover nor being disabled counts.
    pub force: bool,
}

/// How a click reached the page.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Delivery {
    /// As real input.
    Real,
    /// As real input, where the pointer's shape says that clicking is not allowed.
    Barred,
    /// As a script's events, since a prompt of the browser keeps real input from the page.
    ByScript,
}

/// How to aim.
#[derive(Clone, Copy, Default)]
pub(super) struct Aiming {
    /// A disabled element is refused.
    pub enabled: bool,
    /// Neither a cover nor being disabled counts.
    pub force: bool,
    /// The page is to follow the press that comes next.
    pub guards: bool,
    /// A pop-up that earlier input has opened over the element is closed.
    pub clears: bool,
    /// The element must stand for the record that was noted earlier in this action.
    pub is_noted: bool,
    /// Only this point of the element will do, counted from the corner of its padding box.
    pub position: Option<Point>,
}

/// What became of a press, as `press.js` describes it.
#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Landed {
    None,
    Hit,
    Barred,
    Missed,
    Gone,
    Disabled,
}

/// What `pointer.js` answers.
#[derive(Deserialize)]
#[serde(untagged)]
pub(super) enum Aim {
    At(Point),
    Covered { cover: u32, text: String },
    Problem { problem: Unusable },
}

impl Aim {
    pub fn point(self, doc: u32) -> Result<Point> {
        match self {
            Self::At(point) => Ok(point),
            Self::Covered { cover, text } => Err(Error::Covered { by: Key { doc, id: cover }, text }),
            Self::Problem { problem } => Err(Error::Unusable(problem)),
        }
    }
}

impl Tab {
    /// A point of a document as a point of the screen. With `test`, each frame on the way must be on top there.
    pub(super) async fn on_screen(&self, mut doc: u32, mut point: Point, test: bool) -> Result<Point> {
        while let Some(holder) = { self.memory.lock().documents.get(&doc).and_then(|document| document.owner) } {
            let at = json!({"id": holder.id, "x": point.x, "y": point.y, "test": test});
            point = self.ask_in::<Aim>(holder.doc, "throughFrame", at).await?.point(holder.doc)?;
            doc = holder.doc;
        }
        Ok(point)
    }

    /// Where to press for an element, once it is in view and nothing is over it. If it stands for another record after
    /// scrolling or waiting, that is [`Error::Gone`].
    pub(super) async fn aim(&self, key: Key, how: Aiming) -> Result<Point> {
        let is_framed = self.is_framed(key);
        // In a frame the aim may yet fail on the way out, and must not leave a guard behind.
        let method = if how.guards && !is_framed { "aimAndGuard" } else { "aim" };
        let (mut began, mut is_noted, mut may_clear) = (Instant::now(), how.is_noted, how.clears);
        loop {
            let attempt = async {
                let what = json!({"id": key.id, "enabled": how.enabled, "force": how.force, "isNoted": is_noted, "position": how.position});
                let aim: Aim = self.ask_in(key.doc, method, what).await?;
                let point = self.on_screen(key.doc, aim.point(key.doc)?, !how.force).await?;
                if is_framed && how.guards {
                    self.ask_in::<Value>(key.doc, "guard", json!({"id": key.id, "checksRecord": true})).await?;
                } else if is_framed {
                    self.ask_in::<Value>(key.doc, "checkRecord", key.id.into()).await?;
                }
                Ok(point)
            };
            match attempt.await {
                Err(Error::Covered { .. } | Error::Unusable(Unusable::TakesNoClicks)) if may_clear => {
                    self.clear_way(key).await;
                    (began, may_clear) = (Instant::now(), false);
                }
                Err(Error::Covered { .. } | Error::Unusable(_)) if began.elapsed() < GRACE => {
                    tokio::time::sleep(BETWEEN_TRIES).await
                }
                outcome => return outcome,
            }
            is_noted = true;
        }
    }

    /// Whether what covers an element is a veil that may lift by itself, and no dialog or banner.
    pub async fn may_be_uncovered(&self, key: Key) -> bool {
        self.ask_in(key.doc, "mayBeUncovered", key.id.into()).await.unwrap_or(false)
    }

    fn is_framed(&self, key: Key) -> bool {
        self.memory.lock().documents.get(&key.doc).is_some_and(|document| document.owner.is_some())
    }

    /// Sends input. A dialog that it opens, or the tab closing, is its outcome and no failure.
    pub async fn input(&self, events: &[Input]) -> Result<()> {
        self.state().read(super::hindrance).map_or(Ok(()), Err)?;
        self.check_fence(events).await?;
        match self.guarded(self.page.input(events)).await {
            Err(Error::Dialog | Error::Closed | Error::Navigated) => Ok(()),
            outcome => outcome,
        }
    }

    /// The events of a key or a chord on the browser's system.
    pub(super) fn chord(&self, chord: &str) -> Result<Vec<Input>> {
        keys::chord(&self.page.keymap().spell(chord))
    }

    /// Presses a key or a chord.
    pub async fn press(&self, chord: &str) -> Result<()> {
        self.input(&self.chord(chord)?).await?;
        self.note_gesture(Gesture::Press(chord.to_owned()));
        Ok(())
    }

    /// Clicks an element. A press that would land on something else is swallowed and tried again.
    pub async fn click(&self, key: Key, click: &Click) -> Result<()> {
        self.deliver_click(key, click).await.map(drop)
    }

    /// As [`Tab::click`], and says how the click reached the page.
    pub async fn deliver_click(&self, key: Key, click: &Click) -> Result<Delivery> {
        let locator = self.locator_for_record(key).await;
        let delivery = match self.press_until_landed(key, click).await {
            Ok(delivery) => delivery,
            Err(Error::InputBlocked) if click.is_plain() => {
                match self.ask_in::<Value>(key.doc, "clickByScript", key.id.into()).await {
                    Ok(_) | Err(Error::Dialog | Error::Closed) => Delivery::ByScript,
                    Err(error) => return Err(error),
                }
            }
            Err(error) => return Err(error),
        };
        self.note_gesture(Gesture::Click(locator));
        Ok(delivery)
    }

    async fn press_until_landed(&self, key: Key, click: &Click) -> Result<Delivery> {
        let held = if click.modifiers.is_empty() { Vec::new() } else { self.chord(&click.modifiers.join("+"))? };
        let (downs, ups) = held.split_at(held.len() / 2);
        for attempt in 0..MOST_PRESSES {
            let how = Aiming {
                enabled: true,
                force: click.force,
                guards: !click.force,
                clears: true,
                is_noted: attempt > 0,
                position: None,
            };
            let mut events = downs.to_vec();
            events.push(Input::Move(self.aim(key, how).await?));
            for count in 1..=1 + u32::from(click.double) {
                events.push(Input::Down(click.button, count));
                if click.hold_ms > 0 {
                    self.input(&std::mem::take(&mut events)).await?;
                    tokio::time::sleep(Duration::from_millis(click.hold_ms.into())).await;
                }
                events.push(Input::Up(click.button, count));
            }
            events.extend_from_slice(ups);
            self.input(&events).await?;
            // A page that has left, or is held by a dialog, has had the press.
            let landed = tokio::select! {
                landed = self.within(PRESS_REPORTED, self.ask_in(key.doc, "landed", Value::Null)) => landed,
                () = self.state().until(|state| state.navigating.then_some(())) => return Ok(Delivery::Real),
            };
            match landed {
                Ok(Landed::Hit) | Err(_) => return Ok(Delivery::Real),
                Ok(Landed::Barred) => return Ok(Delivery::Barred),
                Ok(Landed::Gone) => return Err(Error::Gone),
                Ok(Landed::Disabled) => return Err(Unusable::DisabledByPress.into()),
                Ok(Landed::None) if self.guarded(self.page.takes_input()).await == Ok(false) => {
                    return Err(Error::InputBlocked);
                }
                // The element is a frame or a plug-in, or the page keeps its presses from every other listener.
                Ok(Landed::None) if !self.is_framed(key) => return Ok(Delivery::Real),
                Ok(Landed::None | Landed::Missed) => tokio::time::sleep(BETWEEN_TRIES).await,
            }
        }
        Err(Unusable::Moving.into())
    }

    /// Brings an element, or a point of it, into view, and fails if a press would not reach it. No input is sent.
    pub async fn try_reaching(&self, key: Key, Reach { position, enabled, force }: Reach) -> Result<()> {
        self.aim(key, Aiming { enabled, force, position, ..Aiming::default() }).await.map(drop)
    }

    /// Moves the pointer onto an element.
    pub async fn hover(&self, key: Key) -> Result<()> {
        self.input(&[Input::Move(self.aim(key, Aiming { clears: true, ..Aiming::default() }).await?)]).await
    }
}
