//! Windows.
#![allow(unsafe_code)]

use std::fs::File;
use std::io::{self, PipeReader, PipeWriter};
use std::os::windows::fs::OpenOptionsExt;
use std::os::windows::io::{AsRawHandle, RawHandle};
use std::path::Path;

use tokio::process::Command;

#[link(name = "kernel32")]
unsafe extern "system" {
    fn SetHandleInformation(handle: RawHandle, mask: u32, flags: u32) -> i32;
}

const HANDLE_FLAG_INHERIT: u32 = 1;
const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
const FILE_ADD_FILE: u32 = 2;
/// Lets a folder be opened.
const FILE_FLAG_BACKUP_SEMANTICS: u32 = 0x0200_0000;

/// Chromium's sandbox works for every user here.
pub fn is_root() -> bool {
    false
}

/// Gives Chromium the two ends of its debugging pipe, as handles that it inherits.
pub fn hand_over_pipe(command: &mut Command, reads: &PipeReader, writes: &PipeWriter) -> io::Result<()> {
    let ends = [reads.as_raw_handle(), writes.as_raw_handle()];
    // SAFETY: both handles are open, and the caller keeps them so until the spawn.
    if ends.iter().any(|&end| unsafe { SetHandleInformation(end, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT) } == 0) {
        return Err(io::Error::last_os_error());
    }
    command.arg(format!("--remote-debugging-io-pipes={},{}", ends[0] as usize, ends[1] as usize));
    Ok(())
}

/// Keeps Ctrl-C in our console from reaching the child before we have closed it.
pub fn set_apart(command: &mut Command) {
    command.creation_flags(CREATE_NEW_PROCESS_GROUP);
}

/// Ends a child and all that it started.
pub fn kill_family(pid: u32) {
    let _ = std::process::Command::new("taskkill").args(["/F", "/T", "/PID", &pid.to_string()]).output();
}

/// Whether a running browser has the profile.
pub fn is_held_by_browser(profile: &Path) -> bool {
    super::has_open_lock(|lock| File::options().write(true).open(profile.join(lock)).map(drop))
}

/// Creates a folder and those above it. Under the user's own folders it inherits private access.
pub fn create_private_folder(path: &Path) -> io::Result<()> {
    std::fs::create_dir_all(path)
}

/// Whether we may add files to a folder, without trying.
pub fn can_write_in(folder: &Path) -> bool {
    File::options().access_mode(FILE_ADD_FILE).custom_flags(FILE_FLAG_BACKUP_SEMANTICS).open(folder).is_ok()
}
