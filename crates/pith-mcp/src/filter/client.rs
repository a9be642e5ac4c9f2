//! The filter around a client of the `rmcp` crate.

use parking_lot::Mutex;
use rmcp::model::{CallToolRequestParams, CallToolResult, Tool};
use rmcp::service::{Peer, RoleClient, ServiceError};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::{Filter, Options, Step};

/// An `rmcp` client of Playwright MCP whose tools and results pass through a [`Filter`].
///
/// Start the server with [`Options::upstream_args`] to block trackers too.
pub struct Client {
    peer: Peer<RoleClient>,
    filter: Mutex<Filter>,
}

impl Client {
    /// Wraps a running client, on any transport.
    pub fn new(peer: Peer<RoleClient>, options: Options) -> Self {
        Self { peer, filter: Mutex::new(Filter::new(options)) }
    }

    /// The server's tools, with the added arguments.
    pub async fn list_all_tools(&self) -> Result<Vec<Tool>, ServiceError> {
        let mut tools: Vec<Value> = convert(self.peer.list_all_tools().await?)?;
        self.filter.lock().extend_tools(&mut tools);
        convert(tools)
    }

    /// Calls a tool, and asks for a snapshot too where the result needs one.
    pub async fn call_tool(&self, mut params: CallToolRequestParams) -> Result<CallToolResult, ServiceError> {
        let mut step = self.filter.lock().begin(&params.name, params.arguments.take().unwrap_or_default());
        loop {
            let call = match step {
                Step::Call(call) => call,
                Step::Done(result) => return convert(result),
            };
            params.name = call.tool().to_owned().into();
            params.arguments = Some(call.arguments().clone());
            let result = convert(self.peer.call_tool(params).await?)?;
            step = self.filter.lock().resume(call, result);
            params = CallToolRequestParams::default();
        }
    }

    /// The client itself, for everything else.
    pub fn peer(&self) -> &Peer<RoleClient> {
        &self.peer
    }
}

fn convert<T: DeserializeOwned>(from: impl Serialize) -> Result<T, ServiceError> {
    serde_json::to_value(from).and_then(serde_json::from_value).map_err(|_| ServiceError::UnexpectedResponse)
}
