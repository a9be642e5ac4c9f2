//! The console and the network, grouped and counted.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{About, Effect, Tool, about};
use crate::session::{Call, Outcome};
use crate::settings::Group;
use crate::settings::Level;
use pith_browser::state::{PageState, Request};
use pith_view::Query;
use pith_view::text::{counted, inline, quote, squash};

#[derive(Deserialize, JsonSchema)]
pub struct ConsoleMessages {
    level: Option<Level>,
    #[serde(default)]
    all: bool,
    filename: Option<String>,
}

impl Tool for ConsoleMessages {
    const ABOUT: About = about("browser_console_messages", Group::Default, Effect::Reads, "Console messages.");

    async fn run(self, call: &mut Call<'_>) -> Outcome {
        const LEVELS: [&str; 4] = ["error", "warning", "info", "debug"];
        let shown = &LEVELS[..=self.level.unwrap_or(call.settings().replies.console_level) as usize];
        let text = call.tab().await?.state().update(|state| {
            state.console.iter_mut().for_each(|message| message.fresh = false);
            let here = || state.console.iter().filter(|message| self.all || message.document == state.documents);
            let count = |level: &str| {
                here().filter(|message| message.level == level).map(|message| message.count).sum::<usize>()
            };
            let counts = LEVELS.iter().filter(|level| count(level) > 0);
            let counts = counts.map(|level| {
                format!("{} {level}{}", count(level), if shown.contains(level) { "" } else { " (below this level)" })
            });
            let mut head: Vec<String> = counts.collect();
            let earlier = state.console.len() - here().count();
            head.extend((earlier > 0).then(|| format!("{earlier} from earlier pages (all:true)")));
            head.extend((state.console_dropped > 0).then(|| format!("{} older no longer kept", state.console_dropped)));
            let lines =
                shown.iter().flat_map(|level| here().filter(move |message| message.level == *level)).map(|message| {
                    let times = if message.count > 1 { format!(" x{}", message.count) } else { String::new() };
                    let source = if message.source.is_empty() {
                        String::new()
                    } else {
                        format!(" @ {}", squash(&message.source))
                    };
                    format!("\n{}{times}: {}{source}", message.level, squash(&message.text))
                });
            if head.is_empty() { "no messages".to_owned() } else { head.join(", ") + &lines.collect::<String>() }
        });
        call.give(self.filename.as_deref(), &text)
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct NetworkRequests {
    /// URL regex
    filter: Option<String>,
    #[serde(default, rename = "static")]
    with_static: bool,
    #[serde(default)]
    all: bool,
    filename: Option<String>,
}

impl Tool for NetworkRequests {
    const ABOUT: About = about("browser_network_requests", Group::Default, Effect::Reads, "List requests.");

    async fn run(self, call: &mut Call<'_>) -> Outcome {
        let filter = self.filter.as_deref().map(Query::regex).transpose().map_err(|error| error.to_string())?;
        let text = call.tab().await?.state().read(|state| self.list(state, filter.as_ref()));
        call.give(self.filename.as_deref(), &text)
    }
}

impl NetworkRequests {
    fn list(&self, state: &PageState, filter: Option<&Query>) -> String {
        let matching = state.requests.iter().filter(|request| filter.is_none_or(|filter| filter.matches(&request.url)));
        let (here, earlier): (Vec<_>, Vec<_>) =
            matching.partition(|request| self.all || request.document >= state.documents);
        let failed = |request: &Request| {
            request.failure.is_some() || request.status.as_ref().is_some_and(|(status, _)| *status >= 400)
        };
        let wanted = |request: &&Request| {
            self.with_static
                || failed(request)
                || matches!(&*request.kind, "document" | "xhr" | "fetch" | "eventsource")
        };
        let (shown, hidden): (Vec<&Request>, Vec<&Request>) = here.into_iter().partition(wanted);
        let mut head = vec![counted(shown.len(), "request")];
        head.extend((!hidden.is_empty()).then(|| format!("{} static (static:true)", hidden.len())));
        head.extend((!earlier.is_empty()).then(|| format!("{} from earlier pages (all:true)", earlier.len())));
        let dropped = state.requests_made - state.requests.len();
        head.extend((dropped > 0).then(|| format!("{dropped} older no longer kept")));
        // Equal requests are one line, under the number of the latest, unless a filter asks for each.
        let mut groups: Vec<(String, usize, usize)> = Vec::new();
        for request in shown {
            match groups
                .iter_mut()
                .find(|(line, ..)| filter.is_none() && request.body.is_none() && *line == summary(request))
            {
                Some((_, number, times)) => (*number, *times) = (request.number, *times + 1),
                None => groups.push((summary(request), request.number, 1)),
            }
        }
        let line = |(line, number, times): &(String, usize, usize)| {
            format!("\n{number}. {line}{}", if *times > 1 { format!(" x{times}") } else { String::new() })
        };
        head.join(", ") + &groups.iter().map(line).collect::<String>()
    }
}

fn summary(request: &Request) -> String {
    let outcome = request.status.as_ref().map(|(status, _)| status.to_string()).or(request.failure.clone());
    format!("{} {} {}", squash(&request.method), outcome.unwrap_or("pending".into()), squash(&request.url))
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
enum Part {
    RequestHeaders,
    RequestBody,
    ResponseHeaders,
    ResponseBody,
}

#[derive(Deserialize, JsonSchema)]
pub struct NetworkRequest {
    index: usize,
    part: Option<Part>,
    filename: Option<String>,
}

impl Tool for NetworkRequest {
    const ABOUT: About = about("browser_network_request", Group::Default, Effect::Reads, "One request.");

    async fn run(self, call: &mut Call<'_>) -> Outcome {
        call.hide_passwords().await?;
        let tab = call.tab().await?;
        let request =
            tab.state().read(|state| state.requests.iter().find(|request| request.number == self.index).cloned());
        let request = request
            .ok_or_else(|| format!("there is no request {}; browser_network_requests gives the numbers", self.index))?;
        let headers = |headers: &[(String, String)]| {
            headers.iter().map(|(name, value)| format!(" {name}: {}", squash(value))).collect::<Vec<_>>().join("\n")
        };
        let text = match self.part {
            Some(Part::RequestHeaders) => headers(&request.headers),
            Some(Part::ResponseHeaders) => headers(&request.response_headers),
            Some(Part::RequestBody) => request.body.clone().ok_or("it has no body, or one of files or over 16 KB")?,
            Some(Part::ResponseBody) => {
                let kept = tab.guarded(tab.page().response_body(&request)).await;
                let body = kept.map_err(|_| "the browser no longer has that body; make the request again")?;
                match String::from_utf8(body) {
                    Ok(text) => text,
                    Err(binary) => {
                        let saved = call.save(self.filename.as_deref(), "response.bin", false, binary.as_bytes())?;
                        return call.give(
                            None,
                            &format!("saved {saved}, {} of binary data", counted(binary.as_bytes().len(), "byte")),
                        );
                    }
                }
            }
            None => format!(
                "{} ({})\nrequest headers\n{}\nresponse headers\n{}\n`part` gives {}response-body",
                summary(&request),
                inline(&request.kind, 20),
                headers(&request.headers),
                headers(&request.response_headers),
                if request.body.is_some() { "request-body or " } else { "" },
            ),
        };
        // A body of several lines could pass for lines of ours.
        let bodied = matches!(self.part, Some(Part::RequestBody | Part::ResponseBody)) && self.filename.is_none();
        let text = if bodied && text.is_empty() {
            quote("")
        } else if bodied {
            pith_view::text::fenced(&text, "")
        } else {
            text
        };
        call.give(self.filename.as_deref(), &text)
    }
}
