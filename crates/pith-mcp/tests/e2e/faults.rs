//! Crashes, signals, cancellation, and a machine that runs short.

use std::fs;
use std::process::Command;

use serde_json::json;

use crate::client::{Client, server, shows};
use crate::site::{Page, Site};
use crate::terminal::{Terminal, eventually};

const DESK: &str = "<h1>Front desk</h1><button onclick=\"log('ring'); out.textContent = 'The bell rang'\">Ring</button>\
    <button onclick=\"log('leave')\">Leave</button><p id=out></p>";

/// A server with the desk open.
fn at_the_desk() -> (Client, Site, Terminal) {
    let (terminal, site) = (Terminal::new(), Site::new(&[("/", DESK)]));
    let mut client = Client::new(&terminal, &site, &[]);
    client.open(&site.url("/"));
    (client, site, terminal)
}

fn about(pid: u32, file: &str) -> String {
    fs::read(format!("/proc/{pid}/{file}")).map(|bytes| String::from_utf8_lossy(&bytes).into()).unwrap_or_default()
}

/// The processes that the server has started, and theirs.
fn descendants(client: &Client) -> Vec<u32> {
    let pids = fs::read_dir("/proc").unwrap().filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok());
    let parent = |pid| about(pid, "stat").rsplit_once(") ")?.1.split(' ').nth(1)?.parse::<u32>().ok();
    let pairs: Vec<(u32, u32)> = pids.filter_map(|pid| Some((pid, parent(pid)?))).collect();
    let (mut found, mut at) = (vec![client.server.id()], 0);
    while let Some(&next) = found.get(at) {
        found.extend(pairs.iter().filter(|(_, parent)| *parent == next).map(|(pid, _)| pid));
        at += 1;
    }
    assert!(found.len() > 2, "no browser runs");
    found.split_off(1)
}

fn signal(name: &str, pids: &[u32]) {
    Command::new("sh")
        .args(["-c", "kill -s \"$@\"", "sh", name])
        .args(pids.iter().map(u32::to_string))
        .output()
        .unwrap();
}

fn all_end(pids: &[u32]) {
    eventually(|| pids.iter().all(|&pid| about(pid, "cmdline").is_empty()));
}

/// Caps the server alone, since its browser is already running.
fn cap(client: &Client, limit: &str) {
    assert!(
        Command::new("prlimit").args([limit, "--pid", &client.server.id().to_string()]).status().unwrap().success()
    );
}

fn names_in(terminal: &Terminal, folder: &str) -> Vec<String> {
    let entries = terminal.path(folder).read_dir().into_iter().flatten().flatten();
    entries.map(|entry| entry.file_name().to_string_lossy().into()).collect()
}

#[test]
fn a_killed_browser_is_reported_and_replaced() {
    let (mut client, site, _terminal) = at_the_desk();
    let browser = descendants(&client);
    signal("KILL", &browser);
    all_end(&browser);
    shows(&client.refused("click", json!({"target": "e1"})), "browser has ended");
    client.open(&site.url("/"));
    client.refused("click", json!({"target": "e1"}));
    shows(&client.ok("click", json!({"target": "Ring"})), "The bell rang");

    let waiting = client
        .send("run", json!({"steps": [{"tool": "click", "target": "Leave"}, {"tool": "wait_for", "text": "Never"}]}));
    eventually(|| site.state().logged.contains(&"leave".into()));
    signal("KILL", &descendants(&client));
    shows(&client.reply(waiting).text, "browser has ended");
    shows(&client.open(&site.url("/")), "Front desk");
}

#[test]
fn a_crashed_page_is_reported_and_replaced() {
    let (mut client, site, _terminal) = at_the_desk();
    let draws = |pid: &u32| {
        Some(about(*pid, "cmdline"))
            .is_some_and(|line| line.contains("--type=renderer") || line.contains("isForBrowser"))
    };
    let renderers: Vec<u32> = descendants(&client).into_iter().filter(draws).collect();
    signal("KILL", &renderers);
    all_end(&renderers);
    shows(&client.refused("click", json!({"target": "Ring"})), "crashed");
    shows(&client.open(&site.url("/")), "lost");
    shows(&client.ok("click", json!({"target": "Ring"})), "The bell rang");
}

/// Freezes the browser and opens the desk, which must take another. Gives the reply.
fn freeze_and_return(client: &mut Client, site: &Site) -> String {
    let browser = descendants(client);
    signal("STOP", &browser);
    let reply = client.attempt("navigate", json!({"url": site.url("/")}));
    signal("CONT", &browser);
    shows(&reply.text, "Front desk");
    all_end(&browser);
    reply.text
}

#[test]
fn a_frozen_browser_is_replaced() {
    let (mut client, site, _terminal) = at_the_desk();
    shows(&freeze_and_return(&mut client, &site), "lost");
}

#[test]
fn a_browser_that_froze_with_no_tab_is_replaced() {
    let (mut client, site, _terminal) = at_the_desk();
    client.ok("tabs", json!({"action": "close"}));
    freeze_and_return(&mut client, &site);
}

#[test]
fn a_cancelled_restore_stops() {
    let (terminal, site) = (Terminal::new(), Site::new(&[("/", DESK)]));
    let origin =
        |at| json!({"origin": format!("http://s{at}.test"), "localStorage": [{"name": "key", "value": "kept"}]});
    terminal
        .write("state.json", json!({"cookies": [], "origins": (0..200).map(origin).collect::<Vec<_>>()}).to_string());
    let mut client = Client::new(&terminal, &site, &["--caps", "storage"]);
    client.open(&site.url("/"));
    let restoring = client.send("set_storage_state", json!({"filename": "state.json"}));
    std::thread::sleep(std::time::Duration::from_millis(300));
    client.cancel(restoring);
    client.open("http://s199.test/");
    shows(&client.ok("evaluate", json!({"function": "() => `${localStorage.length} entries`"})), "0 entries");
    assert_eq!(client.ok("tabs", json!({"action": "list"})).matches(" <").count(), 1);
}

#[test]
fn however_the_server_ends_nothing_stays() {
    let (terminal, site) = (Terminal::new(), Site::new(&[("/", DESK)]));
    // What the killed one leaves is removed by the next.
    for end in ["KILL", "TERM", "INT", "HUP", "end of input"] {
        let mut client = Client::new(&terminal, &site, &[]);
        client.open(&site.url("/"));
        let browser = descendants(&client);
        if end != "end of input" {
            signal(end, &[client.server.id()]);
            all_end(&[client.server.id()]);
        }
        drop(client);
        all_end(&browser);
        assert!(end == "KILL" || names_in(&terminal, "tmp").is_empty(), "{end}: {:?}", names_in(&terminal, "tmp"));
    }
}

#[test]
fn a_cancelled_call_stops_acting_and_its_changes_are_told_later() {
    let (mut client, site, _terminal) = at_the_desk();
    let steps = json!([{"tool": "click", "target": "Ring"}, {"tool": "wait_for", "text": "Go on"}, {"tool": "click", "target": "Leave"}]);
    let run = client.send("run", json!({"steps": steps}));
    eventually(|| site.state().logged == ["ring"]);
    client.cancel(run);
    let next = client.ok("evaluate", json!({"function": "() => document.body.append('Go on')"}));
    shows(&next, "The bell rang");
    client.ok("wait_for", json!({"time": 0.5}));
    assert_eq!(site.state().logged, ["ring"]);
    assert!(!client.progress.is_empty());

    site.state().pages.insert("/never".into(), Page { gated: true, ..Page::default() });
    let going = client.send("navigate", json!({"url": site.url("/never")}));
    eventually(|| site.state().requested.contains(&"127.0.0.1/never".into()));
    client.cancel(going);
    shows(&client.ok("snapshot", json!({})), "The bell rang");
}

#[test]
fn a_call_cancelled_while_the_browser_starts_leaves_one_browser_and_one_tab() {
    let (terminal, site) = (Terminal::new(), Site::new(&[("/", DESK)]));
    let origin = json!({"origin": site.url(""), "localStorage": [{"name": "key", "value": "kept"}]});
    terminal.write("state.json", json!({"cookies": [], "origins": [origin]}).to_string());
    for flags in [["--user-data-dir", "profile"], ["--storage-state", "state.json"]] {
        let mut client = Client::start(&mut server(&terminal, &site, &flags));
        // Each try lasts a little longer, so that some are cut in each stage of starting, on any machine.
        let mut wait = 5;
        while site.state().requested.is_empty() {
            let going = client.send("navigate", json!({"url": site.url("/")}));
            std::thread::sleep(std::time::Duration::from_millis(wait));
            client.cancel(going);
            wait += wait / 2;
            assert!(wait < 30_000, "the page was never asked for");
        }
        shows(&client.open(&site.url("/")), "Front desk");
        assert_eq!(client.ok("tabs", json!({"action": "list"})).matches(" <").count(), 1);
        drop(client);
        assert_eq!(names_in(&terminal, "tmp"), [""; 0]);
        site.state().requested.clear();
    }
}

#[test]
fn a_tab_that_a_cancelled_call_opened_is_no_popup() {
    let (terminal, site) = (Terminal::new(), Site::new(&[("/", DESK)]));
    let mut client = Client::new(&terminal, &site, &["--caps", "storage"]);
    client.open(&site.url("/"));
    for (tool, arguments) in [("storage_state", json!({})), ("tabs", json!({"action": "new"}))] {
        for wait in [2, 10, 30] {
            let opening = client.send(tool, arguments.clone());
            std::thread::sleep(std::time::Duration::from_millis(wait));
            client.cancel(opening);
            let reply = client.open(&site.url("/"));
            assert!(reply.contains("Front desk") && !reply.contains("new tab"), "{tool}: {reply}");
        }
        let tabs = client.ok("tabs", json!({"action": "list"})).matches(" <").count();
        assert!(tool == "tabs" || tabs == 1, "{tabs} tabs");
    }
}

#[test]
fn after_a_malformed_message_the_server_reads_on() {
    let (mut client, _site, _terminal) = at_the_desk();
    for line in ["{\"jsonrpc\": ", "[]", "7", &"[".repeat(100_000), &"x".repeat(17 << 20)] {
        client.write(line);
        assert!(client.answer(0)["error"]["code"].is_i64());
    }
    shows(&client.ok("click", json!({"target": "Ring"})), "The bell rang");
}

#[test]
fn a_full_disk_leaves_no_half_written_file() {
    let (terminal, site) = (Terminal::new(), Site::new(&[("/", &format!("<p>{}", "word ".repeat(20_000)))]));
    let mut client = Client::new(&terminal, &site, &[]);
    client.open(&site.url("/"));
    terminal.write("out/page.md", "as it was");
    cap(&client, "--fsize=2000");
    for (tool, name) in [("read", "page.md"), ("snapshot", "tree.yml"), ("take_screenshot", "page.png")] {
        shows(&client.refused(tool, json!({"filename": format!("out/{name}")})), "cannot write");
    }
    assert_eq!(
        (names_in(&terminal, "out"), terminal.read("out/page.md")),
        (vec!["page.md".into()], "as it was".into())
    );
    shows(&client.ok("snapshot", json!({})), "word");
}

#[test]
fn folders_that_cannot_be_written_are_named() {
    let (terminal, site) = (Terminal::new(), Site::new(&[("/", "<a href=data:,sum download=sum.txt>Get</a>")]));
    // Not even root can write there.
    let mut client = Client::new(&terminal, &site, &["--output-dir", "/proc/out", "--data-dir", "/proc/data"]);
    client.open(&site.url("/"));
    shows(&client.ok("click", json!({"target": "Get"})), "cannot write /proc/out/sum.txt");
    let mut client = Client::start(server(&terminal, &site, &["--isolated"]).env("TMPDIR", "/proc/tmp"));
    shows(&client.refused("navigate", json!({"url": site.url("/")})), "TMPDIR");
    let mut client = Client::start(&mut server(&terminal, &site, &["--user-data-dir", "/proc/profile"]));
    shows(&client.refused("navigate", json!({"url": site.url("/")})), "/proc/profile");
}

#[test]
fn a_browser_that_does_not_start_is_explained() {
    let (terminal, site) = (Terminal::new(), Site::new(&[]));
    let mut client = Client::new(&terminal, &site, &["--executable-path", "/bin/false"]);
    shows(&client.refused("navigate", json!({"url": "about:blank"})), "did not start");
    assert_eq!(names_in(&terminal, "tmp"), [""; 0]);
}

#[test]
fn pages_past_the_limits_fit_under_a_memory_cap() {
    let (mut client, site, _terminal) = at_the_desk();
    cap(&client, "--data=700000000");
    let mut open = |script: &str| {
        let body = format!("<h1>Start</h1><div id=at></div><script>{script}</script>");
        site.state().pages.insert("/large".into(), Page { body, ..Page::default() });
        let view = client.open(&site.url("/large"));
        let replies = [json!({}), json!({"filename": "all.csv"})].map(|arguments| client.attempt("read", arguments));
        assert!(view.len() <= 8000 && replies.iter().all(|reply| reply.text.len() <= 8000), "{script}");
        view
    };
    let merged = "`<table><tr>${'<td colspan=1000 rowspan=65534>x'.repeat(20)}${'<tr><td>y'.repeat(150)}</table>`";
    shows(&open(&format!("at.innerHTML = {merged}")), "Start");
    let far = "<div role=grid aria-rowcount=4000000000 aria-colcount=4000000000>\
        <div role=row aria-rowindex=3999999999><div role=gridcell aria-colindex=3999999999>far</div></div></div>";
    shows(&open(&format!("at.innerHTML = '{far}'")), "far");
    let named = "`<a href='/${'x'.repeat(1000000)}' aria-label='${'y '.repeat(1000000)}'>z</a>`";
    shows(&open(&format!("document.title = 'long '.repeat(400000); at.innerHTML = {named}")), "Start");
    // Whether the browser lays this out in time depends on the machine.
    let long = open("at.textContent = 'word '.repeat(7000000)");
    assert!(["incomplete", "not answering", "crashed"].iter().any(|mark| long.contains(mark)), "{long}");
    shows(&client.open(&site.url("/")), "Front desk");
}
