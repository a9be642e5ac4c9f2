//! Several servers on one browser.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::process::Child;

use serde_json::{Value, json};

use crate::client::{server, shows};
use crate::hub::closed_port;
use crate::owner::{Owner, guest, selecting};
use crate::site::Site;
use crate::terminal::{Terminal, eventually};

#[test]
fn servers_see_none_of_each_others_tabs_popups_and_downloads() {
    let page = "<a href=/popup target=_blank>Open</a><a download=a.txt href='data:,x'>Save</a>";
    let site = Site::new(&[("/ann", page), ("/popup", "A popup"), ("/bob", "<button>Go</button>"), ("/own", "Letter")]);
    let terminal = Terminal::new();
    let owner = Owner::new(&terminal, &site, "/own");
    let start = |flags| guest(&terminal, &site, &owner.endpoint(), flags);
    let (mut ann, mut bob, mut cyd) = (start(&[]), start(&[]), start(&["--isolated"]));
    cyd.open(&site.url("/ann"));
    ann.open(&site.url("/ann"));
    bob.open(&site.url("/bob"));

    shows(&cyd.ok("click", json!({"target": "Save"})), "downloaded .pith/a.txt");
    shows(&ann.ok("click", json!({"target": "Save"})), r#"downloaded "a.txt" to the browser's own folder"#);
    shows(&ann.ok("click", json!({"target": "Open"})), "A popup");
    let clicked = bob.ok("click", json!({"target": "Go"}));
    assert!(!clicked.contains("download") && !clicked.contains("tab"), "{clicked}");
    let lists = [&mut ann, &mut bob, &mut cyd].map(|client| client.ok("tabs", json!({"action": "list"})));
    assert_eq!(lists.each_ref().map(|list| list.lines().count()), [3, 2, 1], "{lists:?}");

    // A tab of the user's is for one agent at a time.
    shows(&ann.ok("tabs", selecting(&lists[0], "/own")), "Letter");
    shows(&bob.refused("tabs", selecting(&lists[1], "/own")), "another agent is working in tab");
    drop(ann);
    shows(&bob.ok("tabs", selecting(&lists[1], "/own")), "Letter");
    drop((bob, cyd));
    eventually(|| owner.addresses() == [site.url("/own")]);
}

/// A server on HTTP, and its host and port.
struct Served(Child, String);

impl Served {
    /// The whole response to a request, which has these lines among its headers.
    fn post(&self, headers: &str, method: &str, params: Value) -> String {
        let body = json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}).to_string();
        let usual =
            "content-type: application/json\r\naccept: application/json, text/event-stream\r\nconnection: close";
        let (mut stream, mut response) = (TcpStream::connect(&self.1).unwrap(), String::new());
        let head = format!("POST /mcp HTTP/1.1\r\nhost: {}\r\n{usual}\r\ncontent-length: {}", self.1, body.len());
        write!(stream, "{head}\r\n{headers}\r\n{body}").unwrap();
        stream.read_to_string(&mut response).unwrap();
        response
    }

    /// A new client, as the function that calls its tools.
    fn client(&self) -> impl Fn(&str, Value) -> String {
        let hello = json!({"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}});
        let response = self.post("", "initialize", hello);
        let session = response.lines().find(|line| line.starts_with("mcp-session-id")).unwrap().to_owned() + "\r\n";
        move |tool, arguments| self.post(&session, "tools/call", json!({"name": tool, "arguments": arguments}))
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

#[test]
fn clients_that_share_a_context_share_one_private_one() {
    let who = "<body><script>document.write(`Here is ${document.cookie || 'nobody'}`)</script>";
    let site = Site::new(&[("/in", "<script>document.cookie = 'who=ann'</script>"), ("/", who)]);
    let terminal = Terminal::new();
    let owner = Owner::new(&terminal, &site, "/");
    let port = closed_port().rsplit(':').next().unwrap().to_owned();
    let mut command = server(&terminal, &site, &["--cdp-endpoint", &owner.endpoint(), "--isolated"]);
    command.args(["--host", "127.0.0.1", "--port", &port, "--shared-browser-context"]);
    let served = Served(command.env_remove("PLAYWRIGHT_MCP_BROWSER").spawn().unwrap(), format!("127.0.0.1:{port}"));
    eventually(|| TcpStream::connect(&served.1).is_ok());
    let (ann, bob) = (served.client(), served.client());
    ann("browser_navigate", json!({"url": site.url("/in")}));
    shows(&bob("browser_navigate", json!({"url": site.url("/")})), "Here is who=ann");
    ann("browser_close", json!({}));
    shows(&bob("browser_navigate", json!({"url": site.url("/")})), "Here is who=ann");
    shows(&guest(&terminal, &site, &owner.endpoint(), &[]).open(&site.url("/")), "Here is nobody");
}
