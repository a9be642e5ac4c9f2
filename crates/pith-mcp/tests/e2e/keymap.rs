//! Editing keys go by the system of the browser, which may be on another machine.

use std::process::{Child, Command, Stdio};

use serde_json::json;

use crate::client::{Client, on_firefox, server, shows};
use crate::site::Site;
use crate::terminal::{Terminal, eventually};

const NOTE: &str = "<div id=note contenteditable aria-label=Note>one<br>two</div>\
    <script>held = new Set(); onkeydown = event => held.add(event.key)</script>";

struct Chrome(Child);

impl Drop for Chrome {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// Chromium obeys a Mac's editing commands on every system, so one that only says that it is a Mac's can stand in.
#[test]
fn a_browser_on_a_mac_gets_a_macs_keys() {
    let (terminal, site) = (Terminal::new(), Site::new(&[("/", NOTE)]));
    let given = std::env::var_os("PITH_TEST_BROWSER").filter(|_| !on_firefox()).map(Into::into);
    let installed = || pith_browser::find::installed().into_iter().find(|(name, _)| name != "firefox");
    let mut command = Command::new(given.or_else(|| Some(installed()?.1)).expect("install Chromium"));
    command.args(["--headless", "--no-sandbox", "--no-first-run", "--remote-debugging-port=0"]);
    command.arg("--user-agent=Mozilla/5.0 (Macintosh)").arg(format!("--proxy-server={}", site.url("")));
    command.arg(format!("--user-data-dir={}", terminal.path("chrome").display()));
    let _chrome = Chrome(command.env("TMPDIR", terminal.path("")).stderr(Stdio::null()).spawn().unwrap());
    let written = || std::fs::read_to_string(terminal.path("chrome/DevToolsActivePort")).unwrap_or_default();
    eventually(|| written().contains('\n'));
    let endpoint = format!("http://127.0.0.1:{}", written().lines().next().unwrap());
    let mut client =
        Client::start(server(&terminal, &site, &["--cdp-endpoint", &endpoint]).env_remove("PLAYWRIGHT_MCP_BROWSER"));
    client.open(&site.url("/"));
    let mut after = |code: &str| {
        let report = "return page.evaluate(() => `[${note.innerText.trim().split('\\n')}] ${held.has('Control')}`)";
        client.ok("run", json!({"code": format!("const note = page.locator('#note'); {code}; {report}")}))
    };

    shows(&after("await note.pressSequentially('!')"), "[one,two!] false");
    shows(&after("await note.press('Meta+Backspace')"), "[one] false");
    shows(&after("await note.press('Meta+z')"), "[one,two!] false");
    shows(&after("await note.press('Meta+Shift+z')"), "[one] false");
    shows(&after("await note.press('ControlOrMeta+a'); await note.press('x')"), "[x] false");
}
