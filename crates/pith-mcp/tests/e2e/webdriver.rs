//! `--webdriver`: each kind of socket drives the browser, and every session is given back.

use serde_json::json;

use crate::client::{Client, server, shows};
use crate::hub::{Hub, Socket, State, closed_port};
use crate::site::Site;
use crate::terminal::{Terminal, eventually};

const DESK: &str = "<h1>Front desk</h1><button onclick=\"out.textContent = 'Rang at ' + innerWidth\">Ring</button>\
    <label>Letter <input type=file onchange=\"files[0].text().then(t => out.textContent = `${files[0].type}: ${t}`)\">\
    </label><p id=out></p>";

struct Rig {
    hub: Hub,
    site: Site,
    terminal: Terminal,
}

impl Rig {
    fn new(state: State) -> Self {
        let terminal = Terminal::new();
        Self { hub: Hub::new(&terminal, state), site: Site::new(&[("/", DESK)]), terminal }
    }

    fn client_of(&self, address: &str, flags: &[&str]) -> Client {
        let mut command = server(&self.terminal, &self.site, flags);
        command.args(["--no-sandbox", "--webdriver", &format!("http://{address}")]);
        Client::start(command.env_remove("PLAYWRIGHT_MCP_BROWSER"))
    }

    fn client(&self, flags: &[&str]) -> Client {
        self.client_of(&self.hub.address, flags)
    }

    /// How many sessions were granted, and how many of them are still held.
    fn sessions(&self) -> (usize, usize) {
        let state = self.hub.state();
        (state.granted, state.held.len())
    }

    fn refusal(&self, client: &mut Client) -> String {
        client.refused("navigate", json!({"url": self.site.url("/")}))
    }
}

#[test]
fn each_kind_of_socket_drives_the_browser() {
    // BiDi is asked for only after a session without it has proved of no use.
    for (socket, granted) in [(Socket::Debugger, 1), (Socket::Relayed, 1), (Socket::BidiOnly, 2)] {
        let rig = Rig::new(State { socket, ..State::default() });
        let mut client = rig.client(&["--cdp-timeout", "40000"]);
        shows(&client.open(&rig.site.url("/")), "Front desk");
        shows(&client.ok("click", json!({"target": "Ring"})), "Rang at 1280");
        rig.terminal.write("letter.txt", "Grüße");
        client.ok("click", json!({"target": "Letter"}));
        client.ok("file_upload", json!({"paths": ["letter.txt"]}));
        client.ok("wait_for", json!({"text": "text/plain: Grüße"}));
        assert_eq!(client.ok("tabs", json!({"action": "list"})).matches(" <").count(), 1);
        assert_eq!(rig.sessions(), (granted, 1));
        drop(client);
        assert_eq!(rig.sessions(), (granted, 0));
    }
}

#[test]
fn closing_and_idling_give_the_session_back() {
    let rig = Rig::new(State::default());
    let mut client = rig.client(&["--idle-timeout", "3000"]);
    client.open(&rig.site.url("/"));
    client.ok("close", json!({}));
    eventually(|| rig.sessions() == (1, 0));
    client.open(&rig.site.url("/"));
    eventually(|| rig.sessions() == (2, 0));
}

#[test]
fn a_session_that_comes_too_late_is_given_back() {
    let rig = Rig::new(State { full: true, ..State::default() });
    let mut impatient = rig.client(&["--cdp-timeout", "500"]);
    shows(&rig.refusal(&mut impatient), "gave no browser in 0.5 s; it may be full");
    let mut cancelling = rig.client(&[]);
    let going = cancelling.send("navigate", json!({"url": rig.site.url("/")}));
    eventually(|| rig.hub.state().asked == 2);
    cancelling.cancel(going);
    cancelling.request("ping", json!({}));
    rig.hub.state().full = false;
    eventually(|| rig.sessions() == (2, 0));
}

#[test]
fn a_failure_part_way_gives_the_session_back() {
    let rig = Rig::new(State { socket: Socket::Nothing, ..State::default() });
    let mut client = rig.client(&["--cdp-timeout", "40000"]);
    shows(&rig.refusal(&mut client), "it must offer BiDi or CDP");
    eventually(|| rig.sessions() == (2, 0));
    rig.hub.state().socket = Socket::Debugger;
    let mut client = rig.client(&["--grant-permissions", "telepathy"]);
    shows(&rig.refusal(&mut client), "--grant-permissions");
    eventually(|| rig.sessions() == (3, 0));
}

#[test]
fn a_grid_that_refuses_or_is_away_is_explained() {
    let rig = Rig::new(State { refusing: true, password: Some("Basic YW5uOnBAc3M="), ..State::default() });
    shows(&rig.refusal(&mut rig.client_of(&closed_port(), &[])), "cannot be reached");
    shows(&rig.refusal(&mut rig.client(&[])), "wants other credentials");
    let said = rig.refusal(&mut rig.client_of(&format!("ann:p%40ss@{}", rig.hub.address), &[]));
    shows(&said, "New session request timed out");
    assert!(!said.contains("ann:"), "{said}");
}
