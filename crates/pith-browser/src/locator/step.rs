//! The steps of a locator, as `page/locate/locate.js` takes them.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Parsed;

/// What a text must be.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Pattern {
    /// The whole text if `exact`, else a part of it in any case.
    Text {
        text: String,
        #[serde(default)]
        exact: bool,
    },
    /// A JavaScript regular expression.
    Regex {
        regex: String,
        #[serde(default)]
        flags: String,
    },
}

impl Pattern {
    pub fn words(&self) -> &str {
        match self {
            Self::Text { text, .. } => text,
            Self::Regex { regex, .. } => regex,
        }
    }

    pub fn text(text: impl Into<String>, exact: bool) -> Self {
        Self::Text { text: text.into(), exact }
    }
}

/// `OwnText` is `text="Save"`: one run of the element's own text. `Chain` runs a whole locator inside each element.
/// `Element` is the one with this key.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Step {
    Role(Role),
    Text { value: Pattern },
    OwnText { value: String },
    Label { value: Pattern },
    Placeholder { value: Pattern },
    AltText { value: Pattern },
    Title { value: Pattern },
    TestId { value: Pattern },
    Id { value: String },
    Css { value: String },
    Xpath { value: String },
    Element { doc: u32, id: u32 },
    Chain { value: Vec<Step> },
    HasText { value: Pattern },
    HasNotText { value: Pattern },
    Has { value: Vec<Step> },
    HasNot { value: Vec<Step> },
    And { value: Vec<Step> },
    Or { value: Vec<Step> },
    Visible { value: bool },
    Nth { value: i32 },
}

impl Step {
    /// The step of a kind that matches one text, by its name in the locator object.
    pub fn by_text(kind: &str, value: Pattern) -> Option<Self> {
        Some(match (kind, value) {
            ("text", value) => Self::Text { value },
            ("label", value) => Self::Label { value },
            ("placeholder", value) => Self::Placeholder { value },
            ("altText", value) => Self::AltText { value },
            ("title", value) => Self::Title { value },
            ("testId", Pattern::Text { text, .. }) => Self::TestId { value: Pattern::text(text, true) },
            ("testId", value) => Self::TestId { value },
            _ => return None,
        })
    }

    /// The inverse of [`Step::by_text`].
    pub fn as_text(&self) -> Option<(&'static str, &Pattern)> {
        Some(match self {
            Self::Text { value } => ("text", value),
            Self::Label { value } => ("label", value),
            Self::Placeholder { value } => ("placeholder", value),
            Self::AltText { value } => ("altText", value),
            Self::Title { value } => ("title", value),
            Self::TestId { value } => ("testId", value),
            _ => return None,
        })
    }

    /// Whether the step looks for elements, as opposed to choosing among those found so far.
    pub fn searches(&self) -> bool {
        use Step::*;
        self.as_text().is_some()
            || matches!(
                self,
                Role(_) | OwnText { .. } | Id { .. } | Css { .. } | Xpath { .. } | Element { .. } | Chain { .. }
            )
    }
}

/// A role, with the name and states that are asked for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Role {
    pub role: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<Pattern>,
    #[serde(flatten)]
    pub states: serde_json::Map<String, Value>,
}

impl Role {
    pub fn new(role: &str, name: Option<Pattern>) -> Self {
        Self { role: role.trim().to_lowercase(), name, states: serde_json::Map::new() }
    }

    /// Asks for a state, by its name in `getByRole`'s options.
    pub fn require(&mut self, state: &str, value: Value) -> Parsed<()> {
        let (fits, takes) = match state {
            "checked" | "pressed" => (value.is_boolean() || value == "mixed", "true, false or \"mixed\""),
            "disabled" | "expanded" | "selected" | "includeHidden" => (value.is_boolean(), "true or false"),
            "level" => (value.is_u64(), "a number"),
            _ => {
                let known = "name, checked, disabled, expanded, includeHidden, level, pressed and selected";
                return Err(format!("a role is matched by {known}, not by {}", super::cursor::shown(state)));
            }
        };
        if !fits {
            return Err(format!("{state} takes {takes}"));
        }
        self.states.insert(state.into(), value);
        Ok(())
    }
}
