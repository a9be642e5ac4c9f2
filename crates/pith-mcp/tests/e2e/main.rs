//! The `pith` binary, driving a real browser.

mod attached;
mod cases;
mod client;
mod explore;
#[cfg(target_os = "linux")]
mod faults;
mod folders;
mod hub;
mod inspect;
mod install;
mod limits;
mod listing;
mod locators;
mod profiles;
mod released;
mod shell;
mod site;
#[cfg(target_os = "linux")]
mod snap;
mod terminal;
mod walk;
mod webdriver;
