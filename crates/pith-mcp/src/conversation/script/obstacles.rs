//! What a person would do, unasked, to get at a target: turn a list's pages, or close the dialog that greeted them.

use pith_session::action::Sought;
use pith_session::data::{Gap, Matches, PagesEnd, Paging};
use pith_session::{Action, ActionError, Data};
use pith_view::tree::{Key, Node, Tree};
use pith_view::{Role, pager};

use super::Tally;
use crate::conversation::Conversation;
use crate::render::Report;

/// A click looks for its row on so many pages. A longer list has a search of its own, which is quicker.
const MOST_PAGES_TURNED: usize = 10;

impl Conversation {
    /// Looks for a missing name on the other pages of a list whose rows have such names.
    pub(super) async fn turn_pages_to(&mut self, error: &ActionError, report: &mut Report) -> Option<Paging> {
        let ActionError::NoMatch { name, tree, miss, .. } = error else { return None };
        let name = miss.absent_scope.as_ref().unwrap_or(name);
        if !pager::may_be_on_other_page(tree, name) {
            return None;
        }
        let (mut paging, began_late) = self.search_pages_for(name, report).await?;
        // From the last page, a search goes backwards.
        if paging.end == PagesEnd::LastPage && began_late {
            (paging, _) = self.search_pages_for(name, report).await?;
        }
        report.note_pages_turned(&self.session, name, paging);
        Some(paging)
    }

    /// Says how far the search went, and whether it has left out earlier pages.
    async fn search_pages_for(&mut self, name: &str, report: &mut Report) -> Option<(Paging, bool)> {
        let sought = Sought::Regex(format!(r"/(^|\s){}($|\s)/i", regex::escape(name)));
        let (before, done, _) =
            self.act(&Action::Find { sought, rows: 1, pages: MOST_PAGES_TURNED }, None, report).await;
        report.add_effects(&self.session, &before, &done);
        let Some(Data::Matches(Matches { paging: Some(paging), gaps, .. })) = done.data else { return None };
        Some((paging, gaps.iter().any(|gap| matches!(gap, Gap::EarlierPages(_)))))
    }

    /// Closes a greeting that has kept a click from its target, and says whether it has.
    pub(super) async fn close_greeting_over_target(
        &mut self,
        error: &ActionError,
        tally: &mut Tally,
        report: &mut Report,
    ) -> bool {
        let Some(tree) = self.session.last_look() else { return false };
        let behind_dialog = match error {
            ActionError::Covered { element, .. } => {
                Some(element.node).filter(|&node| tree.modal().is_some_and(|modal| modal.get(node).is_none()))
            }
            ActionError::NoMatch { name, miss, .. } => pager::list_behind_dialog(&tree)
                .filter(|list| list.has_names_like(miss.absent_scope.as_ref().unwrap_or(name)))
                .map(|list| list.node.key),
            _ => None,
        };
        let Some(wanted) = behind_dialog else { return false };
        self.close_greeting(&tree, wanted, tally, report).await
    }

    /// Closes a greeting that would keep a list's pages from being turned.
    pub(super) async fn close_greeting_over_list(&mut self, tally: &mut Tally, report: &mut Report) {
        if let Ok(tree) = self.session.look().await
            && let Some(list) = pager::list_behind_dialog(&tree).map(|list| list.node.key)
        {
            self.close_greeting(&tree, list, tally, report).await;
        }
    }

    /// A greeting is a dialog that came with its page and asks for nothing. Escape agrees to nothing, in any language.
    async fn close_greeting(&mut self, tree: &Tree, wanted: Key, tally: &mut Tally, report: &mut Report) -> bool {
        // A record's dialog may have an address of its own, but it lies over what was there before.
        if tally.page_left.as_ref().is_some_and(|page| page.root.get(wanted).is_some()) {
            return false;
        }
        let asks_nothing = |dialog: &&Node| dialog.role == Role::Dialog && dialog.select(&Node::is_field).is_empty();
        let greeting = tree.modal().filter(asks_nothing);
        let Some(greeting) = greeting.filter(|_| tally.has_just_arrived && !tally.has_closed_greeting) else {
            return false;
        };
        tally.has_closed_greeting = true;
        let (before, done, _) = self.act(&Action::Press("Escape".into()), None, report).await;
        report.add_effects(&self.session, &before, &done);
        let is_closed = self.session.look().await.is_ok_and(|now| now.root.get(greeting.key).is_none());
        if is_closed {
            report.note_dialog_closed(&self.session, greeting);
        }
        is_closed
    }
}
