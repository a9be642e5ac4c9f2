//! Waiting until a target means exactly one element. Names and locators differ only in how one try goes.

use pith_view::named::{self, Want};

use super::by_description::DescriptionSearch;
use super::by_name::NameSearch;
use super::{Element, LocatorSearch, Target};
use crate::{Outcome, Session};

/// A reply lists so many candidates; a longer list costs more than a search would.
pub(super) const MOST_CANDIDATES: usize = 6;

/// What a target must be before it is acted on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Readiness {
    /// Visible, enabled and uncovered, as far as waiting makes it so.
    Usable,
    /// Only there.
    Present,
}

enum Search<'a> {
    Name(Box<NameSearch<'a>>),
    Locator(LocatorSearch<'a>),
    Description(DescriptionSearch<'a>),
}

impl Session {
    /// The one element that a target means. `want` decides between elements that share a name.
    pub(crate) async fn resolve(&mut self, target: &Target, want: Want) -> Outcome<Element> {
        self.resolve_when(target, want, Readiness::Usable).await
    }

    pub(crate) async fn resolve_when(&mut self, target: &Target, want: Want, readiness: Readiness) -> Outcome<Element> {
        let (mut search, patience) = match target {
            Target::Text(text) => (Search::Name(Box::new(NameSearch::new(text, want)?)), self.action_patience()),
            Target::Locator { .. } => {
                let search = LocatorSearch::new(self, target)?;
                let patience = search.patience;
                (Search::Locator(search), patience)
            }
            Target::Described(described) => {
                (Search::Description(DescriptionSearch::new(described, want)), self.action_patience())
            }
        };
        loop {
            // A look that finds nothing gives `None` while there is time, and after that the error.
            let found = match &mut search {
                Search::Name(search) => Box::pin(search.look(self, patience.is_over())).await?,
                Search::Locator(search) => Box::pin(search.look(self, readiness)).await?,
                Search::Description(search) => Box::pin(search.look(self, patience)).await?,
            };
            match found {
                Some(mut element) => {
                    if let Some(tree) = self.last_look() {
                        element.record = named::describe_record(&tree, element.node);
                        self.viewer.note_work(&tree, element.node);
                        self.call.page_of_target = Some(tree);
                    }
                    return Ok(self.sighted(target, element).await);
                }
                None => patience.pause().await,
            }
        }
    }

    /// The element with a locator of its own, if the user asked for code.
    pub(crate) async fn with_locator(&self, mut element: Element) -> Element {
        if let Some(tab) = self.current_tab().filter(|_| self.suggests_locators()) {
            element.locator = tab.suggest(element.key).await.ok();
        }
        element
    }
}
