//! Who may have a live view, and the answers to their requests.

use std::sync::Arc;

use http_body_util::Full;
use hyper::body::{Bytes, Incoming};
use hyper::header::{self, HeaderMap, HeaderName, HeaderValue};
use hyper::{Method, Request, StatusCode};
use pith_session::live::{Live, Purpose};
use subtle::ConstantTimeEq;
use tokio_tungstenite::tungstenite::handshake::derive_accept_key;

use super::viewer;

type Response = hyper::Response<Full<Bytes>>;

/// The view runs its own script alone, shows only the pictures that it is sent, and is in no other page's frame.
const HEADERS: [(HeaderName, &str); 4] = [
    (
        header::CONTENT_SECURITY_POLICY,
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src data:; connect-src 'self'; base-uri 'none'; \
        form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'",
    ),
    (header::REFERRER_POLICY, "no-referrer"),
    (header::CACHE_CONTROL, "no-store"),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
];

pub struct Door {
    live: Arc<Live>,
    purpose: Purpose,
    port: u16,
    /// The first part of every path.
    token: String,
}

impl Door {
    pub fn new(live: Arc<Live>, purpose: Purpose, port: u16) -> Self {
        Self { live, purpose, port, token: uuid::Uuid::new_v4().simple().to_string() }
    }

    pub fn address(&self) -> String {
        format!("http://127.0.0.1:{}/{}", self.port, self.token)
    }

    pub fn answer(&self, request: Request<Incoming>) -> Response {
        let path = request.uri().path().trim_start_matches('/');
        let (token, file) = path.split_once('/').unwrap_or((path, ""));
        if let Some(why) = self.objection(request.headers(), token) {
            return respond(StatusCode::FORBIDDEN, "text/plain", why);
        }
        match file {
            _ if request.method() != Method::GET => respond(StatusCode::METHOD_NOT_ALLOWED, "text/plain", "Use GET."),
            "" => respond(StatusCode::OK, "text/html", include_str!("page/view.html").replace("{token}", &self.token)),
            "view.css" => respond(StatusCode::OK, "text/css", include_str!("page/view.css")),
            "view.js" => respond(StatusCode::OK, "text/javascript", include_str!("page/view.js")),
            "input.js" => respond(StatusCode::OK, "text/javascript", include_str!("page/input.js")),
            "socket" => self.upgrade(request),
            _ => respond(StatusCode::NOT_FOUND, "text/plain", "The live view has no such page."),
        }
    }

    /// Why a request is refused: another site could have made it, or it lacks the token.
    fn objection(&self, headers: &HeaderMap, token: &str) -> Option<&'static str> {
        let text = |name| headers.get(name).map(|value| value.to_str().unwrap_or_default().to_ascii_lowercase());
        let host = text(header::HOST).unwrap_or_default();
        if !["127.0.0.1", "localhost"].iter().any(|name| host == format!("{name}:{}", self.port)) {
            Some("This Host is not served. Open the address as it was given, with its own port.")
        } else if text(header::ORIGIN).is_some_and(|origin| origin != format!("http://{host}")) {
            Some("This Origin is refused. Open the address in a tab of its own.")
        } else if !bool::from(token.as_bytes().ct_eq(self.token.as_bytes())) {
            Some("The token is missing or wrong. Open the whole address that you were given.")
        } else {
            None
        }
    }

    fn upgrade(&self, request: Request<Incoming>) -> Response {
        let key = request.headers().get(header::SEC_WEBSOCKET_KEY);
        let Some(accept) = key.and_then(|key| HeaderValue::try_from(derive_accept_key(key.as_bytes())).ok()) else {
            return respond(StatusCode::BAD_REQUEST, "text/plain", "This address takes a WebSocket.");
        };
        tokio::spawn(viewer::serve(hyper::upgrade::on(request), self.live.clone(), self.purpose));
        let mut response = Response::default();
        *response.status_mut() = StatusCode::SWITCHING_PROTOCOLS;
        response.headers_mut().extend([
            (header::CONNECTION, HeaderValue::from_static("upgrade")),
            (header::UPGRADE, HeaderValue::from_static("websocket")),
            (header::SEC_WEBSOCKET_ACCEPT, accept),
        ]);
        response
    }
}

fn respond(status: StatusCode, media_type: &str, body: impl Into<Bytes>) -> Response {
    let mut response = Response::new(Full::new(body.into()));
    *response.status_mut() = status;
    let headers = response.headers_mut();
    headers.extend(HEADERS.map(|(name, value)| (name, HeaderValue::from_static(value))));
    headers.extend(HeaderValue::try_from(format!("{media_type}; charset=utf-8")).map(|it| (header::CONTENT_TYPE, it)));
    response
}
