//! Linux and macOS.

use std::fs::{self, DirBuilder, File, Permissions, TryLockError};
use std::io;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use futures_util::future::select_all;
use tokio::net::{UnixListener, UnixStream};
use tokio::signal::unix::{SignalKind, signal};

/// Ready when we are asked to stop. Listening starts at once, before the first poll.
pub fn stop_requested() -> impl Future<Output = ()> + use<> {
    // Once this is heard, a write past the limit on file sizes fails as one to a full disk does, and does not end us.
    let _ = signal(SignalKind::from_raw(libc::SIGXFSZ));
    let kinds = [SignalKind::terminate(), SignalKind::interrupt(), SignalKind::hangup()];
    let mut signals: Vec<_> = kinds.into_iter().filter_map(|kind| signal(kind).ok()).collect();
    async move {
        if signals.is_empty() {
            return std::future::pending().await;
        }
        select_all(signals.iter_mut().map(|signal| Box::pin(signal.recv()))).await;
    }
}

/// Keeps the signals of this command's terminal from reaching the child.
pub fn detach(command: &mut Command) -> &mut Command {
    command.process_group(0)
}

/// A connection to a [`Socket`], or from one.
pub type Stream = UnixStream;

/// Where a session listens: in a folder that only its owner can enter.
pub struct Socket(PathBuf);

/// A socket that is listened on.
pub struct Listener {
    socket: UnixListener,
    path: PathBuf,
    lock: File,
}

#[allow(unsafe_code)]
fn own_user() -> u32 {
    // SAFETY: it takes no argument and cannot fail.
    unsafe { libc::geteuid() }
}

impl Socket {
    /// The socket of the session with this name.
    pub fn named(name: &str) -> io::Result<Self> {
        Self::within(dirs::runtime_dir(), name)
    }

    /// The same for one that a shell and an MCP server must agree on. Clients start servers without `XDG_RUNTIME_DIR`.
    pub fn shared_with_servers(name: &str) -> io::Result<Self> {
        Self::within(dirs::runtime_dir().or_else(|| Some(format!("/run/user/{}", own_user()).into())), name)
    }

    fn within(runtime_folder: Option<PathBuf>, name: &str) -> io::Result<Self> {
        let user = own_user();
        let own = |folder: &PathBuf| fs::metadata(folder).is_ok_and(|found| found.uid() == user);
        // Not TMPDIR: it differs between shells, and can be longer than a socket's path may be.
        let folder = runtime_folder.filter(own).unwrap_or_else(|| "/tmp".into()).join(format!("pith-{user}"));
        let made = DirBuilder::new().mode(0o700).create(&folder);
        let found = fs::symlink_metadata(&folder).map_err(|error| {
            let error = made.err().unwrap_or(error);
            io::Error::other(format!("cannot make {}: {error}. Set XDG_RUNTIME_DIR", folder.display()))
        })?;
        if !found.is_dir() || found.uid() != user || found.mode() & 0o077 != 0 {
            return Err(io::Error::other(format!("{} is not yours alone; remove it", folder.display())));
        }
        Ok(Self(folder.join(format!("{name}.sock"))))
    }

    /// Fails if nothing listens.
    pub async fn connect(&self) -> io::Result<Stream> {
        UnixStream::connect(&self.0).await
    }

    /// `None` if another process listens. One that is closing is waited for.
    pub async fn listen(self) -> io::Result<Option<Listener>> {
        let lock = File::create(self.0.with_extension("lock"))?;
        loop {
            match lock.try_lock() {
                Ok(()) => break,
                Err(TryLockError::Error(error)) => return Err(error),
                Err(TryLockError::WouldBlock) if self.connect().await.is_ok() => return Ok(None),
                Err(TryLockError::WouldBlock) => tokio::time::sleep(Duration::from_millis(10)).await,
            }
        }
        // A session that was killed has left its socket.
        let _ = fs::remove_file(&self.0);
        let socket = UnixListener::bind(&self.0)?;
        fs::set_permissions(&self.0, Permissions::from_mode(0o600))?;
        Ok(Some(Listener { socket, path: self.0, lock }))
    }
}

impl Listener {
    /// The next connection. Safe to cancel.
    pub async fn accept(&mut self) -> io::Result<Stream> {
        Ok(self.socket.accept().await?.0)
    }

    /// Stops listening. The name stays taken until the result is dropped.
    pub fn close(self) -> Option<File> {
        let _ = fs::remove_file(&self.path);
        Some(self.lock)
    }
}

/// Has the system end this process, with no core file, if it takes more bytes of memory or more time than this.
pub fn limit_own_process(memory: u64, time: Duration) {
    for (resource, most) in [(libc::RLIMIT_AS, memory), (libc::RLIMIT_CPU, time.as_secs()), (libc::RLIMIT_CORE, 0)] {
        let limit = libc::rlimit { rlim_cur: most as libc::rlim_t, rlim_max: most as libc::rlim_t };
        #[allow(unsafe_code)]
        // SAFETY: the pointer is to a value that outlives the call. A limit that is already lower stays.
        unsafe {
            libc::setrlimit(resource, &raw const limit);
        }
    }
}
