//! PDFs: saving the one that a tab shows, and getting the text of any.

use std::process::Stdio;
use std::sync::Arc;
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use pith_browser::tab::{PdfFile, Tab};
use pith_view::tree::{Key, Node, Tree};
use serde::{Deserialize, Serialize};
use tokio::io::AsyncWriteExt;

use crate::files::{Destination, FileError, Readers};
use crate::{ActionError, Event, Outcome, Session, Target};

/// In bytes. A larger PDF is pictures, and would take several times its size in memory on its way from the browser.
pub const LARGEST_PDF: u64 = 50 << 20;
/// How long its text may take: enough for some thousand pages.
pub const LONGEST_PDF_READING: Duration = Duration::from_secs(20);

/// The argument with which the program of [`crate::Config::pdf_reader`] reads a PDF from its input, and writes
/// [`PdfPages`] as JSON.
pub const PDF_READER_ARGUMENT: &str = "--internal-pdf-text";

/// The text of each page of a PDF, or `None` for a page that cannot be read.
pub type PdfPages = Result<Vec<Option<String>>, PdfError>;

/// Why the text of a PDF cannot be had.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum PdfError {
    /// It is larger than [`LARGEST_PDF`].
    TooLarge,
    /// The tab shows it, but its bytes cannot be had again.
    Unavailable,
    /// It needs a password.
    Locked,
    /// It is not well formed, or reading it takes too much memory.
    Broken,
    /// Reading it takes longer than [`LONGEST_PDF_READING`], or than the call has left.
    TooSlow,
    /// There is no program to read it with.
    NoReader,
}

/// The PDF that a tab shows.
pub(crate) struct ShownPdf {
    /// The number of the document that stands in for it.
    doc: u32,
    content: Result<Arc<Node>, PdfError>,
}

impl Session {
    /// If the capture is of a PDF, which shows nothing, saves that and puts its text in the tree.
    pub(crate) async fn fill_in_pdf(&mut self, tab: &Tab, tree: &mut Tree) {
        if tree.root.size() > 0 {
            return;
        }
        if self.shown_pdf(tree).is_none() {
            // A page that does not answer is reported by whatever needs it.
            let Ok(Some(file)) = tab.pdf_file(LARGEST_PDF).await else { return };
            let content = self.save_and_read(file, tree).await;
            self.events.extend(content.as_ref().err().copied().map(Event::PdfUnread));
            self.tabs[self.current].pdf = Some(ShownPdf { doc: tree.root.key.doc, content });
        }
        if let Some(Ok(root)) = self.shown_pdf(tree) {
            tree.root = root;
            tree.in_view.clear();
        }
    }

    /// The content of the PDF that this capture of the current tab is of, if it is of one.
    pub(crate) fn shown_pdf(&self, tree: &Tree) -> Option<Result<Arc<Node>, PdfError>> {
        let pdf = self.tabs.get(self.current)?.pdf.as_ref()?;
        (pdf.doc == tree.root.key.doc).then(|| pdf.content.clone())
    }

    async fn save_and_read(&mut self, file: PdfFile, tree: &Tree) -> Result<Arc<Node>, PdfError> {
        let bytes = match file {
            PdfFile::Base64(text) => BASE64_STANDARD.decode(text).map_err(|_| PdfError::Unavailable)?,
            PdfFile::TooLarge => return Err(PdfError::TooLarge),
            PdfFile::Unavailable => return Err(PdfError::Unavailable),
        };
        let name = file_name(&self.secrets.hide(&tree.url));
        let saved = self.save_bytes(Destination::Output(&name), Readers::Usual, &bytes);
        self.events.push(Event::PdfShown(saved));
        self.content_of_pdf(tree.root.key, &bytes).await
    }

    /// The content of the PDF file that a target names, if it names one.
    pub(crate) async fn named_pdf(&self, target: Option<&Target>) -> Outcome<Option<Arc<Node>>> {
        let Some(Target::Text(name)) = target else { return Ok(None) };
        if !is_pdf_name(name) {
            return Ok(None);
        }
        // Otherwise it may be the name of a link.
        let Some(path) = self.allowed_path(name).ok().filter(|path| path.is_file()) else { return Ok(None) };
        let unreadable = |error: std::io::Error| FileError::Unreadable { name: name.clone(), cause: error.to_string() };
        if path.metadata().map_err(unreadable)?.len() > LARGEST_PDF {
            return Err(ActionError::Pdf(PdfError::TooLarge));
        }
        let bytes = std::fs::read(path).map_err(unreadable)?;
        self.content_of_pdf(Key::default(), &bytes).await.map(Some).map_err(ActionError::Pdf)
    }

    /// A PDF is read in a process of its own, since a malformed one can exhaust a parser's stack, memory or time.
    async fn content_of_pdf(&self, key: Key, bytes: &[u8]) -> Result<Arc<Node>, PdfError> {
        let program = (self.config().pdf_reader)().ok_or(PdfError::NoReader)?;
        let mut command = tokio::process::Command::new(program);
        command.arg(PDF_READER_ARGUMENT).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut reader = command.kill_on_drop(true).spawn().map_err(|_| PdfError::NoReader)?;
        let reading = async {
            let mut input = reader.stdin.take()?;
            input.write_all(bytes).await.ok()?;
            drop(input);
            serde_json::from_slice::<PdfPages>(&reader.wait_with_output().await.ok()?.stdout).ok()
        };
        let answer = tokio::time::timeout(LONGEST_PDF_READING.min(self.time_left()), reading).await;
        let pages = answer.map_err(|_| PdfError::TooSlow)?.ok_or(PdfError::Broken)??;
        Ok(pith_view::pdf::tree_of(key, &pages, &self.secrets))
    }
}

/// Whether a file of this name is a PDF.
pub fn is_pdf_name(name: &str) -> bool {
    name.to_ascii_lowercase().ends_with(".pdf")
}

/// The last part of an address, if that is the name of a PDF.
fn file_name(address: &str) -> String {
    let url = url::Url::parse(address).ok();
    let last = url.as_ref().and_then(|url| url.path_segments()?.next_back());
    last.filter(|name| is_pdf_name(name)).unwrap_or("document.pdf").to_owned()
}
