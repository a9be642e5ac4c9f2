//! `pith --proxy`: Playwright MCP behind a [`Filter`], with every other message relayed as it came.

mod flags;
pub(crate) mod relay;
mod upstream;

use std::ffi::OsString;
use std::io::Write;
use std::process::ExitCode;
use std::time::Duration;

use tokio::time::timeout;

pub use self::flags::{Plan, asked_for, flag};
use self::relay::{Relay, Send};
use self::upstream::{Gone, Upstream};
use crate::filter::Filter;
use crate::mcp::backlog::{Backlog, Outbox};
use crate::mcp::wire::{Line, Lines, MAX_MESSAGE};

/// How long the client gets to read our last replies.
const FLUSH: Duration = Duration::from_secs(2);

/// Relays between our stdio and upstream until our input ends. `argv` is what follows the program's name.
pub async fn run(argv: Vec<OsString>) -> ExitCode {
    let plan = Plan::parse(argv).unwrap_or_else(|error| error.exit());
    let (client_backlog, upstream_backlog) = (Backlog::default(), Backlog::default());
    let (client, writing) = Outbox::new(tokio::io::stdout(), client_backlog.clone());
    let written = tokio::spawn(writing);
    let relay = Relay::new(Filter::new(plan.options.clone()));
    let mut proxy = Proxy {
        plan,
        relay,
        client,
        upstream: None,
        upstream_backlog: upstream_backlog.clone(),
        untold: None,
        failed: false,
    };
    let mut input = Lines::new(tokio::io::stdin(), MAX_MESSAGE);
    let mut stopped = std::pin::pin!(crate::platform::stop_requested());
    proxy.start();
    loop {
        // Each side is read only while what it says can be passed on, so one that stops reading makes the other wait.
        let from_client = async {
            client_backlog.room_for_input().await;
            upstream_backlog.room_for_input().await;
            input.next().await
        };
        let from_upstream = async {
            client_backlog.room_for_work().await;
            next(&mut proxy.upstream).await
        };
        tokio::select! {
            line = from_client => match line {
                Ok(Some(line)) => proxy.client_said(line),
                _ => break,
            },
            line = from_upstream => proxy.upstream_said(line).await,
            _ = &mut stopped => break,
        }
    }
    let failed = proxy.close().await;
    let _ = timeout(FLUSH, written).await;
    if failed { ExitCode::FAILURE } else { ExitCode::SUCCESS }
}

async fn next(upstream: &mut Option<Upstream>) -> Option<Line> {
    match upstream {
        Some(upstream) => upstream.next().await,
        None => std::future::pending().await,
    }
}

struct Proxy {
    plan: Plan,
    relay: Relay,
    client: Outbox,
    upstream: Option<Upstream>,
    /// What upstream has yet to read.
    upstream_backlog: Backlog,
    /// Why upstream is gone, until a request has been told.
    untold: Option<Gone>,
    /// Whether the last upstream was missing or ended with an error.
    failed: bool,
}

impl Proxy {
    fn start(&mut self) {
        match Upstream::start(&self.plan, self.upstream_backlog.clone()) {
            Ok(upstream) => {
                (self.upstream, self.failed) = (Some(upstream), false);
                for line in self.relay.greet_again() {
                    self.send(line);
                }
            }
            Err(gone) => {
                self.send(Send::Log(format!("pith: {gone}\n").into()));
                (self.untold, self.failed) = (Some(gone), true);
            }
        }
    }

    fn send(&self, line: Send) {
        match (line, &self.upstream) {
            (Send::Client(line), _) => self.client.send(line),
            (Send::Upstream(line), Some(upstream)) => upstream.send(line),
            (Send::Upstream(_), None) => {}
            (Send::Log(line), _) => drop(std::io::stderr().write_all(&line)),
        }
    }

    fn client_said(&mut self, line: Line) {
        let Some(line) = self.relay.client_said(line) else { return };
        if self.upstream.is_none() && self.untold.is_none() && self.relay.is_waiting() {
            self.start();
        }
        self.send(line);
        self.tell();
    }

    async fn upstream_said(&mut self, line: Option<Line>) {
        if let Some(line) = line {
            if let Some(line) = self.relay.upstream_said(line) {
                self.send(line);
            }
        } else if let Some(upstream) = self.upstream.take() {
            let gone = upstream.finish().await;
            self.failed = matches!(gone, Gone::Ended { status: Some(status), .. } if !status.success());
            self.untold = Some(gone);
            self.tell();
        }
    }

    /// Answers whatever waits for an upstream that is gone.
    fn tell(&mut self) {
        if let Some(gone) = self.untold.take_if(|_| self.relay.is_waiting()) {
            for line in self.relay.fail_all(&gone.to_string()) {
                self.send(line);
            }
        }
    }

    /// Relays upstream's last replies and ends it. Returns whether it failed.
    async fn close(mut self) -> bool {
        while let Some(upstream) = &mut self.upstream {
            upstream.hang_up();
            let line = match timeout(FLUSH, self.client.backlog.room_for_work()).await {
                Ok(()) => upstream.next().await,
                // The client has stopped reading, so the rest would reach nobody.
                Err(_) => None,
            };
            self.upstream_said(line).await;
        }
        self.failed
    }
}
