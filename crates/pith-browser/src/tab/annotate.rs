//! Drawing labels on a screenshot, and comparing it with an earlier one. The page's own canvas does the work.

use pith_view::tree::{Key, Tree};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Mention, Picture, Tab};
use crate::driver::Point;
use crate::error::Result;

/// A part of a picture that has changed.
#[derive(Clone, Debug, Deserialize)]
pub struct Region {
    /// x, y, width and height from the picture's corner, in CSS pixels.
    pub area: [f64; 4],
    /// What is there now.
    pub elements: Vec<Mention>,
}

/// How a picture differs from an earlier one.
#[derive(Clone, Debug, Deserialize)]
pub struct Difference {
    /// The share of its pixels that have changed, from 0 to 1.
    pub share: f64,
    /// The largest regions.
    pub regions: Vec<Region>,
    /// How many others there are.
    pub unlisted: usize,
    /// The earlier picture's width and height and this one's, if they differ. What both cover was compared.
    pub sizes: Option<[[u32; 2]; 2]>,
}

impl Tab {
    /// `None` if the earlier picture, in base64, cannot be decoded.
    pub async fn compare_pictures(&self, earlier: &str, now: &Picture) -> Result<Option<Difference>> {
        let place = json!({"x": now.area[0], "y": now.area[1], "scale": now.scale});
        self.ask("comparePictures", json!({"earlier": earlier, "now": now.base64, "place": place})).await
    }

    /// The controls that a picture shows, from the top down, each with its box in the picture's pixels. The tree has
    /// boxes, and was captured with the page scrolled as it is.
    pub async fn controls_in(&self, picture: &Picture, tree: &Tree) -> Result<Vec<(Key, [f64; 4])>> {
        let page: Value = self.ask("measure", Value::Null).await?;
        let scrolled = |axis: &str| page[axis].as_f64().unwrap_or(0.0);
        let [left, top, width, height] = picture.area;
        let (across, down) = (scrolled("x") - left, scrolled("y") - top);
        let mut shown = Vec::new();
        for (&key, area) in tree.boxes.iter().filter(|(key, _)| !tree.covered.contains(key)) {
            let [x, y, own_width, own_height] = area.map(f64::from);
            let Ok(corner) = self.on_screen(key.doc, Point { x, y }, false).await else { continue };
            let middle = Point { x: corner.x + own_width / 2.0, y: corner.y + own_height / 2.0 };
            let is_within =
                |x: f64, y: f64, width: f64, height: f64| (0.0..width).contains(&x) && (0.0..height).contains(&y);
            // A control in the viewport that is not in view has been scrolled away in its own box.
            let is_clipped =
                is_within(middle.x, middle.y, scrolled("width"), scrolled("height")) && !tree.in_view.contains(&key);
            if !is_clipped && is_within(middle.x + across, middle.y + down, width, height) {
                shown.push((
                    key,
                    [corner.x + across, corner.y + down, own_width, own_height].map(|length| length * picture.scale),
                ));
            }
        }
        shown.sort_by(|(_, a), (_, b)| a[1].total_cmp(&b[1]).then(a[0].total_cmp(&b[0])));
        Ok(shown)
    }

    /// Draws each text at its box.
    pub async fn label_picture(&self, picture: &mut Picture, labels: &[(String, [f64; 4])]) -> Result<()> {
        let labels: Vec<Value> = labels.iter().map(|(text, area)| json!({"text": text, "area": area})).collect();
        let what = json!({"base64": picture.base64, "type": format!("image/{}", picture.format), "labels": labels});
        picture.base64 = self.ask("labelPicture", what).await?;
        Ok(())
    }
}
