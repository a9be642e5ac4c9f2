//! The tools as a service: one browser, and a session for each client.

use std::sync::Arc;
use std::time::Duration;

use futures_util::future::join_all;
use pith_browser::driver::{self, Browser, Context};
use pith_browser::options::{Options, Remote};
use pith_browser::{Error, storage};
use pith_view::Secrets;
use serde_json::Value;
use tokio::sync::Mutex;

use crate::mcp::{Service, Worker};
use crate::session::Session;
use crate::settings::Settings;
use crate::tools;

/// A browser that does not open or close a tab or a context in this long is given up.
pub const FROZEN: Duration = Duration::from_secs(15);

/// Serves the tools that its settings choose.
pub struct Server(Arc<Shared>);

/// What the sessions of a server have in common.
pub struct Shared {
    pub settings: Settings,
    pub options: Arc<Options>,
    pub secrets: Arc<Secrets>,
    browsers: Arc<Mutex<Vec<Running>>>,
}

struct Running {
    browser: Arc<dyn Browser>,
    /// Its own context, for as long as sessions share that.
    common: Option<Arc<dyn Context>>,
    users: usize,
}

/// A session's use of a browser.
pub struct Lease {
    pub browser: Arc<dyn Browser>,
    pub context: Arc<dyn Context>,
    private: bool,
}

impl Server {
    /// A server with these settings. Nothing starts before the first call.
    pub fn new(settings: Settings) -> Self {
        let secrets = Arc::new(Secrets::new(&settings.secrets, &settings.replies.redact_url_params));
        Self(Arc::new(Shared {
            options: Arc::new(settings.browser.clone()),
            secrets,
            settings,
            browsers: Arc::default(),
        }))
    }

    /// A new client's session.
    pub fn session(&self) -> Session {
        Session::new(self.0.clone())
    }

    /// Closes the browser.
    pub async fn shutdown(&self) {
        // A browser that is still being made ready ends with us.
        if let Ok(mut browsers) = tokio::time::timeout(Duration::from_secs(5), self.0.browsers.lock()).await {
            join_all(browsers.drain(..).map(Running::close)).await;
        }
        driver::finish().await;
    }
}

/// Waits for what a browser owes us. If that does not come the browser is closed, so that another can be started.
pub async fn unless_frozen<T>(
    browser: &dyn Browser,
    limit: Duration,
    work: impl Future<Output = T>,
) -> pith_browser::Result<T> {
    let done = tokio::time::timeout(limit, work).await;
    if done.is_err() {
        browser.close().await;
    }
    done.map_err(|_| Error::Ended)
}

impl Running {
    async fn close(self) {
        if let Some(context) = self.common {
            context.close().await;
        }
        self.browser.close().await;
    }
}

impl Shared {
    /// A context for a session, in a browser that is started if need be.
    pub async fn lease(self: &Arc<Self>) -> pith_browser::Result<Lease> {
        // A grid gives each client a browser of its own, and is not kept waiting for the others. Until that is
        // listed, a failure or a cancellation drops it, which gives it back.
        if self.has_grid() {
            let browser = self.start().await?;
            let context = self.prepare(&*browser, false).await?;
            self.browsers.lock().await.push(Running { browser: browser.clone(), common: None, users: 1 });
            return Ok(Lease { browser, context, private: false });
        }
        let mut browsers = self.browsers.clone().lock_owned().await;
        browsers.retain(|running| running.browser.is_alive());
        if browsers.is_empty() {
            browsers.push(Running { browser: self.start().await?, common: None, users: 0 });
        }
        let (shared, private) = (self.clone(), self.settings.http.as_ref().is_some_and(|http| !http.shared_context));
        // Restoring storage works in a tab of its own, which a cancelled call must not leave behind.
        let (done, prepared) = tokio::sync::oneshot::channel();
        tokio::spawn(async move {
            let Some(running) = browsers.last_mut() else { return };
            let context = match running.common.clone().filter(|_| !private) {
                Some(context) => Ok(context),
                None => shared.prepare(&*running.browser, private).await,
            };
            running.common = context.clone().ok().filter(|_| !private);
            if let Err((browsers, Ok(unwanted))) = done.send((browsers, context))
                && private
            {
                drop(browsers);
                unwanted.close().await;
            }
        });
        let (mut browsers, context) = prepared.await.map_err(|_| Error::Ended)?;
        let context = context?;
        let running = browsers.last_mut().ok_or(Error::Ended)?;
        running.users += 1;
        Ok(Lease { browser: running.browser.clone(), context, private })
    }

    fn has_grid(&self) -> bool {
        matches!(self.options.launch.remote, Some(Remote::WebDriver(_)))
    }

    async fn start(&self) -> pith_browser::Result<Arc<dyn Browser>> {
        // The tokenizer is made ready while the browser starts.
        std::thread::spawn(|| pith_view::tokens::count("warm"));
        driver::start(self.options.clone()).await
    }

    async fn prepare(&self, browser: &dyn Browser, private: bool) -> pith_browser::Result<Arc<dyn Context>> {
        let context = unless_frozen(browser, FROZEN, browser.context(private)).await??;
        if let Some(state) = &self.options.pages.storage_state {
            let limit = FROZEN + Duration::from_secs(state.origins.len() as u64);
            let restored = storage::restore(&*context, &self.options, state, false, std::future::pending::<()>());
            unless_frozen(browser, limit, restored).await??;
        }
        Ok(context)
    }

    /// Ends a session's use of a browser, and the browser with its last user.
    pub async fn release(&self, lease: Lease) {
        if lease.private {
            let _ = unless_frozen(&*lease.browser, FROZEN, lease.context.close()).await;
        }
        let mut browsers = self.browsers.lock().await;
        let Some(at) = browsers.iter().position(|running| Arc::ptr_eq(&running.browser, &lease.browser)) else {
            return;
        };
        browsers[at].users = browsers[at].users.saturating_sub(1);
        if browsers[at].users == 0 {
            let running = browsers.remove(at);
            // The next browser on this machine must wait for the profile; a grid's need not.
            let _held = (!self.has_grid()).then_some(browsers);
            running.close().await;
        }
    }
}

impl Service for Server {
    fn instructions(&self) -> String {
        tools::instructions(&self.0.settings.tools)
    }

    fn tools(&self) -> Vec<Value> {
        tools::listed(&self.0.settings.tools)
    }

    fn answers(&self, tool: &str) -> bool {
        tools::is_known(tool)
    }

    fn worker(&self) -> Box<dyn Worker> {
        Box::new(self.session())
    }
}
