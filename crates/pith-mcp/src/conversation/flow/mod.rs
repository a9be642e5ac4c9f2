//! The actions of `browser_flow`, and the recording that every other action adds to.

mod batch;
mod play;
mod watch;

use std::path::PathBuf;

use pith_view::Safe;
use serde_json::{Map, Value};

pub(super) use self::batch::Replay;
use super::Conversation;
use crate::flow::template::{self, Values};
use crate::flow::{self, Entry, Flow, Problem, Rows, Selection, Shelf, Verb, Watch};
use crate::mcp::Progress;
use crate::render::{self, Reader, Report, Voice};
use crate::settings::{Group, read_text};
use crate::tools::{self, FlowAction, FlowCall, Work};

/// So many flows are read to see whether they are for a site, on the first arrival there.
const MOST_FLOWS_READ: usize = 200;
/// So many sites are remembered as visited.
const MOST_SITES: usize = 1000;

impl Conversation {
    fn shelf(&self) -> Shelf {
        Shelf::of(&self.session)
    }

    pub(super) async fn use_flow(&mut self, call: &FlowCall, progress: Option<&Progress>, report: &mut Report) {
        let outcome = match call.action {
            FlowAction::List => {
                self.list_flows(report);
                Ok(())
            }
            FlowAction::Save => self.save_flow(call, report),
            FlowAction::Export => self.export_flow(call, report),
            FlowAction::Run => match self.begin_replay(call) {
                Ok(replay) => return self.replay(Box::new(replay), progress, report).await,
                Err(problem) => Err(problem),
            },
        };
        if let Err(problem) = outcome {
            report.refuse_flow(&self.session, &problem);
        }
    }

    /// Why these arguments of `browser_flow` would be refused before anything is done, if they would. A command asks
    /// first, since that has an exit code of its own. Only `with_secrets` does a missing secret count.
    pub fn flow_refusal(&mut self, arguments: Map<String, Value>, folder: PathBuf, with_secrets: bool) -> Option<Safe> {
        self.session.begin_call(vec![folder], None);
        let voice = Voice::new(Reader::BrowserTools, &self.session);
        let call = match tools::prepare(&self.settings.tools, "browser_flow", arguments).map(|request| request.work) {
            Ok(Work::Flow(call)) => call,
            Ok(_) => return None,
            Err(refusal) => return Some(refusal.words(voice)),
        };
        let checked = match call.action {
            FlowAction::Run => self.flow_with_rows(&call).and_then(|(_, flow, rows)| self.check_secrets(&flow, &rows)),
            FlowAction::Export => self.flow_with_rows(&call).map(drop),
            FlowAction::Save | FlowAction::List => Ok(()),
        };
        let problem = checked.err().filter(|problem| with_secrets || !matches!(problem, Problem::MissingSecret(_)))?;
        Some(voice.flow_problem(&problem))
    }

    /// The name of a call's flow, the flow, and its values. An export has the examples for those that are not given.
    fn flow_with_rows(&self, call: &FlowCall) -> Result<(String, Flow, Rows), Problem> {
        let name = Shelf::checked_name(call.name.as_deref().unwrap_or_default())?;
        let flow = self.shelf().load(&self.session, &name)?;
        let mut given = call.values();
        if call.action == FlowAction::Export && call.rows.is_none() {
            given.extend(flow.params.iter().cloned());
        }
        let rows = Rows::gather(&flow, &given, call.rows.as_deref(), &self.session)?;
        Ok((name, flow, rows))
    }

    /// Where the rows of a call are, unless that is the file that it is to write.
    fn rows_file(&self, call: &FlowCall, written: Option<&str>) -> Result<Option<PathBuf>, Problem> {
        let source = call.rows.as_deref().map(|file| self.session.allowed_path(file)).transpose()?;
        let written = written.map(|file| self.session.allowed_path(file)).transpose()?;
        if source.is_some() && source == written { Err(Problem::ResultsOverRows) } else { Ok(source) }
    }

    fn check_secrets(&self, flow: &Flow, rows: &Rows) -> Result<(), Problem> {
        let is_missing = |name: &String| !rows.has(name) && self.session.secret_name(name).is_none();
        flow.secrets().into_iter().find(is_missing).map_or(Ok(()), |name| Err(Problem::MissingSecret(name)))
    }

    fn list_flows(&self, report: &mut Report) {
        let shelf = self.shelf();
        let load = |name: String| (shelf.load(&self.session, &name), name);
        report.add_flow_list(&self.session, &shelf.names().into_iter().map(load).collect::<Vec<_>>());
    }

    fn save_flow(&mut self, call: &FlowCall, report: &mut Report) -> Result<(), Problem> {
        let (shelf, examples) = (self.shelf(), call.values());
        let name = Shelf::checked_name(call.name.as_deref().unwrap_or_default())?;
        for (param, example) in &examples {
            if !template::is_name(param) {
                return Err(Problem::BadParamName(param.clone()));
            }
            if example.trim().is_empty() {
                return Err(Problem::BadValue(param.clone()));
            }
        }
        self.recording.catch_up(&self.session);
        let script = match &call.filename {
            Some(file) => Some(read_text(&self.session.readable_path(file)?)?),
            None => None,
        };
        let is_unseen = script.as_ref().is_some_and(|script| !self.recording.has_run(script));
        let selection = match script {
            Some(script) => {
                let entries = vec![Entry::of_script(script)];
                Selection { entries, passwords: self.recording.passwords(), has_split_script: false }
            }
            None => self.recording.select(call.whole, &call.skip)?,
        };
        let flow = flow::compose(&selection, examples, &self.session, &shelf.working)?;
        shelf.store(&self.session, &name, &flow, call.overwrite)?;
        report.add_saved_flow(&self.session, &name, &flow, selection.has_split_script);
        if is_unseen {
            report.note_unseen_script();
        }
        if call.filename.is_none() {
            report.note_unrecorded(&self.recording);
            self.recording.mark_saved((!call.skip.is_empty()).then_some(selection.entries));
        }
        self.sites_told.extend(flow.origins());
        Ok(())
    }

    fn export_flow(&mut self, call: &FlowCall, report: &mut Report) -> Result<(), Problem> {
        let (name, flow, rows) = self.flow_with_rows(call)?;
        let file = call.filename.clone().unwrap_or_else(|| format!("{name}.spec.ts"));
        self.rows_file(call, Some(&self.shelf().file(&file)))?;
        let mut templates = Vec::new();
        for index in 0..rows.count() {
            let values = rows.values(index);
            if let Some(param) = flow.steps.iter().find_map(|step| step.climbing_param(&values)) {
                return Err(Problem::LeavesFolder(param, index + 1));
            }
            templates.push(self.as_templates(&flow, &values));
        }
        let test = render::playwright_test(&name, &flow, &templates)?;
        let path = self.session.allowed_path(&self.shelf().file(&file))?;
        let mut kept = None;
        if path.exists() && !call.overwrite {
            let old = read_text(&path).ok().filter(|old| render::is_exported_test(old));
            let old = old.ok_or_else(|| Problem::Exists(file.as_str().into()))?;
            // An earlier export may have been edited since.
            if old != test {
                let copy = kept.insert(format!("{file}.bak"));
                flow::write_file(&self.session.allowed_path(&self.shelf().file(&*copy))?, old.as_bytes())?;
            }
        }
        flow::write_file(&path, test.as_bytes())?;
        report.add_exported(&self.session, &file, &flow, kept.as_deref());
        Ok(())
    }

    /// A row's values as templates. The value of a secret becomes its name, and what only spells a name stays text.
    fn as_templates(&self, flow: &Flow, values: &Values) -> Values {
        let written = |(name, example): &(String, String)| {
            let value = template::value_of(values, name).unwrap_or_default();
            let is_secret = |secret: &str| value == example && self.session.secret_name(secret).is_some();
            let text = template::with_secrets(&template::plain(value), is_secret);
            (name.clone(), self.session.secrets().hide(&text).into_owned())
        };
        flow.params.iter().map(written).collect()
    }

    /// On the first arrival at a site that has flows, has the reply say so.
    pub(super) fn mention_flows(&mut self, report: &mut Report) {
        let site = flow::origin_of(&Watch::begin(&self.session).address);
        let is_new = |site: &String| self.settings.tools.has(Group::Default) && !self.sites_told.contains(site);
        let Some(site) = site.filter(is_new).filter(|_| self.sites_told.len() < MOST_SITES) else { return };
        let shelf = self.shelf();
        let load = |name: String| Some((shelf.load(&self.session, &name).ok()?, name));
        let mut flows: Vec<(Flow, String)> = shelf.names().into_iter().take(MOST_FLOWS_READ).filter_map(load).collect();
        let opens_site =
            |step: &flow::Step| step.verb == Verb::Script && step.code.iter().any(|code| code.contains(&site));
        flows.retain(|(flow, _)| flow.origins().contains(&site) || flow.steps.iter().any(opens_site));
        report.note_flows(&self.session, &flows);
        self.sites_told.insert(site);
    }
}
