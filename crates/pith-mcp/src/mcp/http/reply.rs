//! HTTP responses: JSON, event streams and refusals.

use std::convert::Infallible;

use futures_util::{Stream, StreamExt, stream};
use http_body_util::combinators::UnsyncBoxBody;
use http_body_util::{BodyExt, Empty, Full, StreamBody};
use hyper::StatusCode;
use hyper::body::{Bytes, Frame};
use hyper::header::{ALLOW, CACHE_CONTROL, CONTENT_TYPE, HeaderValue, WWW_AUTHENTICATE};
use serde_json::Value;
use tokio::sync::mpsc;

use crate::mcp::backlog::Backlog;
use crate::mcp::wire::{self, Error, INVALID_REQUEST, Kind};

/// A response of any kind.
pub type Response = hyper::Response<UnsyncBoxBody<Bytes, Infallible>>;

/// A request that is not served: its status, and a JSON-RPC error that says why.
pub struct Refusal(pub StatusCode, pub Error);

impl Refusal {
    /// The refusal of an invalid request.
    pub fn new(status: StatusCode, why: impl Into<String>) -> Self {
        Self(status, Error::new(INVALID_REQUEST, why))
    }

    /// The response to the request `id`; null if that is unknown.
    pub fn response(&self, id: &Value) -> Response {
        let mut response = json(self.0, &self.1.response(id));
        let (name, value) = match self.0 {
            StatusCode::UNAUTHORIZED => (WWW_AUTHENTICATE, "Bearer"),
            StatusCode::METHOD_NOT_ALLOWED => (ALLOW, "POST"),
            _ => return response,
        };
        response.headers_mut().insert(name, HeaderValue::from_static(value));
        response
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        Self(if error.code == wire::METHOD_NOT_FOUND { StatusCode::NOT_FOUND } else { StatusCode::BAD_REQUEST }, error)
    }
}

/// A response without a body.
pub fn empty(status: StatusCode) -> Response {
    let mut response = Response::new(Empty::new().boxed_unsync());
    *response.status_mut() = status;
    response
}

/// A response of one message.
pub fn json(status: StatusCode, message: &Value) -> Response {
    json_line(status, wire::to_line(message).into())
}

fn json_line(status: StatusCode, line: Bytes) -> Response {
    let mut response = empty(status).map(|_| Full::new(line).boxed_unsync());
    response.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static("application/json"));
    response
}

/// A stream of server-sent events, each already framed.
pub fn events(events: impl Stream<Item = Bytes> + Send + 'static) -> Response {
    let mut response = Response::new(StreamBody::new(events.map(|event| Ok(Frame::data(event)))).boxed_unsync());
    let headers = response.headers_mut();
    headers.insert(CONTENT_TYPE, HeaderValue::from_static("text/event-stream"));
    headers.insert(CACHE_CONTROL, HeaderValue::from_static("no-cache"));
    headers.insert("x-accel-buffering", HeaderValue::from_static("no"));
    response
}

/// All that one POST gets: plain JSON if the answer comes first, and else a stream, if the client takes one.
///
/// Each message counts towards `backlog` until hyper has written it to the socket.
pub async fn deliver(mut messages: mpsc::Receiver<Value>, streams: bool, backlog: Backlog) -> Response {
    let counted = move |bytes: Vec<u8>| Bytes::from_owner(backlog.count(bytes));
    while let Some(first) = messages.recv().await {
        if first.is_array() || matches!(wire::classify(&first), Kind::Response(_)) {
            let unreadable = first.get("error").is_some() && first["id"].is_null();
            let status = if unreadable { StatusCode::BAD_REQUEST } else { StatusCode::OK };
            return json_line(status, counted(wire::to_line(&first)));
        }
        if streams {
            let all = stream::iter([first]).chain(stream::poll_fn(move |context| messages.poll_recv(context)));
            return events(all.map(move |message| counted(format!("event: message\ndata: {message}\n\n").into())));
        }
    }
    empty(StatusCode::ACCEPTED)
}
