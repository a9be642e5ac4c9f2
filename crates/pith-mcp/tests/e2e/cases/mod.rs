//! Cases as data: each TOML file here is a topic, whose cases share a server. README.md has the format.

mod format;
mod run;

use std::path::Path;

use format::Topic;
use run::Stage;

use crate::client::on_firefox;

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/e2e/cases");

fn run_topic(name: &str) {
    let topic = Topic::read(&Path::new(FOLDER).join(name).with_extension("toml"));
    let wanted = std::env::var("CASE").unwrap_or_default();
    let (mut common, mut failed) = (None, Vec::new());
    for case in topic.case.iter().filter(|case| case.name.contains(&wanted)) {
        if let Some(why) = case.not_firefox.as_ref().filter(|_| on_firefox()) {
            println!("not for Firefox: {} ({why})", case.name);
            continue;
        }
        let mut stage =
            case.flags.as_ref().map_or_else(|| common.take(), |_| None).unwrap_or_else(|| Stage::new(&topic, case));
        match stage.play(&topic, case) {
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
    blocking capabilities dialogs digests errors files frames grids input limits reading refs running secrets seeing
    settings storms tabs targets waiting widgets
}
