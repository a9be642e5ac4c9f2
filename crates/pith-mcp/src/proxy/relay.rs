//! What becomes of each message between the client and upstream. It does no I/O.

use std::collections::HashMap;

use serde_json::{Value, json};

use crate::filter::{Call, Filter, Step, failure};
use crate::mcp::queue::{MAX_BYTES, MAX_CALLS};
use crate::mcp::wire::{self, Error, Kind, Line};

/// A line to send, with its ending.
#[derive(Debug, PartialEq)]
pub enum Send {
    Client(Vec<u8>),
    Upstream(Vec<u8>),
    /// Upstream wrote it to stdout, but it is no message.
    Log(Vec<u8>),
}

/// A request of the client's that upstream has yet to answer.
struct Pending {
    /// The client's id for it.
    id: Value,
    method: String,
    /// The request's `_meta`.
    meta: Option<Value>,
    modern: bool,
    call: Option<Call>,
    /// The size of the request in bytes, which stands for what is kept of it.
    size: usize,
}

impl Pending {
    /// A tool's failure is a result, so that the model gets to read it.
    fn fail(&self, message: &str) -> Send {
        match self.method.as_str() {
            "tools/call" => self.answer(failure(message)),
            _ => to_client(&Error::new(wire::INTERNAL_ERROR, message).response(&self.id)),
        }
    }

    fn answer(&self, mut result: Value) -> Send {
        if self.modern {
            wire::modernize(&self.method, &mut result);
        }
        to_client(&wire::response(&self.id, result))
    }
}

fn to_client(message: &Value) -> Send {
    Send::Client(wire::to_line(message))
}

fn ended(mut line: Vec<u8>) -> Vec<u8> {
    line.push(b'\n');
    line
}

/// The state of one client's conversation.
pub struct Relay {
    filter: Filter,
    /// By the id that upstream was given, as JSON.
    pending: HashMap<String, Pending>,
    /// How many requests of our own we have made.
    own: u64,
    /// The parameters of the client's `initialize`.
    greeting: Option<Value>,
    /// Whether upstream has accepted them.
    greeted: bool,
}

impl Relay {
    pub fn new(filter: Filter) -> Self {
        Self { filter, pending: HashMap::new(), own: 0, greeting: None, greeted: false }
    }

    /// Takes a line from the client.
    pub fn client_said(&mut self, line: Line) -> Option<Send> {
        let line = match line {
            Line::Whole(line) => line,
            Line::TooLong { id, error } => return Some(to_client(&error.response(&id))),
        };
        let mut message = match wire::parse(&line) {
            Ok(message) => message,
            Err(error) => return Some(to_client(&error.response(&Value::Null))),
        };
        match wire::classify(&message) {
            Kind::Invalid(response) => return Some(to_client(&response)),
            Kind::Notification("notifications/cancelled") => return self.cancel(message),
            Kind::Notification(_) => {}
            Kind::Response(_) => self.note_roots(&message["result"]["roots"]),
            Kind::Request { id, method } => {
                let (id, method) = (id.clone(), method.to_owned());
                let (meta, modern) = (message["params"].get("_meta").cloned(), wire::is_modern(&message) == Ok(true));
                let pending = Pending { id: id.clone(), method, meta, modern, call: None, size: line.len() };
                if self.is_full() {
                    let limit = format!("{MAX_CALLS} requests or {} MB", MAX_BYTES >> 20);
                    return Some(
                        pending.fail(&format!("Not run: {limit} are waiting. Send it again after their replies.")),
                    );
                }
                let params = &mut message["params"];
                let well_formed = params["arguments"].is_object() || params["arguments"].is_null();
                if let ("tools/call", Some(tool), true) =
                    (pending.method.as_str(), params["name"].as_str(), well_formed)
                {
                    let step = self.filter.begin(tool, params["arguments"].as_object().cloned().unwrap_or_default());
                    return Some(self.advance(pending, step, id, params.take()));
                }
                if pending.method == "initialize" {
                    self.greeting = Some(params.take());
                }
                self.pending.insert(id.to_string(), pending);
            }
        }
        // Upstream would not read past a byte order mark.
        Some(Send::Upstream(ended(crate::settings::decode(&line).text.as_bytes().to_vec())))
    }

    /// Takes a line from upstream.
    pub fn upstream_said(&mut self, line: Line) -> Option<Send> {
        let line = match line {
            Line::Whole(line) => line,
            Line::TooLong { id, .. } => {
                let message =
                    "Playwright MCP's reply is too large to relay. Ask for less, or pass filename to save it.";
                return Some(self.pending.remove(&id.to_string())?.fail(message));
            }
        };
        let mut message = wire::parse(&line).unwrap_or_default();
        let id = match wire::classify(&message) {
            Kind::Invalid(_) => return Some(Send::Log(ended(line))),
            Kind::Response(id) => id.clone(),
            Kind::Request { .. } | Kind::Notification(_) => return Some(Send::Client(ended(line))),
        };
        // An answer that nobody awaits is to a cancelled request, or to our own greeting.
        let mut pending = self.pending.remove(&id.to_string())?;
        self.greeted |= pending.method == "initialize" && message.get("result").is_some();
        let own = id != pending.id;
        let result = match message.get_mut("result") {
            Some(result) => result.take(),
            None if own => failure(message["error"]["message"].as_str().unwrap_or("Playwright MCP gave no snapshot")),
            None => return Some(Send::Client(ended(line))),
        };
        Some(match (pending.call.take(), result) {
            (Some(call), result) => {
                let step = self.filter.resume(call, result);
                let mut params = json!({});
                if let Some(Value::Object(mut meta)) = pending.meta.clone() {
                    // Progress must increase, and a second call would start again from nothing.
                    meta.shift_remove("progressToken");
                    params["_meta"] = meta.into();
                }
                let id = self.own_id();
                self.advance(pending, step, id, params)
            }
            (None, mut result) if pending.method == "tools/list" => {
                if let Some(Value::Array(tools)) = result.get_mut("tools") {
                    self.filter.extend_tools(tools);
                }
                pending.answer(result)
            }
            (None, _) => Send::Client(ended(line)),
        })
    }

    /// Answers a tool call, or sends its next step upstream under `id`.
    fn advance(&mut self, mut pending: Pending, step: Step, id: Value, mut params: Value) -> Send {
        let call = match step {
            Step::Done(result) => return pending.answer(result),
            Step::Call(call) => call,
        };
        params["name"] = call.tool().into();
        params["arguments"] = call.arguments().clone().into();
        pending.call = Some(call);
        self.pending.insert(id.to_string(), pending);
        Send::Upstream(wire::to_line(&wire::request(id, "tools/call", params)))
    }

    /// Whether as many requests await upstream as may wait for pith's own server.
    fn is_full(&self) -> bool {
        self.pending.len() >= MAX_CALLS || self.pending.values().map(|pending| pending.size).sum::<usize>() >= MAX_BYTES
    }

    fn own_id(&mut self) -> Value {
        self.own += 1;
        format!("pith-proxy-{}", self.own).into()
    }

    /// Cancels whichever step of the request is under way.
    fn cancel(&mut self, mut message: Value) -> Option<Send> {
        let target = message.get_mut("params")?.get_mut("requestId")?;
        if let Some((id, _)) = self.pending.extract_if(|_, pending| pending.id == *target).next() {
            *target = serde_json::from_str(&id).ok()?;
        }
        Some(Send::Upstream(wire::to_line(&message)))
    }

    /// Upstream names its files relative to the client's first root.
    fn note_roots(&mut self, roots: &Value) {
        let root = roots[0]["uri"].as_str().and_then(|uri| url::Url::parse(uri).ok()?.to_file_path().ok());
        if let Some(root) = root {
            self.filter.set_root(root);
        }
    }

    /// Fails every pending request, and forgets the page.
    pub fn fail_all(&mut self, message: &str) -> Vec<Send> {
        self.filter.forget();
        self.pending.drain().map(|(_, pending)| pending.fail(message)).collect()
    }

    /// Whether any request awaits upstream.
    pub fn is_waiting(&self) -> bool {
        !self.pending.is_empty()
    }

    /// The lines that bring a new upstream to where the last one's handshake had got.
    pub fn greet_again(&mut self) -> Vec<Send> {
        let Some(params) = self.greeting.clone().filter(|_| self.greeted) else { return Vec::new() };
        let initialize = wire::request(self.own_id(), "initialize", params);
        let initialized = wire::notification("notifications/initialized", json!({}));
        [initialize, initialized].map(|message| Send::Upstream(wire::to_line(&message))).into()
    }
}
