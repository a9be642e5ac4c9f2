//! How a browser is started and what its pages are given.

use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::policy::Blocking;

/// Everything the engine can be told.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Which browser, and how to start or reach it.
    pub launch: Launch,
    /// What every page is given.
    pub pages: Pages,
    /// Which requests are refused.
    pub blocking: Blocking,
    /// How long to wait.
    pub timeouts: Timeouts,
}

/// A family of browsers that speak one protocol.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Engine {
    /// Chrome, Edge or Chromium, over CDP.
    #[default]
    Chromium,
    /// Firefox, over WebDriver BiDi.
    Firefox,
}

/// Where cookies and storage live.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Profile {
    /// A folder that is removed when the browser ends.
    #[default]
    Temporary,
    /// The folder the user named. It is an error if another browser has it.
    Named(PathBuf),
    /// The lasting default. If another browser has it, a temporary one is used and a notice says so.
    Default(PathBuf),
}

/// A browser that someone else started.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Remote {
    /// A CDP endpoint (`http`, `https`, `ws` or `wss`) or the name of a running browser, and the headers to connect with.
    Cdp(String, Vec<(String, String)>),
    /// A W3C WebDriver endpoint, asked for one session per client.
    WebDriver(String),
}

/// A proxy server for the browser's requests.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Proxy {
    /// `scheme://host:port`, without credentials.
    pub server: String,
    /// Comma-separated hosts that skip the proxy.
    pub bypass: Option<String>,
    /// User name and password.
    pub credentials: Option<(String, String)>,
}

/// Which browser, and how to start or reach it.
#[derive(Clone, Debug, Default)]
pub struct Launch {
    /// The browser family.
    pub engine: Engine,
    /// A Playwright channel name such as `chrome` or `msedge`.
    pub channel: Option<String>,
    /// The program to run, instead of searching for one.
    pub executable: Option<PathBuf>,
    /// Show a window.
    pub headed: bool,
    /// `None` keeps the sandbox on, except as root, where Chromium cannot start with it.
    pub sandbox: Option<bool>,
    /// Where cookies and storage live.
    pub profile: Profile,
    /// More arguments for the browser.
    pub args: Vec<String>,
    /// More environment variables for the browser.
    pub env: Vec<(String, String)>,
    /// The proxy server.
    pub proxy: Option<Proxy>,
    /// Connect instead of starting a browser.
    pub remote: Option<Remote>,
    /// Where a running browser that `remote` names keeps its user's data, if not in its usual folder.
    pub remote_folder: Option<PathBuf>,
}

impl Launch {
    /// Whether the browser is one that someone else runs and may be working in, and that goes on without us.
    pub fn is_guest(&self) -> bool {
        matches!(self.remote, Some(Remote::Cdp(..)))
    }
}

/// The screen that pages see.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewport {
    /// CSS pixels.
    pub width: u32,
    /// CSS pixels.
    pub height: u32,
    /// Device pixels to a CSS pixel.
    pub scale: f64,
    /// Honour `<meta name=viewport>` as a phone does.
    pub mobile: bool,
    /// Report a touch screen.
    pub touch: bool,
}

impl Default for Viewport {
    fn default() -> Self {
        Self { width: 1280, height: 720, scale: 1.0, mobile: false, touch: false }
    }
}

/// Emulated CSS media; `None` is the browser's own value.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Media {
    /// `screen` or `print`.
    pub media: Option<String>,
    /// `light` or `dark`.
    pub color_scheme: Option<String>,
    /// `reduce` or `no-preference`.
    pub reduced_motion: Option<String>,
    /// `active` or `none`.
    pub forced_colors: Option<String>,
    /// `more` or `no-preference`.
    pub contrast: Option<String>,
}

/// What every page is given.
#[derive(Clone, Debug, Default)]
pub struct Pages {
    /// `None` is 1280x720 in a headless browser of ours, and the window's own size in any other.
    pub viewport: Option<Viewport>,
    /// The `User-Agent`.
    pub user_agent: Option<String>,
    /// A language tag such as `de-DE`.
    pub locale: Option<String>,
    /// An IANA time zone.
    pub timezone: Option<String>,
    /// Latitude, longitude and accuracy in metres.
    pub geolocation: Option<(f64, f64, f64)>,
    /// Emulated CSS media.
    pub media: Media,
    /// Headers added to every request.
    pub headers: Vec<(String, String)>,
    /// User name and password for HTTP authentication.
    pub credentials: Option<(String, String)>,
    /// Permissions granted to every site, by Playwright's names.
    pub permissions: Vec<String>,
    /// Source text run in every document before its own scripts.
    pub init_scripts: Vec<String>,
    /// Cookies and local storage to start with.
    pub storage_state: Option<StorageState>,
    /// Accept bad certificates.
    pub ignore_https_errors: bool,
    /// Keep pages from registering service workers.
    pub block_service_workers: bool,
    /// The attribute that test id locators read; `None` is `data-testid`.
    pub test_id_attribute: Option<String>,
}

/// How long to wait.
#[derive(Clone, Copy, Debug)]
pub struct Timeouts {
    /// For a target to appear.
    pub action: Duration,
    /// For a page to load.
    pub navigation: Duration,
    /// The most to wait for the work that an action started.
    pub settle: Duration,
    /// For a remote browser to answer.
    pub connect: Duration,
    /// A pause before each action, for someone watching.
    pub slow_mo: Duration,
}

impl Default for Timeouts {
    fn default() -> Self {
        Self {
            action: Duration::from_secs(5),
            navigation: Duration::from_secs(30),
            settle: Duration::from_secs(3),
            connect: Duration::from_secs(30),
            slow_mo: Duration::ZERO,
        }
    }
}

/// Cookies and local storage, in Playwright's file format.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct StorageState {
    /// Every cookie.
    #[serde(default)]
    pub cookies: Vec<Cookie>,
    /// Local storage by origin.
    #[serde(default)]
    pub origins: Vec<OriginState>,
}

/// One cookie.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Cookie {
    /// Its name.
    pub name: String,
    /// Its value.
    pub value: String,
    /// A host; with a leading dot, its subdomains too.
    pub domain: String,
    /// The path it is sent under.
    #[serde(default = "root_path")]
    pub path: String,
    /// Seconds since 1970; -1 for a cookie that ends with the browser.
    #[serde(default = "no_expiry")]
    pub expires: f64,
    /// Hidden from scripts.
    #[serde(default)]
    pub http_only: bool,
    /// Sent over HTTPS only.
    #[serde(default)]
    pub secure: bool,
    /// `Strict`, `Lax` or `None`.
    #[serde(default = "lax")]
    pub same_site: String,
    /// The top-level site of a partitioned cookie.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub partition_key: Option<String>,
    /// A partitioned cookie was set in or below a frame of another site than that. Chromium keeps the two kinds apart.
    #[serde(default, rename = "_crHasCrossSiteAncestor", skip_serializing_if = "Option::is_none")]
    pub has_cross_site_ancestor: Option<bool>,
}

impl Cookie {
    /// `has_cross_site_ancestor`. Where a file does not say, a site's own cookie was most likely set by its own page.
    pub(crate) fn is_from_foreign_frame(&self) -> bool {
        self.has_cross_site_ancestor.unwrap_or_else(|| {
            let site = self.partition_key.as_deref().and_then(|site| url::Url::parse(site).ok());
            let site = site.as_ref().and_then(url::Url::host_str);
            !site.is_some_and(|site| format!(".{}", self.domain).ends_with(&format!(".{site}")))
        })
    }

    /// Whether the two would replace each other.
    pub fn is_same_as(&self, other: &Self) -> bool {
        (&self.name, &self.domain, &self.path, &self.partition_key, self.has_cross_site_ancestor)
            == (&other.name, &other.domain, &other.path, &other.partition_key, other.has_cross_site_ancestor)
    }
}

fn root_path() -> String {
    "/".into()
}

fn no_expiry() -> f64 {
    -1.0
}

fn lax() -> String {
    "Lax".into()
}

/// The local storage of one origin.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct OriginState {
    /// `scheme://host[:port]`.
    pub origin: String,
    /// Its entries.
    #[serde(default)]
    pub local_storage: Vec<StorageEntry>,
}

/// A key of web storage and its value.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StorageEntry {
    /// The key.
    pub name: String,
    /// The value.
    pub value: String,
}
