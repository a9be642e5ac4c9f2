//! A browser that is a snap. A script stands in for it, which starts the real one and notes what it was given.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use serde_json::json;

use crate::client::{Client, on_firefox, server, shows};
use crate::site::Site;
use crate::terminal::{Terminal, ran};

fn script(terminal: &Terminal, name: &str, body: &str) {
    terminal.write(name, format!("#!/bin/sh\n{body}\n"));
    fs::set_permissions(terminal.path(name), fs::Permissions::from_mode(0o755)).unwrap();
}

/// As on Ubuntu, the command on `PATH` is a script that starts the snap.
fn install_snap(terminal: &Terminal, body: &str) {
    script(terminal, "snap/bin/web", body);
    script(terminal, "bin/chromium", &format!("exec {} \"$@\"", terminal.path("snap/bin/web").display()));
}

#[test]
fn a_snap_works_in_its_own_folder() {
    let (terminal, site) = (Terminal::new(), Site::new(&[("/", "<a href='data:,rope' download=stock.csv>Stock</a>")]));
    let installed =
        || pith_browser::find::installed().into_iter().find(|(name, _)| (name == "firefox") == on_firefox());
    let real = std::env::var_os("PITH_TEST_BROWSER").map(Into::into).or_else(|| Some(installed()?.1)).unwrap();
    install_snap(&terminal, &format!("echo \"$@\" >given\nexec {} \"$@\"", real.display()));
    let mut command = server(&terminal, &site, &["--executable-path", "bin/chromium"]);
    let mut client = Client::start(command.env("HOME", terminal.path("home")));
    client.open(&site.url("/"));
    client.ok("click", json!({"target": "Stock"}));
    assert_eq!(terminal.read(".pith/stock.csv"), "rope");
    let common = terminal.path("home/snap/web/common/pith");
    shows(&terminal.read("given"), &common.join("profiles").to_string_lossy());
    assert!(common.read_dir().unwrap().flatten().any(|entry| entry.path().join("pith.lock").exists()));
}

#[test]
fn another_copy_is_preferred_to_a_snap() {
    let terminal = Terminal::new();
    install_snap(&terminal, "exit 1");
    script(&terminal, "bin/chromium-browser", "exit 1");
    let mut doctor = terminal.command(&["doctor", "--executable-path", "none"]);
    let found = format!("Found chromium at {}\n", terminal.path("bin/chromium-browser").display());
    shows(&ran(doctor.env("PATH", terminal.path("bin"))).out, &found);
}

#[test]
fn a_profile_that_may_not_be_written_is_not_called_in_use() {
    let (terminal, site) = (Terminal::new(), Site::new(&[]));
    install_snap(&terminal, "echo 'Failed to create SingletonLock: Permission denied (13)' >&2; exit 21");
    let mut command = server(&terminal, &site, &["--executable-path", "bin/chromium", "--user-data-dir", ".hidden"]);
    let mut client = Client::start(command.env("HOME", terminal.path("home")));
    shows(&client.refused("navigate", json!({"url": site.url("/")})), "may not write to its profile");
}
