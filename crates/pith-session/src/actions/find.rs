//! Searching the page, and the lists and grids that draw only a part of themselves.

use pith_browser::tab::{Swept, Tab};
use pith_view::tree::{Flags, Key, Node, Tree};
use pith_view::{BadPattern, Query, Sheet};

use crate::action::Sought;
use crate::data::{Gap, Matches};
use crate::{Data, Outcome, Progress, Session};

impl Sought {
    /// The query for it.
    pub fn query(&self) -> Result<Query, BadPattern> {
        match self {
            Self::Text(text) => Query::text(text),
            Self::Regex(source) => Query::regex(source),
        }
    }
}

impl Session {
    pub(crate) async fn find(&mut self, sought: &Sought, rows_wanted: usize) -> Outcome<Data> {
        let query = sought.query()?;
        let mut tree = self.look().await?;
        let areas: Vec<Key> = tree.root.select(&|node| node.is(Flags::VIRTUAL)).iter().map(|node| node.key).collect();
        let scrolled_from = (!areas.is_empty()).then(|| tree.clone());
        let is_found = !areas.is_empty() && self.viewer.find(&tree, &tree.root, &query).has_whole_match();
        let (mut rows, mut gaps) = (Vec::new(), Vec::new());
        for area in areas {
            let is_drawn = tree.root.get(area).is_some_and(|node| draws_match(node, &query));
            if is_drawn || !is_found {
                rows.extend(self.search_area(area, &query, rows_wanted, is_drawn, &mut gaps).await?);
            } else {
                gaps.push(Gap::SearchedAsDrawn);
            }
            tree = self.look().await?;
        }
        let lines = self.viewer.find(&tree, &tree.root, &query);
        if (!lines.has_whole_match() || lines.total > 1) && has_further_pages(&tree) {
            gaps.push(Gap::FurtherPages);
        }
        Ok(Data::Matches(Matches { tree, scrolled_from, lines, rows, gaps }))
    }

    /// Scrolls an area until `wanted` rows have matched, and leaves the last in view. Gives the rows with all their
    /// columns, if the page's own lines cannot.
    async fn search_area(
        &mut self,
        area: Key,
        query: &Query,
        wanted: usize,
        is_drawn: bool,
        gaps: &mut Vec<Gap>,
    ) -> Outcome<Option<Sheet>> {
        let tab = self.tab().await?;
        let (mut sheet, mut report) = (Sheet::default(), self.progress_reporter(Progress::Searched));
        let mut has_enough = |tree: &Tree, share: u32| {
            report(share);
            let Some(node) = tree.root.get(area).filter(|node| draws_match(node, query)) else { return false };
            sheet.add(node);
            sheet.keep(|cells| row_matches(cells, query));
            wanted <= 1 || sheet.progress().0 >= wanted
        };
        tab.begin().await?;
        let is_here = is_drawn && has_enough(&tab.capture().await?, 0);
        let swept = if is_here {
            Swept::Stopped
        } else {
            tab.sweep(area, self.call.last_moment(), true, &mut has_enough).await?
        };
        match swept {
            Swept::Stopped => gaps.push(Gap::StoppedAtMatch),
            Swept::Late(share) => gaps.push(Gap::SearchTimedOut { share }),
            Swept::Whole => {}
        }
        if let Some(row) = sheet.first_row().filter(|_| swept == Swept::Stopped && !is_here) {
            tab.show_row(area, row).await?;
        }
        let lacks_something = |node: &Node| !Sheet::of(node).has_all_columns() || !draws_match(node, query);
        let says_more = widen(&tab, area, query, &mut sheet).await?
            || self.look().await?.root.get(area).is_some_and(lacks_something);
        Ok((sheet.progress().0 > 0 && (says_more || wanted > 1)).then_some(sheet))
    }
}

fn has_further_pages(tree: &Tree) -> bool {
    let is_pager =
        |node: &Node| node.is_control() && matches!(&*node.name.to_lowercase(), "2" | "page 2" | "next page");
    tree.root.select(&is_pager).iter().any(|node| !node.is(Flags::DISABLED))
}

/// Whether a row matches, as a person reads it or as a view prints it.
fn row_matches(cells: &[&str], query: &Query) -> bool {
    [" ", " | "].iter().any(|gap| query.matches(&cells.join(gap)))
}

/// Whether the part of an area that is drawn has a match.
fn draws_match(area: &Node, query: &Query) -> bool {
    Sheet::of(area).rows().any(|cells| row_matches(&cells, query))
}

/// Adds to the matching rows in view their columns that are out of sight, and says whether there are such.
async fn widen(tab: &Tab, area: Key, query: &Query, sheet: &mut Sheet) -> Outcome<bool> {
    if sheet.progress().0 == 0 || sheet.has_all_columns() {
        return Ok(false);
    }
    let mut add = |tree: &Tree| {
        if let Some(node) = tree.root.get(area) {
            sheet.add(node);
        }
    };
    tab.sweep_across(area, &mut add).await?;
    sheet.keep(|cells| row_matches(cells, query));
    Ok(true)
}
