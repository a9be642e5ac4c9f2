//! Flows: what a session has done, kept in a file so that it can be done again with no model.
//!
//! A [`Recording`] takes down a session's actions, `compose` makes a [`Flow`] of them, and `file` writes and reads that.
//! `conversation/flow` replays one, and `render/flow` words it and writes it as a Playwright test.

mod aim;
mod compose;
mod examples;
mod file;
mod journal;
mod marks;
mod problem;
mod recording;
mod rows;
pub mod source;
mod step;
mod take_down;
pub mod template;
mod traffic;
mod verdict;

use std::ops::Range;
use std::path::{Path, PathBuf};

use percent_encoding::percent_decode_str;
use pith_session::Session;
use pith_view::Role;
use pith_view::spreadsheet::column_key;

pub use self::aim::{Aim, Repair, repair};
pub use self::compose::{as_number, compose, stays_number};
pub use self::file::{Flaw, VERSION, scalar_text};
pub use self::journal::{Journal, State};
pub use self::problem::{Problem, RowsFault};
pub use self::recording::{Entry, MOST_RECORDED, Recording, Selection, Unkept};
pub use self::rows::{MOST_ROWS, Rows};
pub use self::step::{Expect, Step, Verb, Write};
use self::template::{Part, Slot, Values};
pub use self::traffic::{Sent, Watch};
pub use self::verdict::{Cause, Mishap, Observed, judge};

/// The folder of flows, in the working folder.
const FOLDER: &str = "pith-flows";
const ENDING: &str = ".toml";
/// In characters. With four bytes to each, a journal's name is then within the 255 bytes that file systems allow.
pub const LONGEST_NAME: usize = 50;

/// Steps, and the parameters that stand in them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Flow {
    /// Each with the value that it had when the flow was recorded.
    pub params: Values,
    pub steps: Vec<Step>,
}

impl Flow {
    /// The names of the secrets that it types or opens, each once.
    pub fn secrets(&self) -> Vec<String> {
        let mut names = Vec::new();
        for (text, slot) in self.steps.iter().flat_map(Step::texts) {
            for part in template::parts(&text).into_iter().filter(|_| slot != Slot::Pattern) {
                if let Part::Secret(name) = part
                    && !names.contains(&name)
                {
                    names.push(name);
                }
            }
        }
        names
    }

    /// How many of its first steps sign in.
    pub fn sign_in_length(&self) -> usize {
        self.steps.iter().take_while(|step| step.sign_in).count()
    }

    /// The steps that are passed over when the session is signed in. Those up to a record's own address are not.
    pub fn sign_in_steps(&self) -> Range<usize> {
        let own = &self.steps[..self.sign_in_length()];
        let opens_record = |step: &Step| step.url.as_ref().is_some_and(|url| !template::params_in(url).is_empty());
        own.iter().rposition(opens_record).map_or(0, |opening| opening + 1)..own.len()
    }

    /// Whether signing in leads to the same page for every row. It does not if it begins at a record's own address.
    pub fn has_one_landing(&self) -> bool {
        self.sign_in_steps().start == 0
    }

    /// Whether a dry run stops before the step with this index. Of the writes that sign in, it makes only the last.
    pub fn ends_dry_run(&self, index: usize) -> bool {
        let writes = |step: &Step| step.sign_in && !step.optional && (step.commits || step.expect.write.is_some());
        self.steps[index].may_store() || writes(&self.steps[index]) && self.steps[index + 1..].iter().any(writes)
    }

    /// The index of the step that follows a link in a record's row, if the flow begins with that and ends with a form
    /// that leads on.
    pub fn choice_from_list(&self) -> Option<usize> {
        let first = self.steps.iter().position(|step| !step.sign_in && step.verb != Verb::Open)?;
        let link =
            self.steps[first].target.as_ref().filter(|aim| aim.role == Some(Role::Link) && aim.leads_to.is_some())?;
        let status = self.steps.last()?.expect.write.as_ref()?.status?;
        let is_fixed = |step: &Step| step.params().is_empty() && step.url.as_ref().is_none_or(|url| !url.contains('?'));
        let is_of_record = self.steps[first].verb == Verb::Click && !link.params().is_empty();
        (first > 0 && is_of_record && (300..400).contains(&status) && self.steps[..first].iter().all(is_fixed))
            .then_some(first)
    }

    /// The number of each step whose address has an example in a form that is no parameter, such as `ann-lee`, and
    /// the name of that parameter.
    pub fn fixed_addresses(&self) -> Vec<(usize, &str)> {
        let mut found = Vec::new();
        for (number, step) in (1..).zip(&self.steps) {
            let address = template::fill(step.url.as_deref().unwrap_or_default(), Slot::Text, &Values::new());
            let after_site = address.splitn(4, '/').nth(3).unwrap_or_default();
            let rest = column_key(&percent_decode_str(after_site).decode_utf8_lossy());
            let is_there = |example: &String| example.contains(' ') && rest.contains(&column_key(example));
            found
                .extend(self.params.iter().filter(|(_, example)| is_there(example)).map(|(name, _)| (number, &**name)));
        }
        found
    }

    /// The origins of the addresses that it opens.
    pub fn origins(&self) -> Vec<String> {
        let addresses = self.steps.iter().filter_map(|step| step.url.as_ref());
        let filled = addresses.map(|address| template::fill(address, Slot::Address, &self.params));
        let mut origins: Vec<String> = filled.filter_map(|address| origin_of(&address)).collect();
        origins.dedup();
        origins
    }
}

/// The site of an address, if it has one.
pub fn origin_of(address: &str) -> Option<String> {
    let origin = pith_session::address(address, false).ok()?.origin();
    origin.is_tuple().then(|| origin.ascii_serialization())
}

/// The folder that holds a client's flows.
#[derive(Clone)]
pub struct Shelf {
    /// The folder that it is in, from which a flow's own file names start.
    pub working: PathBuf,
}

impl Shelf {
    pub fn of(session: &Session) -> Self {
        Self { working: session.workspace().base_of(FOLDER) }
    }

    pub fn folder(&self) -> PathBuf {
        self.working.join(FOLDER)
    }

    /// A flow's name without the ending of its file. One that could lead anywhere else is refused.
    pub fn checked_name(name: &str) -> Result<String, Problem> {
        let name = name.trim();
        let name = name.strip_suffix(ENDING).unwrap_or(name);
        let is_plain = |c: char| c.is_alphanumeric() || matches!(c, '-' | '_' | ' ' | '.');
        if name.starts_with(char::is_alphanumeric) && name.chars().all(is_plain) && name.chars().count() <= LONGEST_NAME
        {
            return Ok(name.to_owned());
        }
        Err(Problem::BadName(name.to_owned()))
    }

    /// The file of a flow, as a client is told of it.
    pub fn shown(name: &str) -> PathBuf {
        format!("{FOLDER}/{name}{ENDING}").into()
    }

    /// The same file, if no link leads it out of the folders that the client may use.
    pub fn path(&self, session: &Session, name: &str) -> Result<PathBuf, Problem> {
        Ok(session.allowed_path(&self.file(Self::shown(name)))?)
    }

    /// A file that a flow or a client names.
    pub fn file(&self, name: impl AsRef<Path>) -> String {
        self.working.join(name).to_string_lossy().into_owned()
    }

    /// The names of the flows, in order.
    pub fn names(&self) -> Vec<String> {
        let files = self.folder().read_dir().into_iter().flatten().flatten();
        let name_of =
            |file: std::fs::DirEntry| Self::checked_name(file.file_name().to_str()?.strip_suffix(ENDING)?).ok();
        let mut names: Vec<String> = files.filter_map(name_of).collect();
        names.sort();
        names
    }

    pub fn load(&self, session: &Session, name: &str) -> Result<Flow, Problem> {
        let path = self.path(session, name)?;
        if !path.is_file() {
            return Err(Problem::NoSuchFlow { name: name.to_owned(), others: self.names() });
        }
        let text = crate::settings::read_text(&path)?;
        file::read(&text).map_err(|(line, flaw)| Problem::Broken { file: Self::shown(name), line, flaw })
    }

    /// Writes a flow. One of that name is kept, unless it is to be overwritten.
    pub fn store(&self, session: &Session, name: &str, flow: &Flow, overwrite: bool) -> Result<(), Problem> {
        let path = self.path(session, name)?;
        if path.exists() && !overwrite {
            return Err(Problem::Exists(Self::shown(name)));
        }
        write_file(&path, file::write(flow).as_bytes())
    }

    /// Puts repaired steps into a flow's file, and leaves the rest of it as it is.
    pub fn mend(&self, session: &Session, name: &str, old: &Flow, new: &Flow) -> Result<(), Problem> {
        let path = self.path(session, name)?;
        let saved = crate::settings::TextFile::read(&path)?;
        let text = file::mend(&saved.text, old, new).ok_or_else(|| Problem::EditedMeanwhile(Self::shown(name)))?;
        write_file(&path, &saved.encode(&text))
    }
}

/// Writes a file whose texts have lost their secrets one by one. Hiding them in the whole would change its syntax.
pub fn write_file(path: &Path, bytes: &[u8]) -> Result<(), Problem> {
    use pith_session::files::{Readers, write_whole};
    write_whole(path, Readers::Usual, |file| std::io::Write::write_all(file, bytes))
        .map_err(|error| Problem::unwritable(path, &error))
}
