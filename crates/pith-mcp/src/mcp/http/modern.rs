//! The revision without sessions. A handle, passed as an ordinary argument, keeps its clients apart.

use std::sync::Arc;

use base64::Engine;
use hyper::StatusCode;
use serde_json::{Value, json};
use tokio::sync::mpsc;

use super::reply::{self, Refusal, Response};
use super::sessions::Session;
use super::{BACKLOG, Endpoint, Post, VERSION};
use crate::mcp::ToolResult;
use crate::mcp::methods::{self, CALL};
use crate::mcp::queue::failure;
use crate::mcp::wire::{self, Error, HEADER_MISMATCH, Kind, META_VERSION};

/// The argument that carries the handle.
const HANDLE: &str = "session";

/// Serves a POST. Closing the connection cancels its call.
pub async fn serve(endpoint: Arc<Endpoint>, mut post: Post) -> Result<Response, Refusal> {
    let (id, method) = match wire::classify(&post.message) {
        Kind::Request { id, method } => (id.clone(), method.to_owned()),
        Kind::Invalid(response) => return Ok(reply::json(StatusCode::BAD_REQUEST, &response)),
        Kind::Notification(_) | Kind::Response(_) => return Ok(reply::empty(StatusCode::ACCEPTED)),
    };
    check_headers(&post, &method)?;
    wire::is_modern(&post.message)?;
    let answer = |outcome| Ok(reply::json(StatusCode::OK, &methods::respond(&id, &method, true, outcome)));
    let params = &mut post.message["params"];
    if method != CALL {
        let mut result = methods::answer(&*endpoint.service, &method, params, true)?;
        if !endpoint.sessions.are_shared() {
            list_handle(&mut result);
        }
        return answer(Ok(result));
    }
    let mut arguments = match methods::take_call(&*endpoint.service, params) {
        Ok(call) => call.arguments,
        Err(error) => return answer(Err(error)),
    };
    let (session, is_new) = match session_for(&endpoint, arguments.shift_remove(HANDLE)) {
        Ok(found) => found,
        Err(refused) => return answer(Ok(methods::call_result(refused))),
    };
    params["arguments"] = arguments.into();
    let (outlet, messages) = mpsc::channel(BACKLOG);
    let streams = post.takes_streams();
    let backlog = session.client.queue.backlog.clone();
    let call = session.client.receive(post.message, post.size, &outlet);
    tokio::spawn(async move {
        let response = tokio::select! {
            response = call.wait() => response,
            () = outlet.closed() => None,
        };
        match response {
            Some(mut response) => {
                if let Some(Value::Array(content)) = response.pointer_mut("/result/content").filter(|_| is_new) {
                    content
                        .push(methods::text_block(&format!("Pass {HANDLE}: \"{}\" in every later call.", session.id)));
                }
                let _ = outlet.send(response).await;
            }
            // Nobody has learnt the handle, so its browser would be held for nothing.
            None if is_new => endpoint.sessions.end(&session).await,
            None => {}
        }
    });
    Ok(reply::deliver(messages, streams, backlog).await)
}

/// The session that a handle names, or a new one; and whether the client must be told its handle.
fn session_for(endpoint: &Endpoint, handle: Option<Value>) -> Result<(Arc<Session>, bool), ToolResult> {
    let sessions = &endpoint.sessions;
    if sessions.are_shared() {
        return Ok((sessions.nameless(), false));
    }
    if let Some(handle) = handle.filter(|handle| !handle.is_null() && handle != "" && handle != "null") {
        let session = handle.as_str().and_then(|handle| sessions.find(handle.trim())).ok_or_else(|| {
            failure(format!("That {HANDLE} is unknown or has expired. Leave it out to start with a new browser."))
        })?;
        return sessions.admit(&session).map(|()| (session, false));
    }
    // A model copies it into every call, so it is short: 62 random bits. The letter keeps it from reading as a number.
    let session = sessions.create(format!("s{:016x}", uuid::Uuid::new_v4().as_u64_pair().1));
    sessions.admit(&session)?;
    sessions.keep(&session);
    Ok((session, true))
}

/// Adds the handle to every tool of a list, and explains it in the instructions.
fn list_handle(result: &mut Value) {
    for tool in result.get_mut("tools").and_then(Value::as_array_mut).into_iter().flatten() {
        tool["inputSchema"]["properties"][HANDLE] = json!({"type": "string", "description": "From your first reply"});
    }
    if let Some(Value::String(instructions)) = result.get_mut("instructions") {
        instructions.push_str(&format!(
            "\nA call without `{HANDLE}` starts a new browser and names its {HANDLE}; pass that in every later call."
        ));
    }
}

/// Gateways route by these headers, so they must say what the body says.
fn check_headers(post: &Post, method: &str) -> Result<(), Error> {
    let params = &post.message["params"];
    let name = params["name"].as_str().filter(|_| method == CALL).map(|name| ("Mcp-Name", Some(name)));
    let mirrored = [(VERSION, params["_meta"][META_VERSION].as_str()), ("Mcp-Method", Some(method))];
    for (header, body) in mirrored.into_iter().chain(name) {
        let Some(body) = body else {
            return Err(Error::new(wire::INVALID_PARAMS, format!("_meta needs {META_VERSION}")));
        };
        if post.header(header).and_then(decode).as_deref() != Some(body) {
            return Err(Error::new(
                HEADER_MISMATCH,
                format!("The {header} header is missing or differs from the body"),
            ));
        }
    }
    Ok(())
}

fn decode(value: &str) -> Option<String> {
    match value.strip_prefix("=?base64?").and_then(|rest| rest.strip_suffix("?=")) {
        Some(encoded) => String::from_utf8(base64::engine::general_purpose::STANDARD.decode(encoded).ok()?).ok(),
        None => Some(value.into()),
    }
}
