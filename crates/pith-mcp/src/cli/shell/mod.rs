//! A command for each tool, run by a session in the background.

mod arguments;
mod client;
mod flow;
pub mod session;

use std::path::PathBuf;

use clap::{Arg, ArgMatches, Command};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::catalog::Tool;
use super::{Failure, Outcome, json_flag, print_result};
use crate::mcp::ToolResult;
use crate::settings::Flags;

/// The tool that also ends the session.
const CLOSE: &str = "browser_close";
/// Shorter names, and the one that `open` stands for.
const ALIASES: [(&str, &str); 7] = [
    ("open", "navigate"),
    ("navigate-back", "back"),
    ("navigate-forward", "forward"),
    ("press-key", "press"),
    ("select-option", "select"),
    ("take-screenshot", "screenshot"),
    ("evaluate", "eval"),
];

/// What a command sends: one line of JSON. Hanging up cancels the call.
#[derive(Serialize, Deserialize)]
struct Request {
    tool: String,
    arguments: Map<String, Value>,
    /// The command's working folder.
    folder: PathBuf,
    flags: Flags,
    #[serde(default)]
    wants_progress: bool,
}

/// What it gets back: a line for each word of progress, and one for the end.
#[derive(Serialize, Deserialize)]
enum Reply {
    Result { text: String, is_error: bool },
    Refused(String),
    Progress(String),
}

/// `--session`.
pub fn session_flag() -> Arg {
    let help = "The background session that runs a tool's command [default: default, or $PITH_SESSION]";
    Arg::new("session").long("session").value_name("NAME").value_parser(check_name).help(help)
}

/// The command of a tool.
pub fn command(tool: &Tool) -> Command {
    let name = tool.command();
    let aliases = ALIASES.iter().filter(|(full, _)| *full == name).map(|(_, alias)| *alias);
    let about = if tool.name() == CLOSE { "Close the browser and end the session" } else { tool.about() };
    let first_sentence = about.split(". ").next().unwrap_or(about).trim_end_matches('.');
    Command::new(name.clone())
        .visible_aliases(aliases)
        .about(first_sentence.to_owned())
        .before_help(about.to_owned())
        .help_template("{before-help}{usage-heading} {usage}\n\n{all-args}{after-help}")
        .override_usage(format!("{} [OPTIONS]", tool.usage()))
        .args(arguments::declare(tool))
        .args([session_flag(), json_flag()])
}

/// Runs a tool's command. `outer` is what came before the command's name.
pub async fn run(tool: &Tool, outer: &ArgMatches, matches: &ArgMatches, flags: Flags) -> Outcome {
    let folder = std::env::current_dir().map_err(|error| Failure::System(format!("no working folder: {error}")))?;
    let arguments = arguments::read(tool, matches, &folder).map_err(Failure::Usage)?;
    let request = Request { tool: tool.name().into(), arguments, folder, flags, wants_progress: false };
    let session = session_name(outer, matches)?;
    if request.tool == flow::TOOL {
        return flow::run(&session, request, matches.get_flag("json")).await;
    }
    match client::ask(&session, &request, None).await? {
        Reply::Result { text, is_error } => {
            print_result(&ToolResult { text, is_error, image: None }, matches.get_flag("json"))
        }
        Reply::Refused(why) | Reply::Progress(why) => Err(Failure::Usage(why)),
    }
}

fn session_name(outer: &ArgMatches, matches: &ArgMatches) -> Result<String, Failure> {
    if let Some(name) = matches.get_one::<String>("session").or(outer.get_one("session")) {
        return Ok(name.clone());
    }
    let name = std::env::var("PITH_SESSION").ok().filter(|name| !name.is_empty()).unwrap_or_else(|| "default".into());
    check_name(&name).map_err(|why| Failure::Usage(format!("PITH_SESSION: {why}")))
}

/// The name becomes part of a socket's path.
fn check_name(name: &str) -> Result<String, &'static str> {
    let plain = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte));
    (plain && (1..=32).contains(&name.len())).then(|| name.into()).ok_or("use 1 to 32 letters, digits, - or _")
}
