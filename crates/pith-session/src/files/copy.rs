//! One file that a client names, to read it or to copy it.

use std::path::PathBuf;
use std::{fs, io};

use super::{Destination, FileError, Readers, Saved};
use crate::Session;

impl Session {
    /// Where a name leads, if the client may read the file there.
    pub fn readable_path(&self, name: &str) -> Result<PathBuf, FileError> {
        Ok(self.readable_paths(&[name.to_owned()])?.remove(0))
    }

    /// Copies a download of this session's as it is. Any other file may hold secrets.
    pub fn copy_file(&mut self, from: &str, to: &str) -> Result<Saved, FileError> {
        let (name, from) = (from.to_owned(), self.readable_path(from)?);
        if !self.written.contains(&from) {
            return Err(FileError::Unreadable { name, cause: "not a download".into() });
        }
        self.save_with(Destination::Named(to), Readers::Usual, |file| {
            io::copy(&mut fs::File::open(from)?, file).map(drop)
        })
    }
}
