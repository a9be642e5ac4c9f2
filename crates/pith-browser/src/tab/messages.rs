//! The alerts, toasts and field errors that an action brought up. `page/act/messages.js` watches for them.

use std::collections::BTreeMap;

use pith_view::Role;
use pith_view::tree::{Flags, Node};
use serde::Deserialize;

use super::Tab;

/// In bytes. A longer text is content, whatever its role.
const LONGEST_MESSAGE: usize = 1200;

/// Something that the page said in answer to an action.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct PageMessage {
    /// What it says.
    pub text: String,
    /// It is marked or coloured as an error. One that is not may be a refusal all the same.
    pub is_error: bool,
    /// The page no longer shows it.
    pub is_gone: bool,
}

/// The messages that have not been taken.
#[derive(Default)]
pub(super) struct Messages {
    /// Those that their frames will not tell of again.
    closed: Vec<PageMessage>,
    /// By frame, all that it has shown since the last input began.
    open: BTreeMap<String, Vec<PageMessage>>,
}

impl Messages {
    pub fn set(&mut self, frame: &str, messages: Vec<PageMessage>) {
        self.open.insert(frame.to_owned(), messages);
    }

    /// The frames start anew: for the next input, or because the page was left and its messages are gone with it.
    pub fn close(&mut self, is_page_left: bool) {
        self.closed.extend(std::mem::take(&mut self.open).into_values().flatten());
        for message in &mut self.closed {
            message.is_gone |= is_page_left;
        }
    }
}

impl Tab {
    /// The messages that the page has brought up since this was last asked.
    pub fn take_messages(&self) -> Vec<PageMessage> {
        let messages = &mut self.memory.lock().messages;
        messages.close(false);
        std::mem::take(&mut messages.closed)
    }

    /// The messages in the last capture. A server answers a form with a new page that has them from the start.
    pub fn captured_messages(&self) -> Vec<PageMessage> {
        let Some(tree) = self.last_capture() else { return Vec::new() };
        let is_message = |node: &Node| node.role == Role::Alert || node.is(Flags::MESSAGE);
        let messages =
            tree.root.select(&is_message).into_iter().filter(|node| (1..=LONGEST_MESSAGE).contains(&node.size()));
        let message = |node: &Node| PageMessage {
            text: node.content(LONGEST_MESSAGE),
            is_error: node.role == Role::Alert,
            is_gone: false,
        };
        messages.map(message).collect()
    }
}
