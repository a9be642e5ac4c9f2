//! Why a call failed.

use pith_browser::Error;

/// The result of a tool, or of a part of one.
pub type Outcome<T = ()> = Result<T, Failure>;

/// A cause and a next step, for a model to read.
#[derive(Debug, thiserror::Error)]
pub enum Failure {
    /// The engine's.
    #[error(transparent)]
    Browser(#[from] Error),
    /// A ref or fold that cannot be used.
    #[error(transparent)]
    Stale(#[from] pith_view::Stale),
    /// In words, which may hold marks about the page as last captured. Outside text in them is already defused.
    #[error("{0}")]
    Words(String),
}

impl From<String> for Failure {
    fn from(words: String) -> Self {
        Self::Words(words)
    }
}

impl From<&str> for Failure {
    fn from(words: &str) -> Self {
        Self::Words(words.into())
    }
}
