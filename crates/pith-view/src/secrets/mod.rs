//! Keeping secrets out of everything that is shown or saved.

mod documents;
mod spellings;
#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::ops::Range;
use std::sync::{Arc, LazyLock};

use regex::Regex;

use self::spellings::compile;
use crate::Safe;
use crate::handles::{CLOSE, OPEN};

/// In characters. A shorter value, such as a card's code, is on most pages by chance.
const SHORTEST_WORD: usize = 4;
/// In characters. From this length a value that mixes letters with digits or signs is in no text by chance.
const SHORTEST_DISTINCT: usize = 6;
/// In characters. From this length no value is, even one of letters alone or digits alone.
const LONGER_THAN_WORDS: usize = 12;
/// In bytes. The engine keeps only the start of a long message, address or header, and never less than this.
const SHORTEST_CUT_TEXT: usize = 190;

/// Where a value is hidden. The likelier it is to be on a page by chance, the fewer places.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Reach {
    /// Where something is set to it: `code=125`, `"code": "125"`.
    Assigned,
    /// Also where it is a whole word or number of outside text.
    Word,
    /// Wherever it occurs.
    Anywhere,
}

/// Whose text is searched.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Source {
    /// A page's or a server's alone.
    Outside,
    /// A reply, in which a word or a number may be ours.
    Reply,
}

/// One value to hide.
#[derive(Debug)]
pub struct Secret {
    value: String,
    /// What stands in its place.
    placeholder: String,
    reach: Reach,
    /// Whether a field that holds just this value shows the placeholder.
    hides_field: bool,
    /// The value in every spelling.
    pattern: Option<Regex>,
    /// Its base64, and its long lines, which are hidden wherever they occur.
    traces: Option<Regex>,
    /// Its starts, if a page has seen them one by one.
    starts: Option<Regex>,
}

fn is_distinct(value: &str) -> bool {
    let length = value.chars().count();
    let is_word_or_number = value.chars().all(char::is_alphabetic) || value.chars().all(char::is_numeric);
    length >= LONGER_THAN_WORDS || length >= SHORTEST_DISTINCT && !is_word_or_number
}

impl Secret {
    /// A value that the user has named.
    pub fn named(name: &str, value: &str) -> Self {
        let value = value.trim();
        let reach = if is_distinct(value) {
            Reach::Anywhere
        } else if value.chars().count() >= SHORTEST_WORD {
            Reach::Word
        } else {
            Reach::Assigned
        };
        Self {
            value: value.to_owned(),
            placeholder: format!("<secret>{name}</secret>"),
            reach,
            hides_field: true,
            pattern: compile(&spellings::of_text(value)),
            traces: compile(&spellings::of_traces(value)),
            starts: None,
        }
    }

    /// A value that was seen in a password field. One that could be an ordinary word, such as `admin`, would take that
    /// word out of every page, and out of the field for the user's name.
    pub fn typed(name: &str, value: &str) -> Self {
        let mut secret = Self::named(name, value);
        let is_short = secret.value.chars().count() < SHORTEST_DISTINCT;
        if secret.reach == Reach::Word && (is_short || secret.value.chars().all(char::is_alphabetic)) {
            secret.reach = Reach::Assigned;
        }
        secret.hides_field = !is_short;
        secret
    }

    /// The same for one that was typed key by key, so that a page may repeat each start of it.
    pub fn keyed(name: &str, value: &str) -> Self {
        let secret = Self::typed(name, value);
        Self { starts: compile(&spellings::of_starts(&secret.value)), ..secret }
    }

    /// Whether a named value is so short that it cannot be told from a page's own words and numbers.
    pub fn is_too_short(value: &str) -> bool {
        value.trim().chars().count() < SHORTEST_DISTINCT
    }

    /// The value, without white space at its ends.
    pub fn value(&self) -> &str {
        &self.value
    }

    /// The parts of a text that give it away.
    fn places(&self, text: &str, source: Source) -> Vec<Range<usize>> {
        let reach = if self.reach == Reach::Word && source == Source::Reply { Reach::Assigned } else { self.reach };
        let all = |pattern: &Option<Regex>| -> Vec<Range<usize>> {
            pattern.iter().flat_map(|pattern| pattern.find_iter(text)).map(|found| found.range()).collect()
        };
        let mut places = all(&self.pattern);
        places.retain(|place| match reach {
            Reach::Anywhere => true,
            Reach::Word => stands_alone(text, place),
            Reach::Assigned => stands_alone(text, place) && is_assigned(text, place),
        });
        places.extend(all(&self.traces));
        places.extend(all(&self.starts).into_iter().filter(|place| stands_alone(text, place)));
        places
    }
}

/// Whether a part of a text is no part of a longer word, number, date or time.
fn stands_alone(text: &str, place: &Range<usize>) -> bool {
    /// `outward` are the characters beside the part, nearest first, and `own` is the part's character on that side.
    fn goes_on(own: Option<char>, mut outward: impl Iterator<Item = char>) -> bool {
        let is_digit = |c: Option<char>| c.is_some_and(|c| c.is_ascii_digit());
        match outward.next() {
            Some('.' | ',' | ':' | '-') => is_digit(own) && is_digit(outward.next()),
            Some(next) => next.is_alphanumeric() && !crate::words::is_unspaced(next),
            None => false,
        }
    }
    static ESCAPE: LazyLock<Regex> = LazyLock::new(|| compile(r"(%(25)?[[:xdigit:]]{2}|\\[nrt])$").expect("valid"));
    let (before, part, after) = (&text[..place.start], &text[place.clone()], &text[place.end..]);
    let starts = !goes_on(part.chars().next(), before.chars().rev()) || ESCAPE.is_match(last_bytes(before, 5));
    starts && !goes_on(part.chars().next_back(), after.chars())
}

/// Whether a part of a text is the value of a parameter, of a field in a view, or of a string in JSON.
fn is_assigned(text: &str, place: &Range<usize>) -> bool {
    /// In bytes: more than the name of a parameter takes.
    const LOOK_BACK: usize = 100;
    static PARAMETER: LazyLock<Regex> =
        LazyLock::new(|| compile(r#"(^|[?&#;\s"'])[[:word:]][[:word:].%\[\]-]*(=|%3[dD])$"#).expect("valid"));
    static STRING: LazyLock<Regex> = LazyLock::new(|| compile(r#"(=|":\s?)\\*"$"#).expect("valid"));
    let (before, after) = (last_bytes(&text[..place.start], LOOK_BACK), &text[place.end..]);
    PARAMETER.is_match(before) || STRING.is_match(before) && after.trim_start_matches('\\').starts_with('"')
}

fn last_bytes(text: &str, bytes: usize) -> &str {
    &text[crate::text::head(text, text.len().saturating_sub(bytes)).len()..]
}

/// Replaces secret values with their names, however they are encoded.
#[derive(Clone, Debug, Default)]
pub struct Secrets {
    all: Vec<Arc<Secret>>,
    parameters: Option<Regex>,
}

impl Secrets {
    /// For these names and values, and for the values of these parameters in any address.
    pub fn new(secrets: &[(String, String)], parameters: &[String]) -> Self {
        let secrets = secrets.iter().filter(|(_, value)| !value.trim().is_empty());
        let names = parameters.iter().map(|name| regex::escape(name)).collect::<Vec<_>>().join("|");
        let parameters = if names.is_empty() { None } else { compile(&format!(r#"([?&#](?i:{names})=)[^&#\s"'<>]+"#)) };
        Self { all: secrets.map(|(name, value)| Arc::new(Secret::named(name, value))).collect(), parameters }
    }

    /// These and some more.
    pub fn with(&self, more: &[Arc<Secret>]) -> Self {
        Self { all: [&self.all, more].concat(), parameters: self.parameters.clone() }
    }

    /// Outside text without them.
    pub fn hide<'a>(&self, text: &'a str) -> Cow<'a, str> {
        self.hide_from(text, Source::Outside)
    }

    /// The same for a text whose end may have been cut off, in the middle of a secret.
    pub fn hide_in_cut(&self, text: &str) -> String {
        let mut hidden = self.hide(text).into_owned();
        if text.len() >= SHORTEST_CUT_TEXT {
            for secret in self.all.iter().filter(|secret| secret.reach == Reach::Anywhere) {
                if let Some(start) = spellings::start_at_end(&hidden, &secret.value) {
                    hidden.replace_range(start.., &secret.placeholder);
                }
            }
        }
        hidden
    }

    /// A reply's text without them. Our marks, counts and words stay as they are, so a secret that could be one of
    /// those must have been hidden where the outside text came in.
    pub fn hide_in(&self, text: &Safe) -> Safe {
        let mut hidden = String::with_capacity(text.len());
        for part in text.split_inclusive(CLOSE) {
            let (words, mark) = part.split_at(part.find(OPEN).unwrap_or(part.len()));
            hidden.push_str(&self.hide_from(words, Source::Reply));
            hidden.push_str(mark);
        }
        Safe::vouched(hidden)
    }

    /// What a field shows in place of its value, if that is a secret and nothing more.
    pub fn name_for_field(&self, value: &str) -> Option<&str> {
        let secret = self.all.iter().find(|secret| secret.hides_field && secret.value == value)?;
        Some(&secret.placeholder)
    }

    fn hide_from<'a>(&self, text: &'a str, source: Source) -> Cow<'a, str> {
        let mut text = self.without_values(text, source);
        if let Some(pattern) = &self.parameters
            && let Cow::Owned(hidden) = pattern.replace_all(&text, "${1}REDACTED")
        {
            text = hidden.into();
        }
        text
    }

    fn without_values<'a>(&self, text: &'a str, source: Source) -> Cow<'a, str> {
        if self.all.is_empty() {
            return text.into();
        }
        let mut places = self.basic_credentials(text);
        for secret in &self.all {
            places.extend(secret.places(text, source).into_iter().map(|place| (place, &*secret.placeholder)));
        }
        if places.is_empty() {
            return text.into();
        }
        // A placeholder stands for itself, so that a secret which is part of one is not hidden again there.
        for secret in &self.all {
            places.extend(text.match_indices(&secret.placeholder).map(|(at, own)| (at..at + own.len(), own)));
        }
        places.sort_by_key(|(place, _)| (place.start, std::cmp::Reverse(place.end)));
        let (mut hidden, mut done) = (String::with_capacity(text.len()), 0);
        for (place, placeholder) in places {
            if place.end > done {
                hidden.push_str(&text[done..place.start.max(done)]);
                hidden.push_str(placeholder);
                done = place.end;
            }
        }
        (hidden + &text[done..]).into()
    }

    /// The credentials of Basic headers that hold a secret. They are decoded, so that even a short one is found.
    fn basic_credentials(&self, text: &str) -> Vec<(Range<usize>, &str)> {
        let mut places = Vec::new();
        for (place, credentials) in spellings::basic_credentials(text) {
            let Some((user, password)) = credentials.split_once(':') else { continue };
            let is_held = |secret: &&Arc<Secret>| {
                secret.value == password
                    || secret.value == user
                    || !secret.places(&credentials, Source::Outside).is_empty()
            };
            if let Some(secret) = self.all.iter().find(is_held) {
                places.push((place, &*secret.placeholder));
            }
        }
        places
    }
}
