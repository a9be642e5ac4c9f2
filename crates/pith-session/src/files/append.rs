//! Adding to a file. What is added loses its secrets; what the file had is the user's own, and stays as it is.

use std::fs;
use std::io;

use pith_view::Sheet;

use super::{Destination, FileError, Readers, Saved};
use crate::Session;

impl Session {
    /// The file that a client wants to add to, if there is one yet.
    pub fn open_to_add(&self, name: &str) -> Result<Option<fs::File>, FileError> {
        let path = self.allowed_path(name)?;
        // Opening a pipe would wait for its writer.
        let opened = match fs::metadata(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            Ok(found) if !found.is_file() => Err(io::Error::other("not a file")),
            _ => fs::File::open(&path),
        };
        opened.map(Some).map_err(|error| FileError::Unreadable { name: name.to_owned(), cause: error.to_string() })
    }

    /// Saves what `join` makes of a sheet without its secrets: the file's earlier bytes, and the rows after them.
    pub fn add_rows(
        &mut self,
        name: &str,
        sheet: &Sheet,
        join: impl FnOnce(&Sheet) -> Result<Vec<u8>, FileError>,
    ) -> Result<Saved, FileError> {
        let mut hides_secrets = false;
        let hidden = sheet.with_texts(|text| {
            let hidden = self.secrets.hide(text).into_owned();
            hides_secrets |= is_altered(text, &hidden);
            hidden
        });
        let saved = self.save_bytes(Destination::Named(name), Readers::Usual, &join(&hidden)?)?;
        Ok(Saved { hides_secrets, ..saved })
    }

    /// The same for text.
    pub fn add_text(&mut self, name: &str, text: &str, join: impl FnOnce(&str) -> Vec<u8>) -> Result<Saved, FileError> {
        let hidden = self.secrets.hide(text).into_owned();
        let saved = self.save_bytes(Destination::Named(name), Readers::Usual, &join(&hidden))?;
        Ok(Saved { hides_secrets: is_altered(text, &hidden), ..saved })
    }
}

/// A capture has hidden most secrets already, so a text may hold their names before it is saved.
fn is_altered(text: &str, hidden: &str) -> bool {
    hidden != text || hidden.contains("<secret>")
}
