//! The driver for Firefox, over WebDriver BiDi: starting it, or joining a session that a WebDriver endpoint made.

mod browser;
mod console;
mod context;
mod cookies;
mod drag;
mod events;
mod input;
mod network;
mod page;
mod prefs;
mod realms;

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use serde_json::{Value, json};
use tokio::process::Command;

pub use prefs::preferences;

use crate::connection::text;
use crate::driver::Browser;
use crate::endpoint::Endpoint;
use crate::error::{Error, Result};
use crate::link::Link;
use crate::options::Options;
use crate::process::Process;
use crate::{System, find, platform, profile};

/// The file in its profile where Firefox says which port it listens on.
const PORT_FILE: &str = "WebDriverBiDiServer.json";

/// Starts Firefox. It would outlive its socket, so it is started under a guard.
pub async fn launch(options: Arc<Options>) -> Result<Arc<dyn Browser>> {
    let launch = &options.launch;
    let program = find::program(launch)?;
    let (scratch, profile) = profile::prepare(&program, &launch.profile).await?;
    let mut command = Command::new(program);
    prefs::write(&profile.path, &options)?;
    let _ = std::fs::remove_file(profile.path.join(PORT_FILE));
    command.args(["--no-remote", "--remote-debugging-port", "0", "--profile"]).arg(&profile.path);
    command
        .args(platform::firefox_flags(System::HERE))
        .args((!launch.headed).then_some("--headless"))
        .args(&launch.args);
    // Without the second, a release build ignores the preference that turns its remote settings off.
    command.envs([("MOZ_CRASHREPORTER_DISABLE", "1"), ("MOZ_REMOTE_SETTINGS_DEVTOOLS", "1")]);
    command.env("TMPDIR", scratch.folder("t")).envs(launch.env.iter().cloned());
    let mut process = Process::spawn_guarded(&mut command)?;

    let limit = options.timeouts.connect;
    let starting = async {
        let address = listening(&profile.path, &mut process).await.ok_or(Error::Ended)?;
        let link = Endpoint::new(&address, &[])?.socket(limit).await.map_err(|_| Error::Ended)?;
        let browser = browser::Bidi::new(options.clone(), link, Some(scratch));
        browser.root.send("session.new", json!({"capabilities": {"alwaysMatch": capabilities(&options)}})).await?;
        browser.set_up().await.map(|()| browser)
    };
    match tokio::time::timeout(limit, starting).await {
        Ok(Ok(browser)) => Ok(browser.owning(process, profile)),
        Ok(Err(Error::Protocol(said))) => {
            Err(Error::Launch(format!("Firefox refused to be set up ({said}); update it, or use Chromium")))
        }
        Ok(Err(_)) => Err(process.failure().await),
        Err(_) => Err(Error::Launch(format!(
            "Firefox did not start in {} s; on a busy machine try again, or raise --cdp-timeout",
            limit.as_secs_f32()
        ))),
    }
}

/// Drives a session that exists.
pub async fn join(options: Arc<Options>, link: Link) -> Result<Arc<dyn Browser>> {
    let browser = browser::Bidi::new(options, link, None);
    browser.set_up().await?;
    Ok(browser)
}

/// The address for a new session; `None` if the browser ends first.
async fn listening(profile: &Path, process: &mut Process) -> Option<String> {
    while process.is_running() {
        if let Ok(bytes) = std::fs::read(profile.join(PORT_FILE))
            && let Ok(server) = serde_json::from_slice::<Value>(&bytes)
        {
            let host = text(&server["ws_host"]);
            let host = if host.contains(':') && !host.starts_with('[') { format!("[{host}]") } else { host.into() };
            return Some(format!("ws://{host}:{}/session", server["ws_port"]));
        }
        tokio::time::sleep(Duration::from_millis(15)).await;
    }
    None
}

/// The standard capabilities that the options ask for. Dialogs are left for the agent to answer.
pub fn capabilities(options: &Options) -> Value {
    let mut wanted = json!({
        "acceptInsecureCerts": options.pages.ignore_https_errors,
        "unhandledPromptBehavior": {"default": "ignore", "beforeUnload": "ignore"},
    });
    if let Some(proxy) = &options.launch.proxy {
        let (scheme, host) = proxy.server.trim_end_matches('/').split_once("://").unwrap_or(("http", &proxy.server));
        wanted["proxy"] = match scheme.strip_prefix("socks") {
            Some(version) => json!({"socksProxy": host, "socksVersion": if version == "4" { 4 } else { 5 }}),
            None => json!({"httpProxy": host, "sslProxy": host}),
        };
        wanted["proxy"]["proxyType"] = "manual".into();
        wanted["proxy"]["noProxy"] = proxy.bypass.iter().flat_map(|hosts| hosts.split(',')).map(str::trim).collect();
    }
    wanted
}
