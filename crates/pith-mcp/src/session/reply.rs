//! The one place where replies are put together, so that none can overrun its budget or show a secret.

use std::sync::Arc;
use std::time::Duration;

use pith_browser::Error;
use pith_browser::tab::Rest;
use pith_view::text::{cap, inline};
use pith_view::tree::Tree;
use pith_view::{Budget, Change, Found, Look};

use super::{Call, Failure, Outcome};
use crate::mcp::{Image, ToolResult};
use crate::settings::{Images, Replies};

/// The most that a digest may spend on a new page or dialog, and on one that the call has already read from.
const NEW_PAGE_TOKENS: usize = 1000;
const GLANCE_TOKENS: usize = 150;
/// The most that matches cost unless more is asked for.
const MATCH_TOKENS: usize = 600;
/// Leaving a page with this many bytes of text frees memory that is worth handing back.
const LARGE_PAGE: usize = 30_000;
/// How long past its deadline a call may take to see what has become of the page.
const LAST_LOOK: Duration = Duration::from_secs(5);

/// What a reply says of the page, least first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Show {
    #[default]
    Nothing,
    /// What changed, if anything did.
    Change,
    /// What changed, or that nothing did.
    Digest,
    /// A view of a page just arrived at.
    Arrival,
    /// A view that assumes no memory.
    View,
}

/// Something that a tool has read.
pub enum Output {
    /// Text whose marks are about this tree; it goes on by fold. Outside text in it is already defused.
    Text(String, Option<Arc<Tree>>),
    /// As `Text`, held back to so many tokens unless more are asked for.
    Brief(String, usize),
    View(Arc<Tree>, Look),
    Fold(String, Option<Arc<Tree>>),
    /// Matches, and how many to show.
    Found(Arc<Tree>, Found, Option<usize>),
}

/// What a call has recorded.
#[derive(Default)]
pub struct Reply {
    /// What was done, in few words.
    pub lines: Vec<String>,
    pub outputs: Vec<Output>,
    pub show: Show,
    pub image: Option<Image>,
    /// A budget that the call asked for.
    pub budget: Option<Budget>,
    /// The whole reply, as a tool with a format of its own has written it. Only secrets are taken out.
    pub verbatim: Option<String>,
    /// Playwright lines.
    pub code: Vec<String>,
    /// Put before a failure: how far the call had got.
    pub progress: String,
    /// The fields that were typed into, and what a view would show in them.
    pub entered: Vec<(pith_view::tree::Key, String)>,
    /// Nothing is to be done to the page, so while a dialog holds it the last capture will do.
    pub only_looks: bool,
    /// Captures carry boxes.
    pub boxes: bool,
    /// The last thing done was to read, so a new page needs only a glance.
    pub has_read: bool,
    /// A search found nothing.
    pub missed: bool,
    /// The latest capture, and the one before the first action if the client has seen none.
    pub tree: Option<Arc<Tree>>,
    pub(super) before: Option<Arc<Tree>>,
    /// The page before and after each search that scrolled it. What that changed is not news.
    pub scrolled: Vec<(Arc<Tree>, Arc<Tree>)>,
    pub(super) rest: Rest,
    /// Why the page cannot be looked at now.
    pub unanswered: Option<Error>,
    /// Another tab has become current.
    pub switched: bool,
}

impl Reply {
    /// Confirms an action, and has the reply say what it changed.
    pub fn did(&mut self, what: impl Into<String>) {
        self.lines.push(what.into());
        self.show = self.show.max(Show::Digest);
    }

    /// Gives text that is not about the page's elements.
    pub fn text(&mut self, text: impl Into<String>) {
        self.outputs.push(Output::Text(text.into(), None));
    }
}

/// The budget of a reply that asks for none.
fn usual(replies: &Replies) -> Budget {
    replies.budget.map_or_else(Budget::default, Budget::tokens)
}

impl Call<'_> {
    /// Looks at the page once more if the reply needs it, and words the reply.
    pub(super) async fn finish(mut self, outcome: Outcome) -> ToolResult {
        let mut after = None;
        if self.reply.verbatim.is_none() {
            let limit = self.deadline + LAST_LOOK;
            let gather = async {
                self.follow_closing().await;
                for context in self.session.contexts().collect::<Vec<_>>() {
                    self.collect_downloads(&*context).await;
                }
                if self.reply.show != Show::Nothing && self.reply.unanswered.is_none() && !self.session.tabs.is_empty()
                {
                    let open = &self.session.tabs[self.session.current];
                    let unseen = open
                        .tab
                        .last_capture()
                        .is_some_and(|last| open.seen.as_ref().is_none_or(|seen| seen.root.key != last.root.key));
                    self.reply.only_looks = unseen;
                    match self.look().await {
                        Ok(tree) => after = Some(tree),
                        Err(Failure::Browser(Error::Dialog)) => {}
                        Err(Failure::Browser(error)) => self.reply.unanswered = Some(error),
                        Err(_) => {}
                    }
                }
            };
            if tokio::time::timeout_at(limit.into(), gather).await.is_err() {
                self.reply.unanswered = Some(Error::Stuck);
            }
        }
        // Nothing below waits, so a call that is cancelled has changed nothing of what the client is taken to know.
        for (before, after) in std::mem::take(&mut self.reply.scrolled) {
            let seen = self.session.tabs.iter_mut().filter_map(|open| open.seen.as_mut());
            seen.filter(|seen| seen.root.same(&before.root) && seen.url == after.url)
                .for_each(|seen| *seen = after.clone());
        }
        let (is_error, held) = (outcome.is_err(), self.session.text_held());
        let (shared, secrets) = (self.session.shared.clone(), self.session.secrets.clone());
        let replies = &shared.settings.replies;
        let text = match self.reply.verbatim.take().filter(|_| !is_error) {
            Some(text) => secrets.hide(&text).into_owned(),
            None => cap(&self.word(outcome, after), replies.max_size).into_owned(),
        };
        let open: Vec<u32> = self.session.tabs.iter().flat_map(|open| open.tab.documents()).collect();
        self.session.viewer.forget_old(&open);
        if held > self.session.text_held() + LARGE_PAGE {
            crate::platform::give_back_memory();
        }
        let image = self.reply.image.take().filter(|_| replies.images != Images::Omit);
        let text = if image.is_some() && replies.images == Images::Only { String::new() } else { text };
        ToolResult { text, image, is_error }
    }

    fn word(&mut self, outcome: Outcome, after: Option<Arc<Tree>>) -> String {
        let (shared, secrets) = (self.session.shared.clone(), self.session.secrets.clone());
        let replies = &shared.settings.replies;
        // A view that is folded to fit the cap loses nothing, where one cut by it would.
        let capped = if replies.max_size == 0 || self.reply.budget == Some(Budget::NONE) {
            Budget::NONE
        } else {
            Budget::bytes(replies.max_size)
        };
        let budget = self.reply.budget.unwrap_or_else(|| usual(replies)).and(capped);
        let mut head = std::mem::take(&mut self.reply.lines);
        let mut notices =
            self.session.take_notices(&self.reply.rest, replies.digest == 0 && self.reply.show < Show::Arrival);
        match &outcome {
            Err(Failure::Browser(Error::Dialog)) if !notices.is_empty() => {
                head.push(format!("{}not done: a dialog is open", self.reply.progress))
            }
            Err(Failure::Browser(Error::Closed)) if !notices.is_empty() => {
                head.push(format!("{}not done", self.reply.progress))
            }
            Err(failure) => head.push(format!("{}{failure}", self.reply.progress)),
            Ok(()) => notices.extend(self.reply.unanswered.as_ref().map(ToString::to_string)),
        }
        if outcome.is_err() {
            self.reply.show = self.reply.show.min(Show::Change);
        }
        head.extend(notices.iter().map(|notice| format!("! {notice}")));
        head.extend(self.reply.code.iter().map(|line| format!("code: {}", pith_view::text::defuse(line))));
        let head = head.join("\n");

        let outputs = std::mem::take(&mut self.reply.outputs);
        let viewed = outputs.iter().any(|output| matches!(output, Output::View(tree, _) if after.as_ref().is_some_and(|after| after.root.same(&tree.root))));
        let after = after.filter(|_| !viewed);
        let share = if outputs.is_empty() && after.is_none() { budget } else { part(budget, 2) };
        let tree = self.reply.tree.clone();
        let mut text = self.session.viewer.page(tree.as_deref(), &secrets.hide(&head), share);
        let mut parts_left = outputs.len() + usize::from(after.is_some() && !self.reply.has_read);
        let reserve = if after.is_some() && self.reply.has_read { GLANCE_TOKENS } else { 0 };
        for output in outputs {
            let left = budget.less(&text);
            let left =
                Budget { tokens: left.tokens.saturating_sub(reserve), bytes: left.bytes.saturating_sub(reserve * 4) };
            let said = self.word_output(output, part(left, parts_left));
            parts_left -= 1;
            append(&mut text, &said);
        }
        if let Some(after) = after {
            let said = self.word_page(&after, budget.less(&text));
            append(&mut text, &said);
        }
        let text = secrets.hide(if text.is_empty() { "done" } else { &text });
        self.session.viewer.page(None, &text, budget)
    }

    fn word_output(&mut self, output: Output, budget: Budget) -> String {
        let session = &mut *self.session;
        let unless_asked =
            |tokens: usize| if self.reply.budget.is_some() { budget } else { budget.and(Budget::tokens(tokens)) };
        let hide = |text: &str| session.secrets.hide(text).into_owned();
        match output {
            Output::Text(text, tree) => session.viewer.page(tree.as_deref(), &hide(&text), budget),
            Output::Brief(text, tokens) => session.viewer.page(None, &hide(&text), unless_asked(tokens)),
            Output::Fold(handle, tree) => {
                session.viewer.open(tree.as_deref(), &handle, budget).unwrap_or_else(|stale| stale.to_string())
            }
            Output::Found(tree, found, limit) => {
                let list = session.viewer.list(
                    &tree,
                    &found,
                    limit.unwrap_or(10),
                    if limit.is_some() { budget } else { unless_asked(MATCH_TOKENS) },
                );
                session.viewer.page(Some(&tree), &list, budget)
            }
            Output::View(tree, look) => {
                let current = session
                    .tabs
                    .get_mut(session.current)
                    .filter(|open| open.tab.documents().contains(&tree.root.key.doc));
                current.filter(|_| look.target.is_none()).into_iter().for_each(|open| open.seen = Some(tree.clone()));
                session.viewer.view(&tree, Look { fill: self.reply.budget.is_some(), ..look }, budget)
            }
        }
    }

    /// A view or a digest of the page, which the client is then taken to have seen.
    fn word_page(&mut self, after: &Arc<Tree>, budget: Budget) -> String {
        let (session, reply) = (&mut *self.session, &self.reply);
        let replies = &session.shared.settings.replies;
        let before = session.tabs[session.current].seen.replace(after.clone()).or(reply.before.clone());
        let arrival = Look {
            from: before.as_ref().map(|tree| tree.root.key.doc),
            fill: reply.budget.is_some(),
            ..Look::default()
        };
        let moved =
            before.as_ref().is_none_or(|before| before.url != after.url || before.root.key.doc != after.root.key.doc);
        let address =
            if moved || reply.show == Show::Arrival { pith_view::page_line(after, budget) } else { String::new() };
        match reply.show {
            Show::View => return session.viewer.view(after, Look { from: None, ..arrival }, budget),
            Show::Arrival if !replies.no_views => return session.viewer.view(after, arrival, budget),
            _ if replies.digest == 0 || replies.no_views => return address,
            _ => {}
        }
        let small = budget.and(Budget::tokens(replies.digest.saturating_sub(30).max(40))).less(&address);
        match before
            .filter(|_| !reply.switched)
            .map_or(Change::Page, |before| session.viewer.digest(&before, after, &reply.entered, small))
        {
            Change::Nothing
                if reply.show == Show::Digest && !moved && reply.rest == Rest::Quiet && reply.entered.is_empty() =>
            {
                "no visible change".into()
            }
            Change::Nothing => address,
            Change::Lines(lines) => {
                let address = if moved { format!("now at <{}>", inline(&after.url, 240)) } else { address };
                session.viewer.page(Some(after), format!("{address}\n{lines}").trim_start(), budget)
            }
            Change::Page => {
                let tokens = if reply.has_read { GLANCE_TOKENS } else { NEW_PAGE_TOKENS.max(replies.digest) - 40 };
                session.viewer.view(
                    after,
                    Look { fill: false, glance: reply.has_read, ..arrival },
                    budget.and(Budget::tokens(tokens)),
                )
            }
        }
    }
}

/// An equal share of a budget.
fn part(budget: Budget, parts: usize) -> Budget {
    Budget { tokens: budget.tokens / parts.max(1), bytes: budget.bytes / parts.max(1) }
}

fn append(text: &mut String, more: &str) {
    if !text.is_empty() && !more.is_empty() {
        text.push('\n');
    }
    text.push_str(more);
}
