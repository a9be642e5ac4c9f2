//! The stdio transport: one client, one message a line.

use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use futures_util::StreamExt;
use futures_util::future::BoxFuture;
use futures_util::stream::FuturesUnordered;
use serde_json::Value;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::sync::mpsc;
use tokio::time::{Instant, timeout};

use super::Service;
use super::backlog::Outbox;
use super::client::{Answer, Client, Outlet};
use super::queue::{MAX_CALLS, Queue};
use super::wire::{self, Line, Lines, MAX_MESSAGE};
use crate::settings::Settings;

/// Input that ends this soon after its last message is a script's, which still wants the replies.
const SCRIPTED: Duration = Duration::from_millis(500);
/// How long each of a script's calls may take once its input has ended.
const SCRIPT_PATIENCE: Duration = Duration::from_secs(10);
/// The same for a client that is leaving.
const PARTING_PATIENCE: Duration = Duration::from_secs(1);

type Calls = FuturesUnordered<BoxFuture<'static, Option<Value>>>;

/// Serves one client until its input ends, its output closes or `stop` is ready.
pub async fn serve(
    service: Arc<dyn Service>,
    settings: &Settings,
    input: impl AsyncRead + Unpin,
    output: impl AsyncWrite + Unpin,
    stop: impl Future<Output = ()>,
) {
    let queue = Arc::new(Queue::new(service.worker(), settings.idle_timeout));
    let (outbox, writing) = Outbox::new(output, queue.backlog.clone());
    let client = Client::new(service, queue, !settings.ignore_roots);
    let (mut writing, mut stop) = (pin!(writing), pin!(stop));
    let input_ended = tokio::select! {
        () = converse(&client, input, outbox) => true,
        _ = &mut writing => false,
        () = &mut stop => false,
    };
    if input_ended {
        tokio::select! {
            _ = timeout(SCRIPT_PATIENCE, writing) => {}
            () = stop => {}
        }
    }
    client.queue.close().await;
}

/// Reads on while calls run, so that pings and cancellations are heard.
async fn converse(client: &Client, input: impl AsyncRead + Unpin, outbox: Outbox) {
    let (outlet, interim) = mpsc::channel(MAX_CALLS);
    let mut replies = Replies { calls: Calls::new(), interim, outbox };
    let backlog = &client.queue.backlog;
    let mut lines = Lines::new(input, MAX_MESSAGE);
    let mut heard = Instant::now();
    loop {
        let next_line = async {
            backlog.room_for_input().await;
            lines.next().await
        };
        let line = tokio::select! {
            biased;
            () = replies.send_next(), if !replies.calls.is_empty() => continue,
            line = next_line => line,
        };
        let Ok(Some(line)) = line else { break };
        heard = Instant::now();
        match receive(client, line, &outlet) {
            Answer::None => {}
            Answer::Now(message) => replies.outbox.send(wire::to_line(&message)),
            Answer::Later(call) => replies.calls.push(call),
        }
    }
    let patience = if heard.elapsed() < SCRIPTED { SCRIPT_PATIENCE } else { PARTING_PATIENCE };
    while !replies.calls.is_empty() {
        if timeout(patience, replies.send_next()).await.is_err() {
            crate::log::line("Input ended while a call was running; keep it open to wait for long calls");
            client.queue.close().await;
        }
    }
}

/// What is still to be said to the client.
struct Replies {
    calls: Calls,
    /// What calls say before they end: their progress, and the question for the client's roots.
    interim: mpsc::Receiver<Value>,
    outbox: Outbox,
}

impl Replies {
    /// Waits for a call to end, and sends what it says on the way and then its reply. Safe to cancel.
    async fn send_next(&mut self) {
        let reply = loop {
            tokio::select! {
                biased;
                Some(message) = self.interim.recv() => self.outbox.send(wire::to_line(&message)),
                reply = self.calls.next() => break reply.flatten(),
            }
        };
        if let Some(reply) = reply {
            self.outbox.send(wire::to_line(&reply));
        }
    }
}

fn receive(client: &Client, line: Line, outlet: &Outlet) -> Answer {
    match line {
        Line::TooLong { id, error } => Answer::Now(error.response(&id)),
        Line::Whole(bytes) => match wire::parse(&bytes) {
            Ok(message) => client.receive(message, bytes.len(), outlet),
            Err(error) => Answer::Now(error.response(&Value::Null)),
        },
    }
}

#[cfg(test)]
mod tests;
