//! The passwords that a person types. They are followed key by key, since a form may be sent and gone at any key.

/// No more than this many wait for the session, which hides only the latest anyway.
const MOST_WAITING: usize = 32;

#[derive(Default)]
pub(super) struct Passwords {
    /// What the password field that is being edited holds.
    current: Option<String>,
    /// The session has been given `current` as it is.
    is_told: bool,
    finished: Vec<String>,
}

impl Passwords {
    /// Before an edit that adds `text`, perhaps none. `held` is the value of the focused field, if that is for a password.
    pub fn before_edit(&mut self, held: Option<&str>, text: &str) {
        if held != self.current.as_deref() {
            self.finish();
        }
        (self.current, self.is_told) = (held.map(|held| format!("{held}{text}")), false);
    }

    /// After it. A field that is gone or empty was sent with what it is taken to have held.
    pub fn after_edit(&mut self, held: Option<String>) {
        if let Some(held) = held.filter(|held| !held.is_empty()) {
            (self.current, self.is_told) = (Some(held), false);
        }
    }

    /// Before a press or a key that may send the form.
    pub fn finish(&mut self) {
        self.finished.extend(self.current.take());
        if self.finished.len() > MOST_WAITING {
            self.finished.remove(0);
        }
    }

    /// Those that are new since the last time, oldest first.
    pub fn take(&mut self) -> Vec<String> {
        let mut new = std::mem::take(&mut self.finished);
        if !std::mem::replace(&mut self.is_told, true) {
            new.extend(self.current.clone());
        }
        new
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_password_is_kept_as_it_was_sent() {
        let mut passwords = Passwords::default();
        // The second key goes in front of the first.
        passwords.before_edit(Some(""), "a");
        passwords.after_edit(Some("a".into()));
        passwords.before_edit(Some("a"), "b");
        passwords.after_edit(Some("ba".into()));
        // The page has emptied the field, and leaves at the last key of the next try.
        passwords.before_edit(Some(""), "c");
        passwords.after_edit(Some("c".into()));
        passwords.before_edit(Some("c"), "d");
        passwords.after_edit(None);
        assert_eq!(passwords.take(), ["ba", "cd"]);
        assert!(passwords.take().is_empty());
    }
}
