//! A site on loopback. It is also the browser's proxy, so every host name leads here and nowhere else.

use std::collections::{HashMap, HashSet};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::Arc;
use std::time::Duration;

use parking_lot::{Mutex, MutexGuard};
use serde::Deserialize;
use tungstenite::handshake::derive_accept_key;
use tungstenite::protocol::{Role, WebSocket};

const PRELUDE: &str = "<!doctype html><script>function log(x) { \
    fetch('/log?x=' + encodeURIComponent(x), {keepalive: true}).then(r => r.text(), () => {}) }</script>";

/// Without a content type, the body is HTML and has `log(x)`.
#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Page {
    pub body: String,
    /// So many spaces follow the body.
    pub padding: usize,
    pub status: Option<u16>,
    pub headers: HashMap<String, String>,
    /// In milliseconds.
    pub delay: u64,
    /// Not answered until it is released.
    pub gated: bool,
    /// These follow the body, one `every` so many milliseconds. As a WebSocket, it answers each message with them.
    pub chunks: Vec<String>,
    pub every: u64,
    /// Its body never ends.
    pub endless: bool,
    /// Its connection is cut.
    pub dropped: bool,
    /// Its body is the request.
    pub echo: bool,
}

#[derive(Default)]
pub struct State {
    /// By path, on every host.
    pub pages: HashMap<String, Page>,
    pub released: HashSet<String>,
    /// What pages gave to `log`.
    pub logged: Vec<String>,
    /// The host and path of each request.
    pub requested: Vec<String>,
    /// Goes up with each new set of pages, which ends the answers that hang.
    round: usize,
}

pub struct Site {
    pub port: u16,
    state: Arc<Mutex<State>>,
}

impl Site {
    pub fn new(pages: &[(&str, &str)]) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let site = Self { port: listener.local_addr().unwrap().port(), state: Arc::default() };
        site.serve(pages.iter().map(|&(path, body)| (path.into(), Page { body: body.into(), ..Page::default() })));
        let state = site.state.clone();
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let state = state.clone();
                std::thread::spawn(move || answer(&stream, &state));
            }
        });
        site
    }

    /// Starts afresh with these pages.
    pub fn serve(&self, pages: impl IntoIterator<Item = (String, Page)>) {
        let mut state = self.state();
        *state = State { pages: pages.into_iter().collect(), round: state.round + 1, ..State::default() };
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock()
    }

    pub fn url(&self, path: &str) -> String {
        format!("http://127.0.0.1:{}{path}", self.port)
    }
}

impl Drop for Site {
    fn drop(&mut self) {
        self.serve([]);
    }
}

pub fn read_request(stream: &TcpStream) -> io::Result<String> {
    let (mut reader, mut request) = (BufReader::new(stream), String::new());
    while reader.read_line(&mut request)? > 2 {}
    let length =
        request.to_lowercase().lines().find_map(|line| line.strip_prefix("content-length:")?.trim().parse().ok());
    let mut body = Vec::new();
    reader.take(length.unwrap_or(0)).read_to_end(&mut body)?;
    Ok(request + &String::from_utf8_lossy(&body))
}

fn answer(mut stream: &TcpStream, state: &Mutex<State>) -> io::Result<()> {
    let mut request = read_request(stream)?;
    // A WebSocket comes through a tunnel, as HTTPS would on its own port.
    let mut tunnel = None;
    if request.starts_with("CONNECT") {
        match request.split(' ').nth(1).and_then(|address| address.rsplit_once(':')) {
            Some((host, port)) if port != "443" => tunnel = Some(host.to_owned()),
            _ => return Ok(()),
        }
        stream.write_all(b"HTTP/1.1 200 Tunnel\r\n\r\n")?;
        request = read_request(stream)?;
    }
    let Some(url) =
        request.split(' ').nth(1).and_then(|address| url::Url::parse("http://127.0.0.1").ok()?.join(address).ok())
    else {
        return Ok(());
    };
    let path = url.path();
    let (page, round) = {
        let mut state = state.lock();
        state.requested.push(format!("{}{path}", tunnel.as_deref().or(url.host_str()).unwrap_or_default()));
        state.logged.extend(url.query_pairs().filter(|_| path == "/log").map(|(_, value)| value.into_owned()));
        let status = if matches!(path, "/log" | "/favicon.ico") { 200 } else { 404 };
        let missing = || Page { status: Some(status), body: "Nothing here".into(), ..Page::default() };
        (state.pages.get(path).cloned().unwrap_or_else(missing), state.round)
    };
    let hang = |until: &dyn Fn(&State) -> bool| {
        while !Some(state.lock()).is_some_and(|state| state.round != round || until(&state)) {
            std::thread::sleep(Duration::from_millis(10));
        }
    };
    std::thread::sleep(Duration::from_millis(page.delay));
    hang(&|state| !page.gated || state.released.contains(path));
    if page.dropped {
        return Ok(());
    }
    if let Some(key) = request.lines().find_map(|line| line.strip_prefix("Sec-WebSocket-Key: ")) {
        return answer_messages(stream, key, &page);
    }
    let mut headers: String = page.headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")).collect();
    let mut body = if page.echo { format!("<pre>{request}</pre>") } else { page.body + &" ".repeat(page.padding) };
    if !page.headers.contains_key("content-type") {
        headers += "content-type: text/html; charset=utf-8\r\n";
        body.insert_str(0, PRELUDE);
    }
    let status = page.status.unwrap_or(200);
    let response =
        format!("HTTP/1.1 {status} Test\r\ncache-control: no-store\r\nconnection: close\r\n{headers}\r\n{body}");
    stream.write_all(response.as_bytes())?;
    for chunk in &page.chunks {
        std::thread::sleep(Duration::from_millis(page.every));
        stream.write_all(chunk.as_bytes())?;
    }
    hang(&|_| !page.endless);
    Ok(())
}

fn answer_messages(mut stream: &TcpStream, key: &str, page: &Page) -> io::Result<()> {
    let accept = derive_accept_key(key.as_bytes());
    let headers = format!("upgrade: websocket\r\nconnection: upgrade\r\nsec-websocket-accept: {accept}");
    write!(stream, "HTTP/1.1 101 Test\r\n{headers}\r\n\r\n")?;
    let mut socket = WebSocket::from_raw_socket(stream, Role::Server, None);
    while socket.read().is_ok() {
        for chunk in &page.chunks {
            std::thread::sleep(Duration::from_millis(page.every));
            socket.send(chunk.as_str().into()).map_err(io::Error::other)?;
        }
    }
    Ok(())
}
