//! A user context: its tabs, and what they are given.

use std::io::Write;
use std::sync::{Arc, Weak};

use async_trait::async_trait;
use futures_util::future::try_join_all;
use serde_json::{Value, json};

use super::browser::{Bidi, DEFAULT};
use super::{cookies, network};
use crate::connection::present;
use crate::driver::{Context, Page};
use crate::error::{Error, Result};
use crate::options::{Cookie, Viewport};
use crate::state::{ContextState, End, Watched};

pub struct BidiContext {
    browser: Weak<Bidi>,
    pub id: String,
    state: Watched<ContextState>,
}

/// The parameters of `browsingContext.setViewport`.
pub fn metrics(Viewport { width, height, scale, .. }: Viewport) -> Value {
    json!({"viewport": {"width": width, "height": height}, "devicePixelRatio": scale})
}

impl BidiContext {
    pub fn new(browser: Weak<Bidi>, id: String) -> Arc<Self> {
        Arc::new(Self { browser, id, state: Watched::default() })
    }

    fn browser(&self) -> Result<Arc<Bidi>> {
        self.browser.upgrade().ok_or(Error::Ended)
    }

    /// Applies the options to the tabs that it will have.
    pub async fn set_up(&self, browser: &Bidi) -> Result<()> {
        let pages = &browser.options.pages;
        let viewport = pages.viewport.or((!browser.options.launch.headed).then(Viewport::default));
        let place = |(latitude, longitude, accuracy)| json!({"coordinates": {"latitude": latitude, "longitude": longitude, "accuracy": accuracy}});
        let saving = |folder| json!({"downloadBehavior": {"type": "allowed", "destinationFolder": folder}});
        let headers = (!pages.headers.is_empty()).then(|| json!({"headers": network::listed(&pages.headers)}));
        let wanted = [
            ("browsingContext.setViewport", viewport.map(metrics)),
            ("browser.setDownloadBehavior", browser.downloads().map(saving)),
            ("emulation.setUserAgentOverride", pages.user_agent.as_ref().map(|agent| json!({"userAgent": agent}))),
            ("emulation.setLocaleOverride", pages.locale.as_ref().map(|locale| json!({"locale": locale}))),
            ("emulation.setTimezoneOverride", pages.timezone.as_ref().map(|zone| json!({"timezone": zone}))),
            ("emulation.setGeolocationOverride", pages.geolocation.map(place)),
            ("network.setExtraHeaders", headers),
        ];
        let send = |(method, params): (&'static str, Option<Value>)| {
            let mut params = params?;
            params["userContexts"] = json!([self.id]);
            let sent = browser.root.send(method, params);
            let refused = move |error| Error::Launch(format!("{error} ({method}); correct the setting or update it"));
            Some(async move { sent.await.map_err(refused) })
        };
        try_join_all(wanted.into_iter().filter_map(send).collect::<Vec<_>>()).await.map(drop)
    }
}

#[async_trait]
impl Context for BidiContext {
    fn state(&self) -> &Watched<ContextState> {
        &self.state
    }

    async fn open(&self) -> Result<Arc<dyn Page>> {
        // Only the front tab of a window has the focus, so each client's tabs get a window of their own.
        let beside = self.state.read(|state| state.pages.last().map(|page| page.main_frame().to_owned()));
        let kind = if beside.is_none() && self.id != DEFAULT { "window" } else { "tab" };
        let wanted = present(
            json!({"type": kind, "userContext": self.id, "referenceContext": beside, "background": kind == "tab"}),
        );
        let made = self.browser()?.root.send("browsingContext.create", wanted).await?;
        let ours = |state: &ContextState| state.pages.iter().find(|page| made["context"] == page.main_frame()).cloned();
        let page = self.state.until(ours).await;
        page.activate().await.map(|()| page)
    }

    async fn cookies(&self) -> Result<Vec<Cookie>> {
        cookies::all(&self.browser()?.root, &self.id).await
    }

    async fn set_cookies(&self, cookies: &[Cookie]) -> Result<()> {
        let browser = self.browser()?;
        let all: Vec<_> = cookies.iter().map(|cookie| cookies::set(&browser.root, &self.id, cookie)).collect();
        try_join_all(all).await.map(drop)
    }

    async fn start_trace(&self) -> Result<()> {
        Err(Error::Unsupported("tracing"))
    }

    async fn stop_trace(&self, _: &mut (dyn Write + Send)) -> Result<()> {
        Err(Error::Unsupported("tracing"))
    }

    async fn close(&self) {
        let Some(browser) = self.browser.upgrade().filter(|_| self.id != DEFAULT) else { return };
        let _ = browser.root.send("browser.removeUserContext", json!({"userContext": self.id})).await;
        browser.contexts.lock().remove(&self.id);
        for page in self.state.update(|state| std::mem::take(&mut state.pages)) {
            page.state().update(|state| state.end = Some(End::Closed));
        }
    }
}
