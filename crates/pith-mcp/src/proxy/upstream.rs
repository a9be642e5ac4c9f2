//! The server behind the proxy, as a child process.

use std::process::{ExitStatus, Stdio};
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use pith_browser::Family;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::process::{Child, ChildStderr, ChildStdout, Command};
use tokio::task::JoinHandle;
use tokio::time::{Instant, timeout, timeout_at};

use super::flags::Plan;
use crate::mcp::backlog::{Backlog, Outbox};
use crate::mcp::wire::{Line, Lines};

/// The longest message taken from upstream.
const MAX_REPLY: usize = 256 << 20;
/// How much of the end of its stderr an error shows.
const STDERR_BYTES: usize = 1500;
/// How long it gets to close its browser, and how long its last output gets to arrive.
const GRACE: Duration = Duration::from_millis(1500);
const LAST_WORDS: Duration = Duration::from_millis(200);

/// Why there is no upstream.
#[derive(Debug, thiserror::Error)]
pub enum Gone {
    #[error(
        "Playwright MCP could not be started: {program}: {cause}. Install Node.js, which has npx, or give the \
         server's command after `--`."
    )]
    Missing { program: String, cause: String },
    #[error(
        "Playwright MCP has ended ({}), and its pages with it. The next call starts it again. {}",
        .status.map_or("it closed its output".into(), |status| status.to_string()),
        if .stderr.is_empty() { "Its stderr was empty.".into() } else { format!("The end of its stderr:\n{}", .stderr) }
    )]
    Ended { status: Option<ExitStatus>, stderr: String },
}

/// A running server.
pub struct Upstream {
    child: Child,
    family: Family,
    input: Option<Outbox>,
    output: Lines<ChildStdout>,
    stderr: Arc<Mutex<Vec<u8>>>,
    copying: JoinHandle<()>,
    /// When to stop reading, since a process that it started may hold its output open.
    deadline: Option<Instant>,
}

impl Upstream {
    /// Starts it. What it is sent counts towards `backlog` until it has read it.
    pub fn start(plan: &Plan, backlog: Backlog) -> Result<Self, Gone> {
        let missing = |cause: String| Gone::Missing { program: plan.program.to_string_lossy().into(), cause };
        // On Windows npx is a script, which only a search of PATHEXT finds.
        let program = which::which(&plan.program).map_err(|_| missing("no such program".into()))?;
        let mut command = Command::new(program);
        command.args(&plan.args).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).kill_on_drop(true);
        let (mut child, family) = Family::spawn(&mut command).map_err(|error| missing(error.to_string()))?;
        let (Some(stdin), Some(stdout), Some(errors)) = (child.stdin.take(), child.stdout.take(), child.stderr.take())
        else {
            return Err(missing("it has no pipes".into()));
        };
        let stderr = Arc::<Mutex<Vec<u8>>>::default();
        let copying = tokio::spawn(copy_stderr(errors, stderr.clone()));
        let (input, writing) = Outbox::new(stdin, backlog);
        tokio::spawn(writing);
        let output = Lines::new(stdout, MAX_REPLY);
        Ok(Self { child, family, input: Some(input), output, stderr, copying, deadline: None })
    }

    /// Queues a line. If it cannot be delivered, `next` soon ends.
    pub fn send(&self, line: Vec<u8>) {
        if let Some(input) = &self.input {
            input.send(line);
        }
    }

    /// Ends its input, which asks it to exit.
    pub fn hang_up(&mut self) {
        self.input = None;
        self.deadline.get_or_insert(Instant::now() + GRACE);
    }

    /// Its next line; `None` when it has ended. Safe to cancel.
    pub async fn next(&mut self) -> Option<Line> {
        if self.deadline.is_none() {
            tokio::select! {
                line = self.output.next() => return line.ok()?,
                _ = self.child.wait() => self.deadline = Some(Instant::now() + LAST_WORDS),
            }
        }
        timeout_at(self.deadline?, self.output.next()).await.ok()?.ok()?
    }

    /// Ends it and whatever it started.
    pub async fn finish(mut self) -> Gone {
        self.hang_up();
        let deadline = self.deadline.unwrap_or_else(Instant::now);
        let status = timeout_at(deadline, self.child.wait()).await.ok().and_then(Result::ok);
        self.family.end(&self.child).await;
        let _ = self.child.kill().await;
        let _ = timeout(LAST_WORDS, &mut self.copying).await;
        self.copying.abort();
        let stderr = String::from_utf8_lossy(&self.stderr.lock()).trim().to_owned();
        Gone::Ended { status, stderr }
    }
}

/// Copies its stderr to ours, and keeps the end.
async fn copy_stderr(mut errors: ChildStderr, end: Arc<Mutex<Vec<u8>>>) {
    let (mut ours, mut chunk) = (tokio::io::stderr(), vec![0; 8192]);
    while let Ok(length @ 1..) = errors.read(&mut chunk).await {
        {
            let mut end = end.lock();
            end.extend_from_slice(&chunk[..length]);
            let excess = end.len().saturating_sub(STDERR_BYTES);
            end.drain(..excess);
        }
        let _ = ours.write_all(&chunk[..length]).await;
    }
}
