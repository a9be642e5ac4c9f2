//! Answering and changing requests, and going offline.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{About, Effect, Tool, about};
use crate::session::{Call, Outcome};
use crate::settings::Group;
use pith_browser::route::{Answer, Route};
use pith_browser::state::ContextState;
use pith_view::text::{counted, inline};

const MOST_ROUTES: usize = 200;

/// Changes the context's network, and has every tab follow.
pub async fn change<T: Default>(call: &mut Call<'_>, change: impl FnOnce(&mut ContextState) -> T) -> Outcome<T> {
    let context = call.session.context().await?;
    let result = context.state().update(change);
    for page in context.state().read(|state| state.pages.clone()) {
        let _ = tokio::time::timeout(std::time::Duration::from_secs(2), page.apply_network()).await;
    }
    Ok(result)
}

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

impl AddRoute {
    fn route(&self) -> Outcome<Route> {
        let header = |line: &String| {
            let valid = |(name, value): &(&str, &str)| {
                !name.is_empty()
                    && name.trim().bytes().all(|b| b.is_ascii_graphic())
                    && !value.contains(char::is_control)
            };
            let (name, value) = line
                .split_once(':')
                .filter(valid)
                .ok_or_else(|| format!("\"{}\" is not \"Name: Value\"", inline(line, 60)))?;
            Ok((name.trim().to_owned(), value.trim().to_owned()))
        };
        if self.status.is_some_and(|status| !(200..600).contains(&status))
            || self.content_type.as_ref().is_some_and(|kind| kind.contains(char::is_control))
        {
            return Err("`status` is 200 to 599, and `contentType` one line".into());
        }
        let mut route = Route::new(&self.pattern)?;
        let answer = Answer {
            status: self.status.unwrap_or(200),
            content_type: self.content_type.clone(),
            body: self.body.clone().unwrap_or_default(),
        };
        route.answer = (self.status.is_some() || self.body.is_some()).then_some(answer);
        route.headers = self.headers.iter().map(header).collect::<Outcome<_>>()?;
        route.removed =
            self.remove_headers.iter().flat_map(|names| names.split(',')).map(|name| name.trim().to_owned()).collect();
        Ok(route)
    }
}

impl Tool for AddRoute {
    const ABOUT: About = about(
        "browser_route",
        Group::Network,
        Effect::Changes,
        "Answer matching requests (status or body), or change their headers.",
    );

    fn check(&self) -> Outcome {
        self.route().map(drop)
    }

    async fn run(self, call: &mut Call<'_>) -> Outcome {
        let route = self.route()?;
        let added = change(call, |state| (state.routes.len() < MOST_ROUTES).then(|| state.routes.push(route))).await?;
        added.ok_or_else(|| format!("{MOST_ROUTES} routes is the limit; remove some with browser_unroute"))?;
        call.give(None, "routed")
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct RouteList {}

impl Tool for RouteList {
    const ABOUT: About = about("browser_route_list", Group::Network, Effect::Reads, "List routes.");

    async fn run(self, call: &mut Call<'_>) -> Outcome {
        let line = |route: &Route| {
            let what = route
                .answer
                .as_ref()
                .map_or("changes headers".into(), |answer| format!("{} {}", answer.status, inline(&answer.body, 60)));
            format!("{}: {what}", inline(&route.pattern, 200))
        };
        let lines: Vec<String> =
            call.session.context().await?.state().read(|state| state.routes.iter().map(line).collect());
        call.give(None, &if lines.is_empty() { "no route".into() } else { lines.join("\n") })
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct Unroute {
    pattern: Option<String>,
}

impl Tool for Unroute {
    const ABOUT: About =
        about("browser_unroute", Group::Network, Effect::Changes, "Remove a pattern's routes, or all.");

    async fn run(self, call: &mut Call<'_>) -> Outcome {
        let named = |route: &mut Route| self.pattern.as_ref().is_none_or(|pattern| *pattern == route.pattern);
        let count = change(call, |state| state.routes.extract_if(.., named).count()).await?;
        call.give(None, &format!("removed {}", counted(count, "route")))
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct SetState {
    #[schemars(extend("enum" = ["online", "offline"]))]
    state: String,
}

impl Tool for SetState {
    const ABOUT: About = about("browser_network_state_set", Group::Network, Effect::Steers, "Go offline or online.");

    async fn run(self, call: &mut Call<'_>) -> Outcome {
        change(call, |state| state.offline = self.state == "offline").await?;
        call.give(None, &self.state)
    }
}
