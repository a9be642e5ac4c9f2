//! HTTP and WebSocket requests to an endpoint, through its redirects.

use std::io::ErrorKind;
use std::time::Duration;

use http_body_util::{BodyExt, Full, Limited};
use hyper::body::{Bytes, Incoming};
use hyper::header::{HeaderName, HeaderValue};
use hyper::{Method, Request, Response, StatusCode};
use hyper_util::rt::TokioIo;
use serde_json::Value;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::TcpStream;
use tokio_tungstenite::tungstenite::handshake::client::generate_key;
use tokio_tungstenite::tungstenite::handshake::derive_accept_key;
use url::Position;

use super::{Answer, Endpoint, Failure};
use crate::link::{self, Link};
use crate::tls;

/// In bytes. A new session's capabilities can hold a whole Firefox profile.
const LARGEST_BODY: usize = 10 << 20;
/// A hosted service redirects once or twice, to a region and a machine. More is a loop.
const MOST_REDIRECTS: usize = 5;
/// How long the body of a refusal may take after its headers. It is only wanted for the error's words.
const REFUSAL_FOLLOWS: Duration = Duration::from_secs(2);

impl Endpoint {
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

    /// Opens a WebSocket. The handshake is made here, since tungstenite's loses a refusal's body that comes after its
    /// headers.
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
            let bare = Answer { status: response.status().as_u16(), body: Bytes::new(), giver: last.clone() };
            let answer = tokio::time::timeout(REFUSAL_FOLLOWS, last.read(response)).await;
            return Err(last.refusal(&answer.ok().and_then(Result::ok).unwrap_or(bare)));
        }
        let accept = response.headers().get("sec-websocket-accept");
        if accept.is_none_or(|accept| *accept != derive_accept_key(key.as_bytes())) {
            return Err(Failure::Other("its answer is no WebSocket handshake".into()));
        }
        let upgraded = hyper::upgrade::on(response).await.map_err(|error| last.failure(error))?;
        Ok(link::over_socket(TokioIo::new(upgraded)).await)
    }

    async fn read(&self, response: Response<Incoming>) -> Result<Answer, Failure> {
        let status = response.status().as_u16();
        let body = Limited::new(response.into_body(), LARGEST_BODY).collect().await;
        Ok(Answer { status, body: body.map_err(|error| self.failure(error))?.to_bytes(), giver: self.clone() })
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
