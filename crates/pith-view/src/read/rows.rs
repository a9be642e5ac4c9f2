//! The rows of a table or a list of records that a question is about.

use super::markdown::Block;
use super::terms::{question_terms, terms};
use crate::text::counted;

/// A question, as rows are compared with it.
pub(super) struct RowFilter {
    terms: Vec<String>,
    /// Its words as they were written, since the terms of `2025-03-04` are also those of `2025-04-03`.
    words: Vec<String>,
}

impl RowFilter {
    pub fn new(question: &str) -> Self {
        let is_composite = |word: &&str| terms(word).len() > 1;
        let words = question.split_whitespace().map(|word| word.trim_matches([',', '?', '"'])).filter(is_composite);
        Self { terms: question_terms(question), words: words.map(str::to_lowercase).collect() }
    }

    /// The block with only the rows that have the most of the question, and a line that counts them. `None` if it has no
    /// rows, or if the question only names it, by its `titles` or its columns.
    pub fn narrow(&self, block: &Block, titles: &[String]) -> Option<(String, String)> {
        let lines: Vec<&str> = block.text.lines().collect();
        let (header, rows) = lines.split_at_checked(block.lines_above_rows?)?;
        let scores: Vec<(usize, usize)> = rows.iter().map(|row| self.score(row)).collect();
        let best = scores.iter().copied().max()?;
        let has_match = best.0 > 0;
        if !has_match && self.score(&format!("{} {}", titles.join(" "), header.join(" "))).0 == self.terms.len() {
            return None;
        }
        let matching = rows.iter().zip(&scores).filter(|(_, score)| has_match && **score == best);
        let mut kept = header.to_vec();
        kept.extend(matching.map(|(row, _)| *row));
        let remark = if kept.len() < lines.len() {
            format!("\n({} of {} match)", kept.len() - header.len(), counted(rows.len(), "row"))
        } else {
            String::new()
        };
        Some((kept.join("\n"), remark))
    }

    /// How many of the question's terms a text has, and how many of its words.
    fn score(&self, text: &str) -> (usize, usize) {
        let (own_terms, lower) = (terms(text), text.to_lowercase());
        let terms = self.terms.iter().filter(|term| own_terms.contains(term)).count();
        (terms, self.words.iter().filter(|word| lower.contains(*word)).count())
    }
}
