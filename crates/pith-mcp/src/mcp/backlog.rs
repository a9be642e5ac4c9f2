//! Messages that their reader has yet to take, counted so that whoever makes more can wait or refuse.

use std::io;

use tokio::io::{AsyncWrite, AsyncWriteExt};
use tokio::sync::{mpsc, watch};

/// With this many bytes unread, no further work is started. It holds a dozen screenshots.
pub const MAX_UNREAD: usize = 16 << 20;
/// With this many, input is no longer read either. Between the two, cancellations and the end of input are heard.
const MAX_UNREAD_WHILE_READING: usize = 32 << 20;
/// The bytes that a queue and the allocator spend on a message, so that a flood of tiny ones is counted fairly.
const MESSAGE_OVERHEAD: usize = 64;

/// How many bytes one reader has yet to take. Clones count together.
#[derive(Clone, Default)]
pub struct Backlog(watch::Sender<usize>);

impl Backlog {
    /// Counts a message until it is dropped, which is when it has been written or its reader has gone.
    pub fn count(&self, mut bytes: Vec<u8>) -> Unread {
        bytes.shrink_to_fit();
        self.0.send_modify(|unread| *unread += bytes.len() + MESSAGE_OVERHEAD);
        Unread { bytes, backlog: self.clone() }
    }

    /// Whether no further work should be started.
    pub fn is_full(&self) -> bool {
        *self.0.borrow() >= MAX_UNREAD
    }

    /// Waits until further work may be started.
    pub async fn room_for_work(&self) {
        self.below(MAX_UNREAD).await;
    }

    /// Waits until further input may be read.
    pub async fn room_for_input(&self) {
        self.below(MAX_UNREAD_WHILE_READING).await;
    }

    async fn below(&self, limit: usize) {
        // This fails only without a sender, and we are one.
        let _ = self.0.subscribe().wait_for(|&unread| unread < limit).await;
    }
}

/// A message that counts towards a [`Backlog`].
pub struct Unread {
    bytes: Vec<u8>,
    backlog: Backlog,
}

impl AsRef<[u8]> for Unread {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

impl Drop for Unread {
    fn drop(&mut self) {
        self.backlog.0.send_modify(|unread| *unread -= self.bytes.len() + MESSAGE_OVERHEAD);
    }
}

/// Lines on their way to a pipe. Sending never waits, so a sender waits on the backlog before it makes more.
pub struct Outbox {
    lines: mpsc::UnboundedSender<Unread>,
    /// What has been sent and not yet written.
    pub backlog: Backlog,
}

impl Outbox {
    /// An outbox, and the work of writing its lines in order. That ends when the outbox is dropped or a write fails.
    pub fn new(mut output: impl AsyncWrite + Unpin, backlog: Backlog) -> (Self, impl Future<Output = io::Result<()>>) {
        let (lines, mut waiting) = mpsc::unbounded_channel::<Unread>();
        let writing = async move {
            while let Some(line) = waiting.recv().await {
                output.write_all(line.as_ref()).await?;
                if waiting.is_empty() {
                    output.flush().await?;
                }
            }
            output.flush().await
        };
        (Self { lines, backlog }, writing)
    }

    /// Queues a line, with its ending. It is dropped if writing has failed.
    pub fn send(&self, line: Vec<u8>) {
        let _ = self.lines.send(self.backlog.count(line));
    }
}
