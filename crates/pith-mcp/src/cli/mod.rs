//! The command line.

mod filter;
mod serve;

use std::io::Write;
use std::process::ExitCode;

use clap::Command;

use crate::settings::{self, Flags, SettingsError};

/// Why a command ends badly. Each kind has its exit code.
#[derive(Debug)]
enum Failure {
    /// The command line or the settings are wrong; nothing was done.
    Usage(String),
    /// The system is in the way.
    System(String),
}

impl From<SettingsError> for Failure {
    fn from(error: SettingsError) -> Self {
        Self::Usage(error.to_string())
    }
}

type Outcome = Result<ExitCode, Failure>;

/// Runs the `pith` command.
pub fn main() -> ExitCode {
    run().unwrap_or_else(|failure| {
        let (code, why) = match failure {
            Failure::Usage(why) => (2, why),
            Failure::System(why) => (3, why),
        };
        let _ = writeln!(std::io::stderr(), "pith: {why}");
        ExitCode::from(code)
    })
}

fn run() -> Outcome {
    if let Some(argv) = crate::proxy::asked_for() {
        return block_on(crate::proxy::run(argv));
    }
    let matches = command().get_matches();
    if let Some(("filter", matches)) = matches.subcommand() {
        return filter::run(matches);
    }
    let settings = Flags::default().and(&matches).resolve()?;
    block_on(serve::serve(settings))?
}

fn command() -> Command {
    Command::new("pith")
        .version(env!("CARGO_PKG_VERSION"))
        .about("A browser for LLM agents. Without a command, an MCP server on stdio.")
        .args(settings::arguments(false))
        .arg(crate::proxy::flag())
        .subcommand(filter::command())
}

/// Runs on this thread alone: the work is waiting, and threads cost start-up time and memory.
fn block_on<T>(work: impl Future<Output = T>) -> Result<T, Failure> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    let runtime = runtime.map_err(|error| Failure::System(format!("cannot start: {error}")))?;
    let outcome = runtime.block_on(work);
    // A read of stdin cannot be cancelled, and must not hold up the exit.
    runtime.shutdown_background();
    Ok(outcome)
}
