//! For a person who watches or debugs: highlights, traces and the settings in force.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{About, Effect, Tool, about};
use crate::session::{Call, Outcome};
use crate::settings::Group;
use pith_view::named::Want;
use serde_json::{Value, json};
use std::io::Seek;

#[derive(Deserialize, JsonSchema)]
pub struct Highlight {
    target: String,
    /// CSS declarations
    style: Option<String>,
}

impl Tool for Highlight {
    const ABOUT: About = about("browser_highlight", Group::Devtools, Effect::Reads, "Outline an element.");

    async fn run(self, call: &mut Call<'_>) -> Outcome {
        let target = call.target(&self.target, Want::Any).await?;
        let how = json!({"id": target.key.id, "style": self.style.unwrap_or_default()});
        call.tab().await?.ask_in::<Value>(target.key.doc, "highlight", how).await?;
        call.give(None, &format!("highlighted {}", target.label))
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct HideHighlight {
    target: Option<String>,
}

impl Tool for HideHighlight {
    const ABOUT: About = about("browser_hide_highlight", Group::Devtools, Effect::Reads, "Remove an outline, or all.");

    async fn run(self, call: &mut Call<'_>) -> Outcome {
        let tab = call.tab().await?;
        let outlines: Vec<(u32, u32)> = match &self.target {
            Some(target) => call.target(target, Want::Any).await.map(|target| vec![(target.key.doc, target.key.id)])?,
            None => call.look().await.map(|_| tab.documents().into_iter().map(|doc| (doc, 0)).collect())?,
        };
        for (doc, id) in outlines {
            tab.ask_in::<Value>(doc, "highlight", json!({"id": id, "style": null})).await?;
        }
        call.give(None, "removed")
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct StartTracing {}

impl Tool for StartTracing {
    const ABOUT: About = about("browser_start_tracing", Group::Devtools, Effect::Steers, "Start a performance trace.");

    async fn run(self, call: &mut Call<'_>) -> Outcome {
        call.session.context().await?.start_trace().await?;
        call.give(None, "tracing; browser_stop_tracing saves it")
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct StopTracing {}

impl Tool for StopTracing {
    const ABOUT: About = about("browser_stop_tracing", Group::Devtools, Effect::Steers, "Save the trace.");

    async fn run(self, call: &mut Call<'_>) -> Outcome {
        let mut trace =
            tempfile::tempfile().map_err(|error| format!("cannot make a temporary file ({error}); free some space"))?;
        call.session.context().await?.stop_trace(&mut trace).await.map_err(|error| match error {
            pith_browser::Error::Protocol(_) => "no trace is running; start one with browser_start_tracing".into(),
            other => crate::session::Failure::from(other),
        })?;
        let saved = call.save_with(None, "trace.json", true, |file| {
            trace.rewind().and_then(|()| std::io::copy(&mut trace, file)).map(drop)
        })?;
        call.give(None, &format!("saved {saved}; open it in the Performance panel of Chrome DevTools, or in Perfetto"))
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct GetConfig {}

impl Tool for GetConfig {
    const ABOUT: About = about("browser_get_config", Group::Config, Effect::Reads, "The settings in force.");

    async fn run(self, call: &mut Call<'_>) -> Outcome {
        let config = call.settings().to_json().to_string();
        call.give(None, &config)
    }
}
