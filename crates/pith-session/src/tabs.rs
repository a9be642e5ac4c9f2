//! A session's tabs, kept in step with the browser's.

use std::sync::Arc;

use futures_util::future::join_all;
use pith_browser::Error;
use pith_browser::driver::{Context, Page};
use pith_browser::options::{Media, Viewport};
use pith_browser::state::{End, MOST_TABS};
use pith_browser::tab::Tab;
use pith_view::tree::{Key, Tree};
use tokio::sync::oneshot;

use crate::browsers::{FROZEN, Lease, unless_frozen};
use crate::development::Told;
use crate::elements::LastField;
use crate::observe::Cursor;
use crate::pdf::ShownPdf;
use crate::walls::Examined;
use crate::{ActionError, Event, Outcome, Progress, Session};

/// The current tab's index while the list has only tabs of the user's that the client has not selected.
pub(crate) const NO_TAB: usize = usize::MAX;

/// A tab, and what the client knows of it.
pub(crate) struct OpenTab {
    pub tab: Arc<Tab>,
    /// The page as the client last saw it; digests start from here.
    pub seen: Option<Arc<Tree>>,
    /// How far its logs have been turned into events.
    pub cursor: Cursor,
    pub told: Told,
    pub viewport: Viewport,
    pub media: Media,
    /// The client has chosen it, so it may be navigated even if it is someone else's.
    pub chosen: bool,
    /// It is someone else's, and this session works in it.
    pub is_borrowed: bool,
    /// The consent banner that was last declined.
    pub declined: Option<Key>,
    /// The field that was last given a value, until the keyboard is used or goes elsewhere.
    pub last_field: Option<LastField>,
    /// The PDF that it last showed.
    pub pdf: Option<ShownPdf>,
    pub examined: Examined,
}

impl OpenTab {
    /// Whether it was open before we came, or its user opened it.
    pub fn is_foreign(&self) -> bool {
        self.tab.state().read(|state| state.foreign)
    }

    /// Closing a borrowed tab gives it back.
    fn is_ours_to_close(&self) -> bool {
        !self.is_foreign() || self.is_borrowed
    }

    pub fn is_closed(&self) -> bool {
        self.tab.state().read(|state| state.end == Some(End::Closed))
    }
}

/// A tab as a list shows it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TabSummary {
    /// Its place in the list.
    pub index: usize,
    /// Actions go to it.
    pub is_current: bool,
    /// It is the user's own.
    pub is_foreign: bool,
    /// Its title.
    pub title: String,
    /// Its address.
    pub url: String,
}

impl Session {
    /// The current tab's context, in a browser that is started if need be. That the last has ended is an error once.
    pub async fn context(&mut self) -> Outcome<Arc<dyn Context>> {
        if let (Some(unfinished), Some(lease)) = (&mut self.unfinished, &self.lease)
            && lease.browser.is_alive()
            && unless_frozen(&*lease.browser, FROZEN, unfinished).await.is_ok()
        {
            self.unfinished = None;
            self.follow_tabs();
        }
        if self.lease.as_ref().is_some_and(|lease| !lease.browser.is_alive()) {
            self.leave().await;
            return Err(Error::Ended.into());
        }
        if self.lease.is_none() {
            self.lease = Some(self.lease_browser().await?);
            self.follow_tabs();
            self.meet_users_tabs().await?;
        }
        let page = self.tabs.get(self.current).map(|open| open.tab.page().main_frame());
        let has_page = |context: &Arc<dyn Context>| {
            context.state().read(|state| state.pages.iter().any(|each| Some(each.main_frame()) == page))
        };
        self.contexts().find(has_page).or_else(|| self.contexts().next()).ok_or(Error::Ended.into())
    }

    /// If the browser first asks its user, the client hears of that while it waits.
    async fn lease_browser(&self) -> pith_browser::Result<Lease> {
        let workspace = self.workspace();
        let asks_user = async {
            self.browsers.approval.awaited().await;
            self.call.reporter.iter().for_each(|report| report(Progress::AwaitingApproval));
            std::future::pending().await
        };
        tokio::select! { lease = self.browsers.lease(workspace.project()) => lease, never = asks_user => never }
    }

    /// Does work that opens a tab. If its call is cancelled, the work is told so and may tidy up, and the next call
    /// waits for it: a tab that came later would be taken for a popup.
    pub(crate) async fn unbroken<T: Send + 'static, F: Future<Output = pith_browser::Result<T>> + Send + 'static>(
        &mut self,
        work: impl FnOnce(oneshot::Receiver<()>) -> F,
    ) -> Outcome<T> {
        let ((done, outcome), (_wanted, cancelled)) = (oneshot::channel(), oneshot::channel());
        let work = work(cancelled);
        self.unfinished = Some(tokio::spawn(async move { drop(done.send(work.await)) }));
        let outcome = outcome.await.unwrap_or(Err(Error::Ended));
        self.unfinished = None;
        Ok(outcome?)
    }

    /// The open tabs as a list shows them.
    pub(crate) fn tab_summaries(&self) -> Vec<TabSummary> {
        let summary = |(index, open): (usize, &OpenTab)| {
            let (title, url) = open.tab.state().read(|state| (state.title.clone(), state.url.clone()));
            TabSummary { index, is_current: index == self.current, is_foreign: open.is_foreign(), title, url }
        };
        self.tabs.iter().enumerate().map(summary).collect()
    }

    /// The current tab, if one is open.
    pub fn current_tab(&self) -> Option<&Arc<Tab>> {
        self.tabs.get(self.current).map(|open| &open.tab)
    }

    /// The open tabs, in order.
    pub fn open_tabs(&self) -> impl Iterator<Item = &Arc<Tab>> {
        self.tabs.iter().map(|open| &open.tab)
    }

    /// The size of the current tab's viewport.
    pub fn viewport(&self) -> Viewport {
        self.tabs
            .get(self.current)
            .map_or(self.config().browser.pages.viewport.unwrap_or_default(), |open| open.viewport)
    }

    /// Takes note of the tabs that have opened or closed since the last action.
    pub async fn refresh_tabs(&mut self) {
        let opened = self.follow_tabs().len();
        if opened > 0 {
            self.events.push(Event::PopupsOpened(opened));
        }
        self.follow_closing().await;
    }

    /// Closes every tab of its own but the first, and makes that current.
    pub async fn close_other_tabs(&mut self) {
        let Some(first) = self.tabs.iter().position(|open| !open.is_foreign()) else { return };
        self.current = first;
        for other in self.tabs.split_off(first + 1).iter().filter(|open| open.is_ours_to_close()) {
            other.tab.page().close().await;
        }
    }

    /// The session's own context, then those that the client has named.
    pub(crate) fn contexts(&self) -> impl Iterator<Item = Arc<dyn Context>> {
        self.lease
            .iter()
            .map(|lease| lease.context.clone())
            .chain(self.isolated.iter().map(|(_, context)| context.clone()))
    }

    /// The current tab, which is opened if there is none.
    pub async fn tab(&mut self) -> Outcome<Arc<Tab>> {
        self.context().await?;
        match self.tabs.get(self.current) {
            Some(open) if open.is_closed() => return Err(Error::Closed.into()),
            Some(open) if open.is_foreign() && !open.is_borrowed => match self.borrow_tab(self.current).await {
                Err(ActionError::TabTaken(_) | ActionError::TabAsleep(_)) => self.new_tab().await?,
                borrowed => borrowed?,
            },
            Some(_) => {}
            None => self.new_tab().await?,
        }
        let tab = self.tabs[self.current].tab.clone();
        if self.is_guest() || self.lease.as_ref().is_some_and(Lease::is_shared) {
            tab.page().keep_drawn();
        }
        Ok(tab)
    }

    /// A tab that is free to go somewhere: the current one if it lets go, else a new one in its place.
    pub async fn tab_to_navigate(&mut self) -> Outcome<Arc<Tab>> {
        match self.free_tab().await {
            Err(ActionError::Browser(Error::Ended)) => {}
            freed => return freed,
        }
        self.leave().await;
        self.events.push(Event::BrowserRestarted);
        self.free_tab().await
    }

    async fn free_tab(&mut self) -> Outcome<Arc<Tab>> {
        self.context().await?;
        self.drop_closed();
        let Some(open) = self.tabs.get(self.current) else { return self.tab().await };
        let (tab, at) = (open.tab.clone(), self.current);
        let (foreign, dialog) = tab.state().read(|state| (state.foreign, state.dialog.is_some()));
        if foreign && !open.chosen {
            self.new_tab().await?;
        } else if tab.release().await {
            if dialog {
                self.events.push(Event::DialogAbandoned);
            }
        } else {
            self.new_tab().await?;
            let mut old = self.tabs.swap_remove(at);
            self.current = at;
            std::mem::swap(&mut self.tabs[at].seen, &mut old.seen);
            tab.page().close().await;
            self.events.push(Event::TabReplaced);
        }
        self.tab().await
    }

    /// Opens a blank tab and makes it current.
    async fn new_tab(&mut self) -> Outcome {
        let context = self.context().await?;
        self.open_in(context).await
    }

    /// Opens a blank tab in the session's own context, or in one of this name that shares no cookies with it.
    pub(crate) async fn new_tab_in(&mut self, name: Option<&str>) -> Outcome {
        self.context().await?;
        if self.tabs.iter().filter(|open| !open.is_foreign()).count() >= MOST_TABS {
            return Err(ActionError::TooManyTabs);
        }
        let lease = self.lease.as_ref().ok_or(Error::Ended)?;
        let context = match name.map(|name| (name, self.isolated.iter().find(|(each, _)| each == name))) {
            None => lease.context.clone(),
            Some((_, Some((_, context)))) => context.clone(),
            Some(_) if self.isolated.len() >= MOST_TABS => {
                return Err(ActionError::TooManyContexts);
            }
            Some((name, None)) => {
                let context = unless_frozen(&*lease.browser, FROZEN, lease.browser.context(true)).await??;
                self.isolated.push((name.into(), context.clone()));
                context
            }
        };
        self.open_in(context).await
    }

    async fn open_in(&mut self, context: Arc<dyn Context>) -> Outcome {
        let browser = self.lease.as_ref().ok_or(Error::Ended)?.browser.clone();
        let page = unless_frozen(&*browser, FROZEN, self.unbroken(|_| async move { context.open().await })).await??;
        self.adopt(page);
        self.current = self.tabs.len() - 1;
        Ok(())
    }

    fn adopt(&mut self, page: Arc<dyn Page>) {
        self.families.insert(page.state().read(|state| state.family.clone()));
        self.tabs.push(self.opened(page));
    }

    pub(crate) fn index_of(&self, main_frame: &str) -> Option<usize> {
        self.tabs.iter().position(|open| open.tab.page().main_frame() == main_frame)
    }

    pub(crate) fn opened(&self, page: Arc<dyn Page>) -> OpenTab {
        let options = &self.config().browser;
        let pages = &options.pages;
        OpenTab {
            tab: Arc::new(Tab::new(page, options.clone(), self.secrets.clone())),
            seen: None,
            cursor: Cursor::default(),
            told: Told::default(),
            viewport: pages.viewport.unwrap_or_default(),
            media: pages.media.clone(),
            chosen: false,
            is_borrowed: false,
            declined: None,
            last_field: None,
            pdf: None,
            examined: Examined::default(),
        }
    }

    /// Whether what a family of tabs does is this session's business. What is of no known family is anyone's.
    pub(crate) fn owns(&self, family: Option<&str>) -> bool {
        !self.lease.as_ref().is_some_and(Lease::is_shared) || family.is_none_or(|family| self.families.contains(family))
    }

    /// Whether a tab of the browser's belongs in the list, and is not there yet.
    pub(crate) fn is_new_tab(&self, page: &dyn Page) -> bool {
        page.state().read(|state| !state.foreign && self.owns(Some(&state.family)))
            && self.index_of(page.main_frame()).is_none()
    }

    /// Adds the tabs of ours that the browser has and we do not, and gives their indexes.
    pub(crate) fn follow_tabs(&mut self) -> std::ops::Range<usize> {
        let before = self.tabs.len();
        let pages = self.contexts().flat_map(|context| context.state().read(|state| state.pages.clone()));
        for page in pages.filter(|page| self.is_new_tab(&**page)).collect::<Vec<_>>() {
            self.adopt(page);
        }
        before..self.tabs.len()
    }

    /// Forgets the tabs that have closed. If the current one has, its opener or else the nearest of the session's own
    /// takes its place, and this returns true. The user's other tabs keep their places until they are listed again.
    pub(crate) fn drop_closed(&mut self) -> bool {
        let Some(current) = self.current_tab().cloned() else { return false };
        let lost = self.tabs[self.current].is_closed();
        let wanted = if lost {
            current.state().read(|state| state.opener.clone())
        } else {
            Some(current.page().main_frame().into())
        };
        self.tabs.retain(|open| !open.is_closed() || (open.is_foreign() && !Arc::ptr_eq(&open.tab, &current)));
        let found = wanted.and_then(|id| self.index_of(&id)).filter(|&index| !self.tabs[index].is_closed());
        let own = (0..self.tabs.len()).filter(|&index| !self.tabs[index].is_foreign());
        let none = if self.tabs.is_empty() { 0 } else { NO_TAB };
        self.current = found.or_else(|| own.min_by_key(|index| index.abs_diff(self.current))).unwrap_or(none);
        lost
    }

    /// Chromium drops session cookies with a profile's last tab, which would sign the other sessions out.
    async fn keep_one_tab_open(&self) {
        let Some(lease) = self.lease.as_ref().filter(|_| !self.tabs.is_empty() && !self.is_guest()) else { return };
        let pages = lease.context.state().read(|state| state.pages.clone());
        if pages.iter().all(|page| self.index_of(page.main_frame()).is_some())
            && let Ok(Ok(blank)) = unless_frozen(&*lease.browser, FROZEN, lease.context.open()).await
        {
            // So that no session takes it for a popup.
            blank.state().update(|state| state.foreign = true);
        }
    }

    /// Gives the browser back, and says whether there was one.
    pub async fn leave(&mut self) -> bool {
        self.close_live();
        // The browser stays with the others, so the session's tabs do not go with it.
        if self.lease.as_ref().is_some_and(Lease::is_shared) {
            self.follow_tabs();
            self.keep_one_tab_open().await;
            let ours = self.tabs.iter().filter(|open| open.is_ours_to_close());
            join_all(ours.map(|open| open.tab.page().close()).collect::<Vec<_>>()).await;
        }
        (self.tabs, self.families, self.current) = (Vec::new(), Default::default(), 0);
        if let Some(work) = self.unfinished.take() {
            work.abort();
        }
        let Some(lease) = self.lease.take() else { return false };
        for (_, context) in std::mem::take(&mut self.isolated) {
            let _ = unless_frozen(&*lease.browser, FROZEN, context.close()).await;
        }
        self.browsers.release(lease).await;
        true
    }
}
