//! Runs that go on after a person has stepped in.

use pith_session::live::Ending;
use pith_session::{Action, Event};

use super::Conversation;
use crate::render::Report;

impl Conversation {
    /// Before a run goes on: waits for a person who has the tab. Says whether the run may go on in this call.
    pub(super) async fn await_person(&mut self, report: &mut Report) -> bool {
        if self.stopped.is_none() || !self.session.is_handed_over() {
            return true;
        }
        let wait = Action::Wait { text: None, text_gone: None, seconds: None };
        let (before, done, error) = self.act(&wait, None, report).await;
        report.add_effects(&self.session, &before, &done);
        let is_done = done.events.iter().any(|event| matches!(event, Event::HandoverEnded(Ending::Done)));
        match error {
            Some(error) => report.fail(error, None),
            None if is_done => return true,
            None if self.session.awaits_person() => report.pause_for_person(),
            None => report.pause_without_person(),
        }
        false
    }
}
