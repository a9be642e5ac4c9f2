//! Keeps the tables in docs/configuration.md equal to the settings.

use super::setting::{PREFIX, Setting};
use super::table::SECTIONS;

const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/configuration.md");
const MARK: &str = "<!-- The rest is generated: UPDATE_DOCS=1 cargo test -->\n";

fn row(setting: &Setting) -> String {
    let flag =
        (!setting.flag.is_empty()).then(|| format!("`--{}`", format!("{} {}", setting.flag, setting.value).trim()));
    let variable = (!setting.variable.is_empty()).then(|| format!("`{PREFIX}{}`", setting.variable));
    let names: Vec<_> = flag.into_iter().chain(variable).collect();
    let keys: Vec<_> = setting.keys.iter().map(|key| format!("`{key}`")).collect();
    format!("| {} | {} | {} |\n", names.join(", "), keys.join(", "), setting.help.replace('*', "\\*"))
}

#[test]
fn the_docs_list_every_setting() {
    let page = std::fs::read_to_string(PAGE).unwrap().replace("\r\n", "\n");
    let mut expected = format!("{}{MARK}", page.split_once(MARK).unwrap().0);
    for (heading, settings) in SECTIONS.iter() {
        expected +=
            &format!("\n## {heading}\n\n| Flag or variable | Config key | Meaning (default) |\n| --- | --- | --- |\n");
        expected.extend(settings.iter().map(row));
    }
    if std::env::var_os("UPDATE_DOCS").is_some() {
        return std::fs::write(PAGE, expected).unwrap();
    }
    assert!(page == expected, "docs/configuration.md is out of date: run UPDATE_DOCS=1 cargo test");
}
