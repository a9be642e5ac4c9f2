//! Windows.

use std::os::windows::io::{AsRawHandle, RawHandle};
use std::os::windows::process::CommandExt;
use std::process::Command;
use std::time::Duration;
use std::{fs, io};

use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::windows::named_pipe::{ClientOptions, NamedPipeServer, ServerOptions};

/// Ready when we are asked to stop.
pub async fn stop_requested() {
    if tokio::signal::ctrl_c().await.is_err() {
        std::future::pending().await
    }
}

/// Gives the child no console, so that it outlives this one.
pub fn detach(command: &mut Command) -> &mut Command {
    const DETACHED_PROCESS: u32 = 0x8;
    const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
    keep_standard_handles();
    command.creation_flags(DETACHED_PROCESS | CREATE_NEW_PROCESS_GROUP)
}

/// A child inherits every inheritable handle, and whoever reads our output would wait for it too.
#[allow(unsafe_code)]
fn keep_standard_handles() {
    const HANDLE_FLAG_INHERIT: u32 = 1;
    #[link(name = "kernel32")]
    unsafe extern "system" {
        fn SetHandleInformation(handle: RawHandle, mask: u32, flags: u32) -> i32;
    }
    for handle in [io::stdin().as_raw_handle(), io::stdout().as_raw_handle(), io::stderr().as_raw_handle()] {
        // SAFETY: it only changes a flag, and fails cleanly on an invalid handle.
        unsafe { SetHandleInformation(handle, HANDLE_FLAG_INHERIT, 0) };
    }
}

/// Either end of a pipe.
pub trait Pipe: AsyncRead + AsyncWrite + Unpin + Send {}

impl<T: AsyncRead + AsyncWrite + Unpin + Send> Pipe for T {}

/// A connection to a [`Socket`], or from one.
pub type Stream = Box<dyn Pipe>;

/// Where a session listens: a named pipe, which by default only its owner and administrators can write to.
pub struct Socket(String);

/// A socket that is listened on.
pub struct Listener {
    name: String,
    next: NamedPipeServer,
}

impl Socket {
    /// The socket of the session with this name.
    pub fn named(name: &str) -> io::Result<Self> {
        // Pipes share one namespace, so the name holds a secret from the user's own folder.
        let folder = dirs::data_local_dir().ok_or(io::ErrorKind::NotFound)?.join("pith");
        let file = folder.join("pipe-key");
        if !file.exists() {
            fs::create_dir_all(&folder)?;
            let draft = tempfile::NamedTempFile::new_in(&folder)?;
            fs::write(&draft, uuid::Uuid::new_v4().to_string())?;
            // Another command may have come first, and then its key holds.
            let _ = draft.persist_noclobber(&file);
        }
        Ok(Self(format!(r"\\.\pipe\pith-{}-{name}", fs::read_to_string(file)?)))
    }

    /// The same for one that a shell and an MCP server must agree on.
    pub fn shared_with_servers(name: &str) -> io::Result<Self> {
        Self::named(name)
    }

    /// Fails if nothing listens.
    pub async fn connect(&self) -> io::Result<Stream> {
        const ERROR_PIPE_BUSY: i32 = 231;
        loop {
            match ClientOptions::new().open(&self.0) {
                Err(error) if error.raw_os_error() == Some(ERROR_PIPE_BUSY) => {
                    tokio::time::sleep(Duration::from_millis(2)).await;
                }
                opened => return Ok(Box::new(opened?)),
            }
        }
    }

    /// `None` if another process listens.
    pub async fn listen(self) -> io::Result<Option<Listener>> {
        match ServerOptions::new().first_pipe_instance(true).create(&self.0) {
            Err(error) if error.kind() == io::ErrorKind::PermissionDenied => Ok(None),
            made => Ok(Some(Listener { next: made?, name: self.0 })),
        }
    }
}

impl Listener {
    /// The next connection. Safe to cancel.
    pub async fn accept(&mut self) -> io::Result<Stream> {
        self.next.connect().await?;
        Ok(Box::new(std::mem::replace(&mut self.next, ServerOptions::new().create(&self.name)?)))
    }

    /// Stops listening. The name stays taken while a connection is open, so there is no lock to hold.
    pub fn close(self) -> Option<fs::File> {
        None
    }
}

/// Sets no limits here. Whoever started the process ends it when its time is up.
pub fn limit_own_process(_memory: u64, _time: Duration) {}
