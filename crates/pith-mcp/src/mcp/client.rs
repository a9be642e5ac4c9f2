//! One client as the server knows it: its revision, its roots and its calls under way.

use std::collections::HashMap;
use std::sync::Arc;

use futures_util::FutureExt;
use futures_util::future::{AbortHandle, BoxFuture, abortable, join_all};
use parking_lot::Mutex;
use serde_json::{Value, json};
use tokio::sync::mpsc;

use super::methods::{self, CALL};
use super::queue::Queue;
use super::roots::Roots;
use super::wire::{self, Error, INVALID_REQUEST, Kind};
use super::{Progress, Service};

/// The one revision that has batches.
const BATCHING: &str = "2025-03-26";
/// The most messages in a batch.
const MAX_BATCH: usize = 256;

/// Where messages for the client go.
pub type Outlet = mpsc::Sender<Value>;

/// What a message gets in return.
pub enum Answer {
    /// Nothing.
    None,
    /// This, at once.
    Now(Value),
    /// The end of a call, or nothing if the client cancels it. Dropping the future cancels it too.
    Later(BoxFuture<'static, Option<Value>>),
}

impl Answer {
    /// Waits for the answer, if there is one.
    pub async fn wait(self) -> Option<Value> {
        match self {
            Self::None => None,
            Self::Now(message) => Some(message),
            Self::Later(message) => message.await,
        }
    }
}

/// One client.
pub struct Client {
    service: Arc<dyn Service>,
    /// Its calls.
    pub queue: Arc<Queue>,
    ask_roots: bool,
    state: Arc<Mutex<State>>,
}

#[derive(Default)]
struct State {
    revision: Option<&'static str>,
    roots: Option<Arc<Roots>>,
    /// Calls under way, by a number of our own, since clients may repeat an id.
    calls: HashMap<u64, (Value, AbortHandle)>,
    started: u64,
}

/// Lists a call as under way for as long as it lives.
struct UnderWay(Arc<Mutex<State>>, u64);

impl Drop for UnderWay {
    fn drop(&mut self) {
        self.0.lock().calls.remove(&self.1);
    }
}

impl Client {
    /// A client that has said nothing yet.
    pub fn new(service: Arc<dyn Service>, queue: Arc<Queue>, ask_roots: bool) -> Self {
        Self { service, queue, ask_roots, state: Arc::default() }
    }

    /// Takes a message or a batch of `size` bytes. Calls are in line when this returns.
    pub fn receive(&self, message: Value, size: usize, outlet: &Outlet) -> Answer {
        let Value::Array(batch) = message else { return self.receive_one(message, size, outlet) };
        let refuse = |why: String| Answer::Now(Error::new(INVALID_REQUEST, why).response(&Value::Null));
        if self.state.lock().revision.is_some_and(|revision| revision != BATCHING) {
            return refuse(format!("Only revision {BATCHING} has batches; send each message by itself"));
        }
        if !(1..=MAX_BATCH).contains(&batch.len()) {
            return refuse(format!("A batch holds 1 to {MAX_BATCH} messages"));
        }
        let size = size / batch.len();
        let answers = join_all(batch.into_iter().map(|message| self.receive_one(message, size, outlet).wait()));
        Answer::Later(Box::pin(answers.map(|answers| {
            let answers: Vec<_> = answers.into_iter().flatten().collect();
            (!answers.is_empty()).then(|| answers.into())
        })))
    }

    fn receive_one(&self, mut message: Value, size: usize, outlet: &Outlet) -> Answer {
        let (id, method) = match wire::classify(&message) {
            Kind::Request { id, method } => (id.clone(), method.to_owned()),
            Kind::Invalid(response) => return Answer::Now(response),
            Kind::Notification(method) => {
                self.notified(method, &message["params"]);
                return Answer::None;
            }
            Kind::Response(_) => {
                if let Some(roots) = &self.state.lock().roots {
                    roots.hear(&message);
                }
                return Answer::None;
            }
        };
        let answer = wire::is_modern(&message).and_then(|modern| {
            let params = &mut message["params"];
            if method == CALL {
                return self.call(id.clone(), params, modern, size, outlet);
            }
            let result = methods::answer(&*self.service, &method, params, modern)?;
            if method == "initialize" {
                let mut state = self.state.lock();
                state.revision = Some(wire::negotiate(&params["protocolVersion"]));
                state.roots = (self.ask_roots && params["capabilities"]["roots"].is_object()).then(Arc::default);
            }
            Ok(Answer::Now(methods::respond(&id, &method, modern, Ok(result))))
        });
        answer.unwrap_or_else(|error| Answer::Now(error.response(&id)))
    }

    fn notified(&self, method: &str, params: &Value) {
        let mut state = self.state.lock();
        match method {
            "notifications/cancelled" => state.calls.retain(|_, (id, call)| {
                let cancelled = *id == params["requestId"];
                if cancelled {
                    call.abort();
                }
                !cancelled
            }),
            "notifications/roots/list_changed" => {
                if let Some(roots) = &state.roots {
                    roots.forget();
                }
            }
            _ => {}
        }
    }

    fn call(&self, id: Value, params: &mut Value, modern: bool, size: usize, outlet: &Outlet) -> Result<Answer, Error> {
        let mut call = methods::take_call(&*self.service, params)?;
        let mut state = self.state.lock();
        state.started += 1;
        let number = state.started;
        let token = &params["_meta"]["progressToken"];
        call.progress = (token.is_string() || token.is_number()).then(|| self.progress(number, token.clone(), outlet));
        let roots = state.roots.clone().filter(|_| !modern);
        if let Some(question) = roots.as_ref().and_then(|roots| roots.question()) {
            let _ = outlet.try_send(question);
        }
        let (result, cancel) = abortable(self.queue.submit(call, size, roots));
        state.calls.insert(number, (id.clone(), cancel));
        let under_way = UnderWay(Arc::clone(&self.state), number);
        Ok(Answer::Later(Box::pin(async move {
            let result = result.await.ok()?;
            drop(under_way);
            Some(methods::respond(&id, CALL, modern, Ok(methods::call_result(result))))
        })))
    }

    /// Numbers a call's reports, and drops any that come after its end or that the client has no room for.
    fn progress(&self, call: u64, token: Value, outlet: &Outlet) -> Progress {
        let (state, outlet, sent) = (Arc::clone(&self.state), outlet.downgrade(), Mutex::new(0_u64));
        Arc::new(move |words| {
            let Some(outlet) = outlet.upgrade().filter(|_| state.lock().calls.contains_key(&call)) else { return };
            let mut sent = sent.lock();
            *sent += 1;
            let params = json!({"progressToken": token, "progress": *sent, "message": words});
            let _ = outlet.try_send(wire::notification("notifications/progress", params));
        })
    }
}
