//! Whether a text has some words as whole words.

/// Signs that may stand between a space and a word, and between a word and a space, without being part of it.
const OPENING: &str = "([{<\"'“‘„«‹¿¡#@";
const CLOSING: &str = ")]}>\"'”’“»›.,;:!?…،؛";

/// How a text has some words, worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Occurrence {
    /// Next to a script that has no spaces, where the end of a word cannot be seen.
    Unspaced,
    /// Between spaces.
    Spaced,
}

/// Whether a character is of a script that is written without spaces between its words.
pub(crate) fn is_unspaced(c: char) -> bool {
    let thai_lao_tibetan_myanmar = '\u{e00}'..='\u{109f}';
    let khmer = '\u{1780}'..='\u{17ff}';
    let kana_and_han = ['\u{3005}'..='\u{30ff}', '\u{3400}'..='\u{9fff}', '\u{ff66}'..='\u{ff9f}'];
    let rare_han = ['\u{f900}'..='\u{faff}', '\u{20000}'..='\u{3ffff}'];
    [thai_lao_tibetan_myanmar, khmer].iter().chain(&kana_and_han).chain(&rare_han).any(|range| range.contains(&c))
}

/// Whether a character parts words as a space does. Full-width punctuation has its space built in.
fn is_gap(c: char) -> bool {
    c.is_whitespace() || "|·•、。，；：！？（）「」『』【】《》".contains(c)
}

/// The best way in which the text has the words, if it has them whole: `prod` is not in `prod-backup`.
pub(crate) fn occurrence(text: &str, words: &str) -> Option<Occurrence> {
    let edge = |neighbour: Option<char>| match neighbour {
        Some(c) if is_gap(c) => Some(Occurrence::Spaced),
        Some(c) => is_unspaced(c).then_some(Occurrence::Unspaced),
        None => Some(Occurrence::Spaced),
    };
    let at_place = |(at, _): (usize, &str)| {
        let before = edge(text[..at].chars().rev().find(|&c| !OPENING.contains(c)))?;
        let after = edge(text[at + words.len()..].chars().find(|&c| !CLOSING.contains(c)))?;
        Some(before.min(after))
    };
    if words.is_empty() { None } else { text.match_indices(words).filter_map(at_place).max() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_are_whole_between_spaces() {
        for (text, words) in [("prod-backup", "prod"), ("jo.ann@x", "ann@x"), ("v1.2.3", "v1.2"), ("a_b", "b")] {
            assert_eq!(occurrence(text, words), None, "{words} in {text}");
        }
        for (text, words) in
            [("lee, ann", "lee"), ("ann <ann@x>.", "ann@x"), ("order #12", "12"), ("山田（営業）", "山田")]
        {
            assert_eq!(occurrence(text, words), Some(Occurrence::Spaced), "{words} in {text}");
        }
        assert_eq!(occurrence("张伟的订单", "张伟"), Some(Occurrence::Unspaced));
        assert_eq!(occurrence("注文12", "注文1"), None);
    }
}
