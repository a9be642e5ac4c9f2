//! The tabs of the person whose browser we have joined. They enter a session's list when the client asks for that, and
//! are touched only once it has selected one.

use pith_browser::Error;

use crate::browsers::{FROZEN, unless_frozen};
use crate::tabs::NO_TAB;
use crate::{ActionError, Event, Outcome, Session};

impl Session {
    /// Whether the browser is one that someone else runs, and that goes on without us.
    pub fn is_guest(&self) -> bool {
        self.config().browser.launch.is_guest()
    }

    /// Looks around in a browser that has just been joined.
    pub(crate) async fn meet_users_tabs(&mut self) -> Outcome {
        let Some(lease) = &self.lease else { return Ok(()) };
        let pages = unless_frozen(&*lease.browser, FROZEN, lease.context.users_tabs()).await??;
        match &pages[..] {
            [] => {}
            // A hosted browser, an application or a test has made this one page ready for whoever connects.
            [only] if !lease.browser.asks_its_user() => self.tabs.push(self.opened(only.clone())),
            _ => self.events.push(Event::UsersTabs(pages.len())),
        }
        Ok(())
    }

    /// Brings the user's tabs in the list up to date. Only this changes them there, so that the numbers of a list that
    /// the client has seen hold while the user and other agents open and close tabs.
    pub(crate) async fn list_users_tabs(&mut self) -> Outcome {
        let Some(lease) = &self.lease else { return Ok(()) };
        let mut pages = unless_frozen(&*lease.browser, FROZEN, lease.context.users_tabs()).await??;
        let current = self.current_tab().map(|tab| tab.page().main_frame().to_owned());
        self.tabs.retain(|open| {
            let listed = pages.iter().position(|page| std::sync::Arc::ptr_eq(page, open.tab.page()));
            let is_listed = listed.map(|at| pages.remove(at)).is_some();
            is_listed || !open.is_foreign() || (open.is_borrowed && !open.is_closed())
        });
        self.current = current.and_then(|id| self.index_of(&id)).unwrap_or(NO_TAB);
        let new: Vec<_> = pages.into_iter().map(|page| self.opened(page)).collect();
        self.tabs.extend(new);
        Ok(())
    }

    /// Makes a tab this session's to work in, if it is the user's.
    pub(crate) async fn borrow_tab(&mut self, index: usize) -> Outcome {
        let open = &self.tabs[index];
        if open.is_foreign() && open.is_closed() {
            return Err(ActionError::TabGone(index));
        }
        if !open.is_foreign() || open.is_borrowed {
            return Ok(());
        }
        let page = open.tab.page().clone();
        match page.borrow_from_user().await {
            Ok(true) => {}
            Ok(false) => return Err(ActionError::TabTaken(index)),
            Err(Error::Stuck) => return Err(ActionError::TabAsleep(self.tab_summaries().swap_remove(index))),
            Err(error) => return Err(error.into()),
        }
        self.tabs[index].is_borrowed = true;
        self.families.insert(page.state().read(|state| state.family.clone()));
        // Its user may have opened it a moment ago. What keeps it from arriving is met again by the next look.
        self.call.settled = self.tabs[index].tab.arrive().await.unwrap_or_default();
        Ok(())
    }

    /// In someone else's browser, makes current a tab that is the session's own or that the client has selected.
    pub async fn leave_users_tabs(&mut self) -> Outcome {
        if self.is_guest() {
            self.context().await?;
            if self.tabs.get(self.current).is_none_or(|open| open.is_foreign() && !open.chosen) {
                self.new_tab_in(None).await?;
            }
        }
        Ok(())
    }
}
