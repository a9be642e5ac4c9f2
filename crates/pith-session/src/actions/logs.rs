//! Reading the console and the requests of the current tab.

use crate::data::Log;
use crate::files::{Destination, Readers};
use crate::{ActionError, Data, Outcome, Session};

impl Session {
    pub(crate) async fn console(&mut self) -> Outcome<Data> {
        let tab = self.tab().await?;
        let cursor = &mut self.tabs[self.current].cursor;
        Ok(Data::Console(tab.state().read(|state| {
            cursor.skip_console(state);
            Log {
                entries: state.console.iter().cloned().collect(),
                document: state.documents,
                dropped: state.console_dropped,
            }
        })))
    }

    pub(crate) async fn requests(&mut self) -> Outcome<Data> {
        Ok(Data::Requests(self.tab().await?.state().read(|state| Log {
            entries: state.requests.iter().cloned().collect(),
            document: state.documents,
            dropped: state.requests_made - state.requests.len(),
        })))
    }

    pub(crate) async fn request(
        &mut self,
        number: usize,
        response_body: bool,
        filename: Option<&str>,
    ) -> Outcome<Data> {
        self.learn_passwords().await?;
        let tab = self.tab().await?;
        let request = tab.state().read(|state| state.requests.iter().find(|request| request.number == number).cloned());
        let request = request.ok_or(ActionError::NoSuchRequest(number))?;
        if !response_body {
            return Ok(Data::Request(Box::new(request)));
        }
        let body = tab.guarded(tab.page().response_body(&request)).await.map_err(|_| ActionError::BodyGone)?;
        match String::from_utf8(body) {
            Ok(text) => Ok(Data::ResponseText(text)),
            Err(binary) => {
                let bytes = binary.as_bytes();
                let file = self.save_bytes(Destination::named_or(filename, "response.bin"), Readers::Usual, bytes)?;
                Ok(Data::ResponseFile { file, bytes: bytes.len() })
            }
        }
    }
}
