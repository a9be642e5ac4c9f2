//! The settings that sessions need.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use pith_browser::options::{Options, StorageState};
use pith_browser::policy::Pattern;

use crate::live::{Live, Purpose};

/// What every session of a server is set to do.
pub struct Config {
    /// The browser and its pages.
    pub browser: Arc<Options>,
    /// Where files are read and written.
    pub folders: Folders,
    /// Names that stand for values which nothing may show.
    pub secrets: Vec<(String, String)>,
    /// The secrets that may be entered on some sites only, and those sites.
    pub secret_origins: Vec<(String, Vec<Pattern>)>,
    /// Query and fragment parameters whose values are hidden.
    pub hidden_parameters: Vec<String>,
    /// Decline consent banners that offer it.
    pub reject_cookies: bool,
    /// Every capture carries the boxes of its controls.
    pub boxes: bool,
    /// Each element that is acted on gets a locator, so that code can repeat the action.
    pub suggests_locators: bool,
    /// Each session has cookies and tabs that no other sees.
    pub private_contexts: bool,
    /// The context that sessions share is a private one, since the browser's own is its user's.
    pub avoids_browsers_context: bool,
    /// The lasting profile is that of the client's project. Otherwise clients of several projects share the browser.
    pub profile_follows_project: bool,
    /// How long a locator is waited for, if its target does not say.
    pub locator_timeout: Option<Duration>,
    /// Finds the program that gives the text of a PDF; see [`crate::pdf::PDF_READER_ARGUMENT`].
    pub pdf_reader: fn() -> Option<PathBuf>,
    /// Starts to serve a live view, and gives its address.
    pub open_view: fn(Arc<Live>, Purpose) -> std::io::Result<String>,
    /// Reads a file of cookies and local storage, or says what is wrong with it.
    pub read_storage_state: fn(&Path) -> Result<StorageState, String>,
}

/// Where files are read and written.
#[derive(Clone, Debug)]
pub struct Folders {
    /// The folder that pith was started in. [`crate::files::Workspace`] says where file names start.
    pub working: PathBuf,
    /// The folder that the user chose for files that we name: downloads, and screenshots without a name.
    pub output: Option<PathBuf>,
    /// Older files of ours in the output folder are removed to stay under this many bytes.
    pub output_max_size: Option<u64>,
    /// For logs, the ledger and the locator tools' screenshots.
    pub data: PathBuf,
    /// Files anywhere may be read and written, and `file:` addresses opened.
    pub unrestricted: bool,
    /// Replies name files by absolute path.
    pub absolute_paths: bool,
    /// Keep every call and reply in the output folder.
    pub save_session: bool,
}

impl Default for Folders {
    fn default() -> Self {
        let working = std::env::current_dir().unwrap_or_else(|_| std::env::temp_dir());
        Self {
            output: None,
            working,
            output_max_size: None,
            data: dirs::data_local_dir().unwrap_or_else(std::env::temp_dir).join("pith"),
            unrestricted: false,
            absolute_paths: false,
            save_session: false,
        }
    }
}
