//! The command line.

mod catalog;
mod doctor;
mod explore;
mod filter;
mod install;
mod look;
mod reference;
mod serve;
mod shell;
mod stats;
mod watch;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::{Arg, ArgAction, ArgMatches, Command};
use clap_complete::Shell;
use serde_json::json;

use self::catalog::Tool;
use crate::mcp::ToolResult;
use crate::settings::{self, Flags, Group, SettingsError};

/// Why a command ends badly. Each kind has its exit code.
#[derive(Debug)]
enum Failure {
    /// It ran, and did not succeed.
    Failed(String),
    /// The command line or the settings are wrong; nothing was done.
    Usage(String),
    /// The system is in the way.
    System(String),
    /// A signal stopped it.
    Interrupted,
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
            Failure::Failed(why) => (1, why),
            Failure::Usage(why) => (2, why),
            Failure::System(why) => (3, why),
            Failure::Interrupted => (130, "interrupted".into()),
        };
        let _ = writeln!(io::stderr(), "pith: {why}");
        ExitCode::from(code)
    })
}

fn run() -> Outcome {
    if let Some(code) = crate::pdf_reader::run_if_asked() {
        return Ok(code);
    }
    if let Some(argv) = crate::proxy::asked_for() {
        return block_on(crate::proxy::run(argv));
    }
    // The server starts without the cost of deriving a command from each tool.
    let (outer, tools) = match own_commands().try_get_matches() {
        Ok(matches) => (matches, Vec::new()),
        Err(_) => {
            let tools = catalog::tools(&Group::all());
            (all_commands(&tools).get_matches(), tools)
        }
    };
    let flags = Flags::default().and(&outer);
    let subcommand = outer.subcommand();
    if let Some((name, matches)) = subcommand
        && let Some(tool) = tools.iter().find(|tool| tool.command() == name)
    {
        return block_on(shell::run(tool, &outer, matches, flags.and(matches)))?;
    }
    match subcommand {
        Some(("stats", matches)) => stats::run(&outer, matches, &flags.and(matches).resolve()?),
        Some(("watch", matches)) => block_on(watch::run(&outer, matches))?,
        _ if outer.contains_id("session") => {
            Err(Failure::Usage("--session goes with a tool's command, such as open".into()))
        }
        None => block_on(serve::serve(flags.resolve()?))?,
        Some(("explore", matches)) => block_on(explore::run(&outer, matches, flags.and(matches).resolve()?))?,
        Some(("look", matches)) => block_on(look::run(matches, flags.and(matches).resolve()?))?,
        Some(("doctor", matches)) => block_on(doctor::run(&flags.and(matches)))?,
        Some((name, _)) if flags != Flags::default() => {
            Err(Failure::Usage(format!("{name} takes no flag before its name; see pith {name} --help")))
        }
        Some(("filter", matches)) => filter::run(matches),
        Some(("install", matches)) => install::run(matches),
        Some(("tools", _)) => print(&reference::markdown()),
        Some(("completions", matches)) => completions(matches),
        Some((_, matches)) => block_on(shell::session::run(matches))?,
    }
}

/// The server's flags, and the commands that are not a tool's.
fn own_commands() -> Command {
    let shell = Arg::new("shell").value_name("SHELL").required(true).value_parser(clap::value_parser!(Shell));
    Command::new("pith")
        .version(env!("CARGO_PKG_VERSION"))
        .about("A browser for LLM agents. Without a command, an MCP server on stdio. To try it: pith look URL")
        .subcommand_precedence_over_arg(true)
        .args([crate::proxy::flag(), shell::session_flag()])
        .args(settings::arguments(false))
        .subcommands([
            look::command().defer(with_settings),
            explore::command().defer(with_settings),
            install::command(),
            doctor::command().defer(with_settings),
            stats::command().defer(with_settings),
            watch::command(),
            filter::command(),
            Command::new("tools").about("Print the reference of every tool and its command"),
            Command::new("completions").about("Print a completion script for a shell").arg(shell),
            shell::session::command(),
        ])
}

fn all_commands(tools: &[Tool]) -> Command {
    own_commands()
        .subcommands(tools.iter().map(|tool| shell::command(tool).defer(with_settings)))
        .after_help("Each flag is also a variable: --budget is PLAYWRIGHT_MCP_BUDGET.")
}

/// Lets a command take the server's flags too, without listing them again.
fn with_settings(command: Command) -> Command {
    let own: Vec<_> = command.get_arguments().filter_map(Arg::get_long).map(String::from).collect();
    let flags = settings::arguments(true).filter(|flag| !own.iter().any(|name| flag.get_long() == Some(name)));
    command
        .args(flags.map(|flag| flag.hide(true)))
        .after_help("It also takes the flags in pith --help, such as --headed.")
}

fn completions(matches: &ArgMatches) -> Outcome {
    let mut script = Vec::new();
    if let Some(&shell) = matches.get_one::<Shell>("shell") {
        // Without the server's flags under each tool, which would make the script ten times as long.
        let mut command = own_commands().subcommands(catalog::tools(&Group::all()).iter().map(shell::command));
        clap_complete::generate(shell, &mut command, "pith", &mut script);
    }
    print(&String::from_utf8_lossy(&script))
}

fn json_flag() -> Arg {
    Arg::new("json").long("json").action(ArgAction::SetTrue).help("Print JSON, for scripts")
}

/// Prints a text and a line end. A reader that has seen enough, such as `head`, is no failure.
fn print(text: &str) -> Outcome {
    match writeln!(io::stdout(), "{}", text.strip_suffix('\n').unwrap_or(text)) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Failure::System(format!("cannot write: {error}")))
        }
        _ => Ok(ExitCode::SUCCESS),
    }
}

/// Prints a tool's reply. In plain text a failure goes to stderr, where a script will not take it for the page.
fn print_result(result: &ToolResult, as_json: bool) -> Outcome {
    match (as_json, result.is_error) {
        (false, true) => Err(Failure::Failed(result.text.clone())),
        (false, false) => print(&result.text),
        (true, failed) => {
            print(&json!({"ok": !failed, "text": result.text}).to_string()).map(|_| u8::from(failed).into())
        }
    }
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
