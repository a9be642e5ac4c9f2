//! What events say of requests beyond their course: sizes, reasons for refusals, and the messages of WebSockets.

use std::time::Instant;

use serde_json::Value;

use super::events::{headers, network_error};
use crate::connection::text;
use crate::debugging::hot;
use crate::driver::Page;
use crate::network_error::{NetworkError, NetworkErrorKind};
use crate::state::{PageState, Request, Resource, Socket};

/// The opcode of a WebSocket frame that holds text.
const TEXT_FRAME: u64 = 1;

pub fn hear(page: &dyn Page, method: &str, params: &Value) {
    let id = text(&params["requestId"]);
    let change =
        |change: &dyn Fn(&mut Request)| page.state().update(|state| state.request(id).into_iter().for_each(change));
    match method {
        "Network.loadingFinished" => change(&|request| {
            request.finished = Some(Instant::now());
            request.bytes = params["encodedDataLength"].as_f64().map(|bytes| bytes as u64);
        }),
        "Network.loadingFailed" if params["corsErrorStatus"].is_object() => change(&|request| {
            let status = &params["corsErrorStatus"];
            let reason = format!("{} {}", text(&status["corsError"]), text(&status["failedParameter"]));
            request.failure = Some(NetworkError::new(NetworkErrorKind::Cors, reason.trim()));
        }),
        "Network.webSocketCreated" => page.state().update(|state| opened(state, id, text(&params["url"]))),
        "Network.webSocketWillSendHandshakeRequest" => {
            change(&|request| request.headers = headers(&params["request"]["headers"]))
        }
        "Network.webSocketHandshakeResponseReceived" => change(&|request| {
            let response = &params["response"];
            request.status =
                response["status"].as_u64().map(|status| (status as u16, text(&response["statusText"]).into()));
            request.response_headers = headers(&response["headers"]);
        }),
        "Network.webSocketFrameError" => change(&|request| {
            let said = text(&params["errorMessage"]);
            request.failure = Some(network_error(said.rsplit("net::").next().unwrap_or(said)));
        }),
        "Network.webSocketClosed" => change(&|request| request.finished = Some(Instant::now())),
        "Network.webSocketFrameSent" => page.state().update(|state| passed(state, id, true, &params["response"])),
        "Network.webSocketFrameReceived" => page.state().update(|state| passed(state, id, false, &params["response"])),
        _ => {}
    }
}

fn opened(state: &mut PageState, id: &str, url: &str) {
    state.requested(Request {
        id: id.into(),
        method: "GET".into(),
        url: url.into(),
        kind: Resource::WebSocket,
        ended: Some(Instant::now()),
        socket: Some(Socket::default()),
        ..Request::default()
    });
    if hot::is_server_address(url) {
        state.server_socket = id.into();
    }
}

fn passed(state: &mut PageState, id: &str, is_sent: bool, frame: &Value) {
    let message = (frame["opcode"] == TEXT_FRAME).then(|| text(&frame["payloadData"]));
    let mut is_from_server = state.server_socket == id;
    if let Some(request) = state.request(id) {
        // Vite's socket has the page's own address, and is known by its protocol.
        let is_protocol = |(name, value): &(String, String)| {
            name.eq_ignore_ascii_case("sec-websocket-protocol") && value.contains("hmr")
        };
        is_from_server |= request.headers.iter().any(is_protocol);
        request.socket.get_or_insert_default().add(is_sent, message);
    }
    if let Some(message) = message.filter(|_| !is_sent)
        && hot::message_came(state, is_from_server, message)
    {
        state.server_socket = id.into();
    }
}
