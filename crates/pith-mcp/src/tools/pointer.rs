//! Clicking, hovering, dragging, dropping and scrolling.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{About, Effect, Tool, about};
use crate::session::{Call, Outcome};
use crate::settings::Group;
use pith_browser::driver;
use pith_view::named::Want;
use pith_view::tree::Key;
use serde_json::{Map, Value};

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

    fn check(&self) -> Outcome {
        let held = |name: &String| {
            pith_browser::keys::Key::named(name)
                .is_some_and(|key| matches!(&*key.key, "Alt" | "Control" | "Meta" | "Shift"))
        };
        if self.modifiers.iter().all(held) {
            Ok(())
        } else {
            Err("`modifiers` are Alt, Control, ControlOrMeta, Meta and Shift".into())
        }
    }

    async fn run(self, call: &mut Call<'_>) -> Outcome {
        let click = pith_browser::tab::Click {
            button: self.button.into(),
            double: self.double_click,
            modifiers: self.modifiers,
            force: false,
        };
        let mut target = call.target(&self.target, Want::Control).await?;
        let mut clicked = call.act(async |tab| tab.click(target.key, &click).await).await;
        // The page may draw it anew between the look and the press.
        if matches!(clicked, Err(crate::session::Failure::Browser(pith_browser::Error::Gone))) {
            target = call.target(&self.target, Want::Control).await?;
            clicked = call.act(async |tab| tab.click(target.key, &click).await).await;
        }
        if let Err(crate::session::Failure::Browser(error)) = clicked {
            return Err(call.explain(&target, error).await);
        }
        clicked?;
        let button = [(Button::Right, "button: 'right'"), (Button::Middle, "button: 'middle'")]
            .into_iter()
            .find(|(button, _)| *button == self.button);
        let modifiers =
            (!click.modifiers.is_empty()).then(|| format!("modifiers: {}", Value::from(click.modifiers.clone())));
        let options: Vec<String> = button.map(|(_, option)| option.to_owned()).into_iter().chain(modifiers).collect();
        let options = if options.is_empty() { String::new() } else { format!("{{ {} }}", options.join(", ")) };
        call.code(|| {
            format!("page.{}.{}({options})", target.code, if self.double_click { "dblclick" } else { "click" })
        });
        call.reply.did(format!("clicked {}", target.label));
        Ok(())
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct Hover {
    target: String,
}

impl Tool for Hover {
    const ABOUT: About = about("browser_hover", Group::Default, Effect::Acts, "Hover.");

    async fn run(self, call: &mut Call<'_>) -> Outcome {
        let target = call.target(&self.target, Want::Any).await?;
        call.act_on(&target, async |tab| tab.hover(target.key).await).await?;
        call.code(|| format!("page.{}.hover()", target.code));
        call.reply.did(format!("hovering over {}", target.label));
        Ok(())
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Drag {
    start_target: String,
    end_target: String,
}

impl Tool for Drag {
    const ABOUT: About = about("browser_drag", Group::Default, Effect::Acts, "Drag and drop.");

    async fn run(self, call: &mut Call<'_>) -> Outcome {
        let from = call.target(&self.start_target, Want::Any).await?;
        let to = call.target(&self.end_target, Want::Any).await?;
        call.act_on(&from, async |tab| tab.drag(from.key, to.key).await).await?;
        call.code(|| format!("page.{}.dragTo(page.{})", from.code, to.code));
        call.reply.did(format!("dragged {} to {}", from.label, to.label));
        Ok(())
    }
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

    fn check(&self) -> Outcome {
        if self.paths.is_empty() && self.data.is_empty() { Err("give `paths` or `data`".into()) } else { Ok(()) }
    }

    async fn run(self, call: &mut Call<'_>) -> Outcome {
        let files = call.readable(&self.paths)?;
        let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        let data: Vec<(String, String)> = self.data.iter().map(|(kind, value)| (kind.clone(), text(value))).collect();
        let target = call.target(&self.target, Want::Any).await?;
        call.act_on(&target, async |tab| tab.drop_on(target.key, &files, &data).await).await?;
        call.code(|| {
            format!("page.{}.drop({})", target.code, serde_json::json!({"files": self.paths, "data": self.data}))
        });
        call.reply.did(format!("dropped on {}", target.label));
        Ok(())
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

    async fn run(self, call: &mut Call<'_>) -> Outcome {
        let area = match &self.target {
            Some(target) => call.target(target, Want::Any).await?.key,
            None => Key { id: 0, ..call.look().await?.root.key },
        };
        let screens = self.screens.unwrap_or(1e6);
        let (across, down) = if self.sideways { (screens, 0.0) } else { (0.0, screens) };
        let place = call.act(async |tab| tab.scroll(area, across, down).await).await?;
        call.reply.did(match place {
            Some(_) if self.sideways => "scrolled".into(),
            Some(share) => format!("scrolled to {share}%"),
            None => "it scrolls no further that way".into(),
        });
        Ok(())
    }
}
