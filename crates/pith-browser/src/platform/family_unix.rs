//! A child and all that it starts, as a process group with a guard.

use std::io;
use std::process::Stdio;

use tokio::io::AsyncWriteExt;
use tokio::process::{Child, Command};

/// Kills its group on reading a line. If its input just ends, we have died, and the group first gets time to tidy up.
const GUARD: &str = "trap '' TERM; read -r now || { kill -TERM 0; command -p sleep 2; }; kill -KILL 0";

/// Processes that end with us, however we end.
pub struct Family {
    guard: Child,
}

impl Family {
    /// Starts the first of them.
    pub fn spawn(command: &mut Command) -> io::Result<(Child, Self)> {
        let mut guard = Command::new("/bin/sh");
        guard.args(["-c", GUARD]).process_group(0).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        let guard = guard.spawn()?;
        let group = guard.id().and_then(|id| id.try_into().ok()).ok_or(io::ErrorKind::NotFound)?;
        Ok((command.process_group(group).spawn()?, Self { guard }))
    }

    /// The process by which [`super::kill_family`] knows them.
    pub(crate) fn leader(&self, _first: &Child) -> Option<u32> {
        self.guard.id()
    }

    /// Kills those that are left.
    pub async fn end(&mut self, _first: &Child) {
        if let Some(mut input) = self.guard.stdin.take() {
            let _ = input.write_all(b"\n").await;
        }
        let _ = self.guard.wait().await;
    }
}
