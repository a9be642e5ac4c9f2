//! The actions that work no single element, a file for each family. [`crate::elements`] has the others.

mod annotate;
mod assert;
mod devtools;
mod find;
pub(crate) mod handover;
mod input;
mod inspect;
mod logs;
mod look;
mod navigate;
mod network;
mod picture;
mod probe;
mod query;
mod read;
mod storage;
mod wait;
mod window;
