//! Scrolling through a list or grid that draws only what is in view, so that each of its rows is seen loaded.

use std::time::{Duration, Instant};

use pith_view::table::{DrawnRow, Frontier, Placeholders, RowPlace, SkimmedRow, Skimmer};
use pith_view::tree::{Flags, Key, Tree};
use serde::Deserialize;
use serde_json::Value;

use super::Tab;
use super::scroll::Position;
use crate::error::{Error, Result};
use crate::state::Request;

/// In screens: a step where the rows' places are not known, and the shortest step where they are.
const BLIND_STEP: f64 = 0.8;
const SHORTEST_STEP: f64 = 0.2;
/// In screens: the step from one screen of columns to the next, and the most steps that one row is read in.
const COLUMN_STEP: f64 = 0.95;
const MOST_COLUMN_STEPS: f64 = 50.0;
/// How long rows are waited for: as a rule, while a request has no answer, and once some have failed to come.
const PATIENCE: Duration = Duration::from_secs(3);
const PATIENCE_WITH_REQUEST: Duration = Duration::from_secs(10);
const PATIENCE_AFTER_FAILURE: Duration = Duration::from_millis(400);
/// How long alike rows are watched before they count as data: longer than the timers that settling waits for. Only
/// the first few runs get this, since a log has many.
const PATIENCE_WITH_DOUBT: Duration = Duration::from_millis(1500);
const MOST_STRONG_DOUBTS: u32 = 2;
/// The pause between two looks at a list that is waited for, which is about two frames.
const LOOK_INTERVAL: Duration = Duration::from_millis(30);
/// A list is given up after so many screens in succession on which it drew nothing new.
const MOST_BLANK_SCREENS: u32 = 3;

/// What a list draws at one place.
pub struct Screen {
    /// The page.
    pub tree: Tree,
    /// The list's rows, from the top. Empty if they could not be told.
    pub rows: Vec<DrawnRow>,
    /// Differs between screens that show other columns.
    pub column_pass: u32,
    /// How much of the list lies before it, in percent.
    pub share: u32,
    room: Room,
}

/// How scrolling through a list ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ScrollEnd {
    /// The visitor had enough; the list stays where it is.
    Stopped,
    /// Its end was reached, and it is back where it was.
    Whole,
    /// Time ran out after this share, in percent.
    TimedOut(u32),
    /// It drew no more rows after this share, or left the page.
    Abandoned(u32),
}

/// What came of scrolling through a list.
#[derive(Clone, Copy, Debug)]
pub struct ScrolledThrough {
    /// How it ended.
    pub end: ScrollEnd,
    /// Some rows on the way never loaded.
    pub has_holes: bool,
    /// How many rows its items say that it has, or 0.
    pub stated_rows: usize,
    /// How many rows the visitor was not shown, since they lack the text that is sought.
    pub rows_passed: usize,
}

/// What `drawn-rows.js` says of a list.
#[derive(Deserialize)]
struct Drawn {
    rows: Vec<RowPlace>,
    #[serde(flatten)]
    room: Room,
}

/// Where a list starts and ends in what scrolls it, in pixels, and how many rows it says it has.
#[derive(Clone, Copy, Deserialize)]
struct Room {
    start: f64,
    end: f64,
    stated: f64,
}

/// Is shown each screen, and says whether it has had enough.
pub type Visitor<'a> = &'a mut (dyn FnMut(&Screen) -> bool + Send);

impl Tab {
    /// Shows the visitor each screen of a list, until it returns true. With `columns`, it goes through the rows once
    /// for each screen of columns.
    pub async fn scroll_through(
        &self,
        list: Key,
        deadline: Instant,
        columns: bool,
        visit: Visitor<'_>,
    ) -> Result<ScrolledThrough> {
        self.go_through(list, deadline, columns, None, visit).await
    }

    /// The same with every column, leaving out screens that cannot hold the `sought` text.
    pub async fn search_through(
        &self,
        list: Key,
        deadline: Instant,
        sought: Option<&str>,
        visit: Visitor<'_>,
    ) -> Result<ScrolledThrough> {
        self.go_through(list, deadline, true, sought.map(Skimmer::new), visit).await
    }

    async fn go_through(
        &self,
        list: Key,
        deadline: Instant,
        columns: bool,
        skimmer: Option<Skimmer>,
        visit: Visitor<'_>,
    ) -> Result<ScrolledThrough> {
        let start = self.position(list).await?;
        self.ask_in::<Value>(list.doc, "stretchGrid", list.id.into()).await?;
        let mut course = Course::begin(self, list, deadline).await?;
        course.skimmer = skimmer;
        let end = match course.all_passes(columns, visit).await {
            Err(Error::Gone) => ScrollEnd::Abandoned(course.share),
            other => other?,
        };
        let put_back = async {
            self.ask_in::<Value>(list.doc, "stretchGrid", 0.into()).await?;
            course.finish().await?;
            if end != ScrollEnd::Stopped {
                self.scroll_to(list, Some(start.top), Some(start.left)).await?;
                // A list that draws late would be left blank.
                tokio::time::sleep(course.longest_wait.min(PATIENCE_AFTER_FAILURE)).await;
            }
            Ok(())
        };
        match put_back.await {
            Ok(()) | Err(Error::Gone) => {}
            Err(error) => return Err(error),
        }
        let rows_passed = course.skimmer.as_ref().map_or(0, Skimmer::rows_passed);
        Ok(ScrolledThrough { end, has_holes: course.has_holes, stated_rows: course.stated_rows, rows_passed })
    }

    /// What a list draws where it stands.
    pub async fn screen_of(&self, list: Key) -> Result<Screen> {
        let mut course = Course::begin(self, list, Instant::now()).await?;
        let screen = course.look().await?;
        course.finish().await?;
        Ok(screen)
    }

    /// Scrolls a grid through its columns where it stands, showing the visitor each screen, and back.
    pub async fn scroll_across(&self, grid: Key, visit: &mut (dyn FnMut(&Screen) + Send)) -> Result<()> {
        let start = self.position(grid).await?;
        let steps = (start.right / (start.width * BLIND_STEP).max(1.0)).ceil().min(MOST_COLUMN_STEPS);
        let mut course = Course::begin(self, grid, Instant::now()).await?;
        for step in 0..=steps as u32 {
            self.scroll_to(grid, None, Some(start.right * f64::from(step) / steps.max(1.0))).await?;
            course.column_pass = u32::MAX - step;
            visit(&course.look().await?);
        }
        course.finish().await?;
        self.scroll_to(grid, None, Some(start.left)).await.map(drop)
    }
}

/// The state of one scrolling through a list.
struct Course<'a> {
    tab: &'a Tab,
    list: Key,
    began: Instant,
    deadline: Instant,
    placeholders: Placeholders,
    strong_doubts: u32,
    column_pass: u32,
    column_passes: u32,
    share: u32,
    /// The longest that rows have taken to come.
    longest_wait: Duration,
    has_holes: bool,
    stated_rows: usize,
    skimmer: Option<Skimmer>,
}

impl<'a> Course<'a> {
    async fn begin(tab: &'a Tab, list: Key, deadline: Instant) -> Result<Self> {
        tab.ask_in::<Value>(list.doc, "followRows", list.id.into()).await?;
        Ok(Self {
            tab,
            list,
            began: Instant::now(),
            deadline,
            placeholders: Placeholders::default(),
            strong_doubts: 0,
            column_pass: 0,
            column_passes: 1,
            share: 0,
            longest_wait: Duration::ZERO,
            has_holes: false,
            stated_rows: 0,
            skimmer: None,
        })
    }

    async fn finish(&self) -> Result<()> {
        self.tab.ask_in::<Value>(self.list.doc, "followRows", 0.into()).await.map(drop)
    }

    async fn all_passes(&mut self, columns: bool, visit: Visitor<'_>) -> Result<ScrollEnd> {
        let Position { right, width, .. } = self.tab.position(self.list).await?;
        let first = self.look().await?;
        // A page that is wider than the window does not hide the columns of a plain list.
        let has_columns = first.tree.root.get(self.list).and_then(pith_view::table::table_in).is_some();
        if columns && has_columns && right > 0.0 {
            self.column_passes = (right / (width * COLUMN_STEP).max(1.0)).ceil() as u32 + 1;
            // A text may span columns that are never drawn together.
            self.skimmer = None;
        }
        for pass in 0..self.column_passes {
            self.column_pass = pass;
            let left = (self.column_passes > 1).then(|| right * f64::from(pass) / f64::from(self.column_passes - 1));
            let end = if first.rows.is_empty() {
                self.blind_pass(left, visit).await?
            } else {
                self.pass(first.room, left, visit).await?
            };
            if end != ScrollEnd::Whole {
                return Ok(end);
            }
        }
        Ok(ScrollEnd::Whole)
    }

    /// Goes down a list whose rows cannot be told, by even steps.
    async fn blind_pass(&mut self, left: Option<f64>, visit: Visitor<'_>) -> Result<ScrollEnd> {
        let mut position = self.step_to(0.0, left).await?;
        loop {
            self.tab.pause().await?;
            self.note_share(position.top / position.bottom.max(1.0));
            if visit(&self.look().await?) {
                return Ok(ScrollEnd::Stopped);
            }
            if Instant::now() >= self.deadline {
                return Ok(ScrollEnd::TimedOut(self.share));
            }
            let next = self.step_to(position.top + position.height * BLIND_STEP, None).await?;
            if next.top <= position.top {
                return Ok(ScrollEnd::Whole);
            }
            position = next;
        }
    }

    /// Goes down a list, each step to the last rows that have been seen loaded.
    async fn pass(&mut self, room: Room, left: Option<f64>, visit: Visitor<'_>) -> Result<ScrollEnd> {
        // Some lists count from the top of the page, and have dropped their first rows when their own top is reached.
        let before = self.tab.position(self.list).await?;
        let mut position = self.step_to((room.start - before.height * BLIND_STEP).max(0.0), left).await?;
        if position.top != before.top {
            self.tab.pause().await?;
        }
        let mut frontier = Frontier::at(room.start);
        // In pixels: how far below the top of the screen the list starts to draw.
        let (mut lead, mut has_backed_up) = (0.0, false);
        let (mut waiting_since, mut blank_screens) = (None::<Instant>, 0);
        loop {
            self.note_share((frontier.bottom - room.start) / (room.end - room.start).max(1.0));
            let skimmed = self.skim().await?;
            if self.passes_over(&skimmed, &mut frontier, position.height) && Instant::now() < self.deadline {
                (blank_screens, has_backed_up, waiting_since) = (0, false, None);
                let top = (frontier.resume_at - lead).max(position.top + position.height * SHORTEST_STEP);
                position = self.step_to(top, None).await?;
                continue;
            }
            let screen = self.look_past_doubts().await?;
            if let Some(skimmer) = &mut self.skimmer {
                skimmer.note_captured(&screen.rows, &skimmed);
            }
            let has_advanced = frontier.advance(&screen.rows, position.height);
            if has_advanced && visit(&screen) {
                return Ok(ScrollEnd::Stopped);
            }
            if Instant::now() >= self.deadline {
                return Ok(ScrollEnd::TimedOut(self.share));
            }
            if has_advanced {
                self.longest_wait =
                    self.longest_wait.max(waiting_since.take().map_or(Duration::ZERO, |at| at.elapsed()));
                (blank_screens, has_backed_up) = (0, false);
                let top = (frontier.resume_at - lead).max(position.top + position.height * SHORTEST_STEP);
                position = self.step_to(top, None).await?;
                continue;
            }

            let ahead: Vec<&DrawnRow> = screen.rows.iter().filter(|row| !frontier.has_passed(row)).collect();
            let has_overshot = ahead.len() == screen.rows.len() && frontier.row_height > 0.0;
            if let Some(first) = ahead.first().filter(|_| has_overshot && !has_backed_up) {
                let missed = first.top - frontier.resume_at;
                if missed > 0.0 && lead + missed < position.height * BLIND_STEP {
                    (lead, has_backed_up, waiting_since) = (lead + missed, true, None);
                    position = self.step_to(position.top - missed, None).await?;
                    continue;
                }
            }

            let is_first_look = waiting_since.is_none();
            let waited = waiting_since.get_or_insert_with(Instant::now).elapsed();
            let rest = screen.room.end - frontier.bottom;
            let expects_rows = ahead.iter().any(|row| row.is_placeholder || !row.text.is_empty());
            let is_at_end = !expects_rows && (rest < position.height || position.top >= position.bottom - 1.0);
            if is_at_end && is_first_look {
                // An endless list loads more now.
                position = self.step_to(screen.room.end - position.height, None).await?;
                self.tab.pause().await?;
                continue;
            }
            let has_room_for_rows = rest > frontier.row_height / 2.0;
            let patience = if !is_at_end {
                self.patience()
            } else if has_room_for_rows {
                self.longest_wait * 2
            } else {
                Duration::ZERO
            };
            if waited < patience {
                tokio::time::sleep(LOOK_INTERVAL).await;
                continue;
            }

            if visit(&screen) {
                return Ok(ScrollEnd::Stopped);
            }
            if is_at_end {
                self.has_holes |= rest > position.height;
                return Ok(ScrollEnd::Whole);
            }
            (self.has_holes, waiting_since) = (true, None);
            blank_screens = if ahead.is_empty() { blank_screens + 1 } else { 0 };
            if blank_screens >= MOST_BLANK_SCREENS {
                return Ok(ScrollEnd::Abandoned(self.share));
            }
            let loaded = ahead.iter().find(|row| !row.is_placeholder && row.top > frontier.bottom);
            let passed = ahead.last().map_or(position.top + position.height, |row| row.top + row.height);
            frontier = Frontier::at(loaded.map_or(passed, |row| row.top));
            if loaded.is_none() {
                position = self.step_to(frontier.bottom - lead, None).await?;
            }
        }
    }

    /// The markup of the rows that are drawn, if that may save a capture.
    async fn skim(&self) -> Result<Vec<SkimmedRow>> {
        if !self.skimmer.as_ref().is_some_and(Skimmer::is_useful) {
            return Ok(Vec::new());
        }
        self.tab.ask_in(self.list.doc, "skimRows", Value::Null).await
    }

    /// Moves the frontier over a screen whose rows have all loaded and lack what is sought, and says whether it has.
    fn passes_over(&mut self, skimmed: &[SkimmedRow], frontier: &mut Frontier, screen_height: f64) -> bool {
        let Some(skimmer) = &mut self.skimmer else { return false };
        let Some(mut rows) = skimmer.rows_to_pass(skimmed) else { return false };
        self.placeholders.mark(&mut rows);
        let has_moved = self.placeholders.doubt(&rows).is_none() && frontier.advance(&rows, screen_height);
        if has_moved {
            skimmer.note_passed(rows.iter().filter(|row| frontier.has_passed(row)));
        }
        has_moved
    }

    async fn step_to(&self, top: f64, left: Option<f64>) -> Result<Position> {
        // Each step is an action of its own, or its request for rows would pass for polling.
        self.tab.state().update(|state| state.acting = Some(Instant::now()));
        let position = self.tab.scroll_to(self.list, Some(top), left).await?;
        // Rows that come from a server are not there until it has answered.
        if self.tab.state().read(|state| state.prompted().any(|request| request.ended.is_none())) {
            self.tab.pause().await?;
        }
        Ok(position)
    }

    /// `share_of_pass` is from 0 to 1.
    fn note_share(&mut self, share_of_pass: f64) {
        let passes_done = f64::from(self.column_pass) + share_of_pass.clamp(0.0, 1.0);
        self.share = ((100.0 * passes_done / f64::from(self.column_passes)) as u32).min(99);
    }

    fn patience(&self) -> Duration {
        if self.has_request(|request| request.ended.is_none() && !self.has_holes) {
            PATIENCE_WITH_REQUEST
        } else if self.has_holes {
            PATIENCE_AFTER_FAILURE.max(self.longest_wait * 2)
        } else {
            PATIENCE
        }
    }

    /// Whether a request that may bring rows, made since the scrolling began, passes the test.
    fn has_request(&self, test: impl Fn(&Request) -> bool) -> bool {
        self.tab.state().read(|state| {
            let mut since = state.requests.iter().rev().take_while(|request| request.began >= Some(self.began));
            since.any(|request| request.matters() && test(request))
        })
    }

    async fn look(&mut self) -> Result<Screen> {
        let tree = self.tab.capture().await?;
        let Drawn { rows, room } = self.tab.ask_in(self.list.doc, "drawnRows", Value::Null).await?;
        let mut rows = DrawnRow::all(tree.root.get(self.list).ok_or(Error::Gone)?, &rows);
        self.placeholders.mark(&mut rows);
        self.stated_rows = self.stated_rows.max(room.stated as usize);
        Ok(Screen { tree, rows, column_pass: self.column_pass, share: self.share, room })
    }

    /// A look at which rows that may be placeholders have had time to be replaced.
    async fn look_past_doubts(&mut self) -> Result<Screen> {
        let mut screen = self.look().await?;
        if screen.tree.root.get(self.list).is_some_and(|list| list.is(Flags::BUSY)) {
            self.tab.pause().await?;
            screen = self.look().await?;
        }
        while let Some(doubt) = self.placeholders.doubt(&screen.rows).filter(|_| Instant::now() < self.deadline) {
            let began = Instant::now();
            self.tab.pause().await?;
            screen = self.look().await?;
            if doubt.is_strong && self.strong_doubts < MOST_STRONG_DOUBTS {
                self.strong_doubts += 1;
                while !doubt.is_gone_from(&screen.rows) && began.elapsed() < PATIENCE_WITH_DOUBT {
                    tokio::time::sleep(LOOK_INTERVAL).await;
                    screen = self.look().await?;
                }
            }
            let brought_nothing = |request: &Request| {
                request.ended.is_none() || request.status.as_ref().is_some_and(|(status, _)| *status >= 400)
            };
            let are_placeholders = doubt.is_gone_from(&screen.rows)
                || doubt.is_strong && doubt.is_equal && self.has_request(brought_nothing);
            self.placeholders.judge(doubt, are_placeholders);
            self.placeholders.mark(&mut screen.rows);
        }
        Ok(screen)
    }
}
