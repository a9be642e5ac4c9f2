//! Characters that draw nothing. A model reads tag characters as ASCII, and runs of the others can spell a message.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;

/// Fewer in a row than these are hints for line breaks or leftovers of an editor, and are not worth a word.
const SHORTEST_MESSAGE: usize = 4;
/// Persian sets a joiner beside a non-joiner. No script needs more in a row.
const MOST_JOINERS: usize = 2;
const BLACK_FLAG: char = '\u{1f3f4}';
const KEYCAP: char = '\u{20e3}';
/// The tags that turn a black flag into that of England, Scotland or Wales. No other tags are drawn.
const FLAG_TAGS: [&str; 3] = [
    "\u{e0067}\u{e0062}\u{e0065}\u{e006e}\u{e0067}\u{e007f}",
    "\u{e0067}\u{e0062}\u{e0073}\u{e0063}\u{e0074}\u{e007f}",
    "\u{e0067}\u{e0062}\u{e0077}\u{e006c}\u{e0073}\u{e007f}",
];

static RUN: LazyLock<Regex> = LazyLock::new(|| pattern(r"[\p{Default_Ignorable_Code_Point}\u{fff9}-\u{fffb}]+"));
static PICTURE: LazyLock<Regex> = LazyLock::new(|| pattern(r"[\p{Emoji}--\p{ASCII}]"));
static HAS_VARIANTS: LazyLock<Regex> = LazyLock::new(|| pattern(r"[\p{Han}\p{Myanmar}\p{Mongolian}\p{Sm}--\p{ASCII}]"));
static MARK: LazyLock<Regex> = LazyLock::new(|| pattern(r"\p{M}"));
/// Letters of the scripts in which a joiner changes the spelling: Arabic, those of India, and others.
static JOINS: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"[\p{L}\p{M}--\p{Latin}\p{Greek}\p{Cyrillic}\p{Han}\p{Hiragana}\p{Katakana}\p{Common}]"));

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("a valid pattern")
}

/// The text without the invisible characters that its script and its emoji do not need, and how many of those could
/// have held a message.
pub(crate) fn without_invisible(text: &str) -> (Cow<'_, str>, usize) {
    if text.is_ascii() || !RUN.is_match(text) {
        return (text.into(), 0);
    }
    let mut out = String::with_capacity(text.len());
    let (mut copied, mut hidden) = (0, 0);
    for run in RUN.find_iter(text) {
        out.push_str(&text[copied..run.start()]);
        copied = run.end();
        let before = text[..run.start()].chars().next_back();
        let after = text[run.end()..].chars().next();
        let kept = needed(run.as_str(), before, after);
        let dropped = run.as_str().chars().count() - kept.chars().count();
        if dropped >= SHORTEST_MESSAGE || run.as_str().contains(is_tag) {
            hidden += dropped;
        }
        out.push_str(&kept);
    }
    out.push_str(&text[copied..]);
    (out.into(), hidden)
}

fn is_tag(character: char) -> bool {
    matches!(character, '\u{e0000}'..='\u{e007f}')
}

/// The part of a run of invisible characters that changes how its neighbours are drawn.
fn needed(run: &str, before: Option<char>, after: Option<char>) -> String {
    if before == Some(BLACK_FLAG)
        && let Some(tags) = FLAG_TAGS.iter().find(|tags| run.starts_with(**tags))
    {
        return (*tags).to_owned();
    }
    let is =
        |class: &Regex, neighbour: Option<char>| neighbour.is_some_and(|c| class.is_match(c.encode_utf8(&mut [0; 4])));
    let mut kept = String::new();
    let (mut joiners, mut has_direction) = (0, false);
    for (index, character) in run.chars().enumerate() {
        let is_needed = match character {
            // Variation selectors, which choose a form of the character before them.
            '\u{fe0e}' | '\u{fe0f}' => index == 0 && (is(&PICTURE, before) || after == Some(KEYCAP)),
            '\u{fe00}'..='\u{fe0d}' | '\u{e0100}'..='\u{e01ef}' | '\u{180b}'..='\u{180f}' => {
                index == 0 && is(&HAS_VARIANTS, before)
            }
            // The grapheme joiner, which keeps two marks in their order.
            '\u{34f}' => index == 0 && is(&MARK, after),
            // The non-joiner and the joiner.
            '\u{200c}' | '\u{200d}' => {
                joiners += 1;
                let joins_pictures = joiners == 1 && is(&PICTURE, before) && is(&PICTURE, after);
                joins_pictures || joiners <= MOST_JOINERS && (is(&JOINS, before) || is(&JOINS, after))
            }
            // Marks of direction.
            '\u{200e}' | '\u{200f}' | '\u{61c}' => !std::mem::replace(&mut has_direction, true),
            _ => false,
        };
        if is_needed {
            kept.push(character);
        }
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_scripts_and_emoji_need_stays() {
        let scotland = format!("{BLACK_FLAG}{}", FLAG_TAGS[1]);
        for text in [
            "👩🏽\u{200d}🚀 ❤\u{fe0f}\u{200d}🔥 1\u{fe0f}\u{20e3} 🇳🇴",
            &scotland,
            "می\u{200c}خواهم",
            "क्\u{200d}ष ශ්\u{200d}රී",
            "葛\u{e0100}城",
            "שלום\u{200f}!",
        ] {
            assert_eq!(without_invisible(text), (text.into(), 0));
        }
    }

    #[test]
    fn messages_go_and_are_counted() {
        for (text, shown, count) in [
            ("a\u{e0068}b\u{e0069}", "ab", 2),
            ("🏴\u{e0068}\u{e0069}\u{e007f}", "🏴", 3),
            ("😀\u{fe0f}\u{e0158}\u{e0159}\u{fe01}\u{fe02}", "😀\u{fe0f}", 4),
            ("a\u{200c}\u{200d}\u{200c}\u{200b}\u{2062}b", "ab", 5),
            ("soft\u{ad}ware\u{3164}", "software", 0),
        ] {
            assert_eq!(without_invisible(text), (shown.into(), count));
        }
    }
}
