//! What an inspection found: a line for each problem, worst first.

mod element;
mod picture;

use std::time::Duration;

use pith_browser::debugging::Rule;
use pith_browser::state::Request;
use pith_browser::tab::{Finding, FindingKind, LoadTimes, Mention};
use pith_session::inspection::{Cause, Fault, Inspection, Problem};
use pith_view::named::reference;
use pith_view::text::counted;
use pith_view::{Safe, safe};

use super::causes::{duration, first_few};
use super::voice::Voice;

/// What an inspection costs unless more is asked for: about ten problems. The others are folded.
pub(super) const INSPECTION_TOKENS: usize = 450;
/// In characters: enough of an element's words and of its selector to find it in the source.
const LONGEST_WORDS: usize = 36;
const LONGEST_SELECTOR: usize = 40;
/// In characters: a build error with its place.
const LONGEST_OVERLAY: usize = 400;
/// So many problems are named among those that have gone.
const MOST_GONE: usize = 8;

/// The problems that have one cause, each group in the place of its first.
fn grouped(problems: &[Problem]) -> Vec<Vec<&Problem>> {
    let mut groups: Vec<Vec<&Problem>> = Vec::new();
    for problem in problems {
        let belongs = |first: &Problem| first.fault.goes_with(&problem.fault) && first.is_new == problem.is_new;
        match groups.iter_mut().find(|group| belongs(group[0])) {
            Some(group) => group.push(problem),
            None => groups.push(vec![problem]),
        }
    }
    groups
}

fn widths_in_words(widths: &[u32]) -> Safe {
    safe!("{}px", Safe::join(widths.iter().map(|width| safe!("{}", width)), ", "))
}

fn milliseconds(time: f64) -> Safe {
    duration(Duration::from_millis(time as u64))
}

fn load_times(times: LoadTimes) -> Safe {
    let parts = [
        times.load.map(|time| safe!("load {}", milliseconds(time))),
        times.paint.map(|time| safe!("largest paint {}", milliseconds(time))),
        times.shift.map(|score| safe!("layout shift {}", (score * 100.0).round() / 100.0)),
    ];
    Safe::join(parts.into_iter().flatten(), ", ")
}

/// A ratio is rounded down, so that one which fails never reads as one that passes.
fn contrast(ratio: f64) -> Safe {
    safe!("contrast {:.1}:1", (ratio * 10.0).floor() / 10.0)
}

fn kind_name(kind: FindingKind) -> &'static str {
    match kind {
        FindingKind::Overlay => "dev server error",
        FindingKind::Blank => "blank page",
        FindingKind::Overflow => "sideways scroll",
        FindingKind::Blocked => "unclickable",
        FindingKind::Covered => "covered text",
        FindingKind::Colliding => "colliding text",
        FindingKind::Cut => "cut text",
        FindingKind::Spilling => "spilling text",
        FindingKind::Picture => "broken image",
        FindingKind::Faint => "faint text",
        FindingKind::Weak => "small text under WCAG AA",
        FindingKind::Unnamed => "no accessible name",
        FindingKind::Shift => "layout shift",
        FindingKind::SlowPaint => "slow largest paint",
    }
}

impl Voice<'_> {
    /// The whole reply, for a person.
    pub fn inspection_plainly(self, inspection: &Inspection) -> String {
        self.secrets.hide_in(&self.inspection(inspection)).unmarked().into_string()
    }

    pub(super) fn inspection(self, inspection: &Inspection) -> Safe {
        let groups = grouped(&inspection.problems);
        let minor = groups.iter().filter(|group| group[0].fault.is_minor()).count();
        let mut head = match groups.len() - minor {
            0 => "no problems".into(),
            count => counted(count, "problem"),
        };
        if minor > 0 {
            head.push(safe!(", {} minor,", minor));
        }
        head.push(safe!(" at {}", widths_in_words(&inspection.widths)));
        if inspection.is_repeat && !groups.is_empty() && !inspection.problems.iter().any(|problem| problem.is_new) {
            head.push(", none new");
        }
        let remarks = [
            Some(load_times(inspection.times)).filter(|times| !times.is_empty()),
            (inspection.unlisted > 0).then(|| safe!("{} not listed", counted(inspection.unlisted, "further finding"))),
            (inspection.unjudged > 0).then(|| {
                safe!("contrast not judged for {} on pictures out of view", counted(inspection.unjudged, "text"))
            }),
            inspection.is_partial.then(|| "some of the page was too large or too slow to inspect".into()),
        ];
        let mut lines = vec![Safe::join(std::iter::once(head).chain(remarks.into_iter().flatten()), "; ")];
        lines.extend(self.gone("fixed or gone", &inspection.fixed, inspection));
        lines.extend(self.gone("not seen again since the last edit or load", &inspection.not_again, inspection));
        lines.extend(groups.iter().map(|group| self.problem_line(group, inspection)));
        let rules = inspection.problems.iter().filter_map(|problem| match &problem.cause {
            Some(Cause::Rule(rule)) => Some(&**rule),
            _ => None,
        });
        lines.extend(self.lines_as_served(rules));
        Safe::join(lines, "\n")
    }

    fn gone(self, title: &'static str, problems: &[Problem], inspection: &Inspection) -> Option<Safe> {
        let groups = grouped(problems);
        let brief = |group: &Vec<&Problem>| {
            let words = match &group[0].fault {
                Fault::Page(finding) => {
                    let element = finding.element.as_ref().map(|element| safe!(" {}", self.unreferenced(element)));
                    safe!("{}{}", kind_name(finding.kind), element.unwrap_or_default())
                }
                Fault::Script(message) => self.inline(&message.text, LONGEST_WORDS * 2),
                Fault::Failed(request) => safe!("failed {}", self.request_on_page(request, inspection)),
                Fault::Slow(request) => safe!("slow {}", self.request_on_page(request, inspection)),
            };
            if group.len() > 1 { safe!("{} and {} alike", words, group.len() - 1) } else { words }
        };
        let more = (groups.len() > MOST_GONE).then(|| safe!("{} more", groups.len() - MOST_GONE));
        let named = Safe::join(groups.iter().take(MOST_GONE).map(brief).chain(more), "; ");
        (!groups.is_empty()).then(|| safe!("{}: {}", title, named))
    }

    fn problem_line(self, group: &[&Problem], inspection: &Inspection) -> Safe {
        let first = group[0];
        let mut widths: Vec<u32> = inspection.widths.clone();
        widths.retain(|width| group.iter().any(|problem| problem.widths.contains(width)));
        let is_everywhere = widths.is_empty() || widths.len() == inspection.widths.len();
        let at = if is_everywhere { Safe::default() } else { safe!("at {}: ", widths_in_words(&widths)) };
        let mut words = match &first.fault {
            Fault::Page(finding) => self.finding(finding, &inspection.tree.url),
            Fault::Script(message) => {
                let kind = if message.uncaught { "script error" } else { "console error" };
                safe!("{}: {}", kind, self.script_error(&message.text, message.origin.as_ref()))
            }
            Fault::Failed(request) => {
                let (name, answer) =
                    (self.request_on_page(request, inspection), request.answer.as_deref().unwrap_or_default());
                safe!(
                    "{} for {} (request {}){}",
                    self.request_failure(request),
                    name,
                    request.number,
                    self.answer(answer)
                )
            }
            Fault::Slow(_) => {
                let each = group.iter().filter_map(|problem| match &problem.fault {
                    Fault::Slow(request) => Some(self.slow_request(request, inspection)),
                    _ => None,
                });
                safe!("slow: {}", first_few(each.collect()))
            }
        };
        match &first.cause {
            Some(Cause::Rule(rule)) => words.push(safe!("; {}", self.rule(rule, true))),
            Some(Cause::Request(request)) => words.push(safe!(" ({})", self.request_failure(request))),
            None => {}
        }
        let others = group[1..].iter().filter_map(|problem| match &problem.fault {
            Fault::Page(finding) => finding.element.as_ref(),
            _ => None,
        });
        let others: Vec<&Mention> = others.collect();
        if !others.is_empty() {
            let named = others.iter().take_while(|other| other.key().is_some()).map(|other| self.mention(other));
            let named: Vec<Safe> = named.collect();
            let more = (others.len() > named.len()).then(|| safe!("{} more", others.len() - named.len()));
            words.push(safe!("; also {}", Safe::join(named.into_iter().chain(more), ", ")));
        }
        let minor = if first.fault.is_minor() { "minor: " } else { "" };
        safe!("- {}{}{}{}", if first.is_new { "new: " } else { "" }, minor, at, words)
    }

    fn finding(self, finding: &Finding, page: &str) -> Safe {
        use FindingKind as Kind;
        let (name, pixels) = (kind_name(finding.kind), finding.amount.round());
        let element = finding.element.as_ref().map_or("the page".into(), |element| self.mention(element));
        let other = finding.other.as_ref();
        let around =
            |word: &'static str| other.map(|other| safe!(" {} {}", word, self.wordless(other))).unwrap_or_default();
        let rest = match finding.kind {
            Kind::Blank => return "blank page: it shows no text, picture or control".into(),
            Kind::Overlay => self.inline(&finding.detail, LONGEST_OVERLAY),
            Kind::Overflow => safe!("{} sticks out {}px", element, pixels),
            Kind::Blocked => safe!("{}{}", element, around("under the transparent")),
            Kind::Covered => safe!("{} under {}", element, other.map(|other| self.mention(other)).unwrap_or_default()),
            Kind::Colliding => {
                safe!("{} with {}", element, other.map_or("its own lines".into(), |other| self.mention(other)))
            }
            Kind::Cut => safe!("{} loses {}px{}", element, pixels, around("in")),
            Kind::Spilling => {
                safe!("{} {}px out of {}", element, pixels, other.map_or("its box".into(), |it| self.wordless(it)))
            }
            Kind::Picture => safe!("{} {}", element, self.address_on_page(&finding.detail, page)),
            Kind::Faint | Kind::Weak => safe!("{} {}", element, self.contrast(finding.amount, &finding.detail)),
            Kind::Unnamed => element,
            Kind::Shift => safe!("{:.2}, most in {}", finding.amount, element),
            Kind::SlowPaint => safe!("{} after {}", element, milliseconds(finding.amount)),
        };
        safe!("{}: {}", name, rest)
    }

    fn contrast(self, ratio: f64, colours: &str) -> Safe {
        safe!("{}, {}", contrast(ratio), self.inline(&colours.replace(' ', " on "), LONGEST_WORDS))
    }

    /// `p.note "Free delivery"`.
    fn unreferenced(self, element: &Mention) -> Safe {
        let selector = self.inline(&element.selector, LONGEST_SELECTOR);
        if element.words.is_empty() {
            selector
        } else {
            safe!("{} {}", selector, self.quoted(&element.words, LONGEST_WORDS))
        }
    }

    /// The same with its ref.
    fn mention(self, element: &Mention) -> Safe {
        self.with_ref(self.unreferenced(element), element)
    }

    /// An element whose words are those of another that is named beside it.
    fn wordless(self, element: &Mention) -> Safe {
        self.with_ref(self.inline(&element.selector, LONGEST_SELECTOR), element)
    }

    fn with_ref(self, words: Safe, element: &Mention) -> Safe {
        match element.key().filter(|_| self.has_refs()) {
            Some(key) => safe!("{} {}", words, reference(key)),
            None => words,
        }
    }

    /// An address without its query, and without the origin of the page that it is on.
    fn address_on_page(self, url: &str, page: &str) -> Safe {
        let origin = url::Url::parse(page).map(|page| page.origin().ascii_serialization()).unwrap_or_default();
        let own = url.strip_prefix(&origin).filter(|path| path.starts_with('/')).unwrap_or(url);
        self.inline(own.split('?').next().unwrap_or_default(), 100)
    }

    fn request_on_page(self, request: &Request, inspection: &Inspection) -> Safe {
        safe!("{} {}", self.inline(&request.method, 10), self.address_on_page(&request.url, &inspection.tree.url))
    }

    fn request_failure(self, request: &Request) -> Safe {
        match (&request.status, &request.failure) {
            (Some((status @ 400.., _)), _) => safe!("HTTP {}", status),
            (_, Some(error)) => self.network_error(error),
            _ => Safe::default(),
        }
    }

    fn slow_request(self, request: &Request, inspection: &Inspection) -> Safe {
        let state = if request.ended.is_none() { "unanswered for " } else { "" };
        safe!(
            "{} {}{}",
            self.request_on_page(request, inspection),
            state,
            duration(request.waited().unwrap_or_default())
        )
    }

    /// That the lines of some rules count in what a server made of their files.
    fn lines_as_served<'a>(self, rules: impl Iterator<Item = &'a Rule>) -> Option<Safe> {
        let mut files: Vec<&str> =
            rules.filter(|rule| rule.is_line_as_served).filter_map(|rule| Some(&*rule.place.as_ref()?.file)).collect();
        files.sort_unstable();
        files.dedup();
        let files = first_few(files.into_iter().map(|file| self.inline(file, 100)).collect());
        (!files.is_empty()).then(|| safe!("(no source map for {}: lines count in the CSS as served)", files))
    }
}
