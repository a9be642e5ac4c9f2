//! A browser's process: started apart from ours, heard from if it fails, and never left behind.

use std::process::Stdio;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use pith_view::text::inline;
use tokio::io::AsyncReadExt;
use tokio::process::{Child, Command};

use crate::error::{Error, Result};
use crate::platform::{self, Family};
use crate::profile::Held;

/// In bytes: the end of the browser's stderr, where the reason for a failed start is.
const KEPT_STDERR: usize = 4000;
/// The lines of that which an error quotes, and the most characters. Earlier lines are mostly harmless warnings.
const QUOTED_LINES: usize = 3;
const QUOTED_CHARS: usize = 400;
/// How long a browser that did not come up gets to say why and exit.
const TIME_TO_FAIL: Duration = Duration::from_millis(300);
/// How long its last output gets to be read from the pipe.
const TIME_TO_READ_STDERR: Duration = Duration::from_millis(20);

type Spawned = std::io::Result<(Child, Option<Family>)>;

/// A running browser. Dropping it ends it.
pub struct Process {
    child: Child,
    family: Option<Family>,
    stderr: Arc<Mutex<Vec<u8>>>,
}

/// Ends a browser that we started, if there is one: `ask` has it close, and its profile is then let go.
pub async fn close(owned: &Mutex<Option<(Process, Held)>>, ask: impl FnOnce()) {
    let Some((mut process, profile)) = owned.lock().take() else { return };
    ask();
    process.end(profile.time_to_close()).await;
}

impl Process {
    /// Starts it, with none of our standard streams.
    pub fn spawn(command: &mut Command) -> Result<Self> {
        Self::start(command, |command| Ok((command.spawn()?, None)))
    }

    /// As [`Process::spawn`], for a browser that would not notice if we were killed.
    pub fn spawn_guarded(command: &mut Command) -> Result<Self> {
        Self::start(command, |command| Family::spawn(command).map(|(child, family)| (child, Some(family))))
    }

    fn start(command: &mut Command, spawn: fn(&mut Command) -> Spawned) -> Result<Self> {
        platform::set_apart(command);
        let started = spawn(command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::piped()));
        let program = command.as_std().get_program().display();
        let (mut child, family) = started
            .map_err(|error| Error::Launch(format!("cannot start {program} ({error}); check --executable-path")))?;
        let stderr = Arc::new(Mutex::new(Vec::new()));
        if let Some(mut stream) = child.stderr.take() {
            let kept = stderr.clone();
            tokio::spawn(async move {
                let mut chunk = [0; 2048];
                while let Ok(length @ 1..) = stream.read(&mut chunk).await {
                    let mut kept = kept.lock();
                    kept.extend(&chunk[..length]);
                    let excess = kept.len().saturating_sub(KEPT_STDERR);
                    kept.drain(..excess);
                }
            });
        }
        Ok(Self { child, family, stderr })
    }

    /// Whether it has not ended.
    pub fn is_running(&mut self) -> bool {
        matches!(self.child.try_wait(), Ok(None))
    }

    /// The end of what it has written to stderr.
    pub fn stderr(&self) -> String {
        String::from_utf8_lossy(&self.stderr.lock()).into_owned()
    }

    /// The error for a browser that did not come up, from its last words.
    pub async fn failure(mut self) -> Error {
        self.end(TIME_TO_FAIL).await;
        tokio::time::sleep(TIME_TO_READ_STDERR).await;
        let said = self.stderr();
        let advice = match said.to_lowercase() {
            said if said.contains("sandbox") => "where its sandbox cannot run, as in many containers, add --no-sandbox",
            said if said.contains("display") => "there is no display for a window, so leave out --headed",
            said if said.contains("singleton") && said.contains("permission denied") => {
                "it may not write to its profile (a snap cannot use hidden folders); name another with --user-data-dir"
            }
            said if said.contains("in use") || said.contains("singleton") => "its profile is in use; try --isolated",
            _ => "run `pith doctor`",
        };
        let last: Vec<&str> = said.lines().filter(|line| !line.contains("dbus")).rev().take(QUOTED_LINES).collect();
        let last = inline(&last.into_iter().rev().collect::<Vec<_>>().join(" "), QUOTED_CHARS);
        Error::Launch(format!(
            "the browser did not start; {advice}. It said: {}",
            if last.is_empty() { "nothing" } else { &last }
        ))
    }

    /// Gives it so long to end by itself, and then ends it.
    pub async fn end(&mut self, grace: Duration) {
        if grace.is_zero() || tokio::time::timeout(grace, self.child.wait()).await.is_err() {
            self.kill();
            let _ = self.child.wait().await;
        }
    }

    fn kill(&self) {
        let leader = self.family.as_ref().map_or(self.child.id(), |family| family.leader(&self.child));
        if let Some(leader) = leader {
            platform::kill_family(leader);
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
    }
}
