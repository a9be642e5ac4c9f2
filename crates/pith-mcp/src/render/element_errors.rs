//! Why a target meant no one element, or why its element could not be used.

use std::collections::HashSet;
use std::sync::Arc;

use pith_browser::locator::Locator;
use pith_browser::tab::{Choice, Expected};
use pith_browser::{Held, Takes, Unusable};
use pith_session::{Candidate, Element, Unmet};
use pith_view::named::{self, Miss, Want};
use pith_view::pager::{self, Next};
use pith_view::text::counted;
use pith_view::tree::{Flags, Key, Node, Tree};
use pith_view::{Safe, Stale, safe};
use serde_json::Value;

use super::errors::{Explanation, SCRIPT_LOCATORS};
use super::voice::{Reader, Voice, advised};

/// A cover is named with so many of its buttons: a consent banner has up to four.
const MOST_BUTTONS: usize = 4;
/// A list that lacks an option is said to have up to so many others, which is about a line.
const MOST_OPTIONS: usize = 10;

/// The lines that hold some elements, each once and on a line of its own.
fn candidates(lines: impl Iterator<Item = Safe>) -> Safe {
    let mut said = HashSet::new();
    Safe::join(lines.filter(|line| said.insert(line.to_string())).map(|line| safe!("\n {}", line)), "")
}

impl Voice<'_> {
    pub(super) fn stale(self, stale: &Stale) -> Explanation {
        match stale {
            Stale::Unknown { handle } => Explanation::new(
                safe!("{} is not a ref or fold of this session", handle),
                "take one from a reply, or name the control",
            ),
            Stale::Gone { was } => {
                Explanation::new(safe!("{} is gone from the page", was), "name the control, or find it again")
            }
            Stale::Replaced { was, now } => Explanation {
                details: safe!(". In its place is:\n{}", now),
                ..Explanation::new(safe!("{} is gone from the page, so nothing was done", was), "")
            },
            Stale::Changed { was, now } => Explanation {
                details: safe!(". It is now:\n{}", now),
                ..Explanation::new(safe!("{} has changed, so nothing was done", was), "")
            },
            Stale::Fold { handle } => {
                let advice = self.by_script(
                    "open it with pith.snapshot(fold), then use a ref from it",
                    "open it with browser_snapshot, then use a ref from it",
                );
                Explanation::new(safe!("{} is a fold", handle), advice)
            }
        }
    }

    /// A target as it was given. One with quotes of its own is a line of a view or a selector.
    pub(super) fn target(self, text: &str) -> Safe {
        if text.contains('"') { self.inline(text, 120) } else { self.quoted(text, 120) }
    }

    pub(super) fn no_match(self, name: &str, want: Want, tree: &Arc<Tree>, miss: &Miss) -> Explanation {
        let what = if matches!(want, Want::Text | Want::Field | Want::Choice) { "field" } else { "control" };
        let mut cause = safe!("no {} matches {}", what, self.target(name));
        if let Some(scope) = &miss.absent_scope {
            cause.push(safe!(", as nothing here shows {}", self.target(scope)));
        }
        let elsewhere = self.out_of_sight(tree, want, miss);
        let advice = match (miss.near.is_empty(), &elsewhere) {
            (false, _) => "the nearest:".into(),
            (true, None) => self.advice("browser_find searches the page"),
            (true, Some(_)) => Safe::default(),
        };
        let mut details = candidates(miss.near.iter().map(|&key| self.viewer.in_record(tree, key)));
        if let Some(elsewhere) = elsewhere {
            details.push(safe!("{}{}", if details.is_empty() { "; " } else { "\n" }, elsewhere));
        }
        Explanation { details, tree: Some(tree.clone()), ..Explanation::new(cause, advice) }
    }

    /// What may keep a target from being on the page: a dialog, a list's other pages, or its rows that are not drawn.
    fn out_of_sight(self, tree: &Tree, want: Want, miss: &Miss) -> Option<Safe> {
        let modal = tree.modal();
        let within = modal.unwrap_or(&tree.root);
        let mut reasons = Vec::from_iter(modal.map(|modal| {
            let controls = modal.select(&|inner| inner.key != modal.key && inner.is_control());
            // Its last controls are those that close it.
            let skipped = controls.len().saturating_sub(MOST_BUTTONS);
            let last = controls.iter().skip(skipped).map(|control| self.viewer.mention(tree, control));
            let more = if skipped > 0 { "…, " } else { "" };
            safe!("{} is open, with {}{}", named::describe(modal), more, Safe::join(last, ", "))
        }));
        let may_be_in_list = matches!(want, Want::Any | Want::Control) || miss.absent_scope.is_some();
        if may_be_in_list {
            reasons.extend(self.other_rows(tree, within));
        }
        (!reasons.is_empty()).then(|| Safe::join(reasons, "; "))
    }

    /// That a list inside a node has rows which are not on the page, and the way to them.
    fn other_rows(self, tree: &Tree, within: &Node) -> Option<Safe> {
        let lists = pager::lists(tree);
        let pagers = lists.iter().filter(|list| within.get(list.node.key).is_some()).filter_map(|list| list.pager);
        let search = self.advice("browser_find with pages:50 goes to the one that has a text");
        for pager in pagers {
            match pager.next {
                Next::Control(next) => {
                    return Some(advised(
                        safe!("a list here has more pages, behind {}", pager::with_ref(next)),
                        search,
                    ));
                }
                Next::Unknown => return Some("a list here has more pages".into()),
                Next::Scroll => {
                    return Some(advised(
                        "a list here loads more as it is scrolled",
                        self.advice("use browser_scroll"),
                    ));
                }
                Next::End if pager.has_earlier => return Some("a list here has earlier pages".into()),
                Next::End => {}
            }
        }
        let is_partly_drawn = !within.select(&|node| node.is(Flags::VIRTUAL)).is_empty();
        is_partly_drawn.then(|| {
            advised(
                "a long list here is only partly drawn",
                self.advice("browser_find scrolls to the row that has a text"),
            )
        })
    }

    pub(super) fn ambiguous(self, name: &str, count: usize, tree: &Arc<Tree>, first: &[Key]) -> Explanation {
        let more = if count > first.len() { self.advice("\n(browser_find lists them all)") } else { Safe::default() };
        let lines: Vec<Safe> = first.iter().map(|&key| self.viewer.in_context(tree, key)).collect();
        // The line of one row does not say which of its controls is which.
        let columns = lines.iter().all(|line| *line == lines[0]).then(|| named::describe_columns(tree, first));
        let columns = columns.flatten().map(|columns| safe!("\n in order: {}", Safe::join(columns, ", ")));
        let details = safe!("{}{}{}", candidates(lines.into_iter()), columns.unwrap_or_default(), more);
        let cause = safe!("{} elements match {}", count, self.target(name));
        Explanation { details, tree: Some(tree.clone()), ..Explanation::new(cause, "use a ref:") }
    }

    pub(super) fn locator_object(self, locator: &Value) -> Safe {
        self.inline(&locator.to_string(), 300)
    }

    pub(super) fn locator_threw(self, locator: &Value, fault: &str) -> Explanation {
        let fault = self.inline(fault.trim_start_matches("Error: "), 400);
        if self.reader == Reader::Script {
            return Explanation::new(fault, SCRIPT_LOCATORS);
        }
        let example = Safe::block(Locator::example_like(locator));
        Explanation::new(safe!("{}. A right example: {}", fault, example), "")
    }

    pub(super) fn ambiguous_locator(
        self,
        locator: &Value,
        count: usize,
        tree: &Arc<Tree>,
        first: &[Candidate],
    ) -> Explanation {
        let contexts: Vec<Safe> = first.iter().map(|each| self.viewer.in_context(tree, each.node)).collect();
        let mut details = Safe::default();
        for (each, context) in first.iter().zip(&contexts) {
            // A row or card that holds several of them tells none apart.
            let is_shared = contexts.iter().filter(|other| *other == context).count() > 1;
            let line = match tree.root.get(each.node).filter(|_| each.visible) {
                Some(node) if is_shared => named::describe(node),
                Some(_) => context.clone(),
                None => "hidden".into(),
            };
            let own = each.locator.as_ref().and_then(Locator::to_object).map(|object| object.to_string());
            details.push(safe!("\n {} {}", line, Safe::block(&own.unwrap_or_default())));
        }
        if count > first.len() {
            details.push(safe!("\n and {} more", count - first.len()));
        }
        Explanation {
            cause: safe!("{} elements match {}", count, self.locator_object(locator)),
            advice: "nothing was done. Use one of these locators, or narrow yours with exact or hasText, not nth:"
                .into(),
            details,
            tree: Some(tree.clone()),
        }
    }

    pub(super) fn covered(self, element: &Element, tree: Option<&Arc<Tree>>, by: Key, text: &str) -> Explanation {
        let path = tree.and_then(|tree| tree.root.path_to(by)).unwrap_or_default();
        let is_beside = |node: &&&Node| node.get(element.node).is_none();
        let dialog = path.iter().filter(is_beside).find(|node| node.role.is_dialog());
        let (Some(tree), Some(cover)) = (tree, dialog.or(path.last().filter(is_beside))) else {
            let start = if text.is_empty() { Safe::default() } else { safe!(" {}", self.quoted(text, 80)) };
            return Explanation::new(
                safe!("{} is covered by an overlay{}", element.label, start),
                "Escape may close it",
            );
        };
        let buttons = cover.select(&|inner| inner.key != cover.key && inner.is_control());
        let named = buttons.iter().take(MOST_BUTTONS).map(|button| self.viewer.mention(tree, button));
        let advice =
            if buttons.is_empty() { "Escape may close it".into() } else { safe!("it has {}", Safe::join(named, ", ")) };
        let cause = safe!("{} is covered by {}", element.label, named::describe(cover));
        Explanation { tree: Some(tree.clone()), ..Explanation::new(cause, advice) }
    }

    pub(super) fn held(self, held: &Held) -> Safe {
        match held {
            Held::Text(text) => self.quoted(text, 100),
            Held::Password(length) => safe!("{} characters", length),
        }
    }

    /// `subject` names the element.
    pub(super) fn unusable(self, subject: &Safe, why: &Unusable) -> Explanation {
        let is = |state: Safe, advice: &'static str| {
            Explanation::new(safe!("{} is {}", subject, state), self.advice(advice))
        };
        let plain = |state: &'static str, advice: &'static str| is(state.into(), advice);
        match why {
            Unusable::Disabled => plain("disabled", ""),
            Unusable::NotVisible => plain("not visible", ""),
            Unusable::FilledByControls => plain("filled by other controls", "use one of those"),
            Unusable::OutsideViewport => plain("outside the screen, and cannot be scrolled to", ""),
            Unusable::TakesNoClicks => plain("not taking clicks", ""),
            Unusable::OptionDisabled => plain("offering that option, but it is disabled", ""),
            Unusable::TakesOneOption => plain("a list that takes one option only", ""),
            Unusable::Moving => plain("moving, so that each press missed it", "wait for the page to come to rest"),
            Unusable::DisabledByPress => {
                plain("disabled since it was pressed, so it got no click", "see whether the press alone did its work")
            }
            Unusable::GoalMoved => plain("back where it was: its goal did not stay under the pointer", ""),
            Unusable::DragNotTaken => plain(
                "where it was: nothing took the drag",
                "drag it by its handle, or to another goal, or look for a menu that moves it",
            ),
            Unusable::DragUndone => plain("back where it was: the page undid the move", ""),
            Unusable::DraggedElsewhere => plain("now in another place than its goal", "drag it again from there"),
            Unusable::DropNotTaken => plain("not taking that drop", "name the drop zone, or use browser_file_upload"),
            Unusable::OptionNotTaken { option, wanted } => {
                let state = if *wanted { "without" } else { "still holding" };
                is(safe!("{} {} after the clicks", state, self.quoted(option, 60)), "")
            }
            Unusable::ReadOnly => plain("read-only", "if it opens a picker, click it"),
            Unusable::NotATextField => Explanation::new(
                safe!("{} is not a text field", subject),
                self.by_tools(
                    "use browser_select_option, browser_click or browser_file_upload",
                    "use locatorSelectOption or locatorClick",
                ),
            ),
            Unusable::HasNoParts => plain("not a text that can be changed in part", "give its whole value"),
            Unusable::WordsMissing { words, places } => {
                let cause =
                    safe!("{} does not have the words {}, so nothing was changed", subject, self.quoted(words, 80));
                let advice = if places.is_empty() {
                    "read it, and give them as they stand".into()
                } else {
                    safe!("give whole words in their case, as in {}", self.places(places))
                };
                Explanation::new(cause, advice)
            }
            Unusable::WordsRepeated { words, count, places } => Explanation::new(
                safe!("{} has {} {}, so nothing was changed", subject, self.quoted(words, 80), counted(*count, "time")),
                safe!("give more words, or add \" >> nth=0\" for the first: {}", self.places(places)),
            ),
            Unusable::WordsNotSelected => {
                plain("not letting those words be selected, so nothing was changed", "if they are folded, unfold them")
            }
            Unusable::NotAToggle => plain("not something to tick", "click it instead"),
            Unusable::TakesNoKeys => Explanation::new(
                safe!("{} is not something that takes the keyboard", subject),
                self.by_tools("click it, or use browser_scroll", "click it"),
            ),
            Unusable::LosesFocus => plain("not keeping the keyboard, so nothing was typed", "something else holds it"),
            Unusable::IgnoredKeys => plain("unchanged: it took none of the keys", ""),
            Unusable::WrongFormat { takes } => is(safe!("unchanged: it takes {}", self.takes(takes)), ""),
            Unusable::RefusedText { holds, takes, is_as_it_was } => {
                let cause = if *is_as_it_was {
                    safe!("{} is left as it was: the text given became {}", subject, self.held(holds))
                } else {
                    safe!("{} is now holding {}, not the text given", subject, self.held(holds))
                };
                let advice = takes.as_ref().map(|takes| safe!("it takes {}", self.takes(takes)));
                Explanation::new(cause, advice.unwrap_or_else(|| "the page changed or refused it".into()))
            }
            Unusable::RefusedTick { wanted: true } => plain("still not ticked after a click", ""),
            Unusable::RefusedTick { wanted: false } => {
                plain("still ticked after a click", "to untick a radio button, choose another")
            }
            Unusable::NoOption { wanted, offered } => self.no_option(subject, wanted, offered),
            Unusable::NoLocator => plain("out of any locator's reach, as in a closed shadow root", ""),
        }
    }

    fn places(self, places: &[String]) -> Safe {
        Safe::join(places.iter().map(|place| self.quoted(place, 120)), ", ")
    }

    fn takes(self, takes: &Takes) -> Safe {
        match takes {
            Takes::Number { min, max, step } => {
                let mut words = Safe::from("a number");
                let upper = if min.is_some() { "to" } else { "up to" };
                for (before, bound) in [("from", min), (upper, max), ("in steps of", step)] {
                    if let Some(bound) = bound {
                        words.push(safe!(" {} {}", before, self.inline(bound, 40)));
                    }
                }
                words
            }
            Takes::Example(example) => safe!("a value such as {}", self.inline(example, 60)),
            Takes::Length(length) => safe!("{} characters", length),
            Takes::AtMost(length) => safe!("at most {} characters", length),
            Takes::OneOf(values) => {
                let listed = Safe::join(values.iter().take(MOST_OPTIONS).map(|value| self.quoted(value, 60)), ", ");
                match values.len().saturating_sub(MOST_OPTIONS) {
                    0 => safe!("one of {}", listed),
                    more => safe!("one of {} and {} more", listed, more),
                }
            }
            Takes::OfferedDate => "only the dates that its calendar offers; click it to see them".into(),
        }
    }

    fn no_option(self, subject: &Safe, wanted: &Choice, offered: &[String]) -> Explanation {
        let wanted = match wanted {
            Choice::Text(text) | Choice::Value(text) | Choice::Label(text) => self.quoted(text, 60),
            Choice::Index(index) => safe!("\"number {}\"", index),
        };
        let listed = Safe::join(offered.iter().take(MOST_OPTIONS).map(|option| self.quoted(option, 60)), ", ");
        let advice = match offered.len() {
            0 => "it showed none; click it to see what it does".into(),
            1..=MOST_OPTIONS => safe!("it has {}", listed),
            count => safe!("the nearest of its {} are {}", count, listed),
        };
        Explanation::new(safe!("{} is without an option {}", subject, wanted), advice)
    }

    pub(super) fn expected(self, expected: &Expected) -> Safe {
        match expected {
            Expected::Ticked(ticked) => safe!("\"{}\"", ticked),
            Expected::Text(text) => self.quoted(text, 80),
        }
    }

    pub(super) fn unmet(self, unmet: &Unmet) -> Explanation {
        let search = self.advice("browser_find searches the page");
        match unmet {
            Unmet::Element { role, name } => {
                Explanation::new(safe!("no {} {} is visible", self.inline(role, 30), self.quoted(name, 80)), search)
            }
            Unmet::Text(text) => Explanation::new(safe!("{} is not visible", self.quoted(text, 80)), search),
            Unmet::Items { list, missing, shows } => {
                let missing = Safe::join(missing.iter().map(|item| self.quoted(item, 80)), ", ");
                Explanation::new(
                    safe!("{} does not show {}", list.label, missing),
                    safe!("it shows {}", self.quoted(shows, 80)),
                )
            }
            Unmet::WrongKind { field, expected } => {
                let kind =
                    if matches!(expected, Expected::Ticked(_)) { "something to tick" } else { "a field with a value" };
                Explanation::new(safe!("{} is not {}", field.label, kind), "check `type` and `target`")
            }
            Unmet::Value { field, shown: None, .. } => {
                Explanation::new(safe!("{} holds another password", field.label), "")
            }
            Unmet::Value { field, expected, shown: Some(shown) } => Explanation::new(
                safe!("{} is {}, not {}", field.label, self.quoted(shown, 200), self.expected(expected)),
                "",
            ),
        }
    }
}
