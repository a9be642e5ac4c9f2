//! The browsers that a server's sessions share: started for the first that needs one, and closed after the last.

use std::path::Path;
use std::sync::{Arc, Weak};
use std::time::Duration;

use futures_util::future::join_all;
use pith_browser::driver::{Browser, Context};
use pith_browser::options::Remote;
use pith_browser::{Error, launch, storage};
use pith_view::Secrets;
use tokio::sync::Mutex;

use crate::Config;
use crate::session_cookies::SessionCookies;

/// A browser that does not open or close a tab or a context in this long is given up. A working one takes well under
/// a second, and this leaves a call the time to start another.
pub(crate) const FROZEN: Duration = Duration::from_secs(15);
/// How long a shutdown waits for a browser that is starting. Clients kill a server that takes much longer to end.
const SHUTDOWN_WAIT: Duration = Duration::from_secs(5);

/// What the sessions of a server have in common.
pub struct Browsers {
    pub(crate) config: Config,
    /// The user's secrets, which each session starts with.
    pub(crate) secrets: Arc<Secrets>,
    running: Arc<Mutex<Vec<Running>>>,
    pub(crate) approval: launch::Approval,
}

struct Running {
    browser: Arc<dyn Browser>,
    /// The context that sessions share, for as long as they do.
    common: Option<Arc<dyn Context>>,
    /// Each lease holds a clone.
    users: Arc<()>,
    cookies: Option<Arc<SessionCookies>>,
}

/// A session's use of a browser.
pub(crate) struct Lease {
    pub browser: Arc<dyn Browser>,
    pub context: Arc<dyn Context>,
    private: bool,
    users: Arc<()>,
    cookies: Weak<SessionCookies>,
}

impl Lease {
    /// Whether other sessions have tabs in its context.
    pub fn is_shared(&self) -> bool {
        // One is this lease's, and one the browser's.
        !self.private && Arc::strong_count(&self.users) > 2
    }

    /// A call has ended, which may have signed in or out.
    pub fn keep_cookies(&self) {
        self.cookies.upgrade().inspect(|cookies| cookies.save_soon());
    }
}

/// Waits for what a browser owes us. If that does not come the browser is closed, so that another can be started.
pub(crate) async fn unless_frozen<T>(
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
    fn new(browser: Arc<dyn Browser>) -> Self {
        Self { browser, common: None, users: Arc::default(), cookies: None }
    }

    fn lease(&self, context: Arc<dyn Context>, private: bool) -> Lease {
        let cookies = self.cookies.as_ref().map(Arc::downgrade).unwrap_or_default();
        Lease { browser: self.browser.clone(), context, private, users: self.users.clone(), cookies }
    }

    async fn leave_common(&mut self) {
        if let Some(cookies) = self.cookies.take() {
            cookies.save().await;
        }
        if let Some(context) = self.common.take() {
            let _ = unless_frozen(&*self.browser, FROZEN, context.close()).await;
        }
    }

    async fn close(mut self) {
        self.leave_common().await;
        self.browser.close().await;
    }
}

impl Browsers {
    /// Nothing starts before a session needs it.
    pub fn new(config: Config) -> Self {
        let secrets = Arc::new(crate::secrets::named(&config));
        Self { config, secrets, running: Arc::default(), approval: launch::Approval::default() }
    }

    /// Closes every browser.
    pub async fn shutdown(&self) {
        // A browser that is still being made ready ends with us.
        if let Ok(mut browsers) = tokio::time::timeout(SHUTDOWN_WAIT, self.running.lock()).await {
            join_all(browsers.drain(..).map(Running::close)).await;
        }
        launch::finish().await;
    }

    /// A context for a session, in a browser that is started if need be.
    pub(crate) async fn lease(self: &Arc<Self>, project: Option<&Path>) -> pith_browser::Result<Lease> {
        // A grid gives each client a browser of its own, and is not kept waiting for the others. Until that is
        // listed, a failure or a cancellation drops it, which gives it back.
        if self.has_grid() {
            let mut running = Running::new(self.start(project).await?);
            let context = self.prepare(&mut running, false).await?;
            let lease = running.lease(context, false);
            self.running.lock().await.push(running);
            return Ok(lease);
        }
        let mut browsers = self.running.clone().lock_owned().await;
        browsers.retain(|running| running.browser.is_alive());
        if browsers.is_empty() {
            browsers.push(Running::new(self.start(project).await?));
        }
        let (shared, private) = (self.clone(), self.config.private_contexts);
        // Restoring storage works in a tab of its own, which a cancelled call must not leave behind.
        let (done, prepared) = tokio::sync::oneshot::channel();
        tokio::spawn(async move {
            let Some(running) = browsers.last_mut() else { return };
            let context = match running.common.clone().filter(|_| !private) {
                Some(context) => Ok(context),
                None => shared.prepare(running, private || shared.config.avoids_browsers_context).await,
            };
            running.common = context.clone().ok().filter(|_| !private);
            if let Err((browsers, Ok(unwanted))) = done.send((browsers, context))
                && private
            {
                drop(browsers);
                unwanted.close().await;
            }
        });
        let (browsers, context) = prepared.await.map_err(|_| Error::Ended)?;
        Ok(browsers.last().ok_or(Error::Ended)?.lease(context?, private))
    }

    fn has_grid(&self) -> bool {
        matches!(self.config.browser.launch.remote, Some(Remote::WebDriver(_)))
    }

    async fn start(&self, project: Option<&Path>) -> pith_browser::Result<Arc<dyn Browser>> {
        // The tokenizer is made ready while the browser starts.
        std::thread::spawn(|| pith_view::tokens::count("warm"));
        launch::start_with(self.config.browser_for(project), &self.approval).await
    }

    async fn prepare(&self, running: &mut Running, private: bool) -> pith_browser::Result<Arc<dyn Context>> {
        let browser = &*running.browser;
        let context = unless_frozen(browser, FROZEN, browser.context(private)).await??;
        if let Some(profile) = browser.lasting_profile().filter(|_| !private) {
            let restored = SessionCookies::restore(profile, context.clone(), self.config.browser.launch.headed);
            running.cookies = Some(Arc::new(unless_frozen(browser, FROZEN, restored).await?));
        }
        if let Some(state) = &self.config.browser.pages.storage_state {
            let limit = FROZEN + Duration::from_secs(state.origins.len() as u64);
            let restored =
                storage::restore(&*context, &self.config.browser, state, false, std::future::pending::<()>());
            unless_frozen(browser, limit, restored).await??;
        }
        Ok(context)
    }

    /// Ends a session's use of a browser, and the browser with its last user. A connection that had to be allowed stays.
    pub(crate) async fn release(&self, lease: Lease) {
        if lease.private {
            let _ = unless_frozen(&*lease.browser, FROZEN, lease.context.close()).await;
        }
        let mut browsers = self.running.lock().await;
        let Some(at) = browsers.iter().position(|running| Arc::ptr_eq(&running.browser, &lease.browser)) else {
            return;
        };
        drop(lease.users);
        if Arc::strong_count(&browsers[at].users) > 1 {
            return;
        }
        if lease.browser.asks_its_user() && lease.browser.is_alive() {
            let rests = async {
                browsers[at].leave_common().await;
                lease.browser.rest().await;
            };
            let _ = unless_frozen(&*lease.browser, FROZEN, rests).await;
        } else {
            let running = browsers.remove(at);
            // The next browser on this machine must wait for the profile; a grid's need not.
            let _held = (!self.has_grid()).then_some(browsers);
            running.close().await;
        }
    }
}
