//! `--cdp-endpoint` to a service, or to a browser that does not see our files.

use serde_json::json;

use crate::client::shows;
use crate::gate::{Gate, State};
use crate::owner::{Owner, guest};
use crate::site::{Page, Site};
use crate::terminal::{Terminal, eventually};

#[test]
fn credentials_pass_a_redirect_and_a_refusal_is_quoted_without_them() {
    let (terminal, site) = (Terminal::new(), Site::new(&[("/", "Welcome")]));
    let owner = Owner::new(&terminal, &site, "/");
    let refusal = Some((429, "the quota of key-12345 is used up"));
    let gate = Gate::new(&owner, State { password: Some("Basic YW5uOnBAc3M="), refusal, ..State::default() });
    let start =
        |user| guest(&terminal, &site, &format!("ws://{user}@127.0.0.1:{}/moved?token=key-12345", gate.port), &[]);

    let wrong = start("ann:mauve").refused("snapshot", json!({}));
    shows(&wrong, "HTTP 401: who are you?); check the credentials");
    assert!(!wrong.contains("mauve") && !wrong.contains("key-12345"), "{wrong}");

    let mut client = start("ann:p%40ss");
    shows(&client.refused("snapshot", json!({})), "HTTP 429: the quota of *** is used up");
    gate.state().refusal = None;
    // The page that the service has made ready is the one to look at.
    shows(&client.ok("snapshot", json!({})), "Welcome");
    // A service is paid by the minute, so closing ends the connection.
    client.ok("close", json!({}));
    client.open(&site.url("/"));
    assert_eq!(gate.state().handshakes, 3);
}

#[test]
fn a_page_that_is_still_arriving_when_we_join_is_waited_for() {
    let (terminal, site) = (Terminal::new(), Site::new(&[]));
    let script = Page { gated: true, ..Page::default() };
    let page = Page { body: "<script src=/slow.js></script>Welcome".into(), ..Page::default() };
    site.serve([("/".into(), page), ("/slow.js".into(), script)]);
    let owner = Owner::new(&terminal, &site, "/");
    eventually(|| site.state().requested.iter().any(|request| request.ends_with("/slow.js")));
    let mut client = guest(&terminal, &site, &owner.endpoint(), &[]);

    let view = client.ok("snapshot", json!({}));
    shows(&view, "still busy: the page has not all arrived");
    site.state().released.insert("/slow.js".into());
    shows(&client.ok("wait_for", json!({"text": "Welcome"})), "Welcome");
}

#[test]
fn files_go_by_their_paths_if_the_browser_can_read_them_and_else_as_bytes() {
    let page = "<script>const show = (how, event, [file]) => (event.preventDefault(), \
        file.text().then(text => out.textContent = `${how} ${text}, ${event.isTrusted ? 'by path' : 'as bytes'}`))</script>\
        <input type=file aria-label=CV onchange=\"show('Chosen', event, files)\"><p id=out></p>\
        <button ondragover='event.preventDefault()' ondrop=\"show('Dropped', event, event.dataTransfer.files)\">Zone</button>";
    let (terminal, site) = (Terminal::new(), Site::new(&[("/", page)]));
    terminal.write("papers/cv.txt", "Ann Lee");
    let owner = Owner::new(&terminal, &site, "/");
    for (hidden_folder, how) in [(None, "by path"), (Some("papers".into()), "as bytes")] {
        let gate = Gate::new(&owner, State { hidden_folder, ..State::default() });
        let mut client = guest(&terminal, &site, &format!("ws://127.0.0.1:{}/moved", gate.port), &[]);
        client.open(&site.url("/"));
        client.ok("click", json!({"target": "input"}));
        client.ok("file_upload", json!({"paths": ["papers/cv.txt"]}));
        client.ok("wait_for", json!({"text": format!("Chosen Ann Lee, {how}")}));
        client.ok("drop", json!({"target": "Zone", "paths": ["papers/cv.txt"]}));
        client.ok("wait_for", json!({"text": format!("Dropped Ann Lee, {how}")}));
    }
}

#[test]
fn a_download_that_we_cannot_reach_is_not_said_to_be_kept() {
    let (terminal, site) = (Terminal::new(), Site::new(&[("/", "<a download=a.txt href='data:,x'>Save</a>")]));
    let owner = Owner::new(&terminal, &site, "/");
    let gate = Gate::new(&owner, State { hidden_folder: Some("downloads".into()), ..State::default() });
    let mut client = guest(&terminal, &site, &format!("ws://127.0.0.1:{}/moved", gate.port), &["--isolated"]);
    client.open(&site.url("/"));
    shows(&client.ok("click", json!({"target": "Save"})), r#""a.txt" was not kept: this browser does not see"#);
}

#[test]
fn a_switch_of_protocols_that_is_no_handshake_is_refused() {
    let (terminal, site) = (Terminal::new(), Site::new(&[("/", "")]));
    let owner = Owner::new(&terminal, &site, "/");
    let gate = Gate::new(&owner, State { refusal: Some((101, "")), ..State::default() });
    let mut client = guest(&terminal, &site, &format!("ws://127.0.0.1:{}/moved", gate.port), &[]);
    shows(&client.refused("snapshot", json!({})), "its answer is no WebSocket handshake");
}
