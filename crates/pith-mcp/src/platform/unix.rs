//! Linux and macOS.

use futures_util::future::select_all;
use tokio::signal::unix::{SignalKind, signal};

/// Ready when we are asked to stop. Listening starts at once, before the first poll.
pub fn stop_requested() -> impl Future<Output = ()> + use<> {
    let kinds = [SignalKind::terminate(), SignalKind::interrupt(), SignalKind::hangup()];
    let mut signals: Vec<_> = kinds.into_iter().filter_map(|kind| signal(kind).ok()).collect();
    async move {
        if signals.is_empty() {
            return std::future::pending().await;
        }
        select_all(signals.iter_mut().map(|signal| Box::pin(signal.recv()))).await;
    }
}
