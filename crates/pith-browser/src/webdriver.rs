//! A browser from a W3C WebDriver endpoint, such as Selenium Grid: ask for a session, drive it over the socket that it
//! comes with, and give it back whatever happens.

use std::sync::{Arc, LazyLock};
use std::time::Duration;

use async_trait::async_trait;
use base64::prelude::{BASE64_STANDARD, Engine as _};
use percent_encoding::percent_decode_str;
use pith_view::text::inline;
use serde_json::{Value, json};
use tokio::sync::oneshot;
use url::{Host, Url};

use crate::connection::text;
use crate::driver::{Browser, Context};
use crate::error::{Error, Result};
use crate::link::{self, Link};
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
struct Endpoint {
    /// Without credentials.
    url: Url,
    headers: Vec<(String, String)>,
}

impl Endpoint {
    fn new(address: &str) -> Result<Self> {
        let mut url = Url::parse(address).map_err(|error| Error::Launch(format!("{error}; correct --webdriver")))?;
        let both = format!("{}:{}", url.username(), url.password().unwrap_or_default());
        let basic = format!("Basic {}", BASE64_STANDARD.encode(percent_decode_str(&both).collect::<Vec<u8>>()));
        let _ = (url.set_username(""), url.set_password(None));
        Ok(Self { url, headers: Vec::from_iter((both != ":").then(|| ("authorization".into(), basic))) })
    }

    async fn ask(
        &self,
        method: &str,
        path: &str,
        body: Option<&Value>,
        limit: Duration,
    ) -> Result<(u16, Value), String> {
        let mut url = self.url.clone();
        url.set_path(&format!("{}/{path}", self.url.path().trim_end_matches('/')));
        link::fetch(method, url.as_str(), &self.headers, body, limit).await
    }

    fn failed(&self, what: &str) -> Error {
        Error::Launch(format!("the WebDriver endpoint at {} {what}", self.url.origin().ascii_serialization()))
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
        let (status, answer) = self
            .ask("POST", "session", Some(&wanted), LONGEST_QUEUE)
            .await
            .map_err(|cause| self.failed(&format!("cannot be reached ({cause}); start it, or correct --webdriver")))?;
        let value = &answer["value"];
        match (value["sessionId"].as_str(), value["message"].as_str()) {
            (Some(id), _) => Ok((id.into(), value["capabilities"].clone())),
            _ if matches!(status, 401 | 403) => {
                Err(self.failed("wants other credentials; give them as --webdriver https://user:password@host"))
            }
            (_, Some(said)) => Err(self.failed(&format!(
                "gave no browser ({}); if it is full try again later, else check that it offers this --browser",
                inline(said.split("\nHost info").next().unwrap_or(said), 250)
            ))),
            _ => Err(self.failed(&format!("answered HTTP {status} with no session; correct --webdriver"))),
        }
    }

    /// Keeps a session alive while it is wanted, and then ends it.
    async fn hold(&self, id: &str, wanted: &Watched<bool>) {
        let (session, harmless) = (format!("session/{id}"), format!("session/{id}/timeouts"));
        let beating = async {
            loop {
                tokio::time::sleep(HEARTBEAT).await;
                let _ = self.ask("GET", &harmless, None, HEARTBEAT).await;
            }
        };
        tokio::select! { () = wanted.until(|&wanted| (!wanted).then_some(())) => {}, () = beating => {} }
        for pause in [0, 200, 2000] {
            tokio::time::sleep(Duration::from_millis(pause)).await;
            if self.ask("DELETE", &session, None, HEARTBEAT).await.is_ok_and(|(status, _)| status < 500) {
                break;
            }
        }
    }

    /// Opens a session's socket. Selenium names it by an address that may only hold inside the grid's network, and
    /// also relays it at the address that we know.
    async fn socket(&self, address: &str, limit: Duration) -> Result<Link, String> {
        let named = Url::parse(address).map_err(|error| error.to_string())?;
        if named.path().contains("/se/") {
            let mut relayed = self.url.clone();
            relayed.set_path(named.path());
            let _ = relayed.set_scheme(if self.url.scheme() == "https" { "wss" } else { "ws" });
            if let Ok(link) = link::over_socket(relayed.as_str(), &self.headers, limit).await {
                return Ok(link);
            }
        }
        if is_loopback(&named) && !is_loopback(&self.url) {
            return Err("its socket is open to its own machine only".into());
        }
        link::over_socket(address, if named.host() == self.url.host() { &self.headers } else { &[] }, limit).await
    }
}

fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        host => host == Some(Host::Domain("localhost")),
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
    let (endpoint, limit, mut options) = (Endpoint::new(address)?, options.timeouts.connect, options.clone());
    options.pages.viewport = options.pages.viewport.or((!options.launch.headed).then(Viewport::default));
    tokio::time::timeout(limit, obtain(&endpoint, Arc::new(options))).await.unwrap_or_else(|_| {
        let waited = limit.as_secs_f32();
        Err(endpoint.failed(&format!("gave no browser in {waited} s; it may be full, so try again later")))
    })
}

/// CDP can do more, so BiDi is asked of a Chromium only if no CDP socket can be reached.
async fn obtain(endpoint: &Endpoint, options: Arc<Options>) -> Result<Arc<dyn Browser>> {
    let limit = options.timeouts.connect / 4;
    if options.launch.engine == Engine::Chromium {
        let slot = endpoint.session(capabilities(&options, false)).await?;
        let given = &slot.capabilities;
        let debugger =
            ["goog:chromeOptions", "ms:edgeOptions"].iter().find_map(|key| given[key]["debuggerAddress"].as_str());
        let link = match (given["se:cdp"].as_str(), debugger.filter(|_| is_loopback(&endpoint.url))) {
            (Some(socket), _) => endpoint.socket(socket, limit).await.ok(),
            (None, Some(host)) => cdp::reach(&format!("http://{host}"), &[], limit).await.ok(),
            (None, None) => None,
        };
        match link {
            Some(link) => return Ok(Arc::new(Borrowed { browser: cdp::join(options, link).await?, slot })),
            None => slot.release().await,
        }
    }
    let slot = endpoint.session(capabilities(&options, true)).await?;
    let link = match text(&slot.capabilities["webSocketUrl"]) {
        "" => Err("it names no socket".into()),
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
