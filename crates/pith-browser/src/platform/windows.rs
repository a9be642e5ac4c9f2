//! Windows.
#![allow(unsafe_code)]

use std::io::{self, PipeReader, PipeWriter};
use std::os::windows::io::{AsRawHandle, RawHandle};
use std::path::{Path, PathBuf};

use tokio::process::Command;

#[link(name = "kernel32")]
unsafe extern "system" {
    fn SetHandleInformation(handle: RawHandle, mask: u32, flags: u32) -> i32;
}

const HANDLE_FLAG_INHERIT: u32 = 1;
const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;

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

/// Whether a running browser has the profile. Chromium's `lockfile` goes when it ends; Firefox's lock stays, and cannot
/// be opened while it runs.
pub fn is_held_by_browser(profile: &Path) -> bool {
    let firefox = profile.join("parent.lock");
    profile.join("lockfile").exists() || firefox.exists() && std::fs::File::open(firefox).is_err()
}

/// Creates a folder and those above it. Under the user's own folders it inherits private access.
pub fn create_private_folder(path: &Path) -> io::Result<()> {
    std::fs::create_dir_all(path)
}

/// Where browsers of a channel are installed, besides `PATH`.
pub fn usual_places(channel: &str) -> Vec<PathBuf> {
    let inside = match channel {
        "chrome" => r"Google\Chrome\Application\chrome.exe",
        "chrome-beta" => r"Google\Chrome Beta\Application\chrome.exe",
        "chrome-dev" => r"Google\Chrome Dev\Application\chrome.exe",
        "chrome-canary" => r"Google\Chrome SxS\Application\chrome.exe",
        "msedge" => r"Microsoft\Edge\Application\msedge.exe",
        "msedge-beta" => r"Microsoft\Edge Beta\Application\msedge.exe",
        "msedge-dev" => r"Microsoft\Edge Dev\Application\msedge.exe",
        "chromium" => r"Chromium\Application\chrome.exe",
        "firefox" => r"Mozilla Firefox\firefox.exe",
        _ => return Vec::new(),
    };
    let roots = ["LOCALAPPDATA", "PROGRAMFILES", "PROGRAMFILES(X86)"].into_iter().filter_map(std::env::var_os);
    roots.map(|root| Path::new(&root).join(inside)).collect()
}
