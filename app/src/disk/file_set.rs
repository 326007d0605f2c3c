//! Replaces several files in one folder as one.
//!
//! The new files are written into a hidden folder. Renaming that to [`Scene::PENDING_FOLDER`] is the one step that
//! changes the old set into the new, because the simulation's readers look there first. The files are then moved into
//! place. If that is cut short by a kill, the next command that uses the folder finishes it.

use super::output::check_new_names;
use super::{Additions, Claim, Inputs, Kind, draft, leftovers, retry, sync_folder, unless_missing};
use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use topple_sim::Scene;
use topple_sim::text::Diagnostic;

/// Dropping it leaves the folder as it was.
pub struct FileSet {
    folder: PathBuf,
    /// The files that differ from those in the folder, in the order in which they were added.
    staged: Vec<(OsString, Kind)>,
    /// The hidden folders are named after this file, which tells other programs that they are in use.
    claim: Claim,
    additions: Additions,
}

fn unwritable(path: &Path, error: &io::Error) -> Diagnostic {
    super::unwritable(path, error).with_help("the folder is as it was")
}

impl FileSet {
    /// Refuses a set of which any file may not be written. Call it before the long work.
    pub fn check<N: AsRef<Path>>(
        folder: &Path,
        files: impl IntoIterator<Item = (N, Kind)>,
        inputs: &Inputs,
    ) -> Result<(), Diagnostic> {
        check_new_names(folder)?;
        for (name, kind) in files {
            let path = folder.join(name);
            inputs.check(&path)?;
            kind.check_may_replace(&path)?;
        }
        Ok(())
    }

    pub fn new(folder: &Path) -> Result<Self, Diagnostic> {
        let failed = |error| unwritable(folder, &error);
        let mut additions = Additions::default();
        additions.folder(folder).map_err(failed)?;
        finish_interrupted(folder)?;
        let claim = Claim::temporary(folder).map_err(failed)?;
        let set = Self { folder: folder.to_owned(), staged: Vec::new(), claim, additions };
        fs::create_dir(set.new_files()).and_then(|()| fs::create_dir(set.old_files())).map_err(failed)?;
        Ok(set)
    }

    fn new_files(&self) -> PathBuf {
        self.claim.path().with_extension("new")
    }

    fn old_files(&self) -> PathBuf {
        self.claim.path().with_extension("old")
    }

    /// A file that has not changed is left alone, so that a running game reloads only what has.
    pub fn add(&mut self, name: &OsStr, kind: Kind, bytes: &[u8]) -> Result<(), Diagnostic> {
        let target = self.folder.join(name);
        if draft::holds(&target, bytes) {
            return Ok(());
        }
        let write = |mut file: File| file.write_all(bytes).and_then(|()| file.sync_all());
        File::create_new(self.new_files().join(name)).and_then(write).map_err(|error| unwritable(&target, &error))?;
        self.staged.push((name.to_owned(), kind));
        Ok(())
    }

    pub fn commit(self) -> Result<(), Diagnostic> {
        self.commit_with(retry::rename)
    }

    /// Tests give a `rename` that fails or stops at some step.
    pub(super) fn commit_with(
        mut self,
        mut rename: impl FnMut(&Path, &Path) -> io::Result<()>,
    ) -> Result<(), Diagnostic> {
        for (name, kind) in &self.staged {
            let target = self.folder.join(name);
            kind.check_may_replace(&target)?;
            if target.exists() {
                let backup = self.old_files().join(name);
                let kept = fs::hard_link(&target, &backup).or_else(|_| fs::copy(&target, &backup).map(drop));
                kept.map_err(|error| unwritable(&target, &error))?;
            }
        }
        let pending = self.folder.join(Scene::PENDING_FOLDER);
        sync_folder(&self.new_files());
        rename(&self.new_files(), &pending).map_err(|error| unwritable(&self.folder, &error))?;
        sync_folder(&self.folder);

        for (done, (name, _)) in self.staged.iter().enumerate() {
            let target = self.folder.join(name);
            // A file is missing if another program has already finished the move.
            let Err(error) = unless_missing(rename(&pending.join(name), &target)) else { continue };
            let failure = unwritable(&target, &error);
            return Err(match self.take_back(done, &pending, rename) {
                Ok(()) => failure,
                Err(_) => failure.with_help("the rest is moved into place when the folder is next used"),
            });
        }
        _ = fs::remove_dir(&pending);
        sync_folder(&self.folder);
        std::mem::take(&mut self.additions).keep();
        Ok(())
    }

    /// Undoes the first `done` moves and then the commit. Readers see the whole new set until the last step.
    fn take_back(
        &self,
        done: usize,
        pending: &Path,
        mut rename: impl FnMut(&Path, &Path) -> io::Result<()>,
    ) -> io::Result<()> {
        for (name, _) in &self.staged[..done] {
            rename(&self.folder.join(name), &pending.join(name))?;
            unless_missing(rename(&self.old_files().join(name), &self.folder.join(name)))?;
        }
        rename(pending, &self.new_files())
    }
}

impl Drop for FileSet {
    fn drop(&mut self) {
        _ = fs::remove_dir_all(self.new_files());
        _ = fs::remove_dir_all(self.old_files());
    }
}

/// Moves into place what a killed program had committed, and clears away what it had not.
pub fn finish_interrupted(folder: &Path) -> Result<(), Diagnostic> {
    leftovers::clear(folder);
    let pending = folder.join(Scene::PENDING_FOLDER);
    if !pending.symlink_metadata().is_ok_and(|found| found.is_dir()) {
        return Ok(());
    }
    let failed = |path: &Path, error| super::unwritable(path, &error);
    let mut moves = Vec::new();
    for entry in fs::read_dir(&pending).into_iter().flatten().flatten() {
        let (source, target) = (entry.path(), folder.join(entry.file_name()));
        // File managers leave files of their own in folders.
        let Some(kind) = unless_missing(Kind::of(&source)).map_err(|error| failed(&source, error))?.flatten() else {
            _ = super::remove(&source);
            continue;
        };
        kind.check_may_replace(&target)?;
        moves.push((source, target));
    }
    for (source, target) in moves {
        unless_missing(retry::rename(&source, &target)).map_err(|error| failed(&target, error))?;
    }
    _ = fs::remove_dir(&pending);
    Ok(())
}
