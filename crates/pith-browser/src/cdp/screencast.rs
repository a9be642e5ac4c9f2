//! Pictures of a tab, which Chromium sends whenever it has drawn something new.

use serde_json::{Value, json};

use super::page::CdpPage;
use crate::connection::text;
use crate::driver::{Frames, ScreenFrame};

/// Small text stays sharp at this quality, and a frame takes about 100 KB.
const JPEG_QUALITY: u32 = 80;

impl CdpPage {
    pub fn start_screencast(&self) -> Frames {
        let frames = self.frames.subscribe();
        // Starting anew brings a first frame even from a page at rest.
        self.session.tell("Page.stopScreencast", json!({}));
        self.session.tell("Page.startScreencast", json!({"format": "jpeg", "quality": JPEG_QUALITY}));
        frames
    }

    pub fn hear_frame(&self, params: &Value) {
        self.session.tell("Page.screencastFrameAck", json!({"sessionId": params["sessionId"]}));
        let metadata = &params["metadata"];
        // A phone shrinks a wide page to fit, and input is given in the page's pixels.
        let scale = metadata["pageScaleFactor"].as_f64().filter(|scale| *scale > 0.0).unwrap_or(1.0);
        let side = |name: &str| metadata[name].as_f64().unwrap_or_default() / scale;
        let frame = ScreenFrame {
            jpeg: text(&params["data"]).into(),
            width: side("deviceWidth"),
            height: side("deviceHeight"),
        };
        if self.frames.send(Some(frame)).is_err() {
            self.frames.send_replace(None);
            self.session.tell("Page.stopScreencast", json!({}));
        }
    }
}
