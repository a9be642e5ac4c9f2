//! Giving a field its value, whatever kind of widget it is, and checking that the page kept it.

use std::sync::Arc;
use std::time::Duration;

use pith_browser::tab::{Choice, Field, FieldKind, Filled, Gesture, Reaction, Routine, Tab};
use pith_browser::{Error, Unusable};
use pith_view::Role;
use pith_view::text::loose;
use pith_view::tree::{Flags, Node, Tree};

use super::confirm::Value;
use super::{Element, LastField};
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
        let may_pick = !is_choice && self.may_pick(&input, &field.value);
        if may_pick && self.routine_for(element, &field.value).await?.is_none() {
            return self.pick_or_fill(element, &input, &field.value).await;
        }
        self.enter_in(element, input, &field.value, Manner { slowly: false, is_choice }).await?;
        self.leave_form_field().await
    }

    async fn routine_for(&mut self, element: &Element, value: &str) -> Outcome<Option<Routine>> {
        Ok(self.tab().await?.routine_for(element.key, &self.reveal(value)).await?)
    }

    /// Whether a value may be one of the options that a field suggests. A secret is never searched for.
    pub(super) fn may_pick(&self, field: &Field, value: &str) -> bool {
        let is_one_line = !value.trim().is_empty() && !value.contains(char::is_control);
        field.suggests && !field.readonly && is_one_line && self.reveal(value) == value
    }

    /// Picks the suggestion that has this text. Without one, the field must keep the bare text when it is left, or offer
    /// to make an option of it.
    pub(super) async fn pick_or_fill(&mut self, element: &Element, field: &Field, value: &str) -> Outcome {
        let no_option = match self.choose(element, &[Choice::Text(value.into())], None).await {
            Err(ActionError::Browser(error @ Error::Unusable(Unusable::NoOption { .. }))) => error,
            chosen => return chosen,
        };
        self.fill(element, field, value, false).await?;
        let key = field.key(element.key.doc);
        if self.keeps_bare_text().await? {
            return Ok(());
        }
        self.call.performed.pop_if(|last| matches!(last, Performed::Filled { .. }));
        if let Some(option) = offer_to_create(&no_option, value) {
            let before = self.look().await?;
            self.fill(element, field, value, false).await?;
            self.choose(element, &[Choice::Label(option.clone())], Some(&before)).await?;
            self.events.push(Event::Picked { field: element.clone(), option });
            return Ok(());
        }
        let tab = self.tab().await?;
        if tab.field(key).await.is_ok_and(|now| now.value != field.value) {
            let _ = tab.fill(key, &field.value, None).await;
            let _ = tab.leave(key).await;
        }
        Err(no_option.into())
    }

    /// As Playwright's `fill`, which neither ticks nor works a `<select>`.
    pub(super) async fn enter_text(&mut self, element: &Element, value: &str) -> Outcome {
        let field = self.tab().await?.field(element.key).await?;
        if matches!(field.kind, FieldKind::Toggle | FieldKind::Select) {
            return self.fill(element, &field, value, false).await;
        }
        self.enter_in(element, field, value, Manner { slowly: false, is_choice: false }).await
    }

    /// Types, chooses or ticks, as the field needs.
    pub(super) async fn enter(&mut self, element: &Element, value: &str, manner: Manner) -> Outcome {
        let field = self.tab().await?.field(element.key).await?;
        self.enter_in(element, field, value, manner).await
    }

    pub(super) async fn enter_in(&mut self, element: &Element, field: Field, value: &str, manner: Manner) -> Outcome {
        if field.kind == FieldKind::Toggle {
            let wanted = match &*self.reveal(value).trim().to_lowercase() {
                "true" | "on" | "yes" | "1" | "checked" => true,
                "false" | "off" | "no" | "0" | "unchecked" | "" => false,
                _ if element.role == Role::Radio => true,
                _ => return Err(ActionError::NeedsTrueOrFalse(Box::new(element.clone()))),
            };
            return self.tick(element, wanted).await;
        }
        if let Some(routine) = self.routine_for(element, value).await? {
            return self.fill_with(element, &field, value, false, Some(routine)).await;
        }
        let offers_options = matches!(element.role, Role::Combobox | Role::Listbox | Role::Radiogroup | Role::Group);
        let is_choice = matches!(field.kind, FieldKind::Select | FieldKind::Group)
            || field.only_chooses
            || manner.is_choice && field.kind != FieldKind::Picker
            || offers_options && (field.kind == FieldKind::Other || field.readonly)
            || field.suggests
                && field.has_tags
                && field.value.is_empty()
                && (value.trim().is_empty() || value.contains(','));
        if is_choice {
            return self.choose(element, &[Choice::Text(self.reveal(value))], None).await;
        }
        self.fill(element, &field, value, manner.slowly).await
    }

    /// As [`Session::complete`], but amid a form's fields the page is waited for only if it has work under way.
    async fn complete_entry(
        &mut self,
        tab: &Arc<Tab>,
        doc: u32,
        sent: Result<(), Error>,
        performed: Performed,
    ) -> Outcome {
        if sent.is_ok() && self.may_go_on(tab, doc).await {
            self.call.performed.push(performed);
            self.call.touched_page = true;
            return Ok(());
        }
        self.complete(tab, sent, performed).await
    }

    /// Whether the next field of a form can be set without waiting for the page.
    pub(super) async fn may_go_on(&mut self, tab: &Tab, doc: u32) -> bool {
        if !self.call.form.has_more {
            return false;
        }
        let reaction = tab.reaction(doc).await;
        self.call.form.is_page_untouched &= reaction == Reaction::Nothing;
        reaction != Reaction::UnderWay
    }

    /// The element with a locator for the field itself, where it only holds or labels that. Playwright wants no less.
    async fn located_at_field(&self, element: &Element, field: &Field) -> Element {
        let key = field.key(element.key.doc);
        // An editor's own element is a frame around what takes the text.
        if key == element.key || field.kind == FieldKind::Editor {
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
        self.fill_with(element, field, value, slowly, None).await
    }

    async fn fill_with(
        &mut self,
        element: &Element,
        field: &Field,
        value: &str,
        slowly: bool,
        routine: Option<Routine>,
    ) -> Outcome {
        let (text, key) = (self.reveal(value), field.key(element.key.doc));
        if field.secret {
            self.learn_secret("password", &text);
        }
        self.viewer.note_own_change(key);
        let page_before = self.last_look();
        let element = self.located_at_field(element, field).await;
        let tab = self.begin_recorded_input().await?;
        let filled = match routine {
            Some(routine) => tab.fill_by(routine, element.key, &text).await,
            None => tab.fill(element.key, &text, slowly.then_some(SLOW_KEYS)).await,
        };
        let mut gestures = tab.take_gestures();
        let has_needed_keys = gestures.iter().any(|gesture| matches!(gesture, Gesture::Keys(_)));
        // The keys of a secret would spell it out.
        if routine.is_none() || field.secret || text != value {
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
        self.complete_entry(&tab, key.doc, filled.map(drop), performed).await?;

        if held != text {
            self.events.push(Event::Reformatted { field: element.clone(), shown });
        }
        if routine.is_some() {
            // A routine has left its field, and has checked what that then showed.
            self.note_entered(&tab, element, field, Value::Text { value: value.into(), slowly }, page_before).await;
            self.set_last_field(LastField::Left(key));
        } else if field.kind != FieldKind::Editor {
            let is_read_back = self.call.form.is_page_untouched && field.kind != FieldKind::Picker;
            if !is_read_back && let Some(holds) = tab.holds_instead(key, &held).await {
                return Err(ActionError::TextUndone { element: Box::new(element), holds });
            }
            self.note_entered(&tab, element, field, Value::Text { value: value.into(), slowly }, page_before).await;
            self.note_typing(key);
        }
        Ok(())
    }

    pub(super) async fn type_keys(&mut self, element: &Element, value: &str, delay: Duration) -> Outcome {
        let (text, field) = (self.reveal(value), self.tab().await?.field(element.key).await?);
        if field.secret {
            self.learn_secret("password", &text);
        }
        self.viewer.note_own_change(field.key(element.key.doc));
        self.forget_last_field();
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
        self.complete_entry(&tab, key.doc, sent, ticked).await?;
        // A box that has left the page, or that a dialog hides, has had its click.
        if tab.field_now(key).await.is_ok_and(|now| now.checked != Some(wanted)) {
            return Err(ActionError::TickUndone { element: Box::new(element.clone()), wanted });
        }
        self.note_entered(&tab, element.clone(), &field, Value::Ticked(wanted), None).await;
        Ok(())
    }

    /// `before_typing` is the page as it was, if text in the field has opened its list.
    pub(super) async fn choose(
        &mut self,
        element: &Element,
        choices: &[Choice],
        before_typing: Option<&Tree>,
    ) -> Outcome {
        let field = self.tab().await?.field(element.key).await?;
        self.viewer.note_own_change(element.node);
        self.viewer.note_own_change(field.key(element.key.doc));
        let before = self.look_once().await?;
        let located = self.located_at_field(element, &field).await;
        let tab = self.begin_recorded_input().await?;
        let chosen = tab.choose(element.key, choices, before_typing).await;
        let (gestures, options) = (tab.take_gestures(), chosen.clone().unwrap_or_default());
        let is_native = field.kind == FieldKind::Select;
        let performed = Performed::Chose { element: located, options: options.clone(), is_native, gestures };
        self.complete_entry(&tab, element.key.doc, chosen.map(drop), performed).await?;

        if before_typing.is_none()
            && let Ok(after) = self.look().await
            && let Some(shows) = refusal(&before, &after, element, &field, &options)
        {
            return Err(ActionError::ChoiceRefused { element: Box::new(element.clone()), shows });
        }
        for (choice, option) in choices.iter().zip(&options) {
            let lacks_word = |text: &str| option.rsplit_once(' ').is_some_and(|(start, _)| loose(start) == loose(text));
            if matches!(choice, Choice::Text(text) if lacks_word(text) && option.ends_with(char::is_lowercase)) {
                self.events.push(Event::Picked { field: element.clone(), option: option.clone() });
            }
        }
        let shown = if is_native { None } else { tab.shown_of(element.key, &options).await };
        let value = Value::Options { choices: choices.to_vec(), shown: shown.unwrap_or_default() };
        self.note_entered(&tab, element.clone(), &field, value, Some(before)).await;
        self.set_last_field(LastField::Left(field.key(element.key.doc)));
        Ok(())
    }
}

/// The option that starts or ends with a value in quotation marks, as `Create "Oslo"` does. If another has the value
/// too, that may be the record that was meant.
fn offer_to_create(no_option: &Error, value: &str) -> Option<String> {
    let Error::Unusable(Unusable::NoOption { offered, .. }) = no_option else { return None };
    let mut having = offered.iter().filter(|option| loose(option).contains(&loose(value)));
    let option = having.next().filter(|&first| having.all(|other| other == first))?;
    let parts: Vec<&str> = option.split(['"', '“', '”', '„', '«', '»', '「', '」']).map(str::trim).collect();
    let [before, quoted, after] = parts[..] else { return None };
    (loose(quoted) == loose(value) && (before.is_empty() || after.is_empty())).then(|| option.clone())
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
