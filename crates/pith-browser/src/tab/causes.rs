//! The causes of what a tab has logged: what a failed request was answered, and where in the developer's own files a
//! message or a CSS rule comes from.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use pith_view::text::head;
use pith_view::tree::Key;
use serde_json::json;
use tokio::time::{Instant, timeout_at};
use url::Url;

use super::Tab;
use crate::debugging::source_map::{self, LARGEST_MAP, SourceMap};
use crate::debugging::stack::{file_name, is_library};
use crate::debugging::{Frame, Origin, Place, Rule, cascade};
use crate::error::Result;
use crate::state::{Message, Request, Resource};

/// Answers and source maps are waited for this long in all. After that, places are given in the built files.
const TIME_FOR_CAUSES: Duration = Duration::from_secs(2);
/// In bytes: enough of an error page to reach its title.
const ANSWER_KEPT: usize = 4000;
/// Of the requests that have failed, the answers of so many of the latest are read at once.
const MOST_ANSWERS: usize = 10;
/// The developer's calls that are named of one stack: where it went wrong, and what called that.
const MOST_PLACES: usize = 2;
/// So many source maps are kept, while together they are no larger than one may be.
const MOST_MAPS: usize = 50;

/// The source maps that were looked for, oldest first, by the version of the file that each is of.
#[derive(Default)]
pub(super) struct Maps(VecDeque<(String, Option<Arc<SourceMap>>)>);

impl Maps {
    fn add(&mut self, version: String, map: Option<Arc<SourceMap>>) {
        self.0.push_back((version, map));
        let bytes = |maps: &Self| maps.0.iter().filter_map(|(_, map)| Some(map.as_ref()?.bytes)).sum::<usize>();
        while self.0.len() > MOST_MAPS || bytes(self) > LARGEST_MAP {
            self.0.pop_front();
        }
    }
}

impl Tab {
    /// Notes in the tab's state the start of each failed request's answer, and the origin of the messages that are
    /// `wanted`. Says whether an answer was read.
    pub async fn find_causes(&self, wanted: impl Fn(&Message) -> bool) -> bool {
        let deadline = Instant::now() + TIME_FOR_CAUSES;
        let (requests, messages): (Vec<Request>, Vec<Message>) = self.state().read(|state| {
            let is_refused = |request: &&Request| {
                let has_answer = matches!(request.kind, Resource::Xhr | Resource::Fetch | Resource::Script);
                has_answer && request.status.as_ref().is_some_and(|(status, _)| *status >= 400)
            };
            let unread =
                state.requests.iter().rev().filter(is_refused).take(MOST_ANSWERS).filter(|it| it.answer.is_none());
            let is_unplaced =
                |it: &&Message| it.document == state.documents && it.origin.is_none() && !it.stack.is_empty();
            (
                unread.cloned().collect(),
                state.console.iter().filter(is_unplaced).filter(|it| wanted(it)).cloned().collect(),
            )
        });
        for request in &requests {
            let body = timeout_at(deadline, self.guarded(self.page.response_body(request))).await;
            let body = body.ok().and_then(Result::ok).and_then(|body| String::from_utf8(body).ok()).unwrap_or_default();
            self.state().update(|state| {
                let same = state.requests.iter_mut().find(|other| other.number == request.number);
                same.map(|same| same.answer = Some(head(&body, ANSWER_KEPT).to_owned()))
            });
        }
        for message in messages {
            let origin = self.origin_of(&message.stack, deadline).await;
            self.state().update(|state| {
                let same =
                    state.console.iter_mut().find(|other| other.first == message.first && other.stack == message.stack);
                same.map(|same| same.origin = Some(origin))
            });
        }
        !requests.is_empty()
    }

    async fn origin_of(&self, stack: &[Frame], deadline: Instant) -> Origin {
        let (mut origin, mut innermost) = (Origin::default(), None);
        for frame in stack {
            let has_enough = origin.places.len() >= MOST_PLACES;
            let place = self.place_of(frame, if has_enough { Instant::now() } else { deadline }).await;
            if place.is_library {
                origin.library_frames += 1;
                innermost.get_or_insert(place);
            } else if !has_enough && !origin.places.contains(&place) {
                origin.places.push(place);
            }
        }
        if let Some(place) = innermost.filter(|_| origin.places.is_empty()) {
            return Origin { places: vec![place], library_frames: origin.library_frames - 1 };
        }
        origin
    }

    async fn place_of(&self, frame: &Frame, deadline: Instant) -> Place {
        let is_library = is_library(&frame.url);
        let map = if is_library { None } else { self.map_of_script(frame, deadline).await };
        let mapped = map.and_then(|map| map.look_up(frame.line, frame.column));
        self.place_at(mapped.unwrap_or((frame.url.clone(), frame.line, is_library)))
    }

    fn place_at(&self, (address, line, is_library): (String, u32, bool)) -> Place {
        let file = self.state().read(|state| file_name(&address, &state.url));
        Place { file, line: line.saturating_add(1), is_library }
    }

    async fn map_of_script(&self, frame: &Frame, deadline: Instant) -> Option<Arc<SourceMap>> {
        let request =
            self.state().read(|state| state.requests.iter().rfind(|request| request.url == frame.url).cloned());
        let version = match &request {
            Some(request) if request.kind != Resource::Script => return None,
            Some(request) => request.number.to_string(),
            None => format!("{} {:?}", frame.url, frame.script),
        };
        let load = async {
            let headers = request.iter().flat_map(|request| &request.response_headers);
            let is_map = |name: &str| ["sourcemap", "x-sourcemap"].iter().any(|known| name.eq_ignore_ascii_case(known));
            let stated = headers.filter(|(name, _)| is_map(name)).map(|(_, address)| address.clone()).next();
            let address = match stated {
                Some(address) => address,
                None => source_map::address_in(&self.text_of_script(frame, request.as_ref()).await?)?.to_owned(),
            };
            self.load_map(&address, &frame.url).await
        };
        self.remembered_map(version, deadline, load).await
    }

    /// The text that the browser ran. One that was evaluated, or is no longer among the requests, is asked for by its id.
    async fn text_of_script(&self, frame: &Frame, request: Option<&Request>) -> Option<String> {
        if let Some(request) = request
            && let Ok(body) = self.guarded(self.page.response_body(request)).await
        {
            return String::from_utf8(body).ok();
        }
        let (session, script) = frame.script.as_ref()?;
        self.guarded(self.page.script_source(session, script)).await.ok()
    }

    async fn remembered_map(
        &self,
        version: String,
        deadline: Instant,
        load: impl Future<Output = Option<SourceMap>>,
    ) -> Option<Arc<SourceMap>> {
        let version = format!("{} {version}", self.state().read(|state| state.documents));
        let known = self.memory.lock().maps.0.iter().find(|(other, _)| *other == version).map(|(_, map)| map.clone());
        if known.is_some() || Instant::now() >= deadline {
            return known.flatten();
        }
        let map = timeout_at(deadline, load).await.ok().flatten().map(Arc::new);
        self.memory.lock().maps.add(version, map.clone());
        map
    }

    /// The map that the file at `owner` gives this address for.
    async fn load_map(&self, address: &str, owner: &str) -> Option<SourceMap> {
        let owner = Url::parse(owner).ok();
        let (json, base) = if address.starts_with("data:") {
            (source_map::inline_json(address)?, owner)
        } else {
            let url = Url::options().base_url(owner.as_ref()).parse(address).ok()?;
            (self.fetch_as_page(&url).await?.into_bytes(), Some(url))
        };
        tokio::task::spawn_blocking(move || SourceMap::parse(&json, base)).await.ok()?
    }

    /// Has the page fetch a text, so that its origin, its policy and the user's lists all hold. It is not logged.
    async fn fetch_as_page(&self, url: &Url) -> Option<String> {
        let page = self.state().read(|state| Url::parse(&state.url).ok());
        if !url.scheme().starts_with("http") || self.options.blocking.judge(url, page.as_ref()).is_some() {
            return None;
        }
        self.state().update(|state| state.own_requests.insert(url.to_string()));
        let what = json!({"url": url.as_str(), "bytes": LARGEST_MAP, "ms": TIME_FOR_CAUSES.as_millis() as u64});
        self.ask("fetchText", what).await.ok()?
    }

    /// For each element of one document, the rules that bear on it, strongest first. They are not yet placed.
    pub(super) async fn rules_for(&self, doc: u32, elements: &[u32]) -> Result<Vec<Vec<Rule>>> {
        let mut all = self.guarded(self.page.matching_rules(&self.frame_of(doc)?, elements)).await?;
        all.iter_mut().for_each(cascade::decide);
        Ok(all)
    }

    /// The rules that bear on an element, strongest first, each with its file and line.
    pub async fn rules(&self, element: Key) -> Result<Vec<Rule>> {
        let mut rules = self.rules_for(element.doc, &[element.id]).await?.concat();
        let deadline = Instant::now() + TIME_FOR_CAUSES;
        for rule in &mut rules {
            self.place_rule(rule, deadline).await;
        }
        Ok(rules)
    }

    /// For each element, the rule that decides the first of its properties that any does, if that is found in time.
    pub async fn deciding_rules(&self, asked: &[(Key, &[String])]) -> Vec<Option<Rule>> {
        let deadline = Instant::now() + TIME_FOR_CAUSES;
        let mut found = Vec::new();
        for of_document in asked.chunk_by(|a, b| a.0.doc == b.0.doc) {
            let ids: Vec<u32> = of_document.iter().map(|(key, _)| key.id).collect();
            let all = timeout_at(deadline, self.rules_for(of_document[0].0.doc, &ids)).await;
            let all = all.ok().and_then(Result::ok).unwrap_or_default();
            for (index, (_, properties)) in of_document.iter().enumerate() {
                let mut rule = all.get(index).and_then(|rules| cascade::deciding(rules, properties));
                if let Some(rule) = &mut rule {
                    self.place_rule(rule, deadline).await;
                }
                found.push(rule);
            }
        }
        found
    }

    async fn place_rule(&self, rule: &mut Rule, deadline: Instant) {
        let Some(sheet) = rule.sheet.take() else { return };
        let (line, column) = sheet.at;
        let mut mapped = None;
        if let Some(address) = &sheet.map {
            // A map may keep its address when it is built anew.
            let updates = self.state().read(|state| state.hot.signs);
            let version = format!("{updates} {} {address}", sheet.url);
            let map = self.remembered_map(version, deadline, self.load_map(address, &sheet.url)).await;
            mapped = map.and_then(|map| map.look_up(line, column));
        }
        rule.is_line_as_served = mapped.is_none() && sheet.made_from.is_some();
        let built = sheet.made_from.or((!sheet.url.is_empty()).then_some(sheet.url));
        let built = built.map(|file| (file, sheet.first_line.saturating_add(line), false));
        rule.place =
            mapped.or(built).map(|(file, line, is_library)| self.place_at((self.as_served(file), line, is_library)));
    }

    /// The address at which the page got a file of the server's disk, which is shorter than its path there.
    fn as_served(&self, file: String) -> String {
        if !file.starts_with('/') {
            return file;
        }
        let path = file.split('?').next().unwrap_or_default();
        let serves = |url: &Url| url.path().contains('.') && path.ends_with(url.path());
        let served = self.state().read(|state| {
            let urls = state.requests.iter().filter_map(|request| Url::parse(&request.url).ok());
            urls.filter(serves).max_by_key(|url| url.path().len())
        });
        served.map_or_else(|| path.to_owned(), String::from)
    }
}
