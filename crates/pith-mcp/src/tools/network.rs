//! Answering and changing requests, and going offline.

use pith_session::Action;
use pith_session::action::{Network, NewRoute};
use pith_view::safe;
use pith_view::text::{clip, quote};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{About, Effect, Plan, Planned, Refusal, Tool, about};
use crate::settings::Group;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct AddRoute {
    /// A glob such as **/api/*
    pattern: String,
    status: Option<u16>,
    body: Option<String>,
    content_type: Option<String>,
    /// Each "Name: Value"
    #[serde(default)]
    headers: Vec<String>,
    /// Comma-separated
    remove_headers: Option<String>,
}

impl Tool for AddRoute {
    const ABOUT: About = about(
        "browser_route",
        Group::Network,
        Effect::Changes,
        "Answer matching requests (status or body), or change their headers.",
    );

    fn plan(self) -> Planned {
        let is_status_wrong = self.status.is_some_and(|status| !(200..600).contains(&status));
        if is_status_wrong || self.content_type.as_ref().is_some_and(|kind| kind.contains(char::is_control)) {
            return Err("`status` is 200 to 599, and `contentType` one line".into());
        }
        let removed = self.remove_headers.iter().flat_map(|names| names.split(','));
        let route = NewRoute {
            headers: self.headers.iter().map(|line| header(line)).collect::<Result<_, _>>()?,
            removed_headers: removed.map(|name| name.trim().to_owned()).collect(),
            pattern: self.pattern,
            status: self.status,
            body: self.body,
            content_type: self.content_type,
        };
        route.route()?;
        Plan::act(Action::Network(Network::AddRoute(route)))
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct RouteList {}

impl Tool for RouteList {
    const ABOUT: About = about("browser_route_list", Group::Network, Effect::Reads, "List routes.");

    fn plan(self) -> Planned {
        Plan::act(Action::Network(Network::ListRoutes))
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct Unroute {
    pattern: Option<String>,
}

impl Tool for Unroute {
    const ABOUT: About =
        about("browser_unroute", Group::Network, Effect::Changes, "Remove a pattern's routes, or all.");

    fn plan(self) -> Planned {
        Plan::act(Action::Network(Network::RemoveRoutes(self.pattern)))
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct SetState {
    #[schemars(extend("enum" = ["online", "offline"]))]
    state: String,
}

impl Tool for SetState {
    const ABOUT: About = about("browser_network_state_set", Group::Network, Effect::Steers, "Go offline or online.");

    fn plan(self) -> Planned {
        Plan::act(Action::Network(Network::SetOffline(self.state == "offline")))
    }
}

/// The name and the value in a line such as `Accept: text/plain`.
fn header(line: &str) -> Result<(String, String), Refusal> {
    if let Some((name, value)) = line.split_once(':')
        && !name.is_empty()
        && name.trim().bytes().all(|byte| byte.is_ascii_graphic())
        && !value.contains(char::is_control)
    {
        return Ok((name.trim().to_owned(), value.trim().to_owned()));
    }
    Err(safe!("{} is not \"Name: Value\"", quote(&clip(line, 60))).into())
}
