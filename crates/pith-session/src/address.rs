//! The address that a text means, and which addresses may be opened.

use url::Url;

/// Why a text cannot be opened.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum BadAddress {
    /// It is no address.
    Malformed {
        /// The text.
        text: String,
        /// What is wrong with it.
        fault: url::ParseError,
    },
    /// It is a `file:` address, and the user has not allowed those.
    File,
    /// It has this scheme, which is never opened.
    Scheme(String),
}

/// The address that a text means. A bare host is `http` if it is local or has a port, and `https` otherwise.
pub fn address(text: &str, allows_files: bool) -> Result<Url, BadAddress> {
    let text = text.trim().trim_start_matches('<').trim_end_matches(|c| c == '>' && !text.starts_with("data:"));
    let after_colon = text.split_once(':').map(|(_, rest)| rest.split(['/', '?', '#']).next().unwrap_or(""));
    // `localhost:3000` would parse as the scheme `localhost`.
    let has_port = after_colon.is_some_and(|port| port.parse::<u16>().is_ok());
    let parsed = match Url::parse(text) {
        Ok(url) if !has_port => Ok(url),
        _ if text.contains("://") && !has_port || text.starts_with('/') => Url::parse(text),
        _ => with_scheme(text),
    };
    let url = parsed.map_err(|fault| BadAddress::Malformed { text: text.to_owned(), fault })?;
    match url.scheme() {
        "http" | "https" | "data" => Ok(url),
        "about" if url.path() == "blank" => Ok(url),
        "file" if allows_files => Ok(url),
        "file" => Err(BadAddress::File),
        scheme => Err(BadAddress::Scheme(scheme.to_owned())),
    }
}

fn with_scheme(bare: &str) -> Result<Url, url::ParseError> {
    let url = Url::parse(&format!("http://{bare}"))?;
    let is_local =
        |name: &str| !name.contains('.') || [".localhost", ".test", ".local"].iter().any(|end| name.ends_with(end));
    if url.port().is_none() && url.domain().is_some_and(|name| !is_local(name)) {
        let mut secure = url;
        let _ = secure.set_scheme("https");
        return Ok(secure);
    }
    Ok(url)
}

#[cfg(test)]
mod tests {
    use super::address;

    #[test]
    fn bare_hosts_get_a_scheme_and_other_schemes_are_refused() {
        let read = |text: &str| address(text, false).map(String::from).unwrap_or_else(|_| "refused".into());
        assert_eq!(read("localhost:3000/a?b=http://c"), "http://localhost:3000/a?b=http://c");
        assert_eq!(read(" example.com/x "), "https://example.com/x");
        assert_eq!(read("127.0.0.1"), "http://127.0.0.1/");
        assert_eq!(read("[::1]:80"), "http://[::1]/");
        assert_eq!(read("data:text/html,<p>"), "data:text/html,<p>");
        for text in [
            "javascript:alert(1)",
            "file:///etc/hosts",
            "chrome://version",
            "about:config",
            "view-source:http://a",
            "",
            "/a",
            "a b",
        ] {
            assert_eq!(read(text), "refused", "{text}");
        }
    }
}
