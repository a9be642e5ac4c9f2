//! Which tabs of a shared browser are an agent's. No protocol says who opened a tab, so each pith on this machine holds
//! a locked file for each of its tabs, and the locks go with its process.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use crate::profile::Scratch;

const FOLDER: &str = "tabs";

/// A tab that is ours until this is dropped.
pub struct Claim {
    path: PathBuf,
    _lock: File,
}

/// The id comes from the browser, and must not name another folder.
fn file_name(tab: &str) -> String {
    tab.chars().filter(char::is_ascii_alphanumeric).collect()
}

impl Claim {
    /// Claims a tab, whoever else has.
    pub fn new(scratch: &Scratch, tab: &str) -> Option<Self> {
        let path = scratch.folder(FOLDER).join(file_name(tab));
        let lock = File::create(&path).ok()?;
        // Shared, so that another process that is looking at this moment does not make it fail.
        lock.lock_shared().ok()?;
        Some(Self { path, _lock: lock })
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}

/// Whether the process of any of these scratch folders has the tab.
pub fn is_held(scratches: &[PathBuf], tab: &str) -> bool {
    let is_locked = |path: &Path| File::open(path).is_ok_and(|file| file.try_lock().is_err());
    scratches.iter().any(|scratch| is_locked(&scratch.join(FOLDER).join(file_name(tab))))
}
