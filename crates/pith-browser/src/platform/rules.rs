//! What a browser needs on each system, and where it is installed there.

use std::io;

use crate::System;

/// Chromium's switches for one system. Each browser ignores those that it does not know.
pub fn chromium_flags(system: System) -> &'static [&'static str] {
    match system {
        System::Linux => &[],
        // Edge would start its updater.
        System::Mac => &["--disable-edgeupdater", "--disable-updater-scheduler"],
        System::Windows => &[
            // Chrome and Edge would leave an administrator's process for a new one, which does not have our pipe.
            "--do-not-de-elevate",
            // Edge does the same under a compatibility setting.
            "--edge-skip-compat-layer-relaunch",
            // The profiler crashes Chrome for Testing.
            "--disable-stack-profiler",
        ],
    }
}

/// Chromium's features that are turned off on one system.
pub fn disabled_features(system: System) -> &'static [&'static str] {
    match system {
        System::Linux => &[],
        // Edge would make the copy that we start the one that opens the user's links.
        System::Mac => &["msEdgeUpdateLaunchServicesPreferredVersion"],
        // With it, requests now and then fail with ERR_NO_BUFFER_SPACE.
        System::Windows => &["TcpPortRandomizationWin"],
    }
}

/// Keeps Firefox in the process that we start, and on macOS lets its window have the focus.
pub fn firefox_flags(system: System) -> &'static [&'static str] {
    match system {
        System::Linux => &[],
        System::Mac => &["--foreground"],
        System::Windows => &["--wait-for-browser", "--no-deelevate"],
    }
}

/// How to get a browser.
pub fn install_hint(system: System) -> &'static str {
    match system {
        System::Linux => "`sudo apt install chromium` (or your distribution's package)",
        System::Mac => "`brew install --cask google-chrome`",
        System::Windows => "`winget install Google.Chrome`",
    }
}

/// Where the browser of a channel is installed, besides `PATH`. `variable` reads the environment.
pub fn usual_places(system: System, channel: &str, variable: impl Fn(&str) -> Option<String>) -> Vec<String> {
    let (linux, mac, windows) = match channel {
        "chrome" => ("opt/google/chrome/chrome", "Google Chrome", r"Google\Chrome"),
        "chrome-beta" => ("opt/google/chrome-beta/chrome", "Google Chrome Beta", r"Google\Chrome Beta"),
        "chrome-dev" => ("opt/google/chrome-unstable/chrome", "Google Chrome Dev", r"Google\Chrome Dev"),
        "chrome-canary" => ("opt/google/chrome-canary/chrome", "Google Chrome Canary", r"Google\Chrome SxS"),
        "msedge" => ("opt/microsoft/msedge/msedge", "Microsoft Edge", r"Microsoft\Edge"),
        "msedge-beta" => ("opt/microsoft/msedge-beta/msedge", "Microsoft Edge Beta", r"Microsoft\Edge Beta"),
        "msedge-dev" => ("opt/microsoft/msedge-dev/msedge", "Microsoft Edge Dev", r"Microsoft\Edge Dev"),
        "msedge-canary" => ("opt/microsoft/msedge-canary/msedge", "Microsoft Edge Canary", r"Microsoft\Edge SxS"),
        "chromium" => ("usr/lib/chromium/chromium", "Chromium", "Chromium"),
        "firefox" => ("usr/lib/firefox/firefox", "Firefox", "Mozilla Firefox"),
        _ => return Vec::new(),
    };
    match system {
        System::Linux => vec![format!("/{linux}")],
        System::Mac => {
            let program = if channel == "firefox" { "firefox" } else { mac };
            let roots = [Some(String::new()), variable("HOME")].into_iter().flatten();
            roots.map(|root| format!("{root}/Applications/{mac}.app/Contents/MacOS/{program}")).collect()
        }
        System::Windows => {
            let program = match channel {
                "firefox" => "firefox.exe",
                edge if edge.starts_with("msedge") => r"Application\msedge.exe",
                _ => r"Application\chrome.exe",
            };
            let roots = ["LOCALAPPDATA", "PROGRAMFILES", "PROGRAMFILES(X86)"].into_iter().filter_map(variable);
            roots.map(|root| format!(r"{root}\{windows}\{program}")).collect()
        }
    }
}

/// Whether a browser on Windows has a profile, by what comes of opening its locks to write. It lets no one else do that
/// while it runs. That a lock exists says nothing, since a power cut leaves it behind.
#[cfg_attr(not(any(windows, test)), expect(dead_code))]
pub fn has_open_lock(open: impl Fn(&str) -> io::Result<()>) -> bool {
    ["lockfile", "parent.lock"]
        .into_iter()
        .any(|lock| open(lock).is_err_and(|why| why.kind() != io::ErrorKind::NotFound))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn edge_canary_has_a_place_on_each_system() {
        let variable = |name: &str| match name {
            "HOME" => Some("/Users/ann".to_owned()),
            "LOCALAPPDATA" => Some(r"C:\Users\ann\AppData\Local".to_owned()),
            _ => None,
        };
        let [linux, mac, windows] = System::ALL.map(|system| usual_places(system, "msedge-canary", variable));
        assert_eq!(linux, ["/opt/microsoft/msedge-canary/msedge"]);
        let app = "/Applications/Microsoft Edge Canary.app/Contents/MacOS/Microsoft Edge Canary";
        assert_eq!(mac, [app.to_owned(), format!("/Users/ann{app}")]);
        assert_eq!(windows, [r"C:\Users\ann\AppData\Local\Microsoft\Edge SxS\Application\msedge.exe"]);
    }

    #[test]
    fn firefox_is_laid_out_in_its_own_way() {
        let variable = |name: &str| (name == "PROGRAMFILES").then(|| r"C:\Program Files".to_owned());
        let places = System::ALL.map(|system| usual_places(system, "firefox", variable).join(";"));
        let mac = "/Applications/Firefox.app/Contents/MacOS/firefox";
        assert_eq!(places, ["/usr/lib/firefox/firefox", mac, r"C:\Program Files\Mozilla Firefox\firefox.exe"]);
    }

    #[test]
    fn a_lock_that_was_left_behind_holds_nothing() {
        let only = |name: &'static str, opens: bool| {
            has_open_lock(|lock| match (lock == name, opens) {
                (false, _) => Err(io::ErrorKind::NotFound.into()),
                (true, true) => Ok(()),
                (true, false) => Err(io::Error::other("sharing violation")),
            })
        };
        assert!(only("lockfile", false) && only("parent.lock", false));
        assert!(!only("lockfile", true) && !only("parent.lock", true) && !only("other", false));
    }
}
