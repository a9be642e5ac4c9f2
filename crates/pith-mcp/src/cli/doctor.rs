//! `pith doctor`: whether pith works on this machine, and what to fix.

use std::path::Path;
use std::process::ExitCode;
use std::time::Instant;

use clap::Command;
use pith_session::files::Workspace;

use super::{Outcome, look, print};
use crate::settings::Flags;

/// The words appear only if the page's script has run.
const PAGE: &str =
    "data:text/html,<title>pith</title><h1></h1><script>document.querySelector('h1').append('Sum',6*7)</script>";

pub fn command() -> Command {
    Command::new("doctor").about("Find the browsers, open a page, and say what to fix")
}

pub async fn run(flags: &Flags) -> Outcome {
    let mut healthy = true;
    let mut report = |finding: Result<String, String>| {
        healthy &= finding.is_ok();
        print(&finding.map_or_else(|fault| format!("FIX   {fault}"), |fine| format!("ok    {fine}")))
    };
    report(Ok(format!("pith {} on {} {}", env!("CARGO_PKG_VERSION"), std::env::consts::OS, std::env::consts::ARCH)))?;
    for (name, path) in pith_browser::find::installed() {
        report(Ok(format!("Found {name} at {}", path.display())))?;
    }
    let settings = match flags.resolve() {
        Ok(settings) => settings,
        Err(error) => return report(Err(error.to_string())).map(|_| ExitCode::FAILURE),
    };
    report(writable("data", &settings.folders.data))?;
    report(writable("output", &Workspace::new(&settings.folders, &[]).output()))?;
    let began = Instant::now();
    report(match look::view(PAGE, settings).await? {
        view if view.is_error => Err(view.text),
        view if view.text.contains("Sum42") => Ok(format!("Opened a page in {} ms", began.elapsed().as_millis())),
        _ => Err("A page opened but its script did not run. Check whether a policy turns JavaScript off".into()),
    })?;
    Ok(if healthy { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// Tries the folder, or where it would be made, and leaves nothing behind.
fn writable(kind: &str, folder: &Path) -> Result<String, String> {
    match tempfile::tempfile_in(folder.ancestors().find(|folder| folder.exists()).unwrap_or(folder)) {
        Ok(_) => Ok(format!("The {kind} folder is {}", folder.display())),
        Err(error) => Err(format!("Cannot write to {}: {error}. Choose another with --{kind}-dir", folder.display())),
    }
}
