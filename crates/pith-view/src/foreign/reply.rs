//! The sections of a reply of Playwright MCP, in the formats of 0.0.52 and 0.0.86.
//!
//! A page can put any lines into errors, console messages and dialogs, headings and fences included. The page's own
//! sections come last and hold only list items, so a reply is taken apart from its end, and whatever is not
//! recognised there stays as it is.

use super::aria;

/// What a reply holds of the page's tree.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Snapshot<'a> {
    /// Nothing.
    #[default]
    Absent,
    /// The whole tree.
    Inline(&'a str),
    /// What changed since the last one.
    Changes(&'a str),
    /// The path of a file with the whole tree.
    Linked(&'a str),
}

/// A reply in parts, in their order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Reply<'a> {
    /// Results, the code that ran, console messages and tabs.
    pub before: &'a str,
    /// The items under `### Page`, from `- Page URL:` on.
    pub page: &'a str,
    /// The section on an open dialog or file chooser.
    pub modal: &'a str,
    /// The tree.
    pub snapshot: Snapshot<'a>,
    /// Events.
    pub after: &'a str,
    /// Whether the page section is that of 0.0.52.
    pub older: bool,
}

/// How the page section starts.
const PAGE_URL: &str = "- Page URL: ";
/// What comes before the path of a linked snapshot.
pub(super) const LINK: &str = "- [Snapshot](";

impl<'a> Reply<'a> {
    /// Takes a reply apart. Text in no known format is all in `before`.
    pub fn parse(text: &'a str) -> Self {
        let text = text.trim_end();
        // All of this may be the page's own words, down to the last line.
        if text.starts_with("### Error\n") {
            return Self { before: text, ..Self::default() };
        }
        let mut remainder = text;
        for heading in ["### Paused", "### Events"] {
            if !ends_with_modal(remainder) {
                remainder = last_list(remainder, heading).map_or(remainder, |(before, _)| before);
            }
        }
        let after = text[remainder.len()..].trim_start();
        let (remainder, snapshot) =
            linked(remainder).or_else(|| inline(remainder)).unwrap_or((remainder, Snapshot::Absent));
        let modal_start =
            remainder.match_indices("### Modal state\n").map(|(at, _)| at).find(|&at| starts_line(remainder, at));
        let (remainder, modal) =
            remainder.split_at(modal_start.filter(|_| ends_with_modal(remainder)).unwrap_or(remainder.len()));
        let remainder = remainder.trim_end();
        let older = last_list(remainder, "### Page state");
        let page = older.or_else(|| last_list(remainder, "### Page"));
        let (before, page) = page.filter(|(_, items)| items.starts_with(PAGE_URL)).unwrap_or((remainder, ""));
        Self { before, page, modal, snapshot, after, older: older.is_some() }
    }

    /// The item of the page section that holds the address.
    pub fn address(&self) -> Option<&'a str> {
        self.page.lines().next()
    }
}

fn starts_line(text: &str, at: usize) -> bool {
    at == 0 || text[..at].ends_with('\n')
}

fn ends_with_modal(text: &str) -> bool {
    text.rsplit('\n').next().is_some_and(|line| line.contains("]: can be handled by "))
}

/// The text before a last line that is exactly `line`.
fn strip_line<'a>(text: &'a str, line: &str) -> Option<&'a str> {
    text.strip_suffix(line).filter(|before| starts_line(text, before.len())).map(str::trim_end)
}

/// Splits off the items at the end, with the lines that `fits` accepts.
fn split_items(text: &str, fits: impl Fn(&str) -> bool) -> (&str, &str) {
    let length: usize = text.rsplit('\n').take_while(|line| fits(line)).map(|line| line.len() + 1).sum();
    let (before, items) = text.split_at((text.len() + 1 - length).min(text.len()));
    (before.trim_end(), items)
}

/// The text before a last section of list items under `heading`, and those items.
fn last_list<'a>(text: &'a str, heading: &str) -> Option<(&'a str, &'a str)> {
    let (before, items) = split_items(text, |line| line.starts_with("- "));
    Some((strip_line(before, heading)?, items))
}

fn linked(text: &str) -> Option<(&str, Snapshot<'_>)> {
    let (before, item) = last_list(text, "### Snapshot")?;
    let path = item.strip_prefix(LINK)?.strip_suffix(')').filter(|path| !path.contains('\n'))?;
    Some((before, Snapshot::Linked(path)))
}

fn inline(text: &str) -> Option<(&str, Snapshot<'_>)> {
    let (before, tree) = split_items(strip_line(text, "```")?, aria::is_item);
    let before = strip_line(before, "```yaml")?;
    if let Some(before) = strip_line(before, "- Page Snapshot:") {
        return Some((
            before,
            if aria::is_incremental(tree) { Snapshot::Changes(tree) } else { Snapshot::Inline(tree) },
        ));
    }
    Some((strip_line(before, "### Snapshot").or(before.is_empty().then_some(before))?, Snapshot::Inline(tree)))
}
