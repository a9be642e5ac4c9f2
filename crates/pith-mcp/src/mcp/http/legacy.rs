//! The revisions that open with `initialize`. An `Mcp-Session-Id` keeps their clients apart.

use std::sync::Arc;
use std::time::Duration;

use futures_util::{StreamExt, stream};
use hyper::header::HeaderValue;
use hyper::{HeaderMap, StatusCode};
use serde_json::Value;
use tokio::sync::mpsc;

use super::reply::{self, Refusal, Response};
use super::sessions::{Listening, Session};
use super::{BACKLOG, Endpoint, Post, VERSION};
use crate::mcp::methods::{self, CALL};
use crate::mcp::wire::{self, Error};

/// The header that names the session.
pub const SESSION: &str = "Mcp-Session-Id";
/// How often a quiet stream is written to, so that proxies keep it open.
const KEEP_ALIVE: Duration = Duration::from_secs(25);

/// Serves a POST. Its calls go on if the connection closes.
pub async fn serve(endpoint: &Endpoint, post: Post) -> Result<Response, Refusal> {
    let opens = post.message["method"] == "initialize";
    if let Some(version) = post.header(VERSION).filter(|version| !opens && !wire::LEGACY.contains(version)) {
        return Err(Error::unsupported_version(&version.into()).into());
    }
    let session = match post.message["method"].as_str() {
        Some("initialize") => endpoint.sessions.create(uuid::Uuid::new_v4().to_string()),
        Some("server/discover") => endpoint.sessions.passing(),
        _ => find(endpoint, &post.headers)?,
    };
    let messages = post.message.as_array().map_or(std::slice::from_ref(&post.message), Vec::as_slice);
    if messages.iter().any(|message| message["method"] == CALL)
        && let Err(refused) = endpoint.sessions.admit(&session)
    {
        return match post.message.get("id") {
            Some(id) => Ok(reply::json(StatusCode::OK, &wire::response(id, methods::call_result(refused)))),
            None => Err(Refusal::new(StatusCode::SERVICE_UNAVAILABLE, refused.text)),
        };
    }
    let (outlet, messages) = mpsc::channel::<Value>(BACKLOG);
    let streams = post.takes_streams();
    let answer = session.client.receive(post.message, post.size, &outlet);
    tokio::spawn(async move {
        if let Some(message) = answer.wait().await {
            let _ = outlet.send(message).await;
        }
    });
    let mut response = reply::deliver(messages, streams, session.client.queue.backlog.clone()).await;
    if opens && let Ok(id) = HeaderValue::from_str(&session.id) {
        endpoint.sessions.keep(&session);
        response.headers_mut().insert(SESSION, id);
    }
    Ok(response)
}

/// Serves a GET. The stream carries no messages; its end tells us that the client has left.
pub fn listen(endpoint: &Endpoint, headers: &HeaderMap) -> Result<Response, Refusal> {
    let later = stream::unfold(Listening::new(&find(endpoint, headers)?), |listening| async {
        tokio::time::sleep(KEEP_ALIVE).await;
        listening.is_alive().then_some(((), listening))
    });
    Ok(reply::events(stream::iter([()]).chain(later).map(|()| ":\n\n".into())))
}

/// Serves a DELETE.
pub async fn end(endpoint: &Endpoint, headers: &HeaderMap) -> Result<Response, Refusal> {
    let session = find(endpoint, headers)?;
    endpoint.sessions.end(&session).await;
    Ok(reply::empty(StatusCode::OK))
}

fn find(endpoint: &Endpoint, headers: &HeaderMap) -> Result<Arc<Session>, Refusal> {
    let id = headers.get(SESSION).ok_or_else(|| {
        Refusal::new(StatusCode::BAD_REQUEST, format!("Send initialize first, then the {SESSION} header of its reply"))
    })?;
    let session = id.to_str().ok().and_then(|id| endpoint.sessions.find(id));
    session.ok_or_else(|| Refusal::new(StatusCode::NOT_FOUND, "This session has ended; send initialize for a new one"))
}
