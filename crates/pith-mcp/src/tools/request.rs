//! What a call asks for, once its arguments have been checked, and why they may be refused.

use pith_session::action::Operation;
use pith_session::{Action, ActionError, Target};
use pith_view::{Budget, Safe, safe};
use serde_json::{Map, Value};

use super::FlowCall;
use crate::coerce::WrongType;
use crate::render::{Style, Voice};

/// What one tool makes of its arguments.
pub type Planned = Result<Plan, Refusal>;

pub enum Plan {
    /// One action, and how its result is given.
    Act(Box<Action>, Style),
    ShowSettings,
    /// The steps of a run, still to be checked against their own tools.
    Steps(Vec<Map<String, Value>>),
    Script(ScriptSource),
    Resume(Option<String>),
    Flow(Box<FlowCall>),
}

impl Plan {
    pub fn act(action: Action) -> Planned {
        Self::styled(action, Style::default())
    }

    pub fn on(target: String, operation: Operation) -> Planned {
        Self::act(Action::On { target: Target::Text(target), operation })
    }

    pub fn styled(action: Action, style: Style) -> Planned {
        Ok(Self::Act(Box::new(action), style))
    }
}

/// A whole call.
pub struct Request {
    pub work: Work,
    /// A budget that the call asks for.
    pub budget: Option<Budget>,
    /// Whether the reply ends in a whole view, unless that is left to the settings.
    pub view: Option<bool>,
    /// For each tool, the arguments that it was given and does not have.
    pub unknown: Vec<(&'static str, Vec<String>)>,
}

pub enum Work {
    Tool(Step),
    Steps(Vec<Step>),
    Script(ScriptSource),
    /// Go on with the run that stopped, with this target in place of the one that failed.
    Resume(Option<String>),
    Flow(Box<FlowCall>),
}

pub enum ScriptSource {
    Text(String),
    /// The name of a file that holds it.
    File(String),
}

/// One tool's part of a call.
pub struct Step {
    pub tool: &'static str,
    pub task: Task,
    pub style: Style,
}

pub enum Task {
    Act(Box<Action>),
    /// Give the settings in force, which needs no session.
    ShowSettings,
}

/// Why nothing was done.
pub struct Refusal {
    before: Safe,
    /// An error that an action would have met, found ahead of it.
    error: Option<Box<ActionError>>,
    after: Safe,
}

impl Refusal {
    /// The same, after these words.
    pub fn after(self, words: Safe) -> Self {
        Self { before: safe!("{}{}", words, self.before), ..self }
    }

    /// The same, followed by these words.
    pub fn followed_by(self, words: &Safe) -> Self {
        Self { after: safe!("{}{}", self.after, words), ..self }
    }

    pub fn words(&self, voice: Voice) -> Safe {
        let cause = self.error.as_ref().map(|error| voice.explain(error).text()).unwrap_or_default();
        safe!("{}{}{}", self.before, cause, self.after)
    }

    fn for_error(error: impl Into<ActionError>) -> Self {
        Self { before: Safe::default(), error: Some(Box::new(error.into())), after: Safe::default() }
    }
}

impl From<Safe> for Refusal {
    fn from(words: Safe) -> Self {
        Self { before: words, error: None, after: Safe::default() }
    }
}

impl From<&'static str> for Refusal {
    fn from(words: &'static str) -> Self {
        Safe::from(words).into()
    }
}

impl From<WrongType> for Refusal {
    fn from(wrong: WrongType) -> Self {
        Safe::block(&wrong.to_string()).into()
    }
}

impl From<pith_browser::Error> for Refusal {
    fn from(error: pith_browser::Error) -> Self {
        Self::for_error(error)
    }
}

impl From<pith_session::BadAddress> for Refusal {
    fn from(error: pith_session::BadAddress) -> Self {
        Self::for_error(error)
    }
}

impl From<pith_view::BadPattern> for Refusal {
    fn from(error: pith_view::BadPattern) -> Self {
        Self::for_error(error)
    }
}
