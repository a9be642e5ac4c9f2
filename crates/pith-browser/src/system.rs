//! An operating system as a value, so that the rules for each are plain functions that can be tested on any.

/// An operating system.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum System {
    /// Linux, and any other Unix but macOS.
    Linux,
    /// macOS.
    Mac,
    /// Windows.
    Windows,
}

impl System {
    /// The one that pith runs on.
    pub const HERE: Self = match () {
        () if cfg!(target_os = "macos") => Self::Mac,
        () if cfg!(windows) => Self::Windows,
        () => Self::Linux,
    };

    /// Every one.
    pub const ALL: [Self; 3] = [Self::Linux, Self::Mac, Self::Windows];
}
