//! Saving what a session has done, and doing it again with no model.

use pith_view::safe;
use pith_view::text::inline;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};

use super::{About, Effect, Plan, Planned, Tool, about};
use crate::flow::scalar_text;
use crate::flow::template::Values;
use crate::settings::Group;

#[derive(Clone, Copy, Deserialize, JsonSchema, PartialEq, Eq)]
#[serde(rename_all = "lowercase")]
pub enum FlowAction {
    Save,
    Run,
    Export,
    List,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct FlowCall {
    pub action: FlowAction,
    pub name: Option<String>,
    params: Option<Map<String, Value>>,
    pub rows: Option<String>,
    pub filename: Option<String>,
    #[serde(default)]
    pub skip: Vec<usize>,
    pub whole: Option<bool>,
    #[serde(default)]
    pub overwrite: bool,
    #[serde(default)]
    pub dry_run: bool,
    #[serde(default)]
    pub restart: bool,
}

impl FlowCall {
    /// Its parameters, as texts.
    pub fn values(&self) -> Values {
        let text_of = |(name, value): (&String, &Value)| Some((name.trim().to_owned(), scalar_text(value)?));
        self.params.iter().flatten().filter_map(text_of).collect()
    }
}

impl Tool for FlowCall {
    const ABOUT: About = about(
        "browser_flow",
        Group::Default,
        Effect::Changes,
        "Repeat a task with no model. save what you did (params: the values used); run with params or a CSV of rows; \
        export a test.",
    );
    const EXAMPLE: &str = r#"{"action":"save","name":"raise","params":{"person":"Ann Lee"}}"#;

    fn plan(self) -> Planned {
        if self.name.is_none() && self.action != FlowAction::List {
            return Err("give the flow's `name`".into());
        }
        if let Some((name, _)) = self.params.iter().flatten().find(|(_, value)| scalar_text(value).is_none()) {
            return Err(safe!("the parameter {} must be a text, a number, true or false", inline(name, 60)).into());
        }
        // Whoever asks for a dry run must not get anything else.
        if self.action != FlowAction::Run && (self.dry_run || self.restart) {
            return Err("`dryRun` and `restart` go with the action run".into());
        }
        if self.action == FlowAction::Save && self.rows.is_some() {
            return Err("save takes the example values as `params`; `rows` goes with run or export".into());
        }
        Ok(Plan::Flow(Box::new(self)))
    }
}
