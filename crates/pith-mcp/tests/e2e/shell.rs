//! The tools as shell commands.

use std::process::Stdio;

use serde_json::{Value, json};

use crate::terminal::{Terminal, eventually, ran};

const HTML: &str = "<title>Till</title><label>Email <input></label>\
    <button onclick=\"out.textContent = 'Total ' + ++this.value\">Add</button><p id=out>";

fn page() -> String {
    format!("data:text/html,{HTML}")
}

fn parse(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}

#[test]
fn commands_share_a_browser_until_it_is_closed() {
    let terminal = Terminal::new();
    assert!(terminal.ok(&["open", &page()]).contains("button \"Add\" [e2]"));
    assert!(terminal.ok(&["click", "e2"]).contains("Total 1"));
    terminal.write("steps.json", r#"[{"tool": "click", "target": "Add"}, {"tool": "click", "target": "Add"}]"#);
    terminal.ok(&["run", "steps.json"]);
    terminal.ok(&["type", "Email", "--", "--hunter2"]);
    let found = parse(&terminal.ok(&["find", "Total", "--json"]));
    assert!(found["ok"] == true && found["text"].as_str().unwrap().contains("Total 3"), "{found}");
    assert!(terminal.ok(&["snapshot", "--compact=false"]).contains("--hunter2"));
    assert!(!terminal.ok(&["--session", &terminal.session("other"), "tabs", "list"]).contains("Till"));

    let account = parse(&terminal.ok(&["stats", "--json", "--session", &terminal.session("main")]));
    assert_eq!((&account["tools"]["browser_click"]["calls"], &account["toolList"]), (&json!(1), &json!(0)));
    assert_eq!(terminal.ok(&["close"]), "Closed.\n");
    assert_eq!(terminal.ok(&["close"]), "No session is open.\n");
    assert!(terminal.log().contains("browser_type: ") && !terminal.log().contains("hunter2"));
}

#[test]
fn exit_codes_tell_a_failed_call_from_a_wrong_command() {
    let terminal = Terminal::new();
    for wrong in
        [&["click"][..], &["click", "Sign", "in"], &["run", "none.json"], &["clik"], &["open", "x", "--budget", "a"]]
    {
        let ran = terminal.run(wrong);
        assert!(ran.code == Some(2) && ran.out.is_empty() && !ran.err.is_empty(), "{wrong:?}: {ran:?}");
    }
    assert_eq!(terminal.ok(&["close"]), "No session is open.\n");
    terminal.ok(&["open", &page(), "--budget", "500"]);
    let failed = terminal.run(&["click", "e999"]);
    assert!(failed.code == Some(1) && failed.out.is_empty() && failed.err.contains("e999"), "{failed:?}");
    let failed = terminal.run(&["click", "e999", "--json"]);
    assert_eq!((failed.code, &parse(&failed.out)["ok"]), (Some(1), &json!(false)));
    terminal.ok(&["snapshot", "--budget", "500"]);
    let refused = terminal.run(&["snapshot", "--budget", "600"]);
    assert!(refused.code == Some(2) && refused.err.contains("pith close"), "{refused:?}");
}

#[test]
fn a_file_name_starts_from_the_commands_own_folder() {
    let (terminal, elsewhere) = (Terminal::new(), Terminal::new());
    terminal.ok(&["open", &page()]);
    ran(terminal.command(&["snapshot", "--filename", "page.txt"]).current_dir(elsewhere.path("")));
    assert!(elsewhere.read("page.txt").contains("Email"));
}

#[test]
fn first_commands_at_once_start_one_session() {
    let terminal = Terminal::new();
    let count = ["eval", "() => window.count = (window.count ?? 0) + 1"];
    let children: Vec<_> = (0..4).map(|_| terminal.command(&count).stdout(Stdio::null()).spawn().unwrap()).collect();
    assert!(children.into_iter().all(|mut child| child.wait().unwrap().success()));
    assert!(terminal.ok(&count).contains('5'));
}

#[test]
fn killing_a_command_cancels_its_call() {
    let terminal = Terminal::new();
    terminal.ok(&["open", &page()]);
    eventually(|| {
        let mut waiting = terminal.command(&["wait-for", "--time", "30"]).spawn().unwrap();
        std::thread::sleep(std::time::Duration::from_millis(300));
        waiting.kill().and_then(|()| waiting.wait()).unwrap();
        terminal.ok(&["snapshot"]);
        terminal.log().lines().any(|line| line.contains("browser_wait_for") && line.ends_with("failed"))
    });
}

#[test]
fn an_idle_session_ends() {
    let terminal = Terminal::new();
    terminal.ok(&["open", &page(), "--idle-timeout", "200"]);
    eventually(|| terminal.log().contains("Session "));
    assert_eq!(terminal.ok(&["close"]), "No session is open.\n");
}

#[cfg(target_os = "linux")]
#[test]
fn the_socket_is_its_owners_alone_and_a_killed_session_is_replaced() {
    use std::fs;
    use std::os::unix::fs::{MetadataExt, PermissionsExt};

    let terminal = Terminal::new();
    terminal.ok(&["open", &page()]);
    let folder = terminal.path(&format!("pith-{}", terminal.path("").metadata().unwrap().uid()));
    let socket = folder.join(format!("{}.sock", terminal.session("main")));
    assert_eq!([&folder, &socket].map(|path| path.metadata().unwrap().mode() & 0o777), [0o700, 0o600]);
    let process = terminal.log().split(['[', ']']).nth(1).unwrap().to_owned();
    assert_eq!(ran(std::process::Command::new("sh").args(["-c", "kill -KILL $0", &process])).code, Some(0));
    eventually(|| std::os::unix::net::UnixStream::connect(&socket).is_err());
    assert!(terminal.ok(&["open", &page()]).contains("Till"));
    terminal.ok(&["close"]);
    fs::set_permissions(&folder, fs::Permissions::from_mode(0o777)).unwrap();
    let refused = terminal.run(&["snapshot"]);
    assert!(refused.code == Some(3) && refused.err.contains("not yours alone"), "{refused:?}");
}

#[test]
fn look_shows_a_file_and_keeps_no_profile() {
    let terminal = Terminal::new();
    terminal.write("my page.html", HTML);
    assert!(terminal.ok(&["look", "my page.html"]).contains("textbox \"Email\""));
    assert!(!terminal.path("data/profiles").exists());
}

#[test]
fn doctor_opens_a_page_or_says_what_to_fix() {
    let terminal = Terminal::new();
    assert!(terminal.ok(&["doctor"]).contains("Opened a page"));
    let sick = terminal.run(&["doctor", "--executable-path", "./none"]);
    assert!(sick.code == Some(1) && sick.out.contains("FIX") && sick.out.contains("--executable-path"), "{sick:?}");
}

#[test]
fn every_command_has_help_and_completions() {
    let terminal = Terminal::new();
    let (reference, script) = (terminal.ok(&["tools"]), terminal.ok(&["completions", "bash"]));
    let commands: Vec<_> =
        reference.lines().filter_map(|line| line.strip_prefix("`pith ")?.split([' ', '`']).next()).collect();
    assert!(commands.contains(&"cookie-list"));
    for command in commands {
        assert!(terminal.ok(&[command, "--help"]).contains(&format!("Usage: pith {command}")));
        assert!(script.contains(&format!("pith,{command})")), "{command}");
    }
}

#[test]
fn the_tool_reference_is_current() {
    let (page, printed) = (concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/tools.md"), Terminal::new().ok(&["tools"]));
    if std::env::var_os("UPDATE_DOCS").is_some() {
        return std::fs::write(page, printed).unwrap();
    }
    let current = std::fs::read_to_string(page).unwrap().replace("\r\n", "\n") == printed;
    assert!(current, "docs/tools.md is out of date: run UPDATE_DOCS=1 cargo test");
}
