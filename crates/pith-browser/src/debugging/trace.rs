//! The few facts of a performance trace that say why a page is slow.

use std::collections::HashMap;
use std::time::Duration;

use serde_json::Value;

use crate::connection::text;

/// In microseconds. A task that holds the main thread for longer delays input that a person notices.
const LONG_TASK: u64 = 50_000;
/// In microseconds. A shorter call is not what makes a task long.
const SHORTEST_CALL: u64 = 5_000;
/// Only lines with one of these are parsed, since a trace has up to millions of events.
const NAMES: [&str; 9] = [
    "\"RunTask\"",
    "\"EvaluateScript\"",
    "\"FunctionCall\"",
    "\"CrRendererMain\"",
    "\"navigationStart\"",
    "\"firstContentfulPaint\"",
    "\"largestContentfulPaint::Candidate\"",
    "\"renderBlocking\"",
    "\"ResourceFinish\"",
];

/// A process and one of its threads.
type Thread = (u64, u64);

/// A task that held the page up.
#[derive(Clone, Debug)]
pub struct LongTask {
    /// For how long.
    pub took: Duration,
    /// The script that ran longest in it, and the function if it has a name.
    pub script: Option<(String, String)>,
}

/// What a trace says of the last page that was loaded in it.
#[derive(Clone, Debug, Default)]
pub struct TraceSummary {
    /// When something was first painted.
    pub first_paint: Option<Duration>,
    /// When the largest thing was, and its element.
    pub largest_paint: Option<(Duration, String)>,
    /// The requests that painting waited for, with how long they took; slowest first.
    pub blocking: Vec<(String, Duration)>,
    /// The long tasks of the whole trace, longest first.
    pub long_tasks: Vec<LongTask>,
}

/// Gathers a summary from the lines of a trace, which come in no order of time.
#[derive(Default)]
pub struct Trace {
    main_threads: Vec<Thread>,
    tasks: Vec<Value>,
    calls: Vec<Value>,
    navigations: Vec<Value>,
    paints: Vec<Value>,
    blocking: Vec<Value>,
    /// When each request finished.
    finished: HashMap<String, u64>,
}

fn number(event: &Value, field: &str) -> u64 {
    event[field].as_u64().unwrap_or(0)
}

fn thread(event: &Value) -> Thread {
    (number(event, "pid"), number(event, "tid"))
}

fn data<'a>(event: &'a Value, field: &str) -> &'a Value {
    &event["args"]["data"][field]
}

impl Trace {
    /// Takes one line, on which Chromium writes one event.
    pub fn add(&mut self, line: &str) {
        if !NAMES.iter().any(|name| line.contains(name)) {
            return;
        }
        let Some(Ok(event)) = serde_json::Deserializer::from_str(line).into_iter::<Value>().next() else { return };
        match text(&event["name"]) {
            "thread_name" => self.main_threads.push(thread(&event)),
            "RunTask" if number(&event, "dur") > LONG_TASK => self.tasks.push(event),
            "EvaluateScript" | "FunctionCall" if number(&event, "dur") > SHORTEST_CALL => self.calls.push(event),
            "navigationStart" if *data(&event, "isOutermostMainFrame") == true => self.navigations.push(event),
            "firstContentfulPaint" | "largestContentfulPaint::Candidate" => self.paints.push(event),
            "ResourceSendRequest"
                if matches!(text(data(&event, "renderBlocking")), "blocking" | "in_body_parser_blocking") =>
            {
                self.blocking.push(event);
            }
            "ResourceFinish" => {
                self.finished.insert(text(data(&event, "requestId")).into(), number(&event, "ts"));
            }
            _ => {}
        }
    }

    /// What the lines have said.
    pub fn summary(&self) -> TraceSummary {
        let mut long_tasks: Vec<LongTask> = self.tasks.iter().filter_map(|task| self.long_task(task)).collect();
        long_tasks.sort_by_key(|task| std::cmp::Reverse(task.took));
        let loads = self.navigations.iter().filter(|start| text(data(start, "documentLoaderURL")).starts_with("http"));
        let Some(start) = loads.max_by_key(|start| number(start, "ts")) else {
            return TraceSummary { long_tasks, ..TraceSummary::default() };
        };
        let began = number(start, "ts");
        let last = |name: &str| {
            let is_of_page = |paint: &&Value| data(paint, "navigationId") == data(start, "navigationId");
            self.paints
                .iter()
                .filter(is_of_page)
                .filter(|paint| paint["name"] == name)
                .max_by_key(|paint| number(paint, "ts"))
        };
        let since_start = |paint: &Value| Duration::from_micros(number(paint, "ts").saturating_sub(began));
        let timed = |request: &Value| {
            let finished = self.finished.get(text(data(request, "requestId")))?;
            Some((
                text(data(request, "url")).to_owned(),
                Duration::from_micros(finished.checked_sub(number(request, "ts"))?),
            ))
        };
        let is_of_page =
            |request: &&Value| number(request, "ts") >= began && *data(request, "frame") == start["args"]["frame"];
        let mut blocking: Vec<(String, Duration)> = self.blocking.iter().filter(is_of_page).filter_map(timed).collect();
        blocking.sort_by_key(|(_, took)| std::cmp::Reverse(*took));
        TraceSummary {
            first_paint: last("firstContentfulPaint").map(since_start),
            largest_paint: last("largestContentfulPaint::Candidate")
                .map(|paint| (since_start(paint), text(data(paint, "nodeName")).to_owned())),
            blocking,
            long_tasks,
        }
    }

    /// `None` for a task that is not a page's: one of another thread, or of our own scripts, which have no address.
    fn long_task(&self, task: &Value) -> Option<LongTask> {
        let (began, took) = (number(task, "ts"), number(task, "dur"));
        let is_within =
            |call: &&Value| thread(call) == thread(task) && (began..began + took).contains(&number(call, "ts"));
        let script = match self.calls.iter().filter(is_within).max_by_key(|call| number(call, "dur")) {
            Some(call) if text(data(call, "url")).is_empty() => return None,
            Some(call) => Some((text(data(call, "url")).to_owned(), text(data(call, "functionName")).to_owned())),
            None => None,
        };
        self.main_threads.contains(&thread(task)).then(|| LongTask { took: Duration::from_micros(took), script })
    }
}
