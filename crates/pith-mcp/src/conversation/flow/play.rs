//! Doing the steps of a flow for one row.

use std::time::{Duration, Instant};

use pith_browser::state::DialogKind;
use pith_session::action::{Extent, Tabs};
use pith_session::{Action, ActionError, Described, Event, Sight, Target};
use pith_view::Safe;
use pith_view::description::Description;
use pith_view::glob::{has_route, route};

use super::Replay;
use super::watch::is_about_value;
use crate::conversation::steps::StepFailure;
use crate::conversation::{Conversation, Stopped, TIME_FOR_AN_ACTION};
use crate::flow::template::{self, Slot, Values, in_pattern, params_in, value_of};
use crate::flow::{
    Aim, Cause, Mishap, Problem, Repair, Sent, State, Step, Verb, Watch, as_number, repair, stays_number,
};
use crate::mcp::Progress;
use crate::render::{Form, Report, Style};
use crate::tools::{self, ScriptSource, Task};

/// A step that may store something is begun only with so much of the call left. Its answer must come in this call.
const TIME_FOR_A_WRITE: Duration = Duration::from_secs(10);
/// However slow the steps have been, each call begins some.
const LONGEST_RESERVE: Duration = Duration::from_secs(25);

/// How far one row has got.
#[derive(Default)]
pub(super) struct Row {
    /// The index of the next step.
    pub step: usize,
    /// A write of it has been taken.
    pub has_stored: bool,
    /// The journal says that it is being sent.
    is_marked: bool,
    /// Writes that came before the step that expects them.
    pub early_writes: Vec<Sent>,
    pub read: Vec<Safe>,
    /// What its fields have made of its values.
    pub remarks: Vec<Event>,
    /// The script of the next step, if it was paused or has failed, and how the tab stood before it.
    script: Option<(Stopped, Watch)>,
}

/// Why a row does not go on.
pub(super) enum Halt {
    /// It is over, and has not passed.
    Mishap(Box<Mishap>),
    OutOfTime,
    /// Its next step could not be done, and may be tried again.
    Stopped(Box<ActionError>),
    /// The same for a script, whose own report says why.
    ScriptFailed(Box<Report>),
    Problem(Problem),
}

impl From<Mishap> for Halt {
    fn from(mishap: Mishap) -> Self {
        Self::Mishap(Box::new(mishap))
    }
}

impl From<ActionError> for Halt {
    /// A page that will not take a value has refused the row. Anything else is in the way of every row.
    fn from(error: ActionError) -> Self {
        use ActionError as E;
        match error {
            E::InField { cause, .. } => Self::from(*cause),
            E::Unusable { .. }
            | E::ChoiceRefused { .. }
            | E::TextUndone { .. }
            | E::TickUndone { .. }
            | E::NeedsTrueOrFalse(_) => Mishap::harmless(Cause::Failed(Box::new(error))).into(),
            E::WriteUnanswered { .. } => Mishap::unknown(Cause::Failed(Box::new(error))).into(),
            error => Self::Stopped(Box::new(error)),
        }
    }
}

impl From<Problem> for Halt {
    fn from(problem: Problem) -> Self {
        Self::Problem(problem)
    }
}

pub(super) fn described(aim: &Aim) -> Result<Described, ActionError> {
    Ok(aim.described()?)
}

fn target_of(aim: Option<&Aim>) -> Result<Option<Target>, ActionError> {
    aim.map(|aim| Ok(Target::Described(Box::new(described(aim)?)))).transpose()
}

/// How the result of a step is given.
fn style_of(step: &Step) -> Style {
    let form = match step.verb {
        Verb::Find => Form::Matches { sought: step.text.clone().unwrap_or_default(), most: step.most },
        _ => Form::Plain,
    };
    Style { append: step.append, ..Style::new(form, step.file.clone()) }
}

impl Conversation {
    /// Ends early, with the step that it has come to, in a dry run.
    pub(super) async fn play_row(
        &mut self,
        replay: &mut Replay,
        values: &Values,
        progress: Option<&Progress>,
        report: &mut Report,
    ) -> Result<(), Halt> {
        if let Some(name) = self.unfit_value(replay, values).filter(|_| replay.row.step == 0) {
            replay.row.step = replay.flow.sign_in_length();
            return Err(Mishap::harmless(Cause::UnfitValue(name)).into());
        }
        while let Some(step) = replay.flow.steps.get(replay.row.step).map(|step| step.filled(values)) {
            self.check_time(replay, &step).await?;
            if let Some(progress) = progress {
                progress(&format!("step {} of {}", replay.row.step + 1, replay.flow.steps.len()));
            }
            let (index, began) = (replay.row.step, Instant::now());
            replay.row.step = match self.way_past(replay, &step, values).await? {
                Some(next) => next,
                None if replay.is_dry && replay.flow.ends_dry_run(index) => {
                    return self.look_for(replay, &step, values).await;
                }
                None => {
                    self.play_step(replay, step, values, report).await?;
                    index + 1
                }
            };
            let has_signed_in = (index + 1..=replay.row.step).contains(&replay.flow.sign_in_length());
            if has_signed_in && replay.flow.has_one_landing() && (index > 0 || replay.landing.is_none()) {
                replay.landing = Some(Watch::begin(&self.session).address);
            }
            replay.slowest_step = replay.slowest_step.max(began.elapsed());
        }
        self.finish_entries(replay).await
    }

    /// The parameter whose value cannot be used: it would choose no record, or would not stay text.
    fn unfit_value(&self, replay: &Replay, values: &Values) -> Option<String> {
        let is_unfit = |name: &String, step: &Step| {
            let value = value_of(values, name).unwrap_or_default();
            let is_in = |text: &Option<String>| text.iter().any(|text| params_in(text).contains(name));
            let is_in_target = step.target.iter().any(|aim| aim.params().contains(name));
            self.session.reveal(value) != value
                || is_in_target && value.trim().is_empty()
                || is_in(&step.url) && matches!(value, "." | "..")
                || is_in(&step.code) && step.verb == Verb::Script && value.contains(">>")
                || step.code.iter().any(|code| code.contains(&as_number(name))) && !stays_number(value)
        };
        let unfit_in = |step: &Step| step.params().into_iter().find(|name| is_unfit(name, step));
        replay.flow.steps.iter().find_map(|step| unfit_in(step).or_else(|| step.climbing_param(values)))
    }

    async fn check_time(&mut self, replay: &mut Replay, step: &Step) -> Result<(), Halt> {
        if self.is_unhurried() {
            self.session.renew_call();
        }
        let least = if step.may_store() { TIME_FOR_A_WRITE } else { TIME_FOR_AN_ACTION };
        let usual = if step.verb == Verb::Script { least } else { replay.slowest_step * 2 };
        if self.session.time_left() >= usual.clamp(least, LONGEST_RESERVE) {
            return Ok(());
        }
        self.finish_entries(replay).await?;
        Err(Halt::OutOfTime)
    }

    /// The fields that were entered must have held, and their writes must have their answers.
    async fn finish_entries(&mut self, replay: &mut Replay) -> Result<(), Halt> {
        let done = self.session.finish_earlier().await.map_err(|failed| failed.error)?;
        self.note_fields(replay, done.events).map_or(Ok(()), |mishap| Err(mishap.into()))
    }

    /// The same before a step that may store, whose target must be there.
    async fn finish_before(&mut self, replay: &mut Replay, step: &Step, target: Option<&Target>) -> Result<(), Halt> {
        match target {
            Some(target) if step.verb == Verb::Click => self.session.approach(target).await?,
            Some(target) => drop(self.session.sight(target, step.verb.want(), Sight::Off).await?),
            None => {}
        }
        self.finish_entries(replay).await
    }

    /// Does an action that is no step of the flow.
    pub(super) async fn do_aside(&mut self, action: Action) -> Result<(), ActionError> {
        let mut unseen = Report::new(self.settings.clone(), None);
        self.act(&action, None, &mut unseen).await.2.map_or(Ok(()), Err)
    }

    /// The step to go on with, if this one is not needed: it signs in, or closes what is not there.
    async fn way_past(&mut self, replay: &mut Replay, step: &Step, values: &Values) -> Result<Option<usize>, Halt> {
        let (index, after_sign_in) = (replay.row.step, replay.flow.sign_in_length());
        if index == 0 && replay.row.script.is_none() {
            self.return_to_first_tab(replay).await?;
            if let Some(first) = self.way_from_list(replay, values).await {
                return Ok(Some(first));
            }
        }
        if replay.list.is_none() && Some(index) == replay.flow.choice_from_list() {
            replay.list = Some(self.page_kind().await);
        }
        let aim_of = |step: &Step| step.filled(values).target;
        let steps = &replay.flow.steps;
        let asks_to_sign_in =
            replay.flow.sign_in_steps().find(|own| steps[*own].target.is_some() && !steps[*own].optional);
        if let Some(landing) = replay.landing.clone().filter(|_| index == 0) {
            if steps.get(after_sign_in).is_some_and(|next| next.verb == Verb::Open) {
                return Ok(Some(after_sign_in));
            }
            let notices = self.notices.len();
            self.open_anew(Action::Navigate { url: landing.clone(), trackers: step.trackers }).await?;
            self.notices.truncate(notices);
            let is_there = has_route(&Watch::begin(&self.session).address, &route(&landing));
            let is_asked = self.is_present(asks_to_sign_in.and_then(|index| aim_of(&steps[index])).as_ref()).await;
            if is_there && !is_asked {
                return Ok(Some(after_sign_in));
            }
        }
        let next = match step.optional {
            _ if replay.correction.is_some() => return Ok(None),
            true => index + 1,
            false if Some(index) == asks_to_sign_in => after_sign_in,
            false => return Ok(None),
        };
        // Signing in may have led elsewhere, so that the recording opened the same address again.
        let opens_again =
            |later: &Step| later.verb == Verb::Open && steps[..index].iter().any(|own| own.url == later.url);
        let following = steps[next..].iter().find(|later| !opens_again(later)).and_then(aim_of);
        let is_past = match self.first_to_come(step.target.as_ref(), following.as_ref()).await {
            Some(is_own) => !is_own,
            None if step.optional => true,
            None => {
                let landing = steps[after_sign_in - 1].expect.address.as_ref();
                landing.is_some_and(|landing| has_route(&Watch::begin(&self.session).address, landing))
            }
        };
        Ok(is_past.then_some(next))
    }

    /// The route and the title of the current page.
    async fn page_kind(&self) -> (String, String) {
        let (address, title) = self.session.place().await;
        (route(&address), title)
    }

    /// The step that chooses a record, if the last row's form has led back to a list that shows this row's. Loading that
    /// list once more would take a third of the row's time.
    async fn way_from_list(&mut self, replay: &mut Replay, values: &Values) -> Option<usize> {
        let first = replay.flow.choice_from_list().filter(|_| replay.has_last_row_passed())?;
        if replay.list != Some(self.page_kind().await) {
            return None;
        }
        let link = described(replay.flow.steps[first].filled(values).target.as_ref()?).ok()?;
        self.session.find_described(&link, Verb::Click.want()).await.ok().map(|_| first)
    }

    /// Closes the tabs that the last row opened.
    async fn return_to_first_tab(&mut self, replay: &mut Replay) -> Result<(), ActionError> {
        if replay.tabs.is_none() {
            self.session.leave_users_tabs().await?;
        }
        let now = (self.session.open_tabs().count().max(1), Watch::begin(&self.session).index);
        let (count, index) = *replay.tabs.get_or_insert(now);
        for extra in (count..now.0).rev() {
            self.do_aside(Action::Tabs(Tabs::Close(Some(extra)))).await?;
        }
        if index != Watch::begin(&self.session).index && index < self.session.open_tabs().count() {
            self.do_aside(Action::Tabs(Tabs::Select(index))).await?;
        }
        Ok(())
    }

    /// Goes to an address, and leaves nothing of the last row: not its unsaved form, nor its page if only the fragment
    /// differs.
    async fn open_anew(&mut self, navigation: Action) -> Result<(), ActionError> {
        let watch = Watch::begin(&self.session);
        for action in [navigation, Action::Reload] {
            self.do_aside(action).await?;
            if self.session.page_status().dialog.is_some_and(|dialog| dialog.kind == DialogKind::BeforeUnload) {
                self.do_aside(Action::AnswerDialog { accept: true, text: None }).await?;
            }
            if !watch.has_kept_document(&self.session) {
                break;
            }
        }
        Ok(())
    }

    /// The end of a dry run: the target of the first step that may store must be there.
    async fn look_for(&mut self, replay: &mut Replay, step: &Step, values: &Values) -> Result<(), Halt> {
        let target = self.target_for(replay, step, values).await?;
        self.finish_before(replay, step, target.as_ref()).await
    }

    /// The target of a step: the flow's, or the one that the client has given in its place.
    async fn target_for(
        &mut self,
        replay: &mut Replay,
        step: &Step,
        values: &Values,
    ) -> Result<Option<Target>, ActionError> {
        let (Some(given), Some(filled)) = (replay.correction.take(), &step.target) else {
            return target_of(step.target.as_ref());
        };
        let target = Target::Text(given);
        let sight = if step.verb.reads() { Sight::Read } else { Sight::Worked };
        let Some(sighted) = self.session.sight(&target, step.verb.want(), sight).await? else {
            return Ok(Some(target));
        };
        let secrets = replay.flow.secrets();
        let saved = &mut replay.flow.steps[replay.row.step];
        let Some(old) = saved.target.as_mut() else { return Ok(Some(target)) };

        // It may be called anything. It must be of the same record, and lead to the same place.
        let of_values = |texts: &[String]| {
            let with_params = texts.iter().filter(|text| !params_in(text).is_empty());
            with_params.map(|text| template::glob(&template::fill(text, Slot::Pattern, values))).collect()
        };
        let (row, under) = (of_values(&old.row), of_values(&old.under));
        let description = Description { row, under, after: None, ..filled.description() };
        let wanted = Described { description, selector: None, leads_to: filled.leads_to.clone() };
        let tree = self.session.look().await?;
        let element = self.session.check_meaning(&tree, sighted.element.clone(), &wanted).await?;
        match repair(old, &sighted, values) {
            Repair::Lasting(new) => {
                if let (Some(old), Some(new)) = (&old.name, &new.name) {
                    let renamed =
                        |line: &String| line.replace(&format!("'{old}'"), &crate::render::string_literal(new));
                    saved.playwright = saved.playwright.iter().map(renamed).collect();
                }
                *old = *new;
                saved.keep_secrets(|name| {
                    secrets.iter().any(|own| own == name) || self.session.secret_name(name).is_some()
                });
            }
            Repair::ForThisRow => {}
            Repair::OtherRecord => {
                let (element, described) = (Box::new(element), Box::new(described(filled)?));
                return Err(ActionError::Drifted { element, described, drift: pith_session::Drift::Itself });
            }
        }
        Ok(Some(target))
    }

    async fn play_step(
        &mut self,
        replay: &mut Replay,
        mut step: Step,
        values: &Values,
        report: &mut Report,
    ) -> Result<(), Halt> {
        for file in step.files.iter_mut().chain(&mut step.file) {
            *file = replay.shelf().file(&*file);
        }
        if let Some(url) = &mut step.url {
            *url = self.session.reveal_in_address(url).await?;
        }
        let target = if step.verb == Verb::Script { None } else { self.target_for(replay, &step, values).await? };
        if target.is_none() && step.verb != Verb::Open || step.verb.reads() {
            self.let_page_finish().await?;
        }
        if step.may_store() && !replay.row.is_marked {
            // The journal must not call a row sent whose button is not even there.
            self.finish_before(replay, &step, target.as_ref()).await?;
            replay.note(State::Sending, "")?;
            replay.row.is_marked = true;
        }
        let (resumed, watch) = replay.row.script.take().unzip();
        let watch = watch.unwrap_or_else(|| Watch::begin(&self.session));
        let (notices, page_before) = (self.notices.len(), self.session.last_look());
        let mut own = Report::new(self.settings.clone(), Some(pith_view::Budget::NONE));
        let done = match step.verb {
            Verb::Script => self.play_script(replay, &step, resumed, &mut own).await.map_err(StepEnd::Halted),
            _ => self.play_action(replay.row.step, &step, target, &mut own).await,
        };
        let of_fields =
            self.notices.extract_if(notices.min(self.notices.len()).., |notice| is_about_value(&notice.event));
        let of_fields = of_fields.map(|notice| notice.event).collect();
        let unpicked = self.note_fields(replay, of_fields);
        if step.verb == Verb::Open && replay.standing_alerts.is_none() {
            let shown = self.session.current_tab().map(|tab| tab.captured_messages()).unwrap_or_default();
            replay.standing_alerts = Some(shown.iter().map(|message| in_pattern(&message.text)).collect());
        }
        let failure = match done {
            Ok(()) => None,
            Err(StepEnd::Failed(failure)) if failure.was_delivered || !watch.writes().is_empty() => Some(failure.error),
            Err(StepEnd::Failed(failure)) => return Err(self.halt_unsent(replay, notices, failure.error.into())),
            Err(StepEnd::Halted(halt)) => return Err(self.halt_script(replay, watch, notices, halt, own)),
        };
        let mishap = self.see_step_out(replay, &step, &watch, notices, page_before).await;
        match (mishap, failure) {
            (Some(mishap), _) => return Err(mishap.into()),
            (None, Some(error)) if step.may_store() => {
                return Err(Mishap::unknown(Cause::Failed(Box::new(error))).into());
            }
            (None, Some(error)) => return Err(Mishap::harmless(Cause::Failed(Box::new(error))).into()),
            (None, None) => replay.row.has_stored |= step.may_store(),
        }
        if let Some(mishap) = unpicked {
            return Err(mishap.into());
        }
        if step.verb.reads() {
            replay.row.read.extend(report.take_reading(&mut self.session, own));
        }
        Ok(())
    }

    /// A step has sent nothing, so the row is not being sent unless an earlier one has.
    fn halt_unsent(&mut self, replay: &mut Replay, notices: usize, mut halt: Halt) -> Halt {
        if let Halt::Mishap(mishap) = &mut halt {
            mishap.said = self.take_messages(notices);
        }
        if !replay.row.has_stored && std::mem::take(&mut replay.row.is_marked) {
            return replay.note(State::Open, "").map_or_else(Halt::from, |()| halt);
        }
        halt
    }

    /// A script that has failed because the page said no has been refused. Any other can go on where it is.
    fn halt_script(
        &mut self,
        replay: &mut Replay,
        watch: Watch,
        notices: usize,
        halt: Option<Halt>,
        own: Report,
    ) -> Halt {
        let stopped = self.stopped.take();
        replay.row.has_stored |= watch.has_written();
        if halt.is_none()
            && let Some(mishap) = self.judge_step(replay, &replay.flow.steps[replay.row.step], &watch, notices)
        {
            self.take_messages(notices);
            return mishap.into();
        }
        if halt.is_none() && stopped.is_none() {
            // It cannot be resumed, and to run it again would do its first part twice.
            let cause = Cause::Threw(own.failure_text(&self.session));
            return Mishap { may_be_stored: replay.row.has_stored, ..Mishap::harmless(cause) }.into();
        }
        replay.row.script = stopped.map(|stopped| (stopped, watch));
        halt.unwrap_or_else(|| self.halt_unsent(replay, notices, Halt::ScriptFailed(Box::new(own))))
    }

    /// Fails with `None` if the script did, and its report then says why.
    async fn play_script(
        &mut self,
        replay: &mut Replay,
        step: &Step,
        resumed: Option<Stopped>,
        own: &mut Report,
    ) -> Result<(), Option<Halt>> {
        match resumed {
            Some(Stopped::PausedScript(script)) => self.run_script(script, None, own).await,
            Some(Stopped::FailedScript(script)) => {
                self.resume_script(*script, replay.correction.take(), None, own).await
            }
            _ => self.start_script(ScriptSource::Text(step.code.clone().unwrap_or_default()), None, own).await,
        }
        while !own.has_failed() {
            match self.stopped.take() {
                Some(Stopped::PausedScript(script)) if self.is_unhurried() => {
                    self.session.renew_call();
                    self.run_script(script, None, own).await;
                }
                None => return Ok(()),
                paused => {
                    self.stopped = paused;
                    return Err(Some(Halt::OutOfTime));
                }
            }
        }
        Err(None)
    }

    async fn play_action(
        &mut self,
        index: usize,
        step: &Step,
        target: Option<Target>,
        own: &mut Report,
    ) -> Result<(), StepEnd> {
        let onto = target_of(step.onto.as_ref())?;
        let style = style_of(step);
        let extent = match style.file {
            Some(_) if style.saves_rows() => Extent::Table,
            Some(_) => Extent::Whole,
            None => Extent::Drawn,
        };
        let action = match (step.action(target, onto, extent), &step.target) {
            (Some(navigation @ Action::Navigate { .. }), _) if index == 0 => {
                return Ok(self.open_anew(navigation).await?);
            }
            (Some(planned), _) => planned,
            (None, Some(aim)) => return Ok(self.wait_for(aim, step.gone).await?),
            (None, None) => {
                let index = Watch::begin(&self.session).index.saturating_add_signed(step.by.unwrap_or(0));
                Action::Tabs(Tabs::Select(index))
            }
        };
        let planned = tools::Step { tool: "browser_flow", task: Task::Act(Box::new(action)), style };
        self.do_step(&planned, None, own).await.map_err(|failure| StepEnd::Failed(Box::new(failure)))
    }
}

/// How a step fails.
enum StepEnd {
    Failed(Box<StepFailure>),
    /// Its script was paused, or with `None` has failed.
    Halted(Option<Halt>),
}

impl From<ActionError> for StepEnd {
    fn from(error: ActionError) -> Self {
        Self::Failed(Box::new(error.into()))
    }
}
