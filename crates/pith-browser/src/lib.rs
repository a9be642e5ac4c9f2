//! The browser engine of pith: launch, capture, real input and settling, over one driver trait.
//!
//! This crate is internal to pith, and may change in any release.

mod bidi;
mod cdp;
mod claim;
mod connection;
mod console_format;
pub mod debugging;
pub mod driver;
mod endpoint;
mod error;
pub mod find;
pub mod keymap;
pub mod keys;
pub mod launch;
mod link;
pub mod locator;
mod network_error;
pub mod options;
mod platform;
pub mod policy;
mod polling;
mod process;
mod profile;
pub mod route;
mod script;
mod snap;
mod stand_in;
pub mod state;
pub mod storage;
mod system;
pub mod tab;
mod tls;
mod webdriver;

pub use error::{Error, Held, Result, Takes, Unusable};
pub use network_error::{NetworkError, NetworkErrorKind};
#[doc(hidden)]
pub use platform::Family;
pub use platform::can_write_in;
pub use profile::serves_all_projects;
pub use system::System;
