//! The tools as a service: shared browsers, and a conversation for each client.

use std::sync::Arc;

use pith_browser::options::Profile;
use pith_session::{Browsers, Config, Session};
use pith_view::Secret;
use serde_json::Value;

use crate::conversation::Conversation;
use crate::live::watch::Watchable;
use crate::mcp::{Service, Worker};
use crate::settings::{Caller, Settings, read_storage_state};
use crate::tools;

/// Serves the tools that its settings choose.
pub struct Server {
    settings: Arc<Settings>,
    browsers: Arc<Browsers>,
    watchable: Option<Arc<Watchable>>,
}

impl Server {
    /// A server with these settings. Nothing starts before the first call.
    pub fn new(settings: Settings) -> Self {
        for (name, _) in settings.secrets.iter().filter(|(_, value)| Secret::is_too_short(value)) {
            crate::log::line(&format!(
                "Warning: the secret {name} is too short to hide safely. It is hidden in fields and parameters, \
                 but a page's text may show it"
            ));
        }
        let launch = &settings.browser.launch;
        let is_isolated_guest = launch.is_guest() && launch.profile == Profile::Temporary;
        let config = Config {
            browser: Arc::new(settings.browser.clone()),
            folders: settings.folders.clone(),
            secrets: settings.secrets.clone(),
            secret_origins: settings.secret_origins.clone(),
            hidden_parameters: settings.replies.redact_url_params.clone(),
            reject_cookies: settings.reject_cookies,
            boxes: settings.replies.boxes,
            suggests_locators: settings.replies.codegen,
            private_contexts: settings.http.as_ref().is_some_and(|http| !http.shared_context),
            avoids_browsers_context: is_isolated_guest,
            profile_follows_project: settings.http.is_none() && settings.caller == Caller::Client,
            locator_timeout: settings.locator_timeout,
            pdf_reader: crate::pdf_reader::program,
            open_view: crate::live::open,
            read_storage_state: |path| read_storage_state(path).map_err(|error| error.to_string()),
        };
        Self { settings: Arc::new(settings), browsers: Arc::new(Browsers::new(config)), watchable: None }
    }

    /// The same server, whose clients `pith watch` finds by this name.
    pub fn watchable_as(self, name: String) -> Self {
        Self { watchable: Some(Watchable::new(name)), ..self }
    }

    /// A session of its own, for work that needs no tools.
    pub fn session(&self) -> Session {
        Session::new(self.browsers.clone())
    }

    /// A new client's state.
    pub fn conversation(&self) -> Conversation {
        Conversation::new(self.session(), self.settings.clone(), self.watchable.clone())
    }

    /// Closes every browser.
    pub async fn shutdown(&self) {
        self.browsers.shutdown().await;
    }
}

impl Service for Server {
    fn instructions(&self) -> String {
        tools::instructions(&self.settings.tools)
    }

    fn tools(&self) -> Vec<Value> {
        tools::listed(&self.settings.tools)
    }

    fn answers(&self, tool: &str) -> bool {
        tools::is_known(tool)
    }

    fn worker(&self) -> Box<dyn Worker> {
        Box::new(self.conversation())
    }
}
