//! One session's costs.

use std::collections::BTreeMap;
use std::time::SystemTime;

use pith_view::text::counted;
use serde::{Deserialize, Serialize};

/// What some calls cost.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Cost {
    pub calls: usize,
    /// Calls that failed or were cancelled.
    pub failed: usize,
    /// Tokens in their arguments.
    pub sent: usize,
    /// Tokens in the text of their replies.
    pub received: usize,
    pub ms: usize,
}

impl Cost {
    fn plus(self, other: &Self) -> Self {
        Self {
            calls: self.calls.saturating_add(other.calls),
            failed: self.failed.saturating_add(other.failed),
            sent: self.sent.saturating_add(other.sent),
            received: self.received.saturating_add(other.received),
            ms: self.ms.saturating_add(other.ms),
        }
    }
}

/// One session's costs. It holds no argument and no reply.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Account {
    pub id: String,
    /// The name of a shell session.
    pub session: Option<String>,
    /// When its first call ended, in RFC 3339.
    pub started: String,
    /// Tokens in the instructions and the tool list.
    pub tool_list: usize,
    /// Tokens read by a model that makes one call a turn and rereads the list and all earlier calls each time.
    pub replayed: usize,
    pub tools: BTreeMap<String, Cost>,
}

impl Account {
    /// An account without calls.
    pub fn open(session: Option<String>, tool_list: usize) -> Self {
        let id = format!("{:08x}", uuid::Uuid::new_v4().as_fields().0);
        let started = humantime::format_rfc3339_seconds(SystemTime::now()).to_string();
        Self { id, session, started, tool_list, replayed: tool_list, tools: BTreeMap::new() }
    }

    /// Adds a call, and the turn that reads its reply.
    pub fn book(&mut self, tool: &str, cost: Cost) {
        let row = self.tools.entry(tool.into()).or_default();
        *row = row.plus(&cost);
        let total = self.total();
        self.replayed = self.replayed.saturating_add(self.tool_list + total.sent + total.received);
    }

    /// The cost of all its calls.
    pub fn total(&self) -> Cost {
        self.tools.values().fold(Cost::default(), Cost::plus)
    }

    /// The account on one line.
    pub fn summary(&self) -> String {
        let words = |cost: &Cost| format!("{}, {} tokens, {} ms", counted(cost.calls, "call"), cost.received, cost.ms);
        let rows: Vec<_> = self.rows().iter().map(|(tool, cost)| format!("{tool} {}", words(cost))).collect();
        format!("Session {}: {} ({})", self.id, words(&self.total()), rows.join("; "))
    }

    /// The account as a table.
    pub fn table(&self) -> String {
        let name = self.session.as_ref().map_or("MCP session".into(), |name| format!("Shell session {name}"));
        let mut text = format!("{name} ({}), started {}\n", self.id, self.started);
        let mut row = |tool: &str, cells: [String; 5]| {
            text += &format!("{tool:<32}{}\n", cells.map(|cell| format!("{cell:>11}")).concat());
        };
        row("Tool", ["Calls", "Failed", "Tokens in", "Tokens out", "ms"].map(Into::into));
        for (tool, cost) in self.rows().into_iter().chain([("Total", self.total())]) {
            row(tool, [cost.calls, cost.failed, cost.sent, cost.received, cost.ms].map(|number| number.to_string()));
        }
        format!("{text}Tool list: {} tokens. Replayed at one call a turn: {} tokens.", self.tool_list, self.replayed)
    }

    /// The costliest first.
    fn rows(&self) -> Vec<(&str, Cost)> {
        let mut rows: Vec<_> = self.tools.iter().map(|(tool, cost)| (tool.as_str(), *cost)).collect();
        rows.sort_by_key(|(_, cost)| std::cmp::Reverse(cost.received));
        rows
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_turn_rereads_the_list_and_the_calls_before_it() {
        let mut account = Account::open(None, 1000);
        account.book("a", Cost { calls: 1, sent: 10, received: 90, ..Cost::default() });
        account.book("b", Cost { calls: 1, sent: 5, received: 195, ..Cost::default() });
        assert_eq!(account.replayed, 1000 + 1100 + 1300);
        assert!(
            account
                .summary()
                .ends_with("2 calls, 285 tokens, 0 ms (b 1 call, 195 tokens, 0 ms; a 1 call, 90 tokens, 0 ms)")
        );
    }
}
