//! A short random walk over a page that is large enough to be captured in parts.

#[path = "../../benches/walk/walker.rs"]
mod walker;

use crate::site::Site;

#[tokio::test]
async fn a_random_walk_finds_no_fault() {
    let (site, output) = (Site::new(&[("/", include_str!("walk.html"))]), tempfile::tempdir().unwrap());
    let (proxy, folder) = (site.url(""), output.path().to_str().unwrap());
    let mut flags = vec!["--isolated", "--proxy-server", &proxy, "--output-dir", folder];
    let program = std::env::var("PITH_TEST_BROWSER").ok();
    flags.extend(program.iter().flat_map(|path| ["--executable-path", path]));
    let mut walker = walker::Walker::new(pith_mcp::Browser::new(flags).unwrap(), vec![site.url("/")], 1);
    walker.step().await;
    // Each of these changes the page in a way of its own, which chance might not reach.
    let targets = "Reslot Move Define Seal Adopt Dress Dress Edit Rewrite Rewrite Repoint Lend Route Fade Wash \
        Compact Add Rotate Rename Log Inner Preset Restyle Hook Arm More Terms Road Lock Framed";
    for target in targets.split(' ') {
        walker.take("click", serde_json::json!({"target": target})).await;
    }
    assert_eq!(walker.tally.refused, 0);
    for _ in 0..100 {
        walker.step().await;
    }
    walker.browser.close().await;
    let tally = walker.tally;
    assert!(tally.faults.is_empty(), "{}", tally.faults.join("\n"));
    assert!(tally.compared > 60 && tally.refused < 50, "{tally:?}");
}
