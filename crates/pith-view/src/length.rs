//! The unit of the thresholds that decide what a view shows.

use crate::text::head;
use crate::tree::Node;

/// An amount of text, in UTF-8 bytes.
pub(crate) type Length = usize;

/// How long a text is.
pub(crate) fn length(text: &str) -> Length {
    text.len()
}

/// The longest start of a text that is no longer than `most`.
pub(crate) fn start_within(text: &str, most: Length) -> &str {
    head(text, most)
}

impl Node {
    /// The length of the text at and below it.
    pub(crate) fn length(&self) -> Length {
        self.sums.size as Length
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
