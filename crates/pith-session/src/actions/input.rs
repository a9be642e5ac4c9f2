//! Input that names no element: keys, the mouse by coordinates, answers to dialogs, and scripts.

use std::time::Duration;

use pith_browser::Error;
use pith_browser::driver::{Button, Input, Point};
use pith_browser::keys::Key;
use pith_browser::tab::Tab;
use pith_view::description::is_password;
use pith_view::named::Want;

use super::query::evaluated;
use crate::action::{Keyboard, Mouse};
use crate::secrets::PASSWORD;
use crate::{ActionError, Data, Outcome, Performed, Recipient, Session, Target};

/// Where a page's password fields are, as seen from the keyboard.
#[derive(Clone, Copy, PartialEq, Eq)]
enum PasswordFields {
    None,
    Elsewhere,
    Focused,
}

impl Session {
    pub(crate) async fn press(&mut self, chord: &str) -> Outcome {
        self.return_to_last_field().await?;
        let tab = self.begin_input().await?;
        let sent = tab.press(chord).await;
        self.complete(&tab, sent, Performed::Pressed { element: None, chord: chord.to_owned() }).await
    }

    pub(crate) async fn use_keyboard(&mut self, keyboard: &Keyboard) -> Outcome {
        self.return_to_last_field().await?;
        match keyboard {
            Keyboard::Type { text, delay_ms } => self.type_in_pieces(text, *delay_ms).await,
            Keyboard::Insert(_) => {
                let is_password = self.password_fields().await == PasswordFields::Focused;
                self.send_keys(keyboard.clone(), is_password).await
            }
            Keyboard::Down(_) | Keyboard::Up(_) => self.send_keys(keyboard.clone(), false).await,
        }
    }

    /// Types a text so that a password in it is a piece of its own. A tab may lead into its field, and a line break sends
    /// it, after which the page no longer shows where it went.
    async fn type_in_pieces(&mut self, text: &str, delay_ms: u32) -> Outcome {
        let text = text.replace("\r\n", "\n");
        let mut rest = text.as_str();
        while !rest.is_empty() {
            let fields = self.password_fields().await;
            let partings: &[char] = match fields {
                PasswordFields::None => &[],
                PasswordFields::Elsewhere => &['\t'],
                PasswordFields::Focused => &['\t', '\n', '\r'],
            };
            let is_password = fields == PasswordFields::Focused && !rest.starts_with(partings);
            let (piece, later) = rest.split_at(rest.find(partings).map_or(rest.len(), |end| end.max(1)));
            self.send_keys(Keyboard::Type { text: piece.to_owned(), delay_ms }, is_password).await?;
            rest = later;
        }
        Ok(())
    }

    async fn password_fields(&mut self) -> PasswordFields {
        // What keeps the page from being seen is reported by the input that follows.
        let Ok(tree) = self.look().await else { return PasswordFields::None };
        match &tree.root.select(&is_password)[..] {
            [] => PasswordFields::None,
            fields if fields.iter().any(|field| Some(field.key) == tree.focus) => PasswordFields::Focused,
            _ => PasswordFields::Elsewhere,
        }
    }

    async fn send_keys(&mut self, keyboard: Keyboard, is_password: bool) -> Outcome {
        let keymap = self.tab().await?.page().keymap();
        let key = |name: &String| Key::named(&keymap.spell(name)).ok_or_else(|| Error::NoSuchKey(name.clone()));
        let _fence = match &keyboard {
            Keyboard::Type { text, .. } | Keyboard::Insert(text) => self.admit(text, Recipient::Keyboard).await?,
            Keyboard::Down(_) | Keyboard::Up(_) => None,
        };
        if let Keyboard::Type { text, .. } | Keyboard::Insert(text) = &keyboard
            && is_password
        {
            self.learn_secret(PASSWORD, &self.reveal(text));
        }
        let tab = self.begin_input().await?;
        let sent = match &keyboard {
            Keyboard::Type { text, delay_ms } => {
                tab.type_keys(&self.reveal(text), Duration::from_millis((*delay_ms).into())).await
            }
            Keyboard::Insert(text) => tab.input(&[Input::Text(self.reveal(text))]).await,
            Keyboard::Down(name) => tab.input(&[Input::KeyDown(key(name)?)]).await,
            Keyboard::Up(name) => tab.input(&[Input::KeyUp(key(name)?)]).await,
        };
        self.complete(&tab, sent, Performed::Keyboard { keyboard, is_password }).await
    }

    pub(crate) async fn use_mouse(&mut self, mouse: Mouse) -> Outcome {
        if !matches!(mouse, Mouse::Move(_) | Mouse::Wheel { .. }) {
            self.forget_last_field();
        }
        let tab = self.begin_input().await?;
        let sent = match mouse {
            Mouse::Move(point) => tab.input(&[Input::Move(point)]).await,
            Mouse::Click { at, button, count, hold_ms } => click_at(&tab, at, button, count, hold_ms).await,
            Mouse::Drag { from, to } => tab.drag_between(from, to).await,
            Mouse::Down(button) => tab.input(&[Input::Down(button, 1)]).await,
            Mouse::Up(button) => tab.input(&[Input::Up(button, 1)]).await,
            Mouse::Wheel { across, down } => tab.input(&[Input::Wheel(across, down)]).await,
        };
        self.complete(&tab, sent, Performed::Mouse(mouse)).await
    }

    pub(crate) async fn answer_dialog(&mut self, accept: bool, text: Option<&str>) -> Outcome {
        let tab = self.tab().await?;
        let dialog = tab.state().read(|state| state.dialog.clone()).ok_or(ActionError::NoDialog)?;
        if let Some(text) = text.filter(|_| accept) {
            self.admit(text, Recipient::Address(dialog.url.as_ref())).await?;
        }
        let answered = tab.answer_dialog(accept, text.map(|text| self.reveal(text)).as_deref()).await;
        self.complete(&tab, answered, Performed::AnsweredDialog { accepted: accept, text: text.map(str::to_owned) })
            .await
    }

    pub(crate) async fn evaluate(&mut self, source: &str, target: Option<&Target>) -> Outcome<Data> {
        let element = match target {
            Some(target) => Some(self.resolve(target, Want::Any).await?),
            None => None,
        };
        self.learn_passwords().await?;
        let tab = self.begin_input().await?;
        let result = evaluated(tab.evaluate(source, element.as_ref().map(|element| element.key)).await)?;
        self.complete(&tab, Ok(()), Performed::Evaluated { element, source: source.to_owned() }).await?;
        Ok(Data::Evaluated(result))
    }
}

async fn click_at(tab: &Tab, at: Point, button: Button, count: u32, hold_ms: f64) -> pith_browser::Result<()> {
    // Firefox counts the presses in a row only if they are sent together.
    let mut events = vec![Input::Move(at)];
    for nth in 1..=count {
        events.push(Input::Down(button, nth));
        if hold_ms > 0.0 {
            tab.input(&std::mem::take(&mut events)).await?;
            tokio::time::sleep(Duration::try_from_secs_f64(hold_ms / 1000.0).unwrap_or_default()).await;
        }
        events.push(Input::Up(button, nth));
    }
    tab.input(&events).await
}
