//! From a place in a built file to the place in its source.

use base64::prelude::{BASE64_STANDARD, Engine};
use sourcemap::DecodedMap;
use url::Url;

use super::stack::is_library;

/// In megabytes. The map of a large application's whole bundle has about twenty.
const LARGEST_MAP_MB: usize = 32;
pub const LARGEST_MAP: usize = LARGEST_MAP_MB << 20;

/// A source map.
pub struct SourceMap {
    map: sourcemap::SourceMap,
    /// What its sources are relative to.
    base: Option<Url>,
    /// The size of its JSON.
    pub bytes: usize,
}

/// The address in a script's last `sourceMappingURL` comment.
pub fn address_in(script: &str) -> Option<&str> {
    let comments = script.lines().rev().filter_map(|line| line.rsplit_once("//# sourceMappingURL="));
    // The same words stand in the strings of a bundle that evaluates its modules.
    comments.map(|(_, address)| address.trim()).find(|address| !address.contains(['"', '`', '\\', ' ']))
}

/// The content of a `data:` address.
pub fn inline_json(address: &str) -> Option<Vec<u8>> {
    let (kind, data) = address.strip_prefix("data:")?.split_once(',')?;
    if kind.ends_with(";base64") {
        return BASE64_STANDARD.decode(data).ok();
    }
    Some(percent_encoding::percent_decode_str(data).collect())
}

impl SourceMap {
    /// `None` if the JSON is no source map, or is too large.
    pub fn parse(json: &[u8], base: Option<Url>) -> Option<Self> {
        if json.len() > LARGEST_MAP {
            return None;
        }
        let map = match sourcemap::decode_slice(json).ok()? {
            DecodedMap::Regular(map) => map,
            DecodedMap::Index(sections) => sections.flatten().ok()?,
            DecodedMap::Hermes(_) => return None,
        };
        Some(Self { map, base, bytes: json.len() })
    }

    /// The source's address, its line from 0, and whether it is a library's.
    pub fn look_up(&self, line: u32, column: u32) -> Option<(String, u32, bool)> {
        // The nearest mapping may be on an earlier line, where the bundler has added code of its own.
        let on_line = |column| self.map.lookup_token(line, column).filter(|token| token.get_dst_line() == line);
        let token = on_line(column).or_else(|| on_line(u32::MAX))?;
        let source = token.get_source()?;
        let is_ignored = self.map.ignore_list().any(|&id| id == token.get_src_id());
        let address =
            self.base.as_ref().and_then(|base| base.join(source).ok()).map_or(source.to_owned(), String::from);
        Some((address, token.get_src_line(), is_ignored || is_library(source)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const MAP: &str = r#"{"version": 3, "sources": ["../src/a.ts", "lib.ts"], "ignoreList": [1], "names": [], "mappings": "AAIA,UCAA;"}"#;

    fn parsed(json: &str) -> Option<SourceMap> {
        SourceMap::parse(json.as_bytes(), "http://a.test/dist/a.js.map".parse().ok())
    }

    #[test]
    fn a_place_is_found_only_on_a_line_that_is_mapped() {
        let map = parsed(MAP).unwrap();
        assert_eq!(map.look_up(0, 3), Some(("http://a.test/src/a.ts".into(), 4, false)));
        assert_eq!(map.look_up(0, 12), Some(("http://a.test/dist/lib.ts".into(), 4, true)));
        assert_eq!(map.look_up(1, 0), None);
    }

    #[test]
    fn a_map_may_have_sections() {
        let map = parsed(&format!(
            r#"{{"version": 3, "sections": [{{"offset": {{"line": 7, "column": 0}}, "map": {MAP}}}]}}"#
        ));
        assert_eq!(map.unwrap().look_up(7, 3), Some(("http://a.test/src/a.ts".into(), 4, false)));
    }

    #[test]
    fn a_comment_in_a_string_is_no_address() {
        assert_eq!(address_in("a()\n//# sourceMappingURL=a.map\n"), Some("a.map"));
        assert_eq!(address_in(r#"eval("a()\n//# sourceMappingURL=data:,x\n");"#), None);
    }
}
