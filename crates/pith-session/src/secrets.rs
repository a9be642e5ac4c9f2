//! The secrets of a session: those that the user named, and the passwords that it has seen typed.

mod admit;
mod one_time;

use std::sync::Arc;

use pith_view::{Secret, Secrets};

pub use self::admit::Recipient;
pub use self::one_time::Authenticator;
use crate::action::Keyboard;
use crate::{Config, Outcome, Performed, Session};

/// So many learnt values are hidden at once; each costs a pass over every text. A session signs in a few times.
const MOST_LEARNT: usize = 32;
/// In bytes. A shorter value is found in too many addresses to be hidden even there.
const SHORTEST_LEARNT: usize = 4;
/// What stands for a value that the user has not named.
pub(crate) const PASSWORD: &str = "password";

/// Whether a key or a chord, such as `a`, `Shift+KeyA` or `Control+v`, may change the text of a field.
pub fn edits_text(chord: &str) -> bool {
    let key = chord.trim().rsplit('+').next().unwrap_or_default().to_lowercase();
    let is_character = ["key", "digit", "numpad"].iter().any(|kind| key.starts_with(kind)) && key != "numpadenter";
    key.chars().count() <= 1 || is_character || ["space", "backspace", "delete"].contains(&&*key)
}

/// What is hidden from every client: the user's secrets, and the seeds of their one-time codes.
pub(crate) fn named(config: &Config) -> Secrets {
    let mut hidden = config.secrets.clone();
    for (name, value) in &config.secrets {
        if let Some(Ok(authenticator)) = Authenticator::read(value) {
            hidden.extend(authenticator.seed_spellings().into_iter().map(|seed| (name.clone(), seed)));
        }
    }
    Secrets::new(&hidden, &config.hidden_parameters)
}

impl Session {
    /// All that must be hidden from this client.
    pub fn secrets(&self) -> &Arc<Secrets> {
        &self.secrets
    }

    /// The user's secret that a text names, as its name and its value.
    fn secret(&self, text: &str) -> Option<&(String, String)> {
        let name = text.strip_prefix("<secret>").and_then(|rest| rest.strip_suffix("</secret>")).unwrap_or(text);
        self.config().secrets.iter().find(|(secret, _)| secret == name)
    }

    /// The name of the secret that a text stands for, if it stands for one.
    pub fn secret_name(&self, text: &str) -> Option<&str> {
        self.secret(text).map(|(name, _)| name.as_str())
    }

    /// The secrets that a text stands for or holds the marks of.
    fn secrets_in(&self, text: &str) -> Vec<(String, String)> {
        if let Some(secret) = self.secret(text) {
            return vec![secret.clone()];
        }
        let is_marked = |name: &str| text.contains("<secret>") && text.contains(&format!("<secret>{name}</secret>"));
        self.config().secrets.iter().filter(|(name, _)| is_marked(name)).cloned().collect()
    }

    /// What is typed for a secret: its value, or for an authenticator the code that was last admitted.
    fn typed_for(&self, (name, value): &(String, String)) -> String {
        match Authenticator::read(value) {
            None => value.clone(),
            Some(read) => self.codes.get(name).cloned().or_else(|| Some(read.ok()?.code())).unwrap_or_default(),
        }
    }

    /// The value of the secret that a text stands for. In any other text, each `<secret>NAME</secret>` becomes its value.
    /// A page may be given it only after [`Session::admit`].
    pub fn reveal(&self, text: &str) -> String {
        if let Some(secret) = self.secret(text) {
            return self.typed_for(secret);
        }
        let mut revealed = text.to_owned();
        for secret in self.secrets_in(text) {
            revealed = revealed.replace(&format!("<secret>{}</secret>", secret.0), &self.typed_for(&secret));
        }
        revealed
    }

    /// The name of a secret that has this value and is bound to some sites.
    pub fn bound_name_of(&self, value: &str) -> Option<&str> {
        let mut names = self.config().secret_origins.iter().map(|(name, _)| name.as_str());
        names.find(|name| self.secret(name).is_some_and(|(_, known)| known == value))
    }

    /// The user's own secrets, which can be typed by their names. A password that was learnt cannot.
    pub fn named_secrets(&self) -> &Arc<Secrets> {
        &self.browsers.secrets
    }

    fn knows(&self, value: &str) -> bool {
        self.learnt.iter().any(|secret| secret.value() == value.trim())
            || self.config().secrets.iter().any(|(_, known)| known == value)
    }

    /// Hides a value from now on, in captures too, so that no text is cut in the middle of it.
    pub(crate) fn learn_secret(&mut self, name: &str, value: &str) {
        if value.trim().len() >= SHORTEST_LEARNT && !self.knows(value) {
            self.add_learnt(Secret::typed(name, value));
        }
    }

    /// The same for a value that the page saw grow key by key. It takes the place of what it was a key ago.
    pub(crate) fn learn_keyed(&mut self, name: &str, value: &str) {
        let value = value.trim();
        if value.len() >= SHORTEST_LEARNT {
            let a_key_ago = value.strip_suffix(|_| true).unwrap_or(value).trim_end();
            self.learnt.retain(|secret| secret.value() != value && secret.value() != a_key_ago);
            self.add_learnt(Secret::keyed(name, value));
        }
    }

    fn add_learnt(&mut self, secret: Secret) {
        self.learnt.truncate(MOST_LEARNT - 1);
        self.learnt.insert(0, Arc::new(secret));
        self.secrets = Arc::new(self.browsers.secrets.with(&self.learnt));
        for open in &self.tabs {
            open.tab.set_secrets(self.secrets.clone());
        }
    }

    /// Learns what the page's password fields hold, before something is read that may repeat it.
    pub(crate) async fn learn_passwords(&mut self) -> Outcome {
        for password in self.tab().await?.passwords().await {
            self.learn_secret(PASSWORD, &password);
        }
        Ok(())
    }

    /// After an action: learns the secrets that it typed key by key, and which field single keys went to.
    pub(crate) async fn learn_from_keys(&mut self) {
        let (mut texts, mut has_pressed) = (Vec::new(), false);
        for performed in &self.call.performed {
            match performed {
                Performed::Filled { text, is_password, slowly: true, .. }
                | Performed::TypedKeys { text, is_password, .. } => {
                    let typed = is_password.then(|| (PASSWORD.to_owned(), text.clone()));
                    texts.extend(self.secret(text).map(|secret| (secret.0.clone(), self.typed_for(secret))).or(typed));
                }
                Performed::Keyboard { keyboard: Keyboard::Type { text, .. } | Keyboard::Insert(text), is_password } => {
                    let typed = is_password.then(|| (PASSWORD.to_owned(), text.clone()));
                    texts.extend(self.secret(text).map(|secret| (secret.0.clone(), self.typed_for(secret))).or(typed));
                    has_pressed = true;
                }
                Performed::Pressed { chord, .. } => has_pressed |= edits_text(chord),
                _ => {}
            }
        }
        for (name, value) in texts {
            self.learn_keyed(&name, &value);
        }
        if !has_pressed || self.call.unanswered.is_some() {
            return;
        }
        let (Ok(tree), Ok(tab)) = (self.look().await, self.tab().await) else { return };
        if let Some(field) = tree.focus {
            self.viewer.note_own_change(field);
        }
        for password in tab.passwords().await {
            if !self.knows(&password) {
                self.learn_keyed(PASSWORD, &password);
            }
        }
    }
}
