//! The mouse by coordinates, in CSS pixels of the viewport.

use schemars::JsonSchema;
use serde::Deserialize;

use super::pointer::Button;
use super::{About, Effect, Tool, about};
use crate::session::{Call, Outcome};
use crate::settings::Group;
use pith_browser::driver::{Input, Point};
use std::time::Duration;

async fn send(call: &mut Call<'_>, events: &[Input], code: String, done: &str) -> Outcome {
    call.act(async |tab| tab.input(events).await).await?;
    call.code(|| format!("page.mouse.{code}"));
    call.reply.did(done);
    Ok(())
}

#[derive(Deserialize, JsonSchema)]
pub struct Move {
    x: f64,
    y: f64,
}

impl Tool for Move {
    const ABOUT: About =
        about("browser_mouse_move_xy", Group::Vision, Effect::Acts, "Move the mouse to a point of the viewport.");

    async fn run(self, call: &mut Call<'_>) -> Outcome {
        let Self { x, y } = self;
        send(call, &[Input::Move(Point { x, y })], format!("move({x}, {y})"), "moved").await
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

    fn check(&self) -> Outcome {
        let fits = self.click_count.is_none_or(|count| (1..=10).contains(&count))
            && self.delay.is_none_or(|ms| (0.0..=10_000.0).contains(&ms));
        if fits { Ok(()) } else { Err("`clickCount` is 1 to 10, and `delay` 0 to 10000".into()) }
    }

    async fn run(self, call: &mut Call<'_>) -> Outcome {
        let (Self { x, y, .. }, button) = (&self, self.button.into());
        let click = async |tab: &pith_browser::tab::Tab| {
            // Firefox counts the presses in a row only if they are sent together.
            let mut events = vec![Input::Move(Point { x: *x, y: *y })];
            for count in 1..=self.click_count.unwrap_or(1) {
                events.push(Input::Down(button, count));
                if let Some(ms) = self.delay.filter(|&ms| ms > 0.0) {
                    tab.input(&std::mem::take(&mut events)).await?;
                    tokio::time::sleep(Duration::from_secs_f64(ms / 1000.0)).await;
                }
                events.push(Input::Up(button, count));
            }
            tab.input(&events).await
        };
        call.act(click).await?;
        call.code(|| format!("page.mouse.click({x}, {y})"));
        call.reply.did(format!("clicked at {x},{y}"));
        Ok(())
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

    async fn run(self, call: &mut Call<'_>) -> Outcome {
        let (from, to) = (Point { x: self.start_x, y: self.start_y }, Point { x: self.end_x, y: self.end_y });
        call.act(async |tab| tab.drag_between(from, to).await).await?;
        for step in [
            format!("move({}, {})", from.x, from.y),
            "down()".into(),
            format!("move({}, {})", to.x, to.y),
            "up()".into(),
        ] {
            call.code(|| format!("page.mouse.{step}"));
        }
        call.reply.did("dragged");
        Ok(())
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

    async fn run(self, call: &mut Call<'_>) -> Outcome {
        match DOWN {
            true => send(call, &[Input::Down(self.button.into(), 1)], "down()".into(), "pressed").await,
            false => send(call, &[Input::Up(self.button.into(), 1)], "up()".into(), "released").await,
        }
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

    async fn run(self, call: &mut Call<'_>) -> Outcome {
        let Self { delta_x, delta_y } = self;
        send(call, &[Input::Wheel(delta_x, delta_y)], format!("wheel({delta_x}, {delta_y})"), "turned the wheel").await
    }
}
