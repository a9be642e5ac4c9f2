//! The page in a reply: dropped, or shown as a view.

use std::borrow::Cow;
use std::io::Read;
use std::path::Path;

use pith_view::Budget;
use pith_view::foreign::{self, Reply, Snapshot};
use serde_json::Value;

use super::{Filter, failure, first_text};

/// The page gets at least one part in so many of a reply's budget, however many console messages come with it.
const PAGE_SHARE_DIVISOR: usize = 4;

/// What should become of the page in a result.
#[derive(Debug)]
pub(super) enum Want {
    /// The result is relayed.
    AsItIs,
    /// The result is cut at this many characters.
    Cut(usize),
    /// Only what is new about its address and title stays.
    NoPage,
    /// A view takes the place of a snapshot, if there is one.
    ViewIfShown,
    /// A view of the page, or of the element with this ref.
    View { target: Option<String>, max_chars: Option<usize> },
    /// A view of the part that the server found by a selector.
    Part { max_chars: Option<usize> },
}

/// Whether a result is ready.
pub(super) enum Shown {
    Ready,
    /// It should show the page, but does not hold all of it. It is unchanged.
    Lacking,
}

impl Filter {
    pub(super) fn budget(&self, max_chars: Option<usize>) -> Budget {
        let asked = max_chars.map(Budget::bytes).or(self.options.budget.map(Budget::tokens)).unwrap_or_default();
        asked.and(if self.options.max_snapshot_size == 0 {
            Budget::NONE
        } else {
            Budget::bytes(self.options.max_snapshot_size)
        })
    }

    pub(super) fn shorten(&mut self, want: &Want, result: &mut Value) -> Shown {
        // An error may quote the page down to its last line, so it is not taken apart.
        let failed = result["isError"] == true;
        let Some(text) = first_text(result).filter(|_| !failed) else { return Shown::Ready };
        let reply = Reply::parse(text);
        let tree = match (want, reply.snapshot) {
            (Want::AsItIs, _) => return Shown::Ready,
            (Want::Cut(max), _) => {
                *text = foreign::cap_chars(text, *max).into_owned();
                return Shown::Ready;
            }
            (Want::Part { .. }, _) if reply.older => {
                *result =
                    failure("This version of Playwright MCP takes no selector here. Give a ref or a fold as target.");
                return Shown::Ready;
            }
            (Want::NoPage, _) => None,
            _ if !reply.modal.is_empty() => None,
            (Want::ViewIfShown, Snapshot::Absent) => return Shown::Ready,
            (_, Snapshot::Inline(tree)) => Some(Cow::Borrowed(tree)),
            (_, Snapshot::Linked(link)) => {
                let folders = [self.root.as_deref().unwrap_or(Path::new(".")), Path::new(".")];
                let Some(tree) = linked_snapshot(link, &folders) else { return Shown::Lacking };
                Some(tree.into())
            }
            (_, Snapshot::Absent | Snapshot::Changes(_)) => return Shown::Lacking,
        };
        match self.assemble(want, &reply, tree.as_deref()) {
            Ok(short) => *text = short,
            Err(error) => *result = unknown(&error),
        }
        Shown::Ready
    }

    /// Completes a result that lacked the page with the result of a snapshot.
    pub(super) fn append_page(&mut self, want: &Want, first: &mut Value, mut snapshot: Value) {
        let (Some(text), Some(more)) = (first_text(first), first_text(&mut snapshot)) else { return };
        let (reply, page) = (Reply::parse(text), Reply::parse(more));
        let new = |own: &str, later: &str| join(&[own, if own.contains(later) { "" } else { later }]);
        let (before, after) = (new(reply.before, page.before), new(reply.after, page.after));
        let items = if page.page.is_empty() { reply.page } else { page.page };
        let both = Reply { before: &before, page: items, after: &after, ..page };
        let tree = match page.snapshot {
            Snapshot::Inline(tree) | Snapshot::Changes(tree) if page.modal.is_empty() => Some(tree),
            _ => None,
        };
        if let Ok(short) = self.assemble(want, &both, tree) {
            *text = short;
        }
    }

    /// A reply's text, with a view of `tree` in place of its snapshot.
    fn assemble(&mut self, want: &Want, reply: &Reply, tree: Option<&str>) -> Result<String, foreign::Unknown> {
        let moved = reply.address().is_some() && reply.address() != self.page.lines().next();
        let told = |item: &&str| tree.is_none() && !moved && self.page.lines().any(|known| known == *item);
        let items: Vec<&str> = reply.page.lines().filter(|item| !told(item)).collect();
        let heading = if reply.older { "### Page state" } else { "### Page" };
        let head = join(&[reply.before, if items.is_empty() { "" } else { heading }, &items.join("\n"), reply.modal]);
        if !reply.page.is_empty() {
            self.page = reply.page.into();
        }
        // The folds of a part cannot be found in the whole, nor those of the whole in a part.
        let part = matches!(want, Want::Part { .. });
        if moved || part || tree.is_some() && self.part {
            self.views.forget();
        }
        let Some(tree) = tree else {
            let text = join(&[&head, reply.after]);
            return Ok(if text.is_empty() { "Done.".into() } else { text });
        };
        let (target, max_chars) = match want {
            Want::View { target, max_chars } => (target.as_deref(), *max_chars),
            Want::Part { max_chars } => (None, *max_chars),
            _ => (None, None),
        };
        let head = join(&[&head, "### Snapshot"]);
        // A flood of console messages is no reason to hide the page.
        let whole = self.budget(max_chars);
        let left = whole.less(&head).less(reply.after);
        let budget = Budget {
            tokens: left.tokens.max(whole.tokens / PAGE_SHARE_DIVISOR),
            bytes: left.bytes.max(whole.bytes / PAGE_SHARE_DIVISOR),
        };
        (self.current, self.part) = (true, part);
        let text = join(&[&head, &self.views.show(tree, target, budget)?, reply.after]);
        Ok(match max_chars {
            Some(max) => foreign::cap_chars(&text, max).into_owned(),
            None => text,
        })
    }
}

/// The result for a ref or fold that the page does not have.
pub(super) fn unknown(error: &foreign::Unknown) -> Value {
    failure(&format!("{error}. Call browser_snapshot for the page as it is now."))
}

fn join(sections: &[&str]) -> String {
    sections
        .iter()
        .map(|section| section.trim_end())
        .filter(|section| !section.is_empty())
        .collect::<Vec<_>>()
        .join("\n")
}

/// Reads the snapshot that a reply links to, from the first of `folders` that has it.
///
/// Only a file named as the server names its snapshots is read, whatever a reply says.
pub(crate) fn linked_snapshot(link: &str, folders: &[&Path]) -> Option<String> {
    let name = Path::new(link).file_name()?.to_str()?;
    if !name.starts_with("page-") || !name.ends_with(".yml") {
        return None;
    }
    let path = folders.iter().map(|folder| folder.join(link)).find(|path| path.is_file())?;
    let mut text = String::new();
    std::fs::File::open(path).ok()?.take(foreign::MAX_INPUT as u64 + 1).read_to_string(&mut text).ok()?;
    (text.len() <= foreign::MAX_INPUT && foreign::is_list(&text)).then_some(text)
}
