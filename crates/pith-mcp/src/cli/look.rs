//! `pith look URL`: one view, from a browser that ends with the command.

use std::path::Path;

use clap::{Arg, ArgMatches, Command};
use pith_browser::options::Profile;

use super::{Failure, Outcome, json_flag, print_result};
use crate::mcp::queue::Queue;
use crate::mcp::{Service, ToolCall, ToolResult};
use crate::server::Server;
use crate::settings::Settings;

pub fn command() -> Command {
    Command::new("look")
        .about("Print what an agent would see of a page, and exit")
        .arg(Arg::new("url").value_name("URL").required(true).help("An address, or an HTML file"))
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
    print_result(&view(&url, settings).await?, matches.get_flag("json"))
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
