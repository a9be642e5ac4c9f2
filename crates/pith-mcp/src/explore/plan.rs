//! Which menu entry to open next. Entries near the start page come first, and the menus of its pages take turns, so
//! that a limit leaves a map of the whole application and not one corner in full.

use std::collections::{BTreeMap, HashSet};

use pith_browser::locator::Locator;
use serde::Deserialize;
use serde_json::Value;
use url::Url;

use super::caution::{Skip, judge};

/// A start page with fewer entries than this is itself the menu, so its other links count.
const FEW_ENTRIES: usize = 4;
/// The most clicks that lead to one entry.
const MAX_CLICKS: usize = 5;

/// An entry as `menuEntries` lists it.
#[derive(Debug, Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Seen {
    label: String,
    groups: Vec<String>,
    url: String,
    in_menu: bool,
    acts: bool,
    steps: Value,
}

impl Seen {
    /// Whether a page has next to no menu.
    pub fn are_few(all: &[Self]) -> bool {
        all.iter().filter(|seen| seen.in_menu).count() < FEW_ENTRIES
    }
}

/// A way to a page: an address, and then perhaps some clicks.
#[derive(Clone, Debug)]
pub struct Entry {
    /// The headings of its submenus, then its label.
    pub labels: Vec<String>,
    pub address: Url,
    pub clicks: Vec<Locator>,
    /// The page of the report whose menu has it.
    pub parent: Option<usize>,
    /// How many pages lie between the start page and it.
    depth: usize,
}

impl Entry {
    pub fn start(address: Url) -> Self {
        Self { labels: Vec::new(), address, clicks: Vec::new(), parent: None, depth: 0 }
    }

    pub fn name(&self) -> String {
        if self.labels.is_empty() { "Start page".into() } else { self.labels.join(" › ") }
    }
}

/// The entries that are known and not yet opened.
pub struct Plan {
    site: Url,
    /// By depth, then place in the menu, then the order of finding.
    waiting: BTreeMap<(usize, usize, usize), Entry>,
    known: HashSet<String>,
    pub skipped: Vec<(Entry, Skip)>,
}

impl Plan {
    /// For the site of this start page.
    pub fn new(start: &Url) -> Self {
        Self {
            site: start.clone(),
            waiting: BTreeMap::new(),
            known: HashSet::from([page_key(start)]),
            skipped: Vec::new(),
        }
    }

    pub fn next(&mut self) -> Option<Entry> {
        self.waiting.pop_first().map(|(_, entry)| entry)
    }

    pub fn waiting(&self) -> impl ExactSizeIterator<Item = &Entry> {
        self.waiting.values()
    }

    /// Takes in the menus of page number `page`, which `entry` led to and which is at `here`.
    pub fn add_menus(&mut self, entry: &Entry, page: usize, here: &Url, mut seen: Vec<Seen>) {
        let is_page = |seen: &&Seen| {
            let address = Url::parse(&seen.url).ok();
            seen.in_menu
                && address.as_ref() != Some(here)
                && judge(&seen.label, address.as_ref(), seen.acts, &self.site).is_none()
        };
        let is_index = entry.depth == 0 && seen.iter().filter(is_page).count() < FEW_ENTRIES;
        // Of the links to records, `/orders/1`, `/orders/2`, one stands for all.
        let mut shapes = HashSet::new();
        seen.retain(|seen| {
            seen.in_menu || is_index && shapes.insert(seen.url.replace(|c: char| c.is_ascii_digit(), ""))
        });
        // A bare number is a counter more often than a section.
        seen.sort_by_key(|seen| (!seen.in_menu, !seen.label.contains(char::is_alphabetic)));
        // Past the start page, a link that changes only the query is a filter, unless the query is how pages are named.
        if entry.depth > 0 && here.query().is_none() {
            seen.retain(|seen| {
                Url::parse(&seen.url).map_or(true, |url| url.path() != here.path() || url.fragment().is_some())
            });
        }
        // A click that left the address as it was has to be made again to come back here.
        let clicks = if page_key(here) == page_key(&entry.address) { entry.clicks.clone() } else { Vec::new() };
        let labels = if clicks.is_empty() { Vec::new() } else { entry.labels.clone() };
        self.add(
            &Entry { labels, address: here.clone(), clicks, parent: Some(page), depth: entry.depth + 1 },
            seen,
            true,
        );
    }

    /// Takes in the entries that a click on `opener` brought up. They are opened before any other.
    pub fn add_submenu(&mut self, opener: &Entry, mut seen: Vec<Seen>) {
        seen.retain(|seen| seen.in_menu);
        self.add(opener, seen, false);
    }

    fn add(&mut self, way: &Entry, seen: Vec<Seen>, take_turns: bool) {
        let mut place = 0;
        for Seen { label, groups, url, acts, steps, .. } in seen {
            let address = Url::parse(&url).ok();
            let own: Vec<_> = groups.into_iter().chain([label.clone()]).filter(|label| !label.is_empty()).collect();
            let key = address.as_ref().map_or_else(|| format!("{own:?}"), page_key);
            let mut entry = way.clone();
            entry.labels.extend(own);
            entry.labels.dedup();
            match (&address, Locator::from_hops(vec![steps])) {
                (Some(address), _) => (entry.address, entry.clicks) = (address.clone(), Vec::new()),
                (None, Some(click)) if way.clicks.len() < MAX_CLICKS => entry.clicks.push(click),
                (None, _) => continue,
            }
            if entry.labels.is_empty() {
                entry.labels.push(address.as_ref().map_or("Menu", Url::path).into());
            }
            if !self.known.insert(key) {
                continue;
            }
            match judge(&label, address.as_ref(), acts, &self.site) {
                Some(skip) => self.skipped.push((entry, skip)),
                None => {
                    place += usize::from(take_turns);
                    self.waiting.insert((entry.depth, place, self.known.len()), entry);
                }
            }
        }
    }
}

/// The same for two addresses of one page. A fragment counts only as a route, `#/orders`.
pub fn page_key(address: &Url) -> String {
    const ARRANGING: [&str; 8] = ["sort", "order", "orderby", "dir", "o", "next", "redirect_to", "return_to"];
    let query: Vec<_> = address.query_pairs().filter(|(name, _)| !ARRANGING.contains(&&*name.to_lowercase())).collect();
    let route = address.fragment().filter(|fragment| fragment.starts_with(['/', '!'])).unwrap_or("");
    format!(
        "{} {query:?} {}",
        address[..url::Position::AfterPath].trim_end_matches('/'),
        route.trim_matches(['/', '!'])
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at(path: &str) -> Url {
        Url::parse("http://shop.test/").unwrap().join(path).unwrap()
    }

    fn links(paths: &str, in_menu: bool) -> Vec<Seen> {
        paths.split(' ').map(|path| Seen { url: at(path).into(), in_menu, ..Seen::default() }).collect()
    }

    fn order(plan: &Plan) -> String {
        plan.waiting().map(|entry| &entry.address[url::Position::BeforePath..]).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn near_pages_come_first_and_menus_take_turns() {
        let mut plan = Plan::new(&at("/"));
        plan.add_menus(&Entry::start(at("/")), 0, &at("/"), links("/ /a /b /b/#top /c /c?sort=name /#/d", true));
        let (a, b) = (plan.next().unwrap(), plan.next().unwrap());
        plan.add_menus(&a, 1, &at("/a"), links("/a/1 /a/2 /a?state=open /b", true));
        plan.add_menus(&b, 2, &at("/b"), links("/b/1 /b/2", true));
        assert_eq!(order(&plan), "/c /#/d /a/1 /b/1 /a/2 /b/2");
    }

    #[test]
    fn other_links_count_only_on_a_start_page_without_a_menu() {
        for (menu, expected) in [("/a", "/a /orders /orders/1"), ("/a /b /c /d", "/a /b /c /d")] {
            let mut plan = Plan::new(&at("/"));
            let seen = links("/orders /orders/1 /orders/22", false).into_iter().chain(links(menu, true)).collect();
            plan.add_menus(&Entry::start(at("/")), 0, &at("/"), seen);
            assert_eq!(order(&plan), expected);
        }
    }
}
