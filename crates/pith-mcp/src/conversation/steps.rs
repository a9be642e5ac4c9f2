//! One tool, and a run of them as steps.

use pith_browser::Error;
use pith_session::{Action, ActionError, Target};

use super::{Conversation, Stopped, was_delivered};
use crate::mcp::Progress;
use crate::render::{Report, StepPlace};
use crate::tools::{Step, Task};

/// Steps, and how far they have got.
pub(super) struct Run {
    steps: Vec<Step>,
    /// The index of the first that is still to be done.
    next: usize,
    /// That one has failed, so its target may be corrected.
    has_failed: bool,
}

/// A step that failed.
pub(super) struct StepFailure {
    pub error: ActionError,
    /// See [`was_delivered`].
    pub was_delivered: bool,
}

impl From<ActionError> for StepFailure {
    fn from(error: ActionError) -> Self {
        Self { error, was_delivered: false }
    }
}

impl Run {
    pub fn new(steps: Vec<Step>) -> Self {
        Self { steps, next: 0, has_failed: false }
    }

    /// Gives the step that failed another target, or address. False if there is no such step, or it has neither.
    pub fn correct(&mut self, target: String) -> bool {
        let failed = self.steps.get_mut(self.next).filter(|_| self.has_failed);
        let Some(Step { task: Task::Act(action), .. }) = failed else { return false };
        if let Action::Navigate { url, .. } = &mut **action {
            *url = target;
            return true;
        }
        action.target_mut().map(|own| *own = Target::Text(target)).is_some()
    }

    /// Leaves only what is still to be done after this failure.
    fn stop_at(&mut self, failure: &StepFailure) {
        self.has_failed = !failure.was_delivered;
        if let (Task::Act(action), ActionError::InField { index, .. }) =
            (&mut self.steps[self.next].task, &failure.error)
            && let Action::FillForm(fields) = &mut **action
        {
            fields.drain(..*index);
        } else if failure.was_delivered {
            self.next += 1;
        }
    }
}

impl Conversation {
    pub(super) async fn use_tool(&mut self, step: &Step, report: &mut Report) {
        match self.do_step(step, None, report).await {
            Ok(()) => drop(self.confirm(report).await),
            Err(failure) => report.fail(failure.error, None),
        }
    }

    /// Does the steps in order, until one fails or the call's time is up.
    pub(super) async fn run_steps(&mut self, mut run: Run, progress: Option<&Progress>, report: &mut Report) {
        self.stopped = None;
        let (first, total) = (run.next, run.steps.len());
        while let Some(step) = run.steps.get(run.next) {
            let place = StepPlace { number: run.next + 1, tool: step.tool };
            if self.is_time_to_pause() || self.session.awaits_person() {
                self.pause(run.next, report).await;
                self.stopped = Some(Stopped::Steps(Run { has_failed: false, ..run }));
                return;
            }
            if let Some(progress) = progress {
                progress(&format!("step {} of {total}", place.number));
            }
            report.begin_step();
            // Going elsewhere would cancel a dialog that an earlier step opened, and that the agent has not heard of.
            let answers = matches!(&step.task, Task::Act(action) if matches!(**action, Action::AnswerDialog { .. }));
            let outcome = if run.next > first && !answers && self.session.page_status().dialog.is_some() {
                Err(ActionError::from(Error::Dialog).into())
            } else {
                // A step's number tells nothing in a run of one.
                self.do_step(step, (total > 1).then_some(place.number), report).await
            };
            if let Err(failure) = outcome {
                run.stop_at(&failure);
                report.fail(failure.error, Some(place));
                if place.number < total {
                    report.offer_resuming();
                }
                self.stopped = Some(Stopped::Steps(run));
                return;
            }
            run.next += 1;
        }
        if self.confirm(report).await {
            report.end_run(total);
        }
    }

    pub(super) async fn do_step(
        &mut self,
        step: &Step,
        number: Option<usize>,
        report: &mut Report,
    ) -> Result<(), StepFailure> {
        let Task::Act(action) = &step.task else {
            report.add_settings(&self.session);
            return Ok(());
        };
        if let Some(name) = &step.style.file {
            self.session.allowed_path(name).map_err(ActionError::from)?;
        }
        let (before, done, error) = self.act(action, number, report).await;
        if error.is_none() && step.style.file.is_some() {
            self.recording.note_file(action, step.style.file.clone(), step.style.append);
        }
        let was_delivered = error.as_ref().is_some_and(|error| was_delivered(action, &done, error));
        let error = match error {
            None => report.add(&mut self.session, action, &step.style, &before, done).err(),
            error => {
                report.add_effects(&self.session, &before, &done);
                error
            }
        };
        error.map_or(Ok(()), |error| Err(StepFailure { error, was_delivered }))
    }
}
