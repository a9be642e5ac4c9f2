//! Requests: following them, and deciding on those that are held.

use std::sync::Arc;
use std::time::Instant;

use base64::prelude::{BASE64_STANDARD, Engine};
use pith_view::text::head;
use serde_json::{Value, json};

use super::browser::Bidi;
use super::page::BidiPage;
use crate::connection::text;
use crate::driver::{Context, Page};
use crate::network_error::{NetworkError, NetworkErrorKind};
use crate::route;
use crate::state::{PageState, Request, Resource};

/// Larger bodies of requests are not kept.
const LARGEST_SENT: u64 = 16384;

/// Part of Firefox's name for a failure, its kind, and Chromium's code for it, so that replies read the same in both.
const FAILURES: &[(&str, NetworkErrorKind, &str)] = &[
    ("UNKNOWN_HOST", NetworkErrorKind::UnknownHost, "ERR_NAME_NOT_RESOLVED"),
    ("PROXY", NetworkErrorKind::Proxy, "ERR_PROXY_CONNECTION_FAILED"),
    ("CONNECTION_REFUSED", NetworkErrorKind::Refused, "ERR_CONNECTION_REFUSED"),
    ("NS_ERROR_OFFLINE", NetworkErrorKind::Offline, "ERR_INTERNET_DISCONNECTED"),
    ("PORT_ACCESS_NOT_ALLOWED", NetworkErrorKind::UnsafePort, "ERR_UNSAFE_PORT"),
    ("deniedPortAccess", NetworkErrorKind::UnsafePort, "ERR_UNSAFE_PORT"),
    ("NS_BINDING_ABORTED", NetworkErrorKind::Aborted, "ERR_ABORTED"),
    ("NS_BINDING_CANCELLED", NetworkErrorKind::Aborted, "ERR_ABORTED"),
    ("NET_RESET", NetworkErrorKind::Other, "ERR_CONNECTION_RESET"),
    ("NET_EMPTY_RESPONSE", NetworkErrorKind::Other, "ERR_EMPTY_RESPONSE"),
    ("NET_TIMEOUT", NetworkErrorKind::Other, "ERR_TIMED_OUT"),
    ("REDIRECT_LOOP", NetworkErrorKind::Other, "ERR_TOO_MANY_REDIRECTS"),
    ("FILE_NOT_FOUND", NetworkErrorKind::Other, "ERR_FILE_NOT_FOUND"),
    ("SSL_ERROR_RX", NetworkErrorKind::Tls, "ERR_SSL_PROTOCOL_ERROR"),
    ("CERT", NetworkErrorKind::Certificate, "ERR_CERT_INVALID"),
    ("SEC_ERROR", NetworkErrorKind::Certificate, "ERR_CERT_INVALID"),
    ("PKIX", NetworkErrorKind::Certificate, "ERR_CERT_INVALID"),
    ("MODULE_SECURITY", NetworkErrorKind::Certificate, "ERR_CERT_INVALID"),
];

/// A failure by what Firefox said of it.
pub fn failure(said: &str) -> NetworkError {
    if let Some((_, kind, code)) = FAILURES.iter().find(|(part, ..)| said.contains(part)) {
        return NetworkError::new(*kind, code);
    }
    let code = said.rsplit([' ', ':']).next().filter(|name| name.contains('_')).unwrap_or(said);
    NetworkError::new(NetworkErrorKind::Other, code)
}

pub fn string(value: &str) -> Value {
    json!({"type": "string", "value": value})
}

pub fn bytes_of(value: &Value) -> Vec<u8> {
    let data = text(&value["value"]);
    if value["type"] == "base64" { BASE64_STANDARD.decode(data).unwrap_or_default() } else { data.into() }
}

pub fn listed(headers: &[(String, String)]) -> Value {
    headers.iter().map(|(name, value)| json!({"name": name, "value": string(value)})).collect()
}

fn headers(list: &Value) -> impl Iterator<Item = (String, String)> {
    let each = |header: &Value| (text(&header["name"]).into(), text(&header["value"]["value"]).into());
    list.as_array().into_iter().flatten().map(each)
}

/// The headers that are kept for the agent to read.
fn kept(list: &Value) -> Vec<(String, String)> {
    headers(list).take(60).map(|(name, value)| (name, head(&value, 500).into())).collect()
}

pub fn hear(browser: &Bidi, page: Option<Arc<BidiPage>>, method: &str, params: &Value) {
    let (id, held) = (text(&params["request"]["request"]), params["isBlocked"] == true);
    let main = page.as_ref().is_some_and(|page| params["context"] == page.main_frame())
        && params["navigation"].is_string()
        && matches!(params["request"]["destination"].as_str(), None | Some("document"));
    match (method, page) {
        ("network.beforeRequestSent", page) => {
            if let Some(page) = page.as_ref().filter(|_| text(&params["request"]["url"]).starts_with("http")) {
                page.state().update(|state| requested(state, main, &params["request"]));
                if params["request"]["bodySize"].as_u64().is_some_and(|size| (1..=LARGEST_SENT).contains(&size)) {
                    tokio::spawn(note_body(page.clone(), id.into()));
                }
            }
            if held {
                let (method, mut verdict) = judge(browser, page.as_deref(), main, &params["request"]);
                verdict["request"] = id.into();
                browser.root.tell(method, verdict);
            }
        }
        ("network.authRequired", page) if held => {
            let from_proxy = params["response"]["status"] == 407;
            let known = page.and_then(|page| {
                route::credentials(&browser.options, from_proxy, id, &mut page.challenged.lock()).cloned()
            });
            let answer = known.map_or(json!({"request": id, "action": "cancel"}), |(username, password)| {
                let credentials = json!({"type": "password", "username": username, "password": password});
                json!({"request": id, "action": "provideCredentials", "credentials": credentials})
            });
            browser.root.tell("network.continueWithAuth", answer);
        }
        (_, Some(page)) => {
            page.state().update(|state| state.request(id).map(|request| answered(request, method, params)));
            // No other event ends a navigation that is stopped or has no content. Other failures bring an error page.
            let aborted = failure(text(&params["errorText"])).kind == NetworkErrorKind::Aborted;
            if main && aborted || params["errorText"] == "NS_ERROR_ABORT" {
                page.came_to_nothing(&params["navigation"]);
            }
        }
        _ => {}
    }
}

fn requested(state: &mut PageState, main: bool, request: &Value) {
    let id = text(&request["request"]);
    if let Some(redirected) = state.request(id) {
        redirected.ended.get_or_insert_with(Instant::now);
    }
    let kind = match (text(&request["destination"]), text(&request["initiatorType"])) {
        ("iframe" | "frame", _) => "document",
        ("style", _) => "stylesheet",
        ("audio" | "video", _) => "media",
        ("", "xmlhttprequest") => "xhr",
        ("", "fetch") => "fetch",
        ("", "beacon" | "ping") => "ping",
        ("", _) => "other",
        (destination, _) => destination,
    };
    state.requested(Request {
        id: id.into(),
        method: text(&request["method"]).into(),
        url: text(&request["url"]).into(),
        kind: Resource::named(kind),
        main,
        headers: kept(&request["headers"]),
        ..Request::default()
    });
}

async fn note_body(page: Arc<BidiPage>, id: String) {
    let body = page.body("request", &id).await.ok().and_then(|bytes| String::from_utf8(bytes).ok());
    page.state().update(|state| state.request(&id).map(|request| request.body = body));
}

fn answered(request: &mut Request, method: &str, params: &Value) {
    let response = &params["response"];
    if let Some(status) = response["status"].as_u64().filter(|&status| status > 0) {
        request.status = Some((status as u16, text(&response["statusText"]).into()));
        request.response_headers = kept(&response["headers"]);
    }
    if method == "network.responseCompleted" {
        (request.finished, request.bytes) = (Some(Instant::now()), response["bytesReceived"].as_u64());
    }
    if let Some(said) = params["errorText"].as_str() {
        request.failure.get_or_insert_with(|| failure(said));
    }
    if method != "network.responseStarted" || request.streams(text(&response["mimeType"])) {
        request.ended.get_or_insert_with(Instant::now);
    }
}

/// The command for a request that is held.
fn judge(browser: &Bidi, page: Option<&BidiPage>, main: bool, request: &Value) -> (&'static str, Value) {
    let url = text(&request["url"]);
    let header = |wanted| headers(&request["headers"]).find(|(name, _)| name.eq_ignore_ascii_case(wanted)).map(|h| h.1);
    let referrer = header("referer").unwrap_or_default();
    if route::is_blocked(&browser.options.blocking, url, page.map(Page::state), main, &referrer) {
        let blocked = NetworkError::new(NetworkErrorKind::Blocked, "ERR_BLOCKED_BY_CLIENT");
        let note = |state: &mut PageState| state.request(text(&request["request"]))?.failure.replace(blocked);
        page.inspect(|page| drop(page.state().update(note)));
        return ("network.failRequest", json!({}));
    }
    let rule = page.and_then(|page| {
        let (context, document) = (page.context.upgrade()?, main || request["destination"] == "iframe");
        route::holding_back(context.state(), text(&request["method"]), url, document, main)
            .or_else(|| route::rule_for(url, context.state(), page.state()))
    });
    let Some(rule) = rule else {
        return ("network.continueRequest", json!({}));
    };
    let sent: Vec<(String, String)> = headers(&request["headers"]).collect();
    match rule.response(text(&request["method"]), &sent) {
        Some(route::Response { status, headers, body }) => {
            let body = json!({"type": "base64", "value": BASE64_STANDARD.encode(body)});
            let response =
                json!({"statusCode": status, "reasonPhrase": "Routed", "headers": listed(&headers), "body": body});
            ("network.provideResponse", response)
        }
        None => ("network.continueRequest", json!({"headers": listed(&rule.apply(sent))})),
    }
}
