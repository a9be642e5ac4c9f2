//! An MCP client of the binary, on stdio.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use serde_json::{Value, json};

use crate::site::Site;
use crate::terminal::Terminal;

/// Well past the deadline of a call.
const PATIENCE: Duration = Duration::from_secs(90);

pub struct Client {
    pub server: Child,
    messages: Receiver<Value>,
    /// Answers that came before they were asked for, by id.
    early: HashMap<u64, Value>,
    /// The parameters of progress notifications.
    pub progress: Vec<Value>,
    calls: u64,
    /// The address of its root.
    root: Option<String>,
}

#[derive(Debug, Default)]
pub struct Reply {
    pub text: String,
    pub is_error: bool,
    /// Its media type and its data.
    pub image: Option<(String, String)>,
}

pub fn on_firefox() -> bool {
    std::env::var("PLAYWRIGHT_MCP_BROWSER").is_ok_and(|name| name == "firefox")
}

/// The command of a server whose browser reaches only the site. Flags override what is set here.
pub fn server(terminal: &Terminal, site: &Site, flags: &[&str]) -> Command {
    let mut command = terminal.command(flags);
    std::fs::create_dir_all(terminal.path("tmp")).unwrap();
    command.env(if cfg!(windows) { "TMP" } else { "TMPDIR" }, terminal.path("tmp"));
    // The usual 3 s can pass on a busy machine before a page has had its turn.
    command.env("PLAYWRIGHT_MCP_TIMEOUT_SETTLE", "10000");
    if !flags.contains(&"--cdp-endpoint") {
        command.env("PLAYWRIGHT_MCP_PROXY_SERVER", site.url(""));
    }
    command
}

impl Client {
    /// With a temporary profile.
    pub fn new(terminal: &Terminal, site: &Site, flags: &[&str]) -> Self {
        Self::start(server(terminal, site, flags).arg("--isolated"))
    }

    pub fn start(command: &mut Command) -> Self {
        Self::with_root(command, None)
    }

    pub fn with_root(command: &mut Command, root: Option<&std::path::Path>) -> Self {
        let root = root.map(|root| url::Url::from_file_path(root).unwrap().to_string());
        let capabilities = if root.is_some() { json!({"roots": {}}) } else { json!({}) };
        let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let (output, errors, (sender, messages)) =
            (server.stdout.take().unwrap(), server.stderr.take().unwrap(), channel());
        std::thread::spawn(move || {
            BufReader::new(errors).lines().map_while(Result::ok).for_each(|line| eprintln!("{line}"))
        });
        std::thread::spawn(move || {
            // This also refuses ill-formed Unicode, and anything but MCP on stdout.
            let mut lines = BufReader::new(output).lines().map(|line| serde_json::from_str(&line.unwrap()).unwrap());
            lines.try_for_each(|message| sender.send(message))
        });
        let mut client = Self { server, messages, early: HashMap::new(), progress: Vec::new(), calls: 0, root };
        let hello = json!({"protocolVersion": "2025-11-25", "capabilities": capabilities, "clientInfo": {"name": "test", "version": "1"}});
        client.request("initialize", hello);
        client.write(&json!({"jsonrpc": "2.0", "method": "notifications/initialized"}).to_string());
        client
    }

    pub fn write(&mut self, line: &str) {
        self.server.stdin.as_ref().unwrap().write_all(format!("{line}\n").as_bytes()).unwrap();
    }

    fn ask(&mut self, method: &str, params: Value) -> u64 {
        self.calls += 1;
        self.write(&json!({"jsonrpc": "2.0", "id": self.calls, "method": method, "params": params}).to_string());
        self.calls
    }

    /// The answer with this id. One without an id is under 0.
    pub fn answer(&mut self, id: u64) -> Value {
        loop {
            if let Some(answer) = self.early.remove(&id) {
                return answer;
            }
            let mut message = self.messages.recv_timeout(PATIENCE).expect("the server hangs or has ended");
            if message["method"] == "notifications/progress" {
                self.progress.push(message["params"].take());
            } else if message["method"] == "roots/list" {
                let roots = json!({"roots": [{"uri": self.root}]});
                self.write(&json!({"jsonrpc": "2.0", "id": message["id"], "result": roots}).to_string());
            } else if message["method"].is_null() {
                self.early.insert(message["id"].as_u64().unwrap_or(0), message);
            }
        }
    }

    pub fn request(&mut self, method: &str, params: Value) -> Value {
        let id = self.ask(method, params);
        self.answer(id)["result"].take()
    }

    /// Calls `browser_TOOL` without waiting.
    pub fn send(&mut self, tool: &str, arguments: Value) -> u64 {
        let meta = json!({"progressToken": self.calls});
        self.ask("tools/call", json!({"name": format!("browser_{tool}"), "arguments": arguments, "_meta": meta}))
    }

    pub fn cancel(&mut self, id: u64) {
        let cancelled = json!({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": id}});
        self.write(&cancelled.to_string());
    }

    pub fn reply(&mut self, id: u64) -> Reply {
        let answer = self.answer(id);
        let mut reply = Reply { is_error: answer["result"]["isError"] == true, ..Reply::default() };
        for part in answer["result"]["content"].as_array().unwrap_or_else(|| panic!("no result: {answer}")) {
            let field = |name: &str| part[name].as_str().unwrap_or_default().to_owned();
            reply.text += &field("text");
            reply.image = reply.image.or((part["type"] == "image").then(|| (field("mimeType"), field("data"))));
        }
        reply
    }

    pub fn attempt(&mut self, tool: &str, arguments: Value) -> Reply {
        let id = self.send(tool, arguments);
        self.reply(id)
    }

    /// The text of a call that must succeed.
    #[track_caller]
    pub fn ok(&mut self, tool: &str, arguments: Value) -> String {
        let reply = self.attempt(tool, arguments);
        assert!(!reply.is_error, "{tool} failed: {}", reply.text);
        reply.text
    }

    /// The text of a call that must fail.
    #[track_caller]
    pub fn refused(&mut self, tool: &str, arguments: Value) -> String {
        let reply = self.attempt(tool, arguments);
        assert!(reply.is_error, "{tool} reported success: {}", reply.text);
        reply.text
    }

    #[track_caller]
    pub fn open(&mut self, url: &str) -> String {
        self.ok("navigate", json!({"url": url}))
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        self.server.stdin.take();
        if std::thread::panicking() {
            let _ = self.server.kill();
        }
        let _ = self.server.wait();
    }
}

#[track_caller]
pub fn shows(text: &str, words: &str) {
    assert!(text.contains(words), "no {words:?} in:\n{text}");
}
