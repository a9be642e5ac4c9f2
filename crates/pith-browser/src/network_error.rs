//! Why a request got no answer, the same for every browser.

use std::time::Duration;

/// A request that failed below HTTP.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NetworkError {
    /// What went wrong. Code decides by this alone.
    pub kind: NetworkErrorKind,
    /// The code that developers know it by, such as `ERR_CONNECTION_REFUSED`. It is only shown.
    pub code: String,
}

/// The failures that call for different next steps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NetworkErrorKind {
    /// The host's name is not known.
    UnknownHost,
    /// Nothing listens at the port.
    Refused,
    /// Our own block lists stopped it.
    Blocked,
    /// The certificate is not trusted.
    Certificate,
    /// The server does not speak TLS.
    Tls,
    /// The network is off.
    Offline,
    /// The proxy server does not answer.
    Proxy,
    /// Browsers refuse the port.
    UnsafePort,
    /// The page or the browser gave it up, or it had nothing to show.
    Aborted,
    /// The browser kept the answer from the page. The code is the reason, and the value that it is about.
    Cors,
    /// We gave it up after this long.
    NoAnswer(Duration),
    /// Anything else.
    Other,
}

impl NetworkError {
    /// A failure of this kind, shown as this code.
    pub fn new(kind: NetworkErrorKind, code: &str) -> Self {
        Self { kind, code: code.to_owned() }
    }

    /// No answer came within the limit.
    pub fn no_answer(limit: Duration) -> Self {
        Self::new(NetworkErrorKind::NoAnswer(limit), "ERR_TIMED_OUT")
    }
}
