//! Getting to a menu entry's page, and taking down what it shows.

use std::sync::Arc;
use std::time::{Duration, Instant};

use base64::prelude::{BASE64_STANDARD, Engine};
use pith_browser::Error;
use pith_browser::locator::Locator;
use pith_browser::tab::{Click, Gist, Subject, Tab};
use pith_session::{Action, ActionError, Element, Session};
use pith_view::text::quote;
use pith_view::tree::{Flags, Node};
use pith_view::{Budget, Look, Role, Sheet};
use url::{Origin, Url};

use super::plan::{Entry, page_key};
use super::problem::Outcome;
use super::report::{Page, Table};
use super::sign_in::{Credentials, SignInPage};
use crate::render::json::data_tables;

/// The size of each page's view in the report: about a screen of text.
const VIEW_TOKENS: usize = 700;
/// How long a page that is blank, or says that it is loading, is given to draw itself.
const DRAWING: Duration = Duration::from_secs(5);
/// How often it is looked at meanwhile.
const LOOK_INTERVAL: Duration = Duration::from_millis(100);
/// A page that only says that it is loading has less text than this. A longer one just uses the word.
const LOADING_NOTICE_BYTES: usize = 40;

/// Two pages that share less of their words than this, in percent, are different pages. A filter changes fewer.
const SHARED_BY_ONE_PAGE: usize = 70;

/// Whether two gists are of different pages, and not of one with a filter set or a panel open.
pub fn is_another_page(one: &Gist, other: &Gist) -> bool {
    let (shared, all) = (one.words.intersection(&other.words).count(), one.words.union(&other.words).count());
    one.headings != other.headings || shared * 100 < all * SHARED_BY_ONE_PAGE
}

/// The explorer's use of a session.
pub struct Visitor<'a> {
    pub(super) session: &'a mut Session,
    pub(super) credentials: Option<Credentials>,
    pub(super) sign_in_page: Option<SignInPage>,
    /// What happened on the way to the current page.
    notes: Vec<String>,
    last_document: Option<u32>,
}

impl<'a> Visitor<'a> {
    pub fn new(session: &'a mut Session, credentials: Option<Credentials>) -> Self {
        Self { session, credentials, sign_in_page: None, notes: Vec::new(), last_document: None }
    }

    pub async fn tab(&mut self) -> Outcome<Arc<Tab>> {
        Ok(self.session.tab().await?)
    }

    /// Does an action with a deadline of its own.
    async fn execute(&mut self, action: Action) -> Outcome {
        self.session.begin_call(Vec::new(), None);
        self.session.execute(&action).await?;
        Ok(())
    }

    /// Sends input to an element, and waits for the page's answer.
    pub(super) async fn work<T>(
        &mut self,
        element: &Element,
        input: impl AsyncFnOnce(&Tab) -> pith_browser::Result<T>,
    ) -> Outcome<T> {
        let tab = self.session.begin_input().await?;
        match self.session.end_input(&tab, input(&tab).await).await {
            Err(ActionError::Browser(error)) => Err(self.session.error_about(element.clone(), error).await.into()),
            outcome => Ok(outcome?),
        }
    }

    pub async fn address(&mut self) -> Outcome<Url> {
        let (address, _title) = self.tab().await?.place().await?;
        Url::parse(&address).map_err(|_| "the page has no address".into())
    }

    /// Lets the browser only look at this origin, or with `None` lifts that. Gives what was in force.
    pub async fn confine(&mut self, origin: Option<Origin>) -> Outcome<Option<Origin>> {
        Ok(self.session.change_network(|state| std::mem::replace(&mut state.confined, origin)).await?)
    }

    /// The method and address of each request that was held back since this was last asked.
    pub async fn held_back(&mut self) -> Outcome<Vec<(String, String)>> {
        Ok(self.session.context().await?.state().update(|state| std::mem::take(&mut state.held_back)))
    }

    pub(super) async fn load(&mut self, address: &Url) -> Outcome {
        self.execute(Action::Navigate { url: address.to_string(), trackers: false }).await?;
        self.come_to_rest().await
    }

    /// Dismisses dialogs, and waits for a page that draws itself late.
    pub(super) async fn come_to_rest(&mut self) -> Outcome {
        let began = Instant::now();
        while began.elapsed() < DRAWING {
            let tab = self.tab().await?;
            if let Some(dialog) = tab.state().read(|state| state.dialog.clone()) {
                self.notes.push(format!(
                    "Its {} dialog {} was dismissed",
                    dialog.kind.as_str(),
                    quote(&dialog.message)
                ));
                self.notes.dedup();
                self.execute(Action::AnswerDialog { accept: false, text: None }).await?;
                continue;
            }
            let root = self.session.look().await?.root.clone();
            let main = root
                .select(&|node| node.role == Role::Main)
                .first()
                .map_or_else(|| root.content(LOADING_NOTICE_BYTES), |main| main.content(LOADING_NOTICE_BYTES));
            let says_loading = main.len() < LOADING_NOTICE_BYTES && main.to_lowercase().contains("loading");
            let is_blank = main.is_empty() && root.select(&|node| node.is_control()).is_empty();
            if !says_loading && !is_blank && root.select(&|node| node.is(Flags::BUSY)).is_empty() {
                break;
            }
            tokio::time::sleep(LOOK_INTERVAL).await;
        }
        Ok(())
    }

    /// The one visible element that a locator matches.
    pub(super) async fn find(&mut self, locator: &Locator) -> Outcome<Option<Element>> {
        let tree = self.session.look().await?;
        let matches = self.tab().await?.locate(tree.root.key.doc, locator).await?;
        let only = matches.first.first().filter(|found| found.visible && matches.count == 1);
        Ok(only.map(|&found| Element::located(&tree, found, &locator.to_typescript())))
    }

    pub(super) async fn click(&mut self, locator: &Locator) -> Outcome {
        let target = self.find(locator).await?.ok_or("it is no longer in the menu")?;
        self.work(&target, async |tab| tab.click(target.key, &Click::default()).await).await?;
        self.come_to_rest().await
    }

    async fn click_gently(&mut self, locator: &Locator) -> Outcome {
        self.tab().await?.hold_still().await?;
        self.click(locator).await
    }

    /// Loads an address. An application that forgets its user on each load is signed in to again.
    pub(super) async fn reach(&mut self, address: &Url) -> Outcome {
        self.load(address).await?;
        if self.is_signed_out(address).await? {
            let site = self.confine(None).await?;
            let signed_in = self.sign_in().await;
            self.confine(site).await?;
            signed_in?;
            if page_key(&self.address().await?) != page_key(address) {
                let tab = self.session.begin_input().await?;
                let followed = self.session.end_input(&tab, tab.follow_link(address.as_str()).await).await?;
                if followed { self.come_to_rest().await? } else { self.load(address).await? }
            }
            if self.is_signed_out(address).await? {
                return Err("it asks to sign in again".into());
            }
        }
        Ok(())
    }

    /// Goes to an entry. If that ends with a click, gives what the page said before it.
    pub async fn open(&mut self, entry: &Entry) -> Outcome<Option<Gist>> {
        self.notes.clear();
        // The browser may have been started anew.
        self.session.tab_to_navigate().await?;
        self.confine(Some(entry.address.origin())).await?;
        self.held_back().await?;
        self.session.close_other_tabs().await;
        let Some((last, earlier)) = entry.clicks.split_last() else {
            return self.reach(&entry.address).await.map(|()| None);
        };
        let is_there = self.address().await.is_ok_and(|here| page_key(&here) == page_key(&entry.address));
        let found = if is_there { self.find(last).await? } else { None };
        let covered = |found: &Element| self.session.last_look().is_some_and(|tree| tree.covered.contains(&found.node));
        if found.is_none_or(|found| covered(&found)) {
            self.reach(&entry.address).await?;
            // A submenu that is still open would close at another click.
            let mut first = 0;
            for (at, click) in entry.clicks.iter().enumerate() {
                first = if self.find(click).await?.is_some() { at } else { first };
            }
            for click in earlier.iter().skip(first) {
                self.click_gently(click).await?;
            }
        }
        let before = self.tab().await?.gist().await?;
        self.click_gently(last).await?;
        Ok(Some(before))
    }

    pub(super) async fn status(&mut self) -> Outcome<Option<String>> {
        let status = self.tab().await?.state().read(|state| state.document_request()?.status.clone());
        Ok(status
            .filter(|(code, _)| *code >= 400)
            .map(|(code, words)| format!("HTTP {code} {words}").trim_end().into()))
    }

    pub async fn describe(&mut self) -> Outcome<Page> {
        let (tab, tree) = (self.tab().await?, self.session.look().await?);
        let look = Look { from: self.last_document.replace(tree.root.key.doc), ..Look::default() };
        let view = self.session.viewer.view(&tree, look, Budget::tokens(VIEW_TOKENS));
        let table = |node: &Node| {
            let sheet = Sheet::of(node);
            Table { name: node.name.to_string(), columns: sheet.columns(), rows: sheet.progress().1 }
        };
        let menus = tree.root.select(&|node| node.role == Role::Navigation);
        let in_menus = |table: &Node| menus.iter().any(|menu| menu.get(table.key).is_some());
        // A picture cannot be cleared of a password. One that is a plain word is more likely the page's own word.
        let telling = self.credentials.as_ref().is_some_and(|given| !given.password.chars().all(char::is_alphabetic));
        let picture = if telling && tree.root.content(usize::MAX).contains("<secret>") {
            self.notes.push("It shows a secret, so no screenshot was taken".into());
            None
        } else {
            match tab.screenshot(Subject::Screen, "png", false, false).await {
                Err(Error::Protocol(why)) => {
                    self.notes.push(format!("No screenshot could be taken: {why}"));
                    None
                }
                picture => Some(BASE64_STANDARD.decode(picture?.base64).map_err(|_| ActionError::BrokenFile)?),
            }
        };
        let held = self.held_back().await?.into_iter();
        self.notes.extend(held.map(|(method, url)| format!("Its request {method} {url} was held back")));
        let status = self.status().await?;
        self.notes.extend(status.map(|status| format!("The server answered {status}")));
        Ok(Page {
            title: tree.title.clone(),
            address: self.address().await?,
            view: view.into_string(),
            forms: tab.forms().await?,
            tables: data_tables(&tree.root).into_iter().filter(|table| !in_menus(table)).map(table).collect(),
            picture,
            notes: std::mem::take(&mut self.notes),
        })
    }
}
