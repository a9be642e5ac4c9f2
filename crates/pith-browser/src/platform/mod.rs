//! All that the engine does differently on each operating system.

#[cfg_attr(unix, path = "family_unix.rs")]
#[cfg_attr(windows, path = "family_windows.rs")]
mod family;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;

pub use family::Family;
pub use system::*;

/// The key held for shortcuts such as select-all.
pub const SHORTCUT_KEY: &str = if cfg!(target_os = "macos") { "Meta" } else { "Control" };

/// Editing shortcuts reach a page as named commands, since its menu bar would otherwise take them.
pub const NEEDS_EDIT_COMMANDS: bool = cfg!(target_os = "macos");

/// Keeps Firefox in the process that we start, and on macOS lets its window have the focus.
pub const FIREFOX_FLAGS: &[&str] = match () {
    () if cfg!(target_os = "macos") => &["--foreground"],
    () if cfg!(windows) => &["--wait-for-browser"],
    () => &[],
};

/// How to get a browser here.
pub const INSTALL_HINT: &str = match () {
    () if cfg!(target_os = "macos") => "`brew install --cask google-chrome`",
    () if cfg!(windows) => "`winget install Google.Chrome`",
    () => "`sudo apt install chromium` (or your distribution's package)",
};
