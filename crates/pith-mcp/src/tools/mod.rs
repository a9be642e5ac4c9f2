//! The tools. Each is one type: its fields are its arguments, and its schema, command and reference derive from it.
//!
//! A tool only turns its arguments into an action. The session does the action, and `render` words the result.

mod arguments;
mod devtools;
mod dialogs;
mod evaluate;
mod find;
mod flow;
mod form;
mod handover;
mod inspect;
mod keyboard;
mod locator;
mod logs;
mod mouse;
mod navigate;
mod network;
mod picture;
mod pointer;
mod read;
mod registry;
mod request;
mod run;
mod schema;
mod snapshot;
mod storage;
mod tabs;
mod verify;
mod wait;

use schemars::JsonSchema;
use serde::de::DeserializeOwned;

pub use flow::{FlowAction, FlowCall};
pub use inspect::checked_widths;
pub use registry::{instructions, is_known, listed, prepare};
use request::{Plan, Planned};
pub use request::{Refusal, Request, ScriptSource, Step, Task, Work};

use crate::settings::Group;

/// A tool. Doc comments on its fields are published, and paid for on every request.
pub trait Tool: DeserializeOwned + JsonSchema {
    const ABOUT: About;
    /// Right arguments, shown with a refusal where their names alone would not say enough.
    const EXAMPLE: &str = "";

    /// The action that the arguments ask for. Those that make no sense together are refused.
    fn plan(self) -> Planned;
}

/// What is declared of a tool besides its arguments.
#[derive(Clone, Copy)]
pub struct About {
    pub name: &'static str,
    pub group: Group,
    pub effect: Effect,
    pub description: &'static str,
}

/// What a tool does to the world; the source of its annotations.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    /// Only looks.
    Reads,
    /// Only looks, until the page has changed. Such a tool takes `return_snapshot`.
    Waits,
    /// Changes the browser, and destroys nothing.
    Steers,
    /// May change or destroy something.
    Changes,
    /// Works the page. Such a tool takes `return_snapshot`.
    Acts,
}

impl Effect {
    /// Whether the reply tells what became of the page.
    pub fn shows_page(self) -> bool {
        matches!(self, Self::Acts | Self::Waits)
    }
}

/// Declares a tool.
pub const fn about(name: &'static str, group: Group, effect: Effect, description: &'static str) -> About {
    About { name, group, effect, description }
}
