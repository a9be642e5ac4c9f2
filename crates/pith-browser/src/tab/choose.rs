//! Choosing an option by its text, in a native list or a scripted one.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use pith_view::Role;
use pith_view::text::loose;
use pith_view::tree::{Flags, Key, Node, Tree};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Click, FieldKind, Gesture, Tab};
use crate::error::{Error, Result, Unusable};

/// Which option.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Choice {
    /// By its text, or else its value.
    Text(String),
    /// By its value alone.
    Value(String),
    /// By its text alone.
    Label(String),
    /// By its position, from 0.
    Index(usize),
}

impl Choice {
    fn words(&self) -> String {
        match self {
            Self::Text(text) | Self::Value(text) | Self::Label(text) => text.clone(),
            Self::Index(index) => index.to_string(),
        }
    }
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Selected {
    Chosen { chosen: Vec<String> },
    Missing { missing: usize, options: Vec<String> },
    Problem { problem: Unusable },
}

impl Tab {
    /// Chooses options, and gives their texts.
    pub async fn choose(&self, key: Key, choices: &[Choice]) -> Result<Vec<String>> {
        let field = self.field(key).await?;
        if field.kind != FieldKind::Select {
            let mut chosen = Vec::new();
            for choice in choices {
                chosen.push(self.choose_scripted(key, choice, field.kind == FieldKind::Text && !field.readonly).await?);
            }
            return Ok(chosen);
        }
        let key = field.key(key.doc);
        self.aim(key, true, false).await?;
        let began = Instant::now();
        loop {
            match self.ask_in(key.doc, "selectOptions", json!({"id": key.id, "choices": choices})).await {
                Ok(Selected::Chosen { chosen }) => return Ok(chosen),
                Ok(Selected::Problem { problem }) => return Err(Error::Unusable(problem)),
                // Options often arrive after another field is set.
                Ok(Selected::Missing { .. }) if began.elapsed() < Duration::from_secs(1) => {
                    tokio::time::sleep(Duration::from_millis(100)).await
                }
                Ok(Selected::Missing { missing, options }) => {
                    return Err(no_option(&choices[missing.min(choices.len() - 1)], options));
                }
                Err(Error::Dialog) => return Ok(choices.iter().map(Choice::words).collect()),
                Err(error) => return Err(error),
            }
        }
    }

    /// Opens the list, searches or scrolls it if need be, clicks the option, and leaves the list closed.
    async fn choose_scripted(&self, key: Key, choice: &Choice, typeable: bool) -> Result<String> {
        let before = self.capture().await?;
        let known = before.root.keys();
        let look = |tree: &Tree| -> Vec<Node> { options(tree, key, &known).into_iter().cloned().collect() };
        let mut offered = look(&before);
        let was_open = !offered.is_empty();
        let again = async || {
            self.pause().await?;
            Ok::<_, Error>(look(&self.capture().await?))
        };
        if !was_open {
            self.click(key, &Click::default()).await?;
            offered = again().await?;
        }
        let mut names: Vec<String> = offered.iter().map(|option| option.label().into()).collect();
        if pick(&offered, choice, true).is_none() && !matches!(choice, Choice::Index(_)) {
            let search: u32 = self.ask_in(key.doc, "focusedField", Value::Null).await?;
            // A field that had the keyboard already may be any other of the form.
            let belongs = |search: &Key| {
                let owns = |widget: &Node| widget.is(Flags::EXPANDED) || widget.get(*search).is_some();
                search.id != 0 && (before.focus != Some(*search) || before.root.get(key).is_some_and(owns))
            };
            if let Some(search) = Some(Key { id: search, ..key }).filter(belongs).or(typeable.then_some(key)) {
                self.focus(search, true).await?;
                self.type_keys(&choice.words(), Duration::ZERO).await?;
                offered = again().await?;
                names.splice(0..0, offered.iter().map(|option| option.label().into()));
            } else if let Some(first) = offered.first().map(|option| option.key) {
                let found = |tree: &Tree| pick(&look(tree), choice, true).is_some();
                let list = self
                    .capture()
                    .await?
                    .root
                    .path_to(first)
                    .and_then(|path| path.into_iter().rfind(|node| node.is(Flags::VIRTUAL)).map(|node| node.key));
                if let Some(list) = list {
                    self.sweep(list, Instant::now() + Duration::from_secs(15), false, &mut |tree, _| found(tree))
                        .await?;
                    offered = look(&self.capture().await?);
                }
            }
        }
        let picked = pick(&offered, choice, true).or_else(|| pick(&offered, choice, false));
        if let Some(option) = picked.filter(|option| !option.is(Flags::CHECKED))
            && !(option.is(Flags::SELECTED) && self.ask_in(option.key.doc, "isOneOfMany", option.key.id.into()).await?)
        {
            self.click(option.key, &Click::default()).await?;
        }
        if !was_open {
            self.close_list(key, &offered, &known)
                .await
                .or_else(|error| if error == Error::Dialog { Ok(()) } else { Err(error) })?;
        }
        picked.map(|option| option.label().into()).ok_or_else(|| no_option(choice, names))
    }

    /// A list that takes several options stays open, would cover what comes next, and may apply only on closing.
    async fn close_list(&self, key: Key, offered: &[Node], known: &HashSet<Key>) -> Result<()> {
        for way in 0..3 {
            self.pause().await?;
            let tree = self.capture().await?;
            let open = |option: &Node| !known.contains(&option.key) && tree.root.get(option.key).is_some();
            match way {
                _ if !offered.iter().take(20).any(open) => break,
                0 => {
                    self.ask_in::<Value>(key.doc, "blur", Value::Null).await?;
                    self.note_gesture(Gesture::Blur);
                }
                1 if tree.modal().is_none() => self.press("Escape").await?,
                1 => {}
                _ => drop(self.click(key, &Click::default()).await),
            }
        }
        Ok(())
    }
}

/// What can be chosen: the options inside the widget, and those that have appeared since it was `known`.
fn options<'a>(tree: &'a Tree, widget: Key, known: &HashSet<Key>) -> Vec<&'a Node> {
    let is_option =
        |node: &Node| matches!(node.role, Role::Option | Role::Treeitem | Role::Radio) || node.role.is_menu_item();
    let new = |node: &Node| node.key.id != 0 && !known.contains(&node.key);
    let inside =
        tree.root.get(widget).map(|node| node.select(&|node| is_option(node) && node.key.id != 0)).unwrap_or_default();
    let expanded = tree.root.get(widget).is_some_and(|node| node.is(Flags::EXPANDED));
    let tiers: [&dyn Fn(&Node) -> bool; 4] = [
        &|node| new(node) && is_option(node),
        &|node| expanded && node.key.id != 0 && node.role == Role::Option,
        &|node| new(node) && node.is_control() && !node.is_field() && node.key != widget,
        &|node| {
            new(node)
                && matches!(node.role, Role::Listitem | Role::Generic)
                && node.children.iter().all(|child| child.is(Flags::INLINE))
        },
    ];
    let appeared = || tiers.iter().map(|tier| tree.root.select(tier)).find(|found| !found.is_empty());
    if inside.is_empty() { appeared().unwrap_or_default() } else { inside }
}

/// The option with exactly that text, or that has it as one of its parts; unless `exact`, the only one that
/// has it before a remark.
fn pick<'a>(options: &'a [Node], choice: &Choice, exact: bool) -> Option<&'a Node> {
    if let Choice::Index(index) = choice {
        return options.get(*index);
    }
    let wanted = loose(&choice.words());
    if exact {
        let part = |option: &&Node| {
            !option.select(&|inner| inner.children.is_empty() && loose(&inner.name) == wanted).is_empty()
        };
        return options.iter().find(|option| loose(&option.label()) == wanted).or_else(|| options.iter().find(part));
    }
    let remark =
        |rest: &str| [" (", " [", " —", " –", " |", " -", ": ", ", "].iter().any(|sign| rest.starts_with(sign));
    let mut remarked = options.iter().filter(|option| loose(&option.label()).strip_prefix(&wanted).is_some_and(remark));
    remarked.next().filter(|_| remarked.next().is_none())
}

fn no_option(choice: &Choice, mut options: Vec<String>) -> Error {
    let wanted = loose(&choice.words());
    let mut seen = HashSet::new();
    options.retain(|option| seen.insert(option.clone()));
    options
        .sort_by_key(|option| std::cmp::Reverse(wanted.split(' ').filter(|word| loose(option).contains(word)).count()));
    Unusable::NoOption { wanted: choice.clone(), offered: options }.into()
}
