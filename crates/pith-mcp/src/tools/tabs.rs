//! Tabs, the window and the browser itself.

use schemars::JsonSchema;
use serde::Deserialize;

use super::navigate::Navigate;
use super::{About, Effect, Tool, about};
use crate::session::{Call, Outcome, Show};
use crate::settings::Group;
use pith_browser::options::Viewport;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Action {
    List,
    New,
    Close,
    Select,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Tabs {
    action: Action,
    index: Option<usize>,
    url: Option<String>,
    isolated_context: Option<String>,
}

impl Tool for Tabs {
    const ABOUT: About = about("browser_tabs", Group::Default, Effect::Changes, "Manage tabs.");

    fn check(&self) -> Outcome {
        self.url.as_deref().map(|url| super::navigate::address(url, true)).transpose()?;
        if matches!(self.action, Action::Select) && self.index.is_none() {
            Err("select needs an `index`".into())
        } else {
            Ok(())
        }
    }

    async fn run(self, call: &mut Call<'_>) -> Outcome {
        let session = &mut *call.session;
        session.context().await?;
        session.drop_closed();
        session.follow_tabs();
        let at = self.index.unwrap_or(session.current);
        let list = |session: &crate::session::Session| {
            let line = |(at, open): (usize, &crate::session::Open)| {
                format!(
                    "tab {at}{}: {}",
                    if at == session.current { " (current)" } else { "" },
                    open.describe(&session.shared.secrets)
                )
            };
            if session.tabs.is_empty() {
                "no tab is open".into()
            } else {
                session.tabs.iter().enumerate().map(line).collect::<Vec<_>>().join("\n")
            }
        };
        match self.action {
            Action::List => call.reply.text(list(session)),
            Action::New => {
                session.new_tab_in(self.isolated_context.as_deref()).await?;
                call.reply.lines.push(format!("opened tab {}", session.current));
                if let Some(url) = self.url {
                    Navigate { url, trackers: false }.run(call).await?;
                }
            }
            _ if at >= session.tabs.len() => return Err(format!("there is no tab {at}:\n{}", list(session)).into()),
            Action::Select => {
                (session.current, session.tabs[at].chosen) = (at, true);
                session.tabs[at].tab.page().activate().await?;
                call.reply.lines.push(format!("tab {at} is current"));
                (call.reply.show, call.reply.switched) = (Show::Change, true);
            }
            Action::Close => {
                let tab = session.tabs[at].tab.clone();
                if tab.state().read(|state| state.foreign) {
                    return Err(format!("tab {at} is the user's own, and pith closes only what it opened").into());
                }
                // Chromium drops session cookies with a profile's last tab, which would sign the user out.
                if session.tabs.len() == 1 {
                    session.new_tab_in(None).await?;
                }
                tab.page().close().await;
                session.drop_closed();
                call.reply.text(format!("closed tab {at}\n{}", list(session)));
            }
        }
        Ok(())
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct Resize {
    width: f64,
    height: f64,
}

impl Tool for Resize {
    const ABOUT: About = about("browser_resize", Group::Default, Effect::Steers, "Resize the viewport.");

    fn check(&self) -> Outcome {
        let fits = [self.width, self.height].iter().all(|side| (1.0..=10_000.0).contains(side));
        if fits { Ok(()) } else { Err("each side must be 1 to 10000 pixels".into()) }
    }

    async fn run(self, call: &mut Call<'_>) -> Outcome {
        call.tab().await?;
        let (width, height) = (self.width as u32, self.height as u32);
        let viewport = Viewport { width, height, ..call.session.tabs[call.session.current].viewport };
        call.session.tabs[call.session.current].viewport = viewport;
        call.act(async |tab| tab.guarded(tab.page().set_viewport(viewport)).await).await?;
        call.code(|| format!("page.setViewportSize({{ width: {width}, height: {height} }})"));
        call.reply.did(format!("resized to {width}x{height}"));
        Ok(())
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

    async fn run(self, call: &mut Call<'_>) -> Outcome {
        call.tab().await?;
        let media = &mut call.session.tabs[call.session.current].media;
        let changes = [
            ("colorScheme", &mut media.color_scheme, self.color_scheme),
            ("reducedMotion", &mut media.reduced_motion, self.reduced_motion),
            ("forcedColors", &mut media.forced_colors, self.forced_colors),
            ("contrast", &mut media.contrast, self.contrast),
            ("media", &mut media.media, self.media),
        ];
        let mut now = serde_json::Map::new();
        for (name, setting, change) in changes {
            *setting = change.or(setting.take()).filter(|value| value != "default");
            now.extend(setting.clone().map(|value| (name.into(), value.into())));
        }
        let (media, now) = (media.clone(), serde_json::Value::from(now));
        call.act(async |tab| tab.guarded(tab.page().set_media(&media)).await).await?;
        call.code(|| format!("page.emulateMedia({now})"));
        call.reply.did(format!("emulating {now}"));
        Ok(())
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct Close {}

impl Tool for Close {
    const ABOUT: About = about("browser_close", Group::Default, Effect::Changes, "Close the browser.");

    async fn run(self, call: &mut Call<'_>) -> Outcome {
        let was_open = call.session.leave().await;
        call.reply.text(if was_open { "closed" } else { "no browser was open" });
        Ok(())
    }
}
