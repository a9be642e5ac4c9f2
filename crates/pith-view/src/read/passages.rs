//! Splitting a reading into passages, each under its titles.

use super::markdown::Block;
use super::rows::RowFilter;
use crate::length::{Length, length, start_within};
use crate::outline::DEEPEST_HEADING;

/// The length that a passage aims at: a paragraph or two, so that several fit in one reply.
pub(super) const PASSAGE: Length = 900;
/// A passage may go this far, so that a section just over that length stays whole.
const MAX_PASSAGE: Length = 1350;
/// The rows of a long table are taken this much at a time, since a question is mostly about one of them.
const TABLE_PASSAGE: Length = 300;

pub(super) struct Passage {
    /// The headings and defined terms that it stands under, outermost first.
    pub titles: Vec<String>,
    pub text: String,
    /// Our own line after the text, which is not searched.
    pub remark: String,
}

/// Of a table or a list of records, only the rows that the question is about are kept.
pub(super) fn split(blocks: &[Block], question: &str) -> Vec<Passage> {
    let filter = RowFilter::new(question);
    let mut passages: Vec<Passage> = Vec::new();
    let mut titles: Vec<&Block> = Vec::new();
    let mut starts_section = true;
    for (at, block) in blocks.iter().enumerate() {
        let depth = titles.len();
        titles.retain(|title| is_under(title, block));
        if titles.len() < depth || is_title(block) {
            starts_section = true;
        }
        let new_passage = |text: String| Passage {
            titles: titles.iter().copied().map(title_text).collect(),
            text,
            remark: String::new(),
        };
        if is_title(block) {
            // A title with nothing under it, as in an index of headlines, is itself what there is to find.
            if !blocks.get(at + 1).is_some_and(|next| is_under(block, next)) {
                passages.push(new_passage(title_text(block)));
            }
            titles.push(block);
            continue;
        }
        if block.lines_above_rows.is_some() {
            let mut passage = new_passage(String::new());
            if let Some(rows) = filter.narrow(block, &passage.titles) {
                (passage.text, passage.remark) = rows;
                passages.push(passage);
                starts_section = true;
                continue;
            }
        }
        for part in parts(&block.text) {
            match passages.last_mut() {
                Some(last) if !starts_section && length(&last.text) + length(&part) <= MAX_PASSAGE => {
                    last.text += &format!("\n{part}");
                }
                _ => passages.push(new_passage(part)),
            }
            starts_section = false;
        }
    }
    passages
}

fn is_title(block: &Block) -> bool {
    block.level > 0
}

fn title_text(title: &Block) -> String {
    title.text.trim_start_matches(['#', ' ']).to_owned()
}

/// Whether a later block still stands under a title. A defined term titles only its own definition.
fn is_under(title: &Block, block: &Block) -> bool {
    if is_title(block) {
        return block.level > title.level;
    }
    let is_heading = title.level <= DEEPEST_HEADING;
    is_heading || block.nesting > title.nesting
}

/// A long block in parts. Each part of a table keeps its header, and each part of code its fences.
fn parts(text: &str) -> Vec<String> {
    if length(text) <= MAX_PASSAGE {
        return vec![text.to_owned()];
    }
    let is_table = text.starts_with("| ");
    let first_lines = |count: usize| text.split_inclusive('\n').take(count).collect::<String>();
    let (opening, closing) = if is_table {
        (first_lines(2), String::new())
    } else if text.starts_with("```") {
        let fence: String = text.chars().take_while(|&c| c == '`').collect();
        (first_lines(1), format!("\n{fence}"))
    } else {
        (String::new(), String::new())
    };

    let body = &text[opening.len()..];
    let mut unread = body.strip_suffix(&closing).unwrap_or(body);
    let mut parts = Vec::new();
    while !unread.is_empty() {
        let (part, remainder) = unread.split_at(end_of_part(unread, is_table));
        parts.push(format!("{opening}{}{closing}", part.trim_end()));
        unread = remainder;
    }
    parts
}

/// The byte after the last line, or else the last sentence, that fits. A row is never split.
fn end_of_part(text: &str, is_table: bool) -> usize {
    let start = start_within(text, if is_table { TABLE_PASSAGE } else { PASSAGE });
    if start.len() == text.len() {
        return text.len();
    }
    if let Some(at) = start.rfind('\n') {
        return at + 1;
    }
    if is_table && let Some(at) = text.find('\n') {
        return at + 1;
    }
    start.rfind(". ").map_or(start.len(), |at| at + ". ".len())
}
