//! The mouse by coordinates, in CSS pixels of the viewport.

use pith_browser::driver::Point;
use pith_session::Action;
use pith_session::action::Mouse;
use schemars::JsonSchema;
use serde::Deserialize;

use super::pointer::Button;
use super::{About, Effect, Plan, Planned, Tool, about};
use crate::settings::Group;

#[derive(Deserialize, JsonSchema)]
pub struct Move {
    x: f64,
    y: f64,
}

impl Tool for Move {
    const ABOUT: About =
        about("browser_mouse_move_xy", Group::Vision, Effect::Acts, "Move the mouse to a point of the viewport.");

    fn plan(self) -> Planned {
        Plan::act(Action::Mouse(Mouse::Move(Point { x: self.x, y: self.y })))
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Click {
    x: f64,
    y: f64,
    #[serde(default)]
    button: Button,
    click_count: Option<u32>,
    /// Milliseconds held
    delay: Option<f64>,
}

impl Tool for Click {
    const ABOUT: About = about("browser_mouse_click_xy", Group::Vision, Effect::Acts, "Click a point of the viewport.");

    fn plan(self) -> Planned {
        let (count, hold_ms) = (self.click_count.unwrap_or(1), self.delay.unwrap_or(0.0));
        if !(1..=10).contains(&count) || !(0.0..=10_000.0).contains(&hold_ms) {
            return Err("`clickCount` is 1 to 10, and `delay` 0 to 10000".into());
        }
        let at = Point { x: self.x, y: self.y };
        Plan::act(Action::Mouse(Mouse::Click { at, button: self.button.into(), count, hold_ms }))
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Drag {
    start_x: f64,
    start_y: f64,
    end_x: f64,
    end_y: f64,
}

impl Tool for Drag {
    const ABOUT: About = about("browser_mouse_drag_xy", Group::Vision, Effect::Acts, "Drag from one point to another.");

    fn plan(self) -> Planned {
        let (from, to) = (Point { x: self.start_x, y: self.start_y }, Point { x: self.end_x, y: self.end_y });
        Plan::act(Action::Mouse(Mouse::Drag { from, to }))
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct Press<const DOWN: bool> {
    #[serde(default)]
    button: Button,
}

impl<const DOWN: bool> Tool for Press<DOWN> {
    const ABOUT: About = match DOWN {
        true => about("browser_mouse_down", Group::Vision, Effect::Acts, "Press a mouse button."),
        false => about("browser_mouse_up", Group::Vision, Effect::Acts, "Release a mouse button."),
    };

    fn plan(self) -> Planned {
        let button = self.button.into();
        Plan::act(Action::Mouse(if DOWN { Mouse::Down(button) } else { Mouse::Up(button) }))
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Wheel {
    #[serde(default)]
    delta_x: f64,
    #[serde(default)]
    delta_y: f64,
}

impl Tool for Wheel {
    const ABOUT: About = about("browser_mouse_wheel", Group::Vision, Effect::Acts, "Turn the wheel, in pixels.");

    fn plan(self) -> Planned {
        Plan::act(Action::Mouse(Mouse::Wheel { across: self.delta_x, down: self.delta_y }))
    }
}
