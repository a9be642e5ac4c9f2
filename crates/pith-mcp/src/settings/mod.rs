//! Flags, variables and the config file, resolved into one [`Settings`].

mod resolved;

pub use resolved::*;
