//! The words about PDFs.

use pith_session::files::{FileError, Saved};
use pith_session::pdf::{LARGEST_PDF, LONGEST_PDF_READING, PdfError, is_pdf_name};
use pith_view::{Safe, safe};

use super::voice::Voice;

impl Voice<'_> {
    pub(super) fn pdf_shown(self, file: &Result<Saved, FileError>) -> Safe {
        match file {
            Ok(file) => safe!("this is a PDF, saved as {}", self.path(&file.shown)),
            Err(error) => safe!("this is a PDF, which was not saved: {}", self.file_error(error).text()),
        }
    }

    /// How to read a file that was downloaded, if it can be read.
    pub(super) fn download_advice(self, file: &Saved) -> Safe {
        if !is_pdf_name(&file.shown.to_string_lossy()) {
            return Safe::default();
        }
        self.by_tools("for its text, give browser_read this path as the target", "")
    }

    /// Why a PDF's text cannot be read, and what can be done instead.
    pub(super) fn pdf_error(self, error: PdfError) -> (Safe, Safe) {
        let look = "where a tab shows it, browser_take_screenshot gives a picture";
        let (cause, advice) = match error {
            PdfError::TooLarge => (safe!("it is larger than {} MB", LARGEST_PDF >> 20), look),
            PdfError::Unavailable => ("the browser keeps its file, and its server sends that only once".into(), look),
            PdfError::Locked => ("it needs a password".into(), "ask the user for a copy without one"),
            PdfError::Broken => ("it is damaged, or unpacks to too much".into(), look),
            PdfError::TooSlow => (safe!("that was given up, after {} s at most", LONGEST_PDF_READING.as_secs()), look),
            PdfError::NoReader => ("the `pith` command, which reads it, could not be started".into(), look),
        };
        (safe!("the PDF's text cannot be read: {}", cause), self.by_tools(advice, ""))
    }
}
