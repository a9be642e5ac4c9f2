//! The background process that keeps a browser between commands.

use std::pin::pin;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use clap::{Arg, ArgMatches, Command};
use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use pith_browser::options::Profile;
use tokio::io::AsyncWriteExt;
use tokio::time::{sleep, timeout};

use super::{CLOSE, Reply, Request, check_name};
use crate::cli::{Failure, Outcome};
use crate::ledger::Ledger;
use crate::log;
use crate::mcp::queue::{MAX_CALLS, Queue};
use crate::mcp::wire::{Line, Lines, MAX_MESSAGE};
use crate::mcp::{Progress, Service, ToolCall};
use crate::platform::{self, Socket, Stream};
use crate::server::Server;
use crate::settings::{Caller, Flags, Group, Images, Settings};

/// The wait after a connection could not be accepted, so that a lack of file descriptors does not make a busy loop.
const ACCEPT_RETRY: Duration = Duration::from_millis(50);
/// The hidden command that a session runs as.
pub const COMMAND: &str = "background-session";
/// How long a command may take to send its request or to take its reply.
const PATIENCE: Duration = Duration::from_secs(10);
/// So many words of progress wait for a command to read them.
const MOST_UNSENT_PROGRESS: usize = 1000;
/// The most commands connected at once; more wait. It is above the queue's limit, so that `pith close` gets through.
const MAX_COMMANDS: usize = MAX_CALLS + 64;

pub fn command() -> Command {
    Command::new(COMMAND).hide(true).arg(Arg::new("name").required(true).value_parser(check_name))
}

struct Session<'a> {
    name: &'a str,
    flags: Flags,
    service: Ledger,
    queue: Queue,
}

/// Serves commands until `pith close`, a signal or the idle timeout. The flags come on stdin.
pub async fn run(matches: &ArgMatches) -> Outcome {
    let name = matches.get_one::<String>("name").map_or("default", String::as_str);
    let flags: Flags = serde_json::from_reader(std::io::stdin()).map_err(|error| Failure::Usage(error.to_string()))?;
    let settings = for_a_shell(flags.resolve()?, name);
    log::keep_in(&settings.folders.data);
    let mut stop = pin!(platform::stop_requested());
    let listening = async { Socket::named(name)?.listen().await };
    let Some(mut listener) = listening.await.map_err(|error| Failure::System(error.to_string()))? else {
        return Ok(ExitCode::SUCCESS);
    };
    let server = Arc::new(Server::new(settings.clone()).watchable_as(name.into()));
    let service = Ledger::new(server.clone(), &settings.folders.data, Some(name));
    let session = Session { name, flags, queue: Queue::new(service.worker(), None), service };
    let mut commands = FuturesUnordered::new();
    let closer = loop {
        tokio::select! {
            stream = listener.accept(), if commands.len() < MAX_COMMANDS => match stream {
                Ok(stream) => commands.push(session.serve(stream)),
                Err(_) => sleep(ACCEPT_RETRY).await,
            },
            Some(closer) = commands.next() => if closer.is_some() { break closer },
            () = sleep(settings.idle_timeout.unwrap_or(Duration::MAX)), if commands.is_empty() => break None,
            () = &mut stop => break None,
        }
    };
    let name_held = listener.close();
    session.queue.close().await;
    let (closers, ()) = tokio::join!(commands.collect::<Vec<_>>(), server.shutdown());
    drop(name_held);
    // Only now, so that a script that goes on finds the profile free.
    for stream in closers.into_iter().chain([closer]).flatten() {
        session.answer(stream, Reply::Result { text: "Closed.".into(), is_error: false }).await;
    }
    Ok(ExitCode::SUCCESS)
}

pub(super) fn for_a_shell(mut settings: Settings, name: &str) -> Settings {
    settings.caller = Caller::Shell;
    // A shell pays for no tool list and cannot show an image, and its commands come from any folder.
    settings.tools.0 = Group::all();
    settings.replies.images = Images::Omit;
    settings.folders.absolute_paths = true;
    settings.folders.output = Some(pith_session::files::Workspace::new(&settings.folders, &[]).output());
    if let Profile::Default(folder) = &mut settings.browser.launch.profile {
        folder.as_mut_os_string().push(format!("-{name}"));
    }
    settings
}

impl Session<'_> {
    /// Answers one command; or returns its stream if it asks to close, to be answered when that is done.
    async fn serve(&self, mut stream: Stream) -> Option<Stream> {
        let (reader, mut writer) = tokio::io::split(&mut stream);
        let mut lines = Lines::new(reader, MAX_MESSAGE);
        let Ok(Ok(Some(Line::Whole(line)))) = timeout(PATIENCE, lines.next()).await else { return None };
        let refuse = |why: &str| {
            Reply::Refused(format!("session {} {why}. Run pith close first, or name another with --session", self.name))
        };
        let reply = match serde_json::from_slice::<Request>(&line) {
            Ok(request) if request.tool == CLOSE => {
                drop((lines, writer));
                return Some(stream);
            }
            Ok(request) if self.service.answers(&request.tool) => match request.flags.first_not_in(&self.flags) {
                Some(flag) => refuse(&format!("is already running without that --{flag}")),
                None => {
                    let Request { tool, arguments, folder, wants_progress, .. } = request;
                    // A command that does not read loses progress, and holds nothing up.
                    let (sender, mut said) = tokio::sync::mpsc::channel(MOST_UNSENT_PROGRESS);
                    let progress: Progress =
                        Arc::new(move |words| drop(sender.try_send(Reply::Progress(words.into()))));
                    let progress = wants_progress.then_some(progress);
                    let call = ToolCall { name: tool, arguments, roots: vec![folder], progress };
                    let mut result = pin!(self.queue.submit(call, line.len(), None));
                    loop {
                        tokio::select! {
                            biased;
                            Some(progress) = said.recv() => {
                                let line = format!("{}\n", serde_json::json!(progress));
                                timeout(PATIENCE, writer.write_all(line.as_bytes())).await.ok()?.ok()?;
                            }
                            result = &mut result => break Reply::Result { text: result.text, is_error: result.is_error },
                            _ = lines.next() => return None,
                        }
                    }
                }
            },
            _ => refuse("was started by another version of pith"),
        };
        drop((lines, writer));
        self.answer(stream, reply).await;
        None
    }

    async fn answer(&self, mut stream: Stream, reply: Reply) {
        let unread = self.queue.backlog.count(serde_json::to_vec(&reply).unwrap_or_default());
        drop(reply);
        // The command may be gone, or suspended.
        let _ = timeout(PATIENCE, stream.write_all(unread.as_ref())).await;
    }
}
