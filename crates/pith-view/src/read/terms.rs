//! The terms by which a question and a passage are compared.

use rust_stemmers::{Algorithm, Stemmer};
use unicode_segmentation::UnicodeSegmentation;

use crate::words::is_unspaced;

/// The Latin script does not tell its language, and its words are stemmed as English. Comparing only so many letters
/// also makes the forms of a long German or Spanish word agree: `Sicherung` and `Sicherungen`.
const MAX_LATIN_STEM_CHARS: usize = 7;
/// What joins the words of a name in code, such as `os.open_dir`.
const NAME_JOINERS: [char; 2] = ['.', '_'];
/// Other signs that Unicode allows within a word, as in `l'export`. Their parts are searched for separately.
const WORD_JOINERS: [char; 5] = ['\'', '’', ':', ',', ';'];

/// English words that say nothing of a question's subject. In any language, BM25 gives a frequent word little weight.
const STOP_WORDS: &str = "a an and are as at be by can do does for from how i in is it of on or that the this to what \
    when where which who why with was were";

/// A question's terms, sorted and each once. Stop words are left out, unless it has no others.
pub(super) fn question_terms(question: &str) -> Vec<String> {
    let stop_terms = terms(STOP_WORDS);
    let mut asked = terms(question);
    if asked.iter().any(|term| !stop_terms.contains(term)) {
        asked.retain(|term| !stop_terms.contains(term));
    }
    asked.sort();
    asked.dedup();
    asked
}

/// A text's words, stemmed. A name in code also counts whole. In scripts without spaces, each character is a term.
pub(super) fn terms(text: &str) -> Vec<String> {
    let text = text.to_lowercase();
    let mut terms = Vec::new();
    for name in text.unicode_words().flat_map(|word| word.split(WORD_JOINERS)) {
        let name = name.trim_matches(NAME_JOINERS);
        if name.contains(NAME_JOINERS) {
            terms.push(name.to_owned());
        }
        for word in name.split(NAME_JOINERS).filter(|word| !word.is_empty()) {
            if !word.is_ascii() && word.contains(is_unspaced) {
                terms.extend(word.graphemes(true).map(String::from));
            } else {
                terms.push(stem(word));
            }
        }
    }
    terms
}

/// What the forms of a word in lower case have in common. A tree does not say its language, so the script decides.
fn stem(word: &str) -> String {
    let stem_as = |language: Algorithm, word: &str| Stemmer::create(language).stem(word).into_owned();
    match word.chars().next() {
        // A code such as `invoice2041` must match exactly.
        _ if word.contains(char::is_numeric) => word.to_owned(),
        Some('a'..='z' | '\u{df}'..='\u{24f}') => {
            stem_as(Algorithm::English, word).chars().take(MAX_LATIN_STEM_CHARS).collect()
        }
        // Russian is mostly printed with `е` for `ё`, and its stemmer expects that.
        Some('\u{400}'..='\u{4ff}') => stem_as(Algorithm::Russian, &word.replace('ё', "е")),
        Some('\u{370}'..='\u{3ff}') => stem_as(Algorithm::Greek, word),
        Some('\u{600}'..='\u{6ff}') => stem_as(Algorithm::Arabic, word),
        _ => word.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_forms_of_a_word_agree() {
        for (one, other) in [
            ("running queries", "run query"),
            ("резервные копии", "резервную копию"),
            ("отчётов", "отчеты"),
            ("Sicherungen Änderungen", "Sicherung Änderung"),
        ] {
            assert_eq!(terms(one), terms(other));
        }
        assert_ne!(terms("invoice2041"), terms("invoice2042"));
    }

    #[test]
    fn names_count_whole_and_unspaced_scripts_by_character() {
        assert_eq!(terms("See os.open_dir()."), ["see", "os.open_dir", "os", "open", "dir"]);
        assert_eq!(terms("東京のメモ"), ["東", "京", "の", "メ", "モ"]);
        assert_eq!(terms("ราคา"), ["ร", "า", "ค", "า"]);
    }

    #[test]
    fn stop_words_count_only_when_there_are_no_others() {
        assert_eq!(question_terms("How do I export the export?"), ["export"]);
        assert_eq!(question_terms("this or that"), ["or", "that", "this"]);
    }
}
