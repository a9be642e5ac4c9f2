//! The pure core of pith.

pub mod text;
