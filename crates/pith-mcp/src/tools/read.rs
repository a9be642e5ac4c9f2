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
    #[serde(default)]
    append: bool,
    pages: Option<usize>,
}

impl Tool for Read {
    const ABOUT: About = about(
        "browser_read",
        Group::Minimal,
        Effect::Reads,
        "Read content or a table as Markdown. query: only the passages or rows with those words. A .csv or .json filename saves a whole table. pages: the most to follow.",
    );

    fn plan(self) -> Planned {
        if self.append && self.filename.is_none() {
            return Err("`append` needs the `filename` to add to".into());
        }
        let style = Style { append: self.append, ..Style::new(Form::Plain, self.filename) };
        let extent = match style.file {
            Some(_) if style.saves_rows() => Extent::Table,
            Some(_) => Extent::Whole,
            None => Extent::Drawn,
        };
        let (target, pages) = (self.target.map(Target::Text), self.pages.unwrap_or(1));
        let read = action::Read { target, question: self.query, links: self.links, extent, pages };
        Plan::styled(Action::Read(read), style)
    }
}
