//! What a script is told of the browser with each answer. `api/host.js` and `api/events.js` describe the fields.

use pith_browser::state::{PageState, Request, Stage};
use pith_session::Event;
use serde_json::{Value, json};

use super::requests::hide_secrets;
use crate::conversation::Conversation;

impl Conversation {
    /// `events` are those that came with the request.
    pub(super) fn script_state(&self, events: &[&Event], is_dialog_answered: bool) -> Value {
        let id = |tab: &pith_browser::tab::Tab| tab.page().main_frame().to_owned();
        let tabs = self
            .session
            .open_tabs()
            .filter(|tab| tab.state().read(|state| !state.foreign || state.end.is_none()))
            .map(|tab| tab.state().read(|page| tab_entry(id(tab), page)));
        let viewport = self.session.viewport();
        let mut state = json!({
            "tabs": tabs.collect::<Vec<_>>(),
            "current": self.session.current_tab().map(|tab| id(tab)),
            "viewport": {"width": viewport.width, "height": viewport.height},
            "downloads": events.iter().filter_map(|event| download(event)).collect::<Vec<_>>(),
            "closedPopups": events.iter().filter_map(|event| closed_popup(event)).collect::<Vec<_>>(),
            "pendingDownloads": self.session.pending_downloads(),
            "isDialogAnswered": is_dialog_answered,
            "timeout": self.settings.browser.timeouts.action.as_millis(),
        });
        match self.session.current_tab() {
            Some(tab) => tab.state().read(|page| add_page(&mut state, page)),
            None => add_page(&mut state, &PageState { stage: Stage::Loaded, ..PageState::default() }),
        }
        hide_secrets(&mut state["dialog"], self.session.secrets());
        for list in ["tabs", "closedPopups"] {
            for tab in state[list].as_array_mut().into_iter().flatten() {
                hide_secrets(&mut tab["url"], self.session.secrets());
            }
        }
        state
    }

    /// The current tab's requests after the one with this number.
    pub(super) fn exchanges(&self, after: usize) -> Vec<Value> {
        let is_wanted = |request: &&Request| request.number > after && request.socket.is_none();
        let later = |state: &PageState| state.requests.iter().filter(is_wanted).map(exchange).collect();
        self.session.current_tab().map(|tab| tab.state().read(later)).unwrap_or_default()
    }

    /// The request for the current page.
    pub(super) fn page_exchange(&self) -> Option<Value> {
        self.session.current_tab()?.state().read(|state| state.document_request().map(exchange))
    }
}

fn tab_entry(id: String, page: &PageState) -> Value {
    let unanswered: Vec<usize> =
        awaited(page).filter(|request| request.status.is_none()).map(|request| request.number).collect();
    json!({"id": id, "url": page.url, "moves": page.moves, "requests": page.requests_made, "unanswered": unanswered})
}

/// The requests of the present document that it waits for.
fn awaited(page: &PageState) -> impl Iterator<Item = &Request> {
    page.requests
        .iter()
        .filter(|request| request.document == page.documents && request.matters() && request.ended.is_none())
}

fn add_page(state: &mut Value, page: &PageState) {
    state["isBusy"] = (page.navigating || awaited(page).next().is_some()).into();
    state["stage"] = match page.stage {
        _ if page.navigating => "",
        Stage::Loaded => "load",
        Stage::Parsed => "domcontentloaded",
        _ => "commit",
    }
    .into();
    let dialog = page.dialog.as_ref();
    state["dialog"] = json!(
        dialog
            .map(|dialog| json!({"kind": dialog.kind.as_str(), "message": dialog.message, "default": dialog.default}))
    );
    state["hasChooser"] = page.chooser.is_some().into();
}

fn closed_popup(event: &Event) -> Option<Value> {
    let Event::PopupClosed { id, url } = event else { return None };
    Some(json!({"id": id, "url": url}))
}

fn download(event: &Event) -> Option<Value> {
    match event {
        Event::Downloaded { name, file: Some(Ok(file)) } => {
            Some(json!({"name": name, "path": file.shown.to_string_lossy()}))
        }
        Event::Downloaded { name, .. } | Event::DownloadFailed(name) | Event::DownloadOutOfReach(name) => {
            Some(json!({"name": name, "path": null}))
        }
        _ => None,
    }
}

fn exchange(request: &Request) -> Value {
    json!({
        "number": request.number, "method": request.method, "url": request.url, "kind": request.kind.as_str(),
        "body": request.body, "status": request.status, "headers": request.response_headers,
        "isEnded": request.ended.is_some(),
    })
}
