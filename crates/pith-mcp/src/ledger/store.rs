//! The accounts on disk: a file each, in `ledger` under the data folder.

use std::path::{Path, PathBuf};
use std::{fs, io};

use super::Account;

/// How many accounts are kept.
const KEPT: usize = 200;

fn folder(data: &Path) -> PathBuf {
    data.join("ledger")
}

/// Replaces the account's file.
pub fn save(data: &Path, account: &Account) -> io::Result<()> {
    let file = folder(data).join(format!("{}.json", account.id));
    let draft = file.with_extension("tmp");
    fs::create_dir_all(folder(data))?;
    fs::write(&draft, serde_json::to_vec(account)?)?;
    fs::rename(draft, file)
}

/// The accounts, the one with the latest call first.
pub fn load(data: &Path) -> Vec<Account> {
    let whole = files(data).into_iter().filter(|file| file.extension().is_some_and(|extension| extension == "json"));
    whole.filter_map(|file| serde_json::from_slice(&fs::read(file).ok()?).ok()).collect()
}

/// Makes room for one more account.
pub fn prune(data: &Path) {
    for file in files(data).iter().skip(KEPT - 1) {
        let _ = fs::remove_file(file);
    }
}

fn files(data: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder(data)).into_iter().flatten().flatten();
    let mut files: Vec<_> =
        entries.filter_map(|entry| Some((entry.metadata().ok()?.modified().ok()?, entry.path()))).collect();
    files.sort();
    files.into_iter().rev().map(|(_, file)| file).collect()
}
