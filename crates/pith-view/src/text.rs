//! Text as it crosses our edges: parsed leniently, cut cleanly, and kept from passing for our own notation.

mod invisible;

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

pub(crate) use self::invisible::without_invisible;
use crate::{Safe, safe};

/// Parses JSON whose strings may hold half a surrogate pair, as browsers and JavaScript clients send it.
pub fn parse_json(bytes: &[u8]) -> serde_json::Result<Value> {
    serde_json::from_slice(bytes).or_else(|_| serde_json::from_str(&mend_surrogates(&String::from_utf8_lossy(bytes))))
}

/// Replaces each `\uD800`-style escape that lacks its other half with U+FFFD.
fn mend_surrogates(json: &str) -> String {
    let unit = |at: &str| at.strip_prefix("\\u").and_then(|hex| u16::from_str_radix(hex.get(..4)?, 16).ok());
    let mut out = String::with_capacity(json.len());
    let mut rest = json;
    while let Some(at) = rest.find('\\') {
        out.push_str(&rest[..at]);
        rest = &rest[at..];
        let (length, whole) = match unit(rest) {
            Some(0xD800..=0xDBFF) if matches!(unit(&rest[6..]), Some(0xDC00..=0xDFFF)) => (12, true),
            Some(0xD800..=0xDFFF) => (6, false),
            _ => (rest.chars().take(2).map(char::len_utf8).sum(), true),
        };
        out.push_str(if whole { &rest[..length] } else { "\\ufffd" });
        rest = &rest[length..];
    }
    out + rest
}

/// The longest start of `text` within `bytes` that ends between characters.
pub fn head(text: &str, bytes: usize) -> &str {
    let end = (0..=bytes.min(text.len())).rev().find(|&at| text.is_char_boundary(at));
    &text[..end.unwrap_or(0)]
}

/// The first `chars` characters, with `…` if there were more.
pub fn clip(text: &str, chars: usize) -> Cow<'_, str> {
    match text.char_indices().nth(chars) {
        Some((at, _)) => format!("{}…", text[..at].trim_end()).into(),
        None => text.into(),
    }
}

/// Keeps `max` bytes (0 keeps all) and marks the cut. It falls at the last line end if that keeps 80%.
pub fn cap(text: &str, max: usize) -> Cow<'_, str> {
    if max == 0 || text.len() <= max {
        return text.into();
    }
    let kept = head(text, max);
    let kept = kept.rfind('\n').filter(|&end| end * 5 >= max * 4).map_or(kept, |end| &kept[..end]);
    format!("{kept}\n[TRUNCATED: Response exceeded {max} bytes ({} total)]", text.len()).into()
}

/// Every run of white space as one space, with none at the ends.
pub fn squash(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Marks that set the direction of the text around them. A person does not see them, and so does not search for them.
pub(crate) const DIRECTION_MARKS: [char; 3] = ['\u{200e}', '\u{200f}', '\u{61c}'];

/// A name as names are compared: lower case, white space collapsed, without a trailing `:` or `*`.
pub fn loose(name: &str) -> String {
    let name = name.replace(DIRECTION_MARKS, "");
    squash(name.trim_end_matches(|c: char| c == ':' || c == '*' || c.is_whitespace())).to_lowercase()
}

/// `1 row`, `2 rows`.
pub fn counted(count: usize, noun: &'static str) -> Safe {
    safe!("{} {}{}", count, noun, plural_ending(count))
}

/// What a noun ends with when there are so many.
pub(crate) fn plural_ending(count: usize) -> &'static str {
    if count == 1 { "" } else { "s" }
}

/// Makes outside text unable to pass for a ref, a fold or the cap's marker. Drops control characters and invisible
/// ones, and says so at the end if those could have held a message.
pub fn defuse(text: &str) -> Cow<'_, str> {
    /// A ref in any square brackets, with any digits, and with any letter that may look like its own.
    static LOOKALIKE: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = r"(?x)
            ( [\[［⟦⁅【〔〖〚﹝❲⦋⦍⦏]
              [+＋➕\p{Cf}\p{M}\p{Zs}]* (?:ref=)? (?:f[0-9]+)?
              [ep℮[\p{Ll}--\p{ASCII}]] [\p{Cf}\p{M}]* \p{N} [\p{N}\p{Cf}\p{M}\p{Zs}]* )
            ( [\]］⟧⁆】〕〗〛﹞❳⦌⦎⦐] )";
        Regex::new(pattern).expect("a valid pattern")
    });
    static BARE_REF: LazyLock<Regex> = LazyLock::new(|| Regex::new("ref=([ef][0-9])").expect("a valid pattern"));
    let odd = |c: char| c.is_control() && c != '\n' && c != '\t' || matches!(c, '\u{2028}' | '\u{2029}');
    let mut text = Cow::from(text);
    if text.contains(odd) {
        text = text.replace("\r\n", "\n").replace(odd, " ").into();
    }
    if let (Cow::Owned(mut shown), hidden) = without_invisible(&text) {
        if hidden > 0 {
            shown += &format!(" ({})", unseen_note(hidden));
        }
        text = shown.into();
    }
    if (text.contains('[') || !text.is_ascii()) && LOOKALIKE.is_match(&text) {
        text = LOOKALIKE.replace_all(&text, r"\$1\$2").into_owned().into();
    }
    if text.contains("[TRUNCATED") {
        text = text.replace("[TRUNCATED", r"\[TRUNCATED").into();
    }
    if text.contains("ref=") && BARE_REF.is_match(&text) {
        text = BARE_REF.replace_all(&text, "ref\\=$1").into_owned().into();
    }
    text
}

/// What a reply says of text that no person can see.
pub fn unseen_note(characters: usize) -> Safe {
    safe!("{} left out", counted(characters, "unseen character"))
}

/// Outside text in double quotes, on one line.
pub fn quote(text: &str) -> Safe {
    if !text.contains(['\\', '"', '\n', '\t', '\r']) {
        return safe!("\"{}\"", Safe::block(text));
    }
    let escaped = text.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n").replace('\t', "\\t");
    safe!("\"{}\"", Safe::block(&escaped))
}

/// Outside text as part of one of our lines: on one line, clipped and defused.
pub fn inline(text: &str, chars: usize) -> Safe {
    Safe::block(&clip(&squash(head(text, chars.saturating_mul(8))), chars))
}

/// Text of several lines, between fences that it cannot close.
pub(crate) fn fenced(text: &str, language: &str) -> String {
    let fence = "`".repeat(text.split(|c| c != '`').map(str::len).max().unwrap_or(0).max(2) + 1);
    format!("{fence}{language}\n{}\n{fence}", text.trim_matches('\n').trim_end())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn half_a_pair_does_not_lose_the_message() {
        let value = parse_json(br#"["a \ud83d b", "\ud83e\udd80", "\udc00", "\\ud83d"]"#).unwrap();
        assert_eq!(value, serde_json::json!(["a \u{fffd} b", "🦀", "\u{fffd}", "\\ud83d"]));
    }

    #[test]
    fn the_cap_prefers_a_late_line_end_and_never_splits_a_character() {
        assert_eq!(cap("123456789\nabcdef", 11), "123456789\n[TRUNCATED: Response exceeded 11 bytes (16 total)]");
        assert_eq!(cap("1\néééééé", 7), "1\néé\n[TRUNCATED: Response exceeded 7 bytes (14 total)]");
        assert_eq!(cap("whole", 0), "whole");
    }

    #[test]
    fn lookalikes_are_defused() {
        assert_eq!(defuse("a [e1] [+e2] [ref=e3] b[4]"), r"a \[e1\] \[+e2\] \[ref\=e3\] b[4]");
        assert_eq!(defuse("[e1\u{fe0f}] [\u{34f}e1] ［ｅ１］ [ е٢ ]"), r"\[e1\] \[e1\] \［ｅ１\］ \[ е٢ \]");
        assert_eq!(defuse("[1] (e1) [see 2] 【第1】"), "[1] (e1) [see 2] 【第1】");
        assert_eq!(defuse("hi\u{e0068}\u{e0069}"), "hi (2 unseen characters left out)");
        assert_eq!(&*quote("say \"hi\"\n\u{1}"), r#""say \"hi\"\n ""#);
    }
}
