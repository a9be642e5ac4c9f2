//! Waiting for text to come or go, for time to pass, or for the page to stop changing.

use std::time::Duration;

use pith_browser::Error;
use pith_browser::tab::Settled;
use pith_view::Query;

use crate::patience::Patience;
use crate::{ActionError, Data, Event, Outcome, Performed, Session};

/// The longest wait, which leaves the call time to look at the page afterwards.
const LONGEST: Duration = Duration::from_secs(30);
/// How long text is waited for at least. An agent asks for a wait when the usual one was not enough.
const USUAL: Duration = Duration::from_secs(10);
/// A view of a page that is half drawn costs a turn, which takes an agent about this long.
const UNFINISHED_PAGE: Duration = Duration::from_secs(8);
/// For so long after its scripts have come, an application may fall quiet between two stages of its start.
const APPLICATION_STARTS: Duration = Duration::from_secs(5);

impl Session {
    pub(crate) async fn wait(
        &mut self,
        text: Option<&str>,
        text_gone: Option<&str>,
        seconds: Option<f64>,
    ) -> Outcome<Data> {
        let texts = [(text, true), (text_gone, false)];
        let texts: Vec<(&str, bool)> = texts.into_iter().filter_map(|(text, present)| Some((text?, present))).collect();
        if self.is_handed_over() {
            return Box::pin(self.wait_for_person(&texts, seconds)).await;
        }
        if (text, text_gone, seconds) == (None, None, None) {
            return self.wait_until_still().await;
        }
        let seconds = seconds.unwrap_or(0.0).max(0.0);
        if seconds > LONGEST.as_secs_f64() {
            self.events.push(Event::WaitCut(LONGEST));
        }
        let time = Duration::from_secs_f64(seconds.min(LONGEST.as_secs_f64()));
        let tab = self.tab().await?;
        let patience = Patience::new(USUAL.max(self.action_patience().limit).max(time));
        self.call.touched_page = true;
        if text.is_none() && text_gone.is_none() {
            tab.state().holds_within(time, |state| state.dialog.is_some() || state.end.is_some()).await;
            self.call.performed.push(Performed::Paused(time));
        }
        self.await_texts(&texts, patience).await?;
        self.settle(&tab).await?;
        Ok(Data::Waited(patience.elapsed()))
    }

    /// Waits for texts to be present or not, in what time the call has left.
    pub(crate) async fn await_texts_briefly(&mut self, texts: &[(&str, bool)]) -> Outcome {
        self.await_texts(texts, Patience::new(USUAL.min(self.call.time_left()))).await
    }

    async fn await_texts(&mut self, texts: &[(&str, bool)], patience: Patience) -> Outcome {
        for (text, present) in texts {
            self.await_text(text, *present, patience).await?;
        }
        Ok(())
    }

    async fn wait_until_still(&mut self) -> Outcome<Data> {
        let (tab, patience) = (self.tab().await?, Patience::new(LONGEST.min(self.call.time_left())));
        self.call.touched_page = true;
        let settled = tab.wait_until_still(patience.limit).await?;
        self.call.performed.push(Performed::Paused(patience.elapsed()));
        self.settle(&tab).await?;
        self.call.settled = settled;
        Ok(Data::Waited(patience.elapsed()))
    }

    /// Gives a page that is still starting, waiting for something or working on it more time before it is shown.
    pub async fn await_unfinished_page(&mut self) {
        let is_unfinished = matches!(self.call.settled, Settled::Waiting { .. } | Settled::Pending(_));
        let Some(tab) = self.current_tab().cloned() else { return };
        if !is_unfinished && !tab.has_fetched_much_code(APPLICATION_STARTS) {
            return;
        }
        let limit = UNFINISHED_PAGE.min(self.call.time_left());
        if let Ok(Ok(settled)) = tokio::time::timeout(limit, tab.wait_until_still(limit)).await {
            self.call.settled = settled;
        }
    }

    async fn await_text(&mut self, text: &str, present: bool, patience: Patience) -> Outcome {
        // Captures have the names of secrets in place of their values.
        let query = Query::text(&self.secrets.hide(text))?;
        loop {
            match self.look().await {
                Ok(tree) if query.is_in(&tree.root) == present => break,
                Ok(_) | Err(ActionError::Browser(Error::Loading | Error::Stuck | Error::Navigated)) => {}
                Err(error) => return Err(error),
            }
            patience
                .pause_or(ActionError::TextNotAwaited { text: text.into(), present, waited: patience.limit })
                .await?;
        }
        self.call.performed.push(Performed::AwaitedText { text: text.into(), present });
        Ok(())
    }
}
