//! Texts and addresses with gaps in them, for what differs from one visit to the next.

use std::fmt;

use url::Url;

use crate::text::loose;

/// Stands for a gap while a glob's pieces are made fit to compare.
const GAP: &str = "\0";
/// The segment of a route that stands for any one segment.
pub const ANY_SEGMENT: &str = "*";

/// Pieces of text with anything between them. It matches a whole text, as names are compared.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Glob {
    pieces: Vec<String>,
    compared: Vec<String>,
}

impl Glob {
    /// These pieces, with a gap between each two. An empty first or last piece leaves that end open.
    pub fn new(pieces: Vec<String>) -> Self {
        let joined = pieces.iter().map(|piece| piece.replace(GAP, " ")).collect::<Vec<_>>().join(GAP);
        Self { compared: loose(&joined).split(GAP).map(String::from).collect(), pieces }
    }

    /// This text and no other.
    pub fn exact(text: &str) -> Self {
        Self::new(vec![text.to_owned()])
    }

    /// The pieces as they were given.
    pub fn pieces(&self) -> &[String] {
        &self.pieces
    }

    /// Whether it is one gap, and so matches any text.
    pub fn is_any(&self) -> bool {
        self.pieces == ["", ""]
    }

    /// Whether the text is the pieces in order, with anything in the gaps.
    pub fn matches(&self, text: &str) -> bool {
        let text = loose(text);
        let [first, middle @ .., last] = &self.compared[..] else { return self.compared.first() == Some(&text) };
        let Some(mut rest) = text.strip_prefix(first.as_str()) else { return false };
        for piece in middle {
            match rest.split_once(piece.as_str()) {
                Some((_, after)) => rest = after,
                None => return false,
            }
        }
        rest.ends_with(last.as_str())
    }
}

impl fmt::Display for Glob {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.pieces.join("*"))
    }
}

/// The part of an address that says what kind of page it is: its path, and a fragment that is a path too.
pub fn route(address: &str) -> String {
    let Ok(url) = Url::parse(address) else { return String::new() };
    if url.cannot_be_a_base() {
        return format!("{}:", url.scheme());
    }
    let inner = url.fragment().filter(|fragment| fragment.trim_start_matches('!').starts_with('/'));
    match inner.and_then(|fragment| fragment.split('?').next()) {
        Some(inner) => format!("{}/#{inner}", url.path().trim_end_matches('/')),
        None => url.path().to_owned(),
    }
}

/// Whether an address has a route, in which [`ANY_SEGMENT`] stands for any one segment.
pub fn has_route(address: &str, wanted: &str) -> bool {
    let own = route(address);
    let (own, wanted) = (segments(&own), segments(wanted));
    own.len() == wanted.len() && own.iter().zip(wanted).all(|(own, wanted)| wanted == ANY_SEGMENT || *own == wanted)
}

/// The parts of a route between its slashes.
pub fn segments(route: &str) -> Vec<&str> {
    route.split('/').filter(|segment| !segment.is_empty()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_glob_matches_whole_texts() {
        let glob = |pieces: &[&str]| Glob::new(pieces.iter().map(|&piece| piece.into()).collect());
        assert!(Glob::exact("Bo  Lind").matches("bo lind:") && !Glob::exact("Bo Lind").matches("Bo Lindgren"));
        assert!(glob(&["Bo Lind (", ""]).matches("Bo Lind (Sales)"));
        assert!(!glob(&["Bo Lind (", ""]).matches("Bo Lindgren (Sales)"));
        assert!(glob(&["Order ", " of ", " saved"]).matches("Order 7 of 9 saved"));
        assert!(!glob(&["ab", "ba"]).matches("aba") && !Glob::exact("a*b").matches("axb"));
    }

    #[test]
    fn a_route_leaves_out_the_host_the_query_and_an_anchor() {
        assert_eq!(route("http://a.test/people/7?tab=pay#top"), "/people/7");
        assert_eq!(route("http://a.test/#/models/x?page=2"), "/#/models/x");
        assert!(has_route("http://b.test/people/9/", "/people/*"));
        assert!(!has_route("http://b.test/people/9/delete", "/people/*"));
    }
}
