//! What each request means, apart from who sent it and how.

use serde_json::{Map, Value, json};

use super::wire::{self, Error, INVALID_PARAMS, METHOD_NOT_FOUND};
use super::{Service, ToolCall, ToolResult};

/// The most of an unknown name that an error repeats. A true one is far shorter.
const ECHOED_CHARS: usize = 80;
/// The method that runs a tool.
pub const CALL: &str = "tools/call";

/// Answers any request but a call.
pub fn answer(service: &dyn Service, method: &str, params: &Value, modern: bool) -> Result<Value, Error> {
    match method {
        "initialize" if !modern => Ok(json!({
            "protocolVersion": wire::negotiate(&params["protocolVersion"]),
            "capabilities": {"tools": {}},
            "serverInfo": wire::server_info(),
            "instructions": service.instructions(),
        })),
        "ping" if !modern => Ok(json!({})),
        "server/discover" => Ok(json!({
            "supportedVersions": wire::revisions(),
            "capabilities": {"tools": {}},
            "instructions": service.instructions(),
        })),
        "tools/list" => Ok(Map::from_iter([("tools".into(), service.tools().into())]).into()),
        _ => Err(Error::new(
            METHOD_NOT_FOUND,
            format!("Method not found: {}", pith_view::text::clip(method, ECHOED_CHARS)),
        )),
    }
}

/// The response to a request, in the form of its revision.
pub fn respond(id: &Value, method: &str, modern: bool, outcome: Result<Value, Error>) -> Value {
    match outcome {
        Ok(mut result) => {
            if modern || method == "server/discover" {
                wire::modernize(method, &mut result);
            }
            wire::response(id, result)
        }
        Err(error) => error.response(id),
    }
}

/// Takes the call out of the parameters of `tools/call`.
pub fn take_call(service: &dyn Service, params: &mut Value) -> Result<ToolCall, Error> {
    let name = tool_name(service, params)?.to_owned();
    let arguments = take_arguments(params)?;
    Ok(ToolCall { name, arguments, ..ToolCall::default() })
}

/// The tool that a call names, if the service answers it.
pub fn tool_name<'a>(service: &dyn Service, params: &'a Value) -> Result<&'a str, Error> {
    match params["name"].as_str() {
        Some(name) if service.answers(name) => Ok(name),
        Some(name) => {
            let name = pith_view::text::clip(name, ECHOED_CHARS);
            Err(Error::new(INVALID_PARAMS, format!("Unknown tool: {name}. tools/list names the tools.")))
        }
        None => Err(Error::new(INVALID_PARAMS, "tools/call needs the tool's \"name\"")),
    }
}

/// Takes a call's arguments, which some clients send as JSON in a string.
pub fn take_arguments(params: &mut Value) -> Result<Map<String, Value>, Error> {
    let arguments = match params.get_mut("arguments").map(Value::take).unwrap_or_default() {
        Value::String(text) if text.trim().is_empty() => Value::Null,
        Value::String(text) => wire::parse(text.as_bytes()).unwrap_or(Value::String(text)),
        arguments => arguments,
    };
    match arguments {
        Value::Object(arguments) => Ok(arguments),
        Value::Null => Ok(Map::new()),
        _ => Err(Error::new(INVALID_PARAMS, "\"arguments\" must be an object")),
    }
}

/// A call's result as MCP carries it.
pub fn call_result(result: ToolResult) -> Value {
    let mut content = Vec::new();
    if !result.text.is_empty() || result.image.is_none() {
        content.push(text_block(&result.text));
    }
    if let Some(image) = result.image {
        content.push(json!({"type": "image", "data": image.base64, "mimeType": image.mime}));
    }
    let mut value = Map::from_iter([("content".into(), content.into())]);
    if result.is_error {
        value.insert("isError".into(), true.into());
    }
    value.into()
}

/// One text of a result's content.
pub fn text_block(text: &str) -> Value {
    json!({"type": "text", "text": text})
}
