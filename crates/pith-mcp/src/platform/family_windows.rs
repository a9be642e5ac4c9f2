//! A child and all that it starts, as a process tree.

use std::io;

use tokio::process::{Child, Command};

/// Processes that are ended together.
pub struct Family;

impl Family {
    /// Starts the first of them.
    pub fn spawn(command: &mut Command) -> io::Result<(Child, Self)> {
        Ok((command.spawn()?, Self))
    }

    /// Kills those that are left, if the first still is: after that its id may be another program's.
    pub async fn end(&mut self, first: &Child) {
        if let Some(root) = first.id() {
            let _ = Command::new("taskkill").args(["/T", "/F", "/PID", &root.to_string()]).output().await;
        }
    }
}
