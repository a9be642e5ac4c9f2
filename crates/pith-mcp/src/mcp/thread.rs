//! Running one call on a thread of its own.
//!
//! A call computes between its waits: it renders a page, searches it or writes a file. On the runtime's one thread that
//! would hold up every other client, and a pool of threads would do so as soon as that many calls were heavy.

use std::io;

use tokio::runtime::Handle;
use tokio::sync::oneshot;

/// The stack of a call's thread, in bytes. It equals a main thread's on Linux, which the limit on a page's nesting
/// allows for; only the part that is used takes memory.
const STACK_BYTES: usize = 8 << 20;

/// Runs `work` on a new thread. Its timers, its I/O and the tasks that it spawns stay with the current runtime.
///
/// Dropping this future drops `work` at its next wait. The error is that no thread could be started.
pub async fn on_own_thread<T: Send + 'static>(work: impl Future<Output = T> + Send + 'static) -> io::Result<T> {
    let runtime = Handle::current();
    let (mut done, output) = oneshot::channel();
    std::thread::Builder::new().name("pith-call".into()).stack_size(STACK_BYTES).spawn(move || {
        runtime.block_on(async {
            tokio::select! {
                biased;
                () = done.closed() => {}
                output = work => drop(done.send(output)),
            }
        });
    })?;
    output.await.map_err(io::Error::other)
}
