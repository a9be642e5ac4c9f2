//! Telling a page's polling, which is not waited for, from the requests that answer an action.

use std::time::Duration;

use crate::state::{PageState, Request};

/// A request is compared with so many of the latest.
const REQUESTS_COMPARED: usize = 60;
/// A request that the page has made `POLLS` times by itself within this long is part of a routine.
const ROUTINE: Duration = Duration::from_secs(3);
const POLLS: usize = 3;
/// So is one that has been made so often, the same in every letter, since the action began.
const REPEATS: usize = 2;

/// Whether a request that is about to be added is one that the page makes over and over.
///
/// Many applications send everything to one address, so the body counts as much as the address does.
pub fn is_routine(state: &PageState, request: &Request) -> bool {
    if request.main {
        return false;
    }
    let shape = shape_of(request);
    let recent = state.requests.iter().rev().take(REQUESTS_COMPARED);
    let alike: Vec<&Request> = recent
        .filter(|other| other.document == state.documents && other.method == request.method)
        .filter(|other| shape_of(other).eq(shape.clone()))
        .collect();

    let repeats = alike.iter().filter(|other| other.began >= state.acting && is_same(other, request));
    let is_poll = |other: &&&Request| {
        (other.unprompted || other.routine) && other.began.is_some_and(|began| began.elapsed() < ROUTINE)
    };
    let polls: Vec<&&Request> = alike.iter().filter(is_poll).collect();
    // Polls may differ by a counter or a time. If they do not, another number means another request.
    let polls_vary = polls.windows(2).any(|pair| !is_same(pair[0], pair[1]));
    repeats.count() >= REPEATS || polls.len() >= POLLS && (polls_vary || is_same(polls[0], request))
}

fn is_same(one: &Request, other: &Request) -> bool {
    one.url == other.url && one.body == other.body
}

/// Its address and body without their digits.
fn shape_of(request: &Request) -> impl Iterator<Item = u8> + Clone {
    let body = request.body.as_deref().unwrap_or_default();
    request.url.bytes().chain(body.bytes()).filter(|byte| !byte.is_ascii_digit())
}

#[cfg(test)]
mod tests {
    use std::time::Instant;

    use super::*;

    fn post(body: &str) -> Request {
        Request {
            method: "POST".into(),
            url: "http://a.test/api".into(),
            body: Some(body.into()),
            ..Request::default()
        }
    }

    fn acting_after(polls: &[&str]) -> PageState {
        let mut state = PageState::default();
        for body in polls {
            state.requested(post(body));
        }
        state.acting = Some(Instant::now());
        state
    }

    #[test]
    fn a_write_to_a_polled_address_is_no_routine() {
        let state = acting_after(&["get 1", "get 1", "get 1"]);
        assert!(is_routine(&state, &post("get 1")));
        assert!(!is_routine(&state, &post("pay 1")));
        assert!(!is_routine(&state, &post("get 2")));
    }

    #[test]
    fn polls_may_count() {
        assert!(is_routine(&acting_after(&["since 1", "since 2", "since 3"]), &post("since 4")));
    }

    #[test]
    fn many_records_saved_by_one_action_are_no_routine() {
        let mut state = acting_after(&[]);
        for record in 0..30 {
            let request = post(&format!("save {record}"));
            assert!(!is_routine(&state, &request));
            state.requested(request);
        }
    }
}
