//! Whether a ref still means what the reader was told: the same control, for the same record, on the same subject.

mod ages;
mod compare;
pub mod description;
mod facts;
mod knowledge;
mod record;
mod redraw;
mod subject;
mod surroundings;

use std::collections::HashMap;
use std::sync::Arc;

use self::compare::{Comparison, Series};
use self::facts::{Fact, Kind, are_equal, bounded, facts_of};
pub(crate) use self::knowledge::{Knowledge, Report};
use self::record::{Place, Records, is_named_by_content, series_of};
pub(crate) use self::redraw::counterparts;
use self::subject::{PageMark, Subject, Subjects};
use crate::named::Wording;
use crate::text::{clip, quote, squash};
use crate::tree::{Flags, Key, Node};
use crate::{Role, Safe, safe};

/// In characters: a name and a little more, which is enough to know a record again.
const LONGEST_RECORD_NAME: usize = 40;
/// A record is named by what it does not share with so many of the first in its series.
const NEIGHBOURS_COMPARED: usize = 4;

/// An element as the reader knows it.
#[derive(Clone, Debug)]
pub(crate) struct Fingerprint {
    pub role: Role,
    pub name: Box<str>,
    pub href: Box<str>,
    place: Option<Place>,
    record: Arc<[Fact]>,
    /// How many members its record's series had.
    series_length: usize,
    /// It is a field, and other records had one of its name.
    has_alike: bool,
    subject: Arc<Subject>,
    /// The newest element of its document at the time.
    newest: u32,
    /// A link of the site's chrome, which means the same on the next page.
    pub chrome: bool,
    /// The page that it was on.
    pub page: u32,
}

/// What about an element is not as the reader was told.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Difference {
    /// Its role or its name.
    Itself,
    Record,
    Subject,
}

/// Takes and checks fingerprints in one tree. Its methods take the path from the root to an element.
pub(crate) struct Identifier<'a> {
    root: &'a Node,
    knowledge: &'a Knowledge,
    records: Records,
    subjects: Subjects,
    series: HashMap<Key, Series>,
}

impl<'a> Identifier<'a> {
    pub fn new(root: &'a Node, knowledge: &'a Knowledge) -> Self {
        let subjects = Subjects::new(PageMark::of(root, knowledge.address_of(root)));
        Self { root, knowledge, records: Records::default(), subjects, series: HashMap::new() }
    }

    pub fn fingerprint(&mut self, path: &[&Node]) -> Fingerprint {
        let node = path[path.len() - 1];
        let place = self.records.find(path);
        let document = path.iter().find(|outer| outer.key.doc == node.key.doc).unwrap_or(&node);
        Fingerprint {
            role: node.role,
            name: name_of(node),
            href: node.extra().href.as_str().into(),
            place,
            record: place.map(|place| self.records.facts(path, place)).unwrap_or_default(),
            series_length: place.and_then(|place| series_of(path, place)).map_or(0, |series| series.children.len()),
            has_alike: node.is_field() && self.records.has_alike(path),
            subject: self.subject(path, place),
            newest: document.sums.newest,
            chrome: is_chrome_link(path),
            page: self.root.key.doc,
        }
    }

    fn subject(&mut self, path: &[&Node], place: Option<Place>) -> Arc<Subject> {
        let depth = place.and_then(|place| place.depth_in(path));
        self.subjects.of(&path[..depth.unwrap_or(path.len() - 1)], depth.is_some())
    }

    /// Where an element's record is now. The told place comes first: a card stays one when its siblings have gone.
    fn place(&mut self, told: &Fingerprint, path: &[&Node]) -> Option<Place> {
        told.place.filter(|place| place.depth_in(path).is_some()).or_else(|| self.records.find(path))
    }

    /// What keeps an element from being the one that the reader was told of, if anything does.
    pub fn difference(&mut self, told: &Fingerprint, path: &[&Node]) -> Option<Difference> {
        if !has_name(told, path[path.len() - 1]) {
            Some(Difference::Itself)
        } else if !self.compare_records(told, path, |comparison| comparison.is_same_record())
            && !self.was_lone_and_same(told, path[path.len() - 1].key)
        {
            Some(Difference::Record)
        } else if !self.has_subject(told, path) && !self.had_subject(told, path[path.len() - 1].key) {
            Some(Difference::Subject)
        } else {
            None
        }
    }

    /// Whether an element's record is the told one to the letter, or else passes the test.
    fn compare_records(&mut self, told: &Fingerprint, path: &[&Node], test: impl Fn(&Comparison) -> bool) -> bool {
        let place = self.place(told, path);
        let now = place.map(|place| self.records.facts(path, place)).unwrap_or_default();
        if are_equal(&told.record, &now) {
            return true;
        }
        let (series, none) = (place.and_then(|place| series_of(path, place)), Series::default());
        let depth = place.and_then(|place| place.depth_in(path));
        let member = depth.map(|depth| path[depth]);
        // Work may have used up the control itself, as Add gives way to what it has added.
        let before: &[Fact] = if place == told.place { &told.record } else { &[] };
        let is_in_record = |key: &Key| {
            member.is_some_and(|member| member.get(*key).is_some())
                || now.iter().chain(before).any(|fact| fact.owner == *key)
        };
        test(&Comparison {
            told: &told.record,
            now: &now,
            series: match series {
                Some(series) => self.series.entry(series.key).or_insert_with(|| Series::of(series, self.knowledge)),
                None => &none,
            },
            has_same_length: series.map_or(0, |series| series.children.len()) == told.series_length,
            was_worked: self.knowledge.worked.iter().any(is_in_record),
            knowledge: self.knowledge,
            path: &path[..depth.map_or(0, |depth| depth + 1)],
        })
    }

    /// Whether the page around an element is about what it was, or about what the reader has been told since.
    fn has_subject(&mut self, told: &Fingerprint, path: &[&Node]) -> bool {
        let node = path[path.len() - 1];
        if !node.is_control() || is_plain_link(node) && *node.extra().href == *told.href {
            return true;
        }
        let place = self.place(told, path);
        let now = self.subject(path, place);
        if let Some((was, page)) = told.subject.page.zip(now.page) {
            if was != page && self.knowledge.has_arrived_at(&page) && !self.knowledge.has_arrived_at(&was) {
                return true;
            }
            if was.has_other_address(&page) && was.content != page.content {
                return false;
            }
        }
        let was_shown = |title: &&Fact| self.knowledge.was_shown_in(title, title.owner);
        told.subject.new_titles(&now, place.is_some()).iter().all(was_shown)
    }

    /// Whether it was so when this call began to work the page. Where the page has gone since is the reader's doing.
    fn had_subject(&self, told: &Fingerprint, element: Key) -> bool {
        let Some(page) = &self.knowledge.page_before_work else { return false };
        let Some(path) = page.root.path_to(element) else { return false };
        Identifier::new(&page.root, self.knowledge).has_subject(told, &path)
    }

    /// Whether a control that has none like it had its record when this call began to work the page. The text beside
    /// such a control, as a total is beside Pay, changes with what the reader does elsewhere.
    fn was_lone_and_same(&self, told: &Fingerprint, element: Key) -> bool {
        let Some(page) = &self.knowledge.page_before_work else { return false };
        let Some(path) = page.root.path_to(element) else { return false };
        let mut then = Identifier::new(&page.root, self.knowledge);
        let member = told.place.and_then(|place| place.depth_in(&path)).map(|depth| path[depth]);
        member.is_some_and(|member| member.role == Role::Generic && !member.is_control())
            && !then.records.has_alike(&path)
            && then.compare_records(told, &path, |comparison| comparison.is_same_record())
    }

    /// The one element, made since, that has taken the place of one that is gone: the same control for the same record.
    pub fn twin(&mut self, told: &Fingerprint, gone: Key) -> Option<Key> {
        let (mut identical, mut updated) = (Vec::new(), Vec::new());
        let root = self.root;
        root.visit(&mut |path| {
            let node = path[path.len() - 1];
            if node.key.doc != gone.doc
                || node.role != told.role
                || *node.extra().href != *told.href
                || !has_name(told, node)
            {
                return;
            }
            let is_updated = |comparison: &Comparison| {
                // With no anchor, a new element that says something else is another record, whatever a digest has shown.
                if comparison.has_anchor() { comparison.is_same_record() } else { comparison.is_explained() }
            };
            if self.compare_records(told, path, |_| false) {
                identical.push(path.to_vec());
            } else if self.compare_records(told, path, is_updated) {
                updated.push(path.to_vec());
            }
        });
        if identical.is_empty() || has_age(told) {
            identical.append(&mut updated);
        }
        let [path] = &identical[..] else { return None };
        let twin = path[path.len() - 1];
        (twin.key.id > told.newest && (self.has_subject(told, path) || self.had_subject(told, gone)))
            .then_some(twin.key)
    }

    /// The one control, made since, that a person would use in place of one that is gone. Unlike a twin it may be of
    /// another make or on a page that was loaded again, so it is only offered.
    pub fn replacement(&mut self, told: &Fingerprint, gone: Key) -> Option<Key> {
        let wording = Wording::of_name(&told.name);
        let mut alike = Vec::new();
        let root = self.root;
        root.visit(&mut |path| {
            let node = path[path.len() - 1];
            let is_new = node.key.doc != gone.doc || node.key.id > told.newest;
            if node.key.id != 0 && is_new && node.is_control() && wording.is_decorated_as(&node.label()) {
                alike.push(path.to_vec());
            }
        });
        // What stands around a form's field is drawn anew with it. In a list, another row's control is no replacement.
        let is_lone = alike.len() == 1 && (told.place.is_none() || told.role.is_field() && !told.has_alike);
        alike.retain(|path| {
            (is_lone
                || self.compare_records(told, path, |comparison| {
                    comparison.has_kept_name() && comparison.is_same_record()
                }))
                && self.has_subject(told, path)
        });
        let [path] = &alike[..] else { return None };
        path.last().map(|node| node.key).filter(|_| !told.name.is_empty())
    }

    /// Whether the new element in the place of one that is gone is what the reader was told of that one, to the letter.
    pub fn is_redrawn(&mut self, told: &Fingerprint, gone: Key, path: &[&Node]) -> bool {
        let node = path[path.len() - 1];
        let is_new = node.key.doc == gone.doc && node.key.id > told.newest && self.root.get(gone).is_none();
        if !is_new || has_age(told) || !has_name(told, node) || *node.extra().href != *told.href {
            return false;
        }
        // What the reader has just worked may have been used up, and an equal one have moved into its place.
        if self.knowledge.worked.contains(&gone) {
            return self.twin(told, gone) == Some(node.key);
        }
        self.compare_records(told, path, |_| false) && self.has_subject(told, path)
    }

    /// The titles that an element stands under, innermost first.
    pub fn titles(&mut self, told: &Fingerprint, path: &[&Node]) -> Vec<Safe> {
        let place = self.place(told, path);
        self.subject(path, place)
            .titles
            .iter()
            .map(|title| quote(&clip(&title.text, 2 * LONGEST_RECORD_NAME)))
            .collect()
    }

    /// An element's record in a few words, unless that is a row.
    pub fn card_name(&mut self, told: &Fingerprint, path: &[&Node]) -> Option<Safe> {
        let place =
            self.place(told, path).filter(|place| place.depth_in(path).is_some_and(|at| path[at].role != Role::Row));
        name_record(&mut self.records, path, place?)
    }
}

/// Rows that differ only in their ages may each read now as another did.
fn has_age(told: &Fingerprint) -> bool {
    told.record.iter().any(|fact| fact.moment.is_none() && ages::are_ages(&fact.text, &fact.text))
}

fn name_of(node: &Node) -> Box<str> {
    if node.is_control() { bounded(&node.label()) } else { bounded(&node.name) }
}

/// A script may give a field suggestions, and a list may make another of its rows the one that takes the keyboard.
fn has_role(told: &Fingerprint, node: &Node) -> bool {
    let takes_text = |role: Role| role.is_text_box() || role == Role::Combobox;
    let is_pressed = |role: Role| matches!(role, Role::Button | Role::Generic | Role::Listitem);
    node.role == told.role
        || takes_text(told.role) && takes_text(node.role)
        || is_pressed(told.role) && is_pressed(node.role) && !told.name.is_empty()
}

fn has_name(told: &Fingerprint, node: &Node) -> bool {
    // The content of such a control is compared as part of its record.
    if is_named_by_content(node) && told.place.is_some() {
        return has_role(told, node);
    }
    // What was a control while it had the keyboard still has the text that named it.
    let is_plain_now = told.role != node.role && !node.is_control();
    let name = if is_plain_now { bounded(&node.label()) } else { name_of(node) };
    // "Snooze 1 minute" and "10%" are not "Snooze 2 minutes" and "20%", so only an age counts here.
    has_role(told, node) && (name == told.name || ages::are_ages(&told.name, &name))
}

/// Whether a link's address alone says what it does.
pub(crate) fn is_plain_link(node: &Node) -> bool {
    let href = &node.extra().href;
    node.role == Role::Link && href.starts_with("http") && !href.ends_with('#')
}

/// Whether a path ends in such a link, in the site's chrome.
pub(crate) fn is_chrome_link(path: &[&Node]) -> bool {
    path.last().is_some_and(|node| is_plain_link(node))
        && path.iter().any(|outer| outer.role.is_chrome() || outer.is(Flags::CHROME))
}

/// The record of a control that is one of several alike, in a few words: `row "Ann Lee | Oslo"`.
pub(crate) fn record_name(path: &[&Node]) -> Option<Safe> {
    let mut records = Records::default();
    let place = records.find(path).filter(|_| records.has_alike(path))?;
    name_record(&mut records, path, place)
}

fn name_record(records: &mut Records, path: &[&Node], place: Place) -> Option<Safe> {
    let (control, member) = (path.last()?, path[place.depth_in(path)?]);
    let neighbours = series_of(path, place).into_iter().flat_map(|series| &series.children);
    let neighbours: Vec<Vec<Fact>> = neighbours
        .filter(|other| other.key != member.key && other.role == member.role && other.sums.controls > 0)
        .take(NEIGHBOURS_COMPARED)
        .map(|other| facts_of([&**other], other.key))
        .collect();
    let is_shared = |fact: &Fact| {
        !neighbours.is_empty() && neighbours.iter().all(|facts| facts.iter().any(|other| other.text == fact.text))
    };
    let facts = records.facts(path, place);
    let says = |fact: &&Fact| {
        matches!(fact.kind, Kind::Text | Kind::Value) && fact.owner != control.key && !fact.text.is_empty()
    };
    let mut texts: Vec<&str> =
        facts.iter().filter(says).filter(|fact| !is_shared(fact)).map(|fact| &*fact.text).collect();
    if texts.is_empty() {
        texts = facts.iter().filter(says).map(|fact| &*fact.text).collect();
    }
    let word = if member.role == Role::Row { "row" } else { "item" };
    (!texts.is_empty()).then(|| safe!("{} {}", word, quote(&clip(&squash(&texts.join(" | ")), LONGEST_RECORD_NAME))))
}
