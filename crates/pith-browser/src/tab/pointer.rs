//! Pointing at elements, through any frames, and making sure that a press lands.

use std::path::PathBuf;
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
}

/// What `pointer.js` answers.
#[derive(Deserialize)]
#[serde(untagged)]
enum Aim {
    At(Point),
    Covered { cover: u32, text: String },
    Problem { problem: Unusable },
}

impl Aim {
    fn point(self, doc: u32) -> Result<Point> {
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

    /// Where to press for an element, once it is in view and nothing is over it.
    pub(super) async fn aim(&self, key: Key, enabled: bool, force: bool) -> Result<Point> {
        self.aim_by("aim", key, enabled, force).await
    }

    async fn aim_by(&self, method: &str, key: Key, enabled: bool, force: bool) -> Result<Point> {
        let began = Instant::now();
        loop {
            let attempt = async {
                let aim: Aim =
                    self.ask_in(key.doc, method, json!({"id": key.id, "enabled": enabled, "force": force})).await?;
                self.on_screen(key.doc, aim.point(key.doc)?, !force).await
            };
            match attempt.await {
                Err(Error::Covered { .. } | Error::Unusable(_)) if began.elapsed() < GRACE => {
                    tokio::time::sleep(Duration::from_millis(80)).await
                }
                outcome => return outcome,
            }
        }
    }

    /// Sends input. A dialog that it opens, or the tab closing, is its outcome and no failure.
    pub async fn input(&self, events: &[Input]) -> Result<()> {
        self.state().read(super::hindrance).map_or(Ok(()), Err)?;
        match self.guarded(self.page.input(events)).await {
            Err(Error::Dialog | Error::Closed | Error::Navigated) => Ok(()),
            outcome => outcome,
        }
    }

    /// Presses a key or a chord.
    pub async fn press(&self, chord: &str) -> Result<()> {
        self.input(&keys::chord(chord)?).await?;
        self.note_gesture(Gesture::Press(chord.to_owned()));
        Ok(())
    }

    /// Clicks an element. A press that would land on something else is swallowed and tried again.
    pub async fn click(&self, key: Key, click: &Click) -> Result<()> {
        let locator = self.locator_for_record(key).await;
        self.deliver_click(key, click).await?;
        self.note_gesture(Gesture::Click(locator));
        Ok(())
    }

    async fn deliver_click(&self, key: Key, click: &Click) -> Result<()> {
        let held = if click.modifiers.is_empty() { Vec::new() } else { keys::chord(&click.modifiers.join("+"))? };
        let (downs, ups) = held.split_at(held.len() / 2);
        let framed = self.memory.lock().documents.get(&key.doc).is_some_and(|document| document.owner.is_some());
        // In a frame the aim may yet fail on the way out, and must not leave a guard behind.
        let method = if framed || click.force { "aim" } else { "aimAndGuard" };
        for _ in 0..4 {
            let point = self.aim_by(method, key, true, click.force).await?;
            if framed && !click.force {
                self.ask_in::<Value>(key.doc, "guard", key.id.into()).await?;
            }
            let presses = (1..=1 + u32::from(click.double))
                .flat_map(|count| [Input::Down(click.button, count), Input::Up(click.button, count)]);
            let events: Vec<Input> =
                downs.iter().cloned().chain([Input::Move(point)]).chain(presses).chain(ups.iter().cloned()).collect();
            self.input(&events).await?;
            // A page that has left, or is held by a dialog, has had the press.
            let landed = tokio::select! {
                landed = self.within(Duration::from_secs(1), self.ask_in::<String>(key.doc, "landed", Value::Null)) => landed,
                () = self.state().until(|state| state.navigating.then_some(())) => return Ok(()),
            };
            if !landed.is_ok_and(|landed| landed == "missed" || landed == "none" && framed) {
                return Ok(());
            }
            tokio::time::sleep(Duration::from_millis(60)).await;
        }
        Err(Unusable::Moving.into())
    }

    /// Moves the pointer onto an element.
    pub async fn hover(&self, key: Key) -> Result<()> {
        self.input(&[Input::Move(self.aim(key, false, false).await?)]).await
    }

    /// Drags one element onto another.
    pub async fn drag(&self, from: Key, to: Key) -> Result<()> {
        self.aim(to, false, false).await?;
        let start = self.aim(from, true, false).await?;
        let end = self.aim(to, false, false).await?;
        if self.aim(from, true, false).await? != start {
            return Err(Unusable::TooFarToDrag.into());
        }
        self.drag_between(start, end).await
    }

    /// Drags from one point of the screen to another.
    pub async fn drag_between(&self, from: Point, to: Point) -> Result<()> {
        self.guarded(self.page.drag(from, to))
            .await
            .or_else(|error| if error == Error::Dialog { Ok(()) } else { Err(error) })
    }

    /// Drops files and typed data on an element.
    pub async fn drop_on(&self, key: Key, files: &[PathBuf], data: &[(String, String)]) -> Result<()> {
        let point = self.aim(key, false, false).await?;
        self.guarded(self.page.drop_at(point, files, data))
            .await
            .or_else(|error| if error == Error::Dialog { Ok(()) } else { Err(error) })
    }
}
