//! `pith look URL`: one view or one inspection, from a browser that ends with the command.

use std::path::Path;
use std::process::ExitCode;

use clap::{Arg, ArgAction, ArgMatches, Command};
use pith_browser::options::Profile;
use pith_session::{Action, ActionError, Data, Session};
use serde_json::json;

use super::{Failure, Outcome, json_flag, print, print_result};
use crate::mcp::queue::Queue;
use crate::mcp::{Service, ToolCall, ToolResult};
use crate::render::{Reader, Voice};
use crate::server::Server;
use crate::settings::Settings;

pub fn command() -> Command {
    Command::new("look")
        .about("Print what an agent would see of a page, and exit")
        .arg(Arg::new("url").value_name("URL").required(true).help("An address, or an HTML file"))
        .arg(
            Arg::new("inspect")
                .long("inspect")
                .action(ArgAction::SetTrue)
                .help("Print what is wrong with the page instead, and exit with 1 if anything is"),
        )
        .arg(
            Arg::new("widths")
                .long("widths")
                .value_name("N,N")
                .requires("inspect")
                .value_delimiter(',')
                .action(ArgAction::Append)
                .value_parser(clap::value_parser!(f64))
                .help("Inspect it at these widths"),
        )
        .arg(json_flag())
}

pub async fn run(matches: &ArgMatches, mut settings: Settings) -> Outcome {
    let mut url = matches.get_one::<String>("url").cloned().unwrap_or_default();
    // The limits on files hold back an agent; here a person has named the one page that is opened.
    let file = Path::new(&url).canonicalize().ok().filter(|path| path.is_file());
    if let Some(file) = file.and_then(|file| url::Url::from_file_path(file).ok()) {
        url = file.into();
    }
    settings.folders.unrestricted |= url.starts_with("file:");
    if matches.get_flag("inspect") {
        return inspect(url, matches, settings).await;
    }
    print_result(&view(&url, settings).await?, matches.get_flag("json"))
}

async fn inspect(url: String, matches: &ArgMatches, settings: Settings) -> Outcome {
    let stop = crate::platform::stop_requested();
    let server = Server::new(for_one_command(settings));
    let mut session = server.session();
    let widths: Vec<f64> = matches.get_many::<f64>("widths").into_iter().flatten().copied().collect();
    let widths = crate::tools::checked_widths(&widths)
        .map_err(|refusal| Failure::Usage(refusal.words(Voice::new(Reader::Person, &session)).into_string()))?;
    let outcome = tokio::select! {
        outcome = open_and_inspect(&mut session, url, widths) => Some(outcome),
        () = stop => None,
    };
    session.leave().await;
    server.shutdown().await;
    let as_json = matches.get_flag("json");
    match outcome.ok_or(Failure::Interrupted)? {
        Ok((text, passes)) => {
            print(&if as_json { json!({"ok": passes, "text": text}).to_string() } else { text })?;
            Ok(if passes { ExitCode::SUCCESS } else { ExitCode::FAILURE })
        }
        Err(error) => {
            let text = Voice::new(Reader::Person, &session).plainly(&error);
            print_result(&ToolResult { text, image: None, is_error: true }, as_json)
        }
    }
}

/// What is wrong with a page, and whether it passes.
async fn open_and_inspect(session: &mut Session, url: String, widths: Vec<u32>) -> Result<(String, bool), ActionError> {
    session.execute(&Action::Navigate { url, trackers: false }).await.map_err(|failed| failed.error)?;
    session.begin_call(Vec::new(), None);
    let done = session.execute(&Action::Inspect { target: None, widths }).await.map_err(|failed| failed.error)?;
    let Some(Data::Inspection(found)) = done.data else { unreachable!("an inspection of the page gives one") };
    let passes = found.problems.iter().all(|problem| problem.fault.is_minor());
    Ok((Voice::new(Reader::Person, session).inspection_plainly(&found), passes))
}

/// Starts a browser, opens one page and closes the browser.
pub async fn view(url: &str, settings: Settings) -> Result<ToolResult, Failure> {
    let stop = crate::platform::stop_requested();
    let server = Server::new(for_one_command(settings));
    let queue = Queue::new(server.worker(), None);
    let arguments = [("url".into(), url.into())].into_iter().collect();
    let call = ToolCall { name: "browser_navigate".into(), arguments, ..ToolCall::default() };
    let result = tokio::select! {
        result = queue.submit(call, 0, None) => Ok(result),
        () = stop => Err(Failure::Interrupted),
    };
    queue.close().await;
    server.shutdown().await;
    result
}

/// The settings for a browser that ends with the command and leaves no profile behind.
pub fn for_one_command(mut settings: Settings) -> Settings {
    let launch = &mut settings.browser.launch;
    if matches!(launch.profile, Profile::Default(_)) && launch.remote.is_none() {
        launch.profile = Profile::Temporary;
    }
    (settings.tools, settings.http, settings.replies.no_views) = (Default::default(), None, false);
    settings
}
