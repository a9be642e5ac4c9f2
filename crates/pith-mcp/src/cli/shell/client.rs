//! Reaching a session, and starting it on first use.

use std::io::{self, Write};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};

use super::{CLOSE, Reply, Request, session};
use crate::cli::Failure;
use crate::mcp::Progress;
use crate::mcp::wire::MAX_MESSAGE;
use crate::platform::{self, Socket, Stream};

/// How long a new session may take to listen. One that is closing may hold its name for a few seconds.
const STARTING: Duration = Duration::from_secs(20);

/// Sends one request to the session of this name, and gives the reply that ends it.
pub async fn ask(name: &str, request: &Request, progress: Option<&Progress>) -> Result<Reply, Failure> {
    let broken = |error: io::Error| Failure::System(format!("session {name}: {error}"));
    let mut line = serde_json::to_vec(request).map_err(|error| broken(error.into()))?;
    if line.len() > MAX_MESSAGE {
        return Err(Failure::Usage(format!("the arguments are over the limit of {MAX_MESSAGE} bytes")));
    }
    line.push(b'\n');
    let socket = Socket::named(name).map_err(broken)?;
    let mut stream = match socket.connect().await {
        Ok(stream) => stream,
        Err(_) if request.tool == CLOSE => {
            return Ok(Reply::Result { text: "No session is open.".into(), is_error: false });
        }
        Err(_) => {
            // The session has no terminal to complain to.
            if request.flags.resolve()?.http.is_some() {
                return Err(Failure::Usage("--port serves MCP; a command cannot take it".into()));
            }
            start(name, &socket, request).await.map_err(broken)?
        }
    };
    stream.write_all(&line).await.map_err(broken)?;
    let mut lines = BufReader::new(stream).lines();
    // Whether the read ended well shows in whether the reply is whole.
    while let Some(reply) = lines.next_line().await.ok().flatten().and_then(|line| serde_json::from_str(&line).ok()) {
        match (reply, progress) {
            (Reply::Progress(words), Some(progress)) => progress(&words),
            (reply, _) => return Ok(reply),
        }
    }
    Err(Failure::System(format!("session {name} ended before it answered. The next command starts a new browser")))
}

async fn start(name: &str, socket: &Socket, request: &Request) -> io::Result<Stream> {
    let mut command = Command::new(std::env::current_exe()?);
    command.args([session::COMMAND, "--", name]).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
    let mut child = platform::detach(&mut command).spawn()?;
    // Flags can hold passwords, which a command line would show for as long as the session lives.
    if let Some(mut input) = child.stdin.take() {
        input.write_all(&serde_json::to_vec(&request.flags)?)?;
    }
    let began = Instant::now();
    loop {
        // It also ends at once if another command has just started the same session.
        let ended = child.try_wait()?.is_some();
        match socket.connect().await {
            Ok(stream) => return Ok(stream),
            Err(error) if ended || began.elapsed() > STARTING => {
                return Err(io::Error::other(format!("it did not start ({error}). Run pith doctor")));
            }
            Err(_) => tokio::time::sleep(Duration::from_millis(2)).await,
        }
    }
}
