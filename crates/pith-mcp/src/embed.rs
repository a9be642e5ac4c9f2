//! The browser tools inside an application, with no MCP between.

use std::ffi::OsStr;

use serde_json::Value;

use crate::conversation::Conversation;
use crate::mcp::queue::failure;
use crate::mcp::{Service, ToolCall, ToolResult, Worker};
use crate::server::Server;
use crate::settings::{self, Flags};

/// Flags that `pith` would refuse. It says why.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct BadFlags(String);

/// One session of the tools that `pith` serves, with the same arguments and replies. It needs a Tokio runtime.
///
/// ```no_run
/// # async fn run() -> Result<(), pith_mcp::BadFlags> {
/// let mut browser = pith_mcp::Browser::new(["--isolated"])?;
/// let reply = browser.call("browser_navigate", serde_json::json!({"url": "localhost:3000"})).await;
/// println!("{}", reply.text);
/// browser.close().await;
/// # Ok(()) }
/// ```
pub struct Browser {
    server: Server,
    conversation: Conversation,
}

impl Browser {
    /// Takes the flags of the `pith` command, and reads its variables. The browser starts at the first call.
    pub fn new(flags: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Result<Self, BadFlags> {
        let command = clap::Command::new("pith").no_binary_name(true).args(settings::arguments(false));
        let matches = command.try_get_matches_from(flags.into_iter().map(|flag| flag.as_ref().to_owned()));
        let matches = matches.map_err(|error| BadFlags(error.to_string()))?;
        let settings = Flags::default().and(&matches).resolve().map_err(|error| BadFlags(error.to_string()))?;
        if settings.http.is_some() {
            return Err(BadFlags("--port serves HTTP, which only the pith command does; leave it out".into()));
        }
        let server = Server::new(settings);
        Ok(Self { conversation: server.conversation(), server })
    }

    /// What a model should be told once about all the tools.
    pub fn instructions(&self) -> String {
        self.server.instructions()
    }

    /// The tools, as the entries of MCP's `tools/list`.
    pub fn tools(&self) -> Vec<Value> {
        self.server.tools()
    }

    /// Runs a tool. A failure is a result too, written for the model. Dropping the future cancels the call.
    pub async fn call(&mut self, tool: &str, arguments: Value) -> ToolResult {
        let arguments = match arguments {
            Value::Object(arguments) => arguments,
            Value::Null => Default::default(),
            _ => return failure("The arguments must be a JSON object."),
        };
        self.conversation.call(ToolCall { name: tool.into(), arguments, ..ToolCall::default() }).await
    }

    /// The current tab, for the random walk. It is no part of the API.
    #[doc(hidden)]
    pub fn tab(&self) -> Option<std::sync::Arc<pith_browser::tab::Tab>> {
        self.conversation.session.current_tab().cloned()
    }

    /// Closes the browser and waits until it has gone.
    pub async fn close(mut self) {
        self.conversation.close().await;
        self.server.shutdown().await;
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[tokio::test]
    async fn mistakes_are_named() {
        for (flags, words) in [(["--budget", "lots"], "--budget"), (["--port", "0"], "only the pith command")] {
            assert!(Browser::new(flags).err().unwrap().to_string().contains(words), "{flags:?}");
        }
        let mut browser = Browser::new(["--isolated"]).unwrap();
        for (tool, arguments, words) in
            [("browser_fly", json!({}), "no tool fly"), ("browser_click", json!([]), "object")]
        {
            let result = browser.call(tool, arguments).await;
            assert!(result.is_error && result.text.contains(words), "{}", result.text);
        }
        browser.close().await;
    }
}
