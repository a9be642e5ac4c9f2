//! Cases as data: each TOML file here is a topic, whose cases share a server. README.md has the format.

mod format;
mod run;

use std::path::Path;

use format::Topic;
use run::Stage;

use crate::client::on_firefox;

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/e2e/cases");

const GAPS: &str = "firefox-gaps.tsv";

/// The names of the cases that must fail on Firefox.
fn firefox_gaps() -> Vec<String> {
    let listed = std::fs::read_to_string(Path::new(FOLDER).join(GAPS)).unwrap();
    listed.lines().map(|line| line.split_once('\t').expect("a name, a tab and the reason").0.into()).collect()
}

#[test]
fn every_gap_is_a_case() {
    let paths = Path::new(FOLDER).read_dir().unwrap().map(|entry| entry.unwrap().path());
    let topics = paths.filter(|path| path.extension().unwrap() == "toml").map(|path| Topic::read(&path));
    let names: Vec<String> = topics.flat_map(|topic| topic.case).map(|case| case.name).collect();
    firefox_gaps().iter().for_each(|gap| assert!(names.contains(gap), "{GAPS} lists {gap:?}"));
}

fn run_topic(name: &str) {
    let topic = Topic::read(&Path::new(FOLDER).join(name).with_extension("toml"));
    let wanted = std::env::var("CASE").unwrap_or_default();
    let (mut common, mut failed, gaps) = (None, Vec::new(), firefox_gaps());
    for case in topic.case.iter().filter(|case| case.name.contains(&wanted)) {
        let gap = on_firefox() && gaps.contains(&case.name);
        let mut stage =
            case.flags.as_ref().map_or_else(|| common.take(), |_| None).unwrap_or_else(|| Stage::new(&topic, case));
        match stage.play(&topic, case) {
            Err(_) if gap => {}
            Ok(()) if gap => failed.push(format!("PASSED {name}: {}\ntake it out of {GAPS}\n", case.name)),
            Err(fault) => failed.push(format!("FAILED {name}: {}\n{fault}\n", case.name)),
            Ok(()) if case.flags.is_none() => common = Some(stage.cleared()),
            Ok(()) => {}
        }
    }
    assert!(failed.is_empty(), "\n{}", failed.join("\n"));
}

macro_rules! topics {
    ($($name:ident)*) => {
        $(#[test] fn $name() { run_topic(stringify!($name)) })*

        #[test]
        fn every_file_is_a_topic() {
            for path in Path::new(FOLDER).read_dir().unwrap().map(|entry| entry.unwrap().path()) {
                let listed = [$(concat!(stringify!($name), ".toml")),*].iter().any(|name| path.ends_with(name));
                assert!(listed || path.extension().unwrap() != "toml", "add {path:?} to the topics");
            }
        }
    };
}

topics! {
    answers
    blocking
    bound_secrets
    capabilities
    delivery
    dialogs
    digests
    errors
    fields
    files
    frames
    grids
    input
    inspect
    limits
    looks
    moving
    names
    operable
    pdfs
    reading
    records
    refs
    rows
    running
    screens
    scripts
    secrets
    seeing
    settings
    steps
    storms
    tabs
    targets
    text_parts
    unseen
    waiting
    walls
    widgets
}
