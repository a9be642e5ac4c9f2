//! A session as a person sees and works it from outside, between its calls and during them.

mod hands;
mod passwords;

use std::collections::HashSet;
use std::sync::Arc;

use pith_browser::driver::{Context, Page};
use pith_browser::options::Options;
use pith_browser::state::Watched;
use pith_browser::tab::Tab;

pub use self::hands::{Deed, Hands};
use self::passwords::Passwords;

/// What a live view was opened for, and so how long it lasts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// The session's handover with this number.
    Handover(u64),
    /// Watching, until the session gives its browser back for the nth time.
    Watching(u64),
}

/// Why a live view has ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// The person has done what was asked.
    Done,
    /// The person says that they cannot.
    GaveUp,
    /// The client has gone on to work the page itself.
    TakenBack,
    /// The session has given its browser back.
    Closed,
}

/// The part of a session that its live views share with it.
pub struct Live {
    options: Arc<Options>,
    scene: Watched<Scene>,
    passwords: Watched<Passwords>,
}

#[derive(Default)]
struct Scene {
    /// Empty while the session has no browser.
    contexts: Vec<Arc<dyn Context>>,
    /// The session's current tab.
    current: Option<Arc<dyn Page>>,
    /// The ids of that tab, of those that opened it and of those that any of them opened; closed ones too. A browser's
    /// other tabs may be someone else's.
    family: HashSet<String>,
    /// Those that are open, oldest first, as of the last [`Live::tabs`].
    tabs: Vec<Arc<Tab>>,
    shown: Option<String>,
    /// How often the session has given its browser back.
    closings: u64,
    /// The number of the latest handover.
    handovers: u64,
    /// What the person is asked to do, while that one lasts.
    reason: Option<String>,
    ending: Option<Ending>,
}

fn id_of(tab: &Tab) -> &str {
    tab.page().main_frame()
}

fn opener_of(page: &dyn Page) -> Option<String> {
    page.state().read(|state| state.opener.clone())
}

impl Scene {
    fn pages(&self) -> Vec<Arc<dyn Page>> {
        self.contexts.iter().flat_map(|context| context.state().read(|state| state.pages.clone())).collect()
    }

    /// Shows the current tab, whatever popups it has from before.
    fn start_over(&mut self, options: &Arc<Options>) {
        let pages = self.pages();
        let current = self.current.as_ref().map(|page| page.main_frame().to_owned());
        (self.family, self.tabs) = Default::default();
        let mut next = current.clone();
        while let Some(id) = next.filter(|id| self.family.insert(id.clone())) {
            next = pages.iter().find(|page| page.main_frame() == id).and_then(|page| opener_of(&**page));
        }
        self.refresh(options);
        self.shown = current;
    }

    /// Shows a popup that has opened, and the opener of one that has closed.
    fn refresh(&mut self, options: &Arc<Options>) {
        let shown_before = self.shown_tab();
        let before = std::mem::take(&mut self.tabs);
        for page in self.pages() {
            let id = page.main_frame().to_owned();
            if !self.family.contains(&id) && !opener_of(&*page).is_some_and(|opener| self.family.contains(&opener)) {
                continue;
            }
            let known = before.iter().find(|tab| id_of(tab) == id).cloned();
            if known.is_none() {
                self.shown = Some(id.clone());
            }
            self.tabs.push(known.unwrap_or_else(|| Arc::new(Tab::new(page, options.clone(), Arc::default()))));
            self.family.insert(id);
        }
        if self.shown_tab().is_none() {
            self.shown = shown_before.and_then(|closed| opener_of(&**closed.page()));
        }
        if self.shown_tab().is_none() {
            self.shown = self.tabs.last().map(|tab| id_of(tab).to_owned());
        }
    }

    fn shown_tab(&self) -> Option<Arc<Tab>> {
        self.tabs.iter().find(|tab| Some(id_of(tab)) == self.shown.as_deref()).cloned()
    }

    fn end_handover(&mut self, ending: Ending) {
        if self.reason.take().is_some() {
            self.ending = Some(ending);
        }
    }

    fn ending_of(&self, purpose: Purpose) -> Option<Ending> {
        match purpose {
            Purpose::Handover(number) if number == self.handovers => self.ending,
            Purpose::Handover(_) => Some(Ending::TakenBack),
            Purpose::Watching(closing) => (self.closings >= closing).then_some(Ending::Closed),
        }
    }
}

impl Live {
    pub(crate) fn new(options: Arc<Options>) -> Self {
        Self { options, scene: Watched::default(), passwords: Watched::default() }
    }

    /// Takes note of where the session is.
    pub(crate) fn follow(&self, contexts: Vec<Arc<dyn Context>>, current: Option<Arc<dyn Page>>) {
        self.scene.update(|scene| {
            let id = |page: &Option<Arc<dyn Page>>| page.as_ref().map(|page| page.main_frame().to_owned());
            let has_moved = id(&scene.current) != id(&current);
            scene.closings += u64::from(contexts.is_empty() && !scene.contexts.is_empty());
            (scene.contexts, scene.current) = (contexts, current);
            if has_moved {
                scene.start_over(&self.options);
            }
            if scene.contexts.is_empty() {
                scene.end_handover(Ending::Closed);
            }
        });
    }

    /// Asks a person for something. If a handover is under way, only its reason changes.
    pub(crate) fn hand_over(&self, reason: &str) -> Purpose {
        Purpose::Handover(self.scene.update(|scene| {
            if scene.reason.replace(reason.to_owned()).is_none() {
                (scene.handovers, scene.ending) = (scene.handovers + 1, None);
                scene.start_over(&self.options);
            }
            scene.handovers
        }))
    }

    /// Ends the handover, if one is under way.
    pub fn end_handover(&self, ending: Ending) {
        self.scene.update(|scene| scene.end_handover(ending));
    }

    /// What the person is asked to do, while a handover is under way.
    pub fn reason(&self) -> Option<String> {
        self.scene.read(|scene| scene.reason.clone())
    }

    /// The purpose of a view that watches from now on. `None` if the session has no browser.
    pub fn watching(&self) -> Option<Purpose> {
        self.scene.read(|scene| (!scene.contexts.is_empty()).then_some(Purpose::Watching(scene.closings + 1)))
    }

    /// Why a view with this purpose has ended, if it has.
    pub(crate) fn ending(&self, purpose: Purpose) -> Option<Ending> {
        self.scene.read(|scene| scene.ending_of(purpose))
    }

    /// Waits for that.
    pub async fn until_ended(&self, purpose: Purpose) -> Ending {
        self.scene.until(|scene| scene.ending_of(purpose)).await
    }

    /// The tabs that a person may see now, and the one that is shown.
    pub fn tabs(&self) -> (Vec<Arc<Tab>>, Option<Arc<Tab>>) {
        self.scene.update(|scene| {
            scene.refresh(&self.options);
            (scene.tabs.clone(), scene.shown_tab())
        })
    }

    /// Shows another of them.
    pub fn show(&self, id: &str) {
        self.scene.update(|scene| {
            if scene.tabs.iter().any(|tab| id_of(tab) == id) {
                scene.shown = Some(id.to_owned());
            }
        });
    }

    /// Waits until a tab is shown that is not this one.
    pub async fn until_other_than(&self, tab: Option<&Tab>) -> Arc<Tab> {
        self.scene.until(|scene| scene.shown_tab().filter(|shown| tab.map(id_of) != Some(id_of(shown)))).await
    }

    /// The passwords that a person has typed since this was last asked.
    pub(crate) fn take_passwords(&self) -> Vec<String> {
        self.passwords.update(Passwords::take)
    }
}

/// A session's hold on its [`Live`]. Its views end with it, even if the session is only dropped.
pub(crate) struct Owned(pub Arc<Live>);

impl Drop for Owned {
    fn drop(&mut self) {
        self.0.follow(Vec::new(), None);
    }
}
