//! Scrolling an area: by screens, to a row of a grid, and to the end of a list.

use pith_view::tree::Key;
use serde::Deserialize;
use serde_json::{Value, json};

use super::Tab;
use crate::error::Result;

/// A screen's worth of scrolling is this share of it, so that a line at its edge is seen whole on one side.
const SCREEN_STEP: f64 = 0.9;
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

impl Tab {
    pub(super) async fn scroll_to(&self, area: Key, top: Option<f64>, left: Option<f64>) -> Result<Position> {
        self.ask_in(area.doc, "scrollArea", json!({"id": area.id, "top": top, "left": left})).await
    }

    pub(super) async fn position(&self, area: Key) -> Result<Position> {
        self.scroll_to(area, None, None).await
    }

    /// Scrolls an element's content, or with an id of 0 its document's, by screens across and down.
    /// Gives how far down it then is, in percent; `None` if it did not move.
    pub async fn scroll(&self, area: Key, across: f64, down: f64) -> Result<Option<u32>> {
        let from = self.position(area).await?;
        let (top, left) = (from.top + down * from.height * SCREEN_STEP, from.left + across * from.width * SCREEN_STEP);
        let to = self.scroll_to(area, Some(top.clamp(0.0, from.bottom.max(0.0))), Some(left.min(from.right))).await?;
        Ok((to.top != from.top || to.left != from.left).then(|| (100.0 * to.top / to.bottom.max(1.0)).round() as u32))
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
