//! One request of a script, and its answer. A request may hold anything, so nothing here trusts the modules that wrote it.

use pith_browser::Error;
use pith_browser::locator::Locator;
use pith_browser::state::DialogKind;
use pith_browser::tab::PageMessage;
use pith_session::action::Tabs;
use pith_session::data::Evaluated;
use pith_session::{Action, ActionError, Data, Event, Performed, Session, Target};
use pith_view::named::{Miss, Phrase, Want};
use pith_view::{Safe, Secrets, safe};
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::Tally;
use crate::conversation::steps::StepFailure;
use crate::conversation::{Conversation, was_delivered};
use crate::render::{Notice, Reader, Report, Voice};
use crate::settings::{Group, Settings};
use crate::tools::Refusal;

/// So many near matches are named. A view of the page follows them.
const MOST_NEAR: usize = 3;
/// These take no longer than a locator's actions do.
const QUICK_TOOLS: [&str; 6] = ["click", "hover", "fill_form", "select_option", "press_key", "snapshot"];

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Request {
    /// The tab that it is about, if not the current one.
    tab: Option<String>,
    /// Downloads that have ended are to be kept and told of.
    #[serde(default)]
    wants_downloads: bool,
    ask: Ask,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Ask {
    /// `root` is a ref or a name inside which the action's locator looks.
    Act {
        action: Box<Action>,
        root: Option<String>,
    },
    /// Nothing but how things stand.
    Watch {},
    /// Close the alert that is open, and tell the client what it said.
    PassAlert {},
    Exchanges {
        after: usize,
    },
    Tool {
        name: String,
        arguments: Map<String, Value>,
    },
    /// The arguments are those of `browser_read`.
    Rows(Map<String, Value>),
    Load {
        file: String,
    },
    Save {
        file: String,
        #[serde(default)]
        data: Value,
    },
    Copy {
        from: String,
        to: String,
    },
}

/// Why a request failed.
pub(super) enum Fault {
    Action(Box<StepFailure>),
    Refused(Refusal),
}

impl Fault {
    pub fn words(&self, session: &Session, reader: Reader) -> Safe {
        let voice = Voice::new(reader, session);
        match self {
            Self::Action(failure) => voice.explain(&failure.error).text(),
            Self::Refused(refusal) => refusal.words(voice),
        }
    }

    pub fn said(words: impl Into<Safe>) -> Self {
        Self::Refused(words.into().into())
    }
}

impl<E: Into<ActionError>> From<E> for Fault {
    fn from(error: E) -> Self {
        Self::Action(Box::new(error.into().into()))
    }
}

/// An answer while it is put together.
#[derive(Default)]
pub(super) struct Answer {
    pub fields: Map<String, Value>,
    pub is_dialog_answered: bool,
}

/// Whether a request may take much longer than an action on an element does.
pub(super) fn may_take_long(request: &Value) -> bool {
    let action = &request["ask"]["act"]["action"];
    let is_typing = action["keyboard"]["type"].is_object() || action["on"]["operation"]["type_keys"].is_object();
    is_typing
        || action["navigate"].is_object()
        || request["ask"]["rows"].is_object()
        || request["ask"]["tool"]["name"].as_str().is_some_and(|tool| !QUICK_TOOLS.contains(&tool))
}

impl Conversation {
    pub(super) async fn serve(&mut self, request: Value, tally: &mut Tally, report: &mut Report) -> Value {
        let (notices_before, settled_before) = (self.notices.len(), self.session.time_settled());
        let mut answer = Answer::default();
        let mut is_users_own = false;
        let outcome = match serde_json::from_value::<Request>(request) {
            Ok(request) => {
                is_users_own = matches!(request.ask, Ask::Load { .. });
                self.carry_out(request, tally, &mut answer, report).await
            }
            Err(error) => {
                Err(Fault::said(safe!("an argument is wrong: {}", pith_view::text::inline(&error.to_string(), 200))))
            }
        };
        let mut fields = answer.fields;
        match outcome {
            Ok(None) => {}
            Ok(Some(mut value)) => {
                // A password in the user's file must still be typed right after it has been typed once.
                let secrets = if is_users_own { self.session.named_secrets() } else { self.session.secrets() };
                hide_secrets(&mut value, secrets);
                fields.insert("value".into(), value);
            }
            Err(fault) => drop(fields.insert("error".into(), self.error_for_script(fault, tally))),
        }
        let events: Vec<&Event> = self.notices.iter().skip(notices_before).map(|notice| &notice.event).collect();
        fields.insert("state".into(), self.script_state(&events, answer.is_dialog_answered));
        fields.insert("settledFor".into(), json!((self.session.time_settled() - settled_before).as_millis()));
        fields.into()
    }

    fn error_for_script(&self, fault: Fault, tally: &mut Tally) -> Value {
        let message =
            self.session.secrets().hide_in(&fault.words(&self.session, Reader::Script)).unmarked().into_string();
        let Fault::Action(failure) = fault else { return json!({"message": message}) };
        let StepFailure { error, was_delivered } = *failure;
        let is_held = matches!(error, ActionError::Browser(Error::Dialog)) && !was_delivered;
        // Playwright waits for all of these until its time is up.
        let is_timeout =
            matches!(error, ActionError::NoMatch { .. } | ActionError::Covered { .. } | ActionError::Unusable { .. });
        json!({"message": message, "isTimeout": is_timeout, "isHeld": is_held, "isDone": was_delivered, "id": tally.keep_error(error)})
    }

    async fn carry_out(
        &mut self,
        request: Request,
        tally: &mut Tally,
        answer: &mut Answer,
        report: &mut Report,
    ) -> Result<Option<Value>, Fault> {
        self.session.refresh_tabs().await;
        let goes_elsewhere =
            matches!(&request.ask, Ask::Act { action, .. } if matches!(**action, Action::Navigate { .. }));
        if let Some(id) = &request.tab {
            match self.select_tab(id, report).await {
                // A new tab takes the place of one that has crashed or closed.
                Err(_) if goes_elsewhere => {}
                Err(_) if matches!(request.ask, Ask::Watch {}) => {}
                selected => selected?,
            }
        }
        let value = match request.ask {
            Ask::Act { action, root } => self.act_for_script(*action, root, tally, answer, report).await?,
            Ask::Watch {} => None,
            Ask::PassAlert {} => self.pass_alert(tally, answer, report).await?,
            Ask::Exchanges { after } => Some(self.exchanges(after).into()),
            Ask::Tool { name, arguments } => self.tool_for_script(&name, arguments, tally, answer, report).await?,
            Ask::Rows(arguments) => Some(self.rows_for_script(arguments, tally, report).await?),
            Ask::Load { file } => Some(self.load_data(&file)?),
            Ask::Save { file, data } => Some(self.save_data(&file, data, report)?),
            Ask::Copy { from, to } => Some(self.copy_file(&from, &to, report)?),
        };
        if request.wants_downloads {
            self.session.conclude(false).await;
        }
        let step = self.last_input;
        self.notices.extend(self.session.take_events().into_iter().map(|event| Notice { step, event }));
        Ok(value)
    }

    async fn select_tab(&mut self, id: &str, report: &mut Report) -> Result<(), Fault> {
        if self.session.current_tab().is_some_and(|tab| tab.page().main_frame() == id) {
            return Ok(());
        }
        let index = self.session.open_tabs().position(|tab| tab.page().main_frame() == id).ok_or(Error::Closed)?;
        let (before, done, error) = self.act(&Action::Tabs(Tabs::Select(index)), None, report).await;
        report.add_effects(&self.session, &before, &done);
        // The popup that was made current no longer is.
        for notice in &mut self.notices {
            if matches!(notice.event, Event::PopupFollowed { .. }) {
                notice.event = Event::PopupsOpened(1);
            }
        }
        error.map_or(Ok(()), |error| Err(error.into()))
    }

    async fn act_for_script(
        &mut self,
        mut action: Action,
        root: Option<String>,
        tally: &mut Tally,
        answer: &mut Answer,
        report: &mut Report,
    ) -> Result<Option<Value>, Fault> {
        check_switched_on(&action, &self.settings)?;
        // A flow judges its row by the page's words, also by those that the script's own listener has closed.
        if matches!(action, Action::AnswerDialog { .. }) && self.recording.is_off {
            self.note_alert();
        }
        if let (Some(root), Some(Target::Locator { locator, .. })) = (root, action.target_mut()) {
            let inner = locator["value"].as_str().unwrap_or_default();
            *locator =
                json!({"kind": "css", "value": format!("{} >> {inner}", self.session.selector_of(&root).await?)});
        }
        let (before, done, error) = self.act(&action, Some(tally.steps + 1), report).await;
        report.add_script_step(&self.session, &before, &done);
        answer.is_dialog_answered = matches!(action, Action::AnswerDialog { .. });
        if let Some(error) = error {
            let was_delivered = was_delivered(&action, &done, &error);
            let error = self.in_script_terms(error).await;
            return Err(Fault::Action(Box::new(StepFailure { error, was_delivered })));
        }
        tally.steps += usize::from(done.touched_page);
        match action {
            Action::Navigate { .. } | Action::Reload | Action::History(_) => {
                answer.fields.insert("isReplaced".into(), true.into());
                return Ok(self.page_exchange());
            }
            Action::Tabs(Tabs::New { .. }) => drop(answer.fields.insert("isNewTab".into(), true.into())),
            _ => {}
        }
        let chosen = done.performed.iter().rev().find_map(|performed| match performed {
            Performed::Chose { options, .. } => Some(json!(options)),
            _ => None,
        });
        Ok(match done.data {
            // `undefined` is the one result that is no JSON.
            Some(Data::Evaluated(Evaluated::Json(text))) => pith_view::text::parse_json(text.as_bytes()).ok(),
            Some(Data::Evaluated(Evaluated::OpenedDialog)) => {
                answer.fields.insert("isUnfinished".into(), true.into());
                None
            }
            Some(Data::ResponseText(text)) => Some(text.into()),
            Some(Data::Cookies(cookies)) => Some(json!(cookies)),
            Some(picture @ Data::Picture { .. }) => {
                report.add_script_picture(&mut self.session, &action, picture)?;
                None
            }
            _ => chosen,
        })
    }

    /// A script's locators are no locator objects, and its reader has refs. So it is told what a name would be told.
    async fn in_script_terms(&mut self, error: ActionError) -> ActionError {
        let (ActionError::NoLocatorMatch { locator, .. } | ActionError::AmbiguousLocator { locator, .. }) = &error
        else {
            return error;
        };
        let Ok(locator) = Locator::from_object(locator) else { return error };
        let name = locator.to_typescript();
        if let ActionError::AmbiguousLocator { count, tree, first, .. } = error {
            return ActionError::Ambiguous {
                name,
                count,
                tree,
                first: first.iter().map(|candidate| candidate.node).collect(),
            };
        }
        let tree = match self.session.look().await {
            Ok(tree) => tree,
            Err(error) => return error,
        };
        let mut miss =
            locator.last_text().map(|text| Miss::of(&Phrase::parse(text), &tree, Want::Any)).unwrap_or_default();
        miss.near.truncate(MOST_NEAR);
        ActionError::NoMatch { name, want: Want::Any, miss, tree }
    }

    async fn pass_alert(
        &mut self,
        tally: &mut Tally,
        answer: &mut Answer,
        report: &mut Report,
    ) -> Result<Option<Value>, Fault> {
        if !self.note_alert() {
            return Ok(None);
        }
        self.act_for_script(Action::AnswerDialog { accept: true, text: None }, None, tally, answer, report).await
    }

    /// Notes the words of the alert that is open, unless they were the last to be noted. Says whether one is open.
    fn note_alert(&mut self) -> bool {
        let Some(alert) = self.session.page_status().dialog.filter(|dialog| dialog.kind == DialogKind::Alert) else {
            return false;
        };
        let is_it = |last: &Notice| {
            last.step == self.last_input && matches!(&last.event, Event::Message(said) if said.text == alert.message)
        };
        if !self.notices.last().is_some_and(is_it) {
            let message = PageMessage { text: alert.message, is_error: true, is_gone: true };
            self.notices.push(Notice { step: self.last_input, event: Event::Message(message) });
        }
        true
    }
}

/// A script may do only what the user's choice of tools allows.
fn check_switched_on(action: &Action, settings: &Settings) -> Result<(), Fault> {
    let (group, word) = match action {
        Action::Storage(_) => (Group::Storage, "storage"),
        Action::Network(_) => (Group::Network, "network"),
        Action::SavePdf { .. } => (Group::Pdf, "pdf"),
        Action::StartTrace | Action::StopTrace => (Group::Devtools, "devtools"),
        _ => return Ok(()),
    };
    if settings.tools.has(group) {
        Ok(())
    } else {
        Err(Fault::said(safe!("this is switched off; start pith with --caps {}", word)))
    }
}

/// A script may cut a text anywhere, so secrets go before it gets one.
pub(super) fn hide_secrets(value: &mut Value, secrets: &Secrets) {
    match value {
        Value::String(text) => *text = secrets.hide(text).into_owned(),
        Value::Array(items) => {
            for item in items {
                hide_secrets(item, secrets);
            }
        }
        Value::Object(fields) => {
            for field in fields.values_mut() {
                hide_secrets(field, secrets);
            }
        }
        _ => {}
    }
}
