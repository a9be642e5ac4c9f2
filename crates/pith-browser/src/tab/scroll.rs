//! Scrolling an area: by screens, to a row of a grid, and to the end of a list.

use pith_view::tree::Key;
use serde::Deserialize;
use serde_json::{Value, json};

use super::Tab;
use crate::driver::{Input, Point};
use crate::error::{Error, Result};

/// Rows of several heights make each distance to a row a guess; so many guesses reach it.
const MOST_TRIES_FOR_ROW: usize = 12;

/// What `scroll.js` says of an area, in pixels. `bottom` and `right` are the furthest that it scrolls.
#[derive(Clone, Copy, Deserialize)]
pub(super) struct Position {
    pub top: f64,
    pub height: f64,
    pub bottom: f64,
    pub left: f64,
    pub width: f64,
    pub right: f64,
}

/// What came of scrolling.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Scrolled {
    /// The area is now so far along, in percent.
    Reached(u32),
    /// The same, but the way was too long to pass every screen of it.
    Jumped(u32),
    /// Nothing has a scroll bar there, and a script of the page answered the wheel.
    Answered,
    /// Nothing moved.
    Stuck,
}

/// What `wheel.js` asks for next.
#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Step {
    Wheel { at: Point, across: f64, down: f64 },
    More,
    Done(Scrolled),
}

impl Tab {
    pub(super) async fn scroll_to(&self, area: Key, top: Option<f64>, left: Option<f64>) -> Result<Position> {
        self.ask_in(area.doc, "scrollArea", json!({"id": area.id, "top": top, "left": left})).await
    }

    pub(super) async fn position(&self, area: Key) -> Result<Position> {
        self.scroll_to(area, None, None).await
    }

    /// Scrolls an element's content, or with an id of 0 its document's, by so many screens.
    pub async fn scroll(&self, area: Key, screens: f64, sideways: bool) -> Result<Scrolled> {
        let what = json!({"id": area.id, "screens": screens, "sideways": sideways});
        let mut step = self.ask_in(area.doc, "beginScroll", what).await?;
        loop {
            match step {
                Step::Wheel { at, across, down } => match self.on_screen(area.doc, at, true).await {
                    Ok(at) => self.input(&[Input::Move(at), Input::Wheel(across, down)]).await?,
                    // A frame that the pointer cannot reach is still scrolled by its scripts.
                    Err(Error::Covered { .. } | Error::Unusable(_)) => {}
                    Err(error) => return Err(error),
                },
                Step::More => {}
                Step::Done(scrolled) => return Ok(scrolled),
            }
            step = self.ask_in(area.doc, "nextStep", Value::Null).await?;
        }
    }

    /// Scrolls a grid so that its row with this number, from 1, is in view.
    pub async fn show_row(&self, grid: Key, row: u32) -> Result<()> {
        for _ in 0..MOST_TRIES_FOR_ROW {
            let position = self.position(grid).await?;
            let Some(by) =
                self.ask_in::<Option<f64>>(grid.doc, "distanceToRow", json!({"id": grid.id, "row": row})).await?
            else {
                break;
            };
            self.scroll_to(grid, Some(position.top + by), None).await?;
        }
        Ok(())
    }

    /// Scrolls past a list's last row, waits for whatever that loads, and scrolls back. Says whether anything scrolled.
    pub async fn visit_end(&self, last_row: Key) -> Result<bool> {
        self.begin().await?;
        let has_scrolled = self.ask_in(last_row.doc, "showEnd", last_row.id.into()).await?;
        self.settle().await?;
        self.ask_in::<Value>(last_row.doc, "leaveEnd", Value::Null).await?;
        Ok(has_scrolled)
    }
}
