//! A record of the clicks and keys with which a scripted widget was worked, for code that repeats them.

use pith_view::tree::Key;

use super::Tab;
use crate::driver::Point;
use crate::locator::Locator;

/// One thing that was done with the pointer or the keyboard. An element has no locator if none reaches it.
#[derive(Clone, Debug, PartialEq)]
pub enum Gesture {
    /// A plain click on an element.
    Click(Option<Locator>),
    /// A plain click at a point of the screen.
    ClickAt(Point),
    /// An element was sent the events of a press, with no real input.
    PressEvents(Option<Locator>),
    /// An element was given the keyboard, with all its text selected or not.
    Focus {
        /// The element.
        element: Option<Locator>,
        /// Whether its text was selected.
        selected: bool,
    },
    /// The focused element was made to give the keyboard up.
    Blur,
    /// A key or a chord.
    Press(String),
    /// Text, key by key.
    Keys(String),
}

impl Tab {
    /// Starts a record of gestures, in place of any earlier one. Each element in it costs a call to the page.
    pub fn record_gestures(&self) {
        self.memory.lock().gestures = Some(Vec::new());
    }

    /// Ends the record and gives it. It is empty if none was started.
    pub fn take_gestures(&self) -> Vec<Gesture> {
        self.memory.lock().gestures.take().unwrap_or_default()
    }

    pub(super) fn note_gesture(&self, gesture: Gesture) {
        if let Some(gestures) = &mut self.memory.lock().gestures {
            gestures.push(gesture);
        }
    }

    /// An element's locator, if gestures are being recorded. To be asked before the gesture, which may remove it.
    pub(super) async fn locator_for_record(&self, key: Key) -> Option<Locator> {
        let is_recording = self.memory.lock().gestures.is_some();
        if is_recording { self.suggest(key).await.ok() } else { None }
    }
}
