//! Tabs, the window and the browser itself.

use pith_session::action::{self, MediaChanges, MediaValue};
use pith_session::{Action, address};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{About, Effect, Plan, Planned, Tool, about};
use crate::settings::Group;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Verb {
    List,
    New,
    Close,
    Select,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Tabs {
    action: Verb,
    index: Option<usize>,
    url: Option<String>,
    isolated_context: Option<String>,
}

impl Tool for Tabs {
    const ABOUT: About = about("browser_tabs", Group::Default, Effect::Changes, "Manage tabs.");

    fn plan(self) -> Planned {
        if let Some(url) = &self.url {
            address(url, true)?;
        }
        Plan::act(Action::Tabs(match self.action {
            Verb::List => action::Tabs::List,
            Verb::New => action::Tabs::New { url: self.url, context: self.isolated_context },
            Verb::Close => action::Tabs::Close(self.index),
            Verb::Select => action::Tabs::Select(self.index.ok_or("select needs an `index`")?),
        }))
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct Resize {
    width: f64,
    height: f64,
}

impl Tool for Resize {
    const ABOUT: About = about("browser_resize", Group::Default, Effect::Steers, "Resize the viewport.");

    fn plan(self) -> Planned {
        if ![self.width, self.height].iter().all(|side| (1.0..=10_000.0).contains(side)) {
            return Err("each side must be 1 to 10000 pixels".into());
        }
        Plan::act(Action::Resize { width: self.width as u32, height: self.height as u32 })
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct EmulateMedia {
    #[schemars(extend("enum" = ["light", "dark", "default"]))]
    color_scheme: Option<String>,
    #[schemars(extend("enum" = ["reduce", "no-preference", "default"]))]
    reduced_motion: Option<String>,
    #[schemars(extend("enum" = ["active", "none", "default"]))]
    forced_colors: Option<String>,
    #[schemars(extend("enum" = ["more", "no-preference", "default"]))]
    contrast: Option<String>,
    #[schemars(extend("enum" = ["screen", "print", "default"]))]
    media: Option<String>,
}

impl Tool for EmulateMedia {
    const ABOUT: About = about("browser_emulate_media", Group::Default, Effect::Steers, "Emulate CSS media.");

    fn plan(self) -> Planned {
        let value = |word: String| if word == "default" { MediaValue::Default } else { MediaValue::Keyword(word) };
        Plan::act(Action::EmulateMedia(MediaChanges {
            color_scheme: self.color_scheme.map(value),
            reduced_motion: self.reduced_motion.map(value),
            forced_colors: self.forced_colors.map(value),
            contrast: self.contrast.map(value),
            media: self.media.map(value),
        }))
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct Close {}

impl Tool for Close {
    const ABOUT: About = about("browser_close", Group::Default, Effect::Changes, "Close the browser.");

    fn plan(self) -> Planned {
        Plan::act(Action::CloseBrowser)
    }
}
