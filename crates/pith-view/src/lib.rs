//! The pure core of pith: a captured page goes in, and text that fits a budget comes out. No I/O, no browser.
//!
//! This crate is internal to pith. Any release may change its interface.

mod article;
mod budget;
pub mod capture;
mod detail;
mod dialogs;
mod digest;
mod draw;
mod find;
pub mod foreign;
pub mod glob;
mod handles;
mod identity;
mod length;
mod line;
mod look;
pub mod named;
mod outline;
pub mod pager;
pub mod pdf;
mod rank;
mod read;
pub mod role;
mod safe;
mod secrets;
pub mod spreadsheet;
pub mod table;
pub mod text;
pub mod tokens;
pub mod tree;
mod view;
mod viewer;
mod whole;
mod words;

pub use budget::Budget;
pub use digest::{Change, Room};
pub use find::{BadPattern, Found, Query};
pub use handles::unmarked;
pub use identity::description;
pub use read::Reading;
pub use role::Role;
pub use safe::{Fit, Safe};
pub use secrets::{Secret, Secrets};
pub use table::Sheet;
pub use view::{Look, page_line};
pub use viewer::{Stale, Viewer};
