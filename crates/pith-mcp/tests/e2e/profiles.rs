//! Profiles and saved state: who stays signed in.

use serde_json::json;

use crate::client::{Client, on_firefox, server, shows};
use crate::site::Site;
use crate::terminal::{Terminal, eventually};

fn site() -> Site {
    let sign_in = "<script>document.cookie = 'who=sam; max-age=9999'; localStorage.cart = 'kettle'</script>Welcome";
    let who =
        "<body><script>document.write(`Here is ${document.cookie || 'nobody'} with ${localStorage.cart}`)</script>";
    Site::new(&[("/in", sign_in), ("/", who)])
}

#[test]
fn the_usual_profile_lasts_and_a_second_server_leaves_it_alone() {
    let (terminal, site) = (Terminal::new(), site());
    let start = || Client::start(&mut server(&terminal, &site, &[]));
    let mut first = start();
    first.open(&site.url("/in"));
    let beside = start().open(&site.url("/"));
    shows(&beside, "Here is nobody");
    shows(&beside, "in use");
    drop(first);
    shows(&start().open(&site.url("/")), "Here is who=sam with kettle");
    shows(&Client::new(&terminal, &site, &[]).open(&site.url("/")), "Here is nobody");
}

#[test]
fn a_named_profile_is_refused_while_in_use_and_usable_after_a_crash() {
    let (terminal, site) = (Terminal::new(), site());
    let start = || Client::start(&mut server(&terminal, &site, &["--user-data-dir", "profile"]));
    let (mut first, mut second) = (start(), start());
    first.open(&site.url("/in"));
    first.ok("close", json!({}));
    first.open(&site.url("/"));
    shows(&second.refused("navigate", json!({"url": site.url("/")})), "in use");
    first.server.kill().unwrap();
    drop(first);
    shows(&second.open(&site.url("/")), "Here is who=sam with kettle");
}

#[test]
fn session_cookies_outlast_a_restart_and_a_kill_until_they_are_removed() {
    let (terminal, site) = (Terminal::new(), site());
    let start = || Client::start(&mut server(&terminal, &site, &["--user-data-dir", "profile"]));
    let set = |client: &mut Client, cookie: &str| {
        client.open(&site.url("/"));
        client.ok("evaluate", json!({"function": format!("() => document.cookie = '{cookie}'")}));
    };
    set(&mut start(), "sid=first");
    let mut second = start();
    shows(&second.open(&site.url("/")), "Here is sid=first with");
    set(&mut second, "sid=second");
    eventually(|| terminal.read("profile/pith-session-cookies.json").contains("second"));
    second.server.kill().unwrap();
    drop(second);
    let mut third = start();
    shows(&third.open(&site.url("/")), "Here is sid=second with");
    set(&mut third, "sid=; max-age=0");
    third.ok("close", json!({}));
    shows(&third.open(&site.url("/")), "Here is nobody");
}

#[test]
fn a_partitioned_cookie_is_saved_restored_and_removed() {
    let (terminal, site) = (Terminal::new(), site());
    let mut first = Client::new(&terminal, &site, &["--caps", "storage"]);
    first.open(&site.url("/"));
    first.ok("evaluate", json!({"function": "() => document.cookie = 'part=1; Secure; SameSite=None; Partitioned'"}));
    first.ok("storage_state", json!({"filename": "state.json"}));
    // Only Chromium has this mark, and older files lack it.
    let saved = terminal.read("state.json");
    assert_eq!(saved.contains(r#""_crHasCrossSiteAncestor": false"#), !on_firefox(), "{saved}");
    terminal.write("older.json", saved.replace("_crHasCrossSiteAncestor", "unknown"));
    for file in ["state.json", "older.json"].into_iter().filter(|_| !on_firefox()) {
        let mut next = Client::new(&terminal, &site, &["--caps", "storage", "--storage-state", file]);
        shows(&next.open(&site.url("/")), "Here is part=1");
        shows(&next.ok("cookie_clear", json!({})), "removed 1 cookie");
        shows(&next.open(&site.url("/")), "Here is nobody");
    }
}

#[test]
fn a_cookie_that_the_browser_refuses_is_named() {
    let (terminal, site) = (Terminal::new(), site());
    let too_long = "x".repeat(5000);
    terminal.write("cookies.txt", format!("a.test FALSE / FALSE 0 good 1\na.test FALSE / FALSE 0 huge {too_long}"));
    let mut client = Client::new(&terminal, &site, &["--storage-state", "cookies.txt"]);
    shows(&client.refused("snapshot", json!({})), r#"refuses the cookie "huge" of a.test"#);
}

#[test]
fn saved_state_is_private_and_signs_the_next_server_in() {
    let (terminal, site) = (Terminal::new(), site());
    let mut first = Client::new(&terminal, &site, &["--caps", "storage"]);
    first.open(&site.url("/in"));
    first.ok("storage_state", json!({"filename": "state.json"}));
    #[cfg(unix)]
    assert_eq!(std::os::unix::fs::MetadataExt::mode(&terminal.path("state.json").metadata().unwrap()) & 0o77, 0);
    let mut second = Client::new(&terminal, &site, &["--storage-state", "state.json"]);
    shows(&second.open(&site.url("/")), "Here is who=sam with kettle");
}

#[test]
fn a_secret_that_is_too_short_is_warned_of_by_its_name() {
    let (terminal, site) = (Terminal::new(), Site::new(&[]));
    terminal.write("secrets.env", "CARD=915\nKEY=mauve-otter-81");
    let mut command = crate::client::server(&terminal, &site, &["--secrets", "secrets.env"]);
    let output = command.stdin(std::process::Stdio::null()).stderr(std::process::Stdio::piped()).output().unwrap();
    let stderr = String::from_utf8_lossy(&output.stderr);
    shows(&stderr, "CARD is too short");
    assert!(!stderr.contains("915") && !stderr.contains("KEY"), "{stderr}");
}

#[test]
fn no_file_of_ours_holds_a_secret() {
    let (terminal, site) = (Terminal::new(), Site::new(&[("/", "<form><input name=q aria-label=Key></form>")]));
    terminal.write("secrets.env", "KEY='mauve otter/81'");
    let mut client = Client::new(&terminal, &site, &["--secrets", "secrets.env", "--save-session"]);
    client.open(&site.url("/"));
    client.ok("type", json!({"target": "Key", "text": "mauve otter/81", "submit": true}));
    client.ok("type", json!({"target": "Key", "text": "KEY"}));
    for tool in ["snapshot", "network_requests", "console_messages", "read"] {
        client.ok(tool, json!({"filename": format!(".pith/{tool}.txt")}));
    }
    drop(client);
    let files =
        terminal.path(".pith").read_dir().unwrap().map(|file| std::fs::read_to_string(file.unwrap().path()).unwrap());
    let all = files.collect::<String>() + &terminal.log();
    shows(&all, "?q=<secret>KEY</secret>");
    assert!(!all.contains("otter"), "{all}");
}
