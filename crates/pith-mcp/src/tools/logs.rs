//! The console and the network, grouped and counted.

use pith_session::Action;
use pith_view::Query;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{About, Effect, Plan, Planned, Tool, about};
use crate::render::{Form, RequestPart, Style};
use crate::settings::{Group, Level};

#[derive(Deserialize, JsonSchema)]
pub struct ConsoleMessages {
    level: Option<Level>,
    #[serde(default)]
    all: bool,
    /// Only since the last read
    #[serde(default)]
    new: bool,
    filename: Option<String>,
}

impl Tool for ConsoleMessages {
    const ABOUT: About = about("browser_console_messages", Group::Default, Effect::Reads, "Console messages.");

    fn plan(self) -> Planned {
        let action = if self.new { Action::NewConsole } else { Action::Console };
        Plan::styled(action, Style::new(Form::Console { level: self.level, all: self.all }, self.filename))
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct NetworkRequests {
    /// URL regex
    filter: Option<String>,
    #[serde(default, rename = "static")]
    with_static: bool,
    #[serde(default)]
    all: bool,
    filename: Option<String>,
}

impl Tool for NetworkRequests {
    const ABOUT: About = about("browser_network_requests", Group::Default, Effect::Reads, "List requests.");

    fn plan(self) -> Planned {
        let filter = self.filter.as_deref().map(Query::regex).transpose()?;
        let form = Form::Requests { filter, with_static: self.with_static, all: self.all };
        Plan::styled(Action::Requests, Style::new(form, self.filename))
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct NetworkRequest {
    index: usize,
    part: Option<RequestPart>,
    filename: Option<String>,
}

impl Tool for NetworkRequest {
    const ABOUT: About = about("browser_network_request", Group::Default, Effect::Reads, "One request.");

    fn plan(self) -> Planned {
        let response_body = self.part == Some(RequestPart::ResponseBody);
        let action = Action::Request { number: self.index, response_body, filename: self.filename.clone() };
        Plan::styled(action, Style::new(self.part.map_or(Form::Plain, Form::Request), self.filename))
    }
}
