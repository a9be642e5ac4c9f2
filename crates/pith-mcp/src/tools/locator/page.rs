//! Going to a page, waiting for something on it, and taking its picture.

use pith_session::Action;
use pith_session::action::{self, ElementState, ImageFormat, LoadStage, PictureDestination, ProbeQuestion};
use pith_view::safe;
use pith_view::text::{clip, quote};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;
use url::Url;

use super::given::{Given, in_json};
use crate::settings::Group;
use crate::tools::{About, Effect, Planned, Tool, about};

#[derive(Clone, Copy, Default, Deserialize, JsonSchema)]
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

impl Tool for Navigate {
    const ABOUT: About = about(
        "pageNavigate",
        Group::LocatorPage,
        Effect::Steers,
        "Open a URL. A single-page app draws itself later: call pageWaitForLocator before looking.",
    );
    const EXAMPLE: &str = r#"{"url":"https://example.com/"}"#;

    fn plan(self) -> Planned {
        if !Url::parse(&self.url).is_ok_and(|url| matches!(url.scheme(), "http" | "https")) {
            return Err(safe!("{} is not an absolute http or https address", quote(&clip(&self.url, 100))).into());
        }
        let until = match self.wait_until {
            Until::Commit => LoadStage::Commit,
            Until::DomContentLoaded => LoadStage::DomContentLoaded,
            Until::Load => LoadStage::Load,
            Until::NetworkIdle => LoadStage::NetworkIdle,
        };
        in_json(Action::Load { url: self.url, until, timeout_ms: self.timeout_ms }, json!({}))
    }
}

#[derive(Clone, Copy, Default, Deserialize, JsonSchema)]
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

    fn plan(self) -> Planned {
        let state = match self.state {
            State::Visible => ElementState::Visible,
            State::Hidden => ElementState::Hidden,
            State::Attached => ElementState::Attached,
            State::Detached => ElementState::Detached,
        };
        let echo = json!({"locator": self.locator.echo(), "state": state});
        in_json(
            Action::Probe { target: self.locator.target(self.timeout_ms), question: ProbeQuestion::Reaches(state) },
            echo,
        )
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

    fn plan(self) -> Planned {
        let name = self.name.unwrap_or("screenshot".into());
        let screenshot = action::Screenshot {
            target: None,
            full_page: self.full_page,
            format: ImageFormat::Png,
            device_pixels: false,
            destination: PictureDestination::DataFolder { name, timeout_ms: self.timeout_ms },
            draws_refs: false,
            compared_with: None,
        };
        in_json(Action::Screenshot(screenshot), json!({"fullPage": self.full_page}))
    }
}
