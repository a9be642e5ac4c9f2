//! What a script asks of its global `pith`: one of our tools, or the rows of a list.

use pith_session::action::{Operation, Tabs};
use pith_session::data::{Gap, PagesEnd};
use pith_session::{Action, ActionError, Data, Event};
use pith_view::{Budget, safe};
use serde_json::{Map, Value};

use super::Tally;
use super::requests::{Answer, Fault};
use crate::conversation::Conversation;
use crate::render::{Notice, Report};
use crate::tools::{self, Task, Work};

impl Conversation {
    fn prepare_tool(
        &self,
        name: &str,
        arguments: Map<String, Value>,
        report: &mut Report,
    ) -> Result<(tools::Step, Option<Budget>), Fault> {
        let name = format!("browser_{}", name.trim_start_matches("browser_"));
        let request = tools::prepare(&self.settings.tools, &name, arguments).map_err(Fault::Refused)?;
        for (tool, names) in &request.unknown {
            report.note_unknown_arguments(tool, names);
        }
        match request.work {
            Work::Tool(step) => Ok((step, request.budget)),
            _ => Err(Fault::said("a run cannot hold another")),
        }
    }

    /// Uses one of our tools. One that reads gives its text.
    pub(super) async fn tool_for_script(
        &mut self,
        name: &str,
        arguments: Map<String, Value>,
        tally: &mut Tally,
        answer: &mut Answer,
        report: &mut Report,
    ) -> Result<Option<Value>, Fault> {
        let (step, budget) = self.prepare_tool(name, arguments, report)?;
        let Task::Act(action) = &step.task else { return Ok(Some(self.settings.to_json_for(&self.session))) };
        if matches!(**action, Action::Handover { .. }) && self.recording.is_off {
            return Err(Fault::said("a flow runs with nobody to step in; hand over before you run it"));
        }
        answer.is_dialog_answered = matches!(**action, Action::AnswerDialog { .. });
        answer.fields.insert("isNewTab".into(), matches!(**action, Action::Tabs(Tabs::New { .. })).into());
        // What a script reads costs no reply, so it is not cut. A view is ranked to fit its budget.
        let budget = budget.or((!matches!(**action, Action::Look { .. })).then_some(Budget::NONE));
        let mut own = Report::new(self.settings.clone(), budget).in_script();
        let is_click = matches!(**action, Action::On { operation: Operation::Click(_), .. });
        self.session.expect_later_pages(is_click && tally.has_turned_pages);
        let mut outcome = self.do_step(&step, Some(tally.steps + 1), &mut own).await;
        if let Err(failure) = &outcome
            && is_click
            && self.close_greeting_over_target(&failure.error, tally, report).await
        {
            self.session.expect_later_pages(true);
            outcome = self.do_step(&step, Some(tally.steps + 1), &mut own).await;
        }
        self.session.expect_later_pages(false);
        if let Err(failure) = &outcome
            && is_click
            && let Some(paging) = self.turn_pages_to(&failure.error, report).await
        {
            if paging.end == PagesEnd::TimedOut {
                tally.is_postponed = true;
                return Ok(None);
            }
            if paging.pages > 1 || tally.has_turned_pages {
                outcome = self.do_step(&step, Some(tally.steps + 1), &mut own).await;
                tally.has_turned_pages |= outcome.is_ok();
            }
        }
        tally.steps += usize::from(outcome.is_ok() && own.shows_page());
        let text = report.absorb(&mut self.session, own, step.style.file.is_some());
        outcome.map_err(|failure| Fault::Action(Box::new(failure)))?;
        Ok(text.map(|text| {
            let value = Value::from(&*text);
            tally.keep_text(text);
            value
        }))
    }

    pub(super) async fn rows_for_script(
        &mut self,
        mut arguments: Map<String, Value>,
        tally: &mut Tally,
        report: &mut Report,
    ) -> Result<Value, Fault> {
        // The name makes it a reading of a table. Nothing is saved.
        arguments.insert("filename".into(), "rows.json".into());
        let Task::Act(action) = self.prepare_tool("read", arguments, report)?.0.task else {
            return Err(ActionError::NoTable.into());
        };
        if matches!(&*action, Action::Read(read) if read.pages > 1) {
            self.close_greeting_over_list(tally, report).await;
        }
        let (before, done, error) = self.act(&action, Some(tally.steps + 1), report).await;
        report.add_effects(&self.session, &before, &done);
        let Some(Data::Table(table)) = done.data else { return Err(error.unwrap_or(ActionError::NoTable).into()) };
        // A script would sum or delete by these rows, so a part of them is an error unless no more was asked for.
        let has_timed_out = table.paging.is_some_and(|paging| paging.end == PagesEnd::TimedOut)
            || table.gaps.iter().any(|gap| matches!(gap, Gap::ReadTimedOut { .. }));
        if has_timed_out {
            let advice = "filter the list, or save it in parts with pith.read({filename, append: true})";
            return Err(Fault::said(safe!("time ran out after {} rows; {}", table.rows_read, advice)));
        }
        if let Some(paging) = table.paging.filter(|paging| paging.end != PagesEnd::LastPage) {
            report.note_paging(&self.session, paging);
        }
        self.notices.extend(table.gaps.into_iter().map(|gap| Notice { step: None, event: Event::Unreached(gap) }));
        Ok(serde_json::from_str(&table.sheet.to_json()).unwrap_or_default())
    }
}
