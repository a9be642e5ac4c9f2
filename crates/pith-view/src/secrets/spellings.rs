//! The ways in which a page, an address, a header or a file may spell a value. An empty pattern is none.

use std::ops::Range;
use std::sync::LazyLock;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use regex::{Regex, RegexBuilder};
use url::form_urlencoded;

use super::is_distinct;

/// In characters: 48 bits, which no other base64 has by chance.
const SHORTEST_BASE64: usize = 8;
/// In bytes. A shorter start of a secret gives little away, and would end other texts by chance.
const SHORTEST_START: usize = 4;
/// In characters: more than anyone types key by key. Each start makes the pattern larger.
const LONGEST_START: usize = 64;

/// White space as text, an address, JSON or HTML has it.
const SPACE: &str =
    r"[\s+]|\\+[nrt]|%(?:25)?(?i:20|0a|0d|09|c2%(?:25)?a0)|&(?:nbsp|#0*(?:9|10|13|32|160));|\\+u00(?i:a0|20|0a|0d)";
/// What else stands between two lines, in HTML or in a view.
const LINE_BREAK: &str = r"<br\s?/?>|[|;]";

pub(super) fn compile(pattern: &str) -> Option<Regex> {
    if pattern.is_empty() {
        return None;
    }
    RegexBuilder::new(pattern).size_limit(usize::MAX).build().ok()
}

/// A pattern for a text. Its white space may be collapsed, and a field of one line drops its line breaks.
pub(super) fn of_text(text: &str) -> String {
    let (mut pattern, mut rest) = (String::new(), text);
    while let Some(c) = rest.chars().next() {
        let spaces = &rest[..rest.len() - rest.trim_start().len()];
        if spaces.is_empty() {
            pattern += &of_character(c);
        } else if spaces.contains('\n') {
            pattern += &format!("(?:{SPACE}|{LINE_BREAK})*");
        } else {
            pattern += &format!("(?:{SPACE})+");
        }
        rest = &rest[spaces.len().max(c.len_utf8())..];
    }
    pattern
}

/// A pattern for one character as text, an address (encoded once or twice), JSON, CSV or HTML may have it.
fn of_character(c: char) -> String {
    if c.is_ascii_alphanumeric() {
        return c.to_string();
    }
    let percent: String = c.to_string().bytes().map(|byte| format!("%(?:25)?(?i:{byte:02x})")).collect();
    let unicode: String = c.encode_utf16(&mut [0; 2]).iter().map(|unit| format!(r"\\+u(?i:{unit:04x})")).collect();
    let plain = if c == '"' { r#"\\*"|"""#.to_owned() } else { format!(r"\\*{}", regex::escape(&c.to_string())) };
    let named = [('&', "amp"), ('<', "lt"), ('>', "gt"), ('"', "quot"), ('\'', "apos")];
    let named: String = named.iter().filter(|(sign, _)| *sign == c).map(|(_, name)| format!("{name}|")).collect();
    format!("(?:{percent}|{unicode}|&(?:{named}#0*{0}|#(?i:x0*{0:x}));|{plain})", u32::from(c))
}

/// A pattern for a value's base64, and for each long line of a value that has several: a page shows those apart.
pub(super) fn of_traces(value: &str) -> String {
    let digit = |c: char| match c {
        '+' => format!("(?:-|{})", of_character(c)),
        '/' => format!("(?:_|{})", of_character(c)),
        _ => c.to_string(),
    };
    let mut patterns = Vec::new();
    for core in base64_cores(value) {
        // The digit at each end holds some bits of the value too.
        patterns.push(format!("[[:alnum:]]?{}[[:alnum:]]?={{0,2}}", core.chars().map(digit).collect::<String>()));
    }
    if value.contains('\n') {
        patterns.extend(value.lines().map(str::trim).filter(|line| is_distinct(line)).map(of_text));
    }
    patterns.join("|")
}

/// The base64 digits that depend on the value alone, for each of the three places where it may start in a group.
fn base64_cores(value: &str) -> Vec<String> {
    let mut encodings = vec![value.as_bytes().to_vec()];
    // A page's `btoa` takes each character for one byte.
    let latin1: Option<Vec<u8>> = value.chars().map(|c| u8::try_from(c).ok()).collect();
    encodings.extend(latin1.filter(|_| !value.is_ascii()));
    let mut cores = Vec::new();
    for bytes in encodings {
        for offset in 0..3_usize {
            let digits = STANDARD_NO_PAD.encode([&vec![0; offset][..], &bytes].concat());
            let core = digits.get((offset * 8).div_ceil(6)..(offset + bytes.len()) * 8 / 6).unwrap_or("");
            if core.len() >= SHORTEST_BASE64 {
                cores.push(core.to_owned());
            }
        }
    }
    cores
}

/// A pattern for the starts of a value that are no ordinary word, longest first.
pub(super) fn of_starts(value: &str) -> String {
    let starts = value.char_indices().take(LONGEST_START).map(|(at, _)| value[..at].trim_end());
    let mut patterns: Vec<String> = starts.filter(|start| is_distinct(start)).map(of_text).collect();
    patterns.reverse();
    patterns.join("|")
}

/// Where the text's last characters are the first of the value: as it is, in an address, in JSON or in base64.
pub(super) fn start_at_end(text: &str, value: &str) -> Option<usize> {
    let in_form: String = form_urlencoded::byte_serialize(value.as_bytes()).collect();
    let in_json = serde_json::Value::from(value).to_string().split_off(1);
    let mut forms = vec![value.to_owned(), value.replace(' ', "%20"), in_form.replace('+', "%20"), in_form, in_json];
    forms.extend(base64_cores(value));
    let start_of = |form: &String| {
        let mut starts = (SHORTEST_START..form.len()).rev().filter_map(|length| form.get(..length));
        starts.find_map(|start| text.strip_suffix(start)).map(str::len)
    };
    forms.iter().filter_map(start_of).min()
}

/// Where a text has the credentials of a Basic header, and what they say.
pub(super) fn basic_credentials(text: &str) -> Vec<(Range<usize>, String)> {
    static BASIC: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = r"[Bb]asic(?:[ +]|%20)((?:[[:alnum:]+/=]|\\/|%(?i:2b|2f|3d)){4,})";
        Regex::new(pattern).expect("a valid pattern")
    });
    let mut found = Vec::new();
    for token in BASIC.captures_iter(text).filter_map(|parts| parts.get(1)) {
        let escaped = token.as_str().replace('\\', "").replace('+', "%2B").replace('=', "%3D");
        let digits: String = form_urlencoded::parse(escaped.as_bytes()).map(|(name, _)| name).collect();
        if let Ok(bytes) = STANDARD_NO_PAD.decode(digits.trim_end_matches('=')) {
            let as_latin1 = |bytes: &[u8]| bytes.iter().copied().map(char::from).collect();
            found.push((token.range(), String::from_utf8(bytes).unwrap_or_else(|error| as_latin1(error.as_bytes()))));
        }
    }
    found
}
