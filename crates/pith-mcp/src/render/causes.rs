//! The causes that come with a notice or a finding: an answer, a rule of CORS, a place in the developer's files.

use std::sync::LazyLock;
use std::time::Duration;

use pith_browser::debugging::{Origin, Place, TraceSummary};
use pith_session::inspection::{HotUpdate, HotUpdateEnd};
use pith_view::text::counted;
use pith_view::{Safe, safe};
use regex::Regex;

use super::voice::Voice;

/// In characters: the message of an error, without the stack or the page that may follow it.
const LONGEST_ANSWER: usize = 120;
/// In characters, of a file's path.
const LONGEST_FILE: usize = 120;
/// So many files, requests or tasks are named in a line, and the others counted.
const MOST_NAMED: usize = 3;

/// Chromium's names for the commonest refusals, and what a developer has to add.
const CORS_REASONS: [(&str, &str); 5] = [
    ("MissingAllowOriginHeader", "the answer has no Access-Control-Allow-Origin header"),
    ("PreflightMissingAllowOriginHeader", "the answer to OPTIONS has no Access-Control-Allow-Origin header"),
    ("AllowOriginMismatch", "Access-Control-Allow-Origin allows only"),
    ("HeaderDisallowedByPreflightResponse", "Access-Control-Allow-Headers lacks"),
    ("MethodDisallowedByPreflightResponse", "Access-Control-Allow-Methods lacks"),
];

/// `340 ms`, or `1.2 s`.
pub(super) fn duration(time: Duration) -> Safe {
    if time < Duration::from_secs(1) { safe!("{} ms", time.as_millis()) } else { safe!("{:.1} s", time.as_secs_f64()) }
}

/// `340 B`, `12 kB` or `1.2 MB`.
pub(super) fn size(bytes: u64) -> Safe {
    match bytes {
        0..1000 => safe!("{} B", bytes),
        1000..1_000_000 => safe!("{:.0} kB", bytes as f64 / 1e3),
        _ => safe!("{:.1} MB", bytes as f64 / 1e6),
    }
}

/// `src/Cart.tsx:12, from src/App.tsx:30 (9 library frames)`. It may go to a file, so it is not defused here.
pub(super) fn origin(origin: &Origin) -> String {
    let places: Vec<String> = origin.places.iter().map(|place| format!("{}:{}", place.file, place.line)).collect();
    let folded = (origin.library_frames > 0).then(|| format!(" ({})", counted(origin.library_frames, "library frame")));
    places.join(", from ") + &folded.unwrap_or_default()
}

/// The first few, and how many others there are.
pub(super) fn first_few(all: Vec<Safe>) -> Safe {
    let others = all.len().saturating_sub(MOST_NAMED);
    let more = (others > 0).then(|| safe!("{} more", others));
    Safe::join(all.into_iter().take(MOST_NAMED).chain(more), ", ")
}

impl Voice<'_> {
    pub(super) fn place(self, place: &Place) -> Safe {
        safe!("{}:{}", self.inline(&place.file, LONGEST_FILE), place.line)
    }

    /// A script's error with its place.
    pub(super) fn script_error(self, message: &str, from: Option<&Origin>) -> Safe {
        let from = from.map(|from| safe!(" at {}", self.inline(&origin(from), LONGEST_FILE * 3)));
        safe!("{}{}", self.inline(message, 140), from.unwrap_or_default())
    }

    /// The start of an answer after a colon, or nothing for an empty one. Of a page it gives the words.
    pub(super) fn answer(self, start: &str) -> Safe {
        static MARKUP: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"(?si)<(style|script)\b.*?(</(style|script)>|$)|<[^>]*(>|$)").expect("a valid pattern")
        });
        let hidden = self.secrets.hide_in_cut(start);
        let is_page = start.trim_start().starts_with('<');
        let words = if is_page { MARKUP.replace_all(&hidden, " ") } else { hidden.as_str().into() };
        let words = self.inline(&pith_view::text::squash(&words), LONGEST_ANSWER);
        if words.is_empty() { words } else { safe!(": `{}`", words) }
    }

    /// A refusal by CORS, from the browser's name for the reason and the value that it is about.
    pub(super) fn cors(self, code: &str) -> Safe {
        let (name, value) = code.split_once(' ').unwrap_or((code, ""));
        let reason = CORS_REASONS.iter().find(|(known, _)| *known == name).map_or(name, |(_, words)| words);
        safe!("CORS refusal ({})", self.inline(&format!("{reason} {value}"), LONGEST_ANSWER))
    }

    pub(super) fn hot_update(self, update: &HotUpdate) -> Safe {
        let files = first_few(update.files.iter().map(|file| self.inline(file, LONGEST_FILE)).collect());
        let of = if files.is_empty() { files } else { safe!(" of {}", files) };
        match update.end {
            HotUpdateEnd::Applied => safe!("hot update{}", of),
            HotUpdateEnd::Reloaded => safe!("a hot update{} reloaded the page", of),
            HotUpdateEnd::Failed => safe!("the dev server could not build a hot update{}", of),
            HotUpdateEnd::UnderWay => safe!("a hot update{} is still under way, so this may be the old page", of),
        }
    }

    pub(super) fn trace_summary(self, summary: &TraceSummary) -> Safe {
        let file = |url: &str| self.inline(url.split('?').next().unwrap_or_default(), LONGEST_FILE);
        let mut lines = Vec::new();
        match &summary.largest_paint {
            Some((time, element)) => {
                let first = summary.first_paint.map(|first| safe!(", first paint {}", duration(first)));
                lines.push(safe!(
                    "largest paint {} ({}){}",
                    duration(*time),
                    self.inline(element, 60),
                    first.unwrap_or_default()
                ));
                let blocking = summary.blocking.iter().map(|(url, took)| safe!("{} {}", file(url), duration(*took)));
                let blocking = first_few(blocking.collect());
                lines.push(if blocking.is_empty() {
                    "nothing blocked rendering".into()
                } else {
                    safe!("blocked rendering: {}", blocking)
                });
            }
            None => lines.push("no paint times: no page was loaded and painted during the trace".into()),
        }
        let tasks = summary.long_tasks.iter().map(|task| match &task.script {
            Some((url, function)) => {
                safe!("{} in {}", duration(task.took), self.inline(&format!("{function} {}", file(url)), 160))
            }
            None => safe!("{} outside scripts", duration(task.took)),
        });
        lines.push(match summary.long_tasks.len() {
            0 => "no long task".into(),
            count => safe!("{}: {}", counted(count, "long task"), first_few(tasks.collect())),
        });
        Safe::join(lines, "\n")
    }
}
