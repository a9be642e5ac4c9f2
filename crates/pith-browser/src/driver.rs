//! What the engine needs of a protocol. Everything above these traits is the same for every browser.

use std::path::PathBuf;
use std::sync::Arc;

use async_trait::async_trait;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::debugging::Rule;
use crate::error::{Error, Result};
use crate::keymap::Keymap;
use crate::keys::Key;
use crate::options::{Cookie, Media, Viewport};
use crate::state::{ContextState, PageState, Request, Watched};

/// A browser that we started or connected to.
#[async_trait]
pub trait Browser: Send + Sync {
    /// The browser's own cookies and tabs, or with `private` a fresh set that no one else sees.
    async fn context(&self, private: bool) -> Result<Arc<dyn Context>>;
    /// Whether it still answers.
    fn is_alive(&self) -> bool;
    /// Whether its user may have to allow each connection, so that this one is worth keeping.
    fn asks_its_user(&self) -> bool {
        false
    }
    /// Takes no more part in its tabs until a context is asked for, and stays connected.
    async fn rest(&self) {}
    /// The folder of its profile, if we started it and that outlives it.
    fn lasting_profile(&self) -> Option<PathBuf> {
        None
    }
    /// Ends it if we started it; else lets go of it.
    async fn close(&self);
}

/// A set of tabs that share cookies and storage.
#[async_trait]
pub trait Context: Send + Sync {
    /// Its tabs, downloads and routes, kept up to date by the driver.
    fn state(&self) -> &Watched<ContextState>;
    /// Opens a blank tab.
    async fn open(&self) -> Result<Arc<dyn Page>>;
    /// The foreign tabs that no agent has, with their titles and addresses as they are now.
    async fn users_tabs(&self) -> Result<Vec<Arc<dyn Page>>> {
        Ok(Vec::new())
    }
    /// Every cookie.
    async fn cookies(&self) -> Result<Vec<Cookie>>;
    /// Adds or replaces cookies; one that has expired is removed.
    async fn set_cookies(&self, cookies: &[Cookie]) -> Result<()>;
    /// Starts a performance trace.
    async fn start_trace(&self) -> Result<()>;
    /// Ends it, and writes it in the Trace Event format.
    async fn stop_trace(&self, into: &mut (dyn std::io::Write + Send)) -> Result<()>;
    /// Closes the tabs that we opened.
    async fn close(&self);
}

/// A tab. Frames are named by the protocol's own ids. No call has a deadline of its own.
#[async_trait]
pub trait Page: Send + Sync {
    /// What its events have said, kept up to date by the driver.
    fn state(&self) -> &Watched<PageState>;
    /// Its top frame.
    fn main_frame(&self) -> &str;
    /// The shortcuts of the system that its browser runs on.
    fn keymap(&self) -> Keymap;
    /// Takes a foreign tab for one agent's use. False if another has it; [`Error::Stuck`] if it does not answer.
    async fn borrow_from_user(&self) -> Result<bool> {
        Ok(true)
    }
    /// Makes it ready for use, and brings it to the front unless a person may be working in the browser.
    async fn activate(&self) -> Result<()>;
    /// Has it drawn at full speed from now on, also while someone else's tab is in front of it.
    fn keep_drawn(&self) {}
    /// Applies the context's routes and offline switch, which have changed.
    async fn apply_network(&self) -> Result<()>;
    /// Goes to an address. Says whether that makes a new document, which may not have arrived yet.
    async fn navigate(&self, url: &str) -> Result<bool>;
    /// Starts to go back or forward. False if there is nowhere to go.
    async fn traverse(&self, step: i64) -> Result<bool>;
    /// Gives up a navigation, without waiting.
    fn stop(&self);
    /// Ends the script that is running, without waiting.
    fn interrupt(&self);
    /// Evaluates an expression in a frame's isolated world, where [`crate::script::bundle`] has run, and awaits it.
    async fn script(&self, frame: &str, expression: &str) -> Result<Value>;
    /// The frame that an `<iframe>` holds.
    async fn child_frame(&self, frame: &str, element: u32) -> Result<Option<String>>;
    /// Hands the page scripts an element's closed shadow root, and says whether it has one.
    async fn open_closed_root(&self, frame: &str, element: u32) -> Result<bool>;
    /// Calls a function that returns text in the page's own world, with the element as its argument.
    async fn evaluate(&self, frame: &str, function: &str, element: Option<u32>) -> Result<String>;
    /// Sends real input, in order.
    async fn input(&self, events: &[Input]) -> Result<()>;
    /// Whether input reaches the page, which it does not while a prompt of the browser's own is open.
    async fn takes_input(&self) -> Result<bool>;
    /// Presses the left button at a point, to drag what is there.
    async fn start_drag(&self, at: Point) -> Result<()>;
    /// Moves on with the button held, and says whether the page has made an HTML drag and drop of it.
    async fn drag_to(&self, at: Point) -> Result<bool>;
    /// Lets go. An HTML drag and drop is dropped, or else cancelled; says whether the page took that drop.
    async fn end_drag(&self, drops: bool) -> Result<bool>;
    /// Drops files and typed data from outside the browser, and says whether the page took them. None is ever opened.
    async fn drop_at(&self, at: Point, files: &[PathBuf], data: &[(String, String)]) -> Result<bool>;
    /// Gives files to the chooser that is open, or else to this file input.
    async fn set_files(&self, input: Option<(&str, u32)>, files: &[PathBuf]) -> Result<()>;
    /// Answers the dialog that is open.
    async fn answer_dialog(&self, accept: bool, text: Option<&str>) -> Result<()>;
    /// A picture, in base64.
    async fn screenshot(&self, shot: &Shot) -> Result<String>;
    /// Starts to send a picture whenever the screen changes, until the result is dropped. `None` if the protocol cannot.
    fn screencast(&self) -> Option<Frames> {
        None
    }
    /// A PDF, in base64.
    async fn pdf(&self) -> Result<String>;
    /// Changes the screen's size.
    async fn set_viewport(&self, viewport: Viewport) -> Result<()>;
    /// Gives the screen the size of its window again.
    async fn clear_viewport(&self) -> Result<()>;
    /// Changes the emulated media.
    async fn set_media(&self, media: &Media) -> Result<()>;
    /// The body of a response.
    async fn response_body(&self, request: &Request) -> Result<Vec<u8>>;
    /// The text of a script, by the session and the id that a stack gives for it.
    async fn script_source(&self, _session: &str, _script: &str) -> Result<String> {
        Err(Error::Unsupported("reading a script"))
    }
    /// For each element, the rules that match it and those around it: nearest first, and then strongest first.
    async fn matching_rules(&self, _frame: &str, _elements: &[u32]) -> Result<Vec<Vec<Rule>>> {
        Err(Error::Unsupported("listing CSS rules"))
    }
    /// Closes it, without asking the page. A foreign tab is given back to its user instead.
    async fn close(&self);
}

/// A place on the screen, in CSS pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

/// A mouse button.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs)]
pub enum Button {
    #[default]
    Left,
    Middle,
    Right,
}

/// One thing that a person does with a mouse or keyboard.
#[derive(Clone, Debug, PartialEq)]
pub enum Input {
    /// Moves the pointer.
    Move(Point),
    /// Presses a button, for the nth time in a row.
    Down(Button, u32),
    /// Releases it.
    Up(Button, u32),
    /// Turns the wheel by so many pixels across and down.
    Wheel(f64, f64),
    /// Presses a key.
    KeyDown(Key),
    /// Releases it.
    KeyUp(Key),
    /// Enters text at once, as an input method does.
    Text(String),
}

/// The screen at one moment.
#[derive(Clone, Debug, PartialEq)]
pub struct ScreenFrame {
    /// A JPEG, in base64.
    pub jpeg: Arc<str>,
    /// How wide it is in the pixels that input is given in.
    pub width: f64,
    /// How high.
    pub height: f64,
}

/// The latest frame of a screencast.
pub type Frames = tokio::sync::watch::Receiver<Option<ScreenFrame>>;

/// What to take a picture of.
#[derive(Clone, Copy, Debug)]
pub struct Shot {
    /// `png`, `jpeg` or `webp`.
    pub format: &'static str,
    /// x, y, width and height in the document, in CSS pixels.
    pub area: [f64; 4],
    /// Pixels of the picture to a device pixel.
    pub scale: f64,
    /// The area reaches past the screen.
    pub beyond: bool,
}
