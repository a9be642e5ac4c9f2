//! Telling a text that has only moved on with time, such as an age or a running clock, from one that has changed.

use std::collections::HashMap;
use std::sync::LazyLock;

use regex::Regex;

use crate::words::is_unspaced;

const MINUTE: u64 = 60;
const HOUR: u64 = 60 * MINUTE;
/// The seconds in the units of `ages.txt`, in the order of its columns.
const UNITS: [u64; 4] = [1, MINUTE, HOUR, 24 * HOUR];
/// In seconds: how far an age may grow between two calls. Libraries round 45 minutes up to an hour.
const LONGEST_PAUSE: u64 = 15 * MINUTE;
/// In seconds. The same for what may as well be a length or a time of day: 15 and 20 minutes are two appointments.
const LONGEST_STEP: u64 = 3 * MINUTE;
/// In characters: the longest word in `ages.txt` of a script without spaces.
const LONGEST_UNSPACED_WORD: usize = 12;

/// How a text has moved on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Drift {
    /// An age has grown as time would make it.
    Aged,
    /// It may be time's work, or another record's text: an age that started again, a timer, a percentage.
    Possible,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Word {
    Past,
    Now,
    Filler,
    /// Of so many seconds.
    Unit(u64),
    Number(u64),
    Other,
}

#[derive(Default)]
struct Vocabulary {
    whole: HashMap<&'static str, Word>,
    stems: Vec<(&'static str, Word)>,
}

static VOCABULARY: LazyLock<Vocabulary> = LazyLock::new(|| {
    let mut vocabulary = Vocabulary::default();
    for line in include_str!("ages.txt").lines().filter(|line| !line.starts_with('#')) {
        let kinds = [Word::Past, Word::Now, Word::Filler].into_iter().chain(UNITS.map(Word::Unit));
        for (column, kind) in line.split('|').skip(1).zip(kinds) {
            for word in column.split_whitespace() {
                match word.strip_suffix('*') {
                    Some(stem) => vocabulary.stems.push((stem, kind)),
                    None => drop(vocabulary.whole.entry(word).or_insert(kind)),
                }
            }
        }
    }
    vocabulary
});

fn digit(c: char) -> Option<u64> {
    // Latin, Arabic, Persian, Devanagari, Bengali, Thai and full-width.
    let zeros = ['0', '٠', '۰', '०', '০', '๐', '０'];
    zeros.into_iter().filter_map(|zero| u64::from(c).checked_sub(zero.into())).find(|value| *value < 10)
}

/// The words, numbers and signs of a text in lower case.
fn tokens(text: &str) -> Vec<(&str, Word)> {
    let is_sign = |c: char| c.is_ascii_punctuation() || "·•’–—、。（）：".contains(c);
    // Korean joins a number, its unit and "ago" as it likes.
    let is_joined = |c: char| is_unspaced(c) || ('가'..='힣').contains(&c);
    let (mut tokens, mut rest) = (Vec::new(), text.trim_start());
    while let Some(first) = rest.chars().next() {
        let until = |ends: &dyn Fn(char) -> bool| rest.find(ends).unwrap_or(rest.len());
        let length = if digit(first).is_some() {
            until(&|c| digit(c).is_none())
        } else if is_sign(first) {
            first.len_utf8()
        } else if is_joined(first) {
            let ends = rest.char_indices().take(LONGEST_UNSPACED_WORD).map(|(at, c)| at + c.len_utf8());
            ends.filter(|&end| VOCABULARY.whole.contains_key(&rest[..end])).last().unwrap_or(first.len_utf8())
        } else {
            until(&|c| c.is_whitespace() || is_sign(c) || is_joined(c) || digit(c).is_some())
        };
        let token = &rest[..length];
        let kind = if digit(first).is_some() {
            Word::Number(
                token.chars().filter_map(digit).fold(0, |sum: u64, d| sum.saturating_mul(10).saturating_add(d)),
            )
        } else {
            let stem = || VOCABULARY.stems.iter().find(|(stem, _)| token.starts_with(stem)).map(|(_, kind)| *kind);
            VOCABULARY.whole.get(token).copied().or_else(stem).unwrap_or(Word::Other)
        };
        rest = rest[length..].trim_start();
        // The dot of "2 Min. her" is part of its unit.
        if matches!(kind, Word::Unit(_)) {
            rest = rest.strip_prefix('.').unwrap_or(rest).trim_start();
        }
        tokens.push((token, kind));
    }
    tokens
}

/// A text with its ages taken out.
struct Aged {
    rest: String,
    /// Its ages together, in seconds.
    seconds: u64,
    /// It says "ago" or "now", and so is no length of time.
    is_past: bool,
}

impl Aged {
    fn of(text: &str) -> Option<Self> {
        let text = text.to_lowercase();
        let mut tokens = tokens(&text);
        // A number counts only before a unit, and a unit of one letter only after a number.
        for at in 0..tokens.len() {
            let has_unit = matches!(tokens.get(at + 1), Some((_, Word::Unit(_))));
            let has_number = at > 0 && matches!(tokens[at - 1].1, Word::Number(_));
            match tokens[at] {
                (_, Word::Number(_)) if !has_unit => tokens[at].1 = Word::Other,
                // French has "il y a" and "d'une".
                ("y" | "d", Word::Unit(_)) if !has_number => tokens[at].1 = Word::Filler,
                (word, Word::Unit(_)) if !has_number && word.len() == 1 => tokens[at].1 = Word::Other,
                _ => {}
            }
        }
        let (mut aged, mut has_age) = (Self { rest: String::new(), seconds: 0, is_past: false }, false);
        for run in tokens.chunk_by(|a, b| a.1 != Word::Other && b.1 != Word::Other) {
            let has = |test: fn(Word) -> bool| run.iter().any(|(_, kind)| test(*kind));
            let is_past = has(|kind| kind == Word::Now)
                || has(|kind| kind == Word::Past) && has(|kind| matches!(kind, Word::Unit(_)));
            if !is_past && !has(|kind| matches!(kind, Word::Number(_))) {
                aged.rest.extend(run.iter().flat_map(|(word, _)| [*word, " "]));
                continue;
            }
            (has_age, aged.is_past) = (true, aged.is_past || is_past);
            let mut count = 1;
            for (_, kind) in run {
                match *kind {
                    Word::Number(number) => count = number,
                    Word::Unit(unit) => {
                        aged.seconds = aged.seconds.saturating_add(unit.saturating_mul(count));
                        count = 1;
                    }
                    _ => {}
                }
            }
        }
        has_age.then_some(aged)
    }
}

/// What a text says beside its ages.
pub(super) fn without_ages(text: &str) -> Option<String> {
    Aged::of(text).map(|aged| aged.rest)
}

/// Whether both texts say the same beside an age, however far apart their ages are.
pub(super) fn are_ages(old: &str, new: &str) -> bool {
    Aged::of(old).zip(Aged::of(new)).is_some_and(|(old, new)| old.rest == new.rest && old.is_past && new.is_past)
}

/// How time may have made the new text from the old, if it may.
pub(super) fn drift(old: &str, new: &str) -> Option<Drift> {
    static PERCENTAGE: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"^[0-9.,]+\s?%$").expect("a valid pattern"));
    if PERCENTAGE.is_match(old) && PERCENTAGE.is_match(new) || is_running_clock(old, new) {
        return Some(Drift::Possible);
    }
    let (old, new) = (Aged::of(old)?, Aged::of(new)?);
    if old.rest != new.rest {
        return None;
    }
    let is_next_hour = old.seconds >= HOUR && new.seconds.checked_sub(old.seconds) == Some(HOUR);
    let distance = old.seconds.abs_diff(new.seconds);
    if !old.is_past && !new.is_past {
        (distance <= LONGEST_STEP).then_some(Drift::Possible)
    } else if new.seconds >= old.seconds && distance <= LONGEST_PAUSE || is_next_hour {
        Some(Drift::Aged)
    } else {
        Some(Drift::Possible)
    }
}

fn is_running_clock(old: &str, new: &str) -> bool {
    static CLOCK: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?-u:\b)(?:[0-9]{1,2}:[0-9]{2}|0):[0-9]{2}").expect("a valid pattern"));
    fn parts(text: &str) -> Option<((&str, &str), u64)> {
        let clock = CLOCK.find(text)?;
        let seconds = clock.as_str().split(':').fold(0, |sum, part| sum * 60 + part.parse().unwrap_or(0));
        Some(((&text[..clock.start()], &text[clock.end()..]), seconds))
    }
    parts(old).zip(parts(new)).is_some_and(|(old, new)| old.0 == new.0 && old.1.abs_diff(new.1) <= LONGEST_STEP)
}

/// Whether the texts have the form of an age in a language that `ages.txt` lacks: a few words, and one number of
/// minutes that has gone up by one or two. Words may change their endings with it.
pub(super) fn counts_up(old: &str, new: &str) -> bool {
    const WORDS: std::ops::RangeInclusive<usize> = 2..=4;
    const STEM: usize = 3;
    let parts = |text: &str| {
        let (mut stems, mut numbers) = (Vec::<String>::new(), Vec::new());
        for (token, kind) in tokens(&text.to_lowercase()) {
            match kind {
                Word::Number(number) => numbers.push(number),
                _ if token.contains(char::is_alphabetic) => stems.push(token.chars().take(STEM).collect()),
                _ => {}
            }
        }
        (stems, numbers)
    };
    let ((old_stems, old), (new_stems, new)) = (parts(old), parts(new));
    let is_step = matches!((&old[..], &new[..]), ([old], [new]) if *new < 60 && old < new && new - old <= 2);
    is_step && old_stems == new_stems && WORDS.contains(&old_stems.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_age_ticks_in_any_language() {
        for (old, new) in [
            ("just now", "1 minute ago"),
            ("Updated a few seconds ago by Ann", "Updated a minute ago by Ann"),
            ("less than a minute ago", "2m ago"),
            ("44 minutes ago", "45 min. ago"),
            ("about 1 hour ago", "about 2 hours ago"),
            ("gerade eben", "vor einer Minute"),
            ("vor 2 Minuten", "vor 3 Minuten"),
            ("à l’instant", "il y a 1 minute"),
            ("ahora mismo", "hace un minuto"),
            ("przed chwilą", "2 minuty temu"),
            ("только что", "1 минуту назад"),
            ("4 минуты назад", "5 минут назад"),
            ("az önce", "1 dakika önce"),
            ("منذ ٣ دقائق", "منذ ٤ دقائق"),
            ("たった今", "1 分前"),
            ("田中が3分前に更新", "田中が4分前に更新"),
            ("刚刚", "1分钟前"),
            ("방금 전", "3분전"),
            ("2 นาทีที่แล้ว", "3 นาทีที่แล้ว"),
        ] {
            assert_eq!(drift(old, new), Some(Drift::Aged), "{old} to {new}");
        }
        assert!(counts_up("dakika 2 zilizopita", "dakika 3 zilizopita"));
    }

    #[test]
    fn other_numbers_do_not_tick() {
        for (old, new) in [
            ("Invoice 12", "Invoice 13"),
            ("Invoice 12 2 minutes ago", "Invoice 13 2 minutes ago"),
            ("Size S 2 minutes ago", "Size M 2 minutes ago"),
            ("Ann, 2 minutes ago", "Bob, 3 minutes ago"),
            ("30 minutes", "60 minutes"),
            ("1 hour", "2 hours"),
            ("11:30", "11:31"),
            ("09:00:00", "10:00:00"),
            ("9時30分", "9時45分"),
            ("12月3日", "12月4日"),
        ] {
            assert_eq!(drift(old, new), None, "{old} to {new}");
        }
        assert!(!counts_up("Invoice 12", "Invoice 13"));
    }
}
