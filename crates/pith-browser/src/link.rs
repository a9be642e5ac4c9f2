//! A two-way line of JSON messages to a browser, over a pipe or a WebSocket.

use std::io::{BufRead, BufReader, PipeReader, PipeWriter, Read, Write};

use futures_util::{SinkExt, StreamExt};
use pith_view::text::parse_json;
use serde_json::{Value, json};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::sync::mpsc;
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::protocol::{Message, Role, WebSocketConfig};

/// In bytes: what a pipe holds on Linux, so that one read empties it.
const READ_BUFFER: usize = 64 << 10;
/// In bytes: the largest message that is read. The screenshot of a very long page comes as one.
const LARGEST_MESSAGE: usize = 256 << 20;
/// Messages that wait to be handled; past this the browser is made to wait, so a flood takes no memory.
const BACKLOG: usize = 64;

/// Both directions. `incoming` ends when the other side has gone.
pub struct Link {
    /// To the browser.
    pub outgoing: mpsc::UnboundedSender<String>,
    /// From the browser.
    pub incoming: mpsc::Receiver<Value>,
}

/// Over a pair of pipes, each message ending in a NUL.
pub fn over_pipe(reads: PipeReader, mut writes: PipeWriter) -> Link {
    let (outgoing, mut to_write) = mpsc::unbounded_channel::<String>();
    let (arrived, incoming) = mpsc::channel(BACKLOG);
    std::thread::spawn(move || {
        while to_write.blocking_recv().is_some_and(|message| writes.write_all((message + "\0").as_bytes()).is_ok()) {}
    });
    std::thread::spawn(move || {
        let mut reads = BufReader::with_capacity(READ_BUFFER, reads);
        let messages = std::iter::from_fn(|| read_message(&mut reads, LARGEST_MESSAGE));
        let _ = messages.flatten().try_for_each(|message| arrived.blocking_send(message));
    });
    Link { outgoing, incoming }
}

/// The next message, until the pipe ends. An answer that is too large or cannot be read becomes an error, so that its
/// call does not wait; such an event is dropped.
fn read_message(pipe: &mut impl BufRead, largest: usize) -> Option<Option<Value>> {
    let mut bytes = Vec::new();
    pipe.by_ref().take(largest as u64).read_until(0, &mut bytes).ok().filter(|&length| length > 0)?;
    if bytes.pop() != Some(0) {
        pipe.skip_until(0).ok()?;
    } else if let Ok(message) = parse_json(&bytes) {
        return Some(Some(message));
    }
    let digits = bytes.strip_prefix(br#"{"id":"#).and_then(|rest| rest.split(|byte| !byte.is_ascii_digit()).next());
    let id = digits.and_then(|digits| serde_json::from_slice::<u64>(digits).ok());
    Some(id.map(|id| json!({"id": id, "error": {"message": "its answer is too large; ask for less"}})))
}

/// Over a connection that has been upgraded to a WebSocket.
pub async fn over_socket(connection: impl AsyncRead + AsyncWrite + Unpin + Send + 'static) -> Link {
    let config =
        WebSocketConfig::default().max_message_size(Some(LARGEST_MESSAGE)).max_frame_size(Some(LARGEST_MESSAGE));
    let socket = WebSocketStream::from_raw_socket(connection, Role::Client, Some(config)).await;
    let (mut sink, mut stream) = socket.split();
    let (outgoing, mut to_write) = mpsc::unbounded_channel::<String>();
    let (arrived, incoming) = mpsc::channel(BACKLOG);
    tokio::spawn(async move {
        while let Some(message) = to_write.recv().await
            && sink.send(Message::text(message)).await.is_ok()
        {}
        let _ = sink.close().await;
    });
    tokio::spawn(async move {
        while let Some(Ok(message)) = stream.next().await {
            if let Ok(message) = parse_json(&message.into_data())
                && arrived.send(message).await.is_err()
            {
                break;
            }
        }
    });
    Link { outgoing, incoming }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_message_past_the_limit_fails_its_call_alone() {
        let long = "x".repeat(100);
        let text = format!("{{\"id\":7,\"result\":\"{long}\"}}\0{{\"method\":\"{long}\"}}\0{{\"id\":8}}\0");
        let mut pipe = text.as_bytes();
        let messages: Vec<Value> = std::iter::from_fn(|| read_message(&mut pipe, 50)).flatten().collect();
        assert!(messages[0]["id"] == 7 && messages[0]["error"].is_object());
        assert_eq!(messages[1..], [json!({"id": 8})]);
    }
}
