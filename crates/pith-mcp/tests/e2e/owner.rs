//! A Chromium that someone has open, in the usual folder below the terminal's home.

use std::process::{Child, Command, Stdio};

use serde_json::{Value, json};

use crate::client::{Client, on_firefox, server};
use crate::hub::exchange;
use crate::site::Site;
use crate::terminal::{Terminal, eventually};

pub const PROFILE: &str = "profile";

type Socket = tungstenite::WebSocket<tungstenite::stream::MaybeTlsStream<std::net::TcpStream>>;

pub struct Owner {
    pub browser: Child,
    /// The host and port of its debugger.
    pub address: String,
    socket: String,
}

impl Owner {
    /// Starts it with a tab at this path of the site.
    pub fn new(terminal: &Terminal, site: &Site, path: &str) -> Self {
        let given = std::env::var_os("PITH_TEST_BROWSER").filter(|_| !on_firefox()).map(Into::into);
        let installed = || pith_browser::find::installed().into_iter().find(|(name, _)| name != "firefox");
        let program = given.or_else(|| Some(installed()?.1)).expect("install Chromium: apt install chromium");
        let port_file = terminal.path(PROFILE).join("DevToolsActivePort");
        let _ = std::fs::remove_file(&port_file);
        let mut command = Command::new(program);
        command.args(["--headless", "--no-sandbox", "--no-first-run", "--disable-gpu", "--remote-debugging-port=0"]);
        command.arg(format!("--user-data-dir={}", terminal.path(PROFILE).display()));
        command.arg(format!("--proxy-server={}", site.url(""))).arg(site.url(path));
        command.env("TMPDIR", terminal.path("")).env("HOME", terminal.path("")).stderr(Stdio::null());
        let mut owner = Self { browser: command.spawn().unwrap(), address: String::new(), socket: String::new() };
        let read = || std::fs::read_to_string(&port_file).unwrap_or_default();
        eventually(|| read().contains('/'));
        let text = read();
        let (port, path) = text.split_once('\n').unwrap();
        (owner.address, owner.socket) = (format!("127.0.0.1:{port}"), format!("ws://127.0.0.1:{port}{path}"));
        eventually(|| !owner.addresses().is_empty());
        owner
    }

    pub fn endpoint(&self) -> String {
        format!("http://{}", self.address)
    }

    /// Opens a tab, as its user would, and gives its id.
    pub fn open(&self, url: &str) -> String {
        exchange(&self.address, &format!("PUT /json/new?{url}"), "").unwrap()["id"].as_str().unwrap().into()
    }

    /// A connection to the browser, or to the tab with this id.
    pub fn socket(&self, tab: Option<&str>) -> Socket {
        let address = tab.map_or(self.socket.clone(), |id| format!("ws://{}/devtools/page/{id}", self.address));
        tungstenite::connect(address).unwrap().0
    }

    /// Sends one command on a connection of its own.
    pub fn command(&self, tab: Option<&str>, method: &str, params: Value) -> Value {
        command(&mut self.socket(tab), method, params)
    }

    /// The addresses of its tabs, the one in front first.
    pub fn addresses(&self) -> Vec<String> {
        let targets = exchange(&self.address, "GET /json/list", "").unwrap();
        let tabs = targets.as_array().unwrap().iter().filter(|target| target["type"] == "page");
        tabs.map(|tab| tab["url"].as_str().unwrap().into()).collect()
    }
}

impl Drop for Owner {
    fn drop(&mut self) {
        let _ = self.browser.kill();
        let _ = self.browser.wait();
    }
}

pub fn command(socket: &mut Socket, method: &str, params: Value) -> Value {
    socket.send(json!({"id": 1, "method": method, "params": params}).to_string().into()).unwrap();
    let mut messages = std::iter::repeat_with(|| serde_json::from_slice::<Value>(&socket.read().unwrap().into_data()));
    messages.find_map(|message| message.ok().filter(|message| message["id"] == 1)).unwrap()["result"].take()
}

/// A client of a server that connects to this endpoint.
pub fn guest(terminal: &Terminal, site: &Site, endpoint: &str, flags: &[&str]) -> Client {
    Client::start(
        server(terminal, site, &["--cdp-endpoint", endpoint]).args(flags).env_remove("PLAYWRIGHT_MCP_BROWSER"),
    )
}

/// The arguments that select the tab whose line in a list has these words.
#[track_caller]
pub fn selecting(list: &str, words: &str) -> Value {
    let line = list.lines().find(|line| line.contains(words)).unwrap_or_else(|| panic!("no {words:?} in:\n{list}"));
    json!({"action": "select", "index": line.split([' ', ':']).nth(1).unwrap().parse::<usize>().unwrap()})
}
