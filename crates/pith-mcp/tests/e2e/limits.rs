//! The limits that docs/limits.md states.

use regex::Regex;
use serde_json::json;

use crate::client::{Client, shows};
use crate::site::Site;
use crate::terminal::Terminal;

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");

#[test]
fn each_stated_limit_is_the_one_in_the_code() {
    let read = |path: &str| std::fs::read_to_string(format!("{ROOT}/{path}")).unwrap_or_else(|_| panic!("no {path}"));
    let stated = Regex::new(r#"\[([\d,]+)[^\]]*\]\(\.\./(\S+) "(\w+)"\)"#).unwrap();
    let page = read("docs/limits.md");
    assert_eq!(stated.find_iter(&page).count(), page.matches("](../crates").count());
    for (_, [figure, path, name]) in stated.captures_iter(&page).map(|found| found.extract()) {
        let defined = Regex::new(&format!(r"const {name}\b[^=]*=\D*(\d[\d_]*)")).unwrap();
        let value = defined.captures(&read(path)).map(|found| found[1].replace('_', ""));
        assert_eq!(value, Some(figure.replace(',', "")), "{name} in {path}");
    }
}

#[test]
fn a_run_of_too_many_steps_is_refused_whole() {
    let site = Site::new(&[]);
    let steps = vec![json!({"tool": "navigate", "url": site.url("/")}); 61];
    shows(&Client::new(&Terminal::new(), &site, &[]).refused("run", json!({"steps": steps})), "60 steps");
    assert!(site.state().requested.is_empty());
}
