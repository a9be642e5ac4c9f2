//! What a search or a reading did not reach.

use pith_session::data::Gap;
use pith_view::{Safe, safe};

use super::voice::Voice;

impl Voice<'_> {
    pub(super) fn gap(self, gap: &Gap) -> Safe {
        match gap {
            Gap::SearchedAsDrawn => {
                "a long list was searched only as far as it is drawn; browser_read with a query searches it all".into()
            }
            Gap::ReadAsDrawn => {
                "a long list is given only as far as it is drawn; read it with a target or a query".into()
            }
            Gap::StoppedAtMatch => "the long list may have more matches; browser_read with a query gives all".into(),
            Gap::SearchTimedOut { share } => {
                safe!("time ran out after {}% of the long list; filter it, or scroll and search again", share)
            }
            Gap::FurtherPages => "a list here has more pages, which were not searched".into(),
            Gap::ReadTimedOut { share, rows, total } => safe!(
                "incomplete: time ran out {}% of the way, with {} of {} rows; filter the table and read the rest",
                share,
                rows,
                total
            ),
            Gap::MissingRows { rows, total } => {
                safe!("incomplete: scrolling reached {} of {} rows; the others may be on further pages", rows, total)
            }
            Gap::MergedItems { rows, total } => safe!(
                "incomplete: {} different items of about {}; items with the same text may have been counted as one",
                rows,
                total
            ),
            Gap::Misaligned => {
                "incomplete: the table is too large to line up, so cells may not be under their columns".into()
            }
            Gap::MissingColumns => "incomplete: scrolling did not reach every column".into(),
        }
    }
}
