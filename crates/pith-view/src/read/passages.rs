//! Ranking the passages of a text against a question, by BM25 with headings counted double.

use std::collections::HashMap;

use super::markdown::Block;
use crate::text::{clip, head};

/// A passage ends once it is this long.
const PASSAGE_BYTES: usize = 900;
const COMMON: &str = "a an and are as at be by can do does for from how i in is it of on or that the this to what when \
    where which who why with was were";

struct Passage {
    /// The headings and terms that it stands under, outermost first.
    titles: Vec<String>,
    text: String,
}

/// The passages that come near the best one's score, best first.
pub fn best(blocks: &[Block], question: &str) -> Vec<String> {
    let mut asked = terms(question);
    if asked.iter().any(|term| !COMMON.split(' ').any(|common| stem(common) == *term)) {
        asked.retain(|term| !COMMON.split(' ').any(|common| stem(common) == *term));
    }
    asked.sort();
    asked.dedup();
    let passages = split(blocks);
    let count = |passage: &Passage| {
        let mut counts: HashMap<usize, f64> = HashMap::new();
        let near = passage.titles.iter().rev().zip([3.0, 0.7, 0.3]).map(|(title, weight)| (&**title, weight));
        for (text, weight) in near.chain([(&*passage.text, 1.0)]) {
            let found = terms(text).into_iter().filter_map(|term| asked.binary_search(&term).ok());
            found.for_each(|at| *counts.entry(at).or_default() += weight);
        }
        counts
    };
    let counts: Vec<_> = passages.iter().map(count).collect();
    let rarity = |at: usize| {
        let holding = counts.iter().filter(|counts| counts.contains_key(&at)).count() as f64;
        ((passages.len() as f64 - holding + 0.5) / (holding + 0.5)).ln_1p()
    };
    let rarities: Vec<f64> = (0..asked.len()).map(rarity).collect();
    let score = |(passage, counts): (&Passage, &HashMap<usize, f64>)| {
        let length = 0.6 + 0.4 * passage.text.len() as f64 / PASSAGE_BYTES as f64;
        (0..asked.len()).filter_map(|at| counts.get(&at).map(|n| rarities[at] * n / (n + length))).sum::<f64>()
    };
    let mut scored: Vec<(f64, &Passage)> = passages.iter().zip(&counts).map(score).zip(&passages).collect();
    scored.sort_by(|a, b| b.0.total_cmp(&a.0));
    let floor = scored.first().map_or(0.0, |(best, _)| best * 0.6);
    let write = |(_, passage): &(f64, &Passage)| {
        let titles: Vec<_> = passage.titles.iter().rev().take(2).rev().map(|title| clip(title, 200)).collect();
        if titles.is_empty() { passage.text.clone() } else { format!("## {}\n{}", titles.join(" > "), passage.text) }
    };
    scored.retain(|(score, _)| *score > floor);
    let mut texts: Vec<String> = scored.iter().map(write).collect();
    for at in (1..scored.len()).filter(|&at| scored[at].1.titles == scored[at - 1].1.titles) {
        texts[at] = format!("…\n{}", scored[at].1.text);
    }
    texts
}

/// Whether text stands outside the definition of a term.
fn ends(title: &Block, block: &Block) -> bool {
    title.level > 6 && block.nesting <= title.nesting && block.level == 0
}

fn split(blocks: &[Block]) -> Vec<Passage> {
    let (mut passages, mut titles): (Vec<Passage>, Vec<&Block>) = Default::default();
    let mut fresh = true;
    let named = |titles: &[&Block]| -> Vec<String> {
        titles.iter().map(|title| title.text.trim_start_matches(['#', ' ']).to_owned()).collect()
    };
    for (at, block) in blocks.iter().enumerate() {
        let before = titles.len();
        titles.retain(|title| !ends(title, block) && (block.level == 0 || title.level < block.level));
        fresh |= titles.len() != before || block.level > 0;
        if block.level > 0 {
            // A title with nothing under it, as in an index of headlines, is itself what there is to find.
            let under = |next: &Block| next.level > block.level || next.level == 0 && !ends(block, next);
            if !blocks.get(at + 1).is_some_and(under) {
                passages.push(Passage { titles: named(&titles), text: named(&[block]).concat() });
            }
            titles.push(block);
            continue;
        }
        for piece in pieces(&block.text) {
            match passages.last_mut().filter(|last| !fresh && last.text.len() + piece.len() <= PASSAGE_BYTES * 3 / 2) {
                Some(last) => last.text += &format!("\n{piece}"),
                None => passages.push(Passage { titles: named(&titles), text: piece }),
            }
            fresh = false;
        }
    }
    passages
}

/// A long block in parts. Each part of a table keeps its header, and each part of code its fences.
fn pieces(text: &str) -> Vec<String> {
    if text.len() <= PASSAGE_BYTES * 3 / 2 {
        return vec![text.to_owned()];
    }
    let lines = if text.starts_with("| ") { 2 } else { usize::from(text.starts_with("```")) };
    let lead: String = text.split_inclusive('\n').take(lines).collect();
    let fence = if lines == 1 {
        format!("\n{}", &lead[..lead.len() - lead.trim_start_matches('`').len()])
    } else {
        String::new()
    };
    let (mut rest, mut parts) = (text[lead.len()..].strip_suffix(&fence).unwrap_or(&text[lead.len()..]), Vec::new());
    while !rest.is_empty() {
        let start = head(rest, if lines == 2 { PASSAGE_BYTES / 3 } else { PASSAGE_BYTES });
        let line_end = || rest.find('\n').filter(|_| lines == 2).map(|at| at + 1);
        let end = start.rfind('\n').map(|at| at + 1).or_else(line_end).or_else(|| start.rfind(". ").map(|at| at + 2));
        let end = end.filter(|_| start.len() < rest.len()).unwrap_or(start.len());
        parts.push(format!("{lead}{}{fence}", rest[..end].trim_end()));
        rest = &rest[end..];
    }
    parts
}

/// Words, stemmed; `os.open_dir` also counts whole. Scripts written without spaces give a term a character.
fn terms(text: &str) -> Vec<String> {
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
