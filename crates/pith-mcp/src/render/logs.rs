//! The console and the network, grouped and counted. The text may go to a file, so it is not defused here.

use pith_browser::NetworkErrorKind;
use pith_browser::state::{self, Message, Request, Resource};
use pith_session::data::Log;
use pith_view::Query;
use pith_view::text::{counted, squash};

use super::causes::{duration, origin, size};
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
            let source = message.origin.as_ref().filter(|_| !message.is_about_request).map(origin);
            let source = source.unwrap_or_else(|| message.source.clone());
            if !source.is_empty() {
                lines += &format!(" @ {}", squash(&source));
            }
        }
    }
    if log.already_read > 0 {
        counts.extend(counts.is_empty().then(|| "no new messages".to_owned()));
        counts.push(format!("{} read before", log.already_read));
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
    !has_failed
        && !matches!(
            request.kind,
            Resource::Document | Resource::Xhr | Resource::Fetch | Resource::EventSource | Resource::WebSocket
        )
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
    let mut groups: Vec<(String, &Request, usize)> = Vec::new();
    for request in shown {
        let line = summary(request);
        let may_group = filter.is_none() && request.body.is_none();
        match groups.iter_mut().find(|(other, ..)| may_group && *other == line) {
            Some((_, latest, count)) => (*latest, *count) = (request, *count + 1),
            None => groups.push((line, request, 1)),
        }
    }
    let lines = groups
        .iter()
        .map(|(line, latest, count)| format!("\n{}. {line}{}{}", latest.number, times(*count), figures(latest)));
    counts.join(", ") + &lines.collect::<String>()
}

fn summary(request: &Request) -> String {
    let outcome = match (&request.status, &request.failure) {
        (Some((status, _)), _) => status.to_string(),
        (None, Some(error)) if error.kind == NetworkErrorKind::Cors => format!("CORS {}", error.code),
        (None, Some(error)) => error.code.clone(),
        (None, None) => "pending".into(),
    };
    squash(&format!("{} {outcome} {}", request.method, request.url))
}

/// How long a request took and how large its answer was, or what has passed over a socket.
fn figures(request: &Request) -> String {
    if let Some(socket) = &request.socket {
        let state = if request.finished.is_some() { "closed" } else { "open" };
        return format!(" ({state} WebSocket, {} sent, {} received)", socket.sent, socket.received);
    }
    let stated = request.response_headers.iter().find(|(name, _)| name.eq_ignore_ascii_case("content-length"));
    let bytes = match request.bytes {
        // Even an empty answer has headers.
        Some(0) => Some("cached".into()),
        bytes => bytes.or(stated.and_then(|(_, length)| length.parse().ok())).map(size),
    };
    let known: Vec<String> = request.took().map(duration).into_iter().chain(bytes).map(|it| it.into_string()).collect();
    if known.is_empty() { String::new() } else { format!(" ({})", known.join(", ")) }
}

pub(super) fn headers(headers: &[(String, String)]) -> String {
    headers.iter().map(|(name, value)| format!(" {name}: {}", squash(value))).collect::<Vec<_>>().join("\n")
}

/// One request without its bodies.
pub(super) fn request(request: &Request) -> String {
    if let Some(socket) = &request.socket {
        let line = |(is_sent, text): &(bool, Option<String>)| {
            let text = text.as_deref().map_or("(binary)".into(), squash);
            format!("\n{}: {text}", if *is_sent { "sent" } else { "received" })
        };
        let lines: String = socket.latest.iter().map(line).collect();
        return format!("{}{}; the last {}:{lines}", summary(request), figures(request), socket.latest.len());
    }
    format!(
        "{} ({}){}\nrequest headers\n{}\nresponse headers\n{}\n`part` gives {}response-body",
        summary(request),
        squash(request.kind.as_str()),
        figures(request),
        headers(&request.headers),
        headers(&request.response_headers),
        if request.body.is_some() { "request-body or " } else { "" },
    )
}
