//! Browsers that are snaps, as Ubuntu's are. A snap has a `/tmp` of its own, and cannot use the hidden folders in home.

use std::io::Read;
use std::path::{Path, PathBuf};

use crate::System;
use crate::options::Profile;

/// In bytes. Ubuntu's scripts that start a snap have about 2,500.
const LONGEST_SCRIPT: u64 = 16_384;

/// A browser that is a snap.
pub struct Snap {
    name: String,
    home: PathBuf,
}

impl Snap {
    /// The snap that a program is, links to or starts.
    pub fn of(program: &Path) -> Option<Self> {
        let mut start = Vec::new();
        let _ = std::fs::File::open(program).and_then(|file| file.take(LONGEST_SCRIPT).read_to_end(&mut start));
        let start = String::from_utf8_lossy(&start);
        let mut paths = [Some(program.to_owned()), program.read_link().ok()].into_iter().flatten();
        let name = paths.find_map(|path| name_of(System::HERE, &path.to_string_lossy(), &start))?;
        Some(Self { name, home: dirs::home_dir()? })
    }

    /// A folder that both it and we can use, and that its updates leave alone.
    pub fn folder(&self) -> PathBuf {
        common_folder(&self.home, &self.name).join("pith")
    }

    /// The profile to use: the lasting default moves to where the snap can reach it.
    pub fn profile(&self, wanted: &Profile) -> Profile {
        match wanted {
            Profile::Default(path) if !self.can_reach(path) => {
                Profile::Default(self.folder().join("profiles").join(path.file_name().unwrap_or_default()))
            }
            other => other.clone(),
        }
    }

    fn can_reach(&self, path: &Path) -> bool {
        let is_open = |inside: &Path| !inside.to_string_lossy().starts_with('.') && !inside.starts_with("snap");
        path.strip_prefix(&self.home).is_ok_and(is_open)
    }
}

/// Where a snap keeps its user's data across updates.
pub fn common_folder(home: &Path, name: &str) -> PathBuf {
    home.join("snap").join(name).join("common")
}

/// The name of the snap that a program is, by its path and the start of its content.
fn name_of(system: System, program: &str, start: &str) -> Option<String> {
    if system != System::Linux {
        return None;
    }
    let script = start.lines().filter(|_| start.starts_with("#!"));
    let started = script.filter_map(|line| line.trim().strip_prefix("exec ")?.split_whitespace().next());
    let command = [program].into_iter().chain(started).find_map(|path| path.split_once("/snap/bin/"))?.1;
    // A snap's other commands are SNAP.COMMAND.
    let name = command.split(['.', '"', '\'', '/']).next().filter(|name| !name.is_empty())?;
    Some(name.to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_snap_is_known_by_its_path_or_by_the_script_that_starts_it() {
        let script = "#!/bin/sh\n[ -x /snap/bin/other ] || exit 1\nexec /snap/bin/firefox \"$@\"\n";
        for (program, start, name) in [
            ("/snap/bin/chromium", "\x7fELF", Some("chromium")),
            ("/var/lib/snapd/snap/bin/chromium.launcher", "", Some("chromium")),
            ("/usr/bin/firefox", script, Some("firefox")),
            ("/usr/bin/chromium", "#!/bin/sh\n# not /snap/bin/chromium\nexec /usr/lib/chromium/chromium", None),
            ("/opt/chrome", "\x7fELF\nexec /snap/bin/chromium", None),
        ] {
            let found = System::ALL.map(|system| name_of(system, program, start));
            assert_eq!(found, [name.map(Into::into), None, None], "{program}");
        }
    }

    #[test]
    fn only_a_default_profile_that_it_cannot_reach_moves() {
        let snap = Snap { name: "chromium".into(), home: "/home/ann".into() };
        let moved = Profile::Default("/home/ann/snap/chromium/common/pith/profiles/p".into());
        assert_eq!(snap.profile(&Profile::Default("/home/ann/.local/share/pith/profiles/p".into())), moved);
        assert_eq!(snap.profile(&Profile::Default("/tmp/data/profiles/p".into())), moved);
        for kept in [Profile::Default("/home/ann/data/p".into()), Profile::Named("/home/ann/.p".into())] {
            assert_eq!(snap.profile(&kept), kept);
        }
    }
}
