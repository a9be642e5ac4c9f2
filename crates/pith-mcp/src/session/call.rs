//! What a tool has at hand while it runs.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use pith_browser::Error;
use pith_browser::tab::{Care, Rest, Tab};
use pith_view::Budget;
use pith_view::tree::Tree;

use super::{Failure, Outcome, Output, Reply, Session, Show, Target};
use crate::mcp::Progress;
use crate::settings::Settings;

/// One call in progress. A tool acts, and records in `reply` what should be said; it never words a page itself.
pub struct Call<'a> {
    pub session: &'a mut Session,
    pub reply: Reply,
    /// When the call is given up.
    pub deadline: Instant,
    /// The folders that the client has named.
    pub roots: Vec<PathBuf>,
    pub progress: Option<Progress>,
}

impl Call<'_> {
    pub fn settings(&self) -> &Settings {
        &self.session.shared.settings
    }

    /// The current tab.
    pub async fn tab(&mut self) -> Outcome<Arc<Tab>> {
        self.session.tab().await
    }

    /// The current page as it is now.
    pub async fn look(&mut self) -> Outcome<Arc<Tree>> {
        let boxes = self.settings().replies.boxes || self.reply.boxes;
        let tab = self.tab().await?;
        let tree = match tab.capture_with(Care { boxes, quick: !self.reply.only_looks }).await {
            Err(Error::Dialog) if self.reply.only_looks => {
                let last = tab.last_capture().ok_or(Error::Dialog)?;
                let notice = "this is the page as last seen before the dialog; it may have changed".to_owned();
                self.session.notices.retain(|other| *other != notice);
                self.session.notices.push(notice);
                last
            }
            captured => captured?,
        };
        let tree = Arc::new(tree);
        self.reply.tree = Some(tree.clone());
        Ok(tree)
    }

    /// The page as this call last saw it, which is looked at if it has not.
    pub async fn last_look(&mut self) -> Outcome<Arc<Tree>> {
        match self.reply.tree.clone() {
            Some(tree) => Ok(tree),
            None => self.look().await,
        }
    }

    /// Gives what a fold holds as the reply, or with a name saves all of it.
    pub async fn open_fold(&mut self, fold: &str, name: Option<&str>) -> Outcome {
        let tree = if self.session.viewer.is_text_fold(fold) { None } else { Some(self.look().await?) };
        if let Some(name) = name {
            let text = self.session.viewer.open(tree.as_deref(), fold, Budget::NONE)?;
            return self.save_text(name, &text);
        }
        self.session.viewer.check_fold(tree.as_deref(), fold)?;
        self.reply.outputs.push(Output::Fold(fold.into(), tree));
        Ok(())
    }

    /// Does something to the page, waits for its answer, and has the reply say what changed.
    pub async fn act<T>(&mut self, action: impl AsyncFnOnce(&Tab) -> pith_browser::Result<T>) -> Outcome<T> {
        let tab = self.tab().await?;
        if self.session.tabs[self.session.current].seen.is_none() && self.reply.before.is_none() {
            self.reply.before = self.reply.tree.clone();
        }
        tab.begin().await?;
        let done = action(&tab).await;
        if done.is_ok() || matches!(done, Err(Error::Unusable(_))) {
            self.settle(&tab).await?;
        }
        Ok(done?)
    }

    /// As [`Call::act`], for an action on one element, which its errors then name.
    pub async fn act_on<T>(
        &mut self,
        target: &Target,
        action: impl AsyncFnOnce(&Tab) -> pith_browser::Result<T>,
    ) -> Outcome<T> {
        match self.act(action).await {
            Err(Failure::Browser(error)) => Err(self.explain(target, error).await),
            other => other,
        }
    }

    /// Waits for the page's answer to what was just done, and follows it into a new tab.
    pub async fn settle(&mut self, tab: &Tab) -> Outcome {
        self.reply.show = self.reply.show.max(Show::Change);
        self.reply.rest = match tab.settle().await {
            Ok(rest) => rest,
            Err(error @ (Error::Stuck | Error::Loading)) => {
                self.reply.unanswered = Some(error);
                Rest::Quiet
            }
            Err(error) => return Err(error.into()),
        };
        self.follow_popups(tab).await;
        self.decline_consent().await;
        Ok(())
    }

    /// Words an error of the engine for the element that it is about.
    pub async fn explain(&mut self, target: &Target, error: Error) -> Failure {
        match error {
            Error::Covered { by, text } => {
                let tree = self.look().await.ok();
                let path = tree.as_ref().and_then(|tree| tree.root.path_to(by)).unwrap_or_default();
                let cover = path
                    .iter()
                    .find(|node| node.role.ends_with("dialog") && node.get(target.node).is_none())
                    .or(path.last());
                let cover = cover.filter(|node| node.get(target.node).is_none());
                let mention =
                    |node| tree.as_ref().map(|tree| self.session.viewer.mention(tree, node)).unwrap_or_default();
                let buttons = cover
                    .map(|node| node.select(&|inner| inner.key != node.key && inner.is_control()))
                    .unwrap_or_default();
                let buttons: Vec<String> = buttons.into_iter().take(4).map(mention).collect();
                let cover = cover.map_or(format!("an overlay \"{text}\"").replace(" \"\"", ""), |node| {
                    pith_view::named::describe(node)
                });
                let way = if buttons.is_empty() {
                    "Escape may close it".into()
                } else {
                    format!("it has {}", buttons.join(", "))
                };
                format!("{} is covered by {cover}; {way}", target.label).into()
            }
            Error::Unusable(why) => format!("{} is {why}", target.label).into(),
            Error::Gone => format!("{} left the page before it could be used; name it again", target.label).into(),
            other => other.into(),
        }
    }

    /// The value of the secret with this name; any other text is itself.
    pub fn reveal(&self, text: &str) -> String {
        let name = text.strip_prefix("<secret>").and_then(|rest| rest.strip_suffix("</secret>")).unwrap_or(text);
        self.settings().secrets.iter().find(|(secret, _)| secret == name).map_or(text, |(_, value)| value).to_owned()
    }

    /// Keeps what the page's password fields hold out of this reply and later ones.
    pub async fn hide_passwords(&mut self) -> Outcome {
        for password in self.tab().await?.passwords().await {
            self.session.learn_secret("password", &password);
        }
        Ok(())
    }

    /// The Playwright line for what was done, if the user asked for such lines.
    pub fn code(&mut self, line: impl FnOnce() -> String) {
        if self.settings().replies.codegen {
            self.reply.code.push(format!("await {};", line()));
        }
    }

    /// A text as TypeScript. The name of a secret is read from the environment.
    pub fn literal(&self, text: &str) -> String {
        let quoted = serde_json::Value::from(text).to_string();
        if self.reveal(text) == text { quoted } else { format!("process.env[{quoted}]") }
    }

    /// When long work should stop, to leave time for saying how far it got.
    pub fn last_moment(&self) -> Instant {
        self.deadline - Duration::from_secs(3)
    }
}
