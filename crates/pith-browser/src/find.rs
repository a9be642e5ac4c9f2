//! Finding a browser on this machine.

use std::path::PathBuf;

use crate::error::{Error, Result};
use crate::options::{Engine, Launch};
use crate::snap::Snap;
use crate::{System, platform};

/// Channels, most wanted first, with their names on `PATH`.
const CHANNELS: &[(&str, &[&str])] = &[
    ("chrome", &["google-chrome-stable", "google-chrome", "chrome"]),
    ("chromium", &["chromium", "chromium-browser"]),
    ("msedge", &["microsoft-edge-stable", "microsoft-edge", "msedge"]),
    ("chrome-beta", &["google-chrome-beta"]),
    ("chrome-dev", &["google-chrome-unstable"]),
    ("chrome-canary", &["google-chrome-canary"]),
    ("msedge-beta", &["microsoft-edge-beta"]),
    ("msedge-dev", &["microsoft-edge-dev"]),
    ("msedge-canary", &["microsoft-edge-canary"]),
    ("firefox", &["firefox", "firefox-esr"]),
];

/// Every browser that can be found, as its channel and its program.
pub fn installed() -> Vec<(String, PathBuf)> {
    CHANNELS.iter().filter_map(|(channel, _)| Some(((*channel).to_owned(), of_channel(channel)?))).collect()
}

/// The program to run.
pub(crate) fn program(launch: &Launch) -> Result<PathBuf> {
    if let Some(named) = &launch.executable {
        let missing =
            |_| Error::Launch(format!("there is no program at {}; correct --executable-path", named.display()));
        return which::which(named).map_err(missing);
    }
    let (found, wanted, how) = match (launch.engine, &launch.channel) {
        (Engine::Firefox, _) => (of_channel("firefox"), "Firefox", "your package manager (Debian: firefox-esr)"),
        (_, Some(channel)) => (of_channel(channel), channel.as_str(), "its installer, leave out --browser"),
        (_, None) => {
            let channels = CHANNELS.iter().filter(|(channel, _)| *channel != "firefox");
            let found = best(channels.flat_map(|(channel, _)| copies(channel)));
            (found, "Chrome, Edge or Chromium", platform::install_hint(System::HERE))
        }
    };
    let advice = format!("no {wanted} was found; install it with {how}, or name its program with --executable-path");
    found.ok_or(Error::Launch(advice))
}

fn of_channel(channel: &str) -> Option<PathBuf> {
    best(copies(channel))
}

/// The programs of a channel, each looked for only when it is asked for.
fn copies(channel: &str) -> impl Iterator<Item = PathBuf> {
    let names = CHANNELS.iter().find(|(name, _)| *name == channel).map_or(&[][..], |(_, names)| names);
    let on_path = names.iter().filter_map(|name| which::which(name).ok());
    let usual = platform::usual_places(System::HERE, channel, |name| std::env::var(name).ok());
    let downloaded = (channel == "chromium").then_some(()).into_iter().filter_map(|()| in_playwright_cache());
    on_path.chain(usual.into_iter().map(PathBuf::from).filter(|path| path.is_file())).chain(downloaded)
}

/// The first program, but a snap only if there is no other: it cannot read every file that is to be uploaded.
fn best(programs: impl Iterator<Item = PathBuf>) -> Option<PathBuf> {
    let mut snap = None;
    for program in programs {
        if Snap::of(&program).is_none() {
            return Some(program);
        }
        snap.get_or_insert(program);
    }
    snap
}

/// The newest Chromium that Playwright has downloaded.
fn in_playwright_cache() -> Option<PathBuf> {
    const INSIDE: &[&str] = &[
        "chrome",
        "chrome.exe",
        "Chromium.app/Contents/MacOS/Chromium",
        "Google Chrome for Testing.app/Contents/MacOS/Google Chrome for Testing",
    ];
    let named = std::env::var_os("PLAYWRIGHT_BROWSERS_PATH").filter(|path| !path.is_empty()).map(PathBuf::from);
    let cache = named.or_else(|| Some(dirs::cache_dir()?.join("ms-playwright")))?;
    let program = |build: std::fs::DirEntry| {
        let number: u32 = build.file_name().to_str()?.strip_prefix("chromium-")?.parse().ok()?;
        let systems = build.path().read_dir().ok()?.flatten();
        let mut paths = systems.flat_map(|system| INSIDE.iter().map(move |inside| system.path().join(inside)));
        Some((number, paths.find(|path| path.is_file())?))
    };
    cache.read_dir().ok()?.flatten().filter_map(program).max().map(|(_, path)| path)
}
