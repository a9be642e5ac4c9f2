//! What a developer needs to know of a page, whatever the protocol: where code was written, which CSS rule wins, when
//! a development server changes the page, and what a trace holds. Nothing here talks to a browser.

pub(crate) mod cascade;
pub(crate) mod hot;
pub(crate) mod source_map;
pub(crate) mod stack;
mod trace;

pub use cascade::{Declaration, Rule, Sheet};
pub use hot::HotUpdates;
pub use stack::{Frame, Origin, Place};
pub use trace::{LongTask, Trace, TraceSummary};
