//! Checking that the fields which a call has entered still hold their values, now that later ones have been set.
//!
//! This is done before anything that may send the form, and at the end of the call.

use std::sync::Arc;

use pith_browser::Held;
use pith_browser::tab::{Choice, Field, RecordState, Tab};
use pith_view::Role;
use pith_view::tree::{Key, Tree};

use super::Element;
use super::enter::Manner;
use crate::{ActionError, Event, Outcome, Recipient, Session};

/// What a field was given.
#[derive(Clone)]
pub(super) enum Value {
    Text {
        value: String,
        slowly: bool,
    },
    /// `shown` are those of the options that a scripted drop-down then showed.
    Options {
        choices: Vec<Choice>,
        shown: Vec<String>,
    },
    Ticked(bool),
}

/// A field that the call has given a value.
#[derive(Clone)]
pub(crate) struct Entered {
    tab: Arc<Tab>,
    pub(super) element: Element,
    /// The input itself.
    pub(super) key: Key,
    pub(super) value: Value,
    /// The field as it was, and what it held once the page had answered.
    pub(super) before: Field,
    pub(super) after: String,
    pub(super) page_before: Option<Arc<Tree>>,
}

impl Entered {
    async fn undone(&self) -> ActionError {
        match self.tab.field_now(self.key).await {
            Ok(now) => {
                ActionError::TextUndone { element: Box::new(self.element.clone()), holds: Held::Text(now.value) }
            }
            Err(error) => error.into(),
        }
    }
}

impl Session {
    pub(super) async fn note_entered(
        &mut self,
        tab: &Arc<Tab>,
        element: Element,
        before: &Field,
        value: Value,
        page_before: Option<Arc<Tree>>,
    ) {
        let key = before.key(element.key.doc);
        self.call.entered.retain(|earlier| earlier.key != key);
        // A field that has left the page has done its work.
        if let Ok(after) = tab.field_now(key).await {
            let (before, after) = (before.clone(), after.value);
            self.call.entered.push(Entered { tab: tab.clone(), element, key, value, before, after, page_before });
        }
    }

    /// Enters again, once, what the page has reset. A value that it resets twice, or a tick that it undoes, is an error.
    pub(crate) async fn confirm_entered(&mut self) -> Outcome {
        let mut entered = std::mem::take(&mut self.call.entered);
        // A tick or a choice is often saved at once, and undone if the server refuses it.
        if entered.iter().any(|field| !matches!(field.value, Value::Text { .. })) {
            self.await_writes().await?;
        }
        // A list that was filtered or scrolled may have given a field's element to another record.
        let mut states = Vec::new();
        for field in std::mem::take(&mut entered) {
            let state = field.tab.record_state(field.key).await.unwrap_or(RecordState::Same);
            if state != RecordState::Other {
                entered.push(field);
                states.push(state);
            }
        }
        let mut has_entered_again = false;
        for (index, field) in entered.iter().enumerate() {
            if self.is_reset(field, &entered[index + 1..]).await? {
                // With no other field to reset it, the page has refused it. In what may be another record, it is not entered.
                if entered.len() == 1 || states[index] == RecordState::Changed {
                    return Err(field.undone().await);
                }
                self.enter_again(field).await?;
                has_entered_again = true;
            }
        }
        let entered_again = std::mem::take(&mut self.call.entered);
        if !has_entered_again {
            return Ok(());
        }
        for (index, field) in entered.iter().enumerate() {
            let again = entered_again.iter().find(|again| again.key == field.key);
            let field = Entered { after: again.unwrap_or(field).after.clone(), ..field.clone() };
            if self.is_reset(&field, &entered[index + 1..]).await? {
                return Err(field.undone().await);
            }
        }
        Ok(())
    }

    /// Whether a field is empty again, or holds what it held before the call.
    async fn is_reset(&mut self, field: &Entered, later: &[Entered]) -> Outcome<bool> {
        let Ok(now) = field.tab.field_now(field.key).await else { return Ok(false) };
        if let Value::Ticked(wanted) = field.value {
            // A later radio button unticks an earlier one, and a later box makes "all" partly ticked, as was asked.
            let is_radio = |field: &Entered| field.element.role == Role::Radio;
            let is_overruled = now.checked.is_none() || is_radio(field) && later.iter().any(is_radio);
            if now.checked != Some(wanted) && !is_overruled {
                return Err(ActionError::TickUndone { element: Box::new(field.element.clone()), wanted });
            }
            return Ok(false);
        }
        if let Value::Options { shown, .. } = &field.value
            && !shown.is_empty()
            && field.after.is_empty()
        {
            // Some of several tags may have been folded away since.
            return Ok(field.tab.shown_of(field.element.key, shown).await.is_some_and(|still| still.is_empty()));
        }
        if now.value == field.after {
            return Ok(false);
        }
        let is_option_lost = matches!(field.value, Value::Options { .. }) && !now.value.contains(&field.after);
        if !now.value.is_empty() && now.value != field.before.value && !is_option_lost {
            let shown = self.secrets.hide(&now.value).into_owned();
            self.events.push(Event::Reformatted { field: field.element.clone(), shown });
            return Ok(false);
        }
        Ok(is_option_lost || !self.has_moved_into_page(field).await?)
    }

    /// Whether the page shows a field's text more often than before, as when leaving the field makes a tag or a row.
    pub(super) async fn has_moved_into_page(&mut self, field: &Entered) -> Outcome<bool> {
        let Some(before) = field.page_before.as_ref().filter(|_| !field.after.trim().is_empty()) else {
            return Ok(false);
        };
        let text = self.secrets.hide(field.after.trim()).into_owned();
        let times = |tree: &Tree| tree.root.select(&|node| !node.is_field() && node.name.trim() == text).len();
        Ok(times(&*self.look().await?) > times(before))
    }

    async fn enter_again(&mut self, field: &Entered) -> Outcome {
        self.look().await?;
        let now = field.tab.field_now(field.key).await?;
        let mut element = field.element.clone();
        let key = now.key(field.key.doc);
        if key != field.key {
            (element.key, element.node) = (key, key);
        }
        let element = &element;
        let _fence = match &field.value {
            Value::Text { value, .. } => self.admit(value, Recipient::Document(key.doc)).await?,
            _ => None,
        };
        let outcome = match &field.value {
            // Leaving such a field takes back the text for which no option was picked.
            Value::Text { value, .. } if self.may_pick(&now, value) => self.pick_or_fill(element, &now, value).await,
            Value::Text { value, slowly } => {
                let manner = Manner { slowly: *slowly, is_choice: false };
                match self.enter_in(element, now, value, manner).await {
                    Ok(()) => self.leave_plain_field().await,
                    failed => failed,
                }
            }
            Value::Options { choices, .. } => self.choose(element, choices, None).await,
            Value::Ticked(wanted) => self.tick(element, *wanted).await,
        };
        match outcome {
            Ok(()) => self.events.push(Event::EnteredAgain(element.clone())),
            Err(ActionError::Browser(error)) => return Err(self.error_about(element.clone(), error).await),
            Err(error) => return Err(error),
        }
        Ok(())
    }
}
