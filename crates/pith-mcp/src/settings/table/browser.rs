//! Which browser runs, and how long it is waited for.

use pith_browser::options::Engine;

use super::set;
use crate::settings::draft::Draft;
use crate::settings::given::{Given, Read};
use crate::settings::setting::{Setting, flag, flagless};

const CHANNELS: [&str; 8] =
    ["chrome", "chrome-beta", "chrome-dev", "chrome-canary", "msedge", "msedge-beta", "msedge-dev", "msedge-canary"];

pub fn launch() -> Vec<Setting> {
    vec![
        flag("browser NAME", "chromium (any that is installed; the default), chrome, msedge or firefox", browser)
            .keys(&["browser.browserName"]),
        flagless("A release channel, such as chrome-beta or msedge", browser)
            .variable("CHANNEL")
            .keys(&["browser.launchOptions.channel"]),
        flag("executable-path PATH", "The browser to run, instead of searching for one", |d, v| {
            // A bare name is left for PATH to find.
            let (name, path) = (v.text()?, v.path()?);
            let bare = !name.contains(std::path::is_separator) && !path.is_file();
            set(&mut d.launch().executable, Ok(if bare { name.into() } else { path }))
        })
        .variable("EXECUTABLE")
        .keys(&["browser.launchOptions.executablePath"]),
        flag("headless", "Show no window (the default)", |d, v| set(&mut d.launch().headed, v.on().map(|on| !on)))
            .keys(&["browser.launchOptions.headless"]),
        flag("headed", "Show the browser's window", |d, v| set(&mut d.launch().headed, v.on())),
        flag("isolated", "Use a temporary profile instead of the working folder's lasting one", |d, v| {
            set(&mut d.isolated, v.on())
        })
        .keys(&["browser.isolated"]),
        flag("user-data-dir PATH", "Keep the profile in this folder", |d, v| set(&mut d.user_data_dir, v.path()))
            .keys(&["browser.userDataDir"]),
        flag("sandbox", "Keep Chromium's sandbox on, even as root", |d, v| set(&mut d.launch().sandbox, v.on()))
            .keys(&["browser.launchOptions.chromiumSandbox"]),
        flag("no-sandbox", "Turn Chromium's sandbox off", |d, v| {
            v.on().map(|on| d.launch().sandbox = if on { Some(false) } else { d.launch().sandbox })
        }),
        flagless("More arguments for the browser", |d, v| set(&mut d.launch().args, v.texts()))
            .keys(&["browser.launchOptions.args"]),
        flagless("More environment variables for the browser", |d, v| set(&mut d.launch().env, v.pairs()))
            .keys(&["browser.launchOptions.env"]),
    ]
}

fn browser(draft: &mut Draft, given: &Given) -> Read<()> {
    let launch = draft.launch();
    (launch.engine, launch.channel) = match given.text()?.trim().to_lowercase().as_str() {
        "chromium" | "chrome-for-testing" | "chromium-headless-shell" => (Engine::Chromium, None),
        "firefox" | "moz-firefox" => (Engine::Firefox, None),
        channel if CHANNELS.contains(&channel) => (Engine::Chromium, Some(channel.into())),
        "webkit" | "safari" => {
            return Err(
                "WebKit runs only under Playwright. Put pith in front of it: pith --proxy --browser webkit".into()
            );
        }
        other => {
            let known = CHANNELS.join(", ");
            return Err(format!(
                "{other:?} is not chromium, firefox, {known}. For another build use --executable-path"
            ));
        }
    };
    Ok(())
}

pub fn remote() -> Vec<Setting> {
    vec![
        flag(
            "cdp-endpoint URL",
            "Use a running browser: chrome, chromium, msedge or a channel of theirs, or any browser's address",
            |d, v| set(&mut d.cdp_endpoint, cdp_endpoint(v)),
        )
        .keys(&["browser.cdpEndpoint"]),
        flag("cdp-header HEADER...", "\"Name: value\" to send when connecting", |d, v| {
            set(&mut d.cdp_headers, v.pairs())
        })
        .variable("CDP_HEADERS")
        .keys(&["browser.cdpHeaders"]),
        flag("webdriver URL", "Ask a WebDriver endpoint, such as Selenium Grid, for a browser per client", |d, v| {
            set(&mut d.webdriver, v.url(&["http", "https"]).map(String::from))
        })
        .keys(&["browser.webdriver"]),
        flag("cdp-timeout MS", "How long a browser may take to answer at first (30000)", |d, v| {
            set(&mut d.settings.browser.timeouts.connect, v.timeout())
        })
        .keys(&["browser.cdpTimeout", "browser.launchOptions.timeout"]),
    ]
}

fn cdp_endpoint(given: &Given) -> Read<String> {
    match given.text()?.trim().to_lowercase() {
        name if pith_browser::launch::is_browser_name(&name) => Ok(name),
        name if ["edge", "firefox", "safari", "webkit"].contains(&name.as_str()) => {
            Err("expected chrome, chromium, msedge or an address".into())
        }
        _ => given.url(&["http", "https", "ws", "wss"]).map(String::from),
    }
}

pub fn timeouts() -> Vec<Setting> {
    vec![
        flag("timeout-action MS", "How long a target may take to appear (5000)", |d, v| {
            set(&mut d.settings.browser.timeouts.action, v.timeout())
        })
        .keys(&["timeouts.action"]),
        flagless("Stands for timeouts.action where that is not set", |d, v| {
            let action = &mut d.settings.browser.timeouts.action;
            let unset = *action == pith_browser::options::Timeouts::default().action;
            v.timeout().map(|time| *action = if unset { time } else { *action })
        })
        .keys(&["timeouts.expect"]),
        flag("timeout-navigation MS", "How long a page may take to load (30000)", |d, v| {
            set(&mut d.settings.browser.timeouts.navigation, v.timeout())
        })
        .keys(&["timeouts.navigation"]),
        flag("timeout-settle MS", "The most to wait for the work that an action started (3000)", |d, v| {
            set(&mut d.settings.browser.timeouts.settle, v.millis())
        })
        .keys(&["timeouts.settle"]),
        flag(
            "idle-timeout MS",
            "Close the browser after this long without a call; 0 never does (an hour; never if you watch or own it)",
            |d, v| set(&mut d.idle, v.millis()),
        )
        .keys(&["timeouts.idle"]),
        flagless("How long the locator tools wait (30000)", |d, v| set(&mut d.settings.locator_timeout, v.timeout()))
            .variable("DEFAULT_TIMEOUT_MS"),
        flagless("A pause before each action, for someone watching (0)", |d, v| {
            set(&mut d.settings.browser.timeouts.slow_mo, v.millis())
        })
        .variable("SLOW_MO_MS")
        .keys(&["browser.launchOptions.slowMo"]),
    ]
}
