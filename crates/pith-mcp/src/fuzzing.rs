//! The way in to private parsers for the targets in `fuzz/`. Only `cargo fuzz` builds it.

use std::sync::LazyLock;

use futures_util::FutureExt;

use crate::filter::{Filter, Options};
use crate::mcp::wire::Lines;
use crate::proxy::relay::Relay;
use crate::{Browser, settings};

/// Reads the bytes as each kind of file that a user hands us.
pub fn file(bytes: &[u8]) {
    static FOLDER: LazyLock<tempfile::TempDir> = LazyLock::new(|| tempfile::tempdir().expect("a folder"));
    let path = FOLDER.path().join("file");
    std::fs::write(&path, bytes).expect("a writable folder");
    let _ = settings::read_storage_state(&path);
    let _ = Browser::new(["--secrets".as_ref(), path.as_os_str()]);
    // A config names further files, which must lie in this folder.
    if !bytes.iter().any(|byte| b"/\\~$".contains(byte)) {
        let _ = Browser::new(["--config".as_ref(), path.as_os_str()]);
    }
}

/// Relays the lines as if the client and the server spoke in turn.
pub fn messages(bytes: &[u8]) {
    let (mut lines, mut relay) = (Lines::new(bytes, 600), Relay::new(Filter::new(Options::default())));
    let mut from_client = false;
    while let Some(Ok(Some(line))) = lines.next().now_or_never() {
        from_client = !from_client;
        let _ = if from_client { relay.client_said(line) } else { relay.upstream_said(line) };
    }
    relay.greet_again();
    relay.fail_all("gone");
    assert!(!relay.is_waiting());
}
