//! What stands before a real browser's debugger: Chrome's question to its user, or a hosted service.

use std::io::{self, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::Arc;
use std::time::Duration;

use parking_lot::{Mutex, MutexGuard};
use tungstenite::protocol::{Role, WebSocket};

use crate::hub::{exchange, pass};
use crate::owner::Owner;

#[derive(Default)]
pub struct State {
    /// Handshakes wait, as for a click.
    pub is_asking: bool,
    /// The status and body that handshakes are refused with.
    pub refusal: Option<(u16, &'static str)>,
    /// What every request must hold.
    pub password: Option<&'static str>,
    /// The browser cannot see this folder, as in a container.
    pub hidden_folder: Option<String>,
    pub handshakes: usize,
    /// How many of them were refused, and have been hung up by the client.
    pub refused: usize,
}

/// It serves only `/devtools/browser`, and `/moved`, which redirects there.
pub struct Gate {
    pub port: u16,
    state: Arc<Mutex<State>>,
}

impl Gate {
    pub fn new(owner: &Owner, state: State) -> Self {
        let (listener, state) = (TcpListener::bind("127.0.0.1:0").unwrap(), Arc::new(Mutex::new(state)));
        let (port, shared, behind) = (listener.local_addr().unwrap().port(), state.clone(), owner.address.clone());
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let (state, behind) = (shared.clone(), behind.clone());
                std::thread::spawn(move || answer(&stream, &behind, &state));
            }
        });
        Self { port, state }
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock()
    }
}

fn answer(mut stream: &TcpStream, debugger: &str, state: &Mutex<State>) -> io::Result<()> {
    let request = crate::site::read_request(stream)?;
    if state.lock().password.is_some_and(|password| !request.contains(password)) {
        return refuse(stream, 401, "who are you?");
    } else if request.starts_with("GET /moved") {
        return write!(stream, "HTTP/1.1 307 Test\r\nlocation: /devtools/browser\r\ncontent-length: 0\r\n\r\n");
    } else if !request.starts_with("GET /devtools/browser") {
        return refuse(stream, 404, "");
    }
    state.lock().handshakes += 1;
    while state.lock().is_asking {
        std::thread::sleep(Duration::from_millis(10));
    }
    let (refusal, hidden) = Some(state.lock()).map(|state| (state.refusal, state.hidden_folder.clone())).unwrap();
    match refusal {
        Some((status, body)) => {
            let _ = refuse(stream, status, body).and_then(|()| io::copy(&mut stream, &mut io::sink()));
            state.lock().refused += 1;
            Ok(())
        }
        None => tunnel(stream, &request, debugger, hidden),
    }
}

/// The body comes apart from the headers, as from many servers.
fn refuse(mut stream: &TcpStream, status: u16, body: &str) -> io::Result<()> {
    write!(stream, "HTTP/1.1 {status} Test\r\ncontent-length: {}\r\n\r\n", body.len())?;
    std::thread::sleep(Duration::from_millis(20));
    stream.write_all(body.as_bytes())
}

fn tunnel(outer: &TcpStream, request: &str, debugger: &str, hidden: Option<String>) -> io::Result<()> {
    let version = exchange(debugger, "GET /json/version", "")?;
    let socket = url::Url::parse(version["webSocketDebuggerUrl"].as_str().unwrap()).unwrap();
    let mut inner = TcpStream::connect(debugger)?;
    inner.set_nodelay(true)?;
    write!(inner, "GET {} HTTP/1.1\r\n{}", socket.path(), request.split_once("\r\n").unwrap().1)?;
    let (from, to) = (inner.try_clone()?, outer.try_clone()?);
    std::thread::spawn(move || pass(&from, &to));
    let mut commands = WebSocket::from_raw_socket(outer, Role::Server, None);
    let mut browser = WebSocket::from_raw_socket(&inner, Role::Client, None);
    while let Ok(tungstenite::Message::Text(command)) = commands.read() {
        let command = hidden.as_ref().map_or(command.to_string(), |folder| command.replace(folder, "elsewhere"));
        browser.send(command.into()).map_err(io::Error::other)?;
    }
    inner.shutdown(std::net::Shutdown::Both)
}
