//! What each session has cost, in tokens and time by tool. It wraps any [`Service`].

mod account;
pub mod store;

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::Instant;

use async_trait::async_trait;
use pith_view::tokens;
use serde_json::{Value, json};

pub use self::account::Account;
use self::account::Cost;
use crate::log;
use crate::mcp::{Service, ToolCall, ToolResult, Worker};

/// A service whose workers each keep an [`Account`].
#[derive(Clone)]
pub struct Ledger {
    service: Arc<dyn Service>,
    data: PathBuf,
    /// The name of a shell session, which pays for no tool list.
    shell: Option<String>,
    list_tokens: Arc<OnceLock<usize>>,
}

impl Ledger {
    /// Keeps the accounts of `service` in a data folder.
    pub fn new(service: Arc<dyn Service>, data: &Path, shell: Option<&str>) -> Self {
        Self { service, data: data.into(), shell: shell.map(Into::into), list_tokens: Arc::default() }
    }

    /// The instructions and the part of the tool list that clients show a model.
    fn list_tokens(&self) -> usize {
        let shown = |tool: &Value| json!({"name": tool["name"], "description": tool["description"], "inputSchema": tool["inputSchema"]});
        *self.list_tokens.get_or_init(|| match self.shell {
            Some(_) => 0,
            None => {
                tokens::count(&format!("{}{}", self.instructions(), self.tools().iter().map(shown).collect::<Value>()))
            }
        })
    }
}

impl Service for Ledger {
    fn instructions(&self) -> String {
        self.service.instructions()
    }

    fn tools(&self) -> Vec<Value> {
        self.service.tools()
    }

    fn answers(&self, tool: &str) -> bool {
        self.service.answers(tool)
    }

    fn worker(&self) -> Box<dyn Worker> {
        Box::new(Metered { worker: self.service.worker(), books: Books { ledger: self.clone(), account: None } })
    }
}

struct Metered {
    worker: Box<dyn Worker>,
    books: Books,
}

struct Books {
    ledger: Ledger,
    /// Opened by the first call.
    account: Option<Account>,
}

/// A call under way. It is booked when dropped, so a cancelled call counts too.
struct Booking<'a> {
    books: &'a mut Books,
    tool: String,
    began: Instant,
    cost: Cost,
}

impl Drop for Booking<'_> {
    fn drop(&mut self) {
        let Books { ledger, account } = &mut *self.books;
        let cost = Cost { ms: self.began.elapsed().as_millis() as usize, ..self.cost };
        let account = account.get_or_insert_with(|| {
            store::prune(&ledger.data);
            Account::open(ledger.shell.clone(), ledger.list_tokens())
        });
        account.book(&self.tool, cost);
        let failed = if cost.failed > 0 { ", failed" } else { "" };
        log::to_file(&format!("{} {}: {} tokens, {} ms{failed}", account.id, self.tool, cost.received, cost.ms));
        // Like the log, a ledger that cannot be written stops nothing.
        let _ = store::save(&ledger.data, account);
    }
}

#[async_trait]
impl Worker for Metered {
    async fn call(&mut self, call: ToolCall) -> ToolResult {
        let sent = tokens::count(&serde_json::to_string(&call.arguments).unwrap_or_default());
        let cost = Cost { calls: 1, failed: 1, sent, ..Cost::default() };
        let mut booking = Booking { books: &mut self.books, tool: call.name.clone(), began: Instant::now(), cost };
        let result = self.worker.call(call).await;
        (booking.cost.failed, booking.cost.received) = (result.is_error.into(), tokens::count(&result.text));
        result
    }

    fn is_awake(&self) -> bool {
        self.worker.is_awake()
    }

    async fn release_browser(&mut self) {
        self.worker.release_browser().await;
    }

    async fn close(&mut self) {
        if let Some(account) = self.books.account.take() {
            log::line(&account.summary());
        }
        self.worker.close().await;
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::mcp::fake::Fake;

    #[tokio::test]
    async fn each_session_has_an_account_that_holds_no_argument() {
        let data = tempfile::tempdir().unwrap();
        let ledger = Ledger::new(Arc::new(Fake::default()), data.path(), None);
        let call = |arguments: Value| ToolCall {
            name: "work".into(),
            arguments: arguments.as_object().unwrap().clone(),
            ..ToolCall::default()
        };
        let (mut first, mut second, _unused) = (ledger.worker(), ledger.worker(), ledger.worker());
        first.call(call(json!({"text": "hunter2"}))).await;
        let cancelled = tokio::time::timeout(Duration::from_millis(20), first.call(call(json!({"ms": 60_000})))).await;
        assert!(cancelled.is_err());
        second.call(call(json!({}))).await;
        let mut accounts = store::load(data.path());
        accounts.sort_by_key(|account| account.total().calls);
        let costs: Vec<_> =
            accounts.iter().map(Account::total).map(|cost| (cost.calls, cost.failed, cost.received)).collect();
        assert_eq!(costs, [(1, 0, 1), (2, 1, 1)]);
        assert!(accounts[1].total().ms >= 20 && accounts[1].tool_list > 10);
        assert!(!serde_json::to_string(&accounts).unwrap().contains("hunter2"));
    }
}
