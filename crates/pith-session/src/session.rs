//! The state of one client, and of the call that it is making.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use pith_browser::Error;
use pith_browser::driver::Context;
use pith_browser::tab::{CaptureOptions, Settled};
use pith_view::tree::Tree;
use pith_view::{Secret, Secrets, Viewer};

use crate::actions::handover::Handover;
use crate::browsers::Lease;
use crate::elements::{Entered, Sight, Sighted};
use crate::live::{self, Live};
use crate::tabs::OpenTab;
use crate::writes::Write;
use crate::{Browsers, Config, Event, Outcome, PageStatus, Performed};

/// A call is given up after this long, which leaves time to say so before clients give up at 50 s or more.
const USUAL_ALLOWANCE: Duration = Duration::from_secs(42);
/// A run has longer. It pauses by itself some seconds before this, and each pause costs its client a turn.
const RUN_ALLOWANCE: Duration = Duration::from_secs(50);
/// A call may outlast the user's longest timeout by this much, to start a browser before it and to settle after it.
const ALLOWANCE_MARGIN: Duration = Duration::from_secs(12);
/// Long work stops this much before the deadline, to put the page back and say how far it got.
const WRAPPING_UP: Duration = Duration::from_secs(3);

/// How far a long action has got.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    /// This share of a long list has been searched, in percent.
    Searched(u32),
    /// This share of a long list has been read, in percent.
    Read(u32),
    /// The browser is asking its user whether we may connect.
    AwaitingApproval,
}

/// Hears of a long action's progress.
pub type Reporter = Arc<dyn Fn(Progress) + Send + Sync>;

/// One client's tabs, refs and secrets.
pub struct Session {
    pub(crate) browsers: Arc<Browsers>,
    /// The refs and folds that the client has been given.
    pub viewer: Viewer,
    /// The last that the client was shown of a whole page was a view, and not a glance.
    pub has_had_view: bool,
    /// The user's secrets, and those in `learnt`.
    pub(crate) secrets: Arc<Secrets>,
    /// Typed passwords, and secrets as a field has laid them out; newest first.
    pub(crate) learnt: Vec<Arc<Secret>>,
    /// The one-time code that was last entered, by the name of its secret.
    pub(crate) codes: std::collections::HashMap<String, String>,
    pub(crate) tabs: Vec<OpenTab>,
    /// The [`pith_browser::state::PageState::family`] of each tab that it has or had.
    pub(crate) families: HashSet<String>,
    /// The index of the tab that actions go to. It is past the end if there is none.
    pub(crate) current: usize,
    pub(crate) lease: Option<Lease>,
    /// What a cancelled call has left running; see [`Session::unbroken`].
    pub(crate) unfinished: Option<tokio::task::JoinHandle<()>>,
    /// Contexts with cookies of their own, by the names that the client gave them.
    pub(crate) isolated: Vec<(String, Arc<dyn Context>)>,
    /// What has happened and has not been handed out. It outlives a call that is cancelled.
    pub(crate) events: Vec<Event>,
    /// The files that we named in the output folder, oldest first.
    pub(crate) written: Vec<PathBuf>,
    pub(crate) live: live::Owned,
    pub(crate) handover: Option<Handover>,
    pub(crate) call: Call,
}

/// What lasts for one call, which is one or more actions under one deadline.
pub(crate) struct Call {
    pub allowance: Duration,
    pub deadline: Instant,
    /// The folders that the client has named.
    pub roots: Vec<PathBuf>,
    pub reporter: Option<Reporter>,
    /// The latest capture.
    pub last_look: Option<Arc<Tree>>,
    /// The page before the first action, if the client had not seen it.
    pub first_look: Option<Arc<Tree>>,
    /// The page on which a target was last found.
    pub page_of_target: Option<Arc<Tree>>,
    /// Captures carry boxes.
    pub boxes: bool,
    /// Its first action has begun.
    pub has_begun: bool,
    /// See [`crate::Action::only_looks`].
    pub only_looks: bool,
    /// The number of the document that the last input went to.
    pub document_at_input: u64,
    /// How the last wait ended.
    pub settled: Settled,
    /// How long its waits have taken in all.
    pub settled_for: Duration,
    /// Why the page cannot be looked at now.
    pub unanswered: Option<Error>,
    /// The fields that were given values since anything was last sent.
    pub entered: Vec<Entered>,
    /// It has typed a field's text.
    pub has_typed: bool,
    /// See [`Session::awaits_person`].
    pub awaits_person: bool,
    /// See [`Session::expect_later_pages`].
    pub turns_pages: bool,
    pub form: FormProgress,
    /// The writes that its actions started, until they are answered.
    pub writes: Vec<Write>,
    /// What the action under way has done, and whether that may have changed the page.
    pub performed: Vec<Performed>,
    pub touched_page: bool,
    /// Whether the elements that are resolved are taken down, and those that were.
    pub sight: Sight,
    pub sighted: Vec<Sighted>,
}

/// How the filling of a form stands.
#[derive(Default)]
pub(crate) struct FormProgress {
    /// A later field follows the one that is being set.
    pub has_more: bool,
    /// Setting this field has changed nothing but its value.
    pub is_page_untouched: bool,
    /// That was so for the field before, so the last capture will do to find this one.
    pub reuses_look: bool,
}

impl Call {
    fn new(config: &Config, roots: Vec<PathBuf>, reporter: Option<Reporter>) -> Self {
        let timeouts = config.browser.timeouts;
        let longest = timeouts.navigation.max(timeouts.action).max(timeouts.connect);
        let longest = longest.max(config.locator_timeout.unwrap_or_default());
        let allowance = USUAL_ALLOWANCE.max(longest + ALLOWANCE_MARGIN);
        Self {
            allowance,
            deadline: Instant::now() + allowance,
            roots,
            reporter,
            last_look: None,
            first_look: None,
            page_of_target: None,
            boxes: config.boxes,
            has_begun: false,
            only_looks: false,
            document_at_input: 0,
            settled: Settled::Quiet,
            settled_for: Duration::ZERO,
            unanswered: None,
            entered: Vec::new(),
            has_typed: false,
            awaits_person: false,
            turns_pages: false,
            form: FormProgress::default(),
            writes: Vec::new(),
            performed: Vec::new(),
            touched_page: false,
            sight: Sight::Off,
            sighted: Vec::new(),
        }
    }

    /// When long work should stop.
    pub fn last_moment(&self) -> Instant {
        self.deadline - WRAPPING_UP
    }

    /// How long it is until then.
    pub fn time_left(&self) -> Duration {
        self.last_moment().saturating_duration_since(Instant::now())
    }
}

impl Session {
    /// A session that has no browser yet.
    pub fn new(browsers: Arc<Browsers>) -> Self {
        Self {
            viewer: Viewer::default(),
            has_had_view: false,
            secrets: browsers.secrets.clone(),
            learnt: Vec::new(),
            codes: Default::default(),
            tabs: Vec::new(),
            families: HashSet::new(),
            current: 0,
            lease: None,
            unfinished: None,
            isolated: Vec::new(),
            events: Vec::new(),
            written: Vec::new(),
            live: live::Owned(Arc::new(Live::new(browsers.config.browser.clone()))),
            handover: None,
            call: Call::new(&browsers.config, Vec::new(), None),
            browsers,
        }
    }

    pub(crate) fn config(&self) -> &Config {
        &self.browsers.config
    }

    /// Starts the clock for the actions that follow. They may use the files in `roots` too.
    pub fn begin_call(&mut self, roots: Vec<PathBuf>, reporter: Option<Reporter>) {
        self.call = Call::new(self.config(), roots, reporter);
        self.tabs.iter().for_each(|open| open.tab.state().update(|state| state.is_in_call = false));
    }

    /// Gives the call the time of a run of many actions.
    pub fn allow_for_run(&mut self) {
        let more = RUN_ALLOWANCE.saturating_sub(self.call.allowance);
        self.call.allowance += more;
        self.call.deadline += more;
    }

    /// Lets go of what the call held, and of the refs of pages that were left.
    pub fn end_call(&mut self) {
        let last_page = self.last_look();
        let roots = std::mem::take(&mut self.call.roots);
        self.begin_call(roots, None);
        self.lease.iter().for_each(Lease::keep_cookies);
        let documents: Vec<u32> = self.tabs.iter().flat_map(|open| open.tab.documents()).collect();
        self.viewer.forget_old(&documents, last_page.as_deref());
    }

    /// Starts the call's clock anew, for a caller who waits however long it takes.
    pub fn renew_call(&mut self) {
        self.call.deadline = Instant::now() + self.call.allowance;
    }

    /// Says whether the caller turns a list's pages to find a row. If so, a page at rest is not waited on for one.
    pub fn expect_later_pages(&mut self, turns_pages: bool) {
        self.call.turns_pages = turns_pages;
    }

    /// Gives up the fields that the call has entered and the writes that it has started: nothing checks them any more.
    pub fn abandon_entries(&mut self) {
        self.call.entered.clear();
        self.call.writes.clear();
    }

    /// How long the call may still work.
    pub fn time_left(&self) -> Duration {
        self.call.time_left()
    }

    /// How long the call has waited for the page to answer input.
    pub fn time_settled(&self) -> Duration {
        self.call.settled_for
    }

    /// The current page as it is now.
    pub async fn look(&mut self) -> Outcome<Arc<Tree>> {
        if std::mem::take(&mut self.call.form.reuses_look)
            && let Some(tree) = self.last_look()
        {
            return Ok(tree);
        }
        let tab = self.tab().await?;
        let options = CaptureOptions { boxes: self.call.boxes, quick: !self.call.only_looks };
        let mut tree = match tab.capture_with(options).await {
            Err(Error::Dialog) if self.call.only_looks => {
                let last = tab.last_capture().ok_or(Error::Dialog)?;
                self.events.push(Event::OldCapture);
                last
            }
            captured => captured?,
        };
        Box::pin(self.fill_in_pdf(&tab, &mut tree)).await;
        let tree = Arc::new(tree);
        self.call.last_look = Some(tree.clone());
        Ok(tree)
    }

    /// The page as it was when this call last found a target on it.
    pub fn page_of_last_target(&self) -> Option<Arc<Tree>> {
        self.call.page_of_target.clone()
    }

    /// The page as this call last captured it, if it has.
    pub fn last_look(&self) -> Option<Arc<Tree>> {
        self.call.last_look.clone()
    }

    /// The same, captured now if need be.
    pub(crate) async fn look_once(&mut self) -> Outcome<Arc<Tree>> {
        match self.last_look() {
            Some(tree) => Ok(tree),
            None => self.look().await,
        }
    }

    /// How the current tab stands.
    pub fn page_status(&self) -> PageStatus {
        let Some(tab) = self.current_tab() else { return PageStatus::default() };
        let (dialog, has_chooser) = tab.state().read(|state| (state.dialog.clone(), state.chooser.is_some()));
        PageStatus { dialog, has_chooser, settled: self.call.settled.clone(), unanswered: self.call.unanswered.clone() }
    }

    /// The address and title of the current tab; both empty if there is none.
    pub async fn place(&self) -> (String, String) {
        let Some(tab) = self.current_tab() else { return Default::default() };
        if self.call.unanswered.is_none()
            && let Ok(place) = tab.place().await
        {
            return place;
        }
        tab.state().read(|state| (state.url.clone(), state.title.clone()))
    }

    /// Notes that the client is shown this capture, if it is of the current tab. Gives what the client saw before, or
    /// else the page before the call's first action.
    pub fn mark_seen(&mut self, tree: &Arc<Tree>) -> Option<Arc<Tree>> {
        let open = self.tabs.get_mut(self.current)?;
        let is_of_this_tab = open.tab.documents().contains(&tree.root.key.doc);
        let is_last_look = self.call.last_look.as_ref().is_some_and(|last| Arc::ptr_eq(last, tree));
        if !is_last_look && !is_of_this_tab {
            return None;
        }
        open.seen.replace(tree.clone()).or(self.call.first_look.clone())
    }

    /// The current tab as the client last saw it, or else as it was before the call's first action.
    pub fn last_seen(&self) -> Option<Arc<Tree>> {
        self.tabs.get(self.current)?.seen.clone().or(self.call.first_look.clone())
    }

    /// Where the client last saw `before`, it now counts as having seen `after`: the same page, scrolled by a search.
    pub fn mark_scrolled(&mut self, before: &Tree, after: &Arc<Tree>) {
        for seen in self.tabs.iter_mut().filter_map(|open| open.seen.as_mut()) {
            if seen.root.same(&before.root) && seen.url == after.url {
                *seen = after.clone();
            }
        }
    }

    /// How much text there is in the pages that the client has seen last.
    pub fn text_held(&self) -> usize {
        self.tabs.iter().filter_map(|open| Some(open.seen.as_ref()?.root.size())).sum()
    }

    /// Whether it has a part of a browser.
    pub fn has_browser(&self) -> bool {
        self.lease.is_some()
    }

    /// Gives the browser back because the client is idle. The next call hears of it.
    pub async fn leave_while_idle(&mut self) {
        if self.leave().await {
            self.events.push(Event::ClosedWhileIdle);
        }
    }
}
