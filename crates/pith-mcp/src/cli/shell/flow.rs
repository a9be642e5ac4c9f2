//! `pith flow`, which suits cron and CI: it reports as it goes, and leaves no browser behind unless one was open.

use std::io::{self, Write};
use std::process::ExitCode;
use std::sync::Arc;

use super::session::for_a_shell;
use super::{Reply, Request, client};
use crate::cli::{Failure, Outcome, print, print_result};
use crate::mcp::{Progress, ToolCall, ToolResult, Worker};
use crate::platform::{self, Socket};
use crate::server::Server;
use crate::settings::Caller;

pub const TOOL: &str = "browser_flow";

pub async fn run(session: &str, request: Request, as_json: bool) -> Outcome {
    let stop = platform::stop_requested();
    let is_open = match Socket::named(session) {
        Ok(socket) => socket.connect().await.is_ok(),
        Err(_) => false,
    };
    let mut settings = for_a_shell(request.flags.resolve()?, session);
    settings.caller = Caller::Command;
    let server = Server::new(settings);
    let mut conversation = server.conversation();
    // An open session has the secrets that it was started with.
    if let Some(why) = conversation.flow_refusal(request.arguments.clone(), request.folder.clone(), !is_open) {
        return Err(Failure::Usage(why.into_string()));
    }
    let is_run = request.arguments.get("action").is_some_and(|action| action == "run");
    let progress: Progress = Arc::new(|line| drop(writeln!(io::stderr(), "{line}")));
    let work = async {
        if !is_open {
            let Request { tool, arguments, folder, .. } = request;
            return Ok(conversation
                .call(ToolCall { name: tool, arguments, roots: vec![folder], progress: Some(progress) })
                .await);
        }
        match client::ask(session, &Request { wants_progress: true, ..request }, Some(&progress)).await? {
            Reply::Result { text, is_error } => Ok(ToolResult { text, is_error, image: None }),
            Reply::Refused(why) | Reply::Progress(why) => Err(Failure::Usage(why)),
        }
    };
    let result = tokio::select! {
        result = work => result,
        () = stop => Err(Failure::Interrupted),
    };
    conversation.close().await;
    server.shutdown().await;
    let result = result?;
    // The results of the rows are the output, also when some did not pass.
    if is_run && result.is_error && !as_json {
        return print(&result.text).map(|_| ExitCode::FAILURE);
    }
    print_result(&result, as_json)
}
