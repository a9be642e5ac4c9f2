//! The console and the network, grouped and counted. The text may go to a file, so it is not defused here.

use pith_browser::state::{self, Message, Request, Resource};
use pith_session::data::Log;
use pith_view::Query;
use pith_view::text::{counted, squash};

use crate::settings::Level;

/// Worst first, as the variants of [`Level`] are.
const LEVELS: [(state::Level, &str); 4] = [
    (state::Level::Error, "error"),
    (state::Level::Warning, "warning"),
    (state::Level::Info, "info"),
    (state::Level::Debug, "debug"),
];

/// The messages down to a level, under a line that counts them and those that are left out.
pub(super) fn console(log: &Log<Message>, lowest: Level, all: bool) -> String {
    let here: Vec<&Message> = log.entries.iter().filter(|message| all || message.document == log.document).collect();
    let (mut counts, mut lines) = (Vec::new(), String::new());
    for (rank, (level, name)) in LEVELS.into_iter().enumerate() {
        let messages = here.iter().filter(|message| message.level == level);
        let count: usize = messages.clone().map(|message| message.count).sum();
        let is_shown = rank <= lowest as usize;
        if count > 0 {
            counts.push(format!("{count} {name}{}", if is_shown { "" } else { " (below this level)" }));
        }
        for message in messages.filter(|_| is_shown) {
            lines += &format!("\n{name}{}: {}", times(message.count), squash(&message.text));
            if !message.source.is_empty() {
                lines += &format!(" @ {}", squash(&message.source));
            }
        }
    }
    counts.extend(left_out(log.entries.len() - here.len(), log.dropped));
    if counts.is_empty() { "no messages".into() } else { counts.join(", ") + &lines }
}

fn times(count: usize) -> String {
    if count > 1 { format!(" x{count}") } else { String::new() }
}

fn left_out(earlier: usize, dropped: usize) -> Vec<String> {
    let mut counts = Vec::new();
    if earlier > 0 {
        counts.push(format!("{earlier} from earlier pages (all:true)"));
    }
    if dropped > 0 {
        counts.push(format!("{dropped} older no longer kept"));
    }
    counts
}

fn is_static(request: &Request) -> bool {
    let has_failed = request.failure.is_some() || request.status.as_ref().is_some_and(|(status, _)| *status >= 400);
    !has_failed && !matches!(request.kind, Resource::Document | Resource::Xhr | Resource::Fetch | Resource::EventSource)
}

/// The requests, under a line that counts them and those that are left out.
pub(super) fn requests(log: &Log<Request>, filter: Option<&Query>, with_static: bool, all: bool) -> String {
    let matching = log.entries.iter().filter(|request| filter.is_none_or(|filter| filter.matches(&request.url)));
    let (here, earlier): (Vec<_>, Vec<_>) = matching.partition(|request| all || request.document >= log.document);
    let (shown, hidden): (Vec<_>, Vec<_>) = here.into_iter().partition(|request| with_static || !is_static(request));
    let mut counts = vec![counted(shown.len(), "request").into_string()];
    if !hidden.is_empty() {
        counts.push(format!("{} static (static:true)", hidden.len()));
    }
    counts.extend(left_out(earlier.len(), log.dropped));

    // Equal requests are one line, under the number of the latest, unless a filter asks for each.
    let mut groups: Vec<(String, usize, usize)> = Vec::new();
    for request in shown {
        let line = summary(request);
        let may_group = filter.is_none() && request.body.is_none();
        match groups.iter_mut().find(|(other, ..)| may_group && *other == line) {
            Some((_, number, count)) => (*number, *count) = (request.number, *count + 1),
            None => groups.push((line, request.number, 1)),
        }
    }
    let lines = groups.iter().map(|(line, number, count)| format!("\n{number}. {line}{}", times(*count)));
    counts.join(", ") + &lines.collect::<String>()
}

fn summary(request: &Request) -> String {
    let outcome = match (&request.status, &request.failure) {
        (Some((status, _)), _) => status.to_string(),
        (None, Some(error)) => error.code.clone(),
        (None, None) => "pending".into(),
    };
    squash(&format!("{} {outcome} {}", request.method, request.url))
}

pub(super) fn headers(headers: &[(String, String)]) -> String {
    headers.iter().map(|(name, value)| format!(" {name}: {}", squash(value))).collect::<Vec<_>>().join("\n")
}

/// One request without its bodies.
pub(super) fn request(request: &Request) -> String {
    format!(
        "{} ({})\nrequest headers\n{}\nresponse headers\n{}\n`part` gives {}response-body",
        summary(request),
        squash(request.kind.as_str()),
        headers(&request.headers),
        headers(&request.response_headers),
        if request.body.is_some() { "request-body or " } else { "" },
    )
}
