//! An address that gives a browser: its credentials, where they may go, and keeping them out of errors.

mod transport;

use std::net::IpAddr;

use base64::prelude::{BASE64_STANDARD, Engine as _};
use hyper::body::Bytes;
use percent_encoding::percent_decode_str;
use pith_view::text::{inline, parse_json};
use serde_json::Value;
use url::{Host, Url};

use crate::error::{Error, Result};
use crate::tls;

/// In characters: the most of a server's or a library's words that is passed on.
const LONGEST_QUOTE: usize = 250;
/// In bytes. A shorter value, such as the `true` of an option, is no key, and hiding it would garble a quote.
const SHORTEST_KEY: usize = 6;
/// In bytes. A part of a path is taken for a key from this length, which no word of a route has.
const SHORTEST_KEY_IN_PATH: usize = 16;

/// Where requests go, and what they carry.
#[derive(Clone)]
pub struct Endpoint {
    /// Without credentials.
    url: Url,
    headers: Vec<(String, String)>,
    /// What no error may show, longest first.
    keys: Vec<String>,
    /// No step from the user's address to this one has left the site or TLS.
    is_given_site: bool,
}

/// Why an endpoint gave nothing. Its words hold no credentials.
#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error("connection refused")]
    NotListening,
    #[error("no answer in time")]
    TimedOut,
    #[error("TLS failed: {0}")]
    Tls(String),
    #[error("HTTP {status}{}{said}", if said.is_empty() { "" } else { ": " })]
    Refused { status: u16, said: String },
    #[error("{0}")]
    Other(String),
}

impl Failure {
    /// What to do, where that is the same for every kind of endpoint.
    pub fn advice(&self) -> Option<&'static str> {
        matches!(self, Self::Tls(_)).then_some(tls::ADVICE)
    }
}

/// A whole response.
pub struct Answer {
    pub status: u16,
    body: Bytes,
    /// Where the last redirect led.
    giver: Endpoint,
}

impl Answer {
    /// Null if the body is not JSON.
    pub fn json(&self) -> Value {
        parse_json(&self.body).unwrap_or_default()
    }

    /// A socket that it names. The user has given `headers` for that connection, so the site that they gave may send
    /// them to any host. A site that it has redirected to may not, and nobody may send them from TLS to plain text.
    pub fn socket_at(&self, address: &str, headers: &[(String, String)]) -> Result<Endpoint, Failure> {
        let named = self.giver.naming(address)?;
        let is_trusted = self.giver.is_given_site && self.giver.is_no_safer_than(&named);
        Ok(if is_trusted { named.with_headers(headers) } else { named })
    }
}

impl Endpoint {
    /// Credentials in the address become a header, unless `headers` has one for that.
    pub fn new(address: &str, headers: &[(String, String)]) -> Result<Self> {
        let url =
            Url::parse(address).map_err(|error| Error::Launch(format!("{error}; correct the browser's address")))?;
        Ok(Self::of(url, headers.to_vec(), Vec::new()))
    }

    fn of(mut url: Url, mut headers: Vec<(String, String)>, mut keys: Vec<String>) -> Self {
        let (user, password) = (url.username(), url.password().unwrap_or_default());
        let has_header = headers.iter().any(|(name, _)| name.eq_ignore_ascii_case("authorization"));
        if !has_header && (user, password) != ("", "") {
            let both: Vec<u8> = percent_decode_str(&format!("{user}:{password}")).collect();
            headers.push(("authorization".into(), format!("Basic {}", BASE64_STANDARD.encode(both))));
        }
        let in_query = url.query().unwrap_or_default().split('&').filter_map(|pair| pair.splitn(2, '=').last());
        let in_headers = headers.iter().flat_map(|(_, value)| value.split(' ').next_back());
        let in_path = url.path().split('/').filter(|part| part.len() >= SHORTEST_KEY_IN_PATH);
        let likely = in_query.chain(in_headers).chain([user]).filter(|key| key.len() >= SHORTEST_KEY);
        for key in likely.chain(in_path).chain([password]).filter(|key| !key.is_empty()) {
            keys.extend([key.to_owned(), percent_decode_str(key).decode_utf8_lossy().into_owned()]);
        }
        keys.sort_by_key(|key| std::cmp::Reverse(key.len()));
        let _ = (url.set_username(""), url.set_password(None));
        Self { url, headers, keys, is_given_site: true }
    }

    /// As much of the address as may be shown.
    pub fn origin(&self) -> String {
        self.url.origin().ascii_serialization()
    }

    pub fn path(&self) -> &str {
        self.url.path()
    }

    pub fn is_socket(&self) -> bool {
        self.url.scheme().starts_with("ws")
    }

    fn is_secure(&self) -> bool {
        matches!(self.url.scheme(), "https" | "wss")
    }

    fn is_no_safer_than(&self, other: &Self) -> bool {
        other.is_secure() || !self.is_secure()
    }

    pub fn is_loopback(&self) -> bool {
        leads_to_caller(&self.url)
    }

    pub fn has_address_of(&self, other: &Self) -> bool {
        self.url == other.url
    }

    /// Whether it is elsewhere, and means its own machine by an address that would lead us to ours.
    pub fn means_itself_by(&self, address: &str) -> bool {
        !self.is_loopback() && self.url.join(address).is_ok_and(|url| leads_to_caller(&url))
    }

    /// The same server and query, with another path.
    pub fn at_path(&self, path: &str) -> Self {
        let mut other = self.clone();
        other.url.set_path(path);
        other
    }

    /// The same, with a path below its own.
    pub fn below(&self, path: &str) -> Self {
        self.at_path(&format!("{}/{path}", self.path().trim_end_matches('/')))
    }

    /// An address that it has named. The headers go along only within its site, and never from TLS to plain text.
    /// If it means itself by loopback, the path is taken at its own origin.
    pub fn naming(&self, address: &str) -> Result<Self, Failure> {
        let url = self.url.join(address).ok().filter(|url| matches!(url.scheme(), "http" | "https" | "ws" | "wss"));
        let url = url.ok_or_else(|| Failure::Other("it names an address that cannot be used".into()))?;
        if self.means_itself_by(address) {
            let mut own = self.at_path(url.path()).url;
            own.set_query(url.query().or(self.url.query()));
            return Ok(Self {
                is_given_site: self.is_given_site,
                ..Self::of(own, self.headers.clone(), self.keys.clone())
            });
        }
        let has_credentials = !url.username().is_empty() || url.password().is_some();
        let mut named = Self::of(url, Vec::new(), self.keys.clone());
        let site = |url: &Url| Some(url.domain().and_then(psl::domain_str).or(url.host_str())?.to_owned());
        let is_near = site(&named.url) == site(&self.url) || (named.is_loopback() && self.is_loopback());
        let keeps_headers = is_near && self.is_no_safer_than(&named);
        named.is_given_site = self.is_given_site && keeps_headers;
        if keeps_headers {
            let is_replaced = |name: &str| has_credentials && name.eq_ignore_ascii_case("authorization");
            named.headers.extend(self.headers.iter().filter(|(name, _)| !is_replaced(name)).cloned());
        }
        Ok(named)
    }

    /// Adds those of these headers that it does not have.
    fn with_headers(mut self, headers: &[(String, String)]) -> Self {
        let is_new =
            |(name, _): &&(String, String)| !self.headers.iter().any(|(had, _)| had.eq_ignore_ascii_case(name));
        let new: Vec<_> = headers.iter().filter(is_new).cloned().collect();
        self.headers.extend(new);
        self
    }

    /// A server's words, fit for an error: short, and without the credentials that they may repeat.
    pub fn quoted(&self, words: &str) -> String {
        let hidden = self.keys.iter().fold(words.to_owned(), |words, key| words.replace(key, "***"));
        inline(&hidden, LONGEST_QUOTE).into_string()
    }

    /// An answer that was not the wanted one, as a failure.
    pub fn refusal(&self, answer: &Answer) -> Failure {
        Failure::Refused { status: answer.status, said: self.quoted(&String::from_utf8_lossy(&answer.body)) }
    }
}

/// Whether an address leads to the machine of whoever dials it.
fn leads_to_caller(url: &Url) -> bool {
    let is_local = |address: IpAddr| address.is_loopback() || address.is_unspecified();
    match url.host() {
        Some(Host::Ipv4(address)) => is_local(address.into()),
        Some(Host::Ipv6(address)) => is_local(address.to_canonical()),
        Some(Host::Domain(name)) => name.trim_end_matches('.').rsplit('.').next() == Some("localhost"),
        None => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn credentials_follow_a_redirect_only_within_the_site_and_under_tls() {
        let endpoint = Endpoint::new("wss://ann:p%40ss@connect.example.com/", &[]).unwrap();
        assert_eq!(endpoint.headers, [("authorization".into(), "Basic YW5uOnBAc3M=".into())]);
        let carries = |address| !endpoint.naming(address).unwrap().headers.is_empty();
        assert!(carries("/other") && carries("https://eu.example.com:8443/"));
        assert!(!carries("wss://example.org/") && !carries("ws://connect.example.com/"));
        assert!(endpoint.naming("file:///etc/hosts").is_err());
    }

    #[test]
    fn a_quote_shows_no_credentials() {
        let headers = [("x-key".into(), "Bearer header-key".into())];
        let address = "wss://customer:p%40ss@example.com/v1/0123456789abcdef?token=query%2Fkey&stealth=true";
        let quoted = Endpoint::new(address, &headers)
            .unwrap()
            .quoted("customer p@ss /v1/0123456789abcdef query/key query%2Fkey header-key: true, the quota is used up");
        assert_eq!(quoted, "*** *** /v1/*** *** *** ***: true, the quota is used up");
    }

    #[test]
    fn only_the_given_site_sends_the_headers_on_to_its_socket_and_only_under_tls() {
        let headers = [("x-key".into(), "secret".into())];
        let given = Endpoint::new("https://connect.example.com/", &headers).unwrap();
        let carries = |redirects: &[&str], socket| {
            let giver = redirects.iter().fold(given.clone(), |asked, next| asked.naming(next).unwrap());
            Answer { status: 200, body: Bytes::new(), giver }.socket_at(socket, &headers).unwrap().headers == headers
        };
        assert!(carries(&[], "wss://example.org/") && carries(&["https://eu.example.com/"], "wss://example.org/"));
        assert!(!carries(&[], "ws://connect.example.com/") && !carries(&[], "ws://example.org/"));
        assert!(!carries(&["https://example.org/"], "wss://example.org/"));
        assert!(!carries(&["https://example.org/", "/again"], "wss://example.org/"));
        assert!(!carries(&["http://connect.example.com/"], "ws://connect.example.com/"));
    }

    #[test]
    fn loopback_that_is_named_from_elsewhere_is_the_endpoints_own_machine() {
        let named = |given, address: &str| Endpoint::new(given, &[]).unwrap().naming(address).unwrap().url.to_string();
        for host in ["127.0.0.1", "localhost", "a.localhost.", "0.0.0.0", "[::1]", "[::ffff:127.0.0.1]"] {
            let found = named("https://example.com:8443/json/version?token=t", &format!("ws://{host}:9222/browser/a"));
            assert_eq!(found, "https://example.com:8443/browser/a?token=t", "{host}");
        }
        assert_eq!(named("http://example.com/", "ws://127.0.0.1:9222/a?id=1"), "http://example.com/a?id=1");
        assert_eq!(named("http://localhost:4444/", "ws://127.0.0.1:9222/a"), "ws://127.0.0.1:9222/a");
    }
}
