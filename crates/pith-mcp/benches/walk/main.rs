//! `cargo bench --bench walk -- ACTIONS SEED START...` walks at random from each start in turn.
//!
//! A start is an address, or the steps of `browser_run` in JSON, as for signing in. Variables set up the browser.
//! The walk presses whatever it finds, so give it only sites whose data can be thrown away.

mod walker;

use std::process::ExitCode;

use walker::Walker;

/// Our own memory in MB, where the system tells.
fn megabytes() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix("RssAnon:"))?;
    Some(line.split_whitespace().next()?.parse::<u64>().ok()? / 1024)
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    let number = |at: usize| arguments.get(at).and_then(|text| text.parse::<usize>().ok());
    let (Some(actions @ 10..), Some(seed), Some(starts @ [_, ..])) = (number(0), number(1), arguments.get(2..)) else {
        eprintln!("usage: cargo bench --bench walk -- ACTIONS SEED START...");
        return ExitCode::FAILURE;
    };
    let output = tempfile::tempdir().expect("a temporary folder");
    let flags = ["--isolated".as_ref(), "--output-dir".as_ref(), output.path().as_os_str()];
    let browser = pith_mcp::Browser::new(flags).expect("valid settings");
    let (mut walker, mut memory) = (Walker::new(browser, starts.to_vec(), seed as u64), Vec::new());
    for done in 1..=actions {
        let known = walker.tally.faults.len();
        walker.step().await;
        walker.tally.faults[known..].iter().for_each(|fault| println!("{fault}"));
        if done % (actions / 10) == 0 {
            memory.extend(megabytes());
            eprintln!("{done} actions; MB so far: {memory:?}");
        }
    }
    walker.browser.close().await;
    let walker::Tally { actions, refused, compared, slowest, faults } = walker.tally;
    // The first half has seen every kind of page; the second may need a fifth more, and 3 MB.
    let (early, late) = memory.split_at(memory.len() / 2);
    let flat = late.iter().max().copied() <= early.iter().max().map(|most| most * 6 / 5 + 3);
    println!("{actions} actions, {refused} refused, {compared} trees compared, the slowest in {slowest:.1?}");
    println!("{} faults; memory {}: {memory:?} MB", faults.len(), if flat { "is flat" } else { "grows" });
    if faults.is_empty() && flat && compared * 2 > actions { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
