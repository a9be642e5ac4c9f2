//! `pith explore [URL]`: its flags and variables.

use std::path::PathBuf;

use clap::parser::ValueSource;
use clap::{Arg, ArgMatches, Command};

use super::{Failure, Outcome, print};
use crate::explore::{Credentials, Job, explore};
use crate::server::Server;
use crate::settings::Settings;

/// How many entries are opened by default: about the main menu of an application.
const USUAL_ENTRIES: usize = 30;

pub fn command() -> Command {
    let flag = |name: &'static str, value: &'static str, help: &'static str| {
        Arg::new(name).long(name).value_name(value).help(help)
    };
    Command::new("explore").about("Sign in to an application, open its menu entries, and write a report").args([
        Arg::new("address").value_name("URL").help("Where to start [LIVE_APPLICATION_URL]"),
        flag("url", "URL", "The same as a flag").conflicts_with("address"),
        flag("username", "NAME", "Sign in as this user [LIVE_APPLICATION_USERNAME]"),
        flag(
            "password",
            "TEXT",
            "With this password; other users can see a flag, so prefer [LIVE_APPLICATION_PASSWORD]",
        )
        .allow_hyphen_values(true),
        flag("max-menu-items", "N", "Open at most so many entries (30) [LIVE_APPLICATION_MAX_MENU_ITEMS]"),
        flag("out", "FOLDER", "For report.md and its screenshots")
            .default_value("pith-report")
            .value_parser(clap::value_parser!(PathBuf)),
    ])
}

/// A variable's value; an empty one is unset.
fn variable(name: &str) -> Option<String> {
    std::env::var(format!("LIVE_APPLICATION_{name}")).ok().filter(|value| !value.trim().is_empty())
}

fn job(matches: &ArgMatches) -> Result<Job, String> {
    let flag = |name: &str| matches.get_one::<String>(name).cloned();
    let given = |name: &str| flag(name).or_else(|| variable(&name.to_uppercase().replace('-', "_")));
    let url = flag("address").or_else(|| given("url"));
    let url = url.ok_or("no address: give pith explore a URL, or set LIVE_APPLICATION_URL")?;
    let url = pith_session::address(&url, false).ok().filter(|url| url.scheme().starts_with("http"));
    let credentials = match (given("username"), given("password")) {
        (Some(username), Some(password)) => Some(Credentials { username, password }),
        (Some(_), None) => {
            return Err("a user name but no password: set LIVE_APPLICATION_PASSWORD, or give --password".into());
        }
        (None, Some(_)) => {
            return Err("a password but no user name: set LIVE_APPLICATION_USERNAME, or give --username".into());
        }
        (None, None) => None,
    };
    let most = given("max-menu-items").map_or(Ok(USUAL_ENTRIES), |most| most.trim().parse::<u16>().map(usize::from));
    Ok(Job {
        url: url.ok_or("the address (LIVE_APPLICATION_URL) must be http or https, such as https://example.com/")?,
        credentials,
        max_entries: most
            .map_err(|_| "--max-menu-items (LIVE_APPLICATION_MAX_MENU_ITEMS) takes a whole number from 0 to 65535")?,
        out: matches.get_one::<PathBuf>("out").cloned().unwrap_or_default(),
    })
}

/// Whether `LIVE_APPLICATION_HEADLESS` asks for a window, if it is set and no flag overrules it.
fn headless(commands: [&ArgMatches; 2]) -> Result<Option<bool>, String> {
    let flagged = |matches: &ArgMatches| {
        ["headless", "headed"].iter().any(|flag| matches.value_source(flag) == Some(ValueSource::CommandLine))
    };
    match variable("HEADLESS")
        .filter(|_| !commands.into_iter().any(flagged))
        .map(|word| word.trim().to_lowercase())
        .as_deref()
    {
        None => Ok(None),
        Some("true" | "1" | "yes") => Ok(Some(true)),
        Some("false" | "0" | "no") => Ok(Some(false)),
        Some(_) => Err("LIVE_APPLICATION_HEADLESS takes true or false".into()),
    }
}

pub async fn run(outer: &ArgMatches, matches: &ArgMatches, mut settings: Settings) -> Outcome {
    let stop = crate::platform::stop_requested();
    let job = job(matches).map_err(Failure::Usage)?;
    if let Some(headless) = headless([outer, matches]).map_err(Failure::Usage)? {
        settings.browser.launch.headed = !headless;
    }
    settings.secrets.extend(
        job.credentials
            .iter()
            .map(|given| given.password.clone())
            .chain(job.url.password().map(String::from))
            .map(|password| ("password".into(), password)),
    );
    let server = Server::new(super::look::for_one_command(settings));
    let mut session = server.session();
    let outcome = explore(&mut session, &job, stop).await;
    session.leave().await;
    server.shutdown().await;
    let (report, stopped) = outcome.map_err(|problem| Failure::Failed(problem.words(&session)))?;
    let printed = report.map(|path| print(&path.to_string_lossy()));
    printed.filter(|_| !stopped).unwrap_or(Err(Failure::Interrupted))
}
