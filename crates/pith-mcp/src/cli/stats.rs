//! `pith stats`: the ledger.

use clap::{Arg, ArgAction, ArgMatches, Command};

use super::{Failure, Outcome, json_flag, print};
use crate::ledger::{Account, store};
use crate::settings::Settings;

pub fn command() -> Command {
    Command::new("stats")
        .about("Show the tokens and time that the latest session spent, by tool")
        .arg(Arg::new("all").long("all").action(ArgAction::SetTrue).help("Every session that is kept, latest first"))
        .arg(Arg::new("session").long("session").value_name("NAME").help("Only this shell session, or this id"))
        .arg(json_flag())
}

pub fn run(outer: &ArgMatches, matches: &ArgMatches, settings: &Settings) -> Outcome {
    let (data, all) = (&settings.folders.data, matches.get_flag("all"));
    let mut accounts = store::load(data);
    if let Some(name) = matches.get_one::<String>("session").or(outer.get_one("session")) {
        accounts.retain(|account| account.session.as_ref() == Some(name) || account.id == *name);
    }
    if accounts.is_empty() {
        let next = "Give the --data-dir or --tools that the server has";
        return Err(Failure::Failed(format!("No such session has made a call in {}. {next}", data.display())));
    }
    accounts.truncate(if all { usize::MAX } else { 1 });
    match matches.get_flag("json") {
        true if all => print(&serde_json::json!(accounts).to_string()),
        true => print(&serde_json::json!(accounts[0]).to_string()),
        false => print(&accounts.iter().map(Account::table).collect::<Vec<_>>().join("\n\n")),
    }
}
