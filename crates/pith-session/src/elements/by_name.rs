//! One look for a target that is a text: a ref, a line of a view, a name or a selector.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use pith_browser::Error;
use pith_browser::locator::{Locator, LocatorError};
use pith_browser::tab::{Click, Settled, Tab, VisiblePart};

use pith_view::named::{self, Miss, Phrase, Want, Wording};
use pith_view::text::{clip, quote};
use pith_view::tree::{Key, Node, Tree};
use pith_view::{Query, pager, safe};

use super::Element;
use super::by_caption::captioned;
use super::resolve::MOST_CANDIDATES;
use crate::{ActionError, Event, Outcome, Performed, Session};

/// In bytes, and in parts joined by `>>`. No real target comes near either, and each part costs a walk of the page.
const LONGEST_TARGET: usize = 4000;
const MOST_PARTS: usize = 20;
/// A field may be in a section in a tab in a panel. Opening more than that would be clicking about at random.
const MOST_SECTIONS_OPENED: usize = 3;
/// How long the very name is waited for before a field with that word in its label is taken. A form that is about to
/// be drawn must not lose its `Name` to a box called `Search by name`.
const BEFORE_A_WORD: Duration = Duration::from_millis(400);
/// The same before any other name is taken, if the page was still busy when it was last waited for.
const WHILE_BUSY: Duration = Duration::from_secs(2);
/// The page is asked for the parts of so many controls at most. Words that more of them have name none.
const MOST_TAKEN_APART: usize = 300;
/// In characters: enough of a part to know it again.
const LONGEST_PART_SHOWN: usize = 60;

/// The search for one text.
pub(super) struct NameSearch<'a> {
    text: &'a str,
    want: Want,
    phrase: Phrase,
    began: Instant,
    /// The text as a line of a view, if it is one.
    line: Option<Wording>,
    /// The text as a selector, if it may be one.
    selector: Option<Result<Locator, LocatorError>>,
    sections_opened: usize,
    /// By control, its parts that had the words at the last look.
    parts: HashMap<Key, Vec<VisiblePart>>,
}

impl<'a> NameSearch<'a> {
    pub fn new(text: &'a str, want: Want) -> Outcome<Self> {
        let text = text.trim();
        if text.is_empty() {
            return Err(ActionError::EmptyTarget);
        }
        if text.len() > LONGEST_TARGET || text.matches(">>").count() > MOST_PARTS {
            return Err(ActionError::TargetTooLong);
        }
        let line = Wording::of_line(text);
        // A word that could be a tag, such as Menu or Details, is one only in lower case.
        let may_select = line.is_none() && (Locator::is_explicit(text) || !text.starts_with(char::is_uppercase));
        let selector = may_select.then(|| Locator::parse(text));
        Ok(Self {
            text,
            want,
            phrase: Phrase::parse(text),
            began: Instant::now(),
            line,
            selector,
            sections_opened: 0,
            parts: HashMap::new(),
        })
    }

    /// The element, or `None` if it may yet come. On the `last` look, that is an error too.
    pub async fn look(&mut self, session: &mut Session, last: bool) -> Outcome<Option<Element>> {
        let tree = session.look().await?;
        let handle = self.line.as_ref().and_then(|line| line.handle.as_deref()).unwrap_or(self.text);
        if session.viewer.is_handle(handle) {
            if let Some(element) = session.without_node(&tree, handle).await {
                return Ok(Some(element));
            }
            return by_ref(session, &tree, handle).map(Some);
        }
        let named = self.named(&tree);
        if let Some(widget) = captioned(session, &tree, self.text, self.want, &named).await {
            return Ok(Some(widget));
        }
        let is_behind_dialog = !named.is_empty() && named.iter().all(|node| is_behind_dialog(&tree, node));
        if is_behind_dialog {
            let similar = self.similar(session, &tree, tree.modal(), last).await?;
            if !similar.is_empty() {
                return self.take_similar(session, &tree, similar);
            }
            // The dialog may have a field with the word in its label, which counts only after a wait.
            if self.want.sets_value() && !last && self.began.elapsed() < BEFORE_A_WORD {
                return Ok(None);
            }
        }
        let placed = self.phrase.at_place(named.clone());
        let (found, count) = if placed.is_empty() { self.selected(session, &tree).await? } else { elements(&placed) };
        let mut by_pattern = self.by_pattern(&tree);
        if count == 1 {
            // The words may be for screen readers and stand anywhere, so it is their control that is pressed.
            by_pattern
                .retain(|control| control.role.is_control() && found.iter().any(|words| words.node == control.key));
        }
        let (found, count) = if by_pattern.is_empty() { (found, count) } else { elements(&by_pattern) };
        // As a selector, a pattern matches the entries of a closed menu too.
        let is_unshown = count > 0 && found.iter().all(|element| tree.root.get(element.key).is_none());
        if is_unshown
            && self.pattern().is_some()
            && self.by_pattern(&tree).is_empty()
            && self.open_menu(session, &tree).await?
        {
            return Ok(None);
        }
        if count > 0 {
            return self.only(&tree, found, count);
        }
        let may_open = self.want != Want::Any && self.sections_opened < MOST_SECTIONS_OPENED;
        if may_open && self.phrase.scopes.is_empty() && open_section(session, &tree, &self.phrase.wording.name).await? {
            self.sections_opened += 1;
            return Ok(None);
        }
        if named.is_empty() {
            let similar = self.similar(session, &tree, None, last).await?;
            if !similar.is_empty() {
                return self.take_similar(session, &tree, similar);
            }
        }
        if named.is_empty() && self.began.elapsed() >= BEFORE_A_WORD && self.open_menu(session, &tree).await? {
            return Ok(None);
        }
        let may_turn_page = session.call.turns_pages
            && matches!(session.call.settled, Settled::Quiet)
            && self.began.elapsed() >= BEFORE_A_WORD;
        if !last && !may_turn_page {
            return Ok(None);
        }
        let miss = Miss::of(&self.phrase, &tree, self.want);
        if !last && !pager::may_be_on_other_page(&tree, miss.absent_scope.as_deref().unwrap_or(self.text)) {
            return Ok(None);
        }
        Err(ActionError::NoMatch { name: self.text.to_owned(), want: self.want, tree, miss })
    }

    /// Opens the one closed menu that has such an entry, and says whether there was one.
    async fn open_menu(&mut self, session: &mut Session, tree: &Tree) -> Outcome<bool> {
        let may_open = self.want == Want::Control && self.sections_opened == 0 && self.phrase.scopes.is_empty();
        if !may_open || tree.modal().is_some() {
            return Ok(false);
        }
        let pattern = self.pattern().and_then(|pattern| pattern[1..].rsplit_once('/'));
        let opener = session.tab().await?.menu_opener_of(tree.root.key.doc, &self.phrase.wording.name, pattern).await;
        let Ok(Some(opener)) = opener else { return Ok(false) };
        let is_open = open(session, tree, opener).await?;
        self.sections_opened += usize::from(is_open);
        Ok(is_open)
    }

    /// The `/pattern/flags` of a text that is `text=/pattern/flags`.
    fn pattern(&self) -> Option<&str> {
        self.text.strip_prefix("text=").filter(|rest| rest.starts_with('/') && !rest.contains(">>"))
    }

    /// For a pattern, the controls with such a name. A view shows names, and an icon has one but no text.
    fn by_pattern<'t>(&self, tree: &'t Tree) -> Vec<&'t Node> {
        match self.pattern().map(Query::regex) {
            Some(Ok(pattern)) => Wording::matching(&pattern, tree, self.want),
            _ => Vec::new(),
        }
    }

    /// The one element that was found. `found` are the first of `count`.
    fn only(&self, tree: &Arc<Tree>, mut found: Vec<Element>, count: usize) -> Outcome<Option<Element>> {
        if count > 1 {
            let first = found.iter().take(MOST_CANDIDATES).map(|element| element.node).collect();
            return Err(ActionError::Ambiguous { name: self.text.to_owned(), count, tree: tree.clone(), first });
        }
        Ok(found.pop())
    }

    /// The nodes with the very name.
    fn named<'t>(&self, tree: &'t Tree) -> Vec<&'t Node> {
        // A name may itself have quotes or `>>`.
        let whole = Wording::of_name(self.text);
        if whole != self.phrase.wording {
            let matches = whole.matches(tree, self.want);
            if !matches.is_empty() {
                return matches;
            }
        }
        self.phrase.in_scope(tree, self.phrase.wording.matches(tree, self.want))
    }

    /// The nodes that a person would call so, though none has the very name. Each way counts only if the earlier fail.
    /// With a dialog, only what is in it counts.
    async fn similar<'t>(
        &mut self,
        session: &mut Session,
        tree: &'t Tree,
        dialog: Option<&Node>,
        last: bool,
    ) -> Outcome<Vec<&'t Node>> {
        self.parts.clear();
        let waited = self.began.elapsed();
        let has_waited = |time: Duration| last || waited >= time;
        let is_busy = !matches!(session.call.settled, Settled::Quiet);
        if Locator::is_explicit(self.text) || is_busy && !has_waited(WHILE_BUSY) {
            return Ok(Vec::new());
        }
        let (phrase, wording) = (&self.phrase, &self.phrase.wording);
        let placed = |mut nodes: Vec<&'t Node>| {
            nodes.retain(|node| dialog.is_none_or(|dialog| dialog.get(node.key).is_some()));
            phrase.in_scope(tree, nodes)
        };
        let mut found = placed(wording.decorated(tree, self.want));
        if found.is_empty() && has_waited(BEFORE_A_WORD) {
            found = placed(wording.labelled_with(tree, self.want));
        }
        if found.is_empty() && has_waited(BEFORE_A_WORD) {
            found = placed(wording.known_as(tree, self.want));
        }
        // A dialog has many words, and its one field must not get two values for two of them.
        if found.is_empty() && dialog.is_none() && has_waited(BEFORE_A_WORD) {
            let is_taken = |field: &&Node| session.call.entered.iter().any(|entered| entered.element.node == field.key);
            found = placed(Vec::from_iter(wording.asked_for(tree, self.want).filter(|field| !is_taken(field))));
        }
        // For a tool that sets fields, a field comes before a card.
        if found.is_empty() && (!self.want.sets_value() || has_waited(BEFORE_A_WORD)) {
            let mut having = wording.holders(tree, self.want);
            self.parts = parts_named(&*session.tab().await?, &having, wording).await;
            having.retain(|control| self.parts.contains_key(&control.key));
            found = placed(named::narrowed(tree, having));
        }
        if found.is_empty() {
            found = placed(wording.texts(tree, self.want));
        }
        Ok(phrase.at_place(found))
    }

    fn take_similar(&self, session: &mut Session, tree: &Arc<Tree>, similar: Vec<&Node>) -> Outcome<Option<Element>> {
        let found: Vec<Element> = similar.iter().flat_map(|node| self.elements_for(session, node)).collect();
        let count = found.len();
        let taken = self.only(tree, found, count)?;
        if let Some(element) = taken.as_ref().filter(|_| similar[0].is_control()) {
            session.events.push(Event::TakenFor { element: element.clone(), name: self.text.to_owned() });
        }
        Ok(taken)
    }

    /// A node as an element. One without a control's role may be a whole list that listens for its items, so there it is
    /// the part with the words that is worked.
    fn elements_for(&self, session: &Session, node: &Node) -> Vec<Element> {
        let whole = Element::of(node);
        let Some(parts) = self.parts.get(&node.key).filter(|_| !node.role.is_control()) else { return vec![whole] };
        let as_element = |part: &VisiblePart| Element {
            key: Key { id: part.id, ..node.key },
            label: safe!(
                "{} in {}",
                quote(&clip(&session.secrets().hide(&part.text), LONGEST_PART_SHOWN)),
                whole.label
            ),
            ..whole.clone()
        };
        parts.iter().map(as_element).collect()
    }

    /// The first elements that the text matches as a selector, and how many there are.
    async fn selected(&self, session: &mut Session, tree: &Tree) -> Outcome<(Vec<Element>, usize)> {
        let is_explicit = Locator::is_explicit(self.text);
        match &self.selector {
            Some(Ok(selector)) => match by_selector(session, tree, selector, self.text).await {
                // A name that only looks like a selector, or a page that is being replaced.
                Err(ActionError::Browser(Error::Script(_))) if !is_explicit => Ok((Vec::new(), 0)),
                Err(ActionError::Browser(Error::Gone)) => Ok((Vec::new(), 0)),
                matched => matched,
            },
            Some(Err(error)) if is_explicit => Err(error.clone().into()),
            _ => Ok((Vec::new(), 0)),
        }
    }
}

fn by_ref(session: &mut Session, tree: &Tree, handle: &str) -> Outcome<Element> {
    if let Some(page) = session.viewer.document_of(handle).filter(|&page| page != tree.root.key.doc)
        && let Some(tab) = session.tabs.iter().position(|open| open.tab.documents().contains(&page))
    {
        return Err(ActionError::InOtherTab { handle: handle.to_owned(), tab });
    }
    Ok(Element::of(session.viewer.resolve(tree, handle)?))
}

/// What a selector matches in the page or, failing that, in its frames. Hidden elements count only if all are.
pub(super) async fn by_selector(
    session: &mut Session,
    tree: &Tree,
    selector: &Locator,
    text: &str,
) -> Outcome<(Vec<Element>, usize)> {
    let (tab, page) = (session.tab().await?, tree.root.key.doc);
    let mut matches = tab.locate(page, selector).await?;
    if matches.count == 0 {
        for frame in tab.documents().into_iter().filter(|&doc| doc != page) {
            let inner = tab.locate(frame, selector).await.unwrap_or_default();
            matches.count += inner.count;
            matches.first.extend(inner.first);
        }
    }
    if matches.count == matches.first.len() && matches.first.iter().any(|found| found.visible) {
        matches.first.retain(|found| found.visible);
        matches.count = matches.first.len();
    }
    Ok((matches.first.into_iter().map(|found| Element::located(tree, found, text)).collect(), matches.count))
}

/// Opens the collapsed section that hides a field of this name, and says whether there was one.
pub(super) async fn open_section(session: &mut Session, tree: &Arc<Tree>, name: &str) -> Outcome<bool> {
    let Ok(Some(key)) = session.tab().await?.opener_of(tree.root.key.doc, name).await else { return Ok(false) };
    open(session, tree, key).await
}

/// Presses the control that opens a section or a menu, and says whether that could be done.
async fn open(session: &mut Session, tree: &Tree, key: Key) -> Outcome<bool> {
    let node = tree.root.get(key).unwrap_or(&tree.root);
    let opener = session.with_locator(Element { key, ..Element::of(node) }).await;
    let tab = session.begin_input().await?;
    let clicked = tab.click(key, &Click::default()).await;
    if clicked.is_ok() {
        session.call.performed.push(Performed::OpenedSection(opener));
    }
    Ok(session.end_input(&tab, clicked).await.is_ok())
}

/// The first of some nodes as elements, and how many there are.
fn elements(nodes: &[&Node]) -> (Vec<Element>, usize) {
    (nodes.iter().take(MOST_CANDIDATES).map(|node| Element::of(node)).collect(), nodes.len())
}

/// Whether a modal dialog keeps a node from being used. A list that the dialog has opened may be outside it too.
fn is_behind_dialog(tree: &Tree, node: &Node) -> bool {
    let is_out_of_reach = tree.covered.contains(&node.key) || !tree.in_view.contains(&node.key);
    is_out_of_reach && tree.modal().is_some_and(|modal| modal.get(node.key).is_none())
}

/// For each of the controls that has any, its whole parts that are the words.
async fn parts_named(tab: &Tab, controls: &[&Node], wording: &Wording) -> HashMap<Key, Vec<VisiblePart>> {
    let mut named = HashMap::new();
    if controls.len() > MOST_TAKEN_APART {
        return named;
    }
    for of_document in controls.chunk_by(|one, other| one.key.doc == other.key.doc) {
        let ids: Vec<u32> = of_document.iter().map(|node| node.key.id).collect();
        // Without the parts of them all, one might be taken where several have the words. The next look tries again.
        let Ok(parts) = tab.visible_parts(of_document[0].key.doc, &ids).await else { return HashMap::new() };
        for (node, mut parts) in of_document.iter().zip(parts) {
            parts.retain(|part| wording.is_decorated_as(&part.text));
            if !parts.is_empty() {
                named.insert(node.key, parts);
            }
        }
    }
    named
}
