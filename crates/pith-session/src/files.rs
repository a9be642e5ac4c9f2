//! Reading and writing files for a client, only where it may. Text leaves through [`Session::save_text`], which hides
//! secrets. Only this crate can save bytes as they are: pictures, downloads, and state that must sign a user in.

mod append;
mod copy;
mod paths;
mod workspace;

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use pith_browser::System;
use pith_view::table::Mismatch;
use pith_view::text::clip;

pub use self::paths::{real, within};
pub use self::workspace::Workspace;
use crate::{Event, Session};

/// In bytes. Past this, nothing more that we name is put in the output folder: a page may send downloads without end.
pub const FULLEST_OUTPUT: u64 = 4 << 30;
/// In characters, of a name that a page chose and of its ending. With four bytes to a character and a number added,
/// that is within the 255 bytes that file systems allow.
const LONGEST_STEM: usize = 50;
const LONGEST_ENDING: usize = 12;

/// A file that was written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Saved {
    /// Its path as the client should be told: from the working folder, if it is in there.
    pub shown: PathBuf,
    /// It has the names of secrets where the page has their values.
    pub hides_secrets: bool,
}

/// Why a file cannot be read or written. A `cause` is the system's own message.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the fields are what their variants describe")]
pub enum FileError {
    /// The name is empty or has a character that no name may have.
    BadName,
    /// It leads out of the folders that the client may use.
    Outside { name: String, working: PathBuf },
    /// It cannot be read.
    Unreadable { name: String, cause: String },
    /// It cannot be written.
    Unwritable { path: PathBuf, cause: String },
    /// It is in the data folder, and cannot be written.
    UnwritableData { path: PathBuf, cause: String },
    /// The output folder holds more than [`FULLEST_OUTPUT`].
    OutputFull(PathBuf),
    /// Nothing could be added to it, and it is as it was.
    NotAdded { name: String, why: WhyNotAdded },
}

/// Why nothing can be added to a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum WhyNotAdded {
    /// The rows do not belong in it.
    Mismatch(Mismatch),
    /// It is for rows, and what was read has none.
    NoRows,
    /// It is not Unicode text.
    NotUnicode,
    /// It is too large to be read.
    TooLarge,
}

/// Who may read a file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Readers {
    /// Whoever the user's settings allow.
    Usual,
    /// Its owner alone.
    Owner,
}

/// Where a file goes.
#[derive(Clone, Copy)]
pub(crate) enum Destination<'a> {
    /// Under the client's name for it.
    Named(&'a str),
    /// Under a new name like this one, in the output folder.
    Output(&'a str),
}

impl<'a> Destination<'a> {
    pub fn named_or(name: Option<&'a str>, usual: &'a str) -> Self {
        name.map_or(Self::Output(usual), Self::Named)
    }
}

/// Writes a file whole or not at all.
pub fn write_whole(
    path: &Path,
    readers: Readers,
    fill: impl FnOnce(&mut fs::File) -> io::Result<()>,
) -> io::Result<()> {
    let folder = path.parent().unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    let mut builder = tempfile::Builder::new();
    let mut file = match readers {
        Readers::Owner => builder.tempfile_in(folder)?,
        Readers::Usual => builder.prefix(".part").make_in(folder, |path| fs::File::create_new(path))?,
    };
    fill(file.as_file_mut())?;
    file.as_file().sync_data()?;
    file.persist(path).map(drop).map_err(|failure| failure.error)
}

/// A path in a folder that nothing has yet, from a name that is not to be trusted.
pub(crate) fn unused_in(folder: &Path, name: &str) -> PathBuf {
    let is_harmless = |c: char| c.is_alphanumeric() || matches!(c, '.' | '-' | '_');
    let harmless: String = name.chars().map(|c| if is_harmless(c) { c } else { '_' }).collect();
    let harmless = paths::ordinary_name(System::HERE, harmless.trim_start_matches('.'));
    let dot = harmless.rfind('.').filter(|dot| harmless.len() - dot <= LONGEST_ENDING);
    let (stem, ending) = harmless.split_at(dot.unwrap_or(harmless.len()));
    let stem = if stem.is_empty() { "file".into() } else { clip(stem, LONGEST_STEM).replace('…', "") };
    let mut path = folder.join(format!("{stem}{ending}"));
    let mut number = 1_u64;
    while path.symlink_metadata().is_ok() {
        number += 1;
        path = folder.join(format!("{stem}-{number}{ending}"));
    }
    path
}

impl Session {
    /// The client's folders.
    pub fn workspace(&self) -> Workspace<'_> {
        Workspace::new(&self.config().folders, &self.call.roots)
    }

    /// Where a name leads, if that is inside the working folder, the output folder or one of the client's roots.
    pub fn allowed_path(&self, name: &str) -> Result<PathBuf, FileError> {
        if name.trim().is_empty() || name.contains('\0') {
            return Err(FileError::BadName);
        }
        let workspace = self.workspace();
        let path = real(&workspace.base_of(name).join(name));
        if !workspace.allows(&path) {
            return Err(FileError::Outside { name: name.to_owned(), working: workspace.base_of("") });
        }
        Ok(path)
    }

    /// Files that the client may give to a page.
    pub(crate) fn readable_paths(&self, names: &[String]) -> Result<Vec<PathBuf>, FileError> {
        let check = |name: &String| {
            let path = self.allowed_path(name)?;
            // Opening a pipe would wait for its writer.
            let opened = fs::metadata(&path).and_then(|found| {
                if found.is_file() { fs::File::open(&path).map(drop) } else { Err(io::Error::other("not a file")) }
            });
            opened.map_err(|error| FileError::Unreadable { name: name.clone(), cause: error.to_string() })?;
            Ok(path)
        };
        names.iter().map(check).collect()
    }

    /// Saves text without its secrets, under the client's name for it.
    pub fn save_text(&mut self, name: &str, text: &str) -> Result<Saved, FileError> {
        let hidden = self.secrets.hide_in_file(name, text);
        let hides_secrets = hidden != text || hidden.contains("<secret>");
        let saved = self.save_bytes(Destination::Named(name), Readers::Usual, hidden.as_bytes())?;
        Ok(Saved { hides_secrets, ..saved })
    }

    /// Adds a line, without its secrets, to a log in the output folder.
    pub fn append_to_log(&self, name: &str, line: &str) -> Result<(), FileError> {
        let output = self.workspace().output();
        let path = output.join(name);
        fs::create_dir_all(output)
            .and_then(|()| fs::OpenOptions::new().create(true).append(true).open(&path))
            .and_then(|mut file| file.write_all(format!("{}\n", self.secrets.hide_in_json(line)).as_bytes()))
            .map_err(|error| FileError::Unwritable { path, cause: error.to_string() })
    }

    pub(crate) fn save_bytes(&mut self, to: Destination, readers: Readers, bytes: &[u8]) -> Result<Saved, FileError> {
        self.save_with(to, readers, |file| file.write_all(bytes))
    }

    /// Moves a file of the browser's into the output folder, under a name that a page chose.
    pub(crate) fn adopt_file(&mut self, from: &Path, name: &str) -> Result<Saved, FileError> {
        let copy = |file: &mut fs::File| io::copy(&mut fs::File::open(from)?, file).map(drop);
        let saved = self.save_with(Destination::Output(name), Readers::Usual, copy);
        let _ = fs::remove_file(from);
        saved
    }

    /// Saves what `fill` writes.
    pub(crate) fn save_with(
        &mut self,
        to: Destination,
        readers: Readers,
        fill: impl FnOnce(&mut fs::File) -> io::Result<()>,
    ) -> Result<Saved, FileError> {
        let path = match to {
            Destination::Named(name) => self.allowed_path(name)?,
            Destination::Output(name) => self.unused_in_output(name)?,
        };
        let shown = self.workspace().shown(&path);
        if let Err(error) = write_whole(&path, readers, fill) {
            return Err(FileError::Unwritable { path: shown, cause: error.to_string() });
        }
        if matches!(to, Destination::Output(_)) {
            self.written.push(path);
            self.remove_oldest_files();
        }
        Ok(Saved { shown, hides_secrets: false })
    }

    fn output_size(&self) -> u64 {
        let files = self.workspace().output().read_dir().into_iter().flatten().flatten();
        files.filter_map(|file| file.metadata().ok()).map(|file| file.len()).sum()
    }

    fn unused_in_output(&self, name: &str) -> Result<PathBuf, FileError> {
        let folders = &self.config().folders;
        let output = self.workspace().output();
        if folders.output_max_size.is_none() && self.output_size() > FULLEST_OUTPUT {
            return Err(FileError::OutputFull(output));
        }
        Ok(unused_in(&output, name))
    }

    /// If the output folder has a limit, removes this session's oldest files until it is within that.
    fn remove_oldest_files(&mut self) {
        let Some(most) = self.config().folders.output_max_size else { return };
        while self.written.len() > 1 && self.output_size() > most {
            let oldest = self.written.remove(0);
            if fs::remove_file(&oldest).is_ok() {
                let name = oldest.file_name().unwrap_or_default().to_string_lossy();
                self.events.push(Event::OldFileRemoved(name.into_owned()));
            }
        }
    }
}
