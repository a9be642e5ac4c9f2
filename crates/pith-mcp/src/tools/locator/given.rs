//! What the locator tools share: the locator object as an argument, and a result in JSON.

use std::borrow::Cow;

use pith_browser::locator::Locator;
use pith_session::{Action, Target};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::render::json::JsonForm;
use crate::render::{Form, Style};
use crate::tools::{Plan, Planned};

/// A locator object, as the client sent it.
#[derive(Deserialize)]
pub struct Given(pub Value);

impl JsonSchema for Given {
    fn schema_name() -> Cow<'static, str> {
        "Locator".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        let (text, flag) = (json!({"type": "string"}), json!({"type": "boolean"}));
        json_schema!({
            "type": "object",
            "description": "Kind role reads role and name; the others read value",
            "properties": {
                "kind": {"type": "string", "enum": Locator::kinds().collect::<Vec<_>>()},
                "value": text, "role": text, "name": text, "exact": flag, "hasText": text,
                "nth": {"type": "integer"}, "visible": flag, "frameSelector": text,
            },
            "required": ["kind"],
        })
    }
}

impl Given {
    /// The object without its unset fields, as results repeat it.
    pub fn echo(&self) -> Value {
        let mut echo = self.0.clone();
        if let Value::Object(fields) = &mut echo {
            fields.retain(|_, value| !value.is_null() && value != "");
        }
        echo
    }

    pub fn target(self, timeout_ms: Option<u64>) -> Target {
        Target::Locator { locator: self.echo(), timeout_ms }
    }
}

/// An action whose result is JSON that starts with the fields of `echo`.
pub fn in_json(action: Action, echo: Value) -> Planned {
    Plan::styled(action, Style::new(Form::Json(JsonForm::echoing(echo)), None))
}
