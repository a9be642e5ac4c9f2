//! The arguments that every `browser_*` tool accepts beside its own.

use pith_view::{Budget, safe};
use serde_json::{Map, Value, json};

use super::Refusal;
use crate::coerce;

/// What a call asks of its reply.
#[derive(Default)]
pub struct Common {
    /// `return_snapshot`.
    pub view: Option<bool>,
    /// `maxTokens` and `maxChars`.
    pub budget: Option<Budget>,
}

/// Takes them out of a call's arguments.
pub fn take_common(arguments: &mut Map<String, Value>) -> Result<Common, Refusal> {
    let (flag, count) = (json!({"type": "boolean"}), json!({"type": "integer"}));
    let schema = json!({"properties": {"return_snapshot": flag, "maxTokens": count, "maxChars": count}});
    let taken = coerce::take(arguments, &schema)?;
    let limit = |name: &'static str, least: usize| match taken.get(name).and_then(Value::as_u64) {
        None | Some(0) => Ok(None),
        Some(most) if most >= least as u64 => Ok(Some(most as usize)),
        Some(_) => Err(safe!("`{}` must be at least {}", name, least)),
    };
    let tokens = limit("maxTokens", Budget::LEAST.tokens)?.map(Budget::tokens);
    let bytes = limit("maxChars", Budget::LEAST.bytes)?.map(Budget::bytes);
    let budget = tokens.into_iter().chain(bytes).reduce(Budget::and);
    Ok(Common { view: taken.get("return_snapshot").and_then(Value::as_bool), budget })
}
