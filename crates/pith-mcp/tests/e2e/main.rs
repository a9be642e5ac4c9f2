//! The `pith` binary, driving a real browser.

mod attached;
mod cases;
mod client;
mod explore;
#[cfg(target_os = "linux")]
mod faults;
mod folders;
mod gate;
mod hosted;
mod hub;
mod inspect;
mod install;
mod keymap;
mod limits;
mod listing;
mod locators;
mod owner;
mod profiles;
mod released;
mod shell;
mod side_by_side;
mod site;
#[cfg(target_os = "linux")]
mod snap;
mod terminal;
mod walk;
mod webdriver;
