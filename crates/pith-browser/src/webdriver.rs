//! A browser from a W3C WebDriver endpoint, such as Selenium Grid: ask for a session, drive it over the socket that it
//! comes with, and give it back whatever happens.

use std::sync::{Arc, LazyLock};
use std::time::Duration;

use async_trait::async_trait;
use hyper::Method;
use serde_json::{Value, json};
use tokio::sync::oneshot;

use crate::connection::text;
use crate::driver::{Browser, Context};
use crate::endpoint::{Answer, Endpoint, Failure};
use crate::error::{Error, Result};
use crate::link::Link;
use crate::options::{Engine, Options, Viewport};
use crate::state::Watched;
use crate::{bidi, cdp};

/// A grid may grant a request long after we have given up on it (Selenium's queue holds one for 300 s).
const LONGEST_QUEUE: Duration = Duration::from_secs(600);
/// Grids end a session that gets no WebDriver command for some minutes, or on some services for one.
const HEARTBEAT: Duration = Duration::from_secs(30);
const RELEASING: Duration = Duration::from_secs(5);

/// How many sessions are asked for or held.
static OWED: LazyLock<Watched<usize>> = LazyLock::new(Watched::default);

/// Waits a little for sessions that are still to be given back.
pub async fn all_released() {
    OWED.holds_within(RELEASING, |&owed| owed == 0).await;
}

#[derive(Clone)]
struct Grid(Endpoint);

impl Grid {
    async fn ask(&self, method: Method, path: &str, body: Option<&Value>, limit: Duration) -> Result<Answer, Failure> {
        self.0.below(path).ask(method, body, limit).await
    }

    fn failed(&self, what: &str) -> Error {
        Error::Launch(format!("the WebDriver endpoint at {} {what}", self.0.origin()))
    }

    /// Asks for a session. A task of its own does that and gives it back, so that no caller can leave one behind.
    async fn session(&self, capabilities: Value) -> Result<Slot> {
        let (grant, granted) = oneshot::channel();
        let endpoint = self.clone();
        OWED.update(|owed| *owed += 1);
        tokio::spawn(async move {
            match endpoint.create(capabilities).await {
                Ok((id, capabilities)) => {
                    let (wanted, gone) = (Arc::new(Watched::<bool>::default()), Arc::new(Watched::<bool>::default()));
                    wanted.update(|wanted| *wanted = true);
                    drop(grant.send(Ok(Slot { capabilities, wanted: wanted.clone(), gone: gone.clone() })));
                    endpoint.hold(&id, &wanted).await;
                    gone.update(|gone| *gone = true);
                }
                Err(error) => drop(grant.send(Err(error))),
            }
            OWED.update(|owed| *owed -= 1);
        });
        granted.await.unwrap_or(Err(Error::Ended))
    }

    async fn create(&self, capabilities: Value) -> Result<(String, Value)> {
        let wanted = json!({"capabilities": {"alwaysMatch": capabilities}});
        let answer = self.ask(Method::POST, "session", Some(&wanted), LONGEST_QUEUE).await.map_err(|failure| {
            let advice = failure.advice().unwrap_or("start it, or correct --webdriver");
            self.failed(&format!("cannot be reached ({failure}); {advice}"))
        })?;
        let value = &answer.json()["value"];
        match (value["sessionId"].as_str(), value["message"].as_str()) {
            (Some(id), _) => Ok((id.into(), value["capabilities"].clone())),
            _ if matches!(answer.status, 401 | 403) => {
                Err(self.failed("wants other credentials; give them as --webdriver https://user:password@host"))
            }
            _ if matches!(answer.status, 404 | 405) => {
                Err(self.failed("starts no session at this path; correct --webdriver, which may need /wd/hub"))
            }
            (_, Some(said)) => Err(self.failed(&format!(
                "gave no browser ({}); if it is full try again later, else check that it offers this --browser",
                self.0.quoted(said.split("\nHost info").next().unwrap_or(said))
            ))),
            _ => Err(self.failed(&format!("gave no session ({}); correct --webdriver", self.0.refusal(&answer)))),
        }
    }

    /// Keeps a session alive while it is wanted, and then ends it.
    async fn hold(&self, id: &str, wanted: &Watched<bool>) {
        let (session, harmless) = (format!("session/{id}"), format!("session/{id}/timeouts"));
        let beating = async {
            loop {
                tokio::time::sleep(HEARTBEAT).await;
                let _ = self.ask(Method::GET, &harmless, None, HEARTBEAT).await;
            }
        };
        tokio::select! { () = wanted.until(|&wanted| (!wanted).then_some(())) => {}, () = beating => {} }
        for pause in [0, 200, 2000] {
            tokio::time::sleep(Duration::from_millis(pause)).await;
            if self.ask(Method::DELETE, &session, None, HEARTBEAT).await.is_ok_and(|answer| answer.status < 500) {
                break;
            }
        }
    }

    /// Opens a session's socket. Selenium names it by an address that may only hold inside the grid's network, and
    /// also relays it at the address that we know.
    async fn socket(&self, address: &str, limit: Duration) -> Result<Link, Failure> {
        let named = self.0.naming(address)?;
        if self.0.means_itself_by(address) {
            let closed = |cause| Failure::Other(format!("its socket is open to its own machine only: {cause}"));
            return named.socket(limit).await.map_err(closed);
        }
        if named.path().contains("/se/")
            && let Ok(link) = self.0.at_path(named.path()).socket(limit).await
        {
            return Ok(link);
        }
        named.socket(limit).await
    }
}

/// A session that we hold. Dropping it gives it back.
struct Slot {
    capabilities: Value,
    wanted: Arc<Watched<bool>>,
    gone: Arc<Watched<bool>>,
}

impl Slot {
    async fn release(&self) {
        self.wanted.update(|wanted| *wanted = false);
        self.gone.holds_within(RELEASING, |&gone| gone).await;
    }
}

impl Drop for Slot {
    fn drop(&mut self) {
        self.wanted.update(|wanted| *wanted = false);
    }
}

fn capabilities(options: &Options, over_bidi: bool) -> Value {
    let (launch, mut wanted) = (&options.launch, bidi::capabilities(options));
    let edge = launch.channel.as_deref().is_some_and(|channel| channel.starts_with("msedge"));
    let (name, key, mut own) = match launch.engine {
        Engine::Firefox => {
            let args: Vec<&str> = (!launch.headed).then_some("-headless").into_iter().collect();
            ("firefox", "moz:firefoxOptions", json!({"args": args, "prefs": bidi::preferences(options)}))
        }
        Engine::Chromium if edge => ("MicrosoftEdge", "ms:edgeOptions", json!({"args": cdp::flags(launch)})),
        Engine::Chromium => ("chrome", "goog:chromeOptions", json!({"args": cdp::flags(launch)})),
    };
    if let Some(args) = own["args"].as_array_mut().filter(|_| launch.engine == Engine::Firefox) {
        args.extend(launch.args.iter().map(|arg| json!(arg)));
    }
    if let Some(program) = &launch.executable {
        own["binary"] = program.to_string_lossy().into();
    }
    (wanted["browserName"], wanted[key]) = (name.into(), own);
    if over_bidi {
        wanted["webSocketUrl"] = true.into();
    }
    wanted
}

/// Gets a browser, within the time allowed for connecting.
pub async fn start(options: &Options, address: &str) -> Result<Arc<dyn Browser>> {
    let (endpoint, limit, mut options) =
        (Grid(Endpoint::new(address, &[])?), options.timeouts.connect, options.clone());
    options.pages.viewport = options.pages.viewport.or((!options.launch.headed).then(Viewport::default));
    tokio::time::timeout(limit, obtain(&endpoint, Arc::new(options))).await.unwrap_or_else(|_| {
        let waited = limit.as_secs_f32();
        Err(endpoint.failed(&format!("gave no browser in {waited} s; it may be full, so try again later")))
    })
}

/// CDP can do more, so BiDi is asked of a Chromium only if no CDP socket can be reached.
async fn obtain(endpoint: &Grid, options: Arc<Options>) -> Result<Arc<dyn Browser>> {
    let limit = options.timeouts.connect / 4;
    if options.launch.engine == Engine::Chromium {
        let slot = endpoint.session(capabilities(&options, false)).await?;
        let given = &slot.capabilities;
        let debugger =
            ["goog:chromeOptions", "ms:edgeOptions"].iter().find_map(|key| given[key]["debuggerAddress"].as_str());
        let link = match (given["se:cdp"].as_str(), debugger.filter(|_| endpoint.0.is_loopback())) {
            (Some(socket), _) => endpoint.socket(socket, limit).await.ok(),
            (None, Some(host)) => cdp::reach(&Endpoint::new(&format!("http://{host}"), &[])?, limit).await.ok(),
            (None, None) => None,
        };
        match link {
            Some(link) => return Ok(Arc::new(Borrowed { browser: cdp::join(options, link).await?, slot })),
            None => slot.release().await,
        }
    }
    let slot = endpoint.session(capabilities(&options, true)).await?;
    let link = match text(&slot.capabilities["webSocketUrl"]) {
        "" => Err(Failure::Other("it names no socket".into())),
        socket => endpoint.socket(socket, limit).await,
    };
    let link = link.map_err(|cause| {
        endpoint.failed(&format!("gave a browser that cannot be driven ({cause}); it must offer BiDi or CDP"))
    })?;
    Ok(Arc::new(Borrowed { browser: bidi::join(options, link).await?, slot }))
}

struct Borrowed {
    browser: Arc<dyn Browser>,
    slot: Slot,
}

#[async_trait]
impl Browser for Borrowed {
    /// Always a fresh one, which leaves out the tab that the endpoint opened for itself.
    async fn context(&self, _private: bool) -> Result<Arc<dyn Context>> {
        self.browser.context(true).await
    }

    fn is_alive(&self) -> bool {
        self.browser.is_alive()
    }

    async fn close(&self) {
        self.browser.close().await;
        self.slot.release().await;
    }
}
