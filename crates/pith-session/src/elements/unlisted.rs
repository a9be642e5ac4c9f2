//! Elements that a view does not list: those that are hidden, and those with no node of their own.

use pith_view::Stale;
use pith_view::named::Want;
use pith_view::tree::{Key, Tree};

use super::by_name::NameSearch;
use super::{Element, Target};
use crate::{ActionError, Outcome, Session};

impl Session {
    /// The element of a ref that an inspection gave, if it has no node and is still in the page.
    pub(super) async fn without_node(&self, tree: &Tree, handle: &str) -> Option<Element> {
        let had_node = self.viewer.document_of(handle).is_some();
        let key = self.viewer.element_of(handle).filter(|&key| !had_node && tree.root.get(key).is_none())?;
        let (found, selector) = self.current_tab()?.relocate(key).await?;
        Some(Element::located(tree, found, &selector))
    }

    /// The element that a target means now, though it be hidden or named by plain text, and how many it means.
    pub(crate) async fn resolve_even_hidden(&mut self, target: &Target) -> Outcome<(Key, usize)> {
        let Target::Text(text) = target else { return Ok((self.resolve(target, Want::Any).await?.key, 1)) };
        let listed = match NameSearch::new(text, Want::Any)?.look(self, true).await.transpose() {
            Some(listed) => listed,
            None => self.resolve(target, Want::Any).await,
        };
        let (tab, tree) = (self.tab().await?, self.look_once().await?);
        let is_control = |element: &Element| tree.root.get(element.key).is_some_and(|node| node.is_control());
        let found = match (&listed, self.viewer.element_of(text)) {
            (Err(ActionError::Stale(Stale::Gone { .. })), Some(key)) => tab.relocate(key).await.map(|_| (key, 1)),
            (_, Some(_)) => None,
            (Ok(element), _) if is_control(element) => None,
            // A text's node may be that of the whole paragraph, whose styles are not the text's.
            (Ok(_) | Err(ActionError::NoMatch { .. } | ActionError::Ambiguous { .. }), _) => {
                tab.find_by_words(tree.root.key.doc, text.trim()).await?
            }
            _ => None,
        };
        found.map_or_else(|| listed.map(|element| (element.key, 1)), Ok)
    }
}
