//! The pure core of pith: a captured page goes in, and text that fits a budget comes out. No I/O, no browser.

mod article;
mod budget;
pub mod capture;
mod digest;
mod draw;
mod find;
pub mod foreign;
mod handles;
mod identity;
mod line;
pub mod named;
mod outline;
mod rank;
mod read;
pub mod role;
mod secrets;
mod table;
pub mod text;
pub mod tokens;
pub mod tree;
mod view;
mod viewer;
mod whole;

pub use budget::Budget;
pub use digest::Change;
pub use find::{BadPattern, Found, Query};
pub use handles::unmarked;
pub use read::Reading;
pub use secrets::Secrets;
pub use table::Sheet;
pub use view::{Look, page_line};
pub use viewer::{Stale, Viewer};
