//! The driver for Chromium, over the Chrome DevTools Protocol: starting it or connecting to it.

mod attach;
mod browser;
mod client_hints;
mod conditions;
mod context;
mod drag;
mod events;
mod guest;
mod input;
mod intercept;
mod page;
mod permissions;
mod port_file;
mod screencast;
mod setup;
mod sources;
#[cfg(test)]
mod tests;
mod traffic;
mod version;
mod worlds;

use std::sync::Arc;

use tokio::process::Command;

pub use self::attach::{Approval, connect, reach};
pub use self::port_file::is_browser_name;
use crate::driver::Browser;
use crate::error::{Error, Result};
use crate::link::Link;
use crate::options::{Launch, Options};
use crate::process::Process;
use crate::profile::{self, Scratch};
use crate::{System, find, link, platform};

/// No first-run pages, no traffic of the browser's own, and no slowing of pages that are not in front.
const FLAGS: &str = "--no-first-run --no-default-browser-check \
    --disable-background-networking --disable-component-update --disable-sync --disable-default-apps --disable-breakpad \
    --disable-component-extensions-with-background-pages --disable-client-side-phishing-detection \
    --disable-field-trial-config --metrics-recording-only --disable-search-engine-choice-screen \
    --disable-background-timer-throttling --disable-backgrounding-occluded-windows --disable-renderer-backgrounding \
    --disable-ipc-flooding-protection --disable-hang-monitor --disable-popup-blocking --disable-prompt-on-repost \
    --disable-back-forward-cache --disable-smooth-scrolling --disable-dev-shm-usage --allow-pre-commit-input \
    --password-store=basic --use-mock-keychain --force-color-profile=srgb --disable-blink-features=AutomationControlled";

/// A headless browser has no mouse unless told so, and pages would hide what needs hovering.
const HEADLESS_FLAGS: &str = "--headless --disable-gpu --hide-scrollbars --mute-audio \
    --blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4";

/// Most of these start a process or a request that no agent needs. With the last, Edge demands a sign-in.
const DISABLED_FEATURES: &str = "WebUIOmniboxPopup,WebUIOmniboxAimPopup,InitialWebUI,WebUIReloadButton,\
    SpareRendererForSitePerProcess,Translate,OptimizationHints,MediaRouter,DialMediaRouteProvider,GlobalMediaControls,\
    LensOverlay,PaintHolding,HttpsUpgrades,HttpsFirstBalancedModeAutoEnable,AutofillServerCommunication,Prerender2,\
    PasswordLeakDetection,NetworkTimeServiceQuerying,msForceBrowserSignIn";

/// The flags that hold wherever the browser runs.
pub fn flags(launch: &Launch) -> Vec<String> {
    flags_on(&System::ALL, launch)
}

/// The flags for a browser that runs on one of these systems.
fn flags_on(systems: &[System], launch: &Launch) -> Vec<String> {
    let ours = FLAGS.split_whitespace().chain(HEADLESS_FLAGS.split_whitespace().filter(|_| !launch.headed));
    let ours = ours.chain(systems.iter().flat_map(|&system| platform::chromium_flags(system)).copied());
    let ours = ours.chain((launch.sandbox == Some(false)).then_some("--no-sandbox")).map(str::to_owned);
    // Chromium reads only the last list of features, so the user's are added to ours.
    let (features, others): (Vec<_>, Vec<_>) =
        launch.args.iter().cloned().partition(|arg| arg.starts_with("--disable-features="));
    let of_systems = systems.iter().flat_map(|&system| platform::disabled_features(system));
    let features = features.iter().map(|arg| arg.replacen("--disable-features=", ",", 1));
    let features: String = of_systems.map(|feature| format!(",{feature}")).chain(features).collect();
    ours.chain([format!("--disable-features={DISABLED_FEATURES}{features}")]).chain(others).collect()
}

/// Starts Chromium on a pipe, which makes it end when we do.
pub async fn launch(options: Arc<Options>) -> Result<Arc<dyn Browser>> {
    let launch = &options.launch;
    let program = find::program(launch)?;
    let (scratch, profile) = profile::prepare(&program, &launch.profile).await?;
    let mut command = Command::new(program);
    command
        .args(["--remote-debugging-pipe", "--no-startup-window"])
        .arg(format!("--user-data-dir={}", profile.path.display()));
    command.args((launch.sandbox.is_none() && platform::is_root()).then_some("--no-sandbox"));
    if let Some(proxy) = &launch.proxy {
        command.arg(format!("--proxy-server={}", proxy.server));
        command.args(proxy.bypass.iter().map(|hosts| format!("--proxy-bypass-list={}", hosts.replace(',', ";"))));
    }
    command.args(flags_on(&[System::HERE], launch));
    // Its own temporary files go with ours, if the path leaves room for a socket's name.
    command.envs(Some(scratch.folder("t")).filter(|path| path.as_os_str().len() < 50).map(|path| ("TMPDIR", path)));
    command.envs(launch.env.iter().cloned());

    let no_pipe =
        |error| Error::Launch(format!("cannot make a pipe to the browser ({error}); close some files and try again"));
    let ((its_reader, our_writer), (our_reader, its_writer)) =
        (std::io::pipe().map_err(no_pipe)?, std::io::pipe().map_err(no_pipe)?);
    platform::hand_over_pipe(&mut command, &its_reader, &its_writer).map_err(no_pipe)?;
    let process = Process::spawn(&mut command)?;
    drop((its_reader, its_writer));
    let link = link::over_pipe(our_reader, our_writer);
    match tokio::time::timeout(options.timeouts.connect, browser::Chromium::start(options.clone(), link, scratch, true))
        .await
    {
        Ok(Ok(browser)) => Ok(browser.owning(process, profile)),
        _ => Err(process.failure().await),
    }
}

/// Drives someone else's Chromium.
pub async fn join(options: Arc<Options>, link: Link) -> Result<Arc<dyn Browser>> {
    Ok(browser::Chromium::start(options, link, Scratch::new()?, false).await?)
}
