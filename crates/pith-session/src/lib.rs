//! One client's use of a browser. An [`Action`] goes in; a [`Done`] or an [`ActionError`] comes out.
//!
//! Nothing here knows of MCP or of tools, and nothing is worded: what was done, read and met on the way is data.
//!
//! This crate is internal to pith, and may change in any release.

pub mod action;
mod actions;
mod address;
mod browsers;
mod config;
pub mod data;
mod development;
mod done;
mod elements;
mod error;
mod event;
mod execute;
pub mod files;
mod follow;
pub mod inspection;
pub mod live;
mod observe;
mod patience;
pub mod pdf;
mod profiles;
mod secrets;
mod session;
mod session_cookies;
mod tabs;
mod users_tabs;
mod walls;
mod writes;

pub use action::Action;
pub use address::{BadAddress, address};
pub use browsers::Browsers;
pub use config::{Config, Folders};
pub use data::Data;
pub use done::{Done, Failed, Performed};
pub use elements::{Described, Drift, Element, Sight, Sighted, Target, plain_locator};
pub use error::{ActionError, Candidate, Outcome, Unmet};
pub use event::{Event, PageStatus};
pub use secrets::{Authenticator, Recipient, edits_text};
pub use session::{Progress, Reporter, Session};
pub use tabs::TabSummary;
