//! `--cdp-endpoint`: in the user's own browser, we neither close nor block what we did not open.

use serde_json::json;

use crate::client::shows;
use crate::gate::{Gate, State};
use crate::hub::closed_port;
use crate::owner::{Owner, PROFILE, command, guest, selecting};
use crate::site::Site;
use crate::terminal::{Terminal, eventually};

/// Asks a tracker for a picture, again and again.
const OWN: &str = "<title>Own tab</title><p>Unsent letter</p>\
    <script>setInterval(() => new Image().src = 'http://mgid.com/own?' + Date.now(), 100)</script>";

fn has_logged(site: &Site, words: &str) {
    eventually(|| site.state().logged.iter().any(|each| each == words));
}

#[test]
fn the_users_tabs_and_browser_are_left_alone() {
    let (terminal, site) = (Terminal::new(), Site::new(&[("/own", OWN), ("/", "<img src=http://mgid.com/ours>Ours")]));
    let mut owner = Owner::new(&terminal, &site, "/own");
    let asked = |address: &str| site.state().requested.iter().filter(|each| *each == address).count();
    let own_tab_goes_on = || {
        let before = asked("mgid.com/own");
        eventually(|| asked("mgid.com/own") > before + 1);
    };
    own_tab_goes_on();
    let endpoint = owner.endpoint();
    let start = || guest(&terminal, &site, &endpoint, &[]);

    let mut client = start();
    shows(&client.open(&site.url("/")), "Ours");
    assert_eq!(asked("mgid.com/ours"), 0);
    own_tab_goes_on();
    shows(&client.ok("tabs", json!({"action": "select", "index": 0})), "Unsent letter");
    own_tab_goes_on();
    client.refused("tabs", json!({"action": "close"}));
    client.ok("close", json!({}));
    client.open(&site.url("/"));
    drop(client);

    own_tab_goes_on();
    assert!(owner.browser.try_wait().unwrap().is_none());
    let tabs = start().ok("tabs", json!({"action": "list"}));
    assert!(tabs.contains("/own>") && tabs.matches(" <").count() == 1, "{tabs}");
}

#[test]
fn the_users_tabs_are_touched_only_when_selected_and_none_holds_us_up() {
    let site = Site::new(&[
        ("/letter", "<title>Letter</title>Unsent letter<script>log('letter')</script>"),
        ("/stuck", "<script>log('stuck'); setTimeout(() => { for (;;); })</script>"),
        (
            "/frozen",
            "<button onclick='setTimeout(() => textContent = `Thawed`, 10)'>Go</button><script>log('cold')</script>",
        ),
        ("/brief", "Soon closed"),
        ("/saves", "<a id=a download=mine.txt href='data:,x'></a><script>a.click(); log('saved')</script>"),
        ("/", "<a href=/brief>Link</a> Ours"),
    ]);
    let terminal = Terminal::new();
    let owner = Owner::new(&terminal, &site, "/letter");
    let (frozen, brief) = (owner.open(&site.url("/frozen")), owner.open(&site.url("/brief")));
    let stuck = owner.open("http://other.test/stuck");
    ["letter", "cold", "stuck"].iter().for_each(|words| has_logged(&site, words));
    owner.command(Some(&frozen), "Page.setWebLifecycleState", json!({"state": "frozen"}));

    let mut client = guest(&terminal, &site, "chromium", &["--user-data-dir", PROFILE]);
    let first = client.ok("snapshot", json!({}));
    shows(&first, "about:blank");
    shows(&first, "the user has 4 tabs open");
    client.open(&site.url("/"));
    let list = client.ok("tabs", json!({"action": "list"}));
    shows(&list, "(the user's): Letter");
    shows(&client.refused("tabs", selecting(&list, "/stuck")), "does not answer");
    shows(&client.ok("snapshot", json!({})), "Ours");

    // What the user does meanwhile moves no number of the list, and is not reported.
    for id in [brief, stuck] {
        owner.command(None, "Target.closeTarget", json!({"targetId": id}));
    }
    let in_front = owner.open(&site.url("/saves"));
    has_logged(&site, "saved");
    eventually(|| owner.addresses().len() == 4);
    shows(&client.refused("tabs", selecting(&list, "/brief")), "has closed since it was listed");
    let letter = client.ok("tabs", selecting(&list, "/letter"));
    assert!(letter.contains("Unsent letter") && !letter.contains('!'), "{letter}");
    client.ok("tabs", selecting(&list, "/frozen"));
    client.ok("click", json!({"target": "Go"}));
    client.ok("wait_for", json!({"text": "Thawed"}));

    // A link that is opened with the middle button has no opener, and is ours all the same.
    client.ok("tabs", selecting(&list, "(current)"));
    shows(&client.ok("click", json!({"target": "Link", "button": "middle"})), "Soon closed");
    shows(&client.ok("tabs", json!({"action": "list"})), &format!("(current): <{}>", site.url("/brief")));
    assert!(client.attempt("take_screenshot", json!({})).image.is_some());
    let visibility = json!({"expression": "document.visibilityState"});
    assert_eq!(owner.command(Some(&in_front), "Runtime.evaluate", visibility)["result"]["value"], "visible");
    drop(client);
    eventually(|| owner.addresses().len() == 3);
}

#[test]
fn the_users_origin_lists_hold_for_a_link_that_opens_a_tab_and_not_for_the_user() {
    let site = Site::new(&[("/", "<a href=http://other.test/ours>Link</a>"), ("/own", "<script>log('own')</script>")]);
    let terminal = Terminal::new();
    let owner = Owner::new(&terminal, &site, "/");
    let mut client = guest(&terminal, &site, &owner.endpoint(), &["--allowed-origins", "127.0.0.1"]);
    client.open(&site.url("/"));
    shows(&client.ok("click", json!({"target": "Link", "button": "middle"})), "blocked");
    owner.open("http://other.test/own");
    has_logged(&site, "own");
    assert!(!site.state().requested.contains(&"other.test/ours".into()));
}

#[test]
fn a_private_context_neither_reads_nor_changes_the_users_cookies() {
    let who = "<body><script>document.write(`Here is ${document.cookie || 'nobody'}`)</script>";
    let site = Site::new(&[("/in", "<script>document.cookie = 'who=owner'; log('in')</script>"), ("/", who)]);
    let terminal = Terminal::new();
    let owner = Owner::new(&terminal, &site, "/in");
    has_logged(&site, "in");
    terminal.write("cookies.txt", "127.0.0.1\tFALSE\t/\tFALSE\t0\twho\tfile");
    let sees = |flags: &[&str]| guest(&terminal, &site, &owner.endpoint(), flags).open(&site.url("/"));
    shows(&sees(&["--isolated"]), "Here is nobody");
    shows(&sees(&["--storage-state", "cookies.txt"]), "Here is who=file");
    let by_name = |flags: &[&str]| {
        guest(&terminal, &site, "chromium", &[&["--user-data-dir", PROFILE], flags].concat()).open(&site.url("/"))
    };
    shows(&by_name(&["--isolated"]), "Here is nobody");
    shows(&by_name(&["--storage-state", "cookies.txt"]), "Here is who=file");
    shows(&sees(&["--user-data-dir", PROFILE, "--storage-state", "cookies.txt"]), "Here is who=file");
    shows(&sees(&[]), "Here is who=owner");
}

#[test]
fn the_user_is_asked_once() {
    let (terminal, site) = (Terminal::new(), Site::new(&[("/", "Ours"), ("/own", "Own")]));
    let owner = Owner::new(&terminal, &site, "/own");
    let gate = Gate::new(&owner, State { refusal: Some((403, "Connection rejected")), ..State::default() });
    terminal.write("asking/DevToolsActivePort", format!("{}\n/devtools/browser/1", gate.port));
    let start = |flags: &[&str]| guest(&terminal, &site, "chrome", &[&["--user-data-dir", "asking"], flags].concat());
    shows(&start(&[]).refused("snapshot", json!({})), "refused the connection");

    *gate.state() = State { is_asking: true, ..State::default() };
    let mut client = start(&["--cdp-timeout", "5000"]);
    shows(&client.refused("snapshot", json!({})), "ask the user to click Allow");
    shows(client.progress[0]["message"].as_str().unwrap(), "click Allow");
    gate.state().is_asking = false;
    shows(&client.open(&site.url("/")), "Ours");
    client.ok("close", json!({}));
    eventually(|| owner.addresses() == [site.url("/own")]);
    shows(&client.open(&site.url("/")), "Ours");
    let list = client.ok("tabs", json!({"action": "list"}));
    assert_eq!((list.lines().count(), gate.state().handshakes), (2, 1), "{list}");

    // Such a browser has no /json/version.
    shows(&guest(&terminal, &site, &format!("127.0.0.1:{}", gate.port), &[]).open(&site.url("/")), "Ours");
}

#[test]
fn a_browser_that_is_not_there_says_what_to_do() {
    let (terminal, site) = (Terminal::new(), Site::new(&[("/", "Ours")]));
    let refusal = guest(&terminal, &site, &closed_port(), &[]).refused("snapshot", json!({}));
    shows(&refusal, "(connection refused); start it with --remote-debugging-port");

    let mut client = guest(&terminal, &site, "chromium", &["--user-data-dir", PROFILE]);
    let missing = client.refused("snapshot", json!({}));
    shows(&missing, "there is no DevToolsActivePort in");
    shows(&missing, "chrome://inspect/#remote-debugging");
    let owner = Owner::new(&terminal, &site, "/");
    client.open(&site.url("/"));
    drop(owner);
    shows(&client.refused("snapshot", json!({})), "the browser has closed");
    shows(&client.refused("navigate", json!({"url": site.url("/")})), "DevToolsActivePort is stale");
    let _again = Owner::new(&terminal, &site, "/");
    shows(&client.open(&site.url("/")), "Ours");
}

#[test]
fn a_tab_that_the_user_opens_from_a_borrowed_one_stays_theirs() {
    let page = "<button onclick='alert(1)'>Warn</button><a href=/ours target=_blank>Link</a>";
    let (terminal, site) = (Terminal::new(), Site::new(&[("/", "Own"), ("/lent", page), ("/ours", "A popup")]));
    let owner = Owner::new(&terminal, &site, "/");
    let lent = owner.open(&site.url("/lent"));
    let mut client = guest(&terminal, &site, &owner.endpoint(), &[]);
    eventually(|| site.state().requested.contains(&"127.0.0.1/lent".into()));
    let list = client.ok("tabs", json!({"action": "list"}));
    client.ok("tabs", selecting(&list, "/lent"));
    shows(&client.ok("click", json!({"target": "Link"})), "A popup");
    client.ok("tabs", selecting(&list, "/lent"));

    // The page never settles after this click, since the user answers its dialog.
    let mut user = owner.socket(Some(&lent));
    command(&mut user, "Page.enable", json!({}));
    client.ok("click", json!({"target": "Warn"}));
    command(&mut user, "Page.handleJavaScriptDialog", json!({"accept": true}));
    command(&mut user, "Runtime.evaluate", json!({"expression": "void open('/theirs')", "userGesture": true}));
    eventually(|| owner.addresses().contains(&site.url("/theirs")));
    client.ok("close", json!({}));
    eventually(|| !owner.addresses().contains(&site.url("/ours")));
    assert!(owner.addresses().contains(&site.url("/theirs")));
}

#[test]
fn the_users_origin_lists_hold_in_a_borrowed_tab_until_it_is_given_back() {
    let page = "<button onclick=\"fetch('http://other.test/data', {mode: 'no-cors'}).catch(() => log('refused'))\">Get\
        </button><script>log('lent')</script>";
    let site = Site::new(&[("/", "Own"), ("/lent", page), ("/bank", "<script>log('bank')</script>")]);
    let terminal = Terminal::new();
    let owner = Owner::new(&terminal, &site, "/");
    let lent = owner.open(&site.url("/lent"));
    owner.open("http://other.test/bank");
    ["lent", "bank"].iter().for_each(|words| has_logged(&site, words));
    let mut client =
        guest(&terminal, &site, "chromium", &["--user-data-dir", PROFILE, "--blocked-origins", "other.test"]);
    let list = client.ok("tabs", json!({"action": "list"}));
    shows(&client.refused("tabs", selecting(&list, "/bank")), "origins rule out");
    client.ok("tabs", selecting(&list, "/lent"));
    client.ok("click", json!({"target": "Get"}));
    has_logged(&site, "refused");
    let was_asked = || site.state().requested.contains(&"other.test/data".into());
    assert!(!was_asked());
    client.ok("close", json!({}));
    owner.command(Some(&lent), "Runtime.evaluate", json!({"expression": "document.querySelector('button').click()"}));
    eventually(was_asked);
}

#[test]
fn permissions_are_withdrawn_on_closing() {
    let (terminal, site) = (Terminal::new(), Site::new(&[("/", "<script>log('open')</script>"), ("/own", "Own")]));
    let owner = Owner::new(&terminal, &site, "/own");
    let tab = owner.open(&site.url("/"));
    has_logged(&site, "open");
    let query = json!({"expression": "navigator.permissions.query({name: 'geolocation'}).then(it => it.state)", "awaitPromise": true});
    let state = || owner.command(Some(&tab), "Runtime.evaluate", query.clone())["result"]["value"].take();
    let mut client =
        guest(&terminal, &site, "chromium", &["--user-data-dir", PROFILE, "--grant-permissions", "geolocation"]);
    client.open(&site.url("/"));
    assert_eq!(state(), "granted");
    client.ok("close", json!({}));
    assert_eq!(state(), "prompt");
}

#[test]
fn a_question_is_asked_anew_of_a_browser_that_was_started_again() {
    let (terminal, site) = (Terminal::new(), Site::new(&[("/", "Ours")]));
    let owner = Owner::new(&terminal, &site, "/");
    let [old, new] = [(); 2].map(|()| Gate::new(&owner, State { is_asking: true, ..State::default() }));
    let mut client = guest(&terminal, &site, "chrome", &["--user-data-dir", "asking", "--cdp-timeout", "3000"]);
    for gate in [&old, &new] {
        terminal.write("asking/DevToolsActivePort", format!("{}\n/devtools/browser/1", gate.port));
        shows(&client.refused("snapshot", json!({})), "click Allow");
        assert_eq!(gate.state().handshakes, 1);
    }

    // An attempt that has failed between two calls is not the second one's answer.
    *new.state() = State { refusal: Some((403, "")), ..State::default() };
    eventually(|| new.state().refused == 1);
    new.state().refusal = None;
    shows(&client.open(&site.url("/")), "Ours");
}
