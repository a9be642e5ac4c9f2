//! How large a reply may be.

use crate::tokens;

/// Tokens kept for the line break that joins two texts, and for the seam splitting differently from its parts.
const JOIN_TOKENS: usize = 2;
/// Bytes in a token, generously: English prose has about four.
const MAX_BYTES_PER_TOKEN: usize = 10;

/// A ceiling in tokens and in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Budget {
    /// o200k_base tokens.
    pub tokens: usize,
    /// UTF-8 bytes.
    pub bytes: usize,
}

impl Default for Budget {
    fn default() -> Self {
        Self { tokens: 2000, bytes: 8000 }
    }
}

impl Budget {
    /// The least that leaves room for some text and a fold. A smaller budget is treated as this one.
    pub const LEAST: Self = Self { tokens: 40, bytes: 120 };

    /// No ceiling.
    pub const NONE: Self = Self { tokens: usize::MAX, bytes: usize::MAX };

    /// A ceiling in tokens alone.
    pub fn tokens(tokens: usize) -> Self {
        Self { tokens, ..Self::NONE }
    }

    /// A ceiling in bytes alone, which is also one in characters.
    pub fn bytes(bytes: usize) -> Self {
        Self { bytes, ..Self::NONE }
    }

    /// Both ceilings at once.
    pub fn and(self, other: Self) -> Self {
        Self { tokens: self.tokens.min(other.tokens), bytes: self.bytes.min(other.bytes) }
    }

    /// What is left for more lines beside `text`.
    pub fn less(self, text: &str) -> Self {
        if text.is_empty() {
            return self;
        }
        let tokens = self.tokens.saturating_sub(tokens::count(text) + JOIN_TOKENS);
        Self { tokens, bytes: self.bytes.saturating_sub(text.len() + 1) }
    }

    /// Whether the text is within both ceilings.
    pub fn fits(self, text: &str) -> bool {
        // A token is at least a byte, so a short text need not be counted.
        text.len() <= self.bytes && (text.len() <= self.tokens || tokens::count(text) <= self.tokens)
    }

    /// This budget, or [`Budget::LEAST`] where that is more.
    pub(crate) fn usable(self) -> Self {
        Self { tokens: self.tokens.max(Self::LEAST.tokens), bytes: self.bytes.max(Self::LEAST.bytes) }
    }

    /// The bytes past which no text is worth trying.
    pub(crate) fn reach(self) -> usize {
        self.bytes.min(self.tokens.saturating_mul(MAX_BYTES_PER_TOKEN))
    }
}

/// The largest `n` up to `most` that was found to fit, or 0.
pub(crate) fn largest(most: usize, mut fits: impl FnMut(usize) -> bool) -> usize {
    if fits(most) {
        return most;
    }
    let (mut good, mut bad) = (0, most);
    while bad - good > 1 {
        let middle = good + (bad - good) / 2;
        if fits(middle) {
            good = middle;
        } else {
            bad = middle;
        }
    }
    good
}
