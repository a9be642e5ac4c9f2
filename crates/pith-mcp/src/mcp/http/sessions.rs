//! The clients of one server, and the cap on how many hold a browser.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use futures_util::future::join_all;
use parking_lot::Mutex;
use tokio::time::Instant;

use crate::mcp::client::Client;
use crate::mcp::queue::{Queue, failure};
use crate::mcp::{Service, ToolResult};

/// The most sessions remembered beyond those that hold a browser. Many clients never end theirs.
pub const MAX_DORMANT: usize = 4096;
/// When the server is full, a client idle for this long gives up its browser.
const YIELD_AFTER: Duration = Duration::from_secs(300);

/// A client with its id: an `Mcp-Session-Id`, or the handle of the modern revision.
pub struct Session {
    /// Unguessable.
    pub id: String,
    /// The client.
    pub client: Client,
    presence: Mutex<Presence>,
}

struct Presence {
    seen: Instant,
    /// Its open GET streams; `None` if it never opened one.
    streams: Option<usize>,
}

impl Session {
    /// Whether it kept a stream open and no longer does, which is how SDKs leave without a DELETE.
    fn has_left(&self) -> bool {
        self.presence.lock().streams == Some(0)
    }
}

/// Counts as an open stream of a session while it lives.
pub struct Listening(std::sync::Weak<Session>);

impl Listening {
    /// Starts counting.
    pub fn new(session: &Arc<Session>) -> Self {
        *session.presence.lock().streams.get_or_insert(0) += 1;
        Self(Arc::downgrade(session))
    }

    /// Whether the session still exists.
    pub fn is_alive(&self) -> bool {
        self.0.strong_count() > 0
    }
}

impl Drop for Listening {
    fn drop(&mut self) {
        if let Some(session) = self.0.upgrade() {
            let mut presence = session.presence.lock();
            if let Some(streams) = &mut presence.streams {
                *streams -= 1;
            }
        }
    }
}

/// How sessions are made.
pub struct Rules {
    /// The most clients that hold a browser at once.
    pub max_clients: usize,
    /// How long a browser is held without a call.
    pub idle: Option<Duration>,
    /// Whether clients are asked for their roots.
    pub ask_roots: bool,
    /// Whether all clients use one context. A newcomer then goes on where a client that has left stopped.
    pub shared: bool,
}

/// Every session.
pub struct Sessions {
    service: Arc<dyn Service>,
    rules: Rules,
    /// With a shared context, the one worker of the clients that cannot be told apart.
    shared: Option<Arc<Queue>>,
    /// With a shared context, the workers of sessions that have ended, latest last.
    left: Mutex<Vec<Arc<Queue>>>,
    all: Mutex<HashMap<String, Arc<Session>>>,
}

impl Sessions {
    /// None yet.
    pub fn new(service: Arc<dyn Service>, rules: Rules) -> Self {
        let shared = rules.shared.then(|| Arc::new(Queue::among_many(service.worker(), rules.idle)));
        Self { service, rules, shared, left: Mutex::default(), all: Mutex::default() }
    }

    /// Whether all clients use one context, so that those without sessions need not be told apart.
    pub fn are_shared(&self) -> bool {
        self.shared.is_some()
    }

    /// A session that nothing can find until it is kept.
    pub fn create(&self, id: String) -> Arc<Session> {
        self.served_by(id, self.inherited().unwrap_or_else(|| self.fresh_worker()))
    }

    /// A session that will not be kept, and so must take over nobody's tabs.
    pub fn passing(&self) -> Arc<Session> {
        self.served_by(String::new(), self.fresh_worker())
    }

    fn fresh_worker(&self) -> Arc<Queue> {
        Arc::new(Queue::among_many(self.service.worker(), self.rules.idle))
    }

    /// A session for one call in a shared context, from a client that has none.
    pub fn nameless(&self) -> Arc<Session> {
        self.shared.clone().map_or_else(|| self.passing(), |queue| self.served_by(String::new(), queue))
    }

    /// The worker of a client that has left a shared context, with its tabs: many connect anew for every call.
    fn inherited(&self) -> Option<Arc<Queue>> {
        self.shared.as_ref()?;
        self.left.lock().pop().or_else(|| {
            let mut all = self.all.lock();
            let gone = all.values().filter(|session| session.has_left());
            let (_, id) = gone.filter_map(|session| Some((session.client.queue.idle_for()?, &session.id))).min()?;
            let id = id.clone();
            Some(Arc::clone(&all.remove(&id)?.client.queue))
        })
    }

    fn served_by(&self, id: String, queue: Arc<Queue>) -> Arc<Session> {
        let client = Client::new(Arc::clone(&self.service), queue, self.rules.ask_roots);
        Arc::new(Session { id, client, presence: Mutex::new(Presence { seen: Instant::now(), streams: None }) })
    }

    /// Remembers a session, forgetting the dormant one unheard of for longest if there are too many.
    pub fn keep(&self, session: &Arc<Session>) {
        let mut all = self.all.lock();
        if all.len() >= MAX_DORMANT + self.rules.max_clients {
            let dormant = all.values().filter(|session| !session.client.queue.is_awake());
            if let Some(id) = dormant.min_by_key(|session| session.presence.lock().seen).map(|old| old.id.clone()) {
                all.remove(&id);
            }
        }
        all.insert(session.id.clone(), Arc::clone(session));
    }

    /// The session with this id.
    pub fn find(&self, id: &str) -> Option<Arc<Session>> {
        let session = self.all.lock().get(id).cloned()?;
        session.presence.lock().seen = Instant::now();
        Some(session)
    }

    /// Makes room for a call of this session, or gives the result that refuses it.
    pub fn admit(&self, session: &Session) -> Result<(), ToolResult> {
        if session.client.queue.is_awake() {
            return Ok(());
        }
        let all = self.all.lock();
        let awake: Vec<_> = all.values().filter(|other| other.client.queue.is_awake()).collect();
        if awake.len() < self.rules.max_clients {
            return Ok(());
        }
        let idle = awake.iter().filter_map(|other| Some(((other.has_left(), other.client.queue.idle_for()?), other)));
        match idle.max_by_key(|(claim, _)| *claim) {
            Some(((left, idle), other)) if left || idle >= YIELD_AFTER => {
                other.client.queue.release_browser();
                Ok(())
            }
            // A tab in a shared context costs too little to refuse a client for it.
            _ if self.are_shared() => Ok(()),
            _ => Err(failure(format!(
                "Not run: the server is at its limit of {} clients. Try again when one has left, or raise --max-clients.",
                self.rules.max_clients
            ))),
        }
    }

    /// Ends a session.
    pub async fn end(&self, session: &Session) {
        let was_kept = self.all.lock().remove(&session.id).is_some();
        if !self.are_shared() || !session.client.queue.is_awake() {
            session.client.queue.close().await;
        } else if was_kept {
            self.left.lock().push(Arc::clone(&session.client.queue));
        }
    }

    /// Ends them all.
    pub async fn close(&self) {
        let all = std::mem::take(&mut *self.all.lock());
        let left = std::mem::take(&mut *self.left.lock());
        let queues = all.values().map(|session| &session.client.queue).chain(&self.shared).chain(&left);
        join_all(queues.map(|queue| queue.close())).await;
    }
}
