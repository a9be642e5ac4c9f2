//! The problems in a tab's console and requests.

use std::collections::HashSet;
use std::time::Duration;

use pith_browser::NetworkErrorKind;
use pith_browser::state::{Level, PageState, Request, Resource};
use pith_browser::tab::FindingKind;
use pith_view::Secrets;

use crate::actions::logs::{hidden_message, hidden_request};
use crate::inspection::{Cause, Fault, Problem};

/// A person notices an answer that takes longer than this.
const SLOW: Duration = Duration::from_secs(1);

fn has_failed(request: &Request) -> bool {
    let is_own_doing = |kind| matches!(kind, NetworkErrorKind::Aborted | NetworkErrorKind::Blocked);
    request.status.as_ref().is_some_and(|(status, _)| *status >= 400)
        || request.failure.as_ref().is_some_and(|error| !is_own_doing(error.kind))
}

/// Whether the browser made it by itself, and the page did not.
fn is_the_browsers(request: &Request) -> bool {
    request.kind.as_str() == "preflight" || request.url.ends_with("/favicon.ico")
}

/// The same for requests of which the latest says how things stand.
fn name_of(request: &Request) -> String {
    // A script's query only tells its versions apart.
    let url =
        if request.kind == Resource::Script { request.url.split('?').next().unwrap_or_default() } else { &request.url };
    format!("{} {url} {}", request.method, request.body.as_deref().unwrap_or_default())
}

fn problem(fault: Fault, identity: String) -> Problem {
    Problem { fault, cause: None, widths: Vec::new(), is_new: false, identity }
}

/// Adds the problems of the code that the page now runs. Gives those of its earlier code that came after `inspected`,
/// the counts of messages and requests at the last inspection, which it moves on.
pub fn add_problems(
    state: &PageState,
    problems: &mut Vec<Problem>,
    inspected: &mut (u64, usize),
    secrets: &Secrets,
) -> Vec<Problem> {
    let (messages_inspected, requests_inspected) =
        std::mem::replace(inspected, (state.messages_logged, state.requests_made));
    let (old_messages, old_requests) = state.hot.outdated;
    let mut outdated = Vec::new();
    let requests: Vec<&Request> = state.requests.iter().filter(|request| request.document == state.documents).collect();

    let errors =
        state.console.iter().filter(|message| message.document == state.documents && message.level == Level::Error);
    for message in errors.filter(|message| !message.is_about_request) {
        let found = problem(Fault::Script(Box::new(hidden_message(message, secrets))), message.text.clone());
        if message.serial > old_messages {
            problems.push(found);
        } else if message.serial > messages_inspected {
            outdated.push(found);
        }
    }

    let mut names = HashSet::new();
    let mut latest: Vec<&Request> =
        requests.into_iter().rev().filter(|it| !is_the_browsers(it) && names.insert(name_of(it))).collect();
    latest.reverse();
    let (failed, mut others): (Vec<&Request>, Vec<&Request>) =
        latest.into_iter().partition(|request| has_failed(request));
    let mut identities = HashSet::new();
    for request in failed {
        let hidden = Box::new(hidden_request(request, secrets));
        if add_to_pictures(problems, request, &hidden) {
            continue;
        }
        let identity = format!("failed {} {}", request.method, request.url.split('?').next().unwrap_or_default());
        let is_outdated = request.number <= old_requests;
        if is_outdated && request.number <= requests_inspected || !identities.insert((identity.clone(), is_outdated)) {
            continue;
        }
        let list = if is_outdated { &mut outdated } else { &mut *problems };
        list.push(problem(Fault::Failed(hidden), identity));
    }
    outdated.retain(|old| !problems.iter().any(|problem| problem.identity == old.identity));

    let may_last = |request: &Request| matches!(request.kind.as_str(), "websocket" | "eventsource" | "media");
    others.retain(|request| {
        request.number > old_requests && !request.routine && !may_last(request) && request.failure.is_none()
    });
    others.retain(|request| request.waited() > Some(SLOW));
    others.sort_by_key(|request| std::cmp::Reverse(request.waited()));
    let slow = |request: &Request| {
        problem(Fault::Slow(Box::new(hidden_request(request, secrets))), format!("slow {}", name_of(request)))
    };
    problems.extend(others.into_iter().map(slow));
    outdated
}

/// Gives a failed request as the cause of the broken pictures that it was for, and says whether there are any.
fn add_to_pictures(problems: &mut [Problem], request: &Request, hidden: &Request) -> bool {
    let mut has_any = false;
    for problem in problems {
        if matches!(&problem.fault, Fault::Page(it) if it.kind == FindingKind::Picture && it.detail == request.url) {
            problem.cause = Some(Cause::Request(Box::new(hidden.clone())));
            has_any = true;
        }
    }
    has_any
}
