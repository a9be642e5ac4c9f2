//! What becomes of a request before it is sent: refused, answered, changed or let through.

use regex::Regex;
use url::Url;

use crate::error::{Error, Result};
use crate::options::Options;
use crate::policy::{Block, Blocking};
use crate::state::{ContextState, PageState, Watched};

/// How many requests that were held back are remembered: the first ones and the latest. A page may retry without end.
const MOST_HELD_BACK: usize = 10;

/// A rule for the requests that match a glob.
#[derive(Clone, Debug)]
pub struct Route {
    /// The glob as it was given.
    pub pattern: String,
    matcher: Regex,
    /// The answer; `None` lets the request through.
    pub answer: Option<Answer>,
    /// Headers to set on the answer, or else on the request.
    pub headers: Vec<(String, String)>,
    /// Headers to take off the request.
    pub removed: Vec<String>,
}

/// A made-up response.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Answer {
    pub status: u16,
    pub content_type: Option<String>,
    pub body: String,
}

/// What is sent to the page in place of a server's response.
pub(crate) struct Response<'a> {
    pub status: u16,
    pub headers: Vec<(String, String)>,
    pub body: &'a str,
}

impl Route {
    /// A rule that does nothing yet. In the glob `*` stops at a slash, `**` does not, and `{a,b}` is either.
    pub fn new(pattern: &str) -> Result<Self> {
        let (mut source, mut braces, mut chars) = (String::from("^"), 0, pattern.chars().peekable());
        while let Some(c) = chars.next() {
            braces += i32::from(c == '{') - i32::from(c == '}');
            match c {
                '*' if chars.next_if_eq(&'*').is_some() => {
                    source += if chars.next_if_eq(&'/').is_some() { "(?:.*/)?" } else { ".*" };
                }
                '*' => source += "[^/]*",
                '{' => source += "(?:",
                '}' => source.push(')'),
                ',' if braces > 0 => source.push('|'),
                '\\' => source += &regex::escape(&chars.next().unwrap_or('\\').to_string()),
                c => source += &regex::escape(&c.to_string()),
            }
        }
        let bad = |_| Error::Invalid("the pattern's braces do not pair; use a glob such as **/api/*.{json,xml}".into());
        let matcher = Regex::new(&(source + "/?$")).map_err(bad)?;
        Ok(Self { pattern: pattern.into(), matcher, answer: None, headers: Vec::new(), removed: Vec::new() })
    }

    /// Its response to a request, if it answers. A page of any origin may read it, and is told so if it asks first.
    pub(crate) fn response(&self, method: &str, sent: &[(String, String)]) -> Option<Response<'_>> {
        let answer = self.answer.as_ref()?;
        let header = |wanted: &str| {
            sent.iter().find(|(name, _)| name.eq_ignore_ascii_case(wanted)).map(|(_, value)| value.as_str())
        };
        let origin = header("origin");
        let asked_method = header("access-control-request-method").filter(|_| method == "OPTIONS");
        let all = [
            ("content-type", answer.content_type.as_deref()),
            ("access-control-allow-origin", origin),
            ("access-control-allow-credentials", origin.map(|_| "true")),
            ("access-control-allow-methods", asked_method),
            ("access-control-allow-headers", header("access-control-request-headers")),
            // The browser would otherwise remember the leave, and not ask the real server once the route is gone.
            ("access-control-max-age", asked_method.map(|_| "0")),
        ];
        let headers = all.into_iter().filter_map(|(name, value)| Some((name.into(), value?.into()))).collect();
        Some(match asked_method {
            Some(_) => Response { status: 204, headers, body: "" },
            None => Response { status: answer.status, headers: self.apply(headers), body: &answer.body },
        })
    }

    /// These headers as the rule changes them.
    pub fn apply(&self, mut headers: Vec<(String, String)>) -> Vec<(String, String)> {
        let replaced = self.removed.iter().chain(self.headers.iter().map(|(name, _)| name));
        headers.retain(|(name, _)| !replaced.clone().any(|other| other.eq_ignore_ascii_case(name)));
        headers.into_iter().chain(self.headers.iter().cloned()).collect()
    }
}

/// The rule for a tab's request: the latest that matches.
pub fn rule_for(url: &str, context: &Watched<ContextState>, page: &Watched<PageState>) -> Option<Route> {
    if page.read(|page| page.stubbed) {
        let answer =
            Answer { status: 200, content_type: Some("text/html".into()), body: "<link rel=icon href=data:,>".into() };
        return Route::new("**").ok().map(|route| Route { answer: Some(answer), ..route });
    }
    context.read(|context| context.routes.iter().rfind(|route| route.matcher.is_match(url)).cloned())
}

/// The rule that answers a request in place of its server, if the context is confined and the request would take a tab
/// to another origin, submit a form or change a resource. A script's POST goes through: many only read.
pub fn holding_back(
    context: &Watched<ContextState>,
    method: &str,
    url: &str,
    document: bool,
    main: bool,
) -> Option<Route> {
    let origin = context.read(|context| context.confined.clone())?;
    let leaves = main && Url::parse(url).is_ok_and(|url| url.origin() != origin);
    if !(leaves || document && method == "POST" || matches!(method, "PUT" | "PATCH" | "DELETE")) {
        return None;
    }
    context.update(|context| {
        context.held_back.truncate(MOST_HELD_BACK - 1);
        context.held_back.push((method.into(), url.into()));
    });
    // A tab that is answered "no content" stays on its page.
    let answer = Answer { status: if document { 204 } else { 403 }, content_type: None, body: String::new() };
    Route::new("**").ok().map(|route| Route { answer: Some(answer), ..route })
}

/// Whether a request is refused; if so, its tab counts it. `main` says that it is for the tab's own document.
/// A request from no tab, such as a shared worker's, is judged for the page at `referrer`.
pub fn is_blocked(
    blocking: &Blocking,
    url: &str,
    page: Option<&Watched<PageState>>,
    main: bool,
    referrer: &str,
) -> bool {
    let Ok(request) = Url::parse(url) else { return false };
    let (address, lifted) = page.map_or((referrer.to_owned(), false), |page| {
        page.read(|page| (asking_page(page, referrer).to_owned(), page.allow_trackers || page.foreign))
    });
    let site = if main { Some(request.clone()) } else { Url::parse(&address).ok() };
    let block = blocking.judge(&request, site.as_ref()).filter(|&block| block == Block::User || !lifted);
    if let (Some(block), Some(page)) = (block, page) {
        page.update(|page| {
            if block == Block::User {
                page.requests_blocked += 1;
            } else {
                page.trackers_blocked += 1;
            }
        });
    }
    block.is_some()
}

/// The address of the page that made a request. A new document's first requests can be heard before the document itself,
/// since they come from another of the browser's processes.
fn asking_page<'a>(page: &'a PageState, referrer: &str) -> &'a str {
    let origin = |address: &str| Url::parse(address).ok().map(|url| url.origin());
    let coming = page.requests.iter().rev().find(|request| request.main);
    coming
        .filter(|request| request.document > page.documents && origin(&request.url) == origin(referrer))
        .map_or(&page.url, |request| &request.url)
}

/// The password for a request that asks for one, once: being asked as `last` time means that it was refused.
pub(crate) fn credentials<'a>(
    options: &'a Options,
    from_proxy: bool,
    id: &str,
    last: &mut String,
) -> Option<&'a (String, String)> {
    let again = std::mem::replace(last, format!("{from_proxy} {id}")) == *last;
    let known = if from_proxy { &options.launch.proxy.as_ref()?.credentials } else { &options.pages.credentials };
    known.as_ref().filter(|_| !again)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_request_that_is_heard_before_its_document_is_judged_for_that_document() {
        let page = Watched::<PageState>::default();
        page.update(|page| {
            page.committed("http://shop.test/");
            page.requested(crate::state::Request {
                url: "http://www.mgid.com/a".into(),
                main: true,
                ..Default::default()
            });
        });
        let blocks =
            |referrer| is_blocked(&Blocking::default(), "http://cdn.mgid.com/ad.js", Some(&page), false, referrer);
        assert!(!blocks("http://www.mgid.com/"));
        assert!(blocks("http://shop.test/"));
    }

    #[test]
    fn globs_match_whole_addresses() {
        let matches = |glob: &str, url: &str| Route::new(glob).unwrap().matcher.is_match(url);
        assert!(matches("**/api/*.{json,xml}", "http://a.test/v1/api/x.xml"));
        assert!(!matches("**/api/*.{json,xml}", "http://a.test/api/deep/x.json"));
        assert!(!matches("**/users", "http://a.test/users?page=2"));
        assert!(matches("**/users?page=*", "http://a.test/users?page=2"));
        assert!(Route::new("{a").is_err());
    }
}
