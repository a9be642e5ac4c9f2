//! The live view: a page on loopback where a person sees a session's tab and works it.

mod door;
mod viewer;
pub mod watch;

use std::convert::Infallible;
use std::io;
use std::net::Ipv4Addr;
use std::sync::Arc;
use std::time::Duration;

use hyper_util::rt::{TokioIo, TokioTimer};
use pith_session::live::{Live, Purpose};
use tokio::net::{TcpListener, TcpStream};
use tokio::task::JoinSet;

use self::door::Door;

/// The most connections at once that are not yet a viewer's; more wait. A browser makes six.
const MOST_CONNECTIONS: usize = 64;
/// A connection that asks for nothing gives its place up after this long.
const IDLE_CONNECTION: Duration = Duration::from_secs(10);
/// The wait after a connection could not be accepted, so that a lack of file descriptors does not make a busy loop.
const ACCEPT_RETRY: Duration = Duration::from_millis(50);

/// Serves a view until its purpose is over, and gives its address.
pub fn open(live: Arc<Live>, purpose: Purpose) -> io::Result<String> {
    let listener = std::net::TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
    listener.set_nonblocking(true)?;
    let door = Arc::new(Door::new(live.clone(), purpose, listener.local_addr()?.port()));
    let (listener, address) = (TcpListener::from_std(listener)?, door.address());
    tokio::spawn(async move {
        tokio::select! {
            _ = live.until_ended(purpose) => {}
            () = accept(listener, door) => {}
        }
    });
    Ok(address)
}

async fn accept(listener: TcpListener, door: Arc<Door>) {
    let mut connections = JoinSet::new();
    loop {
        tokio::select! {
            Some(_) = connections.join_next() => {}
            accepted = listener.accept(), if connections.len() < MOST_CONNECTIONS => match accepted {
                Ok((stream, _)) => drop(connections.spawn(connection(stream, door.clone()))),
                Err(_) => tokio::time::sleep(ACCEPT_RETRY).await,
            },
        }
    }
}

async fn connection(stream: TcpStream, door: Arc<Door>) {
    let _ = stream.set_nodelay(true);
    let service =
        hyper::service::service_fn(move |request| std::future::ready(Ok::<_, Infallible>(door.answer(request))));
    let mut http = hyper::server::conn::http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(IDLE_CONNECTION);
    let _ = http.serve_connection(TokioIo::new(stream), service).with_upgrades().await;
}
