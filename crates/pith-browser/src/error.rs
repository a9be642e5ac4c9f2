//! What can go wrong, each with its next step.

use pith_view::tree::Key;

/// A result of the engine.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why the engine could not do something. Outside text in a message is already defused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// The browser could not be found, started or reached. The text says what to do.
    #[error("{0}")]
    Launch(String),
    /// The browser has ended.
    #[error("the browser has ended, and its pages with it; browser_navigate starts a new one")]
    Ended,
    /// The page's process has died.
    #[error("the page has crashed, and what was entered on it is lost; browser_navigate loads it again")]
    Crashed,
    /// The tab is no more.
    #[error("the tab has closed; see browser_tabs")]
    Closed,
    /// A script dialog holds the page.
    #[error("a dialog is open; answer it with browser_handle_dialog")]
    Dialog,
    /// The page's main thread does not answer.
    #[error("the page is not answering (a script may be stuck); try again, or leave it with browser_navigate")]
    Stuck,
    /// A navigation has begun and not got its answer.
    #[error("the server has not answered yet; wait with browser_wait_for, or leave with browser_navigate")]
    Loading,
    /// The document was replaced during the call.
    #[error("the page was replaced meanwhile; look at it again")]
    Navigated,
    /// The element has left the page.
    #[error("the element has left the page; find it again")]
    Gone,
    /// An address could not be loaded: the browser's reason.
    #[error("{0}")]
    Unreachable(String),
    /// Something is drawn over the element.
    #[error("it is covered by something else; close that first")]
    Covered {
        /// The cover, or the nearest thing around it that has a node.
        by: Key,
        /// The start of its text.
        text: String,
    },
    /// The element cannot be used this way: words that complete "it is …".
    #[error("it is {0}")]
    Unusable(String),
    /// A script threw.
    #[error("{0}")]
    Script(String),
    /// An argument makes no sense. The text says what would.
    #[error("{0}")]
    Invalid(String),
    /// This browser or protocol has no way to do it.
    #[error("{0} is not supported with this browser; use Chromium for it")]
    Unsupported(&'static str),
    /// The browser refused a command.
    #[error("the browser refused: {0}")]
    Protocol(String),
}
