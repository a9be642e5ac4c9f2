//! A regular expression as JavaScript has them, matched in linear time wherever its syntax allows.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::BadPattern;
use crate::text::inline;

/// The most memory that a compiled pattern may take, in bytes.
const PATTERN_BYTES: usize = 2 << 20;
/// A pattern that looks around or refers back is given up after so many steps back in one text, a few milliseconds' worth.
const MOST_STEPS_BACK: usize = 1_000_000;
/// In characters, of what is wrong with a pattern.
const LONGEST_CAUSE: usize = 120;

#[derive(Clone, Debug)]
pub(crate) enum Pattern {
    Linear(regex::Regex),
    /// With whether it has been given up, after which it matches nothing.
    Backtracking(fancy_regex::Regex, Arc<AtomicBool>),
}

impl Pattern {
    pub fn new(source: &str) -> Result<Self, BadPattern> {
        if let Ok(linear) = regex::RegexBuilder::new(source).size_limit(PATTERN_BYTES).build() {
            return Ok(Self::Linear(linear));
        }
        let built = fancy_regex::RegexBuilder::new(source)
            .delegate_size_limit(PATTERN_BYTES)
            .backtrack_limit(MOST_STEPS_BACK)
            .build();
        match built {
            Ok(pattern) => Ok(Self::Backtracking(pattern, Arc::default())),
            Err(error) => Err(BadPattern(inline(&error.to_string(), LONGEST_CAUSE))),
        }
    }

    /// The first matches in a text.
    pub fn first_matches(&self, text: &str, most: usize) -> Vec<Range<usize>> {
        match self {
            Self::Linear(pattern) => pattern.find_iter(text).take(most).map(|found| found.range()).collect(),
            Self::Backtracking(_, is_given_up) if is_given_up.load(Ordering::Relaxed) => Vec::new(),
            Self::Backtracking(pattern, is_given_up) => {
                let ranges = pattern.find_iter(text).take(most).map(|found| found.map(|found| found.range()));
                ranges.collect::<Result<_, _>>().unwrap_or_else(|_| {
                    is_given_up.store(true, Ordering::Relaxed);
                    Vec::new()
                })
            }
        }
    }

    pub fn is_match(&self, text: &str) -> bool {
        match self {
            Self::Linear(pattern) => pattern.is_match(text),
            Self::Backtracking(..) => !self.first_matches(text, 1).is_empty(),
        }
    }

    /// Fails if it was given up in some text, so that matches may have been missed.
    pub fn check(&self) -> Result<(), BadPattern> {
        match self {
            Self::Backtracking(_, is_given_up) if is_given_up.load(Ordering::Relaxed) => {
                Err(BadPattern("it takes too many steps on this text".into()))
            }
            _ => Ok(()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_looks_around_and_is_given_up_if_that_takes_too_long() {
        let pattern = Pattern::new(r"(?<=Order )\d+(?= overdue)").unwrap();
        assert_eq!(pattern.first_matches("Order 41 paid, Order 42 overdue", 5).pop(), Some(21..23));
        assert!(pattern.check().is_ok());

        let endless = Pattern::new(r"(a*)*\1b").unwrap();
        assert!(!endless.is_match(&"a".repeat(60)));
        assert!(endless.check().is_err());
    }
}
