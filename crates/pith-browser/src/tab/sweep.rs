//! Scrolling through a list or grid that draws only what is in view.

use std::time::Instant;

use pith_view::tree::{Key, Tree};
use serde::Deserialize;
use serde_json::json;

use super::Tab;
use crate::error::Result;

/// How a sweep ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Swept {
    /// The visitor had enough; the area stays where it is.
    Stopped,
    /// Every part was seen, and the area is back where it was.
    Whole,
    /// Time ran out after this share, in percent.
    Late(u32),
}

/// What `scroll.js` says of an area, in pixels. `bottom` and `right` are the furthest that it scrolls.
#[derive(Clone, Copy, Deserialize)]
struct Place {
    top: f64,
    height: f64,
    bottom: f64,
    left: f64,
    width: f64,
    right: f64,
    /// How far below the top of the area its rows are drawn.
    drawn: f64,
}

impl Tab {
    async fn scroll_to(&self, area: Key, top: Option<f64>, left: Option<f64>) -> Result<Place> {
        self.ask_in(area.doc, "scrollArea", json!({"id": area.id, "top": top, "left": left})).await
    }

    /// Scrolls an element's content, or with an id of 0 its document's, by screens across and down.
    /// Gives how far down it then is, in percent; `None` if it did not move.
    pub async fn scroll(&self, area: Key, across: f64, down: f64) -> Result<Option<u32>> {
        let from = self.scroll_to(area, None, None).await?;
        let (top, left) = (from.top + down * from.height * 0.9, from.left + across * from.width * 0.9);
        let to = self.scroll_to(area, Some(top.clamp(0.0, from.bottom.max(0.0))), Some(left.min(from.right))).await?;
        Ok((to.top != from.top || to.left != from.left).then(|| (100.0 * to.top / to.bottom.max(1.0)).round() as u32))
    }

    /// Shows the visitor each screen of an area, with how far the sweep is in percent, until it returns true.
    /// With `columns`, it goes through the rows once for each screen of columns.
    pub async fn sweep(
        &self,
        area: Key,
        deadline: Instant,
        columns: bool,
        visit: &mut (dyn FnMut(&Tree, u32) -> bool + Send),
    ) -> Result<Swept> {
        let start = self.scroll_to(area, None, None).await?;
        let stretch = async |id: u32| self.ask_in::<serde_json::Value>(area.doc, "stretchGrid", id.into()).await;
        stretch(area.id).await?;
        let room = self.scroll_to(area, None, None).await?;
        let passes =
            if columns && room.right > 0.0 { (room.right / (room.width * 0.95).max(1.0)).ceil() + 1.0 } else { 1.0 };
        let mut outcome = Swept::Whole;
        'all: for pass in 0..passes as u32 {
            let left = (passes > 1.0).then(|| room.right * f64::from(pass) / (passes - 1.0));
            let mut place = self.scroll_to(area, Some(0.0), left).await?;
            loop {
                let share = (100.0 * (f64::from(pass) + place.top / place.bottom.max(1.0)) / passes) as u32;
                let mut tree = self.capture().await?;
                if tree.root.get(area).is_some_and(is_loading) {
                    self.pause().await?;
                    tree = self.capture().await?;
                }
                if visit(&tree, share) {
                    stretch(0).await?;
                    return Ok(Swept::Stopped);
                }
                if Instant::now() >= deadline {
                    outcome = Swept::Late(share);
                    break 'all;
                }
                // Each step is an action of its own, or its request for rows would pass for polling.
                self.state().update(|state| state.acting = Some(Instant::now()));
                let next = self.scroll_to(area, Some(place.top + place.drawn.max(place.height * 0.8)), None).await?;
                if next.top <= place.top {
                    break;
                }
                place = next;
                // Rows that come from a server are not there until it has answered.
                if self.state().read(|state| state.prompted().any(|request| request.ended.is_none())) {
                    self.pause().await?;
                }
            }
        }
        stretch(0).await?;
        self.scroll_to(area, Some(start.top), Some(start.left)).await?;
        Ok(outcome)
    }

    /// Scrolls a grid so that its row with this number, from 1, is in view.
    pub async fn show_row(&self, grid: Key, row: u32) -> Result<()> {
        for _ in 0..12 {
            let place = self.scroll_to(grid, None, None).await?;
            let Some(by) =
                self.ask_in::<Option<f64>>(grid.doc, "distanceToRow", json!({"id": grid.id, "row": row})).await?
            else {
                break;
            };
            self.scroll_to(grid, Some(place.top + by), None).await?;
        }
        Ok(())
    }

    /// Scrolls an area through its columns where it stands, showing the visitor each screen, and back.
    pub async fn sweep_across(&self, area: Key, visit: &mut (dyn FnMut(&Tree) + Send)) -> Result<()> {
        let start = self.scroll_to(area, None, None).await?;
        let screens = (start.right / (start.width * 0.8).max(1.0)).ceil().min(50.0);
        for screen in 0..=screens as u32 {
            self.scroll_to(area, None, Some(start.right * f64::from(screen) / screens.max(1.0))).await?;
            visit(&self.capture().await?);
        }
        self.scroll_to(area, None, Some(start.left)).await.map(drop)
    }
}

/// Whether an area has rows that are still blank.
fn is_loading(area: &pith_view::tree::Node) -> bool {
    area.is(pith_view::tree::Flags::BUSY)
        || area.select(&|node| node.role == pith_view::Role::Row).last().is_some_and(|row| row.children.is_empty())
}
