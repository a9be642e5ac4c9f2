//! All that differs between operating systems.

#[cfg_attr(unix, path = "family_unix.rs")]
#[cfg_attr(windows, path = "family_windows.rs")]
mod family;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

pub use family::Family;
#[cfg(unix)]
pub use unix::*;
#[cfg(windows)]
pub use windows::*;
