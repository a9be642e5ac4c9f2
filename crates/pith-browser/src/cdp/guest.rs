//! Being a guest in someone else's browser: which tabs are its user's, borrowing one, and whether it sees our files.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, UNIX_EPOCH};

use serde_json::{Value, json};
use url::Url;

use super::browser::Chromium;
use super::page::CdpPage;
use super::port_file;
use crate::claim::{self, Claim};
use crate::connection::text;
use crate::driver::Page;
use crate::endpoint::Endpoint;
use crate::error::{Error, Result};
use crate::options::Remote;
use crate::policy::Block;
use crate::profile::Scratch;
use crate::script;
use crate::state::{End, PageState, Stage};

/// A tab that is awake answers in milliseconds. One that was discarded, or that a dialog or a loop holds, never does.
const TAB_ANSWERS: Duration = Duration::from_secs(4);
/// In milliseconds. Browsers round the time at which a file was written, some to seconds.
const FILE_TIME_TOLERANCE: u64 = 2000;
/// A tab that a press in the live view opens has appeared within this long, also if the page asks its server first.
const PRESS_OPENS: Duration = Duration::from_secs(2);

/// Whether what a page does now answers a call's input, or a press in the live view.
fn has_our_input(state: &PageState) -> bool {
    (state.is_in_call && state.acting.is_some()) || state.pressed_in_view.is_some_and(|at| at.elapsed() < PRESS_OPENS)
}

impl Chromium {
    /// Shows the other agents on this machine that a tab is ours.
    pub fn claim(&self, page: &CdpPage) {
        let claim =
            self.scratch.lock().as_ref().filter(|_| !self.ours).and_then(|it| Claim::new(it, page.main_frame()));
        *page.claim.lock() = claim;
    }

    fn other_agents(&self) -> Vec<PathBuf> {
        self.scratch.lock().as_ref().map(Scratch::others).unwrap_or_default()
    }

    /// See [`crate::driver::Context::users_tabs`]. The browser answers this itself, whatever state the tabs are in.
    pub async fn users_tabs(&self, pages: Vec<Arc<dyn Page>>) -> Result<Vec<Arc<dyn Page>>> {
        let targets = self.root.send("Target.getTargets", json!({"filter": [{"type": "page"}]}));
        let private = self.root.send("Target.getBrowserContexts", json!({})).await.unwrap_or_default();
        let is_private = |id: &Value| private["browserContextIds"].as_array().is_some_and(|ids| ids.contains(id));
        let (targets, others) = (targets.await?, self.other_agents());
        let is_users = |page: &Arc<dyn Page>| {
            let mut infos = targets["targetInfos"].as_array().into_iter().flatten();
            let Some(info) = infos.find(|info| info["targetId"] == page.main_frame()) else { return false };
            let is_foreign = page.state().update(|state| {
                if state.foreign {
                    (state.url, state.title) = (text(&info["url"]).into(), text(&info["title"]).into());
                }
                state.foreign
            });
            // A page with a subtype is no tab: it is being loaded ahead.
            is_foreign
                && info["subtype"].is_null()
                && !is_private(&info["browserContextId"])
                && !claim::is_held(&others, page.main_frame())
                && self.page_with(page.main_frame()).is_some_and(|page| !page.is_set_up())
        };
        Ok(pages.into_iter().filter(is_users).collect())
    }
}

impl CdpPage {
    /// Whether a person may be working in the browser, whose focus is not ours to take.
    pub fn is_beside_user(&self) -> bool {
        self.options.launch.is_guest()
    }

    /// Whether a tab that it opens now is an agent's. In a borrowed tab its user may follow links too.
    pub fn opens_for_agent(&self) -> bool {
        self.is_set_up() && self.state().read(|state| !state.foreign || has_our_input(state))
    }

    /// See [`Page::borrow_from_user`].
    pub async fn take_from_user(&self) -> Result<bool> {
        let browser = self.context.upgrade().ok_or(Error::Ended)?.browser()?;
        let answer = self.session.send("Runtime.evaluate", json!({"expression": "location.href"}));
        let answer =
            tokio::time::timeout(TAB_ANSWERS, answer).await.map_err(|_| Error::Stuck)?.map_err(
                |error| match error {
                    Error::Ended => error,
                    _ => Error::Stuck,
                },
            )?;
        let address = Url::parse(text(&answer["result"]["value"]));
        if address.is_ok_and(|address| self.options.blocking.judge(&address, None) == Some(Block::User)) {
            return Err(Error::Invalid(
                "that tab is on a site that the allowed or blocked origins rule out; work in another tab".into(),
            ));
        }
        if !self.claim_and_set_up(&browser) {
            return Ok(false);
        }
        // A tab that has long been in the background may be frozen, and then runs no timers.
        self.session.tell("Page.setWebLifecycleState", json!({"state": "active"}));
        self.learn_stage().await;
        Ok(true)
    }

    /// Says whether the tab was free.
    fn claim_and_set_up(&self, browser: &Chromium) -> bool {
        let mut claim = self.claim.lock();
        if self.is_set_up() {
            return false;
        }
        // Claimed before the others are asked, so that two who come at once cannot both get it.
        *claim = browser.scratch.lock().as_ref().and_then(|scratch| Claim::new(scratch, self.main_frame()));
        if claim::is_held(&browser.other_agents(), self.main_frame()) {
            *claim = None;
            return false;
        }
        // From here on, events and the page's own answer can only raise it.
        self.state().update(|state| state.stage = Stage::Committed);
        self.set_up();
        true
    }

    /// Asks how far the document had loaded before we listened. One that does not say counts as loaded.
    async fn learn_stage(&self) {
        let answer = self.session.send("Runtime.evaluate", json!({"expression": "document.readyState"}));
        let answer = tokio::time::timeout(TAB_ANSWERS, answer).await.ok().and_then(Result::ok).unwrap_or_default();
        let stage = match text(&answer["result"]["value"]) {
            "loading" => Stage::Committed,
            "interactive" => Stage::Parsed,
            _ => Stage::Loaded,
        };
        self.state().update(|state| state.stage = state.stage.max(stage));
    }

    /// Undoes all that was set up in a borrowed tab, which ending its session does, and hears of the tab anew.
    pub async fn give_back(&self) {
        if self.is_set_up() {
            let root = self.session.of("");
            root.tell("Target.detachFromTarget", json!({"sessionId": *self.session.id}));
            self.state().closes().await;
            self.ended(End::Closed);
            let _ = root.send("Target.attachToTarget", json!({"targetId": self.main_frame(), "flatten": true})).await;
        }
    }

    /// Whether the browser can read these files by their paths. One that is reached on loopback may still be in a
    /// container, a snap or at the end of a tunnel, so it is asked to try, out of the page's sight.
    pub async fn can_read(&self, files: &[PathBuf]) -> bool {
        match &self.options.launch.remote {
            None => true,
            Some(Remote::Cdp(given, _)) => {
                let is_near = port_file::is_browser_name(given)
                    || Endpoint::new(given, &[]).is_ok_and(|endpoint| endpoint.is_loopback());
                files.is_empty() || (is_near && self.tries_to_read(files).await.unwrap_or(false))
            }
            Some(Remote::WebDriver(_)) => false,
        }
    }

    async fn tries_to_read(&self, files: &[PathBuf]) -> Result<bool> {
        let input = "Object.assign(document.createElement('input'), {type: 'file', multiple: true})";
        let (session, input) = self.in_isolated(self.main_frame(), input, false).await?;
        let input = &input["objectId"];
        session.send("DOM.setFileInputFiles", json!({"files": files, "objectId": input})).await?;
        let call = json!({
            "functionDeclaration": script::READ_FILES, "objectId": input, "arguments": [{"objectId": input}],
            "awaitPromise": true, "returnByValue": true,
        });
        let seen = session.send("Runtime.callFunctionOn", call);
        session.tell("Runtime.releaseObject", json!({"objectId": input}));
        let seen = super::worlds::outcome(seen.await?)?;
        let is_same = |path: &PathBuf, seen: &Value| {
            let file = path.metadata().ok()?;
            let written = file.modified().ok()?.duration_since(UNIX_EPOCH).ok()?.as_millis() as u64;
            Some(seen["size"] == file.len() && seen["lastModified"].as_u64()?.abs_diff(written) <= FILE_TIME_TOLERANCE)
        };
        Ok(files.iter().enumerate().all(|(at, path)| is_same(path, &seen["value"][at]) == Some(true)))
    }
}

#[cfg(test)]
mod tests {
    use std::time::Instant;

    use super::*;

    #[test]
    fn a_press_in_the_live_view_counts_for_a_moment() {
        let mut state = PageState::default();
        for (pressed, counts) in
            [(None, false), (Some(Instant::now()), true), (Some(Instant::now() - PRESS_OPENS), false)]
        {
            state.pressed_in_view = pressed;
            assert_eq!(has_our_input(&state), counts);
        }
    }
}
