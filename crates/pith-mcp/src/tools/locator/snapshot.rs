//! `pageSnapshot`: the page's outline, and on request its controls, their tooltips and its grids.

use pith_session::Action;
use pith_session::action::ControlsWanted;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::given::Given;
use crate::render::json::{JsonForm, SnapshotForm};
use crate::render::{Form, Style};
use crate::settings::Group;
use crate::tools::{About, Effect, Plan, Planned, Tool, about};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Snapshot {
    locator: Option<Given>,
    /// false: the whole tree
    collapse_snapshot: Option<bool>,
    /// Forms and controls, with ids and labels
    #[serde(default)]
    include_controls: bool,
    /// Hover icon buttons for their tooltips
    #[serde(default)]
    include_tooltips: bool,
    /// Rows of tables and grids
    #[serde(default)]
    include_grids: bool,
    /// Default 80
    max_controls: Option<usize>,
    /// Default 50
    max_rows: Option<usize>,
    timeout_ms: Option<u64>,
}

impl Tool for Snapshot {
    const ABOUT: About = about(
        "pageSnapshot",
        Group::LocatorPage,
        Effect::Reads,
        "Outline the page, or the part that a locator matches: headings, landmarks, links and controls, each table on \
         one line. On a single-page app, call pageWaitForLocator first. For one value, use locatorText.",
    );
    const EXAMPLE: &str = r#"{"locator":{"kind":"css","value":"main"},"includeControls":true}"#;

    fn plan(self) -> Planned {
        let locator = self.locator.unwrap_or_else(|| Given(json!({"kind": "css", "value": "body"})));
        let controls = ControlsWanted { most: self.max_controls.unwrap_or(80), tooltips: self.include_tooltips };
        let controls = (self.include_controls || self.include_tooltips).then_some(controls);
        let snapshot = SnapshotForm {
            collapses: self.collapse_snapshot.unwrap_or(true),
            grid_rows: self.include_grids.then_some(self.max_rows.unwrap_or(50)),
        };
        let form = Form::Json(JsonForm { echo: json!({"locator": locator.echo()}), snapshot });
        Plan::styled(Action::Outline { target: locator.target(self.timeout_ms), controls }, Style::new(form, None))
    }
}
