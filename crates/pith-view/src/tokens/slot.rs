//! The layout of the token table, shared by the build script that writes it and the code that reads it.
//!
//! The table is open-addressed. A slot is a token's hash with its rank in the low bits; an empty slot is zero.

/// How many slots there are: the first power of two above the 200,000 tokens. A rank fits in the same number of bits.
pub const SLOTS: usize = 1 << 18;

/// The bits of a slot that hold the rank.
pub const RANK: u64 = SLOTS as u64 - 1;

/// The slot where the search for these bytes starts, and the hash that marks theirs.
pub fn place(bytes: &[u8]) -> (usize, u64) {
    // FNV-1a, then a multiplication by the golden ratio to spread its high bits into the low ones.
    let step = |hash: u64, &byte: &u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    let mut hash = bytes.iter().fold(0xcbf2_9ce4_8422_2325, step);
    hash = (hash ^ (hash >> 32)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    hash ^= hash >> 29;
    ((hash & RANK) as usize, hash & !RANK)
}
