//! Builds the token table.
fn main() {}
