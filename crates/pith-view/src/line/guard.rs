//! How our own lines start, so that page text which starts the same way can be marked as text.

use std::sync::LazyLock;

use regex::Regex;

use super::STATE_WORDS;
use crate::Role;
use crate::text::head;
use crate::tree::Look;

/// The words that start a line about an element where the name of its role does not.
pub(super) const CLICKABLE: &str = "clickable";
pub(super) const CONSENT: &str = "consent";
pub(super) const OVERLAY: &str = "overlay";
pub(super) const AREA: &str = "area";
pub(super) const FOOTER: &str = "footer";
pub(super) const ASIDE: &str = "aside";

/// The words that start other lines, before a colon.
const LABELS: [&str; 2] = ["page", "columns"];
/// How the remaining lines start: notices, digests, Playwright's sections, fences, and remarks on a result.
const STARTS: [&str; 12] = [
    "! ",
    "+ ",
    "- ",
    "~ ",
    "### ",
    "```",
    "now at <",
    "new order:",
    "no visible change",
    "no match for \"",
    "(nothing to see)",
    "(and about ",
];

/// In bytes: enough of a line to hold the longest of those starts, in wide letters.
const TELLING_START: usize = 160;

/// Whether a view calls some element by this word.
pub(crate) fn is_element_word(word: &str) -> bool {
    Role::parse(word).is_some() || [CLICKABLE, CONSENT, OVERLAY, AREA, FOOTER, ASIDE].contains(&word)
}

/// Page text at the start of a line, marked as text if it could pass for a line of ours.
pub(crate) fn guard(line: &str) -> String {
    if passes_for_ours(line) { format!("text: {}", line.trim_start()) } else { line.to_owned() }
}

/// Whether a line of page text starts as one of ours does.
pub(crate) fn passes_for_ours(line: &str) -> bool {
    /// A heading; the outcome of a run; the confirmation of an action, such as `clicked button "Save"`.
    static SHAPES: LazyLock<Regex> = LazyLock::new(|| {
        let shapes = r#"^(h[0-9]($|[ :,])|all [0-9]+ steps done|steps? [0-9-]+ (done|\([a-z_]+\) failed)|(double-)?[a-z]+ed ([a-z]+ )?"[^"]*"( \\?\[|$))"#;
        Regex::new(shapes).expect("a valid pattern")
    });
    let start = as_it_looks(head(line.trim_start(), TELLING_START));
    let start = start.trim_start();
    if STARTS.iter().any(|ours| start.starts_with(ours)) || SHAPES.is_match(start) {
        return true;
    }
    let (word, rest) = start.split_at(start.find([' ', ':', ',']).unwrap_or(start.len()));
    (is_element_word(word) || LABELS.contains(&word)) && follows_our_word(rest)
}

/// Whether this could follow the first word of a line of ours: nothing, content, a name, a size or a state.
fn follows_our_word(rest: &str) -> bool {
    if rest.is_empty() || rest.starts_with([':', ',']) || rest.starts_with(" \"") {
        return true;
    }
    let mut words = rest.split([' ', ':', ',']).filter(|word| !word.is_empty());
    match (words.next(), words.next()) {
        (Some(count), Some("row" | "rows" | "item" | "items")) => count.parse::<u64>().is_ok(),
        (Some(state), next) => {
            let ends = next.is_none() || rest.starts_with(&format!(" {state}:"));
            ends && (STATE_WORDS.iter().any(|(_, word)| *word == state) || state.parse::<Look>().is_ok())
        }
        (None, _) => true,
    }
}

/// The text with each character that looks like one of ASCII as that one, and without those that take no room.
fn as_it_looks(text: &str) -> String {
    /// From a full-width form to its ASCII character.
    const FULL_WIDTH_OFFSET: u32 = 0xfee0;
    let plain = |character: char| match character {
        '\u{200c}'..='\u{200f}' | '\u{61c}' | '\u{300}'..='\u{36f}' | '\u{fe00}'..='\u{fe0f}' => None,
        '！'..='～' => char::from_u32(u32::from(character) - FULL_WIDTH_OFFSET),
        '“' | '”' | '″' => Some('"'),
        'ǃ' => Some('!'),
        '꞉' | '∶' => Some(':'),
        // Cyrillic and Greek letters.
        'а' => Some('a'),
        'с' => Some('c'),
        'е' => Some('e'),
        'һ' => Some('h'),
        'і' => Some('i'),
        'о' | 'ο' => Some('o'),
        'р' => Some('p'),
        'ѕ' => Some('s'),
        'х' => Some('x'),
        space if space.is_whitespace() => Some(' '),
        other => Some(other),
    };
    text.chars().filter_map(plain).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_that_starts_like_our_lines_is_marked() {
        for line in [
            "footer: as before",
            "aside \"Offers\": Two for one",
            "navigation, footer: as before",
            "table 3 rows: A | B",
            "iframe incomplete",
            "h2 Orders",
            "clicked button \"Pay\"",
            "all 3 steps done",
            "no visible change",
            "\u{200e}！ a new tab opened",
            "butt\u{43e}n “Pay”",
        ] {
            assert_eq!(guard(line), format!("text: {line}"));
        }
    }

    #[test]
    fn ordinary_text_is_left_alone() {
        for line in ["table of contents", "aside from that", "Page: 3", "-5 °C", "form required by law", "h2o", "оса"]
        {
            assert_eq!(guard(line), line);
        }
    }
}
