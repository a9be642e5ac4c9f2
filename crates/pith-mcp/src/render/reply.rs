//! Putting a report together within its budget. Nothing here waits, so a call that is cancelled has changed nothing
//! of what the client is taken to have seen.

use std::collections::HashSet;
use std::sync::Arc;

use pith_browser::tab::Settled;
use pith_session::Session;
use pith_view::text::{inline, unseen_note};
use pith_view::tree::Tree;
use pith_view::{Budget, Change, Look, Room, Safe, safe};

use super::Notice;
use super::inspection::INSPECTION_TOKENS;
use super::report::{Output, Report, Show};
use crate::mcp::ToolResult;
use crate::settings::Images;

/// The most that is spent on a page or a dialog that an action led to: enough for a screen that is shown whole.
const NEW_PAGE_TOKENS: usize = 1400;
/// A digest of a form or a popup may cost so many times the usual, which keeps a small `--digest` small.
const LONG_DIGEST_FACTOR: usize = 4;
/// The most that is spent on a page that the call has already read its answer from: its title and its messages.
const GLANCE_TOKENS: usize = 150;
/// In bytes of text. A view of a smaller page costs about what a digest does.
const SMALL_PAGE: usize = 500;
/// The usual size of a token, by which a reserve in tokens is also one in bytes.
const BYTES_PER_TOKEN: usize = 4;
/// So many matches are listed, in so many tokens, unless more is asked for.
const USUAL_MATCHES: usize = 10;
const MATCH_TOKENS: usize = 600;
/// The part of `--digest` that the line which confirms the action takes.
const CONFIRMATION_TOKENS: usize = 30;

impl Report {
    /// The reply. `page` is the page as it is at the end, if the reply shows it.
    pub fn into_reply(mut self, session: &mut Session, notices: &[Notice], page: Option<Arc<Tree>>) -> ToolResult {
        for (before, after) in &self.scrolled {
            session.mark_scrolled(before, after);
        }
        let text = self.text(session, notices, page);
        let replies = &self.settings.replies;
        let image = self.image.filter(|_| replies.images != Images::Omit);
        let is_image_alone = image.is_some() && replies.images == Images::Only;
        let text = if is_image_alone { String::new() } else { text.capped(replies.max_size).into_string() };
        ToolResult { text, image, is_error: self.failure.is_some() }
    }

    pub(super) fn whole_budget(&self) -> Budget {
        let replies = &self.settings.replies;
        let asked = self.budget.or(replies.budget.map(Budget::tokens)).unwrap_or_default();
        // A view that is folded to fit the cap loses nothing, where one cut by it would.
        if replies.max_size == 0 || self.budget == Some(Budget::NONE) {
            return asked;
        }
        asked.and(Budget::bytes(replies.max_size))
    }

    fn text(&mut self, session: &mut Session, notices: &[Notice], page: Option<Arc<Tree>>) -> Safe {
        let (budget, secrets) = (self.whole_budget(), session.secrets().clone());
        let outputs = std::mem::take(&mut self.outputs);
        // What the call has read is no reason to pass over a dialog that it has opened.
        let has_new_dialog = page.as_ref().is_some_and(|page| page.has_dialog_since(session.last_seen().as_deref()));
        self.has_read &= !has_new_dialog;
        let is_viewed = |page: &Arc<Tree>| {
            outputs.iter().any(|output| match output {
                Output::View(tree, look) => page.root.same(&tree.root) && (look.target.is_none() || !has_new_dialog),
                _ => false,
            })
        };
        let page = page.filter(|page| !is_viewed(page));

        let (head, tree) = self.head(session, notices);
        let head_budget = if outputs.is_empty() && page.is_none() { budget } else { share(budget, 2) };
        let tree = tree.or(session.last_look());
        let mut text = session.viewer.fit(tree.as_deref(), &secrets.hide_in(&head), head_budget);

        let glance = if page.is_some() && self.has_read { GLANCE_TOKENS } else { 0 };
        let mut parts_left = outputs.len() + usize::from(page.is_some() && !self.has_read);
        for output in outputs {
            let left = budget.less(&text);
            let left = Budget {
                tokens: left.tokens.saturating_sub(glance),
                bytes: left.bytes.saturating_sub(glance * BYTES_PER_TOKEN),
            };
            append(&mut text, self.output(session, output, share(left, parts_left)));
            parts_left -= 1;
        }
        if let Some(page) = page {
            let said = self.page(session, &page, budget.less(&text));
            append(&mut text, said);
        }
        if text.is_empty() {
            return "done".into();
        }
        session.viewer.fit(None, &secrets.hide_in(&text), budget)
    }

    /// What was read and nothing else, for a script. The client does not see it, so no page counts as seen.
    pub(super) fn outputs_as_text(&mut self, session: &mut Session) -> Option<Safe> {
        let (budget, outputs) = (self.whole_budget(), std::mem::take(&mut self.outputs));
        if let [Output::View(tree, look)] = &outputs[..] {
            let text = session.viewer.view(tree, *look, budget);
            self.script_view = Some((text.clone(), Output::View(tree.clone(), *look)));
            return Some(text);
        }
        let text = |output| match output {
            Output::View(tree, look) => session.viewer.view(&tree, look, budget),
            other => self.output(session, other, budget),
        };
        let texts: Vec<Safe> = outputs.into_iter().map(text).collect();
        (!texts.is_empty()).then(|| Safe::join(texts, "\n"))
    }

    /// What was done or why not, the lines after `!`, and the code; and the page that their marks are about.
    fn head(&mut self, session: &Session, notices: &[Notice]) -> (Safe, Option<Arc<Tree>>) {
        let (voice, mut status) = (self.voice(session), session.page_status());
        let mut asides = std::mem::take(&mut self.asides);
        let mut said = HashSet::new();
        asides.retain(|aside| said.insert(aside.clone()));
        asides.extend(voice.notices(notices, self.settings.replies.digest > 0 || self.show >= Show::Arrival));
        // Advice to answer it would have the client take the tab from the person.
        if status.dialog.take_if(|_| session.is_handed_over()).is_some() {
            asides.push("a dialog is open, for the person to answer".into());
        }
        asides.extend(voice.status(&status));

        let (mut lines, mut tree) = (std::mem::take(&mut self.lines), None);
        if let Some(failure) = &self.failure {
            let words;
            (words, tree) = failure.words(voice, !asides.is_empty());
            lines.push(words);
        } else if let Some(error) = &status.unanswered {
            asides.push(voice.browser_error(error).text());
        }
        lines.extend(asides.iter().map(|aside| safe!("! {}", aside)));
        lines.extend(self.code.iter().map(|line| safe!("code: {}", Safe::block(line))));
        (Safe::join(lines, "\n"), tree)
    }

    fn output(&self, session: &mut Session, output: Output, budget: Budget) -> Safe {
        let unless_asked = |tokens| if self.budget.is_some() { budget } else { budget.and(Budget::tokens(tokens)) };
        let secrets = session.secrets().clone();
        match output {
            Output::Text(text, tree) => session.viewer.fit(tree.as_deref(), &secrets.hide_in(&text), budget),
            Output::Brief(text, tokens) => session.viewer.fit(None, &secrets.hide_in(&text), unless_asked(tokens)),
            Output::Findings(text, tree) => {
                session.viewer.fit(Some(&tree), &secrets.hide_in(&text), unless_asked(INSPECTION_TOKENS))
            }
            Output::Fold(handle, tree) => match session.viewer.open(tree.as_deref(), &handle, budget) {
                Ok(text) => text,
                Err(stale) => self.voice(session).stale(&stale).text(),
            },
            Output::Found(tree, found, most) => {
                let room = if most.is_some() { budget } else { unless_asked(MATCH_TOKENS) };
                let list = session.viewer.list(&tree, &found, most.unwrap_or(USUAL_MATCHES), room);
                session.viewer.fit(Some(&tree), &list, budget)
            }
            Output::View(tree, look) => {
                if look.target.is_none()
                    && let Some(before) = session.mark_seen(&tree)
                {
                    session.viewer.follow_redraw(&before, &tree);
                }
                view(session, &tree, Look { fill: self.budget.is_some(), ..look }, budget)
            }
        }
    }

    /// A view or a digest of the page, which the client is then taken to have seen.
    fn page(&self, session: &mut Session, page: &Arc<Tree>, budget: Budget) -> Safe {
        let replies = &self.settings.replies;
        let before = session.mark_seen(page);
        let from = before.as_ref().map(|tree| tree.root.key.doc);
        let arrival = Look { from, fill: self.budget.is_some(), ..Look::default() };
        let has_moved = from != Some(page.root.key.doc) || before.as_ref().is_some_and(|before| before.url != page.url);
        let address =
            if has_moved || self.show == Show::Arrival { pith_view::page_line(page, budget) } else { Safe::default() };
        if let Some(before) = before.as_ref().filter(|_| self.show == Show::View) {
            session.viewer.follow_redraw(before, page);
        }
        match self.show {
            Show::View => return view(session, page, Look { from: None, ..arrival }, budget),
            Show::Arrival if !replies.no_views => return view(session, page, arrival, budget),
            _ if replies.digest == 0 || replies.no_views => return address,
            _ => {}
        }

        let digest_tokens = replies.digest.saturating_sub(CONFIRMATION_TOKENS).max(Budget::LEAST.tokens);
        // What a script has read on the way to another screen is its answer.
        let digest_tokens = if self.has_read && has_moved { digest_tokens.min(GLANCE_TOKENS) } else { digest_tokens };
        let page_tokens = if self.has_read { GLANCE_TOKENS } else { NEW_PAGE_TOKENS.max(digest_tokens) };
        let most_tokens = page_tokens.min(digest_tokens.saturating_mul(LONG_DIGEST_FACTOR)).max(digest_tokens);
        let within = |tokens: usize| budget.and(Budget::tokens(tokens)).less(&address);
        let room = Room { usual: within(digest_tokens), most: within(most_tokens) };
        let needs_view = self.tells_where_it_stands
            && (!session.has_had_view || !self.has_acted && self.failure.is_none() || page.root.size() < SMALL_PAGE);
        let change = match before.filter(|_| !self.has_switched && !needs_view) {
            Some(before) => session.viewer.digest(&before, page, &self.entered, room),
            None => Change::Page,
        };
        let confirms = self.show == Show::Digest || self.tells_where_it_stands && self.failure.is_none();
        let is_at_rest = session.page_status().settled == Settled::Quiet;
        match change {
            Change::Nothing if confirms && !has_moved && is_at_rest && self.entered.is_empty() => {
                "no visible change".into()
            }
            Change::Nothing => address,
            Change::Lines(lines) => {
                let mut text = if has_moved { safe!("now at <{}>", inline(&page.url, 240)) } else { address };
                append(&mut text, lines);
                session.viewer.fit(Some(page), &text, budget)
            }
            Change::Page => {
                let look = Look { fill: false, glance: self.has_read, ..arrival };
                view(session, page, look, budget.and(Budget::tokens(page_tokens)))
            }
        }
    }
}

/// A view, and after it a notice of the text that it leaves out because no person can see it.
fn view(session: &mut Session, tree: &Tree, look: Look, budget: Budget) -> Safe {
    if look.target.is_none() {
        session.has_had_view = !look.glance;
    }
    let part = look.target.and_then(|key| tree.root.get(key)).unwrap_or(&tree.root);
    if part.unseen() == 0 || look.glance {
        return session.viewer.view(tree, look, budget);
    }
    let notice = safe!("\n! {}", unseen_note(part.unseen()));
    let mut text = session.viewer.view(tree, look, budget.less(&notice));
    text.push(notice);
    text
}

/// An equal share of a budget.
fn share(budget: Budget, parts: usize) -> Budget {
    Budget { tokens: budget.tokens / parts.max(1), bytes: budget.bytes / parts.max(1) }
}

fn append(text: &mut Safe, more: Safe) {
    if !text.is_empty() && !more.is_empty() {
        text.push("\n");
    }
    text.push(more);
}
