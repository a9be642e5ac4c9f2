//! One person's connection: pictures and the state of the tabs go out, and their input comes in. `page/view.js` is the
//! other end.

use std::sync::Arc;
use std::time::Duration;

use futures_util::stream::{SplitSink, SplitStream};
use futures_util::{SinkExt, StreamExt};
use hyper::upgrade::{OnUpgrade, Upgraded};
use hyper_util::rt::TokioIo;
use pith_browser::Error;
use pith_browser::state::End;
use pith_browser::tab::Tab;
use pith_session::live::{Deed, Ending, Hands, Live, Purpose};
use pith_view::text::head;
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::sync::{Mutex, Notify, mpsc};
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::protocol::{Role, WebSocketConfig};

/// How often the tabs' addresses, dialogs and popups are compared with what was sent.
const BETWEEN_STATES: Duration = Duration::from_millis(50);
/// In bytes. The view sends nothing larger than a paste, which it holds to a tenth of this in characters.
const LARGEST_MESSAGE: usize = 1 << 20;
/// So much input waits for a slow page. More is not read until there is room.
const MOST_WAITING: usize = 1024;
/// In bytes: more of an address than a line shows.
const LONGEST_ADDRESS: usize = 300;
/// How long a viewer may take to hear that the view has ended.
const FAREWELL: Duration = Duration::from_secs(2);

type Socket = WebSocketStream<TokioIo<Upgraded>>;

/// What the view says.
#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "camelCase")]
enum Said {
    /// It has drawn the last picture, and can take another.
    Drawn,
    /// Input for the tab whose picture the person sees.
    Input {
        tab: String,
        deed: Deed,
    },
    Show {
        tab: String,
    },
    Done,
    GiveUp,
}

struct Viewer {
    live: Arc<Live>,
    out: Mutex<SplitSink<Socket, Message>>,
    has_drawn: Notify,
}

pub async fn serve(upgrade: OnUpgrade, live: Arc<Live>, purpose: Purpose) {
    let Ok(stream) = upgrade.await else { return };
    let limits =
        WebSocketConfig::default().max_message_size(Some(LARGEST_MESSAGE)).max_frame_size(Some(LARGEST_MESSAGE));
    let (out, incoming) = Socket::from_raw_socket(TokioIo::new(stream), Role::Server, Some(limits)).await.split();
    let viewer = Viewer { live: live.clone(), out: Mutex::new(out), has_drawn: Notify::new() };
    let (queue, waiting) = mpsc::channel(MOST_WAITING);
    let mut hands = Hands::new(live.clone());
    let ending = tokio::select! {
        biased;
        ending = live.until_ended(purpose) => Some(ending),
        // What was sent before the view closed is still done.
        _ = async { tokio::join!(viewer.listen(incoming, queue), viewer.obey(waiting, &mut hands)) } => None,
        () = viewer.send_states() => None,
        () = viewer.send_pictures() => None,
    };
    hands.let_go().await;
    let why = match ending {
        None => return,
        Some(Ending::Done) => "done",
        Some(Ending::GaveUp) => "gaveUp",
        Some(Ending::TakenBack) => "takenBack",
        Some(Ending::Closed) => "closed",
    };
    let farewell = async {
        viewer.send(&json!({"type": "ended", "why": why})).await;
        viewer.out.lock().await.close().await
    };
    let _ = tokio::time::timeout(FAREWELL, farewell).await;
}

impl Viewer {
    /// A connection that has ended shows in [`Viewer::listen`].
    async fn send(&self, message: &Value) {
        let _ = self.out.lock().await.send(Message::text(message.to_string())).await;
    }

    async fn listen(&self, mut incoming: SplitStream<Socket>, queue: mpsc::Sender<Said>) {
        while let Some(Ok(message)) = incoming.next().await {
            let Message::Text(text) = message else { continue };
            match serde_json::from_str(&text) {
                Ok(Said::Drawn) => self.has_drawn.notify_one(),
                Ok(said) => drop(queue.send(said).await),
                Err(_) => self.send(&json!({"type": "trouble", "why": "unreadable"})).await,
            }
        }
    }

    /// Does what was said in order, so that Done comes after the last key.
    async fn obey(&self, mut waiting: mpsc::Receiver<Said>, hands: &mut Hands) {
        let mut batch = Vec::new();
        while waiting.recv_many(&mut batch, MOST_WAITING).await > 0 {
            let mut all = batch.drain(..).peekable();
            while let Some(said) = all.next() {
                let is_move = |said: &Said| matches!(said, Said::Input { deed: Deed::Move { .. }, .. });
                match said {
                    // A pointer that the page lags behind goes straight to where it is now.
                    _ if is_move(&said) && all.peek().is_some_and(is_move) => {}
                    Said::Input { tab, deed } => self.pass_on(&tab, deed, hands).await,
                    Said::Show { tab } => self.live.show(&tab),
                    Said::Done => self.live.end_handover(Ending::Done),
                    Said::GiveUp => self.live.end_handover(Ending::GaveUp),
                    Said::Drawn => {}
                }
            }
        }
    }

    async fn pass_on(&self, id: &str, deed: Deed, hands: &mut Hands) {
        // Keys that were meant for a popup must not reach the tab that has taken its place.
        let Some(tab) = self.live.tabs().0.into_iter().find(|tab| tab.page().main_frame() == id) else { return };
        let why = match hands.perform(&tab, deed).await {
            Ok(Some(list)) => return self.send(&json!({"type": "list", "list": list})).await,
            Err(Error::Stuck) => "stuck",
            Err(Error::InputBlocked) => "blocked",
            // The view shows a dialog, a new page or a tab's end by itself, and a key such as Mute is not the page's.
            Ok(None) | Err(_) => return,
        };
        self.send(&json!({"type": "trouble", "why": why})).await;
    }

    async fn send_states(&self) {
        let mut last = Value::Null;
        loop {
            let state = self.state();
            if state != last {
                self.send(&state).await;
                last = state;
            }
            tokio::time::sleep(BETWEEN_STATES).await;
        }
    }

    fn state(&self) -> Value {
        let (tabs, shown) = self.live.tabs();
        let describe = |tab: &Arc<Tab>| {
            tab.state().read(|state| {
                let dialog = state.dialog.as_ref();
                json!({
                    "id": tab.page().main_frame(),
                    "address": head(state.url.split(['?', '#']).next().unwrap_or_default(), LONGEST_ADDRESS),
                    "isLoading": state.navigating,
                    "hasCrashed": state.end == Some(End::Crashed),
                    "wantsFile": state.chooser.is_some(),
                    "dialog": dialog.map(|it| json!({"kind": it.kind.as_str(), "message": it.message, "text": it.default})),
                })
            })
        };
        let shown = shown.as_ref().map(|tab| tab.page().main_frame());
        json!({"type": "state", "reason": self.live.reason(), "tabs": tabs.iter().map(describe).collect::<Value>(), "shown": shown})
    }

    async fn send_pictures(&self) {
        let mut tab = self.live.until_other_than(None).await;
        loop {
            tab = tokio::select! {
                next = self.live.until_other_than(Some(&tab)) => next,
                never = self.send_film(&tab) => never,
            };
        }
    }

    /// One picture is on its way at a time, so a slow viewer skips some and never falls behind.
    async fn send_film(&self, tab: &Tab) -> ! {
        let (mut film, id) = (tab.film(), tab.page().main_frame());
        loop {
            let frame = film.next().await;
            let picture = json!({"type": "picture", "tab": id, "width": frame.width, "height": frame.height, "jpeg": &*frame.jpeg});
            self.send(&picture).await;
            self.has_drawn.notified().await;
        }
    }
}
