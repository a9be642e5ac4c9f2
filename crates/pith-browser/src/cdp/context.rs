//! A browser context: its tabs, cookies, permissions and traces.

use std::io::Write;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock, Weak};

use async_trait::async_trait;
use serde_json::{Value, json};

use super::browser::Chromium;
use super::version::Version;
use crate::connection::present;
use crate::driver::{Context, Page};
use crate::error::{Error, Result};
use crate::options::Cookie;
use crate::state::{ContextState, Notice, Watched};

pub struct CdpContext {
    browser: Weak<Chromium>,
    /// `None` for the browser's own.
    pub id: Option<String>,
    state: Watched<ContextState>,
    /// Where its downloads arrive, unless it is someone else's.
    pub downloads: OnceLock<PathBuf>,
}

impl CdpContext {
    pub fn new(browser: Weak<Chromium>, id: Option<String>) -> Arc<Self> {
        Arc::new(Self { browser, id, state: Watched::default(), downloads: OnceLock::new() })
    }

    pub fn browser(&self) -> Result<Arc<Chromium>> {
        self.browser.upgrade().ok_or(Error::Ended)
    }

    /// The parameters of a command, for this context.
    pub fn scoped(&self, mut params: Value) -> Value {
        params["browserContextId"] = self.id.clone().into();
        present(params)
    }

    pub async fn set_up(&self, browser: &Chromium) -> Result<()> {
        // Someone else's browser saves its user's downloads as it always does, but has no folder for a private context.
        let is_ours = browser.ours || self.id.is_some();
        let folder = browser.scratch.lock().as_ref().filter(|_| is_ours).map(|scratch| scratch.folder("downloads"));
        let behavior = if folder.is_some() { "allowAndName" } else { "default" };
        let downloads = json!({"behavior": behavior, "downloadPath": folder, "eventsEnabled": true});
        browser.root.tell("Browser.setDownloadBehavior", self.scoped(downloads));
        folder.map(|folder| self.downloads.set(folder));
        let too_old = browser.version().warning(&browser.options).map(|words| (None, Notice::Setting(words)));
        self.state.update(|state| state.notices.extend(too_old));
        let names = &browser.options.pages.permissions;
        let granted = super::permissions::grant(&browser.root, self, names).await;
        if granted.is_err() {
            super::permissions::withdraw(&browser.root, self, names).await;
        }
        granted.map_err(|error| Error::Launch(format!("{error}; correct --grant-permissions")))
    }

    pub fn version(&self) -> Version {
        self.browser.upgrade().map(|browser| browser.version()).unwrap_or_default()
    }
}

#[async_trait]
impl Context for CdpContext {
    fn state(&self) -> &Watched<ContextState> {
        &self.state
    }

    async fn open(&self) -> Result<Arc<dyn Page>> {
        let browser = self.browser()?;
        let is_beside_user = browser.options.launch.is_guest();
        let blank = json!({"url": "about:blank", "background": is_beside_user.then_some(true)});
        let made = browser.root.send("Target.createTarget", self.scoped(blank)).await?;
        let ours =
            |state: &ContextState| state.pages.iter().find(|page| made["targetId"] == page.main_frame()).cloned();
        let page = self.state.until(ours).await;
        page.state().update(|state| state.foreign = false);
        if let Some(page) = browser.page_with(page.main_frame()) {
            if !page.is_set_up() {
                browser.claim(&page);
            }
            page.set_up();
            // A navigation that overtakes the setup can crash the renderer, or commit unreported.
            page.session.send("Page.getFrameTree", json!({})).await?;
        }
        Ok(page)
    }

    async fn users_tabs(&self) -> Result<Vec<Arc<dyn Page>>> {
        let browser = self.browser()?;
        if browser.ours || self.id.is_some() {
            return Ok(Vec::new());
        }
        browser.users_tabs(self.state.read(|state| state.pages.clone())).await
    }

    async fn cookies(&self) -> Result<Vec<Cookie>> {
        let mut all = self.browser()?.root.send("Storage.getCookies", self.scoped(json!({}))).await?;
        let cookie = |cookie: &mut Value| {
            cookie["_crHasCrossSiteAncestor"] = cookie["partitionKey"]["hasCrossSiteAncestor"].clone();
            cookie["partitionKey"] = cookie["partitionKey"]["topLevelSite"].clone();
            serde_json::from_value(cookie.take()).ok()
        };
        Ok(all["cookies"].as_array_mut().into_iter().flatten().filter_map(cookie).collect())
    }

    async fn set_cookies(&self, cookies: &[Cookie]) -> Result<()> {
        let param = |cookie: &Cookie| {
            let mut param = json!(cookie);
            param["expires"] = Some(cookie.expires).filter(|&at| at >= 0.0).into();
            param["partitionKey"] = cookie
                .partition_key
                .as_ref()
                .map(|site| json!({"topLevelSite": site, "hasCrossSiteAncestor": cookie.is_from_foreign_frame()}))
                .into();
            param["_crHasCrossSiteAncestor"] = Value::Null;
            present(param)
        };
        let cookies: Vec<Value> = cookies.iter().map(param).collect();
        self.browser()?.root.send("Storage.setCookies", self.scoped(json!({"cookies": cookies}))).await.map(drop)
    }

    async fn start_trace(&self) -> Result<()> {
        if self.id.is_some() {
            return Err(Error::Invalid(
                "a trace covers the whole browser, which other clients share; trace from a server of your own".into(),
            ));
        }
        let categories = [
            "devtools.timeline",
            "v8.execute",
            "loading",
            "blink.user_timing",
            "disabled-by-default-devtools.timeline",
            "disabled-by-default-devtools.screenshot",
        ];
        let config = json!({"transferMode": "ReturnAsStream", "traceConfig": {"includedCategories": categories}});
        self.browser()?.root.send("Tracing.start", config).await.map(drop)
    }

    async fn stop_trace(&self, into: &mut (dyn Write + Send)) -> Result<()> {
        let browser = self.browser()?;
        browser.trace.update(Option::take);
        browser.root.send("Tracing.end", json!({})).await?;
        let stream = json!({"handle": browser.trace.until(Option::clone).await});
        loop {
            let part = browser.root.send("IO.read", stream.clone()).await?;
            let written = into.write_all(&super::page::bytes_of(&part["data"], &part["base64Encoded"]));
            written
                .map_err(|error| Error::Invalid(format!("the trace cannot be written ({error}); free some space")))?;
            if part["eof"] == true {
                return browser.root.send("IO.close", stream).await.map(drop);
            }
        }
    }

    async fn close(&self) {
        let Ok(browser) = self.browser() else { return };
        if let Some(id) = &self.id {
            let _ = browser.root.send("Target.disposeBrowserContext", self.scoped(json!({}))).await;
            browser.contexts.lock().remove(id);
        } else if !browser.ours {
            super::permissions::withdraw(&browser.root, self, &browser.options.pages.permissions).await;
            for page in self.state.read(|state| state.pages.clone()) {
                if !page.state().read(|state| state.foreign) {
                    page.close().await;
                }
            }
        }
    }
}
