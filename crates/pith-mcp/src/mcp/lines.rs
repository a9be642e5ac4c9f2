//! Reading a stream one bounded line at a time.

use std::io;

use serde_json::Value;
use tokio::io::{AsyncBufReadExt, AsyncRead, BufReader};

use super::wire::{Error, INVALID_REQUEST};

/// In bytes: what a pipe holds on Linux, so that one read empties it.
const READ_BUFFER: usize = 64 << 10;
/// How much of each end of an oversized line is kept, to find its id.
const EDGE: usize = 256;

/// One line of input.
#[derive(Debug, PartialEq)]
pub enum Line {
    /// The line, without its ending. Never blank.
    Whole(Vec<u8>),
    /// A line past the limit, which was skipped.
    TooLong {
        /// The id of the message, or null if it stands at neither end.
        id: Value,
        /// The error to answer with.
        error: Error,
    },
}

/// The lines of a stream. Memory stays within the limit however long a line is.
pub struct Lines<R> {
    input: BufReader<R>,
    limit: usize,
    line: Vec<u8>,
    /// The bytes of this line so far, kept or not.
    length: usize,
}

impl<R: AsyncRead + Unpin> Lines<R> {
    /// Reads lines of up to `limit` bytes.
    pub fn new(input: R, limit: usize) -> Self {
        Self { input: BufReader::with_capacity(READ_BUFFER, input), limit, line: Vec::new(), length: 0 }
    }

    /// The next line that is not blank; `None` at the end. Safe to cancel, as in `select!`.
    pub async fn next(&mut self) -> io::Result<Option<Line>> {
        loop {
            let buffer = self.input.fill_buf().await?;
            let ended = buffer.is_empty();
            let newline = buffer.iter().position(|&byte| byte == b'\n');
            let part = &buffer[..newline.unwrap_or(buffer.len())];
            let used = part.len() + usize::from(newline.is_some());
            self.line.extend_from_slice(part);
            self.length += part.len();
            self.input.consume(used);
            if self.length > self.limit && self.line.len() > 2 * EDGE {
                self.line.drain(EDGE..self.line.len() - EDGE);
            }
            if newline.is_none() && !ended {
                continue;
            }
            let (mut line, length) = (std::mem::take(&mut self.line), std::mem::take(&mut self.length));
            if length > self.limit {
                return Ok(Some(Line::TooLong { id: edge_id(&line).unwrap_or_default(), error: too_long(self.limit) }));
            }
            line.truncate(line.trim_ascii_end().len());
            if !line.is_empty() {
                return Ok(Some(Line::Whole(line)));
            }
            if ended {
                return Ok(None);
            }
        }
    }
}

/// The refusal of a message past the limit.
pub fn too_long(limit: usize) -> Error {
    Error::new(INVALID_REQUEST, format!("The message is over the limit of {limit} bytes; pass large data as a file"))
}

/// A top-level id that comes before the first nested value or after the last, where SDKs put it.
fn edge_id(line: &[u8]) -> Option<Value> {
    let text = String::from_utf8_lossy(line);
    let inner = text.trim().strip_prefix('{')?.strip_suffix('}')?;
    let (head, tail) = (inner.split(['{', '[']).next()?, inner.rsplit(['}', ']']).next()?);
    [head, tail].into_iter().find_map(|part| {
        let value = part.split_once("\"id\"")?.1.trim_start().strip_prefix(':')?;
        serde_json::from_str(value.split(',').next()?).ok()
    })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    async fn read(input: &str, limit: usize) -> Vec<Line> {
        let (mut lines, mut all) = (Lines::new(input.as_bytes(), limit), Vec::new());
        while let Some(line) = lines.next().await.unwrap() {
            all.push(line);
        }
        all
    }

    #[tokio::test]
    async fn blank_lines_and_endings_are_dropped() {
        assert_eq!(read("a\r\n\n \r\nb", 9).await, [Line::Whole(b"a".into()), Line::Whole(b"b".into())]);
    }

    #[tokio::test]
    async fn an_oversized_line_gives_its_id_and_reading_goes_on() {
        let params = json!({"id": 99, "text": "x".repeat(300_000)});
        let input = format!("{}\n{}\nnext\n", json!({"id": 7, "params": params}), json!({"params": params, "id": "b"}));
        let refused = |id| Line::TooLong { id, error: too_long(1000) };
        assert_eq!(read(&input, 1000).await, [refused(json!(7)), refused(json!("b")), Line::Whole(b"next".into())]);
    }
}
