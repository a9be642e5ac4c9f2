//! One look for a target that is a text: a ref, a line of a view, a name or a selector.

use std::sync::Arc;

use pith_browser::Error;
use pith_browser::locator::{Locator, LocatorError};
use pith_browser::tab::Click;
use pith_view::named::{self, Want, Wording};
use pith_view::tree::{Node, Tree};

use super::Element;
use super::resolve::MOST_CANDIDATES;
use crate::{ActionError, Outcome, Performed, Session};

/// In bytes, and in parts joined by `>>`. No real target comes near either, and each part costs a walk of the page.
const LONGEST_TARGET: usize = 4000;
const MOST_PARTS: usize = 20;
/// A field may be in a section in a tab in a panel. Opening more than that would be clicking about at random.
const MOST_SECTIONS_OPENED: usize = 3;

/// The search for one text.
pub(super) struct NameSearch<'a> {
    text: &'a str,
    want: Want,
    /// The text as a line of a view, if it is one.
    line: Option<Wording>,
    /// The text as a selector, if it may be one.
    selector: Option<Result<Locator, LocatorError>>,
    sections_opened: usize,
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
        Ok(Self { text, want, line, selector, sections_opened: 0 })
    }

    /// The element, or `None` if it may yet come. On the `last` look, that is an error too.
    pub async fn look(&mut self, session: &mut Session, last: bool) -> Outcome<Option<Element>> {
        let tree = session.look().await?;
        let handle = self.line.as_ref().and_then(|line| line.handle.as_deref()).unwrap_or(self.text);
        if session.viewer.is_handle(handle) {
            return by_ref(session, &tree, handle).map(Some);
        }
        let (mut found, count) = self.matches(session, &tree).await?;
        if count > 1 {
            let first = found.iter().take(MOST_CANDIDATES).map(|element| element.node).collect();
            return Err(ActionError::Ambiguous { name: self.text.to_owned(), count, tree, first });
        }
        if count == 1 {
            return Ok(found.pop());
        }
        let wording = wording(self.text);
        let may_open = self.want != Want::Any && self.sections_opened < MOST_SECTIONS_OPENED;
        if may_open && open_section(session, &tree, &wording.name).await? {
            self.sections_opened += 1;
            return Ok(None);
        }
        if !last {
            return Ok(None);
        }
        let near = wording.near(&tree, self.want).into_iter().take(MOST_CANDIDATES).map(|node| node.key).collect();
        Err(ActionError::NoMatch { name: self.text.to_owned(), want: self.want, tree, near })
    }

    /// The first elements with the name or, failing that, that the selector matches; and how many there are.
    async fn matches(&self, session: &mut Session, tree: &Tree) -> Outcome<(Vec<Element>, usize)> {
        let named = by_name(tree, self.text, self.want);
        if !named.is_empty() {
            return Ok((named.iter().take(MOST_CANDIDATES).map(|node| Element::of(node)).collect(), named.len()));
        }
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
async fn by_selector(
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
async fn open_section(session: &mut Session, tree: &Arc<Tree>, name: &str) -> Outcome<bool> {
    let Ok(Some(key)) = session.tab().await?.opener_of(tree.root.key.doc, name).await else { return Ok(false) };
    let node = tree.root.get(key).unwrap_or(&tree.root);
    let opener = session.with_locator(Element { key, ..Element::of(node) }).await;
    let tab = session.begin_input().await?;
    let clicked = tab.click(key, &Click::default()).await;
    if clicked.is_ok() {
        session.call.performed.push(Performed::OpenedSection(opener));
    }
    Ok(session.end_input(&tab, clicked).await.is_ok())
}

fn wording(text: &str) -> Wording {
    Wording::of_line(text).unwrap_or_else(|| Wording::of_name(text))
}

/// The nodes with a name. `Ann >> Edit` is the Edit in Ann's row or card, and `Edit >> nth=1` the second Edit.
fn by_name<'a>(tree: &'a Tree, text: &str, want: Want) -> Vec<&'a Node> {
    let whole = Wording::of_name(text).matches(tree, want);
    if !whole.is_empty() {
        return whole;
    }
    let Some((before, after)) = text.rsplit_once(">>") else {
        return Wording::of_line(text).map(|line| line.matches(tree, want)).unwrap_or_default();
    };
    let (before, after) = (before.trim(), after.trim());
    let Some(place) = after.strip_prefix("nth=").and_then(|place| place.parse::<isize>().ok()) else {
        return named::nearest(tree, &wording(after).matches(tree, want), &wording(before).name);
    };
    let all = by_name(tree, before, want);
    // A negative place counts from the end.
    let index = usize::try_from(place).unwrap_or(all.len().wrapping_add_signed(place));
    all.get(index).copied().into_iter().collect()
}
