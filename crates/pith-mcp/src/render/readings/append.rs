//! Adding a result to a file, in the encoding and with the line endings that the file has.

use std::io::Read;
use std::path::Path;

use pith_session::Session;
use pith_session::files::{FileError, Saved, WhyNotAdded};
use pith_view::Sheet;
use pith_view::table::Addition;

use crate::render::style::Format;
use crate::settings::{MAX_FILE, TextFile};

/// A file as it is before anything is added. One that is not there yet is empty.
#[derive(Default)]
struct Earlier {
    bytes: Vec<u8>,
    file: TextFile,
}

impl Earlier {
    fn read(session: &Session, name: &str) -> Result<Self, FileError> {
        let Some(opened) = session.open_to_add(name)? else { return Ok(Self::default()) };
        let mut bytes = Vec::new();
        if let Err(error) = opened.take(MAX_FILE + 1).read_to_end(&mut bytes) {
            return Err(FileError::Unreadable { name: name.to_owned(), cause: error.to_string() });
        }
        let why = if bytes.len() as u64 > MAX_FILE { WhyNotAdded::TooLarge } else { WhyNotAdded::NotUnicode };
        let file = TextFile::read_from(Path::new(name), &bytes[..]).map_err(|_| not_added(name, why))?;
        Ok(Self { bytes, file })
    }

    /// The file's bytes with more text. Where all its text stays, so do its bytes: a spreadsheet ends rows with CRLF
    /// and the lines of a cell with LF.
    fn with(&self, kept: usize, text: &str) -> Vec<u8> {
        if kept == 0 || kept < self.file.text.len() {
            return self.file.encode(&[&self.file.text[..kept], text].concat());
        }
        let byte_order_mark = self.file.encode("").len();
        [&self.bytes[..], &self.file.encode(text)[byte_order_mark..]].concat()
    }
}

fn not_added(name: &str, why: WhyNotAdded) -> FileError {
    FileError::NotAdded { name: name.to_owned(), why }
}

/// Adds text after a blank line.
pub(super) fn text(session: &mut Session, name: &str, format: Format, text: &str) -> Result<Saved, FileError> {
    if format != Format::Text {
        return Err(not_added(name, WhyNotAdded::NoRows));
    }
    let earlier = Earlier::read(session, name)?;
    let there = &earlier.file.text;
    let gap = match () {
        () if there.is_empty() || there.ends_with("\n\n") => "",
        () if there.ends_with('\n') => "\n",
        () => "\n\n",
    };
    session.add_text(name, text, |text| earlier.with(there.len(), &[gap, text].concat()))
}

/// Adds rows to a CSV or JSON file, and says how many it had.
pub(super) fn rows(
    session: &mut Session,
    name: &str,
    format: Format,
    sheet: &Sheet,
) -> Result<(Saved, usize), FileError> {
    let earlier = Earlier::read(session, name)?;
    let mut had = 0;
    let saved = session.add_rows(name, sheet, |sheet| {
        let there = &earlier.file.text;
        let addition = if format == Format::Csv { sheet.add_to_csv(there) } else { sheet.add_to_json(there) };
        let Addition { kept, text, earlier_rows } =
            addition.map_err(|mismatch| not_added(name, WhyNotAdded::Mismatch(mismatch)))?;
        had = earlier_rows;
        Ok(earlier.with(kept, &text))
    })?;
    Ok((saved, had))
}
