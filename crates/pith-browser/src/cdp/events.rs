//! A tab's events, turned into its state.

use std::time::Instant;

use pith_view::text::head;
use serde_json::Value;

use super::page::CdpPage;
use super::{intercept, traffic};
use crate::connection::{Session, text};
use crate::console_format;
use crate::debugging::stack;
use crate::driver::{Context, Page};
use crate::network_error::{NetworkError, NetworkErrorKind};
use crate::policy::Block;
use crate::state::{Dialog, End, Level, PageState, Request, Resource, Stage};

pub fn hear(page: &CdpPage, session: &Session, method: &str, params: &Value) {
    let (state, top) = (page.state(), session.id == page.session.id);
    let main = params["frameId"] == page.main_frame();
    page.worlds.lock().hear(session, method, params);
    match method {
        "Page.frameStartedLoading" | "Page.frameStartedNavigating" if main => {
            state.update(|state| state.navigating = true)
        }
        "Page.frameStoppedLoading" if main => {
            state.update(|state| (state.navigating, state.stage) = (false, Stage::Loaded))
        }
        "Page.navigatedWithinDocument" if main => state.update(|state| state.moved(text(&params["url"]))),
        "Page.frameNavigated" => {
            let frame = &params["frame"];
            let url = frame["unreachableUrl"].as_str().unwrap_or(text(&frame["url"])).to_owned()
                + text(&frame["urlFragment"]);
            page.context.upgrade().inspect(|context| context.state().update(|context| context.visited(&url)));
            if frame["id"] == page.main_frame() {
                state.update(|state| {
                    state.committed(&url);
                    state.stage = if params["type"] == "BackForwardCacheRestore" { Stage::Loaded } else { state.stage };
                });
            }
        }
        "Page.domContentEventFired" if top => state.update(|state| state.stage = state.stage.max(Stage::Parsed)),
        "Page.loadEventFired" if top => state.update(|state| state.stage = Stage::Loaded),
        "Page.javascriptDialogOpening" => {
            let dialog = Dialog::new(text(&params["type"]), text(&params["message"]), text(&params["defaultPrompt"]));
            let url = params["url"].as_str().and_then(|url| url.parse().ok());
            state.update(|state| state.dialog = Some(Dialog { url, ..dialog }));
        }
        "Page.javascriptDialogClosed" => state.update(|state| state.dialog_closed(params["result"] != false)),
        "Page.fileChooserOpened" => {
            *page.chooser.lock() = Some((session.clone(), params["backendNodeId"].clone()));
            state.update(|state| state.chooser = Some(params["mode"] == "selectMultiple"));
        }
        "Page.frameRequestedNavigation" if is_for_application(text(&params["url"])) => page.suspect_prompt(),
        "Page.frameRequestedNavigation" if matches!(text(&params["disposition"]), "newTab" | "newWindow") => {
            *page.asked_for_tab.lock() = Some(Instant::now());
        }
        "Network.requestWillBeSent" if is_for_application(text(&params["request"]["url"])) => page.suspect_prompt(),
        "Page.screencastFrame" => page.hear_frame(params),
        "Network.webSocketCreated" if refuses_socket(page, text(&params["url"])) => {
            state.update(|state| state.requests_blocked += 1)
        }
        "Page.windowOpen" => state.update(|state| state.popups += 1),
        "Inspector.targetCrashed" if top => state.update(|state| state.end = Some(End::Crashed)),
        "Input.dragIntercepted" => page.dragged.update(|dragged| *dragged = Some(params["data"].clone())),
        "Fetch.requestPaused" => intercept::judge(session, &page.options, Some(page), params),
        "Fetch.authRequired" => intercept::sign_in(session, page, params),
        "Runtime.consoleAPICalled" | "Runtime.exceptionThrown" | "Log.entryAdded" => state.update(|state| {
            logged(state, params);
            traced(state, session, params);
        }),
        "CSS.styleSheetAdded" => {
            page.sheets.lock().insert(text(&params["header"]["styleSheetId"]).into(), params["header"].clone());
        }
        "Network.requestWillBeSent" if text(&params["request"]["url"]).starts_with("http") => {
            state.update(|state| requested(state, session, main, params));
        }
        "Network.responseReceived" | "Network.loadingFinished" | "Network.loadingFailed" => {
            state.update(|state| state.request(text(&params["requestId"])).map(|request| answered(request, params)));
        }
        _ => {}
    }
    traffic::hear(page, method, params);
}

fn refuses_socket(page: &CdpPage, url: &str) -> bool {
    let block = page.lists().zip(url.parse().ok()).and_then(|(lists, url)| lists.judge(&url, None));
    block == Some(Block::User) && page.version().has_offline_rules()
}

/// Whether the browser would offer an address to another program.
fn is_for_application(url: &str) -> bool {
    const OWN_SCHEMES: [&str; 8] = ["http", "about:", "blob:", "data:", "file", "javascript:", "chrome", "ws"];
    !url.is_empty() && !OWN_SCHEMES.iter().any(|scheme| url.starts_with(scheme))
}

/// The headers that are kept for the agent to read.
pub fn headers(object: &Value) -> Vec<(String, String)> {
    let fields = object.as_object().into_iter().flatten().take(60);
    fields.map(|(name, value)| (name.clone(), head(text(value), 500).to_owned())).collect()
}

fn requested(state: &mut PageState, session: &Session, main: bool, params: &Value) {
    let (id, request) = (text(&params["requestId"]), &params["request"]);
    if let Some(redirected) = state.request(id) {
        responded(redirected, &params["redirectResponse"]);
        redirected.ended = Some(Instant::now());
    }
    let kind = Resource::named(&text(&params["type"]).to_lowercase());
    // The end of a worker's own script is reported to the worker, never to the page.
    let for_worker = kind == Resource::Script && params["loaderId"] == "";
    state.requested(Request {
        ended: for_worker.then(Instant::now),
        id: id.into(),
        holder: session.id.to_string(),
        method: text(&request["method"]).into(),
        url: text(&request["url"]).into(),
        main: main && kind == Resource::Document,
        kind,
        headers: headers(&request["headers"]),
        body: request["postData"].as_str().map(str::to_owned),
        ..Request::default()
    });
}

fn responded(request: &mut Request, response: &Value) {
    if let Some(status) = response["status"].as_u64() {
        request.status = Some((status as u16, text(&response["statusText"]).into()));
        request.response_headers = headers(&response["headers"]);
    }
}

/// A failure by Chromium's code for it, as `net/base/net_error_list.h` has them.
pub fn network_error(code: &str) -> NetworkError {
    const KINDS: &[(&str, NetworkErrorKind)] = &[
        ("NAME_NOT_RESOLVED", NetworkErrorKind::UnknownHost),
        ("CONNECTION_REFUSED", NetworkErrorKind::Refused),
        ("BLOCKED_BY_CLIENT", NetworkErrorKind::Blocked),
        ("ERR_CERT", NetworkErrorKind::Certificate),
        ("ERR_SSL", NetworkErrorKind::Tls),
        ("DISCONNECTED", NetworkErrorKind::Offline),
        ("PROXY", NetworkErrorKind::Proxy),
        ("UNSAFE_PORT", NetworkErrorKind::UnsafePort),
        ("ABORTED", NetworkErrorKind::Aborted),
    ];
    let known = KINDS.iter().find(|(part, _)| code.contains(part));
    NetworkError::new(known.map_or(NetworkErrorKind::Other, |(_, kind)| *kind), code)
}

fn answered(request: &mut Request, params: &Value) {
    responded(request, &params["response"]);
    if let Some(reason) = params["errorText"].as_str() {
        let reason = params["blockedReason"]
            .as_str()
            .filter(|_| reason.is_empty())
            .map_or(reason.into(), |why| format!("blocked ({why})"));
        request.failure = Some(network_error(reason.trim_start_matches("net::")));
    }
    if params["response"].is_null() || request.streams(text(&params["response"]["mimeType"])) {
        request.ended.get_or_insert_with(Instant::now);
    }
}

fn logged(state: &mut PageState, params: &Value) {
    let place = |at: &Value| match text(&at["url"]) {
        "" => String::new(),
        url => format!("{}:{}", head(url, 200), at["lineNumber"].as_u64().map_or(0, |line| line + 1)),
    };
    let level = |name: &Value| match text(name) {
        "error" | "assert" => Level::Error,
        "warning" => Level::Warning,
        "debug" | "verbose" | "trace" | "clear" | "startGroup" | "startGroupCollapsed" | "endGroup" => Level::Debug,
        _ => Level::Info,
    };
    if let Some(details) = params.get("exceptionDetails") {
        state.log(Level::Error, &thrown(details), place(details), true);
    } else if let Some(entry) = params.get("entry") {
        state.log(level(&entry["level"]), text(&entry["text"]), head(text(&entry["url"]), 200).into(), false);
    } else {
        let parts: Vec<String> = params["args"].as_array().into_iter().flatten().map(shown).collect();
        let message = console_format::message(&parts, params["args"][0]["type"] == "string");
        state.log(level(&params["type"]), &message, place(&params["stackTrace"]["callFrames"][0]), false);
    }
}

/// Notes the calls that led to a message. An error that is logged was made elsewhere, and that place says more.
fn traced(state: &mut PageState, session: &Session, params: &Value) {
    let event = params.get("exceptionDetails").or(params.get("entry")).unwrap_or(params);
    let values = params["args"].as_array().into_iter().flatten().chain([&event["exception"]]);
    let error = values.filter(|value| value["subtype"] == "error").map(|error| text(&error["description"])).next();
    let (reported, made) =
        (stack::frames_of(&event["stackTrace"], &session.id), stack::frames_in(error.unwrap_or_default()));
    let is_same_start = reported.first().zip(made.first()).is_some_and(|(a, b)| (&a.url, a.line) == (&b.url, b.line));
    let mut frames = if made.is_empty() || is_same_start { reported } else { made };
    if frames.is_empty() && params.get("exceptionDetails").is_some() {
        // A script that cannot be parsed has a place and no stack.
        frames = stack::frames_of(&serde_json::json!({"callFrames": [event]}), &session.id);
    }
    let is_about_request =
        event["source"] == "network" || event["category"] == "cors" || event["networkRequestId"].is_string();
    state.trace_last(frames, is_about_request);
}

/// What an exception says, without its stack.
pub fn thrown(details: &Value) -> String {
    let said = details.get("exception").map_or_else(|| text(&details["text"]).to_owned(), shown);
    without_stack(&said).to_owned()
}

fn without_stack(said: &str) -> &str {
    said.split("\n    at ").next().unwrap_or_default()
}

/// A remote value as a console shows it.
fn shown(value: &Value) -> String {
    let properties =
        value["preview"]["properties"].as_array().filter(|_| matches!(value["subtype"].as_str(), None | Some("array")));
    if let Some(properties) = properties {
        let array = value["subtype"] == "array";
        let each = |property: &Value| {
            if array {
                text(&property["value"]).into()
            } else {
                format!("{}: {}", text(&property["name"]), text(&property["value"]))
            }
        };
        let more = (value["preview"]["overflow"] == true).then(|| "…".to_owned());
        let inner = properties.iter().map(each).chain(more).collect::<Vec<String>>().join(", ");
        return if array { format!("[{inner}]") } else { format!("{{{inner}}}") };
    }
    match (value.get("value"), value["description"].as_str()) {
        (Some(Value::String(text)), _) => text.clone(),
        (_, Some(description)) if value["subtype"] == "error" => without_stack(description).into(),
        (_, Some(description)) => description.into(),
        (Some(other), _) => other.to_string(),
        (None, None) => text(&value["type"]).into(),
    }
}
