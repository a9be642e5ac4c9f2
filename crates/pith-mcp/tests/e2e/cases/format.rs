//! What a file of cases holds.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use serde::{Deserialize, Deserializer};
use serde_json::{Map, Value};
use toml_edit::{DocumentMut, Item};

use crate::site::Page;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Topic {
    pub flags: Vec<String>,
    pub files: BTreeMap<String, String>,
    #[serde(deserialize_with = "pages")]
    pub pages: HashMap<String, Page>,
    pub case: Vec<Case>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Case {
    pub name: String,
    pub flags: Option<Vec<String>>,
    pub page: Option<String>,
    #[serde(deserialize_with = "pages")]
    pub pages: HashMap<String, Page>,
    pub steps: Vec<Step>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Step {
    pub tool: Option<String>,
    pub together: Vec<Step>,
    pub release: Option<String>,
    pub repeat: Option<usize>,
    pub unfold: bool,
    pub keep: BTreeMap<String, String>,
    pub error: bool,
    pub may_fail: bool,
    pub tokens: Option<usize>,
    pub bytes: Option<usize>,
    pub image: Option<String>,
    /// By name, a pattern for the file's text.
    pub wrote: BTreeMap<String, String>,
    pub has: Texts,
    pub lacks: Texts,
    pub matches: Texts,
    pub never: Texts,
    pub logged: Texts,
    pub unlogged: Texts,
    pub requested: Texts,
    pub unrequested: Texts,
    pub saved: Texts,
    pub absent: Texts,
    #[serde(flatten)]
    pub arguments: Map<String, Value>,
}

/// One text, or a list.
#[derive(Default, Deserialize)]
#[serde(untagged)]
pub enum Texts {
    #[default]
    None,
    One(String),
    Many(Vec<String>),
}

impl Texts {
    pub fn all(&self) -> &[String] {
        match self {
            Self::None => &[],
            Self::One(text) => std::slice::from_ref(text),
            Self::Many(texts) => texts,
        }
    }
}

fn pages<'de, D: Deserializer<'de>>(source: D) -> Result<HashMap<String, Page>, D::Error> {
    let page = |(path, page)| match page {
        Value::String(body) => Ok((path, Page { body, ..Page::default() })),
        other => Page::deserialize(other).map(|page| (path, page)).map_err(serde::de::Error::custom),
    };
    Map::deserialize(source)?.into_iter().map(page).collect()
}

fn json(value: &toml_edit::Value) -> Value {
    use toml_edit::Value as Toml;
    match value {
        Toml::String(text) => text.value().as_str().into(),
        Toml::Integer(number) => (*number.value()).into(),
        Toml::Float(number) => (*number.value()).into(),
        Toml::Boolean(truth) => (*truth.value()).into(),
        Toml::Datetime(time) => time.value().to_string().into(),
        Toml::Array(items) => items.iter().map(json).collect(),
        Toml::InlineTable(fields) => fields.iter().map(|(name, field)| (name, json(field))).collect(),
    }
}

impl Topic {
    pub fn read(path: &Path) -> Self {
        let text = std::fs::read_to_string(path).unwrap();
        let document: DocumentMut = text.parse().unwrap_or_else(|error| panic!("{path:?}: {error}"));
        let whole = Item::Table(document.into_table()).into_value().unwrap();
        Self::deserialize(json(&whole)).unwrap_or_else(|error| panic!("{path:?}: {error}"))
    }
}
