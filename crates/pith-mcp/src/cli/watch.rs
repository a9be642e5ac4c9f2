//! `pith watch`: the live view of a session that is running.

use std::io::IsTerminal;
use std::process::Stdio;

use clap::{Arg, ArgAction, ArgMatches, Command};
use pith_browser::System;

use super::{Failure, Outcome, print, shell};
use crate::live::watch::{Running, running};

pub fn command() -> Command {
    let which = "The shell session or MCP server to watch [default: the only one, or $PITH_SESSION]";
    Command::new("watch")
        .about("See and work the tab of a running session, in your own browser")
        .arg(shell::session_flag().help(which))
        .arg(Arg::new("print").long("print").action(ArgAction::SetTrue).help("Only print the view's address"))
}

pub async fn run(outer: &ArgMatches, matches: &ArgMatches) -> Outcome {
    let broken = |error: std::io::Error| Failure::System(format!("cannot look for sessions: {error}"));
    let name = match matches.get_one::<String>("session").or(outer.get_one("session")) {
        Some(name) => name.clone(),
        None => usual_name(&running("").await.map_err(broken)?)?,
    };
    let sessions = running(&name).await.map_err(broken)?;
    let address = match sessions.iter().find_map(|session| session.view.clone()) {
        Some(view) => view.map_err(|why| Failure::System(format!("cannot open the live view: {why}")))?,
        None if sessions.is_empty() => return Err(none_running()),
        None => {
            return Err(Failure::Failed(format!("session {name} has no browser open. These have:{}", list(&sessions))));
        }
    };
    if std::io::stdout().is_terminal() && !matches.get_flag("print") {
        open_in_browser(&address);
    }
    print(&address)
}

fn usual_name(sessions: &[Running]) -> Result<String, Failure> {
    let own = std::env::var("PITH_SESSION").unwrap_or_default();
    match sessions {
        [] => Err(none_running()),
        [only] => Ok(only.name.clone()),
        _ if sessions.iter().any(|session| session.name == own) => Ok(own),
        _ => Err(Failure::Usage(format!("several sessions are running; name one with --session:{}", list(sessions)))),
    }
}

fn none_running() -> Failure {
    Failure::Failed("no session has a browser open. Run pith open URL, or have the agent open a page, first".into())
}

fn list(sessions: &[Running]) -> String {
    let lines: Vec<_> = sessions.iter().map(|session| format!("\n  {}  {}", session.name, session.site)).collect();
    lines.concat()
}

/// The address is printed too, so it does not matter if this fails, as it does on a machine with no screen.
fn open_in_browser(address: &str) {
    let opener = match System::HERE {
        System::Mac => "open",
        System::Windows => "explorer",
        System::Linux => "xdg-open",
    };
    let mut command = std::process::Command::new(opener);
    let _ = command.arg(address).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).spawn();
}
