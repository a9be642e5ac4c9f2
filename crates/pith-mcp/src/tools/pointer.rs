//! Clicking, hovering, dragging, dropping and scrolling.

use pith_browser::keys::Key;
use pith_browser::{driver, tab};
use pith_session::action::Operation;
use pith_session::{Action, Target};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};

use super::{About, Effect, Plan, Planned, Tool, about};
use crate::settings::Group;

#[derive(Clone, Copy, Default, Deserialize, JsonSchema, PartialEq)]
#[serde(rename_all = "lowercase")]
pub enum Button {
    #[default]
    Left,
    Right,
    Middle,
}

impl From<Button> for driver::Button {
    fn from(button: Button) -> Self {
        match button {
            Button::Left => Self::Left,
            Button::Right => Self::Right,
            Button::Middle => Self::Middle,
        }
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Click {
    target: String,
    #[serde(default)]
    double_click: bool,
    #[serde(default)]
    button: Button,
    #[serde(default)]
    modifiers: Vec<String>,
}

impl Tool for Click {
    const ABOUT: About = about("browser_click", Group::Default, Effect::Acts, "Click.");

    fn plan(self) -> Planned {
        let is_modifier = |name: &String| {
            Key::named(name).is_some_and(|key| matches!(&*key.key, "Alt" | "Control" | "Meta" | "Shift"))
        };
        if !self.modifiers.iter().all(is_modifier) {
            return Err("`modifiers` are Alt, Control, ControlOrMeta, Meta and Shift".into());
        }
        let click = tab::Click {
            button: self.button.into(),
            double: self.double_click,
            modifiers: self.modifiers,
            force: false,
            hold_ms: 0,
        };
        Plan::on(self.target, Operation::Click(click))
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct Hover {
    target: String,
}

impl Tool for Hover {
    const ABOUT: About = about("browser_hover", Group::Default, Effect::Acts, "Hover.");

    fn plan(self) -> Planned {
        Plan::on(self.target, Operation::Hover)
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Drag {
    start_target: String,
    end_target: String,
}

impl Tool for Drag {
    const ABOUT: About =
        about("browser_drag", Group::Default, Effect::Acts, "Drag and drop, or by pixels: endTarget \"+40,-5\".");

    fn plan(self) -> Planned {
        let operation = match distance(&self.end_target) {
            Some(by) => Operation::DragBy(by),
            None => Operation::DragTo(Target::Text(self.end_target)),
        };
        Plan::on(self.start_target, operation)
    }
}

/// Reads `+40,-5`. Without a sign before either number, the text may be a name such as `1,200`.
fn distance(text: &str) -> Option<driver::Point> {
    let (across, down) = text.split_once(',').filter(|_| text.contains(['+', '-']))?;
    let pixels = |number: &str| number.trim().parse::<i16>().ok().map(f64::from);
    Some(driver::Point { x: pixels(across)?, y: pixels(down)? })
}

#[derive(Deserialize, JsonSchema)]
pub struct Drop {
    target: String,
    #[serde(default)]
    paths: Vec<String>,
    /// MIME type to text
    #[serde(default)]
    data: Map<String, Value>,
}

impl Tool for Drop {
    const ABOUT: About = about("browser_drop", Group::Default, Effect::Changes, "Drop files or data.");

    fn plan(self) -> Planned {
        if self.paths.is_empty() && self.data.is_empty() {
            return Err("give `paths` or `data`".into());
        }
        let text = |value: Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        let data = self.data.into_iter().map(|(kind, value)| (kind, text(value))).collect();
        Plan::on(self.target, Operation::Drop { paths: self.paths, data })
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct Scroll {
    target: Option<String>,
    /// Down; negative: up; default: to the end
    screens: Option<f64>,
    #[serde(default)]
    sideways: bool,
}

impl Tool for Scroll {
    const ABOUT: About =
        about("browser_scroll", Group::Default, Effect::Acts, "Scroll the page or an area, to load more.");

    fn plan(self) -> Planned {
        let Self { target, screens, sideways } = self;
        match target {
            Some(target) => Plan::on(target, Operation::Scroll { screens, sideways }),
            None => Plan::act(Action::Scroll { screens, sideways }),
        }
    }
}
