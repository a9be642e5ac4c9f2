//! The flat object of the locator tools: `{kind, value, role, name, exact, hasText, nth, visible, frameSelector}`.

use serde_json::{Map, Value, json};

use super::cursor::shown;
use super::step::{Pattern, Role, Step};
use super::{Locator, LocatorError, MAX_LENGTH, Parsed, selector, typescript};

const BY_ROLE: &str = r#"{"kind":"role","role":"button","name":"Save"}"#;

/// Each kind, with a right example of it.
const KINDS: [(&str, &str); 10] = [
    ("id", r#"{"kind":"id","value":"email"}"#),
    ("css", r#"{"kind":"css","value":"form input[name=email]"}"#),
    ("xpath", r#"{"kind":"xpath","value":"//input[@name='email']"}"#),
    ("text", r#"{"kind":"text","value":"Order saved"}"#),
    ("role", BY_ROLE),
    ("label", r#"{"kind":"label","value":"E-mail"}"#),
    ("placeholder", r#"{"kind":"placeholder","value":"Search"}"#),
    ("altText", r#"{"kind":"altText","value":"Logo"}"#),
    ("title", r#"{"kind":"title","value":"Close"}"#),
    ("testId", r#"{"kind":"testId","value":"submit-order"}"#),
];
const FIELDS: [&str; 9] = ["kind", "value", "role", "name", "exact", "hasText", "nth", "visible", "frameSelector"];

impl Locator {
    /// The values that a locator object's `kind` may have.
    pub fn kinds() -> impl Iterator<Item = &'static str> {
        KINDS.into_iter().map(|(kind, _)| kind)
    }

    /// A right example of a locator object with the same `kind` as this one, which may be faulty.
    pub fn example_like(object: &Value) -> &'static str {
        kind_of(object).map_or(BY_ROLE, |(_, example)| example)
    }

    /// Reads the locator object of the locator tools. A field that is null or empty is unset.
    pub fn from_object(object: &Value) -> Result<Self, LocatorError> {
        read(object).map_err(|problem| LocatorError::new(format!("The locator {problem}"), Self::example_like(object)))
    }

    /// The locator as a locator object, if it is one step that such an object can hold, in frames found by CSS.
    pub fn to_object(&self) -> Option<Value> {
        let (steps, frames) = self.hops.split_last()?;
        let [step] = steps.as_slice() else { return None };
        let (mut object, text) = match step {
            Step::Id { value } => (json!({"kind": "id", "value": value}), None),
            Step::Css { value } => (json!({"kind": "css", "value": value}), None),
            Step::Xpath { value } => (json!({"kind": "xpath", "value": value}), None),
            Step::Role(Role { role, name, states }) if states.is_empty() => {
                (json!({"kind": "role", "role": role}), name.as_ref().map(|name| ("name", name)))
            }
            _ => step.as_text().map(|(kind, value)| (json!({"kind": kind}), Some(("value", value))))?,
        };
        if let Some((field, pattern)) = text {
            let Pattern::Text { text, exact } = pattern else { return None };
            object[field] = json!(text);
            if *exact && !matches!(step, Step::TestId { .. }) {
                object["exact"] = json!(true);
            }
        }
        let frames: Option<Vec<_>> = frames.iter().map(|steps| frame_css(steps)).collect();
        match frames?.join(" >> internal:control=enter-frame >> ") {
            css if css.is_empty() => {}
            css => object["frameSelector"] = json!(css),
        }
        Some(object)
    }
}

fn frame_css(steps: &[Step]) -> Option<String> {
    match steps {
        [Step::Css { value }] => Some(value.clone()),
        [Step::Id { value }] => Some(typescript::id_css(value)),
        _ => None,
    }
}

/// The entry for the object's kind, which may be spelled `altText`, `ALT_TEXT` or `alt-text`.
fn kind_of(object: &Value) -> Option<(&'static str, &'static str)> {
    let given = object.get("kind")?.as_str()?.trim().replace(['_', '-'], "");
    KINDS.into_iter().find(|(kind, _)| kind.eq_ignore_ascii_case(&given))
}

struct Fields<'a>(&'a Map<String, Value>);

impl<'a> Fields<'a> {
    fn get<T>(&self, name: &str, takes: &str, read: impl Fn(&'a Value) -> Option<T>) -> Parsed<Option<T>> {
        let given = self.0.get(name).filter(|value| !value.is_null() && *value != "");
        given.map(|value| read(value).ok_or_else(|| format!("needs {takes} as its {name}"))).transpose()
    }

    fn text(&self, name: &str) -> Parsed<Option<&'a str>> {
        let takes = format!("a string of up to {MAX_LENGTH} bytes");
        self.get(name, &takes, |value| value.as_str().filter(|text| text.len() <= MAX_LENGTH))
    }

    fn flag(&self, name: &str) -> Parsed<Option<bool>> {
        self.get(name, "true or false", Value::as_bool)
    }
}

fn read(object: &Value) -> Parsed<Locator> {
    let fields = Fields(object.as_object().ok_or("must be an object")?);
    if let Some((name, _)) = fields.0.iter().find(|(name, value)| !FIELDS.contains(&name.as_str()) && !value.is_null())
    {
        return Err(format!("has no field {}; its fields are {}", shown(name), FIELDS.join(", ")));
    }
    let Some((kind, _)) = kind_of(object) else {
        let given = fields.text("kind")?.map_or("no kind".into(), |kind| format!("the unknown kind {}", shown(kind)));
        return Err(format!("has {given}; the kinds are {}", Locator::kinds().collect::<Vec<_>>().join(", ")));
    };
    let needed = if kind == "role" { "role" } else { "value" };
    let value = fields.text(needed)?.filter(|value| !value.trim().is_empty());
    let value = value.ok_or_else(|| format!("of kind {kind} needs a {needed}"))?;
    let exact = fields.flag("exact")?.unwrap_or(false);
    let name = fields.text("name")?.map(|name| Pattern::text(name, exact));
    let has_text = fields.text("hasText")?.map(|text| Step::HasText { value: Pattern::text(text, false) });
    let visible = fields.flag("visible")?.map(|value| Step::Visible { value });
    let nth =
        fields.get("nth", "a whole number from 0", |nth| i32::try_from(nth.as_i64()?).ok().filter(|&nth| nth >= -1))?;
    let frame = fields.text("frameSelector")?;

    let build = || {
        let mut locator = Locator::empty();
        if let Some(frame) = frame {
            selector::append(&mut locator, frame, 0)?;
            locator.enter_frame()?;
        }
        match kind {
            "css" => selector::append(&mut locator, value, 0)?,
            "id" => locator.push(Step::Id { value: value.into() })?,
            "xpath" => locator.push(Step::Xpath { value: value.strip_prefix("xpath=").unwrap_or(value).into() })?,
            "role" => locator.push(Step::Role(Role::new(value, name)))?,
            _ => {
                Step::by_text(kind, Pattern::text(value, exact)).into_iter().try_for_each(|step| locator.push(step))?
            }
        }
        [has_text, visible, nth.map(|value| Step::Nth { value })]
            .into_iter()
            .flatten()
            .try_for_each(|step| locator.push(step))?;
        locator.finished()
    };
    build().map_err(|problem| format!("cannot be read: {problem}"))
}
