//! The secrets of a session: those that the user named, and the passwords that it has seen typed.

use std::sync::Arc;

use pith_view::Secrets;

use crate::{Outcome, Session};

/// So many learnt values are hidden at once; each costs a pass over every text. A session signs in a few times.
const MOST_LEARNT: usize = 32;
/// In bytes. A shorter value is found in too many addresses to be hidden even there.
const SHORTEST_LEARNT: usize = 4;
/// In bytes. From this length a value is no ordinary word if it has a digit or a sign, and from the next in any case.
const SHORTEST_DISTINCT: usize = 6;
const LONGER_THAN_WORDS: usize = 12;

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

    /// The value of the secret that a text stands for; any other text is itself.
    pub fn reveal(&self, text: &str) -> String {
        self.secret(text).map_or(text, |(_, value)| value).to_owned()
    }

    /// Hides a value from now on, in captures too, so that no text is cut in the middle of it. One that could be an
    /// ordinary word, such as `admin`, would take that word out of every page, so it is hidden only where an address
    /// or a form gives it as a value.
    pub(crate) fn learn_secret(&mut self, name: &str, value: &str) {
        let is_distinct = value.len() >= LONGER_THAN_WORDS
            || value.len() >= SHORTEST_DISTINCT && !value.chars().all(char::is_alphabetic);
        let learnt = (name.to_owned(), if is_distinct { value.to_owned() } else { format!("={value}") });
        let is_known = self.learnt.contains(&learnt) || self.config().secrets.iter().any(|(_, known)| known == value);
        if value.len() < SHORTEST_LEARNT || is_known {
            return;
        }
        self.learnt.truncate(MOST_LEARNT - 1);
        self.learnt.insert(0, learnt);
        let all = [&self.config().secrets[..], &self.learnt].concat();
        self.secrets = Arc::new(Secrets::new(&all, &self.config().hidden_parameters));
        for open in &self.tabs {
            open.tab.set_secrets(self.secrets.clone());
        }
    }

    /// Learns what the page's password fields hold, before something is read that may repeat it.
    pub(crate) async fn learn_passwords(&mut self) -> Outcome {
        for password in self.tab().await?.passwords().await {
            self.learn_secret("password", &password);
        }
        Ok(())
    }
}
