//! What can go wrong in the engine. Whoever shows an error words it and says what to do next.

use pith_view::tree::Key;
use serde::Deserialize;

use crate::network_error::NetworkError;
use crate::tab::Choice;

/// A result of the engine.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why the engine could not do something. Text in it is as the page or the browser gave it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// The browser could not be found, started or reached. The text says what to do.
    #[error("{0}")]
    Launch(String),
    /// The browser has ended.
    #[error("the browser has ended")]
    Ended,
    /// The page's process has died.
    #[error("the page has crashed")]
    Crashed,
    /// The tab is no more.
    #[error("the tab has closed")]
    Closed,
    /// A script dialog holds the page.
    #[error("a dialog is open")]
    Dialog,
    /// A prompt of the browser's own, as for an application or a passkey, keeps input from the page.
    #[error("a prompt of the browser keeps input from the page")]
    InputBlocked,
    /// The keyboard has moved to a site that the text may not go to, and the rest of it was not typed.
    #[error("the keyboard has moved to another site")]
    KeyboardStrayed,
    /// The page's main thread does not answer.
    #[error("the page is not answering")]
    Stuck,
    /// A navigation has begun and not got its answer.
    #[error("the server has not answered yet")]
    Loading,
    /// The document was replaced during the call.
    #[error("the page was replaced")]
    Navigated,
    /// The element has left the page or stands for another record, and nothing was done to it.
    #[error("the element has left the page")]
    Gone,
    /// An address could not be loaded.
    #[error("{}", .0.code)]
    Unreachable(NetworkError),
    /// Something is drawn over the element.
    #[error("the element is covered")]
    Covered {
        /// The cover, or the nearest thing around it that has a node.
        by: Key,
        /// The start of its text.
        text: String,
    },
    /// The element cannot be used this way.
    #[error("the element cannot be used: {0:?}")]
    Unusable(Unusable),
    /// No key has this name.
    #[error("there is no key {0:?}")]
    NoSuchKey(String),
    /// The selector of a frame matches so many elements, not one.
    #[error("the frame's selector matches {0} elements")]
    AmbiguousFrame(usize),
    /// A script threw.
    #[error("{0}")]
    Script(String),
    /// An argument makes no sense. The text says what would.
    #[error("{0}")]
    Invalid(String),
    /// This browser or protocol has no way to do it.
    #[error("{0} is not supported with this browser")]
    Unsupported(&'static str),
    /// The browser refused a command.
    #[error("the browser refused: {0}")]
    Protocol(String),
}

/// Why an element cannot be used as asked. The page scripts send the first few by name.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Unusable {
    /// It is disabled.
    Disabled,
    /// It is not drawn.
    NotVisible,
    /// Every point of it belongs to a control inside it.
    FilledByControls,
    /// No scrolling brings it into the viewport.
    OutsideViewport,
    /// Presses pass through it.
    TakesNoClicks,
    /// The wanted option is there, and disabled.
    OptionDisabled,
    /// Several options were given for a list that takes one.
    TakesOneOption,
    /// It moved away from every press.
    Moving,
    /// Being pressed disabled it, so it got no click.
    DisabledByPress,
    /// The goal of its drag did not stay under the pointer, so it was put back.
    GoalMoved,
    /// It was dragged, and nothing came of that.
    DragNotTaken,
    /// It was dragged into its goal, and the page put it back.
    DragUndone,
    /// It was dragged, and ended up in something else than its goal.
    DraggedElsewhere,
    /// It does not take what was dropped on it.
    DropNotTaken,
    /// It does not mark this option as was asked, though that was clicked.
    OptionNotTaken {
        /// The option's text.
        option: String,
        /// Whether it should be chosen.
        wanted: bool,
    },
    /// It cannot be edited.
    ReadOnly,
    /// It takes no text.
    NotATextField,
    /// It has no text in which words could be selected, or that is a password.
    HasNoParts,
    /// Its text does not have the words, whole and in that case.
    WordsMissing {
        /// The words.
        words: String,
        /// The first places that have something like them, each with the words around it.
        places: Vec<String>,
    },
    /// Its text has the words several times.
    WordsRepeated {
        /// The words.
        words: String,
        /// How often.
        count: usize,
        /// The first places, each with the words around it.
        places: Vec<String>,
    },
    /// It has the words, and does not let them be selected.
    WordsNotSelected,
    /// It is neither ticked nor unticked.
    NotAToggle,
    /// It cannot have the keyboard.
    TakesNoKeys,
    /// It was given the keyboard, and something else took that.
    LosesFocus,
    /// It holds what it held before the keys.
    IgnoredKeys,
    /// It cannot take the value, and is as it was.
    WrongFormat {
        /// What it takes.
        takes: Takes,
    },
    /// It made something else of the text that was given.
    RefusedText {
        /// What it made of it; for a password, how long that is.
        holds: Held,
        /// What it takes, if it says.
        takes: Option<Takes>,
        /// It holds again what it held before.
        #[serde(rename = "isAsItWas")]
        is_as_it_was: bool,
    },
    /// A click did not give it the wanted state.
    RefusedTick {
        /// Whether it should be ticked.
        wanted: bool,
    },
    /// It does not offer the wanted option.
    #[serde(skip)]
    NoOption {
        /// What was asked for.
        wanted: Choice,
        /// What it offers, the most alike first.
        offered: Vec<String>,
    },
    /// No locator reaches it, as in a closed shadow root.
    NoLocator,
}

/// The values that a widget takes.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Takes {
    /// A number, with as much of this as is known. Each is worded as the widget words it.
    Number {
        /// The least.
        min: Option<String>,
        /// The most.
        max: Option<String>,
        /// The distance between two values.
        step: Option<String>,
    },
    /// A value like this one.
    Example(String),
    /// A text of exactly so many characters.
    Length(usize),
    /// A text of no more characters than this.
    AtMost(usize),
    /// One of these worded values.
    OneOf(Vec<String>),
    /// A date that its calendar offers.
    OfferedDate,
}

/// What a field holds, as far as that may be shown.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(untagged)]
pub enum Held {
    /// This text.
    Text(String),
    /// A password of so many characters.
    Password(usize),
}

impl From<Unusable> for Error {
    fn from(why: Unusable) -> Self {
        Self::Unusable(why)
    }
}
