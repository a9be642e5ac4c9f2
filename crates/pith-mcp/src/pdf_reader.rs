//! The process that reads the text of one PDF. A session starts it, so that a malformed file can harm nothing else.

use std::io::{self, Read};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::OnceLock;

use pdf_extract::{Document, PlainTextOutput, output_doc_page};
use pith_session::pdf::{LONGEST_PDF_READING, PDF_READER_ARGUMENT, PdfError, PdfPages};

use crate::platform;

/// In bytes: many times what the largest PDF that is read takes once it is unpacked.
const MOST_MEMORY: u64 = 1 << 30;
/// In bytes: some ten thousand pages of prose.
const MOST_TEXT: usize = 32 << 20;

static PROGRAM: OnceLock<PathBuf> = OnceLock::new();

/// Does the reader's work, if this process was started for it. Otherwise notes that this program can be.
pub fn run_if_asked() -> Option<ExitCode> {
    if std::env::args_os().nth(1).is_none_or(|argument| argument != PDF_READER_ARGUMENT) {
        if let Ok(program) = std::env::current_exe() {
            PROGRAM.get_or_init(|| program);
        }
        return None;
    }
    platform::limit_own_process(MOST_MEMORY, LONGEST_PDF_READING);
    let mut bytes = Vec::new();
    let written = io::stdin().read_to_end(&mut bytes).and_then(|_| {
        let output = io::BufWriter::new(io::stdout().lock());
        Ok(serde_json::to_writer(output, &pages(&bytes))?)
    });
    Some(if written.is_ok() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// The program to start as the reader: this one or, in an application that has pith as a library, the `pith` command.
pub fn program() -> Option<PathBuf> {
    PROGRAM.get().cloned().or_else(|| which::which("pith").ok())
}

fn pages(bytes: &[u8]) -> PdfPages {
    let mut document = Document::load_mem(bytes).map_err(|_| PdfError::Broken)?;
    // Many files are encrypted with an empty password, only to forbid editing.
    if document.is_encrypted() {
        document.decrypt("").map_err(|_| PdfError::Locked)?;
    }
    let mut pages = Vec::new();
    let mut size = 0;
    for number in document.get_pages().into_keys() {
        let text = page_text(&document, number);
        size += text.as_ref().map_or(0, String::len);
        if size > MOST_TEXT {
            return Err(PdfError::Broken);
        }
        pages.push(text);
    }
    if pages.iter().all(Option::is_none) { Err(PdfError::Broken) } else { Ok(pages) }
}

/// The library panics on what it does not know, such as a rare kind of font. The other pages are still worth having.
fn page_text(document: &Document, number: u32) -> Option<String> {
    let mut text = String::new();
    let extract = AssertUnwindSafe(|| output_doc_page(document, &mut PlainTextOutput::new(&mut text), number));
    catch_unwind(extract).ok()?.ok()?;
    Some(text)
}
