//! Why exploring, or one entry, went no further.

use pith_session::{ActionError, Failed, Session};

use crate::render::{Reader, Voice};

pub type Outcome<T = ()> = Result<T, Problem>;

pub enum Problem {
    /// The session could not do something.
    Action(Box<ActionError>),
    /// The explorer's own finding, in words for a person.
    Found(String),
}

impl Problem {
    /// What went wrong, and what a person can do about it.
    pub fn words(&self, session: &Session) -> String {
        match self {
            Self::Action(error) => Voice::new(Reader::Person, session).plainly(error),
            Self::Found(words) => session.secrets().hide(words).into_owned(),
        }
    }

    /// What went wrong, for the report, whose reader cannot try again.
    pub fn cause(&self, session: &Session) -> String {
        match self {
            Self::Action(error) => Voice::new(Reader::Person, session).explain(error).cause.unmarked().into_string(),
            Self::Found(_) => self.words(session),
        }
    }
}

impl From<ActionError> for Problem {
    fn from(error: ActionError) -> Self {
        Self::Action(Box::new(error))
    }
}

impl From<Box<Failed>> for Problem {
    fn from(failed: Box<Failed>) -> Self {
        failed.error.into()
    }
}

impl From<pith_browser::Error> for Problem {
    fn from(error: pith_browser::Error) -> Self {
        ActionError::from(error).into()
    }
}

impl From<String> for Problem {
    fn from(words: String) -> Self {
        Self::Found(words)
    }
}

impl From<&str> for Problem {
    fn from(words: &str) -> Self {
        Self::Found(words.into())
    }
}
