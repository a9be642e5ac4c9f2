//! Where Claude Desktop reads its config.

use std::path::{Path, PathBuf};

use pith_browser::System;

const FILE: &str = "Claude/claude_desktop_config.json";

/// The file on this machine.
pub fn config() -> Option<PathBuf> {
    let packages = dirs::data_local_dir().and_then(|local| local.join("Packages").read_dir().ok());
    let packages: Vec<_> = packages.into_iter().flatten().flatten().map(|package| package.path()).collect();
    Some(config_on(System::HERE, &dirs::config_dir()?, &packages, Path::exists).components().collect())
}

/// On Windows the app is a package, which has a private copy of the folder of `configs`. It reads the common file only
/// while it has none of its own, so a new private one would hide the servers in the common one.
fn config_on(system: System, configs: &Path, packages: &[PathBuf], exists: impl Fn(&Path) -> bool) -> PathBuf {
    let is_the_app = |package: &&PathBuf| {
        system == System::Windows
            && package.file_name().is_some_and(|name| name.to_string_lossy().starts_with("Claude_"))
    };
    let private = packages.iter().filter(is_the_app).map(|package| package.join("LocalCache/Roaming").join(FILE));
    let files: Vec<_> = private.chain([configs.join(FILE)]).collect();
    files.iter().find(|file| exists(file)).unwrap_or(&files[0]).clone()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_packaged_app_on_windows_has_a_file_of_its_own() {
        let common = Path::new("Roaming/Claude/claude_desktop_config.json");
        let private = Path::new("Packages/Claude_p1/LocalCache/Roaming/Claude/claude_desktop_config.json");
        let packages = ["Packages/Other_p2".into(), "Packages/Claude_p1".into()];
        let config = |system, packages: &[PathBuf], existing: &[&Path]| {
            config_on(system, Path::new("Roaming"), packages, |file| existing.contains(&file))
        };
        assert_eq!(System::ALL.map(|system| config(system, &packages, &[common, private])), [common, common, private]);
        assert_eq!(config(System::Windows, &packages, &[]), private);
        assert_eq!(config(System::Windows, &packages, &[common]), common);
        assert_eq!(config(System::Windows, &packages[..1], &[]), common);
    }
}
