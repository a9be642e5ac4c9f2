//! Who may speak to the server: the `Host`, `Origin` and `Authorization` checks.

use hyper::header::{AUTHORIZATION, HOST, ORIGIN};
use hyper::{HeaderMap, StatusCode};
use url::{Host, Url};

use super::reply::Refusal;
use crate::settings::Http;

/// The rules that every request must pass.
pub struct Guard {
    /// Names, each with or without a port.
    hosts: Vec<String>,
    token: Option<String>,
    /// Whether other machines can connect.
    exposed: bool,
}

impl Guard {
    /// The rules for a server with these options.
    pub fn new(options: &Http, exposed: bool) -> Self {
        let hosts = options.allowed_hosts.iter().chain([&options.host]).map(|host| host.to_ascii_lowercase()).collect();
        Self { hosts, token: options.token.clone(), exposed }
    }

    /// Refuses a request that a web page could have forged, or that lacks the token.
    pub fn check(&self, headers: &HeaderMap) -> Result<(), Refusal> {
        let text = |name| headers.get(name).map(|value| value.to_str().unwrap_or_default());
        let host = text(HOST).and_then(|host| Url::parse(&format!("http://{host}")).ok());
        let Some(host) = host.filter(|host| self.serves(host)) else {
            return Err(Refusal::new(StatusCode::FORBIDDEN, "This Host is not served; add it to --allowed-hosts"));
        };
        let trusted = |origin: Url| self.names(&origin) || origin.authority() == host.authority();
        if text(ORIGIN).is_some_and(|origin| !Url::parse(origin).is_ok_and(trusted)) {
            return Err(Refusal::new(StatusCode::FORBIDDEN, "This Origin is refused; add its host to --allowed-hosts"));
        }
        let bearer = text(AUTHORIZATION).and_then(|value| value.split_once(' '));
        let sent = bearer.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer")).map(|(_, token)| token.trim());
        match &self.token {
            Some(token) if !sent.is_some_and(|sent| same(sent, token)) => Err(Refusal::new(
                StatusCode::UNAUTHORIZED,
                "Send the server's token as \"Authorization: Bearer TOKEN\"",
            )),
            _ => Ok(()),
        }
    }

    fn serves(&self, host: &Url) -> bool {
        // An address, unlike a name, cannot be rebound to us by someone else's DNS.
        let own_address = self.exposed && host.domain().is_none();
        own_address || self.names(host) || self.hosts.iter().any(|listed| listed == "*")
    }

    /// Whether the host is loopback or listed.
    fn names(&self, url: &Url) -> bool {
        let loopback = match url.host() {
            Some(Host::Domain(name)) => name == "localhost",
            Some(Host::Ipv4(address)) => address.is_loopback(),
            Some(Host::Ipv6(address)) => address.is_loopback(),
            None => return false,
        };
        let name = url.host_str().unwrap_or_default();
        let with_port = format!("{name}:{}", url.port_or_known_default().unwrap_or_default());
        loopback || self.hosts.iter().any(|listed| listed == name || *listed == with_port)
    }
}

/// Compares in a time that does not tell where the first difference is.
fn same(a: &str, b: &str) -> bool {
    subtle::ConstantTimeEq::ct_eq(a.as_bytes(), b.as_bytes()).into()
}
