//! Waiting for what should follow a step of a flow, and seeing what has.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::{Duration, Instant};

use pith_browser::tab::{Property, Settled};
use pith_session::{Action, ActionError, Element, Event};
use pith_view::Role;
use pith_view::named::Want;
use pith_view::tree::{Flags, Node, Tree};

use super::Replay;
use super::play::described;
use crate::conversation::Conversation;
use crate::flow::{Aim, Cause, Mishap, Observed, Step, Verb, Watch, judge};

const BETWEEN_LOOKS: Duration = Duration::from_millis(25);
/// How long a page that is waiting for its server, or what a script waited for, is given; as in Playwright.
const LONGEST_WAIT: Duration = Duration::from_secs(30);
/// A reply gives a few lines after `!`, so no more events are kept for it, however many rows there are.
const MOST_NOTICES: usize = 50;
/// So many of a page's new texts may say why it refused.
const MOST_NEW_TEXTS: usize = 4;

/// Whether an event says that a field holds a row's value in another way than was asked.
pub(super) fn is_about_value(event: &Event) -> bool {
    matches!(event, Event::Reformatted { .. } | Event::NoOptionPicked(_))
}

impl Conversation {
    /// Whether something that has not come since `began` may yet come.
    fn is_worth_waiting(&self, began: Instant) -> bool {
        let limit = if self.session.is_page_busy() { LONGEST_WAIT } else { self.settings.browser.timeouts.action };
        began.elapsed() < limit && !self.session.time_left().is_zero()
    }

    /// Whether the page has a target now, even if twice or with another meaning.
    pub(super) async fn is_present(&mut self, aim: Option<&Aim>) -> bool {
        let Some(Ok(described)) = aim.map(described) else { return false };
        if let (Some(selector), Some(tab)) = (&described.selector, self.session.current_tab()) {
            return tab
                .query(selector, &Property::Nothing, false)
                .await
                .is_ok_and(|found| found.is_visible || found.count > 1);
        }
        let found = self.session.find_described(&described, Want::Any).await;
        matches!(found, Ok(_) | Err(ActionError::Ambiguous { .. } | ActionError::Drifted { .. }))
    }

    /// Waits for either of two targets, and says whether the first has come. `None` if neither has.
    pub(super) async fn first_to_come(&mut self, own: Option<&Aim>, other: Option<&Aim>) -> Option<bool> {
        let began = Instant::now();
        loop {
            let has_other = self.is_present(other).await;
            let has_own = self.is_present(own).await;
            if has_own || has_other {
                return Some(has_own);
            }
            if !self.is_worth_waiting(began) {
                return None;
            }
            tokio::time::sleep(BETWEEN_LOOKS).await;
        }
    }

    /// Waits until a target is there, or gone.
    pub(super) async fn wait_for(&mut self, aim: &Aim, gone: bool) -> Result<(), ActionError> {
        let began = Instant::now();
        while self.is_present(Some(aim)).await == gone {
            if began.elapsed() > LONGEST_WAIT || self.session.time_left().is_zero() {
                return Err(ActionError::TextNotAwaited {
                    text: described(aim)?.to_string(),
                    present: !gone,
                    waited: began.elapsed(),
                });
            }
            tokio::time::sleep(BETWEEN_LOOKS).await;
        }
        Ok(())
    }

    /// Before a step that has no target to wait for: lets a slow server answer the last one.
    pub(super) async fn let_page_finish(&mut self) -> Result<(), ActionError> {
        if !matches!(self.session.page_status().settled, Settled::Waiting { .. }) {
            return Ok(());
        }
        let began = Instant::now();
        while self.session.is_page_busy() && began.elapsed() < LONGEST_WAIT / 2 && !self.is_time_to_pause() {
            tokio::time::sleep(BETWEEN_LOOKS).await;
        }
        self.settle_again().await
    }

    async fn settle_again(&mut self) -> Result<(), ActionError> {
        self.do_aside(Action::Wait { text: None, text_gone: None, seconds: Some(0.0) }).await
    }

    /// Gives a test all that has followed a step, whose notices begin at this index.
    fn observe<T>(&self, replay: &Replay, watch: &Watch, notices: usize, test: impl FnOnce(&Observed) -> T) -> T {
        let (steps, index) = (&replay.flow.steps, replay.row.step);
        let neighbours = steps.iter().take(index + 2).skip(index.saturating_sub(1));
        let known = neighbours.flat_map(|step| &step.expect.alerts).chain(replay.standing_alerts.iter().flatten());
        let is_invalid = |node: &Node| node.is(Flags::INVALID);
        test(&Observed {
            writes: &[replay.row.early_writes.clone(), watch.writes()].concat(),
            earlier: replay.row.early_writes.len(),
            events: &self.notices.iter().skip(notices).map(|notice| notice.event.clone()).collect::<Vec<_>>(),
            address: &Watch::begin(&self.session).address,
            dialog: self.session.page_status().dialog.as_ref(),
            known_alerts: &known.cloned().collect::<Vec<_>>(),
            has_invalid_field: self.session.last_look().is_some_and(|tree| !tree.root.select(&is_invalid).is_empty()),
        })
    }

    pub(super) fn judge_step(&self, replay: &Replay, step: &Step, watch: &Watch, notices: usize) -> Option<Mishap> {
        self.observe(replay, watch, notices, |observed| judge(step, observed))
    }

    /// Waits for what a step expects, and says what is wrong if anything is.
    pub(super) async fn see_step_out(
        &mut self,
        replay: &mut Replay,
        step: &Step,
        watch: &Watch,
        notices: usize,
        page_before: Option<Arc<Tree>>,
    ) -> Option<Mishap> {
        let began = Instant::now();
        loop {
            let (is_unanswered, is_lacking) = self.observe(replay, watch, notices, |observed| {
                let is_unanswered =
                    observed.write_for(&step.expect).is_some_and(|index| !observed.writes[index].is_over);
                (is_unanswered, observed.lack(step).is_some() && !observed.has_refusal(&step.expect))
            });
            let is_held = self.session.page_status().dialog.is_some() || self.session.time_left().is_zero();
            let waits = is_unanswered || is_lacking && self.is_worth_waiting(began);
            if is_held || !waits {
                break;
            }
            tokio::time::sleep(BETWEEN_LOOKS).await;
            // What goes wrong with the page here shows in what it lacks.
            let _ = self.settle_again().await;
        }
        if self.observe(replay, watch, notices, |observed| observed.has_refusal(&step.expect)) {
            // The verdict asks which fields the page blames. One that cannot be seen blames none.
            let _ = self.session.look().await;
        }
        let mut mishap = self.judge_step(replay, step, watch, notices);
        replay.row.early_writes = self.observe(replay, watch, notices, |observed| {
            let own = observed.write_for(&step.expect);
            let others = observed.writes.iter().enumerate().filter(|(index, _)| Some(*index) != own);
            let is_expected_later = |sent| {
                let later = replay.flow.steps[replay.row.step + 1..].iter().find(|later| later.verb != Verb::Wait);
                later.and_then(|later| later.expect.write.as_ref()).is_some_and(|write| write.is_kind_of(sent))
            };
            others
                .map(|(_, sent)| sent)
                .filter(|sent| own.is_none() && sent.is_over && is_expected_later(sent))
                .cloned()
                .collect()
        });
        self.take_messages(notices);
        if let Some(mishap) =
            mishap.as_mut().filter(|mishap| mishap.said.is_empty() && !matches!(mishap.cause, Cause::Said))
        {
            mishap.said = self.new_texts(page_before.as_deref()).await;
        }
        mishap
    }

    /// Keeps for the row's result what some events say of its fields. Gives a mishap if one of those was left without the
    /// option that it needs.
    pub(super) fn note_fields(&self, replay: &mut Replay, events: Vec<Event>) -> Option<Mishap> {
        let mut mishap = None;
        for event in events.into_iter().filter(is_about_value) {
            match event {
                Event::NoOptionPicked(field) if !self.may_stay_bare(replay, &field) => {
                    mishap = Some(Mishap::harmless(Cause::NoOption(Box::new(field))));
                }
                event => replay.row.remarks.push(event),
            }
        }
        mishap
    }

    /// Whether a field had no option picked in the recording either. What a whole script expects is not known.
    fn may_stay_bare(&self, replay: &Replay, field: &Element) -> bool {
        let (tree, values) = (self.session.last_look(), replay.values());
        let node = tree.as_ref().and_then(|tree| tree.root.get(field.node));
        let is_its_own = |step: &Step| match (step.filled(&values).target, node) {
            (Some(aim), Some(node)) if aim.selector.is_none() => aim.description().is_named_so(node),
            _ => true,
        };
        let mut begun = replay.flow.steps.iter().take(replay.row.step + 1);
        begun.any(|step| step.verb == Verb::Script || step.expect.bare_text && is_its_own(step))
    }

    /// Takes the page's messages out of the notices from this index on, and all else that the flow has accounted for.
    pub(super) fn take_messages(&mut self, since: usize) -> Vec<String> {
        let mut messages = Vec::new();
        for mut notice in self.notices.split_off(since.min(self.notices.len())) {
            notice.step = None;
            match notice.event {
                Event::Message(message) => messages.push(message.text),
                Event::PopupFollowed { .. }
                | Event::PopupClosed { .. }
                | Event::TabClosed { .. }
                | Event::DialogAbandoned => {}
                Event::RequestFailed { is_page: true, .. } | Event::TrackersBlocked(_) => {}
                _ if self.notices.len() < MOST_NOTICES => self.notices.push(notice),
                _ => {}
            }
        }
        messages
    }

    /// The first texts that the page shows and did not before, for a refusal that is not marked as a message.
    async fn new_texts(&mut self, before: Option<&Tree>) -> Vec<String> {
        let Ok(now) = self.session.look().await else { return Vec::new() };
        let texts = |tree: &Tree| -> Vec<String> {
            let all = tree.root.select(&|node: &Node| node.role == Role::Text || node.is_control());
            all.iter().filter(|node| node.role == Role::Text).map(|node| node.name.trim().to_owned()).collect()
        };
        let known: HashSet<String> = before.map(texts).unwrap_or_default().into_iter().collect();
        texts(&now)
            .into_iter()
            .filter(|text| text.contains(char::is_alphabetic) && !known.contains(text))
            .take(MOST_NEW_TEXTS)
            .collect()
    }
}
