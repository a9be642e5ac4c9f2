//! The browser engine of pith: launch, capture, real input and settling, over one driver trait.

mod bidi;
mod cdp;
mod connection;
pub mod driver;
mod error;
pub mod find;
pub mod keys;
mod link;
pub mod locator;
pub mod options;
mod platform;
pub mod policy;
mod process;
mod profile;
pub mod route;
mod script;
mod stand_in;
pub mod state;
pub mod storage;
pub mod tab;
mod webdriver;

pub use error::{Error, Result};
#[doc(hidden)]
pub use platform::Family;
