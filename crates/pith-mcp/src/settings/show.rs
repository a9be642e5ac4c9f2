//! The settings as a reply may show them.

use pith_browser::options::{Profile, Remote};
use pith_browser::policy::Pattern;
use serde_json::{Value, json};

use super::Settings;

impl Settings {
    /// [`Settings::to_json`], with the output folder and the profile of one client.
    pub fn to_json_for(&self, session: &pith_session::Session) -> Value {
        let mut own = self.clone();
        own.folders.output = Some(session.workspace().output());
        own.browser.launch.profile = session.profile();
        own.to_json()
    }

    /// The settings in force, under the config file's keys. Whatever could be a credential is given by name only.
    pub fn to_json(&self) -> Value {
        let (replies, folders, blocking) = (&self.replies, &self.folders, &self.browser.blocking);
        let origins = |patterns: &[Pattern]| patterns.iter().map(Pattern::to_string).collect::<Vec<_>>();
        let timeouts = &self.browser.timeouts;
        let mut all = json!({
            "browser": self.browser_json(),
            "tools": self.tools.0.iter().map(word).collect::<Vec<_>>(),
            "budget": replies.budget,
            "digest": replies.digest,
            "maxSnapshotSize": replies.max_size,
            "defaultReturnSnapshot": replies.default_return_snapshot,
            "snapshot": {"mode": if replies.no_views { "none" } else { "full" }, "boxes": replies.boxes},
            "codegen": if replies.codegen { "typescript" } else { "none" },
            "imageResponses": word(&replies.images),
            "console": {"level": word(&replies.console_level)},
            "redactUrlParams": replies.redact_url_params,
            "secrets": names(&self.secrets),
            "secretOrigins": self.secret_origins.iter().map(|(name, sites)| (name, origins(sites))).collect::<Value>(),
            "rejectCookies": self.reject_cookies,
            "testIdAttribute": self.browser.pages.test_id_attribute,
            "network": {
                "blockTrackers": blocking.trackers,
                "allowedOrigins": origins(&blocking.allowed),
                "blockedOrigins": origins(&blocking.blocked),
            },
            "timeouts": {
                "action": timeouts.action.as_millis(),
                "navigation": timeouts.navigation.as_millis(),
                "settle": timeouts.settle.as_millis(),
                "idle": self.idle_timeout.map(|idle| idle.as_millis()),
            },
            "outputDir": folders.output.as_ref().map(|folder| folder.to_string_lossy()),
            "outputMaxSize": folders.output_max_size,
            "dataDir": folders.data.to_string_lossy(),
            "filePaths": if folders.absolute_paths { "absolute" } else { "relative" },
            "saveSession": folders.save_session,
            "allowUnrestrictedFileAccess": folders.unrestricted,
            "ignoreRoots": self.ignore_roots,
            "sharedBrowserContext": self.http.as_ref().map(|http| http.shared_context),
            "server": self.http.as_ref().map(|http| json!({
                "host": http.host,
                "port": http.port,
                "allowedHosts": http.allowed_hosts,
                "maxClients": http.max_clients,
                "authToken": http.token.as_ref().map(|_| HIDDEN),
            })),
        });
        prune(&mut all);
        all
    }

    fn browser_json(&self) -> Value {
        let (launch, pages) = (&self.browser.launch, &self.browser.pages);
        let profile = match &launch.profile {
            Profile::Temporary => None,
            Profile::Named(folder) | Profile::Default(folder) => Some(folder.to_string_lossy()),
        };
        // Hosted browsers take their key in the path or the query.
        let origin = |url: &str| url::Url::parse(url).ok().map(|url| url.origin().ascii_serialization());
        let (cdp, headers, webdriver) = match &launch.remote {
            Some(Remote::Cdp(url, headers)) => (origin(url).or(Some(url.clone())), names(headers), None),
            Some(Remote::WebDriver(url)) => (None, Value::Null, origin(url)),
            None => (None, Value::Null, None),
        };
        json!({
            "browserName": word(&launch.engine),
            "isolated": profile.is_none(),
            "userDataDir": profile.filter(|_| launch.remote.is_none()),
            "cdpEndpoint": cdp,
            "cdpHeaders": headers,
            "webdriver": webdriver,
            "initScript": Some(pages.init_scripts.len()).filter(|&count| count > 0),
            "launchOptions": {
                "channel": launch.channel,
                "executablePath": launch.executable.as_ref().map(|path| path.to_string_lossy()),
                "headless": !launch.headed,
                "chromiumSandbox": launch.sandbox,
                "args": launch.args.iter().map(|argument| argument.split('=').next()).collect::<Vec<_>>(),
                "env": names(&launch.env),
                "proxy": launch.proxy.as_ref().map(|proxy| json!({"server": proxy.server, "bypass": proxy.bypass})),
            },
            "contextOptions": {
                "viewport": pages.viewport.map(|size| json!({"width": size.width, "height": size.height})),
                "deviceScaleFactor": pages.viewport.map(|size| size.scale),
                "isMobile": pages.viewport.map(|size| size.mobile),
                "userAgent": pages.user_agent,
                "locale": pages.locale,
                "timezoneId": pages.timezone,
                "colorScheme": pages.media.color_scheme,
                "permissions": pages.permissions,
                "extraHTTPHeaders": names(&pages.headers),
                "httpCredentials": pages.credentials.as_ref().map(|_| HIDDEN),
                "storageState": pages.storage_state.as_ref().map(|_| HIDDEN),
                "ignoreHTTPSErrors": pages.ignore_https_errors,
                "serviceWorkers": if pages.block_service_workers { "block" } else { "allow" },
            },
        })
    }
}

const HIDDEN: &str = "<hidden>";

fn word(variant: &impl std::fmt::Debug) -> String {
    format!("{variant:?}").to_lowercase()
}

fn names(pairs: &[(String, String)]) -> Value {
    pairs.iter().map(|(name, _)| (name.clone(), HIDDEN)).collect()
}

/// Drops what is unset or empty.
fn prune(value: &mut Value) {
    if let Value::Object(members) = value {
        members.values_mut().for_each(prune);
        members.retain(|_, member| !member.is_null() && *member != json!([]) && *member != json!({}));
    }
}
