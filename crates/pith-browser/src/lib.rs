//! The browser engine of pith.

pub mod options;
pub mod policy;
