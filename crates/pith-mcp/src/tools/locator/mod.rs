//! The locator tools: a second face on the same session, which takes descriptions of elements and answers in JSON.

mod act;
mod given;
mod page;
mod read;
mod snapshot;

pub use act::{Check, Click, Fill, Press, SelectOption, Type};
pub use page::{Navigate, Screenshot, WaitForLocator};
pub use read::{Inspect, Text};
pub use snapshot::Snapshot;
