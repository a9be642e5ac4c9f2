//! What the page around a control is about: the titles that it stands under, and the page's address.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock};

use regex::Regex;
use url::Url;

use super::ages;
use super::facts::{Fact, Kind, facts_of, hash_of, lacking};
use super::record::is_record_role;
use crate::Role;
use crate::tree::{Flags, Holds, Key, Node};

/// In bytes: more than any title.
const LONGEST_TITLE: usize = 1000;
/// A title is sought among so many children of each node, and so many headings. It comes early if at all.
const SEARCHED_CHILDREN: usize = 100;
const SEARCHED_HEADINGS: usize = 30;

/// A page as a whole, in hashes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct PageMark {
    pub address: Option<u64>,
    pub title: u64,
    /// Of the start of its content.
    pub content: u64,
}

impl PageMark {
    pub fn of(root: &Node, address: Option<&str>) -> Self {
        let main = main_of(root).unwrap_or(root);
        let mut content = Vec::new();
        content_of(main, &mut content);
        Self {
            address: address.map(|address| hash_of(without_anchor(address))),
            title: hash_of(headings_of(main, true).iter().map(|node| node.content(LONGEST_TITLE)).collect::<Vec<_>>()),
            content: hash_of(facts_of(content, main.key).iter().map(Fact::id).collect::<Vec<_>>()),
        }
    }

    pub fn has_other_address(&self, other: &Self) -> bool {
        self.address.zip(other.address).is_some_and(|(ours, theirs)| ours != theirs)
    }
}

/// An address without a fragment that only names a place in the page. One like `#/customers/2` names a page.
fn without_anchor(address: &str) -> String {
    let Ok(mut url) = Url::parse(address) else { return address.to_owned() };
    if url.fragment().is_some_and(|fragment| !fragment.contains(['/', '=']) && !fragment.contains(char::is_numeric)) {
        url.set_fragment(None);
    }
    url.into()
}

fn is_chrome(node: &Node) -> bool {
    node.role.is_chrome() || node.is(Flags::CHROME)
}

fn main_of(node: &Node) -> Option<&Node> {
    if node.role == Role::Main {
        return Some(node);
    }
    let may_hold = |child: &&Arc<Node>| child.role == Role::Main || child.holds(Holds::STRUCTURE) && !child.is_table();
    node.children.iter().take(SEARCHED_CHILDREN).filter(may_hold).find_map(|child| main_of(child))
}

/// The first parts of a node that are neither the site's chrome nor drawn over it.
fn content_of<'a>(node: &'a Node, parts: &mut Vec<&'a Node>) {
    for child in node.children.iter().take(SEARCHED_CHILDREN) {
        if is_chrome(child) || child.is(Flags::FLOATING) || parts.len() >= SEARCHED_CHILDREN {
            continue;
        }
        if child.holds(Holds::STRUCTURE) { content_of(child, parts) } else { parts.push(child) }
    }
}

/// The headings that say what a container is about: the one that outranks its others, or its two of the first level.
/// With `takes_first`, also the first of several equal ones if that is the container's own.
fn headings_of(container: &Node, takes_first: bool) -> Vec<&Node> {
    fn gather<'a>(node: &'a Node, headings: &mut Vec<&'a Node>) {
        for child in node.children.iter().take(SEARCHED_CHILDREN) {
            let is_apart = child.role.is_region() && !matches!(child.role, Role::Main | Role::Banner)
                || matches!(child.role, Role::List | Role::Alert | Role::Status)
                || child.is_table()
                || child.is(Flags::MESSAGE | Flags::CONSENT);
            if child.role == Role::Heading {
                headings.push(child);
            } else if child.holds(Holds::HEADING) && !is_apart && headings.len() < SEARCHED_HEADINGS {
                gather(child, headings);
            }
        }
    }
    let mut headings = Vec::new();
    if container.holds(Holds::HEADING) {
        gather(container, &mut headings);
    }
    let top = headings.iter().map(|heading| heading.extra().heading_level).min();
    headings.retain(|heading| Some(heading.extra().heading_level) == top);
    // A site may have its own name as a first-level heading, beside the page's.
    if headings.len() > if top == Some(1) { 2 } else { 1 } {
        let is_own = container.children.iter().take(SEARCHED_CHILDREN).any(|child| child.key == headings[0].key);
        headings.truncate(usize::from(takes_first && is_own));
    }
    headings
}

#[derive(Debug, Default)]
pub(super) struct Subject {
    /// Innermost first.
    pub titles: Vec<Fact>,
    /// `None` in the site's chrome, which is the same on every page.
    pub page: Option<PageMark>,
}

/// Finds subjects in one tree. The controls of one container share theirs.
pub(super) struct Subjects {
    page: PageMark,
    titles: HashMap<(Key, bool), Vec<Fact>>,
    subjects: HashMap<(Key, bool), Arc<Subject>>,
}

impl Subjects {
    pub fn new(page: PageMark) -> Self {
        Self { page, titles: HashMap::new(), subjects: HashMap::new() }
    }

    /// The subject of what is in the last of these containers: a record, or else a control that is in none.
    pub fn of(&mut self, containers: &[&Node], of_record: bool) -> Arc<Subject> {
        let Some(innermost) = containers.last() else { return Arc::default() };
        if let Some(subject) = self.subjects.get(&(innermost.key, of_record)) {
            return subject.clone();
        }
        let mut subject = Subject { titles: Vec::new(), page: Some(self.page) };
        let is_content = |node: &&Node| node.role == Role::Main || node.role.is_dialog();
        for (depth, container) in containers.iter().enumerate().rev() {
            let titles =
                self.titles.entry((container.key, of_record)).or_insert_with(|| titles_of(container, of_record));
            for title in titles {
                if subject.titles.iter().all(|known| known.text != title.text) {
                    subject.titles.push(title.clone());
                }
            }
            if is_chrome(container) && !containers[..depth].iter().any(is_content) {
                subject.page = None;
                break;
            }
        }
        let subject = Arc::new(subject);
        self.subjects.insert((innermost.key, of_record), subject.clone());
        subject
    }
}

fn titles_of(container: &Node, of_record: bool) -> Vec<Fact> {
    let as_fact = |heading: &Node| Fact::new(Kind::Text, &heading.content(LONGEST_TITLE), heading.key);
    let mut titles: Vec<Fact> = headings_of(container, !of_record).into_iter().map(as_fact).collect();
    let is_titled = matches!(container.role, Role::Group | Role::Region | Role::Form) || container.role.is_dialog();
    if is_titled && !container.name.is_empty() {
        titles.push(Fact::new(Kind::Text, &container.name, container.key));
    }
    // A record around a record, such as an order around its lines.
    if titles.is_empty() && is_record_role(container.role) {
        titles.extend(facts_of([container], container.key).into_iter().find(Fact::can_name));
    }
    titles
}

impl Subject {
    /// The titles of `now` that have taken the place of one of these.
    pub fn new_titles<'a>(&self, now: &'a Self, of_record: bool) -> Vec<&'a Fact> {
        let (mut lost, mut gained) = (lacking(&self.titles, &now.titles), lacking(&now.titles, &self.titles));
        let has_same_address = self.page.zip(now.page).is_none_or(|(was, now)| !was.has_other_address(&now));
        let is_same = |old: &Fact, new: &Fact| {
            has_same_address && without_counts(&old.text, of_record) == without_counts(&new.text, of_record)
                || ages::drift(&old.text, &new.text).is_some()
        };
        gained.retain(|new| lost.iter().position(|old| is_same(old, new)).map(|at| lost.remove(at)).is_none());
        if lost.is_empty() { Vec::new() } else { gained }
    }
}

/// A title without what it counts: `Inbox (3)`, `12 results`. Over a list, `To do 3` is a count too; elsewhere that is
/// how a record is called.
fn without_counts(title: &str, is_over_list: bool) -> String {
    static COUNT: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\s*[(\[（][0-9]{1,3}\+?[)\]）]|^[0-9]{1,3}\s").expect("a valid pattern"));
    static BADGE: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"([^0-9#-])[0-9]{1,2}$").expect("a valid pattern"));
    let title = COUNT.replace_all(title, "");
    if is_over_list { BADGE.replace(&title, "$1").into_owned() } else { title.into_owned() }
}
