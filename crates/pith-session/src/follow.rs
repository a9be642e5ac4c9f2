//! Following what a page does by itself: popups, tabs that close, consent banners and downloads.

use std::collections::BTreeSet;
use std::sync::LazyLock;
use std::time::Duration;

use pith_browser::state::{ContextState, Download, PageState};
use pith_browser::tab::{Click, Tab};
use pith_view::tree::Flags;
use regex::Regex;

use crate::{Element, Event, Performed, Session};

/// How long a window that a script asked for may take to appear, and then a blank one to be given an address.
const POPUP_APPEARS: Duration = Duration::from_millis(500);
/// How long a popup's server may take. After that the popup is shown as it is.
const POPUP_ARRIVES: Duration = Duration::from_secs(5);

impl Session {
    /// Makes a single new tab current, and goes back to the opener of one that has closed.
    pub(crate) async fn follow_popups(&mut self, from: &Tab) {
        let asked = from.state().update(|state| std::mem::take(&mut state.popups));
        if let Some(lease) = self.lease.as_ref().filter(|_| asked > 0) {
            let arrived = |state: &ContextState| state.pages.iter().any(|page| self.is_new_tab(&**page));
            lease.context.state().holds_within(POPUP_APPEARS, arrived).await;
        }
        let known: Vec<String> = self.tabs.iter().map(|open| open.tab.page().main_frame().to_owned()).collect();
        let ours: Vec<usize> = self.follow_tabs().collect();
        match ours[..] {
            [] => {}
            [only] => self.enter_popup(only).await,
            _ => self.events.push(Event::PopupsOpened(ours.len())),
        }
        let closed = from.state().update(|state| std::mem::take(&mut state.closed_popups));
        let unseen = closed.into_iter().filter(|(id, _)| !known.contains(id));
        self.events.extend(unseen.map(|(id, url)| Event::PopupClosed { id, url }));
        self.follow_closing().await;
    }

    async fn enter_popup(&mut self, index: usize) {
        let popup = self.tabs[index].tab.clone();
        let limit = if popup.state().read(|state| state.navigating) { POPUP_ARRIVES } else { POPUP_APPEARS };
        popup.state().holds_within(limit, |state: &PageState| state.documents > 0 || state.end.is_some()).await;
        self.call.settled = popup.settle().await.unwrap_or_default();
        if popup.state().read(|state| state.end.is_some()) {
            return;
        }
        self.events.push(Event::PopupFollowed { index, opener: self.current });
        self.current = index;
        self.call.unanswered = None;
        let _ = popup.activate().await;
    }

    /// If the current tab has closed, makes its opener or its neighbour current.
    pub(crate) async fn follow_closing(&mut self) {
        if !self.drop_closed() {
            return;
        }
        let current = self.tab_summaries().into_iter().nth(self.current);
        self.events.push(Event::TabClosed { current });
        if let Some(tab) = self.current_tab() {
            let _ = tab.activate().await;
            let _ = tab.settle().await;
        }
    }

    /// If the user asked for it, presses the button of a consent banner that declines.
    pub(crate) async fn decline_consent(&mut self) {
        static DECLINES: LazyLock<Regex> = LazyLock::new(|| {
            let words = r"^(reject|decline|deny|refuse|disagree|do not (accept|agree|consent)|no,? thanks)|(necessary|essential|required)( cookies)? only|only (strictly )?(necessary|essential|required)|without (accepting|agreeing)|ablehnen|nur (notwendige|erforderliche)|refuser|sans accepter|rechazar|rifiuta|rejeitar|weigeren";
            Regex::new(words).expect("a valid pattern")
        });
        if !self.config().reject_cookies || self.tabs.is_empty() || self.call.unanswered.is_some() {
            return;
        }
        let Ok(tree) = self.look().await else { return };
        let banners = tree.root.select(&|node| node.is(Flags::CONSENT)).into_iter();
        let mut buttons = banners.flat_map(|banner| banner.select(&|node| node.key != banner.key && node.is_control()));
        let Some(button) = buttons.find(|button| DECLINES.is_match(&button.label().to_lowercase())) else { return };
        let open = &mut self.tabs[self.current];
        if open.declined.replace(button.key) == Some(button.key) {
            return;
        }
        let tab = open.tab.clone();
        let button = self.with_locator(Element::of(button)).await;
        if tab.begin().await.is_ok() && tab.click(button.key, &Click::default()).await.is_ok() {
            let _ = tab.settle().await;
            self.call.performed.push(Performed::DeclinedConsent(button));
        }
    }

    /// The names of the downloads that have begun, and that no event has told of.
    pub fn pending_downloads(&self) -> Vec<String> {
        let names = |state: &ContextState| -> Vec<String> {
            let ours = state.downloads.iter().filter(|download| self.owns(download.family.as_deref()));
            ours.map(|download| download.name.clone()).collect()
        };
        self.contexts().flat_map(|context| context.state().read(names)).collect()
    }

    /// Moves finished downloads to the output folder; with `waits`, after a short wait for those under way.
    pub(crate) async fn collect_downloads(&mut self, waits: bool) {
        for context in self.contexts().collect::<Vec<_>>() {
            let is_ours = |download: &Download| self.owns(download.family.as_deref());
            let is_under_way = |download: &&Download| download.complete.is_none() && is_ours(download);
            if waits {
                let all_ended = |state: &ContextState| !state.downloads.iter().any(|each| is_under_way(&each));
                context.state().holds_within(self.config().browser.timeouts.settle, all_ended).await;
            }
            let (ended, under_way, notices) = context.state().update(|state| {
                let ended: Vec<_> =
                    state.downloads.extract_if(.., |each| each.complete.is_some() && is_ours(each)).collect();
                let ours = state.notices.iter().filter(|(family, _)| self.owns(family.as_deref()));
                let notices: BTreeSet<_> = ours.map(|(_, notice)| notice.clone()).collect();
                state.notices.retain(|(family, _)| !self.owns(family.as_deref()));
                (ended, state.downloads.iter().filter(is_under_way).count(), notices)
            });
            self.events.extend(notices.into_iter().map(Event::Engine));
            for download in ended {
                let event = if download.complete != Some(true) {
                    Event::DownloadFailed(download.name)
                } else if download.is_out_of_reach {
                    Event::DownloadOutOfReach(download.name)
                } else {
                    let file = download.path.map(|path| self.adopt_file(&path, &download.name));
                    Event::Downloaded { name: download.name, file }
                };
                self.events.push(event);
            }
            if under_way > 0 {
                self.events.push(Event::DownloadsUnderWay(under_way));
            }
        }
    }
}
