//! The stdio transport: one client, one message a line.

use std::io;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use futures_util::StreamExt;
use futures_util::future::BoxFuture;
use futures_util::stream::FuturesUnordered;
use serde_json::Value;
use tokio::io::{AsyncRead, AsyncWrite, AsyncWriteExt};
use tokio::sync::mpsc;
use tokio::time::{Instant, timeout};

use super::Service;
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
    let client = Client::new(service, queue, !settings.ignore_roots);
    let (outlet, outgoing) = mpsc::channel(4 * MAX_CALLS);
    let (mut writing, mut stop) = (pin!(write(outgoing, output)), pin!(stop));
    let input_ended = tokio::select! {
        () = converse(&client, input, outlet) => true,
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

async fn write(mut outgoing: mpsc::Receiver<Value>, mut output: impl AsyncWrite + Unpin) -> io::Result<()> {
    while let Some(message) = outgoing.recv().await {
        output.write_all(&wire::to_line(&message)).await?;
        if outgoing.is_empty() {
            output.flush().await?;
        }
    }
    output.flush().await
}

/// Reads on while calls run, so that pings and cancellations are heard.
async fn converse(client: &Client, input: impl AsyncRead + Unpin, outlet: Outlet) {
    let (mut lines, mut calls, mut heard) = (Lines::new(input, MAX_MESSAGE), Calls::new(), Instant::now());
    loop {
        let answer = tokio::select! {
            biased;
            Some(reply) = calls.next() => reply.map_or(Answer::None, Answer::Now),
            line = lines.next() => {
                let Ok(Some(line)) = line else { break };
                heard = Instant::now();
                receive(client, line, &outlet)
            }
        };
        match answer {
            Answer::None => {}
            Answer::Now(message) => send(&outlet, Some(message)).await,
            Answer::Later(call) => calls.push(call),
        }
    }
    let patience = if heard.elapsed() < SCRIPTED { SCRIPT_PATIENCE } else { PARTING_PATIENCE };
    while let Ok(Some(reply)) = timeout(patience, calls.next()).await {
        send(&outlet, reply).await;
    }
    if !calls.is_empty() {
        crate::log::line("Input ended while a call was running; keep it open to wait for long calls");
        client.queue.close().await;
    }
    while let Some(reply) = calls.next().await {
        send(&outlet, reply).await;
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

async fn send(outlet: &Outlet, message: Option<Value>) {
    if let Some(message) = message {
        // This fails only once writing has, which ends the conversation.
        let _ = outlet.send(message).await;
    }
}

#[cfg(test)]
mod tests;
