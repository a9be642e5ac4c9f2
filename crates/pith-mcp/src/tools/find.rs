//! Searching the page, and the lists and grids that draw only a part of themselves.

use pith_session::Action;
use pith_session::action::Sought;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{About, Effect, Plan, Planned, Tool, about};
use crate::render::{Form, Style};
use crate::settings::Group;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Find {
    text: Option<String>,
    regex: Option<String>,
    max_results: Option<usize>,
    filename: Option<String>,
    pages: Option<usize>,
}

impl Tool for Find {
    const ABOUT: About = about(
        "browser_find",
        Group::Minimal,
        Effect::Reads,
        "Search the whole page, folds and grids too. Gives whole rows and lines, with refs.",
    );

    fn plan(self) -> Planned {
        let (sought, words) = match (self.text.filter(|text| !text.trim().is_empty()), self.regex) {
            (Some(text), None) => (Sought::Text(text.clone()), text),
            (None, Some(source)) => (Sought::Regex(source.clone()), source),
            _ => return Err("give either `text` or `regex`".into()),
        };
        sought.query()?;
        let action = Action::Find { sought, rows: self.max_results.unwrap_or(1), pages: self.pages.unwrap_or(1) };
        Plan::styled(action, Style::new(Form::Matches { sought: words, most: self.max_results }, self.filename))
    }
}
