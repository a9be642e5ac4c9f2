//! The flags that Chromium gets on each system.

use super::{flags, flags_on};
use crate::System;
use crate::options::Launch;

#[test]
fn each_system_gets_its_own_flags_and_a_grid_gets_them_all() {
    let launch = Launch { args: vec!["--disable-features=Mine".into()], ..Launch::default() };
    for (words, wanted) in [
        ("--do-not-de-elevate", [false, false, true]),
        ("--edge-skip-compat-layer-relaunch", [false, false, true]),
        ("--disable-stack-profiler", [false, false, true]),
        (",TcpPortRandomizationWin,Mine", [false, false, true]),
        ("--disable-edgeupdater", [false, true, false]),
        ("--disable-updater-scheduler", [false, true, false]),
        (",msForceBrowserSignIn,", [true, true, true]),
    ] {
        assert_eq!(System::ALL.map(|system| flags_on(&[system], &launch).join(" ").contains(words)), wanted, "{words}");
        assert!(flags(&launch).join(" ").contains(words), "{words}");
    }
    assert_eq!(flags(&launch).iter().filter(|flag| flag.starts_with("--disable-features=")).count(), 1);
}
