//! Taking down the elements that an action works, so that it can be done again on another visit.

use std::time::Instant;

use pith_browser::locator::Locator;
use pith_view::Role;
use pith_view::description::{Description, Side, Sighting};
use pith_view::glob::Glob;
use pith_view::named::Want;
use pith_view::text::head;
use pith_view::tree::{Node, Tree};
use serde_json::json;

use super::{Element, Target};
use crate::{Outcome, Session};

/// In bytes of text. On a larger page a search by Playwright's rules takes longer than the action itself, so no
/// locator is tried there.
const LARGEST_PAGE_FOR_LOCATORS: usize = 30_000;

/// In bytes: enough of an editor's text to tell it from the others of a notebook.
const LONGEST_FIRST_LINE: usize = 20;

/// Whether the elements of an action are taken down, and as what.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Sight {
    /// They are not.
    #[default]
    Off,
    /// As things that are worked.
    Worked,
    /// As things that are read.
    Read,
}

/// The element that one target of an action meant.
#[derive(Clone, Debug)]
pub struct Sighted {
    /// The target.
    pub target: Target,
    /// The element.
    pub element: Element,
    /// How it stood, unless the tree has no node that is it.
    pub sighting: Option<Sighting>,
    /// The address that its link or its form leads to.
    pub destination: Option<String>,
    /// The locator that its description gives, if that finds it in Playwright too.
    pub plain_locator: Option<Locator>,
    /// How many things the action had performed by then.
    pub performed_before: usize,
    /// When it was found.
    pub at: Instant,
}

/// The source of the locator that a person would write from a description. Of a text with gaps it has the longest piece.
pub fn plain_locator(description: &Description) -> Option<String> {
    let text_of = |glob: &Glob| {
        let longest = glob.pieces().iter().max_by_key(|piece| piece.len()).map_or("", |piece| piece.trim());
        (json!(longest), glob.pieces().len() == 1)
    };
    let by_text = |glob: &Glob| {
        let (text, exact) = text_of(glob);
        format!("getByText({text}, {{ exact: {exact} }})")
    };
    let own = match (&description.name, description.role) {
        (Some(name), Role::Generic) => by_text(name),
        (None, Role::Generic) => by_text(description.row.first()?),
        (Some(name), role) if name.is_any() => format!("getByRole('{role}').first()"),
        (Some(name), role) if name.pieces() != [""] => {
            let (text, exact) = text_of(name);
            format!("getByRole('{role}', {{ name: {text}, exact: {exact} }})")
        }
        (_, role) => format!("getByRole('{role}')"),
    };
    let filters: String =
        description.row.iter().map(|text| format!(".filter({{ has: page.{} }})", by_text(text))).collect();
    let source = match (&description.name, &description.column) {
        _ if filters.is_empty() => own,
        (None, _) if description.role == Role::Generic => own,
        (None, _) => format!("{own}{filters}"),
        (_, Some(_)) => format!("getByRole('row'){filters}.{own}"),
        (_, None) => format!("locator('tr, li, article, div'){filters}.filter({{ has: page.{own} }}).last().{own}"),
    };
    Locator::parse(&source).ok().map(|locator| locator.to_typescript())
}

/// The same for a row whose text is in other rows too, in other columns.
fn by_column(tree: &Tree, description: &Description, element: &Element) -> Option<String> {
    let path = tree.root.path_to(element.node)?;
    let [text] = &description.row[..] else { return None };
    let cells = path.iter().rfind(|outer| outer.role == Role::Row)?.select(&|node| node.role.is_cell());
    let column = 1 + cells.iter().position(|cell| text.matches(&cell.content(cell.size())))?;
    let own = plain_locator(&Description { row: Vec::new(), ..description.clone() })?;
    let cell = format!("locator('td:nth-child({column})').getByText({}, {{ exact: true }})", json!(text.to_string()));
    Some(format!("getByRole('row').filter({{ has: page.{cell} }}).{own}"))
}

/// The same for a code editor, which has no name that Playwright knows: by the first line that it holds.
fn by_content(tree: &Tree, element: &Element) -> Option<String> {
    let editor = tree.root.get(element.node).filter(|node| node.is_editor())?;
    let start = editor.extra().value.lines().map(str::trim).find(|line| !line.is_empty());
    let filter = start.map(|line| format!(".filter({{ hasText: {} }})", json!(head(line, LONGEST_FIRST_LINE))));
    Some(format!("locator('[contenteditable=true]'){}", filter.unwrap_or_default()))
}

/// The role, the name and the row of an element, with no text left open.
fn description_of(sighting: &Sighting) -> Option<Description> {
    let chosen = sighting.single_out(Vec::new())?;
    let row: Vec<_> =
        chosen.iter().map(|&index| &sighting.anchors[index]).filter(|anchor| anchor.side == Side::Row).collect();
    Some(Description {
        role: sighting.role,
        name: sighting.name.as_deref().map(Glob::exact),
        column: row.first().and_then(|anchor| anchor.column.clone()),
        row: row.iter().map(|anchor| Glob::exact(&anchor.text)).collect(),
        ..Description::default()
    })
}

impl Session {
    /// Has the elements of the next actions taken down, or no longer. Gives those since this was last called.
    pub fn set_sight(&mut self, sight: Sight) -> Vec<Sighted> {
        self.call.sight = sight;
        std::mem::take(&mut self.call.sighted)
    }

    /// Takes down the element that a target means, and does nothing to it.
    pub async fn sight(&mut self, target: &Target, want: Want, sight: Sight) -> Outcome<Option<Sighted>> {
        self.set_sight(sight);
        let resolved = self.resolve(target, want).await;
        let sighted = self.set_sight(Sight::Off).pop();
        resolved.map(|_| sighted)
    }

    /// Whether the elements that are worked, and the gestures on them, get locators.
    pub(crate) fn suggests_locators(&self) -> bool {
        let is_small =
            || self.call.last_look.as_ref().is_some_and(|tree| tree.root.size() <= LARGEST_PAGE_FOR_LOCATORS);
        self.config().suggests_locators || self.call.sight != Sight::Off && is_small()
    }

    /// The element with a locator of its own if one is wanted, once it has been taken down if that is.
    pub(super) async fn sighted(&mut self, target: &Target, mut element: Element) -> Element {
        let (Some(tree), Sight::Worked | Sight::Read) = (self.last_look(), self.call.sight) else {
            return self.with_locator(element).await;
        };
        // What a selector finds inside a control stands for that control. Inside anything larger it is a part.
        let is_its_node = element.key == element.node || element.role.is_control();
        let is_read = self.call.sight == Sight::Read;
        let sighting = is_its_node.then(|| Sighting::of(&tree, element.node, is_read)).flatten();
        let description = sighting.as_ref().and_then(description_of);
        let (mut plain_locator, mut worded_locator) = (None, None);
        if let Some(description) = description.as_ref().filter(|_| self.suggests_locators()) {
            plain_locator = self.if_it_finds(&tree, self::plain_locator(description), &element).await;
            worded_locator = match &plain_locator {
                None => {
                    let source = by_column(&tree, description, &element).or_else(|| by_content(&tree, &element));
                    self.if_it_finds(&tree, source, &element).await
                }
                plain => plain.clone(),
            };
        }
        match self.current_tab() {
            _ if worded_locator.is_some() && !self.config().suggests_locators => element.locator = worded_locator,
            // With no words for it, only a selector finds it again.
            Some(tab) if description.is_none() => element.locator = tab.suggest(element.key).await.ok(),
            _ => element = self.with_locator(element).await,
        }
        let destination = self.destination_of(&tree, &element).await;
        let performed_before = self.call.performed.len();
        // The page drew the element anew, and it was looked for again.
        self.call.sighted.pop_if(|last| last.target == *target && last.performed_before == performed_before);
        self.call.sighted.push(Sighted {
            target: target.clone(),
            element: element.clone(),
            sighting,
            destination,
            plain_locator,
            performed_before,
            at: Instant::now(),
        });
        element
    }

    /// The locator with this source, if it finds the element and nothing else.
    async fn if_it_finds(&self, tree: &Tree, source: Option<String>, element: &Element) -> Option<Locator> {
        let locator = Locator::parse(&source?).ok()?;
        let matches = self.current_tab()?.locate(tree.root.key.doc, &locator).await.ok()?;
        let [only] = matches.first[..] else { return None };
        let is_worked_inside =
            element.role == Role::Generic || tree.root.get(element.node).is_some_and(Node::is_editor);
        (only.key == element.node || is_worked_inside && only.node == element.node).then_some(locator)
    }

    /// The address that an element's link or form leads to.
    pub(super) async fn destination_of(&self, tree: &Tree, element: &Element) -> Option<String> {
        let address = match element.role {
            Role::Link => tree.root.get(element.node)?.extra().href.clone(),
            role if role == Role::Button || role.is_text_box() => {
                self.current_tab()?.form_destination(element.node).await.ok()?
            }
            _ => return None,
        };
        (address.starts_with("http") && !address.ends_with('#')).then_some(address)
    }
}
