//! What is offline for a tab or a worker: everything, or the WebSockets that the user's lists refuse.
//!
//! Chromium does not hold a WebSocket's handshake as it does a request, but it refuses one whose address is offline.

use serde_json::{Value, json};

use super::version::Version;
use crate::connection::{Session, text};
use crate::policy::{Blocking, Pattern};
use crate::script;

const SOCKET_SCHEMES: [(&str, &str, u16); 2] = [("ws", "http", 80), ("wss", "https", 443)];

/// Sets a target's conditions. `lists` are those that hold for it, if any do.
pub fn apply(session: &Session, version: Version, offline: bool, lists: Option<&Blocking>) {
    if !version.has_offline_rules() {
        return session.tell("Network.emulateNetworkConditions", unthrottled(offline));
    }
    let rules = if offline { vec![(String::new(), true)] } else { lists.map(socket_rules).unwrap_or_default() };
    let condition = |(pattern, offline): (String, bool)| {
        let mut condition = unthrottled(offline);
        condition["urlPattern"] = pattern.into();
        condition
    };
    let conditions: Vec<Value> = rules.into_iter().map(condition).collect();
    session.tell("Network.emulateNetworkConditionsByRule", json!({"matchedNetworkConditions": conditions}));
    session.tell("Network.overrideNetworkState", unthrottled(offline));
}

fn unthrottled(offline: bool) -> Value {
    json!({"offline": offline, "latency": 0, "downloadThroughput": -1, "uploadThroughput": -1})
}

/// Lets a worker that has just been attached run, under these lists if there are any.
pub fn start_worker(parent: Session, attached: &Value, version: Version, lists: Option<&Blocking>) {
    let (worker, kind) = (parent.of(text(&attached["sessionId"])), text(&attached["targetInfo"]["type"]));
    let mut stays_attached = false;
    match lists {
        // Conditions do not reach a shared worker's sockets.
        Some(lists) if kind == "shared_worker" => {
            worker.tell("Runtime.evaluate", json!({"expression": script::socket_guard(&json!(socket_rules(lists)))}));
        }
        Some(lists) if matches!(kind, "worker" | "service_worker") && version.has_offline_rules() => {
            worker.tell("Network.enable", json!({"maxTotalBufferSize": 0, "maxResourceBufferSize": 0}));
            apply(&worker, version, false, Some(lists));
            worker.tell(
                "Target.setAutoAttach",
                json!({"autoAttach": true, "waitForDebuggerOnStart": true, "flatten": true}),
            );
            // Conditions end with the session that set them.
            stays_attached = true;
        }
        _ => {}
    }
    let running = worker.send("Runtime.runIfWaitingForDebugger", json!({}));
    if !stays_attached {
        tokio::spawn(async move {
            let _ = running.await;
            parent.tell("Target.detachFromTarget", json!({"sessionId": *worker.id}));
        });
    }
}

/// Patterns in the syntax of `URLPattern`, each with whether it refuses. The first that matches decides.
fn socket_rules(lists: &Blocking) -> Vec<(String, bool)> {
    let rules = |patterns: &[Pattern], refuses: bool| -> Vec<(String, bool)> {
        patterns.iter().flat_map(socket_patterns).map(|pattern| (pattern, refuses)).collect()
    };
    let mut all = [rules(&lists.blocked, true), rules(&lists.allowed, false)].concat();
    if !lists.allowed.is_empty() {
        all.extend(SOCKET_SCHEMES.map(|(scheme, ..)| (format!("{scheme}://*:*/*"), true)));
    }
    all
}

/// The sockets that [`Pattern::matches`] covers.
fn socket_patterns(pattern: &Pattern) -> Vec<String> {
    let escaped = |text: &str| -> String {
        text.chars().flat_map(|c| r":*?+(){}\#".contains(c).then_some('\\').into_iter().chain([c])).collect()
    };
    let is_name = matches!(url::Host::parse(&pattern.host), Ok(url::Host::Domain(_)));
    let host = match escaped(&pattern.host) {
        host if host.is_empty() => "*".to_owned(),
        host if !is_name => host,
        host if pattern.subdomains => format!("{{*.}}?{host}{{.}}?"),
        host => format!("{host}{{.}}?"),
    };
    let path = if pattern.path.is_empty() { "/".to_owned() } else { escaped(&pattern.path) };
    let mut patterns = Vec::new();
    for (scheme, web_scheme, usual_port) in SOCKET_SCHEMES {
        let port = match pattern.port {
            None => ":*".to_owned(),
            Some(port) if port == usual_port => String::new(),
            Some(port) => format!(":{port}"),
        };
        if pattern.scheme.as_deref().is_none_or(|wanted| wanted == scheme || wanted == web_scheme) {
            patterns.push(format!("{scheme}://{host}{port}{path}*"));
        }
    }
    patterns
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_origin_covers_the_sockets_of_its_scheme_and_port() {
        let patterns = |origin: &str| socket_patterns(&origin.parse().unwrap());
        assert_eq!(patterns("a.test"), ["ws://a.test{.}?:*/*", "wss://a.test{.}?:*/*"]);
        assert_eq!(patterns("https://*.a.test"), ["wss://{*.}?a.test{.}?/*"]);
        assert_eq!(patterns("http://[::1]:81/a+b"), [r"ws://[\:\:1]:81/a\+b*"]);
        assert_eq!(patterns("*:443"), ["ws://*:443/*", "wss://*/*"]);
    }
}
