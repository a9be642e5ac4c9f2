use serde_json::json;
use tokio::io::{AsyncReadExt, AsyncWriteExt};

use super::*;
use crate::mcp::fake::Fake;

fn options() -> Http {
    Http {
        host: "localhost".into(),
        port: 0,
        allowed_hosts: vec![],
        token: None,
        max_clients: 2,
        shared_context: false,
    }
}

struct Server {
    address: String,
    fake: Fake,
}

struct Got {
    status: u16,
    head: String,
    body: String,
}

impl Got {
    fn json(&self) -> Value {
        serde_json::from_str(&self.body).unwrap_or_else(|_| panic!("not JSON: {}", self.body))
    }

    fn text(&self, block: usize) -> String {
        self.json()["result"]["content"][block]["text"].as_str().unwrap_or_default().into()
    }
}

type Headers<'a> = &'a [(&'a str, &'a str)];

impl Server {
    async fn start(options: Http) -> Self {
        let (listener, fake) = (Listener::bind(&options).await.unwrap(), Fake::default());
        let address = listener.url().trim_start_matches("http://").trim_end_matches("/mcp").into();
        let service = Arc::new(fake.clone());
        tokio::spawn(
            async move { serve(service, &Settings::default(), &options, listener, std::future::pending()).await },
        );
        Self { address, fake }
    }

    async fn begin(&self, line: &str, headers: Headers<'_>, body: &str) -> TcpStream {
        let length = body.len().to_string();
        let accept = ("Accept", "application/json, text/event-stream");
        let usual = [("Host", "localhost"), ("Content-Type", "application/json"), accept, ("Content-Length", &length)];
        let usual = usual.iter().filter(|(name, _)| headers.iter().all(|(given, _)| given != name));
        let head: String = headers.iter().chain(usual).map(|(name, value)| format!("{name}: {value}\r\n")).collect();
        let mut stream = TcpStream::connect(&self.address).await.unwrap();
        stream.write_all(format!("{line} HTTP/1.1\r\nConnection: close\r\n{head}\r\n{body}").as_bytes()).await.unwrap();
        stream
    }

    async fn send(&self, line: &str, headers: Headers<'_>, body: &str) -> Got {
        let mut all = String::new();
        self.begin(line, headers, body).await.read_to_string(&mut all).await.unwrap();
        let (head, body) = all.split_once("\r\n\r\n").unwrap();
        Got { status: head[9..12].parse().unwrap(), head: head.into(), body: body.into() }
    }

    async fn initialize(&self, headers: Headers<'_>) -> Got {
        self.send("POST /mcp", headers, &request("initialize", json!({"protocolVersion": "2025-06-18"}))).await
    }

    async fn open(&self) -> String {
        let head = self.initialize(&[]).await.head;
        head.lines().find_map(|line| line.strip_prefix("mcp-session-id: ")).unwrap().into()
    }

    async fn work(&self, session: &str) -> Got {
        self.send("POST /mcp", &[(legacy::SESSION, session)], &request("tools/call", json!({"name": "work"}))).await
    }

    async fn modern_work(&self, arguments: Value) -> Got {
        self.send("POST /mcp", MODERN_CALL, &modern("tools/call", json!({"name": "work", "arguments": arguments})))
            .await
    }

    /// Sends a call and leaves its response unread.
    async fn begin_work(&self, session: &str, params: Value) -> TcpStream {
        self.begin("POST /mcp", &[(legacy::SESSION, session)], &request("tools/call", params)).await
    }

    async fn until(&self, event: &str) {
        self.until_count(event, 1).await;
    }

    async fn until_count(&self, event: &str, count: usize) {
        let seen = async {
            while self.fake.events().iter().filter(|seen| *seen == event).count() < count {
                tokio::time::sleep(Duration::from_millis(5)).await;
            }
        };
        tokio::time::timeout(Duration::from_secs(20), seen).await.unwrap_or_else(|_| panic!("never {event}"));
    }
}

const MODERN_CALL: Headers = &[(VERSION, wire::MODERN), ("Mcp-Method", "tools/call"), ("Mcp-Name", "work")];

fn request(method: &str, params: Value) -> String {
    wire::request(json!(1), method, params).to_string()
}

fn modern(method: &str, mut params: Value) -> String {
    params["_meta"] = json!({META_VERSION: wire::MODERN, wire::META_CAPABILITIES: {}});
    request(method, params)
}

#[tokio::test]
async fn sessions_are_apart_and_end_on_delete() {
    let server = Server::start(options()).await;
    let (a, b) = (server.open().await, server.open().await);
    assert_eq!(
        [server.work(&a).await.text(0), server.work(&a).await.text(0), server.work(&b).await.text(0)],
        ["1", "2", "1"]
    );
    let initialized = wire::notification("notifications/initialized", json!({})).to_string();
    assert_eq!(server.send("POST /mcp", &[(legacy::SESSION, &a)], &initialized).await.status, 202);
    assert_eq!(server.send("DELETE /mcp", &[(legacy::SESSION, &a)], "").await.status, 200);
    assert_eq!(server.fake.events().last().unwrap(), "closed");
    assert_eq!((server.work(&a).await.status, server.work(&b).await.text(0)), (404, "2".into()));
}

#[tokio::test]
async fn malformed_requests_get_their_status() {
    let server = Server::start(options()).await;
    let (session, ping) = (server.open().await, request("ping", json!({})));
    let cases: [(&str, Headers, &str, u16); 8] = [
        ("POST /mcp", &[], &ping, 400),
        ("POST /mcp", &[], "{", 400),
        ("POST /mcp", &[(legacy::SESSION, &session)], "7", 400),
        ("POST /mcp", &[(legacy::SESSION, &session), (VERSION, "1999-01-01")], &ping, 400),
        ("POST /mcp", &[("Content-Type", "text/plain")], "", 415),
        ("POST /mcp", &[("Content-Length", "99000000")], "", 413),
        ("GET /mcp", &[], "", 405),
        ("GET /sse", &[], "", 404),
    ];
    for (line, headers, body, status) in cases {
        let got = server.send(line, headers, body).await;
        assert_eq!(got.status, status, "{line} {headers:?} {body}");
        assert!(got.json()["error"]["message"].is_string());
    }
}

#[tokio::test]
async fn foreign_hosts_and_origins_are_refused() {
    let server = Server::start(Http { allowed_hosts: vec!["Gate.test".into()], ..options() }).await;
    for (header, status) in [
        (("Host", "127.0.0.1:9"), 200),
        (("Host", "[::1]:9"), 200),
        (("Host", "gate.test:443"), 200),
        (("Host", "other.test"), 403),
        (("Host", "localhost.other.test"), 403),
        (("Origin", "http://localhost:6274"), 200),
        (("Origin", "https://gate.test"), 200),
        (("Origin", "http://other.test"), 403),
        (("Origin", "null"), 403),
    ] {
        assert_eq!(server.initialize(&[header]).await.status, status, "{header:?}");
    }
    let any = Server::start(Http { allowed_hosts: vec!["*".into()], ..options() }).await;
    assert_eq!(any.initialize(&[("Host", "other.test")]).await.status, 200);
    assert_eq!(any.initialize(&[("Origin", "http://other.test")]).await.status, 403);
}

#[tokio::test]
async fn a_token_is_checked_and_other_addresses_need_one() {
    let server = Server::start(Http { token: Some("sesame".into()), ..options() }).await;
    assert!(server.initialize(&[]).await.head.contains("www-authenticate: Bearer"));
    for (value, status) in
        [("Bearer sesame", 200), ("bearer sesame", 200), ("Bearer sesam", 401), ("Basic sesame", 401)]
    {
        assert_eq!(server.initialize(&[("Authorization", value)]).await.status, status, "{value}");
    }
    assert!(matches!(
        Listener::bind(&Http { host: "0.0.0.0".into(), ..options() }).await,
        Err(listen::ListenError::NoToken(_))
    ));
}

#[tokio::test]
async fn the_cap_counts_browsers_and_a_client_that_left_gives_way() {
    let server = Server::start(options()).await;
    let mut sessions = Vec::new();
    for _ in 0..10 {
        sessions.push(server.open().await);
    }
    let mut stream = server.begin("GET /mcp", &[(legacy::SESSION, &sessions[0])], "").await;
    stream.read_u8().await.unwrap();
    assert_eq!([server.work(&sessions[0]).await.text(0), server.work(&sessions[1]).await.text(0)], ["1", "1"]);
    assert!(server.work(&sessions[2]).await.text(0).contains("--max-clients"));
    stream.shutdown().await.unwrap();
    stream.read_to_end(&mut Vec::new()).await.unwrap();
    assert_eq!(server.work(&sessions[2]).await.text(0), "1");
    server.until("rested").await;
}

#[tokio::test(start_paused = true)]
async fn idle_clients_give_way_and_dormant_sessions_are_forgotten() {
    let rules = Rules { max_clients: 1, idle: None, ask_roots: false, shared: false };
    let sessions = Sessions::new(Arc::new(Fake::default()), rules);
    let open = |id: &str| {
        let session = sessions.create(id.into());
        sessions.keep(&session);
        session
    };
    open("busy").client.queue.submit(Default::default(), 0, None).await;
    let waiting = open("waiting");
    tokio::time::sleep(Duration::from_secs(1)).await;
    (0..sessions::MAX_DORMANT).for_each(|number| drop(open(&number.to_string())));
    assert!(sessions.find("busy").is_some() && sessions.find("waiting").is_none());
    assert!(sessions.admit(&waiting).is_err());
    tokio::time::sleep(Duration::from_secs(300)).await;
    assert!(sessions.admit(&waiting).is_ok());
}

#[tokio::test]
async fn progress_turns_the_reply_into_a_stream() {
    let server = Server::start(options()).await;
    let call = request("tools/call", json!({"name": "work", "_meta": {"progressToken": 5}}));
    let got = server.send("POST /mcp", &[(legacy::SESSION, &server.open().await)], &call).await;
    let events: Vec<_> = got.body.lines().filter(|line| line.starts_with("data: ")).collect();
    assert!(got.head.contains("text/event-stream"));
    assert!(
        events.len() == 3 && events[1].contains("\"progress\":2") && events[2].contains("\"result\""),
        "{events:?}"
    );
}

#[tokio::test]
async fn modern_clients_are_kept_apart_by_a_handle() {
    let server = Server::start(options()).await;
    let headers = [(VERSION, wire::MODERN), ("Mcp-Method", "tools/list")];
    let listed = server.send("POST /mcp", &headers, &modern("tools/list", json!({}))).await.json();
    assert_eq!(listed["result"]["tools"][0]["inputSchema"]["properties"]["session"]["type"], "string");
    let handle = server.modern_work(json!({})).await.text(1).split('"').nth(1).unwrap().to_owned();
    assert_eq!(server.modern_work(json!({"session": null})).await.text(0), "1");
    let again = server.modern_work(json!({"session": handle})).await;
    assert_eq!([again.text(0), again.text(1)], ["2", ""]);
    assert!(server.modern_work(json!({"session": "s1"})).await.text(0).contains("expired"));
    assert!(server.modern_work(json!({})).await.text(0).contains("--max-clients"));
}

#[tokio::test]
async fn modern_headers_must_match_the_body() {
    let server = Server::start(options()).await;
    let call = modern("tools/call", json!({"name": "work"}));
    for index in 0..3 {
        let (mut wrong, mut missing) = (MODERN_CALL.to_vec(), MODERN_CALL.to_vec());
        wrong[index].1 = "other";
        missing.remove(index);
        for headers in [wrong, missing] {
            let got = server.send("POST /mcp", &headers, &call).await;
            assert_eq!((got.status, &got.json()["error"]["code"]), (400, &json!(-32020)), "{headers:?}");
        }
    }
    let encoded = [MODERN_CALL[0], MODERN_CALL[1], ("Mcp-Name", "=?base64?d29yaw==?=")];
    assert_eq!(server.send("POST /mcp", &encoded, &call).await.text(0), "1");
    let future = [(VERSION, "2099-01-01"), MODERN_CALL[1], MODERN_CALL[2]];
    let got = server.send("POST /mcp", &future, &call.replace(wire::MODERN, "2099-01-01")).await;
    assert_eq!((got.status, &got.json()["error"]["code"]), (400, &json!(-32022)));
    let got = server.send("POST /mcp", &[MODERN_CALL[0], ("Mcp-Method", "ping")], &modern("ping", json!({}))).await;
    assert_eq!((got.status, &got.json()["error"]["code"]), (404, &json!(-32601)));
}

#[tokio::test]
async fn a_disconnect_cancels_only_in_the_modern_revision() {
    let server = Server::start(options()).await;
    let (session, slow) = (server.open().await, |ms| json!({"name": "work", "arguments": {"ms": ms}}));
    let stream = server.begin("POST /mcp", &[(legacy::SESSION, &session)], &request("tools/call", slow(200))).await;
    server.until("started").await;
    drop(stream);
    assert_eq!(server.work(&session).await.text(0), "2");

    let server = Server::start(options()).await;
    let stream = server.begin("POST /mcp", MODERN_CALL, &modern("tools/call", slow(600_000))).await;
    server.until("started").await;
    drop(stream);
    server.until("closed").await;
    assert_eq!(server.fake.events(), ["started", "dropped", "closed"]);
}

#[tokio::test]
async fn more_heavy_calls_than_cores_leave_the_other_clients_answered() {
    let heavy_clients = 2 * std::thread::available_parallelism().unwrap().get() + 1;
    let server = Server::start(Http { max_clients: heavy_clients + 1, ..options() }).await;
    let mut heavy = Vec::new();
    for _ in 0..heavy_clients {
        let session = server.open().await;
        let stream = server.begin_work(&session, json!({"name": "work", "arguments": {"block": true}})).await;
        heavy.push((session, stream));
    }
    server.until_count("started", heavy_clients).await;
    assert_eq!(server.work(&server.open().await).await.text(0), "1");
    let pinged = server.send("POST /mcp", &[(legacy::SESSION, &heavy[0].0)], &request("ping", json!({}))).await;
    assert_eq!(pinged.json()["result"], json!({}));
    server.fake.unblock();
    for (_, mut stream) in heavy {
        let mut response = String::new();
        stream.read_to_string(&mut response).await.unwrap();
        assert!(response.contains(r#""text":"1""#), "{response}");
    }
}

#[tokio::test]
async fn a_worker_whose_heavy_call_is_cancelled_closes_once_that_has_stopped() {
    let server = Server::start(options()).await;
    let session = server.open().await;
    let _call = server.begin_work(&session, json!({"name": "work", "arguments": {"block": true, "ms": 600_000}})).await;
    server.until("started").await;
    let _delete = server.begin("DELETE /mcp", &[(legacy::SESSION, &session)], "").await;
    while server.send("POST /mcp", &[(legacy::SESSION, &session)], &request("ping", json!({}))).await.status != 404 {}
    server.fake.unblock();
    server.until("closed").await;
    assert_eq!(server.fake.events(), ["started", "unblocked", "dropped", "closed"]);
}

#[tokio::test]
async fn a_client_that_stops_reading_is_refused_until_it_has_caught_up() {
    let server = Server::start(options()).await;
    let (behind, other) = (server.open().await, server.open().await);
    // Far more than a socket's buffers take. With a progress token the response is an event stream.
    let arguments = json!({"pad": 2 * crate::mcp::backlog::MAX_UNREAD});
    for meta in [json!({}), json!({"progressToken": 1})] {
        let mut unread =
            server.begin_work(&behind, json!({"name": "work", "arguments": arguments, "_meta": meta})).await;
        // Past the head and any progress, and into the reply.
        unread.read_exact(&mut [0; 2000]).await.unwrap();
        assert!(server.work(&behind).await.text(0).starts_with("Not run: 16 MB of earlier replies are unread"));
        assert!(server.work(&other).await.text(0).parse::<u8>().is_ok());
        unread.read_to_end(&mut Vec::new()).await.unwrap();
        assert!(server.work(&behind).await.text(0).parse::<u8>().is_ok());
    }
}

#[tokio::test]
async fn in_a_shared_context_each_client_has_a_worker_which_it_leaves_to_the_next() {
    let server = Server::start(Http { shared_context: true, max_clients: 1, ..options() }).await;
    let (a, b) = (server.open().await, server.open().await);
    assert_eq!(server.work(&a).await.text(0), "1");
    assert_eq!(server.work(&a).await.text(0), "2");
    assert_eq!(server.work(&b).await.text(0), "1");
    server.send("DELETE /mcp", &[(legacy::SESSION, &a)], "").await;
    assert_eq!(server.work(&server.open().await).await.text(0), "3");
    for count in ["1", "2"] {
        let modern = server.modern_work(json!({})).await;
        assert_eq!([modern.text(0), modern.text(1)], [count, ""]);
    }
}
