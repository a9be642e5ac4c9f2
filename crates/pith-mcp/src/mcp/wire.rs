//! JSON-RPC messages and the revisions of MCP that they follow.

use serde_json::{Map, Value, json};

pub use super::lines::{Line, Lines};

/// The largest message that a client may send, in bytes.
pub const MAX_MESSAGE: usize = 16 << 20;

/// The revision without a handshake.
pub const MODERN: &str = "2026-07-28";
/// The revisions that open with `initialize`, newest first.
pub const LEGACY: [&str; 4] = ["2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"];

/// The `_meta` key of a modern request's revision.
pub const META_VERSION: &str = "io.modelcontextprotocol/protocolVersion";
/// The `_meta` key of a modern request's client capabilities.
pub const META_CAPABILITIES: &str = "io.modelcontextprotocol/clientCapabilities";
/// The `_meta` key of a modern result's server name and version.
pub const META_SERVER: &str = "io.modelcontextprotocol/serverInfo";

/// The text is not JSON.
pub const PARSE_ERROR: i64 = -32700;
/// The JSON is not a request.
pub const INVALID_REQUEST: i64 = -32600;
/// No such method.
pub const METHOD_NOT_FOUND: i64 = -32601;
/// No such tool, or malformed parameters.
pub const INVALID_PARAMS: i64 = -32602;
/// The server cannot do it now.
pub const INTERNAL_ERROR: i64 = -32603;
/// An HTTP header contradicts the body.
pub const HEADER_MISMATCH: i64 = -32020;
/// The revision is not one of ours.
pub const UNSUPPORTED_VERSION: i64 = -32022;

/// A JSON-RPC error object.
#[derive(Clone, Debug, PartialEq)]
pub struct Error {
    /// One of the codes above.
    pub code: i64,
    /// The cause and the next step.
    pub message: String,
    /// What the code's definition asks for.
    pub data: Option<Value>,
}

impl Error {
    /// An error without data.
    pub fn new(code: i64, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), data: None }
    }

    /// The refusal of a revision, which lists ours.
    pub fn unsupported_version(requested: &Value) -> Self {
        let data = json!({"supported": revisions(), "requested": requested});
        Self { data: Some(data), ..Self::new(UNSUPPORTED_VERSION, "Unsupported protocol version") }
    }

    /// The response to the request `id`. If that is null, as when it is unknown, MCP has it left out.
    pub fn response(&self, id: &Value) -> Value {
        let mut error = json!({"code": self.code, "message": self.message});
        if let Some(data) = &self.data {
            error["data"] = data.clone();
        }
        match id {
            Value::Null => json!({"jsonrpc": "2.0", "error": error}),
            id => json!({"jsonrpc": "2.0", "id": id, "error": error}),
        }
    }
}

/// A successful response.
pub fn response(id: &Value, result: Value) -> Value {
    let mut message = json!({"jsonrpc": "2.0", "id": id});
    message["result"] = result;
    message
}

/// A request.
pub fn request(id: Value, method: &str, params: Value) -> Value {
    let mut message = json!({"jsonrpc": "2.0", "id": id, "method": method});
    message["params"] = params;
    message
}

/// A notification.
pub fn notification(method: &str, params: Value) -> Value {
    json!({"jsonrpc": "2.0", "method": method, "params": params})
}

/// A message as stdio carries it: one line, with its ending.
pub fn to_line(message: &Value) -> Vec<u8> {
    let mut line = serde_json::to_vec(message).unwrap_or_default();
    line.push(b'\n');
    line
}

/// Parses a message or a batch, forgiving a byte order mark and lone surrogates.
pub fn parse(bytes: &[u8]) -> Result<Value, Error> {
    pith_view::text::parse_json(crate::settings::decode(bytes).text.as_bytes())
        .map_err(|error| Error::new(PARSE_ERROR, format!("The message is not JSON: {error}")))
}

/// What a message is.
#[derive(Debug, PartialEq)]
pub enum Kind<'a> {
    /// It wants a response.
    Request {
        /// A string or a number.
        id: &'a Value,
        /// Its method.
        method: &'a str,
    },
    /// It wants none; holds the method.
    Notification(&'a str),
    /// It answers the request with this id.
    Response(&'a Value),
    /// None of these; holds the error response to send.
    Invalid(Value),
}

/// Tells what one message is. A batch is invalid here: classify its members.
pub fn classify(message: &Value) -> Kind<'_> {
    let id = message.get("id");
    let usable = id.filter(|id| id.is_string() || id.is_number());
    let invalid = |why: &str| Kind::Invalid(Error::new(INVALID_REQUEST, why).response(usable.unwrap_or(&Value::Null)));
    match (message.get("method"), id) {
        (None, _) if message.get("result").or(message.get("error")).is_some() => {
            Kind::Response(id.unwrap_or(&Value::Null))
        }
        (Some(Value::String(_)), _) if message["jsonrpc"] != "2.0" => invalid("A message needs \"jsonrpc\": \"2.0\""),
        (Some(Value::String(method)), None) => Kind::Notification(method),
        (Some(Value::String(method)), Some(id)) if usable.is_some() => Kind::Request { id, method },
        (Some(Value::String(_)), Some(_)) => invalid("An id is a string or a number"),
        _ => invalid("A message is an object with a \"method\""),
    }
}

/// Every revision that we speak, newest first.
pub fn revisions() -> Vec<&'static str> {
    [MODERN].into_iter().chain(LEGACY).collect()
}

/// The revision that answers an `initialize`: the client's own, or else our newest with a handshake.
pub fn negotiate(requested: &Value) -> &'static str {
    LEGACY.into_iter().find(|revision| requested == revision).unwrap_or(LEGACY[0])
}

/// Whether a request follows the modern revision. It is an error to name one that we do not speak.
pub fn is_modern(request: &Value) -> Result<bool, Error> {
    let meta = &request["params"]["_meta"];
    match meta.get(META_VERSION) {
        None => Ok(false),
        Some(version) if LEGACY.iter().any(|revision| version == revision) => Ok(false),
        Some(version) if version != MODERN => Err(Error::unsupported_version(version)),
        Some(_) if meta[META_CAPABILITIES].is_object() => Ok(true),
        Some(_) => Err(Error::new(INVALID_PARAMS, format!("_meta needs {META_CAPABILITIES}"))),
    }
}

/// Our name and version.
pub fn server_info() -> Value {
    json!({"name": "pith", "version": env!("CARGO_PKG_VERSION")})
}

/// Adds what the modern revision asks of a result of `method`, keeping whatever is there.
pub fn modernize(method: &str, result: &mut Value) {
    let Some(result) = result.as_object_mut() else { return };
    result.entry("resultType").or_insert("complete".into());
    if method.ends_with("/list") || matches!(method, "server/discover" | "resources/read") {
        // A restart with other flags changes the list, so nothing is cached for long.
        result.entry("ttlMs").or_insert(60_000.into());
        result.entry("cacheScope").or_insert("private".into());
    }
    if let Value::Object(meta) = result.entry("_meta").or_insert(Map::new().into()) {
        meta.entry(META_SERVER).or_insert_with(server_info);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn messages_are_told_apart() {
        let id = json!(1);
        assert_eq!(classify(&request(json!(1), "ping", json!({}))), Kind::Request { id: &id, method: "ping" });
        assert_eq!(classify(&notification("a/b", json!({}))), Kind::Notification("a/b"));
        assert_eq!(classify(&response(&id, json!({}))), Kind::Response(&id));
        for (bad, id) in [
            (json!(3), json!(null)),
            (json!({"id": 4, "method": "ping"}), json!(4)),
            (json!({"jsonrpc": "2.0", "id": {}, "method": "ping"}), json!(null)),
            (json!({"jsonrpc": "2.0", "id": "x", "method": 1}), json!("x")),
        ] {
            let Kind::Invalid(reply) = classify(&bad) else { panic!("{bad} passed") };
            assert_eq!((&reply["id"], &reply["error"]["code"]), (&id, &json!(INVALID_REQUEST)));
            assert_ne!(reply.get("id"), Some(&Value::Null));
        }
    }

    #[test]
    fn an_unknown_revision_is_refused_with_ours() {
        let error = is_modern(&json!({"params": {"_meta": {META_VERSION: "1900-01-01"}}})).unwrap_err();
        assert_eq!((error.code, &error.data.unwrap()["supported"][0]), (UNSUPPORTED_VERSION, &json!(MODERN)));
        assert_eq!(negotiate(&json!("2024-11-05")), "2024-11-05");
        assert_eq!(negotiate(&json!("2030-01-01")), "2025-11-25");
    }
}
