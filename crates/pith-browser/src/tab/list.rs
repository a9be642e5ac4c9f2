//! Working one option of a scripted list: opening the list, bringing the option out, clicking it, and closing the list.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use pith_view::text::loose;
use pith_view::tree::{Flags, Key, Node, Tree};
use serde::Deserialize;
use serde_json::{Value, json};

use super::options::{completion, is_marked, is_option, listed, no_option, options, pick};
use super::{Choice, Click, Routine, Tab};
use crate::error::{Error, Result, Unusable};

pub(super) const BETWEEN_LOOKS: Duration = Duration::from_millis(100);
/// How long a list that draws only what is in view is scrolled through: half of a call's usual time.
const LONGEST_SCROLLING: Duration = Duration::from_secs(15);
/// An option is looked for so many times, since scrolling to it may give its element to another option.
const MOST_TRIES: usize = 3;
/// The page is asked about so many options at most. A longer list is taken as the tree has it.
const MOST_EXAMINED: usize = 500;

/// What a drop-down shows of its choice while it is closed.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Shown {
    /// Each text in its box, or else what its input holds.
    pub texts: Vec<String>,
    /// Those of them that are drawn as tags.
    pub tags: Vec<String>,
    /// The texts are not in an input, where they may only have been typed.
    pub is_beside_input: bool,
    /// It sums up some of its choices, as in `+2`.
    pub has_count: bool,
}

impl Shown {
    /// Whether it shows this option, alone or among others with commas between them.
    pub fn has(&self, label: &str) -> bool {
        let lists = |text: &String| format!(", {}, ", loose(text)).contains(&format!(", {}, ", loose(label)));
        self.texts.iter().any(|text| Self::stands_for(text, label) || lists(text))
    }

    /// Whether a text stands for an option, whose label may go on with a remark that no option's name would have.
    pub fn stands_for(text: &str, label: &str) -> bool {
        let is_remark = |rest: &str| [" (", " <", " [", " —", " |"].iter().any(|sign| rest.starts_with(sign));
        loose(label).strip_prefix(&loose(text)).is_some_and(|rest| rest.is_empty() || is_remark(rest))
    }
}

/// What the suggestions of a field have for its text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Offer {
    /// There are none.
    Nothing,
    /// None of them is that text.
    Others,
    /// One of them is that text.
    Exact,
}

/// A scripted drop-down or list, as far as it is known.
pub(super) struct Widget {
    pub key: Key,
    /// Text can be typed in the widget itself.
    is_typeable: bool,
    pub at_first: Shown,
    /// The page before typing opened the list, until that list has been used.
    before_typing: Option<Tree>,
    /// It says that it takes several options, or shows tags.
    pub takes_many: bool,
    /// The options that were marked when its list was first opened.
    pub marked: Option<Vec<String>>,
    /// The texts of all options that it has shown.
    pub names: Vec<String>,
    /// The options that were clicked to choose them.
    pub clicked: Vec<String>,
}

impl Widget {
    pub fn new(key: Key, is_typeable: bool, at_first: Shown, before_typing: Option<&Tree>) -> Self {
        Self {
            key,
            is_typeable,
            before_typing: before_typing.cloned(),
            takes_many: !at_first.tags.is_empty(),
            marked: None,
            names: at_first.tags.clone(),
            clicked: Vec::new(),
            at_first,
        }
    }

    pub fn note_names(&mut self, options: &[Node]) {
        self.names.splice(0..0, options.iter().map(|option| option.label().into()));
    }
}

/// What is to become of an option.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Goal {
    Held,
    Dropped,
    /// Nothing: it must only be there, with just that text.
    Found,
}

/// A widget's list, from one opening to its closing.
struct List {
    /// The page before the list was opened.
    before: Tree,
    known: HashSet<Key>,
    offered: Vec<Node>,
    /// The field that was typed in to search, and what it held.
    searched: Option<(Key, String)>,
    /// The widget's input holds text that was typed, and so does not show its choice.
    is_typed_in: bool,
}

impl List {
    fn find(&self, choice: &Choice, goal: Goal) -> Option<&Node> {
        let found = pick(&self.offered, choice, true).or_else(|| pick(&self.offered, choice, goal == Goal::Found));
        // What a search box suggests for a text is another search, and not what the text stands for.
        found.or_else(|| completion(&self.offered, choice).filter(|_| goal != Goal::Found && !self.is_typed_in))
    }
}

impl Tab {
    pub(super) async fn shown_by(&self, key: Key) -> Result<Shown> {
        self.ask_in(key.doc, "shownChoice", key.id.into()).await
    }

    /// Those of some options that a scripted drop-down shows. `None` if it cannot be read.
    pub async fn shown_of(&self, key: Key, labels: &[String]) -> Option<Vec<String>> {
        let shown = self.shown_by(key).await.ok()?;
        Some(labels.iter().filter(|label| shown.has(label)).cloned().collect())
    }

    pub(super) async fn is_one_of_many(&self, option: &Node) -> Result<bool> {
        self.ask_in(option.key.doc, "isOneOfMany", option.key.id.into()).await
    }

    /// What the options that have come up since the page was `before` have for the text in a field.
    pub async fn offer_for(&self, key: Key, text: &str, before: &Tree) -> Result<Offer> {
        let offered = self.offered(key, &self.capture().await?, &before.root.keys()).await?;
        Ok(match pick(&offered, &Choice::Text(text.into()), true) {
            Some(_) => Offer::Exact,
            None if offered.iter().all(|option| option.is(Flags::DISABLED)) => Offer::Nothing,
            None => Offer::Others,
        })
    }

    /// A widget's options in a tree. A button in the widget's own box is none, nor is a note that nothing was found.
    async fn offered(&self, key: Key, tree: &Tree, known: &HashSet<Key>) -> Result<Vec<Node>> {
        let mut offered: Vec<Node> = options(tree, key, known).into_iter().cloned().collect();
        if offered.is_empty() || offered.len() > MOST_EXAMINED || offered.iter().any(|node| node.key.doc != key.doc) {
            return Ok(offered);
        }
        let ids: Vec<u32> = offered.iter().map(|node| node.key.id).collect();
        let texts: Vec<Option<String>> = self.ask_in(key.doc, "optionTexts", json!({"id": key.id, "ids": ids})).await?;
        let mut texts = texts.into_iter();
        offered.retain_mut(|node| {
            let Some(text) = texts.next().flatten() else { return false };
            // A name that is made of its content would have the tick that marks it.
            if !is_option(node) && !text.is_empty() {
                node.name = text.into();
            }
            true
        });
        Ok(offered)
    }

    /// Opens the list, brings an option to its goal, leaves the list closed, and gives the option's text. If that
    /// fails, the text that was typed to search is taken back.
    pub(super) async fn set_option(&self, widget: &mut Widget, choice: &Choice, goal: Goal) -> Result<String> {
        let key = widget.key;
        // Some lists no longer offer what has been chosen.
        if goal != Goal::Dropped && !matches!(choice, Choice::Index(_)) && widget.before_typing.is_none() {
            let tags = self.shown_by(key).await?.tags;
            if let Some(tag) = tags.into_iter().find(|tag| loose(tag) == loose(&choice.words())) {
                return Ok(tag);
            }
        }
        let now = self.capture().await?;
        let is_typed_in = widget.before_typing.is_some();
        let before = widget.before_typing.take().unwrap_or_else(|| now.clone());
        let known = before.root.keys();
        let offered = self.offered(key, &now, &known).await?;
        let mut list = List { before, known, offered, searched: None, is_typed_in };
        let was_open = !list.offered.is_empty();
        if !was_open {
            let opener = Key { id: self.ask_in(key.doc, "listOpener", key.id.into()).await?, ..key };
            self.click(opener, &Click::default()).await?;
            self.look_again(widget, &mut list).await?;
        }
        let set = self.work_option(widget, &mut list, choice, goal).await;
        if let Some((search_box, text)) = list.searched.as_ref().filter(|_| set.is_err() || goal == Goal::Found) {
            // The failure that counts is the first.
            let _ = self.fill(*search_box, text, None).await;
            let _ = self.look_again(widget, &mut list).await;
        }
        if !was_open || is_typed_in {
            let opened = list.offered.iter().filter(|option| !list.known.contains(&option.key));
            let ids: Vec<u32> = opened.filter(|option| option.key.doc == key.doc).map(|option| option.key.id).collect();
            match self.follow_routine(Routine::ClosePopUp, key, json!(ids)).await {
                Ok(_) | Err(Error::Dialog | Error::Closed | Error::Gone) => {}
                Err(error) => return Err(error),
            }
        }
        set
    }

    /// Waits for the list to answer, also while it says that it is loading, and reads its options.
    async fn look_again(&self, widget: &mut Widget, list: &mut List) -> Result<()> {
        let (key, began) = (widget.key, Instant::now());
        self.pause().await?;
        while began.elapsed() < self.options.timeouts.action
            && self.ask_in(key.doc, "isListLoading", key.id.into()).await.unwrap_or(false)
        {
            tokio::time::sleep(BETWEEN_LOOKS).await;
        }
        list.offered = self.offered(key, &self.capture().await?, &list.known).await?;
        widget.note_names(&list.offered);
        Ok(())
    }

    async fn work_option(&self, widget: &mut Widget, list: &mut List, choice: &Choice, goal: Goal) -> Result<String> {
        widget.note_names(&list.offered);
        if let Some(first) = list.offered.first() {
            widget.takes_many |= self.is_one_of_many(first).await.unwrap_or(false);
        }
        if widget.marked.is_none() && !list.is_typed_in {
            let held = list.offered.iter().filter(|option| is_marked(option) && !option.is(Flags::DISABLED));
            widget.marked = Some(held.map(|option| option.label().into()).collect());
        }
        let is_sought = pick(&list.offered, choice, true).is_none() && !matches!(choice, Choice::Index(_));
        if is_sought && !lists_known_options(widget, choice) {
            self.search(widget, list, choice).await?;
        }
        let mut tries = 0;
        loop {
            let Some(option) = list.find(choice, goal).cloned() else {
                // On a busy machine, a list may be read between two steps of its opening.
                if tries == 0 && list.searched.is_none() && !lists_known_options(widget, choice) {
                    tries += 1;
                    tokio::time::sleep(BETWEEN_LOOKS).await;
                    self.look_again(widget, list).await?;
                    continue;
                }
                return Err(no_option(choice, widget.names.clone()));
            };
            tries += 1;
            match self.bring_to_goal(widget, list, &option, goal).await {
                Ok(()) => return Ok(option.label().into()),
                Err(Error::Gone) if tries < MOST_TRIES => self.look_again(widget, list).await?,
                Err(Error::Unusable(Unusable::Disabled)) => return Err(Unusable::OptionDisabled.into()),
                Err(error) => return Err(error),
            }
        }
    }

    /// Clicks an option unless it is as wanted: in many lists a second click takes the first back.
    async fn bring_to_goal(&self, widget: &mut Widget, list: &List, option: &Node, goal: Goal) -> Result<()> {
        if goal == Goal::Found {
            return Ok(());
        }
        let label: String = option.label().into();
        let shown = self.shown_by(widget.key).await?;
        let is_shown = shown.has(&label) && (shown.is_beside_input || !list.is_typed_in);
        // "Selected" may only mean highlighted, above all in a list that is searched.
        let may_be_highlight = !widget.takes_many || list.is_typed_in && !shown.has_count;
        let is_held = option.is(Flags::CHECKED)
            || is_shown && (shown.is_beside_input || option.is(Flags::SELECTED))
            || option.is(Flags::SELECTED) && (!may_be_highlight || goal == Goal::Dropped);
        if is_held == (goal == Goal::Held) {
            return Ok(());
        }
        self.click(option.key, &Click::default()).await?;
        if goal == Goal::Held {
            widget.clicked.push(label);
        }
        // It was no highlight if the click has taken the mark away.
        if goal == Goal::Held && widget.takes_many && option.is(Flags::SELECTED) && self.pause().await.is_ok() {
            let is_unmarked = self.capture().await?.root.get(option.key).is_some_and(|now| !is_marked(now));
            if is_unmarked && !self.shown_by(widget.key).await?.has(&option.label()) {
                widget.clicked.pop();
                self.click(option.key, &Click::default()).await?;
            }
        }
        Ok(())
    }

    /// Brings an option out by typing its text or, in a list without a search box, by scrolling.
    async fn search(&self, widget: &mut Widget, list: &mut List, choice: &Choice) -> Result<()> {
        let key = widget.key;
        let focused = Key { id: self.ask_in(key.doc, "focusedField", Value::Null).await?, ..key };
        // A field that had the keyboard already may be any other of the form.
        let owns = |node: &Node| node.is(Flags::EXPANDED) || node.get(focused).is_some();
        let belongs = list.before.focus != Some(focused) || list.before.root.get(key).is_some_and(owns);
        let search_box = if focused.id != 0 && belongs {
            focused
        } else if widget.is_typeable {
            self.field(key).await?.key(key.doc)
        } else {
            Key { id: self.ask_in(key.doc, "searchBoxOf", key.id.into()).await?, ..key }
        };
        if search_box.id == 0 {
            return self.scroll_to_option(widget, list, choice).await;
        }
        list.searched = Some((search_box, self.field(search_box).await?.value));
        list.is_typed_in = true;
        self.focus(search_box, true).await?;
        self.type_at_once(&choice.words()).await?;
        self.look_again(widget, list).await
    }

    /// Scrolls a list that draws only what is in view, from its top, until it has the option.
    async fn scroll_to_option(&self, widget: &mut Widget, list: &mut List, choice: &Choice) -> Result<()> {
        let began = Instant::now();
        let mut from_top = true;
        while pick(&list.offered, choice, true).is_none() && began.elapsed() < LONGEST_SCROLLING {
            let Some(option) = list.offered.last().map(|option| option.key) else { break };
            if !self.ask_in::<bool>(option.doc, "scrollList", json!({"id": option.id, "fromTop": from_top})).await? {
                break;
            }
            from_top = false;
            self.look_again(widget, list).await?;
        }
        Ok(())
    }
}

/// Whether a text is several options that the widget has shown, so that there is no use in searching for it whole.
fn lists_known_options(widget: &Widget, choice: &Choice) -> bool {
    let parts = listed(&choice.words(), &widget.names);
    parts.len() > 1 && parts.iter().all(|part| widget.names.iter().any(|name| loose(name) == loose(part)))
}
