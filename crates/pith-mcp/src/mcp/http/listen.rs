//! Binding the server's address.

use std::io;
use std::net::SocketAddr;
use std::time::Duration;

use futures_util::future::select_all;
use tokio::net::{TcpListener, TcpStream};

use crate::settings::Http;

/// The wait after a connection could not be accepted, so that a lack of file descriptors does not make a busy loop.
const ACCEPT_RETRY: Duration = Duration::from_millis(50);

/// Why the server cannot listen.
#[derive(Debug, thiserror::Error)]
pub enum ListenError {
    /// Other machines could drive the browser unasked.
    #[error("--host {0} is open to other machines, so it needs a token: set PLAYWRIGHT_MCP_AUTH_TOKEN or --auth-token")]
    NoToken(String),
    /// The system refused.
    #[error("cannot listen on {0} port {1}: {2}. Choose another --host or --port")]
    Refused(String, u16, io::Error),
}

/// A socket for each address of the host, since a client may take `localhost` for either family.
pub struct Listener {
    sockets: Vec<TcpListener>,
    /// The first socket's.
    address: SocketAddr,
    exposed: bool,
}

impl Listener {
    /// Binds the host and port.
    pub async fn bind(options: &Http) -> Result<Self, ListenError> {
        let refused = |error| ListenError::Refused(options.host.clone(), options.port, error);
        let found = tokio::net::lookup_host((options.host.trim_matches(['[', ']']), options.port)).await;
        let mut addresses: Vec<_> = found.map_err(refused)?.collect();
        addresses.sort();
        addresses.dedup();
        let exposed = addresses.iter().any(|address| !address.ip().is_loopback());
        if exposed && options.token.is_none() {
            return Err(ListenError::NoToken(options.host.clone()));
        }
        let first = addresses.first().ok_or_else(|| refused(io::ErrorKind::AddrNotAvailable.into()))?;
        let mut sockets = vec![TcpListener::bind(first).await.map_err(refused)?];
        let address = sockets[0].local_addr().map_err(refused)?;
        for other in &addresses[1..] {
            // A machine may name ::1 without having IPv6.
            sockets.extend(TcpListener::bind((other.ip(), address.port())).await);
        }
        Ok(Self { sockets, address, exposed })
    }

    /// The address that clients are given.
    pub fn url(&self) -> String {
        format!("http://{}/mcp", self.address)
    }

    /// Whether other machines can connect.
    pub(super) fn is_exposed(&self) -> bool {
        self.exposed
    }

    /// The next connection.
    pub(super) async fn accept(&self) -> TcpStream {
        loop {
            match select_all(self.sockets.iter().map(|socket| Box::pin(socket.accept()))).await.0 {
                Ok((stream, _)) => {
                    let _ = stream.set_nodelay(true);
                    return stream;
                }
                // Most likely out of file descriptors, which a closing connection frees.
                Err(_) => tokio::time::sleep(ACCEPT_RETRY).await,
            }
        }
    }
}
