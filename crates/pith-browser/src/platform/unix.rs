//! Linux and macOS.
#![allow(unsafe_code)]

use std::io::{self, PipeReader, PipeWriter};
use std::os::fd::AsRawFd;
use std::path::Path;

use tokio::process::Command;

/// Whether we run as root, where Chromium cannot use its sandbox.
pub fn is_root() -> bool {
    // SAFETY: takes nothing and cannot fail.
    unsafe { libc::geteuid() == 0 }
}

/// Gives Chromium the two ends of its debugging pipe, as descriptors 3 and 4.
pub fn hand_over_pipe(command: &mut Command, reads: &PipeReader, writes: &PipeWriter) -> io::Result<()> {
    let ends = [reads.as_raw_fd(), writes.as_raw_fd()];
    let place = move || {
        // SAFETY: only async-signal-safe calls, on descriptors that the caller keeps open until the spawn.
        // Both are first copied out of the way, since either may itself be 3 or 4.
        let copies = ends.map(|end| unsafe { libc::fcntl(end, libc::F_DUPFD_CLOEXEC, 10) });
        let placed = [3, 4].into_iter().zip(copies).all(|(to, from)| unsafe { libc::dup2(from, to) } == to);
        if placed { Ok(()) } else { Err(io::Error::last_os_error()) }
    };
    // SAFETY: see above.
    unsafe { command.pre_exec(place) };
    Ok(())
}

/// Makes the child the leader of a process group, so that it can be ended with all that it starts.
pub fn set_apart(command: &mut Command) {
    command.process_group(0);
}

/// Ends a child that was set apart, and all that it started.
pub fn kill_family(pid: u32) {
    // SAFETY: signals only the group that our own child, not yet reaped, leads.
    unsafe { libc::kill(-(pid as libc::pid_t), libc::SIGKILL) };
}

/// Whether a running browser has the profile. Chromium's lock is a link to `host-pid`, and Firefox's to `address:+pid`.
pub fn is_held_by_browser(profile: &Path) -> bool {
    let Some(target) = ["SingletonLock", "lock"].iter().find_map(|name| profile.join(name).read_link().ok()) else {
        return false;
    };
    let pid = target.to_string_lossy().rsplit(['-', '+', ':']).next().and_then(|pid| pid.parse::<libc::pid_t>().ok());
    // SAFETY: signal 0 only asks whether the process exists.
    let runs = |pid: libc::pid_t| pid > 0 && unsafe { libc::kill(pid, 0) } == 0;
    let zombie = |pid| std::fs::read(format!("/proc/{pid}/cmdline")).is_ok_and(|line| line.is_empty());
    pid.is_some_and(|pid| runs(pid) && !zombie(pid))
}

/// Creates a folder, and those above it, that only its owner can enter.
pub fn create_private_folder(path: &Path) -> io::Result<()> {
    std::os::unix::fs::DirBuilderExt::mode(std::fs::DirBuilder::new().recursive(true), 0o700).create(path)
}

/// Whether we may add files to a folder, without trying. Root may always, but keeps out of one that nobody else may change.
pub fn can_write_in(folder: &Path) -> bool {
    let Ok(name) = std::ffi::CString::new(folder.as_os_str().as_encoded_bytes()) else { return false };
    // SAFETY: the name ends with a zero, and outlives the call.
    let is_allowed = unsafe { libc::access(name.as_ptr(), libc::W_OK | libc::X_OK) } == 0;
    is_allowed && !(is_root() && folder.metadata().is_ok_and(|found| found.permissions().readonly()))
}
