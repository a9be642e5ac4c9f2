//! The folders that a client names as its workspace.

use std::path::PathBuf;
use std::time::Duration;

use serde_json::{Value, json};
use tokio::sync::watch;
use tokio::time::{Instant, timeout_at};

use super::wire;

/// How long calls wait for an answer. A later one still counts for later calls.
const PATIENCE: Duration = Duration::from_secs(1);

#[derive(Default)]
struct State {
    folders: Vec<PathBuf>,
    /// The client has been asked since its roots last changed.
    asked: bool,
    /// How many times it has been asked.
    questions: u64,
    /// Until when the open question is waited for.
    due: Option<Instant>,
}

impl State {
    fn question_id(&self) -> Value {
        format!("roots-{}", self.questions).into()
    }
}

/// What is known of one client's roots.
#[derive(Default)]
pub struct Roots(watch::Sender<State>);

impl Roots {
    /// The `roots/list` request to send, unless it has been sent.
    pub fn question(&self) -> Option<Value> {
        let due = self.0.send_if_modified(|state| {
            let due = !std::mem::replace(&mut state.asked, true);
            if due {
                state.questions += 1;
                state.due = Some(Instant::now() + PATIENCE);
            }
            due
        });
        due.then(|| wire::request(self.0.borrow().question_id(), "roots/list", json!({})))
    }

    /// The client says that its roots have changed; the old ones no longer hold.
    pub fn forget(&self) {
        self.0.send_modify(|state| *state = State { questions: state.questions, ..State::default() });
    }

    /// Takes a response from the client. An error leaves no roots.
    pub fn hear(&self, response: &Value) {
        if response["id"] != self.0.borrow().question_id() {
            return;
        }
        let roots = response["result"]["roots"].as_array().into_iter().flatten();
        let urls = roots.filter_map(|root| url::Url::parse(root["uri"].as_str()?).ok());
        let folders = urls.filter(|url| url.scheme() == "file").filter_map(|url| url.to_file_path().ok()).collect();
        self.0.send_modify(|state| (state.folders, state.due) = (folders, None));
    }

    /// The folders, after a short wait if a question is open.
    pub async fn folders(&self) -> Vec<PathBuf> {
        let due = self.0.borrow().due;
        if let Some(due) = due {
            let _ = timeout_at(due, self.0.subscribe().wait_for(|state| state.due.is_none())).await;
        }
        self.0.borrow().folders.clone()
    }
}
