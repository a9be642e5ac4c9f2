//! The terms by which a question and a passage are compared.

use crate::text::head;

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

/// Words, stemmed; `os.open_dir` also counts whole. Scripts written without spaces give a term a character.
pub(super) fn terms(text: &str) -> Vec<String> {
    let mut terms = Vec::new();
    for name in text.to_lowercase().split(|c: char| !c.is_alphanumeric() && !matches!(c, '.' | '_')) {
        let name = name.trim_matches(['.', '_']);
        if name.contains(['.', '_']) {
            terms.push(name.to_owned());
        }
        for word in name.split(['.', '_']).filter(|word| !word.is_empty()) {
            if word.contains(|c| ('\u{2e80}'..'\u{a000}').contains(&c)) {
                terms.extend(word.chars().map(String::from));
            } else {
                terms.push(stem(word));
            }
        }
    }
    terms
}

/// Enough of a word for its plural and its other forms to agree.
fn stem(word: &str) -> String {
    let cut = ["ing", "ies", "ed", "es", "s", "e", "y"].iter().find_map(|ending| word.strip_suffix(ending));
    let word = cut.filter(|stem| stem.len() >= 3).unwrap_or(word);
    if word.bytes().all(|byte| byte.is_ascii_alphabetic()) { head(word, 7).to_owned() } else { word.to_owned() }
}
