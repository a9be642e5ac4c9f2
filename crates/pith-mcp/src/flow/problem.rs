//! Why a flow cannot be saved, run or exported. Nothing has been done to a page.

use std::path::{Path, PathBuf};

use pith_session::files::FileError;
use pith_view::spreadsheet::BadColumns;

use super::{Flaw, Unkept};

#[derive(Debug)]
pub enum Problem {
    BadName(String),
    NoSuchFlow {
        name: String,
        others: Vec<String>,
    },
    /// There is a flow in this file already.
    Exists(PathBuf),
    /// A file may not be used, or cannot be written.
    File(FileError),
    /// A file cannot be read as text, or as JSON.
    Unreadable(crate::settings::FileError),
    Broken {
        file: PathBuf,
        line: usize,
        flaw: Flaw,
    },
    /// The file no longer holds the flow that was repaired.
    EditedMeanwhile(PathBuf),

    NothingRecorded,
    /// `skip` has a number past the last of so many.
    NothingToSkip {
        number: usize,
        count: usize,
    },
    /// The step with this number cannot be repeated.
    Unrepeatable {
        number: usize,
        why: Unkept,
    },
    /// No script that has run to its end, and without refs, is there to be kept whole.
    NoWholeScript,
    /// A parameter's name has a sign that none may have.
    BadParamName(String),
    /// A parameter's example is empty.
    BadValue(String),
    /// A parameter's example stands nowhere, or only where that of `twin` does.
    Unused {
        name: String,
        twin: Option<String>,
    },

    UnknownParam {
        name: String,
        known: Vec<String>,
    },
    /// These parameters, given with their examples, have no value.
    MissingParams(Vec<(String, String)>),
    MissingSecret(String),
    /// Rows were given to a flow with no parameter that they could fill.
    NothingForRows,
    Rows {
        file: String,
        fault: RowsFault,
    },
    /// A dry run of this flow would do all of it.
    NoStoringStep(PathBuf),
    /// The file for the results, or for the test, is that of the rows.
    ResultsOverRows,
    /// Another run has the journal of these rows.
    Busy,
    /// A journal has a line that cannot be read, or is of a later version.
    BrokenJournal {
        file: PathBuf,
        line: usize,
    },

    /// The value of this parameter in the row with this number leads a file out of its folder.
    LeavesFolder(String, usize),
    /// The script of this step uses what Playwright lacks.
    NeedsPith(usize),
    /// The gestures of this step were made for the recorded value alone.
    FixedGestures(usize),
    /// No Playwright code is known for this step.
    NoCode(usize),
}

/// What is wrong with a file of rows. A line counts from 1.
#[derive(Debug)]
pub enum RowsFault {
    Csv(BadColumns),
    MissingColumns {
        missing: Vec<String>,
        header: Vec<String>,
    },
    Empty,
    TooMany,
    /// It is a spreadsheet's own file.
    Workbook,
    /// The JSON on this line is no list of objects.
    NotObjects(usize),
    /// The object on this line has no text, or has two, for this parameter.
    NoValue(usize, String),
}

impl Problem {
    pub fn unwritable(path: &Path, error: &std::io::Error) -> Self {
        Self::File(FileError::Unwritable { path: path.to_owned(), cause: error.to_string() })
    }
}

impl From<FileError> for Problem {
    fn from(error: FileError) -> Self {
        Self::File(error)
    }
}

impl From<crate::settings::FileError> for Problem {
    fn from(error: crate::settings::FileError) -> Self {
        Self::Unreadable(error)
    }
}
