//! Reading the console and the requests of the current tab.

use pith_browser::state::{Message, Request};
use pith_view::Secrets;

use crate::data::Log;
use crate::files::{Destination, Readers};
use crate::{ActionError, Data, Outcome, Session};

/// A long message has been cut, perhaps in a secret, and that shows only before it is put into a line.
fn hidden_message(message: &Message, secrets: &Secrets) -> Message {
    Message {
        text: secrets.hide_in_cut(&message.text),
        source: secrets.hide_in_cut(&message.source),
        ..message.clone()
    }
}

/// The same for an address and headers.
fn hidden_request(request: &Request, secrets: &Secrets) -> Request {
    let mut request = Request { url: secrets.hide_in_cut(&request.url), ..request.clone() };
    for (_, value) in request.headers.iter_mut().chain(&mut request.response_headers) {
        *value = secrets.hide_in_cut(value);
    }
    request
}

impl Session {
    pub(crate) async fn console(&mut self) -> Outcome<Data> {
        let tab = self.tab().await?;
        let cursor = &mut self.tabs[self.current].cursor;
        Ok(Data::Console(tab.state().read(|state| {
            cursor.skip_console(state);
            Log {
                entries: state.console.iter().map(|message| hidden_message(message, &self.secrets)).collect(),
                document: state.documents,
                dropped: state.console_dropped,
            }
        })))
    }

    pub(crate) async fn requests(&mut self) -> Outcome<Data> {
        Ok(Data::Requests(self.tab().await?.state().read(|state| Log {
            entries: state.requests.iter().map(|request| hidden_request(request, &self.secrets)).collect(),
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
            return Ok(Data::Request(Box::new(hidden_request(&request, &self.secrets))));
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
