//! Adding our entry to the text of a config, leaving all else as it is.

use std::path::Path;

use jsonc_parser::cst::{CstInputValue, CstRootNode};
use toml_edit::{Array, DocumentMut, Item, Table, TableLike, value};

use crate::settings::{FileError, JSON_WITH_COMMENTS, line_at, parse_json};

/// The server's name in a config.
const NAME: &str = "pith";

/// How a client starts us.
pub struct Entry {
    pub command: String,
    /// `None` keeps those of an entry that is there.
    pub arguments: Option<Vec<String>>,
}

/// How a config is written.
#[derive(Clone, Copy)]
pub enum Format {
    /// With the servers under this key.
    Json(&'static str),
    Toml,
}

impl Format {
    /// The text of the file `path` with the entry in it. An entry that is there keeps its other fields.
    pub fn add(self, path: &Path, text: &str, entry: &Entry) -> Result<String, FileError> {
        match self {
            Self::Json(key) => add_json(path, text, key, entry),
            Self::Toml => add_toml(path, text, entry),
        }
    }

    /// The names of the entries that start Playwright MCP. Claude Code keeps those of one project under its `folder`.
    pub fn playwright_entries(self, text: &str, folder: &Path) -> Vec<String> {
        let entries: Vec<(String, String)> = match self {
            Self::Json(key) => {
                let config = parse_json(Path::new(""), text).unwrap_or_default();
                let project = &config["projects"][folder.to_string_lossy().replace('\\', "/")];
                let servers = [&config[key], &project[key]].into_iter().filter_map(|servers| servers.as_object());
                servers.flatten().map(|(name, entry)| (name.clone(), entry.to_string())).collect()
            }
            Self::Toml => {
                let config: DocumentMut = text.parse().unwrap_or_default();
                let servers = config.get("mcp_servers").and_then(Item::as_table_like);
                let servers = servers.into_iter().flat_map(TableLike::iter);
                servers.map(|(name, entry)| (name.to_owned(), entry.to_string())).collect()
            }
        };
        let is_playwright = |(name, entry): &(String, String)| {
            let programs = ["playwright/mcp", "playwright-mcp", "mcp/playwright"];
            name != NAME && (name == "playwright" || programs.iter().any(|program| entry.contains(program)))
        };
        entries.into_iter().filter(is_playwright).map(|(name, _)| name).collect()
    }
}

fn add_json(path: &Path, text: &str, key: &str, entry: &Entry) -> Result<String, FileError> {
    let root = CstRootNode::parse(text, &JSON_WITH_COMMENTS).map_err(|error| FileError::syntax(path, &error))?;
    let wrong = |what: &str| FileError::new(path, None, format!("{what} should be an object"));
    let top = root.object_value_or_create().ok_or_else(|| wrong("the whole"))?;
    let servers = top.object_value_or_create(key).ok_or_else(|| wrong(key))?;
    let ours = servers.object_value_or_create(NAME).ok_or_else(|| wrong(&format!("{key}.{NAME}")))?;
    if ours.get("url").or(ours.get("httpUrl")).is_some() {
        return Err(is_remote(path));
    }
    let set = |name, value: CstInputValue| match ours.get(name) {
        Some(property) => property.set_value(value),
        None => drop(ours.append(name, value)),
    };
    set("command", entry.command.as_str().into());
    if entry.arguments.is_some() || ours.get("args").is_none() {
        set("args", entry.arguments.clone().unwrap_or_default().into());
    }
    Ok(root.to_string())
}

fn add_toml(path: &Path, text: &str, entry: &Entry) -> Result<String, FileError> {
    let mut document: DocumentMut = text.parse().map_err(|error: toml_edit::TomlError| {
        let line = error.span().map(|span| line_at(text.as_bytes(), span.start));
        FileError::new(path, line, format!("not valid TOML: {}", error.message().trim()))
    })?;
    let ours = table(document.as_table_mut(), "mcp_servers").and_then(|servers| table(servers, NAME));
    let ours = ours.ok_or_else(|| FileError::new(path, None, format!("mcp_servers.{NAME} should be a table")))?;
    if ours.contains_key("url") {
        return Err(is_remote(path));
    }
    set(ours, "command", entry.command.as_str().into());
    if entry.arguments.is_some() || !ours.contains_key("args") {
        set(ours, "args", entry.arguments.iter().flatten().collect::<Array>().into());
    }
    Ok(document.to_string())
}

fn table<'a>(parent: &'a mut dyn TableLike, key: &str) -> Option<&'a mut dyn TableLike> {
    if !parent.contains_key(key) {
        let mut table = Table::new();
        table.set_implicit(true);
        parent.insert(key, Item::Table(table));
    }
    parent.get_mut(key)?.as_table_like_mut()
}

/// Keeps the comments around a value that is there.
fn set(table: &mut dyn TableLike, key: &str, mut new: toml_edit::Value) {
    match table.get_mut(key).and_then(Item::as_value_mut) {
        Some(old) => {
            *new.decor_mut() = old.decor().clone();
            *old = new;
        }
        None => drop(table.insert(key, value(new))),
    }
}

fn is_remote(path: &Path) -> FileError {
    FileError::new(path, None, format!("{NAME} is there already, with an address; remove that entry to run it locally"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn add(format: Format, text: &str) -> Result<String, String> {
        let entry = Entry { command: r"C:\a b\pith".into(), arguments: None };
        format.add(Path::new("file"), text, &entry).map_err(|error| error.to_string())
    }

    #[test]
    fn json_keeps_its_comments_and_our_other_fields() {
        let text = "{\n\t// mine\n\t\"servers\": {\n\t\t\"pith\": {\"command\": \"old\", \"args\": [\"-x\"]}, /* a */\n\t},\n}\n";
        assert_eq!(add(Format::Json("servers"), text).unwrap(), text.replace("old", r"C:\\a b\\pith"));
        let new: serde_json::Value = serde_json::from_str(&add(Format::Json("servers"), "").unwrap()).unwrap();
        assert_eq!(new, serde_json::json!({"servers": {"pith": {"command": r"C:\a b\pith", "args": []}}}));
    }

    #[test]
    fn toml_keeps_its_comments_in_any_style_of_table() {
        let text = "# mine\nmodel = \"x\" # why\n\n[mcp_servers.other]\ncommand = \"o\"\n";
        let added = add(Format::Toml, text).unwrap();
        assert_eq!(added, format!("{text}\n[mcp_servers.pith]\ncommand = 'C:\\a b\\pith'\nargs = []\n"));
        let noted = added.replace("pith'", "pith' # here");
        assert_eq!(add(Format::Toml, &noted).unwrap(), noted);
        let inline: DocumentMut =
            add(Format::Toml, "mcp_servers = { o = { command = \"o\" } }").unwrap().parse().unwrap();
        assert_eq!(inline["mcp_servers"]["pith"]["command"].as_str(), Some(r"C:\a b\pith"));
    }

    #[test]
    fn what_cannot_be_edited_says_where() {
        assert!(
            add(Format::Json("servers"), "{\n\"a\": 1\n\"b\": 2}")
                .unwrap_err()
                .starts_with("file, line 2: not valid JSON")
        );
        assert_eq!(
            add(Format::Json("servers"), r#"{"servers": []}"#).unwrap_err(),
            "file: servers should be an object"
        );
        assert!(add(Format::Toml, "a = 1\nb = \n").unwrap_err().starts_with("file, line 2: not valid TOML"));
        assert!(add(Format::Toml, "[mcp_servers.pith]\nurl = \"x\"").unwrap_err().contains("with an address"));
    }
}
