//! From the `target` of a call to one element.

use std::time::{Duration, Instant};

use pith_browser::Error;
use pith_browser::locator::Locator;
use pith_browser::tab::{Click, Located};
use pith_view::named::{self, Want, Wording};
use pith_view::text::{inline, quote};
use pith_view::tree::{Key, Node, Tree};

use super::{Call, Failure, Outcome};

const MOST_CANDIDATES: usize = 6;
const LONGEST_TARGET: usize = 4000;

/// The element that a call is about.
#[derive(Clone, Debug)]
pub struct Target {
    /// To act on.
    pub key: Key,
    /// Its node in the tree, or the nearest around it.
    pub node: Key,
    /// That node's role.
    pub role: &'static str,
    /// How a reply names it.
    pub label: String,
    /// Its Playwright locator, if the user asked for code.
    pub code: String,
}

impl Target {
    /// A node of a tree.
    pub fn of(node: &Node) -> Self {
        Self { key: node.key, node: node.key, role: node.role, label: named::describe(node), code: String::new() }
    }

    /// An element that a locator found, which is called by `written` if the tree has no node of its own for it.
    pub fn located(tree: &Tree, found: Located, written: &str) -> Self {
        let node = tree.root.get(found.node).unwrap_or(&tree.root);
        let label =
            if found.key == found.node || node.is_control() { named::describe(node) } else { inline(written, 80) };
        Self { key: found.key, label, ..Self::of(node) }
    }
}

impl Call<'_> {
    /// The one element that a ref, a line of a view, a name or a locator means. All but a ref are waited for.
    pub async fn target(&mut self, text: &str, want: Want) -> Outcome<Target> {
        let mut target = self.find_target(text.trim(), want).await?;
        if self.settings().replies.codegen {
            let locator = self.tab().await?.suggest(target.key).await;
            target.code = locator.map_or_else(|_| "locator('unreachable')".into(), |locator| locator.to_typescript());
        }
        Ok(target)
    }

    async fn find_target(&mut self, text: &str, want: Want) -> Outcome<Target> {
        if text.is_empty() {
            return Err("`target` is empty; give a ref such as e3, or the control's name".into());
        }
        if text.len() > LONGEST_TARGET || text.matches(">>").count() > 20 {
            return Err("`target` is too long; give a ref or a name".into());
        }
        let line = Wording::of_line(text);
        let handle = line.as_ref().and_then(|line| line.handle.as_deref()).unwrap_or(text);
        if self.session.viewer.is_handle(handle) {
            return self.by_ref(handle).await;
        }
        // A word that could be a tag, such as Menu or Details, is one only in lower case.
        let selects = line.is_none() && (Locator::is_explicit(text) || !text.starts_with(char::is_uppercase));
        let locator = selects.then(|| Locator::parse(text));
        let patience = Instant::now() + self.session.shared.options.timeouts.action;
        let mut opened = 0;
        loop {
            let tree = self.look().await?;
            let mut found: Vec<Target> = by_name(&tree, text, want).into_iter().map(Target::of).collect();
            let mut count = found.len();
            match &locator {
                Some(Ok(locator)) if found.is_empty() => match self.by_locator(&tree, locator, text).await {
                    Err(Failure::Browser(Error::Script(_))) if !Locator::is_explicit(text) => {}
                    Err(Failure::Browser(Error::Gone)) => {}
                    matched => (found, count) = matched?,
                },
                Some(Err(error)) if found.is_empty() && Locator::is_explicit(text) => {
                    return Err(error.to_string().into());
                }
                _ => {}
            }
            match count {
                0 => {}
                1 => return Ok(found.remove(0)),
                _ => {
                    let lines = self.candidates(&tree, found.iter().map(|target| target.node));
                    let more = if count > MOST_CANDIDATES { "\n(browser_find lists them all)" } else { "" };
                    return Err(format!("{count} elements match {}; use a ref:{lines}{more}", shown(text)).into());
                }
            }
            let wording = wording(text);
            if want != Want::Any && opened < 3 && self.open_section(&tree, &wording).await? {
                opened += 1;
                continue;
            }
            if Instant::now() >= patience {
                let near = self.candidates(&tree, wording.near(&tree, want).into_iter().map(|node| node.key));
                let advice = if near.is_empty() { "; browser_find searches the page" } else { "; the nearest:" };
                let what = if matches!(want, Want::Text | Want::Field | Want::Choice) { "field" } else { "control" };
                return Err(format!("no {what} matches {}{advice}{near}", shown(text)).into());
            }
            tokio::time::sleep(Duration::from_millis(100)).await;
        }
    }

    async fn by_ref(&mut self, handle: &str) -> Outcome<Target> {
        let tree = self.look().await?;
        let session = &mut *self.session;
        let page = session.viewer.document_of(handle).filter(|&page| page != tree.root.key.doc);
        if let Some(at) =
            page.and_then(|page| session.tabs.iter().position(|open| open.tab.documents().contains(&page)))
        {
            return Err(format!("{} is in tab {at}; select that with browser_tabs first", inline(handle, 20)).into());
        }
        Ok(Target::of(session.viewer.resolve(&tree, handle)?))
    }

    /// What a locator matches in the page or, failing that, in its frames. Hidden elements count only if all are.
    async fn by_locator(&mut self, tree: &Tree, locator: &Locator, text: &str) -> Outcome<(Vec<Target>, usize)> {
        let tab = self.tab().await?;
        let mut matches = tab.locate(tree.root.key.doc, locator).await?;
        for doc in tab
            .documents()
            .into_iter()
            .filter(|&doc| doc != tree.root.key.doc && matches.count == 0)
            .collect::<Vec<_>>()
        {
            let inner = tab.locate(doc, locator).await.unwrap_or_default();
            matches.count += inner.count;
            matches.first.extend(inner.first);
        }
        if matches.count == matches.first.len() && matches.first.iter().any(|found| found.visible) {
            matches.first.retain(|found| found.visible);
            matches.count = matches.first.len();
        }
        Ok((matches.first.into_iter().map(|found| Target::located(tree, found, text)).collect(), matches.count))
    }

    /// Opens the collapsed section that hides a field of this name, if there is one.
    async fn open_section(&mut self, tree: &Tree, wording: &Wording) -> Outcome<bool> {
        let (tab, doc) = (self.tab().await?, tree.root.key.doc);
        let id = tab.ask_in(doc, "openerOf", wording.name.clone().into()).await.unwrap_or(0);
        Ok(id != 0 && self.act(async |tab| tab.click(Key { doc, id }, &Click::default()).await).await.is_ok())
    }

    /// The first few elements, each on a line with its row or card.
    pub fn candidates(&self, tree: &Tree, keys: impl Iterator<Item = Key>) -> String {
        let mut lines: Vec<String> =
            keys.take(MOST_CANDIDATES).map(|key| format!("\n {}", self.session.viewer.in_context(tree, key))).collect();
        lines.dedup();
        lines.concat()
    }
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
    let Some((before, after)) = text.rsplit_once(">>").map(|(before, after)| (before.trim(), after.trim())) else {
        return Wording::of_line(text).map(|line| line.matches(tree, want)).unwrap_or_default();
    };
    match after.strip_prefix("nth=").and_then(|place| place.parse::<isize>().ok()) {
        Some(place) => {
            let all = by_name(tree, before, want);
            all.get(usize::try_from(place).unwrap_or(all.len().wrapping_add_signed(place)))
                .copied()
                .into_iter()
                .collect()
        }
        None => named::nearest(tree, &wording(after).matches(tree, want), &wording(before).name),
    }
}

fn shown(text: &str) -> String {
    if text.contains('"') { inline(text, 120) } else { quote(&inline(text, 120)) }
}
