//! Getting to a menu entry's page, and taking down what it shows.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use pith_browser::Error;
use pith_browser::locator::Locator;
use pith_browser::tab::{Click, Subject};
use pith_view::text::quote;
use pith_view::tree::{Flags, Node};
use pith_view::{Budget, Look, Sheet};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::json;
use url::{Origin, Url};

use super::plan::{Entry, page_key};
use super::report::{Page, Table};
use super::sign_in::{Credentials, SignInPage};
use crate::session::{Call, Outcome, Reply, Session, Target};
use crate::tools::{change_network, data_tables, decoded, go};

const VIEW_TOKENS: usize = 700;
/// How long a page that is blank, or says that it is loading, is given to draw itself.
const DRAWING: Duration = Duration::from_secs(5);

/// What a page says outside its menus.
#[derive(Deserialize)]
pub struct Gist {
    headings: String,
    words: HashSet<String>,
}

impl Gist {
    /// Whether this is another page, and not the same one with a filter set or a panel open.
    pub fn differs_from(&self, other: &Self) -> bool {
        self.headings != other.headings
            || self.words.intersection(&other.words).count() * 10 < self.words.union(&other.words).count() * 7
    }
}

/// The explorer's use of a session.
pub struct Visitor<'a> {
    pub(super) call: Call<'a>,
    pub(super) credentials: Option<Credentials>,
    pub(super) sign_in_page: Option<SignInPage>,
    /// What happened on the way to the current page.
    notes: Vec<String>,
    last_document: Option<u32>,
}

impl<'a> Visitor<'a> {
    pub fn new(session: &'a mut Session, credentials: Option<Credentials>) -> Self {
        let call =
            Call { session, reply: Reply::default(), deadline: Instant::now(), roots: Vec::new(), progress: None };
        Self { call, credentials, sign_in_page: None, notes: Vec::new(), last_document: None }
    }

    /// Calls one of the page's methods for exploring.
    pub async fn ask<T: DeserializeOwned>(&mut self, method: &str) -> Outcome<T> {
        let tab = self.call.tab().await?;
        Ok(tab.ask(method, json!({"options": tab.locate_options()})).await?)
    }

    pub async fn address(&mut self) -> Outcome<Url> {
        let (address, _title): (String, String) = self.ask("place").await?;
        Url::parse(&address).map_err(|_| "the page has no address".into())
    }

    /// Lets the browser only look at this origin, or with `None` lifts that. Gives what was in force.
    pub async fn confine(&mut self, origin: Option<Origin>) -> Outcome<Option<Origin>> {
        change_network(&mut self.call, |state| std::mem::replace(&mut state.confined, origin)).await
    }

    /// The method and address of each request that was held back since this was last asked.
    pub async fn held_back(&mut self) -> Outcome<Vec<(String, String)>> {
        Ok(self.call.session.context().await?.state().update(|state| std::mem::take(&mut state.held_back)))
    }

    pub(super) async fn load(&mut self, address: &Url) -> Outcome {
        let tab = self.call.session.tab_to_navigate().await?;
        self.call.reply = Reply::default();
        go(&tab, address).await?;
        self.call.settle(&tab).await?;
        self.come_to_rest().await
    }

    /// Dismisses dialogs, and waits for a page that draws itself late.
    pub(super) async fn come_to_rest(&mut self) -> Outcome {
        let began = Instant::now();
        while began.elapsed() < DRAWING {
            let tab = self.call.tab().await?;
            if let Some(dialog) = tab.state().read(|state| state.dialog.clone()) {
                self.notes.push(format!("Its {} dialog {} was dismissed", dialog.kind, quote(&dialog.message)));
                self.notes.dedup();
                tab.answer_dialog(false, None).await?;
                self.call.settle(&tab).await?;
                continue;
            }
            let root = self.call.look().await?.root.clone();
            let main = root
                .select(&|node| node.role == "main")
                .first()
                .map_or_else(|| root.content(40), |main| main.content(40));
            let waits = main.len() < 40 && main.to_lowercase().contains("loading")
                || main.is_empty() && root.select(&|node| node.is_control()).is_empty();
            if !waits && root.select(&|node| node.is(Flags::BUSY)).is_empty() {
                break;
            }
            tokio::time::sleep(Duration::from_millis(100)).await;
        }
        Ok(())
    }

    /// The one visible element that a locator matches.
    pub(super) async fn find(&mut self, locator: &Locator) -> Outcome<Option<Target>> {
        let tree = self.call.look().await?;
        let matches = self.call.tab().await?.locate(tree.root.key.doc, locator).await?;
        let only = matches.first.first().filter(|found| found.visible && matches.count == 1);
        Ok(only.map(|&found| Target::located(&tree, found, &locator.to_typescript())))
    }

    pub(super) async fn click(&mut self, locator: &Locator) -> Outcome {
        let target = self.find(locator).await?.ok_or("it is no longer in the menu")?;
        self.call.act_on(&target, async |tab| tab.click(target.key, &Click::default()).await).await?;
        self.come_to_rest().await
    }

    async fn click_gently(&mut self, locator: &Locator) -> Outcome {
        self.ask::<()>("holdStill").await?;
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
                let followed = self.call.act(async |tab| tab.ask("follow", address.as_str().into()).await).await?;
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
        self.call.session.tab_to_navigate().await?;
        self.confine(Some(entry.address.origin())).await?;
        self.held_back().await?;
        let session = &mut *self.call.session;
        if session.tabs.len() > 1 {
            for popup in session.tabs.split_off(1) {
                popup.tab.page().close().await;
            }
            session.current = 0;
        }
        let Some((last, earlier)) = entry.clicks.split_last() else {
            return self.reach(&entry.address).await.map(|()| None);
        };
        let is_there = self.address().await.is_ok_and(|here| page_key(&here) == page_key(&entry.address));
        let found = if is_there { self.find(last).await? } else { None };
        let covered =
            |found: &Target| self.call.reply.tree.as_ref().is_some_and(|tree| tree.covered.contains(&found.node));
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
        let before = self.ask("gist").await?;
        self.click_gently(last).await?;
        Ok(Some(before))
    }

    pub(super) async fn status(&mut self) -> Outcome<Option<String>> {
        let status = self.call.tab().await?.state().read(|state| state.document_request()?.status.clone());
        Ok(status
            .filter(|(code, _)| *code >= 400)
            .map(|(code, words)| format!("HTTP {code} {words}").trim_end().into()))
    }

    pub async fn describe(&mut self) -> Outcome<Page> {
        let (tab, tree) = (self.call.tab().await?, self.call.look().await?);
        let look = Look { from: self.last_document.replace(tree.root.key.doc), ..Look::default() };
        let view = self.call.session.viewer.view(&tree, look, Budget::tokens(VIEW_TOKENS));
        let table = |node: &Node| {
            let sheet = Sheet::of(node);
            Table { name: node.name.to_string(), columns: sheet.columns(), rows: sheet.progress().1 }
        };
        let menus = tree.root.select(&|node| node.role == "navigation");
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
                picture => Some(decoded(&picture?.base64)?),
            }
        };
        let held = self.held_back().await?.into_iter();
        self.notes.extend(held.map(|(method, url)| format!("Its request {method} {url} was held back")));
        let status = self.status().await?;
        self.notes.extend(status.map(|status| format!("The server answered {status}")));
        Ok(Page {
            title: tree.title.clone(),
            address: self.address().await?,
            view,
            forms: self.ask("forms").await?,
            tables: data_tables(&tree.root).into_iter().filter(|table| !in_menus(table)).map(table).collect(),
            picture,
            notes: std::mem::take(&mut self.notes),
        })
    }
}
