//! Handing the current tab to a person, waiting for them, and taking it back.

use std::sync::Arc;
use std::time::{Duration, Instant};

use pith_view::Query;

use crate::live::{Ending, Live, Purpose};
use crate::secrets::PASSWORD;
use crate::{Action, ActionError, Data, Event, Outcome, Session};

/// The longest wait for a person. It leaves the call time for the page that they have led to.
const LONGEST: Duration = Duration::from_secs(30);
/// How often a text is looked for meanwhile. A person is slow, and each look takes the page's time from them.
const BETWEEN_LOOKS: Duration = Duration::from_millis(500);

/// A handover whose end the client has not been told of.
pub(crate) struct Handover {
    purpose: Purpose,
    address: String,
}

impl Session {
    /// What a live view of this session needs.
    pub fn live(&self) -> &Arc<Live> {
        &self.live.0
    }

    /// Whether a person was given the tab, and the client has yet to hear that they are done.
    pub fn is_handed_over(&self) -> bool {
        self.handover.is_some()
    }

    /// Whether this call has told the client to wait for a person. A run must then pause, so that the client hears it.
    pub fn awaits_person(&self) -> bool {
        self.call.awaits_person && self.is_handed_over()
    }

    /// Tells the live views where the session is, and learns the passwords that were typed in them.
    pub(crate) fn sync_live(&mut self) {
        self.live().follow(self.contexts().collect(), self.current_tab().map(|tab| tab.page().clone()));
        for password in self.live().take_passwords() {
            self.learn_keyed(PASSWORD, &password);
        }
    }

    /// Ends every live view, since the browser is given back.
    pub(crate) fn close_live(&mut self) {
        self.live().follow(Vec::new(), None);
        let ending = self.handover.take().and_then(|handover| self.live().ending(handover.purpose));
        self.events.extend(ending.map(Event::HandoverEnded));
    }

    pub(crate) async fn hand_over(&mut self, reason: &str) -> Outcome {
        self.tab().await?;
        self.sync_live();
        let purpose = self.live().hand_over(reason);
        let address = match self.handover.take().filter(|earlier| earlier.purpose == purpose) {
            Some(earlier) => earlier.address,
            None => (self.config().open_view)(self.live().clone(), purpose).map_err(|error| {
                self.live().end_handover(Ending::TakenBack);
                ActionError::NoLiveView(error.to_string())
            })?,
        };
        self.events.push(Event::HandedOver { address: address.clone() });
        self.handover = Some(Handover { purpose, address });
        self.call.awaits_person = true;
        Ok(())
    }

    /// Before an action: takes the tab back if the person is done, or if the action would work it under their hands.
    pub(crate) async fn follow_handover(&mut self, action: &Action) -> Outcome {
        self.sync_live();
        if action.takes_over() {
            self.live().end_handover(Ending::TakenBack);
        }
        // A wait does this itself, since it has then nothing more to wait for.
        if !matches!(action, Action::Wait { .. }) {
            self.take_back().await?;
        }
        Ok(())
    }

    /// If the handover has ended, goes on in the tab that the person saw last.
    async fn take_back(&mut self) -> Outcome {
        let Some(ending) = self.handover.as_ref().and_then(|handover| self.live().ending(handover.purpose)) else {
            return Ok(());
        };
        let shown = self.live().tabs().1;
        self.sync_live();
        self.handover = None;
        self.events.push(Event::HandoverEnded(ending));
        if !matches!(ending, Ending::Done | Ending::GaveUp) {
            return Ok(());
        }
        self.follow_tabs();
        self.follow_closing().await;
        let id = shown.as_ref().map(|tab| tab.page().main_frame());
        let index = self.open_tabs().position(|tab| Some(tab.page().main_frame()) == id);
        if let Some(index) = index.filter(|&index| index != self.current) {
            self.events.push(Event::PopupFollowed { index, opener: self.current });
            self.current = index;
        }
        let tab = self.tab().await?;
        tab.state().update(|state| state.popups = 0);
        // The person may have used a window of the browser itself, where no view saw their keys.
        self.learn_passwords().await?;
        self.settle(&tab).await
    }

    /// A wait during a handover. It ends when the person does, when the texts are as wanted, or when its time is up.
    pub(crate) async fn wait_for_person(&mut self, texts: &[(&str, bool)], seconds: Option<f64>) -> Outcome<Data> {
        let began = Instant::now();
        let asked = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
        let limit = asked.unwrap_or(LONGEST).min(LONGEST).min(self.call.time_left());
        while let Some(Handover { purpose, address }) = &self.handover {
            let (purpose, address, live) = (*purpose, address.clone(), self.live().clone());
            let pause = limit.saturating_sub(began.elapsed()).min(BETWEEN_LOOKS);
            let has_ended = tokio::time::timeout(pause, live.until_ended(purpose)).await.is_ok();
            if has_ended {
                self.take_back().await?;
                continue;
            }
            // This fails if the browser has ended, which nobody would else notice.
            self.context().await?;
            self.sync_live();
            let has_texts = !texts.is_empty() && self.shows_texts(texts).await?;
            if has_texts || began.elapsed() >= limit {
                self.events.push(Event::PersonNotDone { address, has_texts });
                self.call.awaits_person = !has_texts;
                self.call.touched_page = has_texts;
                return Ok(Data::WaitedForPerson(began.elapsed()));
            }
        }
        if !texts.is_empty() {
            self.await_texts_briefly(texts).await?;
        }
        Ok(Data::Waited(began.elapsed()))
    }

    async fn shows_texts(&mut self, texts: &[(&str, bool)]) -> Outcome<bool> {
        self.follow_closing().await;
        // The person may be between two pages, or at a dialog.
        let Ok(tree) = self.look().await else { return Ok(false) };
        for (text, present) in texts {
            if Query::text(&self.secrets.hide(text))?.is_in(&tree.root) != *present {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
