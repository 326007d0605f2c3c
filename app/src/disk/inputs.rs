//! The paths that a project reads. No output may take one, even if the file there is of its own kind.

use crate::paths::{folder_of, follow_links, resolved};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use topple_sim::Name;
use topple_sim::text::Diagnostic;

#[derive(Default)]
pub struct Inputs {
    files: BTreeSet<Name>,
    /// Every RON file in these is read, so a new one would join the project.
    ron_folders: BTreeSet<Name>,
}

/// Projects find their files in any letter case, so a twin would take an input's place without replacing it.
fn identity(path: &Path) -> Name {
    resolved(path).to_string_lossy().as_ref().into()
}

impl Inputs {
    /// The file need not exist.
    pub fn add_file(&mut self, path: &Path) {
        self.files.insert(identity(path));
    }

    pub fn add_ron_folder(&mut self, folder: &Path) {
        self.ron_folders.insert(identity(folder));
    }

    pub(super) fn check(&self, output: &Path) -> Result<(), Diagnostic> {
        let target: PathBuf = follow_links(output).unwrap_or_else(|_| output.to_owned());
        let is_ron = target.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("ron"));
        if self.files.contains(&identity(&target)) {
            let error = Diagnostic::new(output, "a project reads this file, so it is not replaced");
            return Err(error.with_help("nothing was changed; write elsewhere"));
        }
        if is_ron && self.ron_folders.contains(&identity(folder_of(&target))) {
            let cause = "its project reads every .ron file here, and this one would break it";
            return Err(Diagnostic::new(output, cause).with_help("nothing was changed; choose another folder"));
        }
        Ok(())
    }
}
