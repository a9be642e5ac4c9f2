//! The settings in force.

use std::time::Duration;

use pith_session::Folders;

/// Everything that can be configured, after defaults, the config file, variables and flags.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// The browser.
    pub browser: pith_browser::options::Options,
    /// Which tools are listed.
    pub tools: ToolChoice,
    /// What replies hold.
    pub replies: Replies,
    /// Where files are read and written.
    pub folders: Folders,
    /// Names that stand for values which no reply may show.
    pub secrets: Vec<(String, String)>,
    /// The secrets that may be entered on some sites only, and those sites.
    pub secret_origins: Vec<(String, Vec<pith_browser::policy::Pattern>)>,
    /// Decline consent banners that offer it.
    pub reject_cookies: bool,
    /// Close the browser after this long without a call.
    pub idle_timeout: Option<Duration>,
    /// How long the locator tools wait; `None` is 30 seconds.
    pub locator_timeout: Option<Duration>,
    /// Do not ask the client for its roots.
    pub ignore_roots: bool,
    /// Serve HTTP instead of stdio.
    pub http: Option<Http>,
    /// Who makes the calls. No flag sets it.
    pub caller: Caller,
}

/// Who makes the calls.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Caller {
    /// A client, which gives up on a call that takes long.
    #[default]
    Client,
    /// Shell commands, through a session in the background.
    Shell,
    /// One shell command, with which the browser ends.
    Command,
}

/// A group of tools that is listed as a whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Group {
    /// run alone, with a description and arguments for scripts.
    Run,
    /// navigate, snapshot, find, read and run. `Default` includes it.
    Minimal,
    /// The default `browser_*` tools.
    Default,
    /// The mouse by coordinates.
    Vision,
    /// Saving a PDF.
    Pdf,
    /// Cookies, web storage and storage state.
    Storage,
    /// Routes and going offline.
    Network,
    /// Assertions and locators for tests.
    Testing,
    /// Highlights and tracing.
    Devtools,
    /// Reading the settings.
    Config,
    /// pageNavigate, pageWaitForLocator and pageSnapshot.
    LocatorPage,
    /// The `locator*` tools.
    LocatorActions,
    /// pageScreenshot.
    LocatorScreenshot,
}

/// The words of `--caps`.
pub const CAPS: [(&str, &[Group]); 7] = [
    ("vision", &[Group::Vision]),
    ("pdf", &[Group::Pdf]),
    ("storage", &[Group::Storage]),
    ("network", &[Group::Network]),
    ("testing", &[Group::Testing]),
    ("devtools", &[Group::Devtools]),
    ("config", &[Group::Config]),
];

/// The groups of the locator tools.
pub const LOCATOR: [Group; 3] = [Group::LocatorPage, Group::LocatorActions, Group::LocatorScreenshot];

impl Group {
    /// Every group.
    pub fn all() -> Vec<Self> {
        let caps = CAPS.iter().flat_map(|(_, groups)| groups.iter().copied());
        ToolChoice::default().0.into_iter().chain(caps).chain(LOCATOR).collect()
    }
}

/// The groups that are listed.
#[derive(Clone, Debug)]
pub struct ToolChoice(pub Vec<Group>);

impl Default for ToolChoice {
    fn default() -> Self {
        Self(vec![Group::Minimal, Group::Default])
    }
}

impl ToolChoice {
    /// Whether the group is listed.
    pub fn has(&self, group: Group) -> bool {
        self.0.contains(&group)
    }

    /// Whether any set of the `browser_*` tools is listed.
    pub fn has_browser_tools(&self) -> bool {
        self.has(Group::Minimal) || self.has(Group::Run)
    }
}

/// Whether screenshots travel in replies.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Images {
    /// The image and a line of text.
    #[default]
    Allow,
    /// The text alone.
    Omit,
    /// The image alone.
    Only,
}

/// How severe a console message is, worst first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, serde::Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(description = "")]
#[allow(missing_docs)]
pub enum Level {
    Error,
    Warning,
    #[default]
    Info,
    Debug,
}

/// What replies hold.
#[derive(Clone, Debug)]
pub struct Replies {
    /// `--budget`, in tokens. `None` is 2,000 tokens and 8,000 bytes.
    pub budget: Option<usize>,
    /// `--digest`: the most tokens that a change may cost; 0 turns digests off.
    pub digest: usize,
    /// `--max-snapshot-size`, in bytes; 0 lifts it.
    pub max_size: usize,
    /// Actions return a view unless told not to.
    pub default_return_snapshot: bool,
    /// `--snapshot-mode none`: only `browser_snapshot` and `return_snapshot` give a view.
    pub no_views: bool,
    /// Views carry each control's box.
    pub boxes: bool,
    /// Add the Playwright line for each action, in TypeScript.
    pub codegen: bool,
    /// Whether screenshots travel in replies.
    pub images: Images,
    /// The default level of `browser_console_messages`.
    pub console_level: Level,
    /// Query and fragment parameters whose values are hidden.
    pub redact_url_params: Vec<String>,
}

impl Default for Replies {
    fn default() -> Self {
        Self {
            budget: None,
            digest: 400,
            max_size: 102_400,
            default_return_snapshot: false,
            no_views: false,
            boxes: false,
            codegen: false,
            images: Images::Allow,
            console_level: Level::Info,
            redact_url_params: Vec::new(),
        }
    }
}

/// The HTTP transport.
#[derive(Clone, Debug)]
pub struct Http {
    /// The address to bind.
    pub host: String,
    /// The port; 0 picks a free one.
    pub port: u16,
    /// More `Host` values to accept; `*` accepts any.
    pub allowed_hosts: Vec<String>,
    /// The bearer token that clients must send.
    pub token: Option<String>,
    /// The most clients at once.
    pub max_clients: usize,
    /// All clients use one browser context.
    pub shared_context: bool,
}
