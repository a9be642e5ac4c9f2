//! Settings while they are being read, and the rules that hold between them.

use std::path::{Path, PathBuf};
use std::time::Duration;

use pith_browser::options::{Engine, Launch, Pages, Profile, Remote, Viewport};
use pith_browser::policy::Pattern;

use super::given::Read;
use super::{Group, Http, LOCATOR, Settings, ToolChoice};

/// The most HTTP clients that hold a browser at once, unless told otherwise.
const MAX_CLIENTS: usize = 32;
/// How long an unwatched browser of ours is kept without a call.
const IDLE: Duration = Duration::from_secs(3600);

/// [`Settings`], and what cannot be put there until all is known.
#[derive(Default)]
pub struct Draft {
    pub settings: Settings,
    /// Whether these are the settings of `pith --proxy`.
    pub for_proxy: bool,
    pub isolated: bool,
    pub user_data_dir: Option<PathBuf>,
    pub data_dir: Option<PathBuf>,
    pub cdp_endpoint: Option<String>,
    pub cdp_headers: Vec<(String, String)>,
    pub webdriver: Option<String>,
    pub proxy_bypass: Option<String>,
    pub width: Option<u32>,
    pub height: Option<u32>,
    pub device_named: bool,
    pub more_blocked: Vec<Pattern>,
    pub idle: Option<Duration>,
    pub sets: Option<Vec<Group>>,
    pub caps: Vec<Group>,
    /// The locator groups that a variable turned on or off.
    pub switched: Vec<(Group, bool)>,
    pub port: Option<u16>,
    pub host: Option<String>,
    pub allowed_hosts: Vec<String>,
    pub token: Option<String>,
    pub max_clients: Option<usize>,
    pub shared_context: bool,
}

impl Draft {
    pub fn new(working: &Path) -> Self {
        let mut draft = Self::default();
        draft.settings.folders.working = working.into();
        draft
    }

    pub fn launch(&mut self) -> &mut Launch {
        &mut self.settings.browser.launch
    }

    pub fn pages(&mut self) -> &mut Pages {
        &mut self.settings.browser.pages
    }

    pub fn viewport(&mut self) -> &mut Viewport {
        self.pages().viewport.get_or_insert_default()
    }

    pub fn finish(mut self) -> Read<Settings> {
        self.choose_tools()?;
        self.choose_transport();
        self.choose_remote()?;
        self.choose_profile()?;
        let mut settings = self.settings;
        super::secrets::check(&settings)?;
        settings.browser.blocking.blocked.extend(self.more_blocked);
        match (&mut settings.browser.launch.proxy, self.proxy_bypass) {
            (Some(proxy), Some(bypass)) => proxy.bypass = Some(bypass),
            (None, Some(_)) => return Err("--proxy-bypass needs --proxy-server".into()),
            (_, None) => {}
        }
        let launch = &settings.browser.launch;
        let watched = launch.headed || launch.is_guest();
        let idle = (!watched || settings.http.is_some()).then_some(IDLE);
        settings.idle_timeout = self.idle.or(idle).filter(|idle| !idle.is_zero());
        Ok(settings)
    }

    /// Also the defaults that differ with the locator set.
    fn choose_tools(&mut self) -> Read<()> {
        let usual = if self.switched.is_empty() { ToolChoice::default().0 } else { LOCATOR.into() };
        let mut groups = self.sets.take().unwrap_or(usual);
        let locators = groups.iter().any(|group| LOCATOR.contains(group));
        groups.append(&mut self.caps);
        groups.retain(|&group| !self.switched.contains(&(group, false)));
        if groups.is_empty() {
            return Err("No tools are left to list; turn one group on, or use --tools browser".into());
        }
        let mut viewport = self.pages().viewport;
        if locators && !groups.contains(&Group::Minimal) {
            viewport.get_or_insert(Viewport { width: 1440, height: 1000, ..Viewport::default() });
        }
        if self.width.or(self.height).is_some() {
            let base = viewport.unwrap_or_default();
            let (width, height) = (self.width.unwrap_or(base.width), self.height.unwrap_or(base.height));
            viewport = Some(Viewport { width, height, ..base });
        }
        self.pages().viewport = viewport;
        self.settings.tools = ToolChoice(groups);
        let home = dirs::home_dir().filter(|_| locators).map(|home| home.join(".playwright-mcp-server"));
        if let Some(data) = self.data_dir.take().or(home) {
            self.settings.folders.data = data;
        }
        Ok(())
    }

    fn choose_transport(&mut self) {
        let Some(port) = self.port else {
            let named = self.host.is_some() || self.token.is_some() || !self.allowed_hosts.is_empty();
            if named || self.max_clients.is_some() || self.shared_context {
                crate::log::line("The HTTP settings have no effect without --port; serving stdio");
            }
            return;
        };
        self.settings.http = Some(Http {
            host: self.host.take().unwrap_or_else(|| "localhost".into()),
            port,
            allowed_hosts: std::mem::take(&mut self.allowed_hosts),
            token: self.token.take(),
            max_clients: self.max_clients.unwrap_or(MAX_CLIENTS),
            shared_context: self.shared_context,
        });
    }

    fn choose_remote(&mut self) -> Read<()> {
        let launch = &mut self.settings.browser.launch;
        launch.remote = match (self.cdp_endpoint.take(), self.webdriver.take()) {
            (Some(_), Some(_)) => return Err("Give either --cdp-endpoint or --webdriver".into()),
            (Some(_), None) if launch.engine == Engine::Firefox => {
                return Err("Firefox does not speak CDP; reach it with --webdriver instead of --cdp-endpoint".into());
            }
            (Some(_), None) if launch.proxy.is_some() => {
                return Err("--proxy-server cannot change a running browser; start that browser with the proxy".into());
            }
            (Some(endpoint), None) => {
                // The folder only says where a browser that is named is found, and not which context is used.
                let mut folder = self.user_data_dir.take();
                launch.remote_folder = folder.take_if(|_| pith_browser::launch::is_browser_name(&endpoint));
                if launch.executable.is_some() || folder.is_some() || !launch.args.is_empty() {
                    crate::log::line(
                        "--cdp-endpoint starts no browser: its path, profile and arguments have no effect",
                    );
                }
                Some(Remote::Cdp(endpoint, std::mem::take(&mut self.cdp_headers)))
            }
            (None, _) if !self.cdp_headers.is_empty() => return Err("--cdp-header needs --cdp-endpoint".into()),
            (None, webdriver) => webdriver.map(Remote::WebDriver),
        };
        Ok(())
    }

    fn choose_profile(&mut self) -> Read<()> {
        let Settings { browser, folders, http, .. } = &mut self.settings;
        let apart = http.as_ref().is_some_and(|http| !http.shared_context);
        let launch = &mut browser.launch;
        launch.profile = match self.user_data_dir.take() {
            Some(_) if self.isolated => return Err("Give either --isolated or --user-data-dir".into()),
            Some(_) if apart => {
                return Err("HTTP clients each get an empty context, which would not use --user-data-dir. \
                     Add --shared-browser-context, or sign them in with --storage-state"
                    .into());
            }
            Some(folder) => Profile::Named(folder),
            None if self.isolated || apart || browser.pages.storage_state.is_some() => Profile::Temporary,
            // For a browser that someone else started, a lasting profile means its own context.
            None => Profile::Default(folders.profile_for(launch, &folders.working)),
        };
        Ok(())
    }
}
