//! Gathering every row of one page of a list, and saying what is missing.

use std::time::{Duration, Instant};

use pith_browser::tab::{Screen, ScrollEnd, ScrolledThrough};
use pith_view::Sheet;
use pith_view::pager::List;
use pith_view::table::{Collector, table_in};
use pith_view::tree::{Flags, Node, Tree};

use crate::data::{Gap, Purpose};
use crate::{Outcome, Progress, Session};

/// Progress is reported no more often than this, which is as often as a person could follow it.
const PROGRESS_INTERVAL: Duration = Duration::from_millis(500);

impl Session {
    /// Every row and column of a node, scrolling if need be, and what they lack. `lists` are those of its page.
    pub(super) async fn gather(
        &mut self,
        tree: &Tree,
        node: &Node,
        lists: &[List<'_>],
    ) -> Outcome<(Sheet, Option<Gap>)> {
        let (mut sheet, gap) = if node.is(Flags::VIRTUAL) {
            let (tab, mut report) = (self.tab().await?, self.progress_reporter(Progress::Read));
            let mut collector = Collector::default();
            let mut collect = |screen: &Screen| {
                report(screen.share);
                if let Some(list) = screen.tree.root.get(node.key) {
                    collector.add(list, &screen.rows, screen.column_pass);
                }
                false
            };
            tab.begin().await?;
            let scrolled = tab.scroll_through(node.key, self.call.last_moment(), true, &mut collect).await?;
            finish_scrolling(collector, scrolled, node, Purpose::Read)
        } else {
            let list = lists.iter().find(|list| list.node.key == node.key);
            let sheet = list.map_or_else(|| Sheet::of(node), drawn_rows);
            let (rows, total) = sheet.progress();
            (sheet, (rows < total).then_some(Gap::MissingRows { rows, total }))
        };
        if let Some(head) = table_in(node).and_then(|table| table_before(tree, table)) {
            sheet.take_header_from(&Sheet::of(head));
        }
        let gap_in_columns = if !sheet.lines_up() {
            Some(Gap::Misaligned)
        } else if !sheet.has_all_columns() {
            Some(Gap::MissingColumns)
        } else {
            None
        };
        Ok((sheet, gap.or(gap_in_columns)))
    }

    /// A function that passes a share, in percent, on to whoever listens for progress.
    pub(crate) fn progress_reporter(&self, progress: fn(u32) -> Progress) -> impl FnMut(u32) + Send + use<> {
        let (reporter, mut last) = (self.call.reporter.clone(), None::<Instant>);
        move |share| {
            if let Some(reporter) = &reporter
                && last.is_none_or(|at| at.elapsed() > PROGRESS_INTERVAL)
            {
                last = Some(Instant::now());
                reporter(progress(share));
            }
        }
    }
}

/// The rows that a list draws now.
pub(crate) fn drawn_rows(list: &List) -> Sheet {
    if !list.node.is_table() && !list.node.is(Flags::VIRTUAL) {
        return Sheet::of_items(&list.items);
    }
    let mut sheet = Sheet::of(list.node);
    if list.ends_in_pager {
        sheet.drop_last_row();
    }
    sheet
}

/// The table that directly precedes another. Grids with a fixed header keep that in a table of its own.
fn table_before<'a>(tree: &'a Tree, table: &Node) -> Option<&'a Node> {
    let shown = tree.root.select(&|node| node.is_table() || node.children.is_empty() && node.size() > 0);
    let at = shown.iter().position(|node| node.key == table.key)?;
    shown[..at].last().copied().filter(|before| before.is_table())
}

/// The rows that scrolling through a list has gathered, and what they lack.
pub(crate) fn finish_scrolling(
    collector: Collector,
    scrolled: ScrolledThrough,
    list: &Node,
    purpose: Purpose,
) -> (Sheet, Option<Gap>) {
    let (has_changed, went_by_text) = (collector.has_changed(), collector.went_by_text());
    let sheet = collector.into_sheet();
    let (rows, total) = sheet.progress();
    let (rows, total) = (rows + scrolled.rows_passed, total.max(scrolled.stated_rows));
    let states_total = scrolled.stated_rows > 0 || table_in(list).is_some_and(|table| table.extra().rows > 0);
    // A list that states no total has one that is estimated from its height, good to a tenth.
    let estimate = list.extra().rows as usize;
    let gap = match scrolled.end {
        ScrollEnd::Stopped => Some(Gap::StoppedAtMatch),
        ScrollEnd::TimedOut(share) if purpose == Purpose::Search => Some(Gap::SearchTimedOut { share }),
        ScrollEnd::TimedOut(share) => Some(Gap::ReadTimedOut { share, rows, total: total.max(estimate) }),
        ScrollEnd::Abandoned(share) => Some(Gap::StoppedDrawing { share }),
        ScrollEnd::Whole if has_changed => Some(Gap::RowsChanged),
        ScrollEnd::Whole if scrolled.has_holes && (rows < total || !states_total) => Some(Gap::UnloadedRows),
        ScrollEnd::Whole if rows < total => Some(Gap::MissingRows { rows, total }),
        ScrollEnd::Whole if went_by_text && rows * 10 < estimate * 9 => {
            Some(Gap::MergedItems { rows, total: estimate })
        }
        ScrollEnd::Whole => None,
    };
    (sheet, gap)
}
