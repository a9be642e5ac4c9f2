//! For a person who watches or debugs: highlights and traces.

use std::io::{BufRead, BufReader, BufWriter, Seek, Write};

use pith_browser::Error;
use pith_browser::debugging::Trace;
use pith_view::named::Want;
use pith_view::tree::Key;

use crate::files::{Destination, FileError, Readers, Saved};
use crate::{ActionError, Outcome, Performed, Session, Target};

impl Session {
    pub(crate) async fn highlight(&mut self, target: &Target, style: &str) -> Outcome {
        let element = self.resolve(target, Want::Any).await?;
        self.tab().await?.highlight(element.key, style).await?;
        self.call.performed.push(Performed::Highlighted(element));
        Ok(())
    }

    pub(crate) async fn remove_highlight(&mut self, target: Option<&Target>) -> Outcome {
        let tab = self.tab().await?;
        if let Some(target) = target {
            tab.remove_highlight(self.resolve(target, Want::Any).await?.key).await?;
        } else {
            self.look().await?;
            for doc in tab.documents() {
                tab.remove_highlight(Key { doc, id: 0 }).await?;
            }
        }
        self.call.performed.push(Performed::RemovedHighlight);
        Ok(())
    }

    pub(crate) async fn start_trace(&mut self) -> Outcome {
        self.context().await?.start_trace().await?;
        self.call.performed.push(Performed::StartedTrace);
        Ok(())
    }

    pub(crate) async fn stop_trace(&mut self) -> Outcome {
        let unwritable =
            |error: std::io::Error| FileError::Unwritable { path: std::env::temp_dir(), cause: error.to_string() };
        let mut trace = tempfile::tempfile().map_err(unwritable)?;
        match self.context().await?.stop_trace(&mut trace).await {
            Err(Error::Protocol(_)) => return Err(ActionError::NoTrace),
            stopped => stopped?,
        }
        // A trace has the address of every request. Chromium writes one event to a line.
        let (secrets, mut hides_secrets) = (self.secrets.clone(), false);
        let mut events = Trace::default();
        let saved = self.save_with(Destination::Output("trace.json"), Readers::Owner, |file| {
            trace.rewind()?;
            let mut file = BufWriter::new(file);
            for line in BufReader::new(trace).split(b'\n') {
                let line = line?;
                let line = String::from_utf8_lossy(&line);
                let hidden = if secrets.hide(&line) == line { line.to_string() } else { secrets.hide_in_json(&line) };
                hides_secrets |= hidden != line;
                events.add(&hidden);
                writeln!(file, "{hidden}")?;
            }
            file.flush()
        })?;
        self.call
            .performed
            .push(Performed::SavedTrace { file: Saved { hides_secrets, ..saved }, summary: events.summary() });
        Ok(())
    }
}
