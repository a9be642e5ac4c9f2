//! `--cdp-endpoint`: in the user's own browser, we neither close nor block what we did not open.

use std::process::{Child, Command, Stdio};

use serde_json::json;

use crate::client::{Client, on_firefox, server, shows};
use crate::site::Site;
use crate::terminal::{Terminal, eventually};

/// Asks a tracker for a picture, again and again.
const OWN: &str = "<title>Own tab</title><p>Unsent letter</p>\
    <script>setInterval(() => new Image().src = 'http://mgid.com/own?' + Date.now(), 100)</script>";

struct Chrome(Child);

impl Drop for Chrome {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

#[test]
fn the_users_tabs_and_browser_are_left_alone() {
    let (terminal, site) = (Terminal::new(), Site::new(&[("/own", OWN), ("/", "<img src=http://mgid.com/ours>Ours")]));
    let given = std::env::var_os("PITH_TEST_BROWSER").filter(|_| !on_firefox()).map(Into::into);
    let installed = || pith_browser::find::installed().into_iter().find(|(name, _)| name != "firefox");
    let program = given.or_else(|| Some(installed()?.1)).expect("install Chromium: apt install chromium");
    let mut command = Command::new(program);
    command.args(["--headless", "--no-sandbox", "--no-first-run", "--disable-gpu", "--remote-debugging-port=0"]);
    command.arg(format!("--user-data-dir={}", terminal.path("chrome").display()));
    command.arg(format!("--proxy-server={}", site.url(""))).arg(site.url("/own"));
    let mut chrome = Chrome(command.env("TMPDIR", terminal.path("")).stderr(Stdio::null()).spawn().unwrap());
    let asked = |address: &str| site.state().requested.iter().filter(|each| *each == address).count();
    let own_tab_goes_on = || {
        let before = asked("mgid.com/own");
        eventually(|| asked("mgid.com/own") > before + 1);
    };
    own_tab_goes_on();
    let endpoint = format!("http://127.0.0.1:{}", terminal.read("chrome/DevToolsActivePort").lines().next().unwrap());
    let start =
        || Client::start(server(&terminal, &site, &["--cdp-endpoint", &endpoint]).env_remove("PLAYWRIGHT_MCP_BROWSER"));

    let mut client = start();
    shows(&client.open(&site.url("/")), "Ours");
    assert_eq!(asked("mgid.com/ours"), 0);
    own_tab_goes_on();
    shows(&client.ok("tabs", json!({"action": "select", "index": 0})), "Unsent letter");
    own_tab_goes_on();
    client.refused("tabs", json!({"action": "close"}));
    client.ok("close", json!({}));
    client.open(&site.url("/"));
    drop(client);

    own_tab_goes_on();
    assert!(chrome.0.try_wait().unwrap().is_none());
    let tabs = start().ok("tabs", json!({"action": "list"}));
    assert!(tabs.contains("/own>") && tabs.matches(" <").count() == 1, "{tabs}");
}
