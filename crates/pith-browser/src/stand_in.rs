//! What page scripts do in a protocol's place: where BiDi has no command, or the browser cannot see our files.

use std::path::PathBuf;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::driver::{Page, Point};
use crate::error::{Error, Result};
use crate::script;

/// Files are carried into a page up to this many megabytes at once.
const MOST_MEGABYTES: u64 = 10;
const DEEPEST_FRAME: usize = 16;

/// The frame that input is for.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct Spot {
    pub frame: String,
    /// What is there opens a new tab.
    pub opens: bool,
    /// Where the frame's corner is on the screen, how much it is enlarged, and the size of its viewport.
    corner: Point,
    scale: f64,
    size: Point,
    /// The `<iframe>` that is there, if one is.
    holder: Option<u32>,
}

impl Spot {
    /// The point of the frame's viewport that is nearest to a point of the screen.
    pub fn inside(&self, at: Point) -> Point {
        let along = |at: f64, corner: f64, size: f64| ((at - corner) / self.scale).min(size - 1.0).max(0.0);
        Point { x: along(at.x, self.corner.x, self.size.x), y: along(at.y, self.corner.y, self.size.y) }
    }
}

/// Calls a method of the page scripts in a frame.
pub async fn ask(page: &dyn Page, frame: &str, method: &str, argument: Value) -> Result<Value> {
    page.script(frame, &script::call(method, &argument, 0)).await
}

/// The innermost frame at a point of the screen.
pub async fn under(page: &dyn Page, at: Point) -> Result<Spot> {
    descend(page, Some(at)).await
}

/// The innermost frame that has the focus.
pub async fn focused(page: &dyn Page) -> Result<Spot> {
    descend(page, None).await
}

async fn descend(page: &dyn Page, at: Option<Point>) -> Result<Spot> {
    let mut spot = Spot { frame: page.main_frame().into(), scale: 1.0, ..Spot::default() };
    for _ in 0..DEEPEST_FRAME {
        let Spot { corner, scale, .. } = spot;
        let point = at.map(|at| json!({"x": (at.x - corner.x) / scale, "y": (at.y - corner.y) / scale}));
        let found = ask(page, &spot.frame, "spot", point.into()).await?;
        let found: Spot = serde_json::from_value(found).map_err(|error| Error::Protocol(error.to_string()))?;
        (spot.size, spot.opens) = (found.size, found.opens);
        let Some(holder) = found.holder else { break };
        let Some(frame) = page.child_frame(&spot.frame, holder).await? else { break };
        let corner = Point { x: corner.x + found.corner.x * scale, y: corner.y + found.corner.y * scale };
        spot = Spot { frame, corner, scale: scale * found.scale, ..spot };
    }
    Ok(spot)
}

/// Enters text at once where the focus is.
pub async fn insert(page: &dyn Page, text: &str) -> Result<()> {
    ask(page, &focused(page).await?.frame, "insertText", text.into()).await.map(drop)
}

/// Drops files and typed data from outside the browser, and says whether the page took them.
pub async fn drop_at(page: &dyn Page, at: Point, files: &[PathBuf], data: &[(String, String)]) -> Result<bool> {
    drop_carried(page, at, carried(files)?, json!(data)).await
}

/// As [`drop_at`], for files and data as page scripts take them.
pub async fn drop_carried(page: &dyn Page, at: Point, files: Value, data: Value) -> Result<bool> {
    let spot = under(page, at).await?;
    let Point { x, y } = spot.inside(at);
    ask(page, &spot.frame, "dropAt", json!({"x": x, "y": y, "files": files, "data": data}))
        .await
        .map(|taken| taken == true)
}

/// A function for the page's own world that gives these files to the file input that is its argument.
pub fn giving(files: &[PathBuf]) -> Result<String> {
    Ok(format!("(input) => ({})(input, {})", script::GIVE_FILES, carried(files)?))
}

/// Files as page scripts take them.
fn carried(files: &[PathBuf]) -> Result<Value> {
    if files.iter().filter_map(|path| path.metadata().ok()).map(|file| file.len()).sum::<u64>() > MOST_MEGABYTES << 20 {
        return Err(Error::Invalid(format!(
            "files over {MOST_MEGABYTES} MB in all cannot be carried to this browser; use a Chromium on this machine"
        )));
    }
    let each = |path: &PathBuf| {
        let unread = |error| Error::Invalid(format!("cannot read {} ({error}); name a file", path.display()));
        let base64 = BASE64_STANDARD.encode(std::fs::read(path).map_err(unread)?);
        let kind = mime_guess::from_path(path).first_raw().unwrap_or_default();
        Ok(json!({"name": path.file_name().map(|name| name.to_string_lossy()), "type": kind, "base64": base64}))
    };
    files.iter().map(each).collect()
}
