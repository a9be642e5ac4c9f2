//! The Streamable HTTP transport: many clients of either era at `/mcp`.

mod guard;
mod legacy;
mod listen;
mod modern;
mod reply;
mod sessions;
#[cfg(test)]
mod tests;

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use http_body_util::{BodyExt, LengthLimitError, Limited};
use hyper::body::{Body, Incoming};
use hyper::header::{ACCEPT, CONTENT_TYPE};
use hyper::{HeaderMap, Method, Request, StatusCode};
use hyper_util::rt::{TokioIo, TokioTimer};
use serde_json::Value;
use tokio::net::TcpStream;
use tokio::task::JoinSet;
use tokio_io_timeout::TimeoutWriter;

use self::guard::Guard;
pub use self::listen::Listener;
use self::reply::{Refusal, Response};
use self::sessions::{Rules, Sessions};
use super::Service;
use super::lines::too_long;
use super::wire::{self, MAX_MESSAGE, META_VERSION};
use crate::settings::{Http, Settings};

/// The header that names the revision.
const VERSION: &str = "MCP-Protocol-Version";
/// How many messages may wait to be written to one response.
const BACKLOG: usize = 64;
/// How long a request may take to arrive, a connection may stay unused, and a client may take nothing of a response.
const PATIENCE: Duration = Duration::from_secs(120);
/// The most connections at once; more wait to be accepted.
const MAX_CONNECTIONS: usize = 4096;

struct Endpoint {
    service: Arc<dyn Service>,
    guard: Guard,
    sessions: Sessions,
}

/// A POST whose body has been read.
struct Post {
    headers: HeaderMap,
    message: Value,
    size: usize,
}

impl Post {
    fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }

    fn takes_streams(&self) -> bool {
        self.header(ACCEPT.as_str()).is_some_and(|accept| accept.contains("text/event-stream"))
    }

    fn is_modern(&self) -> bool {
        let named = self.message["params"]["_meta"].get(META_VERSION);
        named.is_some_and(|named| !wire::LEGACY.iter().any(|revision| named == revision))
            || self.header(VERSION) == Some(wire::MODERN) && self.message["method"] != "initialize"
    }
}

/// Serves until `stop` is ready.
pub async fn serve(
    service: Arc<dyn Service>,
    settings: &Settings,
    options: &Http,
    listener: Listener,
    stop: impl Future<Output = ()>,
) {
    // A client on another machine has its roots there, and must not name folders here.
    let local = !listener.is_exposed() && options.allowed_hosts.is_empty();
    let rules = Rules {
        max_clients: options.max_clients,
        idle: settings.idle_timeout,
        ask_roots: local && !settings.ignore_roots,
        shared: options.shared_context,
    };
    let sessions = Sessions::new(Arc::clone(&service), rules);
    let endpoint = Arc::new(Endpoint { service, guard: Guard::new(options, listener.is_exposed()), sessions });
    let (mut connections, mut stop) = (JoinSet::new(), std::pin::pin!(stop));
    loop {
        tokio::select! {
            () = &mut stop => break,
            Some(_) = connections.join_next() => {}
            stream = listener.accept(), if connections.len() < MAX_CONNECTIONS => {
                connections.spawn(connection(Arc::clone(&endpoint), stream));
            }
        }
    }
    drop(listener);
    endpoint.sessions.close().await;
}

async fn connection(endpoint: Arc<Endpoint>, stream: TcpStream) {
    let service = hyper::service::service_fn(move |request| {
        let routed = route(Arc::clone(&endpoint), request);
        async { Ok::<_, Infallible>(routed.await.unwrap_or_else(|refusal| refusal.response(&Value::Null))) }
    });
    let mut stream = TimeoutWriter::new(stream);
    stream.set_timeout(Some(PATIENCE));
    let mut http = hyper::server::conn::http1::Builder::new();
    // An error here is a client that left, stopped reading or spoke something other than HTTP.
    let _ = http
        .timer(TokioTimer::new())
        .header_read_timeout(PATIENCE)
        .serve_connection(TokioIo::new(Box::pin(stream)), service)
        .await;
}

async fn route(endpoint: Arc<Endpoint>, request: Request<Incoming>) -> Result<Response, Refusal> {
    endpoint.guard.check(request.headers())?;
    if request.uri().path().trim_end_matches('/') != "/mcp" {
        return Err(Refusal::new(StatusCode::NOT_FOUND, "pith serves Streamable HTTP at /mcp"));
    }
    let in_session = request.headers().contains_key(legacy::SESSION);
    match *request.method() {
        Method::GET if in_session => legacy::listen(&endpoint, request.headers()),
        Method::DELETE if in_session => legacy::end(&endpoint, request.headers()).await,
        Method::POST => {
            let post = read(request).await?;
            let id = post.message["id"].clone();
            let served = if post.is_modern() {
                modern::serve(endpoint, post).await
            } else {
                legacy::serve(&endpoint, post).await
            };
            Ok(served.unwrap_or_else(|refusal| refusal.response(&id)))
        }
        _ => Err(Refusal::new(StatusCode::METHOD_NOT_ALLOWED, "Send MCP messages with POST")),
    }
}

async fn read(request: Request<Incoming>) -> Result<Post, Refusal> {
    let (parts, body) = request.into_parts();
    // A page can send any other type to another origin without asking first.
    let media = parts.headers.get(CONTENT_TYPE).and_then(|value| value.to_str().ok()?.split(';').next());
    if !media.is_some_and(|media| media.trim().eq_ignore_ascii_case("application/json")) {
        return Err(Refusal::new(StatusCode::UNSUPPORTED_MEDIA_TYPE, "Send \"Content-Type: application/json\""));
    }
    let too_large = || Refusal(StatusCode::PAYLOAD_TOO_LARGE, too_long(MAX_MESSAGE));
    if body.size_hint().lower() > MAX_MESSAGE as u64 {
        return Err(too_large());
    }
    let bytes = match tokio::time::timeout(PATIENCE, Limited::new(body, MAX_MESSAGE).collect()).await {
        Ok(Ok(body)) => body.to_bytes(),
        Ok(Err(error)) if error.is::<LengthLimitError>() => return Err(too_large()),
        _ => return Err(Refusal::new(StatusCode::REQUEST_TIMEOUT, "The body did not arrive whole; send it again")),
    };
    Ok(Post { headers: parts.headers, message: wire::parse(&bytes)?, size: bytes.len() })
}
