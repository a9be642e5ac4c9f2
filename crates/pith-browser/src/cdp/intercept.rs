//! Requests that are held for a decision: blocking, routes and passwords.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use super::conditions;
use super::page::CdpPage;
use crate::connection::{Session, text};
use crate::driver::{Context, Page};
use crate::options::Options;
use crate::policy::{self, Blocking};
use crate::route;

/// Patterns that hold at least the requests that may be blocked; `None` if none may be.
pub fn patterns(blocking: &Blocking) -> Option<Vec<Value>> {
    if !blocking.allowed.is_empty() {
        return Some(vec![json!({"urlPattern": "*"})]);
    }
    let listed = policy::trackers().iter().filter(|_| blocking.trackers).chain(&blocking.blocked);
    let patterns: Vec<Value> = listed.map(|pattern| json!({"urlPattern": format!("*{}*", pattern.host)})).collect();
    (!patterns.is_empty()).then_some(patterns)
}

/// Has a tab's session hold what it needs to. In our own browser, blocking is done once for all tabs, which also
/// covers shared workers; in someone else's it is done here, to leave their tabs alone.
pub fn apply(page: &CdpPage, session: &Session) -> impl Future<Output = crate::Result<Value>> + use<> {
    let options = &page.options;
    let (routed, offline) = page.context.upgrade().map_or((false, false), |it| {
        it.state().read(|it| (!it.routes.is_empty() || it.confined.is_some(), it.offline))
    });
    if page.offline.swap(offline, std::sync::atomic::Ordering::Relaxed) || offline {
        page.sessions().iter().for_each(|each| conditions::apply(each, page.version(), offline, page.lists()));
    } else if page.lists().is_some() {
        conditions::apply(session, page.version(), offline, page.lists());
    }
    let signs_in = options.pages.credentials.is_some()
        || options.launch.proxy.as_ref().is_some_and(|proxy| proxy.credentials.is_some());
    let (all, blocks) = (routed || signs_in || page.state().read(|state| state.stubbed), page.blocks());
    match if all { Some(vec![json!({"urlPattern": "*"})]) } else { patterns(&options.blocking).filter(|_| blocks) } {
        Some(patterns) => session.send("Fetch.enable", json!({"patterns": patterns, "handleAuthRequests": signs_in})),
        None => session.send("Fetch.disable", json!({})),
    }
}

/// Decides on a request that is held.
pub fn judge(session: &Session, options: &Options, page: Option<&CdpPage>, held: &Value) {
    let (id, request) = (&held["requestId"], &held["request"]);
    let (url, for_all_tabs) = (text(&request["url"]), session.id.is_empty());
    let main = page.is_some_and(|page| held["frameId"] == page.main_frame()) && held["resourceType"] == "Document";
    let blocks = for_all_tabs || page.is_some_and(CdpPage::blocks);
    if blocks
        && route::is_blocked(&options.blocking, url, page.map(Page::state), main, text(&request["headers"]["Referer"]))
    {
        return session.tell("Fetch.failRequest", json!({"requestId": id, "errorReason": "BlockedByClient"}));
    }
    let rule = page.filter(|_| !for_all_tabs).and_then(|page| {
        let (context, document) = (page.context.upgrade()?, held["resourceType"] == "Document");
        route::holding_back(context.state(), text(&request["method"]), url, document, main)
            .or_else(|| route::rule_for(url, context.state(), page.state()))
    });
    let Some(rule) = rule else { return session.tell("Fetch.continueRequest", json!({"requestId": id})) };
    let listed = |headers: Vec<(String, String)>| -> Vec<Value> {
        headers.into_iter().map(|(name, value)| json!({"name": name, "value": value})).collect()
    };
    let sent = request["headers"].as_object().into_iter().flatten();
    let sent: Vec<(String, String)> = sent.map(|(name, value)| (name.clone(), text(value).to_owned())).collect();
    match rule.response(text(&request["method"]), &sent) {
        Some(route::Response { status, headers, body }) => {
            let body = BASE64_STANDARD.encode(body);
            let answer = json!({"requestId": id, "responseCode": status, "responsePhrase": "Routed", "responseHeaders": listed(headers), "body": body});
            session.tell("Fetch.fulfillRequest", answer);
        }
        None => session.tell("Fetch.continueRequest", json!({"requestId": id, "headers": listed(rule.apply(sent))})),
    }
}

/// Answers a request for a password.
pub fn sign_in(session: &Session, page: &CdpPage, challenge: &Value) {
    let (id, from_proxy) = (text(&challenge["requestId"]), challenge["authChallenge"]["source"] == "Proxy");
    let response = match route::credentials(&page.options, from_proxy, id, &mut page.challenged.lock()) {
        Some((username, password)) => {
            json!({"response": "ProvideCredentials", "username": username, "password": password})
        }
        None => json!({"response": "CancelAuth"}),
    };
    session.tell("Fetch.continueWithAuth", json!({"requestId": id, "authChallengeResponse": response}));
}
