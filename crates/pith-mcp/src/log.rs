//! The log: stderr, and a file of bounded size. Callers keep typed text and secrets out of it.

use std::fs::{self, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::SystemTime;

/// A file past this many bytes becomes the one older file.
const MAX_FILE: u64 = 1 << 20;
/// The most characters kept of a line.
const MAX_LINE: usize = 2000;

static FILE: OnceLock<PathBuf> = OnceLock::new();

/// The log file in a data folder.
pub fn file_in(data: &Path) -> PathBuf {
    data.join("logs").join("playwright-mcp-server.log")
}

/// From now on lines also go to the file in this data folder, which is made with the first.
pub fn keep_in(data: &Path) {
    let _ = FILE.set(file_in(data));
}

/// Logs one line. A log that cannot be written stops nothing.
pub fn line(text: &str) {
    let _ = io::stderr().write_all(format!("pith: {}\n", one_line(text)).as_bytes());
    to_file(text);
}

/// Logs a line that every call has. On stderr they would fill the pipe of a client that never reads it.
pub fn to_file(text: &str) {
    if let Some(file) = FILE.get() {
        let _ = append(file, &one_line(text));
    }
}

fn one_line(text: &str) -> String {
    pith_view::text::clip(text, MAX_LINE).replace(char::is_control, " ")
}

fn append(file: &Path, text: &str) -> io::Result<()> {
    match fs::metadata(file) {
        Ok(found) if found.len() >= MAX_FILE => fs::rename(file, file.with_extension("log.1"))?,
        Ok(_) => {}
        Err(_) => file.parent().map_or(Ok(()), fs::create_dir_all)?,
    }
    let entry = format!("{} [{}] {text}\n", humantime::format_rfc3339_millis(SystemTime::now()), std::process::id());
    // One write in append mode, so that the lines of several servers do not mix.
    OpenOptions::new().create(true).append(true).open(file)?.write_all(entry.as_bytes())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_log_stays_within_two_files() {
        let data = tempfile::tempdir().unwrap();
        let file = file_in(data.path());
        for number in 0..3000 {
            append(&file, &format!("{} {number}", "x".repeat(1000))).unwrap();
        }
        let sizes: Vec<_> =
            fs::read_dir(file.parent().unwrap()).unwrap().map(|f| f.unwrap().metadata().unwrap().len()).collect();
        assert!(sizes.len() == 2 && sizes.iter().all(|&size| size < MAX_FILE + 2000), "{sizes:?}");
        assert!(fs::read_to_string(file).unwrap().ends_with(" 2999\n"));
    }
}
