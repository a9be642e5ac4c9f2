//! The JSON file of `--config`.

use std::path::Path;

use jsonc_parser::ast;

use super::files::{FileError, line_at, parse_tree, read_text};
use super::given::Given;
use super::layers::Entry;
use super::table;

/// Every value in the file. A key that no setting has is an error.
pub fn read(path: &Path) -> Result<Vec<Entry>, FileError> {
    let text = read_text(path)?;
    let ast::Value::Object(root) = parse_tree(path, &text)? else {
        return Err(FileError::new(path, None, "should hold a JSON object"));
    };
    let real = if path.is_symlink() { path.canonicalize().unwrap_or_else(|_| path.into()) } else { path.into() };
    let mut reader = Reader { path, base: real.parent().unwrap_or(path), text: &text, entries: Vec::new() };
    reader.object("", root)?;
    Ok(reader.entries)
}

struct Reader<'a> {
    path: &'a Path,
    base: &'a Path,
    text: &'a str,
    entries: Vec<Entry>,
}

impl Reader<'_> {
    fn object(&mut self, prefix: &str, object: ast::Object) -> Result<(), FileError> {
        let keys = || table::all().flat_map(|setting| setting.keys);
        for property in object.properties {
            let (name, start) = (property.name.as_str(), property.range.start);
            if name.starts_with(['$', '_', '/', '#']) {
                // `$schema`, and the keys that people write comments under.
                continue;
            }
            let (key, line) = (format!("{prefix}{name}"), || line_at(self.text.as_bytes(), start));
            let inner = format!("{key}.");
            let is_section = keys().any(|known| known.starts_with(&inner));
            match (table::all().position(|setting| setting.keys.contains(&&*key)), property.value) {
                (_, ast::Value::NullKeyword(_)) => {}
                (Some(setting), value) => self.entries.push(Entry {
                    setting,
                    source: format!("{}, line {}: {key}", self.path.display(), line()),
                    given: Given { value: value.into(), base: self.base.into() },
                }),
                (None, ast::Value::Object(section)) if is_section => self.object(&inner, section)?,
                (None, _) => {
                    let siblings = keys().filter_map(|known| known.strip_prefix(prefix)?.split('.').next());
                    let cause = match super::did_you_mean(&key[prefix.len()..], siblings) {
                        _ if is_section => format!("{key} should be an object"),
                        near if near.is_empty() => format!("pith has no setting {key}; remove it"),
                        near => format!("pith has no setting {key}{near}"),
                    };
                    return Err(FileError::new(self.path, Some(line()), cause));
                }
            }
        }
        Ok(())
    }
}
