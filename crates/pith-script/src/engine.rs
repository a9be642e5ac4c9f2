//! The thread that runs one script, within its limits.

use std::cell::Cell;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use rquickjs::{CatchResultExt, CaughtError, Context, Ctx, Function, Module, Object, Runtime};
use serde::Deserialize;
use serde_json::Value;
use tokio::sync::mpsc::UnboundedSender;

use crate::history::Input;
use crate::natives::natives;
use crate::{Ending, History, Message, Returned, Thrown};

/// How long a script may compute without waiting for the browser or a timer. Sorting a million rows takes less.
pub const LONGEST_COMPUTATION: Duration = Duration::from_secs(5);
/// In bytes: room for a table of several hundred thousand rows.
pub const MOST_MEMORY: usize = 128 << 20;
/// In bytes: a few thousand nested calls. The thread has several times as much, so the engine's check comes first.
const MOST_STACK: usize = 1 << 20;
const THREAD_STACK: usize = 8 << 20;

/// The modules of the script API, each after those that it imports.
const MODULES: [(&str, &str); 17] = [
    ("clock.js", include_str!("../api/clock.js")),
    ("values.js", include_str!("../api/values.js")),
    ("host.js", include_str!("../api/host.js")),
    ("missing.js", include_str!("../api/missing.js")),
    ("operation.js", include_str!("../api/operation.js")),
    ("event-wait.js", include_str!("../api/event-wait.js")),
    ("url.js", include_str!("../api/url.js")),
    ("selectors.js", include_str!("../api/selectors.js")),
    ("events.js", include_str!("../api/events.js")),
    ("moment.js", include_str!("../api/moment.js")),
    ("tab.js", include_str!("../api/tab.js")),
    ("query.js", include_str!("../api/query.js")),
    ("locator.js", include_str!("../api/locator.js")),
    ("input.js", include_str!("../api/input.js")),
    ("page.js", include_str!("../api/page.js")),
    ("expect.js", include_str!("../api/expect.js")),
    ("pith.js", include_str!("../api/pith.js")),
];
const MAIN: &str = include_str!("../api/main.js");

/// The engine's ends of the channels to its host.
pub(crate) struct Link {
    pub inbox: Receiver<String>,
    pub outbox: UnboundedSender<Message>,
    pub is_dropped: Arc<AtomicBool>,
}

/// Where a script stands once it has nothing more to compute, as `report` in `api/main.js` gives it.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Report {
    printed: Vec<String>,
    /// A request that it has not reported before.
    request: Option<Value>,
    is_waiting: bool,
    /// Milliseconds until its next timer.
    next_timer: Option<f64>,
    end: Option<End>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum End {
    Returned(Returned),
    Malformed(Thrown),
    OutOfMemory,
    /// `inputs` is how many inputs it had had when its operation failed.
    Threw {
        thrown: Thrown,
        inputs: usize,
    },
}

pub(crate) fn spawn(history: History, link: Link) {
    let outbox = link.outbox.clone();
    let end = move |outbox: &UnboundedSender<Message>, ending| drop(outbox.send(Message::Ended(Box::new(ending))));
    let thread = std::thread::Builder::new().name("script".into()).stack_size(THREAD_STACK);
    let spawned = thread.spawn(move || {
        let ending = run(history, &link).unwrap_or_else(|error| Ending::Broken(error.to_string()));
        end(&link.outbox, ending);
    });
    if let Err(error) = spawned {
        end(&outbox, Ending::Broken(error.to_string()));
    }
}

fn run(history: History, link: &Link) -> rquickjs::Result<Ending> {
    let runtime = Runtime::new()?;
    runtime.set_memory_limit(MOST_MEMORY);
    runtime.set_max_stack_size(MOST_STACK);
    let awake_since = Rc::new(Cell::new(Instant::now()));
    let (since, is_dropped) = (awake_since.clone(), link.is_dropped.clone());
    let must_stop = move || is_dropped.load(Ordering::Relaxed) || since.get().elapsed() > LONGEST_COMPUTATION;
    runtime.set_interrupt_handler(Some(Box::new(must_stop.clone())));
    runtime.set_host_promise_rejection_tracker(Some(Box::new(|_, _, reason, is_handled| {
        // `api/operation.js` looks at this to find the failures that nothing awaited.
        if let Some(error) = reason.as_object() {
            let _ = error.set("isUnhandled", !is_handled);
        }
    })));
    Ok(Context::full(&runtime)?.with(|ctx| {
        let outcome = drive(&ctx, history, link, &awake_since, &must_stop).catch(&ctx);
        match outcome {
            Ok(ending) => ending,
            Err(_) if must_stop() => Ending::ComputedTooLong,
            Err(error) if is_out_of_memory(&error) => Ending::OutOfMemory,
            Err(error) => Ending::Broken(error.to_string()),
        }
    }))
}

/// With no memory for an error either, the engine throws null.
fn is_out_of_memory(error: &CaughtError) -> bool {
    match error {
        CaughtError::Error(error) => matches!(error, rquickjs::Error::Allocation),
        CaughtError::Exception(exception) => exception.message().is_some_and(|message| message == "out of memory"),
        CaughtError::Value(value) => value.is_null(),
    }
}

fn load_api<'js>(ctx: &Ctx<'js>) -> rquickjs::Result<Object<'js>> {
    for (name, source) in MODULES {
        Module::declare(ctx.clone(), name, source)?;
    }
    let (main, evaluated) = Module::declare(ctx.clone(), "main.js", MAIN)?.eval()?;
    evaluated.finish::<()>()?;
    main.namespace()
}

/// Runs the script to its end. As long as the history has its next input, the host hears nothing of it.
fn drive(
    ctx: &Ctx<'_>,
    mut history: History,
    link: &Link,
    awake_since: &Cell<Instant>,
    must_stop: &impl Fn() -> bool,
) -> rquickjs::Result<Ending> {
    let api = load_api(ctx)?;
    let (wake, report): (Function, Function) = (api.get("wake")?, api.get("report")?);
    api.get::<_, Function>("start")?.call::<_, ()>((natives(ctx)?, history.source.as_str(), history.setup()))?;
    let mut unsent = None;
    for index in 0.. {
        // What a job throws has rejected its promise, unless the engine was interrupted.
        while ctx.drain_jobs().is_err() && !must_stop() {}
        if must_stop() {
            break;
        }
        let report = serde_json::from_str::<Report>(&report.call::<_, String>(())?);
        let Report { printed, request, is_waiting, next_timer, end } = match report {
            Ok(report) => report,
            Err(error) => return Ok(Ending::Broken(error.to_string())),
        };
        unsent = request.or(unsent).filter(|_| is_waiting);
        let input = match history.input(index) {
            Some(earlier) => earlier,
            None => {
                for line in printed {
                    let _ = link.outbox.send(Message::Printed(line));
                }
                if let Some(end) = end {
                    return Ok(ending(end, history));
                }
                if let Some(request) = unsent.take() {
                    let _ = link.outbox.send(Message::Request(request));
                }
                match next_input(link, is_waiting, next_timer, &mut history) {
                    Some(input) => input,
                    None => return Ok(Ending::Stalled),
                }
            }
        };
        awake_since.set(Instant::now());
        wake.call::<_, ()>((input.at, input.answer))?;
    }
    Ok(Ending::ComputedTooLong)
}

/// Waits for the host's answer or the script's next timer. `None` if neither can come.
fn next_input(link: &Link, is_waiting: bool, next_timer: Option<f64>, history: &mut History) -> Option<Input> {
    // While the host works, timers wait too: so a script that the host has paused stands still.
    let received = match next_timer {
        _ if is_waiting => link.inbox.recv().map_err(RecvTimeoutError::from),
        Some(ms) => link.inbox.recv_timeout(Duration::try_from_secs_f64(ms / 1000.0).unwrap_or_default()),
        None => return None,
    };
    match received {
        Ok(answer) => Some(history.record(Some(answer))),
        Err(RecvTimeoutError::Timeout) => Some(history.record(None)),
        Err(RecvTimeoutError::Disconnected) => None,
    }
}

fn ending(end: End, mut history: History) -> Ending {
    match end {
        End::Returned(value) => Ending::Returned(value),
        End::Malformed(thrown) => Ending::Malformed(thrown),
        End::OutOfMemory => Ending::OutOfMemory,
        End::Threw { thrown, inputs } => match thrown.operation {
            Some(operation) if history.is_whole() => {
                history.truncate(inputs);
                history.failed = operation;
                Ending::Threw(thrown, Some(history))
            }
            _ => Ending::Threw(thrown, None),
        },
    }
}
