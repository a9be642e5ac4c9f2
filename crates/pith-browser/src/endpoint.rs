//! An address that gives a browser: HTTP and WebSocket requests to it, with its credentials, through its redirects.

use std::io::ErrorKind;
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine as _};
use http_body_util::{BodyExt, Full, Limited};
use hyper::body::{Bytes, Incoming};
use hyper::header::{HeaderName, HeaderValue};
use hyper::{Method, Request, Response, StatusCode};
use hyper_util::rt::TokioIo;
use percent_encoding::percent_decode_str;
use pith_view::text::{inline, parse_json};
use serde_json::Value;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::TcpStream;
use tokio_tungstenite::tungstenite::handshake::client::generate_key;
use url::{Host, Position, Url};

use crate::error::{Error, Result};
use crate::link::{self, Link};
use crate::tls;

/// In characters: the most of a server's or a library's words that is passed on.
const LONGEST_QUOTE: usize = 250;
/// In bytes. A new session's capabilities can hold a whole Firefox profile.
const LARGEST_BODY: usize = 10 << 20;
/// A hosted service redirects once or twice, to a region and a machine. More is a loop.
const MOST_REDIRECTS: usize = 5;
/// How long the body of a refusal may take after its headers. It is only wanted for the error's words.
const REFUSAL_FOLLOWS: Duration = Duration::from_secs(2);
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
}

impl Answer {
    /// Null if the body is not JSON.
    pub fn json(&self) -> Value {
        parse_json(&self.body).unwrap_or_default()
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
        Self { url, headers, keys }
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

    pub fn is_loopback(&self) -> bool {
        match self.url.host() {
            Some(Host::Ipv4(address)) => address.is_loopback(),
            Some(Host::Ipv6(address)) => address.is_loopback(),
            host => host == Some(Host::Domain("localhost")),
        }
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
    pub fn naming(&self, address: &str) -> Result<Self, Failure> {
        let url = self.url.join(address).ok().filter(|url| matches!(url.scheme(), "http" | "https" | "ws" | "wss"));
        let url = url.ok_or_else(|| Failure::Other("it names an address that cannot be used".into()))?;
        let has_credentials = !url.username().is_empty() || url.password().is_some();
        let mut named = Self::of(url, Vec::new(), self.keys.clone());
        let site = |url: &Url| Some(url.domain().and_then(psl::domain_str).or(url.host_str())?.to_owned());
        let is_near = site(&named.url) == site(&self.url) || (named.is_loopback() && self.is_loopback());
        if is_near && (named.is_secure() || !self.is_secure()) {
            let is_replaced = |name: &str| has_credentials && name.eq_ignore_ascii_case("authorization");
            named.headers.extend(self.headers.iter().filter(|(name, _)| !is_replaced(name)).cloned());
        }
        Ok(named)
    }

    /// Adds those of these headers that it does not have.
    pub fn with_headers(mut self, headers: &[(String, String)]) -> Self {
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

    fn failure(&self, error: impl ToString) -> Failure {
        Failure::Other(self.quoted(&error.to_string()))
    }

    /// One exchange of JSON.
    pub async fn ask(&self, method: Method, body: Option<&Value>, limit: Duration) -> Result<Answer, Failure> {
        // Selenium Grid refuses JSON whose charset is not named.
        let headers = [("content-type", "application/json; charset=utf-8")];
        let exchange = async {
            let body = body.map(Value::to_string).unwrap_or_default();
            let (last, response) = self.follow(method, &headers, body.into()).await?;
            last.read(response).await
        };
        tokio::time::timeout(limit, exchange).await.unwrap_or(Err(Failure::TimedOut))
    }

    /// Opens a WebSocket.
    pub async fn socket(&self, limit: Duration) -> Result<Link, Failure> {
        let key = generate_key();
        let headers = [
            ("connection", "Upgrade"),
            ("upgrade", "websocket"),
            ("sec-websocket-version", "13"),
            ("sec-websocket-key", &key),
        ];
        let handshake = tokio::time::timeout(limit, self.follow(Method::GET, &headers, Bytes::new()));
        let (last, response) = handshake.await.unwrap_or(Err(Failure::TimedOut))?;
        if response.status() != StatusCode::SWITCHING_PROTOCOLS {
            let bare = Answer { status: response.status().as_u16(), body: Bytes::new() };
            let answer = tokio::time::timeout(REFUSAL_FOLLOWS, last.read(response)).await;
            return Err(last.refusal(&answer.ok().and_then(Result::ok).unwrap_or(bare)));
        }
        let upgraded = hyper::upgrade::on(response).await.map_err(|error| last.failure(error))?;
        Ok(link::over_socket(TokioIo::new(upgraded)).await)
    }

    async fn read(&self, response: Response<Incoming>) -> Result<Answer, Failure> {
        let status = response.status().as_u16();
        let body = Limited::new(response.into_body(), LARGEST_BODY).collect().await;
        Ok(Answer { status, body: body.map_err(|error| self.failure(error))?.to_bytes() })
    }

    /// The first response that is no redirect, and who gave it.
    async fn follow(
        &self,
        mut method: Method,
        headers: &[(&'static str, &str)],
        mut body: Bytes,
    ) -> Result<(Self, Response<Incoming>), Failure> {
        let mut asked = self.clone();
        for _ in 0..=MOST_REDIRECTS {
            let response = asked.send(asked.request(&method, headers, &body)?).await?;
            let location = response.headers().get("location").and_then(|location| location.to_str().ok());
            match location.filter(|_| response.status().is_redirection()) {
                Some(location) => asked = asked.naming(location)?,
                None => return Ok((asked, response)),
            }
            if response.status() == StatusCode::SEE_OTHER {
                (method, body) = (Method::GET, Bytes::new());
            }
        }
        Err(Failure::Other(format!("more than {MOST_REDIRECTS} redirects")))
    }

    fn request(
        &self,
        method: &Method,
        usual: &[(&'static str, &str)],
        body: &Bytes,
    ) -> Result<Request<Full<Bytes>>, Failure> {
        let mut request = Request::builder().method(method).uri(&self.url[Position::BeforePath..Position::AfterQuery]);
        let own = [
            ("host", &self.url[Position::BeforeHost..Position::AfterPort]),
            ("user-agent", concat!("pith/", env!("CARGO_PKG_VERSION"))),
        ];
        let is_given = |name: &str| self.headers.iter().any(|(given, _)| given.eq_ignore_ascii_case(name));
        for (name, value) in own.iter().chain(usual).filter(|(name, _)| !is_given(name)) {
            request = request.header(HeaderName::from_static(name), *value);
        }
        for (name, value) in &self.headers {
            request = request.header(name, HeaderValue::from_str(value).map_err(|error| self.failure(error))?);
        }
        request.body(Full::new(body.clone())).map_err(|error| self.failure(error))
    }

    /// Sends a request on a connection of its own.
    async fn send(&self, request: Request<Full<Bytes>>) -> Result<Response<Incoming>, Failure> {
        let host = self.url.host_str().unwrap_or_default().trim_matches(['[', ']']);
        let stream = match TcpStream::connect((host, self.url.port_or_known_default().unwrap_or_default())).await {
            Ok(stream) => stream,
            Err(error) if error.kind() == ErrorKind::ConnectionRefused => return Err(Failure::NotListening),
            Err(error) => return Err(self.failure(error)),
        };
        let _ = stream.set_nodelay(true);
        let response = if self.is_secure() {
            let stream = tls::connect(host, stream).await;
            exchange(stream.map_err(|error| Failure::Tls(self.quoted(&error.to_string())))?, request).await
        } else {
            exchange(stream, request).await
        };
        response.map_err(|error| self.failure(error))
    }
}

async fn exchange(
    stream: impl AsyncRead + AsyncWrite + Unpin + Send + 'static,
    request: Request<Full<Bytes>>,
) -> hyper::Result<Response<Incoming>> {
    let handshake = hyper::client::conn::http1::Builder::new().title_case_headers(true).handshake(TokioIo::new(stream));
    let (mut sender, connection) = handshake.await?;
    tokio::spawn(connection.with_upgrades());
    sender.send_request(request).await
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
}
