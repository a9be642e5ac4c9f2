//! The files of one golden.

use std::fs;
use std::path::{Path, PathBuf};

use toml_edit::DocumentMut;

/// A folder under `pages/`.
pub struct Golden {
    pub folder: PathBuf,
    /// The page when it has loaded.
    pub before: Capture,
    /// The page after the action.
    pub after: Capture,
    case: DocumentMut,
}

/// What the page sent. Elements are given by their ids in `records`.
pub struct Capture {
    pub path: PathBuf,
    pub title: String,
    pub url: String,
    /// 0 if nothing has the keyboard.
    pub focus: u32,
    pub scrolled: u32,
    pub in_view: Vec<u32>,
    pub covered: Vec<u32>,
    pub records: String,
}

/// Text that one reply is searched for.
#[derive(Default)]
pub struct Facts {
    pub must_show: Vec<String>,
    pub must_not_show: Vec<String>,
    /// What the reply should show and does not.
    pub known_missing: Vec<String>,
}

impl Golden {
    /// Every golden, in order of name.
    pub fn all() -> Vec<Self> {
        let pages = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/golden/pages");
        let mut folders: Vec<PathBuf> = fs::read_dir(pages).unwrap().map(|entry| entry.unwrap().path()).collect();
        folders.sort();
        folders.into_iter().filter(|folder| folder.is_dir()).map(Self::load).collect()
    }

    fn load(folder: PathBuf) -> Self {
        let case_path = folder.join("case.toml");
        Self {
            case: read(&case_path).parse().unwrap_or_else(|error| panic!("{}: {error}", case_path.display())),
            before: Capture::load(folder.join("before.capture")),
            after: Capture::load(folder.join("after.capture")),
            folder,
        }
    }

    /// The text that the action types, if it is not a click.
    pub fn typed(&self) -> Option<&str> {
        self.case.get("action")?.get("text")?.as_str()
    }

    /// Whether the action brings a form, a popup or most of the page, whose digest may be as long as a view.
    pub fn has_long_digest(&self) -> bool {
        self.case.get("action").and_then(|action| action.get("long_digest")?.as_bool()) == Some(true)
    }

    /// The question that the loaded page is read with, if there is one.
    pub fn question(&self) -> Option<&str> {
        self.case.get("question")?.as_str()
    }

    /// The facts for one kind of reply.
    pub fn facts(&self, kind: &str) -> Facts {
        let place = format!("[{kind}] in {}", self.folder.join("case.toml").display());
        let table = self.case.get(kind).and_then(|item| item.as_table()).unwrap_or_else(|| panic!("no {place}"));
        let mut facts = Facts::default();
        for (key, item) in table {
            let texts: Option<Vec<String>> =
                item.as_array().and_then(|list| list.iter().map(|value| value.as_str().map(String::from)).collect());
            let texts = texts.unwrap_or_else(|| panic!("{place}: {key} must be a list of strings"));
            match key {
                "must_show" => facts.must_show = texts,
                "must_not_show" => facts.must_not_show = texts,
                "known_missing" => facts.known_missing = texts,
                _ => panic!("{place}: {key} is not must_show, must_not_show or known_missing"),
            }
        }
        assert!(!facts.must_show.is_empty(), "{place} needs a fact in must_show");
        facts
    }
}

impl Capture {
    /// Reads lines of `name: JSON`, an empty line, and the records.
    fn load(path: PathBuf) -> Self {
        let text = read(&path);
        let (header, records) = text.split_once("\n\n").unwrap_or_else(|| panic!("{} has no records", path.display()));
        let field = |name: &str| {
            let value = header.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(": "));
            value.unwrap_or_else(|| panic!("{} has no {name}", path.display()))
        };
        let parse = || -> serde_json::Result<Self> {
            Ok(Self {
                path: path.clone(),
                title: serde_json::from_str(field("title"))?,
                url: serde_json::from_str(field("url"))?,
                focus: serde_json::from_str(field("focus"))?,
                scrolled: serde_json::from_str(field("scrolled"))?,
                in_view: serde_json::from_str(field("inView"))?,
                covered: serde_json::from_str(field("covered"))?,
                records: records.into(),
            })
        };
        parse().unwrap_or_else(|error| panic!("{}: {error}", path.display()))
    }
}

fn read(path: &Path) -> String {
    fs::read_to_string(path).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
}
