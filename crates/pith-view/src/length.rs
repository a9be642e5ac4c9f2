//! The unit of the thresholds that decide what a view shows.

use unicode_width::UnicodeWidthChar;

use crate::tree::Node;

/// An amount of text in characters, where a wide one (Chinese, Japanese or Korean) counts as two.
///
/// A translation then has about the length of its original. The Japanese pages among the golden files have 0.9 to 1.1
/// times the length of their English twins, but only 0.5 to 0.7 times the characters.
pub(crate) type Length = usize;

/// How long a text is.
pub(crate) fn length(text: &str) -> Length {
    if text.is_ascii() { text.len() } else { text.chars().map(length_of_char).sum() }
}

/// The longest start of a text that is no longer than `most`.
pub(crate) fn start_within(text: &str, most: Length) -> &str {
    let mut so_far = 0;
    for (at, c) in text.char_indices() {
        so_far += length_of_char(c);
        if so_far > most {
            return &text[..at];
        }
    }
    text
}

fn length_of_char(c: char) -> Length {
    if c.width() == Some(2) { 2 } else { 1 }
}

impl Node {
    /// The length of the text at and below it.
    pub(crate) fn length(&self) -> Length {
        self.sums.length as Length
    }

    /// The part of [`Node::length`] that is in links and other controls.
    pub(crate) fn linked_length(&self) -> Length {
        self.sums.linked as Length
    }

    /// The part of [`Node::length`] that is outside controls.
    pub(crate) fn prose_length(&self) -> Length {
        self.length().saturating_sub(self.linked_length())
    }
}
