//! A person's mouse and keyboard, passed on to a tab.

use std::sync::Arc;

use pith_browser::driver::{Button, Input, Point};
use pith_browser::tab::{DropDown, Tab};
use pith_browser::{Result, keys};
use serde::Deserialize;

use super::Live;
use super::passwords::Passwords;
use crate::edits_text;

/// One thing that a person does to a tab. A key comes whole, so that none stays down when they look away.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
#[allow(missing_docs, reason = "the fields are what their variants describe")]
pub enum Deed {
    /// Moves the pointer.
    Move { at: Point },
    /// Presses a button, for the nth time in a row.
    Down { at: Point, button: Button, count: u32 },
    /// Releases it.
    Up { at: Point, button: Button, count: u32 },
    /// Turns the wheel by so many pixels.
    Wheel { at: Point, by: Point },
    /// Presses a key that types nothing, or a chord.
    Press { chord: String },
    /// Types a character, or enters what an input method has composed.
    Type { text: String },
    /// Pastes from their own clipboard.
    Paste { text: String },
    /// Chooses from the list that the last press was answered with.
    Pick { index: usize },
    /// Answers the tab's dialog.
    Answer { accept: bool, text: Option<String> },
    /// Goes back one page.
    Back,
}

/// The hands of one person.
pub struct Hands {
    live: Arc<Live>,
    /// The button that is down, and in which tab.
    held: Option<(Arc<Tab>, Button)>,
    list: Option<DropDown>,
}

impl Hands {
    /// Hands that hold nothing.
    pub fn new(live: Arc<Live>) -> Self {
        Self { live, held: None, list: None }
    }

    /// Does it. A press on a `<select>` gives its list, which the view has to draw.
    pub async fn perform(&mut self, tab: &Arc<Tab>, deed: Deed) -> Result<Option<DropDown>> {
        if !matches!(deed, Deed::Move { .. } | Deed::Wheel { .. }) {
            tab.state().update(|state| state.pressed_in_view = Some(std::time::Instant::now()));
        }
        match deed {
            Deed::Move { at } => tab.input(&[Input::Move(at)]).await?,
            Deed::Down { at, button, count } => {
                self.let_go().await;
                self.live.passwords.update(Passwords::finish);
                self.list = tab.drop_down_at(at).await;
                if self.list.is_some() {
                    return Ok(self.list.clone());
                }
                self.held = Some((tab.clone(), button));
                tab.input(&[Input::Move(at), Input::Down(button, count)]).await?;
            }
            Deed::Up { at, count, .. } => {
                if let Some((pressed, button)) = &self.held {
                    // If the press has opened a dialog this fails, and the button is released after the answer.
                    pressed.input(&[Input::Move(at), Input::Up(*button, count)]).await?;
                    self.held = None;
                }
            }
            Deed::Wheel { at, by } => tab.input(&[Input::Move(at), Input::Wheel(by.x, by.y)]).await?,
            Deed::Press { chord } if edits_text(&chord) => self.edit(tab, "", tab.press(&chord)).await?,
            Deed::Press { chord } => {
                self.live.passwords.update(Passwords::finish);
                if chord == "Enter" {
                    // It may press the button that reveals a password, so the page's fields are noted first.
                    tab.focused_password().await;
                }
                tab.press(&chord).await?;
            }
            Deed::Type { text } => {
                let events = text.parse().map_or_else(|_| keys::composed(&text), keys::stroke);
                self.edit(tab, &text, tab.input(&events)).await?;
            }
            Deed::Paste { text } => self.edit(tab, &text, tab.paste_text(&text)).await?,
            Deed::Pick { index } => {
                if let Some(list) = self.list.take().filter(|list| list.options.get(index).is_some_and(|it| it.1)) {
                    tab.pick(&list, index).await?;
                }
            }
            Deed::Answer { accept, text } => {
                tab.answer_dialog(accept, text.as_deref()).await?;
                self.let_go().await;
            }
            Deed::Back => drop(tab.guarded(tab.page().traverse(-1)).await?),
        }
        Ok(None)
    }

    /// Sends input that may change a field's text, and follows it if that is a password.
    async fn edit(&self, tab: &Tab, text: &str, input: impl Future<Output = Result<()>>) -> Result<()> {
        let held = tab.focused_password().await;
        self.live.passwords.update(|passwords| passwords.before_edit(held.as_deref(), text));
        input.await?;
        if held.is_some() {
            let held = tab.focused_password().await;
            self.live.passwords.update(|passwords| passwords.after_edit(held));
        }
        Ok(())
    }

    /// Releases a button that is still down.
    pub async fn let_go(&mut self) {
        if let Some((tab, button)) = self.held.take() {
            let _ = tab.input(&[Input::Up(button, 1)]).await;
        }
    }
}
