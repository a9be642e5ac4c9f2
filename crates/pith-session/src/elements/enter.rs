//! Giving a field its value, whatever kind of widget it is, and checking that the page kept it.

use std::sync::Arc;
use std::time::Duration;

use pith_browser::tab::{Choice, Field, FieldKind, Filled, Gesture, Tab};
use pith_browser::{Error, Unusable};
use pith_view::Role;
use pith_view::tree::{Flags, Node, Tree};

use super::Element;
use super::confirm::Value;
use crate::action::FormField;
use crate::{ActionError, Event, Outcome, Performed, Session};

/// The pause between keys when typing slowly: enough for a page to answer each.
const SLOW_KEYS: Duration = Duration::from_millis(10);
/// What a view shows in a password field that is not empty.
const MASK: &str = "•••";

/// How a value is entered.
#[derive(Clone, Copy)]
pub(super) struct Manner {
    /// Key by key.
    pub slowly: bool,
    /// As a choice among options, even where it could be typed.
    pub is_choice: bool,
}

impl Session {
    pub(super) async fn enter_form_field(&mut self, element: &Element, field: &FormField) -> Outcome {
        // What opens a list and is no field can only be chosen in.
        let tree = self.look_once().await?;
        let opens_list = matches!(element.role, Role::Button | Role::Menu)
            && tree.root.get(element.node).is_some_and(|node| node.is(Flags::COLLAPSED));
        let is_choice = field.is_choice || opens_list;
        let input = self.tab().await?.field(element.key).await?;
        if !is_choice && self.may_pick(&input, &field.value) {
            return self.pick_or_fill(element, &input, &field.value).await;
        }
        self.enter_in(element, input, &field.value, Manner { slowly: false, is_choice }).await
    }

    /// Whether a value may be one of the options that a field suggests. A secret is never searched for.
    pub(super) fn may_pick(&self, field: &Field, value: &str) -> bool {
        let is_one_line = !value.trim().is_empty() && !value.contains(char::is_control);
        field.suggests && !field.readonly && is_one_line && self.reveal(value) == value
    }

    /// Picks the suggestion that has this text. Without one, the field must keep the bare text when it is left.
    pub(super) async fn pick_or_fill(&mut self, element: &Element, field: &Field, value: &str) -> Outcome {
        let no_option = match self.choose(element, &[Choice::Text(value.into())]).await {
            Err(ActionError::Browser(error @ Error::Unusable(Unusable::NoOption { .. }))) => error,
            chosen => return chosen,
        };
        self.fill(element, field, value, false).await?;
        let key = field.key(element.key.doc);
        let tab = self.begin_input().await?;
        let left = tab.blur(key.doc).await;
        self.end_input(&tab, left).await?;
        if tab.holds_instead(key, value).await.is_none() {
            // The keyboard is expected in the last field, as for Enter. Without it the text is there all the same.
            let _ = tab.focus(key, false).await;
            self.events.push(Event::NoOptionPicked(element.clone()));
            return Ok(());
        }
        if self.keeps_last_entry_elsewhere().await? {
            return Ok(());
        }
        self.call.performed.pop_if(|last| matches!(last, Performed::Filled { .. }));
        if tab.field(key).await.is_ok_and(|now| now.value != field.value) {
            let _ = tab.fill(key, &field.value, None).await;
        }
        Err(no_option.into())
    }

    /// Types, chooses or ticks, as the field needs.
    pub(super) async fn enter(&mut self, element: &Element, value: &str, manner: Manner) -> Outcome {
        let field = self.tab().await?.field(element.key).await?;
        self.enter_in(element, field, value, manner).await
    }

    async fn enter_in(&mut self, element: &Element, field: Field, value: &str, manner: Manner) -> Outcome {
        if field.kind == FieldKind::Toggle {
            let wanted = match &*self.reveal(value).trim().to_lowercase() {
                "true" | "on" | "yes" | "1" | "checked" => true,
                "false" | "off" | "no" | "0" | "unchecked" | "" => false,
                _ if element.role == Role::Radio => true,
                _ => return Err(ActionError::NeedsTrueOrFalse(Box::new(element.clone()))),
            };
            return self.tick(element, wanted).await;
        }
        let offers_options = matches!(element.role, Role::Combobox | Role::Listbox | Role::Radiogroup | Role::Group);
        let is_choice = field.kind == FieldKind::Select
            || manner.is_choice && field.kind != FieldKind::Picker
            || offers_options && (field.kind == FieldKind::Other || field.readonly);
        if is_choice {
            return self.choose(element, &[Choice::Text(self.reveal(value))]).await;
        }
        self.fill(element, &field, value, manner.slowly).await
    }

    /// The element with a locator for the field itself, where it only holds or labels that. Playwright wants no less.
    async fn located_at_field(&self, element: &Element, field: &Field) -> Element {
        let key = field.key(element.key.doc);
        if key == element.key {
            return element.clone();
        }
        let inner = self.with_locator(Element { key, ..element.clone() }).await;
        Element { locator: inner.locator, ..element.clone() }
    }

    /// Starts input whose gestures are recorded, if the user asked for code.
    async fn begin_recorded_input(&mut self) -> Outcome<Arc<Tab>> {
        let tab = self.begin_input().await?;
        if self.suggests_locators() {
            tab.record_gestures();
        }
        Ok(tab)
    }

    pub(super) async fn fill(&mut self, element: &Element, field: &Field, value: &str, slowly: bool) -> Outcome {
        let (text, key) = (self.reveal(value), field.key(element.key.doc));
        if field.secret {
            self.learn_secret("password", &text);
        }
        self.viewer.note_own_change(key);
        let page_before = self.last_look();
        let element = self.located_at_field(element, field).await;
        let tab = self.begin_recorded_input().await?;
        let filled = tab.fill(element.key, &text, slowly.then_some(SLOW_KEYS)).await;
        let mut gestures = tab.take_gestures();
        let has_needed_keys = gestures.iter().any(|gesture| matches!(gesture, Gesture::Keys(_)));
        if field.kind != FieldKind::Slider {
            gestures.clear();
        }
        let held = match &filled {
            Ok(Filled::Formatted(held)) => held.clone(),
            _ => text.clone(),
        };
        if held != text && text != value {
            self.learn_secret(value, &held);
        }
        let shown = if field.secret && !held.is_empty() { MASK.into() } else { self.secrets.hide(&held).into_owned() };
        let performed = Performed::Filled {
            element: element.clone(),
            text: value.into(),
            slowly: slowly || has_needed_keys,
            is_password: field.secret,
            field: key,
            shown: shown.clone(),
            gestures,
        };
        self.complete(&tab, filled.map(drop), performed).await?;

        if held != text {
            self.events.push(Event::Reformatted { field: element.clone(), shown });
        }
        if matches!(field.kind, FieldKind::Text | FieldKind::Picker | FieldKind::Rich) {
            if let Some(holds) = tab.holds_instead(key, &held).await {
                return Err(ActionError::TextUndone { element: Box::new(element), holds });
            }
            self.note_entered(&tab, element, field, Value::Text { value: value.into(), slowly }, page_before).await;
        }
        Ok(())
    }

    pub(super) async fn type_keys(&mut self, element: &Element, value: &str, delay: Duration) -> Outcome {
        let (text, field) = (self.reveal(value), self.tab().await?.field(element.key).await?);
        if field.secret {
            self.learn_secret("password", &text);
        }
        self.viewer.note_own_change(field.key(element.key.doc));
        let tab = self.begin_input().await?;
        let sent = tab.type_into(element.key, &text, delay).await;
        let typed =
            Performed::TypedKeys { element: element.clone(), text: value.into(), delay, is_password: field.secret };
        self.complete(&tab, sent, typed).await
    }

    pub(super) async fn tick(&mut self, element: &Element, wanted: bool) -> Outcome {
        let field = self.tab().await?.field(element.key).await?;
        let key = field.key(element.key.doc);
        self.viewer.note_own_change(key);
        let located = self.located_at_field(element, &field).await;
        let ticked = Performed::Ticked { element: located, ticked: wanted, is_restyled: field.is_restyled };
        let tab = self.begin_input().await?;
        let sent = tab.check(element.key, wanted).await;
        self.complete(&tab, sent, ticked).await?;
        // A box that has left the page, or that a dialog hides, has had its click.
        if tab.field_now(key).await.is_ok_and(|now| now.checked != Some(wanted)) {
            return Err(ActionError::TickUndone { element: Box::new(element.clone()), wanted });
        }
        self.note_entered(&tab, element.clone(), &field, Value::Ticked(wanted), None).await;
        Ok(())
    }

    pub(super) async fn choose(&mut self, element: &Element, choices: &[Choice]) -> Outcome {
        let field = self.tab().await?.field(element.key).await?;
        self.viewer.note_own_change(element.node);
        self.viewer.note_own_change(field.key(element.key.doc));
        let before = self.look_once().await?;
        let located = self.located_at_field(element, &field).await;
        let tab = self.begin_recorded_input().await?;
        let chosen = tab.choose(element.key, choices).await;
        let (gestures, options) = (tab.take_gestures(), chosen.clone().unwrap_or_default());
        let is_native = field.kind == FieldKind::Select;
        let performed = Performed::Chose { element: located, options: options.clone(), is_native, gestures };
        self.complete(&tab, chosen.map(drop), performed).await?;

        if let Ok(after) = self.look().await
            && let Some(shows) = refusal(&before, &after, element, &field, &options)
        {
            return Err(ActionError::ChoiceRefused { element: Box::new(element.clone()), shows });
        }
        self.note_entered(&tab, element.clone(), &field, Value::Options(choices.to_vec()), Some(before)).await;
        Ok(())
    }
}

/// What a drop-down still shows, if that is not what was chosen. A menu of commands also goes back to its prompt, but
/// then something else on the page changes, and no alert says why.
fn refusal(before: &Tree, after: &Tree, element: &Element, field: &Field, chosen: &[String]) -> Option<String> {
    let (was, now) = (before.root.get(element.node)?, after.root.get(element.node)?);
    let shows = &now.extra().value;
    // A button that only repeats its name does not show its choice.
    let shows_choice = now.role == Role::Combobox && !shows.is_empty() && **shows != *now.name;
    let is_unchanged = shows_choice && *shows == was.extra().value;
    let lacks_choice = chosen.iter().any(|option| !shows.contains(option) && !option.contains(shows));
    let alerts = |tree: &Tree| tree.root.select(&|node: &Node| node.role == Role::Alert && node.size() > 0).len();
    let may_be_command =
        !field.has_choice && before.root.size() != after.root.size() && alerts(after) <= alerts(before);
    (is_unchanged && lacks_choice && !may_be_command).then(|| shows.clone())
}
