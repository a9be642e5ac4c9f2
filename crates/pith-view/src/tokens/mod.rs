//! Counting o200k_base tokens.

mod slot;

use std::sync::LazyLock;

use regex::Regex;

static TABLE: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/o200k.bin"));

/// The encoding's own split into words, but for its one lookahead, which `first_word` applies by hand.
static WORD: LazyLock<Regex> = LazyLock::new(|| {
    let lead = r"[^\r\n\p{L}\p{N}]?";
    let (upper, lower) = (r"[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]", r"[\p{Ll}\p{Lm}\p{Lo}\p{M}]");
    let ending = "(?i:'s|'t|'re|'ve|'m|'ll|'d)?";
    let other = r"\p{N}{1,3}| ?[^\s\p{L}\p{N}]+[\r\n/]*|\s*[\r\n]+|\s+";
    Regex::new(&format!(r"\A(?:{lead}(?:{upper}*{lower}+|{upper}+{lower}*){ending}|{other})")).expect("a valid pattern")
});

/// In bytes. Merging is quadratic, so a longer word, such as a run of base64, is counted in parts.
const LONGEST_WORD: usize = 256;
/// Tokens added for each seam between those parts, so that the count is never too low.
const SEAM_TOKENS: usize = 2;

/// How many tokens the text is. Exact, except that a word of over 256 bytes may count a few too many.
pub fn count(text: &str) -> usize {
    let mut unread = text;
    let mut total = 0;
    while let Some(word) = first_word(unread) {
        let seams = (word.len() - 1) / LONGEST_WORD;
        total += word.as_bytes().chunks(LONGEST_WORD).map(count_merged).sum::<usize>() + seams * SEAM_TOKENS;
        unread = &unread[word.len()..];
    }
    total
}

fn first_word(text: &str) -> Option<&str> {
    let word = WORD.find(text)?.as_str();
    // The lookahead: a run of spaces leaves its last one to the word that follows.
    let is_spaces = word.chars().all(char::is_whitespace) && !word.ends_with(['\r', '\n']);
    if is_spaces
        && word.len() < text.len()
        && let Some((last, _)) = word.char_indices().next_back()
        && last > 0
    {
        return Some(&word[..last]);
    }
    Some(word)
}

/// The number of the token with these bytes, if there is one.
fn rank(bytes: &[u8]) -> Option<u32> {
    let (start, hash) = slot::place(bytes);
    let (slots, _) = TABLE.as_chunks::<8>();
    let filled = (start..).map(|at| u64::from_le_bytes(slots[at % slot::SLOTS]));
    filled.take_while(|&slot| slot != 0).find(|slot| slot & !slot::RANK == hash).map(|slot| (slot & slot::RANK) as u32)
}

/// Byte-pair merging: the pair of lowest rank joins, until no pair is a token.
fn count_merged(word: &[u8]) -> usize {
    if rank(word).is_some() {
        return 1;
    }
    let mut edges: Vec<usize> = (0..=word.len()).collect();
    let pair = |edges: &[usize], at: usize| edges.get(at + 2).and_then(|&end| rank(&word[edges[at]..end]));
    let mut ranks: Vec<Option<u32>> = (0..word.len()).map(|at| pair(&edges, at)).collect();
    while let Some((_, at)) = ranks.iter().enumerate().filter_map(|(at, rank)| Some(((*rank)?, at))).min() {
        edges.remove(at + 1);
        ranks.remove(at + 1);
        ranks[at] = pair(&edges, at);
        if at > 0 {
            ranks[at - 1] = pair(&edges, at - 1);
        }
    }
    ranks.len()
}
