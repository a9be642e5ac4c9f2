//! Who is being spoken to, and how outside text enters what is said to them.

use std::path::Path;

use pith_session::Session;
use pith_session::files::Saved;
use pith_view::text::{clip, inline, quote};
use pith_view::{Safe, Secrets, Viewer, safe};

use crate::settings::{Group, ToolChoice};

/// In characters. A path is cut only where no file system would take it.
const LONGEST_PATH: usize = 400;

/// Who reads the words. Advice names only what that reader can use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reader {
    /// A model that has the `browser_*` tools.
    BrowserTools,
    /// A model that has only the minimal tools, and uses the others as steps of a run.
    MinimalTools,
    /// A model that has only `browser_run`, or whose script has failed.
    Script,
    /// A model that has only the locator tools, and so no refs.
    LocatorTools,
    /// A person at a terminal, who has no tools.
    Person,
}

impl Reader {
    /// The reader who was given these tools.
    pub fn with(tools: &ToolChoice) -> Self {
        if tools.has(Group::Default) {
            Self::BrowserTools
        } else if tools.has(Group::Minimal) {
            Self::MinimalTools
        } else if tools.has(Group::Run) {
            Self::Script
        } else {
            Self::LocatorTools
        }
    }
}

/// What is needed to word something for one reader.
#[derive(Clone, Copy)]
pub struct Voice<'a> {
    pub(super) reader: Reader,
    pub(super) secrets: &'a Secrets,
    pub(super) viewer: &'a Viewer,
    /// The browser is someone else's, which we neither start nor end.
    pub(super) is_guest: bool,
}

impl<'a> Voice<'a> {
    pub fn new(reader: Reader, session: &'a Session) -> Self {
        Self { reader, secrets: session.secrets(), viewer: &session.viewer, is_guest: session.is_guest() }
    }

    /// Outside text inside one of our lines. Secrets go before it is cut, so that no part of one is left.
    pub(super) fn inline(self, text: &str, characters: usize) -> Safe {
        inline(&self.secrets.hide(text), characters)
    }

    /// The same, in quotes.
    pub(super) fn quoted(self, text: &str, characters: usize) -> Safe {
        quote(&clip(&self.secrets.hide(text), characters))
    }

    /// All of an outside text, in quotes.
    pub(super) fn whole(self, text: &str) -> Safe {
        quote(&self.secrets.hide(text))
    }

    pub(super) fn path(self, path: &Path) -> Safe {
        self.inline(&path.to_string_lossy(), LONGEST_PATH)
    }

    /// `saved notes.md`, and that the file differs from the page if it does.
    pub(super) fn saved(self, file: &Saved) -> Safe {
        let altered = if file.hides_secrets { " (with the names of secrets in place of their values)" } else { "" };
        safe!("saved {}{}", self.path(&file.shown), altered)
    }
}

/// `cause; advice`, or the cause alone if there is no advice.
pub(super) fn advised(cause: impl Into<Safe>, advice: impl Into<Safe>) -> Safe {
    let (cause, advice) = (cause.into(), advice.into());
    if advice.is_empty() { cause } else { safe!("{}; {}", cause, advice) }
}
