//! The folders that a browser works in. A lock on a file in each shows who has it, and goes with its process.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::error::{Error, Result};
use crate::options::Profile;
use crate::platform;
use crate::snap::Snap;

/// A browser's helpers may still write to its folder as they end, so removing it is tried again after growing waits.
const REMOVAL_ATTEMPTS: u32 = 5;
const REMOVAL_BACKOFF: Duration = Duration::from_millis(20);
/// How long a browser gets to write its cookies and storage to a lasting profile.
const TIME_TO_SAVE: Duration = Duration::from_secs(5);
/// How often, and how far apart, a profile is checked while the browser of a killed server is still leaving it.
const RELEASE_CHECKS: u32 = 20;
const RELEASE_INTERVAL: Duration = Duration::from_millis(100);
const PREFIX: &str = "pith-browser-";
const LOCK: &str = "pith.lock";
/// An empty file in a default profile that was made for one project.
const OF_ONE_PROJECT: &str = "pith.project";

/// A temporary folder that is removed when this is dropped or, after a crash, by the next start.
pub struct Scratch {
    path: PathBuf,
    _lock: File,
}

impl Scratch {
    /// Makes one, and removes those that earlier runs left.
    pub fn new() -> Result<Self> {
        Self::within(std::env::temp_dir())
    }

    fn within(parent: PathBuf) -> Result<Self> {
        let make = || {
            let path = parent.join(format!("{PREFIX}{:012x}", uuid::Uuid::new_v4().as_u128() >> 80));
            platform::create_private_folder(&path)?;
            // The lock gets its name only once it is held, so that no one takes a new folder for a left one.
            let lock = File::create(path.join("new"))?;
            lock.try_lock()?;
            fs::rename(path.join("new"), path.join(LOCK))?;
            io::Result::Ok(Self { path, _lock: lock })
        };
        let advice = |error| {
            Error::Launch(format!(
                "cannot make a folder in {} ({error}); free some space or set {}",
                parent.display(),
                if cfg!(windows) { "TMP" } else { "TMPDIR" }
            ))
        };
        let scratch = make().map_err(advice)?;
        std::thread::spawn(move || remove_left(&parent));
        Ok(scratch)
    }

    /// Those of the other browsers and connections on this machine.
    pub fn others(&self) -> Vec<PathBuf> {
        let beside = self.path.parent().into_iter().flat_map(Path::read_dir).flatten().flatten();
        let ours = beside.filter(|entry| entry.file_name().to_string_lossy().starts_with(PREFIX));
        ours.map(|entry| entry.path()).filter(|path| *path != self.path).collect()
    }

    /// A folder inside it.
    pub fn folder(&self, name: &str) -> PathBuf {
        let path = self.path.join(name);
        let _ = platform::create_private_folder(&path);
        path
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        remove(&self.path);
    }
}

/// The lock goes last, so that a folder that is only partly removed is still known for ours.
fn remove(path: &Path) {
    for attempt in 0..REMOVAL_ATTEMPTS {
        std::thread::sleep(REMOVAL_BACKOFF * attempt);
        let mut inner = path.read_dir().into_iter().flatten().flatten().filter(|entry| entry.file_name() != LOCK);
        if inner.all(|entry| fs::remove_dir_all(entry.path()).is_ok()) && fs::remove_dir_all(path).is_ok() {
            return;
        }
    }
}

fn remove_left(parent: &Path) {
    for entry in parent.read_dir().into_iter().flatten().flatten() {
        let ours = entry.file_name().to_string_lossy().starts_with(PREFIX)
            && entry.file_type().is_ok_and(|kind| kind.is_dir());
        if ours
            && let Ok(lock) = File::open(entry.path().join(LOCK))
            && lock.try_lock().is_ok()
        {
            remove(&entry.path());
        }
    }
}

/// A profile that we hold.
pub struct Held {
    /// Its folder.
    pub path: PathBuf,
    /// It outlives the browser, which must therefore be closed with care.
    lasting: bool,
    /// Why it is not the one that was asked for.
    pub notice: Option<String>,
    _lock: Option<File>,
}

impl Held {
    /// Its folder, if that outlives the browser.
    pub fn lasting_path(&self) -> Option<PathBuf> {
        self.lasting.then(|| self.path.clone())
    }

    /// A lasting profile is written out as the browser closes; a temporary one need not wait for that.
    pub fn time_to_close(&self) -> Duration {
        if self.lasting { TIME_TO_SAVE } else { Duration::ZERO }
    }
}

/// Whether a default profile is from a release that went by the folder it was started in, whatever the client's project.
/// People are signed in there, so it goes on serving them all.
pub fn serves_all_projects(profile: &Path) -> bool {
    profile.exists() && !profile.join(OF_ONE_PROJECT).exists()
}

/// The folders that a program is to work in, in places that it can reach.
pub async fn prepare(program: &Path, profile: &Profile) -> Result<(Scratch, Held)> {
    let (scratch, profile) = match Snap::of(program) {
        Some(snap) => (Scratch::within(snap.folder())?, snap.profile(profile)),
        None => (Scratch::new()?, profile.clone()),
    };
    let held = hold(&profile, &scratch).await?;
    Ok((scratch, held))
}

/// Takes the profile that the options name.
async fn hold(profile: &Profile, scratch: &Scratch) -> Result<Held> {
    let temporary = |notice| Held { path: scratch.folder("profile"), lasting: false, notice, _lock: None };
    let (Profile::Named(path) | Profile::Default(path)) = profile else { return Ok(temporary(None)) };
    let unusable = |error| {
        Error::Launch(format!(
            "cannot use the profile {} ({error}); name another with --user-data-dir, or use --isolated",
            path.display()
        ))
    };
    let is_new = !path.exists();
    let lock = platform::create_private_folder(path).and_then(|()| File::create(path.join(LOCK))).map_err(unusable)?;
    if is_new && matches!(profile, Profile::Default(_)) {
        File::create(path.join(OF_ONE_PROJECT)).map_err(unusable)?;
    }
    if lock.try_lock().is_ok() {
        // The browser of a server that was killed takes a moment to follow it.
        for _ in 0..RELEASE_CHECKS {
            if !platform::is_held_by_browser(path) {
                return Ok(Held { path: path.clone(), lasting: true, notice: None, _lock: Some(lock) });
            }
            tokio::time::sleep(RELEASE_INTERVAL).await;
        }
    }
    match profile {
        Profile::Default(_) => Ok(temporary(Some(
            "the usual profile is in use, so this browser starts signed out and keeps nothing".into(),
        ))),
        _ => Err(Error::Launch(format!(
            "the profile {} is in use by another browser; close that, or use --isolated",
            path.display()
        ))),
    }
}
