//! Where a path really leads, and whether a folder is the system's. Windows' rules work on text, so they run anywhere.

use std::path::{Component, Path, PathBuf};

use pith_browser::System;

/// Folders that hold other people's projects or programs. One of those inside is fine, such as `/usr/src/app`.
const SHARED: &str = "/ /dev /home /media /mnt /opt /run /usr /usr/local /usr/share /var /var/lib";
const SHARED_ON_MAC: &str = "/applications /private /private/var /system /system/volumes/data /users /volumes";
const SHARED_ON_WINDOWS: [&str; 3] = ["", r"\programdata", r"\users"];
/// Folders that are the system's, with all that is in them.
const OWNED: &str = "/bin /boot /etc /lib /lib64 /proc /sbin /sys /usr/bin /usr/lib /usr/lib64 /usr/libexec \
    /usr/local/bin /usr/sbin";
const OWNED_ON_MAC: &str = "/library /private/etc /system/applications /system/library";
const OWNED_ON_WINDOWS: [&str; 2] = [r"\program files", r"\program files (x86)"];

/// The path with links followed as far as it exists, and `..` worked out after that.
pub fn real(path: &Path) -> PathBuf {
    if System::HERE == System::Windows {
        // Windows works out `..` before it follows any link, and so does this.
        let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
        let follow = |part: &str| Path::new(part).canonicalize().ok()?.into_os_string().into_string().ok();
        return real_on_windows(&path.to_string_lossy(), follow).into();
    }
    let mut real = PathBuf::new();
    for part in path.components() {
        match part {
            Component::ParentDir => {
                real.pop();
            }
            Component::CurDir => {}
            part => real.push(part),
        }
        real = real.canonicalize().unwrap_or(real);
    }
    real
}

/// Follows the longest start of an absolute path that exists, and adds the rest.
fn real_on_windows(path: &str, follow: impl Fn(&str) -> Option<String>) -> String {
    // Each start keeps its backslash: `S:` alone is the current folder of that drive, and not its root.
    let ends = [path.len()].into_iter().chain(path.rmatch_indices('\\').map(|(at, _)| at + 1));
    let mut starts = ends.map(|end| path.split_at(end)).filter(|(start, _)| !start.trim_matches('\\').is_empty());
    match starts.find_map(|(start, rest)| Some((follow(start)?, rest))) {
        Some((start, "")) => without_prefix(&start),
        Some((start, rest)) => without_prefix(&format!(r"{}\{rest}", start.trim_end_matches('\\'))),
        None => without_prefix(path),
    }
}

/// A path without `\\?\`, which people do not know and browsers refuse. It stays where the path would mean another file
/// without it; such a path is then in none of a client's folders.
fn without_prefix(path: &str) -> String {
    let plain = match (path.strip_prefix(r"\\?\UNC\"), path.strip_prefix(r"\\?\")) {
        (Some(share), _) => format!(r"\\{share}"),
        (None, Some(on_drive)) if on_drive.get(1..3) == Some(r":\") => on_drive.to_owned(),
        _ => return path.to_owned(),
    };
    let is_special = |name: &str| name.ends_with(['.', ' ']) || name.contains('/') || is_device(name);
    if plain.split('\\').any(is_special) { path.to_owned() } else { plain }
}

/// Whether Windows takes a file name for a device, whatever its folder and its ending.
fn is_device(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or_default().trim_end().to_ascii_lowercase();
    let is_numbered = |kind| stem.strip_prefix(kind).is_some_and(|number| matches!(number.as_bytes(), [b'1'..=b'9']));
    ["aux", "con", "nul", "prn"].contains(&&*stem) || is_numbered("com") || is_numbered("lpt")
}

/// A file name that a system takes for a file, from one that may be a device's or end in a dot.
pub fn ordinary_name(system: System, name: &str) -> String {
    match system {
        System::Windows if is_device(name) => format!("_{}", name.trim_end_matches('.')),
        System::Windows => name.trim_end_matches('.').to_owned(),
        System::Linux | System::Mac => name.to_owned(),
    }
}

/// The way from a folder to a path in it, both real. It has `/` on every system, so that a flow can move between them.
pub fn within(folder: &Path, path: &Path) -> Option<PathBuf> {
    Some(with_slashes(System::HERE, path.strip_prefix(folder).ok()?))
}

fn with_slashes(system: System, relative: &Path) -> PathBuf {
    match system {
        System::Windows => relative.to_string_lossy().replace('\\', "/").into(),
        System::Linux | System::Mac => relative.to_owned(),
    }
}

/// Whether a real path is that of a folder of this system's, where desktop clients start their servers.
pub fn is_system_folder(folder: &Path) -> bool {
    let windows = std::env::var("SystemRoot").unwrap_or_else(|_| r"C:\Windows".into());
    is_system_folder_on(System::HERE, &folder.to_string_lossy(), &windows)
}

/// `windows` is the folder that Windows is installed in.
fn is_system_folder_on(system: System, folder: &str, windows: &str) -> bool {
    let is_in = |folder: &str, outer: &str, separator: char| {
        folder.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with(separator))
    };
    let is_listed = |folder: &str, shared: &str, owned: &str| {
        shared.split_whitespace().any(|shared| folder == shared)
            || owned.split_whitespace().any(|owned| is_in(folder, owned, '/'))
    };
    match system {
        System::Linux => is_listed(folder, SHARED, OWNED),
        System::Mac => {
            let folder = folder.to_lowercase();
            is_listed(&folder, SHARED, OWNED)
                || is_listed(&folder, SHARED_ON_MAC, OWNED_ON_MAC)
                || folder.contains(".app/contents")
        }
        System::Windows => {
            let (folder, windows) = (folder.trim_end_matches('\\').to_lowercase(), windows.to_lowercase());
            let Some(on_drive) = windows.get(..2).and_then(|drive| folder.strip_prefix(drive)) else { return false };
            is_in(&folder, &windows, '\\')
                || SHARED_ON_WINDOWS.contains(&on_drive)
                || OWNED_ON_WINDOWS.iter().any(|owned| is_in(on_drive, owned, '\\'))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A Windows with `subst S: C:\src`, a mapped share, and a junction to another drive.
    fn follow(path: &str) -> Option<String> {
        let real = match path {
            "S:" => r"\\?\C:\src\current",
            r"S:\" => r"\\?\C:\src",
            r"S:\proj" | r"S:\proj\" | r"\\?\C:\src\proj\" => r"\\?\C:\src\proj",
            r"C:\" => r"\\?\C:\",
            r"C:\link\" => r"\\?\D:\data",
            r"Z:\" => r"\\?\UNC\files\team",
            _ => return None,
        };
        Some(real.into())
    }

    #[test]
    fn a_windows_path_leads_through_drives_and_junctions_and_loses_its_prefix() {
        for (path, real) in [
            (r"S:\proj\a.txt", r"C:\src\proj\a.txt"),
            (r"S:\proj", r"C:\src\proj"),
            (r"S:\new\a.txt", r"C:\src\new\a.txt"),
            (r"C:\", r"C:\"),
            (r"C:\a.txt", r"C:\a.txt"),
            (r"C:\link\a.txt", r"D:\data\a.txt"),
            (r"Z:\a.txt", r"\\files\team\a.txt"),
            (r"\\?\C:\src\proj\a.txt", r"C:\src\proj\a.txt"),
            (r"Q:\gone\a.txt", r"Q:\gone\a.txt"),
        ] {
            assert_eq!(real_on_windows(path, follow), real);
        }
    }

    #[test]
    fn the_prefix_stays_where_the_path_would_mean_another_file() {
        for rest in [r"new\..\..\a.txt", "new/../../a.txt", "NUL", "com1.txt", "a. "] {
            let path = format!(r"\\?\C:\src\proj\{rest}");
            assert_eq!(real_on_windows(&path, follow), path);
        }
        assert_eq!(without_prefix(r"\\?\Volume{1}\a.txt"), r"\\?\Volume{1}\a.txt");
    }

    #[test]
    fn a_backslash_separates_only_on_windows() {
        let written = System::ALL.map(|system| with_slashes(system, Path::new(r"a\b")).into_os_string());
        assert_eq!(written, [r"a\b", r"a\b", "a/b"]);
    }

    #[test]
    fn a_download_is_not_named_after_a_device() {
        assert_eq!(System::ALL.map(|system| ordinary_name(system, "Con.csv")), ["Con.csv", "Con.csv", "_Con.csv"]);
        assert_eq!(["comet.csv", "a."].map(|name| ordinary_name(System::Windows, name)), ["comet.csv", "a"]);
    }

    #[test]
    fn the_systems_folders_are_told_from_projects() {
        let check = |system, its: &[&str], projects: &[&str]| {
            for folder in its.iter().chain(projects) {
                assert_eq!(is_system_folder_on(system, folder, r"C:\WINDOWS"), its.contains(folder), "{folder}");
            }
        };
        check(
            System::Linux,
            &["/", "/usr", "/usr/bin", "/etc/ssl", "/home"],
            &["/usr/src/app", "/var/www", "/home/ann", "/library", "/tmp"],
        );
        check(
            System::Mac,
            &["/", "/Users", "/System/Library/CoreServices", "/private/etc", "/Applications/A.app/Contents/MacOS"],
            &["/Users/ann/Library/x", "/private/var/folders/x", "/Applications/MAMP/htdocs"],
        );
        check(
            System::Windows,
            &[r"C:\", r"C:\Windows\System32", r"c:\windows", r"C:\Program Files\WindowsApps\A", r"C:\Users"],
            &[r"C:\Users\ann", r"C:\WindowsApp", r"D:\", r"\\files\team"],
        );
    }
}
