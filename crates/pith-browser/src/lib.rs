//! The browser engine of pith.

pub mod locator;
pub mod options;
pub mod policy;
