//! Typing and pressing keys.

use schemars::JsonSchema;
use serde::Deserialize;

use super::form::{Entry, enter};
use super::{About, Effect, Tool, about};
use crate::session::{Call, Outcome};
use crate::settings::Group;
use pith_view::named::Want;
use pith_view::text::inline;

#[derive(Deserialize, JsonSchema)]
pub struct Type {
    target: String,
    text: String,
    /// Then press Enter
    #[serde(default)]
    submit: bool,
    #[serde(default)]
    slowly: bool,
}

impl Tool for Type {
    const ABOUT: About = about(
        "browser_type",
        Group::Default,
        Effect::Acts,
        "Replace a field's or editor's text, pick an option, or tick (\"true\").",
    );

    async fn run(self, call: &mut Call<'_>) -> Outcome {
        let target = call.target(&self.target, Want::Text).await?;
        let done = enter(call, &target, &self.text, Entry { slowly: self.slowly, picks: false }).await?;
        if self.submit {
            call.act(async |tab| tab.press("Enter").await).await?;
            call.code(|| format!("page.{}.press('Enter')", target.code));
        }
        call.reply.did(if self.submit { format!("{done} and pressed Enter") } else { done });
        Ok(())
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct PressKey {
    key: String,
    target: Option<String>,
}

impl Tool for PressKey {
    const ABOUT: About =
        about("browser_press_key", Group::Default, Effect::Acts, "Press a key, such as Enter or Control+A.");

    fn check(&self) -> Outcome {
        Ok(pith_browser::keys::chord(&self.key).map(drop)?)
    }

    async fn run(self, call: &mut Call<'_>) -> Outcome {
        let key = call.literal(&self.key);
        if let Some(target) = &self.target {
            let target = call.target(target, Want::Any).await?;
            call.act_on(&target, async |tab| tab.press_on(target.key, &self.key).await).await?;
            call.code(|| format!("page.{}.press({key})", target.code));
        } else {
            call.act(async |tab| tab.press(&self.key).await).await?;
            call.code(|| format!("page.keyboard.press({key})"));
        }
        call.reply.did(format!("pressed {}", inline(&self.key, 40)));
        Ok(())
    }
}
