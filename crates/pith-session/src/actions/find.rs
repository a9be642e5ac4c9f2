//! Searching the page, the lists and grids that draw only a part of themselves, and a list's further pages.

use std::collections::BTreeSet;
use std::sync::Arc;

use pith_browser::tab::{Screen, ScrollEnd, ScrolledThrough};
use pith_view::pager::{self, List, Next};
use pith_view::table::Collector;
use pith_view::tree::{Flags, Key, Node, Tree};
use pith_view::{BadPattern, Query, Sheet};

use super::read::pages::{PageTurner, is_worth_scrolling, list_of, other_pages, pages_left};
use super::read::rows::{drawn_rows, finish_scrolling};
use super::read::unreached_in;
use crate::action::Sought;
use crate::data::{Gap, Matches, PagesEnd, Paging, Purpose, WayOn};
use crate::{Data, Outcome, Progress, Session};

/// A list that draws only a part of itself, and has no more rows than this, is searched to its end in a second or two.
const SHORT_LIST: u32 = 200;
/// Its later matches are given if there are no more than a reply lists.
const MATCHES_IN_SHORT_LIST: usize = 10;

impl Sought {
    /// The query for it.
    pub fn query(&self) -> Result<Query, BadPattern> {
        match self {
            Self::Text(text) => Query::text(text),
            Self::Regex(source) => Query::regex(source),
        }
    }
}

/// What scrolling through one long list found.
struct ListSearch {
    list: Key,
    rows_seen: usize,
    matching: Sheet,
    /// The page's own lines cannot give all that `matching` holds.
    says_more: bool,
    gap: Option<Gap>,
}

impl Session {
    pub(crate) async fn find(&mut self, sought: &Sought, rows_wanted: usize, pages: usize) -> Outcome<Data> {
        let query = sought.query()?;
        let tree = self.look().await?;
        if pages > 1 {
            let lists = pager::lists(&tree);
            let list = lists.iter().find(|list| list.pager.is_some()).or(lists.iter().find(|list| list.is_main));
            if let Some(list) = list {
                let mut turner = PageTurner::new(tree.clone(), list.node.key);
                turner.is_backward =
                    list.pager.is_some_and(|pager| matches!((pager.next, pager.back()), (Next::End, Next::Control(_))));
                let matches = self.search_pages(turner, &query, rows_wanted, pages).await?;
                query.check()?;
                return Ok(Data::Matches(matches));
            }
        }
        let (mut matches, _) = self.search_page(tree, &query, rows_wanted).await?;
        self.mind_other_pages(&mut matches, &query).await?;
        query.check()?;
        if matches.is_empty() && matches.tree.root.unseen() > 0 {
            matches.gaps.push(Gap::Unseen(matches.tree.root.unseen()));
        }
        Ok(Data::Matches(matches))
    }

    /// Searches the page as it is, scrolling through its long lists.
    async fn search_page(
        &mut self,
        mut tree: Arc<Tree>,
        query: &Query,
        rows_wanted: usize,
    ) -> Outcome<(Matches, Vec<ListSearch>)> {
        let long_lists: Vec<Key> =
            tree.root.select(&|node| node.is(Flags::VIRTUAL)).iter().map(|node| node.key).collect();
        let scrolled_from = (!long_lists.is_empty()).then(|| tree.clone());
        let is_found = !long_lists.is_empty() && self.viewer.find(&tree, &tree.root, query).has_whole_match();
        let (mut searches, mut gaps) = (Vec::new(), Vec::new());
        for key in long_lists {
            let Some(list) = tree.root.get(key) else { continue };
            let is_drawn = draws_match(list, query);
            if is_drawn || !is_found || rows_wanted > 1 {
                let search = if rows_wanted == 1 && (1..=SHORT_LIST).contains(&list.extra().rows) {
                    self.search_short_list(list, query, is_drawn).await?
                } else {
                    self.search_list(list, query, rows_wanted, is_drawn).await?
                };
                gaps.extend(search.gap.clone());
                searches.push(search);
                tree = self.look().await?;
            } else {
                gaps.push(Gap::SearchedAsDrawn);
            }
        }
        let lines = self.viewer.find(&tree, &tree.root, query);
        if !lines.is_one_whole_match() {
            gaps.extend(unreached_in(&tree.root));
        }
        let rows = searches.iter().filter(|search| search.says_more).map(|search| search.matching.clone()).collect();
        Ok((Matches { tree, scrolled_from, lines, rows, gaps, paging: None }, searches))
    }

    /// Adds that a list has other pages, unless the search has found the one thing it was after beside the list.
    async fn mind_other_pages(&mut self, matches: &mut Matches, query: &Query) -> Outcome {
        let tree = matches.tree.clone();
        let lists = pager::lists(&tree);
        if matches.is_empty()
            && let Some(list) = lists.iter().find(|list| is_worth_scrolling(list))
        {
            if let Some(grown) = self.grow(list).await? {
                matches.lines = self.viewer.find(&grown, &grown.root, query);
                matches.scrolled_from.get_or_insert(tree.clone());
                matches.tree = grown;
                matches.gaps.push(Gap::FurtherPages { purpose: Purpose::Search, way: WayOn::Scroll });
                return Ok(());
            }
            if list.pager.is_some_and(|pager| matches!(pager.next, Next::Scroll)) {
                return Ok(());
            }
        }
        let matters = |list: &&List| {
            list.pager.is_some()
                && (!matches.lines.is_one_whole_match() || list.items.iter().any(|item| query.is_in(item)))
        };
        let gap = lists.iter().filter(matters).find_map(|list| other_pages(list, Purpose::Search));
        matches.gaps.extend(gap);
        Ok(())
    }

    /// Searches a list's pages until `wanted` of its rows have matched, and stays on the last page that it saw.
    async fn search_pages(
        &mut self,
        mut turner: PageTurner,
        query: &Query,
        wanted: usize,
        most: usize,
    ) -> Outcome<Matches> {
        let (mut earlier_matches, mut earlier_rows, mut gaps) = (Sheet::default(), 0, Vec::new());
        // Of the page before: its drawn rows, those that match, and how many it has.
        let mut last_page: Option<(Sheet, Sheet, usize)> = None;
        let mut began_late = false;
        loop {
            let (mut matches, searches) = self.search_page(turner.tree.clone(), query, wanted).await?;
            let tree = matches.tree.clone();
            let lists = pager::lists(&tree);
            let list = list_of(&lists, turner.list);
            began_late |= turner.pages == 1 && list.and_then(|list| list.pager).is_some_and(|pager| pager.has_earlier);
            let drawn = list.map(drawn_rows).unwrap_or_default();
            let (mut matching, rows) = match searches.into_iter().find(|search| search.list == turner.list) {
                Some(search) => (search.matching, search.rows_seen),
                None => (drawn.clone(), drawn.progress().0),
            };
            matching.keep(|cells| row_matches(cells, query));
            // A long list with no pager has only grown, and was searched from its start again.
            let has_grown = list.is_some_and(|list| list.pager.is_none() && list.node.is(Flags::VIRTUAL));
            if let Some((_, matching, rows)) =
                last_page.take().filter(|(before, ..)| !has_grown && !drawn.continues(before))
            {
                earlier_matches.extend(matching);
                earlier_rows += rows;
            }
            // A grid may state the rows of all its pages.
            for gap in std::mem::take(&mut matches.gaps) {
                if !matches!(gap, Gap::MissingRows { .. }) && !gaps.contains(&gap) {
                    gaps.push(gap);
                }
            }
            let has_enough = earlier_matches.progress().0 + matching.progress().0 >= wanted.max(1);
            let end = if has_enough { Some(PagesEnd::Matched) } else { self.turn_page(&mut turner, most).await? };
            let Some(end) = end else {
                last_page = Some((drawn, matching, rows));
                continue;
            };
            gaps.extend(pages_left(&turner, end, began_late, Purpose::Search));
            if earlier_matches.progress().0 > 0 {
                earlier_matches.extend(matching);
                matches.rows = vec![earlier_matches];
            }
            let paging = Paging { pages: turner.pages, rows: earlier_rows + rows, end };
            return Ok(Matches { gaps, paging: Some(paging), ..matches });
        }
    }

    /// Gathers a short list's matches, since a later one may correct the first, and leaves the first of them in view.
    async fn search_short_list(&mut self, list: &Node, query: &Query, is_drawn: bool) -> Outcome<ListSearch> {
        let first = Box::pin(self.search_list(list, query, 1, is_drawn)).await?;
        if first.gap != Some(Gap::StoppedAtMatch) {
            return Ok(first);
        }
        // A search that never has enough goes through the whole list, and back to where it was.
        let all = Box::pin(self.search_list(list, query, usize::MAX, false)).await?;
        Ok(match all.matching.progress().0 {
            1 => ListSearch { says_more: first.says_more, ..all },
            2..=MATCHES_IN_SHORT_LIST => all,
            _ => first,
        })
    }

    /// Scrolls a long list until `wanted` rows have matched, and leaves the first of them in view.
    async fn search_list(&mut self, list: &Node, query: &Query, wanted: usize, is_drawn: bool) -> Outcome<ListSearch> {
        let (tab, key) = (self.tab().await?, list.key);
        let mut report = self.progress_reporter(Progress::Searched);
        let (mut collector, mut matched) = (Collector::default(), BTreeSet::new());
        let mut has_enough = |screen: &Screen| {
            report(screen.share);
            if let Some(list) = screen.tree.root.get(key) {
                let rows = collector.add(list, &screen.rows, screen.column_pass);
                matched.extend(rows.iter().filter(|(_, cells)| row_matches(cells, query)).map(|(row, _)| *row));
            }
            matched.len() >= wanted.max(1)
        };
        tab.begin().await?;
        let mut drawn_matches = Sheet::of(list);
        drawn_matches.keep(|cells| row_matches(cells, query));
        let is_here = is_drawn && drawn_matches.progress().0 >= wanted && has_enough(&tab.screen_of(key).await?);
        let scrolled = if is_here {
            ScrolledThrough { end: ScrollEnd::Stopped, has_holes: false, stated_rows: 0, rows_passed: 0 }
        } else {
            tab.search_through(key, self.call.last_moment(), query.plain_text(), &mut has_enough).await?
        };
        let first = matched.first().and_then(|&row| collector.stated_number(row));
        if let Some(row) = first.filter(|_| scrolled.end == ScrollEnd::Stopped && !is_here) {
            tab.show_row(key, row).await?;
        }

        let lacks_columns = !matched.is_empty() && !collector.has_all_columns();
        if lacks_columns {
            let mut widen = |screen: &Screen| {
                if let Some(list) = screen.tree.root.get(key) {
                    collector.add(list, &screen.rows, screen.column_pass);
                }
            };
            tab.scroll_across(key, &mut widen).await?;
        }
        let (mut matching, gap) = finish_scrolling(collector, scrolled, list, Purpose::Search);
        let rows_seen = matching.progress().0 + scrolled.rows_passed;
        matching.keep(|cells| row_matches(cells, query));
        let shows_less = |list: &Node| !Sheet::of(list).has_all_columns() || !draws_match(list, query);
        let says_more = matching.progress().0 > 0
            && (lacks_columns || wanted > 1 || self.look().await?.root.get(key).is_none_or(shows_less));
        Ok(ListSearch { list: key, rows_seen, matching, says_more, gap })
    }
}

/// Whether a row matches, as a person reads it or as a view prints it.
fn row_matches(cells: &[&str], query: &Query) -> bool {
    [" ", " | "].iter().any(|gap| query.matches(&cells.join(gap)))
}

/// Whether the part of a list that is drawn has a match.
fn draws_match(list: &Node, query: &Query) -> bool {
    Sheet::of(list).rows().any(|cells| row_matches(&cells, query))
}
