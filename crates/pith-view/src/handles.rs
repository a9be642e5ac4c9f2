//! The numbers that replies give to elements and folds.
//!
//! Text is first written with marks, which page text cannot contain. Only marks in text that is really delivered
//! get numbers, so numbers stay short and nothing counts as told that was not.

use std::collections::{BTreeMap, HashMap};
use std::fmt;

use crate::identity::Fingerprint;
use crate::outline::Anchor;
use crate::tree::Key;

/// Starts a mark.
pub(crate) const OPEN: char = '\u{1}';
/// Ends a mark.
pub(crate) const CLOSE: char = '\u{2}';

/// Past this many handles, the older half of those from pages that were left is forgotten.
const KEPT: usize = 4000;

/// Stands for a handle in text that is not delivered yet.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Mark {
    Ref(Key),
    /// A ref in Playwright's notation.
    LongRef(Key),
    /// All of a control's name, value and options.
    Detail(Key),
    /// Items of the outline at hand.
    Range(usize, usize),
    /// A kept text, from a byte on.
    Text(u32, usize),
}

impl fmt::Display for Mark {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let (kind, a, b) = match *self {
            Self::Ref(key) => ('r', key.doc as usize, key.id as usize),
            Self::LongRef(key) => ('l', key.doc as usize, key.id as usize),
            Self::Detail(key) => ('d', key.doc as usize, key.id as usize),
            Self::Range(start, end) => ('s', start, end),
            Self::Text(text, from) => ('t', text as usize, from),
        };
        write!(out, "{OPEN}{kind}{a}.{b}{CLOSE}")
    }
}

impl Mark {
    fn parse(text: &str) -> Option<Self> {
        let (a, b) = text.get(1..)?.split_once('.')?;
        let (a, b): (usize, usize) = (a.parse().ok()?, b.parse().ok()?);
        let key = Key { doc: a as u32, id: b as u32 };
        match text.as_bytes()[0] {
            b'r' => Some(Self::Ref(key)),
            b'l' => Some(Self::LongRef(key)),
            b'd' => Some(Self::Detail(key)),
            b's' => Some(Self::Range(a, b)),
            b't' => Some(Self::Text(a as u32, b)),
            _ => None,
        }
    }
}

/// The text with each mark replaced.
pub(crate) fn replace_marks(text: &str, mut replace: impl FnMut(Mark) -> String) -> String {
    let mut parts = text.split(OPEN);
    let mut out = String::with_capacity(text.len()) + parts.next().unwrap_or("");
    for part in parts {
        let (mark, rest) = part.split_once(CLOSE).unwrap_or(("", part));
        out.extend(Mark::parse(mark).map(&mut replace));
        out.push_str(rest);
    }
    out
}

/// The text as a file holds it, or as two versions of a line are compared: with no handles.
pub fn unmarked(text: &str) -> String {
    replace_marks(&text.replace(" \u{1}", "\u{1}"), |_| String::new())
}

/// A run of lines, named by its own ends and by its neighbours, so that it is found again after some have changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Span {
    /// The element whose outline it is part of; `None` for the whole page.
    pub scope: Option<Key>,
    pub doc: u32,
    pub first: Anchor,
    pub last: Anchor,
    pub before: Option<Anchor>,
    pub after: Option<Anchor>,
}

/// What a number stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Meaning {
    Element(Key),
    Detail(Key),
    Span(Span),
    Text(u32, usize),
}

pub(crate) struct Entry {
    pub meaning: Meaning,
    /// What the reader was last told of an element.
    pub told: Option<Box<Fingerprint>>,
}

#[derive(Default)]
pub(crate) struct Handles {
    pub entries: BTreeMap<u32, Entry>,
    numbers: HashMap<Meaning, u32>,
    /// The highest number given.
    pub last: u32,
}

impl Handles {
    pub fn number_of(&self, meaning: Meaning) -> Option<u32> {
        self.numbers.get(&meaning).copied()
    }

    pub fn give(&mut self, meaning: Meaning) -> u32 {
        *self.numbers.entry(meaning).or_insert_with(|| {
            self.last += 1;
            self.entries.insert(self.last, Entry { meaning, told: None });
            self.last
        })
    }

    /// Moves a ref to the element that has taken its own's place.
    pub fn rebind(&mut self, number: u32, key: Key) {
        if let Some(entry) = self.entries.get_mut(&number) {
            self.numbers.remove(&std::mem::replace(&mut entry.meaning, Meaning::Element(key)));
            self.numbers.entry(entry.meaning).or_insert(number);
        }
    }

    /// Bounds the table. Handles into the documents that are still open are never forgotten.
    pub fn forget_old(&mut self, open: &[u32]) {
        if self.entries.len() <= KEPT {
            return;
        }
        let recent = self.last.saturating_sub(KEPT as u32 / 2);
        self.entries.retain(|&number, entry| match entry.meaning {
            _ if number > recent => true,
            Meaning::Element(key) | Meaning::Detail(key) => open.contains(&key.doc),
            Meaning::Span(span) => open.contains(&span.doc),
            Meaning::Text(..) => false,
        });
        self.numbers.retain(|_, number| self.entries.contains_key(number));
    }
}
