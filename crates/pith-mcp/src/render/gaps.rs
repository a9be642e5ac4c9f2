//! What a search or a reading did not reach, or could not add to a file.

use pith_session::data::{Gap, PagesEnd, Paging, Purpose, WayOn};
use pith_session::files::WhyNotAdded;
use pith_view::table::Mismatch;
use pith_view::text::counted;
use pith_view::tree::{Flags, Tree};
use pith_view::{Role, Safe, named, safe};

use super::readings::LONGEST_COLUMNS;
use super::voice::Voice;

/// A search that finds nothing names so many of the tabs that it has not looked behind.
const MOST_TABS_NAMED: usize = 6;
/// In characters: enough of a row to know it again.
const LONGEST_ROW: usize = 60;

impl Voice<'_> {
    pub(super) fn gap(self, gap: &Gap) -> Safe {
        match gap {
            Gap::Unseen(characters) => pith_view::text::unseen_note(*characters),
            Gap::SearchedAsDrawn => {
                "a long list was searched only as far as it is drawn; with maxResults over 1, all of it is".into()
            }
            Gap::ReadAsDrawn(list) => {
                safe!("a long list is given only as far as it is drawn; to read it all, give {} as the target", list)
            }
            Gap::OtherTables { count, first } => {
                let named = first.iter().map(|(table, rows)| safe!("{} of {}", table, counted(*rows, "row")));
                safe!(
                    "{} not read; give one as the target: {}",
                    counted(*count, "other table"),
                    Safe::join(named, ", ")
                )
            }
            Gap::NoteAmongRows(text) => {
                safe!("rows such as {} span all columns, and may be titles or notes", self.quoted(text, LONGEST_ROW))
            }
            Gap::NoteForRows(text) => safe!("in place of rows, the table says {}", self.quoted(text, LONGEST_ROW)),
            Gap::RepeatedRow(text) => {
                safe!(
                    "the row {} ends several pages, as a total would, and is given for each",
                    self.quoted(text, LONGEST_ROW)
                )
            }
            Gap::StoppedAtMatch => "the long list may have more matches; a higher maxResults gives them".into(),
            Gap::SearchTimedOut { share } => {
                safe!("time ran out after {}% of the long list; filter it, or scroll and search again", share)
            }
            Gap::FurtherPages { purpose, way } => further_pages(*purpose, way),
            Gap::EarlierPages(purpose) => safe!("a list here has earlier pages, which were not {}", done(*purpose)),
            Gap::StoppedDrawing { share } => {
                safe!("incomplete: the long list drew no more rows after {}% of it; scroll it and try again", share)
            }
            Gap::UnloadedRows => "incomplete: some rows of the long list did not load, and are left out".into(),
            Gap::RowsChanged => {
                "incomplete: rows came, went or moved while the long list was scrolled, so some may be missing".into()
            }
            Gap::Uncaptured { frames, has_other_parts: false } => safe!(
                "incomplete: {} not looked into, being past the limit or slow to answer",
                counted(*frames, "frame")
            ),
            Gap::Uncaptured { .. } => "incomplete: the page is too large or too deep, and a part is left out".into(),
            Gap::ReadTimedOut { share, rows, total } => safe!(
                "incomplete: time ran out {}% of the way, with {} of {} rows; filter the table and read the rest",
                share,
                rows,
                total
            ),
            Gap::MissingRows { rows, total } => {
                safe!(
                    "incomplete: reached {} of {} rows of a table; the others may be hidden, or on other pages",
                    rows,
                    total
                )
            }
            Gap::MergedItems { rows, total } => safe!(
                "incomplete: {} different items of about {}; items with the same text may have been counted as one",
                rows,
                total
            ),
            Gap::Misaligned => {
                "incomplete: the table is too large to line up, so cells may not be under their columns".into()
            }
            Gap::MissingColumns => {
                "incomplete: the table counts more columns than scrolling reached; they may be switched off".into()
            }
        }
    }

    /// `57 rows on 6 pages, to the end`.
    pub(super) fn paging(self, paging: Paging) -> Safe {
        let end = match paging.end {
            PagesEnd::LastPage => "to the end",
            PagesEnd::FirstPage => "from the last back to the first",
            PagesEnd::Matched => "as far as the match",
            PagesEnd::Unfinished => "not to the end",
            PagesEnd::TimedOut => "not to the end: time ran out",
            PagesEnd::Stalled => "perhaps not to the end: the next page did not come",
        };
        safe!("{} on {}, {}", counted(paging.rows, "row"), counted(paging.pages, "page"), end)
    }

    /// Why a file is as it was, and what to do.
    pub(super) fn not_added(self, why: &WhyNotAdded) -> (Safe, &'static str) {
        let columns = |names: &[String]| self.inline(&names.join(", "), LONGEST_COLUMNS);
        match why {
            WhyNotAdded::Mismatch(Mismatch::Columns { theirs, ours }) => (
                safe!("its columns are {}, and these rows have {}", columns(theirs), columns(ours)),
                "give another filename",
            ),
            WhyNotAdded::Mismatch(Mismatch::NotAnArray) => ("it is not one JSON array".into(), "give another filename"),
            WhyNotAdded::NoRows => ("this target has no rows".into(), "give a table, or a filename such as notes.md"),
            WhyNotAdded::NotUnicode => ("it is not Unicode text".into(), "save it as UTF-8, or give another filename"),
            WhyNotAdded::TooLarge => ("it is too large".into(), "give another filename"),
        }
    }
}

/// The tabs of the page whose panels are not shown. What a search has missed is often behind one.
pub(super) fn closed_tabs(tree: &Tree) -> Option<Safe> {
    let within = tree.modal().unwrap_or(&tree.root);
    let tabs = within.select(&|node| node.role == Role::Tab);
    let (open, closed): (Vec<_>, Vec<_>) = tabs.into_iter().partition(|tab| tab.is(Flags::SELECTED));
    let more = (closed.len() > MOST_TABS_NAMED).then(|| safe!("{} more", closed.len() - MOST_TABS_NAMED));
    let names = closed.iter().take(MOST_TABS_NAMED).map(|tab| named::describe(tab)).chain(more);
    (!open.is_empty() && !closed.is_empty()).then(|| safe!("not open, so not searched: {}", Safe::join(names, ", ")))
}

fn done(purpose: Purpose) -> &'static str {
    match purpose {
        Purpose::Search => "searched",
        Purpose::Read => "read",
    }
}

fn further_pages(purpose: Purpose, way: &WayOn) -> Safe {
    match way {
        WayOn::Control(control) => {
            safe!("a list here has more pages, which were not {}; give `pages`, or press {}", done(purpose), control)
        }
        WayOn::Scroll => {
            safe!(
                "a list here loads as it is scrolled, and may have more rows than were {}; give `pages`",
                done(purpose)
            )
        }
        WayOn::Unknown => safe!("a list here has more pages, which were not {}", done(purpose)),
    }
}
