//! Making a widget hold exactly the wanted options: a native list, a scripted one, or a group of buttons.

use std::time::{Duration, Instant};

use pith_view::Role;
use pith_view::tree::{Flags, Key, Node, Tree};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::list::{BETWEEN_LOOKS, Goal, Shown, Widget};
use super::options::{completion, is_marked, is_option, listed, no_option, pick};
use super::pointer::Aiming;
use super::{Click, FieldKind, Routine, Tab};
use crate::error::{Error, Result, Unusable};

/// How long a `<select>` that has options already is given to get the wanted one, as it may after another field is set.
const OPTIONS_ARRIVE: Duration = Duration::from_secs(1);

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
    pub(super) fn words(&self) -> String {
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
    Missing { missing: Choice, options: Vec<String> },
    Problem { problem: Unusable },
}

impl Tab {
    /// Chooses these options and no others, and gives their texts. If one cannot be chosen, none is. One text may list
    /// several options with commas. `before_typing` is the page as it was, if text in the field has opened its list.
    pub async fn choose(&self, key: Key, choices: &[Choice], before_typing: Option<&Tree>) -> Result<Vec<String>> {
        let field = self.field(key).await?;
        match field.kind {
            FieldKind::Select => self.choose_native(field.key(key.doc), choices).await,
            FieldKind::Group => self.set_by_routine(Routine::Group, field.key(key.doc), json!(choices)).await,
            _ => {
                let is_typeable = field.kind == FieldKind::Text && !field.readonly;
                let mut widget = Widget::new(key, is_typeable, self.shown_by(key).await?, before_typing);
                self.choose_scripted(&mut widget, choices).await
            }
        }
    }

    async fn choose_native(&self, key: Key, choices: &[Choice]) -> Result<Vec<String>> {
        self.aim(key, Aiming { enabled: true, clears: true, ..Aiming::default() }).await?;
        let began = Instant::now();
        // A list with no more than a prompt is still to be filled.
        let patience = |options: usize| if options <= 1 { self.options.timeouts.action } else { OPTIONS_ARRIVE };
        loop {
            match self.ask_in(key.doc, "selectOptions", json!({"id": key.id, "choices": choices})).await {
                Ok(Selected::Chosen { chosen }) => return Ok(chosen),
                Ok(Selected::Problem { problem }) => return Err(Error::Unusable(problem)),
                Ok(Selected::Missing { options, .. }) if began.elapsed() < patience(options.len()) => {
                    tokio::time::sleep(BETWEEN_LOOKS).await;
                    self.ask_in::<Value>(key.doc, "checkRecord", key.id.into()).await?;
                }
                Ok(Selected::Missing { missing, options }) => return Err(no_option(&missing, options)),
                Err(Error::Dialog) => return Ok(choices.iter().map(Choice::words).collect()),
                Err(error) => return Err(error),
            }
        }
    }

    async fn choose_scripted(&self, widget: &mut Widget, choices: &[Choice]) -> Result<Vec<String>> {
        let text = match choices {
            [Choice::Text(text)] if text.trim().is_empty() => return self.choose_each(widget, &[]).await,
            [Choice::Text(text)] if text.contains(',') => text,
            _ => return self.choose_each(widget, choices).await,
        };
        let whole = match self.choose_each(widget, choices).await {
            Err(error @ Error::Unusable(Unusable::NoOption { .. })) => error,
            Ok(chosen) => return self.part_made_up_tag(widget, text, chosen).await,
            Err(error) => return Err(error),
        };
        let parts: Vec<Choice> = listed(text, &widget.names).into_iter().map(Choice::Text).collect();
        // The comma may belong to the text, so nothing is chosen until each part is known to be an option.
        if !widget.takes_many && !self.offers_all(widget, &parts).await {
            return Err(whole);
        }
        self.choose_each(widget, &parts).await
    }

    async fn offers_all(&self, widget: &mut Widget, choices: &[Choice]) -> bool {
        for choice in choices {
            if self.set_option(widget, choice, Goal::Found).await.is_err() {
                return false;
            }
        }
        true
    }

    /// A list that makes a tag of any text has made one of all that a text lists. It offers each part too, as a list
    /// that really has an option with commas does not.
    async fn part_made_up_tag(&self, widget: &mut Widget, text: &str, chosen: Vec<String>) -> Result<Vec<String>> {
        let shown = self.shown_by(widget.key).await.unwrap_or_default();
        let parts: Vec<Choice> = listed(text, &[]).into_iter().map(Choice::Text).collect();
        let is_new_tag = !widget.clicked.is_empty() && shown.tags.iter().any(|tag| tag == text.trim());
        if !is_new_tag || !self.offers_all(widget, &parts).await {
            return Ok(chosen);
        }
        self.choose_each(&mut Widget::new(widget.key, true, shown, None), &parts).await
    }

    async fn choose_each(&self, widget: &mut Widget, choices: &[Choice]) -> Result<Vec<String>> {
        // Where all the options show, a missing one is known before any is clicked.
        let standing = self.standing_options(widget.key).await?;
        let is_missing = |choice: &&Choice| {
            pick(&standing, choice, true).or(pick(&standing, choice, false)).or(completion(&standing, choice)).is_none()
        };
        if let Some(missing) = choices.iter().find(is_missing).filter(|_| !standing.is_empty()) {
            widget.note_names(&standing);
            widget.takes_many = self.is_one_of_many(&standing[0]).await?;
            return Err(no_option(missing, widget.names.clone()));
        }
        let mut chosen = Vec::new();
        for choice in choices {
            if let Err(error) = self.choose_one_more(widget, choice, &mut chosen).await {
                self.take_back(widget).await;
                return Err(error);
            }
        }
        let completed = if standing.is_empty() {
            self.drop_others(widget, &chosen).await
        } else {
            self.leave_only(widget.key, &chosen).await
        };
        match completed {
            // The choice has opened a dialog, or has made the list leave.
            Ok(()) | Err(Error::Dialog | Error::Closed | Error::Gone) => Ok(chosen),
            Err(error) => Err(error),
        }
    }

    /// Chooses an option, and fails if that puts out the one before it.
    async fn choose_one_more(&self, widget: &mut Widget, choice: &Choice, chosen: &mut Vec<String>) -> Result<()> {
        let label = self.set_option(widget, choice, Goal::Held).await?;
        if let Some(earlier) = chosen.last().filter(|earlier| !widget.takes_many && **earlier != label) {
            let shown = self.shown_by(widget.key).await.unwrap_or_default();
            if shown.has(&label) && !shown.has(earlier) {
                return Err(Unusable::TakesOneOption.into());
            }
        }
        chosen.push(label);
        Ok(())
    }

    /// Puts a widget back as it was, as far as that goes. The failure that counts is the one that led here.
    async fn take_back(&self, widget: &mut Widget) {
        let clicked = std::mem::take(&mut widget.clicked);
        if clicked.is_empty() {
            return;
        }
        let shown = self.shown_by(widget.key).await.unwrap_or_default();
        if widget.takes_many || !shown.tags.is_empty() {
            for label in clicked {
                let _ = self.drop_option(widget, &label).await;
            }
        } else if let Some(first) = widget.at_first.texts.first().filter(|first| !shown.has(first)).cloned() {
            let _ = self.set_option(widget, &Choice::Label(first), Goal::Held).await;
        }
    }

    /// Takes out what a drop-down holds beside the chosen options, and fails if it then shows anything else.
    async fn drop_others(&self, widget: &mut Widget, chosen: &[String]) -> Result<()> {
        let shown = self.shown_by(widget.key).await?;
        // Tags that stand for the wanted options tell nothing of others that are folded away, or are only marked.
        if (chosen.is_empty() || shown.has_count) && widget.marked.is_none() {
            let _ = self.set_option(widget, &Choice::Index(0), Goal::Found).await;
        }
        for label in others(widget, &shown, chosen) {
            self.drop_option(widget, &label).await?;
            let now = self.shown_by(widget.key).await?;
            if now.has(&label) {
                return Err(Unusable::OptionNotTaken { option: label, wanted: false }.into());
            }
            // Backspace removes the later tags too.
            for lost in chosen.iter().filter(|label| shown.has(label) && !now.has(label) && !now.has_count) {
                self.set_option(widget, &Choice::Label(lost.clone()), Goal::Held).await?;
            }
        }
        if chosen.is_empty()
            && let Some(option) =
                self.shown_by(widget.key).await?.texts.into_iter().find(|text| widget.names.contains(text))
        {
            return Err(Unusable::OptionNotTaken { option, wanted: false }.into());
        }
        // Among tags, an option that was clicked and is not shown has been refused, as by a limit on their number.
        let is_unchanged = shown.texts == widget.at_first.texts && !shown.has_count;
        let shows_others = !shown.tags.is_empty() || shown.texts.iter().any(|text| widget.names.contains(text));
        match chosen.iter().find(|label| widget.clicked.contains(label) && !shown.has(label)) {
            Some(label) if is_unchanged && shows_others && shown.is_beside_input => {
                Err(Unusable::OptionNotTaken { option: label.clone(), wanted: true }.into())
            }
            _ => Ok(()),
        }
    }

    async fn drop_option(&self, widget: &mut Widget, label: &str) -> Result<()> {
        let removed = self.follow_routine(Routine::RemoveTag, widget.key, label.into()).await?;
        if removed.is_empty() {
            self.set_option(widget, &Choice::Label(label.into()), Goal::Dropped).await?;
        }
        Ok(())
    }

    /// The options of a list that always shows them all; none for any other widget.
    async fn standing_options(&self, key: Key) -> Result<Vec<Node>> {
        let tree = self.capture().await?;
        let path = tree.root.path_to(key).unwrap_or_default();
        let Some(list) = path.last().filter(|list| list.role == Role::Listbox) else {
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
}

/// What a drop-down held at first and still holds beside the chosen options. One that takes a single option has none.
fn others(widget: &Widget, shown: &Shown, chosen: &[String]) -> Vec<String> {
    let shows_chosen = chosen.iter().all(|label| shown.has(label));
    // A mark may only be a highlight, so it is believed where the widget does not show all that it holds.
    let hides_some = widget.takes_many && (!shows_chosen || shown.has_count || shown.texts.is_empty());
    let is_still_held = |label: &&String| hides_some || shown.has(label) && (shows_chosen || widget.takes_many);
    let marked = widget.marked.iter().flatten().filter(is_still_held);
    let tags = widget.at_first.tags.iter().filter(|tag| shown.tags.contains(tag));
    let mut others: Vec<String> = Vec::new();
    for label in tags.chain(marked) {
        let is_wanted = chosen.iter().any(|wanted| Shown::stands_for(label, wanted));
        if !is_wanted && !others.iter().any(|other| Shown::stands_for(other, label)) {
            others.push(label.clone());
        }
    }
    others
}
