//! The numbers that replies give to elements and folds.
//!
//! Text is first written with marks, which page text cannot contain. Only marks in text that is really delivered
//! get numbers, so numbers stay short and nothing counts as told that was not.

use std::collections::{BTreeMap, HashMap};
use std::fmt;

use crate::identity::Fingerprint;
use crate::outline::Anchor;
use crate::tree::{Key, Node};

/// Starts a mark.
pub(crate) const OPEN: char = '\u{1}';
/// Ends a mark.
pub(crate) const CLOSE: char = '\u{2}';

/// Past this many handles, those of elements that have left are forgotten, except among the half given last.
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
    /// The value of [`Handles::given`] when it was last given.
    given: u64,
}

#[derive(Default)]
pub(crate) struct Handles {
    pub entries: BTreeMap<u32, Entry>,
    numbers: HashMap<Meaning, u32>,
    /// The highest number given.
    pub last: u32,
    /// How often a handle has been given, new or not.
    given: u64,
    /// How many entries were left by the last search for those that are gone from their page. The next waits until
    /// there are twice as many, so that all the searches together cost no more than giving the handles did.
    left_in_page: usize,
    /// The same for the last search for those of pages that were left, and the documents that were then open.
    left_in_open: (usize, Vec<u32>),
}

impl Handles {
    pub fn number_of(&self, meaning: Meaning) -> Option<u32> {
        self.numbers.get(&meaning).copied()
    }

    pub fn give(&mut self, meaning: Meaning) -> u32 {
        self.given += 1;
        let number = *self.numbers.entry(meaning).or_insert_with(|| {
            self.last += 1;
            self.last
        });
        self.entries.entry(number).or_insert(Entry { meaning, told: None, given: 0 }).given = self.given;
        number
    }

    /// Moves a ref to the element that has taken its own's place.
    pub fn rebind(&mut self, number: u32, key: Key) {
        if let Some(entry) = self.entries.get_mut(&number) {
            self.numbers.remove(&std::mem::replace(&mut entry.meaning, Meaning::Element(key)));
            self.numbers.entry(entry.meaning).or_insert(number);
        }
    }

    /// Forgets the old handles of documents that are not open.
    pub fn forget_old(&mut self, open: &[u32]) {
        let (left, were_open) = &self.left_in_open;
        if self.entries.len() <= KEPT || self.entries.len() <= left * 2 && were_open == open {
            return;
        }
        self.keep_recent_and(|entry| match entry.meaning {
            Meaning::Element(key) | Meaning::Detail(key) => open.contains(&key.doc),
            Meaning::Span(span) => open.contains(&span.doc),
            Meaning::Text(..) => false,
        });
        self.left_in_open = (self.entries.len(), open.to_vec());
        self.left_in_page = self.left_in_page.min(self.entries.len());
    }

    /// Forgets the old folds of a page, and the old refs of elements that it no longer has.
    pub fn forget_gone(&mut self, root: &Node) {
        if self.entries.len() <= KEPT.max(self.left_in_page * 2) {
            return;
        }
        let (present, page) = (root.keys(), root.key.doc);
        self.keep_recent_and(|entry| match entry.meaning {
            Meaning::Element(key) | Meaning::Detail(key) => {
                let is_of_page = entry.told.as_ref().map_or(key.doc, |told| told.page) == page;
                // The rest of a long result is delivered with the capture that it was written from.
                let is_newer = key.doc == page && key.id > root.sums.newest;
                !is_of_page || is_newer || present.contains(&key)
            }
            Meaning::Span(span) => span.doc != page,
            Meaning::Text(..) => false,
        });
        self.left_in_page = self.entries.len();
    }

    fn keep_recent_and(&mut self, is_kept: impl Fn(&Entry) -> bool) {
        let mut times: Vec<u64> = self.entries.values().map(|entry| entry.given).collect();
        let older = times.len().saturating_sub(KEPT / 2);
        let recent = *times.select_nth_unstable(older).1;
        self.entries.retain(|_, entry| entry.given >= recent || is_kept(entry));
        self.numbers.retain(|_, number| self.entries.contains_key(number));
    }
}
