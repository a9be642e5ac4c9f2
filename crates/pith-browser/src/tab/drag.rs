//! Dragging and dropping, and making sure that something came of it.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use pith_view::Role;
use pith_view::tree::{Flags, Key, Node, Tree};
use serde::Deserialize;
use serde_json::{Value, json};

use super::Tab;
use super::pointer::{Aim, Aiming};
use crate::driver::Point;
use crate::error::{Error, Result, Unusable};

/// How long an element is held before it is moved. Libraries that tell a drag from a click by time ask for up to 250 ms.
const SHORTEST_HOLD: Duration = Duration::from_millis(300);
/// What is added to a page's own timer for holding, so that it has run by the first move.
const HOLD_MARGIN: Duration = Duration::from_millis(40);
/// The first moves, in pixels from the start. A drag begins after 3 to 10, and the move that begins it often moves nothing.
const FIRST_MOVES: [f64; 3] = [3.0, 8.0, 14.0];
/// Further moves, made only while the page shows no sign of a drag. Some ask for a distance so that no click is taken for one.
const FURTHER_MOVES: [f64; 2] = [32.0, 64.0];
/// The moves from there on, as shares of the way. Pages that look once a frame need to see the goal more than once.
const SHARES_OF_THE_WAY: [f64; 5] = [0.1, 0.3, 0.6, 0.95, 1.0];
/// A goal that moves from under the pointer is followed so many times: once for the lift, and once for a scroll.
const MOST_AIMS: usize = 3;

/// How an element was carried to its goal.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Carried {
    /// How long it was held before it was moved.
    pub hold: Duration,
    /// The page made an HTML drag and drop of it.
    pub is_native: bool,
}

/// Where a drag leads.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Goal {
    /// Onto an element, as [`Tab::reach_goal`] gave it.
    Element(Key),
    /// So many pixels across and down from where it begins.
    Distance(Point),
}

/// What `drag.js` makes of a goal.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ChosenGoal {
    id: u32,
    is_dormant: bool,
}

/// Where a dragged element is, as `drag.js` describes it.
#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Outcome {
    Changed,
    Unchanged,
    Returned,
    Elsewhere,
}

impl Tab {
    /// The first half of a drag: gives the element to let go over, and makes sure that it can be got at. Any error but
    /// [`Error::Gone`] is about the goal.
    pub async fn reach_goal(&self, from: Key, to: Key) -> Result<Key> {
        self.ask_in::<Value>(from.doc, "noteRecord", from.id.into()).await?;
        let what = json!({"id": to.id, "dragged": if to.doc == from.doc { from.id } else { 0 }});
        let chosen: ChosenGoal = self.ask_in(to.doc, "chooseGoal", what).await?;
        let goal = Key { id: chosen.id, ..to };
        if chosen.is_dormant {
            return Ok(goal);
        }
        match self.aim(goal, Aiming::default()).await {
            // A drop on any card of a full lane is a drop in the lane.
            Ok(_) | Err(Error::Unusable(Unusable::FilledByControls)) => Ok(goal),
            Err(error) => Err(error),
        }
    }

    /// Drags an element, and fails if nothing came of it.
    pub async fn drag(&self, from: Key, to: Goal) -> Result<Carried> {
        let is_noted = matches!(to, Goal::Element(_));
        let start = self.aim(from, Aiming { enabled: true, is_noted, ..Aiming::default() }).await?;
        let mut what = json!({"id": from.id, "goal": 0});
        if let Goal::Element(to) = to {
            self.ask_in::<Value>(to.doc, "checkRecord", to.id.into()).await?;
            self.ask_in::<Value>(to.doc, "watchGoal", to.id.into()).await?;
            if to.doc == from.doc {
                what["goal"] = to.id.into();
            }
        }
        let page_before = self.capture().await?;
        let is_draggable: bool = self.ask_in(from.doc, "watchDrag", what).await?;
        let carried = match self.carry(from, to, start, is_draggable).await {
            Ok(carried) => carried,
            Err(error) => {
                self.put_back(from, start).await;
                return Err(error);
            }
        };
        let released = Instant::now();
        let judged = async {
            let is_dropped = self.guarded(self.page.end_drag(true)).await?;
            self.ask_in::<Value>(from.doc, "dragReleased", Value::Null).await?;
            self.pause().await?;
            // A page that follows the pointer itself may show nothing of a move but the request that saves it.
            let has_asked_server = self.state().read(|state| state.prompted().any(|it| it.began >= Some(released)));
            let is_taken = if carried.is_native { is_dropped } else { has_asked_server };
            match self.ask_in(from.doc, "dragOutcome", Value::Null).await? {
                Outcome::Returned => Err(Unusable::DragUndone.into()),
                Outcome::Elsewhere => Err(Unusable::DraggedElsewhere.into()),
                Outcome::Unchanged if !is_taken && shows_the_same(&page_before, &self.capture().await?) => {
                    Err(Unusable::DragNotTaken.into())
                }
                Outcome::Unchanged | Outcome::Changed => Ok(()),
            }
        };
        match judged.await {
            // A page that asks a question, or has left, has answered the drag.
            Ok(()) | Err(Error::Dialog | Error::Closed | Error::Navigated | Error::Gone) => Ok(carried),
            Err(error) => Err(error),
        }
    }

    /// Presses, holds and moves until the pointer is over the goal.
    async fn carry(&self, from: Key, to: Goal, start: Point, is_draggable: bool) -> Result<Carried> {
        let mut carried = Carried::default();
        self.guarded(self.page.start_drag(start)).await?;
        let timer = Duration::from_millis(self.ask_in::<f64>(from.doc, "holdLeft", Value::Null).await? as u64);
        if !is_draggable || !timer.is_zero() {
            carried.hold = SHORTEST_HOLD.max(timer + HOLD_MARGIN);
            tokio::time::sleep(carried.hold).await;
        }
        let to = match to {
            Goal::Element(to) => to,
            Goal::Distance(by) => {
                carried.is_native =
                    self.move_held(start, Point { x: start.x + by.x, y: start.y + by.y }, false).await?;
                return Ok(carried);
            }
        };
        // The drag must have begun before the page is scrolled, or it would take what is under the pointer then.
        let towards = self.ask_in::<Point>(to.doc, "headingFor", to.id.into()).await?;
        let towards = self.on_screen(to.doc, towards, false).await?;
        let length = (towards.x - start.x).hypot(towards.y - start.y).max(1.0);
        let mut at = start;
        for distance in FIRST_MOVES {
            at = between(start, towards, distance / length);
            carried.is_native = self.guarded(self.page.drag_to(at)).await?;
        }
        for distance in FURTHER_MOVES {
            if carried.is_native || self.ask_in(from.doc, "hasDragBegun", Value::Null).await? {
                break;
            }
            at = between(start, towards, distance / length);
            at = Point { x: at.x.max(0.0), y: at.y.max(0.0) };
            carried.is_native = self.guarded(self.page.drag_to(at)).await?;
        }
        for _ in 0..MOST_AIMS {
            let point = self.ask_in::<Aim>(to.doc, "aimAtGoal", to.id.into()).await?.point(to.doc)?;
            let end = match self.on_screen(to.doc, point, true).await {
                // Pages lay a shield over their frames during a drag.
                Err(Error::Covered { .. }) => self.on_screen(to.doc, point, false).await?,
                end => end?,
            };
            carried.is_native = self.move_held(at, end, carried.is_native).await?;
            at = end;
            if self.ask_in(to.doc, "isOverGoal", json!({"id": to.id, "x": point.x, "y": point.y})).await? {
                return Ok(carried);
            }
        }
        Err(Unusable::GoalMoved.into())
    }

    /// Says whether the drag is an HTML drag and drop by now. Such a one goes straight there, and so opens nothing on its way.
    async fn move_held(&self, from: Point, to: Point, mut is_native: bool) -> Result<bool> {
        for share in SHARES_OF_THE_WAY {
            if !is_native || share == 1.0 {
                is_native = self.guarded(self.page.drag_to(between(from, to, share))).await?;
            }
        }
        Ok(is_native)
    }

    /// Ends a drag where it began. It has failed already, so further failures add nothing.
    async fn put_back(&self, from: Key, start: Point) {
        let _ = self.ask_in::<Value>(from.doc, "returnToStart", Value::Null).await;
        let _ = self.guarded(self.page.drag_to(start)).await;
        let _ = self.guarded(self.page.end_drag(false)).await;
        let _ = self.ask_in::<Value>(from.doc, "dragReleased", Value::Null).await;
    }

    /// Drags from one point of the screen to another.
    pub async fn drag_between(&self, from: Point, to: Point) -> Result<()> {
        let dragged = async {
            self.guarded(self.page.start_drag(from)).await?;
            self.move_held(from, to, false).await?;
            self.guarded(self.page.end_drag(true)).await
        };
        match dragged.await {
            Ok(_) | Err(Error::Dialog) => Ok(()),
            Err(error) => Err(error),
        }
    }

    /// Drops files and typed data on an element, and fails if the page does not take them.
    pub async fn drop_on(&self, key: Key, files: &[PathBuf], data: &[(String, String)]) -> Result<()> {
        let point = self.aim(key, Aiming::default()).await?;
        match self.guarded(self.page.drop_at(point, files, data)).await {
            Ok(true) | Err(Error::Dialog) => Ok(()),
            Ok(false) => Err(Unusable::DropNotTaken.into()),
            Err(error) => Err(error),
        }
    }
}

fn between(from: Point, to: Point, share: f64) -> Point {
    Point { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share }
}

/// Whether two captures have the same texts, values and ticks in the same order.
fn shows_the_same(before: &Tree, after: &Tree) -> bool {
    fn collect<'a>(node: &'a Node, shown: &mut Vec<(&'a str, &'a str, bool)>) {
        // Drag libraries announce each drag, also one that came to nothing.
        if node.is(Flags::MESSAGE) || matches!(node.role, Role::Status | Role::Alert | Role::Tooltip) {
            return;
        }
        if !node.name.is_empty() || !node.extra().value.is_empty() {
            shown.push((&node.name, &node.extra().value, node.is(Flags::CHECKED)));
        }
        for child in &node.children {
            collect(child, shown);
        }
    }
    let (mut then, mut now) = (Vec::new(), Vec::new());
    collect(&before.root, &mut then);
    collect(&after.root, &mut now);
    then == now
}
