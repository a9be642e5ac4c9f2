//! `pith` without a command: the MCP server.

use std::io::IsTerminal;
use std::process::ExitCode;
use std::sync::Arc;

use super::{Failure, Outcome};
use crate::ledger::Ledger;
use crate::mcp::http::{self, Listener};
use crate::mcp::stdio;
use crate::server::Server;
use crate::settings::Settings;
use crate::{log, platform};

/// Serves until the client leaves or we are asked to stop, then closes the browser.
pub async fn serve(settings: Settings) -> Outcome {
    let stop = platform::stop_requested();
    log::keep_in(&settings.folders.data);
    let server = Arc::new(Server::new(settings.clone()).watchable_as(format!("mcp-{}", std::process::id())));
    let service = Arc::new(Ledger::new(server.clone(), &settings.folders.data, None));
    if let Some(options) = &settings.http {
        let listener = Listener::bind(options).await.map_err(|error| Failure::System(error.to_string()))?;
        log::line(&format!("Listening on {}", listener.url()));
        http::serve(service, &settings, options, listener, stop).await;
    } else {
        if std::io::stdin().is_terminal() {
            log::line("Waiting for an MCP client on stdin. To try pith by hand: pith look URL, or pith --help");
        }
        stdio::serve(service, &settings, tokio::io::stdin(), tokio::io::stdout(), stop).await;
    }
    server.shutdown().await;
    Ok(ExitCode::SUCCESS)
}
