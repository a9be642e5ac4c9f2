//! What an inspection finds, as data.

use std::sync::Arc;

use pith_browser::Error;
use pith_browser::debugging::Rule;
use pith_browser::state::{Message, Request};
use pith_browser::tab::{Difference, Finding, FindingKind, Layout, LoadTimes};
use pith_view::tree::{Key, Tree};

/// Something that is wrong with a page.
#[derive(Clone, Debug)]
pub enum Fault {
    /// In how it is drawn, or how it loaded.
    Page(Box<Finding>),
    /// A script threw, or logged an error.
    Script(Box<Message>),
    /// A request failed.
    Failed(Box<Request>),
    /// A request took long, or has no answer yet.
    Slow(Box<Request>),
}

/// What lies behind a fault.
#[derive(Clone, Debug)]
pub enum Cause {
    /// This rule's one declaration.
    Rule(Box<Rule>),
    /// This request's failure.
    Request(Box<Request>),
}

/// A fault, as an inspection found it.
#[derive(Clone, Debug)]
pub struct Problem {
    /// What is wrong.
    pub fault: Fault,
    /// What lies behind it, if that was found.
    pub cause: Option<Cause>,
    /// The widths at which it was found. Empty for a fault that has nothing to do with the width.
    pub widths: Vec<u32>,
    /// The last inspection of this page would have found it, and did not.
    pub is_new: bool,
    /// The same in each inspection that finds it.
    pub(crate) identity: String,
}

impl Fault {
    /// Lower for worse ones.
    pub(crate) fn rank(&self) -> u8 {
        use FindingKind as Kind;
        match self {
            Self::Script(message) if message.uncaught => 1,
            Self::Failed(_) => 3,
            Self::Script(_) => 12,
            Self::Slow(_) => 14,
            Self::Page(finding) => match finding.kind {
                Kind::Overlay => 0,
                Kind::Blank => 2,
                Kind::Overflow => 4,
                Kind::Blocked => 5,
                Kind::Covered => 6,
                Kind::Colliding => 7,
                Kind::Cut | Kind::Spilling => 8,
                Kind::Picture => 9,
                Kind::Faint => 10,
                Kind::Unnamed => 11,
                Kind::Shift => 13,
                Kind::SlowPaint => 15,
                Kind::Weak => 16,
            },
        }
    }

    /// Whether a page that has only such faults passes: they depend on the machine, or are a matter of degree.
    pub fn is_minor(&self) -> bool {
        match self {
            Self::Slow(_) => true,
            Self::Page(finding) => matches!(finding.kind, FindingKind::SlowPaint | FindingKind::Weak),
            Self::Script(_) | Self::Failed(_) => false,
        }
    }

    /// Whether it is something that happened once. That it has not happened again does not prove it fixed.
    pub(crate) fn is_event(&self) -> bool {
        match self {
            Self::Page(finding) => matches!(finding.kind, FindingKind::Shift | FindingKind::SlowPaint),
            _ => true,
        }
    }

    /// Whether two are given as one, since they have one cause.
    pub fn goes_with(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Page(one), Self::Page(other)) => one.group == other.group,
            (Self::Slow(_), Self::Slow(_)) => true,
            _ => false,
        }
    }
}

/// What is wrong with a page.
pub struct Inspection {
    /// The page, as the inspection left it.
    pub tree: Arc<Tree>,
    /// The widths that were tried.
    pub widths: Vec<u32>,
    /// Worst first.
    pub problems: Vec<Problem>,
    /// What the last inspection of this page found, and this one does not.
    pub fixed: Vec<Problem>,
    /// Errors that came before the page was last loaded or updated, and have not come again.
    pub not_again: Vec<Problem>,
    /// This page has been inspected before.
    pub is_repeat: bool,
    /// How it loaded. Nothing, once it has been updated in place.
    pub times: LoadTimes,
    /// How many findings are past the limit for their kind.
    pub unlisted: usize,
    /// How many texts lie on pictures outside the viewport.
    pub unjudged: usize,
    /// Some elements or frames were not inspected.
    pub is_partial: bool,
}

/// One element at one width.
pub struct ElementAtWidth {
    /// The viewport's.
    pub width: u32,
    /// How many elements the target means. This is the first.
    pub matches: usize,
    /// How it is laid out.
    pub layout: Layout,
    /// The rule that hides it, or that places its cover.
    pub cause: Option<Rule>,
    /// The rules that bear on it, strongest first.
    pub rules: Result<Vec<Rule>, Error>,
}

/// What was added to a screenshot.
#[derive(Default)]
pub struct Annotations {
    /// The page, if anything was.
    pub tree: Option<Arc<Tree>>,
    /// The controls whose refs are drawn, and how many others got none.
    pub labelled: Option<(Vec<Key>, usize)>,
    /// How it differs from the earlier one.
    pub difference: Option<Difference>,
}

/// A hot update that came since the client last looked.
#[derive(Clone, Debug)]
pub struct HotUpdate {
    /// The files that it changed, where the server names them.
    pub files: Vec<String>,
    /// How it ended.
    pub end: HotUpdateEnd,
}

/// What came of a hot update.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HotUpdateEnd {
    /// The page took it in place.
    Applied,
    /// The page was loaded again.
    Reloaded,
    /// The server could not build it.
    Failed,
    /// It took too long to wait for.
    UnderWay,
}
