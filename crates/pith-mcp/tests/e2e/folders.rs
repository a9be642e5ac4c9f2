//! A client's folders: its root, and a server that is started where it should not write.

use std::fs;
use std::path::PathBuf;

use pith_session::files::real;
use serde_json::json;

use crate::client::{Client, server, shows};
use crate::site::Site;
use crate::terminal::Terminal;

fn site() -> Site {
    let desk = "<a href='data:,rope' download=stock.csv>Stock</a><p id=out></p>\
        <label>Letter <input type=file onchange='files[0].text().then(text => out.textContent = text)'></label>";
    let sign_in = "<script>document.cookie = 'who=sam; max-age=9999'</script>Welcome";
    let who = "<body><script>document.write(`Here is ${document.cookie || 'nobody'}`)</script>";
    Site::new(&[("/", desk), ("/in", sign_in), ("/who", who)])
}

/// Where desktop clients start their servers.
fn system_folder() -> PathBuf {
    if cfg!(windows) { std::env::var_os("SystemRoot").unwrap().into() } else { "/".into() }
}

fn upload(client: &mut Client, name: &str) -> String {
    client.ok("file_upload", json!({"target": "Letter", "paths": [name]}))
}

#[track_caller]
fn is_confined(client: &mut Client, terminal: &Terminal) {
    terminal.write("private.txt", "mine");
    shows(&client.refused("snapshot", json!({"filename": terminal.path("elsewhere.md")})), "outside");
    let private = json!({"target": "Letter", "paths": [terminal.path("private.txt")]});
    shows(&client.refused("file_upload", private), "outside");
    assert!(!terminal.path("elsewhere.md").exists());
}

#[test]
fn files_and_flows_start_from_the_first_root() {
    let (terminal, site) = (Terminal::new(), site());
    terminal.write("project/cv.txt", "Ten years at sea");
    let mut command = server(&terminal, &site, &["--isolated", "--caps", "config"]);
    let mut client = Client::with_root(command.current_dir(system_folder()), Some(&terminal.path("project")));
    client.open(&site.url("/"));
    shows(&upload(&mut client, "cv.txt"), "Ten years at sea");
    client.ok("flow", json!({"action": "save", "name": "apply"}));
    shows(&terminal.read("project/pith-flows/apply.toml"), "\"cv.txt\"");
    client.ok("flow", json!({"action": "run", "name": "apply"}));
    let downloaded = client.ok("click", json!({"target": "Stock"}));
    assert!(downloaded.contains(".pith/stock.csv") && !downloaded.contains("project"), "{downloaded}");
    assert_eq!(terminal.read("project/.pith/stock.csv"), "rope");
    client.ok("take_screenshot", json!({"filename": "a.png"}));
    assert!(terminal.path("project/a.png").is_file());
    let output = json!(real(&terminal.path("project/.pith"))).to_string();
    shows(&client.ok("get_config", json!({})), &output);
    is_confined(&mut client, &terminal);
}

#[cfg(unix)]
#[test]
fn a_flow_names_its_files_from_a_root_that_is_a_link() {
    let (terminal, site) = (Terminal::new(), site());
    terminal.write("project/cv.txt", "Ten years at sea");
    std::os::unix::fs::symlink("project", terminal.path("link")).unwrap();
    let mut client = Client::with_root(&mut server(&terminal, &site, &["--isolated"]), Some(&terminal.path("link")));
    client.open(&site.url("/"));
    upload(&mut client, &terminal.path("link/cv.txt").to_string_lossy());
    client.ok("flow", json!({"action": "save", "name": "apply"}));
    shows(&terminal.read("project/pith-flows/apply.toml"), "\"cv.txt\"");
}

#[test]
fn in_a_system_folder_files_go_to_one_of_our_own_even_if_that_is_the_root() {
    let (terminal, site, system) = (Terminal::new(), site(), system_folder());
    let mut client = Client::with_root(server(&terminal, &site, &["--isolated"]).current_dir(&system), Some(&system));
    client.open(&site.url("/"));
    let kept = real(&terminal.path("data/output/stock.csv"));
    shows(&client.ok("click", json!({"target": "Stock"})), &kept.to_string_lossy());
    shows(&upload(&mut client, "stock.csv"), "rope");
    client.ok("take_screenshot", json!({"filename": "a.png"}));
    client.ok("flow", json!({"action": "save", "name": "stock"}));
    assert!(kept.with_file_name("a.png").is_file() && kept.with_file_name("pith-flows").is_dir());
    shows(&client.refused("snapshot", json!({"filename": "../profiles/x.md"})), "outside");
    is_confined(&mut client, &terminal);
}

#[cfg(unix)]
#[test]
fn a_read_only_folder_is_read_and_new_files_go_to_our_own() {
    use std::os::unix::fs::PermissionsExt;

    let (terminal, site) = (Terminal::new(), site());
    terminal.write("project/cv.txt", "Ten years at sea");
    let set_mode = |mode| fs::set_permissions(terminal.path("project"), fs::Permissions::from_mode(mode)).unwrap();
    set_mode(0o555);
    let mut client = Client::start(server(&terminal, &site, &["--isolated"]).current_dir(terminal.path("project")));
    client.open(&site.url("/"));
    shows(&upload(&mut client, "cv.txt"), "Ten years at sea");
    client.ok("click", json!({"target": "Stock"}));
    shows(&client.ok("snapshot", json!({"filename": "page.md"})), "data/output/page.md");
    assert_eq!(terminal.read("data/output/stock.csv"), "rope");
    assert_eq!(terminal.path("project").read_dir().unwrap().count(), 1);
    is_confined(&mut client, &terminal);
    set_mode(0o755);
}

#[test]
fn each_root_has_a_profile_unless_the_first_release_made_one_for_them_all() {
    let (terminal, site) = (Terminal::new(), site());
    let visit = |root: Option<&str>, page| {
        let root = root.map(|root| terminal.path(root)).inspect(|root| fs::create_dir_all(root).unwrap());
        Client::with_root(&mut server(&terminal, &site, &[]), root.as_deref()).open(&site.url(page))
    };
    visit(None, "/in");
    let first = terminal.path("data/profiles").read_dir().unwrap().next().unwrap().unwrap().path();
    shows(&visit(Some("shop"), "/who"), "Here is nobody");
    // Without this file it is a profile as that release made it.
    fs::remove_file(first.join("pith.project")).unwrap();
    shows(&visit(Some("shop"), "/who"), "Here is who=sam");
}
