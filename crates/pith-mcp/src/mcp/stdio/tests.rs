use serde_json::json;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader, DuplexStream};
use tokio::time::sleep;

use super::*;
use crate::mcp::backlog::MAX_UNREAD;
use crate::mcp::fake::Fake;

/// The client's end of a server.
struct Peer {
    input: DuplexStream,
    output: tokio::io::Lines<BufReader<DuplexStream>>,
    fake: Fake,
}

impl Peer {
    fn start(settings: Settings) -> Self {
        let ((input, reads), (writes, output)) = (tokio::io::duplex(1 << 20), tokio::io::duplex(1 << 20));
        let fake = Fake::default();
        let service = Arc::new(fake.clone());
        tokio::spawn(async move { serve(service, &settings, reads, writes, std::future::pending()).await });
        Self { input, output: BufReader::new(output).lines(), fake }
    }

    async fn open(revision: &str, capabilities: Value, settings: Settings) -> Self {
        let mut peer = Self::start(settings);
        let reply = peer.ask("initialize", json!({"protocolVersion": revision, "capabilities": capabilities})).await;
        assert_eq!(reply["result"]["protocolVersion"], revision);
        assert_eq!(reply["result"]["instructions"], "Work hard.");
        peer
    }

    async fn send(&mut self, message: Value) {
        self.input.write_all(&wire::to_line(&message)).await.unwrap();
    }

    async fn next(&mut self) -> Value {
        self.output.next_line().await.unwrap().map_or(Value::Null, |line| serde_json::from_str(&line).unwrap())
    }

    async fn ask(&mut self, method: &str, params: Value) -> Value {
        self.send(wire::request(json!("asked"), method, params)).await;
        self.next().await
    }
}

async fn plain() -> Peer {
    Peer::open("2025-11-25", json!({}), Settings::default()).await
}

fn work(id: u64, ms: u64) -> Value {
    wire::request(json!(id), "tools/call", json!({"name": "work", "arguments": {"ms": ms}}))
}

fn text(reply: &Value) -> &str {
    reply["result"]["content"][0]["text"].as_str().unwrap_or_else(|| panic!("no text in {reply}"))
}

#[tokio::test(start_paused = true)]
async fn every_revision_with_a_handshake_is_served() {
    for revision in wire::LEGACY {
        let mut peer = Peer::open(revision, json!({}), Settings::default()).await;
        assert_eq!(peer.ask("ping", json!({})).await["result"], json!({}));
        assert_eq!(peer.ask("tools/list", json!({})).await["result"], json!({"tools": peer.fake.tools()}));
        assert_eq!(text(&peer.ask("tools/call", json!({"name": "work"})).await), "1");
    }
}

#[tokio::test(start_paused = true)]
async fn the_modern_revision_needs_no_handshake() {
    let mut peer = Peer::start(Settings::default());
    let meta = json!({wire::META_VERSION: wire::MODERN, wire::META_CAPABILITIES: {}});
    let found = peer.ask("server/discover", json!({"_meta": meta})).await;
    assert_eq!(found["result"]["supportedVersions"].as_array().unwrap().len(), 5);
    assert_eq!(found["result"]["_meta"][wire::META_SERVER]["name"], "pith");
    let listed = peer.ask("tools/list", json!({"_meta": meta})).await;
    assert!(listed["result"]["ttlMs"].is_u64() && listed["result"]["cacheScope"].is_string());
    let called = peer.ask("tools/call", json!({"name": "work", "_meta": meta})).await;
    assert_eq!((text(&called), &called["result"]["resultType"]), ("1", &json!("complete")));
    assert_eq!(peer.ask("ping", json!({"_meta": meta})).await["error"]["code"], -32601);
    assert_eq!(peer.ask("tools/list", json!({"_meta": {wire::META_VERSION: "2099"}})).await["error"]["code"], -32022);
}

#[tokio::test(start_paused = true)]
async fn calls_run_in_order_while_pings_are_answered() {
    let mut peer = plain().await;
    for (id, ms) in [(1, 300), (2, 0), (3, 100)] {
        peer.send(work(id, ms)).await;
    }
    assert_eq!(peer.ask("ping", json!({})).await["id"], "asked");
    for id in 1..=3 {
        let reply = peer.next().await;
        assert_eq!((&reply["id"], text(&reply)), (&json!(id), &*id.to_string()));
    }
}

#[tokio::test(start_paused = true)]
async fn cancelled_calls_stop_or_never_start_and_get_no_reply() {
    let mut peer = plain().await;
    for (id, ms) in [(1, 60_000), (2, 0), (3, 0)] {
        peer.send(work(id, ms)).await;
    }
    sleep(Duration::from_millis(10)).await;
    for id in [2, 1, 99] {
        peer.send(wire::notification("notifications/cancelled", json!({"requestId": id}))).await;
    }
    let reply = peer.next().await;
    assert_eq!((&reply["id"], text(&reply)), (&json!(3), "1"));
    assert_eq!(peer.fake.events(), ["started", "dropped", "started"]);
}

#[tokio::test(start_paused = true)]
async fn progress_increases_and_precedes_the_result() {
    let mut peer = plain().await;
    let first = peer.ask("tools/call", json!({"name": "work", "_meta": {"progressToken": "t"}})).await;
    assert_eq!(first["params"], json!({"progressToken": "t", "progress": 1, "message": "one"}));
    assert_eq!(peer.next().await["params"]["progress"], 2);
    assert_eq!(text(&peer.next().await), "1");
}

#[tokio::test(start_paused = true)]
async fn bad_input_gets_an_error_and_reading_goes_on() {
    let mut peer = plain().await;
    for (bytes, code) in [(&b"{nope\n"[..], -32700), (b"\xff\xfe\n", -32700), (b"7\n", -32600), (b"[{}]\n", -32600)] {
        peer.input.write_all(bytes).await.unwrap();
        assert_eq!(peer.next().await["error"]["code"], code);
    }
    assert_eq!(peer.ask("resources/list", json!({})).await["error"]["code"], -32601);
    for params in [json!({"name": "rest"}), json!({}), json!([1]), json!(3), json!({"name": "work", "arguments": 3})] {
        assert_eq!(peer.ask("tools/call", params).await["error"]["code"], -32602);
    }
    let huge = peer.ask("tools/call", json!({"name": "work", "arguments": {"text": "x".repeat(MAX_MESSAGE)}})).await;
    assert_eq!((&huge["id"], &huge["error"]["code"]), (&json!("asked"), &json!(-32600)));
    let panicked = peer.ask("tools/call", json!({"name": "work", "arguments": {"panic": true}})).await;
    assert_eq!(panicked["result"]["isError"], true);
    assert_eq!(text(&peer.ask("tools/call", json!({"name": "work", "arguments": "{\"ms\": 1}"})).await), "1");
}

#[tokio::test(start_paused = true)]
async fn a_batch_gets_one_reply() {
    let mut peer = Peer::open("2025-03-26", json!({}), Settings::default()).await;
    peer.send(json!([wire::notification("notifications/initialized", json!({}))])).await;
    peer.send(json!([work(1, 50), wire::notification("x", json!({})), work(2, 0), 5])).await;
    let replies = peer.next().await;
    assert_eq!((text(&replies[0]), text(&replies[1]), &replies[2]["error"]["code"]), ("1", "2", &json!(-32600)));
}

#[tokio::test(start_paused = true)]
async fn a_flood_is_refused_past_the_limit() {
    let mut peer = plain().await;
    for id in 0..=MAX_CALLS {
        peer.send(work(id as u64, 1000)).await;
    }
    let refused = peer.next().await;
    assert_eq!((&refused["id"], &refused["result"]["isError"]), (&json!(MAX_CALLS), &json!(true)));
    assert_eq!(text(&peer.next().await), "1");
}

/// A client that has asked for 60 replies of a megabyte and read none, once the server has done all that it will.
async fn behind_on_reading() -> Peer {
    let mut peer = plain().await;
    for id in 0..60 {
        peer.send(wire::request(json!(id), "tools/call", json!({"name": "work", "arguments": {"pad": 1 << 20}}))).await;
    }
    sleep(Duration::from_secs(60)).await;
    let started = peer.fake.events().len();
    assert!((MAX_UNREAD >> 20..=(MAX_UNREAD >> 20) + 2).contains(&started), "{started} calls ran");
    peer
}

#[tokio::test(start_paused = true)]
async fn calls_wait_for_a_client_that_stops_reading_and_can_be_cancelled_meanwhile() {
    let mut peer = behind_on_reading().await;
    for id in 20..59 {
        peer.send(wire::notification("notifications/cancelled", json!({"requestId": id}))).await;
    }
    sleep(Duration::from_secs(1)).await;
    for (count, id) in (1..).zip((0..20).chain([59])) {
        let reply = peer.next().await;
        assert_eq!((&reply["id"], text(&reply).trim_end()), (&json!(id), &*count.to_string()));
    }
}

#[tokio::test(start_paused = true)]
async fn a_client_that_stops_reading_can_still_leave() {
    let mut peer = behind_on_reading().await;
    peer.input.shutdown().await.unwrap();
    sleep(Duration::from_secs(60)).await;
    assert_eq!(peer.fake.events().last().unwrap(), "closed");
}

#[tokio::test(start_paused = true)]
async fn input_waits_once_too_many_answers_are_unread() {
    let mut peer = plain().await;
    // An answer repeats its request's id, so each of these leaves a megabyte unread.
    let ping = wire::request("x".repeat(1 << 20).into(), "ping", json!({}));
    let mut sent = 0;
    while sent < 60 && timeout(Duration::from_secs(60), peer.send(ping.clone())).await.is_ok() {
        sent += 1;
    }
    assert!((32..=35).contains(&sent), "{sent} were taken");
    for _ in 0..sent {
        assert_eq!(peer.next().await["result"], json!({}));
    }
}

#[cfg(unix)]
#[tokio::test(start_paused = true)]
async fn roots_are_asked_for_once_and_again_when_they_change() {
    let mut peer = Peer::open("2025-06-18", json!({"roots": {}}), Settings::default()).await;
    for (folder, expected) in [("a%20b", ["1 /a b", "2 /a b"]), ("c", ["3 /c", "4 /c"])] {
        let question = peer.ask("tools/call", json!({"name": "work"})).await;
        assert_eq!(question["method"], "roots/list");
        let roots = json!({"roots": [{"uri": format!("file:///{folder}")}, {"uri": "http://localhost/etc"}]});
        peer.send(wire::response(&question["id"], roots)).await;
        assert_eq!(text(&peer.next().await), expected[0]);
        assert_eq!(text(&peer.ask("tools/call", json!({"name": "work"})).await), expected[1]);
        peer.send(wire::notification("notifications/roots/list_changed", json!({}))).await;
    }
}

#[tokio::test(start_paused = true)]
async fn unanswered_or_ignored_roots_hold_nothing_up() {
    let mut peer = Peer::open("2025-06-18", json!({"roots": {}}), Settings::default()).await;
    assert_eq!(peer.ask("tools/call", json!({"name": "work"})).await["method"], "roots/list");
    assert_eq!(text(&peer.next().await), "1");
    let ignoring = Settings { ignore_roots: true, ..Settings::default() };
    let mut peer = Peer::open("2025-06-18", json!({"roots": {}}), ignoring).await;
    assert_eq!(text(&peer.ask("tools/call", json!({"name": "work"})).await), "1");
}

#[tokio::test(start_paused = true)]
async fn an_idle_worker_rests_once() {
    let mut peer = Peer::start(Settings { idle_timeout: Some(Duration::from_secs(5)), ..Settings::default() });
    sleep(Duration::from_secs(60)).await;
    peer.send(work(1, 20_000)).await;
    sleep(Duration::from_secs(60)).await;
    assert_eq!(peer.fake.events(), ["started", "rested"]);
}

#[tokio::test(start_paused = true)]
async fn a_scripts_calls_finish_after_its_input_ends() {
    let mut peer = plain().await;
    for (id, ms) in [(1, 8000), (2, 8000), (3, 600_000)] {
        peer.send(work(id, ms)).await;
    }
    peer.input.shutdown().await.unwrap();
    assert_eq!(text(&peer.next().await), "1");
    assert_eq!(text(&peer.next().await), "2");
    assert_eq!(peer.next().await["result"]["isError"], true);
    assert_eq!(peer.next().await, Value::Null);
    assert_eq!(peer.fake.events()[3..], ["dropped", "closed"]);
}

#[tokio::test(start_paused = true)]
async fn a_client_that_leaves_during_a_call_is_not_kept_waiting() {
    let mut peer = plain().await;
    peer.send(work(1, 5000)).await;
    sleep(Duration::from_secs(2)).await;
    peer.input.shutdown().await.unwrap();
    assert_eq!(peer.next().await["result"]["isError"], true);
}
