//! Commands and their answers, which CDP and BiDi match up in the same way.

use std::collections::HashMap;
use std::sync::Arc;

use parking_lot::Mutex;
use serde_json::{Value, json};
use tokio::sync::{mpsc, oneshot};

use crate::error::{Error, Result};

/// The sending half of a connection.
pub struct Connection(Mutex<Calls>);

struct Calls {
    /// `None` once the connection has ended.
    outgoing: Option<mpsc::UnboundedSender<String>>,
    last: u64,
    waiting: HashMap<u64, (Arc<str>, oneshot::Sender<Result<Value>>)>,
}

/// A connection, as the browser itself or one of its CDP targets hears it.
#[derive(Clone)]
pub struct Session {
    pub connection: Arc<Connection>,
    /// Empty for the browser.
    pub id: Arc<str>,
}

impl Connection {
    pub fn open(outgoing: mpsc::UnboundedSender<String>) -> Session {
        let calls = Calls { outgoing: Some(outgoing), last: 0, waiting: HashMap::new() };
        Session { connection: Arc::new(Self(Mutex::new(calls))), id: "".into() }
    }

    pub fn is_open(&self) -> bool {
        self.0.lock().outgoing.is_some()
    }

    /// Fails every call, now and later.
    pub fn end(&self) {
        let mut calls = self.0.lock();
        calls.outgoing = None;
        calls.waiting.clear();
    }

    /// Fails the calls to a target that has gone.
    pub fn abandon(&self, session: &str) {
        for (_, (_, caller)) in self.0.lock().waiting.extract_if(|_, (id, _)| **id == *session) {
            let _ = caller.send(Err(Error::Navigated));
        }
    }

    pub fn answer(&self, id: u64, outcome: Result<Value>) {
        if let Some((_, caller)) = self.0.lock().waiting.remove(&id) {
            let _ = caller.send(outcome);
        }
    }
}

impl Session {
    pub fn of(&self, id: &str) -> Self {
        Self { connection: self.connection.clone(), id: id.into() }
    }

    /// Sends a command at once, so that several can be under way in order, and gives its answer when awaited.
    pub fn send(&self, method: &str, params: Value) -> impl Future<Output = Result<Value>> + Send + use<> {
        let (caller, answer) = oneshot::channel();
        let mut calls = self.connection.0.lock();
        calls.last += 1;
        let mut message = json!({"id": calls.last, "method": method});
        message["params"] = params;
        if !self.id.is_empty() {
            message["sessionId"] = (*self.id).into();
        }
        if calls.outgoing.as_ref().is_some_and(|outgoing| outgoing.send(message.to_string()).is_ok()) {
            let id = calls.last;
            calls.waiting.insert(id, (self.id.clone(), caller));
        }
        async { answer.await.unwrap_or(Err(Error::Ended)) }
    }

    /// Sends a command whose answer does not matter.
    pub fn tell(&self, method: &str, params: Value) {
        drop(self.send(method, params));
    }
}

/// A string in a message; empty if there is none.
pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// An object without its nulls, which the protocol refuses in place of a missing parameter.
pub fn present(mut object: Value) -> Value {
    object.as_object_mut().into_iter().for_each(|fields| fields.retain(|_, value| !value.is_null()));
    object
}
