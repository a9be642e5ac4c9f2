//! The text of other servers: Playwright MCP's replies and snapshots, and Stagehand's trees.

mod aria;
mod compact;
mod entries;
mod nodes;
mod reply;
mod stagehand;
#[cfg(test)]
mod tests;
mod views;

use std::borrow::Cow;

pub use self::aria::{is_list, is_ref};
use self::compact::Rules;
use self::entries::ForeignTree;
pub use self::reply::{Reply, Snapshot};
pub use self::views::{Unknown, Views, is_fold};
use crate::Budget;
use crate::text::{cap, head};

/// The largest tree that is read, in bytes.
pub const MAX_INPUT: usize = 128 << 20;

/// A character of one UTF-16 unit is at most three bytes of UTF-8, and one of two units is four.
const MAX_BYTES_PER_UTF16_UNIT: usize = 3;

/// How to compact a tree. Start from the default and set fields.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TreeOptions {
    /// Names are cut at this many characters; 0 keeps them whole. Default: 160.
    pub max_name: usize,
    /// Text shorter than this goes if the field beside it has it in its name. Default: 12.
    pub min_text: usize,
    /// The most characters in the output, the mark of the cut included.
    pub max_chars: Option<usize>,
    /// A tree that costs more tokens than this is given as a folded view.
    pub max_tokens: Option<usize>,
}

impl Default for TreeOptions {
    fn default() -> Self {
        Self { max_name: 160, min_text: 12, max_chars: None, max_tokens: None }
    }
}

/// A text that holds a tree.
struct Document<'a> {
    before: &'a str,
    foreign: ForeignTree<'a>,
    after: &'a str,
}

impl<'a> Document<'a> {
    fn parse(text: &'a str) -> Option<Self> {
        let text = text.trim_start_matches('\u{feff}');
        if let Some(foreign) = aria::parse(text).filter(aria::is_snapshot) {
            return Some(Self { before: "", foreign, after: "" });
        }
        if let Snapshot::Inline(tree) | Snapshot::Changes(tree) = Reply::parse(text).snapshot {
            let (before, after) = around(text, tree);
            return Some(Self { before, foreign: aria::parse(tree)?, after: after.trim_start_matches(['\r', '\n']) });
        }
        stagehand::parse(text).map(|(before, foreign)| Self { before, foreign, after: "" })
    }
}

fn with_unix_line_ends(text: &str) -> Cow<'_, str> {
    if !text.contains('\r') {
        text.into()
    } else if text.contains('\n') {
        text.replace("\r\n", "\n").into()
    } else {
        text.replace('\r', "\n").into()
    }
}

/// What stands before and after `part`, which is a slice of `text`.
fn around<'a>(text: &'a str, part: &str) -> (&'a str, &'a str) {
    let start = part.as_ptr().addr() - text.as_ptr().addr();
    (&text[..start], &text[start + part.len()..])
}

/// A Playwright reply or snapshot, or a Stagehand tree, in the same syntax and without the lines that tell an agent
/// nothing. Ids are verbatim. `None` if the text holds no such tree.
pub fn compact_tree(text: &str, options: &TreeOptions) -> Option<String> {
    filter(text, options, &[]).ok()?
}

/// Like [`compact_tree`], but gives what is under the last of `folds`, each of which lies within the one before.
pub fn filter(text: &str, options: &TreeOptions, folds: &[String]) -> Result<Option<String>, Unknown> {
    let text = with_unix_line_ends(text);
    let Some(Document { before, foreign, after }) = Document::parse(&text) else { return Ok(None) };
    let mut out = String::from(before);
    if !before.is_empty() && !before.ends_with('\n') {
        out.push('\n');
    }
    let start = out.len();
    Rules { max_name: options.max_name, min_text: options.min_text }.write(&foreign, &mut out);
    out.push_str(after);
    if let Some(tokens) = options.max_tokens.filter(|tokens| !folds.is_empty() || !Budget::tokens(*tokens).fits(&out)) {
        out.truncate(start);
        let budget = Budget::tokens(tokens).less(&format!("{out}\n{after}"));
        let mut views = Views::default();
        let mut view = views.show_tree(&foreign, None, budget)?;
        for fold in folds {
            view = views.open(fold, budget)?;
        }
        out.extend([view.trim_end(), "\n", after]);
    }
    Ok(Some(match options.max_chars {
        Some(max) => cap_chars(&out, max).into_owned(),
        None => out,
    }))
}

/// A reply with the snapshot that it links to written out, if `read` finds the file.
pub fn inline_snapshot(text: &str, read: impl FnOnce(&str) -> Option<String>) -> Cow<'_, str> {
    let Snapshot::Linked(link) = Reply::parse(text).snapshot else { return text.into() };
    let Some(tree) = read(link) else { return text.into() };
    let (before, after) = around(text, link);
    let (before, after) = (before.trim_end_matches(reply::LINK), after.trim_start_matches(')'));
    format!("{before}```yaml\n{}\n```{after}", tree.trim_end()).into()
}

/// At most `max` characters, the mark of the cut included. They are counted in UTF-16 units, so that the limit holds
/// by JavaScript's count too.
pub fn cap_chars(text: &str, max: usize) -> Cow<'_, str> {
    let bytes_within = |units: usize| {
        let mut used = 0;
        for (at, character) in text.char_indices() {
            used += character.len_utf16();
            if used > units {
                return at;
            }
        }
        text.len()
    };
    if bytes_within(max) == text.len() {
        return text.into();
    }
    let marker = |bytes| format!("\n[TRUNCATED: Response exceeded {bytes} bytes ({} total)]", text.len());
    match bytes_within(max.saturating_sub(marker(max.saturating_mul(MAX_BYTES_PER_UTF16_UNIT)).len())) {
        0 => head("[TRUNCATED]", max).into(),
        bytes => cap(text, bytes),
    }
}
