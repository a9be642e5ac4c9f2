//! Answering and changing requests, and going offline.

use std::time::Duration;

use pith_browser::route::{Answer, Route};
use pith_browser::state::ContextState;

use crate::action::{Network, NewRoute};
use crate::{ActionError, Data, Outcome, Performed, Session};

/// Every request is tried against every route, so their number is bounded, far above what a test needs.
const MOST_ROUTES: usize = 200;
/// A tab that is stuck or held by a dialog is not waited for longer; it follows the change once it answers.
const TAB_FOLLOWS: Duration = Duration::from_secs(2);

impl NewRoute {
    /// The engine's rule for it.
    pub fn route(&self) -> pith_browser::Result<Route> {
        let mut route = Route::new(&self.pattern)?;
        if self.status.is_some() || self.body.is_some() {
            route.answer = Some(Answer {
                status: self.status.unwrap_or(200),
                content_type: self.content_type.clone(),
                body: self.body.clone().unwrap_or_default(),
            });
        }
        route.headers.clone_from(&self.headers);
        route.removed.clone_from(&self.removed_headers);
        Ok(route)
    }
}

impl Session {
    /// Changes the network of the current tab's context, and has every tab in it follow.
    pub async fn change_network<T: Default>(&mut self, change: impl FnOnce(&mut ContextState) -> T) -> Outcome<T> {
        let context = self.context().await?;
        let result = context.state().update(change);
        for page in context.state().read(|state| state.pages.clone()) {
            let _ = tokio::time::timeout(TAB_FOLLOWS, page.apply_network()).await;
        }
        Ok(result)
    }

    pub(crate) async fn use_network(&mut self, network: &Network) -> Outcome<Option<Data>> {
        let routes = self.context().await?.state().read(|state| state.routes.clone());
        let performed = match network {
            Network::ListRoutes => return Ok(Some(Data::Routes(routes))),
            Network::AddRoute(_) if routes.len() >= MOST_ROUTES => return Err(ActionError::TooManyRoutes(MOST_ROUTES)),
            Network::AddRoute(new) => {
                let route = new.route()?;
                self.change_network(|state| state.routes.push(route)).await?;
                Performed::AddedRoute
            }
            Network::RemoveRoutes(pattern) => {
                let is_meant = |route: &mut Route| pattern.as_ref().is_none_or(|pattern| *pattern == route.pattern);
                Performed::RemovedRoutes(
                    self.change_network(|state| state.routes.extract_if(.., is_meant).count()).await?,
                )
            }
            Network::SetOffline(offline) => {
                self.change_network(|state| state.offline = *offline).await?;
                Performed::SetOffline(*offline)
            }
        };
        self.call.performed.push(performed);
        Ok(None)
    }
}
