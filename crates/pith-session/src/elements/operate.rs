//! The one loop by which every element is worked, whoever asks: resolve, act, wait for the page, verify.

use std::sync::Arc;
use std::time::Duration;

use pith_browser::tab::{Click, Delivery, FieldKind, Goal, Reach, Tab};
use pith_browser::{Error, Unusable};
use pith_view::named::Want;
use pith_view::tree::Key;

use super::enter::Manner;
use super::resolve::Readiness;
use super::{Element, Target};
use crate::action::{FormField, Operation};
use crate::patience::Patience;
use crate::session::FormProgress;
use crate::{ActionError, Event, Outcome, Performed, Recipient, Session};

/// Scrolling by so many screens reaches the end of any page.
const TO_THE_END: f64 = 1e6;
/// How long after a click a file chooser may take to open. Some pages open it from a timer or a promise.
const CHOOSER_OPENS: Duration = Duration::from_secs(1);
/// What one key costs beside its delay.
const TIME_PER_KEY: Duration = Duration::from_millis(2);

/// How often a target is resolved: the page may draw it anew once, and scrolling to it may then recycle it.
const MOST_TRIES: usize = 3;

/// What the loop does to the element.
#[derive(Clone, Copy)]
enum Work<'a> {
    Operation(&'a Operation),
    FormField(&'a FormField),
}

impl Work<'_> {
    /// What kind of element is meant, where several share a name.
    fn want(self) -> Want {
        match self {
            Self::FormField(field) if field.is_choice => Want::Choice,
            Self::FormField(_) | Self::Operation(Operation::Tick(_)) => Want::Field,
            Self::Operation(Operation::Click(_) | Operation::Upload { .. }) => Want::Control,
            Self::Operation(Operation::Enter { .. } | Operation::Fill(_) | Operation::TypeKeys { .. }) => Want::Text,
            Self::Operation(Operation::EditPart { .. }) => Want::Text,
            Self::Operation(Operation::Choose(_)) => Want::Choice,
            Self::Operation(_) => Want::Any,
        }
    }

    /// Whether it goes on from the field that was last typed in, as a key or a look at its suggestions does not.
    fn takes_keyboard_away(self) -> bool {
        use Operation::{EditPart, Hover, Press, Reach, Scroll, TypeKeys};
        !matches!(
            self,
            Self::Operation(Hover | Reach(_) | Press(_) | Scroll { .. } | TypeKeys { .. } | EditPart { .. })
        )
    }

    /// The text that it enters; empty if it enters none.
    fn text(&self) -> &str {
        match self {
            Self::FormField(field) => &field.value,
            Self::Operation(Operation::Enter { value, .. } | Operation::Fill(value)) => value,
            Self::Operation(Operation::TypeKeys { text, .. }) => text,
            Self::Operation(Operation::EditPart { part, .. }) => part.text().unwrap_or_default(),
            Self::Operation(_) => "",
        }
    }

    fn readiness(self) -> Readiness {
        match self {
            Self::Operation(
                Operation::Click(Click { force: true, .. }) | Operation::Reach(Reach { force: true, .. }),
            ) => Readiness::Present,
            _ => Readiness::Usable,
        }
    }
}

impl Session {
    pub(crate) async fn operate(&mut self, target: &Target, operation: &Operation) -> Outcome {
        match operation {
            Operation::Drop { paths, .. } | Operation::Upload { paths } => drop(self.readable_paths(paths)?),
            Operation::TypeKeys { text, delay_ms } => {
                let keys = u32::try_from(self.reveal(text).chars().count()).unwrap_or(u32::MAX);
                let per_key = Duration::from_millis((*delay_ms).into()) + TIME_PER_KEY;
                if per_key.saturating_mul(keys) > self.call.time_left() {
                    return Err(ActionError::TypingTooSlow);
                }
            }
            _ => {}
        }
        Box::pin(self.work(target, Work::Operation(operation))).await
    }

    pub(crate) async fn fill_form(&mut self, fields: &[FormField]) -> Outcome {
        let mut reuses_look = false;
        for (index, field) in fields.iter().enumerate() {
            self.call.form = FormProgress { has_more: index + 1 < fields.len(), is_page_untouched: true, reuses_look };
            let entered = Box::pin(self.work(&field.target, Work::FormField(field))).await;
            reuses_look = std::mem::take(&mut self.call.form).is_page_untouched;
            if let Err(cause) = entered {
                return Err(ActionError::InField {
                    index,
                    target: Box::new(field.target.clone()),
                    cause: Box::new(cause),
                });
            }
        }
        Ok(())
    }

    async fn work(&mut self, target: &Target, work: Work<'_>) -> Outcome {
        let patience = match target {
            Target::Locator { timeout_ms: Some(ms), .. } => Patience::new(Duration::from_millis(*ms)),
            _ => self.action_patience(),
        };
        let mut tries = 1;
        if work.takes_keyboard_away() {
            self.leave_plain_field().await?;
        }
        loop {
            let element = self.resolve_when(target, work.want(), work.readiness()).await?;
            if work.takes_keyboard_away() && self.leave_for(&element).await? {
                continue;
            }
            let steps_before = self.call.performed.len();
            let outcome = match (Box::pin(self.admit(work.text(), Recipient::Document(element.key.doc))).await, work) {
                (Err(refused), _) => Err(refused),
                (Ok(_fence), Work::Operation(operation)) => Box::pin(self.perform(&element, operation)).await,
                (Ok(_fence), Work::FormField(field)) => Box::pin(self.enter_form_field(&element, field)).await,
            };
            let may_wait = !patience.is_over() && self.call.performed.len() == steps_before;
            match outcome {
                // Since the look, the element has left or has come to stand for another record. Nothing was done.
                Err(ActionError::Browser(Error::Gone)) if tries < MOST_TRIES => tries += 1,
                Err(ActionError::Browser(error)) if may_wait && self.may_pass(&element, &error).await => {
                    patience.pause().await
                }
                Err(ActionError::Browser(error)) => return Err(self.error_about(element, error).await),
                other => return other,
            }
        }
    }

    /// Whether what keeps an element from being used may end by itself, as it does while a page gets ready.
    async fn may_pass(&self, element: &Element, error: &Error) -> bool {
        match (error, self.current_tab()) {
            (Error::Unusable(Unusable::Disabled | Unusable::ReadOnly), _) => true,
            (Error::Covered { .. }, Some(tab)) => tab.may_be_uncovered(element.key).await,
            _ => false,
        }
    }

    /// An error of the engine, tied to the element that it is about.
    pub async fn error_about(&mut self, element: Element, error: Error) -> ActionError {
        let element = Box::new(element);
        match error {
            Error::Covered { by, text } => ActionError::Covered { element, tree: self.look().await.ok(), by, text },
            Error::Unusable(why) => ActionError::Unusable { element, why },
            Error::Gone => ActionError::Detached(element),
            other => other.into(),
        }
    }

    /// Notes what input did, if it was delivered, and waits for the page's answer.
    pub(crate) async fn complete(
        &mut self,
        tab: &Arc<Tab>,
        sent: pith_browser::Result<()>,
        performed: Performed,
    ) -> Outcome {
        if sent.is_ok() {
            self.call.performed.push(performed);
        }
        self.end_input(tab, sent).await
    }

    async fn perform(&mut self, element: &Element, operation: &Operation) -> Outcome {
        match operation {
            Operation::Click(click) => self.click(element, click).await,
            Operation::Hover => {
                let tab = self.begin_input().await?;
                let sent = tab.hover(element.key).await;
                self.complete(&tab, sent, Performed::Hovered(element.clone())).await
            }
            Operation::Reach(reach) => {
                let tab = self.begin_input().await?;
                let reached = tab.try_reaching(element.key, *reach).await;
                self.end_input(&tab, reached).await
            }
            Operation::DragTo(goal) => self.drag(element, goal).await,
            Operation::DragBy(by) => {
                let tab = self.begin_input().await?;
                let sent = tab.drag(element.key, Goal::Distance(*by)).await;
                let carried = sent.clone().unwrap_or_default();
                self.complete(&tab, sent.map(drop), Performed::DraggedBy { element: element.clone(), by: *by, carried })
                    .await
            }
            Operation::Drop { paths, data } => {
                let files = self.readable_paths(paths)?;
                let tab = self.begin_input().await?;
                let sent = tab.drop_on(element.key, &files, data).await;
                let dropped = Performed::Dropped { element: element.clone(), paths: paths.clone(), data: data.clone() };
                self.complete(&tab, sent, dropped).await
            }
            Operation::Press(chord) => {
                self.forget_last_field();
                let tab = self.begin_input().await?;
                let sent = tab.press_on(element.key, chord).await;
                self.complete(&tab, sent, Performed::Pressed { element: Some(element.clone()), chord: chord.clone() })
                    .await
            }
            Operation::Scroll { screens, sideways } => self.scroll(Some(element), *screens, *sideways).await,
            Operation::Enter { value, slowly, submit } => {
                let was = self.text_in(element);
                Box::pin(self.enter(element, value, Manner { slowly: *slowly, is_choice: false })).await?;
                self.note_replaced(was);
                if *submit { Box::pin(self.submit(element)).await } else { Ok(()) }
            }
            Operation::EditPart { part, submit } => {
                self.return_to_last_field().await?;
                self.edit_part(element, part).await?;
                if *submit { Box::pin(self.submit(element)).await } else { Ok(()) }
            }
            Operation::Fill(value) => self.enter_text(element, value).await,
            Operation::TypeKeys { text, delay_ms } => {
                self.type_keys(element, text, Duration::from_millis((*delay_ms).into())).await
            }
            Operation::Choose(choices) => Box::pin(self.choose(element, choices, None)).await,
            Operation::Tick(wanted) => Box::pin(self.tick(element, *wanted)).await,
            Operation::Upload { paths } => self.upload(Some(element), paths).await,
        }
    }

    async fn click(&mut self, element: &Element, click: &Click) -> Outcome {
        let tab = self.begin_input().await?;
        let sent = tab.deliver_click(element.key, click).await;
        match sent {
            Ok(Delivery::ByScript) => self.events.push(Event::ClickedByScript),
            Ok(Delivery::Barred) => self.events.push(Event::ClickedBarred(element.clone())),
            _ => {}
        }
        self.complete(&tab, sent.map(drop), Performed::Clicked { element: element.clone(), click: click.clone() }).await
    }

    async fn drag(&mut self, element: &Element, goal: &Target) -> Outcome {
        let goal = self.resolve(goal, Want::Any).await?;
        let tab = self.begin_input().await?;
        let reached = match tab.reach_goal(element.key, goal.key).await {
            Ok(reached) => reached,
            Err(Error::Gone) => return Err(Error::Gone.into()),
            Err(error) => return Err(self.error_about(goal, error).await),
        };
        let sent = tab.drag(element.key, Goal::Element(reached)).await;
        let carried = sent.clone().unwrap_or_default();
        self.complete(&tab, sent.map(drop), Performed::Dragged { from: element.clone(), to: goal, carried }).await
    }

    /// Presses Enter in the field that was just given its value.
    async fn submit(&mut self, field: &Element) -> Outcome {
        let steps_before = self.call.performed.len();
        self.prepare_to_commit().await?;
        self.return_to_last_field().await?;
        let tab = self.begin_input().await?;
        // Entering an earlier field again has taken the keyboard there.
        let has_moved = self.call.performed.len() > steps_before;
        let sent = if has_moved { tab.press_on(field.key, "Enter").await } else { tab.press("Enter").await };
        self.complete(&tab, sent, Performed::Pressed { element: Some(field.clone()), chord: "Enter".into() }).await
    }

    /// Scrolls an element's content, or the page.
    pub(crate) async fn scroll(&mut self, element: Option<&Element>, screens: Option<f64>, sideways: bool) -> Outcome {
        let area = match element {
            Some(element) => element.key,
            None => Key { id: 0, ..self.look().await?.root.key },
        };
        let tab = self.begin_input().await?;
        let reached = tab.scroll(area, screens.unwrap_or(TO_THE_END), sideways).await?;
        self.complete(&tab, Ok(()), Performed::Scrolled { element: element.cloned(), screens, sideways, reached }).await
    }

    /// Gives files to a file input, to the chooser that an element opens, or to the chooser that is open.
    pub(crate) async fn upload(&mut self, element: Option<&Element>, paths: &[String]) -> Outcome {
        let (files, tab) = (self.readable_paths(paths)?, self.tab().await?);
        let mut input = None;
        if let Some(element) = element {
            let field = tab.field(element.key).await?;
            // Only its chooser says whether an input takes several files.
            if field.kind == FieldKind::File && files.len() <= 1 && !field.disabled {
                input = Some(field.key(element.key.doc));
            } else {
                self.click(element, &Click::default()).await?;
                tab.state().holds_within(CHOOSER_OPENS, |state| state.chooser.is_some()).await;
            }
        }
        let uploaded =
            Performed::Uploaded { input: element.filter(|_| input.is_some()).cloned(), paths: paths.to_vec() };
        match tab.state().read(|state| state.chooser) {
            None if input.is_none() => Err(ActionError::NoChooser),
            Some(false) if files.len() > 1 => Err(ActionError::OneFileOnly),
            _ => {
                let tab = self.begin_input().await?;
                let sent = tab.upload(input, &files).await;
                self.complete(&tab, sent, uploaded).await
            }
        }
    }
}
