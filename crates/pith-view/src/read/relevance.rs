//! Ranking passages against a question, by BM25 with extra weight for their titles.

use super::passages::{PASSAGE, Passage};
use super::terms::{question_terms, terms};
use crate::length::length;
use crate::text::clip;

/// What a term counts in each title, innermost first, where it counts 1 in the text. A section's own heading says
/// what it is about; the page's title is over every passage.
const TITLE_WEIGHTS: [f64; 3] = [3.0, 0.7, 0.3];
/// BM25's `b`, from 0 to 1: how far a long passage is marked down. It is below the usual 0.75 so that a bare
/// headline does not beat the section that has the answer.
const LENGTH_NORMALISATION: f64 = 0.4;
/// A passage is given if it has more than this share of the best score. Weaker ones mostly share one common word.
const MIN_SHARE_OF_BEST: f64 = 0.6;
/// How many of its titles a passage is shown under, and how many characters of each: enough for a class and the
/// signature of its method.
const SHOWN_TITLES: usize = 2;
const MAX_TITLE: usize = 200;

/// The passages that come near the best one's score, best first, as Markdown.
pub(super) fn best(passages: &[Passage], question: &str) -> Vec<String> {
    let asked = question_terms(question);
    let frequencies: Vec<Vec<f64>> = passages.iter().map(|passage| term_frequencies(passage, &asked)).collect();
    let rarities: Vec<f64> = (0..asked.len()).map(|term| rarity(term, &frequencies)).collect();
    let mut scored: Vec<(f64, &Passage)> = Vec::new();
    for (passage, frequencies) in passages.iter().zip(&frequencies) {
        scored.push((score(passage, frequencies, &rarities), passage));
    }
    scored.sort_by(|(one, _), (other, _)| other.total_cmp(one));

    let best_score = scored.first().map_or(0.0, |(score, _)| *score);
    let mut texts = Vec::new();
    let mut last_titles = None;
    for (score, passage) in scored {
        if score <= best_score * MIN_SHARE_OF_BEST {
            break;
        }
        let text =
            if last_titles == Some(&passage.titles) { format!("…\n{}", passage.text) } else { with_titles(passage) };
        texts.push(text.trim_end().to_owned() + &passage.remark);
        last_titles = Some(&passage.titles);
    }
    texts
}

/// The weighted count of each asked term in a passage. `asked` is sorted.
fn term_frequencies(passage: &Passage, asked: &[String]) -> Vec<f64> {
    let mut frequencies = vec![0.0; asked.len()];
    let mut count = |text: &str, weight: f64| {
        for term in terms(text) {
            if let Ok(at) = asked.binary_search(&term) {
                frequencies[at] += weight;
            }
        }
    };
    for (title, weight) in passage.titles.iter().rev().zip(TITLE_WEIGHTS) {
        count(title, weight);
    }
    count(&passage.text, 1.0);
    frequencies
}

/// BM25's inverse document frequency.
fn rarity(term: usize, frequencies: &[Vec<f64>]) -> f64 {
    let with_term = frequencies.iter().filter(|of_passage| of_passage[term] > 0.0).count() as f64;
    let without_term = frequencies.len() as f64 - with_term;
    ((without_term + 0.5) / (with_term + 0.5)).ln_1p()
}

fn score(passage: &Passage, frequencies: &[f64], rarities: &[f64]) -> f64 {
    let saturation = 1.0 - LENGTH_NORMALISATION + LENGTH_NORMALISATION * length(&passage.text) as f64 / PASSAGE as f64;
    frequencies.iter().zip(rarities).map(|(frequency, rarity)| rarity * frequency / (frequency + saturation)).sum()
}

fn with_titles(passage: &Passage) -> String {
    if passage.titles.is_empty() {
        return passage.text.clone();
    }
    let innermost = &passage.titles[passage.titles.len().saturating_sub(SHOWN_TITLES)..];
    let titles: Vec<_> = innermost.iter().map(|title| clip(title, MAX_TITLE)).collect();
    format!("## {}\n{}", titles.join(" > "), passage.text)
}
