//! The pure core of pith.
