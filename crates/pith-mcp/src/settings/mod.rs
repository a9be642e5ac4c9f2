//! Flags, variables and the config file, resolved into one [`Settings`].
//!
//! Each setting is declared once, in `table`; its flag, variable, config key, help and reference row derive from that.

mod config;
mod cookies_txt;
mod devices;
mod dotenv;
mod draft;
mod files;
mod given;
mod layers;
#[cfg(test)]
mod reference;
mod resolved;
mod secrets;
mod setting;
mod show;
mod storage;
mod table;
#[cfg(test)]
mod tests;

pub use files::{
    FileError, JSON_WITH_COMMENTS, MAX_FILE, TextFile, decode, line_at, parse_json, parse_tree, read_text,
};
pub use layers::{Flags, SettingsError, arguments, proxy_arguments, takes_path};
pub use resolved::*;
pub use storage::read_storage_state;

/// `. Did you mean X?` for the name most like a mistyped one, or nothing.
pub(crate) fn did_you_mean<T: AsRef<str>>(typed: &str, names: impl IntoIterator<Item = T>) -> String {
    let typed = pith_view::text::head(typed, 200).to_lowercase();
    let scored =
        names.into_iter().map(|name| (strsim::damerau_levenshtein(&typed, &name.as_ref().to_lowercase()), name));
    match scored.min_by_key(|(distance, _)| *distance) {
        Some((distance, name)) if distance <= 1 + typed.len() / 6 => format!(". Did you mean {}?", name.as_ref()),
        _ => String::new(),
    }
}
