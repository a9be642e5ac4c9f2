//! `DevToolsActivePort`, the file in which a running browser names its debugging socket.

use std::path::{Path, PathBuf};

use crate::{System, snap};

/// A browser's name, and its usual user data folder on Linux, macOS and Windows.
const FOLDERS: [(&str, [&str; 3]); 9] = [
    ("chrome", ["google-chrome", "Google/Chrome", "Google/Chrome"]),
    ("chrome-beta", ["google-chrome-beta", "Google/Chrome Beta", "Google/Chrome Beta"]),
    ("chrome-dev", ["google-chrome-unstable", "Google/Chrome Dev", "Google/Chrome Dev"]),
    ("chrome-canary", ["google-chrome-canary", "Google/Chrome Canary", "Google/Chrome SxS"]),
    ("chromium", ["chromium", "Chromium", "Chromium"]),
    ("msedge", ["microsoft-edge", "Microsoft Edge", "Microsoft/Edge"]),
    ("msedge-beta", ["microsoft-edge-beta", "Microsoft Edge Beta", "Microsoft/Edge Beta"]),
    ("msedge-dev", ["microsoft-edge-dev", "Microsoft Edge Dev", "Microsoft/Edge Dev"]),
    ("msedge-canary", ["microsoft-edge-canary", "Microsoft Edge Canary", "Microsoft/Edge SxS"]),
];

/// The one of them that comes as a snap, which has its name.
const SNAP: &str = "chromium";
/// Where flatpaks keep that folder instead, below the home folder.
const FLATPAKS: [(&str, &str); 3] = [
    ("chromium", ".var/app/org.chromium.Chromium/config/chromium"),
    ("chrome", ".var/app/com.google.Chrome/config/google-chrome"),
    ("msedge", ".var/app/com.microsoft.Edge/config/microsoft-edge"),
];

const FILE: &str = "DevToolsActivePort";
/// The socket of a browser that asks its user, which needs no id after it.
pub const BROWSER_SOCKET: &str = "/devtools/browser";

/// Whether `--cdp-endpoint` takes this for the name of a running browser.
pub fn is_browser_name(name: &str) -> bool {
    FOLDERS.iter().any(|(each, _)| *each == name)
}

/// The folders where a browser of this name may keep its user's data on this machine, the usual one first.
pub fn usual_folders(name: &str) -> Vec<PathBuf> {
    let variable = |name: &str| std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    folders(name, System::HERE, &dirs::home_dir().unwrap_or_default(), variable)
}

/// The same for any system.
fn folders(name: &str, system: System, home: &Path, variable: impl Fn(&str) -> Option<PathBuf>) -> Vec<PathBuf> {
    let Some((_, [linux, macos, windows])) = FOLDERS.iter().find(|(each, _)| *each == name) else { return Vec::new() };
    let below = |base: &Path, parts: &str| parts.split('/').fold(base.to_owned(), |path, part| path.join(part));
    match system {
        System::Mac => vec![below(&below(home, "Library/Application Support"), macos)],
        System::Windows => {
            let local = variable("LOCALAPPDATA").unwrap_or_else(|| below(home, "AppData/Local"));
            vec![below(&local, windows).join("User Data")]
        }
        System::Linux => {
            let config = variable("CHROME_CONFIG_HOME").or_else(|| variable("XDG_CONFIG_HOME"));
            let snap = (name == SNAP).then(|| snap::common_folder(home, name).join(linux));
            let flatpaks = FLATPAKS.iter().filter(|(each, _)| *each == name).map(|(_, folder)| below(home, folder));
            [config.unwrap_or_else(|| home.join(".config")).join(linux)]
                .into_iter()
                .chain(snap)
                .chain(flatpaks)
                .collect()
        }
    }
}

/// The file that was written last in any of these folders. A browser that has ended may leave its own behind.
pub fn newest(folders: &[PathBuf]) -> Option<PathBuf> {
    let written = |file: PathBuf| Some((file.metadata().ok()?.modified().ok()?, file));
    folders.iter().filter_map(|folder| written(folder.join(FILE))).max().map(|(_, file)| file)
}

/// The address that such a file's text names: a port, and on the next line a path.
pub fn address(text: &str) -> Option<String> {
    let mut lines = text.lines().map(str::trim);
    let port = lines.next()?.parse::<std::num::NonZeroU16>().ok()?;
    let path = lines.next().filter(|path| !path.is_empty()).unwrap_or(BROWSER_SOCKET);
    path.starts_with('/').then(|| format!("ws://127.0.0.1:{port}{path}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn on(system: System, name: &str, variables: &[(&str, &str)]) -> Vec<String> {
        let variable = |name: &str| variables.iter().find(|(each, _)| *each == name).map(|(_, value)| value.into());
        let found = folders(name, system, Path::new("home"), variable);
        found.iter().map(|folder| folder.display().to_string().replace('\\', "/")).collect()
    }

    #[test]
    fn each_system_has_its_own_folders() {
        assert_eq!(on(System::Mac, "chrome", &[]), ["home/Library/Application Support/Google/Chrome"]);
        assert_eq!(on(System::Mac, "msedge-dev", &[]), ["home/Library/Application Support/Microsoft Edge Dev"]);
        assert_eq!(on(System::Windows, "chrome-canary", &[]), ["home/AppData/Local/Google/Chrome SxS/User Data"]);
        assert_eq!(on(System::Windows, "msedge", &[("LOCALAPPDATA", "local")]), ["local/Microsoft/Edge/User Data"]);
        assert_eq!(on(System::Linux, "chrome-dev", &[]), ["home/.config/google-chrome-unstable"]);
        assert_eq!(on(System::Linux, "chrome-beta", &[("XDG_CONFIG_HOME", "xdg")]), ["xdg/google-chrome-beta"]);
        assert_eq!(
            on(System::Linux, "chromium", &[])[..2],
            ["home/.config/chromium", "home/snap/chromium/common/chromium"]
        );
        assert!(on(System::Linux, "firefox", &[]).is_empty());
    }

    #[test]
    fn the_file_names_a_socket_on_this_machine_or_nothing() {
        assert_eq!(address("9222\r\n/devtools/browser/a\r\n").unwrap(), "ws://127.0.0.1:9222/devtools/browser/a");
        assert_eq!(address("9222").unwrap(), "ws://127.0.0.1:9222/devtools/browser");
        for broken in ["", "0\n/", "port\n/", "70000\n/", "9222\n@example.com/"] {
            assert_eq!(address(broken), None, "{broken}");
        }
    }
}
