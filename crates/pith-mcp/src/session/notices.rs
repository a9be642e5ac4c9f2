//! What happened beside the page itself: dialogs, tabs, downloads, failed requests and script errors.

use std::sync::LazyLock;
use std::time::Duration;

use pith_browser::state::{ContextState, Dialog, PageState};
use pith_browser::tab::{Click, Rest, Tab};
use pith_view::text::{clip, counted, inline, quote};
use pith_view::tree::Flags;
use regex::Regex;

use super::{Call, Session};

/// Of each kind, so many are named and the rest counted.
const MOST_NAMED: usize = 2;

impl Call<'_> {
    /// Makes a single new tab current, and goes back to the opener of one that has closed.
    pub(super) async fn follow_popups(&mut self, from: &Tab) {
        let session = &mut *self.session;
        let asked = from.state().update(|state| std::mem::take(&mut state.popups));
        if let Some(lease) = session.lease.as_ref().filter(|_| asked > 0) {
            let arrived = |state: &ContextState| state.pages.len() > session.tabs.len();
            lease.context.state().holds_within(Duration::from_millis(500), arrived).await;
        }
        let new = session.follow_tabs();
        let ours: Vec<usize> = new.filter(|&at| !session.tabs[at].tab.state().read(|state| state.foreign)).collect();
        if let [only] = ours[..] {
            let (popup, was) = (session.tabs[only].tab.clone(), session.current);
            let started = |state: &PageState| state.documents > 0 || state.end.is_some();
            popup
                .state()
                .holds_within(
                    Duration::from_millis(if popup.state().read(|it| it.navigating) { 5000 } else { 500 }),
                    started,
                )
                .await;
            self.reply.rest = popup.settle().await.unwrap_or_default();
            if popup.state().read(|state| state.end.is_none()) {
                session.current = only;
                let _ = popup.page().activate().await;
                session.notices.push(format!("a new tab opened and is now current (tab {only}; before, tab {was})"));
                (self.reply.switched, self.reply.unanswered) = (true, None);
            }
        } else if !ours.is_empty() {
            session.notices.push(format!("{} opened; browser_tabs lists them", counted(ours.len(), "new tab")));
        }
        self.follow_closing().await;
    }

    /// All that a reply would say beside its result, for a tool that words its own.
    pub async fn take_notes(&mut self) -> Vec<String> {
        self.follow_closing().await;
        for context in self.session.contexts().collect::<Vec<_>>() {
            self.collect_downloads(&*context).await;
        }
        let mut notes = self.session.take_notices(&std::mem::take(&mut self.reply.rest), false);
        notes.extend(self.reply.unanswered.as_ref().map(ToString::to_string));
        notes
    }

    pub async fn follow_closing(&mut self) {
        let session = &mut *self.session;
        if session.drop_closed() {
            let now = session
                .tabs
                .get(session.current)
                .map(|open| (open.describe(&session.shared.secrets), open.tab.clone()));
            let words = now
                .as_ref()
                .map_or("none is left".into(), |(page, _)| format!("tab {} is now current: {page}", session.current));
            session.notices.push(format!("the tab closed; {words}"));
            if let Some((_, tab)) = now {
                let _ = tab.page().activate().await;
                let _ = tab.settle().await;
            }
        }
    }

    /// With `--reject-cookies`, presses the button that declines, if a consent banner has one.
    pub(super) async fn decline_consent(&mut self) {
        static DECLINES: LazyLock<Regex> = LazyLock::new(|| {
            let words = r"^(reject|decline|deny|refuse|disagree|do not (accept|agree|consent)|no,? thanks)|(necessary|essential|required)( cookies)? only|only (strictly )?(necessary|essential|required)|without (accepting|agreeing)|ablehnen|nur (notwendige|erforderliche)|refuser|sans accepter|rechazar|rifiuta|rejeitar|weigeren";
            Regex::new(words).expect("a valid pattern")
        });
        if !self.settings().reject_cookies || self.session.tabs.is_empty() || self.reply.unanswered.is_some() {
            return;
        }
        let Ok(tree) = self.look().await else { return };
        let banners = tree.root.select(&|node| node.is(Flags::CONSENT)).into_iter();
        let mut buttons = banners.flat_map(|banner| banner.select(&|node| node.key != banner.key && node.is_control()));
        let open = &mut self.session.tabs[self.session.current];
        let Some(button) = buttons.find(|button| DECLINES.is_match(&button.label().to_lowercase())) else { return };
        if open.declined.replace(button.key) != Some(button.key)
            && open.tab.begin().await.is_ok()
            && open.tab.click(button.key, &Click::default()).await.is_ok()
        {
            let _ = open.tab.settle().await;
            self.session.notices.push(format!("declined cookies with {}", pith_view::named::describe(button)));
        }
    }

    /// Moves finished downloads to the output folder, after a short wait for those under way.
    pub(super) async fn collect_downloads(&mut self, context: &dyn pith_browser::driver::Context) {
        let done = |state: &ContextState| state.downloads.iter().all(|download| download.complete.is_some());
        if self.reply.show != super::Show::Nothing {
            context.state().holds_within(self.session.shared.options.timeouts.settle, done).await;
        }
        let (finished, going, notices) = context.state().update(|state| {
            let finished: Vec<_> = state.downloads.extract_if(.., |download| download.complete.is_some()).collect();
            (finished, state.downloads.len(), std::mem::take(&mut state.notices))
        });
        let mut lines: Vec<String> = notices.into_iter().collect();
        for download in finished {
            let name = quote(&clip(&download.name, 80));
            lines.push(match (download.complete, &download.path) {
                (Some(true), Some(path)) => match self.adopt(path, &download.name) {
                    Ok(saved) => format!("downloaded {saved}"),
                    Err(failure) => format!("the download {name} was not kept: {failure}"),
                },
                (Some(true), None) => format!("downloaded {name} to the browser's own folder"),
                _ => format!("the download {name} failed"),
            });
        }
        lines.extend(
            (going > 0).then(|| format!("{} under way; a later reply will name the file", counted(going, "download"))),
        );
        self.session.notices.extend(lines);
    }
}

impl Session {
    /// Everything that has not been said yet, which then counts as said. With `brief`, only what cannot wait.
    pub(super) fn take_notices(&mut self, rest: &Rest, brief: bool) -> Vec<String> {
        let mut lines = std::mem::take(&mut self.notices);
        let Some(open) = self.tabs.get(self.current) else { return lines };
        let hide = |text: &str, most: usize| inline(&self.secrets.hide(text), most);
        open.tab.state().update(|state| {
            lines.extend(state.dialog.as_ref().map(|dialog| describe_dialog(dialog, &hide)));
            lines.extend(state.chooser.map(|_| "a file chooser is open; use browser_file_upload".into()));
            lines.extend(failed_requests(state, &hide));
            let thrown = state.console.iter_mut().filter(|message| message.uncaught && message.fresh).map(|message| {
                message.fresh = false;
                format!("script error: {}", hide(&message.text, 140))
            });
            lines.extend(few(thrown.collect(), "script error", "browser_console_messages"));
            let [trackers, blocked] = std::mem::take(&mut state.blocked);
            if trackers > 0 && !brief {
                lines.push(format!(
                    "blocked {}; browser_navigate with trackers:true allows them",
                    counted(trackers, "tracker request")
                ));
            }
            lines.extend(
                (blocked > 0).then(|| format!("{} blocked by the user's settings", counted(blocked, "request"))),
            );
        });
        lines.extend(match rest {
            Rest::Quiet => None,
            Rest::Waiting(request) => Some(format!("still busy: no answer yet to {}", hide(request, 120))),
            Rest::Changing => Some("still busy: the page keeps changing".into()),
            Rest::Parsing => Some("still busy: the page has not all arrived".into()),
        });
        lines
    }
}

fn describe_dialog(dialog: &Dialog, hide: &impl Fn(&str, usize) -> String) -> String {
    let default = if dialog.default.is_empty() {
        String::new()
    } else {
        format!(" (default {})", quote(&hide(&dialog.default, 80)))
    };
    match &*dialog.kind {
        "beforeunload" => {
            "the page asks whether to leave, as changes may be lost; answer with browser_handle_dialog".into()
        }
        kind => {
            format!("{kind} dialog {}{default}; answer with browser_handle_dialog", quote(&hide(&dialog.message, 800)))
        }
    }
}

fn failed_requests(state: &mut PageState, hide: &impl Fn(&str, usize) -> String) -> Vec<String> {
    let (mut page, mut others) = (Vec::new(), Vec::new());
    let document = state.documents;
    for request in state.requests.iter_mut().filter(|request| !request.reported && request.document == document) {
        let failure = match (&request.status, request.failure.as_deref()) {
            (Some((status @ 400.., words)), _) => format!("HTTP {status} {}", hide(words, 40)),
            (_, Some(reason))
                if !reason.contains("ABORTED") && (request.main || !reason.contains("BLOCKED_BY_CLIENT")) =>
            {
                reason.into()
            }
            _ => continue,
        };
        request.reported = true;
        if request.main {
            page.push(format!("{} for this page; check the address, or go back", failure.trim_end()));
        } else if !request.unprompted && matches!(&*request.kind, "document" | "xhr" | "fetch" | "script") {
            others.push(format!(
                "{} for {} {}",
                failure.trim_end(),
                hide(&request.method, 10),
                hide(request.url.split('?').next().unwrap_or(""), 100)
            ));
        }
    }
    others.dedup();
    page.into_iter().chain(few(others, "failed request", "browser_network_requests")).collect()
}

/// The first lines, and a count of the others with the tool that lists them.
fn few(mut lines: Vec<String>, noun: &str, tool: &str) -> Vec<String> {
    if lines.len() > MOST_NAMED {
        let others = lines.drain(1..).count();
        lines[0] += &format!(", and {} ({tool})", counted(others, &format!("more {noun}")));
    }
    lines
}
