//! Writes the o200k_base vocabulary as a hash table that is used in place, with nothing to load at start.

#[path = "src/tokens/slot.rs"]
mod slot;

/// The ordinary tokens of o200k_base; higher ranks are special ones.
const TOKENS: u32 = 199_998;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let vocabulary = tiktoken_rs::o200k_base()?;
    let mut table = vec![0u64; slot::SLOTS];
    for rank in 0..TOKENS {
        let (mut at, hash) = slot::place(&vocabulary.decode_bytes(&[rank])?);
        while table[at] != 0 {
            at = (at + 1) % slot::SLOTS;
        }
        table[at] = hash | u64::from(rank);
    }
    let bytes: Vec<u8> = table.iter().flat_map(|slot| slot.to_le_bytes()).collect();
    std::fs::write(std::path::Path::new(&std::env::var("OUT_DIR")?).join("o200k.bin"), bytes)?;
    println!("cargo::rerun-if-changed=src/tokens/slot.rs");
    Ok(())
}
