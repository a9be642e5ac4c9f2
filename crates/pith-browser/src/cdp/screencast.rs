//! Pictures of a tab, which Chromium sends whenever it has drawn something new.

use std::sync::atomic::Ordering;

use serde_json::{Value, json};

use super::page::CdpPage;
use crate::connection::text;
use crate::driver::{Frames, ScreenFrame};

/// Small text stays sharp at this quality, and a frame takes about 100 KB.
const JPEG_QUALITY: u32 = 80;

impl CdpPage {
    /// Chromium draws a tab that is behind another once a second, or not at all, so that animations crawl and a
    /// screenshot never comes. It does draw one that is being filmed, even if it is told to send no frame.
    pub fn film_unseen(&self) {
        let no_frames = json!({"format": "jpeg", "maxWidth": 1, "maxHeight": 1, "everyNthFrame": i32::MAX});
        self.session.tell("Page.startScreencast", no_frames);
    }

    pub fn start_screencast(&self) -> Frames {
        let frames = self.frames.subscribe();
        self.is_watched.store(true, Ordering::Relaxed);
        // Starting anew brings a first frame even from a page at rest.
        self.session.tell("Page.stopScreencast", json!({}));
        self.session.tell("Page.startScreencast", json!({"format": "jpeg", "quality": JPEG_QUALITY}));
        frames
    }

    pub fn hear_frame(&self, params: &Value) {
        self.session.tell("Page.screencastFrameAck", json!({"sessionId": params["sessionId"]}));
        if !self.is_watched.load(Ordering::Relaxed) {
            return;
        }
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
            self.is_watched.store(false, Ordering::Relaxed);
            self.session.tell("Page.stopScreencast", json!({}));
            if self.is_kept_drawn.load(Ordering::Relaxed) {
                self.film_unseen();
            }
        }
    }
}
