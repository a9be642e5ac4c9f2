//! Stacks as a browser reports them, and places in the files that a developer wrote.

use std::sync::LazyLock;

use pith_view::text::head;
use regex::Regex;
use serde_json::Value;
use url::Url;

use crate::connection::text;

/// Frames that are kept of a stack. A library may throw this far below the call that the developer made.
const MOST_FRAMES: usize = 40;
/// In bytes. A script with a longer address is a `data:` one, which names no file.
const LONGEST_ADDRESS: usize = 500;
/// Parts of a path that package managers and development servers give to code which is not the developer's.
const LIBRARY_PATHS: [&str; 6] =
    ["node_modules", "/@vite/", "/@react-refresh", "webpack/runtime", "webpack/bootstrap", "-extension://"];

/// A call in a script as the browser ran it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Frame {
    /// The script's address.
    pub url: String,
    /// From 0.
    pub line: u32,
    /// From 0.
    pub column: u32,
    /// The protocol's session and id for the script, where it gives them.
    pub script: Option<(String, String)>,
}

/// A line of a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    /// Its path, or its address if it is of another site.
    pub file: String,
    /// From 1.
    pub line: u32,
    /// It is a library's.
    pub is_library: bool,
}

/// Where a message comes from.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Origin {
    /// The developer's innermost calls; or the library's, if the stack has no other.
    pub places: Vec<Place>,
    /// How many calls in libraries are left out.
    pub library_frames: usize,
}

/// The frames of a `stackTrace`, which CDP and BiDi write alike.
pub fn frames_of(trace: &Value, session: &str) -> Vec<Frame> {
    let number = |value: &Value| value.as_u64().and_then(|number| u32::try_from(number).ok());
    let frame = |call: &Value| {
        Some(Frame {
            url: Some(head(text(&call["url"]), LONGEST_ADDRESS)).filter(|url| !url.is_empty())?.to_owned(),
            line: number(&call["lineNumber"])?,
            column: number(&call["columnNumber"]).unwrap_or(0),
            script: call["scriptId"].as_str().map(|id| (session.to_owned(), id.to_owned())),
        })
    };
    trace["callFrames"].as_array().into_iter().flatten().filter_map(frame).take(MOST_FRAMES).collect()
}

/// The frames in the text of an error, as V8 writes it.
pub fn frames_in(description: &str) -> Vec<Frame> {
    static CALL: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?m)^ +at (?:.*? \(|async )?([\w-]+://\S+):(\d+):(\d+)\)?$").expect("a valid pattern")
    });
    let frame = |found: regex::Captures| {
        let (_, [url, line, column]) = found.extract();
        let from_zero = |number: &str| number.parse::<u32>().ok()?.checked_sub(1);
        Some(Frame {
            url: head(url, LONGEST_ADDRESS).into(),
            line: from_zero(line)?,
            column: from_zero(column)?,
            script: None,
        })
    };
    CALL.captures_iter(description).filter_map(frame).take(MOST_FRAMES).collect()
}

/// Whether a path or an address is a library's.
pub fn is_library(path: &str) -> bool {
    LIBRARY_PATHS.iter().any(|part| path.contains(part))
}

/// A file by the name that its developer knows: without the page's own origin, a bundler's scheme or a query.
pub fn file_name(address: &str, page: &str) -> String {
    let Ok(mut url) = Url::parse(address) else { return address.trim_start_matches("./").to_owned() };
    url.set_query(None);
    url.set_fragment(None);
    let path = percent_encoding::percent_decode_str(url.path()).decode_utf8_lossy().into_owned();
    let is_own = Url::parse(page).is_ok_and(|page| page.origin() == url.origin());
    match url.scheme() {
        "file" => path,
        "http" | "https" if !is_own || path == "/" => url.into(),
        _ => path.trim_start_matches('/').to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stack_in_a_text_has_named_and_nameless_calls() {
        let said = "Error: at noon:1:2\n    at sum (http://a.test/a.js?t=1:3:7)\n    at Array.map (<anonymous>)\n    \
            at http://a.test/b.js:1:1\n    at Page (webpack-internal:///(app)/./page.js:9:2)";
        let places: Vec<_> = frames_in(said).into_iter().map(|frame| (frame.url, frame.line, frame.column)).collect();
        let expected = [
            ("http://a.test/a.js?t=1", 2, 6),
            ("http://a.test/b.js", 0, 0),
            ("webpack-internal:///(app)/./page.js", 8, 1),
        ];
        assert_eq!(places, expected.map(|(url, line, column)| (url.to_owned(), line, column)));
    }

    #[test]
    fn files_are_named_as_their_developer_knows_them() {
        for (address, name) in [
            ("http://a.test/src/My%20App.tsx?t=17", "src/My App.tsx"),
            ("http://b.test/lib.js?v=2", "http://b.test/lib.js"),
            ("http://a.test/", "http://a.test/"),
            ("webpack://shop/./src/cart.js?9f2c", "src/cart.js"),
            ("file:///home/ann/cart.js", "/home/ann/cart.js"),
        ] {
            assert_eq!(file_name(address, "http://a.test/cart"), name);
        }
    }

    #[test]
    fn libraries_are_known_by_their_paths() {
        let libraries =
            ["/node_modules/.vite/deps/react.js", "/@vite/client", "/@react-refresh", "chrome-extension://a/b.js"];
        assert!(libraries.into_iter().chain(["webpack/runtime/jsonp", "webpack/bootstrap"]).all(is_library));
        assert!(!is_library("/src/vite/modules.js"));
    }
}
