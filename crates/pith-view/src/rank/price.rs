//! What lines cost in tokens. A line is counted only when that is asked, since a large page shows few of them.

use std::cell::OnceCell;

use crate::handles::replace_marks;
use crate::line::LineWriter;
use crate::outline::Outline;
use crate::tokens;

/// An amount of o200k_base tokens.
pub(super) type Tokens = usize;

/// Every handle up to `[e999]` costs what this one does.
const ANY_HANDLE: &str = "[e10]";

pub(super) struct Prices<'a> {
    outline: &'a Outline<'a>,
    writer: LineWriter<'a>,
    counted: Vec<OnceCell<Tokens>>,
}

impl<'a> Prices<'a> {
    pub fn new(outline: &'a Outline<'a>, writer: LineWriter<'a>) -> Self {
        Self { outline, writer, counted: vec![OnceCell::new(); outline.items.len()] }
    }

    /// The item's line as a view prints it.
    pub fn of(&self, at: usize) -> Tokens {
        *self.counted[at].get_or_init(|| {
            let item = &self.outline.items[at];
            let line = replace_marks(&item.write(self.writer), |_| ANY_HANDLE.into());
            tokens::count(&format!("{}{line}\n", " ".repeat(item.indent)))
        })
    }

    /// The sum for these items, unless it is more than `most`.
    pub fn within(&self, mut items: impl Iterator<Item = usize>, most: Tokens) -> Option<Tokens> {
        items.try_fold(0, |sum, at| Some(sum + self.of(at)).filter(|&sum| sum <= most))
    }
}
