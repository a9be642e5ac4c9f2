//! Going to a page, waiting for something on it, and taking its picture.

use std::io::Write;
use std::time::Duration;

use pith_browser::Error;
use pith_browser::state::{PageState, Stage};
use pith_browser::tab::{Subject, Tab};
use pith_view::text::inline;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tokio::time::{Instant, timeout_at};
use url::Url;

use super::answer::answer;
use super::search::{Given, Probe, Search, patience};
use crate::session::files::{unused_in, write_whole};
use crate::session::{Call, Outcome};
use crate::settings::Group;
use crate::tools::navigate::{go, unreachable};
use crate::tools::picture::decoded;
use crate::tools::{About, Effect, Tool, about};

/// The network is idle after this long without a request under way.
const IDLE: Duration = Duration::from_millis(500);

#[derive(Clone, Copy, Default, Deserialize, Serialize, JsonSchema, PartialEq)]
#[serde(rename_all = "lowercase")]
enum Until {
    Commit,
    #[default]
    DomContentLoaded,
    Load,
    NetworkIdle,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Navigate {
    /// Absolute, http or https
    url: String,
    #[serde(default)]
    wait_until: Until,
    timeout_ms: Option<u64>,
}

impl Navigate {
    fn address(&self) -> Outcome<Url> {
        let url = Url::parse(&self.url).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        url.ok_or_else(|| format!("\"{}\" is not an absolute http or https address", inline(&self.url, 100)).into())
    }
}

impl Tool for Navigate {
    const ABOUT: About = about(
        "pageNavigate",
        Group::LocatorPage,
        Effect::Steers,
        "Open a URL. A single-page app draws itself later: call pageWaitForLocator before looking.",
    );
    const EXAMPLE: &str = r#"{"url":"https://example.com/"}"#;

    fn check(&self) -> Outcome {
        self.address().map(drop)
    }

    async fn run(self, call: &mut Call<'_>) -> Outcome {
        answer(call, async move |call| {
            let (url, tab) = (self.address()?, call.session.tab_to_navigate().await?);
            let limit = patience(call, self.timeout_ms);
            let deadline = Instant::now() + limit;
            let silent = |_| unreachable(&url, &format!("no answer in {} ms", limit.as_millis()));
            timeout_at(deadline, go(&tab, &url)).await.map_err(silent)??;
            match tab.within(deadline.duration_since(Instant::now()), reach(&tab, self.wait_until)).await {
                Ok(()) | Err(Error::Dialog) => {}
                Err(Error::Stuck | Error::Loading) => {
                    let (until, advice) = (json!(self.wait_until), "wait for what you need with pageWaitForLocator");
                    return Err(format!(
                        "the page is open, but did not reach {until} in {} ms; {advice}",
                        limit.as_millis()
                    )
                    .into());
                }
                Err(error) => return Err(error.into()),
            }
            let (status, words) = tab.state().read(|state| state.document_request()?.status.clone()).unzip();
            let ok = status.is_none_or(|status| status < 400);
            Ok(json!({"url": null, "title": null, "status": status, "statusText": words, "ok": ok}))
        })
        .await
    }
}

async fn reach(tab: &Tab, until: Until) -> pith_browser::Result<()> {
    let stage = match until {
        Until::Commit => return Ok(()),
        Until::DomContentLoaded => Stage::Parsed,
        Until::Load | Until::NetworkIdle => Stage::Loaded,
    };
    tab.state().until(|state| (!state.navigating && state.stage >= stage).then_some(())).await;
    let busy = |state: &PageState| {
        state.requests.iter().any(|request| request.document == state.documents && request.ended.is_none())
    };
    if until == Until::NetworkIdle {
        loop {
            let made = tab.state().until(|state| (!busy(state)).then_some(state.requests_made)).await;
            if !tab.state().holds_within(IDLE, |state| state.requests_made != made).await {
                break;
            }
        }
    }
    Ok(())
}

#[derive(Clone, Copy, Default, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum State {
    #[default]
    Visible,
    Hidden,
    Attached,
    Detached,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct WaitForLocator {
    locator: Given,
    #[serde(default)]
    state: State,
    timeout_ms: Option<u64>,
}

impl Tool for WaitForLocator {
    const ABOUT: About = about(
        "pageWaitForLocator",
        Group::LocatorPage,
        Effect::Reads,
        "Wait until the first match is in a state (default visible); a timeout gives found: false. Locators match as \
         in Playwright: text in part and in any case unless exact; frameSelector is the CSS of an iframe.",
    );
    const EXAMPLE: &str = r#"{"locator":{"kind":"text","value":"Dashboard"},"state":"visible"}"#;

    async fn run(self, call: &mut Call<'_>) -> Outcome {
        let (search, state) = (Search::new(call, self.locator, self.timeout_ms)?, self.state);
        let holds = move |probe: &Probe| match state {
            State::Visible => probe.visible,
            State::Hidden => !probe.visible,
            State::Attached => probe.count > 0,
            State::Detached => probe.count == 0,
        };
        answer(call, async move |call| {
            let probe = search.until(call, Value::Null, holds).await?;
            Ok(json!({"locator": search.echo, "state": state, "found": holds(&probe), "count": probe.count}))
        })
        .await
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Screenshot {
    #[serde(default)]
    full_page: bool,
    name: Option<String>,
    timeout_ms: Option<u64>,
}

impl Tool for Screenshot {
    const ABOUT: About =
        about("pageScreenshot", Group::LocatorScreenshot, Effect::Reads, "Save a PNG of the page and give its path.");
    const EXAMPLE: &str = r#"{"name":"order","fullPage":true}"#;

    async fn run(self, call: &mut Call<'_>) -> Outcome {
        answer(call, async move |call| {
            let (tab, subject) = (call.tab().await?, if self.full_page { Subject::WholePage } else { Subject::Screen });
            let picture = tab.within(patience(call, self.timeout_ms), tab.screenshot(subject, "png", false, false)).await?;
            call.session.notices.extend(picture.cut_at.map(|height| format!("the picture stops at {height} px")));
            let (bytes, folder) = (decoded(&picture.base64)?, call.settings().folders.data.join("screenshots"));
            let name = self.name.as_deref().unwrap_or("screenshot");
            let path = unused_in(&folder, &format!("{}.png", name.strip_suffix(".png").unwrap_or(name)))?;
            write_whole(&path, false, |file| file.write_all(&bytes)).map_err(|error| {
                format!("cannot write {} ({error}); set PLAYWRIGHT_MCP_DATA_DIR to another folder", path.display())
            })?;
            let relative = format!("screenshots/{}", path.file_name().unwrap_or_default().to_string_lossy());
            let path = path.to_string_lossy();
            Ok(json!({"url": null, "title": null, "path": path, "relativePath": relative, "fullPage": self.full_page, "sizeBytes": bytes.len()}))
        })
        .await
    }
}
