//! The settings of Playwright MCP that we cannot honour, each with what to use.

use crate::settings::setting::{Setting, refused};

const EXTENSION: &str = "It belongs to Playwright's extension. Reach your own Chrome with --cdp-endpoint, or keep the extension with pith --proxy";
const SERVER: &str = "pith cannot speak to a Playwright server. Use --cdp-endpoint or --webdriver, or pith --proxy";

pub fn refused_settings() -> Vec<Setting> {
    vec![
        refused("extension", EXTENSION).keys(&["extension"]),
        refused("background", EXTENSION).keys(&["background"]),
        refused("no-tab-group", EXTENSION).keys(&["tabGroup"]),
        refused("session-name NAME", EXTENSION).keys(&["sessionName"]),
        refused("session-color COLOR", EXTENSION).keys(&["sessionColor"]),
        refused("profile-dir-name NAME", EXTENSION),
        refused("endpoint URL", SERVER).keys(&["browser.remoteEndpoint"]),
        refused("remote-header HEADER...", SERVER).variable("REMOTE_HEADERS").keys(&["browser.remoteHeaders"]),
        refused("init-page PATH...", "pith runs no code outside the page. Use --init-script or --storage-state")
            .keys(&["browser.initPage"]),
        refused("save-trace", "Add --caps devtools and call browser_start_tracing").keys(&["saveTrace"]),
        refused("save-video SIZE", "pith records no video. Use --save-session, or pith --proxy")
            .keys(&["saveVideo", "browser.contextOptions.recordVideo"]),
        refused("vision", "Use --caps vision"),
        refused("", "pith does not list the tools that pages register. Use pith --proxy")
            .variable("WEBMCP")
            .keys(&["webmcp"]),
    ]
}
