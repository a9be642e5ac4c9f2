//! Splitting long text into several lines, so that a view can fold it part way.

use std::mem::take;

use super::{Cost, line_cost, piece_cost};
use crate::length::{Length, length, start_within};
use crate::line::Piece;

/// The length that a chunk aims at: two or three sentences, or a few lines of code.
const CHUNK: Length = 360;
/// Running text may go this far, so that a paragraph just over a chunk stays whole.
const MAX_CHUNK: Cost = 540;
/// Text of no more than this, such as the words between two links, is not split.
const MAX_UNSPLIT_TEXT: Length = 40;

/// Where a chunk may end, best first.
const PROSE_BREAKS: &[&str] = &[". ", "。", ", ", " "];
const CODE_BREAKS: &[&str] = &["\n", " "];

/// Running text and its controls, as one or more lines.
pub(super) fn of_running_text(pieces: Vec<Piece>) -> Vec<Vec<Piece>> {
    if line_cost(&pieces) <= MAX_CHUNK {
        return vec![pieces];
    }
    let mut chunks = Vec::new();
    let mut chunk = Vec::new();
    let mut filled: Cost = 0;
    for mut piece in pieces {
        while let Piece::Text(text) = piece
            && is_longer(text, CHUNK.saturating_sub(filled).max(MAX_UNSPLIT_TEXT))
        {
            let room = MAX_CHUNK.saturating_sub(filled).max(MAX_UNSPLIT_TEXT);
            let (first, remainder) = split(text, room, PROSE_BREAKS);
            if remainder.is_empty() {
                break;
            }
            chunk.push(Piece::Text(first));
            chunks.push(take(&mut chunk));
            filled = 0;
            piece = Piece::Text(remainder);
        }
        if filled > MAX_CHUNK {
            chunks.push(take(&mut chunk));
            filled = 0;
        }
        filled += piece_cost(&piece);
        chunk.push(piece);
    }
    chunks.push(chunk);
    chunks
}

/// Preformatted text, a few of its lines at a time.
pub(super) fn of_preformatted(text: &str) -> Vec<&str> {
    let mut chunks = Vec::new();
    let mut unread = text.trim_matches('\n');
    while !unread.trim().is_empty() {
        let (chunk, remainder) = split(unread, CHUNK, CODE_BREAKS);
        chunks.push(chunk.trim_end());
        unread = remainder;
    }
    chunks
}

/// Does not measure the whole text, which would make splitting a huge one quadratic.
fn is_longer(text: &str, than: Length) -> bool {
    start_within(text, than).len() < text.len()
}

/// Splits off a start of at most `most`, after the first kind of break that keeps half of it.
fn split<'a>(text: &'a str, most: Length, breaks: &[&str]) -> (&'a str, &'a str) {
    let start = start_within(text, most);
    if start.len() == text.len() {
        return (text, "");
    }
    for separator in breaks {
        if let Some(at) = start.rfind(separator) {
            let (first, remainder) = text.split_at(at + separator.len());
            if length(first) * 2 >= length(start) {
                return (first, remainder);
            }
        }
    }
    text.split_at(start.len())
}
