//! Texts that say where a page stands: "11–20 of 57", "Page 2 / 6", "57件中 11～20件".

use std::sync::LazyLock;

use regex::Regex;

use super::words::joins_count_to_total;

/// The fewest rows that a list loads at a time.
const FEWEST_LOADED: usize = 5;
/// In characters. Numbers with more between them than "of about" are parts of a sentence.
const LONGEST_JOIN: usize = 14;

/// What such a text says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Counter {
    pub has_earlier: bool,
    pub has_later: bool,
    /// It counts as many rows as the list has, so it is surely about that list.
    pub fits_rows: bool,
}

/// Reads a text beside a list of so many rows.
pub(super) fn counter(text: &str, rows: usize) -> Option<Counter> {
    static NUMBER: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"[0-9]{1,3}(?:[,.'\u{a0}\u{202f}][0-9]{3})+|[0-9]+").expect("a valid pattern"));
    let found: Vec<_> = NUMBER.find_iter(text).collect();
    let value = |at: usize| found.get(at)?.as_str().replace(|c: char| !c.is_ascii_digit(), "").parse::<usize>().ok();
    let after = |at: usize| found.get(at + 1).map_or("", |next| text[found[at].end()..next.start()].trim());
    let is_short = |at: usize| after(at).chars().count() <= LONGEST_JOIN;
    // The parts of a date or a time are joined by a single sign.
    let is_worded =
        |at: usize| is_short(at) && after(at).chars().any(char::is_alphabetic) || after(at) == "/" && found.len() == 3;

    for at in 0..found.len() {
        let (Some(first), Some(last)) = (value(at), value(at + 1)) else { continue };
        let total = match at.checked_sub(1) {
            _ if is_worded(at + 1) && after(at) != "/" => value(at + 2),
            Some(before) if is_worded(before) && !is_worded(at) && after(at) != "/" => value(before),
            _ => None,
        };
        if let Some(total) = total.filter(|&total| is_short(at) && 0 < first && first <= last && last <= total) {
            let fits_rows = last - first + 1 == rows;
            if fits_rows || joins_count_to_total(after(at + 1)) {
                return Some(Counter { has_earlier: first > 1, has_later: last < total, fits_rows });
            }
        }
    }
    for at in 0..found.len() {
        let is_date = after(at) == "/" && found.len() > 2;
        if let (Some(count), Some(total)) = (value(at), value(at + 1))
            && (1..=total).contains(&count)
            && joins_count_to_total(after(at))
            && !is_date
        {
            // "3 of 5 done" above three rows is no count of them, but few lists load so few at a time.
            let fits_rows = count == rows && rows >= FEWEST_LOADED;
            return Some(Counter { has_earlier: count > 1 && !fits_rows, has_later: count < total, fits_rows });
        }
    }
    None
}
