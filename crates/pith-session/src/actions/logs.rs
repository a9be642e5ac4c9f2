//! Reading the console and the requests of the current tab.

use pith_browser::state::{Message, Request};
use pith_view::Secrets;

use crate::data::Log;
use crate::files::{Destination, Readers};
use crate::{ActionError, Data, Outcome, Session};

/// A long message has been cut, perhaps in a secret, and that shows only before it is put into a line.
pub(super) fn hidden_message(message: &Message, secrets: &Secrets) -> Message {
    Message {
        text: secrets.hide_in_cut(&message.text),
        source: secrets.hide_in_cut(&message.source),
        ..message.clone()
    }
}

/// The same for an address and headers.
pub(super) fn hidden_request(request: &Request, secrets: &Secrets) -> Request {
    let mut request = Request { url: secrets.hide_in_cut(&request.url), ..request.clone() };
    for (_, value) in request.headers.iter_mut().chain(&mut request.response_headers) {
        *value = secrets.hide_in_cut(value);
    }
    let messages = request.socket.iter_mut().flat_map(|socket| &mut socket.latest);
    for text in messages.filter_map(|(_, text)| text.as_mut()) {
        *text = secrets.hide_in_cut(text);
    }
    request
}

impl Session {
    pub(crate) async fn console(&mut self, only_new: bool) -> Outcome<Data> {
        let tab = self.tab().await?;
        self.find_causes(|_| true).await;
        let open = &mut self.tabs[self.current];
        Ok(Data::Console(tab.state().read(|state| {
            open.cursor.skip_console(state);
            let counts = state.console.iter().map(|message| (message.first, message.count)).collect();
            let read = std::mem::replace(&mut open.told.console, counts);
            let unread = |message: &Message| {
                let count = message.count - read.get(&message.first).copied().filter(|_| only_new).unwrap_or(0);
                (count > 0).then(|| Message { count, ..hidden_message(message, &self.secrets) })
            };
            let entries: Vec<Message> = state.console.iter().filter_map(unread).collect();
            Log {
                already_read: state.console.len() - entries.len(),
                entries,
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
            already_read: 0,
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
