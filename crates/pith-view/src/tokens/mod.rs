//! Counting o200k_base tokens.

mod slot;

use std::sync::LazyLock;

use regex::Regex;

static TABLE: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/o200k.bin"));

/// The encoding's own split into words, but for its one lookahead, which `count` applies by hand.
static PIECE: LazyLock<Regex> = LazyLock::new(|| {
    let lead = r"[^\r\n\p{L}\p{N}]?";
    let (upper, lower) = (r"[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]", r"[\p{Ll}\p{Lm}\p{Lo}\p{M}]");
    let ending = "(?i:'s|'t|'re|'ve|'m|'ll|'d)?";
    let rest = r"\p{N}{1,3}| ?[^\s\p{L}\p{N}]+[\r\n/]*|\s*[\r\n]+|\s+";
    Regex::new(&format!(r"\A(?:{lead}(?:{upper}*{lower}+|{upper}+{lower}*){ending}|{rest})")).expect("a valid pattern")
});

/// Merging is quadratic, so a longer word is counted in parts, with a margin for each seam.
const LONGEST_WORD: usize = 256;

/// How many tokens the text is. Exact, except that a word of over 256 bytes may count a few too many.
pub fn count(text: &str) -> usize {
    let (mut rest, mut total) = (text, 0);
    while let Some(mut end) = PIECE.find(rest).map(|piece| piece.end()) {
        let piece = &rest[..end];
        if end < rest.len() && piece.chars().all(char::is_whitespace) && !piece.ends_with(['\r', '\n']) {
            end = piece.char_indices().last().map(|(at, _)| at).filter(|&at| at > 0).unwrap_or(end);
        }
        total += rest.as_bytes()[..end].chunks(LONGEST_WORD).map(merged).sum::<usize>() + (end - 1) / LONGEST_WORD * 2;
        rest = &rest[end..];
    }
    total
}

fn rank(bytes: &[u8]) -> Option<u32> {
    let (start, hash) = slot::place(bytes);
    let (slots, _) = TABLE.as_chunks::<8>();
    let filled = (start..).map(|at| u64::from_le_bytes(slots[at % slot::SLOTS]));
    filled.take_while(|&slot| slot != 0).find(|slot| slot & !slot::RANK == hash).map(|slot| (slot & slot::RANK) as u32)
}

/// Byte-pair merging: the pair of lowest rank joins, until no pair is a token.
fn merged(word: &[u8]) -> usize {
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
