//! Which lasting profile a browser gets: each project has its own.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use pith_browser::options::{Engine, Launch, Options, Profile};

use crate::files::real;
use crate::{Config, Folders, Session};

impl Folders {
    /// The lasting profile that a browser has for a project.
    pub fn profile_for(&self, launch: &Launch, project: &Path) -> PathBuf {
        let engine = if launch.engine == Engine::Firefox { "firefox" } else { "chromium" };
        let name = format!("{}-{:016x}", launch.channel.as_deref().unwrap_or(engine), hash(project));
        self.data.join("profiles").join(name)
    }
}

impl Session {
    /// The profile that a browser is started with for this client.
    pub fn profile(&self) -> Profile {
        self.config().browser_for(self.workspace().project()).launch.profile.clone()
    }
}

impl Config {
    /// The options of a browser for a client's project, which need not be the folder that pith was started in.
    pub(crate) fn browser_for(&self, project: Option<&Path>) -> Arc<Options> {
        let launch = &self.browser.launch;
        if let Some(project) = project.filter(|project| *project != real(&self.folders.working))
            && self.profile_follows_project
            && matches!(&launch.profile, Profile::Default(usual) if !pith_browser::serves_all_projects(usual))
        {
            let mut options = Options::clone(&self.browser);
            options.launch.profile = Profile::Default(self.folders.profile_for(launch, project));
            return Arc::new(options);
        }
        self.browser.clone()
    }
}

/// FNV-1a. The standard hasher may change between releases, which would lose people's profiles.
fn hash(path: &Path) -> u64 {
    let bytes = path.as_os_str().as_encoded_bytes();
    bytes.iter().fold(0xcbf2_9ce4_8422_2325, |hash, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_profile_keeps_the_name_that_the_first_release_gave_it() {
        let profile = Folders::default().profile_for(&Launch::default(), Path::new("/"));
        assert!(profile.ends_with("profiles/chromium-af63a24c860189fe"), "{profile:?}");
    }
}
