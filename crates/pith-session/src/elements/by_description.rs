//! Looking for an element that was described on an earlier visit, and checking that it still means what it did.

use std::sync::Arc;
use std::time::Duration;

use pith_browser::Error;
use pith_browser::locator::Locator;
use pith_view::description::{Description, Finding};
use pith_view::glob::{Glob, has_route, route};
use pith_view::named::{Miss, Phrase, Want, Wording};
use pith_view::tree::Tree;

use super::Element;
use super::by_name::{by_selector, open_section};
use super::resolve::MOST_CANDIDATES;
use crate::patience::Patience;
use crate::{ActionError, Outcome, Session};

/// How long a page that is waiting for its server may take to bring the element, as in Playwright.
const LONGEST_WHILE_BUSY: Duration = Duration::from_secs(30);

/// An element as an earlier visit found it.
#[derive(Clone, Debug, PartialEq)]
pub struct Described {
    /// What it is, and where it stands.
    pub description: Description,
    /// What finds it in place of its role and name, where no words tell it from others. It must have those too, if
    /// the description has a name.
    pub selector: Option<Locator>,
    /// The route that its link or its form leads to.
    pub leads_to: Option<String>,
}

/// How an element that was found differs from the one that was described.
#[derive(Debug)]
pub enum Drift {
    /// It has another name or role, or is in another row.
    Itself,
    /// It stands under these titles.
    Titles(Vec<String>),
    /// It leads to this route.
    LeadsTo(String),
}

impl std::fmt::Display for Described {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match &self.selector {
            Some(selector) if self.description.name.is_none() => out.write_str(&selector.to_typescript()),
            _ => self.description.fmt(out),
        }
    }
}

/// The search for one description.
pub(super) struct DescriptionSearch<'a> {
    described: &'a Described,
    want: Want,
    has_opened_section: bool,
}

impl<'a> DescriptionSearch<'a> {
    pub fn new(described: &'a Described, want: Want) -> Self {
        Self { described, want, has_opened_section: false }
    }

    /// The element, or `None` if it may yet come.
    pub async fn look(&mut self, session: &mut Session, patience: Patience) -> Outcome<Option<Element>> {
        let may_wait_longer = patience.elapsed() < LONGEST_WHILE_BUSY && !session.time_left().is_zero();
        let is_last = patience.is_over() && !(may_wait_longer && session.is_page_busy());
        let error = match session.find_described(self.described, self.want).await {
            Ok(element) => return Ok(Some(element)),
            Err(error) => error,
        };
        if let (ActionError::NoMatch { tree, .. }, Some(name)) = (&error, &self.described.description.name)
            && !matches!(self.want, Want::Any | Want::Control)
            && !self.has_opened_section
        {
            self.has_opened_section = open_section(session, tree, &Wording::of_name(&name.to_string()).name).await?;
        }
        match error {
            // A page that is being drawn anew may have an element twice, or still have the last record's.
            ActionError::NoMatch { .. } | ActionError::Ambiguous { .. } | ActionError::Drifted { .. } if !is_last => {}
            ActionError::Browser(Error::Gone | Error::Navigated | Error::Loading) if !is_last => {}
            error => return Err(error),
        }
        Ok(None)
    }
}

impl Session {
    /// Looks once for the one element that fits a description.
    pub async fn find_described(&mut self, described: &Described, want: Want) -> Outcome<Element> {
        let tree = self.look().await?;
        let (description, name) = (&described.description, described.to_string());
        let mut found = Vec::new();
        let mut near = Vec::new();
        match &described.selector {
            Some(selector) => found = by_selector(self, &tree, selector, &name).await?.0,
            None => match description.find(&tree) {
                Finding::Fitting(keys) => {
                    found.extend(keys.iter().filter_map(|&key| tree.root.get(key)).map(Element::of))
                }
                Finding::UnderOther(key, _) => found.extend(tree.root.get(key).map(Element::of)),
                Finding::Missing(keys) => near = keys,
            },
        }
        if let Some(wanted) =
            described.leads_to.as_ref().filter(|_| description.name.as_ref().is_some_and(Glob::is_any))
        {
            // A link that is called after its record is told from the others of its row by where it leads.
            let address = |link: &Element| tree.root.get(link.node).map_or("", |node| node.extra().href.as_str());
            found.retain(|link| has_route(address(link), wanted));
        }
        if found.len() > 1 {
            let first = found.iter().take(MOST_CANDIDATES).map(|element| element.node).collect();
            return Err(ActionError::Ambiguous { name, count: found.len(), tree, first });
        }
        let Some(element) = found.pop() else {
            // With none of its name, it may be any other of its role.
            if near.is_empty() {
                let wanted = description.name.as_ref().map(|name| Phrase::parse(&name.to_string()));
                near = wanted.map(|wanted| Miss::of(&wanted, &tree, want).near).unwrap_or_default();
            }
            if near.is_empty() && described.selector.is_none() {
                let within = tree.modal().unwrap_or(&tree.root);
                near = within
                    .select(&|node| node.role == description.role && node.is_control())
                    .iter()
                    .map(|node| node.key)
                    .collect();
            }
            near.truncate(MOST_CANDIDATES);
            return Err(ActionError::NoMatch { name, want, tree, miss: Miss { near, absent_scope: None } });
        };
        self.check_meaning(&tree, element, described).await
    }

    /// The element, unless it stands or leads somewhere else than was described.
    pub async fn check_meaning(
        &mut self,
        tree: &Arc<Tree>,
        element: Element,
        described: &Described,
    ) -> Outcome<Element> {
        let description = &described.description;
        let has_name = described.selector.is_none()
            || description.name.is_none()
            || tree.root.get(element.node).is_some_and(|node| description.is_named_so(node));
        let mut drift = match description.find_among(tree, &[element.node]) {
            Finding::UnderOther(_, titles) => Some(Drift::Titles(titles)),
            Finding::Missing(_) if !description.row.is_empty() || !description.under.is_empty() => Some(Drift::Itself),
            _ => (!has_name).then_some(Drift::Itself),
        };
        if let Some(wanted) = described.leads_to.as_ref().filter(|_| drift.is_none()) {
            let address = self.destination_of(tree, &element).await.filter(|address| !has_route(address, wanted));
            drift = address.map(|address| Drift::LeadsTo(route(&address)));
        }
        match drift {
            Some(drift) => {
                Err(ActionError::Drifted { element: Box::new(element), described: Box::new(described.clone()), drift })
            }
            None => Ok(element),
        }
    }

    /// Whether the current page is on its way, or waits for an answer that may change it.
    pub fn is_page_busy(&self) -> bool {
        self.current_tab().is_some_and(|tab| {
            tab.state().read(|state| {
                let mut own = state.requests.iter().filter(|request| request.document == state.documents);
                state.navigating || own.any(|request| request.matters() && request.ended.is_none())
            })
        })
    }
}
