//! Leaving the field that was typed in. Many fields commit their text only then, and some take it back.
//!
//! A field is left before the next element is worked, and when the call ends. One whose suggestions are open is not,
//! since the next step may be to click one; it is left, or its option picked, once a step goes elsewhere.

use pith_browser::tab::{Choice, Offer, Standing};
use pith_browser::{Error, Held};
use pith_view::Role;
use pith_view::named::Want;
use pith_view::tree::Key;

use super::confirm::Value;
use super::{Element, Entered};
use crate::{ActionError, Event, Outcome, Performed, Session, Target};

/// The field that was last given a value.
#[derive(Clone)]
pub(crate) enum LastField {
    /// It has not been left.
    Typing(Box<Entered>),
    /// It has been left, and gets the keyboard back if the next step is a key.
    Left(Key),
}

/// A field that still has the keyboard and the text that was typed.
struct Typing {
    field: Entered,
    /// As the action gave it.
    value: String,
    standing: Standing,
}

impl Session {
    pub(super) fn set_last_field(&mut self, field: LastField) {
        if let Some(open) = self.tabs.get_mut(self.current) {
            open.last_field = Some(field);
        }
    }

    pub(crate) fn forget_last_field(&mut self) -> Option<LastField> {
        self.tabs.get_mut(self.current)?.last_field.take()
    }

    /// Notes that a field which was just entered is still to be left.
    pub(super) fn note_typing(&mut self, key: Key) {
        if let Some(field) = self.call.entered.last().filter(|field| field.key == key) {
            self.set_last_field(LastField::Typing(Box::new(field.clone())));
            self.call.has_typed = true;
        }
    }

    /// Before a key that names no element: it is meant for the last field.
    pub(crate) async fn return_to_last_field(&mut self) -> Outcome {
        if let Some(LastField::Left(key)) = self.forget_last_field() {
            // A field that has gone leaves the key to the page.
            let _ = self.tab().await?.return_to(key).await;
        }
        Ok(())
    }

    async fn typing(&mut self) -> Option<Typing> {
        let open = self.tabs.get(self.current).filter(|_| self.call.unanswered.is_none())?;
        let Some(LastField::Typing(field)) = &open.last_field else { return None };
        let Value::Text { value, .. } = &field.value else { return None };
        match open.tab.standing(field.key).await {
            Ok(standing) if standing.has_keyboard => {
                Some(Typing { field: Entered::clone(field), value: value.clone(), standing })
            }
            Err(Error::Dialog) => None,
            _ => {
                self.forget_last_field();
                None
            }
        }
    }

    /// Leaves a field of a form call, whatever it shows, unless it is the last and shows suggestions.
    pub(super) async fn leave_form_field(&mut self) -> Outcome {
        if !self.call.form.has_more {
            return self.leave_plain_field().await;
        }
        match self.typing().await {
            Some(typing) if !typing.standing.must_stay => self.leave_and_check(&typing).await,
            _ => Ok(()),
        }
    }

    /// Leaves the last field unless the next step may be meant for its suggestions. What that step needs may be drawn or
    /// enabled only now.
    pub(super) async fn leave_plain_field(&mut self) -> Outcome {
        let Some(typing) = self.typing().await else { return Ok(()) };
        if typing.standing.must_stay || typing.standing.shows_suggestions || self.awaits_pick(&typing) {
            return Ok(());
        }
        self.leave_and_check(&typing).await
    }

    fn awaits_pick(&self, typing: &Typing) -> bool {
        self.may_pick(&typing.field.before, &typing.value)
    }

    /// Before another element is worked: settles the text of a field that suggests options, unless the element is one
    /// of those, or a link that leads away. Says whether that was done, which may have changed the page.
    pub(super) async fn leave_for(&mut self, next: &Element) -> Outcome<bool> {
        let typing = self.typing().await;
        self.forget_last_field();
        let Some(typing) = typing.filter(|typing| self.awaits_pick(typing) && !typing.standing.must_stay) else {
            return Ok(false);
        };
        let is_new = typing.field.page_before.as_ref().is_some_and(|before| before.root.get(next.node).is_none());
        let is_suggestion = is_new && next.role != Role::Button && !next.role.is_field();
        if is_suggestion || next.role == Role::Link || self.tab().await?.is_part_of(next.key, typing.field.key).await {
            return Ok(false);
        }
        let offer = self.offer(&typing).await?;
        self.settle_suggestion(&typing, offer).await?;
        self.forget_last_field();
        Ok(true)
    }

    /// Finds a control, and leaves the last field as a click on it would. The next outcome has the events of that.
    pub async fn approach(&mut self, control: &Target) -> Outcome {
        self.leave_plain_field().await?;
        let element = self.resolve(control, Want::Control).await?;
        self.leave_for(&element).await.map(drop)
    }

    /// After a call's last action.
    pub(crate) async fn leave_at_end(&mut self) -> Outcome {
        // A call that has not typed leaves an earlier call's suggestions open.
        if !self.call.has_typed {
            return Ok(());
        }
        let Some(typing) = self.typing().await else { return Ok(()) };
        if !self.awaits_pick(&typing) || typing.standing.must_stay {
            return self.leave_plain_field().await;
        }
        if !typing.standing.is_form_field {
            return Ok(());
        }
        let offer = self.offer(&typing).await?;
        if offer == Offer::Others {
            self.events.push(Event::NotYetPicked(typing.field.element));
            return Ok(());
        }
        self.settle_suggestion(&typing, offer).await?;
        if let Some(Performed::Chose { options, .. }) = self.call.performed.last() {
            self.events.push(Event::Picked { field: typing.field.element, option: options.join(", ") });
        }
        Ok(())
    }

    async fn offer(&mut self, typing: &Typing) -> Outcome<Offer> {
        let Some(before) = &typing.field.page_before else { return Ok(Offer::Nothing) };
        Ok(self.tab().await?.offer_for(typing.field.element.key, &typing.value, before).await?)
    }

    /// Picks the option that has the typed text. Without one, the field must keep the bare text when it is left.
    async fn settle_suggestion(&mut self, typing: &Typing, offer: Offer) -> Outcome {
        let Typing { field, value, standing } = typing;
        let choices = [Choice::Text(value.clone())];
        // Picking a suggestion for a query would run it.
        let settled = if offer == Offer::Exact && standing.is_form_field {
            self.choose(&field.element, &choices, field.page_before.as_deref()).await
        } else if self.keeps_bare_text_of(typing).await? {
            Ok(())
        } else {
            self.choose(&field.element, &choices, None).await
        };
        match settled {
            Err(ActionError::Browser(error)) => Err(self.error_about(field.element.clone(), error).await),
            settled => settled,
        }
    }

    /// Leaves the last field, and says whether it keeps a text for which no option was picked, or makes a tag of it.
    pub(super) async fn keeps_bare_text(&mut self) -> Outcome<bool> {
        match self.typing().await {
            Some(typing) => self.keeps_bare_text_of(&typing).await,
            None => Ok(true),
        }
    }

    async fn keeps_bare_text_of(&mut self, Typing { field, value, .. }: &Typing) -> Outcome<bool> {
        self.leave_field(field.key).await?;
        if self.tab().await?.holds_instead(field.key, value).await.is_none() {
            self.events.push(Event::NoOptionPicked(field.element.clone()));
            return Ok(true);
        }
        self.call.entered.retain(|entered| entered.key != field.key);
        self.has_moved_into_page(field).await
    }

    async fn leave_field(&mut self, key: Key) -> Outcome {
        self.set_last_field(LastField::Left(key));
        // Amid a form, the watch that began with the typing may still go on.
        let is_watching = self.call.form.has_more && self.call.form.is_page_untouched;
        let tab = if is_watching { self.tab().await? } else { self.begin_input().await? };
        match tab.leave(key).await {
            Ok(()) | Err(Error::Gone | Error::Dialog | Error::Closed) => {}
            Err(error) => return Err(error.into()),
        }
        if self.may_go_on(&tab, key.doc).await {
            return Ok(());
        }
        if !self.call.form.has_more && !tab.is_touched().await {
            tab.end();
            return Ok(());
        }
        self.end_input(&tab, Ok(())).await
    }

    /// Leaves a field, and fails if it then takes its text back, or makes another number of it.
    async fn leave_and_check(&mut self, Typing { field, value, .. }: &Typing) -> Outcome {
        let (tab, text) = (self.tab().await?, self.reveal(value));
        // Since an earlier call, the page or a script may have put something else there.
        let is_as_typed =
            self.call.form.has_more || tab.field(field.key).await.is_ok_and(|now| now.value == field.after);
        self.leave_field(field.key).await?;
        let now = match tab.field_now(field.key).await {
            Ok(now) if is_as_typed && now.value != field.after => now,
            _ => return Ok(()),
        };
        self.call.entered.retain(|entered| entered.key != field.key);
        let holds = tab.holds_instead(field.key, &text).await;
        if holds.is_some() && self.has_moved_into_page(field).await? {
            return Ok(());
        }
        let is_taken_back = now.value.is_empty() || now.value == field.before.value;
        // Digits that start with a zero or a plus are a code or a telephone number, which a page may complete.
        let is_number = text.trim().parse::<f64>().is_ok()
            && (text.len() == 1 || text.contains('.') || !text.starts_with(['0', '+']));
        if let Some(holds) = holds.filter(|_| is_taken_back || is_number) {
            return self.refuse_text(field, &text, holds).await;
        }
        let shown = self.secrets.hide(&now.value).into_owned();
        self.events.push(Event::Reformatted { field: field.element.clone(), shown });
        let mut laid_out = field.clone();
        laid_out.after = now.value;
        self.call.entered.push(laid_out);
        Ok(())
    }

    async fn refuse_text(&mut self, field: &Entered, text: &str, holds: Held) -> Outcome {
        let tab = self.begin_input().await?;
        let refusal = tab.refuse(field.key, &field.before, text, holds).await;
        let _ = tab.leave(field.key).await;
        self.settle(&tab).await?;
        Err(self.error_about(field.element.clone(), refusal).await)
    }
}
