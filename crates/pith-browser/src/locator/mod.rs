//! Locators: descriptions of elements that match as Playwright's do.
//!
//! Three notations are read into one chain of steps, which `page/locate/locate.js` runs: Playwright's selectors, the source
//! text of its locators, and the flat object of the locator tools. CSS, XPath and regular expressions are the
//! browser's to judge, so a fault inside one shows only when the locator is run.

mod cursor;
mod object;
mod selector;
mod source;
mod step;
#[cfg(test)]
mod tests;
mod typescript;

use serde_json::Value;

use step::Step;

/// The longest locator text that is read, in bytes.
const MAX_LENGTH: usize = 20_000;
/// How deep locators may stand inside each other.
const MAX_DEPTH: usize = 16;

/// A way to find elements, possibly inside frames.
#[derive(Clone, Debug, PartialEq)]
pub struct Locator {
    /// The steps to run in each frame on the way. While a locator is being read, an empty last hop means that it has
    /// just entered a frame.
    hops: Vec<Vec<Step>>,
}

/// Why a locator could not be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{problem}. A right example: {example}")]
pub struct LocatorError {
    problem: String,
    example: &'static str,
}

impl LocatorError {
    fn new(problem: impl Into<String>, example: &'static str) -> Self {
        Self { problem: problem.into(), example }
    }

    /// What is wrong, without the example.
    pub fn problem(&self) -> &str {
        &self.problem
    }
}

/// What is wrong with a locator's text, before the notation adds its example.
type Parsed<T> = Result<T, String>;

impl Locator {
    /// Reads a selector (`#save`, `text=Save`, `form >> role=button`) or a locator's source (`getByText('Save')`).
    pub fn parse(text: &str) -> Result<Self, LocatorError> {
        let (read, example): (fn(&str) -> Parsed<Self>, _) = if source::begins(text) {
            (source::parse, "getByRole('button', { name: 'Save' })")
        } else {
            (|text| selector::parse(text, 0), r#"form#pay >> role=button[name="Save"]"#)
        };
        if text.len() > MAX_LENGTH {
            return Err(LocatorError::new(format!("The locator is over {MAX_LENGTH} bytes long"), example));
        }
        let locator = read(text).and_then(Self::finished);
        locator.map_err(|problem| LocatorError::new(format!("The locator cannot be read: {problem}"), example))
    }

    /// Whether the text can only be meant as a locator. `#general` and `.gitignore` are not: a link may be so named.
    pub fn is_explicit(text: &str) -> bool {
        source::begins(text) || selector::is_unmistakable(text)
    }

    /// For each frame on the way, the steps for `locateAll`. Every hop but the last must match one iframe.
    pub fn hops(&self) -> Vec<Value> {
        self.hops.iter().map(|steps| serde_json::json!(steps)).collect()
    }

    /// The locator with these hops, each as `suggestLocator` gives it. `None` if one is empty: no locator reaches the
    /// element.
    pub fn from_hops(hops: Vec<Value>) -> Option<Self> {
        let hops: Vec<Vec<Step>> = serde_json::from_value(Value::Array(hops)).ok()?;
        (!hops.is_empty() && hops.iter().all(|steps| !steps.is_empty())).then_some(Self { hops })
    }

    /// The locator as a Playwright test would write it after `page.`. [`Locator::parse`] reads it back.
    pub fn to_typescript(&self) -> String {
        self.hops.iter().map(|steps| typescript::chain(steps)).collect::<Vec<_>>().join(".contentFrame().")
    }

    /// The last name or text that it asks for, if it asks for one.
    pub fn last_text(&self) -> Option<&str> {
        self.hops.last()?.iter().rev().find_map(|step| match step {
            Step::Role(role) => Some(role.name.as_ref()?.words()),
            Step::HasText { value } => Some(value.words()),
            Step::OwnText { value } => Some(value),
            _ => Some(step.as_text()?.1.words()),
        })
    }

    fn empty() -> Self {
        Self { hops: vec![Vec::new()] }
    }

    fn at_frame_start(&self) -> bool {
        self.hops.last().is_none_or(Vec::is_empty)
    }

    fn push(&mut self, step: Step) -> Parsed<()> {
        // A position straight after a frame is entered chooses among the frames.
        let back = usize::from(self.at_frame_start() && matches!(step, Step::Nth { .. }));
        match self.hops.iter_mut().rev().nth(back) {
            Some(steps) if step.searches() || !steps.is_empty() => {
                steps.push(step);
                Ok(())
            }
            _ => Err("it filters before it has found anything".into()),
        }
    }

    fn enter_frame(&mut self) -> Parsed<()> {
        if self.at_frame_start() {
            return Err("it enters a frame without saying which".into());
        }
        self.hops.push(Vec::new());
        Ok(())
    }

    /// The steps of a locator that stands inside this one. It may repeat this one's way into a frame.
    fn inner(&self, inner: Self) -> Parsed<Vec<Step>> {
        let mut hops = inner.finished()?.hops;
        let steps = hops.pop().unwrap_or_default();
        if hops.is_empty() || self.hops.split_last().is_some_and(|(_, frames)| frames == hops) {
            Ok(steps)
        } else {
            Err("a locator inside another must be in the same frame".into())
        }
    }

    fn finished(self) -> Parsed<Self> {
        match (self.at_frame_start(), self.hops.len()) {
            (false, _) => Ok(self),
            (true, 1) => Err("it is empty".into()),
            (true, _) => Err("it enters a frame and names nothing in it".into()),
        }
    }
}

/// One level further down in locators that stand inside each other.
fn deeper(depth: usize) -> Parsed<usize> {
    if depth < MAX_DEPTH { Ok(depth + 1) } else { Err(format!("it nests more than {MAX_DEPTH} deep")) }
}
