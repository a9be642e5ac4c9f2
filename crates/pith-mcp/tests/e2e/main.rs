//! The `pith` binary, driving a real browser.

mod install;
mod shell;
mod terminal;
