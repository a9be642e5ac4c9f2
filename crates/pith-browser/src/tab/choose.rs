//! Choosing an option by its text, in a native list or a scripted one.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use pith_view::Role;
use pith_view::text::loose;
use pith_view::tree::{Flags, Key, Node, Tree};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::pointer::Aiming;
use super::{Click, FieldKind, Tab};
use crate::error::{Error, Result, Unusable};

/// How long a `<select>` is given to get the option, which often comes only after another field is set.
const OPTIONS_ARRIVE: Duration = Duration::from_secs(1);
const BETWEEN_LOOKS: Duration = Duration::from_millis(100);
/// How long a list that draws only what is in view is scrolled through: half of a call's usual time.
const LONGEST_SCROLLING: Duration = Duration::from_secs(15);
/// An option is looked for so many times, since scrolling to it may give its element to another option.
const MOST_TRIES: usize = 3;
/// A list is still open if any of its first so many options is there. Each costs a search of the page.
const OPTIONS_WATCHED: usize = 20;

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

/// A scripted list, as far as it is known.
struct List {
    key: Key,
    /// Text can be typed in the widget itself.
    is_typeable: bool,
    /// The page before the list was opened.
    before: Tree,
    known: HashSet<Key>,
    offered: Vec<Node>,
    /// The texts of all options that it has shown.
    names: Vec<String>,
    /// The field that was typed in to search, and what it held.
    searched: Option<(Key, String)>,
}

impl List {
    fn options_in(&self, tree: &Tree) -> Vec<Node> {
        options(tree, self.key, &self.known).into_iter().cloned().collect()
    }
}

/// What came of setting one option.
struct Set {
    label: String,
    /// It was clicked, in a list where another click takes that back.
    is_toggled: bool,
    /// What such a list held when it was opened.
    held_before: Vec<String>,
}

impl Tab {
    /// Chooses these options and no others, and gives their texts. If one cannot be chosen, none is.
    pub async fn choose(&self, key: Key, choices: &[Choice]) -> Result<Vec<String>> {
        let field = self.field(key).await?;
        if field.kind != FieldKind::Select {
            return self.choose_scripted(key, choices, field.kind == FieldKind::Text && !field.readonly).await;
        }
        let key = field.key(key.doc);
        self.aim(key, Aiming { enabled: true, ..Aiming::default() }).await?;
        let began = Instant::now();
        loop {
            match self.ask_in(key.doc, "selectOptions", json!({"id": key.id, "choices": choices})).await {
                Ok(Selected::Chosen { chosen }) => return Ok(chosen),
                Ok(Selected::Problem { problem }) => return Err(Error::Unusable(problem)),
                Ok(Selected::Missing { .. }) if began.elapsed() < OPTIONS_ARRIVE => {
                    tokio::time::sleep(BETWEEN_LOOKS).await;
                    self.ask_in::<Value>(key.doc, "checkRecord", key.id.into()).await?;
                }
                Ok(Selected::Missing { missing, options }) => {
                    return Err(no_option(&choices[missing.min(choices.len() - 1)], options));
                }
                Err(Error::Dialog) => return Ok(choices.iter().map(Choice::words).collect()),
                Err(error) => return Err(error),
            }
        }
    }

    async fn choose_scripted(&self, key: Key, choices: &[Choice], is_typeable: bool) -> Result<Vec<String>> {
        // Where all the options show, a missing one is known before any is clicked.
        let shown = self.standing_options(key).await?;
        let is_missing = |choice: &&Choice| pick(&shown, choice, true).or(pick(&shown, choice, false)).is_none();
        if let Some(missing) = choices.iter().find(is_missing).filter(|_| !shown.is_empty()) {
            return Err(no_option(missing, shown.iter().map(|option| option.label().into()).collect()));
        }
        let mut sets: Vec<Set> = Vec::new();
        for choice in choices {
            match self.set_option(key, choice, true, is_typeable).await {
                Ok(set) => sets.push(set),
                Err(error) => {
                    for set in sets.into_iter().filter(|set| set.is_toggled) {
                        let _ = self.set_option(key, &Choice::Label(set.label), false, is_typeable).await;
                    }
                    return Err(error);
                }
            }
        }
        let chosen: Vec<String> = sets.iter().map(|set| set.label.clone()).collect();
        let completed = async {
            if !shown.is_empty() {
                return self.leave_only(key, &chosen).await;
            }
            for label in sets.first().map(|set| &set.held_before[..]).unwrap_or_default() {
                if !chosen.contains(label) {
                    self.set_option(key, &Choice::Label(label.clone()), false, is_typeable).await?;
                }
            }
            Ok(())
        };
        match completed.await {
            // The choice has opened a dialog, or has made the list leave.
            Ok(()) | Err(Error::Dialog | Error::Closed | Error::Gone) => Ok(chosen),
            Err(error) => Err(error),
        }
    }

    /// The options of a list or a group of radio buttons that always shows them all; none for any other widget.
    async fn standing_options(&self, key: Key) -> Result<Vec<Node>> {
        let tree = self.capture().await?;
        let path = tree.root.path_to(key).unwrap_or_default();
        let Some(list) = path.last().filter(|list| matches!(list.role, Role::Listbox | Role::Radiogroup)) else {
            return Ok(Vec::new());
        };
        let is_partial =
            |node: &Node| node.is(Flags::VIRTUAL) || node.role == Role::Searchbox || node.role == Role::Textbox;
        if path.iter().any(|outer| is_partial(outer)) || !list.select(&is_partial).is_empty() {
            return Ok(Vec::new());
        }
        Ok(list.select(&|node| is_option(node) && node.key.id != 0).into_iter().cloned().collect())
    }

    /// Makes a list that shows all its options mark these and no others, and fails if it does not.
    async fn leave_only(&self, key: Key, chosen: &[String]) -> Result<()> {
        let is_wanted = |option: &Node| chosen.iter().any(|label| *label == option.label());
        // In some lists a plain click replaces the choice, and only one with Control adds to it.
        let with_control = Click { modifiers: vec!["ControlOrMeta".into()], ..Click::default() };
        let mut clicked = Vec::new();
        loop {
            self.pause().await?;
            let shown = self.standing_options(key).await?;
            // A list that marks no option may show its choice in some other way.
            if !shown.iter().any(is_marked) {
                return Ok(());
            }
            let is_held = |label: &String| shown.iter().any(|option| is_marked(option) && *label == option.label());
            let is_missing = |option: &&Node| is_wanted(option) && !is_held(&option.label().into());
            let is_extra = |option: &&Node| is_marked(option) && !is_wanted(option);
            let Some(wrong) = shown.iter().find(is_missing).or(shown.iter().find(is_extra)) else { return Ok(()) };
            let (option, wanted): (String, bool) = (wrong.label().into(), is_wanted(wrong));
            let is_one_of_many = self.is_one_of_many(wrong).await?;
            if !is_one_of_many && !wanted {
                return Ok(());
            }
            if !is_one_of_many || clicked.contains(&option) || wrong.is(Flags::DISABLED) {
                return Err(Unusable::OptionNotTaken { option, wanted }.into());
            }
            self.click(wrong.key, &with_control).await?;
            clicked.push(option);
        }
    }

    async fn is_one_of_many(&self, option: &Node) -> Result<bool> {
        self.ask_in(option.key.doc, "isOneOfMany", option.key.id.into()).await
    }

    /// Opens the list, chooses an option or takes it back, and leaves the list closed. If that fails, the text that was
    /// typed to search is taken back too.
    async fn set_option(&self, key: Key, choice: &Choice, wanted: bool, is_typeable: bool) -> Result<Set> {
        let before = self.capture().await?;
        let known = before.root.keys();
        let mut list = List { key, is_typeable, before, known, offered: Vec::new(), names: Vec::new(), searched: None };
        list.offered = list.options_in(&list.before);
        let was_open = !list.offered.is_empty();
        if !was_open {
            self.click(key, &Click::default()).await?;
            self.look_again(&mut list).await?;
        }
        let set = self.click_option(&mut list, choice, wanted).await;
        if let (Err(_), Some((search, text))) = (&set, &list.searched) {
            // The failure that counts is the first.
            let _ = self.fill(*search, text, None).await;
            let _ = self.look_again(&mut list).await;
        }
        if !was_open {
            match self.close_list(key, &list.offered, &list.known).await {
                Ok(()) | Err(Error::Dialog) => {}
                Err(error) => return Err(error),
            }
        }
        set
    }

    async fn look_again(&self, list: &mut List) -> Result<()> {
        self.pause().await?;
        list.offered = list.options_in(&self.capture().await?);
        Ok(())
    }

    async fn click_option(&self, list: &mut List, choice: &Choice, wanted: bool) -> Result<Set> {
        list.names = list.offered.iter().map(|option| option.label().into()).collect();
        let mut held_before = Vec::new();
        if let Some(first) = list.offered.iter().find(|option| is_marked(option))
            && self.is_one_of_many(first).await?
        {
            let held = list.offered.iter().filter(|option| is_marked(option) && !option.is(Flags::DISABLED));
            held_before = held.map(|option| option.label().into()).collect();
        }
        if pick(&list.offered, choice, true).is_none() && !matches!(choice, Choice::Index(_)) {
            self.search(list, choice).await?;
        }
        let mut tries = 0;
        loop {
            let picked = pick(&list.offered, choice, true).or_else(|| pick(&list.offered, choice, false));
            let Some(option) = picked else { return Err(no_option(choice, std::mem::take(&mut list.names))) };
            let label: String = option.label().into();
            let clicked = async {
                let is_one_of_many = self.is_one_of_many(option).await?;
                // In a list that takes one option, "selected" may only mean highlighted.
                let is_held = option.is(Flags::CHECKED) || option.is(Flags::SELECTED) && is_one_of_many;
                if is_held != wanted {
                    self.click(option.key, &Click::default()).await?;
                }
                Ok(is_held != wanted && is_one_of_many)
            };
            tries += 1;
            match clicked.await {
                Ok(is_toggled) => return Ok(Set { label, is_toggled, held_before }),
                Err(Error::Gone) if tries < MOST_TRIES => self.look_again(list).await?,
                Err(Error::Unusable(Unusable::Disabled)) => return Err(Unusable::OptionDisabled.into()),
                Err(error) => return Err(error),
            }
        }
    }

    /// Brings an option out by typing its text or, in a list without a search box, by scrolling.
    async fn search(&self, list: &mut List, choice: &Choice) -> Result<()> {
        let key = list.key;
        let focused = Key { id: self.ask_in(key.doc, "focusedField", Value::Null).await?, ..key };
        // A field that had the keyboard already may be any other of the form.
        let owns = |widget: &Node| widget.is(Flags::EXPANDED) || widget.get(focused).is_some();
        let belongs = list.before.focus != Some(focused) || list.before.root.get(key).is_some_and(owns);
        let search_box = if focused.id != 0 && belongs { Some(focused) } else { list.is_typeable.then_some(key) };
        if let Some(search_box) = search_box {
            list.searched = Some((search_box, self.field(search_box).await?.value));
            self.focus(search_box, true).await?;
            self.type_keys(&choice.words(), Duration::ZERO).await?;
            self.look_again(list).await?;
            list.names.splice(0..0, list.offered.iter().map(|option| option.label().into()));
            return Ok(());
        }
        let Some(first) = list.offered.first().map(|option| option.key) else { return Ok(()) };
        let tree = self.capture().await?;
        let path = tree.root.path_to(first).unwrap_or_default();
        if let Some(area) = path.into_iter().rfind(|node| node.is(Flags::VIRTUAL)).map(|node| node.key) {
            let is_found = |tree: &Tree| pick(&list.options_in(tree), choice, true).is_some();
            self.scroll_through(area, Instant::now() + LONGEST_SCROLLING, false, &mut |screen| is_found(&screen.tree))
                .await?;
            list.offered = list.options_in(&self.capture().await?);
        }
        Ok(())
    }

    /// A list that takes several options stays open, would cover what comes next, and may apply only on closing.
    async fn close_list(&self, key: Key, offered: &[Node], known: &HashSet<Key>) -> Result<()> {
        for way in 0..3 {
            self.pause().await?;
            let tree = self.capture().await?;
            let open = |option: &Node| !known.contains(&option.key) && tree.root.get(option.key).is_some();
            match way {
                _ if !offered.iter().take(OPTIONS_WATCHED).any(open) => break,
                0 => self.blur(key.doc).await?,
                1 if tree.modal().is_none() => self.press("Escape").await?,
                1 => {}
                _ => drop(self.click(key, &Click::default()).await),
            }
        }
        Ok(())
    }
}

fn is_option(node: &Node) -> bool {
    matches!(node.role, Role::Option | Role::Treeitem | Role::Radio) || node.role.is_menu_item()
}

fn is_marked(option: &Node) -> bool {
    option.is(Flags::CHECKED) || option.is(Flags::SELECTED)
}

/// What can be chosen: the options inside the widget, and those that have appeared since it was `known`.
fn options<'a>(tree: &'a Tree, widget: Key, known: &HashSet<Key>) -> Vec<&'a Node> {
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
