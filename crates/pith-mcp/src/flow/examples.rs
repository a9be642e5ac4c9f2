//! Putting parameters where their example values stand, and gaps where a text will differ the next time.

use std::cmp::Reverse;
use std::ops::Range;
use std::sync::LazyLock;

use percent_encoding::percent_decode_str;
use pith_view::Role;
use pith_view::description::{Side, Sighting};
use pith_view::glob::{ANY_SEGMENT, route};
use pith_view::spreadsheet::column_key;
use regex::{Regex, RegexBuilder};

use super::source::{self, Kind};
use super::template::{Filter, Values, in_address, in_pattern, plain, token};

/// In characters. A shorter value, such as `1`, is in many texts by chance, so it counts only as a whole text.
const SHORTEST_PART: usize = 3;

/// The example values, and what has been learnt of them from the steps so far.
#[derive(Clone, Default)]
pub(super) struct Examples {
    pub values: Values,
    /// The parameters that an earlier step has used.
    pub used: Vec<String>,
    /// Those of them that chose a record, in a target or an address.
    pub keys: Vec<String>,
    /// The other texts of the records that were chosen so, which will be others with other values.
    pub data: Vec<String>,
    /// The segments that those records have in addresses.
    pub segments: Vec<String>,
}

/// A part of a text: the text between values, or the value with this index.
enum Piece<'a> {
    Between(&'a str),
    Value(usize),
}

/// Whether a character continues a word. In a script without capitals, words may follow each other with no space.
fn is_in_word(c: char) -> bool {
    c.is_numeric() || c.is_lowercase() || c.is_uppercase()
}

/// Whether a part of a text is whole words, and no part of a longer number.
fn stands_alone(text: &str, part: &Range<usize>) -> bool {
    let continues = |edge: Option<char>, mut beyond: Box<dyn Iterator<Item = char> + '_>| match (edge, beyond.next()) {
        (Some(edge), Some('.' | ',')) => edge.is_numeric() && beyond.next().is_some_and(char::is_numeric),
        (Some(edge), Some(next)) => is_in_word(edge) && is_in_word(next),
        _ => false,
    };
    let own = &text[part.clone()];
    !continues(own.chars().next(), Box::new(text[..part.start].chars().rev()))
        && !continues(own.chars().next_back(), Box::new(text[part.end..].chars()))
}

/// Where values stand in a text, in order, each with its index. A longer value comes before one that is a part of it.
fn places(text: &str, values: &[&str], any_case: bool) -> Vec<(Range<usize>, usize)> {
    let mut order: Vec<usize> = (0..values.len()).filter(|&index| !values[index].trim().is_empty()).collect();
    order.sort_by_key(|&index| Reverse(values[index].len()));
    let mut found: Vec<(Range<usize>, usize)> = Vec::new();
    for index in order {
        let value = values[index];
        let Ok(pattern) = RegexBuilder::new(&regex::escape(value)).case_insensitive(any_case).build() else { continue };
        for part in pattern.find_iter(text).map(|part| part.range()) {
            let is_free = found.iter().all(|(taken, _)| taken.end <= part.start || part.end <= taken.start);
            let may_be_part = value.chars().count() >= SHORTEST_PART || !value.is_ascii();
            if is_free && (part.len() == text.trim().len() || may_be_part && stands_alone(text, &part)) {
                found.push((part, index));
            }
        }
    }
    found.sort_by_key(|(part, _)| part.start);
    found
}

/// A text in pieces, by the values that stand in it.
fn split<'a>(text: &'a str, values: &[&str], any_case: bool) -> Vec<Piece<'a>> {
    split_at(text, places(text, values, any_case))
}

fn split_at(text: &str, found: Vec<(Range<usize>, usize)>) -> Vec<Piece<'_>> {
    let (mut pieces, mut end) = (Vec::new(), 0);
    for (part, index) in found {
        pieces.extend([Piece::Between(&text[end..part.start]), Piece::Value(index)]);
        end = part.end;
    }
    pieces.push(Piece::Between(&text[end..]));
    pieces
}

/// A text as it stands in a pattern.
fn fixed(text: &str) -> String {
    plain(&in_pattern(text))
}

/// The same with a gap for each word that has a digit.
fn without_numbers(text: &str) -> String {
    static NUMBER: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"[0-9A-Za-z]*\d(?:[0-9A-Za-z.,:/-]*[0-9A-Za-z])?").expect("a valid pattern"));
    NUMBER.split(text).map(fixed).collect::<Vec<_>>().join("*")
}

impl Examples {
    /// Values that have all chosen records already.
    pub fn known(values: Values) -> Self {
        let names: Vec<String> = values.iter().map(|(name, _)| name.clone()).collect();
        Self { values, used: names.clone(), keys: names, ..Self::default() }
    }

    fn texts(&self) -> Vec<&str> {
        self.values.iter().map(|(_, value)| value.as_str()).collect()
    }

    fn token(&self, index: usize, filter: Option<Filter>) -> String {
        token(&self.values[index].0, filter)
    }

    fn join(&self, pieces: &[Piece], between: impl Fn(&str) -> String) -> String {
        let written = |piece: &Piece| match piece {
            Piece::Between(text) => between(text),
            Piece::Value(index) => self.token(*index, None),
        };
        pieces.iter().map(written).collect()
    }

    /// Only the parameters that pass a test.
    pub fn only(&self, test: impl Fn(&str, &str) -> bool) -> Self {
        Self { values: self.values.iter().filter(|(name, value)| test(name, value)).cloned().collect(), ..self.clone() }
    }

    /// A text that is typed or chosen.
    pub fn in_text(&self, text: &str) -> String {
        self.join(&split(text, &self.texts(), false), plain)
    }

    /// A text that is looked for in any letter case.
    pub fn in_sought(&self, text: &str) -> String {
        self.join(&split(text, &self.texts(), true), plain)
    }

    /// A regular expression, in which a value may have its signs escaped, and `\s+` for its spaces.
    pub fn in_regex(&self, source: &str) -> String {
        static CLASS: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\\[A-Za-z]").expect("a valid pattern"));
        // The letter of `\b` is no part of the word beside it. Every byte keeps its place.
        let bare = CLASS.replace_all(source, r"\ ");
        let written = |c: char| match regex::escape(&c.to_string()) {
            _ if c.is_whitespace() => r"(?:\\? [+*?]?)+".to_owned(),
            own if c.is_alphanumeric() => own,
            own => format!(r"\\?{own}"),
        };
        let spelling = |value: &str| {
            let pattern =
                RegexBuilder::new(&value.chars().map(written).collect::<String>()).case_insensitive(true).build();
            pattern.ok().and_then(|pattern| pattern.find(&bare)).map_or("", |found| found.as_str())
        };
        let spellings: Vec<&str> = self.texts().into_iter().map(spelling).collect();
        self.join(&split_at(source, places(&bare, &spellings, true)), plain)
    }

    /// An address. The name of its site is a parameter only if an example is the start of the address.
    pub fn in_address(&self, address: &str) -> String {
        let is_start = |value: &&str| value.contains("://") && address.starts_with(*value);
        let (mut template, rest) = match self.texts().iter().position(is_start) {
            Some(index) => (self.token(index, Some(Filter::Raw)), &address[self.values[index].1.len()..]),
            None => {
                let after_scheme = address.find("://").map_or(address.len(), |at| at + "://".len());
                let path = address[after_scheme..].find('/').map_or(address.len(), |at| after_scheme + at);
                (plain(&address[..path]), &address[path..])
            }
        };
        let mut is_query = false;
        for part in rest.split_inclusive(['/', '?', '&', '=', '#']) {
            let own = part.trim_end_matches(['/', '?', '&', '=', '#']);
            let spaced = if is_query { own.replace('+', " ") } else { own.to_owned() };
            let decoded = percent_decode_str(&spaced).decode_utf8_lossy();
            let pieces = split(&decoded, &self.texts(), false);
            if pieces.len() == 1 || part.ends_with('=') {
                template += &plain(part);
            } else {
                template += &(self.join(&pieces, in_address) + &part[own.len()..]);
            }
            is_query |= part.ends_with('?');
        }
        template
    }

    /// A script, or the source of a locator. Only its literals change.
    pub fn in_code(&self, code: &str) -> String {
        let (mut template, mut end) = (String::new(), 0);
        for literal in source::literals(code).into_iter().filter(|literal| literal.kind != Kind::Comment) {
            template += &plain(&code[end..literal.content.start]);
            end = literal.content.end;
            template += &self.in_literal(&code[literal.content], literal.kind);
        }
        template + &plain(&code[end..])
    }

    fn in_literal(&self, literal: &str, kind: Kind) -> String {
        if kind != Kind::Regex
            && literal.starts_with("http")
            && literal.contains("://")
            && !literal.contains([' ', '\\'])
        {
            let names = self.values.iter().map(|(name, _)| name);
            return names.fold(self.in_address(literal), |address, name| {
                address.replace(&token(name, None), &token(name, Some(Filter::Url)))
            });
        }
        // Each value as it is, and as it may be written between quotes or slashes.
        let mut spellings = Vec::new();
        for (index, value) in self.texts().into_iter().enumerate() {
            let escaped = value.replace('\\', r"\\").replace('\n', r"\n");
            let written = [escaped.replace('\'', r"\'"), escaped.replace('"', "\\\""), regex::escape(value), escaped];
            spellings.extend(written.map(|spelling| (spelling, index)));
        }
        let texts: Vec<&str> = spellings.iter().map(|(spelling, _)| spelling.as_str()).collect();
        let mut template = String::new();
        for piece in split(literal, &texts, false) {
            template += &match piece {
                Piece::Between(text) => plain(text),
                Piece::Value(spelling) => {
                    static OPEN_CSS_STRING: LazyLock<Regex> = LazyLock::new(|| {
                        Regex::new(r#"(\[[\w-]+[*^$~|]?=|:[\w-]+\()\\?["'][^"']*$"#).expect("a valid pattern")
                    });
                    let is_css = kind != Kind::Regex && OPEN_CSS_STRING.is_match(&template);
                    self.token(spellings[spelling].1, is_css.then_some(Filter::Css))
                }
            };
        }
        template
    }

    /// The name of an element.
    pub fn in_name(&self, name: &str, sighting: &Sighting) -> String {
        static COUNT: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\(\d+\+?\)").expect("a valid pattern"));
        // "Open menu" has nothing to do with a status that will be set to "Open".
        let is_in_list =
            sighting.role == Role::Option || sighting.anchors.iter().any(|anchor| anchor.side == Side::Row);
        let likely = self.only(|own, value| {
            is_in_list || self.used.iter().any(|used| used == own) || value.to_lowercase() == name.to_lowercase()
        });
        let pieces = split(name, &likely.texts(), true);
        // "Edit Ann Lee" shares its other words with "Edit Bo Lind". "Ann Lee, Sales" does not with "Bo Lind, Legal".
        let is_shared = |piece: &Piece| match piece {
            Piece::Between(text) => sighting.peers.iter().any(|peer| peer.contains(text)),
            Piece::Value(_) => true,
        };
        if pieces.len() > 1 && is_in_list && !sighting.peers.is_empty() && !pieces.iter().all(is_shared) {
            return likely.in_anchor(name);
        }
        let has_others = !sighting.peers.is_empty() && is_in_list;
        likely.join(&pieces, |text| {
            if has_others { fixed(text) } else { COUNT.split(text).map(fixed).collect::<Vec<_>>().join("(*)") }
        })
    }

    /// A text by which an element is told from others. Beside a value, only the signs that part it from the rest stay.
    pub fn in_anchor(&self, text: &str) -> String {
        let pieces = split(text, &self.texts(), true);
        if pieces.len() == 1 {
            return fixed(text);
        }
        let mut pattern = String::new();
        for (place, piece) in pieces.iter().enumerate() {
            pattern += &match piece {
                Piece::Value(index) => self.token(*index, None),
                Piece::Between(text) if !text.contains(char::is_alphanumeric) => fixed(text),
                Piece::Between(text) => {
                    let first = text.split(char::is_alphanumeric).next().filter(|_| place > 0);
                    let last = text.rsplit(char::is_alphanumeric).next().filter(|_| place + 1 < pieces.len());
                    format!("{}*{}", fixed(first.unwrap_or_default()), fixed(last.unwrap_or_default()))
                }
            };
        }
        pattern
    }

    /// A title or a message, with gaps for numbers and for a record's data. `with_keys`, the parameters that chose the
    /// record stay; any other may be shown in another form than it was typed in.
    pub fn in_sentence(&self, text: &str, with_keys: bool) -> String {
        let mut values = self.texts();
        values.extend(self.data.iter().map(String::as_str));
        let written = |piece: &Piece| match piece {
            Piece::Between(text) => without_numbers(text),
            Piece::Value(index) => match self.values.get(*index) {
                Some((name, _)) if with_keys && self.keys.contains(name) => token(name, None),
                _ => "*".into(),
            },
        };
        split(text, &values, true).iter().map(written).collect()
    }

    /// The route of an address, with any segment in place of an id, a value or what was made of one.
    pub fn route_of(&self, address: &str) -> String {
        let general = |segment: &str| {
            let key = column_key(&percent_decode_str(segment).decode_utf8_lossy());
            let is_made_of = |value: &str| {
                let value = column_key(value);
                !value.is_empty() && (key == value || value.chars().count() > SHORTEST_PART && key.contains(&value))
            };
            let is_own = self.texts().into_iter().chain(self.data.iter().map(String::as_str)).any(is_made_of)
                || self.segments.iter().any(|own| own == segment);
            if is_own || key.contains(char::is_numeric) { ANY_SEGMENT.to_owned() } else { segment.to_owned() }
        };
        route(address).split('/').map(general).collect::<Vec<_>>().join("/")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn examples() -> Examples {
        let values = [("who", "Ann O'Lee"), ("sum", "100"), ("count", "2")];
        Examples::known(values.map(|(name, value)| (name.to_owned(), value.to_owned())).into())
    }

    #[test]
    fn a_value_becomes_a_parameter_only_where_it_stands_alone() {
        assert_eq!(
            examples().in_text("100 for Ann O'Lee, not 4,100 or 1000, 2 times"),
            "{{sum}} for {{who}}, not 4,100 or 1000, 2 times"
        );
        assert_eq!(examples().in_text("2"), "{{count}}");
        assert_eq!(examples().in_anchor("Ann O'Lee (Sales)"), "{{who}} (*");
        assert_eq!(examples().in_sentence("Order 77 of Ann O'Lee * saved", false), r"Order * of * \* saved");
    }

    #[test]
    fn a_search_has_its_value_in_any_spelling() {
        assert_eq!(examples().in_sought("ann o'lee owes"), "{{who}} owes");
        assert_eq!(examples().in_regex(r"/\bann\s+O\'Lee\b.*\d{2}/i"), r"/\b{{who}}\b.*\d{2}/i");
    }

    #[test]
    fn addresses_and_scripts_keep_their_syntax() {
        let address = "http://10.0.0.2:100/p/2?q=Ann+O%27Lee&100=x";
        assert_eq!(examples().in_address(address), "http://10.0.0.2:100/p/{{count}}?q={{who}}&100=x");
        assert_eq!(examples().route_of("http://a.test/people/ann-o-lee/7/edit"), "/people/*/*/edit");
        assert_eq!(
            examples().in_code(r#"f('Ann O\'Lee', 100, `tr:has-text("100")`, 'http://a.test/?s=100') // 100"#),
            r#"f('{{who}}', 100, `tr:has-text("{{sum|css}}")`, 'http://a.test/?s={{sum|url}}') // 100"#
        );
    }
}
