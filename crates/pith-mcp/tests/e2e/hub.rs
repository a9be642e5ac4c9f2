//! A grid on loopback: a relay in front of a real chromedriver, which can be full and can name sockets as Selenium does.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::time::Duration;

use parking_lot::{Mutex, MutexGuard};
use serde_json::{Value, json};

use crate::terminal::Terminal;

/// Which socket its sessions come with.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Socket {
    /// What chromedriver gives.
    #[default]
    Debugger,
    /// `se:cdp`, which only the hub relays.
    Relayed,
    BidiOnly,
    Nothing,
}

#[derive(Default)]
pub struct State {
    pub socket: Socket,
    /// New sessions wait.
    pub full: bool,
    /// New sessions are refused, as when they have waited too long.
    pub refusing: bool,
    /// The `Authorization` that every request needs.
    pub password: Option<&'static str>,
    pub asked: usize,
    pub granted: usize,
    /// The sessions that have not been given back, with their debugger addresses.
    pub held: Vec<(String, String)>,
}

pub struct Hub {
    pub address: String,
    state: Arc<Mutex<State>>,
    driver: Child,
    driver_address: String,
}

impl Hub {
    pub fn new(terminal: &Terminal, state: State) -> Self {
        let (driver, driver_address) = start_driver(terminal);
        let (listener, state) = (TcpListener::bind("127.0.0.1:0").unwrap(), Arc::new(Mutex::new(state)));
        let address = listener.local_addr().unwrap().to_string();
        let (shared, behind) = (state.clone(), driver_address.clone());
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let (state, behind) = (shared.clone(), behind.clone());
                std::thread::spawn(move || relay(&stream, &behind, &state));
            }
        });
        Self { address, state, driver, driver_address }
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock()
    }
}

impl Drop for Hub {
    fn drop(&mut self) {
        for (id, _) in std::mem::take(&mut self.state().held) {
            let _ = exchange(&self.driver_address, &format!("DELETE /session/{id}"), "");
        }
        let _ = self.driver.kill();
        let _ = self.driver.wait();
    }
}

/// A chromedriver and its address. It picks a port for IPv6, and exits if that one is taken for IPv4.
fn start_driver(terminal: &Terminal) -> (Child, String) {
    for _ in 0..10 {
        let mut command = Command::new("chromedriver");
        command.arg("--port=0").env("TMPDIR", terminal.path("")).stdout(Stdio::piped());
        let mut driver = command.spawn().expect("install chromedriver: apt install chromium-driver");
        let mut said = BufReader::new(driver.stdout.take().unwrap()).lines().map_while(Result::ok);
        let mut last = String::new();
        if said.by_ref().inspect(|line| last.clone_from(line)).any(|line| line.contains("successfully on port")) {
            std::thread::spawn(move || said.count());
            return (driver, format!("127.0.0.1:{}", last.rsplit(' ').next().unwrap().trim_end_matches('.')));
        }
        driver.wait().unwrap();
        assert!(last.contains("port not available"), "chromedriver did not start: {last}");
    }
    panic!("chromedriver found no free port");
}

/// An address where nothing listens.
pub fn closed_port() -> String {
    TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().to_string()
}

pub fn exchange(address: &str, request: &str, body: &str) -> io::Result<Value> {
    let mut stream = TcpStream::connect(address)?;
    write!(stream, "{request} HTTP/1.1\r\nhost: {address}\r\ncontent-length: {}\r\n\r\n{body}", body.len())?;
    let answer = crate::site::read_request(&stream)?;
    Ok(serde_json::from_str(answer.split_once("\r\n\r\n").unwrap_or_default().1)?)
}

fn relay(mut stream: &TcpStream, driver: &str, state: &Mutex<State>) -> io::Result<()> {
    let request = crate::site::read_request(stream)?;
    let ((head, body), line) = (request.split_once("\r\n\r\n").unwrap(), request.split(" HTTP").next().unwrap());
    let id = line.split('/').nth(2).unwrap_or_default();
    let (status, answer) = if state.lock().password.is_some_and(|password| !head.contains(password)) {
        (401, "Unauthorized".into())
    } else if line.ends_with("/se/cdp") {
        let debugger = state.lock().held.iter().find(|(each, _)| each == id).unwrap().1.clone();
        return tunnel(stream, head, &debugger);
    } else if line == "POST /session" && !head.contains("application/json; charset=utf-8") {
        (500, json!({"value": {"message": "Content-Type header does not indicate utf-8 encoded json"}}))
    } else if line == "POST /session" {
        new_session(driver, body, state)?
    } else {
        let answer = exchange(driver, line, body)?;
        state.lock().held.retain(|(each, _)| !(line.starts_with("DELETE") && each == id));
        (200, answer)
    };
    write!(stream, "HTTP/1.1 {status} Test\r\nconnection: close\r\n\r\n{answer}")
}

fn new_session(driver: &str, wanted: &str, state: &Mutex<State>) -> io::Result<(u16, Value)> {
    state.lock().asked += 1;
    while state.lock().full {
        std::thread::sleep(Duration::from_millis(10));
    }
    if state.lock().refusing {
        return Ok((
            500,
            json!({"value": {"error": "session not created", "message": "New session request timed out"}}),
        ));
    }
    let mut answer = exchange(driver, "POST /session", wanted)?;
    let Some(id) = answer["value"]["sessionId"].as_str().map(str::to_owned) else { return Ok((500, answer)) };
    let (given, mut state) = (&mut answer["value"]["capabilities"], state.lock());
    state.granted += 1;
    state.held.push((id.clone(), given["goog:chromeOptions"]["debuggerAddress"].as_str().unwrap().into()));
    if state.socket != Socket::Debugger {
        given["goog:chromeOptions"].take();
    }
    match state.socket {
        Socket::Relayed => given["se:cdp"] = format!("ws://{}/session/{id}/se/cdp", closed_port()).into(),
        Socket::Nothing => drop(given["webSocketUrl"].take()),
        _ => {}
    }
    Ok((200, answer))
}

fn tunnel(outer: &TcpStream, head: &str, debugger: &str) -> io::Result<()> {
    let version = exchange(debugger, "GET /json/version", "")?;
    let socket = url::Url::parse(version["webSocketDebuggerUrl"].as_str().unwrap()).unwrap();
    let mut inner = TcpStream::connect(debugger)?;
    write!(inner, "GET {} HTTP/1.1\r\n{}\r\n\r\n", socket.path(), head.split_once("\r\n").unwrap().1)?;
    let (from, to) = (inner.try_clone()?, outer.try_clone()?);
    std::thread::spawn(move || pass(&from, &to));
    pass(outer, &inner)
}

pub fn pass(mut from: impl Read, mut to: &TcpStream) -> io::Result<()> {
    to.set_nodelay(true)?;
    io::copy(&mut from, &mut to).and(to.shutdown(Shutdown::Both))
}
