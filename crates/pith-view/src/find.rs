//! Searching a whole page, folds and frames included.

mod pattern;

use std::ops::Range;

use unicode_segmentation::UnicodeSegmentation;

pub(crate) use self::pattern::Pattern;
use crate::budget::{Budget, largest};
use crate::draw::columns;
use crate::handles::{Mark, unmarked};
use crate::line::{self, LineWriter};
use crate::outline::{Item, Kind, Outline, Zone};
use crate::text::{DIRECTION_MARKS, clip, counted, inline, loose, quote, squash, without_invisible};
use crate::tree::{Flags, Node, Tree};
use crate::viewer::Viewer;
use crate::{Role, Safe, safe};

/// Matches past this many are counted but not listed.
const MOST_LISTED: usize = 20_000;
/// So many of a text's matches are graded. A pattern such as `.` has one for each character.
const MOST_GRADED: usize = 8;
/// With at most so many matches, each is worth its address and the line that follows it.
const FEW_MATCHES: usize = 3;
/// In bytes: a line that is shorter may be a label, and the line after it is given if it is shorter than the next.
const LONGEST_LABEL: usize = 60;
const LONGEST_ANSWER: usize = 300;
/// So many matching options of one list are named, each cut at so many characters.
const MOST_OPTIONS: usize = 5;
const LONGEST_OPTION: usize = 80;
/// In characters: of the columns, and of the heading, that a match stands under.
const LONGEST_COLUMNS: usize = 400;
const LONGEST_HEADING: usize = 60;
/// In bytes. No match is shorter, which bounds how many are tried against a budget.
const SHORTEST_MATCH: usize = 8;

/// A pattern that cannot be used.
#[derive(Debug, thiserror::Error)]
#[error("the pattern cannot be used ({0}); simplify it, or search for plain `text`")]
pub struct BadPattern(Safe);

/// What to search for.
#[derive(Clone, Debug)]
pub struct Query {
    pattern: Pattern,
    /// The words as names are compared; empty for a regular expression.
    words: String,
}

impl Query {
    /// Text, in any case, with any white space and any marks of direction.
    pub fn text(text: &str) -> Result<Self, BadPattern> {
        let marks = String::from_iter(DIRECTION_MARKS);
        let seen = without_invisible(text).0.replace(DIRECTION_MARKS, "");
        // Within a word, a mark stands beside a sign: `-5`, `120₪`.
        let pattern = |word: &str| {
            let parts: Vec<String> = word.split_word_bounds().map(regex::escape).collect();
            parts.join(&format!("[{marks}]?"))
        };
        let words: Vec<String> = seen.split_whitespace().map(pattern).collect();
        Ok(Self { words: loose(text), ..Self::compile(&format!("(?i){}", words.join(&format!(r"[\s{marks}]*"))))? })
    }

    /// A regular expression, bare or as `/source/flags`.
    pub fn regex(source: &str) -> Result<Self, BadPattern> {
        let literal = source.strip_prefix('/').and_then(|rest| rest.rsplit_once('/'));
        match literal.filter(|(_, flags)| flags.chars().all(|flag| "dgimsuvy".contains(flag))) {
            Some((source, flags)) if flags.contains('i') => Self::compile(&format!("(?i){source}")),
            Some((source, _)) => Self::compile(source),
            None => Self::compile(source),
        }
    }

    fn compile(source: &str) -> Result<Self, BadPattern> {
        Ok(Self { pattern: Pattern::new(source)?, words: String::new() })
    }

    /// Fails if its pattern took too long on some text, so that matches may have been missed.
    pub fn check(&self) -> Result<(), BadPattern> {
        self.pattern.check()
    }

    /// Whether any text at or below the node matches.
    pub fn is_in(&self, node: &Node) -> bool {
        self.pattern.is_match(&node.content(usize::MAX))
            || !node.select(&|inner| self.pattern.is_match(&inner.name)).is_empty()
    }

    /// The words that are sought, unless it is a pattern.
    pub fn plain_text(&self) -> Option<&str> {
        Some(&*self.words).filter(|words| !words.is_empty())
    }

    /// Whether the text matches.
    pub fn matches(&self, text: &str) -> bool {
        self.pattern.is_match(text)
    }

    /// 3 for the whole text, 2 for whole words, 1 for a part, 0 for no match.
    fn grade(&self, text: &str) -> u32 {
        let edge = |c: Option<char>| !c.is_some_and(char::is_alphanumeric);
        let grade = |found: Range<usize>| {
            let whole = edge(text[..found.start].chars().next_back()) && edge(text[found.end..].chars().next());
            if found.len() >= text.trim().len() { 3 } else { 1 + u32::from(whole) }
        };
        self.pattern.first_matches(text, MOST_GRADED).into_iter().map(grade).max().unwrap_or(0)
    }
}

/// Matches, best first, each as whole lines with marks.
#[derive(Debug, Default)]
pub struct Found {
    /// What each stands under, and the match itself.
    matches: Vec<(String, String)>,
    /// How many there are.
    pub total: usize,
    whole: bool,
}

impl Found {
    /// Whether something matched with all of its text.
    pub fn has_whole_match(&self) -> bool {
        self.whole
    }

    /// Whether that is the only match, so that the search has found the very thing that it was after.
    pub fn is_one_whole_match(&self) -> bool {
        self.whole && self.total == 1
    }

    /// Whether a match has something to act on.
    pub fn has_controls(&self) -> bool {
        self.matches.iter().any(|(_, text)| text.contains(crate::handles::OPEN))
    }

    fn write(&self, range: std::ops::Range<usize>) -> String {
        let (mut lines, mut last) = (Vec::new(), "");
        for (context, text) in &self.matches[range] {
            if context != last && !context.is_empty() {
                lines.push(context.clone());
            }
            last = context;
            lines.push(if context.is_empty() { text.clone() } else { format!(" {text}") });
        }
        lines.join("\n")
    }

    /// Every match.
    pub fn all(&self) -> Safe {
        Safe::vouched(self.write(0..self.matches.len()))
    }
}

impl Viewer {
    /// Searches the page's text across inline markup, its lines as a view prints them, and its links' addresses.
    pub fn find(&self, tree: &Tree, within: &Node, query: &Query) -> Found {
        let outline = Outline::of_page(within);
        let items = &outline.items;
        let line_writer = self.line_writer(tree);
        let plain: Vec<String> = items.iter().map(|item| line::plain(&item.pieces)).collect();
        let mut hits: Vec<(u32, usize, bool)> = Vec::new();
        for (at, item) in items.iter().enumerate().filter(|(_, item)| item.kind != Kind::Group) {
            let pieces = item.pieces.iter().map(|piece| match piece {
                line::Piece::Text(text) => query.grade(text),
                line::Piece::Node(node) => query.grade(&node.label()),
                _ => 0,
            });
            let mut grade = query.grade(&plain[at]);
            grade = if grade > 0 {
                pieces.fold(grade, u32::max)
            } else {
                query.grade(&unmarked(&item.write(line_writer))).min(2)
            };
            let goes_on = |next: &Item| {
                next.kind == Kind::Continuation || next.kind == Kind::Pre && std::ptr::eq(next.node, item.node)
            };
            let across = |gap: &&str| {
                query
                    .pattern
                    .first_matches(&[&*plain[at], &plain[at + 1]].join(gap), 1)
                    .iter()
                    .any(|found| found.start < plain[at].len())
            };
            let runs_on = grade == 0 && items.get(at + 1).is_some_and(goes_on) && [" ", ""].iter().any(across);
            let hidden = || item.controls().any(|node| options(node, query).next().is_some());
            let addressed = || {
                query.words.contains(['/', '.'])
                    && item.controls().any(|node| query.pattern.is_match(&node.extra().href))
            };
            if grade > 0 || runs_on || hidden() || addressed() {
                let content = u32::from(!matches!(item.zone, Zone::Chrome | Zone::Footer));
                let control = u32::from(item.controls().any(|node| query.grade(&node.label()) > 0));
                hits.push((grade * 4 + content * 2 + control, at, runs_on));
            }
        }
        hits.sort_by_key(|&(score, at, _)| (std::cmp::Reverse(score), at));
        let total = hits.len();
        // Addresses are dear, so they go with a few matches, or with a search for one.
        let addressed = total <= FEW_MATCHES || query.words.contains('/');
        let line_writer = LineWriter { addresses: Some(&query.pattern).filter(|_| addressed), ..line_writer };
        let write = |&(_, at, runs_on): &(u32, usize, bool)| {
            let item = &items[at];
            let whole = || item.controls().any(|node| query.grade(&node.label()) == 3);
            let mut text = item.write(LineWriter {
                addresses: line_writer.addresses.or(whole().then_some(&query.pattern)),
                ..line_writer
            });
            // A heading, a term or a label alone says little: what follows it is the answer.
            let label = item.kind != Kind::Row
                && item.controls().next().is_none()
                && plain[at].len() < LONGEST_LABEL
                && total <= FEW_MATCHES
                && !hits.iter().any(|hit| hit.1 == at + 1);
            let next = (at + 1..items.len()).find(|&next| items[next].kind != Kind::Group);
            if let Some(next) = next.filter(|&next| runs_on || label && items[next].cost() < LONGEST_ANSWER) {
                text += &format!("\n  {}", items[next].write(self.line_writer(tree)));
            }
            for node in item.controls() {
                let found: Vec<Safe> =
                    options(node, query).take(MOST_OPTIONS).map(|name| quote(&clip(name, LONGEST_OPTION))).collect();
                if !found.is_empty() {
                    text += &safe!(" has {}", Safe::join(found, ", "));
                }
            }
            (context(&outline, at, &plain), text)
        };
        Found {
            matches: hits.iter().take(MOST_LISTED).map(write).collect(),
            total,
            whole: hits.first().is_some_and(|(score, ..)| score / 4 == 3),
        }
    }

    /// The first matches that fit, at most `limit`, and a fold for the others; with marks.
    pub fn list(&mut self, tree: &Tree, found: &Found, limit: usize, budget: Budget) -> Safe {
        let listed = found.matches.len();
        let text = |count: usize, id: u32| {
            let unlisted = if found.total > listed { format!(", the first {listed} of them") } else { String::new() };
            let rest =
                (count < listed).then(|| format!("\n{} more{unlisted} {}", found.total - count, Mark::Text(id, 0)));
            let count_line =
                if found.total == 1 { String::new() } else { format!("{}\n", counted(found.total, "matching line")) };
            format!("{count_line}{}{}", found.write(0..count), rest.unwrap_or_default())
        };
        let most = listed.min(limit).min(budget.reach() / SHORTEST_MATCH);
        let count = largest(most, |count| budget.fits(&self.trial(&text(count, 0), &|_, _| None))).max(1).min(listed);
        let id = if count < listed { self.keep(Some(&tree.root), &found.write(count..listed)) } else { 0 };
        Safe::vouched(text(count, id))
    }
}

/// The options of a long `<select>` that match; its line does not show them.
fn options<'a>(node: &'a Node, query: &'a Query) -> impl Iterator<Item = &'a str> {
    let folded = node.children.iter().filter(|_| node.is(Flags::NATIVE) && !line::has_few_options(node));
    folded.map(|option| &*option.name).filter(|name| query.pattern.is_match(name))
}

/// What a line stands under: its table's columns, its heading or its part of the page.
fn context(outline: &Outline, at: usize, plain: &[String]) -> String {
    let describe = |at: usize| {
        let item = &outline.items[at];
        match item.kind {
            Kind::Table if item.pieces.is_empty() => None,
            Kind::Table => Some(format!("columns: {}", inline(&columns(&item.pieces), LONGEST_COLUMNS))),
            Kind::Heading(level) => Some(format!("h{level} {}", inline(&plain[at], LONGEST_HEADING))),
            Kind::Head if item.node.role != Role::Main => {
                Some(squash(&crate::named::describe(&Node::new(Default::default(), item.node.role, &item.node.name))))
            }
            _ => None,
        }
    };
    let heading = matches!(outline.items[at].kind, Kind::Heading(_));
    outline.ancestors(at).filter(|_| !heading).find_map(describe).unwrap_or_default()
}
