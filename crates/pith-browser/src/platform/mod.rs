//! All that the engine does differently on each operating system.

#[cfg_attr(unix, path = "family_unix.rs")]
#[cfg_attr(windows, path = "family_windows.rs")]
mod family;
mod rules;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;

pub use family::Family;
pub use rules::*;
pub use system::*;

/// The key held for shortcuts such as select-all.
pub const SHORTCUT_KEY: &str = if cfg!(target_os = "macos") { "Meta" } else { "Control" };

/// Editing shortcuts reach a page as named commands, since its menu bar would otherwise take them.
pub const NEEDS_EDIT_COMMANDS: bool = cfg!(target_os = "macos");
