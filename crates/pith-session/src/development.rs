//! Following a page that is being developed: its hot updates, and the causes of its errors.

use std::collections::HashMap;

use pith_browser::state::Message;

use crate::inspection::{HotUpdate, HotUpdateEnd, Problem};
use crate::{Action, Event, Session};

/// What a client has been told of a tab, for the replies that say what has changed since.
#[derive(Default)]
pub(crate) struct Told {
    /// The count of the signs of hot updates.
    hot_signs: u64,
    /// How often each console message had come, by its `first`.
    pub console: HashMap<u64, usize>,
    /// The address of each page that was inspected, and what was found. The latest is last.
    pub inspected: Vec<Inspected>,
    /// The count of console messages and of requests at the last inspection.
    pub logs_inspected: (u64, usize),
    /// The last screenshot, in base64, without labels.
    pub picture: Option<String>,
}

pub(crate) struct Inspected {
    pub url: String,
    /// Every width that it has been inspected at.
    pub widths: Vec<u32>,
    pub problems: Vec<Problem>,
}

impl Session {
    /// Before an action: waits for a hot update that is under way, and tells of one that has come.
    pub(crate) async fn follow_hot_update(&mut self, action: &Action) {
        let is_first = !std::mem::replace(&mut self.call.has_begun, true);
        let Some(tab) = self.current_tab().cloned() else { return };
        let leaves = matches!(
            action,
            Action::Navigate { .. } | Action::Load { .. } | Action::History(_) | Action::Reload | Action::CloseBrowser
        );
        if leaves || matches!(action, Action::Tabs(_)) || tab.state().read(|state| state.dialog.is_some()) {
            return;
        }
        if is_first {
            tab.expect_hot_update().await;
        }
        let seen = self.tabs[self.current].told.hot_signs;
        // If the page does not answer, the action itself says so.
        let has_ended = !tab.may_be_updating(seen) || tab.await_hot_update().await != Ok(false);
        let hot = tab.state().read(|state| (state.hot.signs != seen || !has_ended).then(|| state.hot.clone()));
        let Some(hot) = hot else { return };
        self.tabs[self.current].told.hot_signs = hot.signs;
        let end = if !has_ended {
            HotUpdateEnd::UnderWay
        } else if hot.has_failed {
            HotUpdateEnd::Failed
        } else if hot.reloaded > seen {
            HotUpdateEnd::Reloaded
        } else {
            HotUpdateEnd::Applied
        };
        let files = hot.files.into_iter().filter(|(signs, _)| *signs > seen).map(|(_, file)| file).collect();
        self.events.push(Event::HotUpdate(HotUpdate { files, end }));
    }

    /// Passes over the hot updates so far, since the client has just loaded the page itself.
    pub(crate) fn skip_hot_updates(&mut self) {
        if let Some(open) = self.tabs.get_mut(self.current) {
            open.told.hot_signs = open.tab.state().read(|state| state.hot.signs);
        }
    }

    /// Has the current tab find the causes of its failed requests, and of the console messages that are `wanted`.
    pub(crate) async fn find_causes(&mut self, wanted: fn(&Message) -> bool) {
        let Some(tab) = self.current_tab().filter(|_| self.call.unanswered.is_none()).cloned() else { return };
        // Behind a dialog nothing can be fetched, and that would be remembered as a cause that is not to be had.
        if tab.state().read(|state| state.dialog.is_some()) {
            return;
        }
        // An answer may repeat a password that was typed.
        if tab.find_causes(wanted).await {
            let _ = self.learn_passwords().await;
        }
    }
}
