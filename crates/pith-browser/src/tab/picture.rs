//! Screenshots.

use pith_view::tree::Key;
use serde::Deserialize;
use serde_json::Value;

use super::Tab;
use crate::driver::{Point, Shot};
use crate::error::{Result, Unusable};

/// What models accept in a long conversation: a side, pixels in all, and bytes of base64.
const LONGEST_SIDE: f64 = 1568.0;
const MOST_PIXELS: f64 = 1_150_000.0;
const MOST_BYTES: usize = 1_000_000;
/// Drawing and encoding a long page takes longer than other commands, so it gets so many times their limit.
const TIME_LIMIT_FACTOR: u32 = 4;
/// In pixels. No browser draws a picture with a longer side.
const LONGEST_DRAWN: f64 = 16_000.0;

/// What to take a picture of.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub enum Subject {
    Screen,
    WholePage,
    Element(Key),
}

/// A screenshot.
#[derive(Clone, Debug)]
pub struct Picture {
    /// `png`, `jpeg` or `webp`.
    pub format: &'static str,
    /// Its bytes, in base64.
    pub base64: String,
    /// Its x, y, width and height in the document, in CSS pixels.
    pub area: [f64; 4],
    /// Its pixels to a CSS pixel.
    pub scale: f64,
    /// The subject is taller than this many CSS pixels, where the picture stops.
    pub cut_at: Option<u32>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Measure {
    x: f64,
    y: f64,
    width: f64,
    height: f64,
    #[serde(default)]
    full_width: f64,
    #[serde(default)]
    full_height: f64,
    #[serde(default)]
    scale: f64,
}

impl Tab {
    /// Takes a picture, in CSS pixels or the device's. One `for_model` is made small enough to be accepted.
    pub async fn screenshot(
        &self,
        subject: Subject,
        format: &'static str,
        device_pixels: bool,
        for_model: bool,
    ) -> Result<Picture> {
        let mut element = None;
        if let Subject::Element(key) = subject {
            let found: Measure = self.ask_in(key.doc, "box", key.id.into()).await?;
            let corner = self.on_screen(key.doc, Point { x: found.x, y: found.y }, false).await?;
            element = Some([corner.x, corner.y, found.width, found.height]);
        }
        let page: Measure = self.ask("measure", Value::Null).await?;
        let [x, y, width, height] = match (subject, element) {
            (_, Some([x, y, width, height])) => [page.x + x, page.y + y, width, height],
            (Subject::WholePage, _) => [0.0, 0.0, page.full_width, page.full_height.max(page.height)],
            _ => [page.x, page.y, page.width, page.height],
        };
        if width < 1.0 || height < 1.0 {
            return Err(Unusable::NotVisible.into());
        }
        let mut scale = if device_pixels { page.scale } else { 1.0 };
        let tallest = if for_model { LONGEST_SIDE * 4.0 } else { LONGEST_DRAWN / scale };
        let area = [x, y, width.min(LONGEST_DRAWN / scale), height.min(tallest)];
        if for_model {
            scale = scale.min(LONGEST_SIDE / area[2].max(area[3])).min((MOST_PIXELS / (area[2] * area[3])).sqrt());
        }
        let beyond = x < page.x || y < page.y || x + width > page.x + page.width || y + height > page.y + page.height;
        let mut shot = Shot { format, area, scale: scale / page.scale, beyond };
        loop {
            let base64 = self.within(self.patience() * TIME_LIMIT_FACTOR, self.page.screenshot(&shot)).await?;
            if !for_model || base64.len() <= MOST_BYTES {
                let cut_at = (height > tallest).then_some(tallest as u32);
                return Ok(Picture { format: shot.format, base64, area, scale: shot.scale * page.scale, cut_at });
            }
            shot = if shot.format == "png" {
                Shot { format: "jpeg", ..shot }
            } else {
                Shot { scale: shot.scale * 0.7, ..shot }
            };
        }
    }
}
