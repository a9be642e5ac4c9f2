//! How `pith watch` finds the sessions that are running. Each process that has a browser listens on the first free one
//! of a few local sockets, which only its user can reach.

use std::collections::HashMap;
use std::io;
use std::sync::{Arc, Weak};
use std::time::Duration;

use futures_util::future::join_all;
use parking_lot::Mutex;
use pith_session::live::{Live, Purpose};
use serde::{Deserialize, Serialize};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::time::timeout;

use crate::platform::{Socket, Stream};

/// So many processes can be watched at once. Each has a browser, so a machine holds fewer.
const SLOTS: usize = 64;
/// How long either side waits for the other's line. A process that is suspended never sends it.
const PATIENCE: Duration = Duration::from_secs(5);
/// In bytes: more than a request for any name takes.
const LONGEST_REQUEST: u64 = 1024;

/// The sessions of this process that can be watched.
pub struct Watchable {
    name: String,
    entries: Mutex<Entries>,
}

#[derive(Default)]
struct Entries {
    /// By their names, with the last view that was opened.
    sessions: HashMap<String, (Weak<Live>, Option<View>)>,
    /// How many there have been.
    count: usize,
}

struct View {
    purpose: Purpose,
    address: String,
}

/// A session that has a browser.
#[derive(Serialize, Deserialize)]
pub struct Running {
    pub name: String,
    /// The site of its tab.
    pub site: String,
    /// The address of its view, if that was asked for; or why there is none.
    pub view: Option<Result<String, String>>,
}

/// A dot is in no shell session's name.
fn socket(slot: usize) -> io::Result<Socket> {
    Socket::shared_with_servers(&format!("watch.{slot}"))
}

impl Watchable {
    /// The first session gets this name, and later ones a number after it.
    pub fn new(name: String) -> Arc<Self> {
        Arc::new(Self { name, entries: Mutex::default() })
    }

    /// Adds a session.
    pub fn add(self: &Arc<Self>, live: &Arc<Live>) {
        let (mut entries, live) = (self.entries.lock(), Arc::downgrade(live));
        entries.sessions.retain(|_, (known, _)| known.strong_count() > 0);
        entries.count += 1;
        let name = if entries.count == 1 { self.name.clone() } else { format!("{}-{}", self.name, entries.count) };
        entries.sessions.insert(name, (live, None));
        if entries.count == 1 {
            tokio::spawn(self.clone().listen());
        }
    }

    /// Being watched is an extra, so a failure here stops nothing else.
    async fn listen(self: Arc<Self>) -> io::Result<()> {
        for slot in 0..SLOTS {
            let Ok(listening) = timeout(PATIENCE, socket(slot)?.listen()).await else { continue };
            let Some(mut listener) = listening? else { continue };
            loop {
                match listener.accept().await {
                    Ok(stream) => drop(timeout(PATIENCE, self.answer(stream)).await),
                    Err(_) => tokio::time::sleep(super::ACCEPT_RETRY).await,
                }
            }
        }
        Ok(())
    }

    /// Reads a line with the name of the session to open a view of, or none, and writes a line with all the sessions.
    async fn answer(&self, mut stream: Stream) -> io::Result<()> {
        let mut wanted = String::new();
        BufReader::new((&mut stream).take(LONGEST_REQUEST)).read_line(&mut wanted).await?;
        let line = format!("{}\n", serde_json::to_string(&self.running(wanted.trim()))?);
        stream.write_all(line.as_bytes()).await
    }

    fn running(&self, wanted: &str) -> Vec<Running> {
        let mut running = Vec::new();
        for (name, (live, last_view)) in &mut self.entries.lock().sessions {
            let Some(live) = live.upgrade() else { continue };
            let Some(purpose) = live.watching() else { continue };
            let url = live.tabs().1.and_then(|tab| tab.state().read(|state| url::Url::parse(&state.url).ok()));
            let site = url.as_ref().and_then(url::Url::host_str).unwrap_or_default().to_owned();
            let view = (name == wanted).then(|| view_of(live, purpose, last_view).map_err(|error| error.to_string()));
            running.push(Running { name: name.clone(), site, view });
        }
        running
    }
}

/// The address of the last view if that is still open, and else of a new one.
fn view_of(live: Arc<Live>, purpose: Purpose, last: &mut Option<View>) -> io::Result<String> {
    if let Some(view) = last.as_ref().filter(|view| view.purpose == purpose) {
        return Ok(view.address.clone());
    }
    let address = super::open(live, purpose)?;
    *last = Some(View { purpose, address: address.clone() });
    Ok(address)
}

/// The sessions of all this user's processes. The one that is `wanted` opens its view.
pub async fn running(wanted: &str) -> io::Result<Vec<Running>> {
    let ask = async |socket: Socket| {
        let mut stream = socket.connect().await?;
        stream.write_all(format!("{wanted}\n").as_bytes()).await?;
        let mut line = String::new();
        BufReader::new(stream).read_line(&mut line).await?;
        io::Result::Ok(serde_json::from_str::<Vec<Running>>(&line)?)
    };
    let sockets = (0..SLOTS).map(socket).collect::<io::Result<Vec<_>>>()?;
    let answers = join_all(sockets.into_iter().map(|socket| timeout(PATIENCE, ask(socket)))).await;
    let mut all: Vec<Running> = answers.into_iter().flatten().flatten().flatten().collect();
    all.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(all)
}
