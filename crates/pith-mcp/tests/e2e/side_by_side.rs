//! Several servers on one browser.

use serde_json::json;

use crate::client::shows;
use crate::owner::{Owner, guest, selecting};
use crate::site::Site;
use crate::terminal::{Terminal, eventually};

#[test]
fn servers_see_none_of_each_others_tabs_popups_and_downloads() {
    let page = "<a href=/popup target=_blank>Open</a><a download=a.txt href='data:,x'>Save</a>";
    let site = Site::new(&[("/ann", page), ("/popup", "A popup"), ("/bob", "<button>Go</button>"), ("/own", "Letter")]);
    let terminal = Terminal::new();
    let owner = Owner::new(&terminal, &site, "/own");
    let start = |flags| guest(&terminal, &site, &owner.endpoint(), flags);
    let (mut ann, mut bob, mut cyd) = (start(&[]), start(&[]), start(&["--isolated"]));
    cyd.open(&site.url("/ann"));
    ann.open(&site.url("/ann"));
    bob.open(&site.url("/bob"));

    shows(&cyd.ok("click", json!({"target": "Save"})), "downloaded .pith/a.txt");
    shows(&ann.ok("click", json!({"target": "Save"})), r#"downloaded "a.txt" to the browser's own folder"#);
    shows(&ann.ok("click", json!({"target": "Open"})), "A popup");
    let clicked = bob.ok("click", json!({"target": "Go"}));
    assert!(!clicked.contains("download") && !clicked.contains("tab"), "{clicked}");
    let lists = [&mut ann, &mut bob, &mut cyd].map(|client| client.ok("tabs", json!({"action": "list"})));
    assert_eq!(lists.each_ref().map(|list| list.lines().count()), [3, 2, 1], "{lists:?}");

    // A tab of the user's is for one agent at a time.
    shows(&ann.ok("tabs", selecting(&lists[0], "/own")), "Letter");
    shows(&bob.refused("tabs", selecting(&lists[1], "/own")), "another agent is working in tab");
    drop(ann);
    shows(&bob.ok("tabs", selecting(&lists[1], "/own")), "Letter");
    drop((bob, cyd));
    eventually(|| owner.addresses() == [site.url("/own")]);
}
