//! A list's further pages: saying that there are some, and going to the next.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use pith_browser::tab::Click;
use pith_view::Sheet;
use pith_view::pager::{self, List, Next};
use pith_view::table::table_in;
use pith_view::tree::{Flags, Key, Node, Tree};

use super::rows::drawn_rows;
use crate::data::{Gap, PagesEnd, Purpose, WayOn};
use crate::patience::Patience;
use crate::{Element, Outcome, Performed, Session};

/// How long a list may take to change after its page has settled. Settling does not wait for timers this long.
const TURN_PATIENCE: Duration = Duration::from_secs(2);
/// No page is turned with less of the call left than this, which one page may take to come and be read.
const TIME_FOR_A_PAGE: Duration = Duration::from_secs(5);
/// An endless list has at least so many rows at first, to fill a screen, and at most so many.
const FEWEST_ENDLESS_ROWS: usize = 5;
const MOST_ENDLESS_ROWS: usize = 1000;

/// The page, and the list on it, that a way through the pages of a list has come to.
pub(crate) struct PageTurner {
    pub tree: Arc<Tree>,
    pub list: Key,
    /// How many pages have been seen, this one included.
    pub pages: usize,
    /// The signatures of their rows, by which a pager that goes round is noticed.
    seen: HashSet<u64>,
    /// It goes from the last page towards the first.
    pub is_backward: bool,
}

impl PageTurner {
    pub fn new(tree: Arc<Tree>, list: Key) -> Self {
        Self { tree, list, pages: 1, seen: HashSet::new(), is_backward: false }
    }
}

impl Session {
    /// Goes on to the list's next page, or says why not. `most` is the number of pages that may be seen.
    pub(crate) async fn turn_page(&mut self, turner: &mut PageTurner, most: usize) -> Outcome<Option<PagesEnd>> {
        let tree = self.look().await?;
        turner.tree = tree.clone();
        let lists = pager::lists(&tree);
        let Some(list) = list_of(&lists, turner.list) else { return Ok(Some(PagesEnd::LastPage)) };
        let next = list.pager.map(|pager| if turner.is_backward { pager.back() } else { pager.next });
        let control = match next {
            Some(Next::End) if turner.is_backward => return Ok(Some(PagesEnd::FirstPage)),
            Some(Next::End) => return Ok(Some(PagesEnd::LastPage)),
            Some(Next::Control(control)) => Some(control),
            _ if may_be_endless(list) => None,
            Some(Next::Unknown) => return Ok(Some(PagesEnd::Unfinished)),
            _ => return Ok(Some(PagesEnd::LastPage)),
        };
        if turner.pages >= most {
            return Ok(Some(PagesEnd::Unfinished));
        }
        if self.call.time_left() < TIME_FOR_A_PAGE {
            return Ok(Some(PagesEnd::TimedOut));
        }
        let turned = match control {
            Some(control) => self.press_next(control, list, &mut turner.seen).await?,
            None => self.grow(list).await?.map(|tree| (tree, list.node.key)),
        };
        let Some((tree, key)) = turned else {
            turner.tree = self.look().await?;
            return Ok(Some(match next {
                Some(Next::Control(_)) => PagesEnd::Stalled,
                Some(Next::Unknown) => PagesEnd::Unfinished,
                _ => PagesEnd::LastPage,
            }));
        };
        (turner.tree, turner.list) = (tree, key);
        turner.pages += 1;
        Ok(None)
    }

    /// Presses a pager's control, and gives the page and the list once that shows rows which were not seen before.
    async fn press_next(
        &mut self,
        control: &Node,
        list: &List<'_>,
        seen: &mut HashSet<u64>,
    ) -> Outcome<Option<(Arc<Tree>, Key)>> {
        let before = drawn_rows(list);
        seen.insert(before.signature());
        self.prepare_to_commit().await?;
        let element = self.with_locator(Element::of(control)).await;
        let tab = self.begin_input().await?;
        let sent = tab.click(control.key, &Click::default()).await;
        // The rows that were read are worth more than the reason why the next could not be.
        if self.complete(&tab, sent, Performed::Clicked { element, click: Click::default() }).await.is_err()
            || self.page_status().dialog.is_some()
        {
            return Ok(None);
        }
        let patience = Patience::new(TURN_PATIENCE);
        loop {
            let tree = self.look().await?;
            let lists = pager::lists(&tree);
            if let Some(now) = same_list(&lists, list, &before) {
                let rows = drawn_rows(now);
                // While a page loads, a list often has no rows, or one that says so, and its pager is off or gone.
                let leads_on = now.pager.is_some_and(|pager| matches!(pager.next, Next::Control(_)));
                let is_loading = now.node.is(Flags::BUSY) || rows.progress().0 <= 1 && !leads_on;
                if !seen.contains(&rows.signature()) && (!is_loading || patience.is_over()) {
                    return Ok(Some((tree.clone(), now.node.key)));
                }
            }
            if patience.is_over() {
                // One or two cards on a last page are not known for a list, but what held the others holds them.
                let holder = tree.root.get(list.node.key).filter(|_| list_of(&lists, list.node.key).is_none());
                let has_rows = holder.is_some_and(|holder| !holder.is_table() && holder.size() > 0);
                return Ok(has_rows.then(|| (tree.clone(), list.node.key)));
            }
            patience.pause().await;
        }
    }

    /// Scrolls to a list's end and back. Gives the page if the list has more rows for it.
    pub(crate) async fn grow(&mut self, list: &List<'_>) -> Outcome<Option<Arc<Tree>>> {
        let Some(last) = list.items.last().filter(|last| last.key.id != 0) else { return Ok(None) };
        // A list that is drawn anew meanwhile, or a page that a dialog holds, is left as it was read.
        if !self.tab().await?.visit_end(last.key).await.unwrap_or(false) {
            return Ok(None);
        }
        let tree = self.look().await?;
        // With more rows, a list may begin to draw only some of them.
        let has_grown = list_of(&pager::lists(&tree), list.node.key)
            .is_some_and(|now| now.items.len() > list.items.len() || now.node.is(Flags::VIRTUAL));
        Ok(has_grown.then_some(tree))
    }
}

/// The list that a node is, or that is its table.
pub(crate) fn list_of<'a, 'b>(lists: &'b [List<'a>], key: Key) -> Option<&'b List<'a>> {
    let is_its_table = |list: &&List| table_in(list.node).is_some_and(|table| table.key == key);
    lists.iter().find(|list| list.node.key == key).or_else(|| lists.iter().find(is_its_table))
}

/// The list that has taken another's place, on a page that may be new.
fn same_list<'a, 'b>(lists: &'b [List<'a>], earlier: &List, rows: &Sheet) -> Option<&'b List<'a>> {
    let is_alike = |list: &&List| list.node.role == earlier.node.role && drawn_rows(list).columns() == rows.columns();
    let mut alike = lists.iter().filter(is_alike);
    list_of(lists, earlier.node.key)
        .or_else(|| alike.clone().find(|list| list.pager.is_some()))
        .or_else(|| alike.next())
}

/// Whether only scrolling to its end can tell that a list has no more rows. A long list is scrolled through anyway.
pub(crate) fn may_be_endless(list: &List) -> bool {
    let is_long_enough = list.is_main && list.items.len() >= FEWEST_ENDLESS_ROWS;
    let may_load = match list.pager.map(|pager| pager.next) {
        Some(Next::Scroll) => true,
        None | Some(Next::Unknown) => is_long_enough,
        Some(Next::Control(_) | Next::End) => false,
    };
    may_load && !list.node.is(Flags::VIRTUAL)
}

/// Whether it is worth finding that out unasked. An endless list is never this long at first, and a look at a table
/// that is takes long.
pub(crate) fn is_worth_scrolling(list: &List) -> bool {
    may_be_endless(list) && list.items.len() <= MOST_ENDLESS_ROWS
}

/// The pages of a list that are not the one on the screen.
pub(crate) fn other_pages(list: &List, purpose: Purpose) -> Option<Gap> {
    let pager = list.pager?;
    let way = match pager.next {
        Next::Control(control) => WayOn::Control(pager::with_ref(control)),
        Next::Scroll => WayOn::Scroll,
        Next::Unknown => WayOn::Unknown,
        Next::End => return pager.has_earlier.then_some(Gap::EarlierPages(purpose)),
    };
    Some(Gap::FurtherPages { purpose, way })
}

/// What a way through the pages has left out. `began_late` says that the first page seen was not the list's first.
pub(crate) fn pages_left(turner: &PageTurner, end: PagesEnd, began_late: bool, purpose: Purpose) -> Vec<Gap> {
    let mut gaps = Vec::new();
    let lists = pager::lists(&turner.tree);
    if turner.is_backward {
        let pager = list_of(&lists, turner.list).and_then(|list| list.pager);
        return Vec::from_iter(pager.filter(|pager| pager.has_earlier).map(|_| Gap::EarlierPages(purpose)));
    }
    if end != PagesEnd::LastPage {
        match list_of(&lists, turner.list) {
            Some(list) if list.pager.is_none() && may_be_endless(list) && end != PagesEnd::Matched => {
                gaps.push(Gap::FurtherPages { purpose, way: WayOn::Scroll });
            }
            Some(list) => gaps.extend(other_pages(list, purpose).filter(|gap| matches!(gap, Gap::FurtherPages { .. }))),
            None => {}
        }
    }
    if began_late {
        gaps.push(Gap::EarlierPages(purpose));
    }
    gaps
}
