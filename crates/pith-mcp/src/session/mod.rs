//! One client's browser: its tabs, what it has been shown, and the course of each call.

mod call;
mod failure;
pub mod files;
mod notices;
mod reply;
mod tabs;
mod target;

use std::sync::Arc;
use std::time::{Duration, Instant};

use async_trait::async_trait;
use pith_view::{Secrets, Viewer};

pub use call::Call;
pub use failure::{Failure, Outcome};
pub use reply::{Output, Reply, Show};
pub use tabs::Open;
pub use target::Target;

use crate::mcp::{ToolCall, ToolResult, Worker};
use crate::server::{Lease, Shared};
use crate::tools;

/// A call is given up after this long, which leaves time to say so before clients give up at 50 s or more.
const DEADLINE: Duration = Duration::from_secs(42);

/// The state of one client.
pub struct Session {
    pub shared: Arc<Shared>,
    pub viewer: Viewer,
    /// The user's secrets, and those learnt since: typed passwords, and secrets as a field has laid them out.
    pub secrets: Arc<Secrets>,
    learnt: Vec<(String, String)>,
    pub tabs: Vec<Open>,
    /// The index of the tab that tools work on.
    pub current: usize,
    lease: Option<Lease>,
    /// What a cancelled call has left running; see [`Session::unbroken`].
    unfinished: Option<tokio::task::JoinHandle<()>>,
    /// Contexts with cookies of their own, by the names that the client gave them.
    isolated: Vec<(String, Arc<dyn pith_browser::driver::Context>)>,
    /// Things to say in the next reply that is delivered.
    pub notices: Vec<String>,
    /// The files that we named in the output folder, oldest first.
    written: Vec<std::path::PathBuf>,
}

impl Session {
    pub fn new(shared: Arc<Shared>) -> Self {
        Self {
            secrets: shared.secrets.clone(),
            learnt: Vec::new(),
            shared,
            viewer: Viewer::default(),
            tabs: Vec::new(),
            current: 0,
            lease: None,
            unfinished: None,
            isolated: Vec::new(),
            notices: Vec::new(),
            written: Vec::new(),
        }
    }

    /// Keeps a value out of every later reply. One that could be an ordinary word, such as `admin`, would take that
    /// word out of every page, so it is hidden only where an address or a form gives it as a value.
    pub fn learn_secret(&mut self, name: &str, value: &str) {
        let distinct = value.len() >= 12 || value.len() >= 6 && !value.chars().all(char::is_alphabetic);
        let learnt = (name.to_owned(), if distinct { value.to_owned() } else { format!("={value}") });
        if value.len() >= 4 && !self.learnt.contains(&learnt) {
            self.learnt.truncate(31);
            self.learnt.insert(0, learnt);
            let all = [&self.shared.settings.secrets[..], &self.learnt].concat();
            self.secrets = Arc::new(Secrets::new(&all, &self.shared.settings.replies.redact_url_params));
        }
    }

    /// How long a call may take: longer than usual only if the user has set longer timeouts.
    fn allowance(&self) -> Duration {
        let (timeouts, locator) = (self.shared.options.timeouts, self.shared.settings.locator_timeout);
        DEADLINE.max(
            timeouts.navigation.max(timeouts.action).max(timeouts.connect).max(locator.unwrap_or_default())
                + Duration::from_secs(12),
        )
    }
}

#[async_trait]
impl Worker for Session {
    async fn call(&mut self, request: ToolCall) -> ToolResult {
        let allowance = self.allowance();
        let ToolCall { name, arguments, roots, progress } = request;
        let transcript = self.shared.settings.folders.save_session.then(|| serde_json::Value::from(arguments.clone()));
        let mut call =
            Call { session: self, reply: Reply::default(), deadline: Instant::now() + allowance, roots, progress };
        let outcome = match tools::prepare(&call.session.shared.settings.tools, &name, arguments) {
            Ok(step) => tokio::time::timeout(allowance, step.run(&mut call)).await.unwrap_or_else(|_| {
                Err(Failure::from(format!(
                    "not finished after {} s; look at the page before you try again",
                    allowance.as_secs()
                )))
            }),
            Err(failure) => Err(failure),
        };
        let result = call.finish(outcome).await;
        if let Some(arguments) = transcript {
            self.record(&name, &arguments, &result.text);
        }
        result
    }

    fn is_awake(&self) -> bool {
        self.lease.is_some()
    }

    async fn rest(&mut self) {
        if self.leave().await {
            self.notices.push("the browser was closed while idle, and its tabs with it".into());
        }
    }

    async fn close(&mut self) {
        self.leave().await;
    }
}
