//! Which requests are refused: the default tracker list and the user's own origins.

use std::str::FromStr;
use std::sync::LazyLock;

use url::Url;

/// The default list: a kind and a pattern on each line, after a header.
const TRACKERS: &str = include_str!("../data/trackers.tsv");
/// Sites with one owner, a group on each line. Visiting one lets the others through.
const OWNERS: &str = include_str!("../data/owners.txt");

/// A host, or a host and its subdomains, with an optional scheme, port and path prefix.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pattern {
    /// `None` is any scheme.
    pub scheme: Option<String>,
    /// Lower case, without `*.`; empty for every host.
    pub host: String,
    /// Whether subdomains match too.
    pub subdomains: bool,
    /// `None` is any port.
    pub port: Option<u16>,
    /// A prefix of the path; empty for any.
    pub path: String,
}

/// Text that is not a [`Pattern`].
#[derive(Debug, thiserror::Error)]
#[error("{0:?} is not an origin; write it as example.com, *.example.com or https://example.com:8443")]
pub struct BadPattern(String);

impl FromStr for Pattern {
    type Err = BadPattern;

    fn from_str(text: &str) -> Result<Self, BadPattern> {
        let bad = || BadPattern(text.into());
        let (scheme, rest) = text.trim().split_once("://").unwrap_or(("*", text.trim()));
        let scheme = (scheme != "*").then(|| scheme.to_ascii_lowercase());
        let (authority, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
        let (host, port) = match authority.rsplit_once(':').filter(|_| !authority.ends_with(']')) {
            Some((host, "*")) => (host, None),
            Some((host, port)) => (host, Some(port.parse().map_err(|_| bad())?)),
            None => (authority, scheme.as_deref().and_then(default_port)),
        };
        let (subdomains, host) = match host.strip_prefix("*.") {
            _ if host == "*" => (true, None),
            Some(host) => (true, Some(host)),
            None => (false, Some(host)),
        };
        let host = match host {
            Some(host) if host.contains(['*', ',', ';']) => return Err(bad()),
            Some(host) => url::Host::parse(host.trim_end_matches('.')).map_err(|_| bad())?.to_string(),
            None => String::new(),
        };
        Ok(Self { scheme, host, subdomains, port, path: path.trim_end_matches(['*', '/']).into() })
    }
}

impl std::fmt::Display for Pattern {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        if let Some(scheme) = &self.scheme {
            write!(f, "{scheme}://")?;
        }
        match (self.subdomains, self.host.as_str()) {
            (_, "") => write!(f, "*")?,
            (true, host) => write!(f, "*.{host}")?,
            (false, host) => write!(f, "{host}")?,
        }
        match (self.port, &self.scheme) {
            (Some(port), _) => write!(f, ":{port}")?,
            (None, Some(_)) => write!(f, ":*")?,
            (None, None) => {}
        }
        f.write_str(&self.path)
    }
}

fn default_port(scheme: &str) -> Option<u16> {
    match scheme {
        "http" | "ws" => Some(80),
        "https" | "wss" => Some(443),
        _ => None,
    }
}

impl Pattern {
    /// Whether the address is covered.
    pub fn matches(&self, url: &Url) -> bool {
        let host = url.host_str().unwrap_or_default().trim_end_matches('.');
        let below = || self.host.is_empty() || host.strip_suffix(&self.host).is_some_and(|rest| rest.ends_with('.'));
        (host == self.host || self.subdomains && below())
            && self
                .scheme
                .as_ref()
                .is_none_or(|scheme| *scheme == url.scheme().replace("ws", "http") || scheme == url.scheme())
            && self.port.is_none_or(|port| url.port_or_known_default() == Some(port))
            && url.path().starts_with(&self.path)
    }
}

/// The default block list.
pub fn trackers() -> &'static [Pattern] {
    static LIST: LazyLock<Vec<Pattern>> =
        LazyLock::new(|| TRACKERS.lines().skip(1).filter_map(|line| line.split('\t').nth(1)?.parse().ok()).collect());
    &LIST
}

/// Which requests are refused.
#[derive(Clone, Debug)]
pub struct Blocking {
    /// Use the default list.
    pub trackers: bool,
    /// The user's own blocks. Nothing lifts them.
    pub blocked: Vec<Pattern>,
    /// If not empty, all else is blocked.
    pub allowed: Vec<Pattern>,
}

impl Default for Blocking {
    fn default() -> Self {
        Self { trackers: true, blocked: Vec::new(), allowed: Vec::new() }
    }
}

/// Why a request is refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Block {
    /// It is on the default list.
    Tracker,
    /// The user blocked it, or did not allow it.
    User,
}

impl Blocking {
    /// Whether the user has blocked or allowed any origins.
    pub fn has_user_lists(&self) -> bool {
        !self.blocked.is_empty() || !self.allowed.is_empty()
    }

    /// Judges a request made for the page at `page`. A page's own address is its first request.
    pub fn judge(&self, request: &Url, page: Option<&Url>) -> Option<Block> {
        default_port(request.scheme())?;
        let any = |patterns: &[Pattern]| patterns.iter().any(|pattern| pattern.matches(request));
        if any(&self.blocked) || !self.allowed.is_empty() && !any(&self.allowed) {
            return Some(Block::User);
        }
        let listed = self.trackers && self.allowed.is_empty() && any(trackers());
        (listed && !page.is_some_and(|page| same_owner(request, page))).then_some(Block::Tracker)
    }
}

/// The registrable domain, or the host where there is none.
pub fn site(url: &Url) -> &str {
    let host = url.host_str().unwrap_or_default().trim_end_matches('.');
    url.domain().and_then(|_| psl::domain_str(host)).unwrap_or(host)
}

fn same_owner(a: &Url, b: &Url) -> bool {
    let (a, b) = (site(a), site(b));
    // A group names a site in full, or by its first label (`google.*`) where it has one per country.
    let names = |group: &str, site: &str| {
        group.split(' ').any(|entry| entry.strip_suffix('*').map_or(entry == site, |label| site.starts_with(label)))
    };
    a == b || OWNERS.lines().any(|group| names(group, a) && names(group, b))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn judge(blocking: &Blocking, request: &str, page: &str) -> Option<Block> {
        blocking.judge(&request.parse().unwrap(), Some(&page.parse().unwrap()))
    }

    #[test]
    fn every_line_of_the_default_list_parses() {
        assert_eq!(trackers().len(), TRACKERS.lines().count() - 1);
    }

    #[test]
    fn a_listed_site_keeps_itself_and_its_owner() {
        let default = Blocking::default();
        assert_eq!(judge(&default, "https://static.fbcdn.net/a", "https://shop.test/"), Some(Block::Tracker));
        assert_eq!(judge(&default, "https://static.fbcdn.net/a", "https://www.facebook.com/"), None);
        assert_eq!(judge(&default, "https://zendesk.com/a", "https://help.zendesk.com/"), None);
        assert_eq!(judge(&default, "https://notzendesk.com/a", "https://shop.test/"), None);
        assert_eq!(judge(&default, "https://www.facebook.com/tr?id=1", "https://shop.test/"), Some(Block::Tracker));
        assert_eq!(judge(&default, "https://www.facebook.com/login", "https://shop.test/"), None);
    }

    #[test]
    fn the_users_patterns_respect_scheme_and_port() {
        let blocked = ["https://a.test", "b.test:81", "http://c.test:*"].map(|text| text.parse().unwrap()).into();
        let blocking = Blocking { blocked, ..Blocking::default() };
        for (url, block) in [
            ("https://a.test/", true),
            ("https://a.test:444/", false),
            ("http://a.test/", false),
            ("http://b.test.:81/x", true),
            ("http://b.test/", false),
            ("http://c.test:9/", true),
        ] {
            assert_eq!(judge(&blocking, url, url).is_some(), block, "{url}");
        }
    }

    #[test]
    fn text_that_is_no_origin_is_refused() {
        for text in ["", "a b.test", "a.test:port", "a.test,b.test", "a*.test"] {
            assert!(text.parse::<Pattern>().is_err(), "{text}");
        }
    }
}
