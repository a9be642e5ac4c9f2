//! One client's calls, run by one worker in the order they came.

use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::time::Duration;

use futures_util::FutureExt;
use parking_lot::Mutex;
use tokio::sync::{Mutex as AsyncMutex, OwnedMutexGuard, OwnedSemaphorePermit, Semaphore, mpsc, oneshot, watch};
use tokio::time::{Instant, timeout};

use super::backlog::{Backlog, MAX_UNREAD};
use super::roots::Roots;
use super::thread::on_own_thread;
use super::{ToolCall, ToolResult, Worker};

/// The most calls that may wait at once.
pub const MAX_CALLS: usize = 1024;
/// The most bytes that waiting calls may hold.
pub const MAX_BYTES: usize = 64 << 20;
/// How long a worker gets to free what it holds.
const FREEING: Duration = Duration::from_secs(5);

/// Whom the process serves, which decides whether a queue may hold others up.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Serving {
    /// Calls run on the runtime's thread, and wait while the client leaves its replies unread.
    OneClient,
    /// Each call runs on a thread of its own, and is refused while the client leaves its replies unread.
    ManyClients,
}

enum Job {
    Call { call: ToolCall, roots: Option<Arc<Roots>>, done: oneshot::Sender<ToolResult>, room: OwnedSemaphorePermit },
    ReleaseBrowser,
}

/// A worker and the calls that wait for it. Dropping it closes the worker.
pub struct Queue {
    /// The replies that the client has yet to read. Its transport counts them here.
    pub backlog: Backlog,
    /// Bounded by `room`, of which each call holds a share.
    jobs: mpsc::UnboundedSender<Job>,
    room: Arc<Semaphore>,
    /// When a call last came or ended; `None` while the worker holds no browser.
    used: Arc<Mutex<Option<Instant>>>,
    stop: watch::Sender<()>,
}

impl Queue {
    /// Starts serving the calls of the process's only client. The worker rests after `idle` without one.
    pub fn new(worker: Box<dyn Worker>, idle: Option<Duration>) -> Self {
        Self::start(worker, idle, Serving::OneClient)
    }

    /// The same for one client of many, which must not hold up the others.
    pub fn among_many(worker: Box<dyn Worker>, idle: Option<Duration>) -> Self {
        Self::start(worker, idle, Serving::ManyClients)
    }

    fn start(worker: Box<dyn Worker>, idle: Option<Duration>, serving: Serving) -> Self {
        let (jobs, waiting) = mpsc::unbounded_channel();
        let (stop, mut stopped) = watch::channel(());
        let used = Arc::default();
        let backlog = Backlog::default();
        let worker = Arc::new(AsyncMutex::new(worker));
        let mut runner = Runner { worker, waiting, used: Arc::clone(&used), idle, serving, backlog: backlog.clone() };
        tokio::spawn(async move {
            tokio::select! {
                biased;
                _ = stopped.changed() => {}
                () = runner.run() => {}
            }
            free(runner.worker.lock().await.close()).await;
            drop(stopped);
        });
        Self { backlog, jobs, room: Arc::new(Semaphore::new(MAX_BYTES)), used, stop }
    }

    /// Puts a call of `size` bytes in line at once. Dropping the future cancels it, whether it waits or runs.
    pub fn submit(
        &self,
        call: ToolCall,
        size: usize,
        roots: Option<Arc<Roots>>,
    ) -> impl Future<Output = ToolResult> + Send + use<> {
        let (done, result) = oneshot::channel();
        let weight = size.clamp(MAX_BYTES / MAX_CALLS, MAX_BYTES) as u32;
        match Arc::clone(&self.room).try_acquire_many_owned(weight) {
            Ok(room) => {
                *self.used.lock() = Some(Instant::now());
                let _ = self.jobs.send(Job::Call { call, roots, done, room });
            }
            Err(_) => {
                let limit = format!("{MAX_CALLS} calls or {} MB", MAX_BYTES >> 20);
                let _ = done.send(failure(format!("Not run: {limit} are waiting. Send it again after their replies.")));
            }
        }
        result.map(|result| result.unwrap_or_else(|_| failure("The session was closed before this call finished.")))
    }

    /// Whether the worker has a call, or holds what an earlier one took.
    pub fn is_awake(&self) -> bool {
        self.used.lock().is_some()
    }

    /// Whether a call is running or waiting.
    pub fn is_busy(&self) -> bool {
        self.room.available_permits() < MAX_BYTES
    }

    /// How long an awake worker has had nothing to do.
    pub fn idle_for(&self) -> Option<Duration> {
        self.used.lock().filter(|_| !self.is_busy()).map(|used| used.elapsed())
    }

    /// Has the worker rest now, if it is idle.
    pub fn release_browser(&self) {
        if self.idle_for().is_some() {
            *self.used.lock() = None;
            let _ = self.jobs.send(Job::ReleaseBrowser);
        }
    }

    /// Drops every call and waits for the worker to close.
    pub async fn close(&self) {
        self.stop.send_replace(());
        self.stop.closed().await;
    }
}

/// A failed call's result.
pub fn failure(text: impl Into<String>) -> ToolResult {
    ToolResult { text: text.into(), image: None, is_error: true }
}

struct Runner {
    /// A call holds the lock until it has really stopped, which on another thread is some time after it is cancelled.
    worker: Arc<AsyncMutex<Box<dyn Worker>>>,
    waiting: mpsc::UnboundedReceiver<Job>,
    used: Arc<Mutex<Option<Instant>>>,
    idle: Option<Duration>,
    serving: Serving,
    backlog: Backlog,
}

impl Runner {
    async fn run(&mut self) {
        while let Some(job) = self.next().await {
            let Job::Call { call, roots, mut done, room } = job else {
                free(self.worker.lock().await.release_browser()).await;
                continue;
            };
            let result = tokio::select! {
                biased;
                () = done.closed() => None,
                result = self.call(call, roots) => Some(result),
            };
            let is_awake = self.worker.lock().await.is_awake();
            *self.used.lock() = (is_awake || !self.waiting.is_empty()).then(Instant::now);
            drop(room);
            if let Some(result) = result {
                let _ = done.send(result);
                // The reply leaves before the next call can report progress.
                tokio::task::yield_now().await;
            }
        }
    }

    async fn next(&mut self) -> Option<Job> {
        let Some(idle) = self.idle.filter(|_| self.used.lock().is_some()) else { return self.waiting.recv().await };
        timeout(idle, self.waiting.recv()).await.unwrap_or_else(|_| {
            *self.used.lock() = None;
            Some(Job::ReleaseBrowser)
        })
    }

    async fn call(&mut self, mut call: ToolCall, roots: Option<Arc<Roots>>) -> ToolResult {
        if let Some(roots) = roots {
            call.roots = roots.folders().await;
        }
        if self.serving == Serving::OneClient {
            self.backlog.room_for_work().await;
        } else if self.backlog.is_full() {
            let unread = format!("{} MB of earlier replies are unread", MAX_UNREAD >> 20);
            return failure(format!("Not run: {unread}. Read them or close their connections, then send it again."));
        }
        let work = call_catching_panics(Arc::clone(&self.worker).lock_owned().await, call);
        match self.serving {
            Serving::OneClient => work.await,
            Serving::ManyClients => on_own_thread(work).await.unwrap_or_else(|error| {
                failure(format!("Not run: the server cannot start a thread ({error}). Try again when it is less busy."))
            }),
        }
    }
}

async fn call_catching_panics(mut worker: OwnedMutexGuard<Box<dyn Worker>>, call: ToolCall) -> ToolResult {
    let name = call.name.clone();
    // The panic's own words stay out of the reply, as they could quote a secret.
    AssertUnwindSafe(worker.call(call)).catch_unwind().await.unwrap_or_else(|_| {
        failure(format!(
            "{name} hit a bug in pith, which is in the server's log. Check the page before you repeat an action."
        ))
    })
}

/// Neither a hang nor a panic while freeing may take the queue down.
async fn free(work: impl Future<Output = ()>) {
    let _ = timeout(FREEING, AssertUnwindSafe(work).catch_unwind()).await;
}
