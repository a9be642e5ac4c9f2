//! What has become of each row of a batch, written down as it happens so that it outlives a kill.
//!
//! A row is known by its values, and not by its place, so the file of rows may be sorted, corrected or added to.

use std::collections::HashMap;
use std::fs::{self, File, TryLockError};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use pith_session::Session;
use serde::{Deserialize, Serialize};
use sha1::{Digest, Sha1};

use super::template::value_of;
use super::{Flow, Problem, Rows, Shelf};

const FOLDER: &str = ".journals";
const FIRST_LINE: &str = "{\"version\":1}\n";
/// In hexadecimal digits: 80 bits, which no two rows share by chance.
const KEY_LENGTH: usize = 20;

/// How a row stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum State {
    /// Nothing of it is stored, so it is tried again.
    Open,
    /// Its write is about to be sent, or has been.
    Sending,
    Done,
    /// It was refused, but some of it may be stored.
    Refused,
    Unknown,
}

/// One line of a journal. A later line for a row takes the place of an earlier one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Noted {
    row: String,
    pub state: State,
    /// Why it was not done, or what was read for it.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub text: String,
}

/// The journal of one flow and one file of rows. No other run can have it at the same time.
pub struct Journal {
    file: File,
    path: PathBuf,
    /// The key of each row of this run.
    keys: Vec<String>,
    earlier: HashMap<String, Noted>,
}

fn digest(text: &str) -> String {
    Sha1::digest(text).iter().map(|byte| format!("{byte:02x}")).collect::<String>()[..KEY_LENGTH].to_owned()
}

/// Equal rows are each done, so a key counts those before it. A secret is no part of it.
fn keys_of(flow: &Flow, rows: &Rows) -> Vec<String> {
    let mut names: Vec<&str> = flow.params.iter().map(|(name, _)| name.as_str()).collect();
    names.sort_unstable();
    let mut counts: HashMap<String, usize> = HashMap::new();
    let key = |index| {
        let values = rows.values(index);
        let own = digest(
            &serde_json::json!(names.iter().map(|name| value_of(&values, name)).collect::<Vec<_>>()).to_string(),
        );
        let count = counts.entry(own.clone()).or_default();
        *count += 1;
        format!("{own}-{count}")
    };
    (0..rows.count()).map(key).collect()
}

impl Journal {
    /// Opens the journal for the rows of the file `source`. To `restart` is to pass over what it says.
    pub fn open(
        session: &Session,
        shelf: &Shelf,
        name: &str,
        source: &Path,
        flow: &Flow,
        rows: &Rows,
        restart: bool,
    ) -> Result<Self, Problem> {
        let source = source.strip_prefix(&shelf.working).unwrap_or(source).to_string_lossy().replace('\\', "/");
        let folder = session.allowed_path(&shelf.folder().join(FOLDER).to_string_lossy())?;
        let path = session.allowed_path(&folder.join(format!("{name}-{}.jsonl", digest(&source))).to_string_lossy())?;
        let unwritable = |error: io::Error| Problem::unwritable(&path, &error);
        fs::create_dir_all(&folder).and_then(|()| have_git_ignore(&folder)).map_err(unwritable)?;
        let mut file = File::options().read(true).append(true).create(true).open(&path).map_err(unwritable)?;
        match file.try_lock() {
            Ok(()) => {}
            Err(TryLockError::WouldBlock) => return Err(Problem::Busy),
            Err(TryLockError::Error(error)) => return Err(unwritable(error)),
        }
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes).map_err(unwritable)?;
        // A kill may have cut the last line short. Its write had then not been sent, or its row is still marked.
        let whole = bytes.iter().rposition(|&byte| byte == b'\n').map_or(0, |end| end + 1);
        file.set_len(whole as u64).map_err(unwritable)?;
        let mut earlier = HashMap::new();
        if !restart {
            earlier = read(&String::from_utf8_lossy(&bytes[..whole]))
                .map_err(|line| Problem::BrokenJournal { file: path.clone(), line })?;
        }
        let mut journal = Self { file, path, keys: keys_of(flow, rows), earlier };
        if whole == 0 {
            journal.append(FIRST_LINE)?;
        }
        Ok(journal)
    }

    /// Empties it.
    pub fn clear(&mut self) -> Result<(), Problem> {
        self.file.set_len(0).map_err(|error| Problem::unwritable(&self.path, &error))?;
        self.append(FIRST_LINE)
    }

    /// What an earlier run has noted of a row, unless that leaves it to be done.
    pub fn earlier(&self, row: usize) -> Option<&Noted> {
        self.earlier.get(&self.keys[row]).filter(|noted| noted.state != State::Open)
    }

    /// Notes how a row stands. That it is being sent is on the disk before this returns.
    pub fn note(&mut self, row: usize, state: State, text: &str) -> Result<(), Problem> {
        let noted = Noted { row: self.keys[row].clone(), state, text: text.to_owned() };
        self.append(&format!("{}\n", serde_json::json!(noted)))?;
        if state == State::Sending {
            self.file.sync_data().map_err(|error| Problem::unwritable(&self.path, &error))?;
        }
        Ok(())
    }

    fn append(&mut self, line: &str) -> Result<(), Problem> {
        self.file.write_all(line.as_bytes()).map_err(|error| Problem::unwritable(&self.path, &error))
    }
}

/// A `.gitignore` that is there already stays as it is.
fn have_git_ignore(folder: &Path) -> io::Result<()> {
    match File::create_new(folder.join(".gitignore")) {
        Ok(mut file) => file.write_all(b"*\n"),
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => Ok(()),
        Err(error) => Err(error),
    }
}

/// The last note of each row, or the number of the line that cannot be read.
fn read(text: &str) -> Result<HashMap<String, Noted>, usize> {
    let mut lines = (1..).zip(text.lines());
    if lines.next().is_some_and(|(_, first)| first != FIRST_LINE.trim_end()) {
        return Err(1);
    }
    let parse = |(number, line)| {
        serde_json::from_str::<Noted>(line).map(|noted| (noted.row.clone(), noted)).map_err(|_| number)
    };
    lines.map(parse).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    const SAMPLE: &str = include_str!("../../tests/stored/journal-1.jsonl");

    #[test]
    fn a_journal_of_version_1_opens_whole() {
        let noted = read(SAMPLE).unwrap();
        let state_of = |values: &str| noted[&format!("{}-1", digest(values))].state;
        assert_eq!(state_of(r#"["Bo Lind","10"]"#), State::Done);
        assert_eq!(state_of(r#"["Cy Park","many"]"#), State::Open);
        assert_eq!(state_of(r#"["Ann Lee","30"]"#), State::Sending);
    }

    #[test]
    fn a_newer_or_damaged_journal_is_not_taken_for_an_empty_one() {
        assert_eq!(read(&SAMPLE.replace(":1}", ":2}")), Err(1));
        assert_eq!(read(&SAMPLE.replace("done", "dome")), Err(3));
    }
}
