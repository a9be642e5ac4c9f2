//! Reaching a Chromium that someone else started: by its address, or by its name on this machine.
//!
//! A browser whose user has switched debugging on at `chrome://inspect` asks them about every connection, and holds the
//! handshake until they answer. So there is one attempt, which outlives the call that began it.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use hyper::Method;
use tokio::sync::Mutex;
use tokio::task::JoinHandle;

use super::browser::Chromium;
use super::port_file::{self, BROWSER_SOCKET};
use crate::driver::Browser;
use crate::endpoint::{Endpoint, Failure};
use crate::error::{Error, Result};
use crate::link::Link;
use crate::options::Options;
use crate::profile::Scratch;
use crate::state::Watched;

/// A browser on this machine that asks nobody has answered long before this.
const USER_IS_ASKED_AFTER: Duration = Duration::from_secs(1);
/// How long a question stays open. Its user may be away, and a second question would only stand beside the first.
const LONGEST_QUESTION: Duration = Duration::from_secs(24 * 3600);

/// A request for a connection that the browser's user may have to allow.
#[derive(Default)]
pub struct Approval {
    attempt: Mutex<Option<Attempt>>,
    is_awaited: Watched<bool>,
}

struct Attempt {
    endpoint: Endpoint,
    outcome: JoinHandle<Result<Link, Failure>>,
}

impl Attempt {
    fn begin(endpoint: Endpoint) -> Self {
        let asked = endpoint.clone();
        Self { endpoint, outcome: tokio::spawn(async move { asked.socket(LONGEST_QUESTION).await }) }
    }
}

impl Drop for Attempt {
    fn drop(&mut self) {
        self.outcome.abort();
    }
}

impl Approval {
    /// Waits until it is the user who is being waited for.
    pub async fn awaited(&self) {
        self.is_awaited.until(|&is_awaited| is_awaited.then_some(())).await;
    }

    /// Waits for the attempt that is open, or else for a new one.
    async fn socket(&self, endpoint: Endpoint, limit: Duration) -> Result<Link, Failure> {
        let mut attempt = self.attempt.lock().await;
        // Since the last call the browser may have been started again, whatever its user had answered.
        attempt.take_if(|earlier| !earlier.endpoint.has_address_of(&endpoint));
        if let Some(mut ended) = attempt.take_if(|earlier| earlier.outcome.is_finished())
            && let Ok(Ok(link)) = (&mut ended.outcome).await
            && !link.incoming.is_closed()
        {
            return Ok(link);
        }
        let open = &mut attempt.get_or_insert_with(|| Attempt::begin(endpoint)).outcome;
        let at_first = USER_IS_ASKED_AFTER.min(limit);
        let mut outcome = tokio::time::timeout(at_first, &mut *open).await;
        if outcome.is_err() {
            self.is_awaited.update(|is_awaited| *is_awaited = true);
            outcome = tokio::time::timeout(limit - at_first, open).await;
        }
        self.is_awaited.update(|is_awaited| *is_awaited = false);
        let outcome = outcome.map_err(|_| Failure::TimedOut)?;
        *attempt = None;
        outcome.unwrap_or_else(|error| Err(Failure::Other(error.to_string())))
    }
}

/// Connects to the browser that `given` is the address or the name of.
pub async fn connect(
    options: Arc<Options>,
    given: &str,
    headers: &[(String, String)],
    approval: &Approval,
) -> Result<Arc<dyn Browser>> {
    let limit = options.timeouts.connect;
    let (link, may_ask) = if port_file::is_browser_name(given) {
        (by_name(&options, given, approval).await?, true)
    } else {
        by_address(&Endpoint::new(given, headers)?, headers, limit, approval).await?
    };
    let silent = "the browser took the connection and then did not answer; restart it, or correct --cdp-endpoint";
    match tokio::time::timeout(limit, Chromium::start(options, link, Scratch::new()?, false)).await {
        Ok(Err(Error::Ended)) | Err(_) => Err(Error::Launch(silent.into())),
        Ok(browser) => Ok(browser?.asking_its_user(may_ask)),
    }
}

async fn by_name(options: &Options, name: &str, approval: &Approval) -> Result<Link> {
    let folders: Vec<PathBuf> = match &options.launch.remote_folder {
        Some(folder) => vec![folder.clone()],
        None => port_file::usual_folders(name),
    };
    let scheme = if name.starts_with("msedge") { "edge" } else { "chrome" };
    let switch_on = |cause: String| {
        Error::Launch(format!(
            "cannot reach {name}: {cause}. Ask the user to start it (version 144 or later), open \
             {scheme}://inspect/#remote-debugging and allow remote debugging there; then try again"
        ))
    };
    let Some(file) = port_file::newest(&folders) else {
        let usual = folders.first().cloned().unwrap_or_default();
        return Err(switch_on(format!("there is no DevToolsActivePort in {}", usual.display())));
    };
    let text = std::fs::read_to_string(&file);
    let text = text.map_err(|error| switch_on(format!("{} cannot be read ({error})", file.display())))?;
    let address = port_file::address(&text).ok_or_else(|| switch_on(format!("{} names no port", file.display())))?;
    approval.socket(Endpoint::new(&address, &[])?, options.timeouts.connect).await.map_err(|failure| {
        not_allowed(name, &failure).unwrap_or_else(|| {
            let file = file.display();
            switch_on(format!("it has closed or stopped listening, and {file} is stale ({failure})"))
        })
    })
}

/// Also says whether the browser may have asked its user.
async fn by_address(
    endpoint: &Endpoint,
    headers: &[(String, String)],
    limit: Duration,
    approval: &Approval,
) -> Result<(Link, bool)> {
    let who = format!("the browser at {}", endpoint.origin());
    let unreachable = |failure: Failure| {
        let advice = failure.advice().unwrap_or(match failure {
            Failure::Refused { status: 401 | 403, .. } => "check the credentials in --cdp-endpoint or --cdp-header",
            Failure::Refused { status: 402 | 429 | 500.., .. } => "see to what it says, or try again later",
            Failure::NotListening if endpoint.is_loopback() => {
                "start it with --remote-debugging-port and a --user-data-dir, or use --cdp-endpoint chrome for the \
                 browser that the user works in"
            }
            _ => "check that it runs, or correct --cdp-endpoint",
        });
        Error::Launch(format!("cannot reach {who} ({failure}); {advice}"))
    };
    let (socket, is_guessed) = socket_of(endpoint, headers, limit).await.map_err(unreachable)?;
    // Only a browser's own socket asks, and one that `/json/version` names never does.
    let is_own_socket = endpoint.is_socket() && endpoint.path().starts_with(BROWSER_SOCKET);
    if !(is_guessed || is_own_socket) || !endpoint.is_loopback() {
        return Ok((socket.socket(limit).await.map_err(unreachable)?, false));
    }
    let link = approval.socket(socket, limit).await;
    Ok((link.map_err(|failure| not_allowed(&who, &failure).unwrap_or_else(|| unreachable(failure)))?, true))
}

/// The error for a question that the user has not answered, or has answered with no.
fn not_allowed(who: &str, failure: &Failure) -> Option<Error> {
    let words = match failure {
        Failure::TimedOut => format!(
            "{who} has not answered yet. If it shows \"Allow remote debugging?\", ask the user to click Allow; then try \
             again, which waits for the same request"
        ),
        Failure::Refused { status: 403, .. } => format!(
            "{who} refused the connection ({failure}). If the user agrees, try again and have them click Allow when it \
             asks \"Allow remote debugging?\""
        ),
        _ => return None,
    };
    Some(Error::Launch(words))
}

/// The socket that an endpoint is or names, and whether it is a guess: a browser that asks its user names none.
async fn socket_of(
    endpoint: &Endpoint,
    headers: &[(String, String)],
    limit: Duration,
) -> Result<(Endpoint, bool), Failure> {
    if endpoint.is_socket() {
        return Ok((endpoint.clone(), false));
    }
    let version = endpoint.below("json/version").ask(Method::GET, None, limit).await?;
    match version.json()["webSocketDebuggerUrl"].as_str() {
        Some(address) => Ok((version.socket_at(address, headers)?, false)),
        None if version.status == 404 => Ok((endpoint.below(BROWSER_SOCKET.trim_start_matches('/')), true)),
        None if version.status == 200 => Err(Failure::Other("its /json/version names no debugger address".into())),
        None => Err(endpoint.refusal(&version)),
    }
}

/// Opens the socket that an endpoint is or names, where nobody is asked.
pub async fn reach(endpoint: &Endpoint, limit: Duration) -> Result<Link, Failure> {
    socket_of(endpoint, &[], limit).await?.0.socket(limit).await
}
