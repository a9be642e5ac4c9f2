//! Placing the skill that teaches pith, where a client looks for skills.

use std::path::Path;

/// The skill. A package holds only the files in its own folder, so the one in the project's root links here.
const SKILL: &str = include_str!("../../../SKILL.md");

/// Writes the skill into a client's folder of skills, keeping a backup of one that differs, and says what it did.
pub fn place(skills: &Path) -> String {
    let path = skills.join("pith").join("SKILL.md");
    if std::fs::read(&path).is_ok_and(|old| old == SKILL.as_bytes()) {
        return format!("Its skill is already in {}.", path.display());
    }
    match super::replace(&path, SKILL.as_bytes()) {
        Ok(None) => format!("Added its skill as {}.", path.display()),
        Ok(Some(backup)) => format!("Replaced its skill in {}. The old one is {}.", path.display(), backup.display()),
        Err(error) => format!("Its skill was not added, since {} cannot be written: {error}.", path.display()),
    }
}
