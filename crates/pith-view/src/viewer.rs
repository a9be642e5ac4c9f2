//! One reader's memory: the handles it was given, what it was told of each, and the long texts it may go on with.

use std::collections::{BTreeMap, HashMap, HashSet, VecDeque};
use std::sync::Arc;

use crate::budget::{Budget, largest};
use crate::handles::{CLOSE, Handles, Mark, Meaning, OPEN, Span, replace_marks};
use crate::identity::{Difference, Fingerprint, Identifier, Knowledge, counterparts, is_chrome_link, is_plain_link};
use crate::line::LineWriter;
use crate::text::{counted, head, inline, quote};
use crate::tree::{Holds, Key, Node, Tree};
use crate::{Role, Safe, safe};

/// Long texts are kept for their folds up to this many bytes and texts; the newest is always kept.
const KEPT_BYTES: usize = 16 << 20;
const KEPT_TEXTS: usize = 200;
/// In bytes: enough of a name to know a refused ref again.
const LONGEST_NAME_QUOTED: usize = 80;
/// In characters: enough of what was given for a ref to see what is wrong with it.
const LONGEST_HANDLE_QUOTED: usize = 60;
/// In bytes. The rest of a text is counted in KB from here on, where rounding no longer halves it.
const COUNTED_IN_KB: usize = 2048;
/// A text is cut at a line end if that keeps so many tenths of what fits, or else at a space. A whole line is worth more.
const TENTHS_FOR_A_LINE: usize = 6;
const TENTHS_FOR_A_WORD: usize = 8;
/// A mark is at most about so many times as long as the handle that takes its place.
const MARK_SHRINKAGE: usize = 4;

/// Why a handle cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Stale {
    /// It was never given.
    #[error("{handle} is not a known ref or fold")]
    Unknown {
        /// The handle as it was asked for.
        handle: Safe,
    },
    /// Its element or text is no longer there.
    #[error("{was} is gone from the page")]
    Gone {
        /// The handle, with the role and name that the reader was told, if any.
        was: Safe,
    },
    /// Its element is no longer there, and another may have taken its place.
    #[error("{was} is gone from the page")]
    Replaced {
        /// The handle, with the role and name that the reader was told.
        was: Safe,
        /// The line that holds the other, with marks.
        now: Safe,
    },
    /// Its element now stands for something else.
    #[error("{was} has changed")]
    Changed {
        /// The handle, with the role and name that the reader was told.
        was: Safe,
        /// The line that holds the element now, with marks.
        now: Safe,
    },
    /// A fold was given where an element is needed.
    #[error("{handle} is a fold")]
    Fold {
        /// The fold's handle.
        handle: Safe,
    },
}

struct Kept {
    id: u32,
    text: Arc<str>,
    /// The page that its refs were written from, while that is open.
    root: Option<Arc<Node>>,
}

/// Turns trees into replies for one reader.
#[derive(Default)]
pub struct Viewer {
    pub(crate) handles: Handles,
    foreign: bool,
    kept: VecDeque<Kept>,
    texts: u32,
    pub(crate) knowledge: Knowledge,
    /// The origin of the page last seen, and signatures of the lines of its chrome.
    pub(crate) chrome: (String, HashSet<u64>),
}

/// Names a range of the outline at hand.
pub(crate) type Spans<'a> = &'a dyn Fn(usize, usize) -> Option<Span>;

impl Viewer {
    /// For trees whose nodes carry another server's refs. Those are printed as they are, and folds are `[+p1]`.
    pub fn foreign() -> Self {
        Self { foreign: true, ..Self::default() }
    }

    pub(crate) fn line_writer<'a>(&self, tree: &'a Tree) -> LineWriter<'a> {
        LineWriter { tree, foreign: self.foreign, addresses: None }
    }

    fn letter(&self) -> char {
        if self.foreign { 'p' } else { 'e' }
    }

    /// The number in `e12`, `[e12]`, `+e12`, `ref=e12` and the like.
    fn number_in(&self, handle: &str) -> Option<u32> {
        let bare = handle.trim().trim_start_matches(['[', '+', '@']).trim_end_matches(']');
        let bare = bare.strip_prefix("aria-ref=").or(bare.strip_prefix("ref=")).unwrap_or(bare);
        bare.strip_prefix(self.letter()).filter(|digits| digits.bytes().all(|b| b.is_ascii_digit()))?.parse().ok()
    }

    /// Whether the text has the form of a ref or a fold.
    pub fn is_handle(&self, text: &str) -> bool {
        self.number_in(text).is_some()
    }

    /// Whether the text names a fold.
    pub fn is_fold(&self, text: &str) -> bool {
        self.meaning(text).is_ok_and(|(_, meaning)| !matches!(meaning, Meaning::Element(_)))
    }

    /// Whether the text names the rest of a long result, which opens without a page.
    pub fn is_text_fold(&self, text: &str) -> bool {
        matches!(self.meaning(text), Ok((_, Meaning::Text(..))))
    }

    pub(crate) fn meaning(&self, handle: &str) -> Result<(u32, Meaning), Stale> {
        let number =
            self.number_in(handle).ok_or_else(|| Stale::Unknown { handle: inline(handle, LONGEST_HANDLE_QUOTED) })?;
        let name = Safe::vouched(format!("{}{number}", self.letter()));
        match self.handles.entries.get(&number) {
            Some(entry) => Ok((number, entry.meaning)),
            None if (1..=self.handles.last).contains(&number) => Err(Stale::Gone { was: name }),
            None => Err(Stale::Unknown { handle: name }),
        }
    }

    /// The document that a ref's element was last seen in.
    pub fn document_of(&self, handle: &str) -> Option<u32> {
        self.handles.entries.get(&self.number_in(handle)?)?.told.as_ref().map(|told| told.page)
    }

    /// The element that a ref was given for, whatever has become of it.
    pub fn element_of(&self, handle: &str) -> Option<Key> {
        match self.meaning(handle) {
            Ok((_, Meaning::Element(key))) => Some(key),
            _ => None,
        }
    }

    /// The element that a ref means, if it is still what the reader was told.
    pub fn resolve<'a>(&mut self, tree: &'a Tree, handle: &str) -> Result<&'a Node, Stale> {
        let (number, meaning) = self.meaning(handle)?;
        let (Meaning::Element(key) | Meaning::Detail(key)) = meaning else {
            return Err(Stale::Fold { handle: safe!("e{}", number) });
        };
        self.note_capture(tree);
        let told = self.handles.entries.get(&number).and_then(|entry| entry.told.as_deref());
        let Some(told) = told else { return tree.root.get(key).ok_or(Stale::Gone { was: safe!("e{}", number) }) };
        let was = safe!("e{} ({} {})", number, told.role, quote(head(&told.name, LONGEST_NAME_QUOTED)));
        let mut identifier = Identifier::new(&tree.root, &self.knowledge);
        if let Some(path) = tree.root.path_to(key) {
            let Some(difference) = identifier.difference(told, &path) else { return Ok(path[path.len() - 1]) };
            let mut now = self.in_context(tree, key);
            if difference == Difference::Subject {
                now = safe!("{}\n{}", crate::page_line(tree, Budget::default()), now);
                for title in identifier.titles(told, &path) {
                    now.push(safe!(" under {}", title));
                }
            } else if let Some(card) = identifier.card_name(told, &path).filter(|_| difference == Difference::Record) {
                now.push(safe!(" in {}", card));
            }
            return Err(Stale::Changed { was, now });
        }
        let successor = if told.page == tree.root.key.doc { identifier.twin(told, key) } else { same_link(told, tree) };
        let Some(successor) = successor.and_then(|key| tree.root.get(key)) else {
            return Err(match identifier.replacement(told, key) {
                Some(other) => Stale::Replaced { was, now: self.in_record(tree, other) },
                None => Stale::Gone { was },
            });
        };
        self.handles.rebind(number, successor.key);
        self.remember(&tree.root, &BTreeMap::from([(successor.key, number)]));
        Ok(successor)
    }

    /// Lets refs keep their numbers where the page has drawn their elements anew just as they were.
    pub fn follow_redraw(&mut self, before: &Tree, after: &Tree) {
        if before.root.key != after.root.key || before.url != after.url {
            return;
        }
        let number_of = |key: Key| self.handles.number_of(Meaning::Element(key));
        let pairs = counterparts(&before.root, &after.root).into_iter().filter(|&(_, new)| number_of(new).is_none());
        let candidates: BTreeMap<Key, u32> = pairs.filter_map(|(old, new)| Some((new, number_of(old)?))).collect();
        if candidates.is_empty() {
            return;
        }
        self.note_capture(after);
        let mut identifier = Identifier::new(&after.root, &self.knowledge);
        let mut redrawn = BTreeMap::new();
        visit_among(&after.root, &candidates, &mut Vec::new(), &mut |path, number| {
            if let Some(entry) = self.handles.entries.get(&number)
                && let (Meaning::Element(gone), Some(told)) = (entry.meaning, &entry.told)
                && identifier.is_redrawn(told, gone, path)
            {
                redrawn.insert(path[path.len() - 1].key, number);
            }
        });
        for (&key, &number) in &redrawn {
            self.handles.rebind(number, key);
        }
        self.remember(&after.root, &redrawn);
    }

    /// Lets the refs of the last page's chrome stand for the same links on this one.
    pub(crate) fn carry_over<'a>(&mut self, page: u32, from: u32, links: impl Iterator<Item = &'a Node>) {
        let earlier = self.handles.entries.iter().filter_map(|(&number, entry)| {
            let told = entry.told.as_ref().filter(|told| told.page == from && told.role == Role::Link)?;
            Some(((told.href.clone(), told.name.clone()), number))
        });
        let mut earlier: HashMap<_, u32> = earlier.collect();
        for link in links.filter(|link| is_plain_link(link)) {
            let Some(number) = earlier.remove(&(link.extra().href.as_str().into(), link.name.clone())) else {
                continue;
            };
            self.handles.rebind(number, link.key);
            if let Some(told) = self.handles.entries.get_mut(&number).and_then(|entry| entry.told.as_mut()) {
                (told.page, told.chrome) = (page, true);
            }
        }
    }

    /// Notes that the reader sets a field, whose new value therefore does not make its row another record.
    pub fn note_own_change(&mut self, field: Key) {
        self.knowledge.note_field(field);
    }

    /// Notes that the reader is about to work an element. Where the page goes during the rest of the call, and what
    /// changes in that element's record, is then taken for the reader's own doing.
    pub fn note_work(&mut self, tree: &Arc<Tree>, element: Key) {
        self.knowledge.note_work(tree, element);
    }

    /// Notes a capture's address, which is part of what the refs written from it mean.
    pub(crate) fn note_capture(&mut self, tree: &Tree) {
        self.knowledge.note_address(tree);
    }

    /// Ends a call, and bounds the memory of pages that were left; `open` are the documents that were not, and
    /// `last_page` is what the call last saw.
    pub fn forget_old(&mut self, open: &[u32], last_page: Option<&Tree>) {
        self.knowledge.end_call(last_page.is_some_and(|tree| tree.modal().is_some()));
        self.handles.forget_old(open);
        for kept in &mut self.kept {
            kept.root.take_if(|root| !open.contains(&root.key.doc));
        }
    }

    fn meaning_of(mark: Mark, spans: Spans) -> Option<Meaning> {
        Some(match mark {
            Mark::Ref(key) | Mark::LongRef(key) => Meaning::Element(key),
            Mark::Detail(key) => Meaning::Detail(key),
            Mark::Range(start, end) => Meaning::Span(spans(start, end)?),
            Mark::Text(id, from) => Meaning::Text(id, from),
        })
    }

    fn spell(letter: char, mark: Mark, number: u32) -> String {
        match mark {
            Mark::Ref(_) => format!("[{letter}{number}]"),
            Mark::LongRef(_) => format!("[ref={letter}{number}]"),
            _ => format!("[+{letter}{number}]"),
        }
    }

    /// The text as it would be delivered now.
    pub(crate) fn trial(&self, text: &str, spans: Spans) -> String {
        let mut new = HashMap::new();
        replace_marks(text, |mark| {
            let Some(meaning) = Self::meaning_of(mark, spans) else { return String::new() };
            let next = self.handles.last + 1 + new.len() as u32;
            let number = self.handles.number_of(meaning).unwrap_or_else(|| *new.entry(meaning).or_insert(next));
            Self::spell(self.letter(), mark, number)
        })
    }

    /// Numbers the marks, and counts each element as told the way that `root` has it.
    pub(crate) fn deliver(&mut self, root: Option<&Node>, text: &str, spans: Spans) -> Safe {
        if let Some(root) = root {
            self.handles.forget_gone(root);
        }
        let (mut elements, letter) = (BTreeMap::new(), self.letter());
        let text = replace_marks(text, |mark| {
            let Some(meaning) = Self::meaning_of(mark, spans) else { return String::new() };
            let number = self.handles.give(meaning);
            if let Meaning::Element(key) = meaning {
                elements.insert(key, number);
            }
            Self::spell(letter, mark, number)
        });
        if let Some(root) = root.filter(|_| !elements.is_empty()) {
            self.remember(root, &elements);
        }
        Safe::vouched(text)
    }

    fn remember(&mut self, root: &Node, elements: &BTreeMap<Key, u32>) {
        let mut identifier = Identifier::new(root, &self.knowledge);
        visit_among(root, elements, &mut Vec::new(), &mut |path, number| {
            if let Some(entry) = self.handles.entries.get_mut(&number) {
                entry.told = Some(Box::new(identifier.fingerprint(path)));
            }
        });
    }

    /// Delivers text within the budget; what does not fit is kept behind a fold. Marks in it are about `tree`.
    pub fn fit(&mut self, tree: Option<&Tree>, text: &Safe, budget: Budget) -> Safe {
        if let Some(tree) = tree {
            self.note_capture(tree);
        }
        let (root, budget) = (tree.map(|tree| &tree.root), budget.usable());
        if text.len() / MARK_SHRINKAGE <= budget.reach() && budget.fits(&self.trial(text, &|_, _| None)) {
            return self.deliver(root.map(|root| &**root), text, &|_, _| None);
        }
        let id = self.keep(root, text);
        self.go_on(id, 0, budget).unwrap_or_default()
    }

    /// Keeps a text for later, and returns its id.
    pub(crate) fn keep(&mut self, root: Option<&Arc<Node>>, text: &str) -> u32 {
        self.texts += 1;
        let root = root.filter(|_| text.contains(OPEN)).cloned();
        let weight = |kept: &Kept| kept.text.len() + kept.root.as_ref().map_or(0, |root| root.sums.size as usize);
        self.kept.push_back(Kept { id: self.texts, text: text.into(), root });
        while self.kept.len() > KEPT_TEXTS
            || self.kept.len() > 1 && self.kept.iter().map(weight).sum::<usize>() > KEPT_BYTES
        {
            self.kept.pop_front();
        }
        self.texts
    }

    pub(crate) fn has_kept(&self, id: u32) -> bool {
        self.kept.iter().any(|kept| kept.id == id)
    }

    /// Delivers as much of a kept text as fits, from a byte on.
    pub(crate) fn go_on(&mut self, id: u32, from: usize, budget: Budget) -> Option<Safe> {
        let kept = self.kept.iter().find(|kept| kept.id == id)?;
        let (whole, root) = (kept.text.clone(), kept.root.clone());
        let text = whole.get(from..)?;
        let lead = if from > 0 && !whole[..from].ends_with('\n') { "…" } else { "" };
        let part = |length: usize| {
            let end = break_before(text, length);
            match text.len() - end {
                0 => format!("{lead}{text}"),
                left => {
                    let more = if left < COUNTED_IN_KB {
                        counted(left, "more byte")
                    } else {
                        safe!("{} KB more", left / 1024)
                    };
                    format!("{lead}{}\n{more} {}", text[..end].trim_end(), Mark::Text(id, from + end))
                }
            }
        };
        let most = text.len().min(budget.reach().saturating_mul(MARK_SHRINKAGE));
        let length = largest(most, |length| budget.fits(&self.trial(&part(length), &|_, _| None)));
        Some(self.deliver(root.as_deref(), &part(length), &|_, _| None))
    }
}

/// The link of this page's chrome that leads where one of an earlier page's did.
fn same_link(told: &Fingerprint, tree: &Tree) -> Option<Key> {
    let mut links = Vec::new();
    tree.root.visit(&mut |path| {
        let node = path[path.len() - 1];
        if told.chrome && *node.extra().href == *told.href && is_chrome_link(path) {
            links.push(node);
        }
    });
    links.iter().find(|link| link.name == told.name).or(links.first()).map(|link| link.key)
}

/// Visits the paths to these elements, with their numbers, and walks no part of the tree that holds none.
fn visit_among<'a>(
    node: &'a Node,
    elements: &BTreeMap<Key, u32>,
    path: &mut Vec<&'a Node>,
    visitor: &mut impl FnMut(&[&'a Node], u32),
) {
    let has_frame = node.role == Role::Iframe || node.holds(Holds::FRAME);
    let (oldest, newest) = (Key { id: node.sums.oldest, ..node.key }, Key { id: node.sums.newest, ..node.key });
    if !has_frame && node.key.id != 0 && (oldest > newest || elements.range(oldest..=newest).next().is_none()) {
        return;
    }
    path.push(node);
    if let Some(&number) = elements.get(&node.key) {
        visitor(path, number);
    }
    for child in &node.children {
        visit_among(child, elements, path, visitor);
    }
    path.pop();
}

/// Where to cut a text at or before `length`: at a line end or a space if one is near, never in a mark, never at 0.
fn break_before(text: &str, length: usize) -> usize {
    let start = head(text, length);
    if start.len() == text.len() {
        return text.len();
    }
    let near =
        |mark: char, share: usize| start.rfind(mark).map(|at| at + 1).filter(|end| end * 10 >= start.len() * share);
    let end = near('\n', TENTHS_FOR_A_LINE).or_else(|| near(' ', TENTHS_FOR_A_WORD)).unwrap_or(start.len());
    let end = start[..end].rfind(OPEN).filter(|&open| !start[open..end].contains(CLOSE)).unwrap_or(end);
    let least = if text.starts_with(OPEN) {
        text.find(CLOSE).map(|at| at + 1)
    } else {
        text.chars().next().map(char::len_utf8)
    };
    end.max(least.unwrap_or(text.len()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_result_outlives_its_page_without_holding_it() {
        let key = Key { doc: 1, id: 1 };
        let (mut viewer, tree) =
            (Viewer::default(), Tree { root: Node::new(key, Role::Button, "Go").seal(), ..Tree::default() });
        viewer.fit(
            Some(&tree),
            &Safe::vouched(format!("{}last {}", "word ".repeat(500), Mark::Ref(key))),
            Budget::tokens(100),
        );
        viewer.forget_old(&[1], None);
        assert_eq!(Arc::strong_count(&tree.root), 2);
        viewer.forget_old(&[2], None);
        assert_eq!(Arc::strong_count(&tree.root), 1);
        assert!(viewer.open(None, "e1", Budget::NONE).unwrap().contains("last"));
    }
}
