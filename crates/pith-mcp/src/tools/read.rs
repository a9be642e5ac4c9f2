//! Reading content as Markdown, and tables as data.

use pith_session::action::{self, Extent};
use pith_session::{Action, Target};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{About, Effect, Plan, Planned, Tool, about};
use crate::render::{Form, Style};
use crate::settings::Group;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Read {
    target: Option<String>,
    query: Option<String>,
    #[serde(default)]
    links: bool,
    #[allow(dead_code, reason = "listed here, and read with the arguments of every tool")]
    max_tokens: Option<usize>,
    filename: Option<String>,
}

impl Tool for Read {
    const ABOUT: About = about(
        "browser_read",
        Group::Minimal,
        Effect::Reads,
        "Read content or a table as Markdown. query: only the passages or rows with those words. A .csv or .json filename saves a whole table.",
    );

    fn plan(self) -> Planned {
        let style = Style::new(Form::Plain, self.filename);
        let extent = match style.file_ending().as_deref() {
            Some("csv" | "json") => Extent::Table,
            _ if style.file.is_some() => Extent::Whole,
            _ => Extent::Drawn,
        };
        let read =
            action::Read { target: self.target.map(Target::Text), question: self.query, links: self.links, extent };
        Plan::styled(Action::Read(read), style)
    }
}
