//! The course of every action, and of the end of a call.

use std::sync::Arc;
use std::time::{Duration, Instant};

use pith_browser::Error;
use pith_browser::tab::{CaptureOptions, Settled, Tab};
use pith_view::tree::Tree;

use crate::{Action, ActionError, Data, Done, Event, Failed, Outcome, Session};

/// How long past its deadline a call may take to see what has become of the page.
const LAST_LOOK: Duration = Duration::from_secs(5);

/// Notes in these tabs that an action is over, also one that was cancelled.
struct ActionEnd(Vec<Arc<Tab>>);

impl Drop for ActionEnd {
    fn drop(&mut self) {
        self.0.iter().for_each(|tab| tab.state().update(|state| state.is_in_call = false));
    }
}

impl Session {
    /// Does one action of the call. If the future is dropped, what happened meanwhile comes with the next action.
    pub async fn execute(&mut self, action: &Action) -> Result<Done, Box<Failed>> {
        self.call.only_looks = action.only_looks();
        let _end = ActionEnd(self.tabs.iter().filter(|open| open.is_borrowed).map(|open| open.tab.clone()).collect());
        let deadline = self.call.deadline.into();
        let outcome = tokio::time::timeout_at(deadline, Box::pin(self.dispatch(action))).await;
        let _ = tokio::time::timeout_at(deadline, Box::pin(self.learn_from_keys())).await;
        let _ = tokio::time::timeout_at(deadline, Box::pin(self.find_causes(|message| message.uncaught))).await;
        self.hand_out(outcome)
    }

    /// Finishes what the call's earlier actions began, if `next` could cut that off: their fields must still hold their
    /// values, and their writes must have their answers. [`Session::execute`] does this too; a caller who does it first
    /// learns which events belong to the earlier actions.
    pub async fn prepare_for(&mut self, next: &Action) -> Result<Done, Box<Failed>> {
        if !next.may_commit() {
            return Ok(Done::default());
        }
        self.finish_earlier().await
    }

    /// The same, whatever comes next.
    pub async fn finish_earlier(&mut self) -> Result<Done, Box<Failed>> {
        let deadline = self.call.deadline.into();
        let outcome = tokio::time::timeout_at(deadline, Box::pin(self.prepare_to_commit())).await;
        self.hand_out(outcome.map(|prepared| prepared.map(|()| None)))
    }

    /// The same after a call's last action. A request that the reply will name as unanswered is not waited for again.
    pub async fn confirm_call(&mut self) -> Result<Done, Box<Failed>> {
        let status = self.page_status();
        if matches!(status.settled, Settled::Waiting { .. }) || status.dialog.is_some() {
            self.call.writes.clear();
        }
        let deadline = (self.call.deadline + LAST_LOOK).into();
        let confirmed = async {
            self.leave_at_end().await?;
            self.prepare_to_commit().await
        };
        let outcome = tokio::time::timeout_at(deadline, Box::pin(confirmed)).await;
        self.hand_out(outcome.map(|confirmed| confirmed.map(|()| None)))
    }

    fn hand_out(
        &mut self,
        outcome: Result<Outcome<Option<Data>>, tokio::time::error::Elapsed>,
    ) -> Result<Done, Box<Failed>> {
        self.sync_live();
        let done = Done {
            performed: std::mem::take(&mut self.call.performed),
            data: None,
            events: self.take_events(),
            touched_page: std::mem::take(&mut self.call.touched_page),
        };
        match outcome.unwrap_or(Err(ActionError::TimedOut(self.call.allowance))) {
            Ok(data) => Ok(Done { data, ..done }),
            Err(error) => Err(Box::new(Failed { error, partial: done })),
        }
    }

    /// The larger futures below this are boxed. A debug build would else overflow a thread's usual 2 MB of stack.
    async fn dispatch(&mut self, action: &Action) -> Outcome<Option<Data>> {
        Box::pin(self.follow_handover(action)).await?;
        Box::pin(self.follow_hot_update(action)).await;
        if action.may_commit() {
            self.prepare_to_commit().await?;
        }
        match action {
            Action::Navigate { url, trackers } => self.navigate(url, *trackers).await?,
            Action::History(direction) => self.traverse(*direction).await?,
            Action::Reload => self.reload().await?,
            Action::Keyboard(keyboard) => self.use_keyboard(keyboard).await?,
            Action::On { target, operation } => self.operate(target, operation).await?,
            Action::FillForm(fields) => self.fill_form(fields).await?,
            Action::Press(chord) => self.press(chord).await?,
            Action::Scroll { screens, sideways } => self.scroll(None, *screens, *sideways).await?,
            Action::Mouse(mouse) => self.use_mouse(*mouse).await?,
            Action::Upload { paths } => self.upload(None, paths).await?,
            Action::AnswerDialog { accept, text } => self.answer_dialog(*accept, text.as_deref()).await?,
            Action::Assert(assertion) => self.assert(assertion).await?,
            Action::Highlight { target, style } => self.highlight(target, style).await?,
            Action::RemoveHighlight(target) => self.remove_highlight(target.as_ref()).await?,
            Action::SavePdf { filename } => self.save_pdf(filename.as_deref()).await?,
            Action::Resize { width, height } => self.resize(*width, *height).await?,
            Action::EmulateMedia(changes) => self.emulate_media(changes).await?,
            Action::Handover { reason } => self.hand_over(reason).await?,
            Action::CloseBrowser => self.close_browser().await,
            Action::StartTrace => self.start_trace().await?,
            Action::StopTrace => self.stop_trace().await?,

            Action::Tabs(tabs) => return self.manage_tabs(tabs).await,
            Action::Storage(storage) => return self.use_storage(storage).await,
            Action::Network(network) => return self.use_network(network).await,

            Action::Load { url, until, timeout_ms } => return self.load(url, *until, *timeout_ms).await.map(Some),
            Action::Wait { text, text_gone, seconds } => {
                return self.wait(text.as_deref(), text_gone.as_deref(), *seconds).await.map(Some);
            }
            Action::Evaluate { source, target } => return self.evaluate(source, target.as_ref()).await.map(Some),
            Action::Call(call) => return self.call_function(call).await.map(Some),
            Action::FinishCall => return self.finish_call().await,
            Action::Query { target, property, matches } => {
                return self.query(target, property, *matches).await.map(Some);
            }
            Action::Look { target, boxes } => return self.look_at(target.as_ref(), *boxes).await.map(Some),
            Action::Find { sought, rows, pages } => return self.find(sought, *rows, *pages).await.map(Some),
            Action::Read(read) => return self.read(read).await.map(Some),
            Action::Probe { target, question } => return self.probe(target, *question).await.map(Some),
            Action::Outline { target, controls } => return self.outline(target, *controls).await.map(Some),
            Action::SuggestLocator(target) => return self.suggest_locator(target).await.map(Some),
            Action::Screenshot(screenshot) => return self.screenshot(screenshot).await.map(Some),
            Action::Inspect { target, widths } => {
                return Box::pin(self.inspect(target.as_ref(), widths)).await.map(Some);
            }
            Action::Console => return self.console(false).await.map(Some),
            Action::NewConsole => return self.console(true).await.map(Some),
            Action::Requests => return self.requests().await.map(Some),
            Action::Request { number, response_body, filename } => {
                return self.request(*number, *response_body, filename.as_deref()).await.map(Some);
            }
        }
        Ok(None)
    }

    /// What must hold before anything that may send a form or leave the page.
    pub(crate) async fn prepare_to_commit(&mut self) -> Outcome {
        Box::pin(self.confirm_entered()).await?;
        Box::pin(self.await_writes()).await
    }

    /// Starts to watch the current tab for what the next input sets off.
    pub async fn begin_input(&mut self) -> Outcome<Arc<Tab>> {
        let tab = self.tab().await?;
        if self.tabs[self.current].seen.is_none() && self.call.first_look.is_none() {
            self.call.first_look = self.last_look();
        }
        self.call.document_at_input = tab.state().read(|state| state.documents);
        tab.begin().await?;
        Ok(tab)
    }

    /// Waits for the page's answer to input, if any was sent, and passes its result on.
    pub async fn end_input<T>(&mut self, tab: &Arc<Tab>, result: pith_browser::Result<T>) -> Outcome<T> {
        if matches!(result, Ok(_) | Err(Error::Unusable(_))) {
            let document = self.call.document_at_input;
            self.settle(tab).await?;
            if tab.state().read(|state| state.documents) != document && self.call.unanswered.is_none() {
                // The first capture of a page was made while it settled, so its messages may be later ones.
                let _ = tab.capture_with(CaptureOptions { quick: true, ..CaptureOptions::default() }).await;
                self.events.extend(tab.captured_messages().into_iter().map(Event::Message));
            }
        }
        Ok(result?)
    }

    /// Waits for the page's answer to what was just done, and follows it into a new tab.
    pub(crate) async fn settle(&mut self, tab: &Arc<Tab>) -> Outcome {
        self.call.touched_page = true;
        self.call.form.is_page_untouched = false;
        let began = tab.state().read(|state| (state.acting, state.documents));
        let delivered_at = Instant::now();
        self.call.settled = match Box::pin(tab.settle()).await {
            Ok(settled) => settled,
            Err(error @ (Error::Stuck | Error::Loading)) => {
                self.call.unanswered = Some(error);
                Settled::Quiet
            }
            Err(error) => return Err(error.into()),
        };
        self.call.settled_for += delivered_at.elapsed();
        if let (Some(since), document) = began {
            self.note_writes(tab, since, document);
        }
        self.events.extend(tab.take_messages().into_iter().map(Event::Message));
        Box::pin(self.find_causes(|message| message.uncaught)).await;
        // Another tab may become current, and only the current one's logs are read.
        self.read_logs();
        Box::pin(self.follow_popups(tab)).await;
        Box::pin(self.decline_consent()).await;
        Ok(())
    }

    /// Ends a call's work: follows a tab that has closed, and keeps finished downloads. With `shows_page` it gives the
    /// page as it now is, unless that cannot be looked at. What it meets waits for [`Session::take_events`].
    pub async fn conclude(&mut self, shows_page: bool) -> Option<Arc<Tree>> {
        let deadline = (self.call.deadline + LAST_LOOK).into();
        let concluded = tokio::time::timeout_at(deadline, async {
            self.follow_closing().await;
            self.sync_live();
            self.collect_downloads(shows_page).await;
            if shows_page { self.final_look().await } else { None }
        });
        concluded.await.unwrap_or_else(|_| {
            self.call.unanswered = Some(Error::Stuck);
            None
        })
    }

    async fn final_look(&mut self) -> Option<Arc<Tree>> {
        let open = self.tabs.get(self.current).filter(|_| self.call.unanswered.is_none())?;
        // A page that the client has not seen is shown even from behind a dialog.
        let is_unseen = |last: Tree| open.seen.as_ref().is_none_or(|seen| seen.root.key != last.root.key);
        self.call.only_looks = open.tab.last_capture().is_some_and(is_unseen);
        match self.look().await {
            Ok(tree) => Some(tree),
            Err(ActionError::Browser(error)) if error != Error::Dialog => {
                self.call.unanswered = Some(error);
                None
            }
            Err(_) => None,
        }
    }
}
