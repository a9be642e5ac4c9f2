//! Hot updates: a development server changes the page after its developer has edited a file.
//!
//! One shows in what the server says on its socket, and in what the page then fetches. Firefox reports only the latter.

use std::time::{Duration, Instant};

use pith_view::text::head;
use serde_json::Value;
use url::Url;

use crate::state::{PageState, Request, Resource};

/// Parts of the addresses of development servers' own scripts and sockets.
const SERVER_ADDRESSES: [&str; 8] = [
    "/@vite/client",
    "webpack-hmr",
    "webpack_hmr",
    "/_next/hmr",
    "/rsbuild-hmr",
    "/livereload",
    "/ng-cli-ws",
    "/sockjs-node",
];
/// The names of their messages: those that only such a server sends, and those that start a build, end one, or change
/// the page.
const GREETINGS: [&str; 3] = ["hot", "liveReload", "full-reload"];
const BUILDING: [&str; 2] = ["invalid", "building"];
const BUILT: [&str; 6] = ["ok", "still-ok", "warnings", "errors", "built", "sync"];
const UPDATES: [&str; 7] =
    ["update", "full-reload", "error", "reload", "reloadPage", "serverComponentChanges", "turbopack-message"];
const STYLE_ENDINGS: [&str; 5] = [".css", ".scss", ".sass", ".less", ".styl"];
/// So many changed files are remembered, each by at most so many bytes of its path.
const MOST_FILES: usize = 20;
const LONGEST_PATH: usize = 300;
/// A query with a number of so many digits holds a time, which keeps a file that is fetched anew out of the cache.
const DIGITS_OF_A_TIME: usize = 10;
/// An update has ended when nothing has come of it for this long. Frameworks put off drawing it by a frame or two.
const QUIET: Duration = Duration::from_millis(100);
/// Signs that come within this long of each other are of one update, and so is the data that its new code asks for.
const ONE_UPDATE: Duration = Duration::from_millis(1500);

/// What is known of a tab's hot updates.
#[derive(Clone, Debug, Default)]
pub struct HotUpdates {
    /// The current document is connected to a development server.
    pub has_server: bool,
    /// Goes up with every sign of an update.
    pub signs: u64,
    /// The files that were changed, each with the value of `signs` then.
    pub files: Vec<(u64, String)>,
    /// The value of `signs` when an update last loaded the whole page again.
    pub reloaded: u64,
    /// The server could not build the latest update.
    pub has_failed: bool,
    /// The document that was last updated in place, as [`PageState::documents`] counts.
    pub document: Option<u64>,
    /// How many messages and requests the tab had had when its scripts were last changed. Those are of older code.
    pub outdated: (u64, usize),
    is_building: bool,
    /// When the latest update began, and when the server or the page last gave a sign of it.
    span: Option<(Instant, Instant)>,
}

impl HotUpdates {
    fn hear(&mut self) {
        let now = Instant::now();
        let began = self.span.filter(|(_, last)| now - *last < ONE_UPDATE).map_or(now, |(began, _)| began);
        self.span = Some((began, now));
    }

    /// Whether the server has begun a build and not told of its end.
    pub(crate) fn is_building(&self) -> bool {
        self.is_building
    }

    /// Whether the page may still be drawing what the latest update brought.
    pub(crate) fn is_recent(&self) -> bool {
        self.is_building || self.span.is_some_and(|(_, last)| last.elapsed() < ONE_UPDATE)
    }

    /// The main frame has a new document, which has yet to connect.
    pub(crate) fn disconnect(&mut self) {
        (self.has_server, self.is_building, self.has_failed) = (false, false, false);
    }
}

/// Whether the server is building an update, or the page is fetching one.
pub fn is_under_way(state: &PageState) -> bool {
    let Some((began, last)) = state.hot.span else { return false };
    let is_awaited = |request: &Request| {
        let is_code = matches!(request.kind, Resource::Script | Resource::Stylesheet | Resource::Document);
        request.matters() && (is_code || state.hot.is_recent()) && request.ended.is_none_or(|at| at.elapsed() < QUIET)
    };
    let mut since = state.requests.iter().rev().take_while(|request| request.began >= Some(began));
    state.hot.is_building || last.elapsed() < QUIET || since.any(is_awaited)
}

/// Whether an address is that of a development server's own script or socket.
pub fn is_server_address(url: &str) -> bool {
    SERVER_ADDRESSES.iter().any(|part| url.contains(part))
}

/// Notes a sign of an update to these files. `replaces_code`: the page runs other scripts from now on.
fn note(state: &mut PageState, files: &[&str], replaces_code: bool) {
    let hot = &mut state.hot;
    hot.hear();
    hot.signs += 1;
    hot.document = Some(state.documents);
    for file in files.iter().map(|file| head(file.trim_start_matches('/'), LONGEST_PATH)) {
        hot.files.retain(|(_, earlier)| earlier != file);
        hot.files.push((hot.signs, file.to_owned()));
    }
    hot.files.drain(..hot.files.len().saturating_sub(MOST_FILES));
    if replaces_code {
        hot.outdated = (state.messages_logged, state.requests_made);
    }
}

fn is_style(path: &str) -> bool {
    STYLE_ENDINGS.iter().any(|ending| path.ends_with(ending))
}

/// Notes a message that came on a socket, and says whether that socket is a development server's.
pub fn message_came(state: &mut PageState, is_from_server: bool, text: &str) -> bool {
    if !is_from_server && !GREETINGS.iter().any(|name| head(text, LONGEST_PATH).contains(name)) {
        return false;
    }
    let message: Value = serde_json::from_str(text).unwrap_or_default();
    let name = ["type", "action", "command"].iter().find_map(|field| message[field].as_str()).unwrap_or_default();
    if !is_from_server && !GREETINGS.contains(&name) {
        return false;
    }
    state.hot.has_server = true;
    if UPDATES.contains(&name) || name == "errors" && state.hot.is_building {
        let updates = message["updates"].as_array().into_iter().flatten();
        let files: Vec<&str> =
            updates.filter_map(|update| update["acceptedPath"].as_str().or(update["path"].as_str())).collect();
        let has_failed = matches!(name, "error" | "errors");
        note(state, &files, !has_failed && (files.is_empty() || !files.iter().all(|file| is_style(file))));
        state.hot.has_failed = has_failed;
    }
    if BUILDING.contains(&name) || BUILT.contains(&name) && state.hot.is_building {
        state.hot.is_building = BUILDING.contains(&name);
        state.hot.has_failed = name == "errors";
        state.hot.hear();
    }
    true
}

/// Notes a request that is about to be added.
pub fn request_begins(state: &mut PageState, request: &Request) {
    state.hot.has_server |= is_server_address(&request.url);
    if request.main {
        let is_same_page = state.url.split('#').next() == Some(&request.url);
        if state.hot.has_server && is_same_page && (state.acting.is_none() || state.hot.is_recent()) {
            note(state, &[], true);
            state.hot.reloaded = state.hot.signs;
        }
    } else if request.url.contains(".hot-update.") {
        state.hot.has_server = true;
        note(state, &[], true);
    } else if let Some(path) = replaced_file(state, request) {
        // What follows the first file of an update may already be the doing of its new code.
        note(state, &[&path], !is_style(&path) && !is_under_way(state));
    }
}

/// The path of the script or stylesheet that a request fetches anew, if it does.
fn replaced_file(state: &PageState, request: &Request) -> Option<String> {
    let (start, query) = request.url.split_once('?')?;
    let has_time = query.split(|c: char| !c.is_ascii_digit()).any(|digits| digits.len() >= DIGITS_OF_A_TIME);
    if !state.hot.has_server || !has_time || !matches!(request.kind, Resource::Script | Resource::Stylesheet) {
        return None;
    }
    let is_earlier = |other: &Request| other.document == state.documents && other.url.split('?').next() == Some(start);
    let url = Url::parse(start).ok()?;
    let is_own = Url::parse(&state.url).is_ok_and(|page| page.host() == url.host());
    (is_own && url.path().contains('.') && state.requests.iter().any(is_earlier)).then(|| url.path().to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn script(url: &str) -> Request {
        Request { url: format!("http://a.test{url}"), kind: Resource::Script, ..Request::default() }
    }

    #[test]
    fn an_applications_own_socket_brings_no_update() {
        let mut state = PageState::default();
        assert!(!message_came(&mut state, false, r#"{"type": "update", "hot": true}"#));
        assert_eq!(state.hot.signs, 0);
    }

    #[test]
    fn a_build_lasts_until_its_end_is_told() {
        for (start, end) in BUILDING.into_iter().flat_map(|start| BUILT.map(|end| (start, end))) {
            let mut state = PageState::default();
            assert!(message_came(&mut state, false, r#"{"type": "hot"}"#));
            message_came(&mut state, true, &format!(r#"{{"action": "{start}"}}"#));
            assert!(state.hot.is_building && is_under_way(&state));
            message_came(&mut state, true, &format!(r#"{{"type": "{end}"}}"#));
            assert!(!state.hot.is_building);
        }
    }

    #[test]
    fn a_file_that_is_fetched_anew_is_an_update() {
        for server in SERVER_ADDRESSES {
            let mut state = PageState { url: "http://a.test/".into(), ..PageState::default() };
            for url in [server, "/App.vue", "/App.vue?vue&type=style", "/New.vue?t=1700000000000"] {
                state.requested(script(url));
            }
            assert_eq!(state.hot.signs, 0);
            state.requested(script("/App.vue?t=1700000000000"));
            assert_eq!(state.hot.files, [(1, "App.vue".to_owned())]);
        }
    }

    #[test]
    fn a_changed_style_outdates_no_error() {
        let mut state = PageState { messages_logged: 3, ..PageState::default() };
        message_came(&mut state, true, r#"{"type": "update", "updates": [{"path": "/a.css"}]}"#);
        assert_eq!(state.hot.outdated, (0, 0));
        message_came(&mut state, true, r#"{"type": "update", "updates": [{"path": "/a.js"}]}"#);
        assert_eq!(state.hot.outdated, (3, 0));
    }
}
